//! Tests the teacher's solution on a valid input: whether it ends well, does nothing undefined,
//! gives the same answer twice, and agrees with the checker and the accepted submissions.

use std::mem::discriminant;
use std::path::{Path, PathBuf};
use std::time::Duration;

use engine::spec::Limits;
use run::instrument::Sanitized;
use run::{Builder, ResourceUse, Solved};
use serde::{Deserialize, Serialize};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{ErrorKind, Result};
use support::lang::Lang;
use support::text::{clipped_lines, escape};

use crate::compare::Expected;
use crate::problem::Problem;
use crate::search::start_of;
use crate::shrink::{BUDGET, shrink};
use crate::submissions;
use crate::tested::TestedProgram;
use crate::verdict::Verdict;

/// A solution need not be fast: it has this many times a student's time, and at least so much.
const SLOWNESS: u32 = 10;
const LEAST_TIME: Duration = Duration::from_secs(10);
/// How many accepted submissions are held against the solution. Each costs a run for each test.
const MAX_ACCEPTED: usize = 4;
/// How much of an input or an output is kept with a fault, and how many lines of it are shown.
const MAX_SHOWN_BYTES: usize = 64 << 10;
const SHOWN_LINES: usize = 12;
/// How many audits the shrinking of a fault may take, and how many of them a time-out counts as.
const SHRINKING_AUDITS: u32 = 250;
const AUDITS_PER_TIME_OUT: u32 = 60;

const WRONG_BOUNDS: &str =
    "either the solution is wrong, or the bounds allow an input that they should not";
/// What to do about a valid input that the solution cannot take.
pub const DISCARD_ADVICE: &str =
    "if no key can rule it out, have the solution exit with 43 there, and set `discard = 43`";

/// What an audit finds on one input.
pub(crate) enum Soundness {
    Sound(Expected, ResourceUse),
    /// The solution says that the input is not legal, or right programs round it differently.
    Discarded,
    /// The solution is at fault. It may still give an answer, which is the same each time.
    Faulty(Cause, Option<Expected>),
}

/// The tools with which a solution is tested.
pub(crate) struct Audit {
    limits: Limits,
    sanitized: Option<Sanitized>,
    accepted: Vec<(PathBuf, TestedProgram)>,
}

impl Audit {
    pub(crate) fn new(problem: &Problem) -> Result<Self> {
        let spec = &problem.spec;
        let students = spec.manifest().limits;
        let limits = Limits {
            cpu: (students.cpu * SLOWNESS).max(LEAST_TIME),
            ..students.relaxed()
        };
        let sanitized = match spec.solution_program() {
            Some(solution) if !problem.protocol.is_interactive() => {
                Sanitized::of_solution(solution, limits)?
            }
            _ => None,
        };
        let builder = Builder::for_students(&spec.toolchains, &[], students);
        let mut accepted = Vec::new();
        for path in submissions::accepted(spec).into_iter().take(MAX_ACCEPTED) {
            // One that cannot be built is for `test` to report.
            if let Ok(Ok(program)) = builder.build(&path) {
                let start = start_of(spec.manifest().languages.of(&path));
                let program = TestedProgram::new(program, start);
                accepted.push((path, program.prepared(problem, &[])?));
            }
        }
        Ok(Self {
            limits,
            sanitized,
            accepted,
        })
    }

    /// `earlier` is what the solution, or a copy of it, printed for this `input` before.
    pub(crate) fn check(
        &self,
        problem: &Problem,
        input: &[u8],
        earlier: Option<&[u8]>,
    ) -> Result<Soundness> {
        // A copy may differ for reasons of its own, so only a second real run can tell.
        let needs_second_run = |answer: &[u8]| match earlier {
            Some(earlier) => Ok(!problem.protocol.agrees(input, answer, earlier)?),
            None => Ok(false),
        };
        self.check_within(problem, input, self.limits, needs_second_run)
    }

    /// Checks an `output` that the solution has just given, and is too dear to ask for twice.
    pub(crate) fn check_output(
        &self,
        problem: &Problem,
        input: &[u8],
        output: &[u8],
    ) -> Result<Soundness> {
        let answer = problem.expecting(input, output.to_vec())?;
        let folder = Scratch::new()?;
        let file = folder.store("input", input)?;
        self.check_answer(problem, input, &file, answer, ResourceUse::default())
    }

