//! A sliding window over the input, which knows the line and column of its cursor.
//!
//! Failures are sticky: after one the input seems to end, and [`Input::finish`] tells why. That
//! keeps error handling out of every comparison of a byte.

use std::io::{self, Read, Write};

use support::diagnostic::{EXCERPT_BYTES, Snippet};
use support::text::{first_char, is_continuation};

use super::fit::Memo;
use super::line_ends::{CarriageReturn, LineEndConverter};
use crate::input::constraints::Location;
use crate::spec::format::{END, Format, NodeId, ROOT, Symbol};

/// How many bytes are read at a time.
const CHUNK: usize = 64 << 10;
/// See [`Input::with_padding`].
pub(super) const PADDING: usize = 64;
/// How far back the reader may look to explain a fault.
pub(super) const LOOKBEHIND: u64 = 4 << 10;
/// How far ahead the reader may look to choose between alternatives.
const LOOKAHEAD: u64 = 8 << 20;
/// Matching may take this many steps, and then a number for each byte that grows with the grammar.
const FREE_STEPS: u64 = 4_000_000;

/// Why the input could not be read to its end.
pub(super) enum Abort {
    Read(io::Error),
    Write(io::Error),
    /// The grammar asks too much of the reader at this node.
    Limit {
        node: NodeId,
        reason: String,
    },
}

/// The strict form of the input, as it is being written.
struct FixedCopy<'a> {
    out: &'a mut dyn Write,
    /// The offset in the input that it has been written up to.
    written: u64,
}

pub(super) struct Input<'a> {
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
    /// In characters from the start of the input.
    line_start: u64,
    /// How many of the bytes so far continue a character.
    continuations: u64,

    /// False if the grammar itself reads `\r`.
    converts_line_ends: bool,
    line_ends: LineEndConverter,
    pub carriage_return: Option<CarriageReturn>,
    /// Whether everything is on one line, as when it is pasted from a web page.
    pub is_one_line: bool,

    fixed: Option<FixedCopy<'a>>,
    abort: Option<Abort>,
    /// The node being matched ahead, to be blamed if that goes too far.
    pub matching: NodeId,
    pub memo: Memo,
    steps: u64,
    steps_per_byte: u64,
}

impl<'a> Input<'a> {
    pub(super) fn new(
        source: Box<dyn Read + 'a>,
        fixed: Option<&'a mut dyn Write>,
        chunk: Option<usize>,
        format: &Format,
    ) -> Self {
        let mut input = Self {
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
            converts_line_ends: !format.reads_carriage_return,
            line_ends: LineEndConverter::default(),
            carriage_return: None,
            is_one_line: false,
            fixed: fixed.map(|out| FixedCopy { out, written: 0 }),
            abort: None,
            matching: ROOT,
            memo: Memo::default(),
            steps: 0,
            steps_per_byte: 64 + format.nodes.len() as u64,
        };
        input.is_one_line = input.has_one_line();
        input
    }

    /// The offset of the oldest byte that is still in the buffer.
    pub(super) fn base(&self) -> u64 {
        self.base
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

    /// The byte at `offset`, which is no further back than [`LOOKBEHIND`].
    #[inline]
    pub(super) fn at(&mut self, offset: u64) -> Symbol {
        match self.buffer.get((offset - self.base) as usize) {
            Some(&byte) => byte.into(),
            None => self.fill_to(offset),
        }
    }

    #[inline]
    pub(super) fn next(&mut self) -> Symbol {
        self.at(self.offset())
    }

    /// Bytes that have been looked at.
    #[inline]
    pub(super) fn slice(&self, start: u64, end: u64) -> &[u8] {
        &self.buffer[(start - self.base) as usize..(end - self.base) as usize]
    }

    /// What the buffer holds from `offset` on.
    #[inline]
    pub(super) fn buffered(&self, offset: u64) -> &[u8] {
        let start = (offset - self.base) as usize;
        self.buffer.get(start..).unwrap_or_default()
    }

    /// The same, cut to `most` bytes.
    #[inline]
    pub(super) fn buffered_at_most(&self, offset: u64, most: u64) -> &[u8] {
        let bytes = self.buffered(offset);
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        &bytes[..bytes.len().min(most)]
    }

    /// Up to `length` bytes from `offset`, fewer only at the end of the input.
    pub(super) fn peek(&mut self, offset: u64, length: usize) -> &[u8] {
        self.at(offset + length as u64);
        self.buffered_at_most(offset, length as u64)
    }

    /// The character at `offset`, unless the input ends or is not UTF-8 there.
    #[inline]
    pub(super) fn char_at(&mut self, offset: u64) -> Option<char> {
        first_char(self.peek(offset, 4))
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

    /// Calls `read` with what is buffered from the cursor on, followed by [`PADDING`] bytes that no
    /// text has. Those let it load many bytes at once, wherever it is.
    #[inline]
    pub(super) fn with_padding<T>(&mut self, read: impl FnOnce(&[u8]) -> T) -> T {
        self.buffer.extend_from_slice(&[0xFF; PADDING]);
        let outcome = read(&self.buffer[self.cursor..]);
        self.buffer.truncate(self.buffer.len() - PADDING);
        outcome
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
        self.abort.is_none() && self.carriage_return.is_none()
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
            self.give_up(Abort::Write(cause));
        }
    }

    /// Counts steps of matching; false once there have been too many.
    #[inline]
    pub(super) fn spend(&mut self, steps: u64) -> bool {
        self.steps += steps;
        if self.steps > FREE_STEPS + self.steps_per_byte * self.buffer_end() {
            self.exceed_limit("backtracks too much");
        }
        self.abort.is_none()
    }

    #[cold]
    pub(super) fn exceed_limit(&mut self, problem: &str) {
        let line = self.line;
        self.give_up(Abort::Limit {
            node: self.matching,
            reason: format!("the grammar {problem} here, at line {line} of the input"),
        });
    }

    #[cold]
    fn give_up(&mut self, abort: Abort) {
        self.abort.get_or_insert(abort);
        self.has_ended = true;
    }

    /// Completes the strict form, and tells of any failure.
    pub(super) fn finish(&mut self) -> Option<Abort> {
        self.write_fixed(b"");
        self.abort.take()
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
        match self.buffered(offset).first() {
            Some(&byte) => byte.into(),
            None => END,
        }
    }

    /// Always a whole chunk, so that nothing depends on how the source splits its reads.
    fn read_chunk(&mut self) {
        let start = self.buffer.len();
        let mut chunk = self.source.by_ref().take(self.chunk as u64);
        match chunk.read_to_end(&mut self.buffer) {
            Ok(count) => self.has_ended = count < self.chunk,
            Err(cause) => self.give_up(Abort::Read(cause)),
        }
        if self.converts_line_ends {
            self.convert_line_ends(start);
        }
    }

    fn drop_old_bytes(&mut self) {
        let oldest_in_use = self.hold.unwrap_or(u64::MAX).min(self.offset());
        let needed_from = oldest_in_use.saturating_sub(LOOKBEHIND + 2 * EXCERPT_BYTES as u64);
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
            _ if self.line_ends.is_after_carriage_return => start,
            Some(first) => first,
            None => return,
        };
        let has_crlf = self.line_ends.convert(&mut self.buffer, from);
        if let Some(first) = &mut self.carriage_return {
            first.is_before_line_feed |= has_crlf;
        }
    }
}
