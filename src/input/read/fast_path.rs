//! The fast path: whole rows of numbers, and runs of grid cells.
//!
//! A lane only ever accepts. At anything unusual, the end of the buffer included, it stops before
//! that step, and the general reader takes the step and says what is wrong with it.

use super::scan::{Column, scan_row, scan_rows};
use super::{Flow, Reader, Recorder};
use crate::input::constraints::{Location, Occurrence, Slot};
use crate::spec::expr::{Interval, Value};
use crate::spec::format::{Cells, FastPath, Field, ListId, NumberKind, Row};
use crate::support::number::{MAX_SCALE, Number, POWERS_OF_TEN};

/// The places that a decimal may have on the fast path when `decimals` sets no limit.
const DEFAULT_SCALE: u32 = 9;

/// A row's fields with their bounds as machine words.
#[derive(Default)]
pub(super) struct Columns {
    columns: Vec<Column>,
    /// Whether the bounds are the same every time the list is read.
    are_constant: bool,
}

impl Reader<'_> {
    /// Gets the lane of a list ready, and says whether it can run.
    pub(super) fn open_fast_path(&mut self, id: ListId) -> bool {
        let format = self.format;
        let is_in_the_way = |recorder: &Recorder<'_>| !recorder.allows_fast_path(format, id);
        if self.constraints.coverage.is_some() || self.recorder.as_ref().is_some_and(is_in_the_way)
        {
            return false;
        }
        let row = match &format.lists[id].fast_path {
            Some(FastPath::Row(row)) if !self.columns[id].are_constant => row,
            fast_path => return fast_path.is_some(),
        };
        let Some(columns) = row.fields.iter().map(|field| self.column(field)).collect() else {
            return false;
        };
        let rules = row
            .fields
            .iter()
            .flat_map(|field| &field.rules)
            .map(|&rule| &format.uses[rule]);
        let mut ends = rules
            .flat_map(|rule| [&rule.range, &rule.decimals])
            .flatten()
            .flat_map(|limits| [limits.value.low(), limits.value.high()])
            .flatten();
        self.columns[id] = Columns {
            columns,
            are_constant: ends.all(|end| end.constant().is_some()),
        };
        true
    }

    fn column(&self, field: &Field) -> Option<Column> {
        let rules = || field.rules.iter().map(|&rule| &self.format.uses[rule]);
        let (mut least_places, mut most_places) = (0, None);
        for decimals in rules().filter_map(|rule| rule.decimals.as_ref()) {
            let (least, most) = in_words(&decimals.value.interval(&self.constraints).ok()?, 0)?;
            least_places = least_places.max(least);
            most_places = Some(most.min(most_places.unwrap_or(i64::MAX)));
        }
        let scale = match (field.kind, most_places) {
            (NumberKind::Decimal, Some(most)) if most <= MAX_SCALE.into() => {
                u32::try_from(most).ok()?
            }
            (NumberKind::Decimal, _) => DEFAULT_SCALE,
            _ => 0,
        };
        let (mut min, mut max) = (
            if field.kind == NumberKind::Digits {
                0
            } else {
                i64::MIN
            },
            i64::MAX,
        );
        for range in rules()
            .filter_map(|rule| rule.range.as_ref())
            .filter(|_| !field.has_moving_bounds)
        {
            let (least, greatest) =
                in_words(&range.value.interval(&self.constraints).ok()?, scale)?;
            (min, max) = (min.max(least), max.min(greatest));
        }
        let (least_places, follow) = (
            u32::try_from(least_places).ok()?,
            self.format.nodes[field.node].follow,
        );
        Some(Column {
            kind: field.kind,
            min,
            max,
            scale,
            least_places,
            after: field.after,
            follow,
        })
    }

    /// Reads as many steps of a list as its lane can.
    pub(super) fn run_fast_path(&mut self, id: ListId) -> Flow {
        let room = self.constraints.item_bounds(id).max - self.constraints.items(id);
        match &self.format.lists[id].fast_path {
            Some(FastPath::Cells(cells)) => self.run_cells(id, cells, room),
            Some(FastPath::Row(row)) if row.is_watched() => {
                let columns = std::mem::take(&mut self.columns[id]);
                self.constraints.batch_edges(id);
                let flow = self.run_watched_rows(id, row, &columns.columns, room);
                self.constraints.end_batch(id);
                self.columns[id] = columns;
                return flow.and_then(|()| self.report_violations());
            }
            Some(FastPath::Row(row)) => self.run_rows(id, row, room),
            None => {}
        }
        Ok(())
    }

    fn run_cells(&mut self, id: ListId, cells: &Cells, room: u64) {
        let bytes = self.input.buffered(self.input.offset());
        let bytes = &bytes[..bytes.len().min(usize::try_from(room).unwrap_or(usize::MAX))];
        let length = cells.class.ascii_run(bytes);
        for &(byte, total) in &cells.tallies {
            self.constraints.add_to_count(
                total,
                memchr::memchr_iter(byte, &bytes[..length]).count() as u64,
            );
        }
        self.constraints.skip_items(id, length as u64);
        self.input.advance_in_line(length);
    }

    #[inline(never)]
    fn run_rows(&mut self, id: ListId, row: &Row, room: u64) {
        let start = self.input.offset();
        let bytes = self.input.buffered(start);
        let columns = &self.columns[id].columns[..];
        let (length, rows) = match &mut self.recorder {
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
            _ => scan_rows(bytes, row.before, columns, room, |_| ()),
        };
        self.constraints.skip_items(id, rows);
        self.advance_rows(row, length, rows);
    }

    #[inline]
    fn advance_rows(&mut self, row: &Row, length: usize, rows: u64) {
        if row.ends_line && rows > 0 {
            self.input.advance_lines(length, rows)
        } else {
            self.input.advance_in_line(length)
        }
    }

    /// Scans each row as quickly, then tells the ledger of the values that it watches.
    #[inline(never)]
    fn run_watched_rows(&mut self, id: ListId, row: &Row, columns: &[Column], room: u64) -> Flow {
        let item = self.format.lists[id].item;
        let mut numbers = Vec::with_capacity(columns.len());
        // The last row goes the long way, so that its values are there for later keys to read.
        let plain_edge = row.plain_edge.filter(|_| {
            self.constraints.item_bounds(id).min == self.constraints.item_bounds(id).max
        });
        for left in (1..=room).rev() {
            numbers.clear();
            let start = self.input.location();
            let Some(length) = scan_row(
                self.input.buffered(start.offset),
                0,
                row.before,
                columns,
                &mut |number| numbers.push(number),
            ) else {
                break;
            };
            self.advance_rows(row, length, 1);
            let location_at = |at: usize| Location {
                offset: start.offset + at as u64,
                line: start.line,
                column: start.column + at as u64,
            };
            if let Some((ends, at)) = plain_edge.zip(row.watched_item).filter(|_| left > 1)
                && self.constraints.add_plain_edge(
                    id,
                    ends.map(|end| numbers[end].units),
                    location_at(at),
                    self.input.offset(),
                )
            {
                self.report_violations()?;
                continue;
            }
            self.constraints.begin_item(id);
            self.constraints.enter(item);
            for ((field, column), number) in row
                .fields
                .iter()
                .zip(columns)
                .zip(&numbers)
                .filter(|((field, _), _)| field.is_watched)
            {
                let padding = column.scale - number.places;
                let units = if padding == 0 {
                    number.units
                } else {
                    number.units / POWERS_OF_TEN[padding as usize]
                };
                let mut occurrence = Occurrence {
                    location: location_at(number.start),
                    end: start.offset + number.end as u64,
                    value: Slot::Value(Value::Number(Number::Word {
                        units,
                        scale: number.places,
                    })),
                    is_in_range: !field.has_moving_bounds,
                    ..Occurrence::default()
                };
                field
                    .rules
                    .iter()
                    .for_each(|&rule| self.constraints.leave(rule, &mut occurrence));
            }
            if let Some(at) = row.watched_item {
                self.constraints.leave(
                    item,
                    &mut Occurrence {
                        location: location_at(at),
                        end: self.input.offset(),
                        ..Occurrence::default()
                    },
                );
            }
            self.report_violations()?;
        }
        Ok(())
    }
}

/// The ends of `interval` in units of `10^-scale`, or `None` if it holds no machine word.
fn in_words(interval: &Interval, scale: u32) -> Option<(i64, i64)> {
    let word = |end: Option<Number>, widest: i64| match end {
        Some(end) => end
            .units(scale)
            .or((end.is_negative() == (widest < 0)).then_some(widest)),
        None => Some(widest),
    };
    word(interval.least(scale), i64::MIN).zip(word(interval.greatest(scale), i64::MAX))
}
