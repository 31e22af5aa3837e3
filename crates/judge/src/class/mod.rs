//! A class: who handed in what, and how everyone did on one suite.

mod doubt;
mod download;
mod folders;
mod platforms;
mod roster;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use doubt::{Doubt, Sign};
pub use download::{Download, LeftOut, Reason, Student};
pub use roster::identify;

use super::answers::Judge;
use super::counterexample::Counterexample;
use super::examination::Examination;
use super::examine::{Depth, Examiner};
use super::observer::{Observer, Stage};
use super::suite::Suite;
use super::tally::Schedule;
use super::verdict::Verdict;
use run::builds_that_fit;
use support::error::{Error, Result};
use support::{interrupt, parallel};

pub struct ClassResults {
    pub students: Vec<StudentResult>,
}

pub struct StudentResult {
    pub student: Student,
    pub examination: Result<Arc<Examination>, NotJudged>,
}

/// Why a student has no verdict and no score. It is never the student's fault.
pub enum NotJudged {
    Interrupted,
    Trouble(Error),
}

/// The students whose programs fail the same tests in the same way, and so share a mistake.
pub struct FailureGroup<'a> {
    /// The smallest of theirs.
    pub counterexample: &'a Counterexample,
    /// How many tests each fails.
    pub failed: usize,
    pub members: Vec<&'a Student>,
    behaviour: u64,
}

/// Examines the `students` who were found at `paths`, and explains each one's first failure.
pub fn examine_class(
    judge: &Judge<'_>,
    suite: &Suite,
    paths: &[PathBuf],
    students: &[Student],
    observer: &mut impl Observer,
) -> Result<ClassResults> {
    let schedule = if students.len() == 1 {
        Schedule::Parallel
    } else {
        Schedule::Serial
    };
    let examiner = Examiner::new(judge, suite, paths, schedule, Depth::Explanation)?;
    let mut results = Vec::new();
    if let [only] = students {
        let progress = |done| observer.progress(Stage::Judging, done, suite.tests.len());
        results.push(examine(&examiner, only, progress));
    } else {
        observer.progress(Stage::Judging, 0, students.len());
        parallel::in_order_on(
            builds_that_fit(),
            students,
            |student| examine(&examiner, student, |_| {}),
            |_, result| {
                results.push(result);
                observer.progress(Stage::Judging, results.len(), students.len());
                Ok::<(), Error>(())
            },
        )?;
    }
    observer.progress(Stage::Judging, 1, 1);
    Ok(ClassResults { students: results })
}

fn examine(
    examiner: &Examiner<'_>,
    student: &Student,
    progress: impl FnMut(usize),
) -> StudentResult {
    let examination = match &student.refusal {
        Some(refusal) => Err(NotJudged::Trouble(refusal.clone())),
        None if interrupt::is_pending() => Err(NotJudged::Interrupted),
        None => examiner
            .examine(&student.uploads, progress)
            .and_then(|examination| examination.require_sure_program().map(|()| examination))
            .map_err(|error| {
                if interrupt::is_pending() {
                    NotJudged::Interrupted
                } else {
                    NotJudged::Trouble(error)
                }
            }),
    };
    StudentResult {
        student: student.clone(),
        examination,
    }
}

impl StudentResult {
    /// `None` if there is none.
    pub fn verdict(&self) -> Option<Verdict> {
        Some(self.examination.as_ref().ok()?.verdict())
    }
}

impl ClassResults {
    /// Whether every program was accepted.
    pub fn passed(&self) -> bool {
        self.students
            .iter()
            .all(|result| result.verdict() == Some(Verdict::Accepted))
    }

    /// Those who were judged.
    pub fn examined(&self) -> impl Iterator<Item = (&Student, &Examination)> {
        self.students
            .iter()
            .filter_map(|result| Some((&result.student, &**result.examination.as_ref().ok()?)))
    }

    /// The first student's trouble, if nobody at all could be judged.
    pub fn total_trouble(&self) -> Option<&Error> {
        match &self.students.first()?.examination {
            Err(NotJudged::Trouble(error)) if self.examined().next().is_none() => Some(error),
            _ => None,
        }
    }

    pub fn is_partial(&self) -> bool {
        self.students
            .iter()
            .any(|result| matches!(result.examination, Err(NotJudged::Interrupted)))
    }

    /// How many programs got each verdict that any got.
    pub fn verdict_counts(&self) -> BTreeMap<Verdict, usize> {
        let mut counts = BTreeMap::new();
        for (_, examination) in self.examined() {
            *counts.entry(examination.verdict()).or_default() += 1;
        }
        counts
    }

    /// The largest group first.
    pub fn failure_groups(&self) -> Vec<FailureGroup<'_>> {
        let mut groups: Vec<FailureGroup<'_>> = Vec::new();
        for (student, examination) in self.examined() {
            let Some(found) = examination.counterexample() else {
                continue;
            };
            let behaviour = examination.behaviour;
            match groups.iter_mut().find(|group| group.behaviour == behaviour) {
                Some(group) => {
                    group.members.push(student);
                    if found.input.len() < group.counterexample.input.len() {
                        group.counterexample = found;
                    }
                }
                None => groups.push(FailureGroup {
                    counterexample: found,
                    failed: examination.tests() - examination.passed(),
                    members: vec![student],
                    behaviour,
                }),
            }
        }
        groups.sort_by_key(|group| Reverse(group.members.len()));
        groups
    }
}
