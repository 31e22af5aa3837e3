//! Learns from a few runs what a program prints whatever the answer is.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Place, Slot, places};
use super::tokens::{Comma, Token, Value, tokens};
use super::vocabulary::Vocabulary;
use super::{Reading, Sample};
use crate::spec::Output;
use crate::support::files;

/// More slots than these are not tried one by one.
const MAX_ECHOES: usize = 24;

/// A program's prompts, menus and labels.
pub(crate) struct Decoration {
    pub(super) vocabulary: Vocabulary,
    /// The words that it prints in most runs. `None` if it could not be run, when any word may be.
    pub(super) own_words: Option<BTreeSet<Value>>,
    /// Where it always prints one value, as in "from 1 to 10".
    pub(super) constants: BTreeSet<(Slot, Value)>,
    /// Where it counts, as in "number 3:".
    pub(super) counters: BTreeSet<Slot>,
    /// Where it repeats the input, as in "the sum of 3 and 4".
    pub(super) echoes: BTreeSet<Slot>,
    /// Every slot that it was seen to fill.
    pub(super) seen: BTreeSet<Slot>,
}

/// One run, in tokens.
struct Run<'a> {
    input: Vec<Token<'a>>,
    answer: Vec<Token<'a>>,
    output: Vec<Token<'a>>,
}

/// One token in one slot.
struct Sighting<'a> {
    run: usize,
    token: &'a Token<'a>,
    place: &'a Place,
}

impl Decoration {
    /// For one output, of a program that is not at hand.
    pub(crate) fn unknown(vocabulary: Vocabulary) -> Self {
        Self {
            vocabulary,
            own_words: None,
            constants: BTreeSet::new(),
            counters: BTreeSet::new(),
            echoes: BTreeSet::new(),
            seen: BTreeSet::new(),
        }
    }

