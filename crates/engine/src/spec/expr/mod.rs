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

mod eval;
mod parse;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

pub(crate) use eval::{Counter, EvalFailure, Loops, MAX_LOOP_STEPS, NoValues, Values};
use eval::{Witness, undefined};
pub(crate) use parse::{SyntaxError, parse_bounds, parse_expression};
pub(super) use parse::{failure_of, span_of};
use support::number::Number;
use support::text::{brief, quote};

/// An expression whose variables are `V`: names when parsed, places in memory once bound.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Expr<V> {
    pub term: Term<V>,
    /// The expression's place in the text that it was parsed from.
    pub span: Range<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Term<V> {
    Constant(Value),
    Variable(V),
    /// The `i` of `all(i in 1..=n, …)`.
    Counter(CounterId),
    Apply(Operator, Vec<Expr<V>>),
}

/// A counter, known by where it is declared in the expression's text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CounterId(usize);

impl<V> Expr<V> {
    /// Every variable in the expression, from left to right.
    pub(crate) fn variables(&self) -> Vec<&V> {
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

    pub(crate) fn operator(&self) -> Option<Operator> {
        match self.term {
            Term::Apply(operator, _) => Some(operator),
            _ => None,
        }
    }

    /// Whether this expression passes `test`, or any inside it does.
    pub(crate) fn contains(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.operands().iter().any(|inner| inner.contains(test))
    }

    /// This expression and every one inside it, outermost first.
    pub(crate) fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        parts.extend(self.operands().iter().flat_map(Self::parts));
        parts
    }

    pub(crate) fn constant(&self) -> Option<&Value> {
        match &self.term {
            Term::Constant(value) => Some(value),
            _ => None,
        }
    }

    pub(crate) fn constant_number(&self) -> Option<&Number> {
        self.constant()?.number()
    }

    pub(crate) fn variable(&self) -> Option<&V> {
        match &self.term {
            Term::Variable(variable) => Some(variable),
            _ => None,
        }
    }

    #[inline]
    pub(crate) fn value(&self, values: &impl Values<V>) -> Result<Value, EvalFailure<V>> {
        match &self.term {
            Term::Constant(value) => Ok(value.clone()),
            Term::Variable(variable) => values.value(variable),
            Term::Counter(id) => {
                let value = values.loops().and_then(|loops| loops.counter(*id));
                let value = value.ok_or(EvalFailure::Faulty)?;
                Ok(Value::Number(Number::int(value)))
            }
            Term::Apply(operator, operands) => eval::apply(*operator, operands, values),
        }
    }

    #[inline]
    pub(crate) fn number(&self, values: &impl Values<V>) -> Result<Number, EvalFailure<V>> {
        match self.value(values)? {
            Value::Number(number) => Ok(number),
            _ => Err(undefined("it is not a number")),
        }
    }

    /// The value as a position in a list or a text.
    pub(crate) fn index(&self, values: &impl Values<V>) -> Result<i64, EvalFailure<V>> {
        let index = self.number(values)?;
        let refusal =
            || EvalFailure::Undefined(format!("{} is no position", Value::Number(index.clone())));
        index.to_i64().ok_or_else(refusal)
    }

    pub(crate) fn holds(&self, values: &impl Values<V>) -> Result<bool, EvalFailure<V>> {
        Ok(matches!(self.value(values)?, Value::Truth(true)))
    }

    /// The parts that show why the expression came out as it did, each with its place in the text
    /// and its value. Plain variables are not among them.
    ///
    /// For `all(i in 1..n, x[i] < x[i + 1])` they are the first `i` that fails, `x[i]` and `x[i + 1]`.
    pub(crate) fn witnesses(&self, values: &impl Values<V>) -> Vec<Witness> {
        let mut found = Vec::new();
        eval::add_witnesses(self, values, &mut found);
        found
    }
}

impl Expr<Name> {
    /// The rule that the expression names, if it is a name and nothing more: `x`, but not
    /// `prev(x)`.
    pub(super) fn plain_name(&self) -> Option<&str> {
        let name = self.variable()?;
        (name.query == NameQuery::Latest).then_some(&name.rule)
    }
}

/// A variable as it is written: `x`, or a function of a rule such as `sum(x)`.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Name {
    pub rule: String,
    pub query: NameQuery,
    /// The enclosing rule that a total runs over, as in `sum(x, file)`.
    pub within: Option<String>,
}

