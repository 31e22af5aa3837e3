//! What `suite` says of the strength of a spec's tests.

use std::path::Path;

use judge::{AnswerCounts, Evidence, Suite, Survivor};
use run::LoadedSpec;
use serde_json::{Value, json};
use support::text::counted;

use super::path;

pub const NOT_SAVED: &str = "nothing was saved, since the solution is at fault";

const SURVIVORS: &str = "\
Each change below passes every test. Either it makes no difference on a valid input, or a test is
missing: add one to data/, or search longer with `--effort`.";

pub fn text(spec: &LoadedSpec, suite: &Suite) -> String {
    let answers = suite.answers();
    let generated = suite.generated().count();
    let golden = answers.tests - generated;
    let mut text = format!("{}: {golden} golden", counted(answers.tests, "test"));
    if let Some(evidence) = &suite.evidence {
        let inputs = counted(evidence.inputs, "input");
        text += &format!(", and {generated} chosen from {inputs}");
    }
    text.push('\n');
    if let count @ 1.. = needing_double(suite) {
        let tests = counted(count, "test");
        text += &format!(
            "on {tests}, a program that uses `float` is excused a wrong answer that `double` puts right\n"
        );
    }
    if spec.interactor.is_none() {
        text += &variety(&answers);
    }
    if let Some(evidence) = &suite.evidence {
        text += &guidance(evidence);
    }
    text
}

fn needing_double(suite: &Suite) -> usize {
    let tests = suite.tests.iter();
    tests.filter(|test| test.expected.needs_double).count()
}

fn variety(answers: &AnswerCounts) -> String {
    let mut text = format!(
        "{}; the commonest, {}, is that of {}\n",
        counted(answers.distinct, "distinct answer"),
        answers.quoted(),
        counted(answers.commonest_count, "test"),
    );
    if answers.is_lopsided() {
        text += "a program that always prints it passes most tests\n";
    }
    text
}

fn guidance(evidence: &Evidence) -> String {
    let mut text = String::new();
    let left_out = evidence.left_out_note();
    let notes = [
        left_out.as_deref(),
        evidence.precision_note(),
        evidence.cut_short_note(),
    ];
    for note in notes.into_iter().flatten() {
        text += &format!("{note}\n");
    }
    if let Some(note) = evidence.obstacle_note() {
        return format!("{text}{note}\n");
    }
    if evidence.mutants == 0 {
        return text;
    }
    let reach = evidence.unreached_note();
    text += reach
        .as_deref()
        .unwrap_or("every line of the solution is reached");
    text.push('\n');
    let killed = evidence.mutants - evidence.survivors.len();
    let mutants = counted(evidence.mutants, "mutant");
    text += &format!("{killed} of {mutants} of the solution killed\n");
    if !evidence.survivors.is_empty() {
        text += &format!("\n{SURVIVORS}\n");
    }
    let mut survivors: Vec<&Survivor> = evidence.survivors.iter().collect();
    survivors.sort_by_key(|survivor| (survivor.line, survivor.column));
    for survivor in &survivors {
        let Survivor { line, column, .. } = survivor;
        text += &format!("  line {line}, column {column}: {}\n", survivor.change());
    }
    if evidence.unwatched > 0 && !survivors.is_empty() {
        let tests = counted(evidence.unwatched, "test");
        text += &format!("They were not tried on the {tests} that take longest.\n");
    }
    text
}

pub fn json(suite: &Suite) -> Value {
    let answers = suite.answers();
    let none = Evidence::default();
    let evidence = suite.evidence.as_ref().unwrap_or(&none);
    let survivor = |survivor: &Survivor| json!({"line": survivor.line, "column": survivor.column, "change": survivor.change()});
    let faults = suite.faults.iter();
    let faults = faults.map(|fault| json!({"message": fault.message(), "input": fault.input}));
    json!({
        "tests": answers.tests,
        "answers": answers.distinct,
        "commonest_answer": answers.commonest_count as f64 / answers.tests as f64,
        "mutants": evidence.mutants,
        "killed": evidence.mutants - evidence.survivors.len(),
        "survivors": evidence.survivors.iter().map(survivor).collect::<Value>(),
        "unreached": evidence.unreached,
        "inputs": evidence.inputs,
        "left_out_for_rounding": evidence.left_out_for_rounding(),
        "tests_for_double": needing_double(suite),
        "precision_warning": evidence.precision_note(),
        "not_instrumented": evidence.obstacle_note(),
        "faults": faults.collect::<Value>(),
    })
}

pub fn saved(tests: usize, folder: &Path) -> String {
    let tests = counted(tests, "test");
    format!(
        "saved {tests} in {}; `judge --tests 0` runs them, and no new ones",
        path(folder)
    )
}
