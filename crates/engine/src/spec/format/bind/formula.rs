//! Binds a key's expression: its names are resolved, its types checked and its constants folded.
//!
//! The subscripts after a name pick an item of a list, or characters of a text:
//!
//! | Written       | `x` is a number        | `x` is text                                       |
//! | ------------- | ---------------------- | ------------------------------------------------- |
//! | `x[i]`        | the `i`th of its list  | the same; but inside that list, a character of it |
//! | `x[i][j]`     | the `j`th of row `i`   | character `j` of the `i`th                        |
//!
//! A *tally* is a total of an expression, such as `count(x > 0)` or `sum(price * amount)`. It is
//! kept up as the input is read, so it needs no memory of the list. The expression is worked out
//! wherever its *subject* ends: of the rules that it names, the one that repeats most.

use std::cmp::Reverse;
use std::ops::Range;

use support::diagnostic::Diagnostic;
use support::text::{counted, quote};

use super::scope::{Moment, NUMBER_ADVICE, Scope, Type, keep_series, keep_total, read_by};
use crate::spec::expr::{
    Comparison, Counter, EvalFailure, Expr, Fold, Interval, Name, NameQuery, NoValues, Operator,
    Term, TotalKind, Value,
};
use crate::spec::format::{KeyBounds, ListId, Result, RuleId, Series, UseId, Variable};

/// The most subscripts that pick an item: one for a list, and two for a list of lists.
const MAX_INDICES: usize = 2;

type TypedExpr = (Expr<Variable>, Type);

/// `expr` with its names resolved, and its type.
pub(super) fn bind(scope: &mut Scope<'_>, expr: &Expr<Name>) -> Result<TypedExpr> {
    let (term, found) = match &expr.term {
        Term::Constant(value @ Value::Number(_)) => (Term::Constant(value.clone()), Type::Number),
        Term::Constant(text) => (Term::Constant(text.clone()), Type::Text),
        Term::Variable(name) => {
            let (variable, found) = scope.resolve(name, &expr.span)?;
            (Term::Variable(variable), found)
        }
        &Term::Counter(id) => (Term::Counter(id), Type::Number),
        Term::Apply(Operator::Tally(total), operands) => {
            let total = bind_tally(scope, *total, operands, &expr.span)?;
            (Term::Variable(total), Type::Number)
        }
        Term::Apply(Operator::Character | Operator::Slice, _) => {
            return bind_subscripts(scope, expr);
        }
        Term::Apply(operator, operands) => bind_operation(scope, *operator, operands)?,
    };
    let span = expr.span.clone();
    let mut bound = Expr { term, span };
    fold_constant(scope, &mut bound)?;
    Ok((bound, found))
}

pub(super) fn bind_as(
    scope: &mut Scope<'_>,
    expr: &Expr<Name>,
    wanted: Type,
) -> Result<Expr<Variable>> {
    let (bound, found) = bind(scope, expr)?;
    check_type(scope, &bound, found, wanted)?;
    Ok(bound)
}

fn bind_operation(
    scope: &mut Scope<'_>,
    operator: Operator,
    operands: &[Expr<Name>],
) -> Result<(Term<Variable>, Type)> {
    let mut bound_operands = Vec::new();
    let mut types = Vec::new();
    for operand in operands {
        let (bound, found) = bind(scope, operand)?;
        bound_operands.push(bound);
        types.push(found);
    }
    if matches!(operator, Operator::Compare(_)) {
        check_comparison(scope, &bound_operands)?;
    }
    let (wanted, result) = signature(operator, &types);
    for (at, operand) in bound_operands.iter().enumerate() {
        check_type(scope, operand, types[at], wanted[at])?;
    }
    Ok((Term::Apply(operator, bound_operands), result))
}

/// Replaces an expression that has no variables with its value.
fn fold_constant(scope: &Scope<'_>, expr: &mut Expr<Variable>) -> Result<()> {
    if !expr.variables().is_empty() {
        return Ok(());
    }
    match expr.value(&NoValues) {
        Ok(value) => expr.term = Term::Constant(value),
        Err(EvalFailure::Undefined(reason)) => {
            return Err(scope.error(&expr.span, format!("this has no value: {reason}")));
        }
        Err(_) => {}
    }
    Ok(())
}

/// The interval that `limits` come to, if that does not depend on the input.
pub(super) fn constant_interval(limits: &KeyBounds) -> Option<Interval> {
    limits.value.interval(&NoValues).ok()
}

