//! Making up a recursive part of an input, such as an expression, to a size that is chosen first.
//!
//! The size is in characters, or in whatever a `count(…)` that bounds it counts. Each part needs
//! some least size. What is *spare* beyond that is shared out among the parts that can nest, and a
//! part with none takes the quickest way out.

mod parts;
mod values;

use support::stack;

use super::analysis::Nest;
use super::builder::{Builder, Built, Excess, Model};
use super::nest::{Form, Growth};
use super::window::{as_count, needed};
use crate::spec::format::{Kind, MAX_NESTING, NodeId, TotalId, UNBOUNDED, UseId};

/// With no bound on size or depth, a program is not expected to go deeper.
const USUAL_DEPTH: u64 = 100;
/// About how many characters a value and its sign take.
const CHARACTERS_PER_VALUE: u64 = 6;
/// The most that is given to a part that is not to grow much.
const LITTLE: u64 = 8;
/// Where nesting adds nothing to a count, growth stops at so many bytes for each thing wanted.
const BYTES_PER_COUNT: u64 = 64;

/// The sizes that the keys allow a nest.
struct Sizes {
    least: u64,
    most: u64,
    total: Option<TotalId>,
}

impl<'b> Builder<'b> {
    pub(super) fn recursion(&mut self, target: NodeId, model: Model<'_>) -> Built {
        let level = self.context.constraints.descend(target, self.location());
        let mut outcome = self.check_violations();
        let Some(level) = level else {
            return outcome;
        };
        if outcome.is_ok() {
            let model = model.and_then(|model| model.children().next());
            outcome = stack::deeper(|| self.write(target, model));
        }
        self.context.constraints.ascend(level);
        outcome
    }

    /// Calls `write` for the rule or list at `node`, with a growth if a new nest begins there.
    #[inline]
    pub(super) fn perhaps_growing<'d>(
        &mut self,
        node: NodeId,
        model: Model<'d>,
        write: impl Fn(&mut Self, Model<'d>) -> Built,
    ) -> Built {
        let nest = self.context.analysis.places[node].nest.as_ref();
        let Some(nest) = nest.filter(|_| self.growth.is_none()) else {
            return write(self, model);
        };
        let must_be_too_deep = nest
            .recursive
            .iter()
            .any(|&id| self.is_due(Excess::Depth(id)));
        let must_be_too_long = self
            .format
            .as_use(node)
            .is_some_and(|id| self.is_due(Excess::Length(id)));
        if model.is_some() && !must_be_too_deep && !must_be_too_long {
            return write(self, model);
        }
        let mut sizes = self.sizes(node, nest);
        if must_be_too_long {
            if sizes.most >= self.choices.plan.values {
                return Err("the length is too great to go past".to_owned());
            }
            [sizes.least, sizes.most] = [sizes.most + 1, sizes.most + LITTLE];
        }
        self.with_retries(0, |this| {
            let mut growth = this.new_growth(node, nest, &sizes);
            if must_be_too_long {
                growth = Growth {
                    form: Form::Flat,
                    size: sizes.most,
                    wanted: sizes.most,
                    ..growth
                };
            } else if must_be_too_deep {
                let size = this.within_budget(node, sizes.least, sizes.most);
                growth = Growth {
                    form: Form::Deep,
                    deepest: MAX_NESTING,
                    size,
                    wanted: size,
                    ..growth
                };
            }
            this.growth = Some(growth);
            let outcome = write(this, None);
            let size = this.grown();
            this.growth = None;
            outcome?;
            if (sizes.least..=sizes.most).contains(&size) {
                return Ok(());
            }
            let name = this.format.written(node);
            Err(format!(
                "found no `{name}` of a size from {} to {}",
                sizes.least, sizes.most
            ))
        })
    }

    fn is_due(&self, excess: Excess) -> bool {
        self.violating
            .is_some_and(|violating| violating.excess == Some(excess) && !violating.has_violated)
    }

    fn sizes(&self, node: NodeId, nest: &Nest<'_>) -> Sizes {
        let context = &self.context;
        let length = self.format.as_use(node).map(|id| context.length_of(id));
        let by_length = Sizes {
            least: length.map_or(0, |length| length.least),
            most: length.and_then(|length| length.most).unwrap_or(UNBOUNDED),
            total: None,
        };
        let by_count = nest.count.as_ref().and_then(|count| {
            let (room, later) = context.room_by_all(count.total, count.goals.iter(), node)?;
            let places = later.saturating_add(1);
            Some(Sizes {
                least: needed(&room) / places,
                most: room
                    .greatest(0)
                    .map_or(UNBOUNDED, |most| as_count(&most).div_ceil(places)),
                total: Some(count.total),
            })
        });
        let is_tighter =
            |count: &Sizes| count.least == count.most || count.most < by_length.most / 2;
        by_count.filter(is_tighter).unwrap_or(by_length)
    }

