//! The keys that relate a value to others: `equals`, `among`, `order`, `unique`, `same`, `assert`.

use support::diagnostic::Diagnostic;
use support::text::{listed, nearest, quote};

use super::memory::KeptValue;
use super::{Constraints, Location, Occurrence, Purpose, Slot, Span, ValueRef};
use crate::spec::expr::{Total, Value};
use crate::spec::format::{
    Check, Demand, Formula, MemoryId, Order, Ordinal, PoolId, TotalId, UseId, Variable,
};

/// A longer text gets no "did you mean", and is not offered as one.
const MAX_SUGGESTION_BYTES: usize = 200;
/// How many values of a pool are tried for a "did you mean".
const MAX_SUGGESTION_CANDIDATES: usize = 10_000;

impl Constraints<'_> {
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
            Check::Vertex(list) => self.check_vertex(*list, occurrence),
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
        let difference = found - &wanted;
        if !self.is_repeat(self.format.uses[id].node, difference.to_string()) {
            let name = self.quoted_name(id);
            let found = Value::Number(found.clone());
            let wanted = Value::Number(wanted);
            let diagnostic = Diagnostic::error(format!("{name} is {found}, and must be {wanted}"))
                .note(self.key_note(formula, &formula.value.variables()));
            self.reject(id, Demand::Equals, occurrence, diagnostic);
        }
        self.mark_value_faulty(occurrence);
    }

    fn check_among(&mut self, id: UseId, pool: PoolId, occurrence: &mut Occurrence) {
        let Slot::Value(value) = &occurrence.value else {
            return;
        };
        if self.pools[pool].position(value.into()).is_some() {
            return;
        }
        if !self.pools[pool].is_faulty {
            let diagnostic = self.not_among(&self.quoted_name(id), value, pool);
            self.reject(id, Demand::Among, occurrence, diagnostic);
        }
        self.mark_value_faulty(occurrence);
    }

    /// What to say of a `value` that `pool` lacks.
    pub(super) fn not_among(&self, name: &str, value: &Value, pool: PoolId) -> Diagnostic {
        let rule = quote(&self.format.rules[self.format.pools[pool]]);
        let is_delayed = self
            .format
            .lists
            .iter()
            .any(|list| list.delayed_pools.contains(&pool));
        let values = if is_delayed {
            "earlier values"
        } else {
            "values"
        };
        let message = format!("{name} is {value}, which is not among the {values} of {rule}");
        let diagnostic = Diagnostic::error(message);
        match similar_text(value, self.pools[pool].values()) {
            Some(similar) => diagnostic.note(format!("did you mean {}?", quote(similar))),
            None => diagnostic,
        }
    }

    fn check_order(&mut self, id: UseId, order: Order, memory: MemoryId, occurrence: &Occurrence) {
        let Slot::Value(value) = &occurrence.value else {
            return;
        };
        let current = KeptValue {
            value: value.clone(),
            line: occurrence.location.line,
        };
        let Some(previous) = self.memories[memory].kept.replace(current) else {
            return;
        };
        if order.step.holds(value, &previous.value) {
            return;
        }
        let name = self.quoted_name(id);
        let message = format!(
            "{name} is {value} after {} (line {}), and must be {}",
            previous.value, previous.line, order.name
        );
        self.reject(id, Demand::Order, occurrence, Diagnostic::error(message));
    }

    fn check_unique(
        &mut self,
        id: UseId,
        fields: &[Formula],
        memory: MemoryId,
        occurrence: &Occurrence,
    ) {
        let Some(key) = self.unique_key(id, fields, occurrence) else {
            return;
        };
        let line = occurrence.location.line;
        let parts: Vec<ValueRef<'_>> = key.iter().map(ValueRef::from).collect();
        let seen = &mut self.memories[memory].seen;
        if seen.insert(&parts, line) {
            return;
        }
        // An input that is being built has no lines yet.
        let is_reading = self.purpose == Purpose::Reading;
        let earlier = match is_reading.then(|| seen.line_of(&parts)).flatten() {
            None => "an earlier item".to_owned(),
            Some(first_line) if first_line == line => "earlier on this line".to_owned(),
            Some(first_line) => format!("line {first_line}"),
        };
        let name = self.quoted_name(id);
        let repeated = describe_key(fields, &key);
        let message = format!("{name} repeats {repeated} from {earlier}, and must be unique");
        self.reject(id, Demand::Unique, occurrence, Diagnostic::error(message));
    }

    /// What must not repeat: the `fields` if there are any, or else the text, or else the value.
    fn unique_key(
        &mut self,
        id: UseId,
        fields: &[Formula],
        occurrence: &Occurrence,
    ) -> Option<Vec<Value>> {
        if matches!(occurrence.value, Slot::Faulty) {
            return None;
        }
        if !fields.is_empty() {
            let evaluate = |field| self.evaluate(id, field, occurrence);
            return fields.iter().map(evaluate).collect();
        }
        if let Some(text) = &occurrence.text {
            let line = text.strip_suffix(b"\n").unwrap_or(text);
            return Some(vec![Value::Text(line.into())]);
        }
        match &occurrence.value {
            Slot::Value(value) => Some(vec![value.clone()]),
            _ => None,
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
        let first = memory.kept.get_or_insert_with(|| KeptValue {
            value: value.clone(),
            line: occurrence.location.line,
        });
        // It fails only once, since the odd one out may be the first.
        if first.value == value || memory.has_failed {
            return;
        }
        memory.has_failed = true;
        let KeptValue { value: first, line } = first.clone();
        let what = quote(&formula.text);
        let name = self.quoted_name(id);
        let diagnostic = Diagnostic::error(format!(
            "{what} is {value} here but {first} on line {line}, \
             and must be the same for every {name}"
        ));
        self.reject(id, Demand::Same(ordinal), occurrence, diagnostic);
    }

    fn check_assert(
        &mut self,
        id: UseId,
        formula: &Formula,
        ordinal: Ordinal,
        occurrence: &Occurrence,
    ) {
        let Some(Value::Truth(false)) = self.evaluate(id, formula, occurrence) else {
            return;
        };
        let name = self.quoted_name(id);
        let variables = formula.value.variables();
        let message = format!("{name} breaks its assert: `{}` does not hold", formula.text);
        let diagnostic = Diagnostic::error(message).note(self.formula_note(formula));
        // In a rule of many lines, the value that decided it says more than the rule's start.
        let span = match self.last_location(&variables) {
            Some(last) if last.line > occurrence.location.line => Span::word_at(last),
            _ => occurrence.span(),
        };
        let node = self.format.uses[id].node;
        self.add_violation(node, Some(Demand::Assert(ordinal)), span, diagnostic);
    }

    /// Where the condition of an `all` first failed, if it did.
    pub(super) fn first_exception(&self, id: TotalId) -> Option<Location> {
        let is_all = self.format.totals[id].total == Total::Exceptions;
        let has_failed = self.totals[id].number()?.to_i64() != Some(0);
        (is_all && has_failed).then(|| self.first_exceptions[id])
    }

    /// Where the one of `variables` that was read last stands.
    fn last_location(&self, variables: &[&Variable]) -> Option<Location> {
        let locations = variables.iter().filter_map(|variable| match variable {
            Variable::Latest(rule) => Some(self.latest[*rule].location),
            Variable::Total(total) => self.first_exception(*total),
            _ => None,
        });
        locations.max_by_key(|location| location.offset)
    }
}

/// "7", or "a = 1 and b = 2".
fn describe_key(fields: &[Formula], key: &[Value]) -> String {
    if fields.is_empty() {
        return key[0].to_string();
    }
    let pairs = fields.iter().zip(key);
    let equations = pairs.map(|(field, value)| format!("{} = {value}", field.text));
    listed(equations, "and")
}

/// The text among `candidates` that `value` may be a misspelling of.
fn similar_text<'a>(value: &Value, candidates: &'a [Value]) -> Option<&'a str> {
    let texts = candidates.iter().filter_map(short_text);
    nearest(short_text(value)?, texts.take(MAX_SUGGESTION_CANDIDATES))
}

fn short_text(value: &Value) -> Option<&str> {
    match value {
        Value::Text(text) if text.len() <= MAX_SUGGESTION_BYTES => str::from_utf8(text).ok(),
        _ => None,
    }
}
