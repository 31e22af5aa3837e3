//! Making a failing input small, within a budget that does not depend on the machine's load.
//!
//! The engine proposes ever simpler inputs, and each one that is tried has a price in nominal time:
//! so much for each run, and so much for each byte. Shrinking ends when the [`BUDGET`] is spent, so
//! a failure shrinks to the same input on any machine. Only a run that is far slower than a start
//! is charged the CPU time that it took, since nothing else would stop a slow program in time.

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::spec::Io;
use engine::testgen::shrink::{self, Oracle};
use run::{Ending, RunMode, wall_limit};
use support::cleanup::Scratch;
use support::error::{Error, ErrorKind, Result};
use support::files;

use crate::audit::{Audit, Cause, Soundness};
use crate::compare::Expected;
use crate::examination::{Counterexample, Spooled};
use crate::grader::Examinee;
use crate::problem::Problem;
use crate::protocol::{FailedRun, Process};
use crate::search::start_of;
use crate::suite::Test;
use crate::verdict::{Difference, Verdict};
use crate::why::{AnswerWords, Misplaced};

/// What shrinking one failure may cost.
pub(crate) const BUDGET: Duration = Duration::from_secs(10);
/// The price of a run, and of each byte of an input that is tried.
const RUN_PRICE: Duration = Duration::from_millis(2);
const BYTE_PRICE: Duration = Duration::from_nanos(100);
/// A language that takes longer than this to start is charged its start for each run.
const SLOW_START: Duration = Duration::from_millis(25);
/// A run is slow if it takes so many times a slow start, or its language's own.
const SLOW_RUN: u32 = 5;
/// The clock stops what no count shows, such as a program that sleeps. Nothing else comes near it.
const LONGEST: Duration = Duration::from_secs(120);
/// The longest input that is kept beside what it shrank to.
const MAX_ORIGINAL_BYTES: usize = 64 << 10;

/// The outcome of shrinking one input.
pub(crate) struct Shrunk {
    pub input: Vec<u8>,
    /// Whether it was ended before it was done.
    pub is_cut_short: bool,
    /// The error that ended it, if one did.
    pub error: Option<Error>,
}

/// Shrinks a valid `input`. `fails` says whether another fails in the same way, and adds the price of
/// its runs to the time that it is lent.
pub(crate) fn shrink(
    problem: &Problem,
    input: Vec<u8>,
    fails: impl FnMut(&[u8], &mut Duration) -> Result<bool>,
) -> Shrunk {
    let mut oracle = Budgeted {
        problem,
        fails,
        spent: Duration::ZERO,
        start: Instant::now(),
        error: None,
    };
    let input = shrink::shrink(&problem.spec.generator(), input, &mut oracle);
    Shrunk {
        input,
        is_cut_short: oracle.is_over(),
        error: oracle.error,
    }
}

struct Budgeted<'a, F> {
    problem: &'a Problem,
    fails: F,
    spent: Duration,
    start: Instant,
    error: Option<Error>,
}

impl<F: FnMut(&[u8], &mut Duration) -> Result<bool>> Oracle for Budgeted<'_, F> {
    fn fails(&mut self, input: &[u8]) -> bool {
        self.spent += BYTE_PRICE * u32::try_from(input.len()).unwrap_or(u32::MAX);
        (self.fails)(input, &mut self.spent).unwrap_or_else(|error| {
            self.error = Some(error);
            false
        })
    }

    fn is_over(&self) -> bool {
        let is_stopped = self.error.is_some() || self.problem.options.cancel.is_cancelled();
        is_stopped || self.spent >= BUDGET || self.start.elapsed() > LONGEST
    }
}

/// The price of a run that took so much `cpu`, in a language that takes so long to `start`.
fn price(start: Duration, cpu: Duration) -> Duration {
    if cpu > SLOW_RUN * start.max(SLOW_START) {
        cpu
    } else if start > SLOW_START {
        start
    } else {
        RUN_PRICE
    }
}

