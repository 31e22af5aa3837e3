//! The functions that an expression may call.
//!
//! Some take values, as `abs(a - b)` does, and become operators. The others take the name of a
//! rule, as `sum(x)` does, and become variables. A total may also be of an expression, for each
//! item of a list as in `sum(a * b)`, or for each value of a counter as in `sum(i in 1..=n, i)`.

use std::ops::Range;

use support::number::Number;
use support::text::{counted, quote, suggest};

use super::syntax::{Result, SyntaxError};
use super::{Aspect, Comparison, CounterId, Expr, Fold, Name, Operator, Term, Total, Value};

const FUNCTIONS: [&str; 14] = [
    "abs", "min", "max", "gcd", "len", "if", "sum", "count", "index", "prev", "all", "any",
    "distinct", "number",
];

/// `function(arguments)`, as it was written.
pub(super) struct Call<'a> {
    pub function: &'a str,
    pub counters: Vec<Declaration<'a>>,
    pub arguments: Vec<Expr<Name>>,
    pub span: Range<usize>,
}

/// `i in 1..=n`
pub(super) struct Declaration<'a> {
    pub name: &'a str,
    pub id: CounterId,
    pub span: Range<usize>,
    pub ends: Vec<Expr<Name>>,
}

impl Call<'_> {
    pub(super) fn into_term(self) -> Result<Term<Name>> {
        let given = self.arguments.len();
        if !self.counters.is_empty() {
            return self.into_loop();
        }
        match self.function {
            "index" => self.into_variable(Aspect::Index),
            "prev" => self.into_variable(Aspect::Previous),
            "sum" => self.into_total(Total::Sum),
            "count" => self.into_total(Total::Count),
            "distinct" => self.into_tally(Total::Distinct),
            "all" => self.into_test(Total::Exceptions, Comparison::Equal),
            "any" => self.into_test(Total::Count, Comparison::Greater),
            "min" if given <= 1 => self.into_total(Total::Least),
            "max" if given <= 1 => self.into_total(Total::Greatest),
            "min" => self.into_operation(Operator::Min, given),
            "max" => self.into_operation(Operator::Max, given),
            "abs" => self.into_operation(Operator::Abs, 1),
            "len" => self.into_operation(Operator::Len, 1),
            "number" => self.into_operation(Operator::Number, 1),
            "gcd" => self.into_operation(Operator::Gcd, 2),
            "if" => self.into_operation(Operator::If, 3),
            _ => Err(self.unknown_function()),
        }
    }

    fn into_total(self, total: Total) -> Result<Term<Name>> {
        match self.arguments.first() {
            Some(first) if first.plain_name().is_none() => self.into_tally(total),
            _ => self.into_variable(Aspect::Total(total)),
        }
    }

    fn into_tally(self, total: Total) -> Result<Term<Name>> {
        match &self.arguments[..] {
            [_] => {}
            [_, within] if within.plain_name().is_some() => {}
            _ => {
                let message = format!("`{}` takes one expression", self.function);
                let advice = "after it may come the name of a rule around this place";
                return Err(SyntaxError::new(self.span, message).advise(advice));
            }
        }
        Ok(Term::Apply(Operator::Tally(total), self.arguments))
    }

    /// `all` and `any` compare a count with zero.
    fn into_test(self, total: Total, comparison: Comparison) -> Result<Term<Name>> {
        let span = self.span.clone();
        let count = self.into_tally(total)?;
        let zero = Term::Constant(Value::Number(Number::ZERO));
        let sides = [count, zero].map(|term| Expr {
            term,
            span: span.clone(),
        });
        Ok(Term::Apply(Operator::Compare(comparison), sides.into()))
    }

    fn into_loop(mut self) -> Result<Term<Name>> {
        let fold = match self.function {
            "all" => Some(Fold::All),
            "any" => Some(Fold::Any),
            "sum" => Some(Fold::Total(Total::Sum)),
            "count" => Some(Fold::Total(Total::Count)),
            "min" => Some(Fold::Total(Total::Least)),
            "max" => Some(Fold::Total(Total::Greatest)),
            "distinct" => Some(Fold::Total(Total::Distinct)),
            _ => None,
        };
        let (Some(fold), 1) = (fold, self.arguments.len()) else {
            let message = "counters go in `all`, `any`, `count`, `sum`, `min`, `max` or \
                           `distinct`, before one expression";
            let advice = "as in `all(i in 1..=n, x[i] > 0)`";
            return Err(SyntaxError::new(self.span, message).advise(advice));
        };
        // From the last, so that each counter is known in all that comes after it.
        let mut operands = self.arguments;
        while let Some(Declaration {
            name,
            id,
            span,
            ends,
        }) = self.counters.pop()
        {
            for operand in &mut operands {
                name_counter(operand, name, id);
            }
            let term = Term::Counter(id);
            operands.splice(..0, [Expr { term, span }].into_iter().chain(ends));
        }
        Ok(Term::Apply(Operator::Over(fold), operands))
    }

    fn into_variable(self, aspect: Aspect) -> Result<Term<Name>> {
        let names: Vec<Option<&str>> = self.arguments.iter().map(Expr::plain_name).collect();
        let variable = |rule: &str, within: Option<&str>| {
            Term::Variable(Name {
                rule: rule.to_owned(),
                aspect,
                within: within.map(str::to_owned),
            })
        };
        let is_total = matches!(aspect, Aspect::Total(_));
        match names[..] {
            [Some(rule)] => Ok(variable(rule, None)),
            [Some(rule), Some(within)] if is_total => Ok(variable(rule, Some(within))),
            _ => {
                let message = format!("`{}` takes the name of a rule", self.function);
                let advice = format!("as in `{}(x)`", self.function);
                Err(SyntaxError::new(self.span, message).advise(advice))
            }
        }
    }

    fn into_operation(self, operator: Operator, arity: usize) -> Result<Term<Name>> {
        let given = self.arguments.len();
        if given != arity {
            let wanted = counted(arity, "argument");
            let message = format!("`{}` takes {wanted}, not {given}", self.function);
            return Err(SyntaxError::new(self.span, message));
        }
        Ok(Term::Apply(operator, self.arguments))
    }

    fn unknown_function(&self) -> SyntaxError {
        let name_span = self.span.start..self.span.start + self.function.len();
        let message = format!("unknown function {}", quote(self.function));
        SyntaxError::new(name_span, message).advise(suggest(self.function, FUNCTIONS))
    }
}

/// Makes each `name` in `expr` stand for a counter, and not for a rule.
fn name_counter(expr: &mut Expr<Name>, name: &str, id: CounterId) {
    if expr.plain_name() == Some(name) {
        expr.term = Term::Counter(id);
    } else if let Term::Apply(_, operands) = &mut expr.term {
        for operand in operands {
            name_counter(operand, name, id);
        }
    }
}
