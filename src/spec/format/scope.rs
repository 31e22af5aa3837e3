//! Resolves the names in an expression from one place in the tree, and checks its types.

use std::ops::Range;

use super::{
    Format, Formula, Kind, Limits, NodeId, PoolId, Result, RuleId, TotalOf, UseId, Variable,
    Written,
};
use crate::spec::expr::{
    Aspect, Bounds, Comparison, Expr, Failure, Name, Operator, Term, Total, Value, Values,
};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::quote;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Text,
    Truth,
}

impl Type {
    pub(super) fn described(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Truth => "a condition",
        }
    }
}

/// When an expression is worked out.
#[derive(Clone, Copy)]
pub(super) enum Moment {
    Before(NodeId),
    AtEndOf(UseId),
}

/// For expressions that have no variables.
pub(super) struct NoValues;

impl Values<Variable> for NoValues {
    fn value(&self, variable: &Variable) -> std::result::Result<Value, Failure<Variable>> {
        Err(Failure::Unset(*variable))
    }
}

impl Format {
    pub(super) fn type_of(&self, id: UseId) -> Type {
        if self.uses[id].number.is_some() {
            Type::Number
        } else {
            Type::Text
        }
    }

    /// Binds an expression, which must be of type `wanted` if that is given.
    pub(super) fn formula(
        &mut self,
        written: &Written<Expr<Name>>,
        moment: Moment,
        wanted: Option<Type>,
    ) -> Result<Formula> {
        let mut scope = Scope {
            format: self,
            written: &written.with(()),
            moment,
        };
        Ok(written.with(match wanted {
            Some(wanted) => scope.typed(&written.value, wanted)?,
            None => scope.bind(&written.value)?.0,
        }))
    }

    pub(super) fn limits(
        &mut self,
        written: &Written<Bounds<Name>>,
        moment: Moment,
    ) -> Result<Limits> {
        let mut scope = Scope {
            format: self,
            written: &written.with(()),
            moment,
        };
        let mut end = |end: &Option<Expr<Name>>| {
            end.as_ref()
                .map(|end| scope.typed(end, Type::Number))
                .transpose()
        };
        Ok(written.with(match &written.value {
            Bounds::Between {
                low,
                high,
                excludes_high,
            } => Bounds::Between {
                low: end(low)?,
                high: end(high)?,
                excludes_high: *excludes_high,
            },
            Bounds::Exactly(value) => Bounds::Exactly(scope.typed(value, Type::Number)?),
        }))
    }

    /// The places where `rule` may have been read by `moment`.
    pub(super) fn read_by(&self, rule: RuleId, moment: Moment) -> Vec<UseId> {
        let (here, horizon) = match moment {
            Moment::Before(node) => (node, node),
            Moment::AtEndOf(id) => (self.uses[id].node, self.nodes[self.uses[id].node].end),
        };
        let is_read = |node: NodeId| {
            let is_inside = self.subtree(here).contains(&node);
            let fork = self
                .ancestors(node)
                .find(|&fork| self.subtree(fork).contains(&here));
            let is_other_branch = !is_inside
                && fork.is_some_and(|fork| matches!(self.nodes[fork].kind, Kind::Choice(_)));
            self.nodes[node].end <= horizon
                && !self.ancestors(here).any(|outer| outer == node)
                && !is_other_branch
        };
        self.uses_of(rule)
            .filter(|&id| is_read(self.uses[id].node))
            .collect()
    }

    /// Has the reader keep the latest value of `rule`, until it expires.
    fn store(&mut self, rule: RuleId) {
        for id in self
            .uses_of(rule)
            .filter(|&id| !self.uses[id].is_stored)
            .collect::<Vec<_>>()
        {
            self.uses[id].is_stored = true;
            self.uses[id].keeps_text |= self.uses[id].number.is_none();
            for list in self.lists_around(self.uses[id].node).collect::<Vec<_>>() {
                if !self.lists[list].expiring.contains(&rule) {
                    self.lists[list].expiring.push(rule);
                }
            }
        }
    }

    /// A pool of the live values that `sources` hold, as seen from `user`.
    pub(super) fn pool(&mut self, rule: RuleId, sources: &[UseId], user: NodeId) -> PoolId {
        let pool = self.pools.push(rule);
        for &source in sources {
            self.uses[source].pools.push(pool);
            self.uses[source].keeps_text |= self.uses[source].number.is_none();
        }
        for list in self.lists_around(user).collect::<Vec<_>>() {
            if sources.iter().any(|&source| {
                self.subtree(self.lists[list].node)
                    .contains(&self.uses[source].node)
            }) {
                self.lists[list].expiring_pools.push(pool);
            }
        }
        pool
    }

