//! Working out what each operator gives: on numbers, on text, and over the values of counters.
//!
//! This is the one exact evaluator, which the reader and the generator share. Positions in a text
//! count characters, not bytes, from 1.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::{ControlFlow, Range, RangeInclusive};
use std::sync::Arc;

use num_integer::Integer;
use support::number::{MAX_DECIMAL_DIGITS, MAX_DIGITS, Number};
use support::text::{counted, is_continuation, quote};

use super::{CounterId, Expr, Fold, Operator, Term, TotalKind, Value};

/// The most steps that loops may take for one input, so that a check of every pair in a huge list
/// is refused and does not hang.
pub(crate) const MAX_LOOP_STEPS: u64 = 60_000_000;
/// The length from which a text is cached. A shorter one is quicker to scan than to look up.
const LONG_TEXT: usize = 64;
const CACHED_TEXTS: usize = 4;

/// Where variables get their values.
pub(crate) trait Values<V> {
    fn value(&self, variable: &V) -> Result<Value, EvalFailure<V>>;

    /// One of the values of the list that `variable` stands for. Indices count from 1.
    fn element(&self, _variable: &V, _indices: &[i64]) -> Result<Value, EvalFailure<V>> {
        Err(EvalFailure::Faulty)
    }

    /// Where counters are kept. With none, an expression that has a counter has no value.
    fn loops(&self) -> Option<&Loops> {
        None
    }
}

/// The values before any input is read, when only a constant has one.
pub(crate) struct NoValues;

impl<V: Copy> Values<V> for NoValues {
    fn value(&self, variable: &V) -> Result<Value, EvalFailure<V>> {
        Err(EvalFailure::Unset(*variable))
    }
}

/// Why an expression has no value.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EvalFailure<V> {
    /// The expression needs a value whose fault has been reported already.
    Faulty,
    /// The expression needs a value that has not been read, or has expired.
    Unset(V),
    /// The expression's arithmetic is undefined or too large.
    Undefined(String),
    /// The expression's loops have gone past the limit on their steps.
    TooManySteps,
}

pub(super) fn too_large_message() -> String {
    format!(
        "the number is past the limit of {MAX_DIGITS} digits, \
         or {MAX_DECIMAL_DIGITS} with a fraction"
    )
}

fn too_large<V>() -> EvalFailure<V> {
    EvalFailure::Undefined(too_large_message())
}

fn division_by_zero<V>() -> EvalFailure<V> {
    undefined("it divides by zero")
}

pub(super) fn undefined<V>(reason: &str) -> EvalFailure<V> {
    EvalFailure::Undefined(reason.to_owned())
}

/// The value of an operation. The parser has checked how many operands there are, and the binder
/// their types.
pub(super) fn apply<V>(
    operator: Operator,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Value, EvalFailure<V>> {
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
            apply_to_text(operator, operands, values)?
        }
        Operator::Element => element(operands, values)?,
        Operator::Over(fold) => apply_loop(fold, operands, values)?,
        Operator::Tally(_) => return Err(EvalFailure::Faulty),
        _ => Value::Number(arithmetic(operator, &number(0)?, &number(1)?)?),
    })
}

/// The value that is left when `pick` has chosen between each operand and those before it.
fn reduce<V>(
    operands: &[Expr<V>],
    values: &impl Values<V>,
    pick: impl Fn(Value, Value) -> Value,
) -> Result<Value, EvalFailure<V>> {
    let mut picked = operands[0].value(values)?;
    for operand in &operands[1..] {
        picked = pick(picked, operand.value(values)?);
    }
    Ok(picked)
}

fn element<V>(operands: &[Expr<V>], values: &impl Values<V>) -> Result<Value, EvalFailure<V>> {
    let list = operands[0].variable().ok_or(EvalFailure::Faulty)?;
    let first = operands[1].index(values)?;
    match operands.get(2) {
        None => values.element(list, &[first]),
        Some(second) => values.element(list, &[first, second.index(values)?]),
    }
}

