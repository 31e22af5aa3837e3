//! Checking the keys of one match of a rule, where that match ends.
//!
//! The order matters, since a key may read the rule's own value. First come the keys that say what
//! the value must be: `range`, `length`, `equals` and `among`. Then the value is stored, and goes
//! into its totals. Last come the keys that relate it to others: `order`, `unique`, `same`,
//! `assert`, and its part in a `graph` or a `polygon`. The compiler of the fast path keeps the
//! same order.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{listed, quote};

use super::graph::GraphChecker;
use super::polygon::Point;
use super::stores::{ValueOnLine, ValueRef};
use super::{Constraints, Location, Occurrence, Purpose, Span, ValueSlot};
use crate::spec::expr::{EvalFailure, Interval, Value};
use crate::spec::format::{
    Demand, End, Formula, KeyBounds, KeyCheck, ListId, Measure, MemoryId, Order, Ordinal, PoolId,
    TotalId, Use, UseId, Variable,
};

/// One match of a rule, whose keys are being checked.
pub(super) struct KeyChecker<'c, 'f> {
    pub constraints: &'c mut Constraints<'f>,
    pub id: UseId,
    pub rule: &'f Use,
    pub occurrence: &'c mut Occurrence,
}

impl KeyChecker<'_, '_> {
    #[inline(always)]
    pub(super) fn check_all(mut self) {
        let rule = self.rule;
        if let Some(range) = &rule.range {
            self.range(range);
        }
        if let Some(length) = &rule.length {
            self.length(length);
        }
        let is_early =
            |check: &&KeyCheck| matches!(check, KeyCheck::Equals(_) | KeyCheck::Among(_));
        let early = rule.checks.iter().take_while(is_early).count();
        for check in &rule.checks[..early] {
            self.check(check);
        }
        let occurrence = &*self.occurrence;
        self.constraints
            .store(self.id, &occurrence.value, occurrence.location);
        for (total, term) in &rule.terms {
            self.add_term(*total, term);
        }
        for check in &rule.checks[early..] {
            self.check(check);
        }
    }

    #[inline]
    fn check(&mut self, check: &KeyCheck) {
        match check {
            KeyCheck::Equals(formula) => self.equals(formula),
            KeyCheck::Among(pool) => self.among(*pool),
            KeyCheck::Order { order, memory } => self.order(*order, *memory),
            KeyCheck::Unique { fields, memory } => self.unique(fields, *memory),
            KeyCheck::Same {
                formula,
                ordinal,
                memory,
            } => self.same(formula, *ordinal, *memory),
            KeyCheck::Assert { formula, ordinal } => self.assert(formula, *ordinal),
            KeyCheck::Edge(list) => self.edge(*list),
            KeyCheck::Vertex(list) => self.vertex(*list),
        }
    }

    fn range(&mut self, range: &KeyBounds) {
        let Some(found) = self.occurrence.value.number() else {
            return;
        };
        let (constraints, location) = (&mut *self.constraints, self.occurrence.location);
        let Some(interval) = constraints.interval(range, self.rule.node, location) else {
            return;
        };
        constraints.cover(self.id, Measure::Range, &interval, found);
        if !interval.contains(found) {
            self.reject_bound(Measure::Range, &found.clone(), range, &interval);
            self.mark_faulty();
        }
    }

    fn length(&mut self, length: &KeyBounds) {
        let (constraints, node) = (&mut *self.constraints, self.rule.node);
        let Some(interval) = constraints.interval(length, node, self.occurrence.location) else {
            return;
        };
        if matches!(self.occurrence.value, ValueSlot::Faulty) {
            return;
        }
        let found = Number::from(self.occurrence.characters);
        constraints.cover(self.id, Measure::Length, &interval, &found);
        if interval.contains(&found) {
            return;
        }
        let is_constant = length.value.variables().is_empty();
        if is_constant || !constraints.is_repeat(node, format!("{found} {interval}")) {
            self.reject_bound(Measure::Length, &found, length, &interval);
        }
    }

    fn equals(&mut self, formula: &Formula) {
        let Some(found) = self.occurrence.value.number().cloned() else {
            return;
        };
        let Some(Value::Number(wanted)) = self.evaluate(formula) else {
            return;
        };
        if found == wanted {
            return;
        }
        // When one line is missing, every serial number after it is off by the same amount.
        let difference = (&found - &wanted).to_string();
        if !self.constraints.is_repeat(self.rule.node, difference) {
            let [found, wanted] = [found, wanted].map(Value::Number);
            let message = format!("{} is {found}, and must be {wanted}", self.name());
            let wording = self.constraints.wording();
            let note = wording.key_note(formula, &formula.value.variables());
            self.reject(Demand::Equals, Diagnostic::error(message).note(note));
        }
        self.mark_faulty();
    }

