//! The types of expressions, and which of them each operator takes and gives.

use std::fmt;

use crate::spec::expr::{Comparison, Operator};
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
            Operator::Len => from_all(Type::Text, Type::Number),
            _ => from_all(Type::Number, Type::Number),
        }
    }
}
