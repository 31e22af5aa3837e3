//! The words for a key that does not hold.
//!
//! A message says what was found and what was expected, in the spec's own names. Its notes say
//! which item of which list that was, and where each value behind a bound was read:
//!
//! ```text
//! error: `gray` is 256, above its maximum of 255
//!   = in row 3 of 3 (n = 3, line 1), sheet 1
//! ```
//!
//! A note that has nothing to say is empty, and a [`Diagnostic`] leaves it out.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{counted, listed, nearest, plural, quote};

use super::stores::ValueRef;
use super::{Constraints, Location};
use crate::spec::expr::{Bounds, EvalFailure, Interval, MAX_LOOP_STEPS, TotalKind, Value, Values};
use crate::spec::format::{
    FILE, Format, Formula, KeyBounds, Layout, List, ListId, Measure, NodeId, PoolId, SeriesId,
    UseId, Variable, Written,
};

/// A longer text gets no "did you mean", and is not offered as one.
const MAX_SUGGESTION_BYTES: usize = 200;
/// How many values of a pool are tried for a "did you mean".
const MAX_SUGGESTION_CANDIDATES: usize = 10_000;

const NO_PREVIOUS_ADVICE: &str =
    "the first item has no previous one; begin with a guard such as `index(row) == 1 ||`";

const NO_VALUE_ADVICE: &str = "a value may be absent, and expires when the next item of its list \
    begins; begin with a guard such as `count(x) == 0 ||`";

const TOO_MANY_STEPS_ADVICE: &str = "comparing every pair takes too long on a long list: compare \
    neighbours with `prev`, or use `unique`, `among` or a `validator`";

/// Words faults with the values that are known at one point of an input.
#[derive(Clone, Copy)]
pub(in crate::input) struct KeyWording<'c> {
    pub(super) format: &'c Format,
    pub(super) known: &'c Constraints<'c>,
}

/// Messages about values.
impl KeyWording<'_> {
    /// The name of the rule `id`, in backticks.
    pub(super) fn name(&self, id: UseId) -> String {
        quote(self.format.field_name(id))
    }

    /// Says that what was `found` of the rule `id` lies outside `interval`, which `key` comes to.
    pub(crate) fn out_of_bounds(
        &self,
        id: UseId,
        measure: Measure,
        found: &Number,
        key: &KeyBounds,
        interval: &Interval,
    ) -> Diagnostic {
        let name = self.name(id);
        let bound = describe_bound(found, key, interval);
        let message = match measure {
            Measure::Range => format!("{name} is {}, {bound}", Value::Number(found.clone())),
            Measure::Length => format!("{name} has {}, {bound}", counted(found, "character")),
            Measure::Decimals => format!("{name} has {}, {bound}", counted(found, "decimal")),
            Measure::Count => unreachable!("a count is worded by its list"),
        };
        Diagnostic::error(message).note(self.limits_note(key))
    }

    /// Says that `pool` lacks `value`, and which of its texts may have been meant.
    pub(super) fn not_among(&self, name: &str, value: &Value, pool: PoolId) -> Diagnostic {
        let rule = quote(&self.format.rules[self.format.pools[pool]]);
        let mut lists = self.format.lists.iter();
        let is_delayed = lists.any(|list| list.delayed_pools.contains(&pool));
        let values = if is_delayed {
            "earlier values"
        } else {
            "values"
        };
        let message = format!("{name} is {value}, which is not among the {values} of {rule}");
        let similar = similar_text(value, self.known.pool(pool));
        let advice = similar.map(|text| format!("did you mean {}?", quote(text)));
        Diagnostic::error(message).note(advice.unwrap_or_default())
    }

    /// Says why a series has no element at `indices`.
    #[cold]
    pub(super) fn missing_element(&self, id: SeriesId, indices: &[i64]) -> EvalFailure<Variable> {
        let series = &self.known.series[id];
        if series.is_faulty || series.has(indices) {
            return EvalFailure::Faulty;
        }
        let mut name = self.format.variable_name(Variable::Series(id));
        name.extend(indices.iter().map(|index| format!("[{index}]")));
        let read = match (indices, series.row(indices[0])) {
            ([row, _], Some(values)) => format!("row {row} has {}", counted(values.len(), "value")),
            ([_, _], None) => format!("there are {}", counted(series.rows(), "row")),
            _ => format!("the list has {}", counted(series.len(), "value")),
        };
        let name = quote(name);
        EvalFailure::Undefined(format!("there is no {name}: so far {read}, counted from 1"))
    }

    /// Blames the spec for a `key` that read a `variable` with no value at `location`.
    pub(super) fn unset<K>(
        &self,
        key: &Written<K>,
        variable: Variable,
        location: Location,
    ) -> Diagnostic {
        let name = quote(self.format.variable_name(variable));
        let message = format!("{name} has no value at line {} of the input", location.line);
        let advice = match variable {
            Variable::Previous(_) => NO_PREVIOUS_ADVICE,
            _ => NO_VALUE_ADVICE,
        };
        self.format.manifest.error(&key.span, message).note(advice)
    }

    /// Blames the spec for a `key` whose counters ran past their limit.
    pub(super) fn too_many_steps<K>(&self, key: &Written<K>) -> Diagnostic {
        let message =
            format!("counters take more than the limit of {MAX_LOOP_STEPS} steps on this input");
        let diagnostic = self.format.manifest.error(&key.span, message);
        diagnostic.note(TOO_MANY_STEPS_ADVICE)
    }
}

