//! Forgiveness: read strictly; failing that, fix the slips and read strictly again.
//!
//! So a valid input is never changed, and nothing that was fixed escapes the strict check.

use std::io::{self, BufWriter};

use support::diagnostic::Diagnostic;
use support::error::{Attempt, ErrorKind, Result};
use tempfile::SpooledTempFile;

use super::read::{self, Task};
use super::replay::SPOOL_BYTES;
use super::{Replay, require_none};
use crate::spec::format::Format;

/// Which form of an input is being read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Original,
    Fixed,
}

/// Calls `strictly` on the input, and if it finds that invalid, on its fixed form.
///
/// An input that cannot be fixed is an error with only the faults that are no slips.
pub fn forgiving<T>(
    format: &Format,
    input: &mut Replay<'_>,
    mut strictly: impl FnMut(&mut Replay<'_>, Form) -> Result<T>,
) -> Result<T> {
    let strict_error = match strictly(input, Form::Original) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => error,
        outcome => return outcome,
    };
    input.rewind()?;
    let error = match strictly(&mut fixed(format, input)?, Form::Fixed) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => error,
        outcome => return outcome,
    };
    // Places in the fixed form would mean nothing to the user.
    let has_places = error.diagnostics().iter().any(Diagnostic::has_place);
    Err(if has_places { strict_error } else { error })
}

fn fixed(format: &Format, input: &mut Replay<'_>) -> Result<Replay<'static>> {
    let mut out = BufWriter::new(SpooledTempFile::new(SPOOL_BYTES));
    let task = Task {
        fix_into: Some(&mut out),
        ..Task::default()
    };
    require_none(read::read(format, input, task)?.faults)?;
    let copy = out.into_inner().map_err(io::IntoInnerError::into_error);
    let copy = copy.trying_to("write the mended input")?;
    let mut fixed = Replay::Stream {
        source: Box::new(io::empty()),
        copy: Ok(copy),
    };
    fixed.rewind()?;
    Ok(fixed)
}
