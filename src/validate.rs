//! The strict check of an input.

use std::io::Read;

use crate::diagnostic::Diagnostic;
use crate::error::{Error, ErrorKind, Result};
use crate::ledger::Coverage;
use crate::mend::Replay;
use crate::read::{self, Task};
use crate::spec::Spec;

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
    pub fn validate(&self, mut input: impl Read) -> Result<Report, Error> {
        Ok(Report { faults: read::read(self.format(), &mut input, Task::default())?.faults })
    }

    /// Like `validate`, but faults are an error.
    pub(crate) fn require_valid(&self, input: &mut Replay<'_>, wants_coverage: bool) -> Result<Coverage> {
        let outcome = read::read(self.format(), input, Task { wants_coverage, ..Task::default() })?;
        require_none(outcome.faults)?;
        Ok(outcome.coverage)
    }
}

/// An error for these faults, unless there are none.
pub(crate) fn require_none(faults: Vec<Diagnostic>) -> Result<()> {
    if faults.is_empty() { Ok(()) } else { Err(Error::new(ErrorKind::InvalidInput, faults)) }
}
