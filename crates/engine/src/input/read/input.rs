//! A sliding window over the input, which knows the line and column of its cursor.
//!
//! The window holds UTF-8 with LF line ends, whatever the file has: a byte order mark is taken
//! off, the UTF-16 that it may announce is decoded, and CRLF and CR become LF. Each of those is
//! noted as a slip. An input must be judged byte for byte, so its encoding is never guessed.
//!
//! When slips are being fixed, what the cursor has passed is copied out as the window moves on.
//!
//! Failures are sticky: after one the input seems to end, and [`Input::finish`] tells why. That
//! keeps error handling out of every comparison of a byte.

use std::io::{self, BufReader, Cursor, Read, Write};

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use support::diagnostic::{EXCERPT_BYTES, Snippet};
use support::error::{Error, Result};
use support::files::announced_encoding;
use support::text::is_continuation;

use super::bytes::Bytes;
use super::matcher::{Matchable, RecursionMemo};
use crate::input::constraints::{Location, Span};
use crate::spec::format::{END, Format, NodeId, ROOT, Symbol};

/// How many bytes are read at a time.
const CHUNK: usize = 128 << 10;
/// How many bytes [`Input::with_padding`] adds.
pub(super) const PADDING: usize = 64;
/// How far back the reader may look to explain a fault.
pub(super) const LOOKBEHIND: u64 = 4 << 10;
/// How far ahead the reader may look to choose between alternatives.
const LOOKAHEAD: u64 = 8 << 20;
/// Matching may take this many steps, and then a number for each byte that grows with the grammar.
const FREE_STEPS: u64 = 4_000_000;
/// An input on one line that is longer than this was not pasted from a web page.
const MAX_PASTED: u64 = 1 << 20;
const EXCERPT: u64 = EXCERPT_BYTES as u64;

const LIMIT_ADVICE: &str = "begin alternatives with different keywords, and guard a list's end \
    with a lookahead such as `!end`";

/// The strict form of the input, as it is being written.
struct FixedCopy<'a> {
    out: &'a mut dyn Write,
    /// The offset in the input that it has been written up to.
    written: u64,
}

/// The first line that ends in `\r`.
pub(super) struct CarriageReturn {
    pub location: Location,
    pub snippet: Snippet,
    /// Whether any line ends in CRLF.
    pub is_before_line_feed: bool,
}

pub(super) struct Input<'a> {
    format: &'a Format,
    source: Box<dyn Read + 'a>,
    chunk: usize,
    has_ended: bool,
    buffer: Vec<u8>,
    /// The offset in the input of the buffer's first byte.
    base: u64,
    /// The cursor, within the buffer.
    cursor: usize,
    /// An offset that must stay in the buffer.
    pub hold: Option<u64>,

    line: u64,
    /// Where the line starts, in characters from the start of the input.
    line_start: u64,
    /// How many of the bytes so far continue a character.
    continuations: u64,

    /// Whether the last byte read was `\r`. Its `\n` may come with the next chunk.
    is_after_carriage_return: bool,
    pub carriage_return: Option<CarriageReturn>,
    is_one_line: bool,

    fixed: Option<FixedCopy<'a>>,
    /// Why the input could not be read to its end.
    failure: Option<Error>,
    /// The node being matched ahead, to be blamed if that goes too far.
    pub matching: NodeId,
    memo: RecursionMemo,
    steps: u64,
    steps_per_byte: u64,
}

impl<'a> Input<'a> {
    pub(super) fn new(
        source: Box<dyn Read + 'a>,
        fixed: Option<&'a mut dyn Write>,
        chunk: Option<usize>,
        format: &'a Format,
    ) -> Self {
        let mut input = Self {
            format,
            source,
            chunk: chunk.unwrap_or(CHUNK),
            has_ended: false,
            buffer: Vec::new(),
            base: 0,
            cursor: 0,
            hold: None,
            line: 1,
            line_start: 0,
            continuations: 0,
            is_after_carriage_return: false,
            carriage_return: None,
            is_one_line: false,
            fixed: fixed.map(|out| FixedCopy { out, written: 0 }),
            failure: None,
            matching: ROOT,
            memo: RecursionMemo::default(),
            steps: 0,
            steps_per_byte: 64 + format.nodes.len() as u64,
        };
        input.is_one_line = input.has_one_line();
        input
    }

