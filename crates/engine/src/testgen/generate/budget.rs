//! Estimating how large an input will be, so that its sizes stay within the plan's budget.
//!
//! A *weight* is about how many values and characters something comes to. An assert over every
//! pair of a list has a budget too, of the steps that its loops take.

use num_integer::Roots;
use support::number::Number;

use super::Size;
use super::asserts::{Goal, RightSide};
use super::choices::{Cap, Choices, LOOP_STEPS};
use super::context::{Context, Forecast, OPEN_LIST_GUESS, Unread};
use super::window::{Quantity, Window, as_count};
use crate::spec::expr::TotalKind;
use crate::spec::format::{KeyBounds, Kind, ListId, NodeId, TotalId, UNBOUNDED};

/// About how many values the lists with no upper bound hold between them, at most.
const OPEN_VALUES: u64 = 200_000;

/// The greatest length up to `most`, for the list or text at `node`, that keeps to the budget.
pub(super) fn affordable_length(
    context: &Context<'_>,
    choices: &mut Choices,
    node: NodeId,
    least: u64,
    most: u64,
) -> u64 {
    let is_open = most > UNBOUNDED / 4;
    let (budget, unread) = if is_open {
        (choices.plan.values.min(OPEN_VALUES), Unread::Greatest)
    } else {
        (choices.plan.values, Unread::Unknown)
    };
    let forecast = context.forecast(node, None);
    let affordable = (budget / weight_of_one(node, forecast.taking_unread_as(unread))).max(2);
    let checkable = checkable_items(node, forecast);
    if !is_open && least < most && affordable.min(checkable) < most {
        choices.cap = Some(if checkable < affordable {
            Cap::LoopSteps
        } else {
            Cap::Values
        });
    }
    most.min(affordable).min(checkable).max(least)
}

/// The lengths of the text at `node` that its keys allow, and that keep to the budget.
pub(super) fn affordable_text(
    context: &Context<'_>,
    choices: &mut Choices,
    node: NodeId,
) -> Quantity {
    let mut allowed = context.length(node);
    let Quantity { least, most } = allowed.intersection(context.facts(node).lengths);
    if allowed.limit() >= Some(least) {
        allowed.most = affordable_length(context, choices, node, least, most);
    }
    allowed
}

/// Narrows the size at `node` to the budget, of which so many bytes have been `written`.
pub(super) fn narrow_size(
    context: &Context<'_>,
    choices: &mut Choices,
    node: NodeId,
    written: u64,
    window: &mut Window,
) {
    let plan = choices.plan;
    let whole = window.clone();
    // One item may then take what the budget has left, since the others will be small.
    let shares = plan.size() == Size::Max && shares_a_total(context, node);
    let left = plan.values.saturating_sub(written / 2);
    window.keep_where(|value| {
        let forecast = context.forecast(node, Some(value));
        *value == whole.low
            || governed_weight(forecast, UNBOUNDED) <= plan.values
            || shares && governed_weight(forecast, 1) <= left
    });
    let affordable = window.high.clone();
    window.keep_where(|value| {
        *value == whole.low || is_checkable(context.forecast(node, Some(value)))
    });
    if window.high < whole.high {
        choices.cap = Some(if window.high < affordable {
            Cap::LoopSteps
        } else {
            Cap::Values
        });
    }
}

/// Narrows the size at `node`, which no key bounds from above.
pub(super) fn narrow_open_size(context: &Context<'_>, node: NodeId, window: &mut Window) {
    window.keep_where(|value| {
        let forecast = context
            .forecast(node, Some(value))
            .taking_unread_as(Unread::Greatest);
        *value <= Number::int(2) || governed_weight(forecast, UNBOUNDED) <= OPEN_VALUES
    });
}

/// Whether a bound on a total, such as `sum(n) <= 10^5`, keeps the number at `here` from being
/// large in every item.
fn shares_a_total(context: &Context<'_>, here: NodeId) -> bool {
    let is_sum = |total: TotalId| context.format.totals[total].total == TotalKind::Sum;
    let has_room = |(total, goal): &(TotalId, Goal<'_>)| {
        let room = context.headroom(*total, goal, here, 0);
        is_sum(*total) && room.is_some_and(|room| room.growth.high.is_some())
    };
    let is_share = |goal: &Goal<'_>| match goal.right {
        RightSide::Share(total) => is_sum(total) && context.aims[total].is_some(),
        _ => false,
    };
    let facts = context.facts(here);
    facts.total_goals.iter().any(has_room) || facts.goals.iter().any(is_share)
}

