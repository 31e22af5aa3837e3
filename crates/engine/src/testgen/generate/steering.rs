//! Holding a number to the goals and clauses of `asserts`, before it is written.
//!
//! A comparison narrows the number's window where its sides only grow or only fall with the
//! number. Whatever cannot narrow a window is tested on each candidate instead. A test fails only
//! what is sure to be wrong, since a value that is not written yet may still put things right.

use support::number::Number;

use super::asserts::{Clause, Goal, RightSide, as_element};
use super::context::{Context, Forecast};
use super::window::Window;
use crate::spec::expr::{
    Bounds, Comparison, Counter, CounterId, Expr, Operator, Term, TotalKind, Value, Values,
};
use crate::spec::format::{NodeId, TotalId, Variable};

/// The most values of one counter that are gone through. The assert itself refuses a loop that is
/// too long.
const MAX_CASES: usize = 1 << 20;

/// Some counters, each held to one value.
type Pinned = Vec<(CounterId, i64)>;

/// The asserts, as they bear on the number that is about to be written `here`.
#[derive(Clone, Copy)]
pub(super) struct Steering<'s> {
    pub context: &'s Context<'s>,
    pub here: NodeId,
}

impl<'s> Steering<'s> {
    /// Whether the number is the last that `goal` will see, and not just one of a list.
    pub(super) fn decides(self, goal: &Goal<'_>) -> bool {
        self.context.later_places(self.here, goal.scope.start) == 0
    }

    pub(super) fn decided_goals(self) -> impl Iterator<Item = &'s Goal<'s>> {
        let goals = self.context.facts(self.here).goals.iter();
        goals.filter(move |goal| self.decides(goal))
    }

    /// Whether the number may be `value`. It may, unless some goal or clause is sure not to hold.
    pub(super) fn allows(self, value: &Number) -> bool {
        let Self { context, here } = self;
        let meets_goal = |goal: &Goal<'_>| self.meets(goal, goal.comparison, value);
        let meets_clause = |clause| {
            let forecast = context.forecast_of(clause, here).with_number(value);
            let mut holds = true;
            for_each_case(clause, &forecast, &mut || {
                holds = holds && open_conditions(clause, &forecast).next().is_some();
            });
            holds
        };
        self.decided_goals().all(meets_goal) && context.facts(here).clauses.iter().all(meets_clause)
    }

    /// Whether the goal's sides may compare so if the number is `value`.
    fn meets(self, goal: &Goal<'_>, comparison: Comparison, value: &Number) -> bool {
        let Some(forecast) = self.context.forecast_for(goal, self.here, Some(value)) else {
            return true;
        };
        let left = goal.left.value(&forecast);
        match (left, self.context.right_side(goal, &forecast)) {
            (Ok(left), Some(right)) => comparison.holds(&left, &right),
            _ => true,
        }
    }

    pub(super) fn narrow_by_goal(self, goal: &Goal<'_>, window: &mut Window) {
        let Self { context, here } = self;
        let is_own = |variable: &&Variable| context.analysis.is_own(here, variable);
        let on_left = goal.left.variables().into_iter().filter(is_own).count();
        if on_left == 0 || goal.comparison == Comparison::Unequal {
            return;
        }
        let on_right = goal.right_variables().into_iter().filter(is_own).count();
        if goal.left.variable().is_some() && on_right == 0 {
            if let Some(bound) = context.bound(goal, here) {
                window.keep(goal.comparison, &bound);
            }
            return;
        }
        // A product or a power of one name may turn round, at zero or wherever its sides cross.
        let is_one_way = on_left + on_right == 1 && !window.low.is_negative();
        let is_line = goal.sides().all(|side| is_linear(side, &is_own));
        if is_line || is_one_way && goal.sides().all(is_monotonic) {
            for half in halves(goal.comparison) {
                window.keep_where(|value| self.meets(goal, half, value));
            }
        }
    }