    pub(super) fn unread(&self, rule: RuleId, span: &Range<usize>) -> Diagnostic {
        let advice = match self.uses_of(rule).next() {
            Some(_) => {
                "a key can use only what is read before it; to relate a later value, `assert` on a rule that holds both"
            }
            None => "`file` never reads it, except perhaps in a lookahead",
        };
        self.manifest
            .error(
                span,
                format!("{} is used before it has a value", quote(&self.rules[rule])),
            )
            .note(advice)
    }
}

struct Scope<'a> {
    format: &'a mut Format,
    written: &'a Written<()>,
    moment: Moment,
}

impl Scope<'_> {
    fn error(&self, part: &Range<usize>, message: impl AsRef<str>) -> Diagnostic {
        self.format
            .manifest
            .error(&self.written.place_of(part), message)
    }

    fn typed(&mut self, expr: &Expr<Name>, wanted: Type) -> Result<Expr<Variable>> {
        let (bound, found) = self.bind(expr)?;
        self.expect(&bound, found, wanted)?;
        Ok(bound)
    }

    fn expect(&self, expr: &Expr<Variable>, found: Type, wanted: Type) -> Result<()> {
        if found == wanted {
            return Ok(());
        }
        let text = quote(&self.written.text[expr.span.clone()]);
        let advice = match (found, wanted, expr.variable()) {
            (Type::Text, Type::Number, Some(_)) => NUMBER_ADVICE,
            (Type::Number, Type::Text, None) => "text goes in single quotes, as in `kind == '1'`",
            _ => "",
        };
        Err(self
            .error(
                &expr.span,
                format!(
                    "{text} is {}, where {} is needed",
                    found.described(),
                    wanted.described()
                ),
            )
            .note(advice))
    }

    fn bind(&mut self, expr: &Expr<Name>) -> Result<(Expr<Variable>, Type)> {
        let (term, kind) = match &expr.term {
            Term::Constant(value) => (
                Term::Constant(value.clone()),
                if value.number().is_some() {
                    Type::Number
                } else {
                    Type::Text
                },
            ),
            Term::Variable(name) => self
                .resolve(name, &expr.span)
                .map(|(variable, kind)| (Term::Variable(variable), kind))?,
            Term::Apply(operator, operands) => {
                let (operands, kinds): (Vec<_>, Vec<_>) = operands
                    .iter()
                    .map(|operand| self.bind(operand))
                    .collect::<Result<_>>()?;
                let (wanted, result) = signature(*operator, &kinds);
                for ((operand, found), wanted) in operands.iter().zip(kinds).zip(wanted) {
                    self.expect(operand, found, wanted)?;
                }
                (Term::Apply(*operator, operands), result)
            }
        };
        let mut bound = Expr {
            term,
            span: expr.span.clone(),
        };
        if bound.variables().is_empty() {
            match bound.value(&NoValues) {
                Ok(value) => bound.term = Term::Constant(value),
                Err(Failure::Undefined(reason)) => {
                    return Err(self.error(&expr.span, format!("this has no value: {reason}")));
                }
                Err(_) => {}
            }
        }
        Ok((bound, kind))
    }

    fn resolve(&mut self, name: &Name, span: &Range<usize>) -> Result<(Variable, Type)> {
        let rule = self
            .format
            .rule_named(&name.rule)
            .expect("`keys` has checked every name");
        match name.aspect {
            Aspect::Latest => self.latest(rule, span),
            Aspect::Previous => self.previous(rule, span),
            Aspect::Index => Ok((self.index(rule, span)?, Type::Number)),
            Aspect::Total(total) => Ok((
                self.total(total, rule, name.within.as_deref(), span)?,
                Type::Number,
            )),
        }
    }

    fn latest(&mut self, rule: RuleId, span: &Range<usize>) -> Result<(Variable, Type)> {
        let format = &mut *self.format;
        let &first = format
            .read_by(rule, self.moment)
            .first()
            .ok_or_else(|| format.unread(rule, &self.written.place_of(span)))?;
        format.store(rule);
        Ok((Variable::Latest(rule), format.type_of(first)))
    }

    fn previous(&mut self, rule: RuleId, span: &Range<usize>) -> Result<(Variable, Type)> {
        let (format, here) = (&*self.format, self.here());
        let shared_list = |source: UseId| {
            format
                .nearest_list(source)
                .filter(|&list| format.lists_around(here).any(|around| around == list))
        };
        let (source, list) = format
            .uses_of(rule)
            .find_map(|source| Some((source, shared_list(source)?)))
            .ok_or_else(|| {
                self.error(
                    span,
                    format!(
                        "{} is not in a list around this place",
                        quote(&format.rules[rule])
                    ),
                )
                .note("`prev(x)` is the `x` of the previous item of the same list")
            })?;
        self.format.store(rule);
        if !self.format.lists[list].recalled.contains(&rule) {
            self.format.lists[list].recalled.push(rule);
        }
        Ok((Variable::Previous(rule), self.format.type_of(source)))
    }

    fn here(&self) -> NodeId {
        match self.moment {
            Moment::Before(node) => node,
            Moment::AtEndOf(id) => self.format.uses[id].node,
        }
    }

    fn index(&self, rule: RuleId, span: &Range<usize>) -> Result<Variable> {
        let (format, here) = (&*self.format, self.here());
        let list = format
            .lists_around(here)
            .find(|&list| format.uses[format.lists[list].item].rule == Some(rule));
        list.map(Variable::Index).ok_or_else(|| {
            self.error(
                span,
                format!(
                    "{} is not the item of a list around this place",
                    quote(&format.rules[rule])
                ),
            )
            .note("`index(row)` works inside a `row` that repeats, as in `row*`")
        })
    }

    fn total(
        &mut self,
        total: Total,
        rule: RuleId,
        named: Option<&str>,
        span: &Range<usize>,
    ) -> Result<Variable> {
        let format = &*self.format;
        let name = quote(&format.rules[rule]);
        let holds = |outer: UseId, inner: UseId| {
            outer != inner
                && format
                    .subtree(format.uses[outer].node)
                    .contains(&format.uses[inner].node)
        };
        let read = format.read_by(rule, self.moment);
        let holds_one = |outer: &UseId| read.iter().any(|&inner| holds(*outer, inner));
        let within = match self.moment {
            _ if named.is_some() => {
                let named = named.unwrap_or_default();
                let own = if let Moment::AtEndOf(asker) = self.moment { Some(asker) } else { None };
                let is_it = |&outer: &UseId| {
                    format.name(outer) == named && format.uses_of(rule).any(|source| holds(outer, source))
                };
                own.into_iter().chain(format.uses_around(self.here())).find(is_it).ok_or_else(|| {
                    self.error(span, format!("{} is not a rule around this place with {name} inside it", quote(named)))
                })?
            }
            Moment::AtEndOf(asker) => Some(asker).filter(holds_one).ok_or_else(|| {
                self.error(span, format!("{} has no {name} inside it", quote(format.name(asker)))).note(format!(
                    "put this key on a rule that holds every {name}, or name that rule, as in `count({}, file)`",
                    format.rules[rule]
                ))
            })?,
            // A bound comes before its rule has read anything, so it looks back instead.
            Moment::Before(node) => format
                .uses_around(node)
                .find(holds_one)
                .ok_or_else(|| format.unread(rule, &self.written.place_of(span)))?,
        };
        let sources: Vec<UseId> = format
            .uses_of(rule)
            .filter(|&source| holds(within, source))
            .collect();
        if total != Total::Count && format.type_of(sources[0]) != Type::Number {
            return Err(self
                .error(span, format!("{name} is text, where a number is needed"))
                .note(NUMBER_ADVICE));
        }

        let wanted = TotalOf {
            total,
            rule,
            within,
        };
        let format = &mut *self.format;
        let known = format.totals.position(|known| *known == wanted);
        let id = known.unwrap_or_else(|| format.totals.push(wanted));
        if known.is_none() {
            format.uses[within].resets.push(id);
            sources
                .into_iter()
                .for_each(|source| format.uses[source].feeds.push(id));
        }
        Ok(Variable::Total(id))
    }
}

pub(super) const NUMBER_ADVICE: &str =
    "a number is a rule that is `{ int }`, `{ digits }` or `{ decimal }`, and nothing more";

/// The types that `operator` wants of its operands, given those it has, and the type of its result.
fn signature(operator: Operator, given: &[Type]) -> (Vec<Type>, Type) {
    let all = |kind: Type| vec![kind; given.len()];
    match operator {
        Operator::And | Operator::Or | Operator::Not => (all(Type::Truth), Type::Truth),
        Operator::Compare(Comparison::Equal | Comparison::Unequal) => (all(given[0]), Type::Truth),
        Operator::Compare(_) => (
            all(if given[0] == Type::Text {
                Type::Text
            } else {
                Type::Number
            }),
            Type::Truth,
        ),
        Operator::If => (vec![Type::Truth, given[1], given[1]], given[1]),
        Operator::Len => (all(Type::Text), Type::Number),
        _ => (all(Type::Number), Type::Number),
    }
}
