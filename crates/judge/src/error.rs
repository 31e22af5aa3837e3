//! Why judging could not go on. None of these is a student's fault.

use std::path::PathBuf;

use support::diagnostic::Diagnostic;
use support::error::Error;

use super::strength::SolutionFault;
use super::test::TestName;
use super::verdict::Difference;

#[derive(Debug)]
pub enum JudgeError {
    /// A class's folder is empty.
    NoProgram { folder: PathBuf },
    /// Nobody in the class has this `id`.
    NoSuchStudent { id: String, known: Vec<String> },
    /// The spec has no golden case, and no test was to be generated.
    NoTests { spec: String },
    /// It has no golden case, and the solution is at fault on every generated input.
    NoSoundInput(Box<SolutionFault>),
    /// The suite has only so many generated `tests`.
    NoSuchTest { number: u64, tests: usize },
    /// An earlier suite is saved in this folder.
    SuiteAlreadySaved { folder: PathBuf },
    /// The spec has neither golden cases nor submissions.
    NothingToTest { folder: PathBuf },
    /// The spec has submissions, but no case with an answer.
    NoTestsForSubmissions,
    /// A folder of `submissions/` has none of the `known` names.
    UnknownVerdictFolder {
        folder: PathBuf,
        name: String,
        known: Vec<&'static str>,
    },
    /// A built-in has no folder to keep counterexamples in.
    SaveToBuiltIn { spec: String },
    InvalidGoldenCase {
        input: PathBuf,
        faults: Vec<Diagnostic>,
    },
    /// The solution's output differs from a golden answer.
    DisputedAnswer {
        answer: PathBuf,
        difference: Difference,
    },
    /// The checker does not accept the right answer to this `test`.
    CheckerRejectsAnswer {
        test: TestName,
        difference: Difference,
    },
    /// No test is in this group of `[score]`.
    EmptyGroup { name: String },
    /// A file, a tool or one of the spec's own programs failed.
    Other(Error),
}

impl From<Error> for JudgeError {
    fn from(error: Error) -> Self {
        Self::Other(error)
    }
}
