//! Sums, differences, products, quotients and powers.

use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::Zero;

use super::short::{Aligned, Fraction};
use super::{MAX_DIGITS, Number, bits};

impl Add for &Number {
    type Output = Number;
    #[inline]
    fn add(self, other: Self) -> Number {
        match Aligned::new(self, other) {
            Some(words) => Number::wide(words.left + words.right, words.scale),
            None => self.big_operation(other, Fraction::plus, |a, b| a + b, |a, b| a + b),
        }
    }
}

impl Sub for &Number {
    type Output = Number;
    fn sub(self, other: Self) -> Number {
        match Aligned::new(self, other) {
            Some(words) => Number::wide(words.left - words.right, words.scale),
            None => self.big_operation(other, Fraction::minus, |a, b| a - b, |a, b| a - b),
        }
    }
}

impl Mul for &Number {
    type Output = Number;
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
        self.big_operation(other, Fraction::times, |a, b| a * b, |a, b| a * b)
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

impl Number {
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
        if let (Some(a), Some(b)) = (Fraction::new(self), Fraction::new(divisor)) {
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

    /// `None` for a negative power of zero, or a result that is not
    /// [tractable](Self::is_tractable).
    pub fn power(&self, exponent: i64) -> Option<Self> {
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
        on_short: fn(Fraction, Fraction) -> Self,
        on_integers: fn(&BigInt, &BigInt) -> BigInt,
        on_fractions: fn(&BigRational, &BigRational) -> BigRational,
    ) -> Self {
        if let (Some(a), Some(b)) = (Fraction::new(self), Fraction::new(other)) {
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

impl<'a> std::iter::Sum<&'a Number> for Number {
    fn sum<I: Iterator<Item = &'a Number>>(numbers: I) -> Self {
        numbers.fold(Self::ZERO, |total, number| &total + number)
    }
}
