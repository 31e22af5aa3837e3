//! Takes a byte order mark off the input, and turns UTF-16 into UTF-8.

use std::io::{self, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use crate::support::files::announced_encoding;

/// How many bytes of UTF-16 are decoded at a time.
const CHUNK: usize = 16 << 10;

pub(super) struct Decoded<'a> {
    /// The input as UTF-8, with no byte order mark.
    pub source: Box<dyn Read + 'a>,
    /// What is wrong with its encoding as it was.
    pub fault: Option<&'static str>,
}

pub(super) fn to_utf8(source: &mut dyn Read) -> io::Result<Decoded<'_>> {
    let mut head = Vec::new();
    source.take(4).read_to_end(&mut head)?;
    let Some((encoding, mark_length)) = announced_encoding(&head) else {
        return Ok(Decoded {
            source: Box::new(Cursor::new(head).chain(source)),
            fault: None,
        });
    };
    let rest = Cursor::new(head.split_off(mark_length)).chain(source);
    if encoding == UTF_8 {
        return Ok(Decoded {
            source: Box::new(rest),
            fault: Some("the file starts with a byte order mark (BOM)"),
        });
    }
    let utf16 = Utf16 {
        source: rest,
        decoder: Some(encoding.new_decoder_without_bom_handling()),
        decoded: Cursor::default(),
    };
    Ok(Decoded {
        source: Box::new(utf16),
        fault: Some("the file is UTF-16, not UTF-8"),
    })
}

/// Reads UTF-16 as UTF-8.
struct Utf16<R> {
    source: R,
    /// `None` once the source has ended.
    decoder: Option<Decoder>,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Utf16<R> {
    fn needs_chunk(&self) -> bool {
        let is_used_up = self.decoded.position() == self.decoded.get_ref().len() as u64;
        is_used_up && self.decoder.is_some()
    }

    fn decode_chunk(&mut self) -> io::Result<()> {
        let Some(decoder) = &mut self.decoder else {
            return Ok(());
        };
        let mut raw = Vec::new();
        let mut chunk = self.source.by_ref().take(CHUNK as u64);
        chunk.read_to_end(&mut raw)?;
        let is_last = raw.len() < CHUNK;

        let mut decoded = vec![0; 2 * CHUNK];
        let (result, _, written) =
            decoder.decode_to_utf8_without_replacement(&raw, &mut decoded, is_last);
        decoded.truncate(written);
        let is_broken = result != DecoderResult::InputEmpty;
        if is_broken {
            // No format accepts this byte, so the damage is reported where it is, never replaced.
            decoded.push(0xFF);
        }
        if is_last || is_broken {
            self.decoder = None;
        }
        self.decoded = Cursor::new(decoded);
        Ok(())
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.needs_chunk() {
            self.decode_chunk()?;
        }
        self.decoded.read(buffer)
    }
}
