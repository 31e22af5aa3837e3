//! Ranges and counts at their ends.

use super::{check, spec};

/// A range, with values on each side of its ends.
struct Bounds {
    rule: &'static str,
    range: &'static str,
    inside: [&'static str; 2],
    outside: [&'static str; 2],
}

impl Bounds {
    /// Reads twelve rows of each value. `rest` follows it in the row, and matches `rest_pattern`.
    fn check(&self, rest_pattern: &str, rest: &str) {
        let Self { rule, range, .. } = self;
        let spec = spec(
            &format!("file = {{ row* }} row = {{ {rule} ~ {rest_pattern} }}"),
            &format!("{rule} = {{ range = \"{range}\" }}"),
        );
        let faults = |value: &str| {
            let input = format!("{value}{rest}").repeat(12);
            spec.validate(input.as_bytes()).unwrap().faults().len()
        };
        for value in self.inside {
            assert_eq!(faults(value), 0, "{value} in {range}");
        }
        for value in self.outside {
            assert_eq!(faults(value), 12, "{value} in {range}");
        }
    }
}

#[test]
fn bounds_are_exact_on_the_fast_path_and_off_it() {
    let ranges = [
        Bounds {
            rule: "x",
            range: "-2^63..=2^63",
            inside: ["-9223372036854775808", "9223372036854775808"],
            outside: ["-9223372036854775809", "9223372036854775809"],
        },
        Bounds {
            rule: "x",
            range: "-10^18..10^18",
            inside: ["-1000000000000000000", "999999999999999999"],
            outside: ["-1000000000000000001", "1000000000000000000"],
        },
        Bounds {
            rule: "x",
            range: "10^30..=10^30+1",
            inside: [
                "1000000000000000000000000000000",
                "1000000000000000000000000000001",
            ],
            outside: ["5", "-5"],
        },
        Bounds {
            rule: "x",
            range: "..=-10^30",
            inside: ["-1000000000000000000000000000000"; 2],
            outside: ["5", "-5"],
        },
        Bounds {
            rule: "x",
            range: "0.5..=9999999.5",
            inside: ["1", "9999999"],
            outside: ["0", "10000000"],
        },
        Bounds {
            rule: "x",
            range: "7..=99999999",
            inside: ["7", "99999999"],
            outside: ["6", "100000000"],
        },
        Bounds {
            rule: "d",
            range: "-0.1..0.3",
            inside: ["-0.10", "0.299999999999999999999"],
            outside: ["-0.100000001", "0.3"],
        },
        Bounds {
            rule: "d",
            range: "0..=1/3",
            inside: ["-0.00", "0.333333333"],
            outside: ["-0.000000001", "0.333333334"],
        },
        Bounds {
            rule: "d",
            range: "-10^12..=10^12",
            inside: ["-1000000000000", "999999999999.5"],
            outside: ["18446744073709.551616", "1000000000000.000000001"],
        },
    ];
    for bounds in ranges {
        bounds.check(r#""\n""#, "\n");
        bounds.check(r#"" " ~ n ~ "\n""#, " 1\n");
    }
}

#[test]
fn a_count_must_be_one_that_a_list_can_have() {
    check(
        r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }"#,
        r#"x = { count = "6 / n" }"#,
        &[
            ("3/1 2/", &[]),
            (
                "4/1 2/",
                &["2:1 the count of `x` comes to 1.5, which is not a whole number"],
            ),
            (
                "-3/1 2/",
                &["2:1 the count of `x` comes to -2, which no list can have"],
            ),
            (
                "0/1 2/",
                &["2:1 `count = \"6 / n\"` has no value here: it divides by zero"],
            ),
        ],
    );
    check(
        r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }"#,
        r#"x = { count = "n" }"#,
        &[
            (
                "0/1/",
                &[
                    "2:1 the count of `x` comes to 0, which the grammar's `x ~ (\" \" ~ x)*` cannot match",
                ],
            ),
            (
                "1000000000000/1/",
                &["2:2 the line has 1 of 1000000000000 `x` values"],
            ),
            (
                "100000000000000000000/1/",
                &["2:1 the count of `x` comes to 100000000000000000000, which no list can have"],
            ),
        ],
    );
}

#[test]
fn an_optional_line_still_counts() {
    check(
        r#"file = { n ~ "\n" ~ (x ~ (" " ~ x)* ~ "\n")? }"#,
        r#"x = { count = "n" }"#,
        &[
            ("0/", &[]),
            ("2/1 2/", &[]),
            ("2/", &["2:1 the line has 0 of 2 `x` values"]),
            (
                "0/1/",
                &["2:1 the line has 1 `x` value, more than the 0 expected"],
            ),
        ],
    );
}

#[test]
fn a_wrong_width_is_one_fault_not_one_a_row() {
    check(
        r#"file = { n ~ "\n" ~ row* } row = { x ~ (" " ~ x)* ~ "\n" }"#,
        r#"x = { count = "n" }"#,
        &[("3/1 2/1 2/1 2/", &["2:4 row 1 has 2 of 3 values"])],
    );
    check(
        r#"file = { n ~ "\n" ~ (w ~ "\n")* }"#,
        r#"w = { length = "n" }"#,
        &[(
            "1/ab/ab/a/ab/",
            &[
                "2:1 `w` has 2 characters, and must have 1",
                "5:1 `w` has 2 characters, and must have 1",
            ],
        )],
    );
}

#[test]
fn a_value_from_before_a_list_outlives_items_that_do_not_replace_it() {
    check(
        r#"file = { a ~ "\n" ~ row* }  row = { x ~ (" " ~ a)? ~ "\n" }"#,
        r#"x = { range = "0..=a" }"#,
        &[
            ("5/5/5/", &[]),
            ("5/5/6/", &["3:1 `x` is 6, above its maximum of 5"]),
        ],
    );
}

#[test]
fn a_long_number_is_not_taken_for_its_last_digits() {
    let bounds = Bounds {
        rule: "a",
        range: "0..=9999",
        inside: ["1234", "9999"],
        outside: ["10000", "1001234"],
    };
    bounds.check(r#""\n""#, "\n");
}
