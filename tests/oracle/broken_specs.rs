//! A broken spec is exit 2, with a message at the right place of the right file.

use crate::support::{Folder, lock};

const ARRAY: &str = "file = { SOI ~ n ~ \"\\n\" ~ x ~ (\" \" ~ x)* ~ \"\\n\" ~ name ~ EOI }\nn = { int }\nx = { int }\nname = { ASCII_ALPHA+ }\n";
const EDGES: &str = "file = { n ~ \"\\n\" ~ edge* }\nedge = { a ~ \" \" ~ b ~ \"\\n\" }\nn = { int }\na = { int }\nb = { decimal }\nspare = { int }\n";

fn refusal(heading: &str, grammar: &str, manifest: &str, input: &str) -> String {
    let run = Folder::new()
        .write("s/input.pest", grammar)
        .write("s/spec.toml", manifest)
        .pipe(input, "validate s");
    assert_eq!(
        (run.code, run.stdout.as_str()),
        (2, ""),
        "{heading}: {run:?}"
    );
    run.transcript(heading)
}

#[test]
fn a_bad_key_is_never_ignored() {
    let on_array = [
        r#"n = { rnage = "1..=5" }"#,
        r#"n = { min = 1 }"#,
        r#"nmae = { length = "5" }"#,
        r#"n = "1..=5""#,
        r#"n = { range = [1, 5] }"#,
        r#"n = { range = "5" }"#,
        r#"n = { range = "1..=2n" }"#,
        r#"n = { range = "1..=(2" }"#,
        r#"n = { range = "5..=1" }"#,
        r#"n = { range = "1..1" }"#,
        r#"n = { range = "0.2..=0.8" }"#,
        r#"n = { range = "1..=1/0" }"#,
        r#"n = { range = "1..=10^10^10" }"#,
        r#"n = { range = "1..=x" }"#,
        r#"n = { range = "1..=n" }"#,
        r#"x = { range = "1..=nn" }"#,
        r#"x = { range = "1..=sqrt(n)" }"#,
        r#"x = { count = "n / 2 > 1" }"#,
        r#"x = { count = "2.5" }"#,
        r#"x = { count = "0" }"#,
        r#"x = { when = "n > 1" }"#,
        r#"x = { order = "incresing" }"#,
        r#"x = { assert = "x = 1" }"#,
        r#"x = { assert = "x + 1" }"#,
        r#"x = { assert = [] }"#,
        r#"x = { assert = "sum(x) > 0" }"#,
        r#"x = { assert = "sum(x, name) > 0" }"#,
        r#"x = { across = "x" }"#,
        r#"x = { range = "1..=5", interesting = [9] }"#,
        r#"x = { decimals = "2" }"#,
        r#"x = { length = "2" }"#,
        r#"n = { count = "2" }"#,
        r#"n = { unique = true }"#,
        r#"n = { equals = "index(x)" }"#,
        r#"name = { range = "1..=5" }"#,
        r#"name = { among = "x" }"#,
        r#"name = { assert = "name == 1" }"#,
        r#"name = { assert = "prev(x) == 1" }"#,
        r#"file = { assert = "sum(name) > 0" }"#,
        r#"file = { length = "9" }"#,
    ];
    let on_edges = [
        r#"spare = { range = "1..=5" }"#,
        r#"a = { count = "n" }"#,
        r#"b = { decimals = "2..=1" }"#,
        r#"edge = { graph = { nodes = "1..=n" } }"#,
        r#"edge = { graph = { nodes = "n", ends = ["a", "b"] } }"#,
        r#"edge = { graph = { nodes = "1..=n", ends = ["a", "a"] } }"#,
        r#"edge = { graph = { nodes = "1..=n", ends = ["a", "b"], is = ["tre"] } }"#,
        r#"edge = { graph = { nodes = "1..=n", ends = ["a", "b"], is = ["dag"], directed = false } }"#,
    ];
    let mut transcripts = String::new();
    for rule in on_array {
        transcripts += &refusal(rule, ARRAY, &format!("[rules]\n{rule}\n"), "");
    }
    for rule in on_edges {
        transcripts += &refusal(rule, EDGES, &format!("[rules]\n{rule}\n"), "");
    }
    lock("broken-keys", &transcripts);
}

#[test]
fn a_bad_manifest_is_named() {
    let manifests = [
        "version = 2\nnovelty = true",
        "titel = \"Sum\"",
        "title = \"Sum",
        "grammar = \"other.pest\"",
        "solution = \"sum.py\"",
        "solution = \"built-in:resti\"",
        "[rule]",
        "[limits]\nsecond = 2",
        "[limits]\nseconds = 0",
        "[limits]\nmemory_mib = \"256\"",
        "[output]\ncompare = \"token\"",
        "[output]\nabsolute = -1",
        "[output]\nchecker = \"input.pest\"\nrelative = 1e-6",
        "[languages.c]\ncompile = \"cc {source}\"",
    ];
    let mut transcripts = String::new();
    for manifest in manifests {
        let heading = manifest.replace('\n', "; ");
        transcripts += &refusal(&heading, ARRAY, manifest, "");
    }
    lock("broken-manifests", &transcripts);
}

