//! One program against a suite: its verdict, its score, and the smallest input that breaks it.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::suite::Test;
use super::{Expected, Judge, Mismatch, Suite, Verdict};
use crate::run::{Build, Ending, Program, Trust};
use crate::spec::Solution;
use crate::support::cleanup::Scratch;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::{files, parallel};
use crate::testgen::shrink::{Oracle, shrink};

/// After this many time-outs, the remaining tests count as failed.
const MAX_TIME_OUTS: usize = 3;
const SHRINKING_TIME: Duration = Duration::from_secs(10);

pub(crate) struct Examination {
    pub verdict: Verdict,
    /// For each test that was run, in order.
    pub results: Vec<Verdict>,
    pub counterexample: Option<Counterexample>,
    /// What the compiler said, if it failed.
    pub compiler: Vec<u8>,
}

impl Examination {
    pub(crate) fn passed(&self) -> usize {
        self.results
            .iter()
            .filter(|&&result| result == Verdict::Accepted)
            .count()
    }
}

pub(crate) struct Counterexample {
    /// The test that failed first.
    pub origin: String,
    pub input: Vec<u8>,
    pub expected: Arc<Expected>,
    pub failure: Failure,
    /// Whether time ran out before shrinking was done.
    pub is_cut_short: bool,
    /// Whether running it again went differently.
    pub is_erratic: bool,
}

pub(crate) struct Failure {
    pub mismatch: Mismatch,
    pub actual: Vec<u8>,
    pub stderr: Vec<u8>,
}

type FailedTest<'a> = (&'a Test, Failure);

pub(crate) struct Examiner<'a> {
    judge: &'a Judge<'a>,
    suite: &'a Suite,
    /// What no program may read.
    secrets: Vec<PathBuf>,
    /// Whether one program's tests run side by side.
    is_parallel: bool,
}

impl<'a> Examiner<'a> {
    /// For the `programs` at these paths, each of which is kept from the others.
    pub(crate) fn new(
        judge: &'a Judge<'a>,
        suite: &'a Suite,
        programs: &[PathBuf],
        is_parallel: bool,
    ) -> Self {
        let manifest = judge.spec.manifest();
        let home = judge.spec.folder().map(|folder| folder.join("."));
        let solution = if let Some(Solution::Program(solution)) = &manifest.solution {
            Some(solution)
        } else {
            None
        };
        let own = solution
            .into_iter()
            .chain(&manifest.validator)
            .chain(&manifest.output.checker)
            .map(|program| program.path.clone());
        let secrets = programs
            .iter()
            .cloned()
            .chain(home)
            .chain(own)
            .chain([std::env::temp_dir()])
            .filter_map(|path| path.canonicalize().ok());
        Self {
            judge,
            suite,
            secrets: secrets.collect(),
            is_parallel,
        }
    }

    pub(crate) fn examine(&self, path: &Path, shrinks: bool) -> Result<Examination> {
        let manifest = self.judge.spec.manifest();
        let program = match Program::build(
            path,
            &self.judge.spec.toolchains,
            Trust::Student {
                secrets: &self.secrets,
            },
            manifest.limits,
        )? {
            Build::Ready(program) => program,
            Build::Failed(compiler) => {
                return Ok(Examination {
                    verdict: Verdict::CompileError,
                    results: Vec::new(),
                    counterexample: None,
                    compiler,
                });
            }
        };
        let (results, first_failure) = self.run_suite(&program)?;
        let verdict = first_failure
            .as_ref()
            .map_or(Verdict::Accepted, |(_, failure)| failure.mismatch.verdict);
        let counterexample = first_failure
            .map(|(test, failure)| self.counterexample(&program, test, failure, shrinks))
            .transpose()?;
        Ok(Examination {
            verdict,
            results,
            counterexample,
            compiler: Vec::new(),
        })
    }

