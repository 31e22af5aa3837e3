//! Tiny specs, each held to a list of all its valid inputs.
//!
//! "Every generated input validates" cannot find a wrong rejection, since the generator retries
//! until the reader accepts. So here the valid inputs come from neither. Each case lists many more
//! candidates than are valid, and a predicate written from the manual picks the valid ones.
//! Exactly those must validate, and exactly those must be generated.

mod candidates;
mod graphs;
mod lists;
mod long_lists;
mod near_misses;
mod predicate;
mod relations;
mod text;
mod values;

use std::collections::BTreeSet;

use candidates::Texts;
use gabarito::{Size, Spec};
use near_misses::near_misses;
use predicate::Predicate;

/// How many seeds the generator gets to reach every valid input. Most cases need under 10,000.
const SEEDS: u64 = 100_000;

/// How many inputs a failure lists.
const SHOWN: usize = 30;

/// The rules that every grammar here may use.
const INTEGERS: &str = "
    n = { int }
    a = { int }
    b = { int }
    x = { int }
";

type Inputs = BTreeSet<String>;

struct Case {
    grammar: &'static str,
    /// The `[rules]` of `spec.toml`.
    keys: &'static str,
    /// Every valid input, among others. The near misses of the valid ones are tried as well.
    candidates: Texts,
    is_valid: Predicate,
}

impl Case {
    #[track_caller]
    fn check(&self) {
        let spec = self.spec();
        let (valid, invalid) = self.classify();
        assert!(!valid.is_empty(), "no candidate is valid");
        assert!(invalid.len() > valid.len(), "too few are invalid");

        let validates = |input: &&String| spec.validate(input.as_bytes()).unwrap().is_valid();
        let rejected = valid.iter().filter(|input| !validates(input));
        assert_none(rejected, "valid inputs are rejected");
        let accepted = invalid.iter().filter(validates);
        assert_none(accepted, "invalid inputs are accepted");

        let mut valid = valid;
        valid.retain(|input| !has_negative_zero(input));
        let generated = generate_until_covered(&spec, &valid);
        assert_none(generated.difference(&valid), "invalid inputs are generated");
        assert_none(
            valid.difference(&generated),
            &format!("of {} valid inputs are never generated", valid.len()),
        );
    }

    fn spec(&self) -> Spec {
        let grammar = format!("{}{INTEGERS}", self.grammar);
        Spec::from_str(&grammar, &format!("[rules]\n{}", self.keys)).unwrap()
    }

    /// The valid candidates; then the invalid ones, with the near misses of the valid ones.
    fn classify(&self) -> (Inputs, Inputs) {
        let candidates = self.candidates.iter().cloned();
        let (valid, mut invalid): (Inputs, Inputs) =
            candidates.partition(|input| self.is_valid.holds(input));
        for near_miss in valid.iter().flat_map(|input| near_misses(input)) {
            if self.is_valid.holds(&near_miss) {
                assert!(valid.contains(&near_miss), "no candidate is {near_miss:?}");
            } else {
                invalid.insert(near_miss);
            }
        }
        (valid, invalid)
    }
}

/// `decimal` reads `-0.00`, since real data has it. The manual promises that none is generated.
fn has_negative_zero(input: &str) -> bool {
    input
        .split_whitespace()
        .any(|word| word.starts_with('-') && word.parse() == Ok(0.0))
}

/// What the generator makes, until it has made all of `wanted` or has run out of seeds.
fn generate_until_covered(spec: &Spec, wanted: &Inputs) -> Inputs {
    let mut generated = Inputs::new();
    let mut missing = wanted.clone();
    for seed in 0..SEEDS {
        let size = match seed % 8 {
            0 => Size::Min,
            1 | 2 => Size::Max,
            _ => Size::Small,
        };
        let bytes = spec
            .generate(seed, size)
            .unwrap_or_else(|error| panic!("seed {seed}, {size:?}: {error}"));
        let input = String::from_utf8(bytes).unwrap();
        missing.remove(&input);
        generated.insert(input);
        if missing.is_empty() {
            break;
        }
    }
    generated
}

#[track_caller]
fn assert_none<'a>(inputs: impl Iterator<Item = &'a String>, complaint: &str) {
    let inputs: Vec<_> = inputs.collect();
    let shown = &inputs[..inputs.len().min(SHOWN)];
    assert!(inputs.is_empty(), "{} {complaint}: {shown:?}", inputs.len());
}
