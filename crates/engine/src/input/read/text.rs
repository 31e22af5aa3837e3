//! Reading text, such as a name or a row of a grid, which may be longer than the buffer.

use super::matcher::{Fit, Mode};
use super::{Flow, Reader, Stop};
use crate::spec::expr::Failure;
use crate::spec::format::{Kind, NodeId};

/// How far to search for a line end at a time.
const MAX_LINE_SEARCH: usize = 256;

impl Reader<'_> {
    pub(super) fn text(&mut self, node: NodeId) -> Flow {
        self.skip_stray_space(&self.format.nodes[node].start)?;
        let start = self.input.location();
        if self.take_in_pieces(node) && self.text_may_end(node) {
            return Ok(());
        }
        // After a faulty `n`, text of that length may well be missing.
        if self.input.is_gap(self.input.offset()) && self.has_faulty_length(node) {
            return Err(Stop::File);
        }
        Err(self.wrong_text(node, start))
    }

    /// An unexpected character after text is blamed on it, unless it could not have been longer.
    fn text_may_end(&mut self, node: NodeId) -> bool {
        self.format.nodes[node].follow.contains(self.input.next())
            || self.input.is_gap(self.input.offset())
            || self.is_one_character(node)
    }

    /// Whether the text's `length` key reads a value that was faulty.
    fn has_faulty_length(&self, node: NodeId) -> bool {
        for rule in self.format.number_rules(node) {
            if let Some(length) = &self.format.uses[rule].length {
                return length.value.interval(&self.constraints) == Err(Failure::Faulty);
            }
        }
        false
    }

    /// Matches text a piece at a time, so that its length is not limited by the buffer.
    fn take_in_pieces(&mut self, node: NodeId) -> bool {
        match &self.format.nodes[node].kind {
            &Kind::Text(pattern) => self.take_in_pieces(pattern),
            Kind::Sequence(nodes) => nodes.iter().all(|&node| self.take_in_pieces(node)),
            &Kind::Repeat { pattern, min, max } => self.take_up_to(pattern, max) >= min,
            _ => self.take(node),
        }
    }

    /// Moves over up to `max` matches of `pattern`, and says how many there were.
    fn take_up_to(&mut self, pattern: NodeId, max: u64) -> u64 {
        let mut done = 0;
        while done < max {
            done += self.take_ascii_run(pattern, max - done);
            if done == max || !self.take(pattern) {
                break;
            }
            done += 1;
        }
        done
    }

    /// If `pattern` is a class, moves over up to `most` of its ASCII members at once.
    fn take_ascii_run(&mut self, pattern: NodeId, most: u64) -> u64 {
        let Kind::Class(class) = &self.format.nodes[pattern].kind else {
            return 0;
        };
        let mut bytes = self.input.buffered_at_most(self.input.offset(), most);
        // Line ends are left to `take`, which counts them.
        if class.contains('\n') {
            bytes = &bytes[..bytes.len().min(MAX_LINE_SEARCH)];
            if let Some(line_end) = memchr::memchr(b'\n', bytes) {
                bytes = &bytes[..line_end];
            }
        }
        let length = class.ascii_run(bytes);
        self.input.advance_in_line(length);
        length as u64
    }

    /// Moves over one match of `node`, if there is one.
    fn take(&mut self, node: NodeId) -> bool {
        let Fit::To(end) = self.fit_here(node, Mode::STRICT) else {
            return false;
        };
        self.input.advance_to(end);
        true
    }
}
