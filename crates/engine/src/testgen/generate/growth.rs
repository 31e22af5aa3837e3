//! Making up a recursive part of an input, such as an expression, to a size that is chosen first.
//!
//! The size is in characters, or in whatever a `count(…)` that bounds it counts. Each part needs
//! some least size. What is *spare* beyond that is shared out among the parts that can nest, and a
//! part with none takes the quickest way out.
//!
//! [`NestBounds`] has the sizes that the keys allow, a [`Growth`] the size that was chosen, and
//! [`NestRoom`] what is left of that at one point.

use support::number::Number;

use super::analysis::{Analysis, Nest};
use super::budget;
use super::choices::Choices;
use super::context::Context;
use super::window::{Quantity, Window, as_count};
use crate::input::constraints::ItemBounds;
use crate::spec::expr::Comparison;
use crate::spec::format::{Format, Kind, List, MAX_NESTING, NodeId, TotalId, UNBOUNDED, UseId};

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
enum Branching {
    /// The first part takes all.
    Deep,
    /// One of the first few parts takes all.
    Comb,
    Balanced,
    Random,
    /// Each part takes a little.
    Flat,
}

/// The sizes that the keys allow the nest at `node`.
pub(super) struct NestBounds<'b> {
    node: NodeId,
    nest: &'b Nest<'b>,
    pub sizes: Quantity,
    /// The count that the sizes are in, unless they are in characters.
    total: Option<TotalId>,
}

impl<'b> NestBounds<'b> {
    pub(super) fn new(context: &Context<'_>, node: NodeId, nest: &'b Nest<'b>) -> Self {
        let by_length = context.own_length(node);
        let by_count = nest.count.as_ref().and_then(|count| {
            let room = context.headroom_by_all(count.total, &count.goals, node)?;
            let places = room.later.saturating_add(1);
            let least = room.needed() / places;
            let most = room
                .allowed()
                .map_or(UNBOUNDED, |most| most.div_ceil(places));
            let is_tighter = least == most || most < by_length.most / 2;
            is_tighter.then_some((Quantity { least, most }, Some(count.total)))
        });
        let (sizes, total) = by_count.unwrap_or((by_length, None));
        Self {
            node,
            nest,
            sizes,
            total,
        }
    }

    /// Allows only the sizes that lie just past these bounds.
    pub(super) fn exceed(&mut self) {
        self.sizes = Quantity::new(self.sizes.most + 1, self.sizes.most + LITTLE);
    }

    /// A growth of some allowed size, for a nest that begins at the offset `start`.
    pub(super) fn growth(
        &self,
        context: &Context<'_>,
        choices: &mut Choices,
        start: usize,
    ) -> Growth<'b> {
        use Branching::*;
        let Self {
            nest, sizes, total, ..
        } = *self;
        let spare = self.affordable(context, choices) - sizes.least;
        let unit = if total.is_some() {
            1
        } else {
            CHARACTERS_PER_VALUE
        };
        let units = choices.size(0, spare.div_ceil(unit));
        let has_depth = |&id: &UseId| context.format.uses[id].depth.is_some();
        let is_bounded = nest.recursive.iter().any(has_depth) || sizes.most < UNBOUNDED;
        let size = sizes.least + spare.min(units * unit);
        Growth {
            nest,
            count: total.map(|total| (total, count_so_far(context, total))),
            start,
            branching: *choices.choose(&[Deep, Comb, Balanced, Random, Random, Flat]),
            deepest: if is_bounded { MAX_NESTING } else { USUAL_DEPTH },
            size,
            wanted: size,
            limit: sizes.most,
        }
    }

    /// The greatest allowed size that keeps to the budget.
    pub(super) fn affordable(&self, context: &Context<'_>, choices: &mut Choices) -> u64 {
        let Quantity { least, most } = self.sizes;
        budget::affordable_length(context, choices, self.node, least, most)
    }
}

/// How large a nest that is being made up is to be, and the part of it that is being written.
#[derive(Clone, Copy)]
pub(super) struct Growth<'g> {
    nest: &'g Nest<'g>,
    /// The total that measures the nest and its value at the start, unless characters do.
    count: Option<(TotalId, u64)>,
    /// Where the nest begins in the input.
    start: usize,
    branching: Branching,
    deepest: u64,
    /// The size that the whole is to have.
    size: u64,
    /// The size that is wanted by the end of the part being written.
    wanted: u64,
    /// The size that must not be passed by then.
    limit: u64,
}

impl<'g> Growth<'g> {
    /// A growth that takes the quickest way out, from the offset `start`.
    pub(super) fn least(nest: &'g Nest<'g>, start: usize) -> Self {
        Self {
            nest,
            count: None,
            start,
            branching: Branching::Flat,
            deepest: MAX_NESTING,
            size: 0,
            wanted: 0,
            limit: UNBOUNDED,
        }
    }

