//! The operators on text. Positions count characters, not bytes, from 1.

use std::sync::Arc;

use support::number::Number;
use support::text::{counted, is_continuation, quote};

use super::undefined;
use crate::spec::expr::{Expr, Failure, Operator, Value, Values};

pub(super) fn apply<V>(
    operator: Operator,
    operands: &[Expr<V>],
    values: &impl Values<V>,
) -> Result<Value, Failure<V>> {
    let Value::Text(bytes) = operands[0].value(values)? else {
        return Err(undefined("it is not text"));
    };
    if operator == Operator::Number {
        return spelled_number(&bytes);
    }
    let text = Text::new(&bytes, values);
    let length = text.length();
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
        return Err(Failure::Undefined(format!(
            "{} has {}, counted from 1, so there is none at {missing}",
            quote(&bytes),
            counted(length, "character")
        )));
    }
    let slice = text.offset_after(first - 1)..text.offset_after(last);
    Ok(Value::Text(bytes[slice].into()))
}

fn spelled_number<V>(text: &[u8]) -> Result<Value, Failure<V>> {
    match str::from_utf8(text).ok().and_then(Number::parse) {
        Some(number) => Ok(Value::Number(number)),
        None => Err(Failure::Undefined(format!("{} is no number", quote(text)))),
    }
}

struct Text<'a> {
    bytes: &'a [u8],
    is_ascii: bool,
}

impl<'a> Text<'a> {
    fn new<V>(bytes: &'a Arc<[u8]>, values: &impl Values<V>) -> Self {
        let is_ascii = match values.loops() {
            Some(loops) => loops.is_ascii(bytes),
            None => bytes.is_ascii(),
        };
        Self { bytes, is_ascii }
    }

    fn starts(&self) -> impl Iterator<Item = usize> {
        (0..self.bytes.len()).filter(|&at| !is_continuation(self.bytes[at]))
    }

    fn length(&self) -> i64 {
        if self.is_ascii {
            return self.bytes.len() as i64;
        }
        self.starts().count() as i64
    }

    fn offset_after(&self, characters: i64) -> usize {
        if self.is_ascii {
            return characters as usize;
        }
        let next = self.starts().nth(characters as usize);
        next.unwrap_or(self.bytes.len())
    }
}
