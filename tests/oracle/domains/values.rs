//! Single numbers: `range`, `decimals`, `digits` and `when`.

use super::Case;
use super::candidates::{Texts, any, line, line_of, repeat, sequence};
use super::predicate::Predicate::{Integers, Words};
use super::predicate::{decimal, is_digits};

/// Numbers from -2.999 to 2.999 in every spelling, and some that are misspelled.
fn decimals() -> Texts {
    let whole = any(["", "0", "1", "2", "00", "01"]);
    let fraction = sequence([any(["."]), repeat(0..=3, any(0..=9))]);
    sequence([any(["", "-"]), whole, repeat(0..=1, fraction)])
}

#[test]
fn bounds_that_depend_on_earlier_values() {
    Case {
        grammar: r#"file = { a ~ " " ~ b ~ " " ~ x ~ "\n" }"#,
        keys: r#"
            a = { range = "-2..3", interesting = [1] }
            b = { range = "a..=2" }
            x = { range = "a / 2..abs(b) + 2" }
        "#,
        candidates: line([any(-4..=5), any(-4..=5), any(-4..=6)]),
        is_valid: Integers(|lines| {
            let [&[a, b, x]] = *lines else { return false };
            (-2..3).contains(&a) && (a..=2).contains(&b) && a <= 2 * x && x < b.abs() + 2
        }),
    }
    .check();
}

#[test]
fn ranges_with_one_end_that_an_assert_closes() {
    Case {
        grammar: r#"file = { a ~ " " ~ b ~ "\n" }"#,
        keys: r#"
            a    = { range = "1.." }
            b    = { range = "..=2" }
            file = { assert = "a <= b + 4" }
        "#,
        candidates: line([any(-1..=8), any(-5..=4)]),
        is_valid: Integers(|lines| {
            let [&[a, b]] = *lines else { return false };
            a >= 1 && b <= 2 && a <= b + 4
        }),
    }
    .check();
}

#[test]
fn decimals_in_every_allowed_spelling() {
    Case {
        grammar: r#"file = { d ~ "\n" }  d = { decimal }"#,
        keys: r#"d = { range = "0.85..1.2", decimals = "0..=2" }"#,
        candidates: line([decimals()]),
        is_valid: Words(|lines| {
            let [&[word]] = *lines else { return false };
            decimal(word).is_some_and(|d| (850..1200).contains(&d.thousandths) && d.places <= 2)
        }),
    }
    .check();
}

#[test]
fn decimals_on_both_sides_of_zero() {
    Case {
        grammar: r#"file = { d ~ "\n" }  d = { decimal }"#,
        keys: r#"d = { range = "-0.1..=1/8", decimals = "1..=2" }"#,
        candidates: line([decimals()]),
        is_valid: Words(|lines| {
            let [&[word]] = *lines else { return false };
            let Some(d) = decimal(word) else { return false };
            (-100..=125).contains(&d.thousandths) && (1..=2).contains(&d.places)
        }),
    }
    .check();
}

#[test]
fn digits_with_leading_zeros() {
    Case {
        grammar: r#"file = { code ~ "\n" }  code = { digits }"#,
        keys: r#"code = { range = "0..=12", length = "2..=3" }"#,
        candidates: line([repeat(0..=4, any(0..=9))]),
        is_valid: Words(|lines| {
            let [&[code]] = *lines else { return false };
            is_digits(code) && (2..=3).contains(&code.len()) && code.parse::<i64>().unwrap() <= 12
        }),
    }
    .check();
}

#[test]
fn a_value_that_is_there_only_when_asked_for() {
    Case {
        grammar: r#"file = { row{2} }  row = { a ~ (" " ~ b)? ~ "\n" }"#,
        keys: r#"
            a = { range = "1..=3" }
            b = { range = "0..=a", when = "a != 2" }
        "#,
        candidates: repeat(1..=2, line_of(1..=2, any(-1..=5))),
        is_valid: Integers(|lines| {
            let is_row = |row: &&[i64]| match **row {
                [a] => a == 2,
                [a, b] => (a == 1 || a == 3) && (0..=a).contains(&b),
                _ => false,
            };
            lines.len() == 2 && lines.iter().all(is_row)
        }),
    }
    .check();
}
