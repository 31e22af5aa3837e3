//! One round of the search: make inputs, run them, and add them to the corpus.
//!
//! A round is planned on one thread and added in order, so the number of threads changes nothing.

use std::collections::{HashMap, VecDeque};

use engine::testgen::generate::{Plan, Rng};
use engine::testgen::mutate::{Material, between, mutate};
use run::instrument::{ProbeId, Status};
use support::error::Result;
use support::number::Number;

use super::corpus::{Corpus, EntryId, Observation};
use super::feature::{Aspect, Feature, magnitude};
use super::inputs::{attempt, plain_plan, small_plan, walk_plan};
use super::runner::{MAX_SMALL_BYTES, Subject};
use crate::calls::is_class;
use crate::problem::Problem;
use crate::rounding::{InputDecimal, decimals, has_decimals, respelt};

/// What an input to mutate is chosen for, each as often as it is listed.
/// The table was tuned on the first half of the exercises of `benches/strength.rs`.
const LEADS: [Aspect; 14] = [
    Aspect::Answer,
    Aspect::Answer,
    Aspect::Branch,
    Aspect::Branch,
    Aspect::Branch,
    Aspect::Path,
    Aspect::Path,
    Aspect::Closeness,
    Aspect::Closeness,
    Aspect::Shape,
    Aspect::Shape,
    Aspect::Boundary,
    Aspect::Record,
    Aspect::Slow,
];
/// How often the way between two kinds of answer is bisected.
const BISECTIONS_PER_PAIR: u32 = 12;
/// The price of making an input that turns out to be known.
const WASTED_ATTEMPT: u64 = 150_000;

/// How one input is to be made.
enum Recipe {
    Fresh(Plan),
    Plain(Plan),
    Mutation {
        parent: EntryId,
        donor: EntryId,
        sides: Option<[Number; 2]>,
    },
    Halfway(Bisection),
    /// The same input in wholes and halves, on which arithmetic is likeliest to be exact.
    Rounded(EntryId),
}

/// Two inputs with different kinds of answer.
type Bisection = [EntryId; 2];

pub(super) struct Explorer {
    rng: Rng,
    /// Whether even the spec's largest inputs are small.
    has_small_maximum: bool,
    has_decimals: bool,
    is_class: bool,
    /// The bisections to go on with. Those under way come first, so that a short search finishes some.
    bisections: VecDeque<Bisection>,
    /// How many bisections were started, for each two kinds.
    started: HashMap<[u64; 2], u32>,
    /// What a run may cost, in hundredths of the usual. It falls if long runs take too much.
    allowance: u64,
}

/// What a round did.
#[derive(Default)]
pub(super) struct Round {
    pub new_inputs: usize,
    pub price: u64,
}

impl Explorer {
    pub(super) fn new(rng: Rng, has_small_maximum: bool, problem: &Problem) -> Self {
        Self {
            rng,
            has_small_maximum,
            has_decimals: has_decimals(problem),
            is_class: is_class(&problem.spec),
            bisections: VecDeque::new(),
            started: HashMap::new(),
            allowance: 100,
        }
    }

    /// Makes so many `attempts`, some of them from the `leads`.
    pub(super) fn round(
        &mut self,
        subject: &Subject<'_>,
        corpus: &mut Corpus,
        attempts: usize,
        leads: &[EntryId],
    ) -> Result<Round> {
        let mut recipes = self.plan(corpus, attempts, leads, subject.generator.may_edit());
        // Each batch gets its share of every sort.
        self.rng.shuffle(&mut recipes);
        let step_limit = subject.runner.step_limit(self.allowance);
        let batch_size = subject.runner.prices.batch.min(attempts.div_ceil(2));
        let batches: Vec<_> = recipes.chunks(batch_size).collect();
        let results = subject
            .problem
            .map(&batches, |batch| follow(subject, corpus, batch, step_limit))?;

        let mut round = Round::default();
        let mut long_runs = 0;
        for ((recipe, _), observation) in recipes.iter().zip(results.into_iter().flatten()) {
            let Some(observation) = observation else {
                round.price += WASTED_ATTEMPT;
                note_dead_end(recipe, corpus);
                continue;
            };
            let response = &observation.response;
            let price = subject.runner.price(&observation.input, response);
            round.price += price;
            if response.status == Status::Unfinished || response.steps > step_limit / 2 {
                long_runs += price;
            }
            if let Some(child) = corpus.add(observation) {
                round.new_inputs += 1;
                self.note_child(recipe, child, corpus);
            }
        }
        if long_runs > round.price / 4 {
            self.allowance = (self.allowance / 2).max(5);
        }
        Ok(round)
    }

