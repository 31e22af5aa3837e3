//! How a class words its answers: what `lenient` accepted, and what a key would forgive.

use judge::ClassResults;
use support::diagnostic::Diagnostic;
use support::text::{counted, listed, quote};

/// Names the programs that fail only for what a key of `[output]` would forgive.
pub(super) fn advice(class: &ClassResults) -> Vec<Diagnostic> {
    let mut notices = Vec::new();
    let lenient = class
        .examined()
        .filter(|(_, examination)| examination.passes_leniently);
    let lenient = Vec::from_iter(lenient.map(|(student, _)| quote(&student.id)));
    if !lenient.is_empty() {
        let verb = if lenient.len() == 1 { "fails" } else { "fail" };
        let message = format!(
            "{} {verb} only for prompts, labels, accents, spacing or the spelling of a number: {}",
            counted(lenient.len(), "program"),
            listed(&lenient, "and")
        );
        notices.push(
            Diagnostic::warning(message)
                .note("`compare = \"lenient\"` under `[output]` in spec.toml accepts such output"),
        );
    }
    notices
}