    fn check_within(
        &self,
        problem: &Problem,
        input: &[u8],
        limits: Limits,
        needs_second_run: impl FnOnce(&[u8]) -> Result<bool>,
    ) -> Result<Soundness> {
        let (answer, usage) = match self.solve(problem, input, limits)? {
            Soundness::Sound(answer, usage) => (answer, usage),
            unanswered => return Ok(unanswered),
        };
        let folder = Scratch::new()?;
        let file = folder.store("input", input)?;
        let cause = self.undefined(&file)?;
        if needs_second_run(&answer.output)? {
            let again = match self.solve(problem, input, limits)? {
                Soundness::Sound(again, _) => again.output,
                unanswered => return Ok(unanswered),
            };
            if !problem.protocol.agrees(input, &answer.output, &again)? {
                let outputs = [shown(&answer.output), shown(&again)];
                let cause = cause.unwrap_or(Cause::Erratic { outputs });
                return Ok(Soundness::Faulty(cause, None));
            }
        }
        match cause {
            None => self.check_answer(problem, input, &file, answer, usage),
            Some(cause) => Ok(Soundness::Faulty(cause, Some(answer))),
        }
    }

    /// Holds the checker and the accepted submissions against an `answer`. Where that hangs on rounding, neither
    /// side is at fault for differing.
    fn check_answer(
        &self,
        problem: &Problem,
        input: &[u8],
        file: &Path,
        answer: Expected,
        usage: ResourceUse,
    ) -> Result<Soundness> {
        if let Some(cause) = refusal(problem, file, &answer)? {
            return Ok(Soundness::Faulty(cause, None));
        }
        Ok(match self.dispute(problem, file, &answer)? {
            None => Soundness::Sound(answer, usage),
            Some(_) if !problem.is_fair(input, &answer)? => Soundness::Discarded,
            Some(cause) => Soundness::Faulty(cause, Some(answer)),
        })
    }

    /// What one run of the solution shows by itself.
    fn solve(&self, problem: &Problem, input: &[u8], limits: Limits) -> Result<Soundness> {
        let cause = match problem.solve(input, limits)? {
            Solved::Answer(output, usage) => {
                return Ok(Soundness::Sound(problem.expecting(input, output)?, usage));
            }
            Solved::Discarded(_) => return Ok(Soundness::Discarded),
            Solved::Overran(_) => Cause::Overran {
                seconds: self.limits.cpu.as_secs(),
            },
            Solved::Crashed(error) => Cause::Failed {
                message: error.diagnostics()[0].message().to_owned(),
                notes: error.diagnostics()[0].notes().to_vec(),
            },
        };
        Ok(Soundness::Faulty(cause, None))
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
    fn dispute(&self, problem: &Problem, input: &Path, answer: &Expected) -> Result<Option<Cause>> {
        for (path, program) in &self.accepted {
            let trial = problem.protocol.try_program(program, input, answer)?;
            if let Some(failure) = trial.failure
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
    pub(crate) fn shrunk(
        &self,
        problem: &Problem,
        input: &[u8],
        mut cause: Cause,
    ) -> Result<SolutionFault> {
        let is_overrun = matches!(cause, Cause::Overran { .. });
        let is_erratic = matches!(cause, Cause::Erratic { .. });
        let mut limits = self.limits;
        if is_overrun {
            limits.cpu /= SLOWNESS;
        }
        let mut shrunk = shrink(problem, input.to_vec(), |input, spent| {
            let price = BUDGET / SHRINKING_AUDITS;
            *spent += price;
            let found = self.check_within(problem, input, limits, |_| Ok(is_erratic))?;
            let Soundness::Faulty(found, _) = found else {
                return Ok(false);
            };
            if matches!(found, Cause::Overran { .. }) {
                *spent += AUDITS_PER_TIME_OUT * price;
            }
            let is_like = found.is_like(&cause);
            if is_like {
                cause = found;
            }
            Ok(is_like)
        });
        shrunk.error.map_or(Ok(()), Err)?;
        // Shrinking had less patience than an overrun takes.
        if is_overrun
            && shrunk.input != input
            && !matches!(
                self.check(problem, &shrunk.input, None)?,
                Soundness::Faulty(..)
            )
        {
            shrunk.input = input.to_vec();
        }
        Ok(SolutionFault {
            input: shown(&shrunk.input),
            cause,
            is_left_out: true,
        })
    }
}

/// What any checker has against the solution's own `answer` to the file `input`.
fn refusal(problem: &Problem, input: &Path, answer: &Expected) -> Result<Option<Cause>> {
    let (Some(checker), true) = (&problem.spec.checker, problem.protocol.compares_text()) else {
        return Ok(None);
    };
    // One that does not compile is no fault of one input.
    checker.program.built()?;
    let said = match problem.protocol.check(input, answer, &answer.output) {
        Ok(difference) => difference.map(|own| vec![own.describe(Lang::En)]),
        // It may stop, as testlib's does, when it finds the answer itself wrong.
        Err(error) if error.kind() == ErrorKind::Spec => {
            let fault = &error.diagnostics()[0];
            Some([&[fault.message().to_owned()], fault.notes()].concat())
        }
        Err(error) => return Err(error),
    };
    let answer = shown(&answer.output);
    Ok(said.map(|said| Cause::Refused { answer, said }))
}

fn shown(bytes: &[u8]) -> String {
    String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_SHOWN_BYTES)]).into_owned()
}

