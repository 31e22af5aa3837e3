//! Results for other programs to read: a JSON object or a CSV row for each student.

use judge::{ClassResults, Examination, Outcome, Scheme, Score, StudentResult};
use run::wording;
use serde_json::{Value, json};
use sheets::sheet::{self, ColumnKind, CsvStyle};
use support::kept::Kept;
use support::lang::Lang;
use support::number::Number;

use super::words;

pub fn json(result: &StudentResult, scheme: Option<&Scheme>) -> Value {
    let examination = result.examination.as_deref().ok();
    let found = examination.and_then(Examination::counterexample);
    let compared = found.filter(|found| !found.is_dialogue);
    let dialogue = found.filter(|found| found.is_dialogue);
    let kept = |kept: &Kept| text(&kept.bytes());
    let score = examination.map(|examination| Score::of(examination, scheme));
    let number = |number: &Number| serde_json::from_str::<Value>(&number.to_string()).ok();
    let choice = examination.and_then(|examination| examination.choice.as_ref());
    json!({
        "program": result.student.program.to_string_lossy(),
        "verdict": words::verdict_of(Lang::En, result),
        "input": found.map(|found| kept(&found.input)),
        "expected": compared.map(|found| kept(&found.expected)),
        "actual": compared.map(|found| kept(&found.actual)),
        "id": result.student.id,
        "passed": examination.map(Examination::passed),
        "tests": examination.map(Examination::tests),
        "message": message(result),
        "erratic": examination.is_some_and(Examination::is_erratic),
        "test": found.map(|found| words::test_name(Lang::En, &found.origin)),
        "original_input": found.and_then(|found| found.original_input.as_ref()).map(kept),
        "score": score.as_ref().and_then(|score| number(&score.points)),
        "max_score": score.as_ref().and_then(|score| number(&score.maximum)),
        "file": choice.map(|choice| choice.file.to_string_lossy()),
        "cause": found.and_then(|found| words::cause(Lang::En, found)),
        "passes_leniently": examination.is_some_and(|examination| examination.passes_leniently),
        "dialogue": dialogue.map(|found| kept(&found.actual)),
    })
}

/// A sheet that `grade` reads, with the scores under the heading `item`.
pub fn csv(class: &ClassResults, scheme: Option<&Scheme>, item: &str, style: CsvStyle) -> Vec<u8> {
    let mut header = sheet::score_columns(item);
    header.extend(["verdict", "reason"].map(str::to_owned));
    let any = class.examined().next();
    let maximum = any.map_or(String::new(), |(_, examination)| {
        Score::of(examination, scheme).maximum.to_string()
    });
    let mut rows = vec![header];
    for result in &class.students {
        let examination = result.examination.as_deref().ok();
        let mut reason = message(result).unwrap_or_default();
        if examination
            .is_some_and(|examination| matches!(examination.outcome, Outcome::NotBuilt(_)))
        {
            reason = first_error(&reason).to_owned();
        }
        rows.push(vec![
            result.student.id.clone(),
            result.student.name.clone(),
            examination.map_or(String::new(), |examination| {
                Score::of(examination, scheme).points.to_string()
            }),
            maximum.clone(),
            words::verdict_of(Lang::En, result),
            reason,
        ]);
    }
    let mut kinds = [ColumnKind::Text; 6];
    kinds[2..4].fill(ColumnKind::Number);
    sheet::to_csv(&rows, &kinds, style)
}

/// Why the program was not accepted.
fn message(result: &StudentResult) -> Option<String> {
    match result
        .examination
        .as_deref()
        .map(|examination| &examination.outcome)
    {
        Ok(Outcome::Accepted) => None,
        Ok(Outcome::NotBuilt(failure)) => Some(text(&wording::build_failure(Lang::En, failure))),
        Ok(Outcome::Failed(found)) => Some(words::failure(Lang::En, found)),
        Err(why) => Some(words::not_judged(why)),
    }
}

/// The line that best sums up what a compiler said.
fn first_error(said: &str) -> &str {
    // A linker's own line starts with an object file and an offset, and its last says only that it
    // failed.
    let linker = ["undefined reference to", "multiple definition of"];
    let in_line = |line: &'_ str| -> Option<(usize, usize)> {
        let start = linker.iter().find_map(|phrase| line.find(phrase));
        let is_error = ["error: ", "Error: ", "error["]
            .iter()
            .any(|mark| line.contains(mark));
        let start = start.or(is_error.then_some(0))?;
        Some((
            start,
            line.find("; /")
                .filter(|&end| end > start)
                .unwrap_or(line.len()),
        ))
    };
    let error = said
        .lines()
        .find_map(|line| in_line(line).map(|(start, end)| &line[start..end]));
    error.or(said.lines().next()).unwrap_or_default()
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}