fn arithmetic<V>(operator: Operator, a: &Number, b: &Number) -> Result<Number, EvalFailure<V>> {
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

fn gcd<V>(a: &Number, b: &Number) -> Result<Number, EvalFailure<V>> {
    if !a.is_integer() || !b.is_integer() {
        return Err(undefined("`gcd` needs whole numbers"));
    }
    let divisor = a.floor_units(0).gcd(&b.floor_units(0));
    Ok(Number::scaled(divisor, 0))
}

fn power<V>(base: &Number, exponent: &Number) -> Result<Number, EvalFailure<V>> {
    if !exponent.is_integer() {
        return Err(undefined("an exponent must be a whole number"));
    }
    if *base == Number::ZERO && exponent.is_negative() {
        return Err(division_by_zero());
    }
    let exponent = exponent.to_i64().ok_or_else(too_large)?;
    base.power(exponent).ok_or_else(too_large)
}

fn apply_to_text<V>(
    operator: Operator,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Value, EvalFailure<V>> {
    let Value::Text(bytes) = operands[0].value(values)? else {
        return Err(undefined("it is not text"));
    };
    if operator == Operator::Number {
        return spelled_number(&bytes);
    }
    let is_ascii = match values.loops() {
        Some(loops) => loops.is_ascii(&bytes),
        None => bytes.is_ascii(),
    };
    let starts = || (0..bytes.len()).filter(|&at| !is_continuation(bytes[at]));
    let length = if is_ascii {
        bytes.len()
    } else {
        starts().count()
    } as i64;
    if operator == Operator::Len {
        return Ok(Value::Number(Number::int(length)));
    }
    let first = operands[1].index(values)?;
    let last = match operands.get(2) {
        Some(last) => last.index(values)?,
        None if operator == Operator::Slice => length,
        None => first,
    };
    if last < first {
        return Ok(Value::Text(Arc::default()));
    }
    if first < 1 || last > length {
        let missing = if first < 1 { first } else { last };
        return Err(EvalFailure::Undefined(format!(
            "{} has {}, counted from 1, so there is none at {missing}",
            quote(&bytes),
            counted(length, "character")
        )));
    }
    let mut slice = first as usize - 1..last as usize;
    if !is_ascii {
        let offset_after = |characters| starts().nth(characters).unwrap_or(bytes.len());
        slice = offset_after(slice.start)..offset_after(slice.end);
    }
    Ok(Value::Text(bytes[slice].into()))
}

fn spelled_number<V>(text: &[u8]) -> Result<Value, EvalFailure<V>> {
    let number = str::from_utf8(text).ok().and_then(Number::parse);
    let refusal = || EvalFailure::Undefined(format!("{} is no number", quote(text)));
    number.map(Value::Number).ok_or_else(refusal)
}

/// The state of the loops that are being worked out.
#[derive(Default)]
pub(crate) struct Loops {
    counters: RefCell<Vec<(CounterId, i64)>>,
    steps: Cell<u64>,
    /// The steps that a generator has taken to foresee them, which count towards no limit.
    steps_ahead: Cell<u64>,
    /// The last few long texts that were found to be ASCII, since a loop asks at each step.
    ascii_texts: RefCell<Vec<Arc<[u8]>>>,
}

impl Loops {
    #[inline]
    pub(crate) fn counter(&self, id: CounterId) -> Option<i64> {
        let counters = self.counters.borrow();
        let (_, value) = counters.iter().rfind(|(known, _)| *known == id)?;
        Some(*value)
    }

    /// Calls `work` while the counter `id` has this `value`.
    #[inline]
    pub(crate) fn with<T>(&self, id: CounterId, value: i64, work: impl FnOnce() -> T) -> T {
        self.counters.borrow_mut().push((id, value));
        let outcome = work();
        self.counters.borrow_mut().pop();
        outcome
    }

    pub(crate) fn steps(&self) -> u64 {
        self.steps.get()
    }

    pub(crate) fn steps_ahead(&self) -> u64 {
        self.steps_ahead.get()
    }

    pub(crate) fn look_ahead(&self) {
        self.steps_ahead.set(self.steps_ahead.get() + 1);
    }

    /// Counts so many `steps`, and says whether they are still within the limit.
    #[inline]
    fn take_steps(&self, steps: u64) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= MAX_LOOP_STEPS
    }

    pub(crate) fn is_ascii(&self, text: &Arc<[u8]>) -> bool {
        if text.len() < LONG_TEXT {
            return text.is_ascii();
        }
        let mut known = self.ascii_texts.borrow_mut();
        if known.iter().any(|known| Arc::ptr_eq(known, text)) {
            return true;
        }
        if !text.is_ascii() {
            // Finding a character will take a pass over it.
            self.take_steps((text.len() / LONG_TEXT) as u64);
            return false;
        }
        known.truncate(CACHED_TEXTS - 1);
        known.insert(0, text.clone());
        true
    }
}

/// A loop's `i in first..=last`.
#[derive(Clone, Copy)]
pub(crate) struct Counter<'e, V> {
    pub id: CounterId,
    /// The counter's name, where it is declared.
    pub name: &'e Expr<V>,
    pub first: &'e Expr<V>,
    pub last: &'e Expr<V>,
}

impl<'e, V> Counter<'e, V> {
    /// The first counter among a loop's `operands`, and the operands after it.
    pub(crate) fn split_first(operands: &'e [Expr<V>]) -> Option<(Self, &'e [Expr<V>])> {
        let [name, first, last, rest @ ..] = operands else {
            return None;
        };
        let Term::Counter(id) = name.term else {
            return None;
        };
        let counter = Self {
            id,
            name,
            first,
            last,
        };
        Some((counter, rest))
    }

