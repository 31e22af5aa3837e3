//! Writing many items of a list in one loop, with the list's fast path.
//!
//! Rows and cells that no key relates are written in bulk. Any other item is written by running the
//! list's program, the same that the reader runs, on a [`TokenWriter`] that makes the tokens up.
//! The builder writes the first item, and whichever the fast path cannot.
//!
//! Where each value is to come from is worked out once for the list, as its [`Supply`]. What is
//! left for each item is done in machine words. The program checks every key, so a supply has only
//! to make a good guess.

use index_vec::IndexVec;
use support::number::{Number, POWERS_OF_TEN};

use super::analysis::{Analysis, NumberRole, text_around};
use super::choices::{Choices, TRIES};
use super::context::{Context, Headroom, ListPlan, Ordered, Unread, location_at};
use super::distribution::ValueSpan;
use super::narrow::Allowed;
use super::text::{Speller, characters_in};
use super::units::{push_start, push_units};
use super::window::{Quantity, Window, as_count};
use super::{Pick, budget};
use crate::input::constraints::machine::{Machine, State, Tokens};
use crate::input::constraints::{Constraints, PREFETCHED_EDGES};
use crate::input::read::{Fit, fit_in_prefix};
use crate::spec::expr::{TotalKind, Value};
use crate::spec::format::fast_path::{
    Branches, Carried, Cells, ClassRun, Distance, EntryTest, NumberRow, NumberSyntax, Register,
    RowField, Separator, StepProgram, StepToken, UNSET,
};
use crate::spec::format::{
    FastPath, Graph, Kind, ListId, MemoryId, NodeId, Nodes, NumberKind, PoolId, TotalId, UNBOUNDED,
};

/// The shortest list that is written by its program. A program takes a while to set up, and its
/// values come less near to what asserts allow.
const FEWEST_FOR_PROGRAM: u64 = 200;
/// The items after which the builder writes one, which may lie right at the bound of an assert.
const STRETCH: u64 = 1024;

/// Writes the later items of a `list` that has begun.
pub(super) struct FastWriter<'w, 'c> {
    pub context: &'w mut Context<'c>,
    pub choices: &'w mut Choices,
    pub out: &'w mut Vec<u8>,
    pub list: ListId,
}