    fn among(&mut self, pool: PoolId) {
        let ValueSlot::Value(value) = &self.occurrence.value else {
            return;
        };
        if self.constraints.is_in_pool(pool, value) {
            return;
        }
        if !self.constraints.pools[pool].is_faulty {
            let wording = self.constraints.wording();
            let diagnostic = wording.not_among(&self.name(), value, pool);
            self.reject(Demand::Among, diagnostic);
        }
        self.mark_faulty();
    }

    /// Adds to a total such as `sum(a * b)`, whose `term` is worked out where this rule ends.
    fn add_term(&mut self, id: TotalId, term: &Formula) {
        let (constraints, location) = (&mut *self.constraints, self.occurrence.location);
        let value = match term.value.value(constraints) {
            Ok(value) => value,
            Err(EvalFailure::Undefined(reason)) => {
                return constraints.totals[id].mark_undefined(reason);
            }
            Err(failure) => {
                constraints.totals[id].value = ValueSlot::Faulty;
                return constraints.report_failure(failure, term, self.rule.node, location);
            }
        };
        let kind = &constraints.format.totals[id];
        if let Some(pool) = kind.pool
            && !constraints.pools[pool].insert((&value).into())
        {
            return;
        }
        let total = &mut constraints.totals[id];
        if value == Value::Truth(false) && total.is_zero() {
            total.first_false = location;
        }
        total.add(kind.total, &value);
    }

    fn order(&mut self, order: Order, memory: MemoryId) {
        let ValueSlot::Value(value) = &self.occurrence.value else {
            return;
        };
        let current = ValueOnLine {
            value: value.clone(),
            line: self.occurrence.location.line,
        };
        if let Some(previous) = self.constraints.memories[memory].reference.replace(current)
            && !order.step.holds(value, &previous.value)
        {
            let name = self.name();
            let message = format!(
                "{name} is {value} after {} (line {}), and must be {}",
                previous.value, previous.line, order.name
            );
            self.reject(Demand::Order, Diagnostic::error(message));
        }
    }

    fn unique(&mut self, fields: &[Formula], memory: MemoryId) {
        let Some(key) = self.unique_key(fields) else {
            return;
        };
        let line = self.occurrence.location.line;
        let parts: Vec<ValueRef<'_>> = key.iter().map(ValueRef::from).collect();
        let seen = &mut self.constraints.memories[memory].seen;
        if seen.insert(&parts, line) {
            return;
        }
        // An input that is being built has no lines yet.
        let first_line = match self.constraints.purpose {
            Purpose::Reading => seen.line_of(&parts),
            Purpose::Building => None,
        };
        let earlier = match first_line {
            None => "an earlier item".to_owned(),
            Some(first_line) if first_line == line => "earlier on this line".to_owned(),
            Some(first_line) => format!("line {first_line}"),
        };
        let name = self.name();
        let repeated = describe_key(fields, &key);
        let message = format!("{name} repeats {repeated} from {earlier}, and must be unique");
        self.reject(Demand::Unique, Diagnostic::error(message));
    }

    /// What must not repeat: the `fields` if there are any, or else the text, or else the value.
    fn unique_key(&mut self, fields: &[Formula]) -> Option<Vec<Value>> {
        if matches!(self.occurrence.value, ValueSlot::Faulty) {
            return None;
        }
        if !fields.is_empty() {
            let evaluate = |field| self.evaluate(field);
            return fields.iter().map(evaluate).collect();
        }
        if let Some(text) = &self.occurrence.text {
            let line = text.strip_suffix(b"\n").unwrap_or(text);
            return Some(vec![Value::Text(line.into())]);
        }
        match &self.occurrence.value {
            ValueSlot::Value(value) => Some(vec![value.clone()]),
            _ => None,
        }
    }

