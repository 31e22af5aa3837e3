//! Lists and text as values: what a fault says, and where.

use super::{check, load};

const ARRAY: &str = r#"file = { x ~ (" " ~ x)* ~ "\n" }"#;

#[test]
fn a_position_that_is_not_there_is_a_fault_of_the_input() {
    check(
        ARRAY,
        r#"file.assert = "x[3] > x[1]""#,
        &[
            ("1 2 3/", &[]),
            (
                "1 2/",
                &[
                    "1:1 `assert = \"x[3] > x[1]\"` has no value here: there is no `x[3]`: so far the list has 2 values, counted from 1",
                ],
            ),
        ],
    );
    check(
        r#"file = { w ~ "\n" }"#,
        r#"w.assert = "w[2..=3] == 'bc'""#,
        &[
            ("abcd/", &[]),
            (
                "ab/",
                &[
                    "1:1 `assert = \"w[2..=3] == 'bc'\"` has no value here: `ab` has 2 characters, counted from 1, so there is none at 3",
                ],
            ),
        ],
    );
}

#[test]
fn an_earlier_item_is_not_the_same_one() {
    check(
        r#"file = { row* } row = { "+" ~ w ~ (" " ~ v)? ~ "\n" }"#,
        r#"v.among = "earlier(w)""#,
        &[
            ("+a/+b a/+c b/", &[]),
            (
                "+a/+b b/",
                &["2:4 `v` is `b`, which is not among the earlier values of `w`"],
            ),
        ],
    );
}

#[test]
fn rules_may_have_the_names_of_functions() {
    check(
        r#"file = { all ~ " " ~ any ~ " " ~ distinct ~ " " ~ number ~ " " ~ in ~ " " ~ earlier ~ " " ~ scientific }
           all = { int } any = { int } distinct = { int } number = { int } in = { int } earlier = { int }
           scientific = { "yes" }"#,
        r#"file.assert = "all + any + distinct + sum(number) == in"
           in.among = "all"
           earlier.among = "in""#,
        &[
            ("5 1 2 -3 5 5 yes", &[]),
            ("5 1 2 -3 5 5 1e3", &["1:14 expected `yes`, found `1e3`"]),
        ],
    );
}

#[test]
fn a_guard_protects_a_total() {
    let grammar = r#"file = { n ~ (" " ~ x)* }"#;
    check(
        grammar,
        r#"file.assert = "n == 0 || all(x % n == 0)""#,
        &[("0 4 5", &[]), ("2 4 6", &[])],
    );
    check(
        grammar,
        r#"file.assert = "all(x % n == 0)""#,
        &[(
            "0 4 5",
            &["1:1 `assert = \"all(x % n == 0)\"` has no value here: it divides by zero"],
        )],
    );
}

#[test]
fn what_would_see_only_part_of_a_list_is_refused() {
    let arrays = r#"file = { a ~ (" " ~ a)* ~ "\n" ~ b ~ (" " ~ b)* ~ "\n" ~ n }"#;
    let matrix = r#"file = { row* } row = { x ~ (" " ~ x)* ~ "\n" }"#;
    let words = r#"file = { row* } row = { w ~ "\n" }"#;
    for (grammar, rules, reason) in [
        (
            arrays,
            "file.assert = 'all(a <= b)'",
            "`a` is in another list",
        ),
        (
            arrays,
            "file.assert = 'all(a <= n)'",
            "`n` is read after the items",
        ),
        (
            arrays,
            "file.assert = 'all(a <= a[2])'",
            "`a` is still being read",
        ),
        (
            arrays,
            "file.assert = 'count(a == max(a)) == 1'",
            "`max(a)` is not known item by item",
        ),
        (
            matrix,
            "file.assert = 'x[1] > 0'",
            "`x` is in a list of lists",
        ),
        (
            words,
            "row.assert = 'w != w[index(row) - 1]'",
            "here this is one character",
        ),
    ] {
        let error = load(grammar, rules).unwrap_err();
        assert!(
            error.diagnostics()[0].message().starts_with(reason),
            "{error}"
        );
    }
}
