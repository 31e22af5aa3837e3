//! The white space that people add, drop or mistype, and how to see past it.
//!
//! A *blank* is a space, a tab or a no-break space. A *gap* is a blank or the end of a line.
//! *Surplus* is white space that could go without joining two words or lines.

use super::input::Input;
use crate::spec::format::{END, Format, NodeId, PUNCTUATION, Symbol};

/// A longer stretch of white space is no slip.
const MAX_SURPLUS: u64 = 64 << 10;
/// A longer line was not pasted.
const MAX_PASTED: u64 = 1 << 20;

pub(super) const LINE_FEED: Symbol = b'\n' as Symbol;
pub(super) const SPACE: Symbol = b' ' as Symbol;
const TAB: Symbol = b'\t' as Symbol;
/// The two bytes of a no-break space.
const NO_BREAK_FIRST: Symbol = 0xC2;
const NO_BREAK_SECOND: Symbol = 0xA0;

/// One byte of a literal, with the surroundings that decide what may stand for it.
#[derive(Clone, Copy)]
pub(super) struct LiteralByte<'a> {
    literal: &'a [u8],
    position: usize,
    /// Whether the format has more after it.
    has_more_after: bool,
}

impl<'a> LiteralByte<'a> {
    #[inline]
    pub(super) fn new(format: &Format, node: NodeId, literal: &'a [u8], position: usize) -> Self {
        Self {
            literal,
            position,
            has_more_after: format.has_more_after(node, position),
        }
    }

    fn is_near_punctuation(self) -> bool {
        let from_previous = &self.literal[self.position.saturating_sub(1)..];
        let mut near = from_previous.iter().take(3);
        near.any(|byte| PUNCTUATION.contains(byte))
    }
}

impl Input<'_> {
    /// The end of the blank at `at`, if there is one.
    fn blank(&mut self, at: u64) -> Option<u64> {
        match self.at(at) {
            SPACE | TAB => Some(at + 1),
            NO_BREAK_FIRST if self.at(at + 1) == NO_BREAK_SECOND => Some(at + 2),
            _ => None,
        }
    }

    pub(super) fn after_blanks(&mut self, start: u64) -> u64 {
        let mut at = start;
        while let Some(next) = self.blank(at)
            && next - start <= MAX_SURPLUS
        {
            at = next;
        }
        at
    }

    pub(super) fn is_line_end(&mut self, at: u64) -> bool {
        matches!(self.at(at), LINE_FEED | END)
    }

    /// Whether a word ends at `at`.
    pub(super) fn is_gap(&mut self, at: u64) -> bool {
        self.is_line_end(at) || self.blank(at).is_some()
    }

    pub(super) fn is_rest_of_line_blank(&mut self, at: u64) -> bool {
        let end = self.after_blanks(at);
        self.is_line_end(end)
    }

    fn is_line_start(&mut self, at: u64) -> bool {
        at == 0 || self.at(at - 1) == LINE_FEED
    }

    fn is_after_punctuation(&mut self, at: u64) -> bool {
        at > 0 && u8::try_from(self.at(at - 1)).is_ok_and(|before| PUNCTUATION.contains(&before))
    }

    fn is_after_blank(&mut self, at: u64) -> bool {
        let mut has_blank = |width: u64| at >= width && self.blank(at - width) == Some(at);
        has_blank(1) || has_blank(2)
    }

    /// The end of the surplus at `start`.
    pub(super) fn after_surplus(&mut self, start: u64) -> u64 {
        let mut at = self.after_blanks(start);
        if self.is_line_start(start) {
            while self.at(at) == LINE_FEED && at - start < MAX_SURPLUS {
                at = self.after_blanks(at + 1);
            }
            return at;
        }
        if self.is_after_blank(start) || self.is_after_punctuation(start) || self.is_line_end(at) {
            return at;
        }
        start
    }

    /// The end of what stands at `at` for one byte of a literal, with slips forgiven.
    pub(super) fn find_loosely(&mut self, at: u64, wanted: LiteralByte<'_>) -> Option<u64> {
        let byte = wanted.literal[wanted.position];
        let symbol = Symbol::from(byte);
        if self.at(at) == symbol {
            return Some(at + 1);
        }
        let after_blanks = self.after_blanks(at);
        if PUNCTUATION.contains(&byte) && self.at(after_blanks) == symbol {
            return Some(after_blanks + 1);
        }
        match byte {
            b' ' => self.find_space(at, wanted),
            b'\t' => (after_blanks > at).then_some(after_blanks),
            b'\n' => self.find_line_end(at, after_blanks, wanted),
            _ => {
                let start = self.after_surplus(at);
                (self.at(start) == symbol).then_some(start + 1)
            }
        }
    }

    /// Any blank may stand for a space, and beside punctuation the space may be left out.
    fn find_space(&mut self, at: u64, wanted: LiteralByte<'_>) -> Option<u64> {
        if let Some(end) = self.blank(at) {
            return Some(end);
        }
        if wanted.is_near_punctuation() && !self.is_line_end(at) {
            return Some(at);
        }
        None
    }

    /// A line end may follow blanks, and the last may be left out. If the input is all on one line,
    /// blanks may stand for any other.
    fn find_line_end(
        &mut self,
        at: u64,
        after_blanks: u64,
        wanted: LiteralByte<'_>,
    ) -> Option<u64> {
        let is_implied = match self.at(after_blanks) {
            LINE_FEED => return Some(after_blanks + 1),
            END => true,
            _ => self.is_one_line && wanted.has_more_after && after_blanks > at,
        };
        // At the start of a line this would add a line, and so forgive a count.
        if is_implied && !self.is_line_start(at) {
            return Some(after_blanks);
        }
        None
    }

    /// Names the slip from the cursor to `end`, where `wanted` or else a word was due.
    pub(super) fn name_slip(&mut self, end: u64, wanted: Option<u8>) -> &'static str {
        let at = self.offset();
        let ends_line = self.is_rest_of_line_blank(at);
        let starts_line = self.is_line_start(at);
        let written = self.slice(at, end);
        let has_tab = written.contains(&b'\t');

        if written.is_empty() && wanted == Some(b' ') {
            "a space is missing"
        } else if written.is_empty() {
            "the last line has no line end"
        } else if starts_line && ends_line && wanted != Some(b'\n') {
            "an empty line, where none belongs"
        } else if ends_line && has_tab {
            "a trailing tab"
        } else if ends_line {
            "a trailing space"
        } else if wanted == Some(b'\n') {
            "the whole input is on one line, and a line end belongs here"
        } else if wanted == Some(b'\t') {
            "a space, where a tab belongs"
        } else if starts_line && has_tab {
            "a tab at the start of the line"
        } else if starts_line {
            "a space at the start of the line"
        } else if has_tab {
            "a tab, where one space belongs"
        } else if !written.is_ascii() {
            "a no-break space, where a plain one belongs"
        } else if self.at(at - 1) == SPACE {
            "more than one space"
        } else {
            "a space, where none belongs"
        }
    }

    /// Whether only one line has anything on it.
    pub(super) fn has_one_line(&mut self) -> bool {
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
}
