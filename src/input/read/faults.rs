//! Keeping the record of faults free of echoes.

use super::{Flow, MAX_FAULTS, Reader, Stop};
use crate::input::constraints::Location;
use crate::spec::format::{END, NodeId};
use crate::support::diagnostic::{Diagnostic, EXCERPT_BYTES, Snippet};
use crate::support::text::{first_char, quote};

const FIX_ADVICE: &str = "`validate --fix` mends this, and `solve` forgives it";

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
    pub location: Location,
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
    fn report(
        &mut self,
        cause: Cause,
        location: Location,
        end: u64,
        diagnostic: Diagnostic,
    ) -> Flow {
        let is_repeat = self
            .faults
            .iter()
            .filter(|earlier| earlier.location.line == location.line)
            .any(|earlier| match cause {
                Cause::Slip(_) => earlier.cause == cause || earlier.location == location,
                Cause::Shape => earlier.is_of_shape(),
                Cause::Value | Cause::Word => {
                    earlier.location == location && !matches!(earlier.cause, Cause::Slip(_))
                }
            });
        if !is_repeat {
            let snippet = self.input.snippet(location.offset, end);
            self.faults.push(Fault {
                location,
                snippet,
                cause,
                diagnostic,
            });
        }
        if self.faults.len() < MAX_FAULTS {
            Ok(())
        } else {
            Err(Stop::File)
        }
    }

    #[inline]
    pub(super) fn report_violations(&mut self) -> Flow {
        if !self.constraints.has_faults() {
            return Ok(());
        }
        for violation in std::mem::take(&mut self.constraints.violations) {
            self.report(
                Cause::Value,
                violation.location,
                violation.end,
                violation.diagnostic,
            )?;
        }
        if self.constraints.broken_spec.is_some() {
            Err(Stop::File)
        } else {
            Ok(())
        }
    }

    pub(super) fn value_fault(
        &mut self,
        node: NodeId,
        location: Location,
        end: u64,
        diagnostic: Diagnostic,
    ) -> Flow {
        self.report(
            Cause::Value,
            location,
            end,
            diagnostic.note(self.constraints.context(node)),
        )
    }

    pub(super) fn word_fault(
        &mut self,
        node: NodeId,
        location: Location,
        end: u64,
        diagnostic: Diagnostic,
    ) -> Flow {
        self.report(
            Cause::Word,
            location,
            end,
            diagnostic.note(self.constraints.context(node)),
        )
    }

    pub(super) fn shape_fault(
        &mut self,
        node: NodeId,
        location: Location,
        end: u64,
        diagnostic: Diagnostic,
    ) -> Flow {
        self.report(
            Cause::Shape,
            location,
            end,
            diagnostic.note(self.constraints.context(node)),
        )
    }

    /// Reports a fault after which the line cannot be read.
    pub(super) fn stuck(
        &mut self,
        node: NodeId,
        location: Location,
        end: u64,
        diagnostic: Diagnostic,
    ) -> Stop {
        let here = self.input.offset();
        let (location, end, diagnostic) = match self.broken_byte() {
            _ if here == 0 && self.input.next() == END => {
                (location, end, Diagnostic::error("the file is empty"))
            }
            Some(at) => {
                let message = format!(
                    "the file is not UTF-8 here: it has the byte {}",
                    quote(self.input.slice(at, at + 1))
                );
                (
                    self.input.location_at(at),
                    at + 1,
                    Diagnostic::error(message).note("save it as UTF-8"),
                )
            }
            None => (location, end, diagnostic),
        };
        self.shape_fault(node, location, end, diagnostic)
            .err()
            .unwrap_or(Stop::Line)
    }

    /// Where the next word stops being UTF-8, if it does.
    fn broken_byte(&mut self) -> Option<u64> {
        let start = self.input.after_blanks(self.input.offset());
        let mut at = start;
        while !self.input.is_gap(at) && at - start < EXCERPT_BYTES as u64 {
            let Some(character) = first_char(self.input.peek(at, 4)) else {
                return Some(at);
            };
            at += character.len_utf8() as u64;
        }
        None
    }

    /// Passes over a slip that ends at `end`: mending writes `fixed` for it, strict reading reports it.
    pub(super) fn slip(
        &mut self,
        kind: &'static str,
        end: u64,
        fixed: &[u8],
        describe: impl FnOnce(&Self) -> Diagnostic,
    ) -> Flow {
        let location = self.input.location();
        let flow = if self.input.is_fixing() {
            Ok(())
        } else {
            self.report(Cause::Slip(kind), location, end, describe(self))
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
        let mut add = |message: &'static str, location: Location, snippet: Option<Snippet>| {
            faults.push(Fault {
                location,
                snippet,
                cause: Cause::Slip(message),
                diagnostic: Diagnostic::error(message).note(FIX_ADVICE),
            });
        };
        if !self.input.is_fixing() {
            if let Some(message) = encoding_fault {
                add(
                    message,
                    Location {
                        offset: 0,
                        line: 1,
                        column: 1,
                    },
                    None,
                );
            }
            if let Some(first) = self.input.carriage_return.take() {
                let message = if first.is_before_line_feed {
                    "lines end in CRLF, as on Windows, not in LF"
                } else {
                    "a line ends in CR, not in LF"
                };
                add(message, first.location, Some(first.snippet));
            }
        }
        faults.append(&mut self.faults);
        faults.sort_by_key(|fault| fault.location.offset);
        faults.truncate(MAX_FAULTS);
        faults
            .into_iter()
            .map(|fault| {
                fault
                    .diagnostic
                    .at(fault.location.line, fault.location.column, fault.snippet)
            })
            .collect()
    }
}
