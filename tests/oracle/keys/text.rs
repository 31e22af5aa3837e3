//! Text, literals and alternatives.

use super::{NUMBERS, check};
use crate::support::Folder;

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
