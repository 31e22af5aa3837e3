//! A spec's programs as the engine sees them. The engine starts no process, so it is handed these.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use engine::input::validate::Validator;
use engine::spec::{Limits, Wanted};
use engine::testgen::generate::{GeneratorProgram, Size};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, Result};
use support::text::clipped_lines;

use super::{LoadedSpec, Solved};
use crate::harness::MAX_SHARED_INPUT;
use crate::own_program::{ICPC_ACCEPTED, OwnProgram};
use crate::{Ending, Run};

/// The program that a spec names as its `validator`.
#[derive(Debug)]
pub struct ValidatorProgram(pub OwnProgram);

impl Validator for ValidatorProgram {
    fn objection(&self, input: &mut dyn Read) -> Result<Option<Diagnostic>> {
        self.objection_in(&self.0.run_on(input, self.0.limits)?)
    }
}

/// A validator as a search asks it. An input that takes it long is refused, and so is any as long after that.
#[derive(Debug)]
pub(super) struct HastyValidator {
    validator: Arc<ValidatorProgram>,
    too_many_bytes: AtomicUsize,
}

impl HastyValidator {
    const PATIENCE: Duration = Duration::from_secs(3);

    pub(super) fn new(validator: Arc<ValidatorProgram>) -> Self {
        Self {
            validator,
            too_many_bytes: AtomicUsize::new(usize::MAX),
        }
    }
}

impl Validator for HastyValidator {
    fn objection(&self, input: &mut dyn Read) -> Result<Option<Diagnostic>> {
        let (program, mut bytes) = (&self.validator.0, Vec::new());
        input.read_to_end(&mut bytes).trying_to("read the input")?;
        if bytes.len() < self.too_many_bytes.load(Ordering::Relaxed) {
            let limits = Limits {
                cpu: Self::PATIENCE,
                ..program.limits
            };
            // To lose an input by a false refusal costs a search less than to confirm them all.
            let run = program.run_sharing_if(&mut &bytes[..], limits, |_| true)?;
            if !matches!(run.ending, Ending::CpuLimit | Ending::WallLimit) {
                return self.validator.objection_in(&run);
            }
            // Inputs of one size differ a little in length. A short one was slow for its values.
            let bytes = (bytes.len() * 3 / 4).max(MAX_SHARED_INPUT);
            self.too_many_bytes.fetch_min(bytes, Ordering::Relaxed);
        }
        let message = format!("{} takes too long", program.file.title);
        Ok(Some(Diagnostic::error(message)))
    }
}

impl ValidatorProgram {
    /// Any exit code but 42 rejects the input, as in ICPC packages, so a failed `assert` does too.
    fn objection_in(&self, run: &Run) -> Result<Option<Diagnostic>> {
        let Self(program) = self;
        let mut lines = clipped_lines(&run.all_said(), 8);
        let reason = lines
            .pop()
            .map_or(String::new(), |line| format!(": {line}"));
        let message = format!("{} rejects this input{reason}", program.file.title);
        let rejection = lines
            .iter()
            .fold(Diagnostic::error(message), Diagnostic::note);
        match run.ending {
            Ending::Exit(ICPC_ACCEPTED) => Ok(None),
            Ending::Exit(0) => Ok(Some(rejection.note(format!(
                "it exited with code 0; to accept an input it must exit with {ICPC_ACCEPTED}"
            )))),
            Ending::Exit(_) | Ending::Signal(_) => Ok(Some(rejection)),
            _ => Err(Error::spec(program.failure(run))),
        }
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

/// Objects to the inputs that a spec's solution discards.
#[derive(Debug)]
pub(super) struct Discarder(pub LoadedSpec);

impl Validator for Discarder {
    /// Any other way to fail is a fault of the solution, and says nothing of the input.
    fn objection(&self, input: &mut dyn Read) -> Result<Option<Diagnostic>> {
        let Self(spec) = self;
        let limits = spec.manifest().limits.relaxed();
        Ok(match spec.solve(input, Wanted::Output, limits)? {
            Solved::Discarded(error) => error.diagnostics().first().cloned(),
            Solved::Answer(..) | Solved::Overran(_) | Solved::Crashed(_) => None,
        })
    }
}