    /// Whether only one line has anything on it.
    fn has_one_line(&mut self) -> bool {
        let mut at = self.after_surplus(0);
        while !self.is_line_end(at) {
            if at > MAX_PASTED {
                return false;
            }
            let rest = self.buffered(at);
            at += memchr::memchr(b'\n', rest).unwrap_or(rest.len()) as u64;
        }
        if self.at(at) == END {
            return true;
        }
        let next = self.after_surplus(at + 1);
        self.at(next) == END
    }

    /// The offset of the cursor.
    #[inline]
    pub(super) fn offset(&self) -> u64 {
        self.base + self.cursor as u64
    }

    /// How many characters lie before the cursor.
    #[inline]
    pub(super) fn characters(&self) -> u64 {
        self.offset() - self.continuations
    }

    #[inline]
    pub(super) fn location(&self) -> Location {
        Location {
            offset: self.offset(),
            line: self.line,
            column: self.characters() - self.line_start + 1,
        }
    }

    /// The location of an offset in the buffer at or after the cursor.
    pub(super) fn location_at(&self, offset: u64) -> Location {
        let mut location = self.location();
        for &byte in self.slice(location.offset, offset) {
            if byte == b'\n' {
                location.line += 1;
                location.column = 1;
            } else if !is_continuation(byte) {
                location.column += 1;
            }
        }
        location.offset = offset;
        location
    }

    #[inline]
    pub(super) fn next(&mut self) -> Symbol {
        self.at(self.offset())
    }

    /// The bytes between two offsets, which must have been looked at.
    #[inline]
    pub(super) fn slice(&self, start: u64, end: u64) -> &[u8] {
        &self.buffer[(start - self.base) as usize..(end - self.base) as usize]
    }

    /// Up to `length` bytes from `offset`, fewer only at the end of the input.
    pub(super) fn peek(&mut self, offset: u64, length: usize) -> &[u8] {
        self.at(offset + length as u64);
        self.buffered_at_most(offset, length as u64)
    }

    /// The line around `span`, if that is still in the buffer.
    pub(super) fn snippet(&mut self, span: Span) -> Option<Snippet> {
        let start = span.start.offset;
        let end = if span.end > start {
            span.end
        } else {
            start + self.word_length(start)?
        };
        // Brings what is shown after the span into the buffer.
        self.at(start.max(self.base) + 3 * EXCERPT);
        let base = self.base;
        if base > 0 && start <= base + EXCERPT {
            return None;
        }
        let underlined = (start - base) as usize..(end - base) as usize;
        Some(Snippet::new(self.buffered(base), underlined))
    }

    /// The length of the word at `start`, if that is still in the buffer.
    fn word_length(&mut self, start: u64) -> Option<u64> {
        self.at(start.max(self.base) + EXCERPT);
        if start < self.base {
            return None;
        }
        let bytes = self.buffered_at_most(start, EXCERPT);
        let gap = bytes.iter().position(u8::is_ascii_whitespace);
        Some(gap.unwrap_or(bytes.len()) as u64)
    }

    /// Calls `read` with what is buffered from the cursor on, followed by [`PADDING`] bytes that no
    /// text has. Those let it load many bytes at once, wherever it is.
    #[inline]
    pub(super) fn with_padding<T>(&mut self, read: impl FnOnce(&[u8]) -> T) -> T {
        self.buffer.extend_from_slice(&[0xFF; PADDING]);
        let outcome = read(&self.buffer[self.cursor..]);
        self.buffer.truncate(self.buffer.len() - PADDING);
        outcome
    }

    /// Moves over bytes that are known to be ASCII, with no line end.
    #[inline]
    pub(super) fn advance_in_line(&mut self, bytes: usize) {
        self.cursor += bytes;
    }

    /// Moves over `lines` whole lines of ASCII.
    #[inline]
    pub(super) fn advance_lines(&mut self, bytes: usize, lines: u64) {
        self.cursor += bytes;
        self.line += lines;
        self.line_start = self.characters();
    }

