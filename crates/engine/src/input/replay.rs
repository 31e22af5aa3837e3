//! Reading an input twice, even from a pipe.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use support::error::{Attempt, Error, Result};
use tempfile::SpooledTempFile;

/// A copy larger than this goes to an unnamed temporary file.
pub(super) const SPOOL_BYTES: usize = 1 << 20;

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
        match self {
            Self::File { file, .. } => file.read(buffer),
            Self::Stream { source, copy } => read_and_copy(source, copy, buffer),
        }
    }
}

/// Reads what is left of `copy`, and after that from `source`, adding to the copy.
fn read_and_copy(
    source: &mut dyn Read,
    copy: &mut io::Result<SpooledTempFile>,
    buffer: &mut [u8],
) -> io::Result<usize> {
    let Ok(spool) = copy else {
        return source.read(buffer);
    };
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
