//! Forgiveness: read strictly; failing that, mend the slips and read strictly again.
//!
//! So a valid input is never changed, and nothing that was mended escapes the strict check.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use crate::diagnostic::Diagnostic;
use crate::error::{Attempt, Error, ErrorKind, Result};
use crate::format::Format;
use crate::read::{self, Task};
use crate::validate::require_none;

/// A copy larger than this goes to an unnamed temporary file.
const SPOOL_BYTES: usize = 1 << 20;

/// An input that can be read again from its start.
pub(crate) enum Replay<'a> {
    File {
        file: File,
        start: u64,
    },
    /// A pipe is copied as it is read. Failing to copy it matters only if it is read again.
    Stream {
        source: Box<dyn Read + 'a>,
        copy: io::Result<SpooledTempFile>,
    },
}

impl<'a> Replay<'a> {
    pub(crate) fn of_stream(source: impl Read + 'a) -> Self {
        Self::Stream { source: Box::new(source), copy: Ok(SpooledTempFile::new(SPOOL_BYTES)) }
    }

    pub(crate) fn of_file(mut file: File) -> Self {
        match file.stream_position() {
            Ok(start) if file.metadata().is_ok_and(|metadata| metadata.is_file()) => Self::File { file, start },
            _ => Self::of_stream(file),
        }
    }

    /// Gives up the means to read it again, and so the cost of a copy.
    pub(crate) fn read_only_once(&mut self) {
        if let Self::Stream { copy, .. } = self {
            *copy = Err(io::ErrorKind::Unsupported.into());
        }
    }

    pub(crate) fn rewind(&mut self) -> Result<()> {
        match self {
            Self::File { file, start } => {
                file.seek(SeekFrom::Start(*start)).map(drop).trying_to("read the input again")
            }
            Self::Stream { copy: Ok(copy), .. } => copy.rewind().trying_to("read the input again"),
            Self::Stream { copy: Err(cause), .. } => Err(Error::io("keep a temporary copy of the input", cause)),
        }
    }
}

impl Read for Replay<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (source, copy) = match self {
            Self::File { file, .. } => return file.read(buffer),
            Self::Stream { source, copy } => (source, copy),
        };
        if let count @ 1.. = copy.as_mut().map_or(Ok(0), |copy| copy.read(buffer))? {
            return Ok(count);
        }
        let count = source.read(buffer)?;
        if let Ok(Err(cause)) = copy.as_mut().map(|copy| copy.write_all(&buffer[..count])) {
            *copy = Err(cause);
        }
        Ok(count)
    }
}

/// Calls `strictly` on the input, and if it finds that invalid, on its mended form.
///
/// Returns its result, and whether mending was needed. An input that cannot be mended is an error
/// with only the faults that are no slips.
pub(crate) fn forgiving<T>(
    format: &Format,
    input: &mut Replay<'_>,
    mut strictly: impl FnMut(&mut Replay<'_>) -> Result<T>,
) -> Result<(T, bool)> {
    let strict_error = match strictly(input) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => error,
        outcome => return Ok((outcome?, false)),
    };
    input.rewind()?;
    let mut mended = BufWriter::new(SpooledTempFile::new(SPOOL_BYTES));
    require_none(read::read(format, input, Task { mend_into: Some(&mut mended), ..Task::default() })?.faults)?;

    let copy = mended.into_inner().map_err(io::IntoInnerError::into_error).trying_to("write the mended input")?;
    let mut mended = Replay::Stream { source: Box::new(io::empty()), copy: Ok(copy) };
    mended.rewind()?;
    match strictly(&mut mended) {
        // Places in the mended form would mean nothing to the user.
        Err(error)
            if error.kind() == ErrorKind::InvalidInput && error.diagnostics().iter().any(Diagnostic::has_place) =>
        {
            Err(strict_error)
        }
        outcome => Ok((outcome?, true)),
    }
}
