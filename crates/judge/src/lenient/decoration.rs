//! What the solution prints around its own answer: labels, and values that only echo or count.
//!
//! `Case 2: the half of 8 is 4` tells nothing but `4`. A program that leaves the rest out is not
//! wrong for that, though the teacher may have to be asked.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::cues::{BARE, CueFinder, SlotId};
use super::tokens::{NumberStyle, ProseToken, TokenKind, rows_of, tokens};
use super::vocabulary::{Meaning, Vocabulary};

/// Fewer answers than these cannot show that a value is always the same.
const LEAST_ANSWERS: usize = 3;
/// An echo is looked for so far into the input.
pub(super) const MAX_ECHO_START: usize = 16;

/// One part of a right answer, as the solution writes it.
pub(super) struct AnswerPart<'a> {
    pub meaning: Meaning<'a>,
    pub text: &'a str,
    pub slot: SlotId,
    row: usize,
}

/// The words and numbers of an `input`, as far as an echo could come from.
pub(super) fn values_of(input: &str) -> Vec<ProseToken<'_>> {
    const MAX_VALUES: usize = 100_000;
    let tokens = rows_of(input, NumberStyle::Point).flatten();
    let values = tokens.filter(|token| token.kind != TokenKind::Symbol);
    values.take(MAX_VALUES).collect()
}

/// Whether a `meaning` is the value at this `place` of an `input`.
pub(super) fn is_at(input: &[ProseToken<'_>], place: usize, meaning: &Meaning<'_>) -> bool {
    matches!((meaning, input.get(place)), (Meaning::Value(value), Some(given)) if *value == given.plain)
}

impl Vocabulary {
    /// All that a right `answer` says, in order.
    pub(super) fn parts<'a>(&'a self, answer: &'a str) -> Vec<AnswerPart<'a>> {
        let all = tokens(answer, self.style);
        let text = all
            .iter()
            .filter(|token| token.is_word() && self.may_be_value(token));
        let finder = CueFinder {
            vocabulary: self,
            own_words: &HashSet::new(),
            given: HashSet::new(),
            wanted: text.map(|token| &*token.plain).collect(),
        };
        let parts = finder.cues(&all).into_iter().filter_map(|cue| {
            let ProseToken { text, row, .. } = all[cue.span.start];
            let text = match cue.meaning {
                Some(Meaning::Phrase(number)) => &self.phrases[number].text,
                _ => text,
            };
            Some(AnswerPart {
                meaning: cue.meaning?,
                text,
                slot: cue.slot,
                row,
            })
        });
        parts.collect()
    }

    /// Finds the labels and the idle values in these `tests`, each an input and an answer.
    pub(super) fn find_decoration(&mut self, tests: &[[String; 2]]) {
        let tests = BTreeSet::from_iter(tests);
        let answers = Vec::from_iter(tests.iter().map(|[_, answer]| self.parts(answer)));
        let has_values =
            |parts: &&Vec<AnswerPart<'_>>| parts.iter().any(|part| !part.meaning.is_phrase());
        let count = |parts: &[AnswerPart<'_>], number| {
            parts
                .iter()
                .filter(|part| part.meaning == Meaning::Phrase(number))
                .count()
        };
        // A special answer, such as `impossible`, has no values and so no labels.
        let usual = Vec::from_iter(
            answers
                .iter()
                .filter(|parts| !self.has_values || has_values(parts)),
        );
        let is_label = |number| {
            let counts = BTreeSet::from_iter(usual.iter().map(|parts| count(parts, number)));
            let is_elsewhere = answers
                .iter()
                .filter(|parts| count(parts, number) > 0)
                .count()
                > usual.len();
            self.answers > 1
                && counts.len() == 1
                && !counts.contains(&0)
                && (!is_elsewhere || answers.iter().all(|parts| count(parts, number) > 0))
        };
        let labels = Vec::from_iter((0..self.phrases.len()).map(is_label));
        let is_scattered = |parts: &Vec<AnswerPart<'_>>| {
            let phrases = parts.iter().filter(|part| part.meaning.is_phrase()).count();
            let is_repeated = |number: usize| !labels[number] && count(parts, number) > 1;
            (0..labels.len()).any(is_repeated) && !parts.len().is_multiple_of(phrases)
        };
        let is_interleaved = answers.iter().any(is_scattered);

        let inputs = Vec::from_iter(tests.iter().map(|[input, _]| values_of(input)));
        let (echoes, constants) = idle_slots(&inputs, &answers);
        let mut idle = &echoes | &constants;
        // An echo needs something beside it that tells, and a constant needs a value.
        let rows = answers
            .iter()
            .flat_map(|parts| parts.chunk_by(|one, other| one.row == other.row));
        for row in rows {
            let is_busy = |part: &AnswerPart<'_>| {
                !(part.meaning.is_phrase()
                    || echoes.contains(&part.slot)
                    || constants.contains(&part.slot))
            };
            let tells = row
                .iter()
                .any(|part| matches!(part.meaning, Meaning::Phrase(number) if !labels[number]));
            if !row.iter().any(is_busy) {
                let needed = row
                    .iter()
                    .filter(|part| !(tells && echoes.contains(&part.slot)));
                needed.for_each(|part| _ = idle.remove(&part.slot));
            }
        }
        // One that only some answers have may be what they say.
        if !usual
            .iter()
            .all(|parts| parts.iter().any(|part| idle.contains(&part.slot)))
        {
            idle.clear();
        }
        drop(answers);
        (self.is_interleaved, self.decoration) = (is_interleaved, idle);
        for (phrase, is_label) in self.phrases.iter_mut().zip(labels) {
            phrase.is_label = is_label;
            // A unit, such as `R$` or `km`, may be left out without a question.
            if is_label && phrase.terms.iter().all(|(word, _)| word.len() < 3) {
                phrase.marks.clear();
            }
        }
    }
}

/// The slots of the `answers` that echo their `inputs`, and the others in which the first value is
/// always the same, and so is the second, and so on.
fn idle_slots(
    inputs: &[Vec<ProseToken<'_>>],
    answers: &[Vec<AnswerPart<'_>>],
) -> (BTreeSet<SlotId>, BTreeSet<SlotId>) {
    // The values in each place of each slot, with their inputs.
    let mut places: BTreeMap<(SlotId, usize), Vec<_>> = BTreeMap::new();
    for (input, parts) in inputs.iter().zip(answers) {
        let mut counts: BTreeMap<SlotId, usize> = BTreeMap::new();
        for part in parts
            .iter()
            .filter(|part| !part.meaning.is_phrase() && part.slot != BARE)
        {
            let count = counts.entry(part.slot).or_default();
            places
                .entry((part.slot, *count))
                .or_default()
                .push((input, &part.meaning));
            *count += 1;
        }
    }
    places.retain(|_, values| values.len() >= LEAST_ANSWERS);
    let mut echoes = BTreeSet::from_iter(places.keys().map(|&(slot, _)| slot));
    let mut idle = echoes.clone();
    for (&(slot, count), values) in &places {
        let is_echo = |place| {
            values
                .iter()
                .all(|(input, meaning)| is_at(input, place, meaning))
        };
        if !(0..MAX_ECHO_START * (count + 1)).any(is_echo) {
            echoes.remove(&slot);
            if values.iter().any(|value| value.1 != values[0].1) {
                idle.remove(&slot);
            }
        }
    }
    let constants = &idle - &echoes;
    (echoes, constants)
}