    fn same(&mut self, formula: &Formula, ordinal: Ordinal, memory: MemoryId) {
        let Some(value) = self.evaluate(formula) else {
            return;
        };
        let memory = &mut self.constraints.memories[memory];
        let first = memory.reference.get_or_insert_with(|| ValueOnLine {
            value: value.clone(),
            line: self.occurrence.location.line,
        });
        // It fails only once, since the odd one out may be the first.
        if first.value == value || memory.has_failed {
            return;
        }
        memory.has_failed = true;
        let ValueOnLine { value: first, line } = first.clone();
        let what = quote(&formula.text);
        let name = self.name();
        let diagnostic = Diagnostic::error(format!(
            "{what} is {value} here but {first} on line {line}, \
             and must be the same for every {name}"
        ));
        self.reject(Demand::Same(ordinal), diagnostic);
    }

    fn assert(&mut self, formula: &Formula, ordinal: Ordinal) {
        let Some(Value::Truth(false)) = self.evaluate(formula) else {
            return;
        };
        let name = self.name();
        let variables = formula.value.variables();
        let message = format!("{name} breaks its assert: `{}` does not hold", formula.text);
        let diagnostic =
            Diagnostic::error(message).note(self.constraints.wording().formula_note(formula));
        // In a rule of many lines, the value that decided it says more than the rule's start.
        let span = match self.last_location(&variables) {
            Some(last) if last.line > self.occurrence.location.line => Span::word_at(last),
            _ => self.occurrence.span(),
        };
        let node = self.rule.node;
        self.constraints
            .add_violation(node, Some(Demand::Assert(ordinal)), span, diagnostic);
    }

    /// Where the one of `variables` that was read last stands.
    fn last_location(&self, variables: &[&Variable]) -> Option<Location> {
        let known = &*self.constraints;
        let locations = variables.iter().filter_map(|variable| match **variable {
            Variable::Latest(rule) => Some(known.latest[rule].location),
            Variable::Total(id) => known.totals[id].first_exception(known.format.totals[id].total),
            _ => None,
        });
        locations.max_by_key(|location| location.offset)
    }

    fn edge(&mut self, list: ListId) {
        if let Some(graph) = &self.constraints.format.lists[list].graph {
            GraphChecker::new(self.constraints, list, graph).add_edge(self.occurrence.span());
        }
    }

    fn vertex(&mut self, list: ListId) {
        let Some(polygon) = &self.constraints.format.lists[list].polygon else {
            return;
        };
        // A builder may have taken back an earlier try at this item.
        if self.constraints.purpose == Purpose::Building {
            let earlier = self.constraints.items(list) as usize - 1;
            self.constraints.polygons[list].truncate(earlier);
        }
        let coordinates = polygon.vertex.each_ref().map(|own| self.evaluate(own));
        let vertices = &mut self.constraints.polygons[list];
        match coordinates {
            [Some(Value::Number(x)), Some(Value::Number(y))] => {
                vertices.add(Point { x, y }, self.occurrence.location.line);
            }
            _ => vertices.is_faulty = true,
        }
    }

    #[inline]
    fn evaluate(&mut self, formula: &Formula) -> Option<Value> {
        let location = self.occurrence.location;
        self.constraints.evaluate(self.id, formula, location)
    }

    fn name(&self) -> String {
        self.constraints.wording().name(self.id)
    }

    #[cold]
    fn reject_bound(
        &mut self,
        measure: Measure,
        found: &Number,
        key: &KeyBounds,
        interval: &Interval,
    ) {
        let wording = self.constraints.wording();
        let diagnostic = wording.out_of_bounds(self.id, measure, found, key, interval);
        let is_low = interval.is_above(found);
        let end = if is_low { End::Min } else { End::Max };
        self.reject(Demand::Bound(measure, end), diagnostic);
    }

    fn reject(&mut self, demand: Demand, diagnostic: Diagnostic) {
        let (node, span) = (self.rule.node, self.occurrence.span());
        self.constraints
            .add_violation(node, Some(demand), span, diagnostic);
    }

    /// Keeps a wrong value from causing more faults in the keys that read it.
    fn mark_faulty(&mut self) {
        if self.constraints.purpose == Purpose::Reading {
            self.occurrence.value = ValueSlot::Faulty;
        }
    }
}

/// Words what was repeated: "7", or "a = 1 and b = 2".
fn describe_key(fields: &[Formula], key: &[Value]) -> String {
    if fields.is_empty() {
        return key[0].to_string();
    }
    let pairs = fields.iter().zip(key);
    let equations = pairs.map(|(field, value)| format!("{} = {value}", field.text));
    listed(equations, "and")
}
