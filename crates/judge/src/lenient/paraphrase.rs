//! Finds the sentences that a program prints in place of a phrase, as `You may vote` for `yes`.
//!
//! The runs show that a sentence goes with one answer, but not that it means it. That is settled
//! only by a plain yes or no. Any other such sentence is a question for the teacher.

use std::collections::BTreeSet;

use super::cues::{Cue, SlotId};
use super::decoration::AnswerPart;
use super::learning::{Learner, SlotFacts};
use super::phrases::{FILLERS, are_forms};
use super::tokens::ProseToken;
use super::vocabulary::Meaning;
use super::{ParsedSample, SlotRole};

const AFFIRMATIONS: &str = "yes sim true verdadeiro valid valido valida";
const REFUSALS: &str = "false falso fail failed fails reprovado reprovada denied negado rejected";
const ERRORS: &str = "invalid invalido invalida error erro impossible impossivel";
const NOTHING: &str = "none nothing zero nenhum nenhuma nada";
/// Where answers are no more than these, such as 0 and 1, any of them may be put in words.
const FEW_ANSWERS: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tone {
    Yes,
    No,
    Error,
    Neutral,
}

impl<'l, 'a> Learner<'l, 'a> {
    pub(super) fn find_paraphrases(&mut self) {
        let mut found = Vec::new();
        for (&slot, facts) in self.sentences() {
            let parts = facts
                .cues
                .iter()
                .flat_map(|&(number, _)| &self.lessons[number].answers[0]);
            let may_be_worded = |meaning: &&Meaning<'_>| match meaning {
                Meaning::Phrase(number) => self.phrasing.vocabulary.phrases[*number]
                    .terms
                    .iter()
                    .all(|(word, _)| self.phrasing.vocabulary.fixed[word]),
                Meaning::Value(value) => {
                    matches!(&**value, "0" | "-1")
                        || self.phrasing.vocabulary.answers <= FEW_ANSWERS
                }
            };
            for meaning in
                BTreeSet::from_iter(parts.map(|part| &part.meaning).filter(may_be_worded))
            {
                // A plain yes or no means what it says, however often it is wrong.
                if let Some(is_settled) = self.may_mean(facts, meaning)
                    && ((is_settled && !facts.is_idle) || self.goes_with(facts, meaning))
                {
                    found.push((!is_settled, slot, meaning.owned()));
                }
            }
        }
        found.sort();
        for (is_unsettled, slot, meaning) in found {
            // Its own words, or a title, may have been taken for a phrase.
            let tells = |cue: &&Cue<'_>| {
                cue.meaning
                    .as_ref()
                    .is_some_and(|own| self.phrasing.vocabulary.tells(own))
            };
            let inside = self
                .inside(&self.slots[&slot])
                .filter(tells)
                .map(|cue| cue.slot);
            let idle = self
                .slots
                .iter()
                .filter(|(_, facts)| facts.is_idle && facts.meaning() == Some(&meaning));
            let mut changes = Vec::from_iter(
                inside
                    .chain(idle.map(|(&slot, _)| slot))
                    .map(|slot| (slot, SlotRole::Aside)),
            );
            changes.retain(|(slot, _)| !self.slots[slot].is_certain);
            changes.push((slot, SlotRole::StandsFor(meaning)));
            if self.attempt(&changes) && is_unsettled {
                self.phrasing.doubted.insert(slot);
            }
        }
    }

    fn sentences(&self) -> impl Iterator<Item = (&SlotId, &SlotFacts<'l, 'a>)> {
        self.slots
            .iter()
            .filter(|(_, facts)| facts.meaning().is_none() && !facts.is_prompt)
    }

    /// The tokens of a `sentence`, where it was first seen.
    fn tokens_of(&self, sentence: &SlotFacts<'l, 'a>) -> &'l [ProseToken<'a>] {
        let (number, cue) = sentence.cues[0];
        &self.lessons[number].output[cue.span.clone()]
    }

    /// The values and the phrases in a `sentence`, where it was first seen.
    pub(super) fn inside(
        &self,
        sentence: &SlotFacts<'l, 'a>,
    ) -> impl Iterator<Item = &'l Cue<'a>> + use<'l, 'a> {
        let (number, clause) = sentence.cues[0];
        let cues = self.lessons[number].cues.iter();
        cues.filter(|cue| {
            cue.meaning.is_some() && !cue.is_optional && clause.span.contains(&cue.span.start)
        })
    }

    /// Whether a `sentence` mostly comes when the answer has this `meaning`, and with no wrong phrase,
    /// and mostly stays away otherwise.
    fn goes_with(&self, sentence: &SlotFacts<'l, 'a>, meaning: &Meaning<'_>) -> bool {
        let due = |lesson: &ParsedSample<'_>| {
            lesson.answers[0]
                .iter()
                .filter(|part| part.meaning == *meaning)
                .count()
        };
        let (mut together, mut astray) = (0, 0);
        for cues in sentence.by_lesson() {
            let lesson = &self.lessons[cues[0].0];
            let is_wrong = |cue: &Cue<'a>| {
                let is_wrong = |own| {
                    self.contradicts(own, meaning)
                        && lesson.answers[0].iter().all(|part| part.meaning != *own)
                };
                cue.meaning.as_ref().is_some_and(is_wrong)
                    && !self.slots[&cue.slot].is_idle
                    && !self.slots[&cue.slot].is_prompt
            };
            together += if lesson.cues.iter().any(is_wrong) {
                0
            } else {
                cues.len().min(due(lesson))
            };
            astray += usize::from(due(lesson) == 0);
        }
        let without = self.lessons.iter().filter(|lesson| due(lesson) == 0);
        3 * together >= 2 * sentence.cues.len() && 2 * astray <= without.count()
    }

    /// Whether one thing that is `said` rules out what is `meant`. `Mild` does not rule out `very mild`.
    fn contradicts(&self, said: &Meaning<'_>, meant: &Meaning<'_>) -> bool {
        let vocabulary = &self.phrasing.vocabulary;
        let is_part = matches!((said, meant), (Meaning::Phrase(said), Meaning::Phrase(meant))
            if vocabulary.phrases[*said].terms.iter().all(|term| vocabulary.phrases[*meant].terms.contains(term)));
        vocabulary.tells(said) && !is_part
    }

    /// Whether it is settled that a `sentence` has this `meaning`, or `None` if it cannot have it.
    fn may_mean(&self, sentence: &SlotFacts<'l, 'a>, meaning: &Meaning<'_>) -> Option<bool> {
        let (vocabulary, tokens) = (&self.phrasing.vocabulary, self.tokens_of(sentence));
        let denied = vocabulary.denied(tokens, vocabulary.mentions(tokens));
        let denied = Vec::from_iter(denied.into_iter().map(Meaning::Phrase));
        let mut said = self.inside(sentence).filter_map(|cue| cue.meaning.as_ref());
        if denied.contains(meaning) || said.any(|said| self.contradicts(said, meaning)) {
            return None;
        }
        let is_spelt_out = self.slots.iter().any(|(slot, facts)| {
            let has_it = facts
                .cues
                .iter()
                .any(|(_, cue)| cue.meaning.as_ref() == Some(meaning));
            self.phrasing.roles[slot] == SlotRole::Answer && !facts.is_idle && has_it
        });
        let tone = self.tone_of_sentence(tokens);
        let Meaning::Phrase(number) = *meaning else {
            let is_nothing = match meaning {
                Meaning::Value(value) if value == "0" => {
                    tokens.iter().any(|token| token.is_in(NOTHING))
                        || (tone == Tone::No && self.names_answer(tokens))
                }
                Meaning::Value(value) => {
                    value == "-1" && !is_spelt_out && matches!(tone, Tone::No | Tone::Error)
                }
                Meaning::Phrase(_) => false,
            };
            return (tone != Tone::Error || !is_spelt_out).then_some(is_nothing);
        };

        let telling = (0..vocabulary.phrases.len())
            .filter(|&other| other != number && !vocabulary.phrases[other].is_label);
        let others = Vec::from_iter(
            telling.map(|other| (Meaning::Phrase(other), self.tone_of_phrase(other))),
        );
        let is_negative = |tone| matches!(tone, Tone::No | Tone::Error);
        let own = self.tone_of_phrase(number);
        match &others[..] {
            _ if vocabulary.phrases[number].is_label => None,
            _ if tone == Tone::Error && own != Tone::Error && is_spelt_out => None,
            [(other, _)] if denied.contains(other) => Some(true),
            [(_, other)] if is_negative(*other) && !is_negative(own) => {
                (!is_negative(tone)).then_some(tone == Tone::Yes)
            }
            _ if is_negative(own) && !others.iter().any(|&(_, other)| is_negative(other)) => {
                (tone != Tone::Yes || others.len() != 1)
                    .then_some(is_negative(tone) && !is_spelt_out)
            }
            _ => Some(false),
        }
    }

    /// Whether a `sentence` that is no part of the answer reports an error, although the answer has
    /// none to report. Python's `None` is one too.
    pub(super) fn is_complaint(&self, sentence: &SlotFacts<'l, 'a>) -> bool {
        let tokens = self.tokens_of(sentence);
        let is_negative = |part: &AnswerPart<'_>| matches!(part.meaning, Meaning::Phrase(number) if matches!(self.tone_of_phrase(number), Tone::No | Tone::Error));
        let is_undue =
            |&(number, _): &(usize, _)| !self.lessons[number].answers[0].iter().any(is_negative);
        let is_said = |cue: &&Cue<'_>| self.phrasing.roles[&cue.slot] == SlotRole::Answer;
        let (said, asides): (Vec<_>, Vec<_>) = self.inside(sentence).partition(is_said);
        let is_phrase = |cue: &&Cue<'_>| cue.meaning.as_ref().is_some_and(Meaning::is_phrase);
        // "Invalid entries: 2" only counts errors.
        let is_count = said.is_empty() && !asides.iter().all(is_phrase);
        let is_error = self.tone(tokens) == Tone::Error
            && !sentence.is_idle
            && !is_count
            && !said.iter().any(is_phrase);
        let has_none =
            tokens.last().is_some_and(|last| last.text == "None") && !said.iter().any(is_phrase);
        has_none || (is_error && sentence.cues.iter().any(is_undue))
    }

    fn tone_of_phrase(&self, number: usize) -> Tone {
        let phrase = &self.phrasing.vocabulary.phrases[number];
        match self.tone(&super::tokens(&phrase.text, self.phrasing.style)) {
            Tone::Neutral if phrase.terms[0].1 || phrase.terms[0].0 == "no" => Tone::No,
            tone => tone,
        }
    }

    fn tone(&self, tokens: &[ProseToken<'_>]) -> Tone {
        let has = |list| tokens.iter().any(|token| token.is_in(list));
        if has(ERRORS) {
            Tone::Error
        } else if has(REFUSALS)
            != tokens
                .iter()
                .any(|token| self.phrasing.vocabulary.negates(token, tokens))
        {
            Tone::No
        } else if has(AFFIRMATIONS) {
            Tone::Yes
        } else {
            Tone::Neutral
        }
    }

    /// A sentence also says yes if another denies the same thing: `a leap year`, `not a leap year`.
    fn tone_of_sentence(&self, tokens: &[ProseToken<'_>]) -> Tone {
        let is_denial = |(_, other): (_, &SlotFacts<'l, 'a>)| {
            let denial = self.tokens_of(other);
            let start = denial
                .iter()
                .position(|token| self.phrasing.vocabulary.negates(token, denial));
            !other.is_idle && start.is_some_and(|start| share_word(tokens, &denial[start + 1..]))
        };
        match self.tone(tokens) {
            Tone::Neutral if self.sentences().any(is_denial) => Tone::Yes,
            tone => tone,
        }
    }

    /// Whether some `tokens` have a word of a sentence in which the program gives an answer.
    fn names_answer(&self, tokens: &[ProseToken<'_>]) -> bool {
        self.sentences().any(|(_, other)| {
            let mut inside = self.inside(other);
            inside.any(|cue| self.phrasing.roles[&cue.slot] == SlotRole::Answer)
                && share_word(tokens, self.tokens_of(other))
        })
    }
}

fn share_word(some: &[ProseToken<'_>], others: &[ProseToken<'_>]) -> bool {
    let is_telling =
        |token: &&ProseToken<'_>| token.is_word() && token.plain.len() > 2 && !token.is_in(FILLERS);
    let is_shared = |one: &ProseToken<'_>| {
        others
            .iter()
            .any(|other| one.plain == other.plain || are_forms(&one.plain, &other.plain))
    };
    some.iter().filter(is_telling).any(is_shared)
}
