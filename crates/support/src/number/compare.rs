//! Order, equality and hashing, all by value: `1.50` is `1.5`.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use num_traits::Signed;

use super::Number;
use super::short::{Aligned, Fraction};

impl Ord for Number {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        if let Some(words) = Aligned::new(self, other) {
            return words.left.cmp(&words.right);
        }
        if let (Some(a), Some(b)) = (Fraction::new(self), Fraction::new(other)) {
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
        match *self {
            Self::Word {
                mut units,
                mut scale,
            } => {
                // 1.50 and 1.5 are equal, so they must hash alike.
                while scale > 0 && units % 10 == 0 {
                    units /= 10;
                    scale -= 1;
                }
                units.wrapping_add(i64::from(scale) << 58).hash(hasher);
            }
            Self::Big(ref ratio) => (ratio.numer().abs(), ratio.denom()).hash(hasher),
        }
    }
}
