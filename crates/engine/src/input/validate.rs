//! The strict check of an input against a format.

use std::io::Read;

use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};

use super::constraints::Coverage;
use super::read::{self, Task};
use crate::spec::format::Format;

/// A spec's `validator` program, as seen from code that runs none itself.
pub trait Validator: Send + Sync + std::fmt::Debug + std::panic::RefUnwindSafe {
    /// Why it rejects an input that the grammar and the keys accept, if it does.
    fn objection(&self, input: &mut dyn Read) -> Result<Option<Diagnostic>>;
}

/// Checks `input`, and gives an error with its faults if it has any.
pub fn strictly(format: &Format, input: &mut dyn Read) -> Result<()> {
    require_none(read::read(format, input, Task::default())?.faults)
}

/// Checks `input` as [`strictly`] does, and tells how near a valid one comes to each bound.
pub fn coverage(format: &Format, input: &mut dyn Read) -> Result<Coverage> {
    let task = Task {
        wants_coverage: true,
        ..Task::default()
    };
    let outcome = read::read(format, input, task)?;
    require_none(outcome.faults)?;
    Ok(outcome.coverage)
}

/// The first thing that its format finds wrong with `input`.
pub(crate) fn first_fault(format: &Format, mut input: &[u8]) -> Result<Option<Diagnostic>> {
    let faults = read::read(format, &mut input, Task::default())?.faults;
    Ok(faults.into_iter().next())
}

/// Makes an error of these faults, unless there are none.
pub fn require_none(faults: Vec<Diagnostic>) -> Result<()> {
    if faults.is_empty() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::InvalidInput, faults))
}
