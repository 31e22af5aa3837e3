//! Verdicts: on one output, on one program, and on a class.

mod class;
mod compare;
mod examine;
mod suite;

use std::collections::HashMap;
use std::fmt;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use class::{Student, identify, students};
pub(crate) use compare::{Expected, Mismatch};
pub(crate) use examine::{Counterexample, Examination, Examiner};
pub(crate) use suite::{Golden, Suite};

use crate::engine::{Solver, Spec};
use crate::exercise::Wanted;
use crate::run::Ending;
use crate::run::{ICPC_ACCEPTED, ICPC_REJECTED, OwnProgram};
use crate::support::cleanup::Scratch;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::clipped_lines;
use crate::testgen::generate::Generator;

/// Answers to inputs up to this size are kept, since a class's programs shrink to the same few.
const REMEMBERED_BYTES: usize = 4 << 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    PresentationError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong-answer",
            Self::PresentationError => "presentation-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::RuntimeError => "runtime-error",
            Self::CompileError => "compile-error",
        })
    }
}

type Answer = OnceLock<Result<Arc<Expected>>>;

/// A spec, with the answers that have been worked out for it.
pub(crate) struct Judge<'s> {
    pub spec: &'s Spec,
    pub generator: Generator<'s>,
    answers: Mutex<HashMap<Vec<u8>, Arc<Answer>>>,
}

impl<'s> Judge<'s> {
    pub(crate) fn new(spec: &'s Spec) -> Self {
        Self {
            spec,
            generator: spec.generator(),
            answers: Mutex::default(),
        }
    }

    pub(crate) fn can_solve(&self) -> bool {
        self.spec.manifest().solution.is_some()
    }

    /// What the solution prints for a valid input.
    pub(crate) fn expected(&self, input: &[u8]) -> Result<Arc<Expected>> {
        let solve = || {
            let answer = |wanted| self.spec.answer_valid(&mut &input[..], wanted);
            let output = answer(Wanted::Output)
                .map_err(|error| error.note("on the input").quoting(input))?;
            let has_variant = matches!(self.spec.require_solver()?, Solver::BuiltIn(_));
            let variant = has_variant
                .then(|| answer(Wanted::Variant))
                .transpose()?
                .filter(|variant| *variant != output);
            Ok(Arc::new(Expected {
                output,
                variants: variant.into_iter().collect(),
            }))
        };
        if input.len() > REMEMBERED_BYTES {
            return solve();
        }
        let answer = self
            .answers
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(input.to_vec())
            .or_default()
            .clone();
        answer.get_or_init(solve).clone()
    }

    /// What is wrong with `actual` as the output for the file `input`, if anything is.
    pub(crate) fn check(
        &self,
        input: &Path,
        expected: &Expected,
        actual: &[u8],
    ) -> Result<Option<Mismatch>> {
        match &self.spec.checker {
            Some(checker) => self.ask_checker(checker, input, &expected.output, actual),
            None => Ok(compare::compare(
                &self.spec.manifest().output,
                expected,
                actual,
            )),
        }
    }

    fn ask_checker(
        &self,
        checker: &OwnProgram,
        input: &Path,
        answer: &[u8],
        actual: &[u8],
    ) -> Result<Option<Mismatch>> {
        let scratch = Scratch::new()?;
        let feedback = scratch.path().join("feedback/");
        files::create_folder(&feedback)?;
        let arguments = [
            input.into(),
            scratch.store("answer", answer)?.into(),
            feedback.clone().into(),
        ];
        let run = checker.run(&scratch.store("output", actual)?, &arguments)?;
        match run.ending {
            Ending::Exit(ICPC_ACCEPTED) => Ok(None),
            Ending::Exit(ICPC_REJECTED) => {
                let messages = ["teammessage.txt", "judgemessage.txt"]
                    .map(|name| files::read(&feedback.join(name)).unwrap_or_default());
                let said = messages
                    .into_iter()
                    .chain([run.stderr, run.stdout])
                    .find(|said| !said.trim_ascii().is_empty())
                    .unwrap_or_default();
                let reason = [
                    vec!["the checker rejects it".to_owned()],
                    clipped_lines(said.trim_ascii(), 4),
                ]
                .concat()
                .join(": ");
                Ok(Some(Mismatch {
                    verdict: Verdict::WrongAnswer,
                    reason,
                    line: 1,
                }))
            }
            _ => Err(Error::spec(checker.failure(&run).note(format!(
                "a checker must exit with {ICPC_ACCEPTED} or {ICPC_REJECTED}"
            )))),
        }
    }
}
