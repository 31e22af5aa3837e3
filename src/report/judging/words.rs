//! The words and phrases that every report on judging shares.

use std::path::Path;

pub(super) use crate::grading::sheet::NOT_JUDGED;
use crate::judge::{
    Choice, Counterexample, Difference, Hunt, NotJudged, Stage, StudentResult, TestName,
    TestResult, Verdict,
};
use crate::run::wording;
use crate::support::text::{brief, clipped_lines, counted, escape, listed, quote};

const END_OF_OUTPUT: &str = "the end of the output";
/// How many lines of a checker's message are shown.
const CHECKER_LINES: usize = 4;

pub(super) fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => "accepted",
        Verdict::WrongAnswer => "wrong-answer",
        Verdict::PresentationError => "presentation-error",
        Verdict::TimeLimit => "time-limit",
        Verdict::MemoryLimit => "memory-limit",
        Verdict::OutputLimit => "output-limit",
        Verdict::RuntimeError => "runtime-error",
        Verdict::CompileError => "compile-error",
    }
}

pub(super) fn verdict_of(result: &StudentResult) -> &'static str {
    result.verdict().map_or(NOT_JUDGED, verdict)
}

pub(super) fn not_judged(why: &NotJudged) -> String {
    match why {
        NotJudged::Interrupted => "judging was interrupted, so the results are partial".to_owned(),
        NotJudged::Trouble(error) => error.diagnostics()[0].message().to_owned(),
    }
}

/// "judged `main.c`, and not `old.c`".
pub(super) fn choice(choice: &Choice) -> String {
    let mut text = format!("judged {}", path(&choice.file));
    if !choice.passed_over.is_empty() {
        text += &format!(
            ", and not {}",
            listed(choice.passed_over.iter().map(|file| path(file)), "or")
        );
    }
    text
}

/// The difference, with what is known of its cause.
pub(super) fn failure(found: &Counterexample) -> String {
    let mut text = difference(&found.difference);
    if found.lacked_final_newline {
        text += ", when the input has no final newline";
    }
    if let Some(cause) = &found.cause {
        text += &format!("; the likely cause is {}", escape(cause));
    }
    text
}

pub(super) fn test_result(result: TestResult) -> &'static str {
    match result {
        TestResult::Ran(got) => verdict(got),
        TestResult::NotBuilt => "not run",
        TestResult::Skipped(Verdict::TimeLimit) => "not run, after three time-outs",
        TestResult::Skipped(_) => "not run, after three runs past a limit",
    }
}

/// Not yet escaped, since a table does that itself.
pub(super) fn test_name(name: &TestName) -> String {
    match name {
        TestName::File(path) => path.display().to_string(),
        TestName::StandardInput => "<stdin>".to_owned(),
        TestName::Generated(number) => format!("generated test {number}"),
        TestName::Hunted(number) => format!("hunted test {number}"),
    }
}

pub(crate) fn stage(stage: Stage) -> &'static str {
    match stage {
        Stage::Searching => "searching",
        Stage::Answering => "answering",
        Stage::Judging => "judging",
    }
}

pub(crate) fn hunt(hunt: &Hunt) -> String {
    let targets = counted(hunt.targets, "program");
    match (hunt.targets, hunt.tests) {
        (0, _) => "No program passed, so there was no hunt.".to_owned(),
        _ if !hunt.is_finished => "The hunt was interrupted, and added no test.".to_owned(),
        (_, 0) => format!("The hunt found nothing against the {targets} that passed."),
        (_, tests) => format!(
            "The hunt against the {targets} that passed added {} for everyone, in this run only.",
            counted(tests, "test")
        ),
    }
}

/// One line, such as "line 2: expected `7`, found `8`".
pub(super) fn difference(difference: &Difference) -> String {
    match difference {
        Difference::Token {
            character,
            line,
            expected,
            found,
        } => {
            let expected = token(expected.as_deref());
            let found = token(found.as_deref());
            let place = character.map_or(String::new(), |character| {
                format!(", from character {character} of the value")
            });
            format!("line {line}{place}: expected {expected}, found {found}")
        }
        Difference::Spacing {
            line,
            expected,
            found,
        } => {
            let expected = with_visible_spaces(expected.as_deref());
            let found = with_visible_spaces(found.as_deref());
            format!("line {line}: expected {expected}, found {found}; only the white space differs")
        }
        Difference::Checker { said } => {
            let mut parts = vec!["the checker rejects it".to_owned()];
            parts.extend(clipped_lines(said, CHECKER_LINES));
            parts.join(": ")
        }
        Difference::Ending { ending, limits } => {
            format!("the program {}", wording::ending(*ending, limits))
        }
    }
}

fn token(token: Option<&[u8]>) -> String {
    match token {
        Some(token) => quote(token),
        None => END_OF_OUTPUT.to_owned(),
    }
}

fn with_visible_spaces(text: Option<&[u8]>) -> String {
    match text {
        Some(text) => format!("`{}`", brief(text).replace(' ', "·")),
        None => END_OF_OUTPUT.to_owned(),
    }
}

/// What `check` says of an output.
pub(crate) fn checked(found: Option<&Difference>) -> String {
    let verdict = verdict(Verdict::of(found));
    match found {
        Some(found) => format!("{verdict}: {}", difference(found)),
        None => verdict.to_owned(),
    }
}

/// What `--save` says of each new golden case.
pub(crate) fn saved(input: &Path) -> String {
    format!("saved {}", path(input))
}

pub(super) fn path(path: &Path) -> String {
    escape(path.display().to_string())
}
