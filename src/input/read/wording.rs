//! Saying what the grammar expected, and what stood there instead.

use super::{Reader, Stop};
use crate::input::constraints::Location;
use crate::spec::format::{END, FILE, Kind, Layout, NodeId, NodeRange};
use crate::support::diagnostic::{Diagnostic, EXCERPT_BYTES};
use crate::support::text::{first_char, listed, quote};

/// How many alternatives a message spells out.
const MOST_LISTED: usize = 8;

impl Reader<'_> {
    /// The rule that `node` is the whole of, in backticks; or else `node` as the grammar writes it.
    pub(super) fn name_of(&self, node: NodeId) -> String {
        let format = self.format;
        let named = format
            .as_use(node)
            .into_iter()
            .chain(format.number_rules(node))
            .find(|&id| id != FILE && format.uses[id].rule.is_some());
        named.map_or_else(
            || quote(format.written(node)),
            |id| quote(format.field_name(id)),
        )
    }

    /// What must come at `node`.
    fn expected(&self, node: NodeId) -> String {
        let format = self.format;
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => match bytes.trim_ascii() {
                [] if bytes.starts_with(b"\n") => "the end of the line".to_owned(),
                [] if bytes.starts_with(b" ") => "a space".to_owned(),
                [] => quote(bytes),
                word => quote(word),
            },
            Kind::EndOfInput => "the end of the file".to_owned(),
            Kind::Choice(alternatives) => {
                let mut names: Vec<String> = alternatives
                    .iter()
                    .map(|&alternative| self.expected(alternative))
                    .collect();
                names.dedup();
                if names.len() <= MOST_LISTED {
                    listed(names, "or")
                } else {
                    self.name_of(node)
                }
            }
            Kind::Class(class) => listed(
                class.characters().map(|member| quote(member.to_string())),
                "or",
            ),
            &Kind::Text(pattern) if self.is_keyword(pattern) => self.expected(pattern),
            Kind::Sequence(_) | Kind::Rule(_) | Kind::List(_) => {
                let is_token = |part: &NodeId| {
                    !matches!(
                        format.nodes[*part].kind,
                        Kind::Lookahead { .. } | Kind::StartOfInput
                    )
                };
                format
                    .parts(node)
                    .find(is_token)
                    .map_or_else(|| self.name_of(node), |part| self.expected(part))
            }
            _ => self.name_of(node),
        }
    }

    /// Whether a pattern has few enough matches to list them.
    fn is_keyword(&self, pattern: NodeId) -> bool {
        match &self.format.nodes[pattern].kind {
            Kind::Literal(_) => true,
            Kind::Class(class) => class.characters().nth(MOST_LISTED).is_none(),
            Kind::Choice(alternatives) => {
                alternatives.len() <= MOST_LISTED
                    && alternatives
                        .iter()
                        .all(|&alternative| self.is_keyword(alternative))
            }
            _ => false,
        }
    }

    /// What stands at `at`.
    fn found(&mut self, at: u64) -> String {
        let bytes = self.input.peek(at, EXCERPT_BYTES);
        match bytes.first() {
            None => "the end of the file".to_owned(),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(_) => quote(
                &bytes[..1 + bytes[1..]
                    .iter()
                    .take_while(|byte| !byte.is_ascii_whitespace())
                    .count()],
            ),
        }
    }

    /// Whether `node` begins what ends a guarded list, as `end` does in `(!end ~ x)* ~ end`.
    fn is_terminator(&self, node: NodeId) -> bool {
        let format = self.format;
        let begins = |outer: NodeId| {
            NodeRange::new(outer, node).all(|between| format.subtree(between).contains(&node))
        };
        format.lists.iter().any(|list| {
            list.is_guarded
                && format.nodes[list.node].end <= node
                && begins(format.nodes[list.node].end)
        })
    }

    /// Reports that `node` does not start here.
    pub(super) fn missing(&mut self, node: NodeId) -> Stop {
        self.missing_at(node, self.input.location())
    }

    fn missing_at(&mut self, node: NodeId, location: Location) -> Stop {
        let rest = self.input.after_surplus(location.offset);
        let expected = self.expected(node);
        // Among single characters, as in a grid, the next one is no part of the fault.
        let is_cell = self.is_one_character(node)
            && self
                .format
                .lists_around(node)
                .next()
                .is_some_and(|list| self.format.lists[list].layout == Layout::Inline);
        let (message, width) = match first_char(self.input.peek(location.offset, 4)) {
            _ if self.input.at(rest) == END && self.is_terminator(node) => (
                format!("the file ends without its terminator, {expected}"),
                0,
            ),
            _ if self.input.at(location.offset) == END => {
                (format!("the file ends where {expected} is due"), 0)
            }
            Some('\n') if location.column == 1 => {
                (format!("expected {expected}, found an empty line"), 0)
            }
            Some(cell) if is_cell && !cell.is_whitespace() => (
                format!("expected {expected}, found {}", quote(cell.to_string())),
                cell.len_utf8(),
            ),
            _ => (
                format!("expected {expected}, found {}", self.found(location.offset)),
                0,
            ),
        };
        self.stuck(
            node,
            location,
            location.offset + width as u64,
            Diagnostic::error(message),
        )
    }

    pub(super) fn is_one_character(&self, node: NodeId) -> bool {
        match &self.format.nodes[node].kind {
            Kind::Class(_) => true,
            Kind::Literal(bytes) => bytes.len() == 1,
            Kind::Choice(_) | Kind::Rule(_) | Kind::Text(_) => self
                .format
                .parts(node)
                .all(|part| self.is_one_character(part)),
            _ => false,
        }
    }

    /// Reports that the literal at `node`, which began at `start`, lacks `byte` here.
    pub(super) fn wrong_literal(&mut self, node: NodeId, start: Location, byte: u8) -> Stop {
        let (format, here) = (self.format, self.input.location());
        let after_blanks = self.input.after_blanks(here.offset);
        let next_rule = NodeRange::new(node, format.nodes.next_idx()).find_map(|later| {
            format
                .as_use(later)
                .filter(|&id| format.uses[id].rule.is_some())
        });
        let (location, message) = match (byte, next_rule) {
            (b' ', Some(rule)) if self.input.is_line_end(after_blanks) => (
                here,
                format!("the line ends where {} is due", quote(format.name(rule))),
            ),
            (b'\n', _) if !self.input.is_line_end(after_blanks) => (
                self.input.location_at(after_blanks),
                format!(
                    "expected the end of the line, found {}",
                    self.found(after_blanks)
                ),
            ),
            (b'\n', _) => (here, "the file ends where an empty line is due".to_owned()),
            (b' ', _) => (
                here,
                format!("expected a space, found {}", self.found(here.offset)),
            ),
            _ => {
                return self.missing_at(
                    node,
                    if here.offset - start.offset < EXCERPT_BYTES as u64 {
                        start
                    } else {
                        here
                    },
                );
            }
        };
        self.stuck(node, location, 0, Diagnostic::error(message))
    }

    /// Reports that the text at `node`, which began at `start`, cannot go on here.
    pub(super) fn wrong_text(&mut self, node: NodeId, start: Location) -> Stop {
        let (format, here) = (self.format, self.input.location());
        let is_keyword =
            self.is_keyword(node + 1) && here.offset - start.offset < EXCERPT_BYTES as u64;
        if is_keyword {
            return self.missing_at(node, start);
        }
        let name = self.name_of(node);
        let (message, width) =
            match first_char(self.input.peek(here.offset, 4)).filter(|&next| next != '\n') {
                None if here == start => return self.missing(node),
                None => (format!("{name} is cut short"), 0),
                Some(next) => (
                    format!(
                        "{name} cannot have {} here",
                        if next == ' ' {
                            "a space".to_owned()
                        } else {
                            quote(next.to_string())
                        }
                    ),
                    next.len_utf8(),
                ),
            };
        let pattern = format
            .written(node)
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        let note = if name == quote(format.written(node)) || pattern.len() > 100 {
            String::new()
        } else {
            format!("the grammar has it as `{pattern}`")
        };
        self.stuck(
            node,
            here,
            here.offset + width as u64,
            Diagnostic::error(message).note(note),
        )
    }

    /// Reports that a lookahead does not hold.
    pub(super) fn ruled_out(&mut self, node: NodeId) -> Stop {
        let (format, found) = (self.format, self.found(self.input.offset()));
        let message = match format.nodes[node].kind {
            _ if self.input.next() == END && self.is_terminator(node) => {
                return self.missing(format.nodes[node].parent.unwrap_or(node));
            }
            Kind::Lookahead { wanted: true, .. } => {
                format!(
                    "found {found}, where the grammar asks for {}",
                    quote(format.written(node))
                )
            }
            _ => format!(
                "found {found}, which the grammar's {} rules out",
                quote(format.written(node))
            ),
        };
        self.stuck(node, self.input.location(), 0, Diagnostic::error(message))
    }

    pub(super) fn data_after_end(&mut self, node: NodeId) -> Stop {
        let format = self.format;
        let start = self.input.after_surplus(self.input.offset());
        let start = self.input.after_blanks(start);
        let terminator = format
            .lists
            .iter()
            .filter(|list| list.is_guarded && format.lists_around(list.node).next().is_none());
        let terminator = terminator
            .map(|list| format.nodes[list.node].end)
            .find(|&after| {
                NodeRange::new(format.nodes[after].end, node).all(|between| {
                    matches!(
                        format.nodes[between].kind,
                        Kind::Literal(_) | Kind::EndOfInput
                    )
                }) && after < node
            });
        let end = terminator.map_or("the end of the input".to_owned(), |terminator| {
            format!("the terminator {}", self.expected(terminator))
        });
        let message = format!("there is data after {end}: {}", self.found(start));
        self.stuck(
            node,
            self.input.location_at(start),
            0,
            Diagnostic::error(message),
        )
    }
}
