//! What building an input needs besides the checks: to see what keys remember, and to undo a try.

use index_vec::IndexVec;

use super::memory::MemoryCheckpoint;
use super::{Constraints, Slot};
use crate::spec::expr::Value;
use crate::spec::format::{ListId, MemoryId, PoolId, TotalId};

/// Everything that a retry does not overwrite by itself.
pub(crate) struct Checkpoint {
    totals: IndexVec<TotalId, Slot>,
    memories: Vec<MemoryCheckpoint>,
    pool_sizes: Vec<usize>,
    series_sizes: Vec<usize>,
}

impl Constraints<'_> {
    pub(crate) fn checkpoint(&self) -> Checkpoint {
        let memories = self.memories.iter().map(|memory| memory.checkpoint());
        let pool_sizes = self.pools.iter().map(|pool| pool.len());
        Checkpoint {
            totals: self.totals.clone(),
            memories: memories.collect(),
            pool_sizes: pool_sizes.collect(),
            series_sizes: self.series.iter().map(|series| series.len()).collect(),
        }
    }

    pub(crate) fn roll_back(&mut self, checkpoint: &Checkpoint) {
        self.totals.clone_from(&checkpoint.totals);
        for (memory, saved) in self.memories.iter_mut().zip(&checkpoint.memories) {
            memory.roll_back(saved);
        }
        for (pool, &size) in self.pools.iter_mut().zip(&checkpoint.pool_sizes) {
            pool.truncate(size);
        }
        for (series, &size) in self.series.iter_mut().zip(&checkpoint.series_sizes) {
            series.truncate(size);
        }
        for graph in &mut self.graphs {
            graph.is_faulty = false;
        }
        self.violations.clear();
    }

    /// The previous value of an `order`, or the first of a `same`.
    pub fn kept(&self, memory: MemoryId) -> Option<&Value> {
        self.memories[memory].kept.as_ref().map(|kept| &kept.value)
    }

    pub(crate) fn has_seen(&self, memory: MemoryId, value: &Value) -> bool {
        self.memories[memory].seen.has(&[value.into()])
    }

    /// How many different values a `unique` has seen.
    pub fn seen(&self, memory: MemoryId) -> usize {
        self.memories[memory].seen.len()
    }

    pub fn pool(&self, pool: PoolId) -> &[Value] {
        self.pools[pool].values()
    }

    pub(crate) fn is_in_pool(&self, pool: PoolId, value: &Value) -> bool {
        self.pools[pool].position(value.into()).is_some()
    }

    /// How many nodes the graph of `list` has.
    pub(crate) fn node_count(&self, list: ListId) -> u64 {
        self.graphs[list].nodes.map_or(0, |nodes| nodes.count)
    }
}