    /// Narrows what this place adds to each total, given that later places have the same choice.
    pub(super) fn narrow_by_totals(self, window: &mut Window) {
        let Self { context, here } = self;
        let goals = &context.facts(here).total_goals;
        if goals.is_empty() {
            return;
        }
        let whole = window.clone();
        let is_same = |(_, goal): &(TotalId, Goal<'_>)| matches!(goal.right, RightSide::First(_));
        let must_be_alike = context.is_cautious && goals.iter().any(is_same);
        for (total, goal) in goals {
            let kind = context.format.totals[*total].total;
            if matches!(kind, TotalKind::Least | TotalKind::Greatest) {
                if let Some(bound) = context.bound(goal, here) {
                    window.keep(comparison_for_each(kind, goal.comparison), &bound);
                }
                continue;
            }
            let Some(room) = context.headroom(*total, goal, here, window.scale) else {
                continue;
            };
            let (room, later) = (room.growth, room.later);
            let others = Number::from(later);
            if let Some(high) = &room.high {
                window.keep(Comparison::AtMost, &(high - &(&others * &whole.low)));
            }
            if let Some(low) = &room.low {
                window.keep(Comparison::AtLeast, &(low - &(&others * &whole.high)));
            }

            // Otherwise the first few would always use it all up.
            if (context.shares_evenly || must_be_alike)
                && !window.is_empty()
                && let Some(share) = room
                    .high
                    .and_then(|high| quotient(&high, later.saturating_add(1), window.scale + 3))
            {
                let most = if must_be_alike {
                    share
                } else {
                    &(&share + &share) - &whole.low
                };
                window.keep(Comparison::AtMost, &most.max(window.low.clone()));
            }
        }
    }

    pub(super) fn narrow_by_clauses(self, window: &mut Window) {
        let Self { context, here } = self;
        for clause in &context.facts(here).clauses {
            // With no value given, a forecast would take the previous item's.
            if clause
                .parts()
                .any(|part| context.analysis.names(part, here))
            {
                continue;
            }
            if clause.counters.len() > 1 && context.is_random && context.is_cautious {
                self.leave_room(window);
            }
            let forecast = context.forecast_of(clause, here);
            for_each_case(clause, &forecast, &mut || {
                let mut open = open_conditions(clause, &forecast);
                if let (Some(only), None) = (open.next(), open.next()) {
                    narrow_by_condition(only, forecast, window);
                }
            });
        }
    }

    /// Keeps the end of an interval near its start, or the first would leave no room for others.
    fn leave_room(self, window: &mut Window) {
        let Context { format, lists, .. } = self.context;
        let Some(list) = format.lists_around(self.here).next() else {
            return;
        };
        let ranges = self.context.analysis.ranges(self.here);
        let mut lows = ranges.filter_map(Bounds::low).flat_map(Expr::variables);
        if lows.any(|&variable| format.changes_within(variable, format.lists[list].node))
            && let Some(share) = (&window.high - &window.low).divide(&lists[list].length.into())
        {
            window.keep(Comparison::AtMost, &(&window.low + &share));
        }
    }
}

/// The conditions of `clause` that may yet hold, in the case that its counters are at.
pub(super) fn open_conditions<'a>(
    clause: &'a Clause<'_>,
    forecast: &'a Forecast<'_>,
) -> impl Iterator<Item = &'a Expr<Variable>> {
    let conditions = clause.conditions.iter().copied();
    conditions.filter(|condition| condition.holds(forecast) != Ok(false))
}

fn narrow_by_condition(condition: &Expr<Variable>, forecast: Forecast<'_>, window: &mut Window) {
    let Term::Apply(Operator::Compare(comparison), sides) = &condition.term else {
        return;
    };
    let (own, comparison, bound) = match (sides[0].value(&forecast), sides[1].value(&forecast)) {
        (Err(_), Ok(Value::Number(bound))) => (&sides[0], *comparison, bound),
        (Ok(Value::Number(bound)), Err(_)) => (&sides[1], comparison.mirrored(), bound),
        _ => return,
    };
    let at = |value: &Number| own.number(&forecast.with_number(value)).ok();
    if at(&window.low).is_none() {
        return;
    }
    if as_element(own).is_some() {
        window.keep(comparison, &bound);
    } else if is_monotonic(own) {
        for half in halves(comparison) {
            window.keep_where(|value| at(value).is_none_or(|own| half.holds(&own, &bound)));
        }
    }
}

/// Calls `visit` for each value of the counters at which `clause` looks at the forecast's
/// value.
pub(super) fn for_each_case(clause: &Clause<'_>, forecast: &Forecast<'_>, visit: &mut dyn FnMut()) {
    let Forecast { context, here, .. } = *forecast;
    let mut ways: Vec<Pinned> = Vec::new();
    let mut reach = 0;
    for part in clause.parts() {
        if context.analysis.names(part, here) {
            ways = vec![Pinned::new()];
            break;
        }
        let Some((series, indices)) = as_element(part) else {
            continue;
        };
        let next = context.constraints.series[series].next_indices();
        let next = &next[next.len() - indices.len()..];
        reach = next.iter().copied().fold(reach, i64::max);
        if context.is_next(here, series, next)
            && let Some(pinned) = pin(indices, next, forecast)
            && !ways.contains(&pinned)
        {
            ways.push(pinned);
        }
    }
    let indices = clause
        .parts()
        .filter_map(as_element)
        .flat_map(|(_, indices)| indices);
    let of_index = |index: &Expr<Variable>| match index.term {
        Term::Counter(id) if clause.counters.len() > 1 => Some(id),
        _ => None,
    };
    let reach = Reach {
        index: reach,
        counters: indices.filter_map(of_index).collect(),
    };
    for pinned in &ways {
        run_through(&clause.counters, pinned, &reach, forecast, visit);
    }
}

