//! The whole class's results: every student solved, on all cores, and what is odd in an outcome.

use std::convert::Infallible;

use support::number::Number;
use support::parallel;

use super::course::{Course, Student};
use super::outcome::{Outcome, Status};

/// How many students one thread takes at a time.
const CHUNK: usize = 500;

/// What the teacher should look at in a student's result. Doubts are reported in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Doubt {
    BelowEveryLetter,
    /// There is a resit score, but the student passed without it or could not take the resit.
    UnusedResit,
    /// The student failed the pass mark, but has already reached the resit's lower one.
    NeedsNothing,
    /// No work counts.
    NoGrade,
}

impl Course<'_> {
    /// Solves every student. An outcome is large, so it is dropped as soon as `keep` has taken what
    /// it wants, on the thread that solved it.
    pub fn solve_all<T: Send>(&self, keep: impl Fn(&Student, &Outcome<'_>) -> T + Sync) -> Vec<T> {
        let solve = |student| keep(student, &self.solve(student));
        let chunks: Vec<&[Student]> = self.students.chunks(CHUNK).collect();
        let Ok(solved) = parallel::map(&chunks, |&chunk| {
            Ok::<Vec<T>, Infallible>(chunk.iter().map(solve).collect())
        });
        solved.into_iter().flatten().collect()
    }

    pub fn doubt(&self, student: &Student, outcome: &Outcome<'_>) -> Option<Doubt> {
        if outcome.before.is_none() {
            Some(Doubt::NoGrade)
        } else if student.resit.is_some() && outcome.after.is_none() {
            Some(Doubt::UnusedResit)
        } else if matches!(&outcome.status, Status::Resit { needs } if *needs == Number::ZERO) {
            Some(Doubt::NeedsNothing)
        } else if outcome.letter.is_none() && !self.policy.letters.is_empty() {
            Some(Doubt::BelowEveryLetter)
        } else {
            None
        }
    }
}
