//! The report on a class: a table of verdicts, then the students grouped by how they fail.

use judge::{ClassResults, FailureGroup, Scheme, StudentResult};
use support::lang::Lang;
use support::text::{aligned, counted, escape, listed};

use super::block::block_near;
use super::{program, words};

pub fn summary(class: &ClassResults, scheme: Option<&Scheme>) -> String {
    let mut text = format!("{}\n{}\n", table(class, scheme), totals(class));
    for group in class.failure_groups() {
        text += "\n";
        text += &failures(&group);
    }
    text
}

/// A column that is empty for everyone is left out.
fn table(class: &ClassResults, scheme: Option<&Scheme>) -> String {
    let header = ["id", "name", "score", "passed", "verdict", "file"].map(str::to_owned);
    let mut rows = vec![header.to_vec()];
    rows.extend(class.students.iter().map(|result| row(result, scheme)));
    for column in (0..header.len()).rev() {
        if rows[1..].iter().all(|row| row[column].is_empty()) {
            rows.iter_mut().for_each(|row| drop(row.remove(column)));
        }
    }
    aligned(&rows)
}

fn row(result: &StudentResult, scheme: Option<&Scheme>) -> Vec<String> {
    let mut verdict = words::verdict_of(Lang::En, result);
    let [mut score, mut passed, mut file] = [const { String::new() }; 3];
    if let Ok(examination) = &result.examination {
        passed = format!("{}/{}", examination.passed(), examination.tests());
        if let Some(scheme) = scheme {
            score = scheme.score(examination).points.to_string();
        }
        if let Some(choice) = &examination.choice {
            file = choice.file.display().to_string();
        }
        if examination.is_erratic() {
            verdict += " (erratic)";
        }
    }
    let student = &result.student;
    vec![
        student.id.clone(),
        student.name.clone(),
        score,
        passed,
        verdict,
        file,
    ]
}

/// "3 programs: 1 accepted, 2 wrong-answer".
fn totals(class: &ClassResults) -> String {
    let mut counts = Vec::new();
    for (verdict, count) in class.verdict_counts() {
        counts.push(format!("{count} {}", words::verdict(Lang::En, verdict)));
    }
    let not_judged = class.students.len() - class.examined().count();
    if not_judged > 0 {
        counts.push(format!("{not_judged} {}", Lang::En.not_judged()));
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
    // What was printed differs from student to student.
    for side in program::sides(Lang::En, found).iter().take(2) {
        text += &block_near(Lang::En, &side.heading, &side.text, side.line);
    }
    text + &format!("  {}\n", words::failure(Lang::En, found))
}
