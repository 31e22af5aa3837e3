//! Checking a spec's keys against the values of an input, as they arrive.
//!
//! [`Constraints`] never sees the input's bytes. Whoever walks the format, to read an input or to
//! build one, tells it where rules and lists begin and end, and collects the [`Violation`]s. For
//! `row = { x{2} }` the calls are:
//!
//! ```text
//! enter(row)
//!     begin_list
//!         begin_item, enter(x), leave(x, occurrence)
//!         begin_item, enter(x), leave(x, occurrence)
//!     end_list
//! leave(row, occurrence)
//! ```
//!
//! `rules` and `lists` take those calls. `bounds`, `checks`, `graph` and `polygon` check the keys.
//! `memory`, `seen`, `series` and `totals` hold what they remember. `machine` takes the place of
//! all those calls for the many plain items of a long list.

mod bounds;
mod checkpoint;
mod checks;
mod coverage;
mod graph;
mod lists;
pub(crate) mod machine;
mod memory;
mod nesting;
mod occurrence;
pub mod polygon;
mod rules;
mod seen;
mod series;
mod totals;
mod value_ref;
mod violation;
mod wording;

use std::collections::HashMap;

use index_vec::{Idx, IndexVec};

pub use coverage::{Coverage, Reach};
use graph::GraphState;
pub(crate) use graph::{Edge, PREFETCHED_EDGES};
pub(crate) use lists::ItemBounds;
use lists::ListState;
pub(crate) use memory::KeptValue;
use memory::{Memory, Pool};
pub use occurrence::Slot;
pub(crate) use occurrence::{Location, Occurrence, Span};
use polygon::PolygonState;
use seen::Seen;
use series::SeriesState;
pub(crate) use value_ref::ValueRef;
use violation::LastFault;
pub(crate) use violation::Violation;

use crate::spec::expr::{Failure, Loops, Value, Values};
use crate::spec::format::{
    Format, ListId, MemoryId, NodeId, PoolId, RuleId, SeriesId, TotalId, UseId, Variable,
};
use support::diagnostic::Diagnostic;

/// What is known of an input so far, and which keys it violates.
pub struct Constraints<'f> {
    format: &'f Format,
    purpose: Purpose,
    latest: IndexVec<RuleId, Latest>,
    /// What `prev(x)` reads.
    previous: IndexVec<RuleId, Slot>,
    totals: IndexVec<TotalId, Slot>,
    /// For `all`: where its condition first failed.
    first_exceptions: IndexVec<TotalId, Location>,
    /// Why a faulty total has no value. That is a fault only once a key needs it.
    undefined_totals: IndexVec<TotalId, Option<String>>,
    lists: IndexVec<ListId, ListState>,
    graphs: IndexVec<ListId, GraphState>,
    polygons: IndexVec<ListId, PolygonState>,
    memories: IndexVec<MemoryId, Memory>,
    pools: IndexVec<PoolId, Pool>,
    pub series: IndexVec<SeriesId, SeriesState>,
    loops: Loops,
    /// Of each recursive rule, and of all together.
    depths: IndexVec<UseId, u64>,
    nesting: u64,
    last_faults: HashMap<NodeId, LastFault>,
    pub coverage: Option<Coverage>,
    pub violations: Vec<Violation>,
    /// Set when the fault is the spec's: a key read a name that had no value.
    pub broken_spec: Option<Diagnostic>,
}

/// Why the format is being walked.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// A fault that only follows from an earlier one is left out.
    Reading,
    /// Every violation is reported, a faulty value counts as sound, and items may be taken back.
    Building,
}

/// The most recent value of a rule.
#[derive(Clone, Default)]
struct Latest {
    value: Slot,
    location: Location,
}

impl<'f> Constraints<'f> {
    /// Constraints for reading an input.
    pub fn new(format: &'f Format) -> Self {
        Self {
            format,
            purpose: Purpose::Reading,
            latest: defaults(format.rules.len()),
            previous: defaults(format.rules.len()),
            totals: defaults(format.totals.len()),
            lists: defaults(format.lists.len()),
            graphs: defaults(format.lists.len()),
            memories: defaults(format.memories.len()),
            pools: defaults(format.pools.len()),
            first_exceptions: defaults(format.totals.len()),
            undefined_totals: defaults(format.totals.len()),
            polygons: defaults(format.lists.len()),
            series: defaults(format.series.len()),
            loops: Loops::default(),
            depths: defaults(format.uses.len()),
            nesting: 0,
            last_faults: HashMap::new(),
            coverage: None,
            violations: Vec::new(),
            broken_spec: None,
        }
    }

    /// Constraints that report every violation, and go on as if the faulty value were sound.
    pub(crate) fn for_building(format: &'f Format) -> Self {
        Self {
            purpose: Purpose::Building,
            ..Self::new(format)
        }
    }

    pub(crate) fn loop_steps(&self) -> u64 {
        self.loops.steps()
    }

    #[inline]
    pub(crate) fn has_faults(&self) -> bool {
        !self.violations.is_empty() || self.broken_spec.is_some()
    }
}

impl Values<Variable> for Constraints<'_> {
    #[inline]
    fn value(&self, variable: &Variable) -> Result<Value, Failure<Variable>> {
        let slot = match *variable {
            Variable::Latest(rule) => &self.latest[rule].value,
            Variable::Previous(rule) => &self.previous[rule],
            Variable::Total(total) => &self.totals[total],
            Variable::Index(list) => return Ok(Value::Number(self.items(list).into())),
            Variable::Series(_) => &Slot::Faulty,
        };
        match slot {
            Slot::Value(value) => Ok(value.clone()),
            Slot::Faulty => Err(self.why_faulty(*variable)),
            Slot::Nothing => Err(Failure::Unset(*variable)),
        }
    }

    #[inline]
    fn element(&self, variable: &Variable, indices: &[i64]) -> Result<Value, Failure<Variable>> {
        let &Variable::Series(id) = variable else {
            return Err(Failure::Faulty);
        };
        let element = self.series[id].get(indices);
        element.ok_or_else(|| self.missing_element(id, indices))
    }

    #[inline]
    fn loops(&self) -> Option<&Loops> {
        Some(&self.loops)
    }
}

fn defaults<I: Idx, T: Default>(count: usize) -> IndexVec<I, T> {
    std::iter::repeat_with(T::default).take(count).collect()
}
