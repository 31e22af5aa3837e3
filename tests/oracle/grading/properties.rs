//! `grade` against the built-in solvers and against brute force. Each case is a whole class.

use gabarito::Spec;
use num_rational::Ratio;
use proptest::prelude::*;

use super::{Row, grade, group, rows};
use crate::support::{Folder, cases};

fn decimal(hundredths: u32) -> String {
    format!("{}.{:02}", hundredths / 100, hundredths % 100)
}

fn hundredths(text: &str) -> u32 {
    text.replace('.', "").parse().unwrap()
}

fn sheet(titles: &str, class: &[Vec<u32>]) -> String {
    let row = |(scores, id): (&Vec<u32>, usize)| {
        format!(
            "{id},{}\n",
            scores
                .iter()
                .map(|&score| decimal(score))
                .collect::<Vec<_>>()
                .join(",")
        )
    };
    format!(
        "id,{titles}\n{}",
        class.iter().zip(1..).map(row).collect::<String>()
    )
}

fn titles(prefix: &str, count: usize) -> String {
    (1..=count)
        .map(|item| format!("{prefix}{item}"))
        .collect::<Vec<_>>()
        .join(",")
}

fn class(items: usize, least: u32) -> impl Strategy<Value = Vec<Vec<u32>>> {
    let score = prop_oneof![
        least..=1000u32,
        (least / 50..=20).prop_map(|halves| halves * 50)
    ];
    prop::collection::vec(prop::collection::vec(score, items), 1..40)
}

fn preset(name: &str, sheet: &str) -> Vec<Row> {
    rows(
        &Folder::new()
            .pipe(sheet, &format!("grade --policy {name} --format csv"))
            .success(),
    )
}

fn solved(name: &str, lines: &[String]) -> Vec<String> {
    let output = Spec::built_in(name)
        .unwrap()
        .solve(format!("{}\n{}\n", lines.len(), lines.join("\n")).as_bytes())
        .unwrap();
    String::from_utf8(output)
        .unwrap()
        .lines()
        .map(str::to_owned)
        .collect()
}

