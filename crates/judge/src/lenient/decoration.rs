//! Learns from a few runs what a program prints whatever the answer is.

use std::collections::{BTreeMap, BTreeSet};

use engine::spec::Output;
use support::files;

use super::layout::{Place, Slot, places};
use super::sightings::{self, Run, Sighting};
use super::tokens::{Comma, Token, Value, tokens};
use super::vocabulary::Vocabulary;
use super::{Reading, Sample};

/// Fewer runs than these teach nothing.
const LEAST_RUNS: usize = 2;
/// More slots than these are not tried one by one.
const MAX_ECHOES: usize = 24;

/// A program's prompts, menus and labels.
#[derive(Default)]
pub(crate) struct Decoration {
    pub(super) vocabulary: Vocabulary,
    /// The words that it prints in most runs. `None` if it could not be run, when any word may be.
    pub(super) own_words: Option<BTreeSet<Value>>,
    /// The words of every answer that it always prints once more, as in a prompt.
    pub(super) spare_labels: BTreeSet<Value>,
    /// Where it always prints one value, as in "from 1 to 10".
    pub(super) constants: BTreeSet<(Slot, Value)>,
    /// Where it counts, as in "number 3:".
    pub(super) counters: BTreeSet<Slot>,
    /// Where it repeats the input, as in "the sum of 3 and 4".
    pub(super) echoes: BTreeSet<Slot>,
    /// Every slot that it was seen to fill.
    pub(super) seen: BTreeSet<Slot>,
}

impl Decoration {
    /// For one output, of a program that is not at hand.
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
            let mut input = tokens(input, Comma::Separator);
            input.retain(|token| !token.is_symbol());
            runs.push(Run {
                input,
                answer: decoration.vocabulary.required(answer),
                output: tokens(output, Comma::likeliest(output)),
            });
        }
        decoration.sort_words(&runs);
        decoration.sort_slots(&runs);
        decoration.spare_answers(rules, samples);
        decoration
    }

    /// Whether a token is the program's own word or punctuation, and so says nothing.
    pub(super) fn is_own(&self, token: &Token<'_>) -> bool {
        let is_known = self
            .own_words
            .as_ref()
            .is_none_or(|words| words.contains(&token.value));
        !self.vocabulary.tells(token) && (is_known || token.is_symbol())
    }

    pub(super) fn places(&self, tokens: &[Token<'_>]) -> Vec<Place> {
        let may_prompt =
            |token: &Token<'_>| token.word().is_some() && !self.vocabulary.tells(token);
        places(tokens, |token| self.is_own(token), may_prompt)
    }

    fn sort_words(&mut self, runs: &[Run<'_>]) {
        let mut counts: BTreeMap<&Value, usize> = BTreeMap::new();
        for run in runs {
            let words = run.output.iter().filter(|token| token.word().is_some());
            for word in BTreeSet::from_iter(words.map(|token| &token.value)) {
                *counts.entry(word).or_default() += 1;
            }
        }
        counts.retain(|_, count| 2 * *count >= runs.len() && *count > 1);
        let words: BTreeSet<Value> = counts.into_keys().cloned().collect();
        let is_always_spare = |word: &&Value| {
            runs.iter().filter(|run| !run.has_spare(word)).count() <= runs.len() / 8
        };
        let labels = words.iter().filter(|word| self.vocabulary.is_label(word));
        self.spare_labels = labels.filter(is_always_spare).cloned().collect();
        self.own_words = Some(words);
    }

    fn sort_slots(&mut self, runs: &[Run<'_>]) {
        let layouts: Vec<Vec<Place>> = runs.iter().map(|run| self.places(&run.output)).collect();
        let mut slots: BTreeMap<&Slot, Vec<Sighting<'_>>> = BTreeMap::new();
        let mut lists: BTreeMap<Slot, Vec<Sighting<'_>>> = BTreeMap::new();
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
            for value in sightings::constants(&sightings, runs) {
                self.constants.insert((slot.clone(), value));
            }
            if sightings::are_counter(&sightings, runs) {
                self.counters.insert(slot.clone());
            }
        }
        let (echoes, others): (Vec<_>, Vec<_>) = lists
            .iter()
            .partition(|(_, sightings)| sightings::are_echo(sightings, runs));
        // With nothing between them, as in "Sum: 2 3 5", nobody could tell an echo from the answer.
        let is_apart = |slot: &&Slot| {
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
                decoration
                    .read(rules, sample, &[Reading::Echoing])
                    .is_none()
            };
            samples.iter().filter(passes).count()
        };
        let all = self.echoes.clone();
        let slots: Vec<&Slot> = all.iter().take(MAX_ECHOES).collect();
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
