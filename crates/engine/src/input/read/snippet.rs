//! Cutting the line that a message shows out of the buffer.

use support::diagnostic::{EXCERPT_BYTES, Snippet};

use super::input::Input;
use crate::input::constraints::Span;

const EXCERPT: u64 = EXCERPT_BYTES as u64;

impl Input<'_> {
    /// The line around `span`, if that is still in the buffer.
    pub(super) fn snippet(&mut self, span: Span) -> Option<Snippet> {
        let start = span.start.offset;
        let end = if span.end > start {
            span.end
        } else {
            start + self.word_length(start)?
        };
        // Brings what is shown after the span into the buffer.
        self.at(start.max(self.base()) + 3 * EXCERPT);
        let base = self.base();
        if base > 0 && start <= base + EXCERPT {
            return None;
        }
        let underlined = (start - base) as usize..(end - base) as usize;
        Some(Snippet::new(self.buffered(base), underlined))
    }

    /// The length of the word at `start`, if that is still in the buffer.
    fn word_length(&mut self, start: u64) -> Option<u64> {
        self.at(start.max(self.base()) + EXCERPT);
        if start < self.base() {
            return None;
        }
        let bytes = self.buffered_at_most(start, EXCERPT);
        let gap = bytes.iter().position(u8::is_ascii_whitespace);
        Some(gap.unwrap_or(bytes.len()) as u64)
    }
}
