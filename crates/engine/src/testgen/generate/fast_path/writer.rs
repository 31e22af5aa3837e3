//! The tokens of a program, made up and written out. The program checks them as it would any input.

use support::number::{Number, POWERS_OF_TEN};

use super::push_separator;
use super::source::{BoundedSum, Origin, Source, Sources};
use crate::input::constraints::Constraints;
use crate::input::constraints::machine::{State, Tokens};
use crate::spec::expr::{Comparison, Value};
use crate::spec::format::fast_path::{
    Branches, Cells, Distance, Notation, Register, Run, Separator, Test, Token, UNSET,
};
use crate::spec::format::{ListId, NodeId, Nodes, PoolId};
use crate::testgen::generate::analysis::Analysis;
use crate::testgen::generate::choices::Choices;
use crate::testgen::generate::context::{ListState, Ordered, Quantity};
use crate::testgen::generate::plan::Pick;
use crate::testgen::generate::shapes::{PLANNED_TRIES, end_after};
use crate::testgen::generate::spell::{Speller, characters_in};
use crate::testgen::generate::units::push_units;

pub(super) struct Writer<'w> {
    pub analysis: &'w Analysis<'w>,
    pub choices: &'w mut Choices,
    pub out: &'w mut Vec<u8>,
    pub list: ListId,
    pub plan: &'w ListState,
    pub sources: &'w Sources<'w>,
    /// How many items come after this one.
    pub later: u64,
    /// Two registers that the last try should have made equal, and their values.
    pub hint: Option<[(Register, i64); 2]>,
}

/// The least and the greatest value.
type Ends = [i64; 2];

fn saturated(value: i128) -> i64 {
    value.clamp(-i128::from(i64::MAX), i64::MAX.into()) as i64
}

impl Writer<'_> {
    /// This item's place in the plan.
    fn item(&self) -> Option<usize> {
        (self.choices.failures < PLANNED_TRIES)
            .then(|| (self.plan.length - self.later - 1) as usize)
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
        origin: Origin<'_>,
        node: NodeId,
        constraints: &'c Constraints<'_>,
    ) -> Option<Option<&'c Value>> {
        let value = match origin {
            Origin::Among(pool) => self.member(pool, node, constraints),
            Origin::Distinct(pool, most) => {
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
            Origin::End(graph, end) => {
                let Nodes::Pool(pool) = graph.nodes else {
                    return Some(None);
                };
                let end = end_after(self.choices.failures, graph, end);
                constraints
                    .pool(pool)
                    .get(self.plan.edges[self.item()?][end] as usize)
            }
            _ => return Some(None),
        };
        value.map(Some)
    }

    #[inline]
    fn draw(
        &mut self,
        node: NodeId,
        source: &Source<'_>,
        [low, high]: Ends,
        state: State<'_>,
    ) -> Option<i64> {
        let constraints = state.constraints;
        let span = |low: i64, high: i64| (low <= high).then(|| source.span.between(low, high));
        match source.origin {
            Origin::Coordinate(axis) => Some(self.plan.outline.vertices[self.item()?][axis]),
            Origin::End(graph, end) => {
                let number =
                    self.plan.edges[self.item()?][end_after(self.choices.failures, graph, end)];
                constraints
                    .first_node(self.list)
                    .checked_add_unsigned(number)
            }
            Origin::Parent { first, last_child } => {
                let before_child = last_child - self.later as i64 - 1;
                Some(self.choices.value(
                    node,
                    &span(low.max(first), high.min(before_child))?,
                    self.later,
                ))
            }
            Origin::InOrder(order, previous, beyond) => {
                let order = Ordered {
                    later: self.later + beyond,
                    ..order
                };
                self.next_in_order(node, order, state.registers[previous], [low, high])
            }
            Origin::Unique(memory) if self.choices.failures > 0 && source.scale == 0 => {
                let is_new =
                    |units: i64| !constraints.has_seen(memory, &Value::Number(Number::int(units)));
                self.choices.deal(memory, &span(low, high)?, is_new)
            }
            _ => Some(self.choices.value(node, &span(low, high)?, self.later)),
        }
    }

    /// Leaves room for the later values.
    fn next_in_order(
        &mut self,
        node: NodeId,
        order: Ordered,
        previous: i64,
        [low, high]: Ends,
    ) -> Option<i64> {
        let step = i64::from(matches!(order.step, Comparison::Less | Comparison::Greater));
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
    fn within_sum(&self, sum: &BoundedSum, ends: Ends, state: State<'_>) -> Ends {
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

impl Tokens for Writer<'_> {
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
    fn number(&mut self, token: &Token, notation: Notation, state: State<'_>) -> Option<i64> {
        let source = self.sources[token.node].as_ref()?;
        // Registers may have more decimal places than values are drawn with.
        let factor = POWERS_OF_TEN[notation.scale.checked_sub(source.scale)? as usize];
        let bounds = state.bounds(token);
        let mut ends = [*bounds.start(), *bounds.end()];
        if factor > 1 {
            ends = [-(-ends[0]).div_euclid(factor), ends[1].div_euclid(factor)];
        }
        ends = [ends[0].max(source.span.low), ends[1].min(source.span.high)];
        for sum in &source.sums {
            ends = self.within_sum(sum, ends, state);
        }

        let units = if let Some(hinted) = self.hinted(token.slot.value) {
            hinted / factor
        } else if let Some(value) = self.pooled(source.origin, token.node, state.constraints)? {
            value.number()?.units(source.scale)?
        } else if factor > 1 && matches!(source.origin, Origin::InOrder(..)) {
            return None;
        } else {
            self.draw(token.node, source, ends, state)?
        };
        push_units(self.out, units, source.scale, source.least_places);
        (ends[0]..=ends[1]).contains(&units).then(|| units * factor)
    }

    fn scientific(&mut self, _: &Token, _: [f64; 2]) -> Option<()> {
        None
    }

    fn text(&mut self, token: &Token, _: Option<&Run>, state: State<'_>) -> Option<()> {
        let source = self.sources[token.node].as_ref()?;
        let bounds = state.bounds(token);
        if let Some(value) = self.pooled(source.origin, token.node, state.constraints)? {
            let Value::Text(text) = value else {
                return None;
            };
            self.out.extend_from_slice(text);
            return bounds.contains(&(characters_in(text) as i64)).then_some(());
        }
        let least = (*bounds.start()).max(0);
        let most = source.span.high.max(least).min(*bounds.end());
        let allowed = Quantity {
            least: least as u64,
            most: (*bounds.end() < i64::MAX).then_some(u64::try_from(most).ok()?),
        };
        let is_new = |word: &[u8]| match source.origin {
            Origin::Unique(memory) => !state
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

    /// None in bulk, so each is written as an item.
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
    fn guard(&mut self, _: &Test, _: bool) -> Option<()> {
        Some(())
    }

    fn has_next(&mut self, _: &Test) -> Option<bool> {
        let is_greatest = self.choices.plan.pick == Pick::Greatest && self.choices.failures == 0;
        Some(is_greatest || !self.choices.one_in(3))
    }

    fn unequal(&mut self, sides: [(Register, i64); 2]) {
        self.hint = Some(sides);
    }
}