/// What a name asks of its rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NameQuery {
    /// The latest value, written `x`.
    Latest,
    /// The value in the previous item, written `prev(x)`.
    Previous,
    /// The position in a list, written `index(x)`.
    Index,
    /// A total, written `sum(x)`, `count(x)`, `min(x)` or `max(x)`.
    Total(TotalKind),
}

/// What can be asked of all the values of one rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TotalKind {
    Sum,
    Count,
    Least,
    Greatest,
    /// How many different values there are.
    Distinct,
    /// How often a condition does not hold.
    Exceptions,
}

impl TotalKind {
    pub(crate) fn of_nothing(self) -> Option<Number> {
        match self {
            Self::Least | Self::Greatest => None,
            _ => Some(Number::ZERO),
        }
    }

    /// The total `so_far`, with one more `value`. For `Distinct` it must be a new one.
    #[inline]
    pub(crate) fn with(self, so_far: Option<&Number>, value: &Value) -> Option<Number> {
        let Some(so_far) = so_far else {
            return value.number().cloned();
        };
        Some(match (self, value) {
            (Self::Sum, Value::Number(number)) => so_far + number,
            (Self::Least, Value::Number(number)) => so_far.min(number).clone(),
            (Self::Greatest, Value::Number(number)) => so_far.max(number).clone(),
            (Self::Count, Value::Truth(false)) | (Self::Exceptions, Value::Truth(true)) => {
                so_far.clone()
            }
            _ => so_far + &Number::ONE,
        })
    }
}

/// What is made of the values that an expression takes as its counters go through their ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    All,
    Any,
    Total(TotalKind),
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
    /// The number that a text spells.
    Number,
    /// The greatest whole number below its operand, which is where `..` ends.
    Below,
    /// The character `text[j]`, or any subscript at all until the expression is bound.
    Character,
    /// The slice `text[first..=last]`, where `last` may be left out.
    Slice,
    /// The element `x[i]` or `cell[i][j]`. The first operand stands for a whole list.
    Element,
    /// A loop, whose operands are each counter with its first and last value, and then the
    /// expression to fold.
    Over(Fold),
    /// A total such as `sum(a * b)` or `sum(a * b, outer)`, which is bound to a variable.
    Tally(TotalKind),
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

    /// The comparison that holds where this one does not.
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

    /// This comparison with its sides swapped.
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

