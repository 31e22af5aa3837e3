//! Exact numbers: a machine word where that is enough, a big fraction where it is not.
//!
//! `8.5` is the word 85 at a scale of 1, and `1/3` is a fraction. This is hot code, so an operation
//! tries the quickest form first: two words, then two short fractions, and only then big integers.

mod arithmetic;
mod compare;
mod decimal;
mod round;
mod short;

use std::borrow::Cow;
use std::sync::Arc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

/// The most digits an integer may have.
pub const MAX_DIGITS: usize = 100_000;
/// The most digits a number with a point may have: reducing a fraction takes quadratic time.
pub const MAX_DECIMAL_DIGITS: usize = 2_000;
/// The most decimal places that the machine-word form holds.
pub const MAX_SCALE: u32 = 18;

pub const POWERS_OF_TEN: [i64; MAX_SCALE as usize + 1] = {
    let mut powers = [1; MAX_SCALE as usize + 1];
    let mut exponent = 1;
    while exponent < powers.len() {
        powers[exponent] = powers[exponent - 1] * 10;
        exponent += 1;
    }
    powers
};

/// A rational number. No operation wraps or rounds.
#[derive(Clone, Debug)]
pub enum Number {
    /// `units / 10^scale`.
    Word { units: i64, scale: u32 },
    /// Only for what no `Word` can hold.
    Big(Arc<BigRational>),
}

impl Number {
    pub const ZERO: Self = Self::int(0);
    pub const ONE: Self = Self::int(1);

    pub const fn int(units: i64) -> Self {
        Self::Word { units, scale: 0 }
    }

    /// `units / 10^scale`.
    pub fn scaled(units: impl Into<BigInt>, scale: u32) -> Self {
        let units = units.into();
        match units.to_i64() {
            Some(units) if scale <= MAX_SCALE => Self::Word { units, scale },
            _ if scale == 0 => Self::Big(Arc::new(BigRational::from_integer(units))),
            _ => BigRational::new(units, BigInt::from(10).pow(scale)).into(),
        }
    }

    /// `units / 10^scale`, as the result of arithmetic on words.
    #[inline]
    fn wide(units: i128, scale: u32) -> Self {
        match i64::try_from(units) {
            Ok(units) if scale <= MAX_SCALE => Self::Word { units, scale },
            _ => Self::scaled(units, scale),
        }
    }

    /// `ratio` as a `Word`, if one can hold it.
    fn word_of(ratio: &BigRational) -> Option<Self> {
        let denominator = ratio.denom().to_i64()?;
        let scale = POWERS_OF_TEN
            .iter()
            .position(|power| power % denominator == 0)?;
        let numerator = ratio.numer().to_i64()?;
        Some(Self::Word {
            units: numerator.checked_mul(POWERS_OF_TEN[scale] / denominator)?,
            scale: scale as u32,
        })
    }

    pub fn ratio(&self) -> Cow<'_, BigRational> {
        match *self {
            Self::Word { units, scale } => {
                let denominator = POWERS_OF_TEN[scale as usize];
                Cow::Owned(BigRational::new(units.into(), denominator.into()))
            }
            Self::Big(ref ratio) => Cow::Borrowed(ratio),
        }
    }

    pub fn is_integer(&self) -> bool {
        match self {
            Self::Word { .. } => self.to_i64().is_some(),
            Self::Big(ratio) => ratio.is_integer(),
        }
    }

    pub fn is_negative(&self) -> bool {
        *self < Self::ZERO
    }

    /// The value, if it is a whole number that fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        self.units(0)
    }

    /// The value in units of `10^-scale`, if it is a whole number of them that fits.
    #[inline]
    pub fn units(&self, wanted: u32) -> Option<i64> {
        let &Self::Word { units, scale } = self else {
            return None;
        };
        if scale <= wanted {
            let factor = POWERS_OF_TEN.get((wanted - scale) as usize)?;
            return units.checked_mul(*factor);
        }
        let divisor = POWERS_OF_TEN[(scale - wanted) as usize];
        (units % divisor == 0).then(|| units / divisor)
    }

    pub fn to_f64(&self) -> f64 {
        self.ratio().to_f64().unwrap_or(f64::NAN)
    }

    /// Whether more arithmetic on it would still be quick.
    pub fn is_tractable(&self) -> bool {
        let Self::Big(ratio) = self else { return true };
        let most_digits = if ratio.is_integer() {
            MAX_DIGITS
        } else {
            2 * MAX_DECIMAL_DIGITS
        };
        // A decimal digit takes about 10/3 bits.
        bits(ratio) <= most_digits as u64 * 10 / 3
    }
}

/// The length of the longer of its numerator and denominator.
fn bits(ratio: &BigRational) -> u64 {
    ratio.numer().bits().max(ratio.denom().bits())
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Self {
        Self::word_of(&ratio).unwrap_or_else(|| Self::Big(Arc::new(ratio)))
    }
}

impl From<u64> for Number {
    fn from(count: u64) -> Self {
        Self::wide(count.into(), 0)
    }
}

#[cfg(test)]
mod tests;
