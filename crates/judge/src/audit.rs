//! Tests the teacher's solution on a valid input: whether it ends well, does nothing undefined,
//! gives the same answer twice, and agrees with the accepted submissions.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use engine::spec::Limits;
use engine::testgen::shrink::{Oracle, shrink};
use run::Solver;
use run::instrument::Sanitized;
use run::{Builder, Ending, Run};
use support::cleanup::Scratch;
use support::error::{Error, ErrorKind, Result};
use support::lang::Lang;

use super::answers::Judge;
use super::compare::Expected;
use super::strength::{Cause, SolutionFault};
use super::submissions;
use super::trial::Contestant;
use super::verdict::Verdict;

/// A solution need not be fast: it has this many times a student's time, and at least so much.
const SLOWNESS: u32 = 10;
const LEAST_TIME: Duration = Duration::from_secs(10);
/// Each more costs a run for each test.
const MAX_ACCEPTED: usize = 4;
/// Of an input or an output that is kept to be shown.
const MAX_SHOWN_BYTES: usize = 64 << 10;
/// What shrinking a fault may cost, in runs on short inputs. It is a count, so that the result is
/// the same under any load.
const SHRINKING_RUNS: usize = 250;
const BYTES_PER_RUN: usize = 100_000;
/// In such runs, of one that times out.
const TIME_OUT_PRICE: usize = 60;

pub(super) enum Audit {
    Sound(Expected),
    /// The solution says that the input is not legal.
    Discarded,
    Faulty {
        cause: Cause,
        /// What the solution printed, if that is the same each time.
        answer: Option<Expected>,
    },
}

pub(super) struct Auditor<'a> {
    judge: &'a Judge<'a>,
    limits: Limits,
    sanitized: Option<Sanitized>,
    accepted: Vec<(PathBuf, Contestant)>,
    /// The most CPU time and memory of any run that gave an answer.
    most_used: Mutex<(Duration, u64)>,
}

impl<'a> Auditor<'a> {
    pub(super) fn new(judge: &'a Judge<'a>) -> Result<Self> {
        let spec = judge.spec;
        let students = spec.manifest().limits;
        let limits = Limits {
            cpu: (students.cpu * SLOWNESS).max(LEAST_TIME),
            ..students.relaxed()
        };
        let sanitized = match spec.require_solver()? {
            Solver::Program(solution) if !judge.is_interactive() => {
                Sanitized::of_solution(solution, limits)?
            }
            _ => None,
        };
        let mut accepted = Vec::new();
        for path in submissions::accepted(spec).into_iter().take(MAX_ACCEPTED) {
            // One that cannot be built is for `test` to report.
            if let Ok(Ok(program)) =
                Builder::for_students(&spec.toolchains, &[], students).build(&path)
            {
                accepted.push((path, Contestant::new(judge, program, &[])?));
            }
        }
        Ok(Self {
            judge,
            limits,
            sanitized,
            accepted,
            most_used: Mutex::default(),
        })
    }

    pub(super) fn most_used(&self) -> (Duration, u64) {
        *self
            .most_used
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// `earlier` is what the solution, or a copy of it, printed for this input before.
    pub(super) fn audit(&self, input: &[u8], earlier: Option<&[u8]>) -> Result<Audit> {
        self.audit_within(input, earlier, self.limits)
    }

    /// For an `answer` that the solution has just given, and is too dear to ask for twice.
    pub(super) fn audit_answer(&self, input: &[u8], answer: &[u8]) -> Result<Audit> {
        let answer = self.judge.expecting(answer.to_vec());
        let folder = Scratch::new()?;
        Ok(
            match self.dispute(&folder.store("input", input)?, &answer)? {
                Some(cause) => Audit::Faulty {
                    cause,
                    answer: Some(answer),
                },
                None => Audit::Sound(answer),
            },
        )
    }

    fn audit_within(&self, input: &[u8], earlier: Option<&[u8]>, limits: Limits) -> Result<Audit> {
        match self.audit_legal(input, earlier, limits) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(Audit::Discarded),
            outcome => outcome,
        }
    }

    fn audit_legal(&self, input: &[u8], earlier: Option<&[u8]>, limits: Limits) -> Result<Audit> {
        let folder = Scratch::new()?;
        let file = folder.store("input", input)?;
        let unanswered = |cause| {
            Ok(Audit::Faulty {
                cause,
                answer: None,
            })
        };
        let answer = match self.solve(input, &file, limits)? {
            Ok(answer) => answer,
            Err(cause) => return unanswered(cause),
        };
        let mut cause = self.undefined(&file)?;
        if let Some(earlier) = earlier
            && !self.judge.agrees(input, &answer.output, earlier)?
        {
            // A copy may differ for reasons of its own, so only a real run can tell.
            match self.solve(input, &file, limits)? {
                Ok(again) if self.judge.agrees(input, &answer.output, &again.output)? => {}
                Ok(again) => {
                    let outputs = [shown(&answer.output), shown(&again.output)];
                    return unanswered(cause.unwrap_or(Cause::Erratic { outputs }));
                }
                Err(cause) => return unanswered(cause),
            }
        }
        if cause.is_none() {
            cause = self.dispute(&file, &answer)?;
        }
        Ok(match cause {
            None => Audit::Sound(answer),
            Some(cause) => Audit::Faulty {
                cause,
                answer: Some(answer),
            },
        })
    }

