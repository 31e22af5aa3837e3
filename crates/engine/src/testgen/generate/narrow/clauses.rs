//! Holding a value to the clauses that look at it, as soon as their other values are known.

use support::number::Number;

use super::goals::{halves, is_monotonic};
use crate::spec::expr::{Comparison, Counter, CounterId, Expr, Operator, Term, Value, Values};
use crate::spec::format::{NodeId, Variable};
use crate::testgen::generate::analysis::{Clause, as_element};
use crate::testgen::generate::context::{Context, Forecast};
use crate::testgen::generate::window::Window;

type Formula = Expr<Variable>;
/// Some counters, each held to one value.
type Pinned = Vec<(CounterId, i64)>;

/// The assert itself refuses a loop that is too long, so none need be followed to its end.
const MAX_CASES: usize = 1 << 20;

impl Context<'_> {
    /// The values at the end of the clause's rule.
    pub(in crate::testgen::generate) fn forecast_of(
        &self,
        clause: &Clause<'_>,
        here: NodeId,
    ) -> Forecast<'_> {
        let end = self.format.nodes[self.format.uses[clause.owner].node].end;
        self.forecast(here, None).until(end)
    }

    /// Calls `visit` for each value of the counters at which `clause` looks at the value at `here`.
    pub(in crate::testgen::generate) fn for_each_case(
        &self,
        clause: &Clause<'_>,
        forecast: &Forecast<'_>,
        visit: &mut dyn FnMut(),
    ) {
        let here = forecast.here;
        let mut ways: Vec<Pinned> = Vec::new();
        let mut reach = 0;
        for part in clause.parts() {
            if part
                .variable()
                .is_some_and(|variable| self.analysis.is_own(here, variable))
            {
                ways = vec![Pinned::new()];
                break;
            }
            let Some((series, indices)) = as_element(part) else {
                continue;
            };
            let next = self.constraints.series[series].next_indices();
            let next = &next[next.len() - indices.len()..];
            reach = next.iter().copied().fold(reach, i64::max);
            if self.is_next(here, series, next)
                && let Some(pinned) = pin(indices, next, forecast)
                && !ways.contains(&pinned)
            {
                ways.push(pinned);
            }
        }
        for pinned in &ways {
            run_through(&clause.counters, pinned, reach, forecast, visit);
        }
    }

    /// False only if some clause is sure not to hold.
    pub(super) fn meets_clauses(&self, here: NodeId, value: &Number) -> bool {
        self.analysis.places[here].clauses.iter().all(|clause| {
            let forecast = self.forecast_of(clause, here).with_number(value);
            let mut holds = true;
            self.for_each_case(clause, &forecast, &mut || {
                holds = holds
                    && clause
                        .conditions
                        .iter()
                        .any(|own| own.holds(&forecast) != Ok(false));
            });
            holds
        })
    }

    pub(super) fn narrow_by_clauses(&self, here: NodeId, window: &mut Window) {
        for clause in &self.analysis.places[here].clauses {
            let names_own = |part: &Formula| {
                part.variable()
                    .is_some_and(|variable| self.analysis.is_own(here, variable))
            };
            // With no value given, a forecast would take the previous item's.
            if clause.parts().any(names_own) {
                continue;
            }
            if clause.counters.len() > 1 && self.is_random && self.is_cautious {
                self.leave_room(here, window);
            }
            let forecast = self.forecast_of(clause, here);
            self.for_each_case(clause, &forecast, &mut || {
                let mut open = clause
                    .conditions
                    .iter()
                    .filter(|own| own.holds(&forecast) != Ok(false));
                if let (Some(only), None) = (open.next(), open.next()) {
                    self.narrow_by_condition(only, forecast, window);
                }
            });
        }
    }

    /// The end of an interval stays near its start, or the first one would leave no room for others.
    fn leave_room(&self, here: NodeId, window: &mut Window) {
        let Some(list) = self.format.lists_around(here).next() else {
            return;
        };
        let ranges = self.rules_of(here).filter_map(|rule| rule.range.as_ref());
        let mut lows = ranges
            .filter_map(|range| range.value.low())
            .flat_map(Expr::variables);
        if lows.any(|&variable| {
            self.format
                .changes_within(variable, self.format.lists[list].node)
        }) && let Some(share) =
            (&window.high - &window.low).divide(&self.lists[list].length.into())
        {
            window.keep(Comparison::AtMost, &(&window.low + &share));
        }
    }

    fn narrow_by_condition(
        &self,
        condition: &Formula,
        forecast: Forecast<'_>,
        window: &mut Window,
    ) {
        let Term::Apply(Operator::Compare(comparison), sides) = &condition.term else {
            return;
        };
        let (own, comparison, bound) = match (sides[0].value(&forecast), sides[1].value(&forecast))
        {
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
}

/// The values of the counters that make `indices` come to `wanted`, if each has one counter at most.
fn pin(indices: &[Formula], wanted: &[i64], forecast: &Forecast<'_>) -> Option<Pinned> {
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

/// A counter whose last value is not known yet goes up to `reach`.
fn run_through(
    counters: &[Counter<'_, Variable>],
    pinned: &Pinned,
    reach: i64,
    forecast: &Forecast<'_>,
    visit: &mut dyn FnMut(),
) {
    let Some((counter, rest)) = counters.split_first() else {
        return visit();
    };
    let range = counter
        .range(forecast)
        .or_else(|_| counter.first.index(forecast).map(|first| first..=reach));
    let (Ok(mut range), Some(loops)) = (range, forecast.loops()) else {
        return;
    };
    if let Some(&(_, value)) = pinned.iter().find(|(id, _)| *id == counter.id) {
        range = value.max(*range.start())..=value.min(*range.end());
    }
    for value in range.take(MAX_CASES) {
        loops.with(counter.id, value, || {
            run_through(rest, pinned, reach, forecast, visit)
        });
    }
}
