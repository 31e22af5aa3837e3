//! The one reader: it walks a [`Format`] over a stream of bytes.
//!
//! The reader never goes back, so it needs only a window on the input. Where the grammar leaves a
//! choice, of an alternative or of one more item, it decides before it moves: by the next byte if
//! that is enough, and otherwise by asking a matcher, which looks ahead as pest would. Each value
//! goes to `Constraints` as soon as it is read, so a `count` can say where its list ends.
//!
//! For a valid input every decision is pest's. For any other, the reader takes the way that leads
//! to the best message, and goes on for as long as later faults would still make sense:
//!
//! - A *slip* is a fault of spacing, encoding or spelling that leaves every value plain. Reading
//!   strictly, a slip is reported and passed over. Fixing, it is rewritten instead. So both ways
//!   of reading recover alike, and name the same real faults.
//! - A value that a key refuses is reported, and the walk goes on.
//! - A line that does not fit the grammar is given up, and a list of lines resumes on the next.
//! - Anything that leaves in doubt what the later lines are ends the reading.
//!
//! Whatever is forgiven must be reported, unless a fault is on record already. Otherwise an
//! invalid input would pass.
//!
//! This file walks rules, choices, literals and text. The other modules each have one job:
//!
//! | Module | Job |
//! | --- | --- |
//! | `list`, `number` | Read those two kinds of node |
//! | `input` | Supplies the bytes, and knows the line and column |
//! | `bytes` | Tells what white space or number stands at an offset, slips and all |
//! | `matcher` | Matches ahead, with the cursor left where it is |
//! | `faults` | Orders the faults, and words those of syntax |
//! | `record` | Makes a tree on the way |
//! | `fast_path`, `scan` | Read many items of a list at once |

mod bytes;
mod fast_path;
mod faults;
mod input;
mod list;
mod matcher;
mod number;
mod record;
mod scan;

#[cfg(test)]
mod tests;

use std::io::{Read, Write};

use bytes::Bytes;
use fast_path::Columns;
use faults::{FaultKind, InputFault, SyntaxFault, SyntaxWording, is_one_character, name_slip};
use index_vec::IndexVec;
use input::Input;
use list::ListReader;
pub(crate) use matcher::{Fit, fit_in_prefix};
use matcher::{Matcher, Mode};
use number::NumberReader;
pub use record::Detail;
use record::Recorder;
pub(crate) use record::Records;
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, Result};
use support::stack;

use super::constraints::{Constraints, Coverage, Occurrence, Span, ValueSlot};
use super::tree::MatchLabel;
use crate::spec::expr::{EvalFailure, Value};
use crate::spec::format::{END, FirstSet, Format, Kind, ListId, NodeId, ROOT, Symbol, UseId};

/// The most faults reported for one input.
pub const MAX_FAULTS: usize = 20;
/// How far to search for a line end at a time.
const MAX_LINE_SEARCH: usize = 256;

/// What to do besides looking for faults.
#[derive(Default)]
pub(crate) struct Task<'a> {
    /// Where to write the input's strict form, if slips are to be forgiven.
    pub fix_into: Option<&'a mut dyn Write>,
    pub records: Option<Records<'a>>,
    pub wants_coverage: bool,
    /// How many bytes to read at a time, where a test needs the buffer to turn over often.
    pub chunk: Option<usize>,
}

/// What reading an input has found.
pub(crate) struct ReadOutcome {
    pub faults: Vec<Diagnostic>,
    pub coverage: Coverage,
}

/// Why the walk cannot go on from here. The fault has been reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Halt {
    /// The rest of this line makes no sense, but a list of lines may resume on the next.
    Line,
    /// Nothing after this can be trusted to be what it seems.
    File,
}

type Flow<T = ()> = Result<T, Halt>;

