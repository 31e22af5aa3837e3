//! Narrowing a number by the comparisons that `assert` and `same` ask for.

use support::number::Number;

use crate::spec::expr::{Comparison, Expr, Interval, Operator, Term, Total, Value};
use crate::spec::format::{NodeId, TotalId, Variable};
use crate::testgen::generate::analysis::{Goal, Operand};
use crate::testgen::generate::context::{Aim, Context, Forecast};
use crate::testgen::generate::window::Window;

impl<'c> Context<'c> {
    /// Whether the number at `here` is the last that `goal` will see, and not just one of a list.
    pub(super) fn decides(&self, goal: &Goal<'_>, here: NodeId) -> bool {
        self.later_places(here, self.format.uses[goal.owner].node) == 0
    }

    pub(super) fn decided_goals(&self, here: NodeId) -> impl Iterator<Item = &'c Goal<'c>> {
        self.analysis.places[here]
            .goals
            .iter()
            .filter(move |goal| self.decides(goal, here))
    }

    pub(super) fn meets_goals(&self, here: NodeId, value: &Number) -> bool {
        self.decided_goals(here)
            .all(|goal| self.meets(goal, goal.comparison, here, value))
    }

    /// The values at the end of the goal's rule, unless it may be excused.
    fn forecast_for<'a>(
        &'a self,
        goal: &Goal<'_>,
        here: NodeId,
        value: Option<&'a Number>,
    ) -> Option<Forecast<'a>> {
        let end = self.format.nodes[self.format.uses[goal.owner].node].end;
        let forecast = self.forecast(here, value).until(end);
        let is_aimed = goal.only_if.is_none_or(|(total, wanted)| {
            matches!(self.aims[total], Some(Aim::Counts { grows, .. }) if grows == wanted)
        });
        let mut excuses = goal.unless.iter();
        let applies =
            is_aimed && excuses.all(|(excuse, outcome)| excuse.holds(&forecast) == Ok(!outcome));
        applies.then_some(forecast)
    }

    fn right_side(&self, goal: &Goal<'_>, forecast: &Forecast<'_>) -> Option<Value> {
        match goal.right {
            Operand::Expr(right) => right.value(forecast).ok(),
            Operand::First(memory) => self.constraints.kept(memory).cloned(),
            Operand::Share(total) => match &self.aims[total] {
                Some(Aim::AtMost(share)) => Some(Value::Number(share.clone())),
                _ => None,
            },
        }
    }

    /// The goal's right side, if the goal applies and that is a number known by now.
    fn bound(&self, goal: &Goal<'_>, here: NodeId) -> Option<Number> {
        let forecast = self.forecast_for(goal, here, None)?;
        self.right_side(goal, &forecast)?.number().cloned()
    }

    /// False only if the goal's sides are sure not to compare so.
    fn meets(&self, goal: &Goal<'_>, comparison: Comparison, here: NodeId, value: &Number) -> bool {
        let Some(forecast) = self.forecast_for(goal, here, Some(value)) else {
            return true;
        };
        match (goal.left.value(&forecast), self.right_side(goal, &forecast)) {
            (Ok(left), Some(right)) => comparison.holds(&left, &right),
            _ => true,
        }
    }

    pub(super) fn narrow_by_goal(&self, goal: &Goal<'_>, here: NodeId, window: &mut Window) {
        let is_own = |variable: &&Variable| self.analysis.is_own(here, variable);
        if !goal.left.variables().iter().any(is_own) || goal.comparison == Comparison::Unequal {
            return;
        }
        if goal.left.variable().is_some() && !goal.right_variables().iter().any(is_own) {
            if let Some(bound) = self.bound(goal, here) {
                window.keep(goal.comparison, &bound);
            }
            return;
        }
        let mut mentions = goal.left.variables();
        mentions.extend(goal.right_variables());
        let is_right_monotonic = match goal.right {
            Operand::Expr(right) => is_monotonic(right),
            _ => true,
        };
        let is_mentioned_once = mentions.into_iter().filter(is_own).count() == 1;
        let is_linear = match goal.right {
            Operand::Expr(right) => is_linear(goal.left, &is_own) && is_linear(right, &is_own),
            _ => is_linear(goal.left, &is_own),
        };
        // A product or a power of one name may turn round, at zero or wherever its sides cross.
        let is_one_way = is_mentioned_once && !window.low.is_negative();
        if !(is_linear || is_one_way && is_monotonic(goal.left) && is_right_monotonic) {
            return;
        }
        for half in halves(goal.comparison) {
            window.keep_where(|value| self.meets(goal, half, here, value));
        }
    }

    /// How much more `total` may grow in all, by one goal on it; and how many places follow `here`.
    pub(in crate::testgen::generate) fn room_in_total(
        &self,
        total: TotalId,
        goal: &Goal<'_>,
        here: NodeId,
        scale: u32,
    ) -> Option<(Interval, u64)> {
        let bound = self.bound(goal, here)?;
        let room = &bound - &self.total(total)?;
        let step = Number::scaled(1, scale);
        let (low, high) = match goal.comparison {
            Comparison::Unequal => return None,
            Comparison::Equal => (Some(room.clone()), Some(room)),
            Comparison::Less => (None, Some(&room.ceil(scale) - &step)),
            Comparison::AtMost => (None, Some(room)),
            Comparison::Greater => (Some(&room.floor(scale) + &step), None),
            Comparison::AtLeast => (Some(room), None),
        };
        let later = self.later_places(here, self.format.uses[goal.owner].node);
        Some((
            Interval {
                low,
                high,
                excludes_high: false,
            },
            later,
        ))
    }

    /// Narrows what this place adds to each total, given that later places have the same choice.
    pub(super) fn narrow_by_totals(&self, here: NodeId, window: &mut Window) {
        let goals = &self.analysis.places[here].total_goals;
        if goals.is_empty() {
            return;
        }
        let whole = window.clone();
        let is_same = |(_, goal): &(TotalId, Goal<'_>)| matches!(goal.right, Operand::First(_));
        let must_be_alike = self.is_cautious && goals.iter().any(is_same);
        for (total, goal) in goals {
            let kind = self.format.totals[*total].total;
            if matches!(kind, Total::Least | Total::Greatest) {
                if let Some(bound) = self.bound(goal, here) {
                    window.keep(comparison_for_each(kind, goal.comparison), &bound);
                }
                continue;
            }
            let Some((room, later)) = self.room_in_total(*total, goal, here, window.scale) else {
                continue;
            };
            let others = Number::from(later);
            if let Some(high) = &room.high {
                window.keep(Comparison::AtMost, &(high - &(&others * &whole.low)));
            }
            if let Some(low) = &room.low {
                window.keep(Comparison::AtLeast, &(low - &(&others * &whole.high)));
            }

            // Otherwise the first few would always use it all up.
            if (self.shares_evenly || must_be_alike)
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
}

/// Rounded down to so many decimal places, since an exact fraction is slow to work with.
fn quotient(dividend: &Number, divisor: u64, places: u32) -> Option<Number> {
    let step = Number::scaled(1, places);
    Some(&dividend.floor_divide(&(&step * &divisor.into()))? * &step)
}

/// The one-sided comparisons that make up this one.
pub(super) fn halves(comparison: Comparison) -> impl Iterator<Item = Comparison> {
    let halves = match comparison {
        Comparison::Equal => [Some(Comparison::AtMost), Some(Comparison::AtLeast)],
        Comparison::Unequal => [None, None],
        other => [Some(other), None],
    };
    halves.into_iter().flatten()
}

/// What a goal on the least or the greatest value asks of every value.
fn comparison_for_each(total: Total, comparison: Comparison) -> Comparison {
    match (total, comparison) {
        (Total::Greatest, Comparison::Less | Comparison::AtMost)
        | (Total::Least, Comparison::Greater | Comparison::AtLeast) => comparison,
        (Total::Greatest, Comparison::Equal) => Comparison::AtMost,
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
pub(super) fn is_monotonic(expr: &Expr<Variable>) -> bool {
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
