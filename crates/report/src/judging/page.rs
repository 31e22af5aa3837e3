//! The class on one page: an HTML file that needs nothing else. The template escapes all that it
//! is given.

use std::cmp::Reverse;
use std::collections::HashMap;

use judge::{ClassResults, FailureGroup, Score, Student, StudentResult, Suite, Verdict};
use minijinja::value::Serde;
use minijinja::{Environment, UndefinedBehavior};
use run::LoadedSpec;
use serde_json::{Value, json};
use support::lang::Lang;
use support::number::Number;
use support::text::escape;

use super::block::excerpt;
use super::{counterexample, path, program};

/// The histogram has at most so many bars, and one more for the full score.
const BARS: usize = 10;
/// How many lines and files of each student's code are shown.
const CODE_LINES: usize = 1000;
const CODE_FILES: usize = 12;

pub fn html(lang: Lang, class: &ClassResults, spec: &LoadedSpec) -> String {
    let scores: Vec<&Score> = class
        .examined()
        .map(|(_, examination)| &examination.score)
        .collect();
    let context = json!({
        "language": lang.page_language(),
        "title": escape(spec.title().unwrap_or(spec.name())),
        "totals": totals(lang, class),
        "mean": mean(lang, &scores),
        "bars": bars(lang, &scores),
        "bugs": bugs(lang, class),
        "students": Value::from_iter(class.students.iter().map(|result| student(lang, result, spec))),
        "strength": strength(lang, spec, &class.suite),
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

/// Each student in the table of a `page` that [`html`] made, and whether they were judged.
pub fn students_in(page: &str) -> HashMap<&str, bool> {
    let rows = page.split("<button aria-expanded=\"false\">").skip(1);
    let rows = rows.filter_map(|row| row.split_once("</button></th><td data-key=\""));
    rows.map(|(who, score)| (who, !score.starts_with('-')))
        .collect()
}

fn totals(lang: Lang, class: &ClassResults) -> Vec<String> {
    let mut totals = vec![lang.students(class.students.len())];
    for (verdict, count) in class.verdict_counts() {
        totals.push(format!("{}: {count}", verdict.describe(lang)));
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

fn mean(lang: Lang, scores: &[&Score]) -> Option<String> {
    let sum: Number = scores.iter().map(|score| &score.points).sum();
    let mean = sum.divide(&Number::int(scores.len() as i64))?;
    Some(lang.mean_score(figure(lang, &mean), figure(lang, &scores.first()?.maximum)))
}

/// The bars of the histogram. Each has the scores from its own label up to the next bar's.
fn bars(lang: Lang, scores: &[&Score]) -> Vec<Value> {
    let Some(first) = scores.first() else {
        return Vec::new();
    };
    let is_few = |steps: &usize| first.maximum == Number::int(*steps as i64);
    let are_whole = scores.iter().all(|score| score.points.is_integer());
    let whole_steps = (1..=BARS).find(|steps| are_whole && is_few(steps));
    let steps = whole_steps.unwrap_or(BARS);
    let start = |bar: usize| match whole_steps {
        Some(_) => Number::int(bar as i64),
        None => &first.maximum * &Number::scaled(bar, 1),
    };
    let mut counts = vec![0; steps + 1];
    for score in scores {
        counts[(1..=steps)
            .filter(|&bar| score.points >= start(bar))
            .count()] += 1;
    }
    let tallest = counts.iter().copied().max().unwrap_or(1);
    let bar = |(bar, count): (usize, usize)| {
        let mut label = figure(lang, &start(bar));
        if bar < steps && whole_steps.is_none() {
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

/// The class's bugs, with the commonest first. All that do not compile count as one.
fn bugs(lang: Lang, class: &ClassResults) -> Vec<Value> {
    let groups = class.failure_groups();
    let counted = |group: &FailureGroup<'_>| (group.members.len(), bug(lang, group));
    let mut bugs = Vec::from_iter(groups.iter().map(counted));
    let examined = class.examined();
    let not_built = examined.filter(|(_, own)| own.verdict() == Verdict::CompileError);
    let names = Vec::from_iter(not_built.map(|(student, _)| name(student)));
    if !names.is_empty() {
        let bug = json!({
            "students": lang.students(names.len()),
            "verdict": lang.compile_error(),
            "failed": "",
            "failure": "",
            "sides": [],
            "errors": null,
            "names": lang.all_of(&names),
        });
        bugs.push((names.len(), bug));
    }
    bugs.sort_by_key(|&(students, _)| Reverse(students));
    bugs.into_iter().map(|(_, bug)| bug).collect()
}

fn bug(lang: Lang, group: &FailureGroup<'_>) -> Value {
    let found = group.counterexample;
    let side = |heading: &str, text: &[u8], line| json!({"heading": heading, "text": excerpt(lang, text, line).join("\n")});
    let sides = counterexample::sides(lang, found).into_iter();
    let sides = Vec::from_iter(sides.map(|own| side(&own.heading, &own.text, own.line)));
    let errors = (!found.stderr.is_empty()).then(|| side(&lang.standard_error(), &found.stderr, 1));
    json!({
        "students": lang.students(group.members.len()),
        "verdict": found.difference.verdict().describe(lang),
        "failed": lang.tests_failed(lang.tests(group.failed)),
        "failure": found.describe(lang),
        "sides": sides,
        "errors": errors,
        "names": lang.all_of(group.members.iter().map(|member| name(member))),
    })
}

fn student(lang: Lang, result: &StudentResult, spec: &LoadedSpec) -> Value {
    let examination = result.examined();
    let points = examination.map(|examination| &examination.score.points);
    let file = |(name, text): &(std::path::PathBuf, String)| {
        let text = text.replace("\r\n", "\n").replace('\t', "    ");
        json!({"name": path(name), "text": lang.clipped_lines(text.as_bytes(), CODE_LINES).join("\n")})
    };
    let student = &result.student;
    // A download's own label has the name in it already, and a number tells namesakes apart.
    let is_label = student.id.contains(&student.name);
    let id = if is_label {
        &student.identity.number
    } else {
        &student.id
    };
    let feedback = match examination {
        Some(_) => Some(program::feedback(lang, examination)),
        None => result.message(),
    };
    let verdict = result.verdict().map(|verdict| verdict.describe(lang));
    json!({
        "name": name(student),
        "id": escape(id),
        "score": points.map_or(String::new(), |points| figure(lang, points)),
        "score_key": points.map_or(-1.0, |points| points.to_f64()),
        "passed": examination.map_or(String::new(), |own| format!("{}/{}", own.passed(), own.tests())),
        "passed_key": examination.map_or(-1, |own| own.passed() as i64),
        "verdict": verdict.unwrap_or(lang.not_judged()),
        "is_accepted": result.verdict() == Some(Verdict::Accepted),
        "feedback": feedback,
        "files": Value::from_iter(student.code(&spec.manifest().languages).iter().take(CODE_FILES).map(file)),
    })
}

/// Labels and their figures.
fn strength(lang: Lang, spec: &LoadedSpec, suite: &Suite) -> Vec<[String; 2]> {
    let answers = suite.answers();
    let mut rows = vec![[lang.tests_label(), answers.tests.to_string()]];
    if spec.interactor.is_none() {
        rows.push([lang.answers_label(), answers.distinct.to_string()]);
        rows.push([lang.commonest_label(), answers.commonest_count.to_string()]);
    }
    if let Some(evidence) = &suite.evidence
        && evidence.mutants > 0
    {
        let killed = evidence.mutants - evidence.survivors.len();
        rows.push([lang.mutants_label(), lang.part_of(killed, evidence.mutants)]);
        rows.push([lang.unreached_label(), evidence.unreached.len().to_string()]);
    }
    rows
}
