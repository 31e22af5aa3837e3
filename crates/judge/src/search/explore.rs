//! One round of the search: make inputs, run them, and add them to the corpus.
//!
//! A round is planned on one thread and added in order, so the number of threads changes nothing.

use std::collections::{BTreeMap, HashMap, VecDeque};

use engine::testgen::generate::Rng;
use engine::testgen::mutate::Invariant;
use run::instrument::ProbeId;
use support::error::Result;
use support::number::Number;

use super::corpus::{Corpus, EntryId};
use super::feature::{Aspect, Variety, magnitude};
use super::inputs::{crowded_plan, plain_plan, small_plan, walk_plan};
use super::recipe::{Batch, Cook, MAX_WALK_BYTES, Recipe};
use super::runner::{MAX_SMALL_BYTES, Subject};
use crate::calls::is_class;
use crate::problem::Problem;
use crate::rounding::has_decimals;

/// What an input to mutate is chosen for, each as often as it is listed.
/// The table was tuned on the first half of the exercises of `benches/strength.rs`.
const LEADS: [Aspect; 20] = [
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
    Aspect::Reach,
    Aspect::Reach,
    Aspect::Depth,
    Aspect::Category,
    Aspect::Wandered,
    Aspect::LateKill,
];
/// How often the way between two kinds of answer is bisected.
const BISECTIONS_PER_PAIR: u32 = 12;
/// A walk starts from no longer an input than this, if another walk is under way for its kind.
const MAX_START_BYTES: usize = 60;
/// However dear its asserts, an input of this length is still edited.
const ALWAYS_EDITED_BYTES: usize = 250;
/// About how long an item of a list is.
const BYTES_PER_ITEM: u64 = 20;
/// One drawn input in so many may be longer than those that are edited.
const DRAWS_PER_LONG_ONE: u64 = 12;
/// A bisection takes about as many runs as so many other attempts.
const ATTEMPTS_PER_BISECTION: usize = 30;

pub(super) struct Explorer {
    rng: Rng,
    /// Whether even the spec's largest inputs are small.
    has_small_maximum: bool,
    has_decimals: bool,
    is_class: bool,
    /// The pairs of inputs, with different kinds of answer, that wait to be bisected.
    bisections: VecDeque<[EntryId; 2]>,
    /// How many bisections were started, for each two kinds.
    started: HashMap<[u64; 2], u32>,
    /// What a run may cost, in hundredths of the usual. It falls if long runs take too much.
    allowance: u64,
    /// The length of the longest input to edit. It falls if checking inputs takes too much.
    most_bytes: usize,
    /// Where a walk has got to, for each rare kind of answer and each size.
    walkers: BTreeMap<(u64, u32), EntryId>,
    /// How many inputs were to be drawn afresh, and how many new ones came of that.
    fresh_tried: usize,
    fresh_found: usize,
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
            most_bytes: MAX_SMALL_BYTES,
            walkers: BTreeMap::new(),
            fresh_tried: 0,
            fresh_found: 0,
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
        let recipes = self.plan(corpus, attempts, leads, subject.generator.may_edit());
        let (step_limit, made_before) = (
            subject.runner.step_limit(self.allowance),
            subject.making_price(),
        );
        let follow = |(recipe, rng): &(Recipe, Rng)| {
            let cook = Cook {
                subject,
                corpus,
                step_limit,
                most_bytes: self.most_bytes,
                rng: rng.clone(),
                batch: Batch::default(),
            };
            if subject.is_very_late() {
                Ok(cook.batch)
            } else {
                cook.follow(recipe)
            }
        };
        let batches = subject.problem.map(&recipes, follow)?;

