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
use super::observer::{Observer, Stage};
use super::suite::Suite;
use super::verdict::Verdict;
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

/// The students whose programs fail the same tests in the same way, and so share a mistake.
pub(crate) struct FailureGroup<'a> {
    /// The smallest of theirs.
    pub counterexample: &'a Counterexample,
    /// How many tests each fails.
    pub failed: usize,
    pub members: Vec<&'a Student>,
    behaviour: u64,
}

/// Examines the `students` who were found at `paths`, and shrinks each one's first failure.
pub(crate) fn examine_class(
    judge: &Judge<'_>,
    suite: &Suite,
    paths: &[PathBuf],
    students: &[Student],
    observer: &mut impl Observer,
) -> Result<ClassResults> {
    let total = students.len();
    let schedule = if total == 1 {
        Schedule::Parallel
    } else {
        Schedule::Serial
    };
    let examiner = Examiner::new(judge, suite, paths, schedule)?;
    let examine = |student: &Student| examiner.examine(&student.program, Shrinking::On);

    let mut results = Vec::new();
    observer.progress(Stage::Judging, 0, total);
    let ending: Result<()> = parallel::in_order(students, examine, |student, examination| {
        results.push(StudentResult {
            student: student.clone(),
            examination: examination?,
            only_file: student.only_file(),
        });
        observer.progress(Stage::Judging, results.len(), total);
        Ok(())
    });
    // Even after an error, the work is over.
    observer.progress(Stage::Judging, total, total);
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
            let examination = &result.examination;
            let behaviour = examination.behaviour;
            match groups.iter_mut().find(|group| group.behaviour == behaviour) {
                Some(group) => {
                    group.members.push(&result.student);
                    if found.input.len() < group.counterexample.input.len() {
                        group.counterexample = found;
                    }
                }
                None => groups.push(FailureGroup {
                    counterexample: found,
                    failed: examination.tests() - examination.passed(),
                    members: vec![&result.student],
                    behaviour,
                }),
            }
        }
        groups.sort_by_key(|group| Reverse(group.members.len()));
        groups
    }
}
