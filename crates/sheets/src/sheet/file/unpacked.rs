//! Refusing a zipped workbook that is small on disk but would fill the memory once it is opened.

use std::io::{self, Cursor, Read};

use support::diagnostic::Diagnostic;
use zip::ZipArchive;

use super::{Result, damaged};

const MAX_BYTES: u64 = 256 << 20;

/// Unpacks the archive once, since the sizes that it declares may be false.
pub(super) fn check_size(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<()> {
    let mut room = MAX_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = match part.size() {
            declared if declared > room => declared,
            _ => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?,
        };
        let limit = MAX_BYTES >> 20;
        let message = format!("this workbook unpacks to more than the limit of {limit} MiB");
        room = room.checked_sub(size).ok_or(Diagnostic::error(message))?;
    }
    Ok(())
}
