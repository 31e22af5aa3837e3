//! Estimating how large an input will be, so that its sizes stay within the plan's budget.
//!
//! A *weight* is about how many values and characters something comes to.

use num_integer::Roots;
use support::number::Number;

use super::analysis::{Goal, Operand};
use super::builder::Builder;
use super::context::{Context, Forecast, OPEN_LIST_GUESS, Unread};
use super::plan::{Cap, LOOP_STEPS, OPEN_VALUES};
use super::window::as_count;
use crate::spec::expr::Total;
use crate::spec::format::{Kind, Limits, ListId, NodeId, TotalId, UNBOUNDED};

impl Builder<'_> {
    /// The greatest length up to `most`, for what is at `node`, that keeps to the plan's budget.
    pub(super) fn within_budget(&mut self, node: NodeId, least: u64, most: u64) -> u64 {
        let budget = self.choices.plan.values;
        let is_open = most > UNBOUNDED / 4;
        let affordable = if is_open {
            budget.min(OPEN_VALUES) / self.context.weight_of_one(node, Unread::Greatest)
        } else {
            budget / self.context.weight_of_one(node, Unread::Unknown)
        };
        let affordable = affordable.max(2);
        let checkable = self
            .context
            .checkable_length(node, self.context.forecast(node, None));
        if !is_open && least < most && affordable.min(checkable) < most {
            self.cap = Some(if checkable < affordable {
                Cap::LoopSteps
            } else {
                Cap::Values
            });
        }
        most.min(affordable).min(checkable).max(least)
    }
}

impl Context<'_> {
    /// The weight, in the whole input, of what the number at `here` governs if it is `value`.
    pub(super) fn weight_if(&self, here: NodeId, value: &Number, unread: Unread) -> u64 {
        self.weight_in(here, value, unread, UNBOUNDED)
    }

    /// Whether a bound on a total, such as `sum(n) <= 10^5`, keeps the number at `here` from being
    /// large in every item.
    pub(super) fn shares_a_total(&self, here: NodeId) -> bool {
        let place = &self.analysis.places[here];
        let has_room = |(total, goal): &(TotalId, Goal<'_>)| {
            let room = self.room_in_total(*total, goal, here, 0);
            self.format.totals[*total].total == Total::Sum
                && room.is_some_and(|(room, _)| room.high.is_some())
        };
        let is_share = |goal: &Goal<'_>| matches!(goal.right, Operand::Share(total) if self.format.totals[total].total == Total::Sum && self.aims[total].is_some());
        place.total_goals.iter().any(has_room) || place.goals.iter().any(is_share)
    }

    /// As `weight_if`, but in no more than so many `items` of the lists around it.
    pub(super) fn weight_in(
        &self,
        here: NodeId,
        value: &Number,
        unread: Unread,
        items: u64,
    ) -> u64 {
        let forecast = self.forecast(here, Some(value)).taking_unread_as(unread);
        let mut greatest = 0;
        for &node in self.analysis.governed(here) {
            let node_range = self
                .format
                .as_list(node)
                .and_then(|list| self.analysis.node_range(list));
            let graph_nodes = expected(node_range, forecast.until(node)).unwrap_or(0);
            let weight = self.weight(node, forecast).max(graph_nodes);
            let around = self.repeats(here, forecast).max(1);
            let repeats = self.repeats(node, forecast);
            let repeats = if items < around {
                (repeats / around).max(1) * items
            } else {
                repeats
            };
            greatest = greatest.max(repeats.saturating_mul(weight));
        }
        greatest
    }

    /// The same for one item of the list about to be written, or one character of such a text.
    pub(super) fn weight_of_one(&self, node: NodeId, unread: Unread) -> u64 {
        let forecast = self.forecast(node, None).taking_unread_as(unread);
        let item = match self.format.as_list(node) {
            Some(list) => self.weight(self.format.item_node(list), forecast),
            None => 1,
        };
        self.repeats(node, forecast).saturating_mul(item).max(1)
    }

    /// Whether the lists that the number at `here` counts stay short enough for their asserts.
    pub(super) fn is_checkable(&self, here: NodeId, value: &Number) -> bool {
        let forecast = self.forecast(here, Some(value));
        self.analysis.governed(here).iter().all(|&node| {
            let length = self
                .format
                .as_list(node)
                .map(|list| self.expected_items(list, forecast));
            length.is_none_or(|length| length <= self.checkable_length(node, forecast))
        })
    }

    fn checkable_length(&self, node: NodeId, forecast: Forecast<'_>) -> u64 {
        let steps = || LOOP_STEPS / self.repeats(node, forecast).max(1);
        match self.analysis.places[node].loop_power {
            0 | 1 => UNBOUNDED,
            power => steps().nth_root(power).max(2),
        }
    }

    /// How often `node` is written in the whole input.
    fn repeats(&self, node: NodeId, forecast: Forecast<'_>) -> u64 {
        let length = |list: ListId| {
            let has_begun = self
                .format
                .subtree(self.format.lists[list].node)
                .contains(&forecast.here);
            if has_begun {
                self.lists[list].length
            } else {
                self.expected_items(list, forecast)
            }
        };
        self.format
            .lists_around(node)
            .map(length)
            .fold(1, u64::saturating_mul)
    }

    fn weight(&self, node: NodeId, forecast: Forecast<'_>) -> u64 {
        let format = self.format;
        let parts = || format.parts(node).map(|part| self.weight(part, forecast));
        let sum = || parts().fold(0, u64::saturating_add);
        match format.nodes[node].kind {
            Kind::Number(_) | Kind::Text(_) => 1,
            Kind::List(list) => self
                .expected_items(list, forecast)
                .saturating_mul(sum().max(1)),
            Kind::Rule(id) if format.uses[id].length.is_some() => {
                expected(format.uses[id].length.as_ref(), forecast.until(node)).unwrap_or(1)
            }
            Kind::Choice(_) => parts().max().unwrap_or(0),
            _ => sum(),
        }
    }

    pub(super) fn expected_items(&self, id: ListId, forecast: Forecast<'_>) -> u64 {
        let list = &self.format.lists[id];
        let guess = match forecast.unread {
            Unread::Greatest => OPEN_LIST_GUESS,
            Unread::Unknown => 1,
        };
        let count = expected(list.count.as_ref(), forecast.until(list.node));
        count.unwrap_or(guess).clamp(list.min, list.max)
    }
}

/// The end of `limits` that the forecast goes by.
fn expected(limits: Option<&Limits>, forecast: Forecast<'_>) -> Option<u64> {
    let interval = limits?.value.interval(&forecast).ok()?;
    let end = match forecast.unread {
        Unread::Greatest => interval.greatest(0),
        Unread::Unknown => interval.least(0),
    };
    Some(as_count(&end?))
}
