//! What happens when a rule begins and ends: its keys are checked, and its value is stored.

use super::{Constraints, Latest, Location, Occurrence, Slot};
use crate::spec::expr::{Total, Value};
use crate::spec::format::{Check, NodeId, TotalId, UseId};
use crate::support::number::Number;

impl Constraints<'_> {
    /// Resets the totals that are taken over a rule that is about to begin.
    #[inline]
    pub(crate) fn enter(&mut self, id: UseId) {
        for &total in &self.format.uses[id].resets {
            self.totals[total] = match self.format.totals[total].total {
                Total::Sum | Total::Count => Slot::Value(Value::Number(Number::ZERO)),
                Total::Least | Total::Greatest => Slot::Nothing,
            };
        }
    }

    /// Checks and stores a rule that has just ended. A value that is out of bounds becomes faulty.
    #[inline(always)]
    pub(crate) fn leave(&mut self, id: UseId, occurrence: &mut Occurrence) {
        let rule = &self.format.uses[id];
        if let Some(range) = &rule.range
            && !occurrence.is_in_range
        {
            self.check_range(id, range, occurrence);
        }
        if let Some(length) = &rule.length {
            self.check_length(id, length, occurrence);
        }
        // These two say what the value must be, so they come before it counts as read.
        let is_early = |check: &&Check| matches!(check, Check::Equals(_) | Check::Among(_));
        let early = rule.checks.iter().take_while(is_early).count();
        for check in &rule.checks[..early] {
            self.check(id, check, occurrence);
        }
        self.store(id, &occurrence.value, occurrence.location);
        for check in &rule.checks[early..] {
            self.check(id, check, occurrence);
        }
    }

    /// Gives up on every value inside `node`, since some could not be read.
    pub(crate) fn mark_faulty(&mut self, node: NodeId, location: Location) {
        let format = self.format;
        for id in format.uses_within(node) {
            self.store(id, &Slot::Faulty, location);
            for &total in &format.uses[id].feeds {
                self.totals[total] = Slot::Faulty;
            }
            if let Some(list) = format.list_of(id) {
                self.graphs[list].is_faulty = true;
            }
        }
    }

    /// Puts a value wherever later keys will look for it.
    #[inline(always)]
    fn store(&mut self, id: UseId, value: &Slot, location: Location) {
        let rule = &self.format.uses[id];
        if let Some(name) = rule.rule
            && rule.is_stored
        {
            self.latest[name] = Latest {
                value: value.clone(),
                location,
            };
        }
        for &total in &rule.feeds {
            self.add_to_total(total, value);
        }
        for &pool in &rule.pools {
            self.pools[pool].add(value);
        }
    }

    fn add_to_total(&mut self, id: TotalId, value: &Slot) {
        let kind = self.format.totals[id].total;
        let total = match (kind, &self.totals[id], value.number()) {
            (Total::Count, ..) => return self.add_to_count(id, 1),
            (Total::Sum, Slot::Value(Value::Number(sum)), Some(number)) => sum + number,
            (Total::Least, Slot::Value(Value::Number(least)), Some(number)) => {
                least.min(number).clone()
            }
            (Total::Greatest, Slot::Value(Value::Number(greatest)), Some(number)) => {
                greatest.max(number).clone()
            }
            (_, Slot::Nothing, Some(first)) => first.clone(),
            _ => {
                self.totals[id] = Slot::Faulty;
                return;
            }
        };
        self.totals[id] = Slot::Value(Value::Number(total));
    }

    pub(crate) fn add_to_count(&mut self, id: TotalId, more: u64) {
        if let Slot::Value(Value::Number(count)) = &mut self.totals[id] {
            *count = &*count + &more.into();
        }
    }
}
