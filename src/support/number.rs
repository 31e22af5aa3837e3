//! Exact numbers: a machine word where that is enough, a big fraction where it is not.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{Signed, ToPrimitive, Zero};

/// The most digits an integer may have.
pub(crate) const MAX_DIGITS: usize = 100_000;
/// The most digits a number with a point may have: reducing a fraction takes quadratic time.
pub(crate) const MAX_DECIMAL_DIGITS: usize = 2_000;
/// The most decimal places that the machine-word form holds.
pub(crate) const MAX_SCALE: u32 = 18;

pub(crate) const POWERS_OF_TEN: [i64; MAX_SCALE as usize + 1] = {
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
pub(crate) enum Number {
    /// `units / 10^scale`.
    Word { units: i64, scale: u32 },
    /// Only for what no `Word` can hold.
    Big(Arc<BigRational>),
}

impl Number {
    pub(crate) const ZERO: Self = Self::int(0);
    pub(crate) const ONE: Self = Self::int(1);

    pub(crate) const fn int(units: i64) -> Self {
        Self::Word { units, scale: 0 }
    }

    /// `units / 10^scale`.
    pub(crate) fn scaled(units: impl Into<BigInt>, scale: u32) -> Self {
        let units = units.into();
        match units.to_i64() {
            Some(units) if scale <= MAX_SCALE => Self::Word { units, scale },
            _ if scale == 0 => Self::Big(Arc::new(BigRational::from_integer(units))),
            _ => BigRational::new(units, BigInt::from(10).pow(scale)).into(),
        }
    }

    /// From the ASCII digits on each side of the point, or `None` if there are too many.
    pub(crate) fn from_digits(negative: bool, whole: &[u8], fraction: &[u8]) -> Option<Self> {
        let length = whole.len() + fraction.len();
        let scale = u32::try_from(fraction.len()).ok()?;
        if length <= MAX_SCALE as usize {
            let units = whole
                .iter()
                .chain(fraction)
                .fold(0, |units, digit| units * 10 + i64::from(digit - b'0'));
            return Some(Self::Word {
                units: if negative { -units } else { units },
                scale,
            });
        }
        if length
            > if fraction.is_empty() {
                MAX_DIGITS
            } else {
                MAX_DECIMAL_DIGITS
            }
        {
            return None;
        }
        let units = BigInt::parse_bytes(&[whole, fraction].concat(), 10)?;
        Some(Self::scaled(if negative { -units } else { units }, scale))
    }

    /// Reads `-12.5`, `+3`, `.5` or `1e-6`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if whole.len() + fraction.len() == 0
            || !whole
                .bytes()
                .chain(fraction.bytes())
                .all(|byte| byte.is_ascii_digit())
        {
            return None;
        }
        let number = Self::from_digits(
            mantissa.starts_with('-'),
            whole.as_bytes(),
            fraction.as_bytes(),
        )?;
        match exponent.parse().ok()? {
            0 => Some(number),
            exponent => Some(&number * &Self::int(10).power(exponent)?).filter(Self::is_tractable),
        }
    }

    pub(crate) fn ratio(&self) -> Cow<'_, BigRational> {
        match *self {
            Self::Word { units, scale } => Cow::Owned(BigRational::new(
                units.into(),
                POWERS_OF_TEN[scale as usize].into(),
            )),
            Self::Big(ref ratio) => Cow::Borrowed(ratio),
        }
    }

    pub(crate) fn is_integer(&self) -> bool {
        match self {
            Self::Word { .. } => self.to_i64().is_some(),
            Self::Big(ratio) => ratio.is_integer(),
        }
    }

    pub(crate) fn is_negative(&self) -> bool {
        *self < Self::ZERO
    }

    /// The value, if it is a whole number that fits.
    #[inline]
    pub(crate) fn to_i64(&self) -> Option<i64> {
        self.units(0)
    }

    /// The value in units of `10^-scale`, if it is a whole number of them that fits.
    #[inline]
    pub(crate) fn units(&self, wanted: u32) -> Option<i64> {
        let &Self::Word { units, scale } = self else {
            return None;
        };
        if scale <= wanted {
            return units.checked_mul(*POWERS_OF_TEN.get((wanted - scale) as usize)?);
        }
        let divisor = POWERS_OF_TEN[(scale - wanted) as usize];
        (units % divisor == 0).then(|| units / divisor)
    }

    pub(crate) fn to_f64(&self) -> f64 {
        self.ratio().to_f64().unwrap_or(f64::NAN)
    }

    /// How many whole units of `10^-scale` fit in the value.
    pub(crate) fn floor_units(&self, scale: u32) -> BigInt {
        if let Some(units) = self.units(scale) {
            return units.into();
        }
        if let Some(((top, bottom), &power)) =
            self.short_fraction().zip(POWERS_OF_TEN.get(scale as usize))
        {
            return (top * i128::from(power)).div_euclid(bottom).into();
        }
        let ratio = self.ratio();
        (ratio.numer() * BigInt::from(10).pow(scale)).div_floor(ratio.denom())
    }

    /// Rounded down to `scale` decimal places.
    pub(crate) fn floor(&self, scale: u32) -> Self {
        match *self {
            Self::Word { scale: own, .. } if own <= scale => self.clone(),
            Self::Word { units, scale: own } => Self::Word {
                units: units.div_euclid(POWERS_OF_TEN[(own - scale) as usize]),
                scale,
            },
            Self::Big(_) => Self::scaled(self.floor_units(scale), scale),
        }
    }

    /// Rounded up to `scale` decimal places.
    pub(crate) fn ceil(&self, scale: u32) -> Self {
        -&(-self).floor(scale)
    }

    pub(crate) fn abs(&self) -> Self {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    /// The exact quotient; `None` for a zero divisor.
    pub(crate) fn divide(&self, divisor: &Self) -> Option<Self> {
        if *divisor == Self::ZERO {
            return None;
        }
        if let Some(((a, a_over), (b, b_over))) =
            self.short_fraction().zip(divisor.short_fraction())
        {
            return Some(Self::of_fraction(a * b_over, a_over * b));
        }
        Some((&*self.ratio() / &*divisor.ratio()).into())
    }

    /// The quotient rounded down; `None` for a zero divisor.
    pub(crate) fn floor_divide(&self, divisor: &Self) -> Option<Self> {
        if *divisor == Self::ZERO {
            return None;
        }
        if let Some((a, b, _)) = self.aligned(divisor) {
            return Some(Self::wide(Integer::div_floor(&a, &b), 0));
        }
        let (a, b) = (self.ratio(), divisor.ratio());
        Some(Self::scaled(
            (a.numer() * b.denom()).div_floor(&(a.denom() * b.numer())),
            0,
        ))
    }

    /// `None` for a negative power of zero, or a result that is not [tractable](Self::is_tractable).
    pub(crate) fn power(&self, exponent: i64) -> Option<Self> {
        let base = self.ratio();
        let bits_per_step = base.numer().bits().max(base.denom().bits()) - 1;
        if (base.is_zero() && exponent < 0)
            || bits_per_step.saturating_mul(exponent.unsigned_abs()) > 4 * MAX_DIGITS as u64
        {
            return None;
        }
        // A larger exponent gets this far only on 0, 1 or -1, where its parity is all that matters.
        let exponent = i32::try_from(exponent).unwrap_or(2 + i32::from(exponent % 2 != 0));
        Some(base.pow(exponent).into()).filter(Self::is_tractable)
    }

    /// Whether more arithmetic on it would still be quick.
    pub(crate) fn is_tractable(&self) -> bool {
        let Self::Big(ratio) = self else { return true };
        let digits = if ratio.is_integer() {
            MAX_DIGITS
        } else {
            2 * MAX_DECIMAL_DIGITS
        };
        ratio.numer().bits().max(ratio.denom().bits()) <= digits as u64 * 10 / 3
    }

    /// Written with exactly `places` decimals; any further ones are cut off.
    pub(crate) fn with_places(&self, places: u32) -> String {
        let digits = self.abs().floor_units(places).to_string();
        let digits = "0".repeat((places as usize + 1).saturating_sub(digits.len())) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places as usize);
        let (sign, point) = (
            if self.is_negative() { "-" } else { "" },
            if places > 0 { "." } else { "" },
        );
        format!("{sign}{whole}{point}{fraction}")
    }

    /// The fewest decimal places that write it exactly, if any number of them does.
    pub(crate) fn places(&self) -> Option<u32> {
        let Self::Big(ratio) = self else {
            return (0..=MAX_SCALE).find(|&scale| self.units(scale).is_some());
        };
        let twos = ratio.denom().trailing_zeros().unwrap_or(0);
        let (mut rest, mut fives) = (ratio.denom() >> twos, 0);
        while (&rest % 5u8).is_zero() {
            rest /= 5u8;
            fives += 1;
        }
        u32::try_from(twos.max(fives))
            .ok()
            .filter(|_| rest == BigInt::from(1))
    }

    /// Both as counts of one unit, and that unit's scale.
    #[inline]
    fn aligned(&self, other: &Self) -> Option<(i128, i128, u32)> {
        let (
            &Self::Word {
                units: a,
                scale: a_scale,
            },
            &Self::Word {
                units: b,
                scale: b_scale,
            },
        ) = (self, other)
        else {
            return None;
        };
        let scale = a_scale.max(b_scale);
        let widen = |units: i64, own: u32| {
            i128::from(units) * i128::from(POWERS_OF_TEN[(scale - own) as usize])
        };
        Some((widen(a, a_scale), widen(b, b_scale), scale))
    }

    #[inline]
    fn wide(units: i128, scale: u32) -> Self {
        match i64::try_from(units) {
            Ok(units) if scale <= MAX_SCALE => Self::Word { units, scale },
            _ => Self::scaled(units, scale),
        }
    }

    /// Its numerator and denominator, if they are short enough that sums of their products cannot overflow.
    fn short_fraction(&self) -> Option<(i128, i128)> {
        let (top, bottom) = match self {
            &Self::Word { units, scale } => (units, POWERS_OF_TEN[scale as usize]),
            Self::Big(ratio) => (ratio.numer().to_i64()?, ratio.denom().to_i64()?),
        };
        Some((top.into(), bottom.into()))
    }

    /// Reduces in machine words, which is many times quicker than in big integers.
    fn of_fraction(top: i128, bottom: i128) -> Self {
        let common = match i64::try_from(top.abs())
            .and_then(|top| Ok((top, i64::try_from(bottom.abs())?)))
        {
            Ok((top, bottom)) => top.gcd(&bottom).into(),
            Err(_) => top.gcd(&bottom),
        } * bottom.signum();
        match bottom / common {
            1 => Self::wide(top / common, 0),
            bottom => BigRational::new_raw((top / common).into(), bottom.into()).into(),
        }
    }

    /// `on_short` gives the numerator over the product of the denominators. Long integers skip the
    /// search for a common divisor, which is slow on them.
    fn big_operation(
        &self,
        other: &Self,
        on_short: fn((i128, i128), (i128, i128)) -> i128,
        on_integers: fn(&BigInt, &BigInt) -> BigInt,
        on_fractions: fn(&BigRational, &BigRational) -> BigRational,
    ) -> Self {
        if let Some((a, b)) = self.short_fraction().zip(other.short_fraction()) {
            return Self::of_fraction(on_short(a, b), a.1 * b.1);
        }
        let (a, b) = (self.ratio(), other.ratio());
        if a.is_integer() && b.is_integer() {
            Self::scaled(on_integers(a.numer(), b.numer()), 0)
        } else {
            on_fractions(&a, &b).into()
        }
    }
}