impl<'c> FastWriter<'_, 'c> {
    /// Writes some of the `left` items, and says how many.
    pub(super) fn write(mut self, left: u64) -> u64 {
        let written = match &self.context.format.lists[self.list].fast_path {
            Some(FastPath::Row(row)) => self.write_rows(row, left),
            Some(FastPath::Cells(cells)) => self.write_cells(cells, left),
            Some(FastPath::Program(program))
                // Only the builder knows how deep a recursion is to go.
                if self.context.lists[self.list].length >= FEWEST_FOR_PROGRAM && program.subroutine.is_none() =>
            {
                // The last item must settle whatever the list as a whole is to meet.
                self.run_program(program, STRETCH.min(left - 1), left)
            }
            _ => None,
        };
        written.unwrap_or(0)
    }

    fn write_rows(&mut self, row: &NumberRow, count: u64) -> Option<u64> {
        let supplies = row.fields.iter().map(|field| self.field_supply(field));
        let supplies: Vec<Supply<'_>> = supplies.collect::<Option<_>>()?;
        for later in (0..count).rev() {
            push_separator(self.out, row.before);
            for (field, supply) in row.fields.iter().zip(&supplies) {
                let units = self.choices.usual_value(field.node, &supply.span, later);
                push_units(self.out, units, supply.scale, supply.least_places);
                push_separator(self.out, field.after);
            }
        }
        self.context.constraints.skip_items(self.list, count);
        Some(count)
    }

    fn field_supply(&self, &RowField { node, kind, .. }: &RowField) -> Option<Supply<'c>> {
        if self.context.analysis.role(node) != NumberRole::Value || kind == NumberKind::Scientific {
            return None;
        }
        let allowed = Allowed::new(self.context, node, kind);
        Supply::of_window(allowed, &allowed.free_window().ok()?)
    }

    fn write_cells(&mut self, cells: &Cells, count: u64) -> Option<u64> {
        let mut totals: Vec<TotalId> = cells.tallies.iter().map(|&(_, total)| total).collect();
        totals.sort_unstable();
        totals.dedup();
        let counted_by = |total: TotalId| -> Vec<u8> {
            let tallies = cells.tallies.iter().filter(|(_, own)| *own == total);
            tallies.map(|&(byte, _)| byte).collect()
        };
        let mut alphabet: Vec<u8> = (b' '..=b'~')
            .filter(|&byte| cells.class.contains(byte.into()))
            .collect();
        let mut rationed = Vec::new();
        for &total in &totals {
            if let Some(ration) = self.ration(total, count) {
                let bytes = counted_by(total);
                alphabet.retain(|byte| !bytes.contains(byte));
                rationed.extend((0..ration).map(|_| *self.choices.choose(&bytes)));
            }
        }
        if alphabet.is_empty() || rationed.len() as u64 > count {
            return None;
        }

        let node = self.context.format.lists[self.list].node;
        let span = ValueSpan::positions(alphabet.len());
        let start = self.out.len();
        let positions = (0..count)
            .rev()
            .map(|later| self.choices.usual_value(node, &span, later));
        self.out
            .extend(positions.map(|position| alphabet[position as usize]));
        let written = &mut self.out[start..];
        for (byte, position) in rationed.into_iter().zip(self.choices.positions(count)) {
            written[position as usize] = byte;
        }
        for &(byte, total) in &cells.tallies {
            let found = memchr::memchr_iter(byte, written).count();
            self.context.constraints.add_to_count(total, found as u64);
        }
        self.context.constraints.skip_items(self.list, count);
        Some(count)
    }

    /// How many of the next `count` cells are to add to `total`, unless any number may.
    fn ration(&mut self, total: TotalId, count: u64) -> Option<u64> {
        let context = &*self.context;
        let goals = context
            .facts(context.format.lists[self.list].node)
            .goals_on(total);
        let room = context.headroom_by_all(total, goals, context.format.item_node(self.list))?;
        let places = room.later.max(count);
        let needed = room.needed();
        let allowed = room.allowed().unwrap_or(places).min(places);
        if needed == 0 && allowed == places {
            return None;
        }
        let wanted = needed + self.choices.up_to(allowed.saturating_sub(needed));
        // Rounding at random gives each row its chance at a lone cell.
        let share = (u128::from(wanted) * u128::from(count)
            + u128::from(self.choices.up_to(places - 1)))
            / u128::from(places);
        Some((share as u64).max(needed.saturating_sub(places - count)))
    }

    fn run_program(&mut self, program: &StepProgram, most: u64, left: u64) -> Option<u64> {
        let (format, id) = (self.context.format, self.list);
        let supplies = self.supplies(program)?;
        let step = format.lists[id].step(1);
        let guards = step.iter().take_while(|&&node| format.is_lookahead(node));
        let guards = &step[..guards.count()];
        let context = &mut *self.context;
        let constraints = &mut context.constraints;
        let mut machine = Machine::load(program, id, constraints, 0, self.out.len())?;
        let earlier_failures = self.choices.failures;
        let mut writer = TokenWriter {
            analysis: context.analysis,
            choices: self.choices,
            out: self.out,
            list: id,
            plan: &context.lists[id],
            supplies: &supplies,
            later: left - 1,
            hint: None,
        };
        let mut done = 0;
        while done < most && writer.choices.failures < earlier_failures + TRIES {
            let start = writer.out.len();
            if done % PREFETCHED_EDGES as u64 == 0 {
                let coming = writer.plan.edges.get(writer.item()..).unwrap_or_default();
                constraints.prefetch_edges(id, &coming[..coming.len().min(PREFETCHED_EDGES)]);
            }
            machine.save(constraints);
            let is_sound = machine.run(&mut writer, constraints, 1, usize::MAX).is_ok()
                && (guards.is_empty()
                    || fit_in_prefix(format, guards, writer.out, start) != Fit::No)
                && machine.hand_over_pairs(1, constraints) == 1;
            if is_sound {
                done += 1;
                writer.later -= 1;
                writer.hint = None;
                writer.choices.failures = earlier_failures;
            } else {
                machine.restore(constraints);
                writer.out.truncate(start);
                writer.choices.failures += 1;
            }
        }
        self.choices.failures = earlier_failures;
        if done > 0 {
            machine.unload(constraints, self.out, location_at);
        }
        Some(done)
    }

    /// The supply of each value of an item, or `None` if the items take more foresight than that.
    fn supplies(&mut self, program: &StepProgram) -> Option<Supplies<'c>> {
        let format = self.context.format;
        let list = format.lists[self.list].node;
        let mut supplies = Supplies::new();
        supplies.resize_with(format.nodes[list].end.index(), || None);
        for node in format.subtree(list).skip(1) {
            if !self.suits_program(node) {
                return None;
            }
            supplies[node] = match format.nodes[node].kind {
                Kind::Number(kind) => Some(self.number_supply(program, node, kind)?),
                Kind::Text(_) => Some(self.text_supply(program, node)?),
                _ => None,
            };
        }
        Some(supplies)
    }

    fn suits_program(&self, node: NodeId) -> bool {
        let context = &*self.context;
        let (format, facts) = (context.format, context.facts(node));
        let is_suited = match format.nodes[node].kind {
            Kind::Lookahead { .. } => {
                format.nodes[node].parent == Some(format.lists[self.list].node)
                    || text_around(format, node).is_some()
            }
            Kind::List(inner) => {
                let forecast = context.forecast(format.lists[self.list].node, None);
                let items =
                    budget::expected_items(inner, forecast.taking_unread_as(Unread::Greatest));
                items < FEWEST_FOR_PROGRAM && format.lists[inner].memories.is_empty()
            }
            Kind::Number(_) => return facts.role != NumberRole::Size && facts.clauses.is_empty(),
            _ => facts.clauses.is_empty(),
        };
        is_suited
            && facts.total_goals.iter().all(|(total, goal)| {
                let room = context.headroom(*total, goal, node, 0);
                room.is_some_and(|room| self.takes_no_steering(node, *total, &room))
            })
    }

    /// Whether the program or a supply holds `total` to this `room`, or nothing needs to.
    fn takes_no_steering(&self, node: NodeId, total: TotalId, room: &Headroom) -> bool {
        let format = self.context.format;
        let mut inside = format.subtree(node);
        match format.totals[total].total {
            TotalKind::Exceptions => room.needed() == 0,
            TotalKind::Distinct
                if inside.any(|inner| self.context.distinct_total(inner) == Some(total)) =>
            {
                room.needed() == 0
            }
            TotalKind::Count | TotalKind::Distinct => {
                room.needed() == 0 && room.growth.high.is_none()
            }
            TotalKind::Sum | TotalKind::Least | TotalKind::Greatest => false,
        }
    }

    fn number_supply(
        &self,
        program: &StepProgram,
        node: NodeId,
        kind: NumberKind,
    ) -> Option<Supply<'c>> {
        let context = &*self.context;
        let is_padded = context
            .format
            .rules_of(node)
            .any(|rule| rule.length.is_some());
        if kind == NumberKind::Scientific || is_padded {
            return None;
        }
        let allowed = Allowed::new(context, node, kind);
        let window = allowed.window_for_list(self.list)?;
        let goals = context.facts(node).total_goals.iter();
        let sums = goals.map(|(total, goal)| {
            let room = context.headroom(*total, goal, node, 0)?;
            let so_far = context.total(*total)?;
            let is_direct = context.format.lists_around(node).next() == Some(self.list);
            let is_sum = context.format.totals[*total].total == TotalKind::Sum;
            let end = |end: Option<Number>| (&end? + &so_far).to_i64();
            (is_sum && is_direct && kind.is_whole()).then_some(BoundedSum {
                register: register_of(program, Carried::Total(*total))?,
                least: end(room.growth.least(0)),
                most: end(room.growth.greatest(0)),
                beyond: room.later - context.later_items(node),
            })
        });
        Some(Supply {
            origin: self.origin(program, node)?,
            sums: sums.collect::<Option<_>>()?,
            ..Supply::of_window(allowed, &window)?
        })
    }

    fn text_supply(&mut self, program: &StepProgram, node: NodeId) -> Option<Supply<'c>> {
        let most = budget::affordable_text(self.context, self.choices, node).most;
        Some(Supply {
            origin: self.origin(program, node)?,
            span: ValueSpan {
                high: i64::try_from(most).unwrap_or(i64::MAX),
                ..ValueSpan::positions(1)
            },
            scale: 0,
            least_places: 0,
            sums: Vec::new(),
        })
    }

    fn origin(&self, program: &StepProgram, node: NodeId) -> Option<ValueOrigin<'c>> {
        let context = &*self.context;
        let facts = context.facts(node);
        let plan = &context.lists[self.list];
        if let Some((_, axis)) = facts.axis
            && !plan.vertices.is_empty()
        {
            return Some(ValueOrigin::Coordinate(axis));
        }
        if let Some((list, graph, end)) = context.analysis.graph_end(node) {
            if list == self.list && !plan.edges.is_empty() {
                return Some(ValueOrigin::End(graph, end));
            }
            let child = &graph.ends[1 - end].value;
            if list != self.list
                || child.variable().is_some()
                || !matches!(graph.nodes, Nodes::Range(_))
            {
                return None;
            }
            let child = child.index(&context.constraints).ok()?;
            let last_child = child.checked_add_unsigned(context.later_items(node))?;
            let first = context.constraints.first_node(self.list);
            return Some(ValueOrigin::Parent { first, last_child });
        }
        if let Some(pool) = context.among(node) {
            return Some(ValueOrigin::Among(pool));
        }
        if let Some(order) = context.order(node) {
            let is_bounded_later = facts
                .goals
                .iter()
                .any(|goal| goal.scope.start < context.format.lists[self.list].node);
            let beyond = order.later.checked_sub(context.later_items(node))?;
            let previous = register_of(program, Carried::Reference(order.memory))?;
            return (!is_bounded_later).then_some(ValueOrigin::InOrder(order, previous, beyond));
        }
        let unique = || context.unique_memory(node).map(ValueOrigin::Unique);
        let limited = self.capped_pool(node).or_else(unique);
        Some(limited.unwrap_or(ValueOrigin::Free))
    }

    fn capped_pool(&self, node: NodeId) -> Option<ValueOrigin<'c>> {
        let context = &*self.context;
        let total = context.distinct_total(node)?;
        let rules = context.format.rules_of(node);
        let goals = rules.flat_map(|rule| context.facts(rule.node).goals_on(total));
        let room = context.headroom_by_all(total, goals, node)?;
        let most = as_count(&(&room.growth.greatest(0)? + &context.total(total)?));
        let pool = context.format.totals[total].pool?;
        Some(ValueOrigin::Distinct(pool, most))
    }
}