    /// Moves over so many bytes, of which so many are line ends.
    #[inline]
    pub(super) fn advance_over(&mut self, bytes: usize, lines: u64) {
        let passed = &self.buffer[self.cursor..][..bytes];
        if !passed.is_ascii() {
            return self.advance_to(self.offset() + bytes as u64);
        }
        if lines == 0 {
            return self.advance_in_line(bytes);
        }
        let in_last_line =
            memchr::memrchr(b'\n', passed).map_or(0, |line_end| bytes - line_end - 1);
        self.advance_lines(bytes - in_last_line, lines);
        self.advance_in_line(in_last_line);
    }

    /// Moves over any bytes that have been looked at.
    #[inline]
    pub(super) fn advance_to(&mut self, offset: u64) {
        while self.offset() < offset {
            match self.buffer[self.cursor] {
                b'\n' => self.advance_lines(1, 1),
                byte => {
                    self.continuations += u64::from(is_continuation(byte));
                    self.cursor += 1;
                }
            }
        }
    }

    pub(super) fn skip_line(&mut self) {
        while self.next() != END {
            let rest = self.buffered(self.offset());
            match memchr::memchr(b'\n', rest) {
                Some(length) => return self.advance_lines(length + 1, 1),
                None => self.advance_to(self.offset() + rest.len() as u64),
            }
        }
    }

    /// Whether nothing is known to be wrong that is reported only at the end.
    pub(super) fn is_sound(&self) -> bool {
        self.failure.is_none() && self.carriage_return.is_none()
    }

    pub(super) fn is_fixing(&self) -> bool {
        self.fixed.is_some()
    }

    /// Moves to `offset`, and puts `replacement` in the strict form instead of what was passed.
    pub(super) fn replace_to(&mut self, offset: u64, replacement: &[u8]) {
        self.write_fixed(replacement);
        self.advance_to(offset);
        if let Some(fixed) = &mut self.fixed {
            fixed.written = offset;
        }
    }

    /// Copies everything before the cursor to the strict form, and then `more`.
    fn write_fixed(&mut self, more: &[u8]) {
        let offset = self.offset();
        let Some(FixedCopy { out, written }) = &mut self.fixed else {
            return;
        };
        let unwritten = &self.buffer[(*written - self.base) as usize..self.cursor];
        *written = offset;
        if let Err(cause) = out.write_all(unwritten).and_then(|()| out.write_all(more)) {
            self.give_up(|| Error::io("write the mended input", &cause));
        }
    }

    #[cold]
    fn give_up(&mut self, error: impl FnOnce() -> Error) {
        self.failure.get_or_insert_with(error);
        self.has_ended = true;
    }

    /// Completes the strict form, and tells of any failure.
    pub(super) fn finish(&mut self) -> Result<()> {
        self.write_fixed(b"");
        self.failure.take().map_or(Ok(()), Err)
    }

    /// The offset just past the buffer.
    #[inline]
    fn buffer_end(&self) -> u64 {
        self.base + self.buffer.len() as u64
    }

    /// Reads on until the buffer has `offset`, and returns what is there.
    #[cold]
    fn fill_to(&mut self, offset: u64) -> Symbol {
        if offset.saturating_sub(self.offset()) > LOOKAHEAD && !self.has_ended {
            let mebibytes = LOOKAHEAD >> 20;
            self.exceed_limit(&format!("must look more than {mebibytes} MiB ahead"));
        }
        while !self.has_ended && offset >= self.buffer_end() {
            self.drop_old_bytes();
            self.read_chunk();
        }
        let byte = self.buffered(offset).first();
        byte.map_or(END, |&byte| byte.into())
    }

    /// Reads a whole chunk, so that nothing depends on how the source splits its reads.
    fn read_chunk(&mut self) {
        let start = self.buffer.len();
        let mut chunk = self.source.by_ref().take(self.chunk as u64);
        match chunk.read_to_end(&mut self.buffer) {
            Ok(count) => self.has_ended = count < self.chunk,
            Err(cause) => self.give_up(|| Error::io("read the input", &cause)),
        }
        if !self.format.reads_carriage_return {
            self.convert_line_ends(start);
        }
    }

    fn drop_old_bytes(&mut self) {
        let oldest_in_use = self.hold.unwrap_or(u64::MAX).min(self.offset());
        let needed_from = oldest_in_use.saturating_sub(LOOKBEHIND + 2 * EXCERPT);
        let old = needed_from.saturating_sub(self.base) as usize;
        // Moving what remains must not cost more than reading it did.
        if old >= self.buffer.len() / 2 {
            self.write_fixed(b"");
            self.buffer.drain(..old);
            self.base += old as u64;
            self.cursor -= old;
        }
    }

