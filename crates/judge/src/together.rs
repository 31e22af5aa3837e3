//! Running many tests of a function in one process, with no effect on any test's verdict.
//!
//! The harness loads the program anew for each test, and the process has the limits of one run. So
//! a test that ends in it has broken none. The test that the process died in is run again by itself,
//! and the rest go to a new process.
//!
//! A program could still keep something where loading does not reach, as in a file. So its first
//! failures are run again by themselves. If one then goes differently, so are all of its other tests.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use run::Run;
use support::error::Result;
use support::files;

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

#[derive(Default)]
struct State {
    runs: HashMap<PathBuf, Run>,
    /// How many failures have been run again.
    repeats: usize,
    most_repeats: usize,
    /// Whether it has been seen to keep something from one test to the next.
    keeps_state: bool,
}

impl RunsAhead {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the run on this `input`, if there is one.
    pub(crate) fn take(&self, input: &Path) -> Option<Run> {
        self.state().runs.remove(input)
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

impl TestedProgram {
    /// Runs it on the small ones of these `tests`, in order and until a run breaks a limit.
    pub(crate) fn run_ahead(&self, problem: &Problem, mut tests: Vec<&Test>) -> Result<()> {
        if !self.executor.can_run_together() || self.ahead.state().keeps_state {
            return Ok(());
        }
        // The failure that a student is shown must come from a process that has seen no other test.
        // It is the first, unless nothing can be shrunk.
        let affordable = REPEATS_TIME.div_duration_f64(self.start) as usize;
        self.ahead.state().most_repeats = match problem.can_generate() {
            true => affordable.max(LEAST_REPEATS) + problem.threads(),
            false => usize::MAX,
        };
        tests.retain(|test| test.length.max(test.expected.output.len()) <= MAX_BYTES);
        let inputs =
            Result::<Vec<_>>::from_iter(tests.iter().map(|test| files::read(&test.input)))?;
        let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));
        let mut done = 0;
        while tests.len() > done + 1 {
            let runs = self.executor.run_together(&inputs[done..])?;
            let has_stalled = runs.is_empty();
            let paths = tests[done..].iter().map(|test| test.input.clone());
            done += runs.len();
            self.ahead.state().runs.extend(paths.zip(runs));
            let Some(last) = tests.get(done).filter(|_| !has_stalled) else {
                break;
            };
            let run = problem.protocol.run(self, &last.input)?;
            let is_stopped = Verdict::of_ending(run.ending).is_past_limit();
            self.keep(&last.input, run);
            done += 1;
            if is_stopped {
                break;
            }
        }
        Ok(())
    }
}