struct Reader<'a> {
    format: &'a Format,
    input: Input<'a>,
    constraints: Constraints<'a>,
    faults: Vec<InputFault>,
    /// The number just read, on its way out through the rules that it is.
    number: Occurrence,
    recorder: Option<Recorder<'a>>,
    /// The bounds that each list's rows were last read with on the fast path.
    columns: IndexVec<ListId, Columns>,
}

/// Reads all of `source`, or as much as makes sense after a fault.
///
/// It gives the input's faults, or an error if something other than the input is to blame.
pub(crate) fn read(format: &Format, source: &mut dyn Read, task: Task<'_>) -> Result<ReadOutcome> {
    let (source, encoding_fault) = input::to_utf8(source).trying_to("read the input")?;
    // The cast shortens the writer's lifetime to the reader's.
    let fix_into = task.fix_into.map(|out| out as &mut dyn Write);
    let mut reader = Reader {
        format,
        input: Input::new(source, fix_into, task.chunk, format),
        constraints: Constraints::new(format),
        faults: Vec::new(),
        number: Occurrence::default(),
        recorder: task.records.map(Recorder::new),
        columns: format.lists.iter().map(|_| Columns::default()).collect(),
    };
    reader.constraints.coverage = task.wants_coverage.then(Coverage::default);
    let has_stopped = reader.walk(ROOT).is_err();
    // An input that was not read to its end must never pass, even if no fault is on record.
    if has_stopped && reader.faults.is_empty() && reader.constraints.broken_spec.is_none() {
        reader.missing(ROOT);
    }

    if let Some(error) = reader.recorder.and_then(|recorder| recorder.error) {
        return Err(error);
    }
    reader.input.finish()?;
    if let Some(diagnostic) = reader.constraints.broken_spec
        && reader.faults.is_empty()
    {
        return Err(Error::spec(diagnostic));
    }
    Ok(ReadOutcome {
        faults: faults::diagnostics(reader.faults, encoding_fault, reader.input),
        coverage: reader.constraints.coverage.unwrap_or_default(),
    })
}

/// How much of `text` the pattern at `node` matches, as pest would match it.
pub(crate) fn matched_length(format: &Format, node: NodeId, text: &[u8]) -> Option<usize> {
    let mut input = Input::new(Box::new(text), None, Some(text.len() + 1), format);
    match Matcher::new(format, &mut input, Mode::STRICT).fit(node, 0) {
        Fit::To(end) => Some(end as usize),
        _ => None,
    }
}

/// Walking the format.
impl<'a> Reader<'a> {
    /// Reads `node`, and records its match if a tree is wanted.
    fn walk(&mut self, node: NodeId) -> Flow {
        match self.recorder {
            None => self.consume(node),
            Some(_) => self.record(node),
        }
    }

    fn walk_all(&mut self, nodes: &[NodeId]) -> Flow {
        nodes.iter().try_for_each(|&node| self.walk(node))
    }

    fn consume(&mut self, node: NodeId) -> Flow {
        match &self.format.nodes[node].kind {
            Kind::Literal(bytes) => self.literal(node, bytes),
            Kind::Sequence(nodes) => self.walk_all(nodes),
            Kind::Choice(alternatives) => self.choice(node, alternatives),
            &Kind::Rule(id) => self.rule(id),
            &Kind::List(id) => ListReader::read(self, id),
            &Kind::Recursion(target) => self.recursion(target),
            &Kind::Number(kind) => NumberReader::read(self, node, kind),
            Kind::Text(_) | Kind::Class(_) | Kind::Repeat { .. } => self.text(node),
            Kind::StartOfInput => Ok(()),
            Kind::EndOfInput => self.end_of_input(node),
            Kind::Lookahead { .. } => self.lookahead(node),
        }
    }

