//! Working out an expression's value.

mod loops;
mod text;
mod witness;

use num_integer::Integer;

pub(crate) use loops::{Counter, Loops, MAX_LOOP_STEPS};

use super::{Bounds, Expr, Interval, Operator, Term, Value};
use support::number::{MAX_DECIMAL_DIGITS, MAX_DIGITS, Number};

/// Where variables get their values.
pub trait Values<V> {
    fn value(&self, variable: &V) -> Result<Value, Failure<V>>;

    /// One of the values of the list that `variable` stands for. Indices count from 1.
    fn element(&self, _variable: &V, _indices: &[i64]) -> Result<Value, Failure<V>> {
        Err(Failure::Faulty)
    }

    /// Where counters are kept. With none, an expression that has a counter has no value.
    fn loops(&self) -> Option<&Loops> {
        None
    }
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure<V> {
    /// It needs a value whose fault has been reported already.
    Faulty,
    /// It needs a value that has not been read, or has expired.
    Unset(V),
    /// Its arithmetic is undefined or too large.
    Undefined(String),
    /// Its loops have gone past the limit on their steps.
    TooManySteps,
}

pub(super) fn too_large_message() -> String {
    format!(
        "the number is past the limit of {MAX_DIGITS} digits, \
         or {MAX_DECIMAL_DIGITS} with a fraction"
    )
}

pub(super) fn too_large<V>() -> Failure<V> {
    Failure::Undefined(too_large_message())
}

fn division_by_zero<V>() -> Failure<V> {
    undefined("it divides by zero")
}

pub(super) fn undefined<V>(reason: &str) -> Failure<V> {
    Failure::Undefined(reason.to_owned())
}

impl<V> Expr<V> {
    #[inline]
    pub fn value(&self, values: &impl Values<V>) -> Result<Value, Failure<V>> {
        match &self.term {
            Term::Constant(value) => Ok(value.clone()),
            Term::Variable(variable) => values.value(variable),
            Term::Counter(id) => {
                let value = values.loops().and_then(|loops| loops.counter(*id));
                Ok(Value::Number(Number::int(value.ok_or(Failure::Faulty)?)))
            }
            Term::Apply(operator, operands) => apply(*operator, operands, values),
        }
    }

    #[inline]
    pub fn number(&self, values: &impl Values<V>) -> Result<Number, Failure<V>> {
        match self.value(values)? {
            Value::Number(number) => Ok(number),
            _ => Err(undefined("it is not a number")),
        }
    }

    /// As a position in a list or a text.
    pub fn index(&self, values: &impl Values<V>) -> Result<i64, Failure<V>> {
        let index = self.number(values)?;
        let refusal =
            || Failure::Undefined(format!("{} is no position", Value::Number(index.clone())));
        index.to_i64().ok_or_else(refusal)
    }

    pub fn holds(&self, values: &impl Values<V>) -> Result<bool, Failure<V>> {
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
        Operator::If => {
            let branch = if holds(0)? { 1 } else { 2 };
            value(branch)?
        }
        Operator::Compare(comparison) => Value::Truth(comparison.holds(&value(0)?, &value(1)?)),
        Operator::Min => reduce(operands, values, Value::min)?,
        Operator::Max => reduce(operands, values, Value::max)?,
        Operator::Negate => Value::Number(-&number(0)?),
        Operator::Abs => Value::Number(number(0)?.abs()),
        Operator::Below => Value::Number(&number(0)?.ceil(0) - &Number::ONE),
        Operator::Len | Operator::Number | Operator::Character | Operator::Slice => {
            text::apply(operator, operands, values)?
        }
        Operator::Element => element(operands, values)?,
        Operator::Over(fold) => loops::apply(fold, operands, values)?,
        Operator::Tally(_) => return Err(Failure::Faulty),
        _ => Value::Number(arithmetic(operator, &number(0)?, &number(1)?)?),
    })
}

/// The value that is left when `pick` has chosen between each operand and those before it.
fn reduce<V>(
    operands: &[Expr<V>],
    values: &impl Values<V>,
    pick: impl Fn(Value, Value) -> Value,
) -> Result<Value, Failure<V>> {
    let mut picked = operands[0].value(values)?;
    for operand in &operands[1..] {
        picked = pick(picked, operand.value(values)?);
    }
    Ok(picked)
}

fn element<V>(operands: &[Expr<V>], values: &impl Values<V>) -> Result<Value, Failure<V>> {
    let list = operands[0].variable().ok_or(Failure::Faulty)?;
    let first = operands[1].index(values)?;
    match operands.get(2) {
        None => values.element(list, &[first]),
        Some(second) => values.element(list, &[first, second.index(values)?]),
    }
}

fn arithmetic<V>(operator: Operator, a: &Number, b: &Number) -> Result<Number, Failure<V>> {
    let result = match operator {
        Operator::Add => a + b,
        Operator::Subtract => a - b,
        Operator::Multiply => a * b,
        Operator::Divide => a.divide(b).ok_or_else(division_by_zero)?,
        Operator::FloorDivide => a.floor_divide(b).ok_or_else(division_by_zero)?,
        Operator::Remainder => {
            let quotient = a.floor_divide(b).ok_or_else(division_by_zero)?;
            a - &(b * &quotient)
        }
        Operator::Gcd => gcd(a, b)?,
        // `apply` has dealt with every other operator.
        _ => power(a, b)?,
    };
    if !result.is_tractable() {
        return Err(too_large());
    }
    Ok(result)
}

fn gcd<V>(a: &Number, b: &Number) -> Result<Number, Failure<V>> {
    if !a.is_integer() || !b.is_integer() {
        return Err(undefined("`gcd` needs whole numbers"));
    }
    let divisor = a.floor_units(0).gcd(&b.floor_units(0));
    Ok(Number::scaled(divisor, 0))
}

fn power<V>(base: &Number, exponent: &Number) -> Result<Number, Failure<V>> {
    if !exponent.is_integer() {
        return Err(undefined("an exponent must be a whole number"));
    }
    if *base == Number::ZERO && exponent.is_negative() {
        return Err(division_by_zero());
    }
    let exponent = exponent.to_i64().ok_or_else(too_large)?;
    base.power(exponent).ok_or_else(too_large)
}
