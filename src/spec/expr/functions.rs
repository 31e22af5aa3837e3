//! The functions that an expression may call.
//!
//! Some take values, as `abs(a - b)` does, and become operators. The others take the name of a
//! rule, as `sum(x)` does, and become variables.

use std::ops::Range;

use super::syntax::{Result, SyntaxError};
use super::{Aspect, Expr, Name, Operator, Term, Total};
use crate::support::text::{counted, quote, suggest};

const FUNCTIONS: [&str; 10] = [
    "abs", "min", "max", "gcd", "len", "if", "sum", "count", "index", "prev",
];

/// `function(arguments)`, as it was written.
pub(super) struct Call<'a> {
    pub function: &'a str,
    pub arguments: Vec<Expr<Name>>,
    pub span: Range<usize>,
}

impl Call<'_> {
    pub(super) fn into_term(self) -> Result<Term<Name>> {
        let given = self.arguments.len();
        match self.function {
            "index" => self.into_variable(Aspect::Index),
            "prev" => self.into_variable(Aspect::Previous),
            "sum" => self.into_variable(Aspect::Total(Total::Sum)),
            "count" => self.into_variable(Aspect::Total(Total::Count)),
            "min" if given <= 1 => self.into_variable(Aspect::Total(Total::Least)),
            "max" if given <= 1 => self.into_variable(Aspect::Total(Total::Greatest)),
            "min" => self.into_operation(Operator::Min, given),
            "max" => self.into_operation(Operator::Max, given),
            "abs" => self.into_operation(Operator::Abs, 1),
            "len" => self.into_operation(Operator::Len, 1),
            "gcd" => self.into_operation(Operator::Gcd, 2),
            "if" => self.into_operation(Operator::If, 3),
            _ => Err(self.unknown_function()),
        }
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