    pub(crate) fn learn(rules: &Output, vocabulary: Vocabulary, samples: &[Sample<'_>]) -> Self {
        let decoded =
            |sample: &Sample<'_>| [sample.input, sample.answer, sample.output].map(files::decode);
        let texts: Vec<[String; 3]> = samples.iter().map(decoded).collect();
        let mut decoration = Self::unknown(vocabulary);
        if texts.iter().all(|[_, answer, _]| *answer == texts[0][1]) && texts.len() < 3 {
            return decoration;
        }
        let runs: Vec<Run<'_>> = texts
            .iter()
            .map(|[input, answer, output]| Run {
                input: tokens(input, Comma::Separator),
                answer: decoration.vocabulary.required(answer),
                output: tokens(output, Comma::likeliest(output)),
            })
            .collect();
        decoration.own_words = Some(decoration.common_words(&runs));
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

    fn common_words(&self, runs: &[Run<'_>]) -> BTreeSet<Value> {
        let mut counts: BTreeMap<&Value, usize> = BTreeMap::new();
        for run in runs {
            let words = run.output.iter().filter(|token| token.word().is_some());
            for word in BTreeSet::from_iter(words.map(|token| &token.value)) {
                *counts.entry(word).or_default() += 1;
            }
        }
        counts.retain(|_, count| 2 * *count >= runs.len() && *count > 1);
        counts.into_keys().cloned().collect()
    }

    fn sort_slots(&mut self, runs: &[Run<'_>]) {
        let layouts: Vec<Vec<Place>> = runs.iter().map(|run| self.places(&run.output)).collect();
        let mut slots: BTreeMap<&Slot, Vec<Sighting<'_>>> = BTreeMap::new();
        for (run, places) in layouts.iter().enumerate() {
            for (token, place) in runs[run].output.iter().zip(places) {
                if let Some(slot) = &place.slot {
                    slots
                        .entry(slot)
                        .or_default()
                        .push(Sighting { run, token, place });
                }
            }
        }

        let mut not_echoes = BTreeSet::new();
        for (&slot, sightings) in &slots {
            self.seen.insert(slot.clone());
            let in_run =
                |sighting: &Sighting<'_>, part: for<'r> fn(&'r Run<'r>) -> &'r [Token<'r>]| {
                    part(&runs[sighting.run])
                        .iter()
                        .any(|token| token.value == sighting.token.value)
                };
            for alike in constants(sightings) {
                let seen_in = BTreeSet::from_iter(alike.iter().map(|sighting| sighting.run)).len();
                let is_enough =
                    seen_in > 1 && (alike[0].token.is_number() || seen_in + 1 >= runs.len());
                if is_enough
                    && alike
                        .iter()
                        .any(|sighting| !in_run(sighting, |run| &run.answer))
                {
                    self.constants
                        .insert((slot.clone(), alike[0].token.value.clone()));
                }
            }
            // What is always in the answer may be the answer.
            let is_ever_extra = sightings
                .iter()
                .any(|sighting| !in_run(sighting, |run| &run.answer));
            if is_ever_extra && counts(sightings, runs) {
                self.counters.insert(slot.clone());
            }
            let is_labelled = !slot.before.is_empty()
                || sightings.iter().all(|sighting| sighting.place.is_in_text);
            if is_labelled
                && sightings
                    .iter()
                    .all(|sighting| in_run(sighting, |run| &run.input))
            {
                self.echoes.insert(slot.in_list());
            } else {
                not_echoes.insert(slot.in_list());
            }
        }
        self.echoes.retain(|slot| !not_echoes.contains(slot));
    }

    /// An answer may be one of the input's values too. Its slots are those that most runs need.
    fn spare_answers(&mut self, rules: &Output, samples: &[Sample<'_>]) {
        let passed = |decoration: &Self| {
            let passes = |sample: &&Sample<'_>| {
                decoration
                    .read(rules, sample, &[Reading::Echoing])
                    .is_none()
            };
            samples.iter().filter(passes).count()
        };
        let slots: Vec<Slot> = self.echoes.iter().take(MAX_ECHOES).cloned().collect();
        let all = self.echoes.clone();
        let mut best = (passed(self), all.clone());
        for (position, one) in slots.iter().enumerate() {
            if best.0 == samples.len() {
                break;
            }
            let lists = all.iter().filter(|slot| slot.before != one.before);
            let pairs = slots[..=position]
                .iter()
                .map(|other| &all - &BTreeSet::from([one.clone(), other.clone()]));
            for echoes in pairs.rev().chain([lists.cloned().collect()]) {
                self.echoes = echoes;
                let count = passed(self);
                if count > best.0 {
                    best = (count, self.echoes.clone());
                }
            }
        }
        // A program that prints every candidate has the right one in any slot now and then.
        self.echoes = if 4 * best.0 >= 3 * samples.len() {
            best.1
        } else {
            BTreeSet::new()
        };
    }
}

/// The `sightings` of each value that is a fixed part of some text. Several lines of a menu may
/// share a slot.
fn constants<'s, 'a>(sightings: &'s [Sighting<'a>]) -> Vec<Vec<&'s Sighting<'a>>> {
    let mut by_value: BTreeMap<&Value, Vec<&Sighting<'_>>> = BTreeMap::new();
    for sighting in sightings
        .iter()
        .filter(|sighting| sighting.place.is_in_text)
    {
        by_value
            .entry(&sighting.token.value)
            .or_default()
            .push(sighting);
    }
    let runs_of = |sightings: &[&Sighting<'_>]| {
        BTreeSet::from_iter(sightings.iter().map(|sighting| sighting.run))
    };
    let all_runs = runs_of(&Vec::from_iter(by_value.values().flatten().copied()));
    by_value
        .into_values()
        .filter(|alike| runs_of(alike) == all_runs)
        .collect()
}

/// Whether they go up by one from the start, or are positions in the input that a prompt names.
fn counts(sightings: &[Sighting<'_>], runs: &[Run<'_>]) -> bool {
    let number = |sighting: &Sighting<'_>| sighting.token.text.parse::<usize>().ok();
    let is_position = |sighting: &Sighting<'_>| {
        sighting.place.is_in_prompt
            && number(sighting).is_some_and(|number| number <= runs[sighting.run].input.len() + 1)
    };
    let goes_up = |run: &[Sighting<'_>]| {
        let first = number(&run[0]).filter(|&first| first <= 2);
        let is_in_step = |(step, sighting): (usize, &Sighting<'_>)| {
            sighting.place.is_in_text && number(sighting) == first.map(|first| first + step)
        };
        first.is_some() && run.iter().enumerate().all(is_in_step)
    };
    let by_run = || sightings.chunk_by(|one, other| one.run == other.run);
    let is_repeated = by_run().any(|run| run.len() > 1);
    is_repeated && (sightings.iter().all(is_position) || by_run().all(goes_up))
}
