//! The notes under a message: where in the input it is, and where a bound came from.

use support::text::{counted, listed, quote};

use super::Constraints;
use crate::spec::expr::{Total, Value, Values};
use crate::spec::format::{Formula, Layout, Limits, ListId, NodeId, UseId, Variable, Written};

impl Constraints<'_> {
    pub(super) fn quoted_name(&self, id: UseId) -> String {
        quote(self.format.field_name(id))
    }

    /// "in row 3 of 3 (n = 3, line 1), sheet 1", or nothing outside every list.
    pub fn context(&self, node: NodeId) -> String {
        let mut places = Vec::new();
        for list in self.format.lists_around(node) {
            if self.is_worth_naming(list) {
                places.push(self.item_name_with_count(list));
            }
        }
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

    /// "row 3 of 3", or "sheet 1".
    pub(crate) fn item_name(&self, list: ListId) -> String {
        let name = self.format.name(self.format.lists[list].item);
        let position = self.items(list);
        match self.item_bounds(list).exact() {
            Some(count) => format!("{name} {position} of {count}"),
            None => format!("{name} {position}"),
        }
    }

    /// "row 3 of 3 (n = 3, line 1)", if the input gave the count.
    fn item_name_with_count(&self, list: ListId) -> String {
        let name = self.item_name(list);
        let Some(count) = &self.format.lists[list].count else {
            return name;
        };
        let variables = count.value.variables();
        if variables.is_empty() || self.item_bounds(list).exact().is_none() {
            return name;
        }
        let values = self.each_value(&variables, |value, line| format!("{value}, line {line}"));
        format!("{name} ({})", values.join("; "))
    }

    /// `count = "2*n"`, with n = 3 (line 1)
    pub(super) fn key_note<T>(&self, key: &Written<T>, variables: &[&Variable]) -> String {
        let values = self.values_note(variables);
        if values.is_empty() {
            return format!("`{key}`");
        }
        format!("`{key}`, {values}")
    }

    /// The same for bounds. Constant ones need no note: the message has said it all.
    pub(crate) fn limits_note(&self, limits: &Limits) -> String {
        let variables = limits.value.variables();
        if variables.is_empty() {
            return String::new();
        }
        self.key_note(limits, &variables)
    }

    /// "with a = 3 (line 2) and sum(x) = 10"
    fn values_note(&self, variables: &[&Variable]) -> String {
        with(self.each_value(variables, on_line))
    }

    /// The same, with what else shows why `formula` has its value: "i = 2 and x[i] = 7".
    pub(super) fn formula_note(&self, formula: &Formula) -> String {
        let mut values = self.each_value(&formula.value.variables(), on_line);
        for (span, value) in formula.value.witnesses(self) {
            let text = format!("{} = {value}", formula.text.get(span).unwrap_or_default());
            if !values.contains(&text) {
                values.push(text);
            }
        }
        with(values)
    }

    /// "n = 3", or for an `all`, "2 exceptions to `x > 0`, the first on line 7".
    fn equation(&self, variable: Variable, mut value: Value) -> String {
        if let Variable::Total(id) = variable {
            let total = &self.format.totals[id];
            if let (Total::Exceptions, Some(term)) = (total.total, &total.term) {
                let exceptions = format!("{} to `{term}`", counted(value, "exception"));
                return match self.first_exception(id) {
                    Some(first) => format!("{exceptions}, the first on line {}", first.line),
                    None => exceptions,
                };
            }
            // However many decimal places the values were written with.
            value = super::ValueRef::from(&value).to_value();
        }
        format!("{} = {value}", self.format.variable_name(variable))
    }

    /// "n = 3" for each variable that has a value, once.
    fn each_value(
        &self,
        variables: &[&Variable],
        with_line: fn(&str, u64) -> String,
    ) -> Vec<String> {
        let mut described = Vec::new();
        for &variable in variables {
            let Ok(value) = self.value(variable) else {
                continue;
            };
            let mut text = self.equation(*variable, value);
            if let Variable::Latest(rule) = *variable {
                text = with_line(&text, self.latest[rule].location.line);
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
