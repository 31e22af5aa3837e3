//! Rounding to a number of decimal places.

use num_bigint::BigInt;
use num_integer::Integer;

use super::short::Fraction;
use super::{Number, POWERS_OF_TEN};

impl Number {
    /// How many whole units of `10^-scale` fit in the value.
    pub fn floor_units(&self, scale: u32) -> BigInt {
        if let Some(units) = self.units(scale) {
            return units.into();
        }
        if let Some(Fraction { top, bottom }) = Fraction::new(self)
            && let Some(&power) = POWERS_OF_TEN.get(scale as usize)
        {
            return (top * i128::from(power)).div_euclid(bottom).into();
        }
        let ratio = self.ratio();
        (ratio.numer() * BigInt::from(10).pow(scale)).div_floor(ratio.denom())
    }

    /// Rounded down to `scale` decimal places.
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

    /// Rounded up to `scale` decimal places.
    pub fn ceil(&self, scale: u32) -> Self {
        -&(-self).floor(scale)
    }
}