    fn solve(&self, input: &[u8], file: &Path, limits: Limits) -> Result<Result<Expected, Cause>> {
        let spec = self.judge.spec;
        let answer = match spec.require_solver()? {
            Solver::BuiltIn(_) => self.judge.solve(input),
            Solver::Program(solution) => match spec.run_solution(solution, file, limits) {
                Ok(run) if matches!(run.ending, Ending::CpuLimit | Ending::WallLimit) => {
                    let seconds = self.limits.cpu.as_secs();
                    return Ok(Err(Cause::Overran { seconds }));
                }
                Ok(run) => {
                    self.note_usage(&run);
                    spec.output_of(solution, run)
                        .map(|output| self.judge.expecting(output))
                }
                Err(error) if self.judge.is_interactive() => Err(error),
                Err(error) => return Err(error),
            },
        };
        match answer {
            Err(error) if error.kind() == ErrorKind::Spec => {
                let fault = &error.diagnostics()[0];
                Ok(Err(Cause::Failed {
                    message: fault.message().to_owned(),
                    notes: fault.notes().to_vec(),
                }))
            }
            answer => answer.map(Ok),
        }
    }

    fn note_usage(&self, run: &Run) {
        let mut most = self
            .most_used
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        *most = (most.0.max(run.cpu), most.1.max(run.peak_memory));
    }

    fn undefined(&self, input: &Path) -> Result<Option<Cause>> {
        let Some(sanitized) = &self.sanitized else {
            return Ok(None);
        };
        Ok(sanitized.objection(input)?.map(|defect| Cause::Undefined {
            said: defect.describe(Lang::En),
        }))
    }

    /// Only another answer is a dispute. A slow or crashing submission says nothing of the solution.
    fn dispute(&self, input: &Path, answer: &Expected) -> Result<Option<Cause>> {
        for (path, program) in &self.accepted {
            if let Some(failure) = program.trial(self.judge, input, answer)?
                && failure.verdict() == Verdict::WrongAnswer
            {
                return Ok(Some(Cause::Disputed {
                    program: path.clone(),
                    answer: shown(&answer.output),
                    output: shown(&failure.actual),
                }));
            }
        }
        Ok(None)
    }

    /// The fault that shows on `input`, on the smallest input found to have a like `cause`.
    pub(super) fn shrunk(&self, input: &[u8], cause: Cause) -> Result<SolutionFault> {
        let mut oracle = FaultOracle {
            auditor: self,
            cause: cause.clone(),
            spent: 0,
            error: None,
        };
        let mut smallest = shrink(&self.judge.generator, input.to_vec(), &mut oracle);
        if let Some(error) = oracle.error {
            return Err(error);
        }
        // Shrinking had less patience than an overrun takes.
        if matches!(cause, Cause::Overran { .. })
            && smallest != input
            && !matches!(self.audit(&smallest, None)?, Audit::Faulty { .. })
        {
            smallest = input.to_vec();
        }
        Ok(SolutionFault {
            input: shown(&smallest),
            cause: oracle.cause,
            is_left_out: true,
        })
    }
}

fn shown(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SHOWN_BYTES)]).into_owned()
}

struct FaultOracle<'a> {
    auditor: &'a Auditor<'a>,
    /// On the smallest input so far.
    cause: Cause,
    spent: usize,
    error: Option<Error>,
}

impl Oracle for FaultOracle<'_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        let mut limits = self.auditor.limits;
        if matches!(self.cause, Cause::Overran { .. }) {
            limits.cpu /= SLOWNESS;
        }
        // To find a solution erratic takes two runs, and an output that cannot be its own asks for
        // the second.
        let earlier = matches!(self.cause, Cause::Erratic { .. }).then_some(&b"\0"[..]);
        self.spent += 1 + input.len() / BYTES_PER_RUN;
        match self.auditor.audit_within(input, earlier, limits) {
            Ok(Audit::Faulty { cause, .. }) => {
                if matches!(cause, Cause::Overran { .. }) {
                    self.spent += TIME_OUT_PRICE;
                }
                let is_like = cause.is_like(&self.cause);
                if is_like {
                    self.cause = cause;
                }
                is_like
            }
            Ok(Audit::Sound(_) | Audit::Discarded) => false,
            Err(error) => {
                self.error = Some(error);
                false
            }
        }
    }

    fn is_over(&self) -> bool {
        self.error.is_some() || self.spent >= SHRINKING_RUNS
    }
}
