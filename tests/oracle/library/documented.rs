//! The Rust in the READMEs and in `docs/library.md` is real: each block is a part of this file or of
//! `examples/course_oracle.rs`, and both run as tests.

use std::fs;

use gabarito::{Error, Spec};
use serde::Deserialize;

use crate::support::repository;

const GRAMMAR: &str = r#"file = { n ~ "\n" ~ (x ~ "\n")* }  n = { int }  x = { int }"#;
const KEYS: &str = r#"rules = { n.range = "1..=50", x.count = "n", x.range = "-9..=9" }"#;

#[derive(Debug, serde::Deserialize)]
struct Input {
    x: Vec<i64>,
}

#[test]
fn counts_different_numbers() {
    let solve = |Input { x }: &Input| std::collections::HashSet::<_>::from_iter(x).len();
    let reference = |Input { x }: &Input| (-9..=9).filter(|value| x.contains(value)).count();
    let spec = gabarito::Spec::from_str(GRAMMAR, KEYS).unwrap();

    proptest::proptest!(|(input in spec.inputs_as::<Input>(gabarito::Size::Small))| {
        proptest::prop_assert_eq!(solve(&input), reference(&input));
    });
    let sample: Input = spec.parse_as("3\n7\n-2\n7\n".as_bytes()).unwrap();
    insta::assert_snapshot!(solve(&sample), @"2");
}

#[test]
fn a_tree_is_read_and_edited() -> Result<(), Error> {
    let spec = Spec::from_str(
        r#"file = { n ~ "\n" ~ (x ~ "\n")* }  n = { int }  x = { int }"#,
        r#"rules = { x.count = "n", x.range = "0..=255" }"#,
    )?;
    let report = spec.validate("1\n300\n".as_bytes())?;
    let fault = &report.faults()[0];
    assert_eq!(fault.message(), "`x` is 300, above its maximum of 255");
    assert_eq!((fault.line(), fault.column()), (2, 1));

    let tree = spec.parse("2\n5\n7\n".as_bytes())?;
    let last = tree.root().find("x")?.last().unwrap();
    assert_eq!((last.int()?, last.line()), (7, 3));
    assert_eq!(tree.to_string(), "2\n5\n7\n");

    let mut draft = tree.edit();
    draft.delete(last)?;
    assert_eq!(spec.repair(&draft)?.to_string(), "1\n5\n");

    let mut sum = 0;
    spec.parse_each("2\n5\n7\n".as_bytes(), "x", |x: u32| sum += x)?;
    assert_eq!(sum, 12);
    Ok(())
}

#[test]
fn alternatives_become_variants() -> Result<(), Error> {
    #[derive(Debug, Deserialize, PartialEq)]
    enum Command {
        Push(i64),
        Pop,
        Swap { i: usize, j: usize },
    }

    let grammar = r#"
        file    = { command* }
        command = { ("push " ~ x | "pop" | swap) ~ "\n" }
        swap    = { i ~ " <> " ~ j }
        x = { int }  i = { int }  j = { int }
    "#;
    let spec = Spec::from_str(grammar, "")?;
    let [push, pop, swap]: [Command; 3] = spec.parse_as("push 5\npop\n1 <> 2\n".as_bytes())?;
    assert_eq!((push, pop), (Command::Push(5), Command::Pop));
    assert_eq!(swap, Command::Swap { i: 1, j: 2 });
    Ok(())
}

/// The lines of `text` without their indentation, with a line end on both sides of each.
fn unindented(text: &str) -> String {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    format!("\n{}\n", lines.join("\n"))
}

#[test]
fn every_rust_block_is_part_of_a_test() {
    let read = |path| fs::read_to_string(repository(path)).unwrap();
    let tested = [
        "tests/oracle/library/documented.rs",
        "examples/course_oracle.rs",
    ];
    let tested = tested.map(|path| unindented(&read(path)));
    for page in ["README.md", "README.pt-BR.md", "docs/library.md"] {
        let text = read(page);
        assert!(text.contains("\n```rust\n"), "{page} has no Rust");
        for rest in text.split("\n```rust\n").skip(1) {
            let (block, _) = rest.split_once("\n```").unwrap();
            let lines = unindented(block);
            let is_tested = tested.iter().any(|source| source.contains(&lines));
            assert!(is_tested, "{page}: no test has these lines:\n{block}");
        }
    }
}
