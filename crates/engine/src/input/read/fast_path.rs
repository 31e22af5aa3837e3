//! The fast path: many items of a list at once, as rows of numbers, as cells or by a program.
//!
//! It only ever accepts. At anything unusual, the end of the buffer included, it stops before that
//! step, and the walk takes the step and says what is wrong with it. A fast path that keeps
//! failing is tried less and less often.
//!
//! Rows and cells leave no state behind, so they simply stop at the first bad one. A program
//! changes registers and sets as it goes. Its state is saved only once for a *stretch* of items,
//! and when it gives up on one, the stretch is undone and run again without that item. That keeps
//! all undoing out of the loop.

use support::backoff::Backoff;
use support::text::is_continuation;

use super::bytes::Bytes;
use super::input::PADDING;
use super::matcher::{Fit, fit_in_prefix};
use super::scan::{
    IntegerColumn, RowColumn, check_rows, scan_natural, scan_number, scan_rows, scan_scientific,
    word_at,
};
use super::{Reader, Recorder};
use crate::input::constraints::machine::{Machine, State, Tokens};
use crate::input::constraints::{Constraints, Location};
use crate::spec::format::fast_path::{
    Branches, Cells, ClassRun, Distance, EntryTest, NumberRow, NumberSyntax, RowField, Separator,
    StepProgram, StepToken, tightest,
};
use crate::spec::format::{ByteSet, FastPath, Format, ListId, NodeId};

/// A longer item gains nothing from a program: its inner lists have fast paths of their own.
const MAX_ITEM_BYTES: u64 = 4096;
/// Fewer rows are not worth preparing to check by their spelling, unless that is done only once.
const FEWEST_ROWS_TO_PREPARE: u64 = 500;
/// The longest stretch, and so the most that is run twice.
const STRETCH_BYTES: usize = 2048;
/// A short list may end soon, so its first stretch is short too.
const FIRST_STRETCH_BYTES: usize = 64;
/// So few alternatives are tried in turn. The processor then learns of a wrong guess sooner than through a table.
const MAX_TRIED_IN_TURN: usize = 4;
/// How far past an item a decision on it may have looked, without a matcher.
const LOOKAHEAD: usize = 8;

/// The fast path of one match of a list.
pub(super) struct FastReader<'a> {
    id: ListId,
    path: &'a FastPath,
    backoff: Backoff,
}

impl<'a> FastReader<'a> {
    /// Gets the fast path ready for a list that has just begun, if it has one that can run.
    #[inline]
    pub(super) fn open(reader: &mut Reader<'a>, id: ListId) -> Option<Self> {
        let (format, constraints) = (reader.format, &reader.constraints);
        let path = format.lists[id].fast_path.as_ref()?;
        let loses_matches = |own: &Recorder<'_>| !own.allows_fast_path(format, id);
        if !constraints.item_bounds(id).is_known
            || constraints.coverage.is_some()
            || reader.recorder.as_ref().is_some_and(loses_matches)
        {
            return None;
        }
        if let FastPath::Row(row) = path
            && (!row.has_constant_bounds || reader.columns[id].columns.is_empty())
        {
            let column = |field| column(format, field, constraints);
            reader.columns[id] = Columns {
                columns: row.fields.iter().map(column).collect::<Option<_>>()?,
                integers: None,
            };
        }
        let backoff = Backoff::default();
        Some(Self { id, path, backoff })
    }

    /// Reads as many steps as it can. The step before had `last_length` bytes.
    #[inline]
    pub(super) fn run(&mut self, reader: &mut Reader<'_>, last_length: u64) {
        let id = self.id;
        let done = reader.constraints.items(id);
        // The fast path knows only the later steps, which may differ from the first.
        if done == 0 || !self.backoff.is_due() {
            return;
        }
        let room = reader.constraints.item_bounds(id).max - done;
        match self.path {
            _ if room == 0 => {}
            FastPath::Cells(cells) => run_cells(reader, id, cells, room),
            FastPath::Row(row) => run_rows(reader, id, row, room),
            FastPath::Program(_) if last_length > MAX_ITEM_BYTES => {}
            FastPath::Program(program) => run_program(reader, id, program, room),
        }
        self.backoff.note(reader.constraints.items(id) > done);
    }
}

