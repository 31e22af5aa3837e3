//! Reading and writing numbers as decimal text.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use super::{MAX_DECIMAL_DIGITS, MAX_DIGITS, MAX_SCALE, Number};

impl Number {
    /// From the ASCII digits on each side of the point, or `None` if there are too many.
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
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let is_negative = mantissa.starts_with('-');
        let unsigned = mantissa.strip_prefix(['-', '+']).unwrap_or(mantissa);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let mut digits = whole.bytes().chain(fraction.bytes());
        if !digits.all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let number = Self::from_digits(is_negative, whole.as_bytes(), fraction.as_bytes())?;

        let exponent: i64 = exponent.parse().ok()?;
        if exponent == 0 {
            return Some(number);
        }
        let number = &number * &Self::int(10).power(exponent)?;
        number.is_tractable().then_some(number)
    }

    /// Written with exactly `places` decimals; any further ones are cut off.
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

    /// The same number, to be shown with no needless zeros.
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
}

impl fmt::Display for Number {
    /// As a decimal with the places it was written with, or as a fraction if no decimal is exact.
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
