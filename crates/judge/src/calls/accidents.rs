//! Warns of what a solution may do by accident, since every student's program is held to it.

use std::iter::zip;

use engine::spec::interface::{Answer, Interface, Outcome, Value};
use run::{LoadedSpec, source_text};
use support::diagnostic::Diagnostic;
use support::files;
use support::text::quote;

use super::exceptions_in;
use crate::suite::Test;
use crate::verdict::Difference;

/// How much of an input a warning quotes.
const QUOTED_BYTES: u64 = 400;

/// The warnings about the solution's answers to these `tests`.
pub(crate) fn warnings_of_accidents(spec: &LoadedSpec, tests: &[Test]) -> Vec<Diagnostic> {
    let Some(interface) = &spec.manifest().interface else {
        return Vec::new();
    };
    let warnings = [
        unnamed_exception(spec, tests),
        side_effect(interface, tests),
    ];
    warnings.into_iter().flatten().collect()
}

fn warning_on(test: &Test, message: String, advice: String) -> Option<Diagnostic> {
    let input = files::head(&test.input, QUOTED_BYTES)?;
    let warning = Diagnostic::warning(message).note("on the input");
    Some(warning.quoting(&input).note(advice))
}

/// An exception is an answer, although neither the solution nor the statement names it.
fn unnamed_exception(spec: &LoadedSpec, tests: &[Test]) -> Option<Diagnostic> {
    let statement = spec.package.statement().ok().flatten().unwrap_or_default();
    let named = source_text(&spec.solution_program()?.file.path) + &statement;
    let (test, name) = tests.iter().find_map(|test| {
        let mut raised = exceptions_in(&test.expected).flatten();
        Some((test, quote(raised.find(|name| !named.contains(name))?)))
    })?;
    warning_on(
        test,
        format!("the solution raises {name}, so students' programs must too"),
        "if that is meant, say so in the statement; if not, keep such inputs out with `[rules]`"
            .to_owned(),
    )
}

/// A call returns a value and also changes an argument, as a median that sorts its list does.
fn side_effect(interface: &Interface, tests: &[Test]) -> Option<Diagnostic> {
    if interface.may_change.is_some() {
        return None;
    }
    let (test, name) = tests.iter().find_map(|test| {
        let output = str::from_utf8(&test.expected.output).ok()?;
        let input = output.contains("; ").then(|| files::read(&test.input))?;
        let calls = interface.calls(&input.ok()?)?;
        let mut answers = zip(output.lines(), &calls)
            .filter_map(|(line, call)| Answer::parse(line, call, Value::loosely))
            .filter(|answer| answer.outcome != Outcome::Returned(Value::None));
        Some((test, answers.find_map(|mut own| own.changed.pop())?.0))
    })?;
    warning_on(
        test,
        format!(
            "the solution returns a value and also changes {}, so students' programs must change it in the same way",
            quote(&name)
        ),
        advice_on_changing(&name),
    )
}

/// Warns of a `difference` that is only a changed argument, unless the `spec` says that those matter.
pub(crate) fn warning_of_change(spec: &LoadedSpec, difference: &Difference) -> Option<Diagnostic> {
    let (Difference::Call(call), None) =
        (difference, &spec.manifest().interface.as_ref()?.may_change)
    else {
        return None;
    };
    let name = call.changed_argument()?;
    let message = format!(
        "a program fails because it changes {}, which the solution leaves as it was",
        quote(name)
    );
    Some(Diagnostic::warning(message).note(advice_on_changing(name)))
}

fn advice_on_changing(name: &str) -> String {
    format!(
        "if that is not part of the exercise, set `may_change = [\"{name}\"]` beside the signature; if it is, set `may_change = []`"
    )
}