fn cross_sum(a: (i128, i128), b: (i128, i128)) -> i128 {
    a.0 * b.1 + b.0 * a.1
}

fn cross_difference(a: (i128, i128), b: (i128, i128)) -> i128 {
    cross_sum(a, (-b.0, b.1))
}

impl From<BigRational> for Number {
    fn from(ratio: BigRational) -> Self {
        let word = || {
            let denominator = ratio.denom().to_i64()?;
            let scale = POWERS_OF_TEN
                .iter()
                .position(|power| power % denominator == 0)?;
            let units = ratio
                .numer()
                .to_i64()?
                .checked_mul(POWERS_OF_TEN[scale] / denominator)?;
            Some(Self::Word {
                units,
                scale: scale as u32,
            })
        };
        word().unwrap_or_else(|| Self::Big(Arc::new(ratio)))
    }
}

impl From<u64> for Number {
    fn from(count: u64) -> Self {
        Self::wide(count.into(), 0)
    }
}

impl Add for &Number {
    type Output = Number;
    #[inline]
    fn add(self, other: Self) -> Number {
        match self.aligned(other) {
            Some((a, b, scale)) => Number::wide(a + b, scale),
            None => self.big_operation(other, cross_sum, |a, b| a + b, |a, b| a + b),
        }
    }
}

