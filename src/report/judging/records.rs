//! Results for other programs to read: a JSON object or a CSV row for each student.

use serde_json::{Value, json};

use super::words;
use crate::grading::sheet;
use crate::judge::{ClassResults, Outcome, StudentResult};
use crate::run::wording;

pub(crate) fn json(result: &StudentResult) -> Value {
    let examination = &result.examination;
    let found = examination.counterexample();
    json!({
        "program": result.student.program.to_string_lossy(),
        "verdict": words::verdict(examination.verdict()),
        "input": found.map(|found| text(&found.input)),
        "expected": found.map(|found| text(&found.expected.output)),
        "actual": found.map(|found| text(&found.failure.actual)),
        "id": result.student.id,
        "passed": examination.passed(),
        "tests": examination.tests(),
        "message": message(&examination.outcome),
        "erratic": examination.is_erratic(),
        "test": found.map(|found| words::test_name(&found.origin)),
        "original_input": found.and_then(|found| found.original_input.as_deref()).map(text),
    })
}

/// A sheet that `grade` reads, with the scores under the heading `item`.
pub(crate) fn csv(class: &ClassResults, item: &str) -> Vec<u8> {
    let mut header = sheet::score_columns(item);
    header.extend(["verdict", "reason"].map(str::to_owned));
    let mut rows = vec![header];
    rows.extend(class.students.iter().map(csv_row));
    sheet::to_csv(rows)
}

fn csv_row(result: &StudentResult) -> Vec<String> {
    let examination = &result.examination;
    let message = message(&examination.outcome).unwrap_or_default();
    let reason = match examination.outcome {
        Outcome::NotBuilt(_) => first_error(&message),
        Outcome::Accepted | Outcome::Failed(_) => &message,
    };
    vec![
        result.student.id.clone(),
        result.student.name.clone(),
        examination.passed().to_string(),
        examination.tests().to_string(),
        words::verdict(examination.verdict()).to_owned(),
        reason.to_owned(),
    ]
}

/// Why the program was not accepted.
fn message(outcome: &Outcome) -> Option<String> {
    match outcome {
        Outcome::Accepted => None,
        Outcome::NotBuilt(failure) => Some(text(&wording::build_failure(failure))),
        Outcome::Failed(found) => Some(words::difference(&found.failure.difference)),
    }
}

/// The line that best sums up what a compiler said.
fn first_error(said: &str) -> &str {
    let error = said
        .lines()
        .find(|line| line.to_lowercase().contains("error"));
    error.or(said.lines().next()).unwrap_or_default()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