fn run_cells(reader: &mut Reader<'_>, id: ListId, cells: &Cells, room: u64) {
    let bytes = reader.input.buffered_at_most(reader.input.offset(), room);
    let length = cells.class.ascii_run(bytes);
    for &(byte, total) in &cells.tallies {
        let count = memchr::memchr_iter(byte, &bytes[..length]).count();
        reader.constraints.add_to_count(total, count as u64);
    }
    reader.constraints.skip_items(id, length as u64);
    reader.input.advance_in_line(length);
}

/// A row's fields with their bounds as machine integers.
#[derive(Default)]
pub(super) struct Columns {
    columns: Vec<RowColumn>,
    /// The columns prepared for checking by spelling, if they are all integers and worth it.
    integers: Option<Vec<IntegerColumn>>,
}

/// The bounds of `field` now, unless one has no value, or none that the fast path can use.
fn column(format: &Format, field: &RowField, known: &Constraints<'_>) -> Option<RowColumn> {
    let notation = NumberSyntax::of(format, field.node, field.kind, known)?;
    let rules = format.rules_of(field.node);
    let ranges = rules.filter_map(|rule| rule.range.as_ref());
    let [min, max] = tightest(ranges, notation.scale, known)?;
    Some(RowColumn {
        notation,
        min,
        max,
        after: field.after,
        follow: format.nodes[field.node].follow,
    })
}

#[inline(never)]
fn run_rows(reader: &mut Reader<'_>, id: ListId, row: &NumberRow, room: u64) {
    let start = reader.input.offset();
    let bytes = reader.input.buffered(start);
    let Columns { columns, integers } = &mut reader.columns[id];
    if integers.is_none() && (row.has_constant_bounds || room >= FEWEST_ROWS_TO_PREPARE) {
        *integers = columns.iter().map(IntegerColumn::new).collect();
    }
    let (length, rows) = match &mut reader.recorder {
        Some(recorder) if recorder.is_recording() => {
            let slots = recorder.tree.room_for_rows(room, columns.len());
            let room = (slots.len() / columns.len()) as u64;
            let mut slots = slots.iter_mut();
            let keep = move |value| {
                if let Some(slot) = slots.next() {
                    *slot = value;
                }
            };
            let (length, rows) = scan_rows(bytes, row.before, columns, room, keep);
            let start = recorder.offset_of(start);
            recorder.tree.pack(id, rows as usize, start..start + length);
            (length, rows)
        }
        _ => match integers {
            Some(integers) => check_rows(bytes, row.before, integers, room),
            None => scan_rows(bytes, row.before, columns, room, |_| ()),
        },
    };
    reader.constraints.skip_items(id, rows);
    if row.ends_line && rows > 0 {
        reader.input.advance_lines(length, rows);
    } else {
        reader.input.advance_in_line(length);
    }
}

fn run_program(reader: &mut Reader<'_>, id: ListId, program: &StepProgram, room: u64) {
    let origin = reader.input.location();
    let constraints = &mut reader.constraints;
    let Some(mut machine) = Machine::load(program, id, constraints, origin.offset, 0) else {
        return;
    };
    let format = reader.format;
    let (length, lines) = reader.input.with_padding(|bytes| {
        let mut scanner = Scanner {
            format,
            bytes,
            position: 0,
            line: origin.line,
        };
        let follow = &program.follow;
        run_stretches(&mut machine, &mut scanner, constraints, follow, room);
        let (end, line) = (scanner.position, scanner.line);
        if end > 0 {
            machine.unload(constraints, bytes, |at| {
                locate(at, &bytes[..end], line, origin)
            });
        }
        (end, line - origin.line)
    });
    reader.input.advance_over(length, lines);
}