#[test]
fn a_bad_grammar_says_what_to_write_instead() {
    let grammars = [
        r#"input = { int }"#,
        r#"file = { int " " int }"#,
        r#"file = { int{n} }"#,
        r#"file = { 'ab' }"#,
        r#"file = { "a }"#,
        r#"file = { "\u{D800}" }"#,
        r#"file = { 'z'..'a' }"#,
        r#"file = { int{3,2} }"#,
        r#"file = { itn }"#,
        r#"file = { float }"#,
        r#"file = { n }"#,
        r#"file = { int } file = { int }"#,
        r#"file = { int } int = { "1" }"#,
        r#"file = { int ~ NEWLINE }"#,
        r#"file = { int } WHITESPACE = _{ " " }"#,
        r#"file = { #n = int }"#,
        r#"file = { PUSH(int) ~ POP }"#,
        r#"file = { group } group = { "(" ~ group ~ ")" }"#,
        r#"file = { sum } sum = { sum ~ "+" ~ int | int }"#,
        r#"file = { (x ~ " ")* ~ x } x = { int }"#,
        r#"file = { line* } line = { int? }"#,
        r#"file = { "1" | "10" }"#,
        r#"file = { int | decimal }"#,
        r#"file = { int ~ SOI }"#,
    ];
    let mut transcripts = String::new();
    for grammar in grammars {
        transcripts += &refusal(grammar, grammar, "", "");
    }
    let count = "[rules]\nx = { count = \"n\" }";
    let rules = "\nn = { int }\nx = { int }\ny = { int }";
    for grammar in [
        r#"file = { n ~ (" " ~ x ~ " " ~ y)* }"#,
        r#"file = { n ~ (" " ~ x)* ~ "a" | n ~ (" " ~ x)* ~ "b" }"#,
    ] {
        transcripts += &refusal(grammar, &format!("{grammar}{rules}"), count, "");
    }
    lock("broken-grammars", &transcripts);
}

/// `inner`, inside far more levels than any limit allows.
fn nested(open: &str, inner: &str, close: &str) -> String {
    format!("{}{inner}{}", open.repeat(100_000), close.repeat(100_000))
}

/// A grammar of `length` rules, each with a `body` that is given the name of the next.
fn chain(length: usize, body: impl Fn(&str) -> String) -> String {
    let mut grammar = "file = { r0 }\n".to_owned();
    for rule in 0..length {
        let next = format!("r{}", rule + 1);
        grammar += &format!("r{rule} = {{ {} }}\n", body(&next));
    }
    grammar + &format!("r{length} = {{ \"a\" }}")
}

#[test]
fn past_a_limit_comes_a_refusal() {
    let file = |body: String| format!("file = {{ {body} }}");
    let grammars = [
        ("brackets", file(nested("(", "int", ")"))),
        ("operators", file(nested("!", "int", ""))),
        ("comments", nested("/*", "", "")),
        ("escapes", file(format!("\"{}\"", nested("\\n", "", "")))),
        ("a large file", " ".repeat(2 << 20)),
        ("a long chain", chain(20_000, str::to_owned)),
        (
            "exponential backtracking",
            chain(40, |next| format!("{next} ~ \"x\" | {next} ~ \"y\"")),
        ),
    ];
    let mut transcripts = String::new();
    for (name, grammar) in grammars {
        transcripts += &refusal(name, &grammar, "", "");
    }

    let backtracks = r#"file = { ((("a"* ~ "x" | "a")* ~ "y" | "a")* ~ "z" | "a")* }"#;
    transcripts += &refusal("polynomial backtracking", backtracks, "", &"a".repeat(5000));
    let looks_ahead = r#"file = { "a"* ~ "x" | "a"* ~ "y" }"#;
    transcripts += &refusal("a long look ahead", looks_ahead, "", &"a".repeat(9 << 20));

    for (name, end) in [
        ("brackets in a key", nested("(", "1", ")")),
        ("operators in a key", nested("-", "1", "")),
        ("a long number", nested("99", "", "")),
    ] {
        let manifest = format!("[rules]\nn = {{ range = \"0..={end}\" }}");
        transcripts += &refusal(name, ARRAY, &manifest, "");
    }
    let manifest = format!("title = {}", nested("[", "", "]"));
    transcripts += &refusal("brackets in TOML", ARRAY, &manifest, "");
    lock("limits", &transcripts);
}

#[test]
fn a_name_with_no_value_is_the_specs_fault() {
    let grammar = r#"file = { a ~ (" " ~ b)? ~ "\n" } a = { int } b = { int }"#;
    let manifest = "[rules]\nfile = { assert = \"a < b\" }";
    let transcript = refusal("b is absent", grammar, manifest, "1\n");
    lock("unset-name", &transcript);
}
