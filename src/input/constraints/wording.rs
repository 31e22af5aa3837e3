//! Saying where the reader is, and where a bound came from, in the spec's own names.

use super::Constraints;
use crate::spec::expr::Values;
use crate::spec::format::{Layout, Limits, ListId, NodeId, Variable, Written};
use crate::support::text::listed;

impl Constraints<'_> {
    /// "in row 3 of 3 (n = 3, line 1), sheet 1", or nothing outside every list.
    pub(crate) fn context(&self, node: NodeId) -> String {
        let lists = self
            .format
            .lists_around(node)
            .filter(|&list| self.is_worth_naming(list));
        let places: Vec<String> = lists
            .map(|list| {
                match self.format.lists[list]
                    .count
                    .as_ref()
                    .filter(|_| self.promised(list).is_some())
                    .map(|count| count.value.variables())
                {
                    Some(variables) if !variables.is_empty() => {
                        format!(
                            "{} ({})",
                            self.item_name(list),
                            self.each_value(&variables, |value, line| format!(
                                "{value}, line {line}"
                            ))
                            .join("; ")
                        )
                    }
                    _ => self.item_name(list),
                }
            })
            .collect();
        if places.is_empty() {
            String::new()
        } else {
            format!("in {}", places.join(", "))
        }
    }

    /// The position within a short fixed row, or within `x?`, is plain from the snippet.
    fn is_worth_naming(&self, id: ListId) -> bool {
        let list = &self.format.lists[id];
        let is_plain = list.layout == Layout::Inline
            && (list.count.is_none() && list.min == list.max
                || self.format.uses[list.item].rule.is_none());
        list.max > 1 && !is_plain
    }

    /// The exact number of items that `list` must have, if there is one.
    fn promised(&self, list: ListId) -> Option<u64> {
        let item_bounds = self.item_bounds(list);
        (item_bounds.min == item_bounds.max).then_some(item_bounds.max)
    }

    /// "row 3 of 3", or "sheet 1".
    pub(crate) fn item_name(&self, list: ListId) -> String {
        let of = self
            .promised(list)
            .map_or(String::new(), |count| format!(" of {count}"));
        format!(
            "{} {}{of}",
            self.format.name(self.format.lists[list].item),
            self.items(list)
        )
    }

    /// `count = "2*n"`, with n = 3 (line 1)
    pub(crate) fn working<T>(&self, key: &Written<T>, variables: &[&Variable]) -> String {
        let values = self.values_of(variables);
        if values.is_empty() {
            format!("`{key}`")
        } else {
            format!("`{key}`, {values}")
        }
    }

    /// A constant bound needs no note: the message has said it all.
    pub(crate) fn working_if_variable(&self, limits: &Limits) -> String {
        let variables = limits.value.variables();
        if variables.is_empty() {
            String::new()
        } else {
            self.working(limits, &variables)
        }
    }

    /// "with a = 3 (line 2) and sum(x) = 10"
    pub(super) fn values_of(&self, variables: &[&Variable]) -> String {
        let values = self.each_value(variables, |value, line| format!("{value} (line {line})"));
        if values.is_empty() {
            String::new()
        } else {
            format!("with {}", listed(values, "and"))
        }
    }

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
            let mut text = format!("{} = {value}", self.format.variable_name(*variable));
            if let Variable::Latest(rule) = *variable {
                text = with_line(&text, self.latest[rule].1.line);
            }
            if !described.contains(&text) {
                described.push(text);
            }
        }
        described
    }
}
