//! A student's result as a line of JSON.

use serde::{Serialize, Serializer};
use support::lang::Lang;
use support::number::Number;

use super::{FinalScore, StudentResult};
use crate::bug::BugId;
use crate::examination::{Examination, Spooled};
use crate::lenient::Wording;

/// A [`StudentResult`] as JSON has it. Scripts depend on these names and on their order.
#[derive(Serialize)]
struct StudentRecord<'a> {
    program: String,
    verdict: &'static str,
    input: Option<String>,
    expected: Option<String>,
    actual: Option<String>,
    id: &'a str,
    passed: Option<usize>,
    tests: Option<usize>,
    message: Option<String>,
    erratic: bool,
    test: Option<String>,
    original_input: Option<String>,
    score: Option<serde_json::Number>,
    max_score: Option<serde_json::Number>,
    file: Option<String>,
    cause: Option<String>,
    passes_leniently: bool,
    dialogue: Option<String>,
    name: &'a str,
    reason: Option<String>,
    bug: Option<&'a BugId>,
    scored_by: Option<&'static str>,
    comment: Option<&'a str>,
    passes_without_prompts: bool,
    wordings: &'a [Wording],
}

impl Serialize for StudentResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let examination = self.examined();
        let found = examination.and_then(Examination::counterexample);
        let compared = found.filter(|found| !found.is_dialogue);
        let dialogue = found.filter(|found| found.is_dialogue);
        let score = self.score();
        let score = score.as_ref();
        let number = |number: &Number| number.to_string().parse().ok();
        let choice = examination.and_then(|examination| examination.choice.as_ref());
        let record = StudentRecord {
            program: self.student.program.to_string_lossy().into_owned(),
            verdict: self.standing().name(),
            input: found.map(|found| found.input.text()),
            expected: compared.map(|found| found.expected.text()),
            actual: compared.map(|found| found.actual.text()),
            id: &self.student.id,
            passed: examination.map(Examination::passed),
            tests: examination.map(Examination::tests),
            message: self.message(),
            erratic: examination.is_some_and(Examination::is_erratic),
            test: found.map(|found| found.origin.describe(Lang::En)),
            original_input: found
                .and_then(|found| found.original_input.as_ref().map(Spooled::text)),
            score: score.and_then(|score| number(&score.points)),
            max_score: score.and_then(|score| number(&score.maximum)),
            file: choice.map(|choice| choice.file.to_string_lossy().into_owned()),
            cause: found.and_then(|found| found.cause(Lang::En)),
            passes_leniently: examination.is_some_and(|examination| examination.passes_leniently),
            dialogue: dialogue.map(|found| found.actual.text()),
            name: &self.student.name,
            reason: self.reason(),
            bug: self.bug_id(),
            scored_by: score.map(FinalScore::giver),
            comment: self.decision.comment.as_deref(),
            passes_without_prompts: examination.is_some_and(|own| own.passes_without_prompts),
            wordings: examination.map_or(&[], |own| &own.wordings),
        };
        record.serialize(serializer)
    }
}
