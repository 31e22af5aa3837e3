//! The whole strict check of an input: its format, and then the spec's `validator`.

use std::io::{self, Read};

use engine::input::fix::forgiving;
use engine::input::read::Detail;
use engine::input::tree::Tree;
use engine::input::validate::{self, Validator};
use engine::input::{Replay, parse, require_none};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, ErrorKind, Result};
use support::text::clipped_lines;

use super::LoadedSpec;
use crate::{Ending, ICPC_ACCEPTED, OwnProgram};

impl LoadedSpec {
    /// The faults of `input`. With no grammar, only a `validator` can find one.
    pub fn faults_of(&self, input: impl Read) -> Result<Vec<Diagnostic>> {
        match self.read_once(Replay::of_stream(input), |input| self.check_format(input)) {
            Ok(()) => Ok(Vec::new()),
            Err(error) if error.kind() == ErrorKind::InvalidInput => {
                Ok(error.diagnostics().to_vec())
            }
            Err(error) => Err(error),
        }
    }

    /// The tree of `input`, which must be valid to the byte.
    pub fn tree(&self, input: Replay<'_>) -> Result<Tree, Error> {
        self.require_grammar("parse an input")?;
        self.read_once(input, |input| {
            parse::tree(self.format(), input, Detail::EveryRule)
        })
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
    pub fn read<T>(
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
    pub fn read_once<T>(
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
    pub fn strict_form(&self, input: &mut Replay<'_>) -> Result<Vec<u8>> {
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
pub struct ValidatorProgram(pub OwnProgram);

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
