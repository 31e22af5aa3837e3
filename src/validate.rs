//! The strict check of an input.

use std::io::Read;

use crate::cleanup::Scratch;
use crate::diagnostic::Diagnostic;
use crate::error::{Attempt, Error, ErrorKind, Result};
use crate::ledger::Coverage;
use crate::mend::{Replay, forgiving};
use crate::read::{self, Task};
use crate::run::Ending;
use crate::spec::{ICPC_ACCEPTED, OwnProgram, Spec};
use crate::text::clipped_lines;

/// What [`Spec::validate`] found.
#[derive(Clone, Debug)]
#[must_use = "an input may be invalid"]
pub struct Report {
    faults: Vec<Diagnostic>,
}

impl Report {
    /// Whether the input is right to the byte.
    pub fn is_valid(&self) -> bool {
        self.faults.is_empty()
    }

    /// Up to 20 faults, in the order of the input.
    pub fn faults(&self) -> &[Diagnostic] {
        &self.faults
    }
}

impl Spec {
    /// Checks `input` strictly, as a stream. An invalid input is a [`Report`] with faults; an error
    /// means that it could not be checked.
    ///
    /// If the spec has a `validator`, this runs that program on an input that is otherwise valid.
    pub fn validate(&self, input: impl Read) -> Result<Report, Error> {
        match self.require_valid_once(Replay::of_stream(input), false) {
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                Ok(Report { faults: error.diagnostics().to_vec() })
            }
            outcome => outcome.map(|_| Report { faults: Vec::new() }),
        }
    }

    /// For an input that nobody reads afterwards, so that only a validator needs a copy of it.
    pub(crate) fn require_valid_once(&self, mut input: Replay<'_>, wants_coverage: bool) -> Result<Coverage> {
        if self.manifest.validator.is_none() {
            input.read_only_once();
        }
        self.require_valid(&mut input, wants_coverage)
    }

    /// Like `validate`, but faults are an error.
    pub(crate) fn require_valid(&self, input: &mut Replay<'_>, wants_coverage: bool) -> Result<Coverage> {
        let outcome = read::read(self.format(), input, Task { wants_coverage, ..Task::default() })?;
        require_none(outcome.faults)?;
        if let Some(validator) = &self.manifest.validator {
            input.rewind()?;
            self.ask_validator(validator, input)?;
        }
        Ok(outcome.coverage)
    }

    /// The input, with any slips mended.
    pub(crate) fn strict_form(&self, input: &mut Replay<'_>) -> Result<Vec<u8>> {
        let whole = |input: &mut Replay<'_>| {
            self.require_valid(input, false)?;
            input.rewind()?;
            let mut bytes = Vec::new();
            input.read_to_end(&mut bytes).trying_to("read the input").map(|_| bytes)
        };
        Ok(forgiving(self.format(), input, whole)?.0)
    }

    /// As in ICPC packages, any exit code but 42 rejects the input, so a failed `assert` does too.
    fn ask_validator(&self, validator: &OwnProgram, input: impl Read) -> Result<()> {
        let scratch = Scratch::new()?;
        let run = validator.run(self, &scratch.store("input", input)?, &[])?;
        let said = [run.stdout.trim_ascii(), b"\n", run.stderr.trim_ascii()].concat();
        let mut lines = clipped_lines(said.trim_ascii(), 8);
        let reason = lines.pop().map_or(String::new(), |line| format!(": {line}"));
        let rejection = lines
            .iter()
            .fold(Diagnostic::error(format!("{} rejects this input{reason}", validator.title)), Diagnostic::note);
        match run.ending {
            Ending::Exit(ICPC_ACCEPTED) => Ok(()),
            Ending::Exit(0) => require_none(vec![
                rejection.note(format!("it exited with code 0; to accept an input it must exit with {ICPC_ACCEPTED}")),
            ]),
            Ending::Exit(_) | Ending::Signal(_) => require_none(vec![rejection]),
            _ => Err(Error::spec(validator.failure(self, &run))),
        }
    }
}

/// An error for these faults, unless there are none.
pub(crate) fn require_none(faults: Vec<Diagnostic>) -> Result<()> {
    if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::InvalidInput, faults)) }
}
