//! What each key means at its edges. `/` stands for a line end.

use gabarito::Spec;

use crate::support::Folder;

const NUMBERS: &str = "\nn = { int }\na = { int }\nb = { int }\nx = { int }\nd = { decimal }\nw = { ASCII_ALPHA+ }\nv = { ASCII_ALPHA+ }\n";

fn spec(grammar: &str, rules: &str) -> Spec {
    let folder = Folder::new();
    folder.write("input.pest", format!("{grammar}{NUMBERS}"));
    folder.write("spec.toml", format!("[rules]\n{rules}"));
    Spec::load(folder.path("")).unwrap()
}

/// Each input with its faults, as `line:column message`.
#[track_caller]
fn check(grammar: &str, rules: &str, cases: &[(&str, &[&str])]) {
    let spec = spec(grammar, rules);
    for (input, expected) in cases {
        let report = spec.validate(input.replace('/', "\n").as_bytes()).unwrap();
        let faults: Vec<String> = report
            .faults()
            .iter()
            .map(|fault| format!("{}:{} {}", fault.line(), fault.column(), fault.message()))
            .collect();
        assert_eq!(faults, *expected, "{input}");
    }
}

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
fn a_cycle_is_reported_at_the_edge_that_closes_it() {
    let grammar = r#"file = { edge* } edge = { a ~ " " ~ b ~ "\n" }"#;
    let graph = |nodes: &str, more: &str| {
        format!(r#"edge = {{ graph = {{ nodes = "{nodes}", ends = ["a", "b"], {more} }} }}"#)
    };
    let path: String = (1..300)
        .map(|node| format!("{node} {}/", node + 1))
        .collect();
    let long = format!("{path}300 1/400 401/401 402/");
    for nodes in ["1..=500", "1..=10^18"] {
        check(
            grammar,
            &graph(nodes, r#"is = ["forest"]"#),
            &[
                (&path, &[]),
                (
                    &long,
                    &[
                        "300:1 the edge between 300 and 1 closes a cycle, and the graph must be a forest",
                    ],
                ),
            ],
        );
        check(
            grammar,
            &graph(nodes, r#"is = ["dag"]"#),
            &[
                ("1 2/1 3/2 3/", &[]),
                (
                    &long,
                    &["300:1 the edge from 300 to 1 closes a cycle, and the graph must be a dag"],
                ),
            ],
        );
    }
    check(
        grammar,
        &graph("1..=3", r#"is = ["simple"], directed = true"#),
        &[
            ("1 2/2 1/", &[]),
            (
                "1 2/1 2/",
                &[
                    "2:1 the edge from 1 to 2 repeats the one on line 1, and the graph must be simple",
                ],
            ),
        ],
    );
    check(
        grammar,
        &graph("-1..=1", r#"is = ["tree"]"#),
        &[
            ("-1 0/1 0/", &[]),
            (
                "-1 0/",
                &["2:1 the graph must be connected, and no path joins -1 and 1"],
            ),
        ],
    );
}

#[test]
fn a_counted_graph_is_checked_alike_on_the_fast_path() {
    let rules = r#"edge = { count = "300", graph = { nodes = "1..=301", ends = ["a", "b"], is = ["tree"] } }
                   file = { assert = "b == 301" }"#;
    let path: String = (1..=300)
        .map(|node| format!("{node} {}/", node + 1))
        .collect();
    let cases: [(&str, &[&str]); 4] = [
        (&path, &[]),
        (
            &path.replace("/200 201/", "/200 7/"),
            &["200:1 the edge between 200 and 7 closes a cycle, and the graph must be a tree"],
        ),
        (
            &path.replace("/200 201/", "/200 302/"),
            &["200:5 `b` is 302, which is not a node"],
        ),
        (
            &path.replace("/300 301/", "/301 300/"),
            &["300:5 `file` breaks its assert: `b == 301` does not hold"],
        ),
    ];
    check(
        r#"file = { edge* ~ "end of the edges"? } edge = { a ~ " " ~ b ~ "\n" }"#,
        rules,
        &cases,
    );
}

#[test]
fn text_is_measured_in_characters_and_may_be_any_length() {
    let grammar = r#"file = { line ~ "\n" ~ w ~ "\n" } line = { (!"\n" ~ ANY)* }"#;
    check(
        grammar,
        r#"line = { length = "4" }"#,
        &[
            ("ação/a/", &[]),
            (
                "ações/a/",
                &["1:1 `line` has 5 characters, and must have 4"],
            ),
        ],
    );
    check(
        r#"file = { "ç " ~ x ~ "\n" }"#,
        r#"x = { range = "1.." }"#,
        &[("ç 0/", &["1:3 `x` is 0, below its minimum of 1"])],
    );
    let huge = format!("{}/{}/", "a b".repeat(4 << 20), "z".repeat(9 << 20));
    check(
        grammar,
        "line = { length = \"12 * 2^20\" }\nw = { length = \"9 * 2^20\" }",
        &[(&huge, &[])],
    );
}

#[test]
fn a_value_never_chooses_between_alternatives() {
    check(
        r#"file = { (a | b) ~ "\n" }"#,
        "a = { range = \"1..=5\" }\nb = { range = \"6..=9\" }",
        &[("7/", &["1:1 `a` is 7, above its maximum of 5"])],
    );
}

#[test]
fn a_grammar_that_names_carriage_returns_gets_them() {
    check(r#"file = { x ~ "\r\n" }"#, "", &[("1\r/", &[])]);
    check(
        r#"file = { (!"\n" ~ ANY)* ~ "\n" }"#,
        "",
        &[("a\r/", &["1:2 lines end in CRLF, as on Windows, not in LF"])],
    );
}

#[test]
fn what_was_expected_is_named_in_the_specs_words() {
    let fields = r#"file = { a ~ "\t" ~ w ~ " " ~ b ~ (";" | "\n" | EOI) }"#;
    check(
        fields,
        "",
        &[
            (
                "1\tab 2x",
                &["1:6 `b` is `2x`, which is not a whole number"],
            ),
            (
                "1\tab 2 3",
                &["1:7 expected `;`, the end of the line or the end of the file, found a space"],
            ),
        ],
    );
    check(
        r#"file = { "total " ~ x ~ "\n" }"#,
        "",
        &[("totem 5/", &["1:1 expected `total`, found `totem`"])],
    );
    check(
        r#"file = { code ~ "\n" } code = { 'A'..'Z' ~ ASCII_DIGIT{2} }"#,
        "",
        &[
            ("A1é/", &["1:3 `code` cannot have `é` here"]),
            ("A1/", &["1:3 `code` is cut short"]),
        ],
    );
    check(
        r#"file = { (!"0" ~ x ~ "\n")* ~ "0\n" ~ a ~ "\n" }"#,
        "",
        &[(
            "0/5/6/",
            &["3:1 there is data after the end of the input: `6`"],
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

#[test]
fn text_in_parts_may_be_longer_than_the_window() {
    let huge = format!("a{}/", "1".repeat(9 << 20));
    check(
        r#"file = { code ~ "\n" } code = { 'a'..'z' ~ ASCII_DIGIT+ }"#,
        "",
        &[(&huge, &[])],
    );
}

#[test]
fn slips_are_forgiven_before_a_counted_list_and_on_a_long_pasted_line() {
    let folder = Folder::new();
    let grammar = r#"
        file = { (!"end" ~ case)* ~ "end\n" }
        case = { n ~ (" " ~ x)* ~ "\n" ~ ("p " ~ a ~ (" " ~ b)* | "p " ~ w) ~ "\n" }
    "#;
    folder.write("input.pest", format!("{grammar}{NUMBERS}"));
    folder
        .write(
            "spec.toml",
            "[rules]\nx = { count = \"n\" }\nb = { count = \"a\" }",
        )
        .write("1.in", "1\t5\n\n p  1\t7\n0\np q\nend");
    folder.run("validate . 1.in --fix").success();
    assert_eq!(folder.read("1.in"), "1 5\np 1 7\n0\np q\nend\n");
    let pasted = format!("255 {}0", "0 255 255 255 255 ".repeat(255));
    assert_eq!(
        folder.pipe(pasted, "solve optical-mark").success(),
        "A\n".repeat(255)
    );
}