/// A valid input on which the solution cannot be trusted.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SolutionFault {
    /// The smallest such input that was found.
    pub input: String,
    /// What the solution does wrong there.
    pub cause: Cause,
    /// Whether such inputs are kept out of the suite. They are not if nearly all are such.
    pub is_left_out: bool,
}

/// The way in which a solution is at fault.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cause {
    /// It fails with the error that has this `message` and these `notes`.
    Failed { message: String, notes: Vec<String> },
    /// It is still running after so many `seconds`.
    Overran { seconds: u64 },
    /// It does something undefined, as a sanitizer has `said`.
    Undefined { said: String },
    /// Two runs of it gave these two `outputs`.
    Erratic { outputs: [String; 2] },
    /// The checker does not accept its `answer`, and has `said` these lines.
    Refused { answer: String, said: Vec<String> },
    /// An accepted `program` gives an `output` that is wrong for the solution's `answer`.
    Disputed {
        program: PathBuf,
        answer: String,
        output: String,
    },
}

impl Cause {
    pub(crate) fn is_like(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other)
    }
}

impl SolutionFault {
    /// Says in one line what is wrong.
    pub fn message(&self) -> String {
        match &self.cause {
            Cause::Failed { message, .. } => message.clone(),
            Cause::Overran { seconds } => {
                format!("the solution was still running after {seconds} s")
            }
            Cause::Undefined { .. } => "the solution does something undefined".to_owned(),
            Cause::Erratic { .. } => {
                "the solution gives two different answers to one input".to_owned()
            }
            Cause::Refused { .. } => "the checker rejects the solution's answer".to_owned(),
            Cause::Disputed { program, .. } => {
                let program = escape(program.display().to_string());
                format!("the solution and {program} give different answers")
            }
        }
    }

    /// Explains the fault in full, as an error.
    pub fn error(&self) -> Diagnostic {
        self.explain(Diagnostic::error(self.message()))
    }

    /// Explains the fault in full, for judging that goes on in spite of it.
    pub(crate) fn warning(&self) -> Diagnostic {
        let warning = self.explain(Diagnostic::warning(self.message()));
        warning.note(if self.is_left_out {
            "such inputs are left out of the tests"
        } else {
            "nearly all inputs are like this one, so they stay in the tests: doubt the verdicts"
        })
    }

    fn explain(&self, opening: Diagnostic) -> Diagnostic {
        let with_input = |diagnostic| with_text(diagnostic, "on this valid input", &self.input);
        match &self.cause {
            Cause::Failed { notes, .. } => with_input(notes.iter().fold(opening, Diagnostic::note))
                .note(WRONG_BOUNDS)
                .note(DISCARD_ADVICE),
            Cause::Overran { .. } => with_input(opening).note(WRONG_BOUNDS),
            Cause::Undefined { said } => with_input(opening.note(said)).note(WRONG_BOUNDS),
            Cause::Erratic { outputs } => {
                let first = with_text(with_input(opening), "it printed", &outputs[0]);
                with_text(first, "and then", &outputs[1]).note(
                    "it may be random, read the clock, or use a variable with no initial value",
                )
            }
            Cause::Refused { answer, said } => {
                let first = with_text(with_input(opening), "the solution prints", answer);
                said.iter().fold(first, Diagnostic::note).note(
                    "either one of the two is wrong, or the bounds allow an input that they should not",
                )
            }
            Cause::Disputed { answer, output, .. } => {
                let first = with_text(with_input(opening), "the solution prints", answer);
                with_text(first, "and the submission", output).note(
                    "either one of the two is wrong, or the bounds allow an input that they should not",
                )
            }
        }
    }
}

/// Adds the first and last lines of an input or an output to a `diagnostic`, under a `heading`.
pub(crate) fn with_text(
    diagnostic: Diagnostic,
    heading: &str,
    text: impl AsRef<[u8]>,
) -> Diagnostic {
    let lines = clipped_lines(text.as_ref(), SHOWN_LINES);
    if lines.is_empty() {
        return diagnostic.note(format!("{heading}: nothing"));
    }
    let indented = lines.iter().map(|line| format!("  {line}"));
    indented.fold(diagnostic.note(format!("{heading}:")), Diagnostic::note)
}