    /// This growth, made to reach `size` by parts side by side.
    pub(super) fn flat(self, size: u64) -> Self {
        Self {
            branching: Branching::Flat,
            size,
            wanted: size,
            ..self
        }
    }

    /// This growth, made to reach `size` by going as deep as it can.
    pub(super) fn deep(self, size: u64) -> Self {
        Self {
            branching: Branching::Deep,
            deepest: MAX_NESTING,
            size,
            wanted: size,
            ..self
        }
    }

    /// The size of the nest, when the input has reached the offset `end`.
    pub(super) fn grown(self, context: &Context<'_>, end: usize) -> u64 {
        match self.count {
            Some((total, before)) => count_so_far(context, total).saturating_sub(before),
            None => (end - self.start) as u64,
        }
    }

    /// The room that is left at the offset `end`. The rule `too_deep` is to go past its `depth`.
    pub(super) fn room(
        self,
        context: &Context<'g>,
        end: usize,
        too_deep: Option<UseId>,
    ) -> NestRoom<'g> {
        let grown = self.grown(context, end);
        let is_stalled =
            self.count.is_some() && (end - self.start) as u64 / BYTES_PER_COUNT > self.size;
        let wanted = if is_stalled { 0 } else { self.wanted };
        NestRoom {
            analysis: context.analysis,
            growth: self,
            grown,
            left: wanted.saturating_sub(grown),
            too_deep,
        }
    }
}

fn count_so_far(context: &Context<'_>, total: TotalId) -> u64 {
    context.total(total).as_ref().map_or(0, as_count)
}

/// The room that a growth has at one point of the input.
pub(super) struct NestRoom<'r> {
    analysis: &'r Analysis<'r>,
    growth: Growth<'r>,
    /// The size of the nest so far.
    grown: u64,
    /// How much the part being written is still to add.
    left: u64,
    /// The rule that is to go one level past its `depth`, if any is.
    too_deep: Option<UseId>,
}

