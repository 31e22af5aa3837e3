//! Expressions with counters, such as `all(i in 1..=n, j in 1..i, x[i] != x[j])`.

use std::cell::{Cell, RefCell};
use std::collections::HashSet;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use support::number::Number;

use super::{too_large, undefined};
use crate::spec::expr::{CounterId, Expr, Failure, Fold, Term, Total, Value, Values};

/// For one input, so that a check of every pair in a huge list is refused and does not hang.
pub(crate) const MAX_LOOP_STEPS: u64 = 60_000_000;
/// A shorter text is quicker to scan than to look up.
const LONG_TEXT: usize = 64;
const REMEMBERED_TEXTS: usize = 4;

/// The state of the loops that are being worked out.
#[derive(Default)]
pub struct Loops {
    counters: RefCell<Vec<(CounterId, i64)>>,
    steps: Cell<u64>,
    /// A loop over a text asks the same of it at each step.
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
    pub fn with<T>(&self, id: CounterId, value: i64, work: impl FnOnce() -> T) -> T {
        self.counters.borrow_mut().push((id, value));
        let outcome = work();
        self.counters.borrow_mut().pop();
        outcome
    }

    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    /// False once there have been too many.
    #[inline]
    fn take_steps(&self, steps: u64) -> bool {
        self.steps.set(self.steps.get() + steps);
        self.steps.get() <= MAX_LOOP_STEPS
    }

    pub fn is_ascii(&self, text: &Arc<[u8]>) -> bool {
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
        known.truncate(REMEMBERED_TEXTS - 1);
        known.insert(0, text.clone());
        true
    }
}

/// `i in first..=last`
pub(crate) struct Counter<'e, V> {
    pub id: CounterId,
    /// Where it is declared.
    pub name: &'e Expr<V>,
    pub first: &'e Expr<V>,
    pub last: &'e Expr<V>,
}

impl<V> Clone for Counter<'_, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for Counter<'_, V> {}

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

    pub(crate) fn range(&self, values: &impl Values<V>) -> Result<RangeInclusive<i64>, Failure<V>> {
        let first = self.first.number(values)?.ceil(0).to_i64();
        let last = self.last.number(values)?.floor(0).to_i64();
        match (first, last) {
            (Some(first), Some(last)) => Ok(first..=last),
            _ => Err(undefined("a counter does not fit in 64 bits")),
        }
    }
}

/// Whether to go on to the next value of the counters.
type Step<V> = Result<ControlFlow<()>, Failure<V>>;

/// Calls `visit` with a loop's last operand, for each value of its counters.
pub(super) fn for_each<V>(
    operands: &[Expr<V>],
    values: &impl Values<V>,
    visit: &mut impl FnMut(&Expr<V>) -> Step<V>,
) -> Step<V> {
    let Some((counter, rest)) = Counter::split_first(operands) else {
        return visit(&operands[0]);
    };
    let loops = values.loops().ok_or(Failure::Faulty)?;
    for value in counter.range(values)? {
        if !loops.take_steps(1) {
            return Err(Failure::TooManySteps);
        }
        let step = loops.with(counter.id, value, || for_each(rest, values, visit))?;
        if step.is_break() {
            return Ok(step);
        }
    }
    Ok(ControlFlow::Continue(()))
}

pub(super) fn apply<V>(
    fold: Fold,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Value, Failure<V>> {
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
    kind: Total,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Number, Failure<V>> {
    let mut total = kind.of_nothing();
    let mut seen = HashSet::new();
    let _ = for_each(operands, values, &mut |body| {
        let value = body.value(values)?;
        if kind != Total::Distinct || seen.insert(value.clone()) {
            total = kind.with(total.as_ref(), &value);
        }
        if total.as_ref().is_some_and(|total| !total.is_tractable()) {
            return Err(too_large());
        }
        Ok(ControlFlow::Continue(()))
    })?;
    total.ok_or_else(|| undefined("an empty range has no least or greatest value"))
}

impl Total {
    pub(crate) fn of_nothing(self) -> Option<Number> {
        match self {
            Self::Least | Self::Greatest => None,
            _ => Some(Number::ZERO),
        }
    }

    /// The total `so_far`, with one more `value`. For `Distinct` it must be a new one.
    #[inline]
    pub fn with(self, so_far: Option<&Number>, value: &Value) -> Option<Number> {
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
