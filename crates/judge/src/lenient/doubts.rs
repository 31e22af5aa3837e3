//! What in a reading of a program only a person can confirm.

use std::collections::{BTreeMap, BTreeSet};

use super::cues::{Cue, SlotId};
use super::decoration::{AnswerPart, is_at};
use super::learning::{LEAST_LESSONS, Learner, SlotFacts};
use super::phrases::FILLERS;
use super::vocabulary::Meaning;
use super::{ParsedSample, Phrasing, Sample, SlotRole, compare_bare, differs};
use crate::verdict::Difference;

impl<'l, 'a> Learner<'l, 'a> {
    pub(super) fn conclude(mut self) -> Phrasing {
        let are_few = self.lessons.len() < LEAST_LESSONS;
        for (slot, facts) in &self.slots {
            let is_doubted = match (&self.phrasing.roles[slot], facts.meaning()) {
                (SlotRole::Aside, _) if facts.is_prompt => false,
                (SlotRole::Aside, None) => self.is_complaint(facts),
                (SlotRole::Aside, Some(_)) if are_few => self.is_unexplained(facts),
                (SlotRole::Aside, Some(_)) => self.is_rival(facts),
                (SlotRole::Answer, _) => (are_few && facts.is_prompt) || self.is_stray_echo(facts),
                (SlotRole::StandsFor(_), _) => are_few,
            };
            if facts.meaning().is_none()
                && !facts.is_idle
                && !facts.is_prompt
                && self.inside(facts).next().is_none()
            {
                self.phrasing.occasional.insert(*slot);
            }
            if is_doubted {
                self.phrasing.doubted.insert(*slot);
            }
        }
        self.phrasing.list_wordings(self.lessons);
        self.phrasing
    }

    fn always(
        &self,
        facts: &SlotFacts<'l, 'a>,
        holds: impl Fn(&ParsedSample<'a>, &Cue<'a>) -> bool,
    ) -> bool {
        facts
            .cues
            .iter()
            .all(|&(number, cue)| holds(&self.lessons[number], cue))
    }

    /// Whether a `cue` comes after all of the answer.
    fn is_last(&self, lesson: &ParsedSample<'a>, cue: &Cue<'a>) -> bool {
        let said = self.phrasing.said(&lesson.cues);
        said.iter().all(|said| said.cue.span.start < cue.span.start)
    }

    /// Whether the answer is one value of the input.
    fn is_picked(&self, lesson: &ParsedSample<'a>) -> bool {
        matches!(&self.phrasing.said(&lesson.cues)[..], [only] if is_given(lesson, only.cue))
    }

    /// With few runs, an aside must be an echo that cannot be taken for the answer, or an article.
    fn is_unexplained(&self, aside: &SlotFacts<'l, 'a>) -> bool {
        !self.always(aside, |lesson, cue| {
            let is_echo =
                is_given(lesson, cue) && !(self.is_last(lesson, cue) && self.is_picked(lesson));
            is_echo || lesson.output[cue.span.start].is_in(FILLERS)
        })
    }

    /// Whether an `aside` could as well be the one value that the program means. It has the last word,
    /// and differs from the answer only now and then. Or both are picked from the input, as the
    /// larger and the smaller are, and it comes first.
    fn is_rival(&self, aside: &SlotFacts<'l, 'a>) -> bool {
        let (hits, count) = (aside.hits.len(), aside.cues.len());
        let is_single = |lesson: &ParsedSample<'a>, cue: &Cue<'a>| {
            matches!(
                (&lesson.answers[0][..], &cue.meaning),
                (
                    [AnswerPart {
                        meaning: Meaning::Value(_),
                        ..
                    }],
                    Some(Meaning::Value(_))
                )
            )
        };
        let is_usual = count == self.lessons.len() && aside.by_lesson().count() == count;
        let is_first_pick = |lesson: &ParsedSample<'a>, cue: &Cue<'a>| {
            is_given(lesson, cue) && self.is_picked(lesson) && !self.is_last(lesson, cue)
        };
        is_usual
            && !aside.is_idle
            && hits < count
            && self.always(aside, is_single)
            && ((2 * hits > count && self.always(aside, |lesson, cue| self.is_last(lesson, cue)))
                || self.always(aside, is_first_pick))
    }

