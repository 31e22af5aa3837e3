//! A program under examination. In C and C++ it also fails where it is right only by luck.

use std::path::Path;
use std::sync::atomic::Ordering;

use run::OwnCode;
use run::luck::{Filled, Luck};
use support::cleanup::Scratch;
use support::error::Result;

use crate::compare::Expected;
use crate::problem::Problem;
use crate::protocol::{FailedRun, Process, Trial};
use crate::suite::Test;
use crate::tested::TestedProgram;
use crate::verdict::{Difference, Verdict};
use crate::why::{Exception, Traces};

/// Every test up to this size is screened for luck.
const SMALL_BYTES: usize = 8 << 10;
/// So are this many of the largest up to this size, where an array may be one item short.
const LARGE_TESTS: usize = 2;
const LARGE_BYTES: usize = 2 << 20;
/// A dialogue cannot be batched, so only this many are screened.
const DIALOGUES: usize = 10;

pub(crate) struct Examinee<'a> {
    pub program: TestedProgram,
    pub code: &'a OwnCode,
    pub traces: Traces<'a>,
    /// These are kept only if some answer of the program's was seen to rest on luck.
    twins: Option<Twins<'a>>,
}

/// A program as it runs with each fill of its memory.
struct Twins<'a> {
    filled: Filled<'a>,
    programs: Vec<TestedProgram>,
}

impl<'a> Examinee<'a> {
    /// If the `program` has a `filled` build, that is screened for luck on the `tests`.
    pub(super) fn new(
        problem: &Problem,
        tests: &[Test],
        program: TestedProgram,
        code: &'a OwnCode,
        filled: Option<Filled<'a>>,
    ) -> Result<Self> {
        let twins = filled.map(|filled| Twins::if_lucky(problem, tests, filled, &program));
        Ok(Self {
            twins: twins.transpose()?.flatten(),
            program,
            code,
            traces: Traces::new(code, problem.spec.toolchains.calls_programs()),
        })
    }

    /// Forgets what was learnt of it from shared runs, and learns that again from the `tests`.
    pub(super) fn afresh(
        mut self,
        threads: usize,
        problem: &Problem,
        tests: &[Test],
    ) -> Result<Self> {
        self.program.forget_runs();
        self.program = self.program.prepared_on(threads, problem, tests)?;
        Ok(self)
    }

    /// Whether some answer of its rests on luck.
    pub(super) fn is_lucky(&self) -> bool {
        self.twins.is_some()
    }

    /// Whether the input of this `failure` can be shrunk. Each try would wait out a program that sleeps.
    pub(crate) fn can_shrink(&self, problem: &Problem, failure: &FailedRun) -> bool {
        let has_slept = self.program.has_slept.load(Ordering::Relaxed);
        problem.can_generate() && !(has_slept && failure.verdict() == Verdict::TimeLimit)
    }

    /// The exception that ended the run with this `failure`, if one did.
    pub(crate) fn exception(&self, problem: &Problem, failure: &FailedRun) -> Option<Exception> {
        let may_have_crashed = match failure.verdict() {
            Verdict::RuntimeError => true,
            Verdict::WrongAnswer => problem.spec.manifest().ignores_exit_code,
            _ => false,
        };
        may_have_crashed.then(|| self.traces.exception(&failure.stderr))?
    }

    /// Runs it on the valid file `input`, and says how it fails, if it does. An answer that rests on
    /// luck is judged by the twins alone, since the program's own may change from run to run.
    pub(crate) fn try_in(
        &self,
        process: Process,
        problem: &Problem,
        input: &Path,
        expected: &Expected,
    ) -> Result<Trial> {
        if let Some(twins) = &self.twins
            && let Some((_, trial)) = twins.unlucky_trial(problem, input, expected)?
        {
            return Ok(trial);
        }
        problem
            .protocol
            .try_in(process, &self.program, input, expected)
    }

    /// The luck by which it fails on an `input`, if that is how it fails.
    pub(crate) fn luck_on(
        &self,
        problem: &Problem,
        input: &[u8],
        expected: &Expected,
    ) -> Result<Option<Luck>> {
        let Some(twins) = &self.twins else {
            return Ok(None);
        };
        let folder = Scratch::new()?;
        let found = twins.unlucky_trial(problem, &folder.store("input", input)?, expected)?;
        Ok(found.map(|(luck, _)| luck))
    }
}

impl<'a> Twins<'a> {
    fn if_lucky(
        problem: &Problem,
        tests: &[Test],
        filled: Filled<'a>,
        original: &TestedProgram,
    ) -> Result<Option<Self>> {
        let is_interactive = problem.protocol.is_interactive();
        if !is_interactive && filled.first_luck(&screened(tests))?.is_none() {
            return Ok(None);
        }
        let tested = |twin| {
            let mut twin = TestedProgram::new(twin, original.start);
            twin.mode = original.mode;
            twin.prepared(problem, tests)
        };
        let programs = filled
            .twins()?
            .into_iter()
            .map(tested)
            .collect::<Result<_>>()?;
        let twins = Self { filled, programs };
        if !is_interactive {
            return Ok(Some(twins));
        }
        for test in tests.iter().step_by(tests.len().div_ceil(DIALOGUES).max(1)) {
            if twins
                .unlucky_trial(problem, &test.input, &test.expected)?
                .is_some()
            {
                return Ok(Some(twins));
            }
        }
        Ok(None)
    }

    /// The first twin's trial that fails, if the answer to `input` rests on luck, and what that is.
    fn unlucky_trial(
        &self,
        problem: &Problem,
        input: &Path,
        expected: &Expected,
    ) -> Result<Option<(Luck, Trial)>> {
        let mut luck = None;
        if !problem.protocol.is_interactive() {
            luck = self.filled.first_luck(&[input])?;
            if luck.is_none() {
                return Ok(None);
            }
        }
        for twin in &self.programs {
            let mut trial = problem.protocol.try_program(twin, input, expected)?;
            let Some(failure) = trial.failure.as_mut().filter(|failure| is_telling(failure)) else {
                continue;
            };
            // The sanitizer may have spoken there.
            failure.stderr.clear();
            if failure.is_dialogue {
                let folder = Scratch::new()?;
                let heard = folder.store("input", &interactors_lines(&failure.actual)[..])?;
                luck = self.filled.first_luck(&[&heard])?;
            }
            return Ok(luck.map(|luck| (luck, trial)));
        }
        Ok(None)
    }
}

/// The inputs to screen. The largest come first, since the screen's work is limited.
fn screened(tests: &[Test]) -> Vec<&Path> {
    let (small, mut large): (Vec<&Test>, Vec<_>) =
        tests.iter().partition(|test| test.length <= SMALL_BYTES);
    large.retain(|test| test.length <= LARGE_BYTES);
    large.sort_by_key(|test| test.length);
    let chosen = large.into_iter().rev().take(LARGE_TESTS).chain(small);
    chosen.map(|test| test.input.as_path()).collect()
}

/// A twin is slower and larger than its program, so its breaking a limit says nothing.
fn is_telling(failure: &FailedRun) -> bool {
    match failure.difference {
        Difference::Ending { ending, .. } if Filled::has_given_up(ending) => false,
        _ => !failure.verdict().is_past_limit(),
    }
}

/// What the interactor said in a `dialogue`.
fn interactors_lines(dialogue: &[u8]) -> Vec<u8> {
    let lines = dialogue.split_inclusive(|&byte| byte == b'\n');
    lines
        .filter_map(|line| line.strip_prefix(b"<"))
        .flatten()
        .copied()
        .collect()
}
