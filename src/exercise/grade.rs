//! Grades from 0 to 10, as the two exercises that drop the lowest have them.

use std::cmp::Reverse;
use std::fmt;

use serde::Deserialize;
use support::number::Number;
use support::text::listed;

/// A number that is never negative and has exactly `PLACES` decimals, in units of the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Fixed<const PLACES: u32>(pub u32);

pub(crate) type Hundredths = Fixed<2>;

impl<const PLACES: u32> fmt::Display for Fixed<PLACES> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let one = 10u32.pow(PLACES);
        let width = PLACES as usize;
        write!(out, "{}.{:0width$}", self.0 / one, self.0 % one)
    }
}

/// From 0 to 10, with at most two decimals.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Grade(Hundredths);

impl Grade {
    pub(super) const BEST: Self = Self(Fixed(1000));

    pub(super) fn hundredths(self) -> u32 {
        self.0.0
    }
}

impl TryFrom<String> for Grade {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        let hundredths = Number::parse(&text).and_then(|number| number.units(2));
        match hundredths.and_then(|hundredths| u32::try_from(hundredths).ok()) {
            Some(hundredths) if hundredths <= Self::BEST.hundredths() => {
                Ok(Self(Fixed(hundredths)))
            }
            _ => Err("a grade is from 0 to 10, with at most two decimals"),
        }
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

/// A student's grades, split into the best few and the rest.
pub(crate) struct Best {
    /// The highest first.
    pub kept: Vec<Grade>,
    /// Each with its position from 1. Of equal grades the later is dropped.
    dropped: Vec<(usize, Grade)>,
}

impl Best {
    pub(super) fn of(count: usize, grades: &[Grade]) -> Self {
        let mut ranked: Vec<(usize, Grade)> = (1..).zip(grades.iter().copied()).collect();
        ranked.sort_by_key(|&(_, grade)| Reverse(grade));
        let dropped = ranked.split_off(count);
        let kept = ranked.into_iter().map(|(_, grade)| grade).collect();
        Self { kept, dropped }
    }

    pub(super) fn sum(&self) -> Hundredths {
        Fixed(self.kept.iter().map(|grade| grade.hundredths()).sum())
    }

    /// Two lines of the working: what was dropped, by names such as `EP3`, and the sum of the rest.
    pub(super) fn explain(&self, prefix: &str) -> [String; 2] {
        let dropped = self
            .dropped
            .iter()
            .map(|(position, grade)| format!("{prefix}{position} ({grade})"));
        let terms: Vec<String> = self.kept.iter().map(Grade::to_string).collect();
        [
            format!("  dropped  {}", listed(dropped, "and")),
            format!("  sum      {} = {}", terms.join(" + "), self.sum()),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::Grade;

    #[test]
    fn a_grade_is_from_0_to_10_in_hundredths() {
        let read = |text: &str| Grade::try_from(text.to_owned()).map(Grade::hundredths).ok();
        assert_eq!(
            ["-0.00", "7.5", "10"].map(read),
            [Some(0), Some(750), Some(1000)]
        );
        assert_eq!(["-0.01", "7.125", "10.01", "A"].map(read), [None; 4]);
    }
}
