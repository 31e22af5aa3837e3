//! The expressions that a spec's keys are written in: exact, typed and free of side effects.

mod eval;
mod parse;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use eval::{Failure, Values};
pub(crate) use parse::{SyntaxError, parse_bounds, parse_expression};

use crate::support::number::Number;
use crate::support::text::{brief, quote};

/// An expression whose variables are `V`: names when parsed, places in memory once bound.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr<V> {
    pub term: Term<V>,
    /// Its place in the text it was parsed from.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term<V> {
    Constant(Value),
    Variable(V),
    Apply(Operator, Vec<Expr<V>>),
}

/// A variable as it is written: `x`, or a function of a rule such as `sum(x)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub rule: String,
    pub aspect: Aspect,
    /// The enclosing rule that a total runs over, as in `sum(x, file)`.
    pub within: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aspect {
    Latest,
    Previous,
    Index,
    Total(Total),
}

/// What can be asked of all the values of one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Total {
    Sum,
    Count,
    Least,
    Greatest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl Comparison {
    pub(crate) fn holds<T: Ord>(self, left: &T, right: &T) -> bool {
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
pub(crate) enum Value {
    Number(Number),
    Text(Arc<[u8]>),
    Truth(bool),
}

impl Value {
    pub(crate) fn number(&self) -> Option<&Number> {
        if let Self::Number(number) = self {
            Some(number)
        } else {
            None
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

/// `low..=high`, `low..high`, either with an end left open, or one exact value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Bounds<V> {
    Exactly(Expr<V>),
    Between {
        low: Option<Expr<V>>,
        high: Option<Expr<V>>,
        excludes_high: bool,
    },
}

impl<V> Bounds<V> {
    pub(crate) fn low(&self) -> Option<&Expr<V>> {
        match self {
            Self::Exactly(value) => Some(value),
            Self::Between { low, .. } => low.as_ref(),
        }
    }

    pub(crate) fn high(&self) -> Option<&Expr<V>> {
        match self {
            Self::Exactly(value) => Some(value),
            Self::Between { high, .. } => high.as_ref(),
        }
    }

    pub(crate) fn variables(&self) -> Vec<&V> {
        self.low()
            .into_iter()
            .chain(self.high())
            .flat_map(Expr::variables)
            .collect()
    }
}

impl<V> Expr<V> {
    /// Every variable in it, from left to right.
    pub(crate) fn variables(&self) -> Vec<&V> {
        match &self.term {
            Term::Constant(_) => Vec::new(),
            Term::Variable(variable) => vec![variable],
            Term::Apply(_, operands) => operands.iter().flat_map(Self::variables).collect(),
        }
    }

    pub(crate) fn constant(&self) -> Option<&Value> {
        if let Term::Constant(value) = &self.term {
            Some(value)
        } else {
            None
        }
    }

    pub(crate) fn variable(&self) -> Option<&V> {
        if let Term::Variable(variable) = &self.term {
            Some(variable)
        } else {
            None
        }
    }
}

/// Bounds whose ends have been worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Interval {
    pub low: Option<Number>,
    pub high: Option<Number>,
    pub excludes_high: bool,
}

impl Interval {
    pub(crate) fn is_below(&self, number: &Number) -> bool {
        self.high.as_ref().is_some_and(|high| {
            if self.excludes_high {
                high <= number
            } else {
                high < number
            }
        })
    }

    pub(crate) fn is_above(&self, number: &Number) -> bool {
        self.low.as_ref().is_some_and(|low| low > number)
    }

    pub(crate) fn contains(&self, number: &Number) -> bool {
        !self.is_above(number) && !self.is_below(number)
    }

    /// Its least member with at most `scale` decimal places.
    pub(crate) fn least(&self, scale: u32) -> Option<Number> {
        self.low.as_ref().map(|low| low.ceil(scale))
    }

    /// Its greatest member with at most `scale` decimal places.
    pub(crate) fn greatest(&self, scale: u32) -> Option<Number> {
        let high = self.high.as_ref()?;
        Some(if self.excludes_high {
            &high.ceil(scale) - &Number::scaled(1, scale)
        } else {
            high.floor(scale)
        })
    }

    /// Whether it has no member with at most `scale` decimal places.
    pub(crate) fn is_empty(&self, scale: u32) -> bool {
        self.least(scale)
            .zip(self.greatest(scale))
            .is_some_and(|(least, greatest)| least > greatest)
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let end = |end: &Option<Number>| {
            end.as_ref()
                .map_or(String::new(), |number| brief(number.to_string()))
        };
        let dots = if self.excludes_high || self.high.is_none() {
            ".."
        } else {
            "..="
        };
        write!(out, "{}{dots}{}", end(&self.low), end(&self.high))
    }
}

#[cfg(test)]
mod tests;
