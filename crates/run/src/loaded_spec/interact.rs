//! Running a program on an input that only the spec's interactor sees.

use std::path::Path;
use std::time::Duration;

use engine::spec::Limits;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};

use super::LoadedSpec;
use crate::{Ending, Interaction, Jury, OwnProgram, Program, Run, wall_limit};

/// The least time that a solution may wait for an interactor that does nothing.
const LEAST_PATIENCE: Duration = Duration::from_secs(5);

impl LoadedSpec {
    /// A testlib checker, if there is one, has the last word.
    pub fn interact(
        &self,
        interactor: &Jury,
        program: &Program,
        limits: Limits,
        input: &Path,
        answer: &[u8],
    ) -> Result<Interaction> {
        let mut interaction =
            interactor.interact(program, limits, wall_limit(&limits), input, answer)?;
        if let Some(checker) = &self.checker
            && interaction.rejection.is_none()
        {
            interaction.rejection = checker.check(input, answer, &interaction.log)?;
        }
        Ok(interaction)
    }

    /// With an interactor, what the `solution` printed is taken to be their dialogue, or the log
    /// if there is a checker to read that. It is an error if either rejects the solution.
    pub fn run_solution(&self, solution: &OwnProgram, input: &Path, limits: Limits) -> Result<Run> {
        self.run_solution_with(solution, input, b"", limits)
    }

    /// The same, where an interactor is given this `answer`.
    pub fn run_solution_with(
        &self,
        solution: &OwnProgram,
        input: &Path,
        answer: &[u8],
        limits: Limits,
    ) -> Result<Run> {
        let Some(interactor) = &self.interactor else {
            return solution.run_within(input, limits);
        };
        let patience = wall_limit(&self.manifest().limits).max(LEAST_PATIENCE);
        let interaction =
            interactor.interact(solution.built()?, limits, patience, input, answer)?;
        let Interaction {
            run,
            transcript,
            rejection,
            log,
        } = interaction;
        let name = &solution.file.title;
        let failure = |fault: Diagnostic| {
            Err(Error::spec(
                fault.note("in the dialogue").quoting(&transcript),
            ))
        };
        if run.ending == Ending::WallLimit {
            let fault = Diagnostic::error(format!("{name} and the interactor wait for each other"));
            return failure(fault.note("both must flush their output after each line"));
        }
        if run.ending != Ending::Exit(0) {
            return Ok(Run {
                stdout: transcript,
                ..run
            });
        }
        if let Some(said) = rejection {
            return failure(
                Diagnostic::error(format!("the interactor rejects {name}")).quoting(&said),
            );
        }
        let Some(checker) = &self.checker else {
            return Ok(Run {
                stdout: transcript,
                ..run
            });
        };
        let answer = if answer.is_empty() { &log } else { answer };
        match checker.check(input, answer, &log)? {
            Some(said) => {
                failure(Diagnostic::error(format!("the checker rejects {name}")).quoting(&said))
            }
            None => Ok(Run { stdout: log, ..run }),
        }
    }
}
