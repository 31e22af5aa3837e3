//! From an input to the right output.

use std::io::Read;

use engine::input::Replay;
use engine::input::fix::forgiving;
use engine::spec::{BuiltIn, Package, Wanted};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::text::quote;

use super::{LoadedSpec, Solver};
use crate::{Ending, OwnProgram, Run};

impl LoadedSpec {
    pub fn answer(&self, input: &mut Replay<'_>, wanted: Wanted) -> Result<Vec<u8>> {
        let is_program = matches!(self.require_solver()?, Solver::Program(_));
        if wanted == Wanted::Explanation && is_program {
            return Err(Error::usage(Diagnostic::error(
                "only a built-in solver can explain its working",
            )));
        }
        if !self.manifest().has_grammar {
            self.require_valid(input)?;
            return self.answer_valid(input, wanted);
        }
        forgiving(self.format(), input, |input, _| {
            // With a built-in's own format, one pass both checks the input and solves it.
            if !self.package.is_built_in() {
                self.require_valid(input)?;
            }
            self.answer_valid(input, wanted)
        })
    }

    pub fn require_solver(&self) -> Result<&Solver> {
        self.solver.as_ref().ok_or_else(|| {
            let message = format!("{} has no `solution`", quote(self.name()));
            let advice =
                "name a program that prints the right output, as in `solution = \"solution.py\"`";
            let manifest = &self.format().manifest.name;
            Error::usage(Diagnostic::error(message).in_file(manifest).note(advice))
        })
    }

    /// For an input that is known to be valid.
    pub fn answer_valid(&self, input: &mut dyn Read, wanted: Wanted) -> Result<Vec<u8>> {
        match self.require_solver()? {
            Solver::Program(program) => self.solve_by(program, input),
            Solver::BuiltIn(solver) if !self.package.is_built_in() => {
                solve_for_copy(solver, input, wanted)
            }
            Solver::BuiltIn(solver) => (solver.answer)(self.format(), input, wanted),
        }
    }

    fn solve_by(&self, program: &OwnProgram, input: &mut dyn Read) -> Result<Vec<u8>> {
        let scratch = Scratch::new()?;
        let limits = self.manifest().limits.relaxed();
        let run = self.run_solution(program, &scratch.store("input", input)?, limits)?;
        self.output_of(program, run)
    }

    pub fn output_for_valid(&self, mut input: &[u8]) -> Result<Vec<u8>> {
        self.answer_valid(&mut input, Wanted::Output)
    }

    /// What the solution's `program` printed in a `run`, if that ended well. If it discards the
    /// input, the error is of the kind `InvalidInput`.
    pub fn output_of(&self, program: &OwnProgram, run: Run) -> Result<Vec<u8>> {
        let is_any_code_fine = self.manifest().ignores_exit_code && run.stderr.is_empty();
        match run.ending {
            Ending::Exit(code) if Some(code) == self.manifest().discard => Err(Error::new(
                ErrorKind::InvalidInput,
                [discarding(program, &run)],
            )),
            Ending::Exit(code) if code == 0 || is_any_code_fine => Ok(run.stdout),
            _ => Err(Error::spec(program.failure(&run))),
        }
    }
}

/// Of a `run` that ended with the `discard` code.
pub(super) fn discarding(solution: &OwnProgram, run: &Run) -> Diagnostic {
    let message = format!("{} discards this input as not legal", solution.file.title);
    Diagnostic::error(message).quoting(&run.stderr)
}

/// A built-in solver reads with its own format, which a copy of its spec may have outgrown.
fn solve_for_copy(
    solver: &'static BuiltIn,
    input: &mut dyn Read,
    wanted: Wanted,
) -> Result<Vec<u8>> {
    let original = Package::built_in(solver)?;
    let error = match (solver.answer)(&original.manifest.format, input, wanted) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => error,
        outcome => return outcome,
    };
    let fault = &error.diagnostics()[0];
    let message = format!(
        "this spec allows an input that the built-in solver `{}` cannot take",
        original.name
    );
    Err(Error::spec(
        Diagnostic::error(message)
            .note(format!("on line {}, {}", fault.line(), fault.message()))
            .note(
                "keep within the built-in's format and bounds, or name a program as the `solution`",
            ),
    ))
}