    fn run_suite(&self, program: &Program) -> Result<(Vec<Verdict>, Option<FailedTest<'a>>)> {
        let (mut results, mut first_failure, mut time_outs) = (Vec::new(), None, 0);
        let run = |test: &Test| self.trial(program, &test.input, &test.expected);
        // `Err(None)` ends the run early with no error.
        let mut note = |test: &'a Test, failure: Result<Option<Failure>>| {
            let failure = failure.map_err(Some)?;
            results.push(
                failure
                    .as_ref()
                    .map_or(Verdict::Accepted, |failure| failure.mismatch.verdict),
            );
            time_outs += usize::from(results.last() == Some(&Verdict::TimeLimit));
            first_failure = first_failure
                .take()
                .or(failure.map(|failure| (test, failure)));
            if time_outs < MAX_TIME_OUTS {
                Ok(())
            } else {
                Err(None)
            }
        };
        let tests = &self.suite.tests;
        let outcome = if self.is_parallel {
            parallel::in_order(tests, run, note)
        } else {
            tests.iter().try_for_each(|test| note(test, run(test)))
        };
        outcome
            .err()
            .flatten()
            .map_or(Ok((results, first_failure)), Err)
    }

    fn trial(
        &self,
        program: &Program,
        input: &Path,
        expected: &Expected,
    ) -> Result<Option<Failure>> {
        let run = program.run(Some(input), &[])?;
        let verdict = match run.ending {
            Ending::Exit(code) if code == 0 || self.judge.spec.manifest().ignores_exit_code => None,
            Ending::Exit(_) | Ending::Signal(_) | Ending::ProcessLimit => {
                Some(Verdict::RuntimeError)
            }
            Ending::CpuLimit | Ending::WallLimit => Some(Verdict::TimeLimit),
            Ending::MemoryLimit => Some(Verdict::MemoryLimit),
            Ending::OutputLimit => Some(Verdict::OutputLimit),
        };
        let mismatch = match verdict {
            Some(verdict) => Some(Mismatch {
                verdict,
                reason: format!("the program {}", run.ending.described(program.limits())),
                line: 1,
            }),
            None => self.judge.check(input, expected, &run.stdout)?,
        };
        let mut actual = run.stdout;
        // A flood is of no use to anyone, and a class could have many.
        actual.truncate(expected.output.len() + (64 << 10));
        actual.shrink_to_fit();
        Ok(mismatch.map(|mismatch| Failure {
            mismatch,
            actual,
            stderr: run.stderr,
        }))
    }

    fn counterexample(
        &self,
        program: &Program,
        test: &Test,
        failure: Failure,
        shrinks: bool,
    ) -> Result<Counterexample> {
        let input = files::read(&test.input)?;
        let best = Counterexample {
            origin: test.name.clone(),
            input: input.clone(),
            expected: test.expected.clone(),
            failure,
            is_cut_short: false,
            is_erratic: false,
        };
        if !shrinks {
            return Ok(best);
        }
        let mut search = Search {
            examiner: self,
            program,
            folder: Scratch::new()?,
            deadline: Instant::now() + SHRINKING_TIME,
            best,
            error: None,
        };
        if self.judge.can_solve() {
            shrink(&self.judge.generator, input, &mut search);
        }
        search.best.is_cut_short = search.is_over();
        let Search {
            mut best,
            folder,
            error,
            ..
        } = search;
        error.map_or(Ok(()), Err)?;

        let again = self.trial(
            program,
            &folder.store("input", &best.input[..])?,
            &best.expected,
        )?;
        // How much a program prints before it is stopped is no sign of anything.
        let is_stopped = matches!(
            best.failure.mismatch.verdict,
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        );
        best.is_erratic = again.is_none_or(|again| {
            again.mismatch.verdict != best.failure.mismatch.verdict
                || (!is_stopped && again.actual != best.failure.actual)
        });
        Ok(best)
    }
}

/// The shrinker's oracle: an input fails if the program gets the same verdict on it.
struct Search<'a> {
    examiner: &'a Examiner<'a>,
    program: &'a Program,
    folder: Scratch,
    deadline: Instant,
    best: Counterexample,
    error: Option<Error>,
}

impl Oracle for Search<'_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        let attempt = || {
            let expected = self.examiner.judge.expected(input)?;
            Ok(self
                .examiner
                .trial(self.program, &self.folder.store("input", input)?, &expected)?
                .map(|failure| (expected, failure)))
        };
        match attempt() {
            Ok(Some((expected, failure)))
                if failure.mismatch.verdict == self.best.failure.mismatch.verdict =>
            {
                (self.best.input, self.best.expected, self.best.failure) =
                    (input.to_vec(), expected, failure);
                true
            }
            Ok(_) => false,
            Err::<_, Error>(error) => {
                self.error = Some(if error.kind() == ErrorKind::Spec {
                    error.note("found while shrinking a failure")
                } else {
                    error
                });
                false
            }
        }
    }

    fn is_over(&self) -> bool {
        self.error.is_some() || Instant::now() >= self.deadline
    }
}
