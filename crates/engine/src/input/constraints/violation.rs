//! Recording a key that does not hold, or whose expression has no value.

use support::diagnostic::Diagnostic;
use support::text::quote;

use super::{Constraints, Location, Occurrence, Purpose, Slot, Span};
use crate::spec::expr::{Failure, Interval, MAX_LOOP_STEPS, Value};
use crate::spec::format::{Constraint, Demand, Formula, Limits, NodeId, UseId, Variable, Written};

const NO_PREVIOUS_ADVICE: &str =
    "the first item has no previous one; begin with a guard such as `index(row) == 1 ||`";
const NO_VALUE_ADVICE: &str = "a value may be absent, and expires when the next item of its list \
    begins; begin with a guard such as `count(x) == 0 ||`";

const TOO_MANY_STEPS_ADVICE: &str = "comparing every pair takes too long on a long list: compare \
    neighbours with `prev`, or use `unique`, `among` or a `validator`";

/// A key that does not hold.
pub struct Violation {
    pub node: NodeId,
    /// `None` if the key's expression has no usable value.
    pub constraint: Option<Constraint>,
    pub span: Span,
    pub diagnostic: Diagnostic,
}

/// The last fault at a node.
pub(super) struct LastFault {
    summary: String,
    /// At which item of the list around the node it was.
    item: u64,
}

impl Constraints<'_> {
    #[cold]
    pub(super) fn add_violation(
        &mut self,
        node: NodeId,
        demand: Option<Demand>,
        span: Span,
        diagnostic: Diagnostic,
    ) {
        self.violations.push(Violation {
            node,
            constraint: demand.and_then(|demand| self.constraint_at(node, demand)),
            span,
            diagnostic: diagnostic.note(self.context(node)),
        });
    }

    /// A list's keys are written on the rule of its item.
    fn constraint_at(&self, node: NodeId, demand: Demand) -> Option<Constraint> {
        let format = self.format;
        let id = match format.as_use(node) {
            Some(id) => id,
            None => format.lists[format.as_list(node)?].item,
        };
        Some(format.constraint(id, demand))
    }

    /// Records that an occurrence of the rule `id` does not meet `demand`.
    pub(super) fn reject(
        &mut self,
        id: UseId,
        demand: Demand,
        occurrence: &Occurrence,
        diagnostic: Diagnostic,
    ) {
        let node = self.format.uses[id].node;
        self.add_violation(node, Some(demand), occurrence.span(), diagnostic);
    }

    /// Keeps a wrong value from causing more faults in the keys that read it.
    pub(super) fn mark_value_faulty(&self, occurrence: &mut Occurrence) {
        if self.purpose == Purpose::Reading {
            occurrence.value = Slot::Faulty;
        }
    }

    /// Whether this fault only repeats the last item's, as each row does when `m` is wrong.
    pub(crate) fn is_repeat(&mut self, node: NodeId, summary: String) -> bool {
        let list = self.format.lists_around(node).next();
        let item = list.map_or(0, |list| self.items(list));
        let fault = LastFault {
            summary: summary.clone(),
            item,
        };
        let Some(last) = self.last_faults.insert(node, fault) else {
            return false;
        };
        self.purpose == Purpose::Reading && last.summary == summary && last.item + 1 == item
    }

    /// What a key's bounds come to, or else `None` with the reason on record.
    pub(crate) fn interval(
        &mut self,
        limits: &Limits,
        node: NodeId,
        location: Location,
    ) -> Option<Interval> {
        let outcome = limits.value.interval(self);
        self.value_or_report(outcome, limits, node, location)
    }

    /// What a key's formula comes to at the rule `id`, or else `None` with the reason on record.
    #[inline]
    pub(super) fn evaluate(
        &mut self,
        id: UseId,
        formula: &Formula,
        occurrence: &Occurrence,
    ) -> Option<Value> {
        let outcome = formula.value.value(self);
        let node = self.format.uses[id].node;
        self.value_or_report(outcome, formula, node, occurrence.location)
    }

    #[inline]
    pub(super) fn value_or_report<T, K>(
        &mut self,
        outcome: Result<T, Failure<Variable>>,
        key: &Written<K>,
        node: NodeId,
        location: Location,
    ) -> Option<T> {
        match outcome {
            Ok(value) => Some(value),
            Err(failure) => {
                self.report_failure(failure, key, node, location);
                None
            }
        }
    }

    #[cold]
    fn report_failure<K>(
        &mut self,
        failure: Failure<Variable>,
        key: &Written<K>,
        node: NodeId,
        location: Location,
    ) {
        match failure {
            // The value that it read has been reported.
            Failure::Faulty => {}
            Failure::Undefined(reason) => {
                let diagnostic = Diagnostic::error(format!("`{key}` has no value here: {reason}"));
                self.add_violation(node, None, Span::word_at(location), diagnostic);
            }
            Failure::TooManySteps => {
                let message = format!(
                    "counters take more than the limit of {MAX_LOOP_STEPS} steps on this input"
                );
                let diagnostic = self.format.manifest.error(&key.span, message);
                self.broken_spec
                    .get_or_insert(diagnostic.note(TOO_MANY_STEPS_ADVICE));
            }
            Failure::Unset(variable) => {
                let name = quote(self.format.variable_name(variable));
                let message = format!("{name} has no value at line {} of the input", location.line);
                let advice = match variable {
                    Variable::Previous(_) => NO_PREVIOUS_ADVICE,
                    _ => NO_VALUE_ADVICE,
                };
                let diagnostic = self.format.manifest.error(&key.span, message).note(advice);
                self.broken_spec.get_or_insert(diagnostic);
            }
        }
    }
}
