//! The whole strict check of an input: its format, and then the spec's `validator`.

use std::io::{self, Read};

use super::Spec;
use crate::input::fix::forgiving;
use crate::input::validate::{self, Validator};
use crate::input::{Replay, require_none};
use crate::run::{Ending, ICPC_ACCEPTED, OwnProgram};
use crate::support::cleanup::Scratch;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, ErrorKind, Result};
use crate::support::text::clipped_lines;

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
        self.require_grammar("validate an input")?;
        self.faults_of(input)
    }

    /// The same, but with no grammar only a `validator` can object.
    pub(crate) fn faults_of(&self, input: impl Read) -> Result<Report> {
        let faults = match self
            .read_once(Replay::of_stream(input), |input| self.check_format(input))
        {
            Ok(()) => Vec::new(),
            Err(error) if error.kind() == ErrorKind::InvalidInput => error.diagnostics().to_vec(),
            Err(error) => return Err(error),
        };
        Ok(Report { faults })
    }

    fn check_format(&self, input: &mut dyn Read) -> Result<()> {
        if !self.manifest().has_grammar {
            return io::copy(input, &mut io::sink())
                .map(drop)
                .trying_to("read the input");
        }
        validate::strictly(self.format(), input)
    }

    /// Calls `read`, which must check `input` against the format, and then asks the validator.
    pub(crate) fn read<T>(
        &self,
        input: &mut Replay<'_>,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        let value = read(input)?;
        if let Some(validator) = &self.validator {
            input.rewind()?;
            require_none(Vec::from_iter(validator.objection(input)?))?;
        }
        Ok(value)
    }

    /// The same for an input that nobody reads afterwards, so that only a validator needs a copy.
    pub(crate) fn read_once<T>(
        &self,
        mut input: Replay<'_>,
        read: impl FnOnce(&mut dyn Read) -> Result<T>,
    ) -> Result<T> {
        if self.validator.is_none() {
            input.read_only_once();
        }
        self.read(&mut input, read)
    }

    /// Like `validate`, but faults are an error, and `input` is left at its start.
    pub(crate) fn require_valid(&self, input: &mut Replay<'_>) -> Result<()> {
        self.read(input, |input| self.check_format(input))?;
        input.rewind()
    }

    /// The input, with any slips fixed.
    pub(crate) fn strict_form(&self, input: &mut Replay<'_>) -> Result<Vec<u8>> {
        let take = |input: &mut Replay<'_>| {
            self.require_valid(input)?;
            let mut bytes = Vec::new();
            input.read_to_end(&mut bytes).trying_to("read the input")?;
            Ok(bytes)
        };
        if !self.manifest().has_grammar {
            return take(input);
        }
        forgiving(self.format(), input, |input, _| take(input))
    }
}

#[derive(Debug)]
pub(crate) struct ValidatorProgram(pub OwnProgram);

impl Validator for ValidatorProgram {
    /// As in ICPC packages, any exit code but 42 rejects the input, so a failed `assert` does too.
    fn objection(&self, input: &mut dyn Read) -> Result<Option<Diagnostic>> {
        let Self(program) = self;
        let scratch = Scratch::new()?;
        let run = program.run(&scratch.store("input", input)?, &[])?;

        let said = [run.stdout.trim_ascii(), b"\n", run.stderr.trim_ascii()].concat();
        let mut lines = clipped_lines(said.trim_ascii(), 8);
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
            _ => Err(Error::spec(program.failure(&run))),
        }
    }
}