/// The weight of what the forecast's number governs, in up to so many `items` of the lists around it.
fn governed_weight(forecast: Forecast<'_>, items: u64) -> u64 {
    let analysis = forecast.context.analysis;
    let around = repeats(forecast.here, forecast).max(1);
    let weight_of = |&node: &NodeId| {
        let list = analysis.format.as_list(node);
        let node_range = list.and_then(|list| analysis.node_range(list));
        let graph_nodes = expected(node_range, forecast.until(node)).unwrap_or(0);
        let mut times = repeats(node, forecast);
        if items < around {
            times = (times / around).max(1) * items;
        }
        times.saturating_mul(weight(node, forecast).max(graph_nodes))
    };
    let governed = analysis.governed(forecast.here);
    governed.iter().map(weight_of).max().unwrap_or(0)
}

/// The weight, in the whole input, of one item of the list at `node` or one character of a text.
fn weight_of_one(node: NodeId, forecast: Forecast<'_>) -> u64 {
    let format = forecast.context.format;
    let item = format
        .as_list(node)
        .map_or(1, |list| weight(format.item_node(list), forecast));
    repeats(node, forecast).saturating_mul(item).max(1)
}

/// Whether the lists that the forecast's number counts stay short enough for their asserts.
fn is_checkable(forecast: Forecast<'_>) -> bool {
    let analysis = forecast.context.analysis;
    analysis.governed(forecast.here).iter().all(|&node| {
        let is_short = |list| expected_items(list, forecast) <= checkable_items(node, forecast);
        analysis.format.as_list(node).is_none_or(is_short)
    })
}

fn checkable_items(node: NodeId, forecast: Forecast<'_>) -> u64 {
    match forecast.context.facts(node).loop_power {
        0 | 1 => UNBOUNDED,
        power => checkable_length(power, LOOP_STEPS / repeats(node, forecast).max(1)),
    }
}

/// The longest list whose asserts keep to so many `steps`, if those grow with this `power` of its length.
pub(super) fn checkable_length(power: u32, steps: u64) -> u64 {
    match power {
        0 | 1 => UNBOUNDED,
        _ => steps.nth_root(power).max(2),
    }
}

/// How often `node` is written in the whole input.
fn repeats(node: NodeId, forecast: Forecast<'_>) -> u64 {
    let Context { format, lists, .. } = forecast.context;
    let length = |list: ListId| {
        if format.is_within(forecast.here, format.lists[list].node) {
            lists[list].length
        } else {
            expected_items(list, forecast)
        }
    };
    format
        .lists_around(node)
        .map(length)
        .fold(1, u64::saturating_mul)
}

fn weight(node: NodeId, forecast: Forecast<'_>) -> u64 {
    let format = forecast.context.format;
    let parts = || format.parts(node).map(|part| weight(part, forecast));
    let sum = || parts().fold(0, u64::saturating_add);
    match format.nodes[node].kind {
        Kind::Number(_) | Kind::Text(_) => 1,
        Kind::List(list) => expected_items(list, forecast).saturating_mul(sum().max(1)),
        Kind::Rule(id) if format.uses[id].length.is_some() => {
            expected(format.uses[id].length.as_ref(), forecast.until(node)).unwrap_or(1)
        }
        Kind::Choice(_) => parts().max().unwrap_or(0),
        _ => sum(),
    }
}

pub(super) fn expected_items(id: ListId, forecast: Forecast<'_>) -> u64 {
    let list = &forecast.context.format.lists[id];
    let guess = match forecast.unread {
        Unread::Greatest => OPEN_LIST_GUESS,
        Unread::Unknown => 1,
    };
    let count = expected(list.count.as_ref(), forecast.until(list.node));
    count.unwrap_or(guess).clamp(list.min, list.max)
}

/// The end of `limits` that the forecast goes by.
fn expected(limits: Option<&KeyBounds>, forecast: Forecast<'_>) -> Option<u64> {
    let interval = limits?.value.interval(&forecast).ok()?;
    let end = match forecast.unread {
        Unread::Greatest => interval.greatest(0),
        Unread::Unknown => interval.least(0),
    };
    Some(as_count(&end?))
}