    fn plan(
        &mut self,
        corpus: &mut Corpus,
        attempts: usize,
        leads: &[EntryId],
        may_edit: bool,
    ) -> Vec<(Recipe, Rng)> {
        let due = self.bisections.len().min(attempts / 4);
        let mut recipes: Vec<_> = self.bisections.drain(..due).map(Recipe::Halfway).collect();
        let is_beginning = corpus.entries.len() < attempts / 2 && corpus.discarded.len() < attempts;
        while recipes.len() < attempts {
            let is_fresh = is_beginning || !may_edit || self.rng.one_in(4);
            let mutation = if is_fresh {
                None
            } else {
                self.mutation(corpus, leads)
            };
            recipes.push(mutation.unwrap_or_else(|| self.fresh()));
        }
        let with_rng = |recipe| (recipe, Rng::new(self.rng.next(), 0));
        recipes.into_iter().map(with_rng).collect()
    }

    fn fresh(&mut self) -> Recipe {
        if self.is_class && self.rng.one_in(3) {
            return Recipe::Fresh(walk_plan(&mut self.rng));
        }
        if self.rng.one_in(5) {
            return Recipe::Plain(plain_plan(&mut self.rng));
        }
        Recipe::Fresh(small_plan(&mut self.rng, self.has_small_maximum))
    }

    fn mutation(&mut self, corpus: &mut Corpus, leads: &[EntryId]) -> Option<Recipe> {
        let (parent, comparison) = if !leads.is_empty() && self.rng.one_in(5) {
            (*self.rng.choose(leads), None)
        } else {
            let aspect = *self.rng.choose(&LEADS);
            let (parent, feature) = corpus
                .pick(aspect)
                .or_else(|| corpus.pick(Aspect::Answer))?;
            (parent, feature.comparison)
        };
        let donor = EntryId::new(self.rng.up_to(corpus.entries.len() as u64 - 1) as usize);
        let is_small = |id: EntryId| corpus.entries[id].input.len() <= MAX_SMALL_BYTES;
        if !is_small(parent) {
            return None;
        }
        if self.has_decimals && self.rng.one_in(6) {
            return Some(Recipe::Rounded(parent));
        }
        Some(Recipe::Mutation {
            parent,
            donor: if is_small(donor) { donor } else { parent },
            sides: self.sides(corpus, parent, comparison),
        })
    }

    /// The two sides of this `comparison`, or now and then of any.
    fn sides(
        &mut self,
        corpus: &Corpus,
        parent: EntryId,
        comparison: Option<ProbeId>,
    ) -> Option<[Number; 2]> {
        let mut readings: Vec<_> = corpus.entries[parent].response.readings.iter().collect();
        readings.retain(|reading| reading.sides[0] != reading.sides[1]);
        readings.retain(|reading| comparison.is_none_or(|probe| probe == reading.probe));
        if readings.is_empty() || (comparison.is_none() && !self.rng.one_in(4)) {
            return None;
        }
        let exact = |side: f64| Number::parse(&format!("{:.9}", side.clamp(-1e30, 1e30)));
        let [left, right] = self.rng.choose(&readings).sides;
        Some([exact(left)?, exact(right)?])
    }

