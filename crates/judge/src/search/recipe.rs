//! The ways in which the search makes an input, and what it learns from how each was made.

use engine::testgen::generate::{Plan, Rng};
use engine::testgen::mutate::{
    Focus, Invariant, Material, align, between, grow, magnify, mutate, near_miss,
};
use run::instrument::{ProbeId, ProbeReading, Status};
use support::digest::digest;
use support::error::Result;
use support::number::Number;

use super::corpus::{Corpus, EntryId, Observation};
use super::feature::{Aspect, Feature, magnitude};
use super::inputs::attempt;
use super::runner::Subject;
use crate::problem::Problem;
use crate::rounding::{InputDecimal, decimals, respelt};

/// The price of making an input that turns out to be known.
const WASTED_ATTEMPT: u64 = 150_000;
/// A bisection takes no more steps than these.
const MAX_HALVINGS: usize = 70;
/// How often a number of one input is moved, and from how many of those moves a threshold is sought.
const TRIES_FOR_THRESHOLDS: usize = 10;
const THRESHOLDS_PER_INPUT: usize = 3;
/// An answer that changes at each of so many steps has no threshold to find.
const CHANGES_OF_A_SLOPE: usize = 6;

/// The edits of one walk, and the length beyond which it lets no input grow.
pub(super) const WALK_STEPS: usize = 40;
pub(super) const MAX_WALK_BYTES: usize = 600;

pub(super) enum Recipe {
    /// It is made from nothing. An aspect marks it as one to be used as a test without any edit.
    Drawn(Plan, Option<Aspect>),
    Mutation {
        parent: EntryId,
        donor: EntryId,
        sides: Option<[Number; 2]>,
    },
    /// The same input in wholes and halves, on which arithmetic is likeliest to be exact.
    Rounded(EntryId),
    /// One of its lists gets the values of another.
    Aligned(EntryId),
    /// Its lists are repeated.
    Grown(EntryId),
    /// Its numbers are taken to the top of their ranges.
    Magnified(EntryId),
    /// It is edited many times, with parts of the donor, and only edits that keep its kind of answer are kept.
    Walk { parent: EntryId, donor: EntryId },
    /// One item near its end is changed.
    BrokenLate(EntryId),
    /// It is changed a little, in a way that keeps the invariant.
    NearMiss(EntryId, Invariant),
    /// Two inputs with different kinds of answer are brought together, until they are neighbours.
    Boundary([EntryId; 2]),
    /// One of its numbers is moved to just where the answer changes. There is no slack there, so a method
    /// that is nearly the best gives the wrong answer.
    Threshold(EntryId),
}

/// What came of following one recipe.
#[derive(Default)]
pub(super) struct Batch {
    pub observations: Vec<Observation>,
    /// The features that some inputs have for the way that they were made.
    pub marks: Vec<(Vec<u8>, Feature)>,
    pub price: u64,
    /// How much of that went on long runs.
    pub price_of_long_runs: u64,
}

/// An input that the solution has answered, with digests of that answer's kind and of all of it.
#[derive(Clone)]
struct Answered {
    input: Vec<u8>,
    kind: u64,
    answer: u64,
    steps: u64,
    readings: Vec<ProbeReading>,
}

/// Follows one recipe, on any thread.
pub(super) struct Cook<'a> {
    pub subject: &'a Subject<'a>,
    pub corpus: &'a Corpus,
    pub step_limit: u64,
    /// The length to which an input may be grown.
    pub most_bytes: usize,
    pub rng: Rng,
    pub batch: Batch,
}

