//! What the solver finds for one student.

use support::number::Number;

pub struct Outcome<'p> {
    /// Before any resit. `None` if no group has anything possible.
    pub before: Option<Standing>,
    /// Set if a resit was taken and counts.
    pub after: Option<Standing>,
    pub letter: Option<&'p str>,
    pub status: Status,
}

impl Outcome<'_> {
    /// The standing that gives the final grade.
    pub fn last(&self) -> Option<&Standing> {
        self.after.as_ref().or(self.before.as_ref())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Status {
    /// The policy has no pass mark, and nothing else fails the student.
    Unjudged,
    Passed,
    /// Not passed yet. `needs` is the least score on the resit that would pass.
    Resit {
        needs: Number,
    },
    Failed(Reason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The mean is below the pass mark.
    Grade,
    /// A group's grade is below that group's minimum.
    Minimum,
    Absence,
}

/// Where a student stands, before or after a resit.
#[derive(Clone, Debug)]
pub struct Standing {
    pub groups: Vec<GroupResult>,
    /// This is the sum of the weights of the groups that have a grade.
    pub total_weight: Number,
    pub unrounded: Number,
    /// After the course's own rounding.
    pub mean: Number,
}

#[derive(Clone, Debug)]
pub struct GroupResult {
    /// `None` if nothing is possible, which leaves the group out.
    pub grade: Option<Number>,
    pub total: Share,
    /// Positions among the group's items.
    pub dropped: Vec<usize>,
    pub replaced: Option<Replacement>,
}

/// The item that the resit replaced, and the score that it became.
#[derive(Clone, Debug)]
pub struct Replacement {
    pub item: usize,
    pub score: Number,
}

/// Points earned, out of points possible.
#[derive(Clone, Debug)]
pub struct Share {
    pub points: Number,
    pub possible: Number,
}

impl Share {
    pub(super) const NOTHING: Self = Self {
        points: Number::ZERO,
        possible: Number::ZERO,
    };

    pub(super) fn add(&mut self, other: &Self) {
        self.points = &self.points + &other.points;
        self.possible = &self.possible + &other.possible;
    }
}
