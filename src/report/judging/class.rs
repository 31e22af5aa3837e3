//! The report on a class: a table of verdicts, then the students grouped by how they fail.

use super::block::{block, block_near};
use super::words;
use crate::judge::{ClassResults, FailureGroup, StudentResult};
use crate::support::text::{aligned, counted, escape, listed};

pub(crate) fn summary(class: &ClassResults) -> String {
    let mut text = format!("{}\n{}\n", table(class), totals(class));
    for group in class.failure_groups() {
        text += "\n";
        text += &failures(&group);
    }
    text
}

fn table(class: &ClassResults) -> String {
    const NAME_COLUMN: usize = 1;
    let header = ["id", "name", "passed", "verdict"].map(str::to_owned);
    let mut rows = vec![header.to_vec()];
    rows.extend(class.students.iter().map(row));

    let has_name = |result: &StudentResult| !result.student.name.is_empty();
    if !class.students.iter().any(has_name) {
        for row in &mut rows {
            row.remove(NAME_COLUMN);
        }
    }
    aligned(&rows)
}

fn row(result: &StudentResult) -> Vec<String> {
    let student = &result.student;
    let examination = &result.examination;
    let score = format!("{}/{}", examination.passed(), examination.tests());
    let mut verdict = words::verdict(examination.verdict()).to_owned();
    if examination.is_erratic() {
        verdict += " (erratic)";
    }
    vec![student.id.clone(), student.name.clone(), score, verdict]
}

/// "3 programs: 1 accepted, 2 wrong-answer".
fn totals(class: &ClassResults) -> String {
    let mut counts = Vec::new();
    for (verdict, count) in class.verdict_counts() {
        counts.push(format!("{count} {}", words::verdict(verdict)));
    }
    let programs = counted(class.students.len(), "program");
    format!("{programs}: {}", counts.join(", "))
}

fn failures(group: &FailureGroup<'_>) -> String {
    let found = group.counterexample;
    let ids = escape(listed(
        group.members.iter().map(|student| &student.id),
        "and",
    ));
    let tests = counted(group.failed, "test");
    let mut text = match group.members.len() {
        1 => format!("{ids} fails {tests}, and on:\n"),
        _ => format!("{ids} fail {tests} in the same way, and on:\n"),
    };
    let line = found.failure.difference.line();
    text += &block("input", &found.input);
    text += &block_near("expected", &found.expected.output, line);
    text + &format!("  {}\n", words::difference(&found.failure.difference))
}