/// Where the fast path gets one number or text of each item.
struct Supply<'s> {
    origin: ValueOrigin<'s>,
    /// A number's values before its bounds are known, or a text's lengths.
    span: ValueSpan,
    scale: u32,
    least_places: u32,
    sums: Vec<BoundedSum>,
}

impl Supply<'_> {
    /// A supply of any number in `window`, if that fits machine words.
    fn of_window(allowed: Allowed<'_>, window: &Window) -> Option<Self> {
        Some(Self {
            origin: ValueOrigin::Free,
            span: allowed.span(window)?,
            scale: window.scale,
            least_places: allowed.context.decimals(allowed.node).least as u32,
            sums: Vec::new(),
        })
    }
}

#[derive(Clone, Copy)]
enum ValueOrigin<'o> {
    Free,
    Unique(MemoryId),
    /// The next in an order, with the register of the previous value, and how many more values
    /// follow beyond this list.
    InOrder(Ordered, Register, u64),
    Among(PoolId),
    /// Any value until the pool has so many values, and then one of those.
    Distinct(PoolId, u64),
    End(&'o Graph, usize),
    Coordinate(usize),
    /// A node that comes before the item's own. The last item's own node is `last_child`.
    Parent {
        first: i64,
        last_child: i64,
    },
}

/// A `sum(x)` that must end up within `least..=most`.
struct BoundedSum {
    register: Register,
    least: Option<i64>,
    most: Option<i64>,
    /// How many more values add to the sum beyond this list.
    beyond: u64,
}

