//! What is wrong with the teacher's own solution on a valid input.

use judge::{Cause, SolutionFault};
use support::diagnostic::Diagnostic;
use support::text::clipped_lines;

use super::words;

/// Of an input or an output.
const LINES: usize = 12;
const WRONG_BOUNDS: &str =
    "either the solution is wrong, or the bounds allow an input that they should not";
pub const DISCARD: &str =
    "if no key can rule it out, have the solution exit with 43 there, and set `discard = 43`";

/// For `suite` and `test`, which fail.
pub fn error(fault: &SolutionFault) -> Diagnostic {
    explained(Diagnostic::error(message(&fault.cause)), fault)
}

/// For `judge`, which goes on.
pub(super) fn warning(fault: &SolutionFault) -> Diagnostic {
    explained(Diagnostic::warning(message(&fault.cause)), fault).note(if fault.is_left_out {
        "such inputs are left out of the tests"
    } else {
        "nearly all inputs are like this one, so they stay in the tests: doubt the verdicts"
    })
}

pub(super) fn message(cause: &Cause) -> String {
    match cause {
        Cause::Failed { message, .. } => message.clone(),
        Cause::Overran { seconds } => format!("the solution was still running after {seconds} s"),
        Cause::Undefined { .. } => "the solution does something undefined".to_owned(),
        Cause::Erratic { .. } => "the solution gives two different answers to one input".to_owned(),
        Cause::Disputed { program, .. } => {
            format!(
                "the solution and {} give different answers",
                words::path(program)
            )
        }
    }
}

fn explained(diagnostic: Diagnostic, fault: &SolutionFault) -> Diagnostic {
    let with_input = |diagnostic| with_text(diagnostic, "on this valid input", &fault.input);
    match &fault.cause {
        Cause::Failed { notes, .. } => with_input(notes.iter().fold(diagnostic, Diagnostic::note))
            .note(WRONG_BOUNDS)
            .note(DISCARD),
        Cause::Overran { .. } => with_input(diagnostic).note(WRONG_BOUNDS),
        Cause::Undefined { said } => with_input(diagnostic.note(said)).note(WRONG_BOUNDS),
        Cause::Erratic {
            outputs: [first, second],
        } => {
            let diagnostic = with_text(with_input(diagnostic), "it printed", first);
            with_text(diagnostic, "and then", second)
                .note("it may be random, read the clock, or use a variable with no initial value")
        }
        Cause::Disputed { answer, output, .. } => {
            let diagnostic = with_text(with_input(diagnostic), "the solution prints", answer);
            with_text(diagnostic, "and the submission", output).note(
                "either one of the two is wrong, or the bounds allow an input that they should not",
            )
        }
    }
}

pub(super) fn with_text(
    diagnostic: Diagnostic,
    heading: &str,
    text: impl AsRef<[u8]>,
) -> Diagnostic {
    let lines = clipped_lines(text.as_ref(), LINES);
    if lines.is_empty() {
        return diagnostic.note(format!("{heading}: nothing"));
    }
    let indented = lines.iter().map(|line| format!("  {line}"));
    indented.fold(diagnostic.note(format!("{heading}:")), Diagnostic::note)
}
