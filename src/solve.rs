//! From an input to the right output.

use std::io::Read;

use crate::cleanup::Scratch;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind, Result};
use crate::exercise::{self, Wanted};
use crate::format::Format;
use crate::mend::{Replay, forgiving};
use crate::run::Ending;
use crate::spec::{BuiltIn, Home, Solution, Spec};
use crate::text::quote;

impl Spec {
    /// The exact output for `input`.
    ///
    /// This forgives how an input was saved and spaced, but never a value or a count: those give an
    /// error of kind [`InvalidInput`](crate::ErrorKind::InvalidInput).
    pub fn solve(&self, input: impl Read) -> Result<Vec<u8>, Error> {
        self.answer(&mut Replay::of_stream(input), Wanted::Output)
    }

    pub(crate) fn answer(&self, input: &mut Replay<'_>, wanted: Wanted) -> Result<Vec<u8>> {
        let solution = self.solution()?;
        if wanted == Wanted::Explanation && !matches!(solution, Solution::BuiltIn(_)) {
            return Err(Error::usage(Diagnostic::error("only a built-in solver can explain its working")));
        }
        let solve = |input: &mut Replay<'_>| match (solution, &self.home) {
            // One pass both checks the input and solves it.
            (Solution::BuiltIn(solver), Home::BuiltIn(_)) => exercise::run(solver.name, self.format(), input, wanted),
            _ => {
                self.require_valid(input, false)?;
                input.rewind()?;
                self.answer_valid(input, wanted)
            }
        };
        Ok(forgiving(self.format(), input, solve)?.0)
    }

    pub(crate) fn solution(&self) -> Result<&Solution> {
        self.manifest.solution.as_ref().ok_or_else(|| {
            let advice = "name a program that prints the right output, as in `solution = \"solution.py\"`";
            Error::usage(
                Diagnostic::error(format!("{} has no `solution`", quote(self.name())))
                    .in_file(&self.format().manifest.name)
                    .note(advice),
            )
        })
    }

    /// For an input that is known to be valid.
    pub(crate) fn answer_valid(&self, input: &mut dyn Read, wanted: Wanted) -> Result<Vec<u8>> {
        match self.solution()? {
            Solution::BuiltIn(solver) => {
                self.with_solver(solver, |format| exercise::run(solver.name, format, input, wanted))
            }
            Solution::Program(program) => {
                let scratch = Scratch::new()?;
                let run = program.run(self, &scratch.store("input", input)?, &[])?;
                match run.ending {
                    Ending::Exit(code) if code == 0 || (self.manifest.ignores_exit_code && run.stderr.is_empty()) => {
                        Ok(run.stdout)
                    }
                    _ => Err(Error::spec(program.failure(self, &run))),
                }
            }
        }
    }

    /// Calls `solve` with the format of a built-in solver, which a copy of its spec may have outgrown.
    pub(crate) fn with_solver<T>(&self, solver: &BuiltIn, solve: impl FnOnce(&Format) -> Result<T>) -> Result<T> {
        let original = if matches!(self.home, Home::BuiltIn(_)) { self.clone() } else { Self::built_in(solver.name)? };
        solve(original.format()).map_err(|error| match error.diagnostics() {
            [fault, ..] if error.kind() == ErrorKind::InvalidInput => Error::spec(
                Diagnostic::error(format!(
                    "this spec allows an input that the built-in solver `{}` cannot take",
                    solver.name
                ))
                .note(format!("on line {}, {}", fault.line(), fault.message()))
                .note("keep within the built-in's format and bounds, or name a program as the `solution`"),
            ),
            _ => error,
        })
    }
}
