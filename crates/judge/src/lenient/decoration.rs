//! Learns from a few runs what a program prints whatever the answer is.

use std::collections::{BTreeMap, BTreeSet};

use engine::spec::Output;
use support::files;
use support::number::Notation;

use super::layout::{OutputSlot, TokenPlace, places};
use super::tokens::{Meaning, ProseToken, Vocabulary, likeliest_notation, tokens};
use super::{Leniency, Sample, read};
use crate::verdict::Difference;

/// An echo is looked for so far into the input, and so many values apart.
const MAX_START: usize = 12;
const MAX_STRIDE: usize = 5;
/// Fewer runs than these teach nothing.
const LEAST_RUNS: usize = 2;
/// More slots than these are not tried one by one.
const MAX_ECHOES: usize = 24;

/// A program's prompts, menus and labels.
#[derive(Default)]
pub(crate) struct Decoration {
    pub(super) vocabulary: Vocabulary,
    /// The words that it prints in most runs. `None` if it could not be run, when any word may be.
    pub(super) own_words: Option<BTreeSet<Meaning>>,
    /// The words of every answer that it always prints once more, as in a prompt.
    pub(super) spare_labels: BTreeSet<Meaning>,
    /// The slots where it always prints one value, as in "from 1 to 10".
    pub(super) constants: BTreeSet<(OutputSlot, Meaning)>,
    /// The slots where it counts, as in "number 3:".
    pub(super) counters: BTreeSet<OutputSlot>,
    /// The slots where it repeats the input, as in "the sum of 3 and 4".
    pub(super) echoes: BTreeSet<OutputSlot>,
    /// Every slot that it was seen to fill.
    pub(super) seen: BTreeSet<OutputSlot>,
}

impl Decoration {
    /// The decoration of a program that is not at hand, and of which only one output is known.
    pub(crate) fn unknown(vocabulary: Vocabulary) -> Self {
        Self {
            vocabulary,
            ..Self::default()
        }
    }