/// The supply of each node that is a number or a text.
type Supplies<'s> = IndexVec<NodeId, Option<Supply<'s>>>;

fn register_of(program: &StepProgram, what: Carried) -> Option<Register> {
    let mut carried = program.carried.iter();
    carried
        .find(|(_, _, own)| *own == what)
        .map(|(slot, _, _)| slot.value)
}

/// Makes up the tokens that a program asks for, and writes them out.
struct TokenWriter<'w> {
    analysis: &'w Analysis<'w>,
    choices: &'w mut Choices,
    out: &'w mut Vec<u8>,
    list: ListId,
    plan: &'w ListPlan,
    supplies: &'w Supplies<'w>,
    /// How many items come after this one.
    later: u64,
    /// Two registers that the last try should have made equal, and their values.
    hint: Option<[(Register, i64); 2]>,
}

/// The least and the greatest value.
type WordRange = [i64; 2];

fn saturated(value: i128) -> i64 {
    value.clamp(-i128::from(i64::MAX), i64::MAX.into()) as i64
}

impl TokenWriter<'_> {
    /// This item's place in the plan.
    fn item(&self) -> usize {
        (self.plan.length - self.later - 1) as usize
    }

    /// The number of the node that the plan has at one `end` of this item's edge.
    #[inline]
    fn planned_end(&self, graph: &Graph, end: usize) -> Option<u64> {
        self.plan
            .end(self.item(), graph, end, self.choices.failures)
    }

    fn member<'c>(
        &mut self,
        pool: PoolId,
        node: NodeId,
        constraints: &'c Constraints<'_>,
    ) -> Option<&'c Value> {
        let values = constraints.pool(pool);
        values.get(self.choices.alternative(node, values.len(), self.later))
    }

    /// The value that `origin` takes from a pool, or `Some(None)` if it takes none.
    #[inline]
    fn pooled<'c>(
        &mut self,
        origin: ValueOrigin<'_>,
        node: NodeId,
        constraints: &'c Constraints<'_>,
    ) -> Option<Option<&'c Value>> {
        let value = match origin {
            ValueOrigin::Among(pool) => self.member(pool, node, constraints),
            ValueOrigin::Distinct(pool, most) => {
                let known = constraints.pool(pool).len() as u64;
                if known == 0
                    || self
                        .choices
                        .feeds_here(most.saturating_sub(known), self.later)
                {
                    return Some(None);
                }
                self.member(pool, node, constraints)
            }
            ValueOrigin::End(graph, end) => {
                let Nodes::Pool(pool) = graph.nodes else {
                    return Some(None);
                };
                constraints
                    .pool(pool)
                    .get(self.planned_end(graph, end)? as usize)
            }
            _ => return Some(None),
        };
        value.map(Some)
    }

    #[inline]
    fn draw(
        &mut self,
        node: NodeId,
        supply: &Supply<'_>,
        [low, high]: WordRange,
        state: State<'_>,
    ) -> Option<i64> {
        let constraints = state.constraints;
        let span = |low: i64, high: i64| (low <= high).then(|| supply.span.between(low, high));
        match supply.origin {
            ValueOrigin::Coordinate(axis) => {
                self.plan
                    .coordinate(self.item(), axis, self.choices.failures)
            }
            ValueOrigin::End(graph, end) => {
                let first = constraints.first_node(self.list);
                first.checked_add_unsigned(self.planned_end(graph, end)?)
            }
            ValueOrigin::Parent { first, last_child } => {
                let before_child = last_child - self.later as i64 - 1;
                let span = span(low.max(first), high.min(before_child))?;
                Some(self.choices.value(node, &span, self.later))
            }
            ValueOrigin::InOrder(order, previous, beyond) => {
                let order = Ordered {
                    later: self.later + beyond,
                    ..order
                };
                self.next_in_order(node, order, state.registers[previous], [low, high])
            }
            ValueOrigin::Unique(memory) if self.choices.failures > 0 && supply.scale == 0 => {
                let is_new =
                    |units: i64| !constraints.has_seen(memory, &Value::Number(Number::int(units)));
                self.choices.deal(memory, &span(low, high)?, is_new)
            }
            _ => Some(self.choices.value(node, &span(low, high)?, self.later)),
        }
    }

    /// The next value of an `order`, which leaves room for the later values.
    fn next_in_order(
        &mut self,
        node: NodeId,
        order: Ordered,
        previous: i64,
        [low, high]: WordRange,
    ) -> Option<i64> {
        let step = i64::from(order.is_strict());
        let room = step * order.later as i64;
        let previous = Some(previous).filter(|&previous| previous != UNSET);
        let [from, goal] = if order.is_ascending() {
            [
                previous.map_or(low, |previous| low.max(previous.saturating_add(step))),
                high.checked_sub(room)?,
            ]
        } else {
            [
                previous.map_or(high, |previous| high.min(previous.saturating_sub(step))),
                low.checked_add(room)?,
            ]
        };
        let has_room = from == goal || (from < goal) == order.is_ascending();
        has_room.then(|| self.choices.value_in_order(node, from, goal, order.later))
    }

    /// What leaves the later values, which have the same `ends`, a way to meet the sum's bounds.
    fn within_sum(&self, sum: &BoundedSum, ends: WordRange, state: State<'_>) -> WordRange {
        let [mut low, mut high] = ends.map(i128::from);
        let others = i128::from(self.later.saturating_add(sum.beyond).min(i64::MAX as u64));
        let room = |bound: i64| i128::from(bound) - i128::from(state.registers[sum.register]);
        if let Some(least) = sum.least {
            low = low.max(room(least) - others * high);
        }
        if let Some(most) = sum.most {
            high = high.min(room(most) - others * i128::from(ends[0]));
            if self.choices.shares_evenly {
                high = high.min(low.max(2 * room(most) / (others + 1) - i128::from(ends[0])));
            }
        }
        [low, high].map(saturated)
    }

    /// The value that the last try showed `register` should have.
    #[inline]
    fn hinted(&mut self, register: Register) -> Option<i64> {
        let pair = self.hint?;
        let own = pair.iter().position(|&(own, _)| own == register)?;
        self.hint = None;
        Some(pair[1 - own].1)
    }
}