    fn new_growth(&mut self, node: NodeId, nest: &'b Nest<'b>, sizes: &Sizes) -> Growth<'b> {
        use Form::*;
        let spare = self.within_budget(node, sizes.least, sizes.most) - sizes.least;
        let unit = if sizes.total.is_some() {
            1
        } else {
            CHARACTERS_PER_VALUE
        };
        let units = self.choices.size(0, spare.div_ceil(unit));
        let forms = [Deep, Comb, Balanced, Random, Random, Flat];
        let has_depth = nest
            .recursive
            .iter()
            .any(|&id| self.format.uses[id].depth.is_some());
        let is_bounded = has_depth || sizes.most < UNBOUNDED;
        let size = sizes.least + spare.min(units * unit);
        Growth {
            nest,
            count: sizes.total.map(|total| (total, self.count_so_far(total))),
            start: self.out.len(),
            form: forms[self.choices.up_to(forms.len() as u64 - 1) as usize],
            deepest: if is_bounded { MAX_NESTING } else { USUAL_DEPTH },
            size,
            wanted: size,
            limit: sizes.most,
        }
    }

    /// Whether `node` is inside a nest that a draft has, where the draft has nothing to say.
    #[inline]
    pub(super) fn is_gap_in_nest(&self, node: NodeId) -> bool {
        self.growth.is_none() && self.context.analysis.places[node].is_in_nest
    }

    pub(super) fn write_least(&mut self, node: NodeId) -> Built {
        let places = &self.context.analysis.places;
        let nest = self
            .format
            .ancestors(node)
            .find_map(|outer| places[outer].nest.as_ref());
        self.growth = Some(Growth {
            nest: nest.ok_or("a recursion is outside every nest")?,
            count: None,
            start: self.out.len(),
            form: Form::Flat,
            deepest: MAX_NESTING,
            size: 0,
            wanted: 0,
            limit: UNBOUNDED,
        });
        let outcome = self.write(node, None);
        self.growth = None;
        outcome
    }

    fn count_so_far(&self, total: TotalId) -> u64 {
        self.context.total(total).as_ref().map_or(0, as_count)
    }

    /// The size of the nest so far.
    fn grown(&self) -> u64 {
        match self.growth {
            Some(Growth {
                count: Some((total, before)),
                ..
            }) => self.count_so_far(total).saturating_sub(before),
            Some(growth) => (self.out.len() - growth.start) as u64,
            None => 0,
        }
    }

    /// How much the part being written is still to add.
    fn room(&self, growth: Growth<'_>) -> u64 {
        let bytes = (self.out.len() - growth.start) as u64;
        if growth.count.is_some() && bytes / BYTES_PER_COUNT > growth.size {
            return 0;
        }
        growth.wanted.saturating_sub(self.grown())
    }

    fn least(&self, growth: Growth<'_>, nodes: &[NodeId]) -> u64 {
        match (growth.count, &growth.nest.count) {
            (Some(_), Some(count)) => nodes
                .iter()
                .map(|&node| count.least[node])
                .fold(0, u64::saturating_add),
            _ => self.format.shortest_of(nodes),
        }
    }

    /// Whether `nodes` can be written without going too deep.
    fn is_shallow_enough(&self, growth: Growth<'_>, nodes: &[NodeId]) -> bool {
        let constraints = &self.context.constraints;
        let may_call = |id: UseId| {
            let depth = self.format.uses[id].depth.unwrap_or(UNBOUNDED);
            constraints.nesting() < growth.deepest
                && (constraints.depth(id) < depth || self.is_due(Excess::Depth(id)))
        };
        growth.nest.recursive.iter().all(|&id| may_call(id))
            || nodes.iter().all(|&node| self.can_do_with(node, &may_call))
    }

    fn can_do_with(&self, node: NodeId, may_call: &impl Fn(UseId) -> bool) -> bool {
        let format = self.format;
        let mut parts = format
            .parts(node)
            .map(|part| self.can_do_with(part, may_call));
        match format.nodes[node].kind {
            Kind::Recursion(target) => format.as_use(target).is_some_and(may_call),
            Kind::List(id) if format.lists[id].min == 0 => true,
            Kind::Choice(_) => parts.any(|can| can),
            _ => parts.all(|can| can),
        }
    }
}
