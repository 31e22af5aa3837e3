//! A value that borrows its text, and the bytes by which sets tell values apart.

use support::number::Number;

use crate::spec::expr::Value;

#[derive(Clone, Copy)]
pub enum ValueRef<'a> {
    /// `units / 10^scale`, with no needless zero at its end.
    Word {
        units: i64,
        scale: u32,
    },
    Big(&'a Number),
    Text(&'a [u8]),
}

impl<'a> From<&'a Value> for ValueRef<'a> {
    #[inline]
    fn from(value: &'a Value) -> Self {
        match value {
            &Value::Number(Number::Word { units, scale }) => Self::word(units, scale),
            Value::Number(big) => Self::Big(big),
            Value::Text(text) => Self::Text(text),
            &Value::Truth(truth) => Self::word(truth.into(), 0),
        }
    }
}

impl<'a> ValueRef<'a> {
    #[inline]
    pub fn word(mut units: i64, mut scale: u32) -> Self {
        while scale > 0 && units % 10 == 0 {
            units /= 10;
            scale -= 1;
        }
        Self::Word { units, scale }
    }

    #[inline]
    pub fn whole(self) -> Option<i64> {
        match self {
            Self::Word { units, scale: 0 } => Some(units),
            _ => None,
        }
    }

    pub(crate) fn to_value(self) -> Value {
        match self {
            Self::Word { units, scale } => Value::Number(Number::Word { units, scale }),
            Self::Big(number) => Value::Number(number.clone()),
            Self::Text(text) => Value::Text(text.into()),
        }
    }

    /// Calls `work` with bytes that no other value of its type has.
    #[inline(always)]
    pub(super) fn with_bytes<T>(self, work: impl FnOnce(&[u8]) -> T) -> T {
        match self {
            Self::Word { units, scale } => {
                let mut bytes = [scale as u8; 9];
                bytes[..8].copy_from_slice(&units.to_le_bytes());
                work(&bytes)
            }
            // The padding makes it longer than any word.
            Self::Big(number) => work(format!("{:>10}", number.ratio().to_string()).as_bytes()),
            Self::Text(text) => work(text),
        }
    }
}
