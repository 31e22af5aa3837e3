//! What happens when a rule begins and ends: its keys are checked, and its value is stored.

use super::{Constraints, Latest, Location, Occurrence, Slot};
use crate::spec::format::{Check, NodeId, UseId};

impl Constraints<'_> {
    /// Resets the totals that are taken over a rule that is about to begin.
    #[inline]
    pub fn enter(&mut self, id: UseId) {
        for &total in &self.format.uses[id].resets {
            self.reset_total(total);
        }
    }

    /// Checks and stores a rule that has just ended. A value that is out of bounds becomes faulty.
    #[inline(always)]
    pub fn leave(&mut self, id: UseId, occurrence: &mut Occurrence) {
        let rule = &self.format.uses[id];
        if let Some(range) = &rule.range {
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
        for (total, term) in &rule.terms {
            self.add_term(id, *total, term, occurrence);
        }
        for check in &rule.checks[early..] {
            self.check(id, check, occurrence);
        }
    }

    /// Gives up on every value inside `node`, since some could not be read.
    pub(crate) fn mark_faulty(&mut self, node: NodeId, location: Location) {
        let format = self.format;
        for id in format.uses_within(node) {
            self.store(id, &Slot::Faulty, location);
            let rule = &format.uses[id];
            for total in rule
                .feeds
                .iter()
                .chain(rule.terms.iter().map(|(total, _)| total))
            {
                self.totals[*total] = Slot::Faulty;
            }
            for &series in &rule.series {
                self.series[series].is_faulty = true;
            }
            if let Some(list) = format.list_of(id) {
                self.graphs[list].is_faulty = true;
                self.polygons[list].is_faulty = true;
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
        for &series in &rule.series {
            self.series[series].add(value);
        }
    }
}