    /// Every counter among a loop's `operands`.
    pub(crate) fn all(operands: &'e [Expr<V>]) -> impl Iterator<Item = Self> {
        let triples = operands.chunks(3).map_while(Self::split_first);
        triples.map(|(counter, _)| counter)
    }

    pub(crate) fn range(
        &self,
        values: &impl Values<V>,
    ) -> Result<RangeInclusive<i64>, EvalFailure<V>> {
        let first = self.first.number(values)?.ceil(0).to_i64();
        let last = self.last.number(values)?.floor(0).to_i64();
        match (first, last) {
            (Some(first), Some(last)) => Ok(first..=last),
            _ => Err(undefined("a counter does not fit in 64 bits")),
        }
    }
}

/// Whether to go on to the next value of the counters.
type LoopStep<V> = Result<ControlFlow<()>, EvalFailure<V>>;

/// Calls `visit` with a loop's last operand, for each value of its counters.
fn for_each<V>(
    operands: &[Expr<V>],
    values: &impl Values<V>,
    visit: &mut impl FnMut(&Expr<V>) -> LoopStep<V>,
) -> LoopStep<V> {
    let Some((counter, rest)) = Counter::split_first(operands) else {
        return visit(&operands[0]);
    };
    let loops = values.loops().ok_or(EvalFailure::Faulty)?;
    for value in counter.range(values)? {
        if !loops.take_steps(1) {
            return Err(EvalFailure::TooManySteps);
        }
        let step = loops.with(counter.id, value, || for_each(rest, values, visit))?;
        if step.is_break() {
            return Ok(step);
        }
    }
    Ok(ControlFlow::Continue(()))
}

fn apply_loop<V>(
    fold: Fold,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Value, EvalFailure<V>> {
    let has = |wanted: bool| {
        let found = for_each(operands, values, &mut |body| {
            if body.holds(values)? == wanted {
                return Ok(ControlFlow::Break(()));
            }
            Ok(ControlFlow::Continue(()))
        });
        found.map(|found| found.is_break())
    };
    Ok(match fold {
        Fold::All => Value::Truth(!has(false)?),
        Fold::Any => Value::Truth(has(true)?),
        Fold::Total(kind) => Value::Number(total(kind, operands, values)?),
    })
}

fn total<V>(
    kind: TotalKind,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Number, EvalFailure<V>> {
    let mut total = kind.of_nothing();
    let mut seen = HashSet::new();
    let _ = for_each(operands, values, &mut |body| {
        let value = body.value(values)?;
        if kind != TotalKind::Distinct || seen.insert(value.clone()) {
            total = kind.with(total.as_ref(), &value);
        }
        if total.as_ref().is_some_and(|total| !total.is_tractable()) {
            return Err(too_large());
        }
        Ok(ControlFlow::Continue(()))
    })?;
    total.ok_or_else(|| undefined("an empty range has no least or greatest value"))
}

/// A part of the expression's text, and its value.
pub(super) type Witness = (Range<usize>, Value);

pub(super) fn add_witnesses<V>(expr: &Expr<V>, values: &impl Values<V>, found: &mut Vec<Witness>) {
    let Term::Apply(operator, operands) = &expr.term else {
        return;
    };
    match operator {
        Operator::And if !matches!(expr.holds(values), Ok(true)) => {
            let is_first_true = matches!(operands[0].holds(values), Ok(true));
            add_witnesses(&operands[usize::from(is_first_true)], values, found);
        }
        Operator::Over(Fold::All) => add_exception(operands, values, found),
        Operator::Over(Fold::Any) => {}
        Operator::Over(_) | Operator::Element | Operator::Character | Operator::Slice => {
            add_own_value(expr, values, found);
        }
        _ => {
            for operand in operands {
                add_witnesses(operand, values, found);
            }
        }
    }
}

fn add_own_value<V>(expr: &Expr<V>, values: &impl Values<V>, found: &mut Vec<Witness>) {
    if let Ok(value) = expr.value(values) {
        found.push((expr.span.clone(), value));
    }
}

/// Adds the witnesses at the first values of an `all`'s counters at which it fails.
fn add_exception<V>(operands: &[Expr<V>], values: &impl Values<V>, found: &mut Vec<Witness>) {
    let _ = for_each(operands, values, &mut |body| {
        if body.holds(values)? {
            return Ok(ControlFlow::Continue(()));
        }
        for counter in Counter::all(operands) {
            add_own_value(counter.name, values, found);
        }
        add_witnesses(body, values, found);
        Ok(ControlFlow::Break(()))
    });
}
