//! Bounds as an author writes them, such as `1..=n`, and the intervals that they come to.

use std::fmt;

use support::number::Number;
use support::text::brief;

use super::Expr;

/// `low..=high`, `low..high`, either with an end left open, or one exact value.
#[derive(Clone, Debug, PartialEq)]
pub enum Bounds<V> {
    Exactly(Expr<V>),
    Between {
        low: Option<Expr<V>>,
        high: Option<Expr<V>>,
        excludes_high: bool,
    },
}

impl<V> Bounds<V> {
    pub fn low(&self) -> Option<&Expr<V>> {
        match self {
            Self::Exactly(value) => Some(value),
            Self::Between { low, .. } => low.as_ref(),
        }
    }

    pub fn high(&self) -> Option<&Expr<V>> {
        match self {
            Self::Exactly(value) => Some(value),
            Self::Between { high, .. } => high.as_ref(),
        }
    }

    pub(crate) fn excludes_high(&self) -> bool {
        matches!(
            self,
            Self::Between {
                excludes_high: true,
                ..
            }
        )
    }

    /// The low end, then the high one, unless they are open. An exact value is both.
    pub fn ends(&self) -> impl Iterator<Item = &Expr<V>> {
        self.low().into_iter().chain(self.high())
    }

    pub fn variables(&self) -> Vec<&V> {
        self.ends().flat_map(Expr::variables).collect()
    }
}

/// Bounds whose ends have been worked out.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Interval {
    pub low: Option<Number>,
    pub high: Option<Number>,
    pub excludes_high: bool,
}

impl Interval {
    /// Whether all of it lies below `number`.
    pub(crate) fn is_below(&self, number: &Number) -> bool {
        match &self.high {
            Some(high) if self.excludes_high => high <= number,
            Some(high) => high < number,
            None => false,
        }
    }

    /// Whether all of it lies above `number`.
    pub(crate) fn is_above(&self, number: &Number) -> bool {
        self.low.as_ref().is_some_and(|low| low > number)
    }

    pub(crate) fn contains(&self, number: &Number) -> bool {
        !self.is_above(number) && !self.is_below(number)
    }

    /// Its least member with at most `scale` decimal places.
    pub(crate) fn least(&self, scale: u32) -> Option<Number> {
        self.low.as_ref().map(|low| low.ceil(scale))
    }

    /// Its greatest member with at most `scale` decimal places.
    pub(crate) fn greatest(&self, scale: u32) -> Option<Number> {
        let high = self.high.as_ref()?;
        if self.excludes_high {
            let one_step = Number::scaled(1, scale);
            return Some(&high.ceil(scale) - &one_step);
        }
        Some(high.floor(scale))
    }

    /// Whether it has no member with at most `scale` decimal places.
    pub(crate) fn is_empty(&self, scale: u32) -> bool {
        match (self.least(scale), self.greatest(scale)) {
            (Some(least), Some(greatest)) => least > greatest,
            _ => false,
        }
    }
}

impl fmt::Display for Interval {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |end: &Option<Number>| match end {
            Some(number) => brief(number.to_string()),
            None => String::new(),
        };
        let includes_high = self.high.is_some() && !self.excludes_high;
        let dots = if includes_high { "..=" } else { ".." };
        write!(out, "{}{dots}{}", shown(&self.low), shown(&self.high))
    }
}