    /// Whether a part of the answer is taken from what may be a mere echo. That is so if it ends a
    /// list from another sentence, or if the program goes on to echo something else.
    fn is_stray_echo(&self, answer: &SlotFacts<'l, 'a>) -> bool {
        let is_echo = |facts: &SlotFacts<'l, 'a>| {
            facts.is_idle
                && !facts.is_prompt
                && facts
                    .cues
                    .iter()
                    .any(|(_, cue)| cue.meaning.as_ref() != facts.meaning())
        };
        let place = |facts: &SlotFacts<'l, 'a>| {
            facts
                .by_lesson()
                .last()
                .map(|cues| (cues[0].0, cues[0].1.span.start))
        };
        let casts_doubt = |(slot, other): (_, &SlotFacts<'l, 'a>)| match self.phrasing.roles[slot] {
            SlotRole::Answer => {
                other.cues.len() > other.by_lesson().count() && place(other) < place(answer)
            }
            _ => is_echo(other) && place(other) > place(answer),
        };
        is_echo(answer)
            && answer.hits.len() == answer.cues.len()
            && self.slots.iter().any(casts_doubt)
    }
}

/// Whether a `cue` is a value of the input.
fn is_given(lesson: &ParsedSample<'_>, cue: &Cue<'_>) -> bool {
    let is_given =
        |meaning| (0..lesson.input.len()).any(|place| is_at(&lesson.input, place, meaning));
    cue.meaning.as_ref().is_some_and(is_given)
}

impl Phrasing {
    /// The part of the solution's decoration that an output may not lack unasked. A number may go, if
    /// no other stands in its place.
    pub(super) fn omission<'s, 'a>(
        &self,
        sample: &'s ParsedSample<'a>,
    ) -> Option<&'s AnswerPart<'a>> {
        let row = |cue: &Cue<'_>| sample.output[cue.span.start].row;
        let rows = BTreeSet::from_iter(self.said(&sample.cues).iter().map(|said| row(said.cue)));
        let has_other = sample.cues.iter().any(|cue| {
            let is_aside = self.roles.get(&cue.slot) == Some(&SlotRole::Aside);
            is_aside && matches!(cue.meaning, Some(Meaning::Value(_))) && rows.contains(&row(cue))
        });
        let is_wanted = |part: &&AnswerPart<'_>| {
            part.meaning.is_phrase() || part.text.starts_with(char::is_alphabetic) || has_other
        };
        sample.omitted.iter().find(is_wanted)
    }

    /// A cue too many, in a `sample` that was too long to learn from. Where the answer comes from slots
    /// that say almost nothing else, what else they say is no aside.
    fn surplus<'c, 'a>(&'c self, sample: &'c ParsedSample<'a>) -> Option<&'c Cue<'a>> {
        const DUE_PER_SPARE: usize = 20;
        let mut slots: BTreeMap<SlotId, (usize, Vec<&Cue<'_>>)> = BTreeMap::new();
        let mut position = 0;
        for said in self.said(&sample.cues) {
            let (due, spare) = slots.entry(said.cue.slot).or_default();
            if self.fits(sample, position, &said) {
                (*due, position) = (*due + 1, position + 1);
            } else if !said.cue.is_optional {
                spare.push(said.cue);
            }
        }
        slots.retain(|_, (due, _)| *due > 0);
        let is_clear = |(due, spare): &(usize, Vec<_>)| *due >= DUE_PER_SPARE * spare.len().max(1);
        let spare = slots.values().flat_map(|(_, spare)| spare).copied();
        let first = spare.min_by_key(|cue| cue.span.start);
        first.filter(|_| slots.values().all(is_clear))
    }

    /// Like [`compare`](Self::compare), but all is wrong that a person would have to confirm.
    pub(crate) fn compare_unasked(mut self, sample: &Sample) -> Option<Difference> {
        let bare = compare_bare(&self.rules, sample, self.style)?;
        if self.is_plainly_wrong(sample) {
            return Some(bare);
        }
        let doubted = std::mem::take(&mut self.doubted);
        let parsed = self.parse(&self.vocabulary, sample);
        let doubted = || parsed.cues.iter().find(|cue| doubted.contains(&cue.slot));
        (self.difference(&parsed))
            .or_else(|| Some(differs(&parsed, "", Some(self.surplus(&parsed)?))))
            .or_else(|| Some(differs(&parsed, self.omission(&parsed)?.text, None)))
            .or_else(|| {
                let cue = doubted()?;
                let is_aside = self.roles[&cue.slot] == SlotRole::Aside;
                let wanted = parsed.answers[0].first().map_or("", |part| part.text);
                Some(if is_aside {
                    differs(&parsed, "", Some(cue))
                } else {
                    differs(&parsed, wanted, None)
                })
            })
    }
}
