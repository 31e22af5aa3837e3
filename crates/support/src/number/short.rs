//! The two forms in which arithmetic needs no big integers.

use num_integer::Integer;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::{Number, POWERS_OF_TEN};

/// Two words, as counts of the same unit: `10^-scale`.
pub(super) struct Aligned {
    pub left: i128,
    pub right: i128,
    pub scale: u32,
}

impl Aligned {
    #[inline]
    pub(super) fn new(left: &Number, right: &Number) -> Option<Self> {
        let &Number::Word {
            units: left,
            scale: left_scale,
        } = left
        else {
            return None;
        };
        let &Number::Word {
            units: right,
            scale: right_scale,
        } = right
        else {
            return None;
        };
        let scale = left_scale.max(right_scale);
        let widen = |units: i64, own: u32| {
            i128::from(units) * i128::from(POWERS_OF_TEN[(scale - own) as usize])
        };
        Some(Self {
            left: widen(left, left_scale),
            right: widen(right, right_scale),
            scale,
        })
    }
}

/// A fraction whose parts each fit in a word, so that sums of their products cannot overflow.
#[derive(Clone, Copy)]
pub(super) struct ShortFraction {
    pub top: i128,
    pub bottom: i128,
}

impl ShortFraction {
    #[inline]
    pub(super) fn new(number: &Number) -> Option<Self> {
        Some(match number {
            &Number::Word { units, scale } => Self {
                top: units.into(),
                bottom: POWERS_OF_TEN[scale as usize].into(),
            },
            Number::Big(ratio) => Self {
                top: ratio.numer().to_i64()?.into(),
                bottom: ratio.denom().to_i64()?.into(),
            },
        })
    }

    pub(super) fn plus(self, other: Self) -> Number {
        let top = self.top * other.bottom + other.top * self.bottom;
        reduced(top, self.bottom * other.bottom)
    }

    pub(super) fn minus(self, other: Self) -> Number {
        let top = self.top * other.bottom - other.top * self.bottom;
        reduced(top, self.bottom * other.bottom)
    }

    pub(super) fn times(self, other: Self) -> Number {
        reduced(self.top * other.top, self.bottom * other.bottom)
    }

    /// Divides it by a `divisor` that is not zero.
    pub(super) fn over(self, divisor: Self) -> Number {
        reduced(self.top * divisor.bottom, self.bottom * divisor.top)
    }
}

/// Reduces in machine words, which is many times quicker than in big integers.
fn reduced(top: i128, bottom: i128) -> Number {
    // With this sign, the denominator comes out positive.
    let common = gcd(top, bottom) * bottom.signum();
    let top = top / common;
    let bottom = bottom / common;
    if bottom == 1 {
        return Number::wide(top, 0);
    }
    BigRational::new_raw(top.into(), bottom.into()).into()
}

/// The greatest common divisor, worked out in 64 bits where both fit, which is quicker.
fn gcd(a: i128, b: i128) -> i128 {
    match (i64::try_from(a.abs()), i64::try_from(b.abs())) {
        (Ok(a), Ok(b)) => a.gcd(&b).into(),
        _ => a.gcd(&b),
    }
}