/// Takes up to `room` items, a stretch at a time, until the program gives up on one.
fn run_stretches(
    machine: &mut Machine<'_>,
    scanner: &mut Scanner<'_>,
    constraints: &mut Constraints<'_>,
    follow: &ByteSet,
    mut room: u64,
) {
    let mut stretch = FIRST_STRETCH_BYTES;
    while room > 0 {
        let start = *scanner;
        machine.save(constraints);
        // A stretch that meets the barrier is run twice, so that one is kept to a single item.
        let clear = machine
            .barrier()
            .map_or(usize::MAX, |own| own.saturating_sub(LOOKAHEAD));
        let limit = clear.clamp(start.position, start.position + stretch);
        let outcome = run(machine, scanner, constraints, room, limit);
        let is_whole = outcome.is_ok() && scanner.is_past_item(follow);
        let mut redo =
            |machine: &mut Machine<'_>, constraints: &mut Constraints<'_>, items: u64| {
                *scanner = start;
                machine.restore(constraints);
                let again = run(machine, scanner, constraints, items, usize::MAX);
                debug_assert_eq!(again, Ok(items));
                items == 0 || scanner.is_past_item(follow)
            };
        let (Ok(mut taken) | Err(mut taken)) = outcome;
        if !is_whole {
            while !redo(machine, constraints, taken) {
                taken -= 1;
            }
        }
        let sound = machine.hand_over_pairs(taken, constraints);
        if sound < taken {
            redo(machine, constraints, sound);
        }
        if !is_whole || sound < taken {
            return;
        }
        room -= sound;
        stretch = STRETCH_BYTES.min(2 * stretch);
    }
}

/// Runs the machine on a copy of the scanner, whose position can then stay in a register.
#[inline(never)]
fn run(
    machine: &mut Machine<'_>,
    scanner: &mut Scanner<'_>,
    constraints: &mut Constraints<'_>,
    most: u64,
    limit: usize,
) -> Result<u64, u64> {
    let mut copy = *scanner;
    let outcome = machine.run(&mut copy, constraints, most, limit);
    *scanner = copy;
    outcome
}

/// Locates the position `at` in `bytes`, which begin at `origin` and end on the line `last_line`.
fn locate(at: usize, bytes: &[u8], last_line: u64, origin: Location) -> Location {
    let (before, after) = bytes.split_at(at);
    let (first_column, in_line) = match memchr::memrchr(b'\n', before) {
        Some(line_end) => (1, &before[line_end + 1..]),
        None => (origin.column, before),
    };
    let mut characters = in_line.len();
    if !in_line.is_ascii() {
        let continuations = in_line.iter().filter(|&&byte| is_continuation(byte));
        characters -= continuations.count();
    }
    Location {
        offset: origin.offset + at as u64,
        line: last_line - memchr::memchr_iter(b'\n', after).count() as u64,
        column: first_column + characters as u64,
    }
}

/// The tokens of a program, scanned from the reader's buffer.
#[derive(Clone, Copy)]
struct Scanner<'s> {
    format: &'s Format,
    /// The buffer from the reader's cursor on, with [`PADDING`] at its end.
    bytes: &'s [u8],
    position: usize,
    line: u64,
}

impl Scanner<'_> {
    /// Whether the item that ends here is sure to, given what may `follow` it. That holds of any
    /// item that another has come after.
    fn is_past_item(&self, follow: &ByteSet) -> bool {
        let is_clear_of_padding = self.position + LOOKAHEAD + PADDING <= self.bytes.len();
        is_clear_of_padding && follow.contains(self.bytes[self.position])
    }

    #[inline(always)]
    fn passes(&self, test: &EntryTest) -> Option<bool> {
        let word = word_at(self.bytes, self.position)?;
        let has_start = || test.prefix.length > 0 || test.start.allows((word as u8).into());
        if !test.prefix.begins(word) || !has_start() {
            return Some(false);
        }
        if test.ahead.is_empty() {
            return Some(true);
        }
        let bytes = &self.bytes[..self.bytes.len() - PADDING];
        match fit_in_prefix(self.format, &test.ahead, bytes, self.position) {
            Fit::To(_) => Some(true),
            Fit::No => Some(false),
            Fit::SoFar => None,
        }
    }

    /// The length of the run that stands here, if it is all ASCII.
    #[inline(always)]
    fn run_length(&self, run: &ClassRun) -> Option<usize> {
        let rest = self.bytes.get(self.position..)?;
        let first: &[u8; _] = rest.first_chunk()?;
        if run.max == 1 && run.class.has_ascii(first[0]) && first[1].is_ascii() {
            return Some(1);
        }
        let mut length = run.class.short_ascii_run(first);
        if run.class.has_ascii(*rest.get(length)?) && run.max > length as u64 {
            let allowed = &rest[..(rest.len() as u64).min(run.max) as usize];
            length = run.class.ascii_run(allowed);
        }
        let length = (length as u64).min(run.max);
        (length >= run.min && rest.get(length as usize)?.is_ascii()).then_some(length as usize)
    }
}

