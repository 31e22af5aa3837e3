//! Takes a byte order mark off the input, and turns UTF-16 into UTF-8.

use std::io::{self, Cursor, Read};

use encoding_rs::{Decoder, DecoderResult, UTF_8};

use crate::support::files::announced_encoding;

/// The input as UTF-8 with no mark, and what is wrong with it as it was.
pub(super) fn to_utf8<'a>(
    source: &'a mut dyn Read,
) -> io::Result<(Box<dyn Read + 'a>, Option<&'static str>)> {
    let mut head = Vec::new();
    source.take(4).read_to_end(&mut head)?;
    let Some((encoding, location)) = announced_encoding(&head) else {
        return Ok((Box::new(Cursor::new(head).chain(source)), None));
    };
    let rest = Cursor::new(head.split_off(location)).chain(source);
    if encoding == UTF_8 {
        return Ok((
            Box::new(rest),
            Some("the file starts with a byte order mark (BOM)"),
        ));
    }
    let decoder = Some(encoding.new_decoder_without_bom_handling());
    Ok((
        Box::new(Utf16 {
            source: rest,
            decoder,
            decoded: Cursor::default(),
        }),
        Some("the file is UTF-16, not UTF-8"),
    ))
}

struct Utf16<R> {
    source: R,
    /// `None` once the source has ended.
    decoder: Option<Decoder>,
    decoded: Cursor<Vec<u8>>,
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const CHUNK: usize = 16 << 10;
        while self.decoded.position() == self.decoded.get_ref().len() as u64 {
            let Some(decoder) = &mut self.decoder else {
                break;
            };
            let (mut raw, mut decoded) = (Vec::new(), vec![0; 2 * CHUNK]);
            let is_last = self
                .source
                .by_ref()
                .take(CHUNK as u64)
                .read_to_end(&mut raw)?
                < CHUNK;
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
        }
        self.decoded.read(buffer)
    }
}
