//! Reporting input that the grammar does not match: "expected a space, found `x`".
//!
//! After each of these faults, the rest of the line cannot be read.

use support::diagnostic::{Diagnostic, EXCERPT_BYTES};
use support::text::quote;

use super::{Reader, Stop};
use crate::input::constraints::{Location, Span};
use crate::spec::format::{END, Kind, Layout, NodeId, NodeRange, UseId};

/// A longer pattern is not quoted in a note.
const MAX_PATTERN_BYTES: usize = 100;

impl Reader<'_> {
    /// Reports that `node` does not start here.
    pub(super) fn missing(&mut self, node: NodeId) -> Stop {
        self.missing_at(node, self.input.location())
    }

    fn missing_at(&mut self, node: NodeId, location: Location) -> Stop {
        let at = location.offset;
        let rest = self.input.after_surplus(at);
        let next = self.input.char_at(at);
        let expected = self.expected(node);
        let mut span = Span::word_at(location);
        let message = if self.input.at(rest) == END && self.is_terminator(node) {
            format!("the file ends without its terminator, {expected}")
        } else if self.input.at(at) == END {
            format!("the file ends where {expected} is due")
        } else if next == Some('\n') && location.column == 1 {
            format!("expected {expected}, found an empty line")
        } else if let Some(cell) = next
            && !cell.is_whitespace()
            && self.is_cell(node)
        {
            // Among single characters, as in a grid, the next one is no part of the fault.
            span = character_span(location, cell);
            format!("expected {expected}, found {}", quote(cell.to_string()))
        } else {
            format!("expected {expected}, found {}", self.found(at))
        };
        self.abandon_line(node, span, Diagnostic::error(message))
    }

    /// Whether `node` is one character of a row.
    fn is_cell(&self, node: NodeId) -> bool {
        let Some(list) = self.format.lists_around(node).next() else {
            return false;
        };
        self.format.lists[list].layout == Layout::Inline && self.is_one_character(node)
    }

    /// Whether `node` begins what ends a guarded list, as `end` does in `(!end ~ x)* ~ end`.
    fn is_terminator(&self, node: NodeId) -> bool {
        let format = self.format;
        let begins = |outer: NodeId| {
            NodeRange::new(outer, node).all(|between| format.subtree(between).contains(&node))
        };
        format.lists.iter().any(|list| {
            let after_list = format.nodes[list.node].end;
            list.is_guarded && after_list <= node && begins(after_list)
        })
    }

    /// Reports that the literal at `node`, which began at `start`, lacks `byte` here.
    pub(super) fn wrong_literal(&mut self, node: NodeId, start: Location, byte: u8) -> Stop {
        let here = self.input.location();
        let after_blanks = self.input.after_blanks(here.offset);
        match byte {
            b' ' => self.missing_space(node, after_blanks),
            b'\n' => self.missing_line_end(node, after_blanks),
            _ if is_within_excerpt(start, here) => self.missing_at(node, start),
            _ => self.missing_at(node, here),
        }
    }

    fn missing_space(&mut self, node: NodeId, after_blanks: u64) -> Stop {
        let here = self.input.location();
        let message = if let Some(rule) = self.next_rule(node)
            && self.input.is_line_end(after_blanks)
        {
            let name = quote(self.format.name(rule));
            format!("the line ends where {name} is due")
        } else {
            format!("expected a space, found {}", self.found(here.offset))
        };
        self.abandon_line(node, Span::word_at(here), Diagnostic::error(message))
    }

    /// The first named rule from `node` on.
    fn next_rule(&self, node: NodeId) -> Option<UseId> {
        let format = self.format;
        NodeRange::new(node, format.nodes.next_idx())
            .filter_map(|later| format.as_use(later))
            .find(|&id| format.uses[id].rule.is_some())
    }

    fn missing_line_end(&mut self, node: NodeId, after_blanks: u64) -> Stop {
        if self.input.is_line_end(after_blanks) {
            let span = Span::word_at(self.input.location());
            let message = "the file ends where an empty line is due";
            return self.abandon_line(node, span, Diagnostic::error(message));
        }
        let span = Span::word_at(self.input.location_at(after_blanks));
        let found = self.found(after_blanks);
        let message = format!("expected the end of the line, found {found}");
        self.abandon_line(node, span, Diagnostic::error(message))
    }

    /// Reports that the text at `node`, which began at `start`, cannot go on here.
    pub(super) fn wrong_text(&mut self, node: NodeId, start: Location) -> Stop {
        let here = self.input.location();
        let pattern = node + 1;
        if self.is_keyword(pattern) && is_within_excerpt(start, here) {
            return self.missing_at(node, start);
        }
        let name = self.name_of(node);
        let mut span = Span::word_at(here);
        let message = match self.input.char_at(here.offset) {
            None | Some('\n') if here == start => return self.missing(node),
            None | Some('\n') => format!("{name} is cut short"),
            Some(next) => {
                span = character_span(here, next);
                format!("{name} cannot have {} here", describe_character(next))
            }
        };
        let note = pattern_note(&name, self.format.written(node));
        self.abandon_line(node, span, Diagnostic::error(message).note(note))
    }

    /// Reports that a lookahead does not hold.
    pub(super) fn ruled_out(&mut self, node: NodeId) -> Stop {
        let place = &self.format.nodes[node];
        let found = self.found(self.input.offset());
        if self.input.next() == END && self.is_terminator(node) {
            return self.missing(place.parent.unwrap_or(node));
        }
        let pattern = quote(self.format.written(node));
        let message = if matches!(place.kind, Kind::Lookahead { wanted: true, .. }) {
            format!("found {found}, where the grammar asks for {pattern}")
        } else {
            format!("found {found}, which the grammar's {pattern} rules out")
        };
        let span = Span::word_at(self.input.location());
        self.abandon_line(node, span, Diagnostic::error(message))
    }

    /// Reports that the input goes on where `node` needs it to end.
    pub(super) fn data_after_end(&mut self, node: NodeId) -> Stop {
        let after_surplus = self.input.after_surplus(self.input.offset());
        let start = self.input.after_blanks(after_surplus);
        let end = match self.terminator_before(node) {
            Some(terminator) => format!("the terminator {}", self.expected(terminator)),
            None => "the end of the input".to_owned(),
        };
        let message = format!("there is data after {end}: {}", self.found(start));
        let span = Span::word_at(self.input.location_at(start));
        self.abandon_line(node, span, Diagnostic::error(message))
    }

    /// What ends an outermost guarded list, if only literals lie between that and `end_of_input`.
    fn terminator_before(&self, end_of_input: NodeId) -> Option<NodeId> {
        let format = self.format;
        let is_literal =
            |node: NodeId| matches!(format.nodes[node].kind, Kind::Literal(_) | Kind::EndOfInput);
        for list in &format.lists {
            let is_outermost = format.lists_around(list.node).next().is_none();
            if !list.is_guarded || !is_outermost {
                continue;
            }
            let terminator = format.nodes[list.node].end;
            let mut between = NodeRange::new(format.nodes[terminator].end, end_of_input);
            if between.all(is_literal) && terminator < end_of_input {
                return Some(terminator);
            }
        }
        None
    }
}

/// Whether a message that quotes the input from `start` would reach `here`.
fn is_within_excerpt(start: Location, here: Location) -> bool {
    here.offset - start.offset < EXCERPT_BYTES as u64
}

fn character_span(location: Location, character: char) -> Span {
    Span::new(location, location.offset + character.len_utf8() as u64)
}

fn describe_character(character: char) -> String {
    match character {
        ' ' => "a space".to_owned(),
        _ => quote(character.to_string()),
    }
}

/// The pattern as it is `written`, unless it is long or the message has it as the `name`.
fn pattern_note(name: &str, written: &str) -> String {
    let words: Vec<&str> = written.split_whitespace().collect();
    let pattern = words.join(" ");
    if name == quote(written) || pattern.len() > MAX_PATTERN_BYTES {
        return String::new();
    }
    format!("the grammar has it as `{pattern}`")
}
