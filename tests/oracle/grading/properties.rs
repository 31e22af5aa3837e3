//! `grade` against the built-in solvers and against brute force. Each case is a whole class.

use std::fs;

use gabarito::Spec;
use num_rational::Ratio;
use proptest::prelude::*;

use super::{Row, grade, group};
use crate::support::{cases, repository};

fn decimal(hundredths: u32) -> String {
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

fn hundredths(text: &str) -> u32 {
    text.replace('.', "").parse().unwrap()
}

fn decimals(scores: &[u32], separator: &str) -> String {
    let scores: Vec<String> = scores.iter().map(|&score| decimal(score)).collect();
    scores.join(separator)
}

fn sheet(titles: &str, class: &[Vec<u32>]) -> String {
    let mut sheet = format!("id,{titles}\n");
    for (scores, id) in class.iter().zip(1..) {
        sheet += &format!("{id},{}\n", decimals(scores, ","));
    }
    sheet
}

fn titles(prefix: &str, count: usize) -> String {
    (1..=count)
        .map(|item| format!("{prefix}{item}"))
        .collect::<Vec<_>>()
        .join(",")
}

/// Each student's scores, in hundredths from `least` to 1000.
fn class(items: usize, least: u32) -> impl Strategy<Value = Vec<Vec<u32>>> {
    let score = prop_oneof![
        least..=1000u32,
        (least / 50..=20).prop_map(|halves| halves * 50)
    ];
    prop::collection::vec(prop::collection::vec(score, items), 1..40)
}

fn preset(name: &str, sheet: &str) -> Vec<Row> {
    let policy = fs::read_to_string(repository(&format!("spec/{name}/policy.toml")));
    grade(&policy.unwrap(), sheet)
}

fn solved(name: &str, lines: &[String]) -> Vec<String> {
    let input = format!("{}\n{}\n", lines.len(), lines.join("\n"));
    let spec = Spec::built_in(name).unwrap();
    let output = String::from_utf8(spec.solve(input.as_bytes()).unwrap()).unwrap();
    output.lines().map(str::to_owned).collect()
}

/// A course with drops, unequal maxima, letters and a resit.
fn course() -> impl Strategy<Value = String> {
    let rounding = prop::sample::select(&["", "round = 0.5", "round = 0.1"][..]);
    let resit = prop::sample::select(&["replaces = 'Exams'", "average = true\npass = 5"][..]);
    let choices = (rounding, resit, 1..9u32, 0..3u32, 0..3u32);
    choices.prop_map(|(rounding, resit, weight, drops, decimals)| {
        let exams = group(
            "Exams",
            weight,
            "items = ['x1', 'x2']; max = 10; extra_credit = 3; minimum = 3",
        );
        let items = "items = ['x3', 'x4', 'x5']; max = { x3 = 10, x4 = 12, x5 = 17 }";
        let work = group(
            "Work",
            3,
            &format!("{items}; extra_credit = 3; drop_lowest = {drops}"),
        );
        format!(
            "pass = 6\ndecimals = {decimals}\n{rounding}\n{exams}{work}\
             [resit]\ncolumn = 'R'\n{resit}\n\
             [letters]\nA = 8.5\nB = 6.25\nC = 6\nF = 0"
        )
    })
}

/// The results of a class under a policy from [`course`], before any resit.
fn grade_course(policy: &str, class: &[Vec<u32>]) -> Vec<Row> {
    grade(policy, &sheet(&titles("x", 5), class))
}

/// `{ x1 = 10, x2 = 20 }`
fn maxima_table(maxima: &[u32]) -> String {
    let mut entries = Vec::new();
    for (max, item) in maxima.iter().zip(1..) {
        entries.push(format!("x{item} = {max}"));
    }
    format!("{{ {} }}", entries.join(", "))
}

/// The best mean in millionths, found by trying every set of `drops` items. A set has a bit for
/// each item, and may share none with `protected`.
fn best_mean(scores: &[u32], maxima: &[u32], drops: u32, protected: u32) -> i64 {
    let mut means = Vec::new();
    for dropped in 0..1u32 << scores.len() {
        if dropped.count_ones() != drops || dropped & protected != 0 {
            continue;
        }
        let mut points = 0;
        let mut possible = 0;
        for item in (0..scores.len()).filter(|item| dropped >> item & 1 == 0) {
            points += i64::from(scores[item]);
            possible += i64::from(maxima[item]);
        }
        if possible > 0 {
            means.push(Ratio::new(points * 100_000, possible));
        }
    }
    means.iter().max().unwrap().round().to_integer()
}

fn mean(row: &Row) -> f64 {
    row["mean"].parse().unwrap()
}

/// Higher for a better status.
fn rank(row: &Row) -> Option<usize> {
    let statuses = ["failed", "resit", "passed"];
    statuses.iter().position(|status| *status == row["status"])
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn the_final_grade_preset_agrees_with_the_solver(class in class(9, 0)) {
        let sheet = sheet(&titles("EP", 9), &class);
        let lines: Vec<String> = sheet.lines().skip(1).map(|line| line.replace(',', " ")).collect();
        let expected = solved("final-grade", &lines);
        for (row, line) in preset("final-grade", &sheet).iter().zip(expected) {
            prop_assert_eq!(format!("{} {} {}", row["id"], row["mean"], row["letter"]), line);
        }
    }

    #[test]
    fn the_resit_preset_agrees_with_the_solver(class in class(12, 650)) {
        let mut lines = Vec::new();
        let mut with_exams = Vec::new();
        for scores in &class {
            lines.push(decimals(scores, " "));
            with_exams.push([&[0, 0], &scores[..]].concat());
        }
        let sheet = sheet(&format!("P1,P2,{}", titles("A", 12)), &with_exams);
        for (row, printed) in preset("resit", &sheet).iter().zip(solved("resit", &lines)) {
            if printed == "REPROVADO" {
                prop_assert_eq!(&row["status"], "failed");
            } else {
                prop_assert_eq!(&row["status"], "resit");
                // The exercise rounds to the nearest, and `needs` upwards.
                prop_assert!(hundredths(&row["needs"]) - hundredths(&printed) <= 1);
            }
        }
    }

    #[test]
    fn the_drop_is_the_best_of_every_choice(
        class in class(7, 0),
        maxima in prop::collection::vec(0..30u32, 7),
        drops in 1..6u32,
        protects_first: bool,
    ) {
        prop_assume!(maxima.iter().filter(|&&max| max > 0).count() > 1);
        let max = maxima_table(&maxima);
        let never_drop = if protects_first { "['x1']" } else { "[]" };
        let rules = format!("extra_credit = 99; drop_lowest = {drops}; never_drop = {never_drop}");
        let group = group("G", 1, &format!("items = ['x*']; max = {max}; {rules}"));
        let rows = grade(&format!("decimals = 6\n{group}"), &sheet(&titles("x", 7), &class));
        for (row, scores) in rows.iter().zip(&class) {
            let millionths: i64 = row["mean"].replace('.', "").parse().unwrap();
            let best = best_mean(scores, &maxima, drops, u32::from(protects_first));
            prop_assert_eq!(millionths, best);
        }
    }

    #[test]
    fn needs_passes_and_a_hundredth_less_does_not(policy in course(), class in class(5, 0)) {
        let before = grade_course(&policy, &class);
        for (shortfall, status) in [(0, "passed"), (1, "failed")] {
            let mut with_resits = Vec::new();
            for (scores, row) in class.iter().zip(&before) {
                if row["status"] == "resit"
                    && let Some(resit) = hundredths(&row["needs"]).checked_sub(shortfall)
                {
                    with_resits.push([&scores[..], &[resit]].concat());
                }
            }
            if with_resits.is_empty() {
                continue;
            }
            let sheet = sheet(&(titles("x", 5) + ",R"), &with_resits);
            for row in grade(&policy, &sheet) {
                prop_assert_eq!(&row["status"], status);
            }
        }
    }

    #[test]
    fn raising_a_score_never_lowers_a_grade(
        policy in course(),
        class in class(5, 0),
        item in 0..5usize,
        raise in 1..300u32,
    ) {
        let mut raised = class.clone();
        for scores in &mut raised {
            scores[item] += raise;
        }
        let before = grade_course(&policy, &class);
        let after = grade_course(&policy, &raised);
        for (before, after) in before.iter().zip(&after) {
            prop_assert!(mean(after) >= mean(before));
            prop_assert!(after["letter"] <= before["letter"]);
            prop_assert!(rank(after) >= rank(before));
        }
    }

    #[test]
    fn the_shown_mean_never_contradicts_the_letter_or_the_status(
        policy in course(),
        class in class(5, 400),
    ) {
        let letters = [("A", 8.5), ("B", 6.25), ("C", 6.0), ("F", 0.0)];
        for row in grade_course(&policy, &class) {
            let mean = mean(&row);
            let (letter, _) = letters.iter().find(|(_, from)| mean >= *from).unwrap();
            prop_assert_eq!(&row["letter"], letter);
            prop_assert_eq!(row["status"] == "passed", mean >= 6.0);
        }
    }
}

#[test]
fn sixty_items_dropping_twenty_is_no_search_of_every_choice() {
    let maxima: Vec<u32> = (1..=60).map(|item| 10 + item).collect();
    let scores: Vec<u32> = (1..=60)
        .map(|item| if item % 3 == 0 { 100 } else { (10 + item) * 80 })
        .collect();
    let max = maxima_table(&maxima);
    let keys = format!("items = ['x*']; drop_lowest = 20; max = {max}");
    let rows = grade(&group("G", 1, &keys), &sheet(&titles("x", 60), &[scores]));
    assert_eq!(rows[0]["mean"], "8.00");
}