    /// Turns CRLF and CR into LF in the buffer from `start` on, and remembers the first.
    fn convert_line_ends(&mut self, start: usize) {
        let first = memchr::memchr(b'\r', &self.buffer[start..]).map(|at| start + at);
        if let Some(at) = first
            && self.carriage_return.is_none()
        {
            self.carriage_return = Some(CarriageReturn {
                location: self.location_at(self.base + at as u64),
                snippet: Snippet::new(&self.buffer[..=at], at..at + 1),
                is_before_line_feed: false,
            });
        }
        let from = match first {
            _ if self.is_after_carriage_return => start,
            Some(first) => first,
            None => return,
        };
        let mut length = from;
        let mut has_crlf = false;
        for at in from..self.buffer.len() {
            let byte = self.buffer[at];
            let completes_crlf = self.is_after_carriage_return && byte == b'\n';
            self.is_after_carriage_return = byte == b'\r';
            self.buffer[length] = if byte == b'\r' { b'\n' } else { byte };
            length += usize::from(!completes_crlf);
            has_crlf |= completes_crlf;
        }
        self.buffer.truncate(length);
        if let Some(first) = &mut self.carriage_return {
            first.is_before_line_feed |= has_crlf;
        }
    }
}

impl Bytes for Input<'_> {
    /// The byte at `offset`, which is no further back than [`LOOKBEHIND`].
    #[inline]
    fn at(&mut self, offset: u64) -> Symbol {
        match self.buffer.get((offset - self.base) as usize) {
            Some(&byte) => byte.into(),
            None => self.fill_to(offset),
        }
    }

    #[inline]
    fn buffered(&self, offset: u64) -> &[u8] {
        let start = (offset - self.base) as usize;
        self.buffer.get(start..).unwrap_or_default()
    }

    fn is_one_line(&self) -> bool {
        self.is_one_line
    }
}

impl Matchable for Input<'_> {
    #[inline]
    fn spend(&mut self, steps: u64) -> bool {
        self.steps += steps;
        if self.steps > FREE_STEPS + self.steps_per_byte * self.buffer_end() {
            self.exceed_limit("backtracks too much");
        }
        self.failure.is_none()
    }

    #[cold]
    fn exceed_limit(&mut self, problem: &str) {
        let (format, node, line) = (self.format, self.matching, self.line);
        self.give_up(|| {
            let message = format!("the grammar {problem} here, at line {line} of the input");
            let diagnostic = format.grammar.error(&format.nodes[node].span, message);
            Error::spec(diagnostic.note(LIMIT_ADVICE))
        });
    }

    fn memo(&mut self) -> Option<&mut RecursionMemo> {
        self.memo.forget_before(self.base + self.cursor as u64);
        Some(&mut self.memo)
    }
}

/// Gives `source` as UTF-8 with no byte order mark, and what was wrong with its encoding.
pub(super) fn to_utf8(
    source: &mut dyn Read,
) -> io::Result<(Box<dyn Read + '_>, Option<&'static str>)> {
    let mut head = Vec::new();
    source.take(3).read_to_end(&mut head)?;
    let marked = announced_encoding(&head).map(|(encoding, _)| encoding);
    let source = DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(Cursor::new(head).chain(source));
    Ok(match marked {
        None => (Box::new(source), None),
        Some(encoding) if encoding == UTF_8 => {
            let fault = "the file starts with a byte order mark (BOM)";
            (Box::new(source), Some(fault))
        }
        Some(_) => {
            let source = BufReader::new(WithoutReplacements(source));
            (Box::new(source), Some("the file is UTF-16, not UTF-8"))
        }
    })
}

/// Turns the U+FFFD that a decoder gives for broken UTF-16 into bytes that no format accepts, so
/// that the damage is reported where it is. Its buffer must hold whole characters.
struct WithoutReplacements<R>(R);

impl<R: Read> Read for WithoutReplacements<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        if let Some(at) = memchr::memmem::find(&buffer[..length], "\u{fffd}".as_bytes()) {
            buffer[at..at + 3].fill(0xFF);
        }
        Ok(length)
    }
}