impl Tokens for TokenWriter<'_> {
    fn bytes(&self) -> &[u8] {
        self.out
    }

    fn position(&self) -> usize {
        self.out.len()
    }

    fn line(&self) -> u64 {
        1
    }

    #[inline]
    fn literal(&mut self, literal: &Separator) -> Option<()> {
        push_separator(self.out, *literal);
        Some(())
    }

    #[inline]
    fn number(
        &mut self,
        token: &StepToken,
        notation: NumberSyntax,
        state: State<'_>,
    ) -> Option<i64> {
        let supply = self.supplies[token.node].as_ref()?;
        // Registers may have more decimal places than values are drawn with.
        let factor = POWERS_OF_TEN[notation.scale.checked_sub(supply.scale)? as usize];
        let bounds = state.bounds(token);
        let mut ends = [*bounds.start(), *bounds.end()];
        if factor > 1 {
            ends = [-(-ends[0]).div_euclid(factor), ends[1].div_euclid(factor)];
        }
        ends = [ends[0].max(supply.span.low), ends[1].min(supply.span.high)];
        for sum in &supply.sums {
            ends = self.within_sum(sum, ends, state);
        }

        let units = if let Some(hinted) = self.hinted(token.slot.value) {
            hinted / factor
        } else if let Some(value) = self.pooled(supply.origin, token.node, state.constraints)? {
            value.number()?.units(supply.scale)?
        } else if factor > 1 && matches!(supply.origin, ValueOrigin::InOrder(..)) {
            return None;
        } else {
            self.draw(token.node, supply, ends, state)?
        };
        push_units(self.out, units, supply.scale, supply.least_places);
        (ends[0]..=ends[1]).contains(&units).then(|| units * factor)
    }

    fn scientific(&mut self, _: &StepToken, _: [f64; 2]) -> Option<()> {
        None
    }

    fn text(&mut self, token: &StepToken, _: Option<&ClassRun>, state: State<'_>) -> Option<()> {
        let supply = self.supplies[token.node].as_ref()?;
        let bounds = state.bounds(token);
        if let Some(value) = self.pooled(supply.origin, token.node, state.constraints)? {
            let Value::Text(text) = value else {
                return None;
            };
            self.out.extend_from_slice(text);
            return bounds.contains(&(characters_in(text) as i64)).then_some(());
        }
        let least = (*bounds.start()).max(0);
        let most = supply.span.high.max(least).min(*bounds.end());
        let most = u64::try_from(most).ok()?;
        let is_open = *bounds.end() == i64::MAX;
        let allowed = Quantity::new(least as u64, if is_open { UNBOUNDED } else { most });
        let is_new = |word: &[u8]| match supply.origin {
            ValueOrigin::Unique(memory) => !state
                .constraints
                .has_seen(memory, &Value::Text(word.into())),
            _ => true,
        };
        let mut speller = Speller {
            analysis: self.analysis,
            choices: self.choices,
            out: self.out,
            later: self.later,
        };
        speller.text(token.node, allowed, is_new)
    }

    /// Writes no cells in bulk, so each is written as an item.
    fn cells(&mut self, _: &Cells, _: u64) -> usize {
        0
    }

    #[inline]
    fn choose(&mut self, branches: &Branches) -> Option<Distance> {
        let chosen =
            self.choices
                .alternative(branches.node, branches.alternatives.len(), self.later);
        let alternative = &branches.alternatives[chosen];
        push_separator(self.out, alternative.opening);
        Some(alternative.distance)
    }

    /// A guard is checked once its item is written.
    fn guard(&mut self, _: &EntryTest, _: bool) -> Option<()> {
        Some(())
    }

    fn has_next(&mut self, _: &EntryTest) -> Option<bool> {
        let is_greatest = self.choices.plan.pick == Pick::Greatest && self.choices.failures == 0;
        Some(is_greatest || !self.choices.one_in(3))
    }

    fn unequal(&mut self, sides: [(Register, i64); 2]) {
        self.hint = Some(sides);
    }
}

#[inline]
fn push_separator(out: &mut Vec<u8>, separator: Separator) {
    push_start(out, separator.word, separator.length.into());
}
