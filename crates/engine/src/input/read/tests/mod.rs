//! The reader against pest_vm and against itself, on every fixture and on random grammars.

mod consistency;
mod edits;
mod fixtures;
mod oracle;
mod random;

use proptest::prelude::*;
use proptest::sample::Index;

use consistency::{Readings, check_consistency};
use edits::{INPUT_WORDS, SPEC_WORDS, edited, edited_text, edits};
use fixtures::{FIXTURES, Fixture, compile};
use support::testing::seeded_cases;

fn pick(fixture: Index, input: Index) -> (&'static Fixture, &'static [u8]) {
    let fixture = fixture.get(&FIXTURES);
    let input: &Vec<u8> = input.get(&fixture.inputs);
    (fixture, input)
}

proptest! {
    #![proptest_config(seeded_cases(6000))]

    #[test]
    fn what_is_accepted_has_the_tree_of_fenced_pest(
        fixture: Index,
        input: Index,
        edits in edits(INPUT_WORDS),
    ) {
        let (fixture, input) = pick(fixture, input);
        oracle::check_fenced(fixture.format(), &edited(input, &edits))?;
    }

    #[test]
    fn with_no_keys_it_accepts_what_pest_does(
        fixture: Index,
        input: Index,
        edits in edits(INPUT_WORDS),
    ) {
        let (fixture, input) = pick(fixture, input);
        if let Some(bare) = &fixture.bare {
            oracle::check_plain(bare, &edited(input, &edits))?;
        }
    }

    #[test]
    fn every_way_of_reading_agrees(
        fixture: Index,
        input: Index,
        edits in edits(INPUT_WORDS),
        chunk in 1..40usize,
    ) {
        let (fixture, input) = pick(fixture, input);
        let input = edited(input, &edits);
        check_consistency(fixture.format(), &input, chunk)?;
        let readings = Readings::of(fixture.format(), &input, chunk);
        prop_assert_eq!(&readings.usual, &readings.without_fast_path);
        // A wrong line end is reported once it is in the buffer, even if reading stops before it.
        prop_assert!(readings.usual == readings.in_small_chunks || input.contains(&b'\r'));
    }

    #[test]
    fn a_damaged_spec_is_refused_or_still_reads_soundly(
        fixture: Index,
        input: Index,
        damage in edits(SPEC_WORDS),
        is_grammar: bool,
        chunk in 1..40usize,
    ) {
        let (fixture, input) = pick(fixture, input);
        let grammar = &fixture.format().grammar.text;
        let manifest = &fixture.format().manifest.text;
        let compiled = if is_grammar {
            compile(&edited_text(grammar, &damage), manifest)
        } else {
            compile(grammar, &edited_text(manifest, &damage))
        };
        match compiled {
            Ok(damaged) => check_consistency(&damaged, input, chunk)?,
            Err(refusal) => prop_assert!(refusal.to_string().contains("-->"), "{refusal}"),
        }
    }

    #[test]
    fn a_random_grammar_means_what_it_does_to_pest(
        (grammar, samples) in random::grammar_and_inputs(),
        edits in edits(INPUT_WORDS),
        chunk in 1..9usize,
    ) {
        let Ok(format) = compile(&grammar, "") else {
            return Ok(());
        };
        for sample in &samples {
            let damaged = edited(sample.as_bytes(), &edits);
            for input in [sample.as_bytes(), &damaged] {
                oracle::check_plain(&format, input)?;
                check_consistency(&format, input, chunk)?;
            }
        }
    }
}

#[test]
fn the_oracle_sees_every_fixture_accept_something() {
    assert!(FIXTURES.len() >= 30);
    for fixture in FIXTURES.iter() {
        let compared = fixture
            .inputs
            .iter()
            .filter(|input| oracle::check_fenced(fixture.format(), input).unwrap())
            .count();
        assert!(compared > 0, "{}", fixture.package.name);
    }
}
