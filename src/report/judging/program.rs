//! The report on one program, for the teacher's terminal and for the student's feedback page.

use super::block::{block, block_near};
use super::repeat::JudgeCommand;
use super::words;
use crate::engine::Spec;
use crate::judge::{Counterexample, Examination, Outcome, StudentResult, Suite, TestName};
use crate::run::wording;
use crate::support::text::{aligned, counted, escape};

const ERRATIC: &str = "\
The program is erratic: it did something else when given this input again. Look for
a variable with no initial value, an index out of bounds, or a time close to the limit.";

pub(crate) fn summary(result: &StudentResult, command: &JudgeCommand<'_>) -> String {
    let program = words::path(&result.student.program);
    let score = score(&result.examination);
    let mut text = format!("{program}: {score}\n{}", details(result, command));
    if let Some(found) = result.examination.counterexample() {
        text += &original(found, command);
    }
    text
}

/// Shrinking may have gone from one fault to another, so the teacher is shown where it began.
fn original(found: &Counterexample, command: &JudgeCommand<'_>) -> String {
    match found.origin {
        TestName::Generated(number) => {
            format!(
                "To see the test that it failed first:\n  {}\n",
                command.showing(number)
            )
        }
        _ => String::new(),
    }
}

/// The page that the student gets.
pub(crate) fn feedback(
    result: &StudentResult,
    spec: &Spec,
    suite: &Suite,
    command: &JudgeCommand<'_>,
) -> String {
    let title = escape(spec.title().unwrap_or(spec.name()));
    let id_and_name = format!("{} {}", result.student.id, result.student.name);
    let who = escape(id_and_name.trim_end());
    let score = score(&result.examination);
    let details = details(result, command);
    let tests = every_test(suite, &result.examination);
    format!("{title}\n{who}: {score}\n{details}\nEvery test:\n{tests}")
}

fn score(examination: &Examination) -> String {
    let verdict = words::verdict(examination.verdict());
    let passed = examination.passed();
    let tests = counted(examination.tests(), "test");
    format!("{verdict}, {passed} of {tests} passed")
}

fn details(result: &StudentResult, command: &JudgeCommand<'_>) -> String {
    match &result.examination.outcome {
        Outcome::Accepted => String::new(),
        Outcome::NotBuilt(failure) => {
            let said = wording::build_failure(failure);
            format!("\n{}", block("the compiler says", &said))
        }
        Outcome::Failed(found) => {
            let mut text = counterexample(found);
            // A command cannot name a folder, which would be taken for a class.
            if let Some(file) = &result.only_file {
                let command = command.repeating(file, &found.input);
                text += &format!("\nTo repeat it:\n  {command}\n");
            }
            text
        }
    }
}

fn counterexample(found: &Counterexample) -> String {
    let failure = &found.failure;
    let line = failure.difference.line();
    let origin = escape(words::test_name(&found.origin));
    let effort = if found.is_cut_short {
        " in the time allowed"
    } else {
        ""
    };

    let mut text = format!("\nThe smallest failing input found{effort}, starting from {origin}:\n");
    text += &block("input", &found.input);
    text += &block_near("expected", &found.expected.output, line);
    text += &block_near("actual", &failure.actual, line);
    if !failure.stderr.is_empty() {
        text += &block("standard error", &failure.stderr);
    }
    text += &format!("  {}\n", words::difference(&failure.difference));
    if found.is_erratic {
        text += &format!("\n{ERRATIC}\n");
    }
    text
}

fn every_test(suite: &Suite, examination: &Examination) -> String {
    let mut rows = Vec::new();
    for (name, &result) in suite.names().zip(&examination.results) {
        let result = words::test_result(result).to_owned();
        rows.push(vec![words::test_name(name), result]);
    }
    aligned(&rows)
}
