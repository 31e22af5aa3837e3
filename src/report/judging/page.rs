//! The class on one page: an HTML file that needs nothing else. The template escapes all that it
//! is given.

use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use serde_json::{Value, json};

use super::block::excerpt;
use super::{program, words};
use crate::engine::Spec;
use crate::judge::{
    ClassResults, FailureGroup, Scheme, Score, Student, StudentResult, Suite, Verdict,
};
use crate::support::lang::Lang;
use crate::support::number::Number;
use crate::support::text::escape;

/// The histogram has so many bars, and one more for the full score.
const BARS: usize = 10;
/// Of each student's code.
const CODE_LINES: usize = 1000;
const CODE_FILES: usize = 12;

pub(crate) fn html(
    lang: Lang,
    class: &ClassResults,
    spec: &Spec,
    suite: &Suite,
    scheme: Option<&Scheme>,
) -> String {
    let scores: Vec<Score> = class
        .examined()
        .map(|(_, examination)| Score::of(examination, scheme))
        .collect();
    let bugs = class.failure_groups();
    let context = json!({
        "language": lang.page_language(),
        "title": escape(spec.title().unwrap_or(spec.name())),
        "totals": totals(lang, class),
        "mean": mean(lang, &scores),
        "bars": bars(lang, &scores),
        "bugs": Value::from_iter(bugs.iter().map(|group| bug(lang, group))),
        "students": Value::from_iter(class.students.iter().map(|result| student(lang, result, scheme))),
        "strength": strength(lang, suite),
        "words": {
            "scores": lang.scores_heading(),
            "bugs": lang.bugs_heading(),
            "no_bugs": lang.no_bugs(),
            "students": lang.students_heading(),
            "suite": lang.suite_heading(),
            "search": lang.search(),
            "shown": lang.shown(),
            "feedback": lang.feedback_heading(),
            "nothing": lang.nothing(),
            "columns": [lang.name_column(), lang.score_column(), lang.passed_column(), lang.verdict_column()],
        },
    });
    let mut environment = Environment::new();
    environment.set_undefined_behavior(UndefinedBehavior::Strict);
    // The name's extension is what turns escaping on.
    let page = environment.render_named_str("page.html", include_str!("page.html"), Serde(context));
    page.expect("the template is fixed, and fits its context")
}

fn totals(lang: Lang, class: &ClassResults) -> Vec<String> {
    let mut totals = vec![lang.students(class.students.len())];
    for (verdict, count) in class.verdict_counts() {
        totals.push(format!("{}: {count}", words::verdict(lang, verdict)));
    }
    let not_judged = class.students.len() - class.examined().count();
    if not_judged > 0 {
        totals.push(format!("{}: {not_judged}", lang.not_judged()));
    }
    totals
}

fn figure(lang: Lang, number: &Number) -> String {
    let number = number.floor(2);
    lang.decimal(number.with_places(number.places().unwrap_or(2)))
}

fn mean(lang: Lang, scores: &[Score]) -> Option<String> {
    let sum = scores
        .iter()
        .fold(Number::ZERO, |sum, score| &sum + &score.points);
    let mean = sum.divide(&Number::int(scores.len() as i64))?;
    Some(lang.mean_score(figure(lang, &mean), figure(lang, &scores.first()?.maximum)))
}

/// Each has the scores from its own label up to the next bar's.
fn bars(lang: Lang, scores: &[Score]) -> Vec<Value> {
    let Some(first) = scores.first() else {
        return Vec::new();
    };
    let start = |bar: usize| &first.maximum * &Number::scaled(bar, 1);
    let mut counts = [0; BARS + 1];
    for score in scores {
        counts[(1..=BARS).filter(|&bar| score.points >= start(bar)).count()] += 1;
    }
    let tallest = counts.into_iter().max().unwrap_or(1);
    let bar = |(bar, count): (usize, usize)| {
        let mut label = figure(lang, &start(bar));
        if bar < BARS {
            label += &format!(" – <{}", figure(lang, &start(bar + 1)));
        }
        json!({"label": label, "count": count, "percent": 100 * count / tallest})
    };
    counts.into_iter().enumerate().map(bar).collect()
}

fn name(student: &Student) -> String {
    escape(if student.name.is_empty() {
        &student.id
    } else {
        &student.name
    })
}

fn bug(lang: Lang, group: &FailureGroup<'_>) -> Value {
    let found = group.counterexample;
    let side = |side: &program::Side| json!({"heading": side.heading, "text": excerpt(lang, &side.text, side.line).join("\n")});
    json!({
        "students": lang.students(group.members.len()),
        "verdict": words::verdict(lang, found.difference.verdict()),
        "failed": lang.tests_failed(lang.tests(group.failed)),
        "failure": words::failure(lang, found),
        "sides": Value::from_iter(program::sides(lang, found).iter().map(side)),
        "names": lang.all_of(group.members.iter().map(|member| name(member))),
    })
}

fn student(lang: Lang, result: &StudentResult, scheme: Option<&Scheme>) -> Value {
    let examination = result.examination.as_deref().ok();
    let points = examination.map(|examination| Score::of(examination, scheme).points);
    let file = |(path, text): &(std::path::PathBuf, String)| {
        let text = text.replace("\r\n", "\n").replace('\t', "    ");
        json!({"name": words::path(path), "text": lang.clipped_lines(text.as_bytes(), CODE_LINES).join("\n")})
    };
    let student = &result.student;
    let has_own_id = !student.id.contains(&student.name);
    json!({
        "name": name(student),
        "id": has_own_id.then(|| escape(&student.id)),
        "score": points.as_ref().map_or(String::new(), |points| figure(lang, points)),
        "score_key": points.map_or(-1.0, |points| points.to_f64()),
        "passed": examination.map_or(String::new(), |own| format!("{}/{}", own.passed(), own.tests())),
        "passed_key": examination.map_or(-1, |own| own.passed() as i64),
        "verdict": words::verdict_of(lang, result),
        "is_accepted": result.verdict() == Some(Verdict::Accepted),
        "feedback": program::feedback(lang, result, scheme),
        "files": Value::from_iter(student.code().iter().take(CODE_FILES).map(file)),
    })
}

/// Labels and their figures.
fn strength(lang: Lang, suite: &Suite) -> Vec<[String; 2]> {
    let answers = suite.answers();
    let mut rows = vec![
        [lang.tests_label(), answers.tests.to_string()],
        [lang.answers_label(), answers.distinct.to_string()],
        [lang.commonest_label(), answers.commonest_count.to_string()],
    ];
    if let Some(evidence) = suite
        .evidence
        .as_ref()
        .filter(|evidence| evidence.mutants > 0)
    {
        let killed = evidence.mutants - evidence.survivors.len();
        rows.push([lang.mutants_label(), lang.part_of(killed, evidence.mutants)]);
        rows.push([lang.unreached_label(), evidence.unreached.len().to_string()]);
    }
    rows
}
