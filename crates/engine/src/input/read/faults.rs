//! The list of an input's faults, which leaves out those that only follow from an earlier one.

use support::diagnostic::{Diagnostic, EXCERPT_BYTES, Snippet};
use support::text::quote;

use super::line_ends::CarriageReturn;
use super::{Flow, MAX_FAULTS, Reader, Stop};
use crate::input::constraints::{Location, Span};
use crate::spec::format::{END, NodeId};

const FIX_ADVICE: &str = "`validate --fix` mends this, and `solve` forgives it";

const START_OF_FILE: Location = Location {
    offset: 0,
    line: 1,
    column: 1,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Cause {
    /// A slip of this kind.
    Slip(&'static str),
    /// A value that a key refuses.
    Value,
    /// A word that is not what its place needs. The words after it may be out of step.
    Word,
    /// Something is missing or left over.
    Shape,
}

pub(super) struct Fault {
    pub location: Location,
    pub snippet: Option<Snippet>,
    cause: Cause,
    diagnostic: Diagnostic,
}

impl Fault {
    /// A slip that concerns the whole file, and so is reported only once.
    fn of_file(message: &'static str, location: Location, snippet: Option<Snippet>) -> Self {
        Self {
            location,
            snippet,
            cause: Cause::Slip(message),
            diagnostic: Diagnostic::error(message).note(FIX_ADVICE),
        }
    }

    fn of_line_ends(first: CarriageReturn) -> Self {
        let message = if first.is_before_line_feed {
            "lines end in CRLF, as on Windows, not in LF"
        } else {
            "a line ends in CR, not in LF"
        };
        Self::of_file(message, first.location, Some(first.snippet))
    }

    pub(super) fn is_of_shape(&self) -> bool {
        matches!(self.cause, Cause::Word | Cause::Shape)
    }

    /// Whether a later fault with this `cause` and `location` would tell nothing new.
    fn covers(&self, cause: Cause, location: Location) -> bool {
        if self.location.line != location.line {
            return false;
        }
        let is_same_place = self.location == location;
        match cause {
            Cause::Slip(_) => self.cause == cause || is_same_place,
            Cause::Shape => self.is_of_shape(),
            Cause::Value | Cause::Word => is_same_place && !matches!(self.cause, Cause::Slip(_)),
        }
    }

    fn into_diagnostic(self) -> Diagnostic {
        let Location { line, column, .. } = self.location;
        self.diagnostic.at(line, column, self.snippet)
    }
}

impl Reader<'_> {
    /// Adds a fault, and ends the reading once there are enough.
    fn report(&mut self, cause: Cause, span: Span, diagnostic: Diagnostic) -> Flow {
        let location = span.start;
        let covers = |earlier: &Fault| earlier.covers(cause, location);
        if !self.faults.iter().any(covers) {
            let snippet = self.input.snippet(span);
            self.faults.push(Fault {
                location,
                snippet,
                cause,
                diagnostic,
            });
        }
        if self.faults.len() >= MAX_FAULTS {
            return Err(Stop::File);
        }
        Ok(())
    }

    /// Adds a fault, with a note of the items that `node` lies in.
    pub(super) fn report_at(
        &mut self,
        node: NodeId,
        cause: Cause,
        span: Span,
        diagnostic: Diagnostic,
    ) -> Flow {
        let context = self.constraints.context(node);
        self.report(cause, span, diagnostic.note(context))
    }

    /// Adds what the keys have found since the last call.
    #[inline]
    pub(super) fn report_violations(&mut self) -> Flow {
        if !self.constraints.has_faults() {
            return Ok(());
        }
        for violation in std::mem::take(&mut self.constraints.violations) {
            self.report(Cause::Value, violation.span, violation.diagnostic)?;
        }
        if self.constraints.broken_spec.is_some() {
            return Err(Stop::File);
        }
        Ok(())
    }

    /// Reports a fault after which the line cannot be read. If the file is empty, or is not UTF-8
    /// here, that is reported instead.
    pub(super) fn abandon_line(
        &mut self,
        node: NodeId,
        mut span: Span,
        mut diagnostic: Diagnostic,
    ) -> Stop {
        let invalid_byte = self.invalid_utf8_in_next_word();
        if self.input.offset() == 0 && self.input.next() == END {
            diagnostic = Diagnostic::error("the file is empty");
        } else if let Some(at) = invalid_byte {
            let byte = quote(self.input.slice(at, at + 1));
            let message = format!("the file is not UTF-8 here: it has the byte {byte}");
            diagnostic = Diagnostic::error(message).note("save it as UTF-8");
            span = Span::new(self.input.location_at(at), at + 1);
        }
        match self.report_at(node, Cause::Shape, span, diagnostic) {
            Ok(()) => Stop::Line,
            Err(stop) => stop,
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

    /// Passes over a slip that ends at `end`. Fixing writes `fixed` for it, and strict reading
    /// reports it.
    pub(super) fn slip(
        &mut self,
        kind: &'static str,
        end: u64,
        fixed: &[u8],
        describe: impl FnOnce(&Self) -> Diagnostic,
    ) -> Flow {
        let flow = if self.input.is_fixing() {
            Ok(())
        } else {
            let span = Span::new(self.input.location(), end);
            self.report(Cause::Slip(kind), span, describe(self))
        };
        self.input.replace_to(end, fixed);
        flow
    }

    /// White space up to `end`, where the byte `wanted`, or else nothing, belongs.
    pub(super) fn spacing_slip(&mut self, end: u64, wanted: Option<u8>) -> Flow {
        let kind = self.input.name_slip(end, wanted);
        self.slip(kind, end, wanted.as_slice(), |_| Diagnostic::error(kind))
    }

    /// Every fault, in the order of the input, with those that concern the whole file.
    pub(super) fn diagnostics(&mut self, encoding_fault: Option<&'static str>) -> Vec<Diagnostic> {
        let mut faults = Vec::new();
        if !self.input.is_fixing() {
            if let Some(message) = encoding_fault {
                faults.push(Fault::of_file(message, START_OF_FILE, None));
            }
            if let Some(first) = self.input.carriage_return.take() {
                faults.push(Fault::of_line_ends(first));
            }
        }
        faults.append(&mut self.faults);
        faults.sort_by_key(|fault| fault.location.offset);
        faults.truncate(MAX_FAULTS);
        faults.into_iter().map(Fault::into_diagnostic).collect()
    }
}