impl Cook<'_> {
    pub(super) fn follow(mut self, recipe: &Recipe) -> Result<Batch> {
        let child = self.make(recipe)?;
        let child = self.answered(child)?;
        match (recipe, child) {
            (&Recipe::Drawn(_, Some(aspect)), Some(child)) => {
                let size = magnitude(child.input.len() as u64);
                self.mark(&child, Feature::new(aspect, (child.kind, size)));
            }
            (&Recipe::NearMiss(parent, invariant), Some(child)) => {
                self.note_miss(parent, &child, Some(invariant))
            }
            (&Recipe::BrokenLate(parent), Some(child)) => self.note_miss(parent, &child, None),
            (&Recipe::Walk { parent, donor }, _) => self.walk(parent, donor)?,
            (&Recipe::Boundary(ends), _) => self.find_boundary(ends.map(|id| self.entry(id)))?,
            (&Recipe::Threshold(parent), _) => self.find_thresholds(parent)?,
            _ => {}
        }
        self.batch.price = self.batch.price.max(WASTED_ATTEMPT);
        Ok(self.batch)
    }

    fn make(&mut self, recipe: &Recipe) -> Result<Option<Vec<u8>>> {
        let (subject, corpus, rng) = (self.subject, self.corpus, &mut self.rng);
        let generator = &subject.generator;
        let input = |id: &EntryId| &corpus.entries[*id].input[..];
        let material = |donor, focus| Material {
            dictionary: &subject.landmarks.dictionary,
            donor: input(donor),
            sides: None,
            focus,
        };
        match recipe {
            Recipe::Drawn(plan, _) => attempt(generator, rng.clone(), *plan),
            Recipe::Rounded(parent) => rounded(subject.problem, input(parent), rng),
            Recipe::Aligned(parent) => align(generator, input(parent), rng),
            Recipe::Grown(parent) => {
                let bytes = input(parent).len() * *rng.choose(&[2, 2, 3, 4, 8, 30]);
                grow(
                    generator,
                    input(parent),
                    None,
                    bytes.min(self.most_bytes),
                    rng,
                )
            }
            Recipe::BrokenLate(parent) => mutate(
                generator,
                input(parent),
                &material(parent, Focus::Late),
                rng,
            ),
            Recipe::NearMiss(parent, invariant) => {
                near_miss(generator, input(parent), *invariant, rng)
            }
            Recipe::Magnified(parent) => magnify(generator, input(parent), rng),
            Recipe::Boundary(_) | Recipe::Threshold(_) | Recipe::Walk { .. } => Ok(None),
            Recipe::Mutation {
                parent,
                donor,
                sides,
            } => {
                let plain = material(donor, Focus::Anywhere);
                let aimed = Material {
                    sides: sides.clone(),
                    ..plain
                };
                let mut child = mutate(generator, input(parent), &aimed, rng)?;
                // A known input is a step on the way to a new one.
                for _ in 0..3 {
                    match &child {
                        Some(known) if corpus.has(known) || rng.one_in(5) => {
                            child = mutate(generator, known, &plain, rng)?;
                        }
                        _ => break,
                    }
                }
                Ok(child)
            }
        }
    }

    fn entry(&self, id: EntryId) -> Answered {
        let entry = &self.corpus.entries[id];
        Answered {
            input: entry.input.clone(),
            kind: entry.kind,
            answer: digest(&entry.response.output),
            steps: entry.response.steps,
            readings: entry.response.readings.clone(),
        }
    }

    /// Runs any `input` unless it is known, and gives it if the solution answers it.
    fn answered(&mut self, input: Option<Vec<u8>>) -> Result<Option<Answered>> {
        let Some(input) = input else {
            return Ok(None);
        };
        if self.corpus.has(&input) {
            self.batch.price += WASTED_ATTEMPT;
            let known = self
                .corpus
                .find(&input)
                .filter(|&id| self.corpus.entries[id].is_answered());
            return Ok(known.map(|id| self.entry(id)));
        }
        let Some(observation) = self.subject.observe(vec![input], self.step_limit)?.pop() else {
            return Ok(None);
        };
        let (input, response) = (&observation.input, &observation.response);
        let price = self.subject.runner.price(input, response);
        self.batch.price += price;
        if response.status == Status::Unfinished || response.steps > self.step_limit / 2 {
            self.batch.price_of_long_runs += price;
        }
        let answered = (response.status == Status::Exit(0)).then(|| Answered {
            input: input.clone(),
            kind: observation.kind,
            answer: digest(&response.output),
            steps: response.steps,
            readings: response.readings.clone(),
        });
        self.batch.observations.push(observation);
        Ok(answered)
    }

    fn mark(&mut self, answered: &Answered, feature: Feature) {
        self.batch.marks.push((answered.input.clone(), feature));
    }

    /// A `child` is a near miss if it has lost its `parent`'s kind of answer, for one that is commoner.
    fn note_miss(&mut self, parent: EntryId, child: &Answered, kept: Option<Invariant>) {
        let parent = &self.corpus.entries[parent];
        let drawn_with = |kind| self.corpus.drawn_with(kind);
        if parent.kind == child.kind || drawn_with(parent.kind) > drawn_with(child.kind) {
            return;
        }
        let size = magnitude(child.input.len() as u64) / 2;
        let cause = new_outcomes(&parent.response.readings, &child.readings);
        self.mark(
            child,
            Feature::new(Aspect::NearMiss, (parent.kind, kept, size)),
        );
        self.mark(child, Feature::new(Aspect::NearMiss, (parent.kind, cause)));
    }

    fn walk(&mut self, parent: EntryId, donor: EntryId) -> Result<()> {
        let (subject, start) = (self.subject, &self.corpus.entries[parent]);
        let material = Material {
            dictionary: &subject.landmarks.dictionary,
            donor: &self.corpus.entries[donor].input,
            sides: None,
            focus: Focus::Gentle,
        };
        let (mut input, mut misses) = (start.input.clone(), Vec::new());
        for _ in 0..WALK_STEPS {
            let invariant = Some(*self.rng.choose(&Invariant::ALL)).filter(|_| self.rng.one_in(4));
            let child = match invariant {
                Some(invariant) => near_miss(&subject.generator, &input, invariant, &mut self.rng)?,
                None => mutate(&subject.generator, &input, &material, &mut self.rng)?,
            };
            let Some(child) = child.filter(|own| own.len() <= MAX_WALK_BYTES) else {
                self.batch.price += WASTED_ATTEMPT;
                continue;
            };
            let (kind, price) = subject.glimpse(&child, self.step_limit)?;
            self.batch.price += price;
            match kind {
                Some(kind) if kind == start.kind => input = child,
                Some(_) => misses.push((child, invariant)),
                None => {}
            }
        }
        if let Some(end) = self
            .answered(Some(input))?
            .filter(|end| end.input != start.input)
        {
            let size = magnitude(end.input.len() as u64);
            self.mark(&end, Feature::new(Aspect::Wandered, (end.kind, size)));
        }
        for (miss, invariant) in misses.into_iter().rev().take(4) {
            if let Some(miss) = self.answered(Some(miss))? {
                self.note_miss(parent, &miss, invariant);
            }
        }
        Ok(())
    }

    fn find_boundary(&mut self, ends: [Answered; 2]) -> Result<()> {
        let Some([from, to]) = self.bisect(ends, |own| own.kind)? else {
            return Ok(());
        };
        // Inputs of unlike shape have no way between them, and are no neighbours.
        if from.input.len().abs_diff(to.input.len()) <= 2 {
            self.mark(&from, Feature::new(Aspect::Boundary, [from.kind, to.kind]));
            self.mark(&to, Feature::new(Aspect::Boundary, [to.kind, from.kind]));
        }
        Ok(())
    }

    fn find_thresholds(&mut self, parent: EntryId) -> Result<()> {
        let (subject, mut start) = (self.subject, self.entry(parent));
        let material = Material {
            dictionary: &subject.landmarks.dictionary,
            donor: &self.corpus.entries[parent].input,
            sides: None,
            focus: Focus::OneNumber,
        };
        let mut bisections = 0;
        for _ in 0..TRIES_FOR_THRESHOLDS {
            let moved = mutate(&subject.generator, &start.input, &material, &mut self.rng)?;
            let Some(moved) = self
                .answered(moved)?
                .filter(|own| own.answer != start.answer)
            else {
                continue;
            };
            let runs = self.batch.observations.len();
            if let Some(ends) = self.bisect([start.clone(), moved], |own| own.answer)?
                && self.batch.observations.len() > runs + 1
            {
                for end in &ends {
                    self.mark(end, Feature::new(Aspect::Threshold, magnitude(end.steps)));
                }
                // The next number is moved where this one has left no slack.
                start = ends
                    .into_iter()
                    .max_by_key(|end| end.steps)
                    .unwrap_or(start);
            }
            bisections += 1;
            if bisections == THRESHOLDS_PER_INPUT {
                break;
            }
        }
        Ok(())
    }

    /// Brings two inputs together, and keeps what `told` says of the first apart from that of the second.
    /// It gives `None` if they never meet, or if nearly each input between them is told apart.
    fn bisect(
        &mut self,
        [mut from, mut to]: [Answered; 2],
        told: fn(&Answered) -> u64,
    ) -> Result<Option<[Answered; 2]>> {
        let mut has_met_plateau = false;
        for step in 0..MAX_HALVINGS {
            let Some(middle) = between(&self.subject.generator, &from.input, &to.input)? else {
                return Ok((has_met_plateau || step == 0).then_some([from, to]));
            };
            let Some(middle) = self.answered(Some(middle))? else {
                break;
            };
            has_met_plateau |= [&from, &to].map(told).contains(&told(&middle));
            if !has_met_plateau && step >= CHANGES_OF_A_SLOPE {
                break;
            }
            match told(&middle) == told(&from) {
                true => from = middle,
                false => to = middle,
            }
        }
        Ok(None)
    }
}

