//! The spec's own programs that have a say in which inputs are made.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::sync::Arc;

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};

use super::{Generator, Rng, Size};
use crate::input::validate::{Validator, first_fault};

/// It fits the integers of every language.
const MAX_SEED: u64 = 999_999_999;
/// How many inputs in a row a solution may discard.
const TRIES: usize = 50;

/// A spec's `generator`, as seen from code that runs no program itself.
pub trait GeneratorProgram: Send + Sync + Debug + RefUnwindSafe {
    fn input(&self, seed: u64, size: Size) -> Result<Vec<u8>>;
    /// Such as "the generator `gen.py`, given `7 small`,".
    fn title(&self, seed: u64, size: Size) -> String;
}

#[derive(Clone, Debug, Default)]
pub struct Programs {
    pub validator: Option<Arc<dyn Validator>>,
    /// The solution, if it is to be asked whether it discards an input.
    pub discarder: Option<Arc<dyn Validator>>,
    pub generator: Option<Arc<dyn GeneratorProgram>>,
    pub reliance: Reliance,
}

/// Which inputs come from the spec's `generator`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Reliance {
    /// Those that are asked of it.
    #[default]
    Some,
    /// Every new one, which may then be edited.
    New,
    All,
}

impl Programs {
    /// Whether making or checking an input costs a run.
    pub(crate) fn are_run(&self) -> bool {
        self.validator.is_some() || self.discarder.is_some() || self.reliance != Reliance::Some
    }

    pub(super) fn discard(&self, mut input: &[u8]) -> Result<Option<Diagnostic>> {
        match &self.discarder {
            Some(solution) => solution.objection(&mut input),
            None => Ok(None),
        }
    }
}

impl Generator<'_> {
    /// Whether an input may be changed into another.
    pub fn may_edit(&self) -> bool {
        self.programs.reliance != Reliance::All
    }

    /// A valid input from the spec's `generator`, if it has one.
    pub fn ask_program(&self, mut rng: Rng, size: Size) -> Result<Option<Vec<u8>>> {
        let Some(program) = &self.programs.generator else {
            return Ok(None);
        };
        let mut title = String::new();
        for _ in 0..TRIES {
            let seed = rng.up_to(MAX_SEED);
            let input = program.input(seed, size)?;
            title = program.title(seed, size);
            if let Some(fault) =
                first_fault(self.format, self.programs.validator.as_deref(), &input)?
            {
                let error = Diagnostic::error(format!("{title} prints an input that is not valid"));
                let reason = match fault.line() {
                    0 => fault.message().to_owned(),
                    line => format!("on line {line}, {}", fault.message()),
                };
                return Err(Error::spec(
                    error.note(reason).note("it printed").quoting(&input),
                ));
            }
            if self.programs.discard(&input)?.is_none() {
                return Ok(Some(input));
            }
        }
        let message = format!("{title} prints an input that the solution discards");
        Err(Error::spec(
            Diagnostic::error(message).note(format!("so did {} other seeds", TRIES - 1)),
        ))
    }
}
