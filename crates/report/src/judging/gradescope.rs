//! Gradescope's `results.json`: the score, and what a student is shown beside it.
//!
//! Each sample has an entry of its own. The hidden tests share one, which only counts their results.

use engine::spec::Io;
use judge::{Counterexample, Division, Examination, Question, Scheme, Standing, Suite};
use serde_json::{Value, json};
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::lang::Lang;
use support::number::Number;

use super::block::block;
use super::{counterexample, program, score};

/// The results of a program that was judged. They show one input that fails, which is that of `shown`.
pub fn results(
    lang: Lang,
    examination: &Examination,
    shown: Option<&Counterexample>,
    suite: &Suite,
    scheme: Option<&Scheme>,
    io: &Io,
) -> Result<Value> {
    // With no `[score]`, each test is a point, unless a rule is broken.
    let worth = |passed: usize, all: usize| {
        let points = if examination.breaches().is_empty() {
            passed
        } else {
            0
        };
        scheme.is_none().then_some([points as f64, all as f64])
    };
    let mut entries = Vec::new();
    let mut hidden = Vec::new();
    for (test, &result) in suite.tests.iter().zip(&examination.results) {
        if !test.is_sample() {
            hidden.push(result);
            continue;
        }
        let mut text = String::new();
        if !result.is_passed() {
            text = format!("{}\n", result.describe(lang));
            let input = counterexample::input_heading(lang, io);
            let expected = counterexample::answer_heading(lang, io, lang.expected());
            text += &block(lang, &input, &files::read(&test.input)?);
            text += &block(lang, &expected, &test.expected.output);
        }
        let (name, is_passed) = (lang.sample(entries.len() + 1), result.is_passed());
        entries.push(entry(name, is_passed, text, worth(is_passed.into(), 1)));
    }
    if !hidden.is_empty() {
        let passed = hidden.iter().filter(|result| result.is_passed()).count();
        let counts = score::every_result(lang, &hidden);
        let (is_passed, worth) = (passed == hidden.len(), worth(passed, hidden.len()));
        entries.push(entry(lang.hidden_tests(), is_passed, counts, worth));
    }
    let score = &examination.score;
    if let Some(Division::Groups(own)) = scheme.map(|scheme| &scheme.division) {
        for (group, (name, is_won)) in own.groups.iter().zip(&score.groups) {
            let share = (&score.maximum * &group.weight).divide(&own.total_weight);
            let share = share.unwrap_or(Number::ZERO).to_f64();
            let worth = [if *is_won { share } else { 0.0 }, share];
            let name = name.describe(lang);
            entries.push(entry(name, *is_won, String::new(), Some(worth)));
        }
    }
    for part in &score.parts {
        let worth = [part.points.to_f64(), part.maximum.to_f64()];
        let (name, is_won) = (score::name(lang, part.part), part.points == part.maximum);
        entries.push(entry(name, is_won, String::new(), Some(worth)));
    }

    let mut output = program::outcome(lang, examination);
    if let Some(found) = shown {
        output += &counterexample::shown(lang, &counterexample::heading(lang, found), found);
    }
    if examination.counterexample().is_some() {
        output += &(score::every_part(lang, score) + &score::why_not_run(lang, examination));
    }
    Ok(whole(score.points.to_f64(), output, entries))
}

/// The results of a program that could not be judged, because of this `error`.
pub fn not_judged(lang: Lang, error: &Error) -> Value {
    let mut output = format!("{}\n{}\n", lang.not_judged(), lang.no_score_yet());
    // Any other error may quote a test, or what the spec's own programs said.
    if matches!(error.kind(), ErrorKind::Toolchain | ErrorKind::Usage) {
        output += &format!("\n{}\n", error.diagnostics()[0].message());
    }
    withheld(output, lang.not_judged(), error.to_string())
}

/// The results of a program that raises this `question`, which only the teacher can answer.
pub fn needs_review(lang: Lang, question: &Question) -> Value {
    let name = Standing::NeedsReview.describe(lang);
    withheld(program::held(lang, question), name, question.describe(lang))
}

/// Gradescope insists on a score, but shows a student none while a test is hidden. That test has this
/// `name`, and the `reason` for the teacher.
fn withheld(output: String, name: String, reason: String) -> Value {
    let mut for_teacher = entry(name, false, reason, Some([0.0; 2]));
    for_teacher["visibility"] = "hidden".into();
    whole(0.0, output, vec![for_teacher])
}

fn whole(score: f64, output: String, tests: Vec<Value>) -> Value {
    // The default format of an output is HTML.
    json!({
        "score": number(score),
        "output": output,
        "output_format": "text",
        "stdout_visibility": "hidden",
        "tests": tests,
    })
}

/// One of the `tests`, which may be `worth` some points of a maximum.
fn entry(name: String, is_passed: bool, output: String, worth: Option<[f64; 2]>) -> Value {
    let mut entry = json!({
        "name": name,
        "status": if is_passed { "passed" } else { "failed" },
        "output": output,
        "output_format": "text",
        "visibility": "visible",
    });
    if let Some([score, maximum]) = worth {
        entry["score"] = number(score);
        entry["max_score"] = number(maximum);
    }
    entry
}

/// Writes a whole number with no point.
fn number(points: f64) -> Value {
    serde_json::from_str(&points.to_string()).unwrap_or_default()
}
