//! The white space that people add, drop or mistype, and how to see past it.

use super::input::Input;
use crate::spec::format::{END, PUNCTUATION, Symbol};

/// A longer stretch of white space is no slip.
const MAX_SURPLUS: u64 = 64 << 10;
/// A longer line was not pasted.
const MAX_PASTED: u64 = 1 << 20;

pub(super) const LINE_FEED: Symbol = b'\n' as Symbol;
const SPACE: Symbol = b' ' as Symbol;
const TAB: Symbol = b'\t' as Symbol;
const NO_BREAK_SPACE: [Symbol; 2] = [0xC2, 0xA0];

impl Input<'_> {
    /// The end of the space, tab or no-break space at `at`.
    fn blank(&mut self, at: u64) -> Option<u64> {
        match self.at(at) {
            SPACE | TAB => Some(at + 1),
            first => (first == NO_BREAK_SPACE[0] && self.at(at + 1) == NO_BREAK_SPACE[1])
                .then_some(at + 2),
        }
    }

    pub(super) fn after_blanks(&mut self, start: u64) -> u64 {
        let mut at = start;
        while let Some(next) = self.blank(at).filter(|next| next - start <= MAX_SURPLUS) {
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

    fn is_after_mark(&mut self, at: u64) -> bool {
        at > 0 && u8::try_from(self.at(at - 1)).is_ok_and(|before| PUNCTUATION.contains(&before))
    }

    /// The end of the white space at `start` that could go without joining two words or lines.
    pub(super) fn after_surplus(&mut self, start: u64) -> u64 {
        let mut at = self.after_blanks(start);
        if self.is_line_start(start) {
            while self.at(at) == LINE_FEED && at - start < MAX_SURPLUS {
                at = self.after_blanks(at + 1);
            }
            return at;
        }
        let is_after_blank = [1, 2]
            .into_iter()
            .any(|width| start >= width && self.blank(start - width) == Some(start));
        if is_after_blank || self.is_after_mark(start) || self.is_line_end(at) {
            at
        } else {
            start
        }
    }

    /// The end of what stands at `at` for one byte of a `literal`. A space may stand for a line end
    /// if the input is all on one line and `more_follows`.
    pub(super) fn find_loosely(
        &mut self,
        at: u64,
        literal: &[u8],
        position: usize,
        more_follows: bool,
    ) -> Option<u64> {
        let byte = literal[position];
        if self.at(at) == Symbol::from(byte) {
            return Some(at + 1);
        }
        let after_blanks = self.after_blanks(at);
        match byte {
            b' ' => {
                let is_by_mark = literal[position.saturating_sub(1)..]
                    .iter()
                    .take(3)
                    .any(|near| PUNCTUATION.contains(near));
                self.blank(at)
                    .or((is_by_mark && !self.is_line_end(at)).then_some(at))
            }
            _ if PUNCTUATION.contains(&byte) && self.at(after_blanks) == Symbol::from(byte) => {
                Some(after_blanks + 1)
            }
            b'\t' => (after_blanks > at).then_some(after_blanks),
            b'\n' => match self.at(after_blanks) {
                LINE_FEED => Some(after_blanks + 1),
                // At the start of a line this would add a line, and so forgive a count.
                END => (!self.is_line_start(at)).then_some(after_blanks),
                _ => (self.is_one_line
                    && more_follows
                    && after_blanks > at
                    && !self.is_line_start(at))
                .then_some(after_blanks),
            },
            _ => Some(self.after_surplus(at))
                .filter(|&start| self.at(start) == Symbol::from(byte))
                .map(|start| start + 1),
        }
    }

    /// Names the slip from the cursor to `end`, where `wanted` or else a word was due.
    pub(super) fn name_slip(&mut self, end: u64, wanted: Option<u8>) -> &'static str {
        let at = self.offset();
        let is_rest_blank = self.is_rest_of_line_blank(at);
        let (has_tab, is_ascii) = (
            self.slice(at, end).contains(&b'\t'),
            self.slice(at, end).is_ascii(),
        );
        match (self.is_line_start(at), is_rest_blank) {
            _ if at == end && wanted == Some(b' ') => "a space is missing",
            _ if at == end => "the last line has no line end",
            (true, true) if wanted != Some(b'\n') => "an empty line, where none belongs",
            (_, true) if has_tab => "a trailing tab",
            (_, true) => "a trailing space",
            _ if wanted == Some(b'\n') => {
                "the whole input is on one line, and a line end belongs here"
            }
            _ if wanted == Some(b'\t') => "a space, where a tab belongs",
            (true, false) if has_tab => "a tab at the start of the line",
            (true, false) => "a space at the start of the line",
            _ if has_tab => "a tab, where one space belongs",
            _ if !is_ascii => "a no-break space, where a plain one belongs",
            _ if self.at(at - 1) == SPACE => "more than one space",
            _ => "a space, where none belongs",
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
        self.at(at) == END || {
            let next = self.after_surplus(at + 1);
            self.at(next) == END
        }
    }
}