/// A course with drops, unequal maxima, letters and a resit.
fn course() -> impl Strategy<Value = String> {
    let rounding = prop::sample::select(&["", "round = 0.5", "round = 0.1"][..]);
    let resit = prop::sample::select(&["replaces = 'Exams'", "average = true\npass = 5"][..]);
    (rounding, resit, 1..9u32, 0..3u32, 0..3u32).prop_map(|(rounding, resit, weight, drops, decimals)| {
        let exams = group("Exams", weight, "items = ['x1', 'x2']; max = 10; minimum = 3");
        let work = group("Work", 3, &format!("items = ['x3', 'x4', 'x5']; max = {{ x3 = 10, x4 = 12, x5 = 17 }}; drop_lowest = {drops}"));
        format!("pass = 6\ndecimals = {decimals}\n{rounding}\n{exams}{work}[resit]\ncolumn = 'R'\n{resit}\n[letters]\nA = 8.5\nB = 6.25\nC = 6\nF = 0")
    })
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn the_final_grade_preset_agrees_with_the_solver(class in class(9, 0)) {
        let sheet = sheet(&titles("EP", 9), &class);
        let expected = solved("final-grade", &sheet.lines().skip(1).map(|line| line.replace(',', " ")).collect::<Vec<_>>());
        for (row, line) in preset("final-grade", &sheet).iter().zip(expected) {
            prop_assert_eq!(format!("{} {} {}", row["id"], row["mean"], row["letter"]), line);
        }
    }

    #[test]
    fn the_resit_preset_agrees_with_the_solver(class in class(12, 650)) {
        let lines: Vec<String> = class.iter().map(|scores| scores.iter().map(|&score| decimal(score)).collect::<Vec<_>>().join(" ")).collect();
        let with_exams: Vec<Vec<u32>> = class.iter().map(|scores| [&[0, 0], &scores[..]].concat()).collect();
        for (row, printed) in preset("resit", &sheet(&format!("P1,P2,{}", titles("A", 12)), &with_exams)).iter().zip(solved("resit", &lines)) {
            prop_assert_eq!(&row["status"], if printed == "REPROVADO" { "failed" } else { "resit" });
            // The exercise rounds to the nearest, and `needs` upwards.
            prop_assert!(printed == "REPROVADO" || hundredths(&row["needs"]) - hundredths(&printed) <= 1);
        }
    }

    #[test]
    fn the_drop_is_the_best_of_every_choice(class in class(7, 0), maxima in prop::collection::vec(0..30u32, 7), drops in 1..6u32, protects: bool) {
        prop_assume!(maxima.iter().filter(|&&max| max > 0).count() > 1);
        let table: Vec<String> = maxima.iter().zip(1..).map(|(max, item)| format!("x{item} = {max}")).collect();
        let keys = format!("items = ['x*']; max = {{ {} }}; drop_lowest = {drops}; never_drop = [{}]", table.join(", "), if protects { "'x1'" } else { "" });
        for (row, scores) in grade(&format!("decimals = 6\n{}", group("G", 1, &keys)), &sheet(&titles("x", 7), &class)).iter().zip(&class) {
            let kept = |values: &[u32], dropped: u32| (0..7).filter(|item| dropped >> item & 1 == 0).map(|item| i64::from(values[item])).sum::<i64>();
            let choices = (0..128u32).filter(|&dropped| dropped.count_ones() == drops && !(protects && dropped & 1 == 1) && kept(&maxima, dropped) > 0);
            let best = choices.map(|dropped| Ratio::new(kept(scores, dropped) * 100_000, kept(&maxima, dropped))).max().unwrap();
            prop_assert_eq!(row["mean"].replace('.', "").parse::<i64>().unwrap(), best.round().to_integer());
        }
    }

    #[test]
    fn needs_passes_and_a_hundredth_less_does_not(policy in course(), class in class(5, 0)) {
        for (offset, status) in [(0, "passed"), (1, "failed")] {
            let before = grade(&policy, &sheet(&titles("x", 5), &class));
            let resits = class.iter().zip(&before).filter(|(_, row)| row["status"] == "resit" && hundredths(&row["needs"]) >= offset);
            let taken: Vec<Vec<u32>> = resits.map(|(scores, row)| [&scores[..], &[hundredths(&row["needs"]) - offset]].concat()).collect();
            prop_assert!(taken.is_empty() || grade(&policy, &sheet(&(titles("x", 5) + ",R"), &taken)).iter().all(|row| row["status"] == status));
        }
    }

    #[test]
    fn raising_a_score_never_lowers_a_grade(policy in course(), class in class(5, 0), item in 0..5usize, raise in 1..300u32) {
        let raised: Vec<Vec<u32>> = class.iter().map(|scores| (0..5).map(|own| scores[own] + if own == item { raise } else { 0 }).collect()).collect();
        let [before, after] = [&class, &raised].map(|class| grade(&policy, &sheet(&titles("x", 5), class)));
        let rank = |row: &Row| ["failed", "resit", "passed"].iter().position(|status| *status == row["status"]);
        for (before, after) in before.iter().zip(&after) {
            prop_assert!(after["mean"].parse::<f64>().unwrap() >= before["mean"].parse().unwrap());
            prop_assert!(after["letter"] <= before["letter"] && rank(after) >= rank(before));
        }
    }

    #[test]
    fn the_shown_mean_never_contradicts_the_letter_or_the_status(policy in course(), class in class(5, 400)) {
        for row in grade(&policy, &sheet(&titles("x", 5), &class)) {
            let mean: f64 = row["mean"].parse().unwrap();
            prop_assert_eq!(&row["letter"], [("A", 8.5), ("B", 6.25), ("C", 6.0), ("F", 0.0)].iter().find(|letter| mean >= letter.1).unwrap().0);
            prop_assert_eq!(row["status"] == "passed", mean >= 6.0);
        }
    }
}

#[test]
fn sixty_items_dropping_twenty_is_no_search_of_every_choice() {
    let maxima: Vec<String> = (1..=60)
        .map(|item| format!("x{item} = {}", 10 + item))
        .collect();
    let scores: Vec<u32> = (1..=60)
        .map(|item| if item % 3 == 0 { 100 } else { (10 + item) * 80 })
        .collect();
    let policy = group(
        "G",
        1,
        &format!(
            "items = ['x*']; drop_lowest = 20; max = {{ {} }}",
            maxima.join(", ")
        ),
    );
    assert_eq!(
        grade(&policy, &sheet(&titles("x", 60), &[scores]))[0]["mean"],
        "8.00"
    );
}
