//! Working out an expression's value.

use num_integer::Integer;

use super::{Bounds, Expr, Interval, Operator, Term, Value};
use crate::support::number::{MAX_DECIMAL_DIGITS, MAX_DIGITS, Number};
use crate::support::text::is_continuation;

/// Where variables get their values.
pub(crate) trait Values<V> {
    fn value(&self, variable: &V) -> Result<Value, Failure<V>>;
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Failure<V> {
    /// It needs a value whose fault has been reported already.
    Faulty,
    /// It needs a value that has not been read, or has expired.
    Unset(V),
    /// Its arithmetic is undefined or too large.
    Undefined(String),
}

impl<V> Failure<V> {
    pub(super) fn too_large() -> String {
        format!(
            "the number is past the limit of {MAX_DIGITS} digits, or {MAX_DECIMAL_DIGITS} with a fraction"
        )
    }
}

fn undefined<V>(reason: &str) -> Failure<V> {
    Failure::Undefined(reason.to_owned())
}

impl<V> Expr<V> {
    #[inline]
    pub(crate) fn value(&self, values: &impl Values<V>) -> Result<Value, Failure<V>> {
        match &self.term {
            Term::Constant(value) => Ok(value.clone()),
            Term::Variable(variable) => values.value(variable),
            Term::Apply(operator, operands) => apply(*operator, operands, values),
        }
    }

    #[inline]
    pub(crate) fn number(&self, values: &impl Values<V>) -> Result<Number, Failure<V>> {
        match self.value(values)? {
            Value::Number(number) => Ok(number),
            _ => Err(undefined("it is not a number")),
        }
    }

    pub(crate) fn holds(&self, values: &impl Values<V>) -> Result<bool, Failure<V>> {
        Ok(matches!(self.value(values)?, Value::Truth(true)))
    }
}

impl<V> Bounds<V> {
    pub(crate) fn interval(&self, values: &impl Values<V>) -> Result<Interval, Failure<V>> {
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

/// The parser has checked how many operands there are, and the binder their types.
fn apply<V>(
    operator: Operator,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Value, Failure<V>> {
    let holds = |position: usize| operands[position].holds(values);
    let value = |position: usize| operands[position].value(values);
    let number = |position: usize| operands[position].number(values);
    Ok(match operator {
        Operator::And => Value::Truth(holds(0)? && holds(1)?),
        Operator::Or => Value::Truth(holds(0)? || holds(1)?),
        Operator::Not => Value::Truth(!holds(0)?),
        Operator::If => value(if holds(0)? { 1 } else { 2 })?,
        Operator::Compare(comparison) => Value::Truth(comparison.holds(&value(0)?, &value(1)?)),
        Operator::Min => {
            (1..operands.len()).try_fold(value(0)?, |least, next| Ok(least.min(value(next)?)))?
        }
        Operator::Max => {
            (1..operands.len()).try_fold(value(0)?, |most, next| Ok(most.max(value(next)?)))?
        }
        Operator::Negate => Value::Number(-&number(0)?),
        Operator::Abs => Value::Number(number(0)?.abs()),
        Operator::Len => match value(0)? {
            Value::Text(text) => Value::Number(
                (text.iter().filter(|&&byte| !is_continuation(byte)).count() as u64).into(),
            ),
            _ => return Err(undefined("it is not text")),
        },
        _ => Value::Number(arithmetic(operator, &number(0)?, &number(1)?)?),
    })
}

fn arithmetic<V>(operator: Operator, a: &Number, b: &Number) -> Result<Number, Failure<V>> {
    let by_zero = || undefined("it divides by zero");
    let too_large = || Failure::Undefined(Failure::<V>::too_large());
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a.divide(b).ok_or_else(by_zero)?,
        Operator::FloorDivide => a.floor_divide(b).ok_or_else(by_zero)?,
        Operator::Remainder => a - &(b * &a.floor_divide(b).ok_or_else(by_zero)?),
        Operator::Gcd if !a.is_integer() || !b.is_integer() => {
            return Err(undefined("`gcd` needs whole numbers"));
        }
        Operator::Gcd => Number::scaled(a.floor_units(0).gcd(&b.floor_units(0)), 0),
        _ if !b.is_integer() => return Err(undefined("an exponent must be a whole number")),
        _ if *a == Number::ZERO && b.is_negative() => return Err(by_zero()),
        _ => b
            .to_i64()
            .and_then(|exponent| a.power(exponent))
            .ok_or_else(too_large)?,
    };
    if result.is_tractable() {
        Ok(result)
    } else {
        Err(too_large())
    }
}
