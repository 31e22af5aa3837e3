//! Reading an input twice, even from a pipe.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use tempfile::SpooledTempFile;

use crate::support::error::{Attempt, Error, Result};

/// A copy larger than this goes to an unnamed temporary file.
pub(super) const SPOOL_BYTES: usize = 1 << 20;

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
        Self::Stream {
            source: Box::new(source),
            copy: Ok(SpooledTempFile::new(SPOOL_BYTES)),
        }
    }

    pub(crate) fn of_file(mut file: File) -> Self {
        match file.stream_position() {
            Ok(start) if file.metadata().is_ok_and(|metadata| metadata.is_file()) => {
                Self::File { file, start }
            }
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
            Self::File { file, start } => file
                .seek(SeekFrom::Start(*start))
                .map(drop)
                .trying_to("read the input again"),
            Self::Stream { copy: Ok(copy), .. } => copy.rewind().trying_to("read the input again"),
            Self::Stream {
                copy: Err(cause), ..
            } => Err(Error::io("keep a temporary copy of the input", cause)),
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
