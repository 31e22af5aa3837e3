//! Reading files up to a limit, and decoding text however it was saved.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::MAX_SOURCE_BYTES;
use crate::support::diagnostic::{Diagnostic, Source};
use crate::support::error::{Attempt, Error, ErrorKind, Result};

pub(crate) fn open(path: &Path) -> Result<File> {
    let open_file = || {
        let file = File::open(path)?;
        if file.metadata()?.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        Ok(file)
    };
    open_file().trying_to(format_args!("read {}", path.display()))
}

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).trying_to(format_args!("read {}", path.display()))
}

/// All of `reader`, which is called `name`; an error if that is more than `limit` bytes.
pub(crate) fn read_at_most(reader: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .trying_to(format_args!("read {}", name.display()))?;
    if bytes.len() as u64 > limit {
        let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
        let fault = Diagnostic::error(message).in_file(name.display());
        return Err(Error::new(ErrorKind::Io, [fault]));
    }
    Ok(bytes)
}

pub(crate) fn read_source(path: &Path) -> Result<Source> {
    let bytes = read_at_most(open(path)?, path, MAX_SOURCE_BYTES)?;
    Ok(Source::new(path.display(), &decode(&bytes)))
}

/// The encoding that the first bytes of a file announce, and the length of its byte order mark.
pub(crate) fn announced_encoding(head: &[u8]) -> Option<(&'static Encoding, usize)> {
    if let Some(marked) = Encoding::for_bom(head) {
        return Some(marked);
    }
    // With no mark, UTF-16 shows in the zero halves of its ASCII characters.
    match head {
        [1..=127, 0, 1..=255, 0, ..] | [1..=127, 0] => Some((UTF_16LE, 0)),
        [0, 1..=127, 0, 1..=255, ..] | [0, 1..=127] => Some((UTF_16BE, 0)),
        _ => None,
    }
}

/// Text in the encoding it announces, or else UTF-8, or else Windows-1252.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let (encoding, mark) = match announced_encoding(bytes) {
        Some(announced) => announced,
        None if str::from_utf8(bytes).is_ok() => (UTF_8, 0),
        None => (WINDOWS_1252, 0),
    };
    let (text, _had_errors) = encoding.decode_without_bom_handling(&bytes[mark..]);
    text.into_owned()
}

/// Less the byte order mark and the CRs of a file that was saved on Windows.
pub(crate) fn with_plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let parts = lines.flat_map(|line| {
        line.strip_suffix(b"\r\n")
            .map_or([line, b""], |bare| [bare, b"\n"])
    });
    parts.flatten().copied().collect()
}