    fn rule(&mut self, id: UseId) -> Flow {
        let rule = &self.format.uses[id];
        self.skip_stray_space(&self.format.nodes[rule.node].start)?;
        let location = self.input.location();
        let characters_before = self.input.characters();
        let outer_hold = self.input.hold;
        if rule.keeps_text {
            self.input.hold.get_or_insert(location.offset);
        }
        self.constraints.enter(id);
        let flow = self.walk(rule.body);
        let end = self.input.offset();
        let keep = || self.input.slice(location.offset, end).into();
        let text = rule.keeps_text.then(keep);
        self.input.hold = outer_hold;
        flow?;

        if rule.number.is_some() {
            self.number.text = text;
            self.number.characters = end - self.number.location.offset;
            self.constraints.leave(id, &mut self.number);
        } else if rule.is_watched() {
            let value = text.clone().map(Value::Text);
            let mut occurrence = Occurrence {
                location,
                end,
                characters: self.input.characters() - characters_before,
                value: value.map_or(ValueSlot::Nothing, ValueSlot::Value),
                text,
            };
            self.constraints.leave(id, &mut occurrence);
        }
        self.report_violations()
    }

    fn recursion(&mut self, target: NodeId) -> Flow {
        let level = self.constraints.descend(target, self.input.location());
        self.report_violations()?;
        let level = level.ok_or(Halt::File)?;
        let flow = stack::deeper(|| self.walk(target));
        self.constraints.ascend(level);
        flow
    }

    fn literal(&mut self, node: NodeId, literal: &[u8]) -> Flow {
        let start = self.input.location();
        for (position, &byte) in literal.iter().enumerate() {
            let at = self.input.offset();
            if self.input.at(at) == Symbol::from(byte) {
                self.input.advance_to(at + 1);
                continue;
            }
            let has_more_after = self.format.has_more_after(node, position);
            let Some(end) = self
                .input
                .find_loosely(at, literal, position, has_more_after)
            else {
                return Err(self.abandon_line(|words| words.wrong_literal(node, start, byte)));
            };
            self.spacing_slip(end, Some(byte))?;
        }
        Ok(())
    }

    fn end_of_input(&mut self, node: NodeId) -> Flow {
        self.skip_stray_space(&self.format.nodes[node].start)?;
        if self.input.next() != END {
            return Err(self.abandon_line(|words| words.data_after_end(node)));
        }
        Ok(())
    }

    fn lookahead(&mut self, node: NodeId) -> Flow {
        if self.fits_here(node, Mode::STRICT) {
            return Ok(());
        }
        // A lookahead reports no slip, so to forgive one could let an invalid input pass.
        let is_verdict_known = self.input.is_fixing() || !self.faults.is_empty();
        if self.fits_here(node, Mode::LOOSE) && is_verdict_known {
            return Ok(());
        }
        Err(self.abandon_line(|words| words.ruled_out(node)))
    }

    fn choice(&mut self, node: NodeId, alternatives: &[NodeId]) -> Flow {
        self.skip_stray_space(&self.format.nodes[node].start)?;
        match self.choose(node, alternatives) {
            Some(alternative) => self.walk(alternative),
            None => Err(self.missing(node)),
        }
    }

    /// The first alternative that fits; or else the first that fits with slips; or else the best.
    fn choose(&mut self, node: NodeId, alternatives: &[NodeId]) -> Option<NodeId> {
        let format = self.format;
        let next = self.input.next();
        let can_start = |&alternative: &NodeId| format.nodes[alternative].start.allows(next);
        let candidates = || alternatives.iter().copied().filter(can_start);
        // A lone candidate needs no trial, however long it is.
        if let Some(only) = candidates().next()
            && candidates().nth(1).is_none()
            && !matches!(format.nodes[only].kind, Kind::Literal(_))
        {
            return Some(only);
        }
        let mut all = alternatives.iter().copied();
        candidates()
            .find(|&alternative| self.fits_here(alternative, Mode::STRICT))
            .or_else(|| all.find(|&alternative| self.fits_here(alternative, Mode::LOOSE)))
            .or_else(|| self.furthest_alternative(node, alternatives))
    }