        let making = subject.making_price() - made_before;
        let mut round = Round {
            new_inputs: 0,
            price: making,
        };
        let mut long_runs = 0;
        for ((recipe, _), batch) in recipes.iter().zip(batches) {
            round.price += batch.price;
            long_runs += batch.price_of_long_runs;
            for observation in batch.observations {
                if let Some(child) = corpus.add(observation) {
                    round.new_inputs += 1;
                    self.note_child(recipe, child, corpus);
                }
            }
            for (input, feature) in batch.marks {
                if let (Aspect::Wandered, Some(end)) = (feature.aspect, corpus.find(&input)) {
                    self.go_on_from(end, corpus);
                }
                corpus.mark(&input, feature);
            }
        }
        if making > round.price / 2 {
            self.most_bytes = (self.most_bytes / 2).max(ALWAYS_EDITED_BYTES);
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
        let due = self
            .bisections
            .len()
            .min(attempts.div_ceil(ATTEMPTS_PER_BISECTION));
        let mut recipes: Vec<_> = self.bisections.drain(..due).map(Recipe::Boundary).collect();
        let is_beginning = corpus.entries.len() < attempts / 2 && corpus.discarded.len() < attempts;
        // Where chance seldom makes a valid input, the few that there are must be edited.
        let is_barren = self.fresh_found * 10 + 20 < self.fresh_tried && !corpus.entries.is_empty();
        while recipes.len() < attempts {
            let is_fresh = (is_beginning && !is_barren)
                || !may_edit
                || self.rng.one_in(if is_barren { 40 } else { 4 });
            let edit = match is_fresh {
                true => None,
                false => self
                    .special_edit(corpus)
                    .or_else(|| self.mutation(corpus, leads)),
            };
            recipes.push(edit.unwrap_or_else(|| self.fresh()));
        }
        let with_rng = |recipe| (recipe, Rng::new(self.rng.next(), 0));
        recipes.into_iter().map(with_rng).collect()
    }

    /// Now and then, gives an edit that is aimed at one sort of fault.
    fn special_edit(&mut self, corpus: &mut Corpus) -> Option<Recipe> {
        use Aspect::{Depth, Path, Plain, Reach, Wandered};

        let (invariant, has_kinds) = (*self.rng.choose(&Invariant::ALL), corpus.kinds() > 1);
        let near_miss = |id| Recipe::NearMiss(id, invariant);
        // The ranges are each edit's share of 200 attempts.
        let (aspects, recipe): (&[Aspect], &dyn Fn(EntryId) -> Recipe) = match self.rng.up_to(199) {
            0..16 if has_kinds => (&[Reach, Wandered, Wandered], &near_miss),
            16..22 => (&[Reach, Depth, Wandered], &Recipe::BrokenLate),
            22..30 => (&[Reach, Reach, Path, Wandered], &Recipe::Grown),
            30..34 => (&[Plain], &Recipe::Aligned),
            34..40 => (&[Reach, Path, Wandered], &Recipe::Magnified),
            40..43 => return self.threshold(corpus),
            43..48 if has_kinds => return self.walk(corpus),
            _ => return None,
        };
        let (parent, _) = corpus.pick(*self.rng.choose(aspects))?;
        (corpus.entries[parent].input.len() <= self.most_bytes).then(|| recipe(parent))
    }

    /// A threshold tells most where the solution has worked hard on a short input.
    fn threshold(&mut self, corpus: &mut Corpus) -> Option<Recipe> {
        let aspects = [
            Aspect::Plain,
            Aspect::Depth,
            Aspect::Depth,
            Aspect::Threshold,
        ];
        let rivals =
            (0..1 << self.rng.up_to(5)).filter_map(|_| corpus.pick(*self.rng.choose(&aspects)));
        let rivals = Vec::from_iter(rivals.map(|(id, _)| id));
        let work = |&id: &EntryId| {
            let entry = &corpus.entries[id];
            let hits = entry
                .response
                .readings
                .iter()
                .map(|own| u64::from(magnitude(own.hits)).pow(2));
            let Variety { words, distinct } = entry.variety;
            hits.sum::<u64>() * distinct * distinct / (words * words * (words + 10).isqrt())
        };
        let parent = rivals.into_iter().max_by_key(work)?;
        (corpus.entries[parent].input.len() <= self.most_bytes).then_some(Recipe::Threshold(parent))
    }

