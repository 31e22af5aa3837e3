//! The figures of a class: its totals, its scores, and the strength of its tests.

use judge::{ClassResults, FinalScore, Standing, Suite, Verdict};
use run::LoadedSpec;
use serde_json::{Value, json};
use support::lang::Lang;
use support::number::Number;

/// The histogram has at most so many bars, and one more for the full score.
const BARS: usize = 10;

/// How many students have each standing.
pub(super) fn totals(lang: Lang, class: &ClassResults) -> Vec<Value> {
    let total = |(standing, count): (Standing, usize)| json!({"label": standing.describe(lang), "count": count, "tone": tone(standing)});
    class.standing_counts().into_iter().map(total).collect()
}

/// The class of the style that colours a `standing`.
pub(super) fn tone(standing: Standing) -> &'static str {
    match standing {
        Standing::Judged(Verdict::Accepted) => "good",
        Standing::Judged(_) => "bad",
        Standing::Reviewed => "plain",
        Standing::NeedsReview | Standing::NotJudged => "open",
    }
}

pub(super) fn figure(lang: Lang, number: &Number) -> String {
    let number = number.floor(2);
    lang.decimal(number.with_places(number.places().unwrap_or(2)))
}

pub(super) fn mean(lang: Lang, scores: &[FinalScore]) -> Option<String> {
    let sum: Number = scores.iter().map(|score| &score.points).sum();
    let mean = sum.divide(&Number::int(scores.len() as i64))?;
    Some(lang.mean_score(figure(lang, &mean), figure(lang, &scores.first()?.maximum)))
}

/// The bars of the histogram. Each has the scores from its own label up to the next bar's.
pub(super) fn bars(lang: Lang, scores: &[FinalScore]) -> Vec<Value> {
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

/// How strong the tests are, as labels and their figures.
pub(super) fn strength(lang: Lang, spec: &LoadedSpec, suite: &Suite) -> Vec<[String; 2]> {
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
