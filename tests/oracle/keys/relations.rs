//! Keys that look at other values, and how long those values last.

use super::{check, spec};

#[test]
fn a_faulty_value_silences_what_depends_on_it() {
    check(
        r#"file = { row* } row = { a ~ " " ~ b ~ "\n" }"#,
        "a = { range = \"1..=9\", unique = true }\nrow = { assert = \"a < b\" }\nfile = { assert = \"sum(a) == 6 && count(b) == 3\" }",
        &[
            ("1 2/2 3/3 4/", &[]),
            (
                "10 2/10 3/3 4/",
                &[
                    "1:1 `a` is 10, above its maximum of 9",
                    "2:1 `a` is 10, above its maximum of 9",
                ],
            ),
            ("1 2/2/3 4/", &["2:2 the line ends where `b` is due"]),
        ],
    );
}

#[test]
fn totals_start_again_with_their_rule() {
    check(
        r#"file = { row* } row = { x ~ (" " ~ x)* ~ "\n" }"#,
        r#"row = { assert = ["max(x) - min(x) == 2", "sum(x) == 2 * count(x)"] }"#,
        &[
            ("1 3/3 2 1/", &[]),
            (
                "1 3/2 2/",
                &["2:1 `row` breaks its assert: `max(x) - min(x) == 2` does not hold"],
            ),
        ],
    );
    check(
        r#"file = { (x ~ "\n")* }"#,
        r#"x = { range = "-sum(x, file)..=9" }"#,
        &[
            ("2/-2/0/", &[]),
            ("2/-2/-1/", &["3:1 `x` is -1, below its minimum of 0"]),
        ],
    );
}

#[test]
fn values_expire_with_their_item() {
    check(
        r#"file = { case* } case = { w ~ (" " ~ w)* ~ ":" ~ v ~ "\n" }"#,
        r#"v = { among = "w" }"#,
        &[
            ("a b:a/c:c/", &[]),
            (
                "a b:a/c:a/",
                &["2:3 `v` is `a`, which is not among the values of `w`"],
            ),
        ],
    );
    let optional = spec(
        r#"file = { row* } row = { a ~ (" " ~ b)? ~ "\n" }"#,
        r#"row = { assert = "a < b" }"#,
    );
    assert_eq!(
        optional.validate("1 2\n1\n".as_bytes()).unwrap_err().kind(),
        gabarito::ErrorKind::Spec
    );
}

#[test]
fn unique_compares_text_and_its_fields_compare_values() {
    check(
        r#"file = { (d ~ "\n")* }"#,
        "d = { unique = true }",
        &[
            ("1.5/1.50/", &[]),
            (
                "1.5/1.5/",
                &["2:1 `d` repeats `1.5` from line 1, and must be unique"],
            ),
        ],
    );
    check(
        r#"file = { (d ~ "\n")* }"#,
        r#"d = { unique = ["d"] }"#,
        &[(
            "1.5/1.50/",
            &["2:1 `d` repeats d = 1.50 from line 1, and must be unique"],
        )],
    );
}

#[test]
fn a_first_item_has_no_previous_value() {
    let spec = spec(
        r#"file = { (x ~ "\n")* }"#,
        r#"x = { assert = "x > prev(x)" }"#,
    );
    let error = spec.validate("1\n".as_bytes()).unwrap_err();
    assert!(error.diagnostics()[0].notes()[0].starts_with("the first item has no previous one"));
}