/// Messages about the number of a list's items.
impl KeyWording<'_> {
    pub(super) fn impossible_count(
        &self,
        list: &List,
        count: &KeyBounds,
        interval: &Interval,
        reason: &str,
    ) -> Diagnostic {
        let item = quote(self.format.name(list.item));
        let found = match (&count.value, &interval.low) {
            (Bounds::Exactly(_), Some(exact)) => Value::Number(exact.clone()).to_string(),
            _ => interval.to_string(),
        };
        let message = format!("the count of {item} comes to {found}, which {reason}");
        Diagnostic::error(message).note(self.key_note(count, &count.value.variables()))
    }

    /// Says that a list ends after only `found` items: "row 3 of 3 has 4 of 5 values".
    pub(crate) fn too_few(&self, id: ListId, found: u64) -> Diagnostic {
        let list = &self.format.lists[id];
        let bounds = self.known.item_bounds(id);
        let noun = self.item_noun(list);
        let amount = match bounds.exact() {
            Some(1) => format!("{found} of 1 {noun}"),
            Some(count) => format!("{found} of {count} {}", plural(&noun)),
            None => {
                let items = counted(found, &noun);
                format!("{items}, fewer than the minimum of {}", bounds.min)
            }
        };
        self.wrong_count(list, &amount)
    }

    /// Says that a full list goes on. It has `found` items in all, if they could be counted.
    pub(crate) fn too_many(&self, id: ListId, found: Option<u64>) -> Diagnostic {
        let list = &self.format.lists[id];
        let bounds = self.known.item_bounds(id);
        let noun = self.item_noun(list);
        let limit = match bounds.exact() {
            Some(count) => format!("the {count} expected"),
            None => format!("the maximum of {}", bounds.max),
        };
        let amount = match found {
            Some(found) => format!("{}, more than {limit}", counted(found, &noun)),
            None => format!("more {} than {limit}", plural(&noun)),
        };
        self.wrong_count(list, &amount)
    }

    fn wrong_count(&self, list: &List, amount: &str) -> Diagnostic {
        let mut diagnostic = Diagnostic::error(format!("{} has {amount}", self.holder_name(list)));
        if let Some(count) = &list.count {
            diagnostic = diagnostic.note(self.limits_note(count));
        }
        diagnostic.note(self.context(self.context_node(list)))
    }

    /// The node whose place the note gives. The message names the holder, so there is no note if
    /// nothing lies around that.
    fn context_node(&self, list: &List) -> NodeId {
        if let Some(holder) = self.holder(list) {
            let node = self.format.lists[holder].node;
            if self.format.lists_around(node).next().is_none() {
                return node;
            }
        }
        list.node
    }

    /// The outer list whose item `list` is directly part of.
    fn holder(&self, list: &List) -> Option<ListId> {
        let format = self.format;
        let mut around = format.lists_around(list.node);
        let outer = around.find(|&outer| format.lists[outer].max > 1)?;
        // A row within a block belongs to its line.
        if list.layout == Layout::Inline && format.lists[outer].layout == Layout::Blocks {
            return None;
        }
        Some(outer)
    }

    /// What has the items: "row 3 of 3", or "the file".
    fn holder_name(&self, list: &List) -> String {
        let format = self.format;
        if let Some(holder) = self.holder(list) {
            return self.item_name(holder);
        }
        if list.layout == Layout::Inline {
            return "the line".to_owned();
        }
        let mut around = format.uses_around(list.node);
        match around.find(|&outer| format.uses[outer].rule.is_some()) {
            Some(outer) if outer != FILE => quote(format.field_name(outer)),
            _ => "the file".to_owned(),
        }
    }

    /// What to call one item: "value", or "row".
    fn item_noun(&self, list: &List) -> String {
        let name = self.format.name(list.item);
        if self.format.uses[list.item].number.is_some() {
            if self.has_every_number_of_holder(list) {
                return "value".to_owned();
            }
            return format!("{} value", quote(name));
        }
        // A name such as `e` or `points` has no plural that reads well.
        if name.len() < 3 || name.ends_with('s') {
            return format!("{} item", quote(name));
        }
        name.to_owned()
    }

    fn has_every_number_of_holder(&self, list: &List) -> bool {
        let format = self.format;
        let Some(holder) = self.holder(list) else {
            return false;
        };
        format.uses_within(format.item_node(holder)).all(|id| {
            let rule = &format.uses[id];
            rule.number.is_none() || format.is_within(rule.node, list.node)
        })
    }
}

