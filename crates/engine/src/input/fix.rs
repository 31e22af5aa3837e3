//! Forgiveness: read strictly; failing that, fix the slips and read strictly again.
//!
//! So a valid input is never changed, and nothing that was fixed escapes the strict check. A
//! [`Replay`] lets the input be read twice, even from a pipe.

use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, ErrorKind, Result};
use tempfile::SpooledTempFile;

use super::read::{self, Task};
use super::require_none;
use crate::spec::format::Format;

/// A copy larger than this goes to an unnamed temporary file.
const SPOOL_BYTES: usize = 1 << 20;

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
    let mut respelt = None;
    if let Some(interface) = &format.interface {
        let mut typed = Vec::new();
        input.read_to_end(&mut typed).trying_to("read the input")?;
        let calls = interface.respelt(&typed).map_or(typed, String::into_bytes);
        respelt = Some(io::Cursor::new(calls));
    }
    let input: &mut dyn Read = respelt.as_mut().map_or(input, |calls| calls);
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

/// An input that can be read again from its start.
pub enum Replay<'a> {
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
    pub fn of_stream(source: impl Read + 'a) -> Self {
        Self::Stream {
            source: Box::new(source),
            copy: Ok(SpooledTempFile::new(SPOOL_BYTES)),
        }
    }

    pub fn of_file(mut file: File) -> Self {
        if let Ok(start) = file.stream_position()
            && let Ok(metadata) = file.metadata()
            && metadata.is_file()
        {
            return Self::File { file, start };
        }
        Self::of_stream(file)
    }

    /// Gives up the means to read it again, and so the cost of a copy.
    pub fn read_only_once(&mut self) {
        if let Self::Stream { copy, .. } = self {
            *copy = Err(io::ErrorKind::Unsupported.into());
        }
    }

    pub fn rewind(&mut self) -> Result<()> {
        let rewound = match self {
            Self::File { file, start } => file.seek(SeekFrom::Start(*start)).map(drop),
            Self::Stream { copy, .. } => match copy {
                Ok(copy) => copy.rewind(),
                Err(cause) => return Err(Error::io("keep a temporary copy of the input", cause)),
            },
        };
        rewound.trying_to("read the input again")
    }
}

impl Read for Replay<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let (source, copy) = match self {
            Self::File { file, .. } => return file.read(buffer),
            Self::Stream { source, copy } => (source, copy),
        };
        let Ok(spool) = copy else {
            return source.read(buffer);
        };
        // What is left of the copy comes first. After that the source is read, and added to it.
        let replayed = spool.read(buffer)?;
        if replayed > 0 {
            return Ok(replayed);
        }
        let count = source.read(buffer)?;
        if let Err(cause) = spool.write_all(&buffer[..count]) {
            *copy = Err(cause);
        }
        Ok(count)
    }
}
