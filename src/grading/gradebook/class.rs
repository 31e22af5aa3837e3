//! The whole class's results: every student solved, on all cores, and the outcomes counted.

use std::collections::BTreeMap;
use std::convert::Infallible;

use super::course::{Course, Student};
use super::outcome::{Outcome, Status};
use crate::support::number::Number;
use crate::support::parallel;

/// How many students one thread takes at a time.
const CHUNK: usize = 500;

pub(crate) struct ClassResults<'c, T> {
    /// What was kept of each student's outcome, in the sheets' order.
    pub students: Vec<T>,
    pub summary: Summary<'c>,
}

pub(crate) struct Summary<'c> {
    /// Every letter of the policy, even one that nobody got.
    pub letters: Vec<LetterCount<'c>>,
    pub statuses: StatusCounts,
    /// The students that each doubt is about.
    pub doubts: BTreeMap<Doubt, Vec<&'c Student>>,
}

pub(crate) struct LetterCount<'c> {
    pub letter: &'c str,
    pub students: usize,
}

#[derive(Default)]
pub(crate) struct StatusCounts {
    pub passed: usize,
    pub resit: usize,
    pub failed: usize,
}

/// What the teacher should look at in a student's result. Doubts are reported in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    BelowEveryLetter,
    /// There is a resit score, but the student passed without it or could not take the resit.
    UnusedResit,
    /// The student failed the pass mark, but has already reached the resit's lower one.
    NeedsNothing,
    /// No work counts.
    NoGrade,
}

/// What the summary needs of an outcome.
struct Brief<'c> {
    student: &'c Student,
    letter: Option<&'c str>,
    status: Status,
    doubt: Option<Doubt>,
}

impl Course<'_> {
    /// Solves every student. An outcome is large, so it is dropped as soon as `keep` has taken what
    /// it wants, on the thread that solved it.
    pub(crate) fn solve_all<T: Send>(
        &self,
        keep: impl Fn(&Student, &Outcome<'_>) -> T + Sync,
    ) -> ClassResults<'_, T> {
        let solve = |student| {
            let outcome = self.solve(student);
            let kept = keep(student, &outcome);
            (kept, self.brief(student, outcome))
        };
        let mut students = Vec::new();
        let mut summary = Summary::new(self.policy.all_letters());
        let chunks: Vec<&[Student]> = self.students.chunks(CHUNK).collect();
        let Ok(()) = parallel::in_order(
            &chunks,
            |&chunk| chunk.iter().map(solve).collect::<Vec<_>>(),
            |_, solved| {
                for (kept, brief) in solved {
                    students.push(kept);
                    summary.count(&brief);
                }
                Ok::<(), Infallible>(())
            },
        );
        ClassResults { students, summary }
    }

    fn brief<'c>(&self, student: &'c Student, outcome: Outcome<'c>) -> Brief<'c> {
        Brief {
            student,
            doubt: self.doubt(student, &outcome),
            letter: outcome.letter,
            status: outcome.status,
        }
    }

    fn doubt(&self, student: &Student, outcome: &Outcome<'_>) -> Option<Doubt> {
        if outcome.before.is_none() {
            Some(Doubt::NoGrade)
        } else if student.resit.is_some() && outcome.after.is_none() {
            Some(Doubt::UnusedResit)
        } else if outcome.status
            == (Status::Resit {
                needs: Number::ZERO,
            })
        {
            Some(Doubt::NeedsNothing)
        } else if outcome.letter.is_none() && !self.policy.letters.is_empty() {
            Some(Doubt::BelowEveryLetter)
        } else {
            None
        }
    }
}

impl<'c> Summary<'c> {
    fn new(letters: Vec<&'c str>) -> Self {
        let nobody = |letter| LetterCount {
            letter,
            students: 0,
        };
        Self {
            letters: letters.into_iter().map(nobody).collect(),
            statuses: StatusCounts::default(),
            doubts: BTreeMap::new(),
        }
    }

    fn count(&mut self, brief: &Brief<'c>) {
        let mut counts = self.letters.iter_mut();
        if let Some(count) = counts.find(|count| Some(count.letter) == brief.letter) {
            count.students += 1;
        }
        match brief.status {
            Status::Unjudged => {}
            Status::Passed => self.statuses.passed += 1,
            Status::Resit { .. } => self.statuses.resit += 1,
            Status::Failed(_) => self.statuses.failed += 1,
        }
        if let Some(doubt) = brief.doubt {
            self.doubts.entry(doubt).or_default().push(brief.student);
        }
    }
}
