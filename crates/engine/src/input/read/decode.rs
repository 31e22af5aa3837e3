//! Takes a byte order mark off the input, and turns the UTF-16 that it may announce into UTF-8.
//!
//! An input is a stream and must be judged byte for byte, so its encoding is never guessed.

use std::io::{self, BufReader, Cursor, Read};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use support::files::announced_encoding;

pub(super) struct Decoded<'a> {
    /// The input as UTF-8, with no byte order mark.
    pub source: Box<dyn Read + 'a>,
    /// What is wrong with its encoding as it was.
    pub fault: Option<&'static str>,
}

pub(super) fn to_utf8(source: &mut dyn Read) -> io::Result<Decoded<'_>> {
    let mut head = Vec::new();
    source.take(3).read_to_end(&mut head)?;
    let marked = announced_encoding(&head).map(|(encoding, _)| encoding);
    let source = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(head).chain(source));
    Ok(match marked {
        None => Decoded {
            source: Box::new(source),
            fault: None,
        },
        Some(encoding) if encoding == UTF_8 => Decoded {
            source: Box::new(source),
            fault: Some("the file starts with a byte order mark (BOM)"),
        },
        Some(_) => Decoded {
            source: Box::new(BufReader::new(Unmended(source))),
            fault: Some("the file is UTF-16, not UTF-8"),
        },
    })
}

/// The decoder mends broken UTF-16 with U+FFFD. This reader turns that into a byte that no format
/// accepts, so that the damage is reported where it is. Its buffer must hold whole characters.
struct Unmended<R>(R);

impl<R: Read> Read for Unmended<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        if let Some(at) = memchr::memmem::find(&buffer[..length], "\u{fffd}".as_bytes()) {
            buffer[at..at + 3].fill(0xFF);
        }
        Ok(length)
    }
}