    /// A walk mostly goes on from the end of an earlier one.
    fn walk(&mut self, corpus: &mut Corpus) -> Option<Recipe> {
        let position = self.rng.up_to(self.walkers.len() as u64 * 5 / 4) as usize;
        let parent = match self.walkers.values().nth(position) {
            Some(&walker) => walker,
            None => {
                // A long input is likely to be one thing repeated, which no walk would undo.
                let rivals =
                    [Aspect::Reach, Aspect::Reach, Aspect::Path].map(|aspect| corpus.pick(aspect));
                let rivals = rivals.into_iter().flatten().map(|(id, _)| id);
                let rare = rivals.filter(|&id| corpus.is_rare(corpus.entries[id].kind));
                let start = rare.min_by_key(|&id| corpus.entries[id].input.len())?;
                let is_first = self
                    .walkers
                    .keys()
                    .all(|&(kind, _)| kind != corpus.entries[start].kind);
                Some(start)
                    .filter(|_| is_first || corpus.entries[start].input.len() <= MAX_START_BYTES)?
            }
        };
        let (donor, _) = corpus
            .pick(Aspect::Plain)
            .or_else(|| corpus.pick(Aspect::Path))?;
        let bytes = |id: EntryId| corpus.entries[id].input.len();
        let can_walk = bytes(parent) <= MAX_WALK_BYTES && bytes(donor) <= MAX_SMALL_BYTES;
        (can_walk && corpus.is_rare(corpus.entries[parent].kind))
            .then_some(Recipe::Walk { parent, donor })
    }

    fn go_on_from(&mut self, id: EntryId, corpus: &Corpus) {
        let entry = &corpus.entries[id];
        if entry.input.len() <= MAX_WALK_BYTES {
            self.walkers
                .insert((entry.kind, magnitude(entry.input.len() as u64)), id);
        }
    }

    fn fresh(&mut self) -> Recipe {
        self.fresh_tried += 1;
        let rng = &mut self.rng;
        let (plan, aspect) = match rng.up_to(5) {
            0 | 1 if self.is_class => (walk_plan(rng), None),
            2 => (plain_plan(rng), Some(Aspect::Plain)),
            3 => (crowded_plan(rng), Some(Aspect::Crowded)),
            _ => (small_plan(rng, self.has_small_maximum), None),
        };
        let reach = match rng.one_in(DRAWS_PER_LONG_ONE) {
            true => u64::MAX,
            false => self.most_bytes as u64 / BYTES_PER_ITEM,
        };
        Recipe::Drawn(plan.reaching_at_most(reach), aspect)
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
        let is_small = |id: EntryId| corpus.entries[id].input.len() <= self.most_bytes;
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

    /// Notes what a `recipe` has made, which is new to the corpus.
    fn note_child(&mut self, recipe: &Recipe, child: EntryId, corpus: &mut Corpus) {
        let is_answered = |id: EntryId| corpus.entries[id].is_answered();
        let kind = |id: EntryId| corpus.entries[id].kind;
        match *recipe {
            _ if !is_answered(child) => {}
            Recipe::Mutation { parent, .. } | Recipe::Rounded(parent)
                if is_answered(parent) && kind(parent) != kind(child) =>
            {
                let started = self.started.entry([kind(parent), kind(child)]).or_default();
                if *started < BISECTIONS_PER_PAIR {
                    *started += 1;
                    self.bisections.push_back([parent, child]);
                }
            }
            Recipe::Aligned(_) if corpus.is_rare(kind(child)) => self.go_on_from(child, corpus),
            Recipe::Drawn(_, aspect) => {
                self.fresh_found += 1;
                if aspect == Some(Aspect::Plain) {
                    corpus.note_drawn(child);
                }
            }
            _ => {}
        }
    }
}