    fn note_child(&mut self, recipe: &Recipe, child: EntryId, corpus: &mut Corpus) {
        let is_answered = |id: EntryId| corpus.entries[id].is_answered();
        if !is_answered(child) {
            return;
        }
        let kind = |id: EntryId| corpus.entries[id].kind;
        match *recipe {
            Recipe::Mutation { parent, .. } | Recipe::Rounded(parent)
                if is_answered(parent) && kind(parent) != kind(child) =>
            {
                let started = self.started.entry([kind(parent), kind(child)]).or_default();
                if *started < BISECTIONS_PER_PAIR {
                    *started += 1;
                    self.bisections.push_back([parent, child]);
                }
            }
            Recipe::Halfway([from, to]) => {
                let ends = if kind(from) == kind(child) {
                    [child, to]
                } else {
                    [from, child]
                };
                self.bisections.push_front(ends);
            }
            Recipe::Plain(_) => {
                let size = magnitude(corpus.entries[child].input.len() as u64);
                corpus.add_feature(child, Feature::new(Aspect::Plain, (kind(child), size)));
            }
            _ => {}
        }
    }
}

/// A bisection that can go no further has found a boundary.
fn note_dead_end(recipe: &Recipe, corpus: &mut Corpus) {
    let Recipe::Halfway([from, to]) = *recipe else {
        return;
    };
    let lengths = [from, to].map(|end| corpus.entries[end].input.len());
    // Inputs of unlike shape have no way between them, and are no neighbours.
    if lengths[0].abs_diff(lengths[1]) > 2 {
        return;
    }
    for ends in [[from, to], [to, from]] {
        let kinds = ends.map(|end| corpus.entries[end].kind);
        corpus.add_feature(ends[0], Feature::new(Aspect::Boundary, kinds));
    }
}

/// Follows each of the `recipes`, and gives the new input that it made, if any.
fn follow(
    subject: &Subject<'_>,
    corpus: &Corpus,
    recipes: &[(Recipe, Rng)],
    step_limit: u64,
) -> Result<Vec<Option<Observation>>> {
    let mut inputs = Vec::new();
    let mut is_run = Vec::new();
    for (recipe, rng) in recipes {
        let input = make(subject, corpus, recipe, rng.clone())?;
        let input = input.filter(|input| !corpus.has(input) && !inputs.contains(input));
        is_run.push(input.is_some());
        inputs.extend(input);
    }
    let mut observations = subject.observe(inputs, step_limit)?.into_iter();
    let take = |is_run| if is_run { observations.next() } else { None };
    Ok(is_run.into_iter().map(take).collect())
}

fn make(
    subject: &Subject<'_>,
    corpus: &Corpus,
    recipe: &Recipe,
    mut rng: Rng,
) -> Result<Option<Vec<u8>>> {
    let generator = &subject.generator;
    let input = |id: &EntryId| &corpus.entries[*id].input[..];
    match recipe {
        Recipe::Fresh(plan) | Recipe::Plain(plan) => attempt(generator, rng, *plan),
        Recipe::Halfway([from, to]) => between(generator, input(from), input(to)),
        Recipe::Rounded(parent) => rounded(subject.problem, input(parent), &mut rng),
        Recipe::Mutation {
            parent,
            donor,
            sides,
        } => {
            let mut material = Material {
                dictionary: &subject.landmarks.dictionary,
                donor: input(donor),
                sides: sides.clone(),
            };
            let mut child = mutate(generator, input(parent), &material, &mut rng)?;
            material.sides = None;
            // A known input is a step on the way to a new one.
            for _ in 0..3 {
                match &child {
                    Some(known) if corpus.has(known) || rng.one_in(5) => {
                        child = mutate(generator, known, &material, &mut rng)?;
                    }
                    _ => break,
                }
            }
            Ok(child)
        }
    }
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
