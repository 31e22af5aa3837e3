//! A sliding window over the input, which knows the line and column of its cursor.
//!
//! Failures are sticky: after one the input seems to end, and [`Input::finish`] tells why. That
//! keeps error handling out of every comparison of a byte.

use std::io::{self, Read, Write};

use crate::input::constraints::Location;
use crate::spec::format::{END, Format, NodeId, ROOT, Symbol};
use crate::support::diagnostic::{EXCERPT_BYTES, Snippet};
use crate::support::text::is_continuation;

const CHUNK: usize = 64 << 10;
/// How far back the reader may look to explain a fault.
pub(super) const LOOKBEHIND: u64 = 4 << 10;
/// How far ahead the reader may look to choose between alternatives.
const LOOKAHEAD: u64 = 8 << 20;
/// Matching may take this many steps, and then a number for each byte that grows with the grammar.
const FREE_STEPS: u64 = 4_000_000;

pub(super) enum Abort {
    Read(io::Error),
    Write(io::Error),
    /// The grammar asks too much of the reader at this node.
    Limit(NodeId, String),
}

/// The first line that ends in `\r`.
pub(super) struct CarriageReturn {
    pub location: Location,
    pub snippet: Snippet,
    pub is_before_line_feed: bool,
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

    converts_line_ends: bool,
    ended_in_carriage_return: bool,
    pub carriage_return: Option<CarriageReturn>,
    /// Whether everything is on one line, as when it is pasted from a web page.
    pub is_one_line: bool,