/// An input on which a program fails.
pub(crate) struct FailingInput<'a> {
    test: &'a Test,
    input: Vec<u8>,
    expected: Arc<Expected>,
    failure: FailedRun,
    /// The test's input, if this one is smaller and that is short enough to keep.
    original: Option<Vec<u8>>,
    is_cut_short: bool,
    is_erratic: bool,
}

impl<'a> FailingInput<'a> {
    pub(crate) fn new(test: &'a Test, failure: FailedRun) -> Result<Self> {
        Ok(Self {
            test,
            input: files::read(&test.input)?,
            expected: test.expected.clone(),
            failure,
            original: None,
            is_cut_short: false,
            is_erratic: false,
        })
    }

    pub(crate) fn into_counterexample(
        self,
        problem: &Problem,
        examinee: &Examinee<'_>,
        words: &AnswerWords,
    ) -> Result<Counterexample> {
        let io = problem.spec.manifest().io.clone();
        let mut misplaced = None;
        if io != Io::STANDARD || examinee.program.mode == RunMode::PrintsApart {
            let folder = Scratch::new()?;
            let (program, input) = (&examinee.program, folder.store("input", &self.input[..])?);
            misplaced = Misplaced::find(problem, program, &input, &self.expected, &self.failure)?;
        }
        Ok(Counterexample {
            io,
            misplaced,
            origin: self.test.name.clone(),
            original_input: self.original.as_deref().map(Spooled::new).transpose()?,
            input: Spooled::new(&self.input)?,
            expected: Spooled::new(&self.expected.output)?,
            actual: Spooled::new(&self.failure.actual)?,
            exception: examinee.exception(problem, &self.failure),
            luck: examinee.luck_on(problem, &self.input, &self.expected)?,
            gist: words.gist(examinee.code, &self.expected.output, &self.failure),
            is_trivial: is_trivial(problem, &self.input),
            stderr: examinee.traces.with_own_frames(self.failure.stderr),
            printed: self.failure.printed,
            difference: self.failure.difference,
            lacked_final_newline: self.failure.lacked_final_newline,
            defects: Vec::new(),
            is_dialogue: self.failure.is_dialogue,
            is_cut_short: self.is_cut_short,
            is_erratic: self.is_erratic,
        })
    }

    /// Moves to the smallest input found on which the `examinee` fails in the same way, and with which
    /// any `audit` finds no fault. The verdict stands even if the machine fails meanwhile.
    pub(crate) fn shrink(
        &mut self,
        problem: &Problem,
        audit: Option<&Audit>,
        examinee: &Examinee<'_>,
    ) -> Result<()> {
        let folder = Scratch::new()?;
        let try_on = |process, input: &[u8], expected: &Expected| {
            examinee.try_in(process, problem, &folder.store("input", input)?, expected)
        };
        let way_of = |failure: &FailedRun| {
            let crash = match failure.difference {
                Difference::Ending { ending, .. } if failure.verdict() == Verdict::RuntimeError => {
                    Some(ending)
                }
                _ => None,
            };
            (
                failure.verdict(),
                crash,
                examinee.exception(problem, failure).map(|own| own.kind()),
            )
        };
        let solution = problem.spec.solution_program();
        let solution = solution.filter(|own| !own.may_share());
        let solution_start = solution.map_or(Duration::ZERO, |own| start_of(own.language()));
        let executor = &examinee.program.executor;
        let start = match executor.may_share() {
            true => Duration::ZERO,
            false => examinee.program.start,
        };
        let mut is_shared = false;
        let (original, way) = (self.input.clone(), way_of(&self.failure));
        let can_shrink = examinee.can_shrink(problem, &self.failure);
        let fails = |input: &[u8], spent: &mut Duration| {
            let (expected, cpu) = trusted_answer(problem, audit, input)?;
            *spent += price(solution_start, cpu);
            let Some(expected) = expected else {
                return Ok(false);
            };
            let Some(trial) = unless_passed_over(try_on(Process::Shared, input, &expected))? else {
                return Ok(false);
            };
            *spent += time_lost(trial.failure.as_ref()).unwrap_or(price(start, trial.cpu));
            let Some(failure) = trial.failure.filter(|failure| way_of(failure) == way) else {
                return Ok(false);
            };
            if !problem.is_fair(input, &expected)? {
                return Ok(false);
            }
            (self.input, self.expected, self.failure) = (input.to_vec(), expected, failure);
            is_shared = trial.is_shared;
            Ok(true)
        };
        self.is_cut_short = match can_shrink {
            true => shrink(problem, original.clone(), fails).is_cut_short,
            false => problem.can_generate(),
        };

        // A program that is near a limit falls on either side of it, and that is no sign of anything.
        if !self.failure.verdict().is_past_limit()
            && let Ok(again) = try_on(Process::New, &self.input, &self.expected)
        {
            self.is_erratic = !is_repeated(&self.failure, again.failure.as_ref());
            match again.failure {
                _ if !is_shared => {}
                Some(failure) if !self.is_erratic && way_of(&failure) == way => {
                    self.failure = failure
                }
                _ => executor.note_divergence(),
            }
        }
        self.original =
            Some(original).filter(|own| *own != self.input && own.len() <= MAX_ORIGINAL_BYTES);
        Ok(())
    }
}