    /// The alternative that gets furthest, which can name the fault best when none fits.
    fn furthest_alternative(&mut self, node: NodeId, alternatives: &[NodeId]) -> Option<NodeId> {
        let here = self.input.offset();
        let mut progress = |alternative: NodeId| {
            let mut matcher = self.matcher(node, Mode::LOOSE);
            matcher.fit(alternative, here);
            matcher.furthest
        };
        // Backwards, so that the first wins a tie.
        let backwards = alternatives.iter().rev().copied();
        let best = backwards.max_by_key(|&alternative| progress(alternative))?;
        (progress(best) > here).then_some(best)
    }

    /// A matcher that blames `node` if it has to look too far.
    fn matcher(&mut self, node: NodeId, mode: Mode) -> Matcher<'_, Input<'a>> {
        self.input.matching = node;
        Matcher::new(self.format, &mut self.input, mode)
    }

    fn fit_here(&mut self, node: NodeId, mode: Mode) -> Fit {
        let here = self.input.offset();
        self.matcher(node, mode).fit(node, here)
    }

    fn fits_here(&mut self, node: NodeId, mode: Mode) -> bool {
        self.fit_here(node, mode) != Fit::No
    }
}

/// Reading text, such as a name or a row of a grid, which may be longer than the buffer.
impl Reader<'_> {
    fn text(&mut self, node: NodeId) -> Flow {
        self.skip_stray_space(&self.format.nodes[node].start)?;
        let start = self.input.location();
        if self.take_in_pieces(node) && self.text_may_end(node) {
            return Ok(());
        }
        // After a faulty `n`, text of that length may well be missing.
        if self.input.is_gap(self.input.offset()) && self.has_faulty_length(node) {
            return Err(Halt::File);
        }
        Err(self.abandon_line(|words| words.wrong_text(node, start)))
    }

    /// Whether the text may end here. An unexpected character after it is blamed on the text,
    /// unless that could not have been longer.
    fn text_may_end(&mut self, node: NodeId) -> bool {
        self.format.nodes[node].follow.contains(self.input.next())
            || self.input.is_gap(self.input.offset())
            || is_one_character(self.format, node)
    }

    /// Whether the text's `length` key reads a value that was faulty.
    fn has_faulty_length(&self, node: NodeId) -> bool {
        let mut rules = self.format.rules_of(node);
        let length = rules.find_map(|rule| rule.length.as_ref());
        length.is_some_and(|key| key.value.interval(&self.constraints) == Err(EvalFailure::Faulty))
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

    /// Moves over up to `most` ASCII members of `pattern` at once, if that is a class.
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

/// Recording matches, when a tree is wanted.
impl<'a> Reader<'a> {
    fn recorder(&mut self) -> &mut Recorder<'a> {
        let recorder = self.recorder.as_mut();
        recorder.expect("only a reader with a recorder records")
    }

    /// Reads `node`, and records its match if that is a record or lies inside one.
    #[inline(never)]
    fn record(&mut self, node: NodeId) -> Flow {
        let label = MatchLabel::of(self.format, node);
        let recorder = self.recorder();
        if recorder.is_recording() {
            self.record_match(node, label)
        } else if label == MatchLabel::Rule(recorder.rule) {
            self.record_tree(node, label)
        } else {
            self.consume(node)
        }
    }

    fn record_tree(&mut self, node: NodeId, label: MatchLabel) -> Flow {
        let origin = self.input.location();
        self.recorder().start = origin.offset;
        let hold = self.input.hold;
        self.input.hold.get_or_insert(origin.offset);
        let mut flow = self.record_match(node, label);
        self.input.hold = hold;

        let is_sound = flow.is_ok() && self.faults.is_empty() && self.input.is_sound();
        let text = self.input.slice(origin.offset, self.input.offset());
        let Some(recorder) = &mut self.recorder else {
            return flow;
        };
        if is_sound && !recorder.deliver(text, origin) {
            flow = Err(Halt::File);
        }
        recorder.tree.clear();
        flow
    }

    fn record_match(&mut self, node: NodeId, label: MatchLabel) -> Flow {
        let start = self.input.offset();
        let recorder = self.recorder();
        let id = recorder.start_match(node, label, start);
        self.consume(node)?;

        let end = self.input.offset();
        let Some(recorder) = &mut self.recorder else {
            return Ok(());
        };
        if self.faults.is_empty() {
            recorder.record_rules_in_text(self.format, node, start, &mut self.input);
        }
        recorder.end_match(id, end);
        Ok(())
    }
}

