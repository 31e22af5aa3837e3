//! The expressions that a spec's keys are written in: exact, typed and free of side effects.
//!
//! A key holds either one [`Expr`], as in `assert = "sum(x) <= 2 * n"`, or [`Bounds`], as in
//! `range = "1..=n"`. An expression goes through three stages:
//!
//! ```text
//! text                "2 * n"
//!   parse_expression  Apply(Multiply, [Constant(2), Variable(Name { rule: "n", .. })])
//!   format::bind      Apply(Multiply, [Constant(2), Variable(Latest(n))]), with types checked
//!   Expr::value       Number(14), if the `Values` that it is given say that n is 7
//! ```
//!
//! Numbers are never rounded, so `0.1 + 0.2 == 0.3` and `1 / 3 * 3 == 1` both hold.

mod bounds;
mod eval;
mod functions;
mod parse;
mod syntax;
#[cfg(test)]
mod tests;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use support::number::Number;
use support::text::{brief, quote};

pub(crate) use bounds::{Bounds, Interval};
pub(crate) use eval::Failure;
pub(crate) use eval::{Counter, Loops, MAX_LOOP_STEPS, Values};
pub(crate) use parse::{parse_bounds, parse_expression};
pub(crate) use syntax::SyntaxError;

/// An expression whose variables are `V`: names when parsed, places in memory once bound.
#[derive(Clone, Debug, PartialEq)]
pub struct Expr<V> {
    pub term: Term<V>,
    /// Its place in the text it was parsed from.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Term<V> {
    Constant(Value),
    Variable(V),
    /// The `i` of `all(i in 1..=n, …)`.
    Counter(CounterId),
    Apply(Operator, Vec<Expr<V>>),
}

/// Where the counter is declared in the expression's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CounterId(usize);

impl<V> Expr<V> {
    /// Every variable in it, from left to right.
    pub fn variables(&self) -> Vec<&V> {
        match &self.term {
            Term::Constant(_) | Term::Counter(_) => Vec::new(),
            Term::Variable(variable) => vec![variable],
            Term::Apply(_, operands) => operands.iter().flat_map(Self::variables).collect(),
        }
    }

    pub(crate) fn operands(&self) -> &[Self] {
        match &self.term {
            Term::Apply(_, operands) => operands,
            _ => &[],
        }
    }

    pub fn operator(&self) -> Option<Operator> {
        match self.term {
            Term::Apply(operator, _) => Some(operator),
            _ => None,
        }
    }

    /// Whether it passes `test`, or any expression inside it does.
    pub fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|inner| inner.contains(test))
    }

    /// Itself and every expression inside it, outermost first.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        parts.extend(self.operands().iter().flat_map(Self::parts));
        parts
    }

    pub fn constant(&self) -> Option<&Value> {
        match &self.term {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn constant_number(&self) -> Option<&Number> {
        self.constant()?.number()
    }

    pub fn variable(&self) -> Option<&V> {
        match &self.term {
            Term::Variable(variable) => Some(variable),
            _ => None,
        }
    }
}

impl Expr<Name> {
    /// The rule that it names, if it is a name and nothing more: `x`, but not `prev(x)`.
    pub(super) fn plain_name(&self) -> Option<&str> {
        let name = self.variable()?;
        (name.aspect == Aspect::Latest).then_some(&name.rule)
    }
}

/// A variable as it is written: `x`, or a function of a rule such as `sum(x)`.
#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub rule: String,
    pub aspect: Aspect,
    /// The enclosing rule that a total runs over, as in `sum(x, file)`.
    pub within: Option<String>,
}

/// What a name asks of its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aspect {
    /// `x`
    Latest,
    /// `prev(x)`
    Previous,
    /// `index(x)`
    Index,
    /// `sum(x)`, `count(x)`, `min(x)` or `max(x)`
    Total(Total),
}

/// What can be asked of all the values of one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Total {
    Sum,
    Count,
    Least,
    Greatest,
    /// How many different values there are.
    Distinct,
    /// How often a condition does not hold.
    Exceptions,
}

/// What is made of the values that an expression takes as its counters go through their ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    All,
    Any,
    Total(Total),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Negate,
    Compare(Comparison),
    And,
    Or,
    Not,
    Abs,
    Min,
    Max,
    Gcd,
    Len,
    If,
    /// The number that a text spells.
    Number,
    /// The greatest whole number below its operand, which is where `..` ends.
    Below,
    /// `text[j]`. Before it is bound, any subscript.
    Character,
    /// `text[first..=last]`, where `last` may be left out.
    Slice,
    /// `x[i]` or `cell[i][j]`: a variable that stands for a whole list, and the indices.
    Element,
    /// Each counter with its first and last value, and then the expression to fold.
    Over(Fold),
    /// `sum(a * b)` or `sum(a * b, outer)`, which is bound to a variable.
    Tally(Total),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
        let order = left.cmp(right);
        match self {
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Greater => order.is_gt(),
            Self::AtLeast => order.is_ge(),
        }
    }

    /// The one that holds where this does not.
    pub(crate) fn negated(self) -> Self {
        match self {
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
        }
    }

    /// The same comparison with its sides swapped.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    Number(Number),
    Text(Arc<[u8]>),
    Truth(bool),
}

impl Value {
    pub fn number(&self) -> Option<&Number> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => out.write_str(&brief(number.to_string())),
            Self::Text(text) => out.write_str(&quote(text)),
            Self::Truth(truth) => truth.fmt(out),
        }
    }
}