/// The notes under a message.
impl KeyWording<'_> {
    /// Names the items that `node` lies in: "in row 3 of 3 (n = 3, line 1), sheet 1".
    pub(crate) fn context(&self, node: NodeId) -> String {
        let around = self.format.lists_around(node);
        let named = around.filter(|&list| self.is_worth_naming(list));
        let places: Vec<_> = named.map(|list| self.item_name_with_count(list)).collect();
        if places.is_empty() {
            return String::new();
        }
        format!("in {}", places.join(", "))
    }

    /// The position within a short fixed row, or within `x?`, is plain from the snippet.
    fn is_worth_naming(&self, id: ListId) -> bool {
        let list = &self.format.lists[id];
        let is_fixed = list.count.is_none() && list.min == list.max;
        let is_nameless = self.format.uses[list.item].rule.is_none();
        let is_plain = list.layout == Layout::Inline && (is_fixed || is_nameless);
        list.max > 1 && !is_plain
    }

    /// Names the current item of `list`: "row 3 of 3", or "sheet 1".
    fn item_name(&self, list: ListId) -> String {
        let name = self.format.name(self.format.lists[list].item);
        let position = self.known.items(list);
        match self.known.item_bounds(list).exact() {
            Some(count) => format!("{name} {position} of {count}"),
            None => format!("{name} {position}"),
        }
    }

    /// Names the current item, and the values that gave its count: "row 3 of 3 (n = 3, line 1)".
    fn item_name_with_count(&self, list: ListId) -> String {
        let name = self.item_name(list);
        let Some(count) = &self.format.lists[list].count else {
            return name;
        };
        let variables = count.value.variables();
        if variables.is_empty() || self.known.item_bounds(list).exact().is_none() {
            return name;
        }
        let values = self.each_value(&variables, |value, line| format!("{value}, line {line}"));
        format!("{name} ({})", values.join("; "))
    }

    /// Quotes a key with the values that it read: `count = "2*n"`, with n = 3 (line 1).
    pub(super) fn key_note<T>(&self, key: &Written<T>, variables: &[&Variable]) -> String {
        let values = with(self.each_value(variables, on_line));
        if values.is_empty() {
            return format!("`{key}`");
        }
        format!("`{key}`, {values}")
    }

    /// Quotes bounds as a key. Constant ones need no note: the message has said it all.
    fn limits_note(&self, limits: &KeyBounds) -> String {
        let variables = limits.value.variables();
        if variables.is_empty() {
            return String::new();
        }
        self.key_note(limits, &variables)
    }

    /// Gives the values that explain `formula`, as in `with i = 2 and x[i] = 7`.
    pub(super) fn formula_note(&self, formula: &Formula) -> String {
        let mut values = self.each_value(&formula.value.variables(), on_line);
        for (span, value) in formula.value.witnesses(self.known) {
            let text = format!("{} = {value}", formula.text.get(span).unwrap_or_default());
            if !values.contains(&text) {
                values.push(text);
            }
        }
        with(values)
    }

    /// Words one value: "n = 3", or for an `all`, "2 exceptions to `x > 0`, the first on line 7".
    fn equation(&self, variable: Variable, mut value: Value) -> String {
        if let Variable::Total(id) = variable {
            let total = &self.format.totals[id];
            if let (TotalKind::Exceptions, Some(term)) = (total.total, &total.term) {
                let exceptions = format!("{} to `{term}`", counted(value, "exception"));
                return match self.known.totals[id].first_exception(total.total) {
                    Some(first) => format!("{exceptions}, the first on line {}", first.line),
                    None => exceptions,
                };
            }
            // However many decimal places the values were written with.
            value = ValueRef::from(&value).to_value();
        }
        format!("{} = {value}", self.format.variable_name(variable))
    }

    /// Gives an equation for each variable that has a value, once.
    fn each_value(
        &self,
        variables: &[&Variable],
        with_line: fn(&str, u64) -> String,
    ) -> Vec<String> {
        let mut described = Vec::new();
        for &variable in variables {
            let Ok(value) = self.known.value(variable) else {
                continue;
            };
            let mut text = self.equation(*variable, value);
            if let Variable::Latest(rule) = *variable {
                text = with_line(&text, self.known.latest[rule].location.line);
            }
            if !described.contains(&text) {
                described.push(text);
            }
        }
        described
    }
}

fn on_line(value: &str, line: u64) -> String {
    format!("{value} (line {line})")
}

fn with(values: Vec<String>) -> String {
    if values.is_empty() {
        return String::new();
    }
    format!("with {}", listed(values, "and"))
}

/// Words the bound that `found` breaks, such as "above its maximum of 255".
fn describe_bound(found: &Number, limits: &KeyBounds, interval: &Interval) -> String {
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