impl Sub for &Number {
    type Output = Number;
    fn sub(self, other: Self) -> Number {
        match self.aligned(other) {
            Some((a, b, scale)) => Number::wide(a - b, scale),
            None => self.big_operation(other, cross_difference, |a, b| a - b, |a, b| a - b),
        }
    }
}

impl Mul for &Number {
    type Output = Number;
    fn mul(self, other: Self) -> Number {
        match (self, other) {
            (
                &Number::Word {
                    units: a,
                    scale: a_scale,
                },
                &Number::Word {
                    units: b,
                    scale: b_scale,
                },
            ) => Number::wide(i128::from(a) * i128::from(b), a_scale + b_scale),
            _ => self.big_operation(other, |a, b| a.0 * b.0, |a, b| a * b, |a, b| a * b),
        }
    }
}

impl Neg for &Number {
    type Output = Number;
    fn neg(self) -> Number {
        match *self {
            Number::Word { units, scale } => Number::wide(-i128::from(units), scale),
            Number::Big(ref ratio) => (-&**ratio).into(),
        }
    }
}

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let Some((a, b, _)) = self.aligned(other) {
            return a.cmp(&b);
        }
        if let Some((a, b)) = self.short_fraction().zip(other.short_fraction()) {
            return (a.0 * b.1).cmp(&(b.0 * a.1));
        }
        let (a, b) = (self.ratio(), other.ratio());
        (a.numer() * b.denom()).cmp(&(b.numer() * a.denom()))
    }
}

impl PartialOrd for Number {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl Hash for Number {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        match *self {
            Self::Word {
                mut units,
                mut scale,
            } => {
                // 1.50 and 1.5 are equal, so they must hash alike.
                while scale > 0 && units % 10 == 0 {
                    (units, scale) = (units / 10, scale - 1);
                }
                units.wrapping_add(i64::from(scale) << 58).hash(hasher);
            }
            Self::Big(ref ratio) => (ratio.numer().abs(), ratio.denom()).hash(hasher),
        }
    }
}

impl fmt::Display for Number {
    /// As a decimal with the places it was written with, or as a fraction if no decimal is exact.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self, self.places()) {
            (Self::Word { scale, .. }, _) => out.write_str(&self.with_places(*scale)),
            (_, Some(places)) => out.write_str(&self.with_places(places)),
            (Self::Big(ratio), None) => write!(out, "{ratio}"),
        }
    }
}

#[cfg(test)]
mod tests;