/// The values of the counters that make `indices` come to `wanted`, if each has one counter at most.
fn pin(indices: &[Expr<Variable>], wanted: &[i64], forecast: &Forecast<'_>) -> Option<Pinned> {
    let loops = forecast.loops()?;
    let mut pinned = Pinned::new();
    for (index, &wanted) in indices.iter().zip(wanted) {
        let counter = index.parts().into_iter().find_map(|part| match part.term {
            Term::Counter(id) => Some(id),
            _ => None,
        });
        let Some(id) = counter else {
            index.index(forecast).ok().filter(|&own| own == wanted)?;
            continue;
        };
        let at = |value: i64| loops.with(id, value, || index.index(forecast).ok());
        let slope = at(1)?.checked_sub(at(0)?)?;
        let value = wanted.checked_sub(at(0)?)?.checked_div(slope)?;
        let is_at_odds = pinned
            .iter()
            .any(|&(own, known)| own == id && known != value);
        if at(value)? != wanted || is_at_odds {
            return None;
        }
        pinned.push((id, value));
    }
    Some(pinned)
}

/// How far a clause can see.
struct Reach {
    /// The greatest index that has a value.
    index: i64,
    /// The counters of pairs that are indices. Beyond that index, they tell of nothing.
    counters: Vec<CounterId>,
}

/// Calls `visit` for each value of the `counters`. A counter whose last value is not known yet goes
/// up to the `reach`.
fn run_through(
    counters: &[Counter<'_, Variable>],
    pinned: &Pinned,
    reach: &Reach,
    forecast: &Forecast<'_>,
    visit: &mut dyn FnMut(),
) {
    let Some((counter, rest)) = counters.split_first() else {
        return visit();
    };
    let range = counter.range(forecast).or_else(|_| {
        counter
            .first
            .index(forecast)
            .map(|first| first..=reach.index)
    });
    let (Ok(mut range), Some(loops)) = (range, forecast.loops()) else {
        return;
    };
    if let Some(&(_, value)) = pinned.iter().find(|(id, _)| *id == counter.id) {
        range = value.max(*range.start())..=value.min(*range.end());
    } else if reach.counters.contains(&counter.id) {
        range = *range.start()..=reach.index.min(*range.end());
    }
    for value in range.take(MAX_CASES) {
        loops.look_ahead();
        loops.with(counter.id, value, || {
            run_through(rest, pinned, reach, forecast, visit)
        });
    }
}

/// The quotient rounded down to so many decimal places, since an exact fraction is slow to work
/// with.
fn quotient(dividend: &Number, divisor: u64, places: u32) -> Option<Number> {
    let step = Number::scaled(1, places);
    Some(&dividend.floor_divide(&(&step * &divisor.into()))? * &step)
}

/// The one-sided comparisons that make up `comparison`.
fn halves(comparison: Comparison) -> impl Iterator<Item = Comparison> {
    let halves = match comparison {
        Comparison::Equal => [Some(Comparison::AtMost), Some(Comparison::AtLeast)],
        Comparison::Unequal => [None, None],
        other => [Some(other), None],
    };
    halves.into_iter().flatten()
}

/// What a goal on the least or the greatest value asks of every value.
fn comparison_for_each(total: TotalKind, comparison: Comparison) -> Comparison {
    match (total, comparison) {
        (TotalKind::Greatest, Comparison::Less | Comparison::AtMost)
        | (TotalKind::Least, Comparison::Greater | Comparison::AtLeast) => comparison,
        (TotalKind::Greatest, Comparison::Equal) => Comparison::AtMost,
        (_, Comparison::Equal) => Comparison::AtLeast,
        _ => Comparison::Unequal,
    }
}

/// Whether an expression is a straight line in the variable that `is_own` picks.
fn is_linear(expr: &Expr<Variable>, is_own: &impl Fn(&&Variable) -> bool) -> bool {
    let is_fixed = |expr: &Expr<Variable>| !expr.variables().iter().any(is_own);
    let Term::Apply(operator, operands) = &expr.term else {
        return true;
    };
    let mut varying = operands.iter().filter(|operand| !is_fixed(operand));
    let keeps_line = match operator {
        Operator::Add | Operator::Subtract | Operator::Negate => true,
        Operator::Multiply => varying.clone().count() <= 1,
        Operator::Divide => is_fixed(&operands[1]),
        _ => is_fixed(expr),
    };
    keeps_line && varying.all(|operand| is_linear(operand, is_own))
}

/// Whether an expression only grows or only falls with each variable, as far as its operators tell.
fn is_monotonic(expr: &Expr<Variable>) -> bool {
    match &expr.term {
        Term::Apply(
            Operator::Remainder
            | Operator::Gcd
            | Operator::Abs
            | Operator::If
            | Operator::Character
            | Operator::Slice
            | Operator::Over(_),
            _,
        ) => false,
        Term::Apply(Operator::Element, indices) => indices[1..]
            .iter()
            .all(|index| index.variables().is_empty()),
        Term::Apply(_, operands) => operands.iter().all(is_monotonic),
        Term::Constant(_) | Term::Variable(_) | Term::Counter(_) => true,
    }
}
