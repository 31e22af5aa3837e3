//! Keeping the record of faults free of echoes, and wording those of the grammar.

use super::{Flow, MAX_FAULTS, Reader, Stop};
use crate::diagnostic::{Diagnostic, EXCERPT_BYTES, Snippet};
use crate::format::{END, Kind, NodeId};
use crate::ledger::Mark;
use crate::text::{first_char, listed, quote};

const MENDING_ADVICE: &str = "`validate --fix` mends this, and `solve` forgives it";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Slip(&'static str),
    /// A value that a key refuses.
    Value,
    /// A word that is not what its place needs. The words after it may be out of step.
    Word,
    /// Something is missing or left over.
    Shape,
}

pub(super) struct Fault {
    pub mark: Mark,
    pub snippet: Option<Snippet>,
    cause: Cause,
    diagnostic: Diagnostic,
}

impl Fault {
    pub(super) fn is_of_shape(&self) -> bool {
        matches!(self.cause, Cause::Word | Cause::Shape)
    }
}

impl Reader<'_> {
    fn report(&mut self, cause: Cause, mark: Mark, end: u64, diagnostic: Diagnostic) -> Flow {
        let is_echo = self.faults.iter().filter(|earlier| earlier.mark.line == mark.line).any(|earlier| match cause {
            Cause::Slip(_) => earlier.cause == cause || earlier.mark == mark,
            Cause::Shape => earlier.is_of_shape(),
            Cause::Value | Cause::Word => earlier.mark == mark && !matches!(earlier.cause, Cause::Slip(_)),
        });
        if !is_echo {
            let snippet = self.input.snippet(mark.offset, end);
            self.faults.push(Fault { mark, snippet, cause, diagnostic });
        }
        if self.faults.len() < MAX_FAULTS { Ok(()) } else { Err(Stop::File) }
    }

    #[inline]
    pub(super) fn report_breaches(&mut self) -> Flow {
        if !self.ledger.has_news() {
            return Ok(());
        }
        for breach in std::mem::take(&mut self.ledger.breaches) {
            self.report(Cause::Value, breach.mark, breach.end, breach.diagnostic)?;
        }
        if self.ledger.broken_spec.is_some() { Err(Stop::File) } else { Ok(()) }
    }

    pub(super) fn value_fault(&mut self, node: NodeId, mark: Mark, end: u64, diagnostic: Diagnostic) -> Flow {
        self.report(Cause::Value, mark, end, diagnostic.note(self.ledger.whereabouts(node)))
    }

    pub(super) fn word_fault(&mut self, node: NodeId, mark: Mark, end: u64, diagnostic: Diagnostic) -> Flow {
        self.report(Cause::Word, mark, end, diagnostic.note(self.ledger.whereabouts(node)))
    }

    pub(super) fn shape_fault(&mut self, node: NodeId, mark: Mark, end: u64, diagnostic: Diagnostic) -> Flow {
        self.report(Cause::Shape, mark, end, diagnostic.note(self.ledger.whereabouts(node)))
    }

    /// Reports a fault after which the line cannot be read.
    pub(super) fn stuck(&mut self, node: NodeId, mark: Mark, end: u64, diagnostic: Diagnostic) -> Stop {
        let here = self.input.offset();
        let (mark, end, diagnostic) = match self.broken_byte() {
            _ if here == 0 && self.input.next() == END => (mark, end, Diagnostic::error("the file is empty")),
            Some(at) => {
                let message =
                    format!("the file is not UTF-8 here: it has the byte {}", quote(self.input.slice(at, at + 1)));
                (self.input.mark_at(at), at + 1, Diagnostic::error(message).note("save it as UTF-8"))
            }
            None => (mark, end, diagnostic),
        };
        self.shape_fault(node, mark, end, diagnostic).err().unwrap_or(Stop::Line)
    }

    /// Where the next word stops being UTF-8, if it does.
    fn broken_byte(&mut self) -> Option<u64> {
        let start = self.input.after_blanks(self.input.offset());
        let mut at = start;
        while !self.input.is_gap(at) && at - start < EXCERPT_BYTES as u64 {
            let Some(character) = first_char(self.input.peek(at, 4)) else { return Some(at) };
            at += character.len_utf8() as u64;
        }
        None
    }

    /// Passes over a slip that ends at `end`: mending writes `mended` for it, strict reading reports it.
    pub(super) fn slip(
        &mut self,
        kind: &'static str,
        end: u64,
        mended: &[u8],
        describe: impl FnOnce(&Self) -> Diagnostic,
    ) -> Flow {
        let mark = self.input.mark();
        let flow =
            if self.input.is_mending() { Ok(()) } else { self.report(Cause::Slip(kind), mark, end, describe(self)) };
        self.input.replace_to(end, mended);
        flow
    }

    /// White space up to `end`, where the byte `wanted`, or else nothing, belongs.
    pub(super) fn spacing_slip(&mut self, end: u64, wanted: Option<u8>) -> Flow {
        let kind = self.input.name_slip(end, wanted);
        self.slip(kind, end, wanted.as_slice(), |_| Diagnostic::error(kind))
    }

    /// The rule that `node` is the whole of, in backticks; or else `node` as the grammar writes it.
    pub(super) fn name_of(&self, node: NodeId) -> String {
        let format = self.format;
        let named = format
            .as_use(node)
            .into_iter()
            .chain(format.number_rules(node))
            .filter(|&id| format.uses[id].rule.is_some() && format.uses[id].node > 1);
        named.last().map_or_else(|| quote(format.written(node)), |id| quote(format.name(id)))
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
                let mut names: Vec<String> =
                    alternatives.iter().map(|&alternative| self.expected(alternative)).collect();
                names.dedup();
                if names.len() <= 8 { listed(names, "or") } else { self.name_of(node) }
            }
            Kind::Text(pattern) if matches!(format.nodes[*pattern].kind, Kind::Choice(_) | Kind::Literal(_)) => {
                self.expected(*pattern)
            }
            Kind::Sequence(_) | Kind::Rule(_) | Kind::List(_) => {
                let is_token =
                    |part: &NodeId| !matches!(format.nodes[*part].kind, Kind::Lookahead { .. } | Kind::StartOfInput);
                format.parts(node).find(is_token).map_or_else(|| self.name_of(node), |part| self.expected(part))
            }
            _ => self.name_of(node),
        }
    }

    /// What stands at `at`.
    fn found(&mut self, at: u64) -> String {
        let bytes = self.input.peek(at, EXCERPT_BYTES);
        match bytes.first() {
            None => "the end of the file".to_owned(),
            Some(b'\n') => "the end of the line".to_owned(),
            Some(b' ') => "a space".to_owned(),
            Some(_) => quote(&bytes[..1 + bytes[1..].iter().take_while(|byte| !byte.is_ascii_whitespace()).count()]),
        }
    }

    /// Whether `node` begins what ends a guarded list, as `end` does in `(!end ~ x)* ~ end`.
    fn is_terminator(&self, node: NodeId) -> bool {
        let format = self.format;
        let begins = |outer: NodeId| (outer..node).all(|between| format.subtree(between).contains(&node));
        format
            .lists
            .iter()
            .any(|list| list.is_guarded && format.nodes[list.node].end <= node && begins(format.nodes[list.node].end))
    }

    /// Reports that `node` does not start here.
    pub(super) fn missing(&mut self, node: NodeId) -> Stop {
        self.missing_at(node, self.input.mark())
    }

    fn missing_at(&mut self, node: NodeId, mark: Mark) -> Stop {
        let rest = self.input.after_surplus(mark.offset);
        let message = match self.input.at(rest) == END {
            true if self.is_terminator(node) => {
                format!("the file ends without its terminator, {}", self.expected(node))
            }
            true => format!("the file ends where {} is due", self.expected(node)),
            false => format!("expected {}, found {}", self.expected(node), self.found(mark.offset)),
        };
        self.stuck(node, mark, 0, Diagnostic::error(message))
    }

    /// Reports that the literal at `node`, which began at `start`, lacks `byte` here.
    pub(super) fn wrong_literal(&mut self, node: NodeId, start: Mark, byte: u8) -> Stop {
        let (format, here) = (self.format, self.input.mark());
        let after_blanks = self.input.after_blanks(here.offset);
        let next_rule = (node..format.nodes.len())
            .find_map(|later| format.as_use(later).filter(|&id| format.uses[id].rule.is_some()));
        let (mark, message) = match (byte, next_rule) {
            (b' ', Some(rule)) if self.input.is_line_end(after_blanks) => {
                (here, format!("the line ends where {} is due", quote(format.name(rule))))
            }
            (b'\n', _) if !self.input.is_line_end(after_blanks) => (
                self.input.mark_at(after_blanks),
                format!("expected the end of the line, found {}", self.found(after_blanks)),
            ),
            (b'\n', _) => (here, "the file ends where an empty line is due".to_owned()),
            (b' ', _) => (here, format!("expected a space, found {}", self.found(here.offset))),
            _ => {
                return self
                    .missing_at(node, if here.offset - start.offset < EXCERPT_BYTES as u64 { start } else { here });
            }
        };
        self.stuck(node, mark, 0, Diagnostic::error(message))
    }

    /// Reports that the text at `node`, which began at `start`, cannot go on here.
    pub(super) fn wrong_text(&mut self, node: NodeId, start: Mark) -> Stop {
        let (format, here) = (self.format, self.input.mark());
        let is_keyword =
            matches!(format.nodes[node + 1].kind, Kind::Choice(_)) && here.offset - start.offset < EXCERPT_BYTES as u64;
        if is_keyword {
            return self.missing_at(node, start);
        }
        let name = self.name_of(node);
        let (message, width) = match first_char(self.input.peek(here.offset, 4)).filter(|&next| next != '\n') {
            None if here == start => return self.missing(node),
            None => (format!("{name} is cut short"), 0),
            Some(next) => (
                format!(
                    "{name} cannot have {} here",
                    if next == ' ' { "a space".to_owned() } else { quote(next.to_string()) }
                ),
                next.len_utf8(),
            ),
        };
        let pattern = format.written(node).split_whitespace().collect::<Vec<_>>().join(" ");
        let note = if name == quote(format.written(node)) || pattern.len() > 100 {
            String::new()
        } else {
            format!("the grammar has it as `{pattern}`")
        };
        self.stuck(node, here, here.offset + width as u64, Diagnostic::error(message).note(note))
    }

    /// Reports that a lookahead does not hold.
    pub(super) fn ruled_out(&mut self, node: NodeId) -> Stop {
        let message = format!(
            "found {}, which the grammar's {} rules out",
            self.found(self.input.offset()),
            quote(self.format.written(node))
        );
        self.stuck(node, self.input.mark(), 0, Diagnostic::error(message))
    }

    pub(super) fn data_after_end(&mut self, node: NodeId) -> Stop {
        let format = self.format;
        let start = self.input.after_surplus(self.input.offset());
        let start = self.input.after_blanks(start);
        let terminator =
            format.lists.iter().filter(|list| list.is_guarded && format.lists_around(list.node).next().is_none());
        let terminator = terminator.map(|list| format.nodes[list.node].end).find(|&after| {
            (format.nodes[after].end..node)
                .all(|between| matches!(format.nodes[between].kind, Kind::Literal(_) | Kind::EndOfInput))
                && after < node
        });
        let end = terminator.map_or("the end of the input".to_owned(), |terminator| {
            format!("the terminator {}", self.expected(terminator))
        });
        let message = format!("there is data after {end}: {}", self.found(start));
        self.stuck(node, self.input.mark_at(start), 0, Diagnostic::error(message))
    }

    /// Every fault, in the order of the input, with those that concern the whole file.
    pub(super) fn diagnostics(&mut self, encoding_fault: Option<&'static str>) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        let mut add = |message: &'static str, mark: Mark, snippet: Option<Snippet>| {
            faults.push(Fault {
                mark,
                snippet,
                cause: Cause::Slip(message),
                diagnostic: Diagnostic::error(message).note(MENDING_ADVICE),
            });
        };
        if !self.input.is_mending() {
            if let Some(message) = encoding_fault {
                add(message, Mark { offset: 0, line: 1, column: 1 }, None);
            }
            if let Some(first) = self.input.carriage_return.take() {
                let message = if first.is_before_line_feed {
                    "lines end in CRLF, as on Windows, not in LF"
                } else {
                    "a line ends in CR, not in LF"
                };
                add(message, first.mark, Some(first.snippet));
            }
        }
        faults.append(&mut self.faults);
        faults.sort_by_key(|fault| fault.mark.offset);
        faults.truncate(MAX_FAULTS);
        faults.into_iter().map(|fault| fault.diagnostic.at(fault.mark.line, fault.mark.column, fault.snippet)).collect()
    }
}
