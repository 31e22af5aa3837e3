//! What the subscripts after a name pick: an item of a list, or characters of a text.
//!
//! | Written       | `x` is a number        | `x` is text                                       |
//! | ------------- | ---------------------- | ------------------------------------------------- |
//! | `x[i]`        | the `i`th of its list  | the same; but inside that list, a character of it |
//! | `x[i][j]`     | the `j`th of row `i`   | character `j` of the `i`th                        |

use support::text::counted;

use super::{bind as bind_operand, bind_as, check_type};
use crate::spec::expr::{Expr, Name, Operator, Term};
use crate::spec::format::bind::scope::Scope;
use crate::spec::format::bind::types::Type;
use crate::spec::format::{ListId, Result, RuleId, Series, UseId, Variable};

/// Of a list, and of a list of lists.
const MAX_INDICES: usize = 2;

type Bound = (Expr<Variable>, Type);

pub(super) fn bind(scope: &mut Scope<'_>, expr: &Expr<Name>) -> Result<Bound> {
    // From the first subscript to the last, each with all that is before it.
    let mut subscripts = Vec::new();
    let mut base = expr;
    while let Term::Apply(Operator::Character | Operator::Slice, operands) = &base.term {
        subscripts.insert(0, base);
        base = &operands[0];
    }
    let mut of_text = &subscripts[..];
    let mut bound = None;
    if let Some(name) = base.plain_name() {
        let rule = scope.rule(name);
        let place = place_of(scope, rule).ok_or_else(|| scope.not_yet_read(rule, &base.span))?;
        let (of_list, rest) = subscripts.split_at(list_indices(scope, place, &subscripts)?);
        if !of_list.is_empty() {
            bound = Some(element(scope, rule, place, base, of_list)?);
        }
        of_text = rest;
    }
    let (mut bound, mut found) = match bound {
        Some(bound) => bound,
        None => bind_operand(scope, base)?,
    };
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
    let read = format.read_by(rule, scope.moment);
    let in_earlier_item = |&place: &UseId| {
        let mut lists = scope.format.repeating_lists_around(place).into_iter();
        lists.any(|list| is_inside(scope, list))
    };
    read.last()
        .copied()
        .or_else(|| format.uses_of(rule).find(in_earlier_item))
}

fn is_inside(scope: &Scope<'_>, list: ListId) -> bool {
    let mut around = scope.format.lists_around(scope.here());
    around.any(|around| around == list)
}

/// How many of the `subscripts` pick an item.
fn list_indices(scope: &Scope<'_>, place: UseId, subscripts: &[&Expr<Name>]) -> Result<usize> {
    let is_index = |subscript: &&&Expr<Name>| subscript.operator() == Some(Operator::Character);
    let indices = subscripts.iter().take_while(is_index).count();
    let lists = scope.format.repeating_lists_around(place);
    let most = lists.len().min(MAX_INDICES);
    let passed = lists
        .iter()
        .filter(|&&list| !is_inside(scope, list))
        .count();
    if scope.format.type_of(place) == Type::Text {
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
) -> Result<Bound> {
    let series = Series {
        rule,
        list: scope.format.repeating_lists_around(place)[subscripts.len() - 1],
        has_rows: subscripts.len() > 1,
    };
    let mut operands = vec![Expr {
        term: Term::Variable(Variable::Series(scope.format.keep_series(series))),
        span: name.span.clone(),
    }];
    for subscript in subscripts {
        operands.push(bind_as(scope, &subscript.operands()[1], Type::Number)?);
    }
    let element = Expr {
        term: Term::Apply(Operator::Element, operands),
        span: subscripts[subscripts.len() - 1].span.clone(),
    };
    Ok((element, scope.format.type_of(place)))
}

/// Refuses `w != w[i]`, whose author takes a character of `w` for an earlier `w`.
pub(super) fn check_comparison(scope: &Scope<'_>, operands: &[Expr<Variable>]) -> Result<()> {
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
