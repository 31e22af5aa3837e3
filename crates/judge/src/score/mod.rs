//! From the tests that a program passed to its points.
//!
//! With no `[score]`, each test is a point. With one, the points go to the teacher's own `groups`, or
//! else to the three `parts` of the default score, which tells tests apart by their `size`.

mod groups;
mod parts;
mod size;
mod tally;
#[cfg(test)]
mod tests;

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::number::Number;

pub use self::groups::{GroupName, Groups};
pub(crate) use self::parts::smaller;
pub use self::parts::{Part, PartScore, Parts};
pub(crate) use self::size::{excess, opening};
pub(crate) use self::tally::Tally;
use crate::problem::Problem;
use crate::suite::Suite;
use crate::verdict::TestResult;

const PLACES: u32 = 2;

/// What each test of one suite counts towards.
#[derive(Clone)]
pub struct Scheme {
    pub points: Number,
    pub division: Division,
}

/// The way in which the points are shared among the tests.
#[derive(Clone)]
pub enum Division {
    Groups(Groups),
    Parts(Parts),
}

/// The points that a program earned. Each figure is exact, and has `Display` and `to_f64`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Score {
    /// The points, rounded down so that a program that loses anything does not have them all.
    pub points: Number,
    /// The points of a right program.
    pub maximum: Number,
    /// Each group of `[score]`, and whether it was won.
    pub groups: Vec<(GroupName, bool)>,
    /// Each part of the default score, the ordinary inputs first. Their points add up to `points`, but
    /// for a program that failed, which gets 99% of the `maximum` at most.
    pub parts: Vec<PartScore>,
}

impl Score {
    pub(crate) fn of(results: &[TestResult], scheme: Option<&Scheme>) -> Self {
        let Some(Scheme { points, division }) = scheme else {
            let passed = results.iter().filter(|result| result.is_passed()).count();
            return Self::plain(whole(passed), whole(results.len()));
        };
        match division {
            Division::Groups(groups) => groups.score(points, results),
            Division::Parts(parts) => parts.score(points, results),
        }
    }

    fn plain(points: Number, maximum: Number) -> Self {
        Self {
            points,
            maximum,
            groups: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// Makes it the score of a program that passed all its tests with one and the same output. The
    /// answers cannot show how far a constant gets where a checker or an interactor decides.
    pub(crate) fn put_down_to_luck(&mut self) {
        if let Some(ordinary) = self.parts.first_mut()
            && (ordinary.lucky > 0 && ordinary.passed < ordinary.tests)
        {
            ordinary.lucky = ordinary.lucky.max(ordinary.passed);
            self.points = Number::ZERO;
            (self.parts.iter_mut()).for_each(|part| part.points = Number::ZERO);
        }
    }

    /// Whether each test is simply a point, as it is with no `[score]`.
    pub fn is_by_test(&self) -> bool {
        self.groups.is_empty() && self.parts.is_empty()
    }
}

impl Scheme {
    /// Works out the scheme of a `suite`, unless the spec has no `[score]`.
    pub(crate) fn new(problem: &Problem, suite: &Suite) -> Result<Option<Self>> {
        let Some(scoring) = &problem.spec.manifest().scoring else {
            return Ok(None);
        };
        let division = if scoring.groups.is_empty() {
            if scoring.total_weight.is_some() {
                let message = "`total_weight` is ignored, since `[score]` has no groups";
                problem.warn(Diagnostic::warning(message).note("remove it, or add groups"));
            }
            Division::Parts(Parts::new(problem, suite)?)
        } else {
            let total_weight = scoring.total_weight.clone();
            Division::Groups(Groups::new(
                problem,
                &scoring.groups,
                total_weight,
                &suite.tests,
            )?)
        };
        let points = scoring.points.clone();
        Ok(Some(Self { points, division }))
    }

    /// Whether the test at this `position` is one of those that most of the points rest on.
    pub(crate) fn is_ordinary(&self, position: usize) -> bool {
        matches!(&self.division, Division::Parts(parts) if parts.is_ordinary(position))
    }

    /// The tests that must be run however long that takes, since their group may yet be won.
    pub(crate) fn owed(&self, has_failed: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        match &self.division {
            Division::Groups(groups) => groups.still_open(has_failed),
            Division::Parts(_) => BTreeSet::new(),
        }
    }
}

fn whole(count: usize) -> Number {
    Number::int(count as i64)
}

/// The share of the `points` that `earned` is of `all`, rounded down unless it is all of them.
fn share_of(points: &Number, earned: &Number, all: &Number) -> Number {
    if earned == all {
        return points.clone();
    }
    let share = earned.divide(all).unwrap_or(Number::ZERO);
    shortest((points * &share).floor(PLACES))
}

/// Drops the needless zeros after the point.
fn shortest(number: Number) -> Number {
    let places = number.places().unwrap_or(PLACES);
    Number::parse(&number.with_places(places)).unwrap_or(number)
}
