//! Takes entries from the corpus for the suite, the most useful first.
//!
//! Turns alternate between covering the features of one aspect, and adding to the kind of answer
//! that has the fewest tests for its variety.

use std::collections::{HashMap, HashSet};

use engine::testgen::generate::Rng;
use index_vec::IndexVec;
use support::digest::digest;

use super::corpus::{Corpus, EntryId, FeatureId};
use super::feature::{Aspect, magnitude};
use super::runner::MAX_SMALL_BYTES;

/// The aspect that each turn covers, where `None` is a turn for balance.
/// The table was tuned on the first half of the exercises of `benches/strength.rs`.
#[rustfmt::skip]
const TURNS: [Option<Aspect>; 48] = {
    use Aspect::*;
    [
        Some(Kill), Some(Branch), Some(Answer), Some(Plain), Some(Shape), Some(NearMiss), Some(Kill), Some(Wandered), Some(Crowded),
        Some(Path), Some(Record), Some(LateKill), Some(Shape), Some(Kill), None, Some(Boundary),
        Some(Plain), Some(Threshold), Some(Branch), Some(Plain), Some(Kill), Some(Shape), Some(NearMiss), Some(Crowded),
        Some(Reach), Some(Wandered), None, Some(Record), Some(Plain), Some(Path), Some(Kill), Some(LateKill), Some(Shape), Some(Plain),
        Some(Crowded), Some(Size), Some(Boundary), Some(Threshold), Some(Kill), Some(NearMiss), Some(Depth),
        Some(Plain), Some(Wandered), None, Some(Kill), Some(Crowded), Some(Kill), Some(Kill),
    ]
};
/// One test is enough for a feature of these aspects. While any has none, one test in so many is for them.
const OWED: [Aspect; 2] = [Aspect::Constant, Aspect::Category];
const TESTS_PER_OWED: usize = 4;
/// Every turn is for balance while one answer has a greater share of the tests than this.
const MAX_SHARE: f64 = 0.62;
/// A feature that so many tests have needs no more. A subtle mutant, or a plain input, stands for
/// many faults, of which each test finds only some.
const ENOUGH: u32 = 4;
const MANY: u32 = 16;
/// The tests after so many are only balanced.
const MAX_COVERING: usize = 2000;
/// How many features, or entries of one kind, are weighed for one turn.
const RIVALS: usize = 6;
/// One turn in so many prefers inputs in which most values come more than once.
const TURNS_PER_TIE: usize = 3;
/// The share of different values that such a turn likes best.
const TIED_SHARE: f64 = 0.4;
/// Further kinds are balanced as one.
const MAX_KINDS: usize = 40;

/// The entries with one kind of answer.
#[derive(Default)]
struct KindPool {
    left: Vec<EntryId>,
    answers: HashSet<u64>,
    taken: u64,
}

pub(super) struct Selector {
    taken: HashSet<EntryId>,
    /// How many of those were given up.
    given_up: usize,
    /// How many of the entries taken have each feature, and each answer.
    covered: IndexVec<FeatureId, u32>,
    answers: HashMap<u64, usize>,
    pools: Vec<KindPool>,
    pool_of_kind: HashMap<u64, usize>,
    turn: usize,
    rng: Rng,
}

impl Selector {
    pub(super) fn new(corpus: &Corpus, rng: Rng) -> Self {
        let mut pools: Vec<KindPool> = Vec::new();
        let mut pool_of_kind = HashMap::new();
        for (id, entry) in corpus.entries.iter_enumerated() {
            if !entry.is_answered() {
                continue;
            }
            let next = pool_of_kind.len().min(MAX_KINDS);
            let position = *pool_of_kind.entry(entry.kind).or_insert(next);
            pools.resize_with(pools.len().max(position + 1), KindPool::default);
            pools[position].left.push(id);
            pools[position]
                .answers
                .insert(digest(&entry.response.output));
        }
        Self {
            taken: HashSet::new(),
            given_up: 0,
            covered: corpus.features.iter().map(|_| 0).collect(),
            answers: HashMap::new(),
            pools,
            pool_of_kind,
            turn: 0,
            rng,
        }
    }

    /// Counts `id` as part of the suite, and says whether it is new to it.
    pub(super) fn take(&mut self, corpus: &Corpus, id: EntryId) -> bool {
        if !self.taken.insert(id) {
            return false;
        }
        let entry = &corpus.entries[id];
        for &feature in &entry.features {
            self.covered[feature] += 1;
        }
        if entry.is_answered() {
            self.pools[self.pool_of_kind[&entry.kind]].taken += 1;
            let answer = digest(&entry.response.output);
            *self.answers.entry(answer).or_default() += 1;
        }
        true
    }

    /// Counts `id` as no part of the suite after all, and never takes it again.
    pub(super) fn give_up(&mut self, corpus: &Corpus, id: EntryId) {
        self.given_up += 1;
        let entry = &corpus.entries[id];
        for &feature in &entry.features {
            self.covered[feature] -= 1;
        }
        if entry.is_answered() {
            self.pools[self.pool_of_kind[&entry.kind]].taken -= 1;
            let answer = digest(&entry.response.output);
            *self.answers.entry(answer).or_default() -= 1;
        }
    }

    /// The number of entries in the suite.
    fn size(&self) -> usize {
        self.taken.len() - self.given_up
    }

