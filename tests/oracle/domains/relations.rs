//! Keys that relate the items of a list: `unique`, `order`, `across` and `among`.

use super::Case;
use super::candidates::{any, line, line_of, repeat, sequence};
use super::predicate::Predicate::Integers;
use super::predicate::{all_distinct, all_within, count};

const MATRIX: &str = r#"file = { row{2} }  row = { x ~ " " ~ x ~ "\n" }"#;
const ROWS: &str = r#"file = { row{2} }  row = { x ~ (" " ~ x)* ~ "\n" }"#;
const PAIRS: &str = r#"file = { pair* }  pair = { a ~ " " ~ b ~ "\n" }"#;

#[test]
fn permutations() {
    Case {
        grammar: r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }"#,
        keys: r#"
            n = { range = "1..=4" }
            x = { range = "1..=n", count = "n", unique = true }
        "#,
        candidates: sequence([line([any(0..=5)]), line_of(0..=4, any(0..=5))]),
        is_valid: Integers(|lines| {
            let [&[n], xs] = *lines else { return false };
            (1..=4).contains(&n) && count(xs) == n && all_within(xs, 1..=n) && all_distinct(xs)
        }),
    }
    .check();
}

#[test]
fn unique_starts_afresh_in_each_row() {
    Case {
        grammar: ROWS,
        keys: r#"x = { range = "1..=3", count = "1..=2", unique = true }"#,
        candidates: repeat(1..=2, line_of(1..=2, any(0..=4))),
        is_valid: Integers(|rows| {
            let is_row = |row: &&[i64]| {
                (1..=2).contains(&row.len()) && all_within(row, 1..=3) && all_distinct(row)
            };
            rows.len() == 2 && rows.iter().all(is_row)
        }),
    }
    .check();
}

#[test]
fn unique_across_rows() {
    Case {
        grammar: MATRIX,
        keys: r#"x = { range = "1..=5", unique = true, across = "row" }"#,
        candidates: repeat(1..=2, line_of(1..=2, any(0..=6))),
        is_valid: Integers(|rows| {
            let [[_, _], [_, _]] = rows else { return false };
            let cells = rows.concat();
            all_within(&cells, 1..=5) && all_distinct(&cells)
        }),
    }
    .check();
}

#[test]
fn unique_pairs_of_fields() {
    Case {
        grammar: PAIRS,
        keys: r#"
            pair = { count = "1..=4", unique = ["a", "b"] }
            a    = { range = "1..=2" }
            b    = { range = "1..=2" }
        "#,
        candidates: repeat(0..=4, line([any(0..=2), any(1..=3)])),
        is_valid: Integers(|pairs| {
            let is_pair = |pair: &&[i64]| matches!(pair, [1..=2, 1..=2]);
            (1..=4).contains(&pairs.len()) && pairs.iter().all(is_pair) && all_distinct(pairs)
        }),
    }
    .check();
}

#[test]
fn increasing_across_rows() {
    Case {
        grammar: ROWS,
        keys: r#"x = { range = "1..=5", count = "1..=2", order = "increasing", across = "row" }"#,
        candidates: repeat(1..=2, line_of(1..=2, any(0..=6))),
        is_valid: Integers(|rows| {
            let [[_] | [_, _], [_] | [_, _]] = rows else {
                return false;
            };
            let cells = rows.concat();
            all_within(&cells, 1..=5) && cells.is_sorted_by(|a, b| a < b)
        }),
    }
    .check();
}

#[test]
fn a_column_in_each_of_the_other_orders() {
    Case {
        grammar: r#"file = { row* }  row = { a ~ " " ~ b ~ " " ~ x ~ "\n" }"#,
        keys: r#"
            row = { count = "2..=3" }
            a   = { range = "1..=3", order = "decreasing" }
            b   = { range = "0..=1", order = "nondecreasing" }
            x   = { range = "0..=1", order = "nonincreasing" }
        "#,
        candidates: repeat(1..=3, line([any(1..=4), any(0..=1), any(-1..=1)])),
        is_valid: Integers(|rows| {
            let is_row = |row: &&[i64]| matches!(row, [1..=3, 0..=1, 0..=1]);
            let in_order = |above: &&[i64], below: &&[i64]| {
                above[0] > below[0] && above[1] <= below[1] && above[2] >= below[2]
            };
            (2..=3).contains(&rows.len()) && rows.iter().all(is_row) && rows.is_sorted_by(in_order)
        }),
    }
    .check();
}

#[test]
fn values_among_earlier_ones() {
    Case {
        grammar: r#"file = { a ~ (" " ~ a)* ~ "\n" ~ b ~ (" " ~ b)* ~ "\n" }"#,
        keys: r#"
            a = { range = "1..=3", count = "1..=3" }
            b = { among = "a", count = "1..=2" }
        "#,
        candidates: sequence([line_of(0..=3, any(0..=4)), line_of(0..=2, any(0..=4))]),
        is_valid: Integers(|lines| {
            let [known, asked] = *lines else { return false };
            (1..=3).contains(&known.len())
                && all_within(known, 1..=3)
                && (1..=2).contains(&asked.len())
                && asked.iter().all(|value| known.contains(value))
        }),
    }
    .check();
}
