//! Where lists end, and their totals: `count`, sentinels, nesting, `assert`, `equals` and `same`.

use super::Case;
use super::candidates::{any, line, line_of, repeat, sequence};
use super::predicate::Predicate::Integers;
use super::predicate::{all_within, count, sum};

#[test]
fn a_counted_list_that_may_be_empty() {
    Case {
        grammar: r#"file = { n ~ "\n" ~ (x ~ (" " ~ x)*)? ~ "\n" }"#,
        keys: r#"
            n = { range = "0..=2" }
            x = { range = "-1..=1", count = "n..n + 2" }
        "#,
        candidates: sequence([line([any(-1..=3)]), line_of(0..=4, any(-2..=2))]),
        is_valid: Integers(|lines| {
            let [&[n], xs] = *lines else { return false };
            (0..=2).contains(&n) && (n..n + 2).contains(&count(xs)) && all_within(xs, -1..=1)
        }),
    }
    .check();
}

#[test]
fn pairs_until_a_sentinel() {
    Case {
        grammar: r#"
            file = { (!end ~ pair)* ~ end }
            pair = { a ~ " " ~ b ~ "\n" }
            end  = { "0 0\n" }
        "#,
        keys: r#"
            pair = { count = "1..=3" }
            a    = { range = "0..=1" }
            b    = { range = "0..=1" }
        "#,
        candidates: repeat(0..=4, line([any(-1..=1), any(0..=2)])),
        is_valid: Integers(|lines| {
            let [pairs @ .., [0, 0]] = lines else {
                return false;
            };
            let is_pair = |pair: &&[i64]| matches!(pair, [0, 1] | [1, 0] | [1, 1]);
            (1..=3).contains(&pairs.len()) && pairs.iter().all(is_pair)
        }),
    }
    .check();
}

#[test]
fn nested_lists_that_share_a_limit() {
    let case = sequence([line([any(0..=3)]), line_of(1..=3, any(0..=1))]);
    Case {
        grammar: r#"
            file = { a ~ "\n" ~ case* }
            case = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }
        "#,
        keys: r#"
            file = { assert = "sum(n) <= 4" }
            a    = { range = "1..=2" }
            case = { count = "a" }
            n    = { range = "1..=3" }
            x    = { range = "0..=1", count = "n" }
        "#,
        candidates: sequence([line([any(0..=3)]), repeat(0..=2, case)]),
        is_valid: Integers(|lines| {
            let [&[a], ref cases @ ..] = *lines else {
                return false;
            };
            let mut total = 0;
            for case in cases.chunks(2) {
                let [&[n], xs] = *case else { return false };
                if !(1..=3).contains(&n) || count(xs) != n || !all_within(xs, 0..=1) {
                    return false;
                }
                total += n;
            }
            (1..=2).contains(&a) && count(cases) == 2 * a && total <= 4
        }),
    }
    .check();
}

#[test]
fn asserts_on_totals() {
    Case {
        grammar: r#"file = { x ~ (" " ~ x)* ~ "\n" }"#,
        keys: r#"
            x    = { range = "0..=4", count = "1..=4" }
            file = { assert = ["sum(x) == 2 * count(x)", "max(x) - min(x) <= 3"] }
        "#,
        candidates: line_of(0..=5, any(-1..=5)),
        is_valid: Integers(|lines| {
            let [xs] = *lines else { return false };
            let is_narrow = xs.iter().all(|a| xs.iter().all(|b| a - b <= 3));
            (1..=4).contains(&xs.len())
                && all_within(xs, 0..=4)
                && sum(xs) == 2 * count(xs)
                && is_narrow
        }),
    }
    .check();
}

#[test]
fn an_assert_on_the_previous_item() {
    Case {
        grammar: r#"file = { x ~ (" " ~ x)* ~ "\n" }"#,
        keys: r#"
            [rules.x]
            range  = "0..=index(x) + 1"
            count  = "2..=4"
            assert = "index(x) == 1 || abs(x - prev(x)) == 1"
        "#,
        candidates: line_of(1..=5, any(-1..=6)),
        is_valid: Integers(|lines| {
            let [xs] = *lines else { return false };
            let in_range = xs
                .iter()
                .zip(1..)
                .all(|(x, index)| (0..=index + 1).contains(x));
            let steps_by_one = xs.windows(2).all(|pair| pair[0].abs_diff(pair[1]) == 1);
            (2..=4).contains(&xs.len()) && in_range && steps_by_one
        }),
    }
    .check();
}

#[test]
fn numbered_rows_with_a_running_limit_and_a_total() {
    let row = line([any(1..=3), any(-1..=4)]);
    Case {
        grammar: r#"file = { n ~ "\n" ~ row* ~ b ~ "\n" }  row = { a ~ " " ~ x ~ "\n" }"#,
        keys: r#"
            n   = { range = "3..=3" }
            row = { count = "n" }
            a   = { equals = "index(row)" }
            x   = { range = "0..=3 - sum(x, file)" }
            b   = { equals = "sum(x)" }
        "#,
        candidates: sequence([line([any([3])]), repeat(2..=3, row), line([any(0..=4)])]),
        is_valid: Integers(|lines| {
            let [[3], &[1, x], &[2, y], &[3, z], &[total]] = *lines else {
                return false;
            };
            all_within(&[x, y, z], 0..) && total == x + y + z && total <= 3
        }),
    }
    .check();
}

#[test]
fn rows_with_the_same_sum_and_width() {
    Case {
        grammar: r#"file = { row* }  row = { x ~ (" " ~ x)* ~ "\n" }"#,
        keys: r#"
            row = { count = "1..=3", same = ["sum(x)", "count(x)"] }
            x   = { range = "0..=2", count = "1..=2" }
        "#,
        candidates: repeat(0..=3, line_of(1..=2, any(0..=3))),
        is_valid: Integers(|rows| {
            let is_row = |row: &&[i64]| (1..=2).contains(&row.len()) && all_within(row, 0..=2);
            let is_like_first =
                |row: &&[i64]| sum(row) == sum(rows[0]) && row.len() == rows[0].len();
            (1..=3).contains(&rows.len())
                && rows.iter().all(is_row)
                && rows.iter().all(is_like_first)
        }),
    }
    .check();
}
