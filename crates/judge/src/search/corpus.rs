//! Every input that the search has run, indexed by its features.

use std::collections::{HashMap, HashSet};

use engine::testgen::generate::Rng;
use index_vec::{IndexVec, define_index_type};
use run::instrument::{ProbeId, Response, Status};
use support::digest::digest;

use super::feature::{Aspect, Feature, FeatureKey, Variety};

define_index_type! {
    pub(super) struct EntryId = u32;
}
define_index_type! {
    pub(super) struct FeatureId = u32;
}

/// How many of the entries with one feature are listed.
const MAX_HOLDERS: usize = 24;

/// An input, and what the solution did with it.
pub(super) struct Observation {
    /// Whether the solution says that the input is not legal.
    pub is_discarded: bool,
    pub input: Vec<u8>,
    pub response: Response,
    /// The kind of its answer.
    pub kind: u64,
    /// Its features, of which there are none if the solution failed.
    pub features: Vec<Feature>,
}

pub(super) struct CorpusEntry {
    pub input: Vec<u8>,
    pub response: Response,
    pub kind: u64,
    pub variety: Variety,
    pub features: Vec<FeatureId>,
}

impl CorpusEntry {
    pub(super) fn is_answered(&self) -> bool {
        self.response.status == Status::Exit(0)
    }
}

pub(super) struct KnownFeature {
    pub feature: Feature,
    /// How many entries have had it.
    pub count: u64,
    /// How often it has been searched from.
    uses: u64,
    /// The shortest of those entries, and then a fair sample of the others.
    pub holders: Vec<EntryId>,
}

pub(super) struct Corpus {
    /// The digests of the inputs that are not legal, and the probes that those reached.
    pub discarded: HashSet<u64>,
    pub reached_by_discarded: HashSet<ProbeId>,
    pub entries: IndexVec<EntryId, CorpusEntry>,
    pub features: IndexVec<FeatureId, KnownFeature>,
    by_aspect: [Vec<FeatureId>; Aspect::COUNT],
    ids: HashMap<FeatureKey, FeatureId>,
    /// Each entry, by the digest of its input.
    seen: HashMap<u64, EntryId>,
    /// Each kind of answer, with the bytes of the plainly drawn inputs that had it. So an answer that only
    /// tiny inputs have is a rare one.
    drawn: HashMap<u64, usize>,
    rng: Rng,
}

impl Corpus {
    pub(super) fn new(rng: Rng) -> Self {
        Self {
            discarded: HashSet::new(),
            reached_by_discarded: HashSet::new(),
            entries: IndexVec::new(),
            features: IndexVec::new(),
            by_aspect: Default::default(),
            ids: HashMap::new(),
            seen: HashMap::new(),
            drawn: HashMap::new(),
            rng,
        }
    }

    pub(super) fn has(&self, input: &[u8]) -> bool {
        self.find(input).is_some() || self.discarded.contains(&digest(input))
    }

    pub(super) fn find(&self, input: &[u8]) -> Option<EntryId> {
        self.seen.get(&digest(input)).copied()
    }

    pub(super) fn features_of(&self, aspect: Aspect) -> &[FeatureId] {
        &self.by_aspect[aspect as usize]
    }

    /// Adds an entry, unless its input is here already, or is not legal.
    pub(super) fn add(&mut self, observation: Observation) -> Option<EntryId> {
        if self.has(&observation.input) {
            return None;
        }
        if observation.is_discarded {
            self.discarded.insert(digest(&observation.input[..]));
            let readings = observation.response.readings.iter();
            self.reached_by_discarded
                .extend(readings.map(|reading| reading.probe));
            return None;
        }
        self.seen
            .insert(digest(&observation.input[..]), self.entries.next_idx());
        let id = self.entries.push(CorpusEntry {
            variety: Variety::of(&observation.input),
            input: observation.input,
            response: observation.response,
            kind: observation.kind,
            features: Vec::new(),
        });
        if self.entries[id].is_answered() {
            self.drawn.entry(observation.kind).or_default();
        }
        for feature in observation.features {
            self.add_feature(id, feature);
        }
        Some(id)
    }

    /// The number of kinds of answer that have been seen.
    pub(super) fn kinds(&self) -> usize {
        self.drawn.len()
    }

    /// Notes that this `entry` was drawn at random.
    pub(super) fn note_drawn(&mut self, entry: EntryId) {
        const MOST_WEIGHT: usize = 300;
        let entry = &self.entries[entry];
        *self.drawn.entry(entry.kind).or_default() += entry.input.len().min(MOST_WEIGHT);
    }

    /// Whether chance seldom gives this `kind` of answer.
    pub(super) fn is_rare(&self, kind: u64) -> bool {
        const RARITY: usize = 8;
        self.drawn_with(kind) * RARITY.max(self.kinds()) <= self.drawn.values().sum::<usize>()
    }

    /// How much of what was drawn has this `kind` of answer.
    pub(super) fn drawn_with(&self, kind: u64) -> usize {
        self.drawn.get(&kind).copied().unwrap_or(0)
    }

    /// Gives the entry with this `input` a `feature`, unless it has that.
    pub(super) fn mark(&mut self, input: &[u8], feature: Feature) {
        let known = self.ids.get(&feature.identity());
        let is_new =
            |entry: &EntryId| known.is_none_or(|id| !self.entries[*entry].features.contains(id));
        if let Some(entry) = self.find(input).filter(is_new) {
            self.add_feature(entry, feature);
        }
    }

    /// Gives an `entry` a `feature` that it does not have yet.
    pub(super) fn add_feature(&mut self, entry: EntryId, feature: Feature) {
        let id = *self.ids.entry(feature.identity()).or_insert_with(|| {
            let id = self.features.push(KnownFeature {
                feature,
                count: 0,
                uses: 0,
                holders: Vec::new(),
            });
            self.by_aspect[feature.aspect as usize].push(id);
            id
        });
        let known = &mut self.features[id];
        if feature.score.is_some()
            && let Some(&holder) = known.holders.first()
        {
            if feature.score <= known.feature.score {
                return;
            }
            self.entries[holder].features.retain(|&own| own != id);
            known.holders.clear();
            known.feature = feature;
        }
        self.entries[entry].features.push(id);
        known.count += 1;
        let mut newcomer = entry;
        let length = |entry: EntryId| self.entries[entry].input.len();
        if let Some(shortest) = known.holders.first_mut()
            && length(entry) < length(*shortest)
        {
            std::mem::swap(shortest, &mut newcomer);
        }
        if known.holders.len() < MAX_HOLDERS {
            known.holders.push(newcomer);
        } else if let Some(holder) =
            known.holders[1..].get_mut(self.rng.up_to(known.count) as usize)
        {
            *holder = newcomer;
        }
    }

    /// An entry to search on from, and the rare feature of this `aspect` that it is chosen for.
    pub(super) fn pick(&mut self, aspect: Aspect) -> Option<(EntryId, Feature)> {
        const RIVALS: usize = 4;
        let ids = &self.by_aspect[aspect as usize];
        if ids.is_empty() {
            return None;
        }
        let rivals = (0..RIVALS).map(|_| *self.rng.choose(ids));
        let rarest = rivals.min_by_key(|&id| self.features[id].count + self.features[id].uses)?;
        let known = &mut self.features[rarest];
        known.uses += 1;

        let cost = |&entry: &EntryId| {
            let entry = &self.entries[entry];
            entry.input.len() as u64 + entry.response.steps
        };
        let holders = [(); 2].map(|()| *self.rng.choose(&known.holders));
        Some((holders.into_iter().min_by_key(cost)?, known.feature))
    }
}
