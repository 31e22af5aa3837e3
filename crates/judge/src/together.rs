//! Running many tests of a function in one process, with no effect on any test's verdict.
//!
//! The harness loads the program anew for each test, and the process has the limits of one run. So
//! a test that ends in it has broken none. The test that the process died in is run again by itself,
//! and the rest go to a new process.
//!
//! A program could still keep something where loading does not reach, as in a file. So its first
//! failures, and the last test of each process, are run again by themselves. If one then goes
//! differently, so are all of its other tests.

use std::collections::HashMap;
use std::iter::zip;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use run::Run;
use support::cleanup::Scratch;
use support::digest::fingerprint;
use support::error::Result;
use support::files;

use crate::calls::exceptions_in;
use crate::compare::Expected;
use crate::problem::Problem;
use crate::suite::Test;
use crate::tested::TestedProgram;
use crate::verdict::Verdict;

/// The most tests that wait for their verdicts at once.
pub(crate) const MAX_TOGETHER: usize = 1000;
/// A test whose input or answer is longer gains little, and would take much of the others' time.
const MAX_BYTES: usize = 16 << 10;
/// What running a program's failures again may cost, in starts of its language.
const REPEATS_TIME: Duration = Duration::from_millis(300);
const LEAST_REPEATS: usize = 3;

/// The runs of one program that were made ahead of their tests.
#[derive(Default)]
pub(crate) struct RunsAhead(Mutex<State>);

pub(crate) struct RunAhead {
    pub run: Run,
    /// Whether it had a process to itself.
    pub is_alone: bool,
}

#[derive(Default)]
struct State {
    /// Each run, by the fingerprint of its input.
    runs: HashMap<u128, RunAhead>,
    /// How many failures have been run again.
    repeats: usize,
    most_repeats: usize,
    /// Whether it has been seen to keep something from one test to the next.
    keeps_state: bool,
    /// Whether it has been seen to have the function that the tests call.
    has_function: bool,
}

impl RunsAhead {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Has the small ones of these `inputs` run `together`, in order. Where a process dies, `alone` may
    /// run that input. If that run breaks a limit, the rest are left.
    pub(crate) fn fill(
        &self,
        mut inputs: Vec<&[u8]>,
        together: impl Fn(&[&[u8]]) -> Result<Vec<Run>>,
        alone: impl Fn(&[u8]) -> Result<Option<Run>>,
    ) -> Result<()> {
        inputs.retain(|input| input.len() <= MAX_BYTES);
        inputs.truncate(MAX_TOGETHER);
        let keep = |input: &[u8], run: Run, is_alone| {
            let mut state = self.state();
            state.has_function |= run.calls.as_ref().is_some_and(|own| !own.lacks_function());
            state
                .runs
                .insert(fingerprint(input), RunAhead { run, is_alone });
        };
        let mut rest = &inputs[..];
        while rest.len() > 1 && !self.state().keeps_state {
            let runs = together(rest)?;
            let (done, left) = rest.split_at(runs.len());
            let latest = runs.last().cloned();
            zip(done, runs).for_each(|(input, run)| keep(input, run, false));
            if let ([_, .., input], Some(latest)) = (done, latest)
                && let Some(run) = alone(input)?
            {
                self.learn(&latest, &run);
                keep(input, run, true);
            }
            let ([_, ..], [last, later @ ..]) = (done, left) else {
                break;
            };
            rest = later;
            if let Some(run) = alone(last)? {
                if Verdict::of_ending(run.ending).is_past_limit() {
                    rest = &[];
                }
                keep(last, run, true);
            }
        }
        Ok(())
    }

    /// Takes the run on this `input`, if there is one.
    pub(crate) fn take(&self, input: &[u8]) -> Option<RunAhead> {
        let runs = &mut self.state().runs;
        (!runs.is_empty()).then(|| runs.remove(&fingerprint(input)))?
    }

    /// Takes the run on the input in this `file`, if there is one.
    pub(crate) fn take_for(&self, file: &Path) -> Option<RunAhead> {
        let has_runs = !self.state().runs.is_empty();
        self.take(&has_runs.then(|| files::head(file, MAX_BYTES as u64 + 1))??)
    }

    pub(crate) fn has_met_function(&self) -> bool {
        self.state().has_function
    }

    /// Whether one more failure is to be run again by itself.
    pub(crate) fn grants_repeat(&self) -> bool {
        let mut state = self.state();
        state.repeats += 1;
        state.keeps_state || state.repeats <= state.most_repeats
    }

    /// Notes how a test went `alone`, after it went so `together` with others.
    pub(crate) fn learn(&self, together: &Run, alone: &Run) {
        if (together.ending, &together.stdout) != (alone.ending, &alone.stdout) {
            let mut state = self.state();
            state.keeps_state = true;
            state.runs.clear();
        }
    }
}

/// Reads the inputs of those of the `tests` that may be run together.
pub(crate) fn small_inputs<'t>(tests: impl IntoIterator<Item = &'t Test>) -> Result<Vec<Vec<u8>>> {
    let is_small = |test: &&Test| test.length.max(test.expected.output.len()) <= MAX_BYTES;
    let small = tests.into_iter().filter(is_small).take(MAX_TOGETHER);
    small.map(|test| files::read(&test.input)).collect()
}

impl TestedProgram {
    /// Whether it cannot be held to what is `expected`: C has no way to raise an exception.
    pub(crate) fn is_spared(&self, expected: &Expected) -> bool {
        self.executor.cannot_raise() && exceptions_in(expected).any(|own| own.is_some())
    }

    /// Runs it on these `tests` ahead of their turns, if it is a function or a class.
    pub(crate) fn run_tests_ahead(&self, problem: &Problem, tests: Vec<&Test>) -> Result<()> {
        let is_run = |test: &&Test| !self.is_spared(&test.expected);
        let inputs = small_inputs(tests.into_iter().filter(is_run))?;
        self.run_ahead(problem, inputs.iter().map(Vec::as_slice).collect())
    }

    pub(crate) fn run_ahead(&self, problem: &Problem, inputs: Vec<&[u8]>) -> Result<()> {
        if !self.executor.can_run_together() {
            return Ok(());
        }
        // The failure that a student is shown must come from a process that has seen no other test.
        // It is the first, unless nothing can be shrunk.
        let affordable = REPEATS_TIME.div_duration_f64(self.start) as usize;
        self.ahead.state().most_repeats = match problem.can_generate() {
            true => affordable.max(LEAST_REPEATS) + problem.threads(),
            false => usize::MAX,
        };
        let folder = Scratch::new()?;
        let alone = |input: &[u8]| problem.protocol.run(self, &folder.store("input", input)?);
        let together = |inputs: &[&[u8]]| self.executor.run_together(inputs);
        self.ahead
            .fill(inputs, together, |input| alone(input).map(Some))
    }
}
