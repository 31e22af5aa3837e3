//! Exact numbers: a machine word where that is enough, a big fraction where it is not.
//!
//! `8.5` is the word 85 at a scale of 1, and `1/3` is a fraction. This is hot code, so an operation
//! tries the quickest form first: two words, then two short fractions, and only then big integers.

mod short;
mod spelling;

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Add, Mul, Neg, Sub};
use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use short::{Aligned, ShortFraction};
pub use spelling::{Notation, Spelling};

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
    /// The value is `units / 10^scale`.
    Word { units: i64, scale: u32 },
    /// This form is used only for a value that no `Word` can hold.
    Big(Arc<BigRational>),
}

impl Number {
    pub const ZERO: Self = Self::int(0);
    pub const ONE: Self = Self::int(1);

    pub const fn int(units: i64) -> Self {
        Self::Word { units, scale: 0 }
    }

    /// The number `units / 10^scale`.
    pub fn scaled(units: impl Into<BigInt>, scale: u32) -> Self {
        let units = units.into();
        match units.to_i64() {
            Some(units) if scale <= MAX_SCALE => Self::Word { units, scale },
            _ if scale == 0 => Self::Big(Arc::new(BigRational::from_integer(units))),
            _ => BigRational::new(units, BigInt::from(10).pow(scale)).into(),
        }
    }

    /// The number `units / 10^scale`, as the result of arithmetic on words.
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

    /// The number with these ASCII digits on each side of the point, or `None` if there are too many.
    pub fn from_digits(negative: bool, whole: &[u8], fraction: &[u8]) -> Option<Self> {
        let length = whole.len() + fraction.len();
        let scale = u32::try_from(fraction.len()).ok()?;
        if length <= MAX_SCALE as usize {
            let digits = whole.iter().chain(fraction);
            let units = digits.fold(0, |units, digit| units * 10 + i64::from(digit - b'0'));
            return Some(Self::Word {
                units: if negative { -units } else { units },
                scale,
            });
        }
        let most_digits = if fraction.is_empty() {
            MAX_DIGITS
        } else {
            MAX_DECIMAL_DIGITS
        };
        if length > most_digits {
            return None;
        }
        let units = BigInt::parse_bytes(&[whole, fraction].concat(), 10)?;
        Some(Self::scaled(if negative { -units } else { units }, scale))
    }

    /// Reads `-12.5`, `+3`, `.5` or `1e-6`.
    pub fn parse(text: &str) -> Option<Self> {
        Spelling::of(text)?.value()
    }

    /// Its text with exactly `places` decimals. Any further ones are cut off.
    pub fn with_places(&self, places: u32) -> String {
        let digits = self.abs().floor_units(places).to_string();
        let places = places as usize;
        // At least one digit comes before the point.
        let padding = (places + 1).saturating_sub(digits.len());
        let digits = "0".repeat(padding) + &digits;
        let (whole, fraction) = digits.split_at(digits.len() - places);
        let sign = if self.is_negative() { "-" } else { "" };
        let point = if places > 0 { "." } else { "" };
        format!("{sign}{whole}{point}{fraction}")
    }

    /// An equal number that is shown with no needless zeros.
    #[inline]
    pub fn trimmed(mut self) -> Self {
        if let Self::Word { units, scale } = &mut self {
            while *scale > 0 && *units % 10 == 0 {
                *units /= 10;
                *scale -= 1;
            }
        }
        self
    }

    /// The fewest decimal places that write it exactly, if any number of them does.
    pub fn places(&self) -> Option<u32> {
        let Self::Big(ratio) = self else {
            return (0..=MAX_SCALE).find(|&scale| self.units(scale).is_some());
        };
        // A decimal's denominator is made of nothing but twos and fives.
        let twos = ratio.denom().trailing_zeros().unwrap_or(0);
        let mut rest = ratio.denom() >> twos;
        let mut fives = 0;
        while (&rest % 5u8).is_zero() {
            rest /= 5u8;
            fives += 1;
        }
        if !rest.is_one() {
            return None;
        }
        u32::try_from(twos.max(fives)).ok()
    }

    /// How many whole units of `10^-scale` fit in the value.
    pub fn floor_units(&self, scale: u32) -> BigInt {
        if let Some(units) = self.units(scale) {
            return units.into();
        }
        if let Some(ShortFraction { top, bottom }) = ShortFraction::new(self)
            && let Some(&power) = POWERS_OF_TEN.get(scale as usize)
        {
            return (top * i128::from(power)).div_euclid(bottom).into();
        }
        let ratio = self.ratio();
        (ratio.numer() * BigInt::from(10).pow(scale)).div_floor(ratio.denom())
    }

    /// The value rounded down to `scale` decimal places.
    pub fn floor(&self, scale: u32) -> Self {
        match *self {
            Self::Word { scale: own, .. } if own <= scale => self.clone(),
            Self::Word { units, scale: own } => Self::Word {
                units: units.div_euclid(POWERS_OF_TEN[(own - scale) as usize]),
                scale,
            },
            Self::Big(_) => Self::scaled(self.floor_units(scale), scale),
        }
    }

    /// The value rounded up to `scale` decimal places.
    pub fn ceil(&self, scale: u32) -> Self {
        -&(-self).floor(scale)
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() {
            -self
        } else {
            self.clone()
        }
    }

