//! The fast path against the walk, on long inputs of rules that call themselves.

use proptest::prelude::*;
use proptest::sample::select;
use support::testing::seeded_cases;

use super::random::{INPUT_WORDS, edited, edits};
use super::{Readings, compile};
use crate::spec::format::FastPath;
use crate::testgen::generate::{Generator, Plan, Programs, Rng};

const SUM: &str = r#"file = { sum ~ "\n" } sum = { term ~ (("+" | "-") ~ term)* }
    term = { x | "(" ~ sum ~ ")" } x = { int }"#;
const GROUPS: &str = r#"file = { (group ~ "\n")* } group = { "[" ~ group* ~ "]" }"#;
const COUNTED: &str = r#"file = { node ~ "\n" } node = { "(" ~ n ~ (" " ~ child)* ~ ";" ~ y ~ ")" }
    child = { x ~ node? ~ "." } n = { int } x = { int } y = { int }"#;

/// Each grammar, with loose keys to make inputs by, and tighter ones that those may break.
const SPECS: [(&str, &str, &str); 6] = [
    (
        SUM,
        "x.range = '0..=99'",
        "x.range = '0..=99'\nsum.depth = 2",
    ),
    (
        SUM,
        "x.range = '0..=99'",
        "x.range = '0..=98'\nsum.length = '2..=400'",
    ),
    (
        SUM,
        "x.range = '0..=9'",
        "x.range = '0..=9'\nfile.assert = 'sum(x) % 2 == 0'",
    ),
    (GROUPS, "", "group.depth = 3"),
    (
        COUNTED,
        "n.range = '0..=5'\nchild.count = 'n'\nx.range = '0..=n'\ny.range = 'n..=9'",
        "n.range = '0..=5'\nchild.count = 'n'\nx.range = '0..=n'\ny.range = 'n..=9'",
    ),
    (
        COUNTED,
        "n.range = '0..=5'\nchild.count = 'n'\nx.range = '0..=n'\ny.range = 'n..=9'",
        "n.range = '0..=5'\nchild.count = 'n'\nx.range = '0..=3'\ny.range = 'n + 1..=9'",
    ),
];

proptest! {
    #![proptest_config(seeded_cases(1500))]

    #[test]
    fn a_subroutine_accepts_only_what_the_walk_does(
        (grammar, loose, tight) in select(&SPECS[..]),
        seed: u64,
        reach in 2..40u64,
        edits in edits(INPUT_WORDS),
        chunk in 20..300usize,
    ) {
        let [loose, tight] = [loose, tight].map(|keys| compile(grammar, &format!("[rules]\n{keys}")).unwrap());
        let has_subroutine = tight.lists.iter().any(|list| {
            matches!(&list.fast_path, Some(FastPath::Program(own)) if own.subroutine.is_some())
        });
        prop_assert!(has_subroutine, "{grammar}");
        let generator = Generator::new(&loose, Programs::default());
        let input = generator.generate(Rng::new(seed, 0), Plan::within(reach)).unwrap().input;
        for input in [edited(&input, &edits), input] {
            let readings = Readings::of(&tight, &input, chunk);
            prop_assert_eq!(&readings.usual, &readings.without_fast_path);
            prop_assert!(readings.usual == readings.in_small_chunks || input.contains(&b'\r'));
        }
    }
}
