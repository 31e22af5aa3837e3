//! Finds the slots in which a program gives its answers.
//!
//! Each choice of slots has a cost: how far what it reads in the outputs is from the answers. Slots
//! are switched one at a time while that falls. It falls to nothing for a right program. For a wrong
//! one it stops at the reading that is kindest to it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use engine::spec::Output;

use super::cues::{BARE, Cue, SlotId};
use super::decoration::{MAX_ECHO_START, is_at};
use super::tokens::{NumberStyle, ProseToken, TokenKind, words_of};
use super::vocabulary::{Meaning, Vocabulary};
use super::{ParsedSample, Phrasing, Said, Sample, SlotRole};

/// Fewer runs than these cannot show what is the same in all.
pub(super) const LEAST_LESSONS: usize = 3;
/// A lesson's size is its cues times its answer's parts. Past this sum, only one with a new slot is
/// taken, and past ten times as much, none.
const LESSON_BUDGET: usize = 100_000;
/// A part of the answer that is missing costs as much as so many that are extra.
const MISSING_COST: usize = 3;
/// So much more is paid for a lesson that is failed at all.
const FAILING_COST: usize = 2;
/// What the lessons show of one slot.
#[derive(Default)]
pub(super) struct SlotFacts<'l, 'a> {
    /// Its cues, each with the number of its lesson.
    pub cues: Vec<(usize, &'l Cue<'a>)>,
    /// The place in the answer of each cue that the answer has.
    pub hits: Vec<usize>,
    pub is_prompt: bool,
    /// Whether every run fills it with one thing, or with the value at one place of the input.
    pub is_idle: bool,
    /// Whether it can be nothing but a part of the answer.
    pub is_certain: bool,
}

pub(super) struct Learner<'l, 'a> {
    pub phrasing: Phrasing,
    pub lessons: &'l [ParsedSample<'a>],
    pub slots: BTreeMap<SlotId, SlotFacts<'l, 'a>>,
    costs: Vec<usize>,
}

impl Phrasing {
    /// Learns from some `samples` of one program, of which the small ones should come first.
    pub(crate) fn learn(rules: &Output, vocabulary: &Arc<Vocabulary>, samples: &[Sample]) -> Self {
        let mut blank = Self::new(rules, vocabulary.clone());
        blank.own_words = own_words(vocabulary, samples);
        let outputs = Vec::from_iter(samples.iter().map(|sample| sample.output.as_str()));
        let mut best = (usize::MAX, blank.clone());
        for style in NumberStyle::possible(&outputs) {
            let phrasing = Self {
                style,
                ..blank.clone()
            };
            let lessons = phrasing.lessons(vocabulary, samples);
            let mut learner = Learner::new(phrasing, &lessons);
            learner.learn();
            if learner.cost() < best.0 {
                best = (learner.cost(), learner.conclude());
            }
            if best.0 == 0 {
                break;
            }
        }
        best.1
    }

    /// In a lesson, a value that is near enough to one of the answer's is made the same.
    fn lessons<'a>(
        &self,
        vocabulary: &'a Vocabulary,
        samples: &'a [Sample],
    ) -> Vec<ParsedSample<'a>> {
        let (mut lessons, mut seen, mut total) = (Vec::new(), HashSet::new(), 0);
        for sample in samples.iter().filter(|sample| !sample.is_long()) {
            let mut lesson = self.parse(vocabulary, sample);
            let size = total + lesson.cues.len() * lesson.answers[0].len();
            let is_new = lesson.cues.iter().any(|cue| !seen.contains(&cue.slot));
            if size
                > if is_new {
                    10 * LESSON_BUDGET
                } else {
                    LESSON_BUDGET
                }
            {
                continue;
            }
            total = size;
            seen.extend(lesson.cues.iter().map(|cue| cue.slot));
            for number in 0..lesson.cues.len() {
                let (cue, answer) = (&lesson.cues[number], &lesson.answers[0]);
                if let Some(meaning @ Meaning::Value(_)) = &cue.meaning
                    && answer.iter().all(|part| part.meaning != *meaning)
                    && let said = (Said {
                        cue,
                        meaning,
                        is_optional: false,
                    })
                    && let Some(near) = (0..answer.len()).find(|&at| self.fits(&lesson, at, &said))
                {
                    lesson.cues[number].meaning = Some(answer[near].meaning.clone());
                }
            }
            lessons.push(lesson);
        }
        lessons
    }
}