    /// The exact quotient; `None` for a zero divisor.
    pub fn divide(&self, divisor: &Self) -> Option<Self> {
        if *divisor == Self::ZERO {
            return None;
        }
        if let (Some(a), Some(b)) = (ShortFraction::new(self), ShortFraction::new(divisor)) {
            return Some(a.over(b));
        }
        Some((&*self.ratio() / &*divisor.ratio()).into())
    }

    /// The quotient rounded down; `None` for a zero divisor.
    pub fn floor_divide(&self, divisor: &Self) -> Option<Self> {
        if *divisor == Self::ZERO {
            return None;
        }
        if let Some(words) = Aligned::new(self, divisor) {
            return Some(Self::wide(Integer::div_floor(&words.left, &words.right), 0));
        }
        let a = self.ratio();
        let b = divisor.ratio();
        let top = a.numer() * b.denom();
        let bottom = a.denom() * b.numer();
        Some(Self::scaled(top.div_floor(&bottom), 0))
    }

    /// Its power, or `None` for a negative power of zero or a result that is not
    /// [tractable](Self::is_tractable).
    pub fn power(&self, exponent: i64) -> Option<Self> {
        if let (&Self::Word { units, scale: 0 }, Ok(exponent)) = (self, exponent.try_into())
            && let Some(power) = units.checked_pow(exponent)
        {
            return Some(Self::int(power));
        }
        let base = self.ratio();
        if base.is_zero() && exponent < 0 {
            return None;
        }
        let least_bits = (bits(&base) - 1).saturating_mul(exponent.unsigned_abs());
        if least_bits > 4 * MAX_DIGITS as u64 {
            return None;
        }
        // A larger exponent gets this far only on 0, 1 or -1, where its parity is all that matters.
        let same_parity = if exponent % 2 == 0 { 2 } else { 3 };
        let exponent = i32::try_from(exponent).unwrap_or(same_parity);
        let power = Self::from(base.pow(exponent));
        power.is_tractable().then_some(power)
    }

    /// An operation on two numbers that are not both words. Long integers skip the search for a
    /// common divisor, which is slow on them.
    fn big_operation(
        &self,
        other: &Self,
        on_short: fn(ShortFraction, ShortFraction) -> Self,
        on_integers: fn(&BigInt, &BigInt) -> BigInt,
        on_fractions: fn(&BigRational, &BigRational) -> BigRational,
    ) -> Self {
        if let (Some(a), Some(b)) = (ShortFraction::new(self), ShortFraction::new(other)) {
            return on_short(a, b);
        }
        let a = self.ratio();
        let b = other.ratio();
        if a.is_integer() && b.is_integer() {
            return Self::scaled(on_integers(a.numer(), b.numer()), 0);
        }
        on_fractions(&a, &b).into()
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

impl fmt::Display for Number {
    /// Writes a decimal with the places that it was read with, or a fraction if no decimal is exact.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let places = match *self {
            Self::Word { scale, .. } => Some(scale),
            Self::Big(_) => self.places(),
        };
        match places {
            Some(places) => out.write_str(&self.with_places(places)),
            None => write!(out, "{}", self.ratio()),
        }
    }
}

impl Serialize for Number {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Number {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = String::deserialize(deserializer)?;
        let fraction = || text.parse::<BigRational>().map(Self::from);
        Self::parse(&text).map_or_else(|| fraction().map_err(de::Error::custom), Ok)
    }
}

impl Add for &Number {
    type Output = Number;
    #[inline]
    fn add(self, other: Self) -> Number {
        match Aligned::new(self, other) {
            Some(words) => Number::wide(words.left + words.right, words.scale),
            None => self.big_operation(other, ShortFraction::plus, |a, b| a + b, |a, b| a + b),
        }
    }
}

impl Sub for &Number {
    type Output = Number;
    #[inline]
    fn sub(self, other: Self) -> Number {
        match Aligned::new(self, other) {
            Some(words) => Number::wide(words.left - words.right, words.scale),
            None => self.big_operation(other, ShortFraction::minus, |a, b| a - b, |a, b| a - b),
        }
    }
}

impl Mul for &Number {
    type Output = Number;
    #[inline]
    fn mul(self, other: Self) -> Number {
        if let &Number::Word { units, scale } = self
            && let &Number::Word {
                units: other_units,
                scale: other_scale,
            } = other
        {
            let product = i128::from(units) * i128::from(other_units);
            return Number::wide(product, scale + other_scale);
        }
        self.big_operation(other, ShortFraction::times, |a, b| a * b, |a, b| a * b)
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

impl<'a> std::iter::Sum<&'a Number> for Number {
    fn sum<I: Iterator<Item = &'a Number>>(numbers: I) -> Self {
        numbers.fold(Self::ZERO, |total, number| &total + number)
    }
}

/// Order, equality and hashing all go by value: `1.50` is `1.5`.
impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let Some(words) = Aligned::new(self, other) {
            return words.left.cmp(&words.right);
        }
        if let (Some(a), Some(b)) = (ShortFraction::new(self), ShortFraction::new(other)) {
            return (a.top * b.bottom).cmp(&(b.top * a.bottom));
        }
        let a = self.ratio();
        let b = other.ratio();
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
        match self.clone().trimmed() {
            Self::Word { units, scale } => {
                units.wrapping_add(i64::from(scale) << 58).hash(hasher);
            }
            Self::Big(ratio) => (ratio.numer().abs(), ratio.denom()).hash(hasher),
        }
    }
}

#[cfg(test)]
mod tests;
