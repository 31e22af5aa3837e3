//! Making up a recursive part of an input, such as an expression, to a size that is chosen first.
//!
//! The size is in characters, or in whatever a `count(…)` that bounds it counts. Each part needs
//! some least size. What is *spare* beyond that is shared out among the parts that can nest, and a
//! part with none takes the quickest way out.

use super::aim::needed;
use super::analysis::{Nest, Role};
use super::budget::as_count;
use super::builder::{Builder, Built, Excess, Model};
use super::window::Window;
use crate::input::constraints::ItemBounds;
use crate::spec::expr::Comparison;
use crate::spec::format::{Kind, ListId, MAX_NESTING, NodeId, TotalId, UNBOUNDED, UseId};
use crate::support::number::Number;
use crate::support::stack;

/// With no bound on size or depth, a program is not expected to go deeper.
const USUAL_DEPTH: u64 = 100;
/// About how many characters a value and its sign take.
const CHARACTERS_PER_VALUE: u64 = 6;
/// The most that is given to a part that is not to grow much.
const LITTLE: u64 = 8;
/// Where nesting adds nothing to a count, growth stops at so many bytes for each thing wanted.
const BYTES_PER_COUNT: u64 = 64;

/// How the spare size is shared out among parts side by side.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    /// The first takes all.
    Deep,
    /// One of the first few takes all.
    Comb,
    Balanced,
    Random,
    /// Each takes a little.
    Flat,
}

