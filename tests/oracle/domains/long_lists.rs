//! Lists of plain numbers with more input after them, which the reader may take on its fast path.
//!
//! There are too many lists this long to try them all. So most of the invalid inputs here are near
//! misses, which put each wrong value and each misspelling at each place in turn.

use super::Case;
use super::candidates::{any, line, line_of, repeat, sequence};
use super::graphs::Graph;
use super::predicate::Predicate::Words;
use super::predicate::{all_within, count, decimal, integer, integers};

/// The last line, long enough that no item is near the end of the input.
const END: &str = "end-of-the-list-of-numbers";

#[test]
fn rows_of_integers() {
    let row = line([any([-7]), any([0]), any(99_999_999..=100_000_000)]);
    Case {
        grammar: r#"
            file = { n ~ "\n" ~ row* ~ "end-of-the-list-of-numbers\n" }
            row  = { a ~ " " ~ b ~ " " ~ x ~ "\n" }
        "#,
        keys: r#"
            n   = { range = "5..=6" }
            row = { count = "n" }
            a   = { range = "-7..-6" }
            b   = { range = "0..=0" }
            x   = { range = "10^8 - 1..=10^8" }
        "#,
        candidates: sequence([line([any(4..=7)]), repeat(4..=7, row), line([any([END])])]),
        is_valid: Words(|lines| {
            let [&[n], ref rows @ .., [END]] = *lines else {
                return false;
            };
            let is_row = |row: &&[&str]| matches!(row, ["-7", "0", "99999999" | "100000000"]);
            (5..=6).contains(&rows.len())
                && integer(n) == Some(count(rows))
                && rows.iter().all(is_row)
        }),
    }
    .check();
}

#[test]
fn a_matrix_with_a_counted_width() {
    let row = line_of(1..=2, any(9..=10));
    Case {
        grammar: r#"
            file = { n ~ "\n" ~ row* ~ "end-of-the-list-of-numbers\n" }
            row  = { x ~ (" " ~ x)* ~ "\n" }
        "#,
        keys: r#"
            n   = { range = "1..=2" }
            row = { count = "4" }
            x   = { range = "9..=10", count = "n" }
        "#,
        candidates: sequence([line([any(0..=3)]), repeat(3..=4, row), line([any([END])])]),
        is_valid: Words(|lines| {
            let [&[n], ref rows @ .., [END]] = *lines else {
                return false;
            };
            let Some(width @ 1..=2) = integer(n) else {
                return false;
            };
            let is_row = |row: &&[&str]| {
                integers(row).is_some_and(|xs| count(&xs) == width && all_within(&xs, 9..=10))
            };
            rows.len() == 4 && rows.iter().all(is_row)
        }),
    }
    .check();
}

#[test]
fn a_long_line_of_integers() {
    Case {
        grammar: r#"file = { x ~ (" " ~ x)* ~ "\nend-of-the-list-of-numbers\n" }"#,
        keys: r#"x = { range = "-1..=0", count = "6..=7" }"#,
        candidates: sequence([line_of(5..=8, any(-1..=1)), line([any([END])])]),
        is_valid: Words(|lines| {
            let [words, [END]] = *lines else { return false };
            let Some(xs) = integers(words) else {
                return false;
            };
            (6..=7).contains(&xs.len()) && all_within(&xs, -1..=0)
        }),
    }
    .check();
}

#[test]
fn rows_of_decimals() {
    let grade = any([
        "9.9", "9.98", "9.99", "10", "10.0", "10.00", "10.000", "10.01",
    ]);
    Case {
        grammar: r#"file = { (d ~ "\n")* ~ "end-of-the-list-of-numbers\n" }  d = { decimal }"#,
        keys: r#"d = { range = "9.99..=10", decimals = "1..=2", count = "4" }"#,
        candidates: sequence([repeat(3..=4, line([grade])), line([any([END])])]),
        is_valid: Words(|lines| {
            let [ref rows @ .., [END]] = *lines else {
                return false;
            };
            let is_row = |row: &&[&str]| {
                let [word] = **row else { return false };
                let Some(d) = decimal(word) else { return false };
                (9990..=10_000).contains(&d.thousandths) && (1..=2).contains(&d.places)
            };
            rows.len() == 4 && rows.iter().all(is_row)
        }),
    }
    .check();
}

#[test]
fn the_edges_of_a_tree() {
    let edge = line([any(1..=4), any(1..=4)]);
    Case {
        grammar: r#"
            file = { edge* ~ "end-of-the-list-of-numbers\n" }
            edge = { a ~ " " ~ b ~ "\n" }
        "#,
        keys: r#"
            edge = { count = "3", graph = { nodes = "1..=4", ends = ["a", "b"], is = ["tree"] } }
        "#,
        candidates: sequence([repeat(2..=3, edge), line([any([END])])]),
        is_valid: Words(|lines| {
            let [first, second, third, [END]] = *lines else {
                return false;
            };
            let [Some(first), Some(second), Some(third)] = [first, second, third].map(integers)
            else {
                return false;
            };
            Graph::new(4, &[&first, &second, &third]).is_some_and(|graph| graph.is_tree())
        }),
    }
    .check();
}
