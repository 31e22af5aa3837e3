//! What each student needs on the resit.
//!
//! The final grade is 0.8 × resit / 2 + 0.2 × S / 9, where S is the sum of the best nine
//! activities. It reaches 5.75 at a resit of (258.75 − S) / 18.

use super::ast::{Class, Student};
use crate::exercise::grade::{Best, Fixed, Grade, Hundredths};

const KEPT: usize = 9;
/// The S that passes with a resit of zero, in hundredths.
const PASSING_SUM: u32 = 25_875;
/// How much of S one point on the resit is worth.
pub(super) const RESIT_WORTH: u32 = 18;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Outlook {
    Needs(Hundredths),
    Hopeless,
}

pub(crate) struct Standing {
    pub best: Best,
    /// What the resit must make up, in hundredths of S.
    pub shortfall: u32,
    /// The score as the statement asks for it: in single precision, to the nearest hundredth.
    pub outlook: Outlook,
    /// What a program that adds or divides in another order may find instead.
    pub other_outlook: Outlook,
}

impl Standing {
    /// With the least score that really passes, which is never rounded down.
    pub(super) fn exact_outlook(&self) -> Outlook {
        match self.outlook {
            Outlook::Needs(_) => Outlook::Needs(Fixed(self.shortfall.div_ceil(RESIT_WORTH))),
            Outlook::Hopeless => Outlook::Hopeless,
        }
    }
}

pub(super) fn solve(class: &Class) -> Vec<Standing> {
    class.students.iter().map(standing).collect()
}

fn standing(student: &Student) -> Standing {
    let best = Best::of(KEPT, &student.activities);
    let shortfall = PASSING_SUM - best.sum().0;
    // The digits come from floats. The verdict does not.
    let outlook = if shortfall > Grade::BEST.hundredths() * RESIT_WORTH {
        Outlook::Hopeless
    } else {
        Outlook::Needs(score_in_single_precision(&best.kept))
    };
    let other_outlook = other_outlook(outlook, shortfall, &best.kept);
    Standing {
        best,
        shortfall,
        outlook,
        other_outlook,
    }
}

fn score_in_single_precision(kept: &[Grade]) -> Hundredths {
    let sum: f32 = kept
        .iter()
        .map(|grade| grade.hundredths() as f32 / 100.0)
        .sum();
    let score = (5.75 - sum / 9.0 * 0.2) / 0.4;
    // The product is exact in double precision, so this rounds as `%.2f` does.
    Fixed((f64::from(score) * 100.0).round_ties_even() as u32)
}

fn other_outlook(outlook: Outlook, shortfall: u32, kept: &[Grade]) -> Outlook {
    let Outlook::Needs(Fixed(score)) = outlook else {
        return outlook;
    };
    let is_tie = shortfall % RESIT_WORTH == RESIT_WORTH / 2;
    if is_tie {
        let below = shortfall / RESIT_WORTH;
        return Outlook::Needs(Fixed(if score == below { below + 1 } else { below }));
    }
    let needs_exactly_ten = shortfall == Grade::BEST.hundredths() * RESIT_WORTH;
    // Quarters are exact in binary, so with them only a wrong comparison can miss a 10.
    let is_exact_in_floats = kept.iter().all(|grade| grade.hundredths() % 25 == 0);
    if needs_exactly_ten && !is_exact_in_floats {
        Outlook::Hopeless
    } else {
        outlook
    }
}