#[derive(Clone, Copy)]
pub(super) struct Growth<'g> {
    nest: &'g Nest<'g>,
    /// If it is not measured in characters: the total, and its value at the start.
    count: Option<(TotalId, u64)>,
    /// Where the nest begins in the input.
    start: usize,
    form: Form,
    deepest: u64,
    /// The size that the whole is to have.
    size: u64,
    /// The size that is wanted by the end of the part being written.
    wanted: u64,
    /// The size that must not be passed by then.
    limit: u64,
}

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
        let must_be_too_deep = nest.recursive.iter().any(|&id| self.is_to_be_too_deep(id));
        if model.is_some() && !must_be_too_deep {
            return write(self, model);
        }
        let sizes = self.sizes(node, nest);
        self.with_retries(0, |this| {
            let mut growth = this.new_growth(node, nest, &sizes);
            if must_be_too_deep {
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

    fn is_to_be_too_deep(&self, id: UseId) -> bool {
        self.violating.is_some_and(|violating| {
            violating.excess == Some(Excess::Depth(id)) && !violating.has_violated
        })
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
                && (constraints.depth(id) < depth || self.is_to_be_too_deep(id))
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

    /// What one of several parts takes of the `spare` size.
    fn share(&mut self, form: Form, spare: u64, parts: u64) -> u64 {
        match form {
            _ if parts <= 1 => spare,
            Form::Deep => spare,
            Form::Comb => spare * self.choices.up_to(1),
            Form::Balanced => spare / parts,
            Form::Random => self.choices.up_to(spare.min(2 * spare / parts)),
            Form::Flat => self.choices.up_to(spare.min(LITTLE)),
        }
    }

    /// Calls `write` for what is to take so much, and is to leave at least `later` for the rest.
    fn with_share(
        &mut self,
        growth: Growth<'b>,
        takes: u64,
        later: u64,
        write: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let wanted = self.grown().saturating_add(takes);
        let limit = growth.limit.saturating_sub(later);
        self.growth = Some(Growth {
            wanted,
            limit,
            ..growth
        });
        let outcome = write(self);
        self.growth = Some(growth);
        outcome
    }

    /// Writes `node`, which the `rest` of its sequence follows.
    #[inline]
    pub(super) fn write_before(
        &mut self,
        node: NodeId,
        rest: &[NodeId],
        model: Model<'_>,
    ) -> Built {
        let Some(growth) = self.growth else {
            return self.write(node, model);
        };
        let places = &self.context.analysis.places;
        let later = self.least(growth, rest);
        let mut takes = self.room(growth).saturating_sub(later);
        if places[node].has_recursion {
            let own = self.least(growth, &[node]);
            let others = rest
                .iter()
                .filter(|&&other| places[other].has_recursion)
                .count();
            takes = own + self.share(growth.form, takes.saturating_sub(own), 1 + others as u64);
        }
        self.with_share(growth, takes, later, |this| this.write(node, model))
    }

    /// Those that suit the room that there is. All of them, outside a growth.
    pub(super) fn alternatives_in_growth(&self, alternatives: &[NodeId]) -> Vec<NodeId> {
        let mut suited = alternatives.to_vec();
        let Some(growth) = self.growth else {
            return suited;
        };
        let places = &self.context.analysis.places;
        let least = |node: NodeId| self.least(growth, &[node]);
        let nests = |node: NodeId| places[node].has_recursion;
        let room = self.room(growth);
        let most = growth.limit.saturating_sub(self.grown());
        let has_spare = alternatives.iter().any(|&node| least(node) < room);
        let shortest = alternatives
            .iter()
            .map(|&node| self.format.nodes[node].shortest)
            .min();
        let preferences: [&dyn Fn(NodeId) -> bool; 5] = [
            &|node| self.is_shallow_enough(growth, &[node]),
            &|node| least(node) <= most,
            &|node| !nests(node) || (has_spare && least(node) <= room),
            &|node| nests(node) == has_spare,
            // With no room, only the shortest way is sure to end.
            &|node| {
                !nests(node)
                    || has_spare && least(node) <= room
                    || Some(self.format.nodes[node].shortest) == shortest
            },
        ];
        for is_preferred in preferences {
            if suited.iter().any(|&node| is_preferred(node)) {
                suited.retain(|&node| is_preferred(node));
            }
        }
        suited
    }

    /// Writes the items of a list that nests, for as long as there is room. Says how many.
    pub(super) fn grow_items(
        &mut self,
        growth: Growth<'b>,
        id: ListId,
        bounds: ItemBounds,
    ) -> Built<u64> {
        let list = &self.format.lists[id];
        let each = self.least(growth, list.step(1));
        let close = self.least(growth, list.close.as_slice());
        let mut done = 0;
        while done < bounds.max {
            let step = list.step(done);
            let due = bounds.min.saturating_sub(done + 1);
            let later = each.saturating_mul(due).saturating_add(close);
            let own = self.least(growth, step);
            let room = self.room(growth).saturating_sub(later);
            if done >= bounds.min && (room < own.max(1) || !self.is_shallow_enough(growth, step)) {
                break;
            }
            let expected = if done == 0 || growth.form != Form::Balanced {
                2
            } else {
                1
            };
            let parts = (due + 1).max(expected).min(bounds.max - done);
            let takes = own + self.share(growth.form, room.saturating_sub(own), parts);
            done += 1;
            self.context.lists[id].length = done;
            self.context.constraints.begin_item(id);
            self.with_share(growth, takes, later, |this| this.in_turn(step, |_| None))?;
        }
        Ok(done)
    }

    /// The most items that a list with no recursion inside has room for.
    pub(super) fn room_for_items(&self, id: ListId) -> u64 {
        let Some(growth) = self.growth else {
            return UNBOUNDED;
        };
        let each = self.least(growth, self.format.lists[id].step(1));
        LITTLE.min(self.room(growth) / each.max(1))
    }

    /// The most characters that the text at `node` has room for, if that is below `most`.
    pub(super) fn room_for_text(&self, node: NodeId, most: u64) -> Option<u64> {
        let growth = self.growth?;
        let own = self.context.analysis.places[node].lengths;
        let mut room = own.least.saturating_add(2 * LITTLE);
        if growth.count.is_none() {
            room = room.min(growth.limit.saturating_sub(self.grown()));
        }
        (room < most.min(own.most)).then_some(room)
    }

    /// Keeps a number short enough, and the lists that it counts within the room that there is.
    pub(super) fn narrow_by_growth(&self, node: NodeId, window: &mut Window) {
        let Some(growth) = self.growth else {
            return;
        };
        let mut prefer = |comparison: Comparison, bound: Number| {
            let mut narrower = window.clone();
            narrower.keep(comparison, &bound);
            if !narrower.is_empty() {
                *window = narrower;
            }
        };
        let characters = growth.limit.saturating_sub(self.grown());
        if growth.count.is_none() && characters < 20 {
            let past = |digits: u64| Number::from(10u64.pow(digits as u32));
            prefer(Comparison::Less, past(characters.max(1)));
            prefer(Comparison::Greater, -&past(characters.saturating_sub(1)));
        }
        if self.context.analysis.role(node) != Role::Size {
            return;
        }
        let governed = self.context.analysis.governed(node).iter();
        for id in governed.filter_map(|&list| self.format.as_list(list)) {
            let [least, most] = self.items_wanted(growth, id);
            prefer(Comparison::AtMost, most.into());
            prefer(Comparison::AtLeast, least.into());
        }
    }

    /// The fewest and most items for a list whose count is about to be written.
    fn items_wanted(&self, growth: Growth<'_>, id: ListId) -> [u64; 2] {
        let list = &self.format.lists[id];
        if !self.context.analysis.places[list.node].has_recursion {
            return [0, self.room_for_items(id)];
        }
        let step = list.step(1);
        if !self.is_shallow_enough(growth, step) {
            return [0, 0];
        }
        let affordable = self.room(growth).saturating_sub(1) / self.least(growth, step).max(1);
        let liked = match growth.form {
            Form::Deep => 1,
            Form::Comb | Form::Balanced => 2,
            Form::Random => 4,
            Form::Flat => affordable,
        };
        [affordable.min(1), affordable.min(liked)]
    }
}