    /// Where the strict form goes, and the offset that it has been written up to.
    fixed: Option<(&'a mut dyn Write, u64)>,
    abort: Option<Abort>,
    /// The node being matched ahead, to be blamed if that goes too far.
    pub matching: NodeId,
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
            ended_in_carriage_return: false,
            carriage_return: None,
            is_one_line: false,
            fixed: fixed.map(|fixed| (fixed, 0)),
            abort: None,
            matching: ROOT,
            steps: 0,
            steps_per_byte: 64 + format.nodes.len() as u64,
        };
        input.is_one_line = input.has_one_line();
        input
    }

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

    /// The mark of a place in the buffer at or after the cursor.
    pub(super) fn location_at(&self, offset: u64) -> Location {
        let between = self.slice(self.offset(), offset);
        let on_last_line = between
            .rsplit(|&byte| byte == b'\n')
            .next()
            .unwrap_or_default();
        let characters = on_last_line
            .iter()
            .filter(|&&byte| !is_continuation(byte))
            .count() as u64;
        let lines = memchr::memchr_iter(b'\n', between).count() as u64;
        Location {
            offset,
            line: self.line + lines,
            column: characters
                + if lines == 0 {
                    self.location().column
                } else {
                    1
                },
        }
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
        self.buffer
            .get((offset - self.base) as usize..)
            .unwrap_or_default()
    }

    /// Up to `length` bytes from `offset`, fewer only at the end of the input.
    pub(super) fn peek(&mut self, offset: u64, length: usize) -> &[u8] {
        self.at(offset + length as u64);
        let bytes = self.buffered(offset);
        &bytes[..length.min(bytes.len())]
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
        if let Some((_, written)) = &mut self.fixed {
            *written = offset;
        }
    }

    /// Copies everything before the cursor to the strict form, and then `more`.
    fn write_fixed(&mut self, more: &[u8]) {
        let offset = self.offset();
        let Some((out, written)) = &mut self.fixed else {
            return;
        };
        let unwritten =
            &self.buffer[(std::mem::replace(written, offset) - self.base) as usize..self.cursor];
        if let Err(cause) = out.write_all(unwritten).and_then(|()| out.write_all(more)) {
            self.give_up(Abort::Write(cause));
        }
    }

    /// The line around a place, if that is still in the buffer.
    pub(super) fn snippet(&mut self, start: u64, end: u64) -> Option<Snippet> {
        let end = if end > start {
            end
        } else {
            start + self.word_if_held(start)?.len() as u64
        };
        self.at(start.max(self.base) + 3 * EXCERPT_BYTES as u64);
        let is_held = self.base == 0 || start > self.base + EXCERPT_BYTES as u64;
        is_held.then(|| {
            Snippet::new(
                &self.buffer,
                (start - self.base) as usize..(end - self.base) as usize,
            )
        })
    }

    fn word_if_held(&mut self, offset: u64) -> Option<Vec<u8>> {
        self.at(offset.max(self.base) + EXCERPT_BYTES as u64);
        (offset >= self.base).then(|| {
            self.buffered(offset)
                .iter()
                .copied()
                .take(EXCERPT_BYTES)
                .take_while(|byte| !byte.is_ascii_whitespace())
                .collect()
        })
    }

    /// Counts steps of matching; false once there have been too many.
    #[inline]
    pub(super) fn spend(&mut self, steps: u64) -> bool {
        self.steps += steps;
        if self.steps > FREE_STEPS + self.steps_per_byte * (self.base + self.buffer.len() as u64) {
            self.give_up(Abort::Limit(
                self.matching,
                format!(
                    "the grammar backtracks too much here, at line {} of the input",
                    self.line
                ),
            ));
        }
        self.abort.is_none()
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

    #[cold]
    fn fill_to(&mut self, offset: u64) -> Symbol {
        if offset.saturating_sub(self.offset()) > LOOKAHEAD && !self.has_ended {
            let reason = format!(
                "the grammar must look more than {} MiB ahead here, at line {} of the input",
                LOOKAHEAD >> 20,
                self.line
            );
            self.give_up(Abort::Limit(self.matching, reason));
        }
        while !self.has_ended && offset >= self.base + self.buffer.len() as u64 {
            self.drop_old_bytes();
            // Always a whole chunk, so that nothing depends on how the source splits its reads.
            let filled = self.buffer.len();
            match self
                .source
                .by_ref()
                .take(self.chunk as u64)
                .read_to_end(&mut self.buffer)
            {
                Ok(count) => self.has_ended = count < self.chunk,
                Err(cause) => self.give_up(Abort::Read(cause)),
            }
            if self.converts_line_ends {
                self.convert_line_ends(filled);
            }
        }
        self.buffered(offset)
            .first()
            .map_or(END, |&byte| byte.into())
    }

    fn drop_old_bytes(&mut self) {
        let needed_from = self
            .hold
            .unwrap_or(u64::MAX)
            .min(self.offset())
            .saturating_sub(LOOKBEHIND + 2 * EXCERPT_BYTES as u64);
        let old = needed_from.saturating_sub(self.base) as usize;
        // Moving what remains must not cost more than reading it did.
        if old >= self.buffer.len() / 2 {
            self.write_fixed(b"");
            self.buffer.drain(..old);
            (self.base, self.cursor) = (self.base + old as u64, self.cursor - old);
        }
    }

    /// Turns CRLF and CR into LF in the buffer from `start` on.
    fn convert_line_ends(&mut self, start: usize) {
        let first = memchr::memchr(b'\r', &self.buffer[start..]).map(|at| start + at);
        if let Some(at) = first.filter(|_| self.carriage_return.is_none()) {
            let (location, snippet) = (
                self.location_at(self.base + at as u64),
                Snippet::new(&self.buffer[..=at], at..at + 1),
            );
            self.carriage_return = Some(CarriageReturn {
                location,
                snippet,
                is_before_line_feed: false,
            });
        }
        let Some(from) = self.ended_in_carriage_return.then_some(start).or(first) else {
            return;
        };
        let (mut kept, mut has_pair) = (from, false);
        for at in from..self.buffer.len() {
            let byte = self.buffer[at];
            let completes_pair =
                std::mem::replace(&mut self.ended_in_carriage_return, byte == b'\r')
                    && byte == b'\n';
            self.buffer[kept] = if byte == b'\r' { b'\n' } else { byte };
            kept += usize::from(!completes_pair);
            has_pair |= completes_pair;
        }
        self.buffer.truncate(kept);
        self.carriage_return
            .iter_mut()
            .for_each(|first| first.is_before_line_feed |= has_pair);
    }
}
