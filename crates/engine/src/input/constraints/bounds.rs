//! The keys that set bounds on one value: `range`, `length` and `decimals`.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::counted;

use super::{Constraints, Occurrence, Slot};
use crate::spec::expr::{Bounds, Interval, Value};
use crate::spec::format::{Demand, End, Limits, Measure, UseId};

impl Constraints<'_> {
    pub(super) fn check_range(&mut self, id: UseId, range: &Limits, occurrence: &mut Occurrence) {
        let Some(number) = occurrence.value.number() else {
            return;
        };
        let node = self.format.uses[id].node;
        let Some(interval) = self.interval(range, node, occurrence.location) else {
            return;
        };
        self.cover(id, Measure::Range, &interval, number);
        if interval.contains(number) {
            return;
        }
        let name = self.quoted_name(id);
        let found = Value::Number(number.clone());
        let bound = describe_bound(number, range, &interval);
        let diagnostic =
            Diagnostic::error(format!("{name} is {found}, {bound}")).note(self.limits_note(range));
        let demand = violated_bound(Measure::Range, number, &interval);
        self.reject(id, demand, occurrence, diagnostic);
        self.mark_value_faulty(occurrence);
    }

    pub(super) fn check_length(&mut self, id: UseId, length: &Limits, occurrence: &Occurrence) {
        let node = self.format.uses[id].node;
        let Some(interval) = self.interval(length, node, occurrence.location) else {
            return;
        };
        if matches!(occurrence.value, Slot::Faulty) {
            return;
        }
        let found = Number::from(occurrence.characters);
        self.cover(id, Measure::Length, &interval, &found);
        if interval.contains(&found) {
            return;
        }
        let is_variable = !length.value.variables().is_empty();
        if is_variable && self.is_repeat(node, format!("{found} {interval}")) {
            return;
        }
        let name = self.quoted_name(id);
        let characters = counted(&found, "character");
        let bound = describe_bound(&found, length, &interval);
        let diagnostic = Diagnostic::error(format!("{name} has {characters}, {bound}"))
            .note(self.limits_note(length));
        let demand = violated_bound(Measure::Length, &found, &interval);
        self.reject(id, demand, occurrence, diagnostic);
    }

    /// What `decimals` says of a number that is written with `places` of them.
    pub(crate) fn decimals_fault(
        &self,
        id: UseId,
        decimals: &Limits,
        interval: &Interval,
        places: u64,
    ) -> Diagnostic {
        let name = self.quoted_name(id);
        let found = counted(places, "decimal");
        let bound = describe_bound(&places.into(), decimals, interval);
        Diagnostic::error(format!("{name} has {found}, {bound}")).note(self.limits_note(decimals))
    }
}

/// "above its maximum of 255", and the like.
fn describe_bound(found: &Number, limits: &Limits, interval: &Interval) -> String {
    let shown = |end: &Option<Number>| match end {
        Some(end) => Value::Number(end.clone()).to_string(),
        None => String::new(),
    };
    if matches!(limits.value, Bounds::Exactly(_)) {
        format!("and must have {}", shown(&interval.low))
    } else if interval.is_above(found) {
        format!("below its minimum of {}", shown(&interval.low))
    } else if interval.excludes_high {
        format!("and must be below {}", shown(&interval.high))
    } else {
        format!("above its maximum of {}", shown(&interval.high))
    }
}

fn violated_bound(measure: Measure, found: &Number, interval: &Interval) -> Demand {
    if interval.is_above(found) {
        Demand::Bound(measure, End::Min)
    } else {
        Demand::Bound(measure, End::Max)
    }
}
