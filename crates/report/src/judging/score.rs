//! How a score was worked out, for the student who got it.

use judge::{Examination, MAX_STOPS, MAX_STOPS_IN_A_ROW, Part, Score, TestResult};
use support::lang::Lang;
use support::text::aligned;

support::phrases! {
    pub(crate) trait ScorePhrases;
    how_scored() => "How the score is worked out", "Como a nota é calculada";
    ordinary_inputs() => "Ordinary inputs", "Entradas comuns";
    edge_cases() => "Edge cases", "Casos especiais";
    large_inputs() => "Large inputs", "Entradas grandes";
    right_of(passed, tests) => "{passed} of {tests} right", "acertou {passed} de {tests}";
    beyond_luck(lucky, share) =>
        "Luck alone can get {lucky} ordinary inputs right, so only those beyond that count, and that share ({share}) multiplies every line.",
        "Só com sorte já se acertam {lucky} entradas comuns. Por isso contam apenas os acertos além desses, e essa fração ({share}) multiplica todas as linhas.";
    beyond_one(share) =>
        "Luck alone can get one ordinary input right, so only those beyond that count, and that share ({share}) multiplies every line.",
        "Só com sorte já se acerta uma entrada comum. Por isso contam apenas os acertos além desse, e essa fração ({share}) multiplica todas as linhas.";
    at_most(points) =>
        "A program that fails any test gets {points} at most.",
        "Um programa que erra algum teste tira no máximo {points}.";
    stop_budget(in_a_row, in_all) =>
        "Testing ends once a program has been stopped at a limit {in_a_row} times in a row, or {in_all} times in all. The tests that were left count as failed.",
        "Os testes terminam quando um programa é interrompido por exceder um limite {in_a_row} vezes seguidas, ou {in_all} vezes ao todo. Os que restaram contam como erros.";
    only_lost_groups() =>
        "The tests that were not run cost you no points: each group that has one had already failed.",
        "Os testes não executados não tiraram pontos: todo grupo que tem um deles já havia falhado.";
}

/// The score in a few words, such as "7 of 10 points", unless each test is simply a point.
pub(super) fn points(lang: Lang, examination: &Examination) -> Option<String> {
    let score = &examination.score;
    let points = lang.points(lang.decimal(&score.points), lang.decimal(&score.maximum));
    (!score.is_by_test() || !examination.breaches().is_empty()).then_some(points)
}

/// The paragraphs that end the page of a program that failed.
pub(super) fn arithmetic(lang: Lang, examination: &Examination) -> String {
    let mut text = every_part(lang, &examination.score);
    if !examination.score.groups.is_empty() {
        let groups = every_group(lang, examination);
        text += &format!("\n{}:\n{groups}", lang.every_group());
    }
    let results = every_result(lang, &examination.results);
    // The counts come last, since they are how Moodle's worksheet finds the end of a page.
    text + &why_not_run(lang, examination) + &format!("\n{}:\n{results}", lang.every_result())
}

pub(super) fn name(lang: Lang, part: Part) -> String {
    match part {
        Part::Ordinary => lang.ordinary_inputs(),
        Part::Edge => lang.edge_cases(),
        Part::Large => lang.large_inputs(),
    }
}

/// The paragraph that works out the default score, which is empty for any other.
pub(super) fn every_part(lang: Lang, score: &Score) -> String {
    let Some(ordinary) = score.parts.first() else {
        return String::new();
    };
    let fraction = |[earned, all]: [usize; 2]| format!("{earned}/{all}");
    // With every ordinary input right, luck has no part in the sum.
    let scale = (ordinary.passed < ordinary.tests).then(|| fraction(ordinary.share()));
    let mut rows = Vec::new();
    for part in &score.parts {
        let mut factors = vec![lang.decimal(&part.maximum)];
        if part.part != Part::Ordinary || scale.is_none() {
            factors.push(fraction([part.passed, part.tests]));
        }
        factors.extend(scale.clone());
        rows.push(vec![
            format!("  {}", name(lang, part.part)),
            lang.right_of(part.passed, part.tests),
            format!("{} = {}", factors.join(" × "), lang.decimal(&part.points)),
        ]);
    }
    let mut reasons = Vec::from_iter(scale.and_then(|share| match ordinary.lucky {
        0 => None,
        1 => Some(lang.beyond_one(share)),
        lucky => Some(lang.beyond_luck(lucky, share)),
    }));
    if score.points < score.parts.iter().map(|part| &part.points).sum() {
        reasons.push(lang.at_most(lang.decimal(&score.points)));
    }
    let reasons: String = reasons.iter().map(|line| format!("{line}\n")).collect();
    format!("\n{}:\n{}{reasons}", lang.how_scored(), aligned(&rows))
}

/// The paragraph that says why tests were not run, which is empty if all were.
pub(super) fn why_not_run(lang: Lang, examination: &Examination) -> String {
    let is_skipped = |result: &TestResult| matches!(result, TestResult::Skipped(_));
    if !examination.results.iter().any(is_skipped) {
        String::new()
    } else if examination.score.groups.is_empty() {
        format!("\n{}\n", lang.stop_budget(MAX_STOPS_IN_A_ROW, MAX_STOPS))
    } else {
        format!("\n{}\n", lang.only_lost_groups())
    }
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