/// Whether an `input` is so simple that unrelated mistakes shrink to it: it has only zeros and ones,
/// or nothing simpler is valid. Where nothing is shrunk, any input may be one that many fail.
fn is_trivial(problem: &Problem, input: &[u8]) -> bool {
    /// Ends shrinking as soon as a simpler input is proposed.
    struct Proposed(bool);

    impl Oracle for Proposed {
        fn fails(&mut self, _: &[u8]) -> bool {
            self.0 = true;
            false
        }

        fn is_over(&self) -> bool {
            self.0
        }
    }

    let is_tiny = |word: &[u8]| {
        let size = str::from_utf8(word)
            .ok()
            .and_then(|word| word.parse::<f64>().ok());
        size.map_or(word.len() <= 1, |size| size.abs() <= 1.0)
    };
    if !problem.can_generate() || input.split(u8::is_ascii_whitespace).all(is_tiny) {
        return true;
    }
    let mut proposed = Proposed(input.len() > MAX_ORIGINAL_BYTES);
    shrink::shrink(&problem.spec.generator(), input.to_vec(), &mut proposed);
    !proposed.0
}

/// The answer to `input` if the solution can be trusted on it, and the CPU time that asking took.
fn trusted_answer(
    problem: &Problem,
    audit: Option<&Audit>,
    input: &[u8],
) -> Result<(Option<Arc<Expected>>, Duration)> {
    let Some(audit) = audit else {
        let (expected, cpu) = problem.answer(input);
        return Ok((unless_passed_over(expected)?, cpu));
    };
    let soundness = unless_passed_over(audit.check(problem, input, None))?;
    Ok(match soundness {
        Some(Soundness::Sound(expected, usage)) => (Some(Arc::new(expected)), usage.cpu),
        Some(Soundness::Faulty(Cause::Overran { seconds }, _)) => {
            (None, Duration::from_secs(seconds))
        }
        _ => (None, Duration::ZERO),
    })
}

/// An input that the solution discards, or that upsets it or the checker, is passed over.
fn unless_passed_over<T>(outcome: Result<T>) -> Result<Option<T>> {
    match outcome {
        Err(error) if matches!(error.kind(), ErrorKind::Spec | ErrorKind::InvalidInput) => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// The time that a run was given, if its `failure` is that it ran out.
fn time_lost(failure: Option<&FailedRun>) -> Option<Duration> {
    let Difference::Ending { ending, limits } = failure?.difference else {
        return None;
    };
    match ending {
        Ending::CpuLimit => Some(limits.cpu),
        Ending::WallLimit => Some(wall_limit(&limits)),
        _ => None,
    }
}

/// Whether running a program `again` went as it did `before`, as far as can be told.
fn is_repeated(before: &FailedRun, again: Option<&FailedRun>) -> bool {
    again.is_some_and(|again| {
        // The two sides' lines of a dialogue may cross in another order.
        let says_nothing = again.verdict() == Verdict::TimeLimit || again.is_dialogue;
        says_nothing || (again.verdict() == before.verdict() && again.actual == before.actual)
    })
}