/// Bounds as an author writes them: `low..=high` or `low..high`, either with an end left open, or
/// one exact value.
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

    pub(crate) fn excludes_high(&self) -> bool {
        matches!(self, &Self::Between { excludes_high, .. } if excludes_high)
    }

    /// The low end, then the high one, unless they are open. An exact value is both.
    pub(crate) fn ends(&self) -> impl Iterator<Item = &Expr<V>> {
        self.low().into_iter().chain(self.high())
    }

    pub(crate) fn variables(&self) -> Vec<&V> {
        self.ends().flat_map(Expr::variables).collect()
    }

    pub(crate) fn interval(&self, values: &impl Values<V>) -> Result<Interval, EvalFailure<V>> {
        let end = |end: &Option<Expr<V>>| end.as_ref().map(|end| end.number(values)).transpose();
        Ok(match self {
            Self::Exactly(value) => {
                let value = value.number(values)?;
                Interval {
                    low: Some(value.clone()),
                    high: Some(value),
                    excludes_high: false,
                }
            }
            Self::Between {
                low,
                high,
                excludes_high,
            } => Interval {
                low: end(low)?,
                high: end(high)?,
                excludes_high: *excludes_high,
            },
        })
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
    /// Whether the whole interval lies below `number`.
    pub(crate) fn is_below(&self, number: &Number) -> bool {
        match &self.high {
            Some(high) if self.excludes_high => high <= number,
            Some(high) => high < number,
            None => false,
        }
    }

    /// Whether the whole interval lies above `number`.
    pub(crate) fn is_above(&self, number: &Number) -> bool {
        self.low.as_ref().is_some_and(|low| low > number)
    }

    pub(crate) fn contains(&self, number: &Number) -> bool {
        !self.is_above(number) && !self.is_below(number)
    }

    /// The interval's least member with at most `scale` decimal places.
    pub(crate) fn least(&self, scale: u32) -> Option<Number> {
        self.low.as_ref().map(|low| low.ceil(scale))
    }

    /// The interval's greatest member with at most `scale` decimal places.
    pub(crate) fn greatest(&self, scale: u32) -> Option<Number> {
        let high = self.high.as_ref()?;
        if self.excludes_high {
            let one_step = Number::scaled(1, scale);
            return Some(&high.ceil(scale) - &one_step);
        }
        Some(high.floor(scale))
    }

    /// Whether the interval has no member with at most `scale` decimal places.
    pub(crate) fn is_empty(&self, scale: u32) -> bool {
        match (self.least(scale), self.greatest(scale)) {
            (Some(least), Some(greatest)) => least > greatest,
            _ => false,
        }
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |end: &Option<Number>| match end {
            Some(number) => brief(number.to_string()),
            None => String::new(),
        };
        let includes_high = self.high.is_some() && !self.excludes_high;
        let dots = if includes_high { "..=" } else { ".." };
        write!(out, "{}{dots}{}", shown(&self.low), shown(&self.high))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The values where `x` is 7, and no other name has a value.
    struct Seven;

    impl Values<Name> for Seven {
        fn value(&self, name: &Name) -> Result<Value, EvalFailure<Name>> {
            if name.rule == "x" {
                Ok(Value::Number(Number::int(7)))
            } else {
                Err(EvalFailure::Unset(name.clone()))
            }
        }
    }

    /// The value of `text`, or why it has none.
    fn outcome(text: &str) -> String {
        let expr = match parse_expression(text) {
            Ok(expr) => expr,
            Err(error) => return error.message,
        };
        match expr.value(&Seven) {
            Ok(value) => value.to_string(),
            Err(failure) => format!("{failure:?}"),
        }
    }

    #[test]
    fn expressions_mean_what_they_do_on_paper() {
        let cases = [
            ("1 + 2 * 3 - 4", "3"),
            ("10 - 3 - 2", "5"),
            ("-10^8", "-100000000"),
            ("2^3^2", "512"),
            ("2^-1 * 4", "2.0"),
            ("7 / 2", "3.5"),
            ("1 / 3 * 3 == 1", "true"),
            ("0.1 + 0.2 == 0.3", "true"),
            ("-x // 2", "-4"),
            ("-x % 3", "2"),
            ("x % -3", "-2"),
            ("2^63 + 2^63", "18446744073709551616"),
            ("1_000 * 1e3", "1000000"),
            ("1 <= x < 8", "true"),
            ("1 <= x < 7", "false"),
            ("9 <= x < 10", "false"),
            ("(1 < 2) == (3 > 4)", "false"),
            ("x >= 7 && x != 8", "true"),
            ("x > 7 || !(x == 7)", "false"),
            ("x == 7 || unset > 0 && unset > 1", "true"),
            ("if(x > 9, unset, abs(-2))", "2"),
            ("min(3, x, 2) + max(3, x, 2)", "9"),
            ("gcd(12, -18)", "6"),
            ("len('ação')", "4"),
            ("'abc' < \"abd\"", "true"),
        ];
        for (text, expected) in cases {
            assert_eq!(outcome(text), expected, "{text}");
        }
    }

    #[test]
    fn undefined_arithmetic_is_named() {
        for text in ["1 / 0", "1 // 0", "1 % 0", "0^-1"] {
            assert_eq!(outcome(text), "Undefined(\"it divides by zero\")", "{text}");
        }
        assert!(outcome("2^0.5").contains("an exponent must be a whole number"));
        assert!(outcome("gcd(1.5, 2)").contains("needs whole numbers"));
        for text in ["10^10^10", "10^99999 * 10^99999", "2^10^30", "1e9999999"] {
            assert!(outcome(text).contains("past the limit"), "{text}");
        }
    }

    #[test]
    fn a_range_may_leave_out_an_end() {
        let shown = ["1..=x", "0..x", "1..", "..=2.5", "x"].map(|text| {
            let bounds = parse_bounds(text).unwrap();
            bounds.interval(&Seven).unwrap().to_string()
        });
        assert_eq!(shown, ["1..=7", "0..7", "1..", "..=2.5", "7..=7"]);
    }
}
