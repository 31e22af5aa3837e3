//! Turning CRLF and CR into LF, a chunk of the input at a time.

use support::diagnostic::Snippet;

use crate::input::constraints::Location;

/// The first line that ends in `\r`.
pub(super) struct CarriageReturn {
    pub location: Location,
    pub snippet: Snippet,
    /// Whether any line ends in CRLF.
    pub is_before_line_feed: bool,
}

#[derive(Default)]
pub(super) struct LineEndConverter {
    /// Whether the last byte was `\r`. Its `\n` may come with the next chunk.
    pub is_after_carriage_return: bool,
}

impl LineEndConverter {
    /// Converts `buffer` from `start` on, and says whether it had a CRLF.
    pub(super) fn convert(&mut self, buffer: &mut Vec<u8>, start: usize) -> bool {
        let mut kept = start;
        let mut has_crlf = false;
        for at in start..buffer.len() {
            let byte = buffer[at];
            let completes_crlf = self.is_after_carriage_return && byte == b'\n';
            self.is_after_carriage_return = byte == b'\r';
            buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!completes_crlf);
            has_crlf |= completes_crlf;
        }
        buffer.truncate(kept);
        has_crlf
    }
}
