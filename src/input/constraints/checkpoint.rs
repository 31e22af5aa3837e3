//! What a writer of inputs needs of the ledger: to see what it remembers, and to take a step back.

use super::{Constraints, Slot};
use crate::spec::expr::Value;
use crate::spec::format::{Format, ListId, MemoryId, PoolId};

/// Everything that a retry does not overwrite by itself.
pub(crate) struct Checkpoint {
    totals: index_vec::IndexVec<crate::spec::format::TotalId, Slot>,
    memories: Vec<(Option<(Value, u64)>, usize)>,
    pool_sizes: Vec<usize>,
}

impl<'f> Constraints<'f> {
    /// A ledger that reports every breach, and goes on as if the faulty value were sound.
    pub(crate) fn for_building(format: &'f Format) -> Self {
        Self {
            is_building: true,
            ..Self::new(format)
        }
    }

    pub(crate) fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            totals: self.totals.clone(),
            memories: self
                .memories
                .iter()
                .map(|memory| (memory.kept.clone(), memory.size()))
                .collect(),
            pool_sizes: self.pools.iter().map(|pool| pool.values().len()).collect(),
        }
    }

    pub(crate) fn roll_back(&mut self, checkpoint: &Checkpoint) {
        self.totals.clone_from(&checkpoint.totals);
        for (memory, (kept, size)) in self.memories.iter_mut().zip(&checkpoint.memories) {
            (memory.kept, memory.has_failed) = (kept.clone(), false);
            memory.forget_after(*size);
        }
        self.pools
            .iter_mut()
            .zip(&checkpoint.pool_sizes)
            .for_each(|(pool, &size)| pool.truncate(size));
        self.graphs
            .iter_mut()
            .for_each(|graph| graph.is_faulty = false);
        self.violations.clear();
    }

    /// The previous value of an `order`, or the first of a `same`.
    pub(crate) fn kept(&self, memory: MemoryId) -> Option<&Value> {
        self.memories[memory].kept.as_ref().map(|(value, _)| value)
    }

    pub(crate) fn has_seen(&self, memory: MemoryId, value: &Value) -> bool {
        self.memories[memory].has(std::slice::from_ref(value))
    }

    /// How many different values a `unique` has seen.
    pub(crate) fn seen(&self, memory: MemoryId) -> usize {
        self.memories[memory].size()
    }

    pub(crate) fn pool(&self, pool: PoolId) -> &[Value] {
        self.pools[pool].values()
    }

    /// How many nodes the graph that `list` is reading has.
    pub(crate) fn node_count(&self, list: ListId) -> u64 {
        self.graphs[list].nodes.map_or(0, |(_, count)| count)
    }
}