/// The words that a program printed although neither the input nor the answer had them. Where
/// answers are text, one such word may be a wrong answer, so it must come twice.
fn own_words(vocabulary: &Vocabulary, samples: &[Sample]) -> HashSet<String> {
    let mut counts: HashMap<String, usize> = HashMap::new();
    for sample in samples {
        let data = &words_of(&sample.input) | &words_of(&sample.answers[0]);
        for word in words_of(&sample.output).difference(&data) {
            *counts.entry(word.to_string()).or_default() += 1;
        }
    }
    counts.retain(|_, count| *count > 1 || !vocabulary.has_text || samples.len() == 1);
    counts.into_keys().collect()
}

impl<'l, 'a> Learner<'l, 'a> {
    fn new(phrasing: Phrasing, lessons: &'l [ParsedSample<'a>]) -> Self {
        let mut slots: BTreeMap<SlotId, SlotFacts<'_, '_>> = BTreeMap::new();
        for (number, lesson) in lessons.iter().enumerate() {
            for cue in lesson.cues.iter().filter(|cue| !cue.is_optional) {
                let facts = slots.entry(cue.slot).or_default();
                let mut answer = lesson.answers[0].iter();
                facts.cues.push((number, cue));
                facts
                    .hits
                    .extend(answer.position(|part| Some(&part.meaning) == cue.meaning.as_ref()));
                // The `1` of `Case 1:` is no prompt where the solution prints it too.
                let goes_by_looks = lessons.len() < LEAST_LESSONS
                    && lesson.answers[0].iter().all(|part| part.slot != cue.slot);
                facts.is_prompt = is_prompt(&lesson.output, cue.span.start, goes_by_looks);
            }
        }
        for facts in slots.values_mut() {
            let firsts = || facts.by_lesson().map(|cues| cues[0]);
            let is_constant = facts
                .cues
                .iter()
                .all(|(_, cue)| cue.meaning == facts.meaning().cloned());
            let echoes = |place: usize| {
                firsts().all(|(number, cue)| {
                    cue.meaning
                        .as_ref()
                        .is_some_and(|own| is_at(&lessons[number].input, place, own))
                })
            };
            facts.is_idle = lessons.len() >= LEAST_LESSONS
                && firsts().count() == lessons.len()
                && (is_constant || (0..MAX_ECHO_START).any(echoes));
        }
        // Nobody could tell which of two bare values is meant. A phrase that has only one slot is said
        // there, and so is all that an output has if it has nothing but the answer.
        let is_bare = Vec::from_iter(lessons.iter().map(ParsedSample::is_bare_answer));
        let mut uses: HashMap<&Meaning<'_>, usize> = HashMap::new();
        for meaning in slots
            .values()
            .filter(|facts| !facts.is_prompt)
            .filter_map(SlotFacts::meaning)
        {
            *uses.entry(meaning).or_default() += 1;
        }
        for (&slot, facts) in &mut slots {
            let is_alone = |own| {
                phrasing.vocabulary.tells(own)
                    && uses.get(own) == Some(&1)
                    && !facts.hits.is_empty()
            };
            facts.is_certain = facts.meaning().is_some_and(|own| {
                (slot == BARE && phrasing.vocabulary.has_values)
                    || (is_alone(own)
                        && !facts.is_idle
                        && !facts.is_prompt
                        && 8 * facts.hits.len() > facts.cues.len())
                    || facts
                        .cues
                        .iter()
                        .any(|&(number, _)| is_bare[number] && !facts.is_prompt)
            });
        }
        let costs = vec![0; lessons.len()];
        Self {
            phrasing,
            lessons,
            slots,
            costs,
        }
    }

    fn cost(&self) -> usize {
        self.costs.iter().sum()
    }

    /// Starting with every slot finds answers that are spread over many. Starting with none is safer
    /// from a value that is right by chance.
    fn learn(&mut self) {
        let mut best = (usize::MAX, HashMap::new(), Vec::new());
        for start in [SlotRole::Aside, SlotRole::Answer] {
            self.phrasing.roles = self
                .slots
                .keys()
                .map(|&slot| (slot, SlotRole::Aside))
                .collect();
            self.phrasing.roles.extend(
                self.candidates()
                    .into_iter()
                    .map(|slot| (slot, start.clone())),
            );
            let certain = self.slots.iter().filter(|(_, facts)| facts.is_certain);
            self.phrasing
                .roles
                .extend(certain.map(|(&slot, _)| (slot, SlotRole::Answer)));
            self.costs = self
                .lessons
                .iter()
                .map(|lesson| self.cost_of(lesson))
                .collect();
            self.switch_slots();
            if self.cost() < best.0 {
                best = (self.cost(), self.phrasing.roles.clone(), self.costs.clone());
            }
            if best.0 == 0 {
                break;
            }
        }
        (_, self.phrasing.roles, self.costs) = best;
        if self.cost() > 0 {
            self.find_paraphrases();
            self.switch_slots();
            self.find_order();
        }
    }

    /// The slots that may hold the answer, the likeliest first. A prompt is one only if it is nearly
    /// always right. So is an idle slot, unless no other could take its place.
    fn candidates(&self) -> Vec<SlotId> {
        let kind = |facts: &SlotFacts<'_, 'a>| {
            facts
                .meaning()
                .map(|meaning| meaning.is_phrase().then(|| meaning.clone()))
        };
        let busy = self
            .slots
            .values()
            .filter(|facts| !facts.is_idle && !facts.is_prompt);
        let busy = BTreeSet::from_iter(busy.map(kind));
        let mut slots = Vec::from_iter(self.slots.iter().filter(|&(&slot, facts)| {
            let is_suspect = facts.is_prompt || (facts.is_idle && busy.contains(&kind(facts)));
            let is_sure = 10 * facts.hits.len() >= 9 * facts.cues.len();
            slot != BARE
                && !facts.is_certain
                && facts.meaning().is_some()
                && (is_sure || !is_suspect)
        }));
        slots.sort_by_key(|(_, facts)| {
            let place = facts.cues[0].1.span.start;
            (
                facts.is_prompt,
                Reverse(100 * facts.hits.len() / facts.cues.len()),
                facts.is_idle,
                Reverse(place),
            )
        });
        slots.into_iter().map(|(&slot, _)| slot).collect()
    }

    fn switch_slots(&mut self) {
        let candidates = self.candidates();
        loop {
            let before = self.cost();
            for &slot in &candidates {
                self.attempt(&[(slot, SlotRole::Answer)]);
            }
            for &slot in candidates.iter().rev() {
                self.attempt(&[(slot, SlotRole::Aside)]);
            }
            if self.cost() == before {
                return;
            }
        }
    }

    /// Gives some slots other roles if that lowers the cost, and says whether it did.
    pub(super) fn attempt(&mut self, changes: &[(SlotId, SlotRole)]) -> bool {
        let mut earlier = Vec::new();
        for (slot, role) in changes {
            let old = self.phrasing.roles.insert(*slot, role.clone());
            earlier.extend(old.filter(|old| old != role).map(|old| (*slot, old)));
        }
        let touched = earlier.iter().flat_map(|(slot, _)| &self.slots[slot].cues);
        let touched = BTreeSet::from_iter(touched.map(|&(number, _)| number));
        let costs = Vec::from_iter(
            touched
                .iter()
                .map(|&number| self.cost_of(&self.lessons[number])),
        );
        let is_better = costs.iter().sum::<usize>()
            < touched
                .iter()
                .map(|&number| self.costs[number])
                .sum::<usize>();
        if is_better {
            touched
                .into_iter()
                .zip(costs)
                .for_each(|(number, cost)| self.costs[number] = cost);
        } else {
            self.phrasing.roles.extend(earlier);
        }
        is_better
    }

    /// A wrong value costs less than none, so that a wrong program's answer is still found.
    fn cost_of(&self, lesson: &ParsedSample<'_>) -> usize {
        let (answer, said) = (&lesson.answers[0], self.phrasing.said(&lesson.cues));
        // The longest common subsequence of what was said so far and each start of the answer.
        let mut common = vec![0; answer.len() + 1];
        let mut surplus = [0_isize; 2];
        for said in &said {
            for (at, part) in answer.iter().enumerate().rev() {
                if part.meaning == *said.meaning {
                    common[at + 1] = common[at + 1].max(common[at] + 1);
                }
            }
            (0..answer.len()).for_each(|at| common[at + 1] = common[at + 1].max(common[at]));
            surplus[usize::from(said.meaning.is_phrase())] += isize::from(!said.is_optional);
        }
        for part in answer {
            let is_own = said
                .iter()
                .any(|said| said.is_optional && *said.meaning == part.meaning);
            surplus[usize::from(part.meaning.is_phrase())] -= isize::from(!is_own);
        }
        let missing = answer.len() - common[answer.len()];
        match MISSING_COST * missing + surplus[0].unsigned_abs() + surplus[1].unsigned_abs() {
            0 => 0,
            distance => FAILING_COST + distance,
        }
    }

    /// Tries whether the program gives the parts of the answer in another order, each with a label.
    /// That is settled if the solution's labels have moved with their values, and wrong if they have not.
    fn find_order(&mut self) {
        let rank = |facts: &SlotFacts<'_, '_>| {
            100 * facts.hits.iter().sum::<usize>() / facts.hits.len().max(1)
        };
        let used = self
            .slots
            .iter()
            .filter(|(slot, _)| self.phrasing.roles[slot] == SlotRole::Answer);
        let ranks = HashMap::from_iter(used.map(|(&slot, facts)| (slot, rank(facts))));
        // The order in which the first lesson has its values, and that of its labels.
        let order = |is_phrase: bool| {
            let said = self
                .lessons
                .iter()
                .take(1)
                .flat_map(|lesson| self.phrasing.said(&lesson.cues));
            let said = said.filter(|said| {
                said.meaning.is_phrase() == is_phrase
                    && !self.phrasing.vocabulary.tells(said.meaning)
            });
            let mut order = Vec::from_iter(said.map(|said| ranks.get(&said.cue.slot)).zip(0..));
            order.sort();
            Vec::from_iter(order.into_iter().map(|(_, place): (_, usize)| place))
        };
        let (values, labels) = (order(false), order(true));
        if ranks.contains_key(&BARE) || (labels.len() == values.len() && labels != values) {
            return;
        }
        self.phrasing.ranks = ranks;
        let costs = Vec::from_iter(self.lessons.iter().map(|lesson| self.cost_of(lesson)));
        if 2 * costs.iter().sum::<usize>() < self.cost() {
            self.costs = costs;
            if labels != values {
                self.phrasing.doubted.extend(self.phrasing.ranks.keys());
            }
        } else {
            self.phrasing.ranks.clear();
        }
    }
}