/// The outcomes that each probe has `after` an edit, and had not `before` it.
fn new_outcomes(before: &[ProbeReading], after: &[ProbeReading]) -> Vec<(ProbeId, u8)> {
    let new = |reading: &ProbeReading| {
        let earlier = before.iter().find(|own| own.probe == reading.probe);
        let outcomes = reading.outcomes & !earlier.map_or(0, |own| own.outcomes);
        (outcomes != 0).then_some((reading.probe, outcomes))
    };
    after.iter().filter_map(new).collect()
}

/// The `input` with each inexact number taken up or down to a whole or a half, if that is valid.
fn rounded(problem: &Problem, input: &[u8], rng: &mut Rng) -> Result<Option<Vec<u8>>> {
    let unit = *rng.choose(&[0.5, 1.0]);
    let round = |decimal: &InputDecimal| {
        let units = (decimal.value / unit + *rng.choose(&[0.1, 0.5, 0.9])).floor();
        let (value, places) = (units * unit, decimal.places);
        decimal.is_inexact().then(|| format!("{value:.places$}"))
    };
    let rounded = respelt(input, &decimals(problem, input), round);
    let is_readable = rounded != input && problem.spec.generator().tree(&rounded).is_some();
    let is_valid = is_readable && problem.spec.faults_of(&rounded[..])?.is_empty();
    Ok(is_valid.then_some(rounded))
}