    pub(crate) fn learn(rules: &Output, vocabulary: Vocabulary, samples: &[Sample<'_>]) -> Self {
        let mut decoration = Self::unknown(vocabulary);
        if samples.len() < LEAST_RUNS {
            return decoration;
        }
        let decoded =
            |sample: &Sample<'_>| [sample.input, sample.answer, sample.output].map(files::decode);
        let texts: Vec<[String; 3]> = samples.iter().map(decoded).collect();
        let mut runs = Vec::new();
        for [input, answer, output] in &texts {
            let mut input = tokens(input, Notation::Prose);
            input.retain(|token| !token.is_symbol());
            runs.push(TokenizedRun {
                input,
                answer: decoration.vocabulary.required(answer),
                output: tokens(output, likeliest_notation(output)),
            });
        }
        decoration.sort_words(&runs);
        decoration.sort_slots(&runs);
        decoration.spare_answers(rules, samples);
        decoration
    }

    /// What is wrong with the output of a `sample`, under the reading that suits it best.
    pub(crate) fn compare(&self, rules: &Output, sample: &Sample<'_>) -> Option<Difference> {
        use Leniency::*;
        match self.own_words {
            Some(_) => read(self, rules, sample, &[Bare, Decorated, Echoing, Guessing]),
            None => read(self, rules, sample, &[Bare, Guessing]),
        }
    }

    /// Whether a token is the program's own word or punctuation, and so says nothing.
    pub(super) fn is_own(&self, token: &ProseToken<'_>) -> bool {
        let is_known = self
            .own_words
            .as_ref()
            .is_none_or(|words| words.contains(&token.value));
        !self.vocabulary.tells(token) && (is_known || token.is_symbol())
    }

    pub(super) fn places(&self, tokens: &[ProseToken<'_>]) -> Vec<TokenPlace> {
        let may_prompt =
            |token: &ProseToken<'_>| token.word().is_some() && !self.vocabulary.tells(token);
        places(tokens, |token| self.is_own(token), may_prompt)
    }

    fn sort_words(&mut self, runs: &[TokenizedRun<'_>]) {
        let mut counts: BTreeMap<&Meaning, usize> = BTreeMap::new();
        for run in runs {
            let words = run.output.iter().filter(|token| token.word().is_some());
            for word in BTreeSet::from_iter(words.map(|token| &token.value)) {
                *counts.entry(word).or_default() += 1;
            }
        }
        counts.retain(|_, count| 2 * *count >= runs.len() && *count > 1);
        let words: BTreeSet<Meaning> = counts.into_keys().cloned().collect();
        let is_always_spare = |word: &&Meaning| {
            runs.iter().filter(|run| !run.has_spare(word)).count() <= runs.len() / 8
        };
        let labels = words.iter().filter(|word| self.vocabulary.is_label(word));
        self.spare_labels = labels.filter(is_always_spare).cloned().collect();
        self.own_words = Some(words);
    }

    fn sort_slots(&mut self, runs: &[TokenizedRun<'_>]) {
        let layouts: Vec<Vec<TokenPlace>> =
            runs.iter().map(|run| self.places(&run.output)).collect();
        let mut slots: BTreeMap<&OutputSlot, Vec<Sighting<'_>>> = BTreeMap::new();
        let mut lists: BTreeMap<OutputSlot, Vec<Sighting<'_>>> = BTreeMap::new();
        for (run, places) in layouts.iter().enumerate() {
            for (token, place) in runs[run].output.iter().zip(places) {
                if let Some(slot) = &place.slot {
                    let sighting = Sighting { run, token, place };
                    slots.entry(slot).or_default().push(sighting);
                    lists.entry(slot.in_list()).or_default().push(sighting);
                }
            }
        }

        for (slot, sightings) in slots {
            self.seen.insert(slot.clone());
            for value in constants(&sightings, runs) {
                self.constants.insert((slot.clone(), value));
            }
            if are_counter(&sightings, runs) {
                self.counters.insert(slot.clone());
            }
        }
        let (echoes, others): (Vec<_>, Vec<_>) = lists
            .iter()
            .partition(|(_, sightings)| are_echo(sightings, runs));
        // With nothing between them, as in "Sum: 2 3 5", nobody could tell an echo from the answer.
        let is_apart = |slot: &&OutputSlot| {
            !slot.is_bare()
                && others.iter().all(|(other, _)| {
                    other.is_bare() || other.label != slot.label || slot.label == Default::default()
                })
        };
        self.echoes = echoes
            .into_iter()
            .map(|(slot, _)| slot)
            .filter(is_apart)
            .cloned()
            .collect();
    }

    /// An answer may repeat some of the input too. Its slots are those that most runs need.
    fn spare_answers(&mut self, rules: &Output, samples: &[Sample<'_>]) {
        let passed = |decoration: &Self| {
            let passes = |sample: &&Sample<'_>| {
                read(decoration, rules, sample, &[Leniency::Echoing]).is_none()
            };
            samples.iter().filter(passes).count()
        };
        let all = self.echoes.clone();
        let slots: Vec<&OutputSlot> = all.iter().take(MAX_ECHOES).collect();
        let mut best = (passed(self), all.clone());
        for (position, &one) in slots.iter().enumerate() {
            for &other in slots[..=position].iter().rev() {
                if best.0 == samples.len() {
                    break;
                }
                self.echoes = &all - &BTreeSet::from([one.clone(), other.clone()]);
                let count = passed(self);
                // A program that prints every candidate has the right one in any slot now and then.
                if count > best.0 && 4 * count >= 3 * samples.len() {
                    best = (count, self.echoes.clone());
                }
            }
        }
        self.echoes = best.1;
    }
}

/// One run, in tokens.
struct TokenizedRun<'a> {
    /// The input's words and numbers, with no punctuation.
    input: Vec<ProseToken<'a>>,
    answer: Vec<ProseToken<'a>>,
    output: Vec<ProseToken<'a>>,
}

impl TokenizedRun<'_> {
    fn answers_with(&self, value: &Meaning) -> bool {
        count(&self.answer, value) > 0
    }

    /// Whether the output has this `value` more often than the answer needs.
    fn has_spare(&self, value: &Meaning) -> bool {
        count(&self.output, value) > count(&self.answer, value)
    }
}

fn count(tokens: &[ProseToken<'_>], value: &Meaning) -> usize {
    tokens.iter().filter(|token| token.value == *value).count()
}

/// One token in one slot.
#[derive(Clone, Copy)]
struct Sighting<'a> {
    run: usize,
    token: &'a ProseToken<'a>,
    place: &'a TokenPlace,
}

fn runs_of(sightings: &[Sighting<'_>]) -> BTreeSet<usize> {
    sightings.iter().map(|sighting| sighting.run).collect()
}

fn by_run<'s, 'a>(sightings: &'s [Sighting<'a>]) -> impl Iterator<Item = &'s [Sighting<'a>]> {
    sightings.chunk_by(|one, other| one.run == other.run)
}

/// What is always in the answer may be the answer.
fn is_ever_extra(sightings: &[Sighting<'_>], runs: &[TokenizedRun<'_>]) -> bool {
    sightings
        .iter()
        .any(|sighting| !runs[sighting.run].answers_with(&sighting.token.value))
}

/// The values that are a fixed part of some text. Several lines of a menu may share a slot.
fn constants(sightings: &[Sighting<'_>], runs: &[TokenizedRun<'_>]) -> Vec<Meaning> {
    let mut in_text = sightings.to_vec();
    in_text.retain(|sighting| sighting.place.is_in_text);
    let mut by_value: BTreeMap<&Meaning, Vec<Sighting<'_>>> = BTreeMap::new();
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
fn is_only_answer(alike: &[Sighting<'_>], runs: &[TokenizedRun<'_>]) -> bool {
    let Sighting { token, place, .. } = alike[0];
    let due: Vec<&TokenizedRun<'_>> = runs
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
fn are_counter(sightings: &[Sighting<'_>], runs: &[TokenizedRun<'_>]) -> bool {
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
fn are_echo(sightings: &[Sighting<'_>], runs: &[TokenizedRun<'_>]) -> bool {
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