impl Tokens for Scanner<'_> {
    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.bytes
    }

    #[inline(always)]
    fn position(&self) -> usize {
        self.position
    }

    #[inline(always)]
    fn line(&self) -> u64 {
        self.line
    }

    #[inline(always)]
    fn literal(&mut self, literal: &Separator) -> Option<()> {
        let is_there = literal.begins(word_at(self.bytes, self.position)?);
        self.position += usize::from(literal.length);
        self.line += u64::from(literal.lines);
        is_there.then_some(())
    }

    #[inline(always)]
    fn number(
        &mut self,
        token: &StepToken,
        notation: NumberSyntax,
        state: State<'_>,
    ) -> Option<i64> {
        let (units, end) = scan_number(self.bytes, self.position, notation)?;
        self.position = end;
        state.bounds(token).contains(&units).then_some(units)
    }

    #[inline(always)]
    fn natural(&mut self, token: &StepToken, state: State<'_>) -> Option<i64> {
        let (value, end) = scan_natural(self.bytes, self.position)?;
        self.position = end;
        state.bounds(token).contains(&value).then_some(value)
    }

    #[inline(always)]
    fn scientific(&mut self, _: &StepToken, [low, high]: [f64; 2]) -> Option<()> {
        let (value, end) = scan_scientific(self.bytes, self.position)?;
        self.position = end;
        (low..=high).contains(&value).then_some(())
    }

    #[inline(always)]
    fn text(&mut self, token: &StepToken, run: Option<&ClassRun>, state: State<'_>) -> Option<()> {
        let [end, characters, lines] = match run.and_then(|run| self.run_length(run)) {
            Some(length) => [self.position + length, length, 0],
            None => measure_text(self.format, token.node, self.bytes, self.position)?,
        };
        self.position = end;
        self.line += lines as u64;
        let lengths = state.bounds(token);
        lengths.contains(&(characters as i64)).then_some(())
    }

    #[inline(always)]
    fn cells(&mut self, cells: &Cells, most: u64) -> usize {
        let rest = &self.bytes[self.position..];
        let allowed = &rest[..(rest.len() as u64).min(most) as usize];
        let length = cells.class.ascii_run(allowed);
        self.position += length;
        length
    }

    #[inline(always)]
    fn choose(&mut self, branches: &Branches) -> Option<Distance> {
        let first = match branches.alternatives.len() {
            ..=MAX_TRIED_IN_TURN => 0,
            _ => branches.first[usize::from(*self.bytes.get(self.position)?)],
        };
        for alternative in branches.alternatives.get(first.into()..)? {
            if self.passes(&alternative.test)? {
                self.literal(&alternative.opening)?;
                return Some(alternative.distance);
            }
        }
        None
    }

    #[inline(always)]
    fn guard(&mut self, test: &EntryTest, wanted: bool) -> Option<()> {
        (self.passes(test)? == wanted).then_some(())
    }

    #[inline(always)]
    fn has_next(&mut self, test: &EntryTest) -> Option<bool> {
        self.passes(test)
    }
}

/// Where the match of the text at `node` ends, and how many characters and line ends it has.
#[inline(never)]
fn measure_text(format: &Format, node: NodeId, bytes: &[u8], start: usize) -> Option<[usize; 3]> {
    let Fit::To(end) = fit_in_prefix(format, &[node], &bytes[..bytes.len() - PADDING], start)
    else {
        return None;
    };
    let end = end as usize;
    let text = bytes[start..end].iter();
    let characters = text.clone().filter(|&&byte| !is_continuation(byte)).count();
    Some([end, characters, text.filter(|&&byte| byte == b'\n').count()])
}
