//! What came of judging one program.

use run::BuildFailure;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::text::quote;

use super::choice::Choice;
use super::counterexample::Counterexample;
use super::verdict::{TestResult, Verdict};

pub struct Examination {
    /// One for each test of the suite, in its order.
    pub results: Vec<TestResult>,
    pub outcome: Outcome,
    pub choice: Option<Choice>,
    /// Whether it fails only for what `compare = "lenient"` forgives.
    pub passes_leniently: bool,
    /// A digest of which tests it failed, and how.
    pub(super) behaviour: u64,
    /// For each test that it answered wrongly, its position and a digest of what it said.
    pub(super) wrong_answers: Vec<(usize, u64)>,
}

pub enum Outcome {
    Accepted,
    NotBuilt(BuildFailure),
    Failed(Box<Counterexample>),
}

impl Examination {
    pub(super) fn not_built(failure: BuildFailure, tests: usize) -> Self {
        Self {
            results: vec![TestResult::NotBuilt; tests],
            outcome: Outcome::NotBuilt(failure),
            choice: None,
            passes_leniently: false,
            behaviour: 0,
            wrong_answers: Vec::new(),
        }
    }

    /// Whether what was handed in holds one, even if that does not compile.
    pub fn has_program(&self) -> bool {
        !matches!(
            self.outcome,
            Outcome::NotBuilt(BuildFailure::NotAProgram(_))
        )
    }

    /// Fails if the file that failed may not be the one that the student meant to hand in.
    pub(super) fn require_sure_program(&self) -> Result<()> {
        match &self.choice {
            Some(choice) if choice.is_tied && self.verdict() != Verdict::Accepted => {
                let file = quote(choice.file.display().to_string());
                let message = format!("{file} fails, but another file does as well on the samples");
                let advice = "leave only the program that is to count, and judge again";
                Err(Error::usage(Diagnostic::error(message).note(advice)))
            }
            _ => Ok(()),
        }
    }

    /// That of the first failure, if there was one.
    pub fn verdict(&self) -> Verdict {
        match &self.outcome {
            Outcome::Accepted => Verdict::Accepted,
            Outcome::NotBuilt(_) => Verdict::CompileError,
            Outcome::Failed(found) => found.difference.verdict(),
        }
    }

    pub fn passed(&self) -> usize {
        self.results
            .iter()
            .filter(|result| result.is_passed())
            .count()
    }

    pub fn tests(&self) -> usize {
        self.results.len()
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.outcome {
            Outcome::Failed(found) => Some(found),
            Outcome::Accepted | Outcome::NotBuilt(_) => None,
        }
    }

    pub fn is_erratic(&self) -> bool {
        self.counterexample().is_some_and(|found| found.is_erratic)
    }
}