/// Reporting faults, and passing over slips.
impl Reader<'_> {
    /// Adds a fault, and ends the reading once there are enough.
    fn report(&mut self, kind: FaultKind, span: Span, diagnostic: Diagnostic) -> Flow {
        let location = span.start;
        if !self.faults.iter().any(|fault| fault.covers(kind, location)) {
            self.faults.push(InputFault {
                location,
                snippet: self.input.snippet(span),
                kind,
                diagnostic,
            });
        }
        if self.faults.len() >= MAX_FAULTS {
            return Err(Halt::File);
        }
        Ok(())
    }

    /// Adds a fault, with a note of the items that `node` lies in.
    fn report_at(
        &mut self,
        node: NodeId,
        kind: FaultKind,
        span: Span,
        diagnostic: Diagnostic,
    ) -> Flow {
        let context = self.constraints.wording().context(node);
        self.report(kind, span, diagnostic.note(context))
    }

    /// Adds what the keys have found since the last call.
    #[inline]
    fn report_violations(&mut self) -> Flow {
        if !self.constraints.has_faults() {
            return Ok(());
        }
        for violation in std::mem::take(&mut self.constraints.violations) {
            self.report(FaultKind::Value, violation.span, violation.diagnostic)?;
        }
        if self.constraints.broken_spec.is_some() {
            return Err(Halt::File);
        }
        Ok(())
    }

    /// Passes over a slip that ends at `end`. Fixing writes `fixed` for it, and strict reading
    /// reports it.
    fn slip(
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
            let diagnostic = describe(self);
            self.report(FaultKind::Slip(kind), span, diagnostic)
        };
        self.input.replace_to(end, fixed);
        flow
    }

    /// Passes over white space up to `end`, where the byte `wanted`, or else nothing, belongs.
    fn spacing_slip(&mut self, end: u64, wanted: Option<u8>) -> Flow {
        let kind = name_slip(&mut self.input, end, wanted);
        self.slip(kind, end, wanted.as_slice(), |_| Diagnostic::error(kind))
    }

    /// Passes over stray white space, if that is all that keeps the next thing from starting.
    #[inline]
    fn skip_stray_space(&mut self, start: &FirstSet) -> Flow {
        if start.allows(self.input.next()) {
            return Ok(());
        }
        let here = self.input.offset();
        let end = self.input.after_surplus(here);
        if end == here || !start.allows(self.input.at(end)) {
            return Ok(());
        }
        self.spacing_slip(end, None)
    }

    /// Reports a fault after which the rest of the line cannot be read.
    #[cold]
    fn abandon_line(
        &mut self,
        word: impl FnOnce(&mut SyntaxWording<'_, '_>) -> SyntaxFault,
    ) -> Halt {
        let Self { format, input, .. } = self;
        let fault = word(&mut SyntaxWording { format, input });
        let flow = self.report_at(fault.node, FaultKind::Shape, fault.span, fault.diagnostic);
        flow.err().unwrap_or(Halt::Line)
    }

    /// Reports that `node` does not start here.
    fn missing(&mut self, node: NodeId) -> Halt {
        self.abandon_line(|words| words.missing(node))
    }
}
