//! One program against a suite: its verdict, its score, and an input that breaks it.

use std::path::{Path, PathBuf};

use super::answers::Judge;
use super::audit::Auditor;
use super::cache;
use super::counterexample::Counterexample;
use super::suite::{Suite, Test};
use super::trial::{Failure, trial};
use super::verdict::Verdict;
use crate::engine::Spec;
use crate::run::{self, BuildFailure, Program, Trust};
use crate::support::digest::digest;
use crate::support::error::{Error, Result};
use crate::support::parallel;

/// After this many time-outs, the remaining tests count as failed.
const MAX_TIME_OUTS: usize = 3;

pub(crate) struct Examination {
    /// One for each test of the suite, in its order.
    pub results: Vec<TestResult>,
    pub outcome: Outcome,
    /// A digest of which tests it failed, and how.
    pub(super) behaviour: u64,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TestResult {
    Ran(Verdict),
    /// There was no program to run.
    NotBuilt,
    /// It came after too many time-outs.
    Skipped,
}

pub(crate) enum Outcome {
    Accepted,
    NotBuilt(BuildFailure),
    Failed(Counterexample),
}

impl Examination {
    /// That of the first failure, if there was one.
    pub(crate) fn verdict(&self) -> Verdict {
        match &self.outcome {
            Outcome::Accepted => Verdict::Accepted,
            Outcome::NotBuilt(_) => Verdict::CompileError,
            Outcome::Failed(found) => found.failure.verdict(),
        }
    }

    /// The score.
    pub(crate) fn passed(&self) -> usize {
        let accepted = TestResult::Ran(Verdict::Accepted);
        self.results
            .iter()
            .filter(|&&result| result == accepted)
            .count()
    }

    /// The highest score there could be.
    pub(crate) fn tests(&self) -> usize {
        self.results.len()
    }

    pub(crate) fn counterexample(&self) -> Option<&Counterexample> {
        match &self.outcome {
            Outcome::Failed(found) => Some(found),
            Outcome::Accepted | Outcome::NotBuilt(_) => None,
        }
    }

    pub(crate) fn is_erratic(&self) -> bool {
        self.counterexample().is_some_and(|found| found.is_erratic)
    }
}

/// How one program's tests are run.
#[derive(Clone, Copy)]
pub(super) enum Schedule {
    Parallel,
    /// For when other programs keep the cores busy.
    Serial,
}

#[derive(Clone, Copy)]
pub(super) enum Shrinking {
    On,
    Off,
}

pub(super) struct Examiner<'a> {
    judge: &'a Judge<'a>,
    suite: &'a Suite,
    /// What no program may read.
    secrets: Vec<PathBuf>,
    /// For a solution that is known to be wrong on some inputs, which shrinking must keep off.
    auditor: Option<Auditor<'a>>,
    schedule: Schedule,
}

impl<'a> Examiner<'a> {
    /// For the `programs` at these paths, each of which is kept from the others.
    pub(super) fn new(
        judge: &'a Judge<'a>,
        suite: &'a Suite,
        programs: &[PathBuf],
        schedule: Schedule,
    ) -> Result<Self> {
        let is_doubted = suite.faults().iter().any(|fault| fault.is_left_out);
        Ok(Self {
            judge,
            suite,
            secrets: secrets(judge.spec, programs),
            auditor: is_doubted.then(|| Auditor::new(judge)).transpose()?,
            schedule,
        })
    }

    pub(super) fn examine(&self, path: &Path, shrinking: Shrinking) -> Result<Examination> {
        let spec = self.judge.spec;
        let tests = self.suite.tests.len();
        let trust = Trust::Student {
            secrets: &self.secrets,
        };
        let program = match run::build(path, &spec.toolchains, trust, spec.manifest().limits)? {
            Ok(program) => program,
            Err(failure) => {
                return Ok(Examination {
                    results: vec![TestResult::NotBuilt; tests],
                    outcome: Outcome::NotBuilt(failure),
                    behaviour: 0,
                });
            }
        };

        let mut tally = self.run_suite(&program)?;
        tally.results.resize(tests, TestResult::Skipped);
        let outcome = match (tally.first_failure, shrinking) {
            (None, _) => Outcome::Accepted,
            (Some(found), Shrinking::Off) => Outcome::Failed(found),
            (Some(found), Shrinking::On) => {
                Outcome::Failed(found.shrunk(self.judge, self.auditor.as_ref(), &program)?)
            }
        };
        Ok(Examination {
            results: tally.results,
            behaviour: tally.behaviour,
            outcome,
        })
    }

    fn run_suite(&self, program: &Program) -> Result<Tally> {
        let mut tally = Tally::default();
        let run = |test: &Test| trial(self.judge, program, &test.input, &test.expected);
        let mut record = |test: &Test, failure: Result<Option<Failure>>| tally.add(test, failure?);
        let tests = &self.suite.tests;
        let ending = match self.schedule {
            Schedule::Parallel => parallel::in_order(tests, run, record),
            Schedule::Serial => tests.iter().try_for_each(|test| record(test, run(test))),
        };
        match ending {
            Ok(()) | Err(Stop::TooManyTimeOuts) => Ok(tally),
            Err(Stop::Error(error)) => Err(error),
        }
    }
}

/// The canonical paths of the other programs, of all that gives answers away, and of the temporary
/// files.
fn secrets(spec: &Spec, programs: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = programs.to_vec();
    if let Some(folder) = spec.folder() {
        // The folder's path may be empty.
        paths.push(folder.join("."));
    }
    paths.extend(spec.own_programs());
    paths.extend(cache::folder());
    paths.push(std::env::temp_dir());
    paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}

/// The tests that have been run so far.
#[derive(Default)]
struct Tally {
    results: Vec<TestResult>,
    first_failure: Option<Counterexample>,
    time_outs: usize,
    behaviour: u64,
}

/// Why the remaining tests are not run.
enum Stop {
    TooManyTimeOuts,
    Error(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl Tally {
    fn add(&mut self, test: &Test, failure: Option<Failure>) -> Result<(), Stop> {
        let Some(failure) = failure else {
            self.results.push(TestResult::Ran(Verdict::Accepted));
            return Ok(());
        };
        let verdict = failure.verdict();
        // What a program printed before it crashed or was stopped is a matter of chance.
        let output = if verdict == Verdict::WrongAnswer {
            &failure.actual[..]
        } else {
            &[]
        };
        let words: Vec<&[u8]> = output
            .split(u8::is_ascii_whitespace)
            .filter(|word| !word.is_empty())
            .collect();
        self.behaviour = digest((self.behaviour, self.results.len(), verdict, words));
        self.results.push(TestResult::Ran(verdict));
        if self.first_failure.is_none() {
            self.first_failure = Some(Counterexample::new(test, failure)?);
        }
        if verdict == Verdict::TimeLimit {
            self.time_outs += 1;
        }
        if self.time_outs >= MAX_TIME_OUTS {
            return Err(Stop::TooManyTimeOuts);
        }
        Ok(())
    }
}
