//! Runs a program through a suite.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{PoisonError, RwLock};

use support::digest::digest;
use support::error::{Error, Result};
use support::parallel;

use super::answers::Judge;
use super::test::Test;
use super::trial::{Contestant, Failure};
use super::verdict::{Difference, TestResult, Verdict};

/// After so many runs past a limit, the remaining tests count as failed.
const MAX_STOPPED_RUNS: usize = 3;

/// Each test is run under a share of it, and one that is repeated alone under the whole.
static MACHINE: RwLock<()> = RwLock::new(());

/// How one program's tests are run.
#[derive(Clone, Copy)]
pub(super) enum Schedule {
    Parallel,
    /// For when other programs keep the cores busy.
    Serial,
}

/// The tests that have been run.
#[derive(Default)]
pub(super) struct Tally {
    pub results: Vec<TestResult>,
    /// With its test's position. Its verdict is that of the first.
    pub shown_failure: Option<(usize, Failure)>,
    /// For each test that it answered wrongly, its position and a digest of what it said.
    pub wrong_answers: Vec<(usize, u64)>,
    /// A digest of which tests it failed, and how.
    pub behaviour: u64,
    stopped_runs: usize,
}

/// Why the remaining tests are not run.
enum Stop {
    PastLimit(Verdict),
    Error(Error),
}

impl Tally {
    /// Tells `progress` how many of the `tests` are done. It fails if `vet` does for any
    /// difference.
    pub(super) fn run(
        judge: &Judge<'_>,
        contestant: &Contestant,
        tests: &[Test],
        schedule: Schedule,
        vet: impl Fn(&Difference) -> Result<()>,
        mut progress: impl FnMut(usize),
    ) -> Result<Self> {
        let is_surely_slow = AtomicBool::new(false);
        let run = |test: &Test| {
            let trial = || contestant.trial(judge, &test.input, &test.expected);
            let times_out = |failure: &Option<Failure>| {
                failure
                    .as_ref()
                    .is_some_and(|failure| failure.verdict() == Verdict::TimeLimit)
            };
            let shared = MACHINE.read().unwrap_or_else(PoisonError::into_inner);
            let failure = trial()?;
            drop(shared);
            if !times_out(&failure) || is_surely_slow.load(Ordering::Relaxed) {
                return Ok(failure);
            }
            // Neighbours slow a program down, through the caches and memory that they share.
            let _alone = MACHINE.write().unwrap_or_else(PoisonError::into_inner);
            let failure = trial()?;
            is_surely_slow.fetch_or(times_out(&failure), Ordering::Relaxed);
            Ok(failure)
        };

        let mut tally = Self::default();
        // Where no input can be shrunk, the shortest that fails must do.
        let length = |position: usize| {
            if judge.can_generate() {
                0
            } else {
                tests[position].length
            }
        };
        let mut record = |failure: Result<Option<Failure>>| {
            progress(tally.results.len());
            let failure = failure.map_err(Stop::Error)?;
            if let Some(failure) = &failure {
                vet(&failure.difference).map_err(Stop::Error)?;
            }
            tally.add(failure, length)
        };
        let ending = match schedule {
            Schedule::Parallel => parallel::in_order(tests, run, |_, failure| record(failure)),
            Schedule::Serial => tests.iter().map(run).try_for_each(record),
        };
        match ending {
            Ok(()) => {}
            Err(Stop::PastLimit(verdict)) => tally
                .results
                .resize(tests.len(), TestResult::Skipped(verdict)),
            Err(Stop::Error(error)) => return Err(error),
        }
        Ok(tally)
    }

    fn add(
        &mut self,
        failure: Option<Failure>,
        length: impl Fn(usize) -> usize,
    ) -> Result<(), Stop> {
        let position = self.results.len();
        let Some(failure) = failure else {
            self.results.push(TestResult::Ran(Verdict::Accepted));
            return Ok(());
        };
        let verdict = failure.verdict();
        let said = what_was_said(&failure);
        self.results.push(TestResult::Ran(verdict));
        self.behaviour = digest((self.behaviour, position, verdict, said));
        self.wrong_answers.extend(said.map(|said| (position, said)));
        let is_better = |(earlier, shown): &(usize, Failure)| {
            shown.verdict() == verdict && length(position) < length(*earlier)
        };
        if self.shown_failure.as_ref().is_none_or(is_better) {
            self.shown_failure = Some((position, failure));
        }
        if verdict.is_past_limit() {
            self.stopped_runs += 1;
        }
        if self.stopped_runs >= MAX_STOPPED_RUNS {
            return Err(Stop::PastLimit(verdict));
        }
        Ok(())
    }
}

/// A digest of a wrong answer that leaves out the program's own prompts and spacing. What a program
/// printed before it crashed or was stopped is a matter of chance, and silence is no answer.
fn what_was_said(failure: &Failure) -> Option<u64> {
    match &failure.difference {
        _ if failure.actual.trim_ascii().is_empty() => None,
        Difference::Token {
            expected, found, ..
        } => Some(digest((expected, found))),
        Difference::Checker { .. } => Some(digest(failure.actual.trim_ascii())),
        Difference::Spacing { .. } | Difference::Interactor { .. } | Difference::Ending { .. } => {
            None
        }
    }
}
