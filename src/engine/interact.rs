//! Running a program on an input that only the spec's interactor sees.

use std::path::Path;

use super::Spec;
use crate::run::{Ending, Interaction, Jury, OwnProgram, Program, Run};
use crate::spec::Limits;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};

impl Spec {
    /// A testlib checker, if there is one, has the last word.
    pub(crate) fn interact(
        &self,
        interactor: &Jury,
        program: &Program,
        limits: Limits,
        input: &Path,
        answer: &[u8],
    ) -> Result<Interaction> {
        let mut interaction = interactor.interact(program, limits, input, answer)?;
        if let Some(checker) = &self.checker
            && interaction.rejection.is_none()
        {
            interaction.rejection = checker.check(input, answer, &interaction.log)?;
        }
        Ok(interaction)
    }

    /// With an interactor, what the `solution` printed is taken to be their dialogue, and it is an
    /// error if the interactor rejects that.
    pub(crate) fn run_solution(
        &self,
        solution: &OwnProgram,
        input: &Path,
        limits: Limits,
    ) -> Result<Run> {
        self.run_solution_with(solution, input, b"", limits)
    }

    /// The same, where an interactor is given this `answer`.
    pub(crate) fn run_solution_with(
        &self,
        solution: &OwnProgram,
        input: &Path,
        answer: &[u8],
        limits: Limits,
    ) -> Result<Run> {
        let Some(interactor) = &self.interactor else {
            return solution.run_within(input, limits);
        };
        let interaction = self.interact(interactor, solution.built()?, limits, input, answer)?;
        match interaction.rejection {
            Some(said) if interaction.run.ending == Ending::Exit(0) => {
                let message = format!("the interactor rejects {}", solution.file.title);
                let fault = Diagnostic::error(message).quoting(&said);
                Err(Error::spec(
                    fault
                        .note("in the dialogue")
                        .quoting(&interaction.transcript),
                ))
            }
            _ => Ok(Run {
                stdout: interaction.transcript,
                ..interaction.run
            }),
        }
    }
}