fn check_type(scope: &Scope<'_>, expr: &Expr<Variable>, found: Type, wanted: Type) -> Result<()> {
    if found == wanted {
        return Ok(());
    }
    let is_variable = expr.variable().is_some();
    let advice = match (found, wanted) {
        (Type::Text, Type::Number) if is_variable => NUMBER_ADVICE,
        (Type::Text, Type::Number) if expr.operator() == Some(Operator::Character) => {
            "this is a character of a text: `number(…)` gives its value, and the numbers of a row \
             are picked by their own rule, as in `cell[j]`"
        }
        (Type::Number, Type::Text) if !is_variable => {
            "text goes in single quotes, as in `kind == '1'`"
        }
        _ => "",
    };
    let text = quote(scope.text(&expr.span));
    let message = format!("{text} is {found}, where {wanted} is needed");
    Err(scope.error(&expr.span, message).note(advice))
}

/// The types of the operands that `operator` takes, and of its result. Where it takes several
/// types, those `given` decide.
fn signature(operator: Operator, given: &[Type]) -> (Vec<Type>, Type) {
    let all = |operand: Type| vec![operand; given.len()];
    match operator {
        Operator::And | Operator::Or | Operator::Not => (all(Type::Truth), Type::Truth),
        Operator::Compare(Comparison::Equal | Comparison::Unequal) => (all(given[0]), Type::Truth),
        Operator::Compare(_) if given[0] == Type::Text => (all(Type::Text), Type::Truth),
        Operator::Compare(_) => (all(Type::Number), Type::Truth),
        Operator::If => (vec![Type::Truth, given[1], given[1]], given[1]),
        Operator::Len | Operator::Number => (all(Type::Text), Type::Number),
        Operator::Over(fold) => {
            let body = given.len() - 1;
            let (term, result) = match fold {
                Fold::All | Fold::Any => (Type::Truth, Type::Truth),
                Fold::Total(total) => (term_type(total, given[body]), Type::Number),
            };
            let mut operands = all(Type::Number);
            operands[body] = term;
            (operands, result)
        }
        // `bind_subscripts` checks the types of a character or a slice.
        _ => (all(Type::Number), Type::Number),
    }
}

/// The type that a `total` can be taken of. Where any will do, that is the one `given`.
fn term_type(total: TotalKind, given: Type) -> Type {
    match total {
        TotalKind::Sum | TotalKind::Least | TotalKind::Greatest => Type::Number,
        TotalKind::Count | TotalKind::Exceptions => Type::Truth,
        TotalKind::Distinct => given,
    }
}

fn bind_subscripts(scope: &mut Scope<'_>, expr: &Expr<Name>) -> Result<TypedExpr> {
    // From the first subscript to the last, each with all that is before it.
    let mut subscripts = Vec::new();
    let mut base = expr;
    while let Term::Apply(Operator::Character | Operator::Slice, operands) = &base.term {
        subscripts.insert(0, base);
        base = &operands[0];
    }
    let mut of_text = &subscripts[..];
    let mut picked = None;
    if let Some(name) = base.plain_name() {
        let rule = scope.rule(name);
        let place = place_of(scope, rule).ok_or_else(|| scope.not_yet_read(rule, &base.span))?;
        let (of_list, rest) = subscripts.split_at(list_indices(scope, place, &subscripts)?);
        if !of_list.is_empty() {
            picked = Some(element(scope, rule, place, base, of_list));
        }
        of_text = rest;
    }
    let (mut bound, mut found) = picked.unwrap_or_else(|| bind(scope, base))?;
    for subscript in of_text {
        check_type(scope, &bound, found, Type::Text)?;
        let mut operands = vec![bound];
        for position in &subscript.operands()[1..] {
            operands.push(bind_as(scope, position, Type::Number)?);
        }
        bound = Expr {
            term: Term::Apply(subscript.operator().unwrap_or(Operator::Slice), operands),
            span: subscript.span.clone(),
        };
        found = Type::Text;
    }
    Ok((bound, found))
}

/// The last place of `rule` that has been read, if only in an earlier item.
fn place_of(scope: &Scope<'_>, rule: RuleId) -> Option<UseId> {
    let format = &*scope.format;
    let in_earlier_item = |&place: &UseId| {
        let mut lists = format.repeating_lists_around(place).into_iter();
        lists.any(|list| scope.is_inside(list))
    };
    let latest = read_by(format, rule, scope.moment).pop();
    latest.or_else(|| format.uses_of(rule).find(in_earlier_item))
}

