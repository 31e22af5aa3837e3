//! What a course comes to for one student.

use support::number::Number;

pub struct StudentOutcome<'p> {
    /// The standing before any resit, or `None` if no group has anything possible.
    pub before: Option<GradeStanding>,
    /// The standing after the resit, if one was taken and counts.
    pub after: Option<GradeStanding>,
    pub letter: Option<&'p str>,
    pub status: PassStatus,
}

impl StudentOutcome<'_> {
    /// The standing that gives the final grade.
    pub fn last(&self) -> Option<&GradeStanding> {
        self.after.as_ref().or(self.before.as_ref())
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum PassStatus {
    /// The policy has no pass mark, and nothing else fails the student.
    Unjudged,
    Passed,
    /// The student has not passed yet, and `needs` this score on the resit.
    Resit {
        needs: Number,
    },
    Failed(FailReason),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FailReason {
    /// The mean is below the pass mark.
    Grade,
    /// A group's grade is below that group's minimum.
    Minimum,
    Absence,
}

/// Where a student stands, before or after a resit.
#[derive(Clone, Debug)]
pub struct GradeStanding {
    pub groups: Vec<GroupResult>,
    /// The sum of the weights of the groups that have a grade.
    pub total_weight: Number,
    pub unrounded: Number,
    /// The mean after the course's own rounding.
    pub mean: Number,
}

#[derive(Clone, Debug)]
pub struct GroupResult {
    /// The group's grade, or `None` if nothing is possible, which leaves the group out.
    pub grade: Option<Number>,
    pub total: Share,
    /// The positions of the dropped items among the group's.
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

/// What the teacher should look at in a student's result. Doubts are reported in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GradeDoubt {
    BelowEveryLetter,
    /// There is a resit score, but the student passed without it or could not take the resit.
    UnusedResit,
    /// The student failed the pass mark, but has already reached the resit's lower one.
    NeedsNothing,
    /// None of the student's work counts.
    NoGrade,
}
