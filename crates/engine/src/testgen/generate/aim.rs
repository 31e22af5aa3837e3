//! Steering the totals of expressions, such as `count(x > 0) == k` or `distinct(name) <= 250`.
//!
//! Where a rule begins, each such total that it adds to may get an *aim*. The aim switches on the
//! goals that its expression comes down to, and the rule is written again if it misses.

use support::number::Number;

use super::analysis::Goal;
use super::builder::{Builder, Built, Fidelity};
use super::context::{Aim, Context};
use super::window::{as_count, needed};
use crate::spec::expr::{Interval, Total, Values};
use crate::spec::format::{NodeId, PoolId, TotalId, Use, Variable};

/// After so many failures, a rule keeps only the aims that it cannot do without.
const PATIENCE: u64 = 4;

impl Builder<'_> {
    pub(super) fn take_aims(&mut self, rule: &Use, has_model: bool) {
        let analysis = self.context.analysis;
        let is_free = self.violating.is_some() || self.fidelity == Fidelity::Verbatim;
        for &(total, _) in &rule.terms {
            let goals = analysis.places[rule.node].total_goals.iter();
            let goals = goals.filter(|(own, _)| *own == total && !(is_free && has_model));
            let goals = goals.map(|(_, goal)| goal);
            let room = self.context.room_by_all(total, goals, rule.node);
            self.context.aims[total] = room.and_then(|(room, later)| self.aim(total, room, later));
        }
    }

    fn aim(&mut self, total: TotalId, room: Interval, later: u64) -> Option<Aim> {
        let is_choosy = self.choices.is_random() && self.choices.failures < PATIENCE;
        let before = self.context.total(total);
        match self.format.totals[total].total {
            Total::Least => return None,
            Total::Greatest => return Some(Aim::AtMost(&room.high? + &before?)),
            Total::Sum if self.choices.is_random() => {
                return Some(Aim::AtMost(
                    room.high?.divide(&later.saturating_add(1).into())?,
                ));
            }
            Total::Sum => return None,
            Total::Count | Total::Distinct | Total::Exceptions => {}
        }
        let needed = needed(&room);
        let allowed = room.greatest(0).as_ref().map_or(u64::MAX, as_count);
        let grows = if needed > later || (is_choosy && self.choices.feeds_here(needed, later)) {
            true
        } else if allowed == 0
            || (is_choosy
                && !self
                    .choices
                    .feeds_here(allowed - needed.min(allowed), later))
        {
            false
        } else {
            return None;
        };
        let before = before?;
        // The first value is a new one, whatever it is.
        let is_forced =
            self.format.totals[total].total == Total::Distinct && before == Number::ZERO;
        (!is_forced).then_some(Aim::Counts { grows, before })
    }

    pub(super) fn check_aims(&self, rule: &Use) -> Built {
        for (total, term) in &rule.terms {
            if let Some(Aim::Counts { grows, before }) = &self.context.aims[*total]
                && self
                    .context
                    .total(*total)
                    .is_some_and(|now| (now != *before) != *grows)
            {
                return Err(format!("found no values that meet `{term}`"));
            }
        }
        Ok(())
    }
}

impl Context<'_> {
    pub(super) fn total(&self, total: TotalId) -> Option<Number> {
        self.constraints
            .value(&Variable::Total(total))
            .ok()?
            .number()
            .cloned()
    }

    /// How much `total` may grow by all of these `goals`, and how many places follow `here`.
    pub(super) fn room_by_all<'g>(
        &self,
        total: TotalId,
        goals: impl Iterator<Item = &'g Goal<'g>>,
        here: NodeId,
    ) -> Option<(Interval, u64)> {
        let rooms = goals.filter_map(|goal| self.room_in_total(total, goal, here, 0));
        rooms.reduce(|(one, later), (other, _)| {
            let room = Interval {
                low: one.low.max(other.low),
                high: one.high.into_iter().chain(other.high).min(),
                excludes_high: false,
            };
            (room, later)
        })
    }

    /// The pool of a `distinct` of the value at `node`, if that is not to grow here.
    pub(super) fn pool_to_repeat(&self, node: NodeId) -> Option<PoolId> {
        let total = self.distinct_total(node)?;
        let is_full = matches!(self.aims[total], Some(Aim::Counts { grows: false, .. }));
        self.format.totals[total].pool.filter(|_| is_full)
    }

    /// The `distinct` of the value at `node` alone.
    pub(super) fn distinct_total(&self, node: NodeId) -> Option<TotalId> {
        let mut terms = self.rules_of(node).flat_map(|rule| &rule.terms);
        let found = terms.find(|(total, term)| {
            let is_own = term
                .value
                .variable()
                .is_some_and(|variable| self.analysis.is_own(node, variable));
            is_own && self.format.totals[*total].total == Total::Distinct
        });
        found.map(|&(total, _)| total)
    }
}