/// How many of the `subscripts` pick an item.
fn list_indices(scope: &Scope<'_>, place: UseId, subscripts: &[&Expr<Name>]) -> Result<usize> {
    let is_index = |subscript: &&&Expr<Name>| subscript.operator() == Some(Operator::Character);
    let indices = subscripts.iter().take_while(is_index).count();
    let lists = scope.format.repeating_lists_around(place);
    let most = lists.len().min(MAX_INDICES);
    let passed = lists.iter().filter(|&&list| !scope.is_inside(list)).count();
    if Type::of(scope.format, place) == Type::Text {
        // A key on a rule around many texts picks one by position. A key beside one text means it.
        let wanted = if passed > 0 {
            passed
        } else {
            subscripts.len() - 1
        };
        return Ok(wanted.min(indices).min(most));
    }
    let last = subscripts[subscripts.len() - 1];
    let name = scope.format.name(place);
    let message = if indices < subscripts.len() {
        format!("`{name}` is a number, and only text has slices")
    } else if lists.is_empty() {
        format!("`{name}` is one number, in no list")
    } else if indices > most {
        format!("`{name}` takes at most {}", counted(most, "subscript"))
    } else if indices < passed {
        format!("`{name}` is in a list of lists, so from here it needs a subscript for each")
    } else {
        return Ok(indices);
    };
    let advice = "for a part of a list, use a counter: `sum(i in 2..=n, x[i])`";
    Err(scope.error(&last.span, message).note(advice))
}

fn element(
    scope: &mut Scope<'_>,
    rule: RuleId,
    place: UseId,
    name: &Expr<Name>,
    subscripts: &[&Expr<Name>],
) -> Result<TypedExpr> {
    let series = Series {
        rule,
        list: scope.format.repeating_lists_around(place)[subscripts.len() - 1],
        has_rows: subscripts.len() > 1,
    };
    let mut operands = vec![Expr {
        term: Term::Variable(Variable::Series(keep_series(scope.format, series))),
        span: name.span.clone(),
    }];
    for subscript in subscripts {
        operands.push(bind_as(scope, &subscript.operands()[1], Type::Number)?);
    }
    let element = Expr {
        term: Term::Apply(Operator::Element, operands),
        span: subscripts[subscripts.len() - 1].span.clone(),
    };
    Ok((element, Type::of(scope.format, place)))
}

/// Refuses `w != w[i]`, whose author takes a character of `w` for an earlier `w`.
fn check_comparison(scope: &Scope<'_>, operands: &[Expr<Variable>]) -> Result<()> {
    for operand in operands {
        if operand.operator() == Some(Operator::Character)
            && let Some(text) = operand.operands()[0].variable()
            && operands.iter().any(|other| other.variable() == Some(text))
        {
            let message = "here this is one character of the text that it is compared with";
            let advice = "for an earlier item, use `prev`, `unique` or `among`, \
                          or put the assert on a rule around the list";
            return Err(scope.error(&operand.span, message).note(advice));
        }
    }
    Ok(())
}

fn bind_tally(
    scope: &mut Scope<'_>,
    total: TotalKind,
    operands: &[Expr<Name>],
    span: &Range<usize>,
) -> Result<Variable> {
    let term = &operands[0];
    check_term(scope, term)?;
    let named_holder = operands.get(1).and_then(Expr::plain_name);
    let (rule, within) = subject(scope, term, named_holder, span)?;
    let text = first_argument(scope.text(span), named_holder);
    let (id, is_new) = keep_total(scope.format, total, rule, within, Some(text));
    if !is_new {
        return Ok(Variable::Total(id));
    }
    for source in scope.sources(rule, within) {
        check_order(scope, term, source)?;
        let mut inner = Scope::new(scope.format, &scope.key, Moment::AtEndOf(source));
        let (bound, found) = bind(&mut inner, term)?;
        check_type(&inner, &bound, found, term_type(total, found))?;
        check_lists(scope, &bound, source, within)?;
        let formula = scope.key.with(bound);
        scope.format.uses[source].terms.push((id, formula));
    }
    Ok(Variable::Total(id))
}

/// The first argument of `call`.
fn first_argument(call: &str, named_holder: Option<&str>) -> String {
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
                declared.extend(Counter::all(operands).map(|counter| counter.id));
                false
            }
            Term::Apply(Operator::Tally(_), _) => true,
            Term::Variable(name) => {
                matches!(name.query, NameQuery::Total(_)) && name.within.is_none()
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
    let is_read = |name: &str, moment| !read_by(scope.format, scope.rule(name), moment).is_empty();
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
                let latest = read_by(format, rule, Moment::AtEndOf(source)).pop();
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
        if matches!(name.query, NameQuery::Total(_)) {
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
    if let Some((_, rule, holder)) = candidates.into_iter().max() {
        return Ok((rule, holder));
    }
    let message = "this names no rule to go over";
    let advice = "write it as `count(x > 0)`, or with a counter: `count(i in 1..=n, …)`";
    Err(refusal.unwrap_or_else(|| scope.error(span, message).note(advice)))
}
