//! Each key's check, and what it says when it fails.

use super::{Constraints, Occurrence, Slot};
use crate::spec::expr::{Bounds, Interval, Value};
use crate::spec::format::{
    Check, Demand, End, Formula, Limits, Measure, MemoryId, NumberKind, Order, Ordinal, PoolId,
    UseId, Variable,
};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::{counted, listed, nearest, quote};

impl Constraints<'_> {
    fn reject(
        &mut self,
        id: UseId,
        demand: Demand,
        occurrence: &Occurrence,
        diagnostic: Diagnostic,
    ) {
        self.violation(
            self.format.uses[id].node,
            Some(demand),
            occurrence.location,
            occurrence.end,
            diagnostic,
        );
    }

    fn mark_value_faulty(&self, occurrence: &mut Occurrence) {
        if !self.is_building {
            occurrence.value = Slot::Faulty;
        }
    }

    fn quoted_name(&self, id: UseId) -> String {
        quote(self.format.field_name(id))
    }

    fn evaluate(&mut self, id: UseId, formula: &Formula, occurrence: &Occurrence) -> Option<Value> {
        let outcome = formula.value.value(self);
        self.settle(
            outcome,
            formula,
            self.format.uses[id].node,
            occurrence.location,
        )
    }

    pub(super) fn check_range(&mut self, id: UseId, range: &Limits, occurrence: &mut Occurrence) {
        let Some(number) = occurrence.value.number() else {
            return;
        };
        let Some(interval) = self.interval(range, self.format.uses[id].node, occurrence.location)
        else {
            return;
        };
        self.cover(id, Measure::Range, &interval, number);
        if !interval.contains(number) {
            let message = format!(
                "{} is {}, {}",
                self.quoted_name(id),
                Value::Number(number.clone()),
                how_far_out(number, range, &interval)
            );
            self.reject(
                id,
                side(Measure::Range, number, &interval),
                occurrence,
                Diagnostic::error(message).note(self.working_if_variable(range)),
            );
            self.mark_value_faulty(occurrence);
        }
    }

    /// How many decimal places a number may have, if that is bounded.
    pub(super) fn most_places(&self, id: UseId) -> Option<u32> {
        let rule = &self.format.uses[id];
        if rule.number != Some(NumberKind::Decimal) {
            return Some(0);
        }
        u32::try_from(
            rule.decimals
                .as_ref()?
                .value
                .interval(self)
                .ok()?
                .greatest(0)?
                .to_i64()?,
        )
        .ok()
    }

    pub(super) fn check_length(&mut self, id: UseId, length: &Limits, occurrence: &Occurrence) {
        let node = self.format.uses[id].node;
        let Some(interval) = self
            .interval(length, node, occurrence.location)
            .filter(|_| !matches!(occurrence.value, Slot::Faulty))
        else {
            return;
        };
        let found = Number::from(occurrence.characters);
        self.cover(id, Measure::Length, &interval, &found);
        if interval.contains(&found)
            || (!length.value.variables().is_empty()
                && self.is_repeat(node, format!("{found} {interval}")))
        {
            return;
        }
        let message = format!(
            "{} has {}, {}",
            self.quoted_name(id),
            counted(&found, "character"),
            how_far_out(&found, length, &interval)
        );
        self.reject(
            id,
            side(Measure::Length, &found, &interval),
            occurrence,
            Diagnostic::error(message).note(self.working_if_variable(length)),
        );
    }

    /// What `decimals` says of a number that is written with `places` of them.
    pub(crate) fn decimals_fault(
        &self,
        id: UseId,
        decimals: &Limits,
        interval: &Interval,
        places: u64,
    ) -> Diagnostic {
        let how_far = how_far_out(&places.into(), decimals, interval);
        Diagnostic::error(format!(
            "{} has {}, {how_far}",
            self.quoted_name(id),
            counted(places, "decimal")
        ))
        .note(self.working_if_variable(decimals))
    }

    #[inline]
    pub(super) fn check(&mut self, id: UseId, check: &Check, occurrence: &mut Occurrence) {
        match check {
            Check::Equals(formula) => self.check_equals(id, formula, occurrence),
            Check::Among(pool) => self.check_among(id, *pool, occurrence),
            Check::Order { order, memory } => self.check_order(id, *order, *memory, occurrence),
            Check::Unique { fields, memory } => self.check_unique(id, fields, *memory, occurrence),
            Check::Same {
                formula,
                ordinal,
                memory,
            } => self.check_same(id, formula, *ordinal, *memory, occurrence),
            Check::Assert { formula, ordinal } => {
                self.check_assert(id, formula, *ordinal, occurrence)
            }
            Check::Edge(list) => self.add_edge(*list, occurrence),
        }
    }

    fn check_equals(&mut self, id: UseId, formula: &Formula, occurrence: &mut Occurrence) {
        let Some(found) = occurrence.value.number() else {
            return;
        };
        let Some(Value::Number(wanted)) = self.evaluate(id, formula, occurrence) else {
            return;
        };
        if *found == wanted {
            return;
        }
        // When one line is missing, every serial number after it is off by the same amount.
        if !self.is_repeat(self.format.uses[id].node, (found - &wanted).to_string()) {
            let message = format!(
                "{} is {}, and must be {}",
                self.quoted_name(id),
                Value::Number(found.clone()),
                Value::Number(wanted)
            );
            self.reject(
                id,
                Demand::Equals,
                occurrence,
                Diagnostic::error(message).note(self.working(formula, &formula.value.variables())),
            );
        }
        self.mark_value_faulty(occurrence);
    }

    fn check_among(&mut self, id: UseId, pool: PoolId, occurrence: &mut Occurrence) {
        let Slot::Value(value) = &occurrence.value else {
            return;
        };
        if self.pools[pool].position(value).is_none() {
            if !self.pools[pool].is_faulty {
                let diagnostic = self.not_among(&self.quoted_name(id), value, pool);
                self.reject(id, Demand::Among, occurrence, diagnostic);
            }
            self.mark_value_faulty(occurrence);
        }
    }

    /// What to say of a `value` that `pool` lacks.
    pub(super) fn not_among(&self, name: &str, value: &Value, pool: PoolId) -> Diagnostic {
        fn text(value: &Value) -> Option<&str> {
            if let Value::Text(text) = value {
                str::from_utf8(text).ok().filter(|text| text.len() <= 200)
            } else {
                None
            }
        }
        let near = text(value).and_then(|word| {
            nearest(
                word,
                self.pools[pool]
                    .values()
                    .iter()
                    .filter_map(text)
                    .take(10_000),
            )
        });
        Diagnostic::error(format!(
            "{name} is {value}, which is not among the values of {}",
            quote(&self.format.rules[self.format.pools[pool]])
        ))
        .note(near.map_or(String::new(), |near| {
            format!("did you mean {}?", quote(near))
        }))
    }

    fn check_order(&mut self, id: UseId, order: Order, memory: MemoryId, occurrence: &Occurrence) {
        let Slot::Value(value) = &occurrence.value else {
            return;
        };
        if let Some((previous, line)) = self.memories[memory]
            .kept
            .replace((value.clone(), occurrence.location.line))
            && !order.step.holds(value, &previous)
        {
            let message = format!(
                "{} is {value} after {previous} (line {line}), and must be {}",
                self.quoted_name(id),
                order.name
            );
            self.reject(id, Demand::Order, occurrence, Diagnostic::error(message));
        }
    }

    fn check_unique(
        &mut self,
        id: UseId,
        fields: &[Formula],
        memory: MemoryId,
        occurrence: &Occurrence,
    ) {
        let key = match (&occurrence.value, &occurrence.text) {
            (Slot::Faulty, _) => None,
            _ if !fields.is_empty() => fields
                .iter()
                .map(|field| self.evaluate(id, field, occurrence))
                .collect(),
            (_, Some(text)) => Some(vec![Value::Text(
                text.strip_suffix(b"\n").unwrap_or(text).into(),
            )]),
            (Slot::Value(value), None) => Some(vec![value.clone()]),
            (Slot::Nothing, None) => None,
        };
        let Some(key) = key else { return };
        if let Some(line) =
            self.memories[memory].remember(&key, occurrence.location.line, self.is_building)
        {
            let what = match fields {
                [] => key[0].to_string(),
                _ => listed(
                    fields
                        .iter()
                        .zip(&key)
                        .map(|(field, value)| format!("{} = {value}", field.text)),
                    "and",
                ),
            };
            let earlier = if line == occurrence.location.line {
                "earlier on this line".to_owned()
            } else {
                format!("line {line}")
            };
            self.reject(
                id,
                Demand::Unique,
                occurrence,
                Diagnostic::error(format!(
                    "{} repeats {what} from {earlier}, and must be unique",
                    self.quoted_name(id)
                )),
            );
        }
    }

    fn check_same(
        &mut self,
        id: UseId,
        formula: &Formula,
        ordinal: Ordinal,
        memory: MemoryId,
        occurrence: &Occurrence,
    ) {
        let Some(value) = self.evaluate(id, formula, occurrence) else {
            return;
        };
        let memory = &mut self.memories[memory];
        let (first, line) = memory
            .kept
            .get_or_insert_with(|| (value.clone(), occurrence.location.line))
            .clone();
        // Only once, since the odd one out may be the first.
        if first != value && !std::mem::replace(&mut memory.has_failed, true) {
            let message = format!(
                "{} is {value} here but {first} on line {line}, and must be the same for every {}",
                quote(&formula.text),
                self.quoted_name(id)
            );
            self.reject(
                id,
                Demand::Same(ordinal),
                occurrence,
                Diagnostic::error(message),
            );
        }
    }

    fn check_assert(
        &mut self,
        id: UseId,
        formula: &Formula,
        ordinal: Ordinal,
        occurrence: &Occurrence,
    ) {
        if !matches!(
            self.evaluate(id, formula, occurrence),
            Some(Value::Truth(false))
        ) {
            return;
        }
        let (node, variables) = (self.format.uses[id].node, formula.value.variables());
        let diagnostic = Diagnostic::error(format!(
            "{} breaks its assert: `{}` does not hold",
            self.quoted_name(id),
            formula.text
        ))
        .note(self.values_of(&variables));
        let demand = Demand::Assert(ordinal);
        // In a rule of many lines, the value that settled it says more than the rule's start.
        let locations = variables.iter().filter_map(|variable| {
            if let Variable::Latest(rule) = variable {
                Some(self.latest[*rule].1)
            } else {
                None
            }
        });
        match locations
            .max_by_key(|location| location.offset)
            .filter(|location| location.line > occurrence.location.line)
        {
            Some(location) => {
                self.violation(node, Some(demand), location, location.offset, diagnostic)
            }
            None => self.reject(id, demand, occurrence, diagnostic),
        }
    }
}

/// "above its maximum of 255", and the like.
fn how_far_out(found: &Number, limits: &Limits, interval: &Interval) -> String {
    let shown = |end: &Option<Number>| {
        end.clone()
            .map_or(String::new(), |end| Value::Number(end).to_string())
    };
    match limits.value {
        Bounds::Exactly(_) => format!("and must have {}", shown(&interval.low)),
        _ if interval.is_above(found) => format!("below its minimum of {}", shown(&interval.low)),
        _ if interval.excludes_high => format!("and must be below {}", shown(&interval.high)),
        _ => format!("above its maximum of {}", shown(&interval.high)),
    }
}

fn side(measure: Measure, found: &Number, interval: &Interval) -> Demand {
    let end = if interval.is_above(found) {
        End::Min
    } else {
        End::Max
    };
    Demand::Bound(measure, end)
}
