//! The running totals: `sum(x)`, `count(x > 0)`, `distinct(name)` and the like.

use super::{Constraints, Occurrence, Slot};
use crate::spec::expr::{Failure, Total, Value};
use crate::spec::format::{Formula, TotalId, UseId, Variable};

impl Constraints<'_> {
    #[inline]
    pub(super) fn reset_total(&mut self, id: TotalId) {
        let total = &self.format.totals[id];
        let start = total.total.of_nothing();
        self.totals[id] = start.map_or(Slot::Nothing, |zero| Slot::Value(Value::Number(zero)));
        self.undefined_totals[id] = None;
        if let Some(pool) = total.pool {
            self.pools[pool].truncate(0);
        }
    }

    /// Of the rule itself, which counts even if its value is faulty.
    pub(super) fn add_to_total(&mut self, id: TotalId, value: &Slot) {
        match value {
            _ if self.format.totals[id].total == Total::Count => self.add(id, &Value::Truth(true)),
            Slot::Value(value) => self.add(id, value),
            _ => self.totals[id] = Slot::Faulty,
        }
    }

    /// For the cells that a fast path has counted.
    pub(crate) fn add_to_count(&mut self, id: TotalId, count: u64) {
        if let Slot::Value(Value::Number(total)) = &mut self.totals[id] {
            *total = &*total + &count.into();
        }
    }

    pub(super) fn add_term(
        &mut self,
        rule: UseId,
        id: TotalId,
        term: &Formula,
        occurrence: &Occurrence,
    ) {
        let outcome = term.value.value(self);
        if let Err(Failure::Undefined(reason)) = &outcome {
            if !matches!(self.totals[id], Slot::Faulty) {
                self.undefined_totals[id] = Some(reason.clone());
            }
            self.totals[id] = Slot::Faulty;
            return;
        }
        let node = self.format.uses[rule].node;
        let Some(value) = self.value_or_report(outcome, term, node, occurrence.location) else {
            self.totals[id] = Slot::Faulty;
            return;
        };
        if let Some(pool) = self.format.totals[id].pool
            && !self.pools[pool].insert((&value).into())
        {
            return;
        }
        let had_none = self.totals[id]
            .number()
            .is_some_and(|total| total.to_i64() == Some(0));
        if had_none && value == Value::Truth(false) {
            self.first_exceptions[id] = occurrence.location;
        }
        self.add(id, &value);
    }

    #[cold]
    pub(super) fn why_faulty(&self, variable: Variable) -> Failure<Variable> {
        match variable {
            Variable::Total(id) => {
                let reason = self.undefined_totals[id].clone();
                reason.map_or(Failure::Faulty, Failure::Undefined)
            }
            _ => Failure::Faulty,
        }
    }

    fn add(&mut self, id: TotalId, value: &Value) {
        let so_far = &mut self.totals[id];
        if !matches!(so_far, Slot::Faulty) {
            let total = self.format.totals[id].total.with(so_far.number(), value);
            *so_far = total.map_or(Slot::Faulty, |total| {
                Slot::Value(Value::Number(total.trimmed()))
            });
        }
    }
}