impl ParsedSample<'_> {
    /// Whether the output says the answer, and has no words but those of its phrases.
    fn is_bare_answer(&self) -> bool {
        let said = Vec::from_iter(
            self.cues
                .iter()
                .filter(|cue| cue.meaning.is_some() && !self.output[cue.span.start].is_prompt),
        );
        let words = self
            .output
            .iter()
            .filter(|token| token.is_word() && !token.is_prompt);
        let is_due = |cue: &&Cue<'_>| {
            self.answers[0]
                .iter()
                .any(|part| Some(&part.meaning) == cue.meaning.as_ref())
        };
        said.len() == self.answers[0].len()
            && words.count() <= said.iter().map(|cue| cue.span.len()).sum::<usize>()
            && said.iter().all(is_due)
            && !self.output.last().is_some_and(|last| last.is_in("="))
    }
}

impl<'l, 'a> SlotFacts<'l, 'a> {
    /// What its first cue says.
    pub(super) fn meaning(&self) -> Option<&'l Meaning<'a>> {
        self.cues[0].1.meaning.as_ref()
    }

    pub(super) fn by_lesson(&self) -> impl Iterator<Item = &[(usize, &'l Cue<'a>)]> {
        self.cues.chunk_by(|one, other| one.0 == other.0)
    }
}

/// Whether the token `at` this place of an `output` is in a prompt, or numbers the line of a menu.
/// Where runs are too few to learn from, it is enough if it `looks` like a prompt.
fn is_prompt(output: &[ProseToken<'_>], at: usize, looks: bool) -> bool {
    let token = &output[at];
    let previous = output[..at]
        .last()
        .filter(|previous| previous.row == token.row);
    let rest = output[at + 1..]
        .iter()
        .take_while(|next| next.row == token.row);
    let is_item = token.kind == TokenKind::Number
        && token.text.len() == 1
        && previous.is_none_or(|own| own.is_in("( [ ,"));
    let is_menu = is_item
        && matches!(&Vec::from_iter(rest.clone().take(2))[..], [mark, word] if mark.is_in("- – ) ]") && word.is_word());
    let end = || rest.clone().find(|next| next.is_in(": ? > , ; . !"));
    token.is_prompt
        || is_menu
        || (looks
            && previous.is_some_and(|own| !own.is_in(": ="))
            && end().is_some_and(|end| end.is_in(": ? >")))
}
