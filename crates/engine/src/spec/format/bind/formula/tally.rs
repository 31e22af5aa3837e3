//! A total of an expression, such as `count(x > 0)`, `sum(price * amount)` or `distinct(name)`.
//!
//! It is kept up as the input is read, so it needs no memory of the list. The expression is worked
//! out wherever its *subject* ends: of the rules that it names, the one that repeats most.

use std::cmp::Reverse;
use std::ops::Range;

use support::diagnostic::Diagnostic;
use support::text::quote;

use super::{bind as bind_term, check_type};
use crate::spec::expr::{Aspect, Counter, Expr, Name, Operator, Term, Total};
use crate::spec::format::bind::lifetime::Moment;
use crate::spec::format::bind::scope::Scope;
use crate::spec::format::bind::types::term_type;
use crate::spec::format::{ListId, Result, RuleId, TotalOf, UseId, Variable};

pub(super) fn bind(
    scope: &mut Scope<'_>,
    total: Total,
    operands: &[Expr<Name>],
    span: &Range<usize>,
) -> Result<Variable> {
    let term = &operands[0];
    check_term(scope, term)?;
    let named_holder = operands.get(1).and_then(Expr::plain_name);
    let (rule, within) = subject(scope, term, named_holder, span)?;

    let mut tally = TotalOf {
        total,
        rule,
        within,
        term: Some(written(scope.text(span), named_holder)),
        pool: None,
    };
    let format = &mut *scope.format;
    let is_same = |known: &TotalOf| {
        TotalOf {
            pool: None,
            ..known.clone()
        } == tally
    };
    if let Some(id) = format.totals.position(is_same) {
        return Ok(Variable::Total(id));
    }
    tally.pool = (total == Total::Distinct).then(|| format.pools.push(rule));
    let id = format.totals.push(tally);
    format.uses[within].resets.push(id);
    for source in scope.sources(rule, within) {
        check_order(scope, term, source)?;
        let mut inner = Scope::new(scope.format, &scope.key, Moment::AtEndOf(source));
        let (bound, found) = bind_term(&mut inner, term)?;
        check_type(&inner, &bound, found, term_type(total, found))?;
        check_lists(scope, &bound, source, within)?;
        let formula = scope.key.with(bound);
        scope.format.uses[source].terms.push((id, formula));
    }
    Ok(Variable::Total(id))
}

/// The first argument of `call`.
fn written(call: &str, named_holder: Option<&str>) -> String {
    let (_, arguments) = call.split_once('(').unwrap_or_default();
    let end = arguments.rfind(if named_holder.is_some() { ',' } else { ')' });
    arguments[..end.unwrap_or(0)].trim().to_owned()
}

/// Refuses what has no value yet when an item ends.
fn check_term(scope: &Scope<'_>, term: &Expr<Name>) -> Result<()> {
    let mut declared = Vec::new();
    for part in term.parts() {
        let is_refused = match &part.term {
            Term::Apply(Operator::Over(_), operands) => {
                let mut rest = &operands[..];
                while let Some((counter, after)) = Counter::split_first(rest) {
                    declared.push(counter.id);
                    rest = after;
                }
                false
            }
            Term::Apply(Operator::Tally(_), _) => true,
            Term::Variable(name) => {
                matches!(name.aspect, Aspect::Total(_)) && name.within.is_none()
            }
            Term::Counter(id) => !declared.contains(id),
            _ => false,
        };
        if is_refused {
            return Err(needs_counter(scope, part, "is not known item by item"));
        }
    }
    Ok(())
}

/// Refuses a name that is read only after the subject, at `source`.
fn check_order(scope: &Scope<'_>, term: &Expr<Name>, source: UseId) -> Result<()> {
    let is_read = |name: &str, moment| !scope.format.read_by(scope.rule(name), moment).is_empty();
    for part in term.parts() {
        if let Some(name) = part.plain_name()
            && is_read(name, scope.moment)
            && !is_read(name, Moment::AtEndOf(source))
        {
            return Err(needs_counter(scope, part, "is read after the items"));
        }
    }
    Ok(())
}

/// Refuses what the author would take for a whole list, though only a part of it is at hand when
/// the subject, at `source`, ends.
fn check_lists(
    scope: &Scope<'_>,
    term: &Expr<Variable>,
    source: UseId,
    within: UseId,
) -> Result<()> {
    let format = &*scope.format;
    let own_lists = format.repeating_lists_around(source);
    let is_inside =
        |list: ListId| format.is_within(format.lists[list].node, format.uses[within].node);
    let is_other_list = |list: ListId| is_inside(list) && !own_lists.contains(&list);
    for part in term.parts() {
        match part.variable() {
            Some(&Variable::Latest(rule)) => {
                let latest = format.read_by(rule, Moment::AtEndOf(source)).pop();
                let lists = latest.map_or(Vec::new(), |place| format.repeating_lists_around(place));
                if lists.into_iter().any(is_other_list) {
                    return Err(needs_counter(scope, part, "is in another list"));
                }
            }
            Some(&Variable::Series(series)) => {
                let list = format.series[series].list;
                if is_inside(list) && own_lists.contains(&list) {
                    return Err(needs_counter(scope, part, "is still being read"));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn needs_counter<V>(scope: &Scope<'_>, part: &Expr<V>, reason: &str) -> Diagnostic {
    let text = quote(scope.text(&part.span));
    let message = format!("{text} {reason}, so this total needs a counter");
    let advice = "with one, it sees whole lists: `all(i in 1..=n, a[i] <= b[i])`";
    scope.error(&part.span, message).note(advice)
}

/// The rule at whose end `term` is worked out, and the place that the total runs over.
fn subject(
    scope: &Scope<'_>,
    term: &Expr<Name>,
    named_holder: Option<&str>,
    span: &Range<usize>,
) -> Result<(RuleId, UseId)> {
    let format = &*scope.format;
    let mut candidates = Vec::new();
    let mut refusal = None;
    for name in term.variables() {
        if matches!(name.aspect, Aspect::Total(_)) {
            continue;
        }
        let rule = scope.rule(&name.rule);
        match scope.holder(named_holder, rule, span) {
            Ok(holder) => {
                for source in scope.sources(rule, holder) {
                    let node = format.uses[source].node;
                    let depth = format.repeating_lists_around(source).len();
                    // Of two that end together, the outer one ends last.
                    let rank = (depth, format.nodes[node].end, Reverse(node));
                    candidates.push((rank, rule, holder));
                }
            }
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    let best = candidates.into_iter().max();
    best.map(|(_, rule, holder)| (rule, holder)).ok_or_else(|| {
        refusal.unwrap_or_else(|| {
            let advice = "write it as `count(x > 0)`, or with a counter: `count(i in 1..=n, …)`";
            scope
                .error(span, "this names no rule to go over")
                .note(advice)
        })
    })
}
