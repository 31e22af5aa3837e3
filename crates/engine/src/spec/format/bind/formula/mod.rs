//! Turns a key's expression into a [`Formula`]: names resolved, types checked, constants folded.

mod subscript;
mod tally;

use support::text::quote;

use super::lifetime::Moment;
use super::scope::Scope;
use super::types::{NUMBER_ADVICE, Signature, Type};
use crate::spec::expr::{Bounds, Expr, Failure, Interval, Name, Operator, Term, Value, Values};
use crate::spec::format::keys::{WrittenBounds, WrittenExpr};
use crate::spec::format::{Format, Formula, Limits, Result, Variable};

impl Format {
    /// Binds an expression of any type.
    pub(super) fn formula(&mut self, key: &WrittenExpr, moment: Moment) -> Result<Formula> {
        let mut scope = Scope::new(self, key, moment);
        let (bound, _) = bind(&mut scope, &key.value)?;
        Ok(key.with(bound))
    }

    /// Binds an expression that must be of type `wanted`.
    pub(super) fn typed_formula(
        &mut self,
        key: &WrittenExpr,
        moment: Moment,
        wanted: Type,
    ) -> Result<Formula> {
        let mut scope = Scope::new(self, key, moment);
        let bound = bind_as(&mut scope, &key.value, wanted)?;
        Ok(key.with(bound))
    }

    /// Binds both ends of some bounds.
    pub(super) fn limits(&mut self, key: &WrittenBounds, moment: Moment) -> Result<Limits> {
        let mut scope = Scope::new(self, key, moment);
        let mut bind_end = |end| bind_as(&mut scope, end, Type::Number);
        let bounds = match &key.value {
            Bounds::Exactly(value) => Bounds::Exactly(bind_end(value)?),
            Bounds::Between {
                low,
                high,
                excludes_high,
            } => Bounds::Between {
                low: low.as_ref().map(&mut bind_end).transpose()?,
                high: high.as_ref().map(&mut bind_end).transpose()?,
                excludes_high: *excludes_high,
            },
        };
        Ok(key.with(bounds))
    }
}

/// The interval, if it does not depend on the input.
pub(super) fn constant_interval(limits: &Limits) -> Option<Interval> {
    limits.value.interval(&NoValues).ok()
}

/// For expressions that have no variables.
struct NoValues;

impl Values<Variable> for NoValues {
    fn value(&self, variable: &Variable) -> std::result::Result<Value, Failure<Variable>> {
        Err(Failure::Unset(*variable))
    }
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

/// `expr` with its names resolved, and its type.
pub(super) fn bind(scope: &mut Scope<'_>, expr: &Expr<Name>) -> Result<(Expr<Variable>, Type)> {
    let (term, found) = match &expr.term {
        Term::Constant(value @ Value::Number(_)) => (Term::Constant(value.clone()), Type::Number),
        Term::Constant(text) => (Term::Constant(text.clone()), Type::Text),
        Term::Variable(name) => {
            let (variable, found) = scope.resolve(name, &expr.span)?;
            (Term::Variable(variable), found)
        }
        &Term::Counter(id) => (Term::Counter(id), Type::Number),
        Term::Apply(Operator::Tally(total), operands) => {
            let total = tally::bind(scope, *total, operands, &expr.span)?;
            (Term::Variable(total), Type::Number)
        }
        Term::Apply(Operator::Character | Operator::Slice, _) => {
            return subscript::bind(scope, expr);
        }
        Term::Apply(operator, operands) => bind_operation(scope, *operator, operands)?,
    };
    let span = expr.span.clone();
    let mut bound = Expr { term, span };
    fold_constant(scope, &mut bound)?;
    Ok((bound, found))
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
        subscript::check_comparison(scope, &bound_operands)?;
    }
    let signature = Signature::of(operator, &types);
    for (at, operand) in bound_operands.iter().enumerate() {
        check_type(scope, operand, types[at], signature.operands[at])?;
    }
    Ok((Term::Apply(operator, bound_operands), signature.result))
}

/// Replaces an expression that has no variables with its value.
fn fold_constant(scope: &Scope<'_>, expr: &mut Expr<Variable>) -> Result<()> {
    if !expr.variables().is_empty() {
        return Ok(());
    }
    match expr.value(&NoValues) {
        Ok(value) => expr.term = Term::Constant(value),
        Err(Failure::Undefined(reason)) => {
            return Err(scope.error(&expr.span, format!("this has no value: {reason}")));
        }
        Err(_) => {}
    }
    Ok(())
}

pub(super) fn check_type(
    scope: &Scope<'_>,
    expr: &Expr<Variable>,
    found: Type,
    wanted: Type,
) -> Result<()> {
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
