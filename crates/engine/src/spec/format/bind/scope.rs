//! What a name in an expression stands for, seen from one place in the tree.
//!
//! | Written    | Stands for                                              |
//! | ---------- | ------------------------------------------------------- |
//! | `x`        | the latest `x`                                          |
//! | `prev(x)`  | the `x` of the previous item of a list around the place |
//! | `index(x)` | the position in a list of `x`s around the place         |
//! | `sum(x)`   | a total of the `x`s inside a rule around the place      |

use std::ops::Range;

use support::diagnostic::Diagnostic;
use support::text::quote;

use super::lifetime::Moment;
use super::types::{NUMBER_ADVICE, Type};
use crate::spec::expr::{Aspect, Name, Total};
use crate::spec::format::{Format, NodeId, Result, RuleId, TotalOf, UseId, Variable, Written};

/// One key at one place.
pub(super) struct Scope<'a> {
    pub format: &'a mut Format,
    pub key: Written<()>,
    pub moment: Moment,
}

/// A part of the key's text.
type Span = Range<usize>;

impl<'a> Scope<'a> {
    pub(super) fn new<T>(format: &'a mut Format, key: &Written<T>, moment: Moment) -> Self {
        let key = key.with(());
        Self {
            format,
            key,
            moment,
        }
    }

    pub(super) fn text(&self, span: &Span) -> &str {
        &self.key.text[span.clone()]
    }

    pub(super) fn error(&self, span: &Span, message: impl AsRef<str>) -> Diagnostic {
        self.format
            .manifest
            .error(&self.key.place_of(span), message)
    }

    /// The variable that `name` stands for, and its type. The reader will now keep its value.
    pub(super) fn resolve(&mut self, name: &Name, span: &Span) -> Result<(Variable, Type)> {
        let rule = self.rule(&name.rule);
        match name.aspect {
            Aspect::Latest => self.latest(rule, span),
            Aspect::Previous => self.previous(rule, span),
            Aspect::Index => Ok((self.index(rule, span)?, Type::Number)),
            Aspect::Total(total) => {
                let within = self.holder(name.within.as_deref(), rule, span)?;
                Ok((self.total(total, rule, within, span)?, Type::Number))
            }
        }
    }

    pub(super) fn rule(&self, name: &str) -> RuleId {
        let rule = self.format.rule_named(name);
        rule.expect("`keys` has checked every name")
    }

    /// The place that a total of `rule` runs over, which may be `named`.
    pub(super) fn holder(&self, named: Option<&str>, rule: RuleId, span: &Span) -> Result<UseId> {
        match named {
            Some(holder) => self.named_holder(holder, rule, span),
            None => self.implied_holder(rule, span),
        }
    }

    /// The places of `rule` inside `holder`.
    pub(super) fn sources(&self, rule: RuleId, holder: UseId) -> Vec<UseId> {
        let places = self.format.uses_of(rule);
        places
            .filter(|&source| self.holds(holder, source))
            .collect()
    }

    pub(super) fn here(&self) -> NodeId {
        self.format.node_at(self.moment)
    }

    pub(super) fn quoted(&self, rule: RuleId) -> String {
        quote(&self.format.rules[rule])
    }

    pub(super) fn not_yet_read(&self, rule: RuleId, span: &Span) -> Diagnostic {
        self.format.not_yet_read(rule, &self.key.place_of(span))
    }

    fn latest(&mut self, rule: RuleId, span: &Span) -> Result<(Variable, Type)> {
        let sources = self.format.read_by(rule, self.moment);
        let Some(&source) = sources.first() else {
            return Err(self.not_yet_read(rule, span));
        };
        self.format.keep_latest(rule);
        Ok((Variable::Latest(rule), self.format.type_of(source)))
    }

    fn previous(&mut self, rule: RuleId, span: &Span) -> Result<(Variable, Type)> {
        let here = self.here();
        let sources: Vec<UseId> = self.format.uses_of(rule).collect();
        for source in sources {
            if let Some(list) = self.format.nearest_list(source)
                && self.format.lists_around(here).any(|around| around == list)
            {
                self.format.keep_previous(rule, list);
                return Ok((Variable::Previous(rule), self.format.type_of(source)));
            }
        }
        let message = format!("{} is not in a list around this place", self.quoted(rule));
        let advice = "`prev(x)` is the `x` of the previous item of the same list";
        Err(self.error(span, message).note(advice))
    }

    fn index(&self, rule: RuleId, span: &Span) -> Result<Variable> {
        if let Some(list) = self.format.nearest_list_of(rule, self.here()) {
            return Ok(Variable::Index(list));
        }
        let name = self.quoted(rule);
        let message = format!("{name} is not the item of a list around this place");
        let advice = "`index(row)` works inside a `row` that repeats, as in `row*`";
        Err(self.error(span, message).note(advice))
    }

    fn total(
        &mut self,
        total: Total,
        rule: RuleId,
        within: UseId,
        span: &Span,
    ) -> Result<Variable> {
        let sources = self.sources(rule, within);
        if total != Total::Count && self.format.type_of(sources[0]) != Type::Number {
            let message = format!("{} is text, where a number is needed", self.quoted(rule));
            return Err(self.error(span, message).note(NUMBER_ADVICE));
        }
        let total = TotalOf {
            total,
            rule,
            within,
            term: None,
            pool: None,
        };
        Ok(Variable::Total(self.format.keep_total(total, &sources)))
    }

    /// The place that `sum(rule, holder)` runs over.
    fn named_holder(&self, holder: &str, rule: RuleId, span: &Span) -> Result<UseId> {
        let format = &*self.format;
        let own = match self.moment {
            Moment::AtEndOf(place) => Some(place),
            Moment::Before(_) => None,
        };
        for outer in own.into_iter().chain(format.uses_around(self.here())) {
            let is_inside = |source| self.holds(outer, source);
            if format.name(outer) == holder && format.uses_of(rule).any(is_inside) {
                return Ok(outer);
            }
        }
        let holder = quote(holder);
        let name = self.quoted(rule);
        let message = format!("{holder} is not a rule around this place with {name} inside it");
        Err(self.error(span, message))
    }

    /// The place that `sum(rule)` runs over.
    fn implied_holder(&self, rule: RuleId, span: &Span) -> Result<UseId> {
        let sources = self.format.read_by(rule, self.moment);
        let holds_one = |outer: UseId| sources.iter().any(|&source| self.holds(outer, source));
        match self.moment {
            Moment::AtEndOf(place) if holds_one(place) => Ok(place),
            Moment::AtEndOf(place) => Err(self.holds_none(place, rule, span)),
            // A bound comes before its rule has read anything, so it looks back instead.
            Moment::Before(node) => {
                let holder = self
                    .format
                    .uses_around(node)
                    .find(|&outer| holds_one(outer));
                holder.ok_or_else(|| self.not_yet_read(rule, span))
            }
        }
    }

    /// Whether `inner` lies strictly inside `outer`.
    fn holds(&self, outer: UseId, inner: UseId) -> bool {
        let uses = &self.format.uses;
        outer != inner && self.format.is_within(uses[inner].node, uses[outer].node)
    }

    fn holds_none(&self, place: UseId, rule: RuleId, span: &Span) -> Diagnostic {
        let holder = quote(self.format.name(place));
        let name = self.quoted(rule);
        let example = format!("count({}, file)", self.format.rules[rule]);
        let message = format!("{holder} has no {name} inside it");
        let advice = format!(
            "put this key on a rule that holds every {name}, or name that rule, as in `{example}`"
        );
        self.error(span, message).note(advice)
    }
}
