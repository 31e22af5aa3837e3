//! What the parts of a format are called, in the author's own words.

use super::{FILE, Format, NodeId, RuleId, TotalOf, UseId, Variable};
use crate::spec::expr::Total;

impl Format {
    pub(crate) fn rule_named(&self, name: &str) -> Option<RuleId> {
        self.rules.position(|rule| rule == name)
    }

    pub fn name(&self, id: UseId) -> &str {
        let place = &self.uses[id];
        place
            .rule
            .or(place.calls_again)
            .map_or("item", |rule| &self.rules[rule])
    }

    /// The name that tells a user most about a value: `a` rather than `node` in `a = { node }`.
    pub fn field_name(&self, id: UseId) -> &str {
        let same_number = self.number_rules(self.uses[id].node);
        let named = same_number.filter(|&outer| self.is_named_part(outer));
        let outermost = named.last().unwrap_or(id);

        // `int` says little, so a rule that holds nothing else lends its name.
        let name = self.name(outermost);
        if matches!(name, "int" | "digits" | "decimal" | "scientific")
            && let Some(holder) = self.sole_holder(outermost)
        {
            return self.name(holder);
        }
        name
    }

    fn is_named_part(&self, id: UseId) -> bool {
        id != FILE && self.uses[id].rule.is_some()
    }

    /// The named rule around `id`, if it holds `id` once and no other rule.
    fn sole_holder(&self, id: UseId) -> Option<UseId> {
        let holder = self.uses_around(self.uses[id].node).next()?;
        if !self.is_named_part(holder) || self.list_of(id).is_some() {
            return None;
        }
        let mut held = self.uses_within(self.uses[holder].body);
        held.all(|inner| inner == id).then_some(holder)
    }

    /// A variable as it is written in a spec.
    pub(crate) fn variable_name(&self, variable: Variable) -> String {
        match variable {
            Variable::Latest(rule) => self.rules[rule].clone(),
            Variable::Previous(rule) => format!("prev({})", self.rules[rule]),
            Variable::Index(list) => format!("index({})", self.name(self.lists[list].item)),
            Variable::Series(id) => self.rules[self.series[id].rule].clone(),
            Variable::Total(id) => {
                let TotalOf {
                    total, rule, term, ..
                } = &self.totals[id];
                let term = term.as_ref().unwrap_or(&self.rules[*rule]);
                match total {
                    Total::Sum => format!("sum({term})"),
                    Total::Count => format!("count({term})"),
                    Total::Least => format!("min({term})"),
                    Total::Greatest => format!("max({term})"),
                    Total::Distinct => format!("distinct({term})"),
                    Total::Exceptions => format!("count(!({term}))"),
                }
            }
        }
    }

    /// `node` as the grammar writes it.
    pub fn written(&self, node: NodeId) -> &str {
        let span = self.nodes[node].span.clone();
        self.grammar.text.get(span).unwrap_or_default().trim()
    }
}