    /// Takes the next entry, unless every one with an answer is taken.
    pub(super) fn next(&mut self, corpus: &Corpus) -> Option<EntryId> {
        let mut choice = self.owed(corpus);
        let turns = if choice.is_some() || self.needs_balance() {
            0
        } else {
            TURNS.len()
        };
        for _ in 0..turns {
            self.turn += 1;
            let Some(aspect) = TURNS[(self.turn - 1) % TURNS.len()] else {
                break;
            };
            if self.size() < MAX_COVERING {
                choice = self.covering(corpus, aspect);
            }
            if choice.is_some() {
                break;
            }
        }
        let id = choice.or_else(|| self.balancing(corpus))?;
        self.take(corpus, id);
        Some(id)
    }

    /// An entry for a feature that must have a test and has none yet, if it is time for one.
    fn owed(&mut self, corpus: &Corpus) -> Option<EntryId> {
        let mut aspects = vec![Aspect::Basic];
        if (self.size() + 1).is_multiple_of(TESTS_PER_OWED) && self.size() < MAX_COVERING {
            aspects.extend(OWED);
            self.rng.shuffle(&mut aspects[1..]);
        }
        aspects
            .into_iter()
            .find_map(|aspect| self.covering(corpus, aspect))
    }

    /// Whether one answer has too many tests, while there are inputs of other kinds to take.
    fn needs_balance(&self) -> bool {
        let commonest = self.answers.values().max().copied().unwrap_or(0);
        let is_open = |pool: &KindPool| pool.taken < commonest as u64 && !pool.left.is_empty();
        commonest as f64 > MAX_SHARE * self.size().max(10) as f64 && self.pools.iter().any(is_open)
    }

    /// Takes the next entry for this `aspect`, unless its features need no more.
    pub(super) fn next_for(&mut self, corpus: &Corpus, aspect: Aspect) -> Option<EntryId> {
        let id = self.covering(corpus, aspect)?;
        self.take(corpus, id);
        Some(id)
    }

    /// The best entry for the features of this `aspect` that are least covered, and rarest.
    fn covering(&mut self, corpus: &Corpus, aspect: Aspect) -> Option<EntryId> {
        let is_free = |holder: &EntryId| !self.taken.contains(holder);
        let enough = match aspect {
            Aspect::Kill
            | Aspect::LateKill
            | Aspect::Plain
            | Aspect::Crowded
            | Aspect::Wandered
            | Aspect::NearMiss
            | Aspect::Threshold => MANY,
            Aspect::Basic | Aspect::Constant | Aspect::Category => 1,
            _ => ENOUGH,
        };
        let mut needy = Vec::new();
        for &id in corpus.features_of(aspect) {
            let known = &corpus.features[id];
            if self.covered[id] < enough && known.holders.iter().any(is_free) {
                needy.push((self.covered[id], self.rng.next(), id));
            }
        }
        needy.sort_unstable();
        let fewest = needy.first()?.0;
        needy.retain(|&(covered, ..)| covered == fewest);
        needy.truncate(RIVALS);
        let holders = needy
            .iter()
            .flat_map(|&(.., id)| &corpus.features[id].holders);
        self.best(corpus, holders.copied().filter(is_free), Some(aspect))
    }

    fn balancing(&mut self, corpus: &Corpus) -> Option<EntryId> {
        loop {
            // A kind with many answers needs more tests than a kind with one.
            let fill = |pool: &KindPool| {
                100 * (pool.taken + 1) / u64::from(1 + magnitude(pool.answers.len() as u64))
            };
            let open = self.pools.iter_mut().filter(|pool| !pool.left.is_empty());
            let pool = open.min_by_key(|pool| fill(pool))?;
            let mut rivals = Vec::new();
            while rivals.len() < RIVALS && !pool.left.is_empty() {
                let position = self.rng.up_to(pool.left.len() as u64 - 1) as usize;
                if self.taken.contains(&pool.left[position]) {
                    pool.left.swap_remove(position);
                } else {
                    rivals.push(pool.left[position]);
                }
            }
            if let Some(best) = self.best(corpus, rivals.into_iter(), None) {
                return Some(best);
            }
        }
    }

    fn best(
        &self,
        corpus: &Corpus,
        rivals: impl Iterator<Item = EntryId>,
        aspect: Option<Aspect>,
    ) -> Option<EntryId> {
        let scored = rivals.map(|id| (self.gain(corpus, id, aspect), id));
        scored
            .max_by(|one, other| one.0.total_cmp(&other.0))
            .map(|(_, id)| id)
    }

    /// What an entry adds to the suite, most of all to this `aspect`.
    fn gain(&self, corpus: &Corpus, id: EntryId, aspect: Option<Aspect>) -> f64 {
        let entry = &corpus.entries[id];
        let mut gain = 0.0;
        for &feature in &entry.features {
            let own = corpus.features[feature].feature;
            let mut weight = if Some(own.aspect) == aspect { 8.0 } else { 1.0 };
            if own.score.is_some() {
                weight *= 4.0;
            }
            gain += weight / f64::from(1 + self.covered[feature]).powi(2);
        }
        let answer = digest(&entry.response.output);
        let alike = self.answers.get(&answer).copied().unwrap_or(0);
        let sameness = alike as f64 / (self.size() + 1) as f64;
        // In a long input, one value seldom decides the answer.
        let length = (entry.input.len().min(MAX_SMALL_BYTES) as f64 + 50.0).sqrt();
        // Some faults show only where values differ, and others only where they tie.
        let wants_ties = aspect == Some(Aspect::Crowded) || self.turn.is_multiple_of(TURNS_PER_TIE);
        let share = entry.variety.share();
        let variety = if wants_ties {
            1.0 - TIED_SHARE - (share - TIED_SHARE).abs()
        } else {
            share
        };
        gain * (0.2 + variety) / length / (1.0 + 4.0 * sameness)
    }
}
