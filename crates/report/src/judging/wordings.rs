//! How a class words its answers: what `lenient` accepted, and what a key would forgive.

use judge::{ClassResults, Examination};
use support::diagnostic::Diagnostic;
use support::text::{aligned, counted, listed, quote};

/// The terminal lists at most so many wordings.
const MAX_LISTED: usize = 40;

/// A table of the wordings that were accepted, after an empty line, if there are any.
pub(super) fn table(class: &ClassResults) -> String {
    let wordings = class.wordings();
    if wordings.is_empty() {
        return String::new();
    }
    let mut rows = vec![
        ["  for", "a program says", "as in"]
            .map(str::to_owned)
            .to_vec(),
    ];
    for (wording, students) in wordings.iter().take(MAX_LISTED) {
        let who = match students.len() - 1 {
            0 => students[0].label().to_owned(),
            others => format!("{} and {others} more", students[0].label()),
        };
        rows.push(vec![
            format!("  {}", wording.expected),
            wording.said.clone(),
            who,
        ]);
    }
    let mut text = format!(
        "\nThese wordings were accepted. See that none means something else:\n{}",
        aligned(&rows)
    );
    if wordings.len() > MAX_LISTED {
        text += &format!("  `--report` shows all {}.\n", wordings.len());
    }
    text
}

/// Names the programs that fail only for what a key of `[output]` would forgive.
pub(super) fn advice(class: &ClassResults) -> Vec<Diagnostic> {
    let notice = |is_forgiven: fn(&Examination) -> bool, what: &str, key: &str| {
        let forgiven = class
            .examined()
            .filter(|(_, examination)| is_forgiven(examination));
        let names = Vec::from_iter(forgiven.map(|(student, _)| quote(student.label())));
        let verb = if names.len() == 1 { "fails" } else { "fail" };
        let message = format!(
            "{} {verb} only for {what}: {}",
            counted(names.len(), "program"),
            listed(&names, "and")
        );
        let advice = format!("`{key}` under `[output]` in spec.toml accepts such output");
        (!names.is_empty()).then(|| Diagnostic::warning(message).note(advice))
    };
    let notices = [
        notice(
            |own| own.passes_without_prompts,
            "asking for input",
            "ignore_prompts = true",
        ),
        notice(
            |own| own.passes_leniently && !own.passes_without_prompts,
            "labels, case, accents, spacing or the spelling of a number",
            "compare = \"lenient\"",
        ),
    ];
    notices.into_iter().flatten().collect()
}
