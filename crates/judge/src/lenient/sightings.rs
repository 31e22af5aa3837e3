//! What one slot held over several runs, and what that says of its part in the output.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::Place;
use super::tokens::{Token, Value};

/// An echo is looked for so far into the input, and so many values apart.
const MAX_START: usize = 12;
const MAX_STRIDE: usize = 5;

/// One run, in tokens.
pub(super) struct Run<'a> {
    /// With no punctuation.
    pub input: Vec<Token<'a>>,
    pub answer: Vec<Token<'a>>,
    pub output: Vec<Token<'a>>,
}

impl Run<'_> {
    fn answers_with(&self, value: &Value) -> bool {
        count(&self.answer, value) > 0
    }

    /// Whether the output has this `value` more often than the answer needs.
    pub(super) fn has_spare(&self, value: &Value) -> bool {
        count(&self.output, value) > count(&self.answer, value)
    }
}

fn count(tokens: &[Token<'_>], value: &Value) -> usize {
    tokens.iter().filter(|token| token.value == *value).count()
}

/// One token in one slot.
#[derive(Clone, Copy)]
pub(super) struct Sighting<'a> {
    pub run: usize,
    pub token: &'a Token<'a>,
    pub place: &'a Place,
}

fn runs_of(sightings: &[Sighting<'_>]) -> BTreeSet<usize> {
    sightings.iter().map(|sighting| sighting.run).collect()
}

fn by_run<'s, 'a>(sightings: &'s [Sighting<'a>]) -> impl Iterator<Item = &'s [Sighting<'a>]> {
    sightings.chunk_by(|one, other| one.run == other.run)
}

/// What is always in the answer may be the answer.
fn is_ever_extra(sightings: &[Sighting<'_>], runs: &[Run<'_>]) -> bool {
    sightings
        .iter()
        .any(|sighting| !runs[sighting.run].answers_with(&sighting.token.value))
}

/// The values that are a fixed part of some text. Several lines of a menu may share a slot.
pub(super) fn constants(sightings: &[Sighting<'_>], runs: &[Run<'_>]) -> Vec<Value> {
    let mut in_text = sightings.to_vec();
    in_text.retain(|sighting| sighting.place.is_in_text);
    let mut by_value: BTreeMap<&Value, Vec<Sighting<'_>>> = BTreeMap::new();
    for &sighting in &in_text {
        by_value
            .entry(&sighting.token.value)
            .or_default()
            .push(sighting);
    }
    let all_runs = runs_of(&in_text);
    by_value.retain(|_, alike| {
        // A number may be in a prompt that only some inputs bring. A word may be a second answer.
        let least = if alike[0].token.is_number() {
            2
        } else {
            runs.len().max(3) - 1
        };
        runs_of(alike) == all_runs
            && all_runs.len() >= least
            && is_ever_extra(alike, runs)
            && !is_only_answer(alike, runs)
    });
    by_value.into_keys().cloned().collect()
}

/// Whether these sightings of one word are all that the program says when that word is right, as
/// with one that always prints "not prime".
fn is_only_answer(alike: &[Sighting<'_>], runs: &[Run<'_>]) -> bool {
    let Sighting { token, place, .. } = alike[0];
    let due: Vec<&Run<'_>> = runs
        .iter()
        .filter(|run| run.answers_with(&token.value))
        .collect();
    let lacking = due
        .iter()
        .filter(|run| !run.has_spare(&token.value))
        .count();
    !token.is_number() && !place.is_in_prompt && !place.is_in_menu && 2 * lacking > due.len()
}

/// Whether they go up or down by one, or are positions in the input that a prompt names.
pub(super) fn are_counter(sightings: &[Sighting<'_>], runs: &[Run<'_>]) -> bool {
    let number = |sighting: &Sighting<'_>| {
        sighting
            .token
            .text
            .parse::<usize>()
            .ok()
            .filter(|_| sighting.place.is_in_text)
    };
    let is_in_step = |run: &[Sighting<'_>]| {
        let is_step = |pair: &[Sighting<'_>]| {
            number(&pair[0])
                .zip(number(&pair[1]))
                .is_some_and(|(one, other)| one.abs_diff(other) == 1)
        };
        run.windows(2).all(is_step)
    };
    let is_position = |sighting: &Sighting<'_>| {
        sighting.place.is_in_prompt && number(sighting) <= Some(runs[sighting.run].input.len() + 1)
    };
    sightings.iter().all(|sighting| number(sighting).is_some())
        && by_run(sightings).any(|run| run.len() > 1)
        && (sightings.iter().all(is_position) || by_run(sightings).all(is_in_step))
        && is_ever_extra(sightings, runs)
}

/// Whether they are the values at the same places of each input. The least of those values is in the
/// input too, but is worked out.
pub(super) fn are_echo(sightings: &[Sighting<'_>], runs: &[Run<'_>]) -> bool {
    let follows = |start: usize, stride: usize, run: &[Sighting<'_>]| {
        let input = &runs[run[0].run].input;
        let mut values = (0..).map_while(|step| input.get(start + step * stride));
        run.iter().all(|sighting| {
            values
                .next()
                .is_some_and(|value| value.value == sighting.token.value)
        })
    };
    let from_start = |start| {
        (0..=MAX_STRIDE).any(|stride| by_run(sightings).all(|run| follows(start, stride, run)))
    };
    let from_end = |gap: usize| {
        let ends = |run: &[Sighting<'_>]| {
            runs[run[0].run]
                .input
                .len()
                .checked_sub(gap + run.len())
                .is_some_and(|start| follows(start, 1, run))
        };
        by_run(sightings).all(ends)
    };
    (0..MAX_START).any(from_start) || (0..MAX_STRIDE).any(from_end)
}
