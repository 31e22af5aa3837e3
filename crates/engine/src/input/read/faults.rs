//! An input's faults, and the words for those of syntax.
//!
//! An [`InputFault`] *covers* a later one on its line that only follows from it, which is left out.
//! [`SyntaxWording`] says what the grammar expects and what the input has instead, as in "expected
//! a space, found `x`". The words for a key that does not hold are in `constraints`.

use support::diagnostic::{Diagnostic, EXCERPT_BYTES, Snippet};
use support::text::{listed, quote};

use super::MAX_FAULTS;
use super::bytes::{Bytes, SPACE};
use super::input::Input;
use crate::input::constraints::{Location, Span};
use crate::spec::format::{END, FILE, Format, Kind, Layout, NodeId, NodeRange, UseId};

/// A longer pattern is not quoted in a note.
const MAX_PATTERN_BYTES: usize = 100;
/// How many alternatives a message spells out.
const MOST_LISTED: usize = 8;

const FIX_ADVICE: &str = "`validate --fix` mends this, and `solve` forgives it";

const START_OF_FILE: Location = Location {
    offset: 0,
    line: 1,
    column: 1,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum FaultKind {
    /// A slip of this kind.
    Slip(&'static str),
    /// A value that a key refuses.
    Value,
    /// A word that is not what its place needs. The words after it may be out of step.
    Word,
    /// Something is missing or left over.
    Shape,
}

pub(super) struct InputFault {
    pub location: Location,
    pub snippet: Option<Snippet>,
    pub kind: FaultKind,
    pub diagnostic: Diagnostic,
}

impl InputFault {
    /// A slip that concerns the whole file, and so is reported only once.
    fn of_file(message: &'static str, location: Location, snippet: Option<Snippet>) -> Self {
        Self {
            location,
            snippet,
            kind: FaultKind::Slip(message),
            diagnostic: Diagnostic::error(message).note(FIX_ADVICE),
        }
    }

    pub(super) fn is_of_shape(&self) -> bool {
        matches!(self.kind, FaultKind::Word | FaultKind::Shape)
    }

    /// Whether a later fault with this `kind` and `location` would tell nothing new.
    pub(super) fn covers(&self, kind: FaultKind, location: Location) -> bool {
        if self.location.line != location.line {
            return false;
        }
        let is_same_place = self.location == location;
        match kind {
            FaultKind::Slip(_) => self.kind == kind || is_same_place,
            FaultKind::Shape => self.is_of_shape(),
            FaultKind::Value | FaultKind::Word => {
                is_same_place && !matches!(self.kind, FaultKind::Slip(_))
            }
        }
    }
}

/// The faults that were `found`, and those of the whole file, in the order of the input.
pub(super) fn diagnostics(
    found: Vec<InputFault>,
    encoding_fault: Option<&'static str>,
    input: Input<'_>,
) -> Vec<Diagnostic> {
    let mut faults = Vec::new();
    if !input.is_fixing() {
        if let Some(message) = encoding_fault {
            faults.push(InputFault::of_file(message, START_OF_FILE, None));
        }
        if let Some(first) = input.carriage_return {
            let message = if first.is_before_line_feed {
                "lines end in CRLF, as on Windows, not in LF"
            } else {
                "a line ends in CR, not in LF"
            };
            let snippet = Some(first.snippet);
            faults.push(InputFault::of_file(message, first.location, snippet));
        }
    }
    faults.extend(found);
    faults.sort_by_key(|fault| fault.location.offset);
    let placed = |fault: InputFault| {
        let Location { line, column, .. } = fault.location;
        fault.diagnostic.at(line, column, fault.snippet)
    };
    faults.into_iter().take(MAX_FAULTS).map(placed).collect()
}

/// Input that the grammar does not match, after which the rest of the line cannot be read.
pub(super) struct SyntaxFault {
    /// The node whose place in its lists the note will give.
    pub node: NodeId,
    pub span: Span,
    pub diagnostic: Diagnostic,
}

/// Words what is wrong at the cursor. It looks ahead, and never moves.
pub(super) struct SyntaxWording<'w, 'a> {
    pub format: &'a Format,
    pub input: &'w mut Input<'a>,
}

impl SyntaxWording<'_, '_> {
    /// Makes a fault of `diagnostic`. If the file is empty, or is not UTF-8 here, the fault says
    /// that instead.
    pub(super) fn fault(
        &mut self,
        node: NodeId,
        mut span: Span,
        mut diagnostic: Diagnostic,
    ) -> SyntaxFault {
        let invalid_byte = self.invalid_utf8_in_next_word();
        if self.input.offset() == 0 && self.input.next() == END {
            diagnostic = Diagnostic::error("the file is empty");
        } else if let Some(at) = invalid_byte {
            let byte = quote(self.input.slice(at, at + 1));
            let message = format!("the file is not UTF-8 here: it has the byte {byte}");
            diagnostic = Diagnostic::error(message).note("save it as UTF-8");
            span = Span::new(self.input.location_at(at), at + 1);
        }
        SyntaxFault {
            node,
            span,
            diagnostic,
        }
    }

    /// Where the next word stops being UTF-8, if it does.
    fn invalid_utf8_in_next_word(&mut self) -> Option<u64> {
        let start = self.input.after_blanks(self.input.offset());
        let mut at = start;
        while !self.input.is_gap(at) && at - start < EXCERPT_BYTES as u64 {
            let Some(character) = self.input.char_at(at) else {
                return Some(at);
            };
            at += character.len_utf8() as u64;
        }
        None
    }

    /// Says that `node` does not start here.
    pub(super) fn missing(&mut self, node: NodeId) -> SyntaxFault {
        self.missing_at(node, self.input.location())
    }

    fn missing_at(&mut self, node: NodeId, location: Location) -> SyntaxFault {
        let at = location.offset;
        let rest = self.input.after_surplus(at);
        let next = self.input.char_at(at);
        let expected = expected(self.format, node);
        let mut span = Span::word_at(location);
        let message = if self.input.at(rest) == END && is_terminator(self.format, node) {
            format!("the file ends without its terminator, {expected}")
        } else if self.input.at(at) == END {
            format!("the file ends where {expected} is due")
        } else if next == Some('\n') && location.column == 1 {
            format!("expected {expected}, found an empty line")
        } else if let Some(cell) = next
            && !cell.is_whitespace()
            && is_cell(self.format, node)
        {
            // Among single characters, as in a grid, the next one is no part of the fault.
            span = character_span(location, cell);
            format!("expected {expected}, found {}", quote(cell.to_string()))
        } else {
            format!("expected {expected}, found {}", self.found(at))
        };
        self.fault(node, span, Diagnostic::error(message))
    }

    /// Says that the literal at `node`, which began at `start`, lacks `byte` here.
    pub(super) fn wrong_literal(&mut self, node: NodeId, start: Location, byte: u8) -> SyntaxFault {
        let here = self.input.location();
        let after_blanks = self.input.after_blanks(here.offset);
        match byte {
            b' ' => self.missing_space(node, after_blanks),
            b'\n' => self.missing_line_end(node, after_blanks),
            _ if is_within_excerpt(start, here) => self.missing_at(node, start),
            _ => self.missing_at(node, here),
        }
    }

    fn missing_space(&mut self, node: NodeId, after_blanks: u64) -> SyntaxFault {
        let here = self.input.location();
        let message = if let Some(rule) = next_rule(self.format, node)
            && self.input.is_line_end(after_blanks)
        {
            let name = quote(self.format.name(rule));
            format!("the line ends where {name} is due")
        } else {
            format!("expected a space, found {}", self.found(here.offset))
        };
        self.fault(node, Span::word_at(here), Diagnostic::error(message))
    }

    fn missing_line_end(&mut self, node: NodeId, after_blanks: u64) -> SyntaxFault {
        if self.input.is_line_end(after_blanks) {
            let span = Span::word_at(self.input.location());
            let message = "the file ends where an empty line is due";
            return self.fault(node, span, Diagnostic::error(message));
        }
        let span = Span::word_at(self.input.location_at(after_blanks));
        let found = self.found(after_blanks);
        let message = format!("expected the end of the line, found {found}");
        self.fault(node, span, Diagnostic::error(message))
    }

    /// Says that the text at `node`, which began at `start`, cannot go on here.
    pub(super) fn wrong_text(&mut self, node: NodeId, start: Location) -> SyntaxFault {
        let here = self.input.location();
        let pattern = node + 1;
        if is_keyword(self.format, pattern) && is_within_excerpt(start, here) {
            return self.missing_at(node, start);
        }
        let name = name_of(self.format, node);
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
        self.fault(node, span, Diagnostic::error(message).note(note))
    }

    /// Says that a lookahead does not hold.
    pub(super) fn ruled_out(&mut self, node: NodeId) -> SyntaxFault {
        let place = &self.format.nodes[node];
        let found = self.found(self.input.offset());
        if self.input.next() == END && is_terminator(self.format, node) {
            return self.missing(place.parent.unwrap_or(node));
        }
        let pattern = quote(self.format.written(node));
        let message = if matches!(place.kind, Kind::Lookahead { wanted: true, .. }) {
            format!("found {found}, where the grammar asks for {pattern}")
        } else {
            format!("found {found}, which the grammar's {pattern} rules out")
        };
        let span = Span::word_at(self.input.location());
        self.fault(node, span, Diagnostic::error(message))
    }

    /// Says that the input goes on where `node` needs it to end.
    pub(super) fn data_after_end(&mut self, node: NodeId) -> SyntaxFault {
        let after_surplus = self.input.after_surplus(self.input.offset());
        let start = self.input.after_blanks(after_surplus);
        let end = match terminator_before(self.format, node) {
            Some(terminator) => format!("the terminator {}", expected(self.format, terminator)),
            None => "the end of the input".to_owned(),
        };
        let message = format!("there is data after {end}: {}", self.found(start));
        let span = Span::word_at(self.input.location_at(start));
        self.fault(node, span, Diagnostic::error(message))
    }

    /// Words what stands at `at`.
    fn found(&mut self, at: u64) -> String {
        let bytes = self.input.peek(at, EXCERPT_BYTES);
        match bytes {
            [] => "the end of the file".to_owned(),
            [b'\n', ..] => "the end of the line".to_owned(),
            [b' ', ..] => "a space".to_owned(),
            [_, rest @ ..] => {
                let gap = rest.iter().position(u8::is_ascii_whitespace);
                quote(&bytes[..1 + gap.unwrap_or(rest.len())])
            }
        }
    }
}

/// Names the slip from the cursor to `end`, where `wanted` or else a word was due.
pub(super) fn name_slip(input: &mut Input<'_>, end: u64, wanted: Option<u8>) -> &'static str {
    let at = input.offset();
    let ends_line = input.is_rest_of_line_blank(at);
    let starts_line = input.is_line_start(at);
    let written = input.slice(at, end);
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
    } else if input.at(at - 1) == SPACE {
        "more than one space"
    } else {
        "a space, where none belongs"
    }
}

/// The rule that `node` is the whole of, in backticks; or else `node` as the grammar writes it.
pub(super) fn name_of(format: &Format, node: NodeId) -> String {
    let own = format.as_use(node);
    for id in own.into_iter().chain(format.number_rules(node)) {
        if id != FILE && format.uses[id].rule.is_some() {
            return quote(format.field_name(id));
        }
    }
    quote(format.written(node))
}

/// Words what must come at `node`.
fn expected(format: &Format, node: NodeId) -> String {
    match &format.nodes[node].kind {
        Kind::Literal(bytes) => describe_literal(bytes),
        Kind::EndOfInput => "the end of the file".to_owned(),
        Kind::Choice(alternatives) => expected_one_of(format, node, alternatives),
        Kind::Class(class) => {
            let members = class.characters().map(|member| quote(member.to_string()));
            listed(members, "or")
        }
        &Kind::Text(pattern) if is_keyword(format, pattern) => expected(format, pattern),
        Kind::Sequence(_) | Kind::Rule(_) | Kind::List(_) => expected_first(format, node),
        &Kind::Recursion(target) => expected(format, target),
        _ => name_of(format, node),
    }
}

fn expected_one_of(format: &Format, node: NodeId, alternatives: &[NodeId]) -> String {
    let names = alternatives.iter().map(|&own| expected(format, own));
    let mut names: Vec<String> = names.collect();
    names.dedup();
    if names.len() > MOST_LISTED {
        return name_of(format, node);
    }
    listed(names, "or")
}

/// Words the first part of `node` that takes up input.
fn expected_first(format: &Format, node: NodeId) -> String {
    for part in format.parts(node) {
        let kind = &format.nodes[part].kind;
        if !matches!(kind, Kind::Lookahead { .. } | Kind::StartOfInput) {
            return expected(format, part);
        }
    }
    name_of(format, node)
}

/// Whether a pattern has few enough matches to list them.
fn is_keyword(format: &Format, pattern: NodeId) -> bool {
    match &format.nodes[pattern].kind {
        Kind::Literal(_) => true,
        Kind::Class(class) => class.characters().nth(MOST_LISTED).is_none(),
        Kind::Choice(parts) => {
            parts.len() <= MOST_LISTED && parts.iter().all(|&part| is_keyword(format, part))
        }
        _ => false,
    }
}

pub(super) fn is_one_character(format: &Format, node: NodeId) -> bool {
    match &format.nodes[node].kind {
        Kind::Class(_) => true,
        Kind::Literal(bytes) => bytes.len() == 1,
        Kind::Choice(_) | Kind::Rule(_) | Kind::Text(_) => {
            let mut parts = format.parts(node);
            parts.all(|part| is_one_character(format, part))
        }
        _ => false,
    }
}

/// Whether `node` is one character of a row.
fn is_cell(format: &Format, node: NodeId) -> bool {
    let Some(list) = format.lists_around(node).next() else {
        return false;
    };
    format.lists[list].layout == Layout::Inline && is_one_character(format, node)
}

/// Whether `node` begins what ends a guarded list, as `end` does in `(!end ~ x)* ~ end`.
fn is_terminator(format: &Format, node: NodeId) -> bool {
    let begins = |outer| NodeRange::new(outer, node).all(|between| format.is_within(node, between));
    format.lists.iter().any(|list| {
        let after_list = format.nodes[list.node].end;
        list.is_guarded && after_list <= node && begins(after_list)
    })
}

/// The first named rule from `node` on.
fn next_rule(format: &Format, node: NodeId) -> Option<UseId> {
    NodeRange::new(node, format.nodes.next_idx())
        .filter_map(|later| format.as_use(later))
        .find(|&id| format.uses[id].rule.is_some())
}

/// What ends an outermost guarded list, if only literals lie between that and `end_of_input`.
fn terminator_before(format: &Format, end_of_input: NodeId) -> Option<NodeId> {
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

fn describe_literal(bytes: &[u8]) -> String {
    let word = bytes.trim_ascii();
    if !word.is_empty() {
        return quote(word);
    }
    match bytes {
        [b'\n', ..] => "the end of the line".to_owned(),
        [b' ', ..] => "a space".to_owned(),
        _ => quote(bytes),
    }
}
