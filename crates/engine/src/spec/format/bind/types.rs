//! The types of expressions, and which of them each operator takes and gives.

use std::fmt;

use crate::spec::expr::{Comparison, Fold, Operator, Total};
use crate::spec::format::{Format, UseId};

pub(super) const NUMBER_ADVICE: &str =
    "a number is a rule that is `{ int }`, `{ digits }` or `{ decimal }`, and nothing more";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Text,
    Truth,
}

impl fmt::Display for Type {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Number => "a number",
            Self::Text => "text",
            Self::Truth => "a condition",
        })
    }
}

impl Format {
    pub(super) fn type_of(&self, id: UseId) -> Type {
        match self.uses[id].number {
            Some(_) => Type::Number,
            None => Type::Text,
        }
    }
}

/// What a `total` can be taken of. Where any type will do, the one `given`.
pub(super) fn term_type(total: Total, given: Type) -> Type {
    match total {
        Total::Sum | Total::Least | Total::Greatest => Type::Number,
        Total::Count | Total::Exceptions => Type::Truth,
        Total::Distinct => given,
    }
}

pub(super) struct Signature {
    pub operands: Vec<Type>,
    pub result: Type,
}

impl Signature {
    /// What `operator` takes and gives. Where it takes several types, those `given` decide.
    pub(super) fn of(operator: Operator, given: &[Type]) -> Self {
        let from_all = |operand: Type, result: Type| Self {
            operands: vec![operand; given.len()],
            result,
        };
        match operator {
            Operator::And | Operator::Or | Operator::Not => from_all(Type::Truth, Type::Truth),
            Operator::Compare(Comparison::Equal | Comparison::Unequal) => {
                from_all(given[0], Type::Truth)
            }
            Operator::Compare(_) if given[0] == Type::Text => from_all(Type::Text, Type::Truth),
            Operator::Compare(_) => from_all(Type::Number, Type::Truth),
            Operator::If => {
                let branch = given[1];
                Self {
                    operands: vec![Type::Truth, branch, branch],
                    result: branch,
                }
            }
            Operator::Len | Operator::Number => from_all(Type::Text, Type::Number),
            Operator::Character | Operator::Slice => {
                let mut signature = from_all(Type::Number, Type::Text);
                signature.operands[0] = Type::Text;
                signature
            }
            Operator::Over(fold) => {
                let body = given.len() - 1;
                let (term, result) = match fold {
                    Fold::All | Fold::Any => (Type::Truth, Type::Truth),
                    Fold::Total(total) => (term_type(total, given[body]), Type::Number),
                };
                let mut signature = from_all(Type::Number, result);
                signature.operands[body] = term;
                signature
            }
            _ => from_all(Type::Number, Type::Number),
        }
    }
}
