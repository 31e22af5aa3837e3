//! A spec's generated inputs.

use std::io::Read;
use std::sync::Arc;

use engine::input::validate::Validator;
use engine::testgen::generate::{Generator, GeneratorProgram, Programs, Reliance, Size};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};

use super::solve::discarding;
use super::{LoadedSpec, Solver};
use crate::{Ending, OwnProgram};

impl LoadedSpec {
    /// For those who run the solution themselves, and so will learn what it discards.
    pub fn generator(&self) -> Generator<'_> {
        Generator::new(self.format(), self.programs())
    }

    /// For inputs that are handed out as they are.
    pub fn legal_generator(&self) -> Generator<'_> {
        Generator::new(self.format(), self.all_programs())
    }

    fn programs(&self) -> Programs {
        let is_only = self.manifest().is_generator_only;
        Programs {
            validator: self.validator.clone().map(|validator| validator as _),
            discarder: None,
            generator: self.input_generator.clone().map(|generator| generator as _),
            reliance: if is_only {
                Reliance::All
            } else {
                Reliance::Some
            },
        }
    }

    /// The programs that generating needs, the solution among them if it may discard an input.
    pub fn all_programs(&self) -> Programs {
        let mut programs = self.programs();
        if programs.generator.is_some() && programs.reliance == Reliance::Some {
            programs.reliance = Reliance::New;
        }
        if let (Some(code), Some(Solver::Program(solution))) =
            (self.manifest().discard, &self.solver)
        {
            programs.discarder = Some(Arc::new(Discarder {
                solution: solution.clone(),
                code,
            }));
        }
        programs
    }
}

/// The program that a spec names as its `generator`.
#[derive(Debug)]
pub struct InputGenerator(pub OwnProgram);

fn arguments(seed: u64, size: Size) -> [String; 2] {
    [seed.to_string(), size.to_string()]
}

impl GeneratorProgram for InputGenerator {
    fn input(&self, seed: u64, size: Size) -> Result<Vec<u8>> {
        let Self(program) = self;
        let arguments = arguments(seed, size);
        let scratch = Scratch::new()?;
        let run = program.run(
            &scratch.store("input", &b""[..])?,
            &arguments.clone().map(Into::into),
        )?;
        if run.ending != Ending::Exit(0) {
            let given = format!(
                "its arguments were `{}`: a seed, and a size",
                arguments.join(" ")
            );
            return Err(Error::spec(program.failure(&run).note(given)));
        }
        Ok(run.stdout)
    }

    fn title(&self, seed: u64, size: Size) -> String {
        format!(
            "{}, given `{}`,",
            self.0.file.title,
            arguments(seed, size).join(" ")
        )
    }
}

#[derive(Debug)]
struct Discarder {
    solution: Arc<OwnProgram>,
    code: i32,
}

impl Validator for Discarder {
    /// Any other way to fail is a fault of the solution, and says nothing of the input.
    fn objection(&self, input: &mut dyn Read) -> Result<Option<Diagnostic>> {
        let scratch = Scratch::new()?;
        let run = self.solution.run(&scratch.store("input", input)?, &[])?;
        Ok((run.ending == Ending::Exit(self.code)).then(|| discarding(&self.solution, &run)))
    }
}