impl<'r> NestRoom<'r> {
    /// The growth of `node`, which the `rest` of its sequence follows.
    pub(super) fn share_of_part(
        &self,
        choices: &mut Choices,
        node: NodeId,
        rest: &[NodeId],
    ) -> Growth<'r> {
        let later = self.least(rest);
        let mut takes = self.left.saturating_sub(later);
        if self.analysis.has_recursion(node) {
            let own = self.least(&[node]);
            let nests = |&&other: &&NodeId| self.analysis.has_recursion(other);
            let parts = 1 + rest.iter().filter(nests).count() as u64;
            takes = own + self.share(choices, takes.saturating_sub(own), parts);
        }
        self.taking(takes, later)
    }

    /// The growth of the next item of a list that nests and has `done` items, unless it is to end.
    pub(super) fn share_of_item(
        &self,
        context: &Context<'_>,
        choices: &mut Choices,
        list: &List,
        bounds: ItemBounds,
        done: u64,
    ) -> Option<Growth<'r>> {
        let step = list.step(done);
        let due = bounds.min.saturating_sub(done + 1);
        let close = self.least(list.close.as_slice());
        let later = self
            .least(list.step(1))
            .saturating_mul(due)
            .saturating_add(close);
        let own = self.least(step);
        let room = self.left.saturating_sub(later);
        let has_room = || room >= own.max(1) && self.is_shallow_enough(context, step);
        if done >= bounds.max || (done >= bounds.min && !has_room()) {
            return None;
        }
        let is_balanced = self.growth.branching == Branching::Balanced;
        let expected = if done > 0 && is_balanced { 1 } else { 2 };
        let parts = (due + 1).max(expected).min(bounds.max - done);
        let takes = own + self.share(choices, room.saturating_sub(own), parts);
        Some(self.taking(takes, later))
    }

    /// What one of several parts takes of the `spare` size.
    fn share(&self, choices: &mut Choices, spare: u64, parts: u64) -> u64 {
        match self.growth.branching {
            _ if parts <= 1 => spare,
            Branching::Deep => spare,
            Branching::Comb => spare * choices.up_to(1),
            Branching::Balanced => spare / parts,
            Branching::Random => choices.up_to(spare.min(2 * spare / parts)),
            Branching::Flat => choices.up_to(spare.min(LITTLE)),
        }
    }

    /// The growth of a part that `takes` so much, and leaves at least `later` for the rest.
    fn taking(&self, takes: u64, later: u64) -> Growth<'r> {
        Growth {
            wanted: self.grown.saturating_add(takes),
            limit: self.growth.limit.saturating_sub(later),
            ..self.growth
        }
    }

    /// How much more the part being written can add before it passes its limit.
    fn most(&self) -> u64 {
        self.growth.limit.saturating_sub(self.grown)
    }

    /// The least that `nodes` add to the size.
    fn least(&self, nodes: &[NodeId]) -> u64 {
        match (self.growth.count, &self.growth.nest.count) {
            (Some(_), Some(count)) => nodes
                .iter()
                .map(|&node| count.least[node])
                .fold(0, u64::saturating_add),
            _ => self.analysis.format.shortest_of(nodes),
        }
    }

    /// Whether `nodes` can be written without going too deep.
    fn is_shallow_enough(&self, context: &Context<'_>, nodes: &[NodeId]) -> bool {
        let (format, constraints) = (context.format, &context.constraints);
        let may_call = |id: UseId| {
            let depth = format.uses[id].depth.unwrap_or(UNBOUNDED);
            constraints.nesting() < self.growth.deepest
                && (constraints.depth(id) < depth || self.too_deep == Some(id))
        };
        let can_do = |&node: &NodeId| can_do_with(format, node, &may_call);
        self.growth.nest.recursive.iter().all(|&id| may_call(id)) || nodes.iter().all(can_do)
    }

    /// The `alternatives` that suit the room that there is.
    pub(super) fn alternatives(
        &self,
        context: &Context<'_>,
        alternatives: &[NodeId],
    ) -> Vec<NodeId> {
        let least = |node: NodeId| self.least(&[node]);
        let nests = |node: NodeId| self.analysis.has_recursion(node);
        let length = |node: NodeId| context.format.nodes[node].shortest;
        let has_spare = alternatives.iter().any(|&node| least(node) < self.left);
        let fits = |node: NodeId| !nests(node) || (has_spare && least(node) <= self.left);
        let shortest = alternatives.iter().copied().map(length).min();
        let preferences: [&dyn Fn(NodeId) -> bool; 5] = [
            &|node| self.is_shallow_enough(context, &[node]),
            &|node| least(node) <= self.most(),
            &fits,
            &|node| nests(node) == has_spare,
            // With no room, only the shortest way is sure to end.
            &|node| fits(node) || Some(length(node)) == shortest,
        ];
        let mut suited = alternatives.to_vec();
        for is_preferred in preferences {
            if suited.iter().any(|&node| is_preferred(node)) {
                suited.retain(|&node| is_preferred(node));
            }
        }
        suited
    }

    /// The most items that a `list` with no recursion inside has room for.
    pub(super) fn most_items(&self, list: &List) -> u64 {
        LITTLE.min(self.left / self.least(list.step(1)).max(1))
    }

    /// Keeps the `allowed` lengths of the text at `node` to the room that there is.
    pub(super) fn narrow_text(&self, node: NodeId, allowed: &mut Quantity) {
        let possible = self.analysis.facts[node].lengths;
        let mut room = possible.least.saturating_add(2 * LITTLE);
        if self.growth.count.is_none() {
            room = room.min(self.most());
        }
        if room < allowed.most.min(possible.most) {
            allowed.most = room.max(allowed.least).max(possible.least);
        }
    }

    /// Keeps a number short enough, and the lists that it counts within the room that there is.
    pub(super) fn narrow_number(&self, context: &Context<'_>, node: NodeId, window: &mut Window) {
        let characters = self.most();
        if self.growth.count.is_none() && characters < 20 {
            let past = |digits: u64| Number::from(10u64.pow(digits as u32));
            window.prefer(Comparison::Less, &past(characters.max(1)));
            window.prefer(Comparison::Greater, &-&past(characters.saturating_sub(1)));
        }
        if !self.analysis.is_size(node) {
            return;
        }
        let governed = self.analysis.governed(node).iter();
        for id in governed.filter_map(|&list| context.format.as_list(list)) {
            let Quantity { least, most } = self.items_wanted(context, &context.format.lists[id]);
            window.prefer(Comparison::AtMost, &most.into());
            window.prefer(Comparison::AtLeast, &least.into());
        }
    }

    /// The fewest and most items for a list whose count is about to be written.
    fn items_wanted(&self, context: &Context<'_>, list: &List) -> Quantity {
        if !self.analysis.has_recursion(list.node) {
            return Quantity::new(0, self.most_items(list));
        }
        let step = list.step(1);
        if !self.is_shallow_enough(context, step) {
            return Quantity::new(0, 0);
        }
        let own_digit = u64::from(self.growth.count.is_none());
        let affordable = self.left.saturating_sub(own_digit) / self.least(step).max(1);
        let liked = match self.growth.branching {
            Branching::Deep => 1,
            Branching::Comb | Branching::Balanced => 2,
            Branching::Random => 4,
            Branching::Flat => affordable,
        };
        Quantity::new(affordable.min(1), affordable.min(liked))
    }
}

/// Whether `node` has a match that calls only the recursive rules that it `may_call`.
fn can_do_with(format: &Format, node: NodeId, may_call: &impl Fn(UseId) -> bool) -> bool {
    let mut parts = format
        .parts(node)
        .map(|part| can_do_with(format, part, may_call));
    match format.nodes[node].kind {
        Kind::Recursion(target) => format.as_use(target).is_some_and(may_call),
        Kind::List(id) if format.lists[id].min == 0 => true,
        Kind::Choice(_) => parts.any(|can| can),
        _ => parts.all(|can| can),
    }
}
