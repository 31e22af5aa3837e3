//! What `suite` says of the strength of a spec's tests.

use std::path::Path;

use judge::{Answers, Evidence, Suite, Survivor, TestName};
use run::LoadedSpec;
use run::instrument::{Change, Obstacle};
use serde_json::{Value, json};
use support::text::{counted, listed, quote};

use super::{solution, words};

pub const NOT_SAVED: &str = "nothing was saved, since the solution is at fault";

const SURVIVORS: &str = "\
Each change below passes every test. Either it makes no difference on a valid input, or a test is
missing: add one to data/, or search longer with `--effort`.";

pub fn text(spec: &LoadedSpec, suite: &Suite) -> String {
    let answers = suite.answers();
    let generated = suite
        .names()
        .filter(|name| matches!(name, TestName::Generated(_)))
        .count();
    let mut text = format!(
        "{}: {} golden",
        counted(answers.tests, "test"),
        answers.tests - generated
    );
    if let Some(evidence) = &suite.evidence {
        text += &format!(
            ", and {generated} chosen from {}",
            counted(evidence.inputs, "input")
        );
    }
    text.push('\n');
    if spec.interactor.is_none() {
        text += &variety(&answers);
    }
    if let Some(evidence) = &suite.evidence {
        text += &guidance(evidence);
    }
    text
}

fn variety(answers: &Answers) -> String {
    let mut text = format!(
        "{}; the commonest, {}, is that of {}\n",
        counted(answers.distinct, "distinct answer"),
        answer(answers),
        counted(answers.commonest_count, "test"),
    );
    if answers.is_lopsided() {
        text += "a program that always prints it passes most tests\n";
    }
    text
}

fn guidance(evidence: &Evidence) -> String {
    let mut text = String::new();
    if evidence.is_cut_short {
        text += &format!("{CUT_SHORT}\n");
    }
    if let Some(obstacle) = evidence.obstacle {
        return text + &format!("{}\n", not_instrumented(obstacle));
    }
    if evidence.mutants == 0 {
        return text;
    }
    text += &match &evidence.unreached[..] {
        [] => "every line of the solution is reached\n".to_owned(),
        lines => format!("{}\n", unreached(lines)),
    };
    let killed = evidence.mutants - evidence.survivors.len();
    text += &format!(
        "{killed} of {} of the solution killed\n",
        counted(evidence.mutants, "mutant")
    );
    if !evidence.survivors.is_empty() {
        text += &format!("\n{SURVIVORS}\n");
    }
    let mut survivors: Vec<&Survivor> = evidence.survivors.iter().collect();
    survivors.sort_by_key(|survivor| (survivor.line, survivor.column));
    for survivor in &survivors {
        text += &format!(
            "  line {}, column {}: {}\n",
            survivor.line,
            survivor.column,
            change(survivor)
        );
    }
    if evidence.unwatched > 0 && !survivors.is_empty() {
        text += &format!(
            "They were not tried on the {} that take longest.\n",
            counted(evidence.unwatched, "test")
        );
    }
    text
}

pub fn json(suite: &Suite) -> Value {
    let answers = suite.answers();
    let none = Evidence::default();
    let evidence = suite.evidence.as_ref().unwrap_or(&none);
    let survivor = |survivor: &Survivor| json!({"line": survivor.line, "column": survivor.column, "change": change(survivor)});
    let faults = evidence.faults.iter();
    let faults = faults
        .map(|fault| json!({"message": solution::message(&fault.cause), "input": fault.input}));
    json!({
        "tests": answers.tests,
        "answers": answers.distinct,
        "commonest_answer": answers.commonest_count as f64 / answers.tests as f64,
        "mutants": evidence.mutants,
        "killed": evidence.mutants - evidence.survivors.len(),
        "survivors": evidence.survivors.iter().map(survivor).collect::<Value>(),
        "unreached": evidence.unreached,
        "inputs": evidence.inputs,
        "not_instrumented": evidence.obstacle.map(not_instrumented),
        "faults": faults.collect::<Value>(),
    })
}

pub fn saved(tests: usize, folder: &Path) -> String {
    let tests = counted(tests, "test");
    format!(
        "saved {tests} in {}; `judge --tests 0` runs them, and no new ones",
        words::path(folder)
    )
}

pub(super) const CUT_SHORT: &str = "the solution is so slow that the search was stopped by the clock; another may choose other tests";

pub(super) fn answer(answers: &Answers) -> String {
    match answers.commonest.trim_ascii() {
        [] => "an empty one".to_owned(),
        text => quote(text),
    }
}

pub(super) fn unreached(lines: &[usize]) -> String {
    let noun = if lines.len() == 1 { "line" } else { "lines" };
    format!(
        "no test reaches {noun} {} of the solution",
        listed(lines, "and")
    )
}

pub(super) fn not_instrumented(obstacle: Obstacle) -> String {
    let reason = match obstacle {
        Obstacle::Language => "it is not in C, C++ or Python",
        Obstacle::SeveralFiles => "it has more than one source file",
        Obstacle::DoesNotBuild => "it does not build with probes in it",
        Obstacle::GivesOtherAnswers => "it does not give the same answers with probes in it",
        Obstacle::Interactive => "it talks with an interactor",
        Obstacle::TooSlow => "it is too slow with probes in it",
    };
    format!("the search went by the solution's answers alone, since {reason}")
}

fn change(survivor: &Survivor) -> String {
    let code = quote(
        survivor
            .code
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
    );
    match &survivor.change {
        Change::Dropped => format!("{code} dropped"),
        Change::AlwaysTrue => format!("{code} always true"),
        Change::AlwaysFalse => format!("{code} always false"),
        Change::Operator { from, to } => format!("`{to}` for `{from}` in {code}"),
        Change::OneLess => format!("one less than {code}"),
        Change::OneMore => format!("one more than {code}"),
        Change::Misspelt => format!("{code} misspelt"),
    }
}
