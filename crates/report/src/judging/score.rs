//! How a score was worked out, for the student who got it.

use judge::{Examination, TestResult};
use support::lang::Lang;
use support::text::aligned;

/// The score in a few words, such as "7 of 10 points", unless each test is simply a point.
pub(super) fn points(lang: Lang, examination: &Examination) -> Option<String> {
    let score = &examination.score;
    let points = lang.points(lang.decimal(&score.points), lang.decimal(&score.maximum));
    (!score.groups.is_empty()).then_some(points)
}

/// The paragraphs that end the page of a program that failed.
pub(super) fn arithmetic(lang: Lang, examination: &Examination) -> String {
    let mut text = String::new();
    if !examination.score.groups.is_empty() {
        let groups = every_group(lang, examination);
        text += &format!("\n{}:\n{groups}", lang.every_group());
    }
    let results = every_result(lang, &examination.results);
    text + &format!("\n{}:\n{results}", lang.every_result())
}

fn every_group(lang: Lang, examination: &Examination) -> String {
    let mut rows = Vec::new();
    for (name, is_won) in &examination.score.groups {
        let result = if *is_won {
            lang.group_passed()
        } else {
            lang.group_failed()
        };
        rows.push(vec![format!("  {}", name.describe(lang)), result]);
    }
    aligned(&rows)
}

pub(super) fn every_result(lang: Lang, results: &[TestResult]) -> String {
    let mut counts: Vec<(TestResult, usize)> = Vec::new();
    for &result in results {
        match counts.iter_mut().find(|(kind, _)| *kind == result) {
            Some((_, count)) => *count += 1,
            None => counts.push((result, 1)),
        }
    }
    let line = |&(result, count): &(TestResult, usize)| {
        format!("  {}: {}\n", result.describe(lang), lang.tests(count))
    };
    counts.iter().map(line).collect()
}
