//! A class: who handed in what, and how everyone did on one suite.

mod roster;
mod students;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;

pub(crate) use roster::{Person, RosterDoubt, RosterFinding, identify};
pub(crate) use students::{Student, students};

use super::answers::Judge;
use super::counterexample::Counterexample;
use super::examine::{Examination, Examiner, Schedule, Shrinking};
use super::observer::{Observer, warn_if_unconfined};
use super::suite::Suite;
use super::verdict::{Difference, Verdict};
use crate::support::error::Result;
use crate::support::parallel;

pub(crate) struct ClassResults {
    pub students: Vec<StudentResult>,
}

pub(crate) struct StudentResult {
    pub student: Student,
    pub examination: Examination,
    /// The file that is the whole program, unless there are several.
    pub only_file: Option<PathBuf>,
}

/// The students whose programs fail on the same smallest input.
pub(crate) struct FailureGroup<'a> {
    /// That of the first of them.
    pub counterexample: &'a Counterexample,
    pub members: Vec<GroupMember<'a>>,
}

pub(crate) struct GroupMember<'a> {
    pub student: &'a Student,
    pub difference: &'a Difference,
}

/// Examines the `students` who were found at `paths`, and shrinks each one's first failure.
pub(crate) fn examine_class(
    judge: &Judge<'_>,
    suite: &Suite,
    paths: &[PathBuf],
    students: &[Student],
    observer: &mut impl Observer,
) -> Result<ClassResults> {
    warn_if_unconfined(observer);
    let total = students.len();
    let schedule = if total == 1 {
        Schedule::Parallel
    } else {
        Schedule::Serial
    };
    let examiner = Examiner::new(judge, suite, paths, schedule);
    let examine = |student: &Student| examiner.examine(&student.program, Shrinking::On);

    let mut results = Vec::new();
    observer.examined(0, total);
    let ending: Result<()> = parallel::in_order(students, examine, |student, examination| {
        results.push(StudentResult {
            student: student.clone(),
            examination: examination?,
            only_file: student.only_file(),
        });
        observer.examined(results.len(), total);
        Ok(())
    });
    // Even after an error, the work is over.
    observer.examined(total, total);
    ending?;
    Ok(ClassResults { students: results })
}

impl ClassResults {
    /// Whether every program was accepted.
    pub(crate) fn passed(&self) -> bool {
        self.verdicts().all(|verdict| verdict == Verdict::Accepted)
    }

    /// How many programs got each verdict that any got.
    pub(crate) fn verdict_counts(&self) -> BTreeMap<Verdict, usize> {
        let mut counts = BTreeMap::new();
        for verdict in self.verdicts() {
            *counts.entry(verdict).or_default() += 1;
        }
        counts
    }

    fn verdicts(&self) -> impl Iterator<Item = Verdict> {
        self.students
            .iter()
            .map(|result| result.examination.verdict())
    }

    /// The largest group first.
    pub(crate) fn failure_groups(&self) -> Vec<FailureGroup<'_>> {
        let mut groups: Vec<FailureGroup<'_>> = Vec::new();
        for result in &self.students {
            let Some(found) = result.examination.counterexample() else {
                continue;
            };
            let member = GroupMember {
                student: &result.student,
                difference: &found.failure.difference,
            };
            match groups
                .iter_mut()
                .find(|group| group.counterexample.input == found.input)
            {
                Some(group) => group.members.push(member),
                None => groups.push(FailureGroup {
                    counterexample: found,
                    members: vec![member],
                }),
            }
        }
        groups.sort_by_key(|group| Reverse(group.members.len()));
        groups
    }
}
