//! A random class with known grades, dressed in any mix of the shapes that real sheets have. The
//! result must be exactly right, or a refusal that prints the line to add, and refusals must be
//! rare.
//!
//! `GABARITO_CLASSES=20000 cargo test dressed -- --nocapture` tries more, and prints each refusal.

mod answers;
mod class;
mod files;
mod gradebook;

use std::collections::BTreeMap;

use fastrand::Rng;
use support::error::Result;

use super::Row;

/// What a class got, and the cell of `column` that each student must have.
struct Case {
    results: Result<Vec<Row>>,
    column: &'static str,
    /// The right cell, by the student's id.
    expected: BTreeMap<String, String>,
    /// The files as text, to show when it goes wrong.
    shown: String,
}

/// Whether there are real names and titles that read like labels, such as `max` and `Final Score`.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Names {
    Ordinary,
    Hostile,
}

/// Asserts that at most so many cases in a thousand are refused: first for a title such as `P1 (20)`
/// whose scores leave it in doubt, and then for any other cause.
fn assert_rarely_refused(dress: fn(&mut Rng, Names) -> Case, names: Names, most: [usize; 2]) {
    let classes = std::env::var("GABARITO_CLASSES").map_or(1000, |count| count.parse().unwrap());
    let mut refused = [0, 0];
    let mut wrong = Vec::new();
    for seed in 0..classes {
        let case = dress(&mut Rng::with_seed(seed as u64), names);
        let story = format!("seed {seed}\n{}\n", case.shown);
        let rows = match case.results {
            Ok(rows) => rows,
            Err(error) => {
                let said = error.to_string();
                let has_line = said.contains("put `") || said.contains("add `--");
                assert!(has_line, "no line settles it: {story}{said}");
                println!("refused: {story}{said}");
                let mut faults = error.diagnostics().iter().map(|fault| fault.message());
                let has_other_cause = faults.any(|fault| !fault.contains("no maximum is given"));
                refused[usize::from(has_other_cause)] += 1;
                continue;
            }
        };
        let results = rows
            .iter()
            .map(|row| (row["id"].clone(), row[case.column].clone()));
        let results: BTreeMap<String, String> = results.collect();
        if results != case.expected || rows.len() != results.len() {
            wrong.push(format!(
                "{story}gave {results:?}\nnot {:?}\n",
                case.expected
            ));
        }
    }
    wrong.sort_by_key(String::len);
    let shortest = wrong[..wrong.len().min(4)].join("\n");
    assert!(wrong.is_empty(), "{} were wrong:\n{shortest}", wrong.len());
    println!("{refused:?} of {classes} were refused, with names that are {names:?}");
    for (refused, most) in refused.into_iter().zip(most) {
        assert!(1000 * refused / classes <= most, "{refused} of {classes}");
    }
}

#[test]
fn a_gradebook_is_read_rightly_or_refused() {
    assert_rarely_refused(gradebook::dress, Names::Ordinary, [40, 15]);
    assert_rarely_refused(gradebook::dress, Names::Hostile, [40, 200]);
}

#[test]
fn an_answer_sheet_is_read_rightly_or_refused() {
    assert_rarely_refused(answers::dress, Names::Ordinary, [0, 0]);
    assert_rarely_refused(answers::dress, Names::Hostile, [0, 40]);
}

fn pick<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

fn one_in(rng: &mut Rng, chances: usize) -> bool {
    rng.usize(..chances) == 0
}
