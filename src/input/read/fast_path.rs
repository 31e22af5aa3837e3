//! The fast path: whole rows of numbers, and runs of grid cells.
//!
//! It only ever accepts. At anything unusual, the end of the buffer included, it stops before that
//! step, and the general reader takes the step and says what is wrong with it.

use super::scan::{Column, Scanned, scan_row, scan_rows};
use super::{Flow, Reader};
use crate::input::constraints::{Location, Occurrence, Slot, Span};
use crate::spec::expr::Value;
use crate::spec::format::{Cells, FastPath, Field, ListId, Row};
use crate::support::number::{Number, POWERS_OF_TEN};

impl Reader<'_> {
    /// Gets the fast path of a list ready, and says whether it can run.
    pub(super) fn open_fast_path(&mut self, id: ListId) -> bool {
        if self.constraints.coverage.is_some() {
            return false;
        }
        if let Some(recorder) = &self.recorder
            && !recorder.allows_fast_path(self.format, id)
        {
            return false;
        }
        let Some(fast_path) = &self.format.lists[id].fast_path else {
            return false;
        };
        if let FastPath::Row(row) = fast_path
            && !self.columns[id].are_constant
        {
            let Some(columns) = self.columns_of(row) else {
                return false;
            };
            self.columns[id] = columns;
        }
        true
    }

    /// Reads as many steps of a list as its fast path can.
    pub(super) fn run_fast_path(&mut self, id: ListId) -> Flow {
        let room = self.constraints.item_bounds(id).max - self.constraints.items(id);
        match &self.format.lists[id].fast_path {
            Some(FastPath::Cells(cells)) => self.run_cells(id, cells, room),
            Some(FastPath::Row(row)) if row.is_watched() => {
                let columns = std::mem::take(&mut self.columns[id]);
                self.constraints.begin_batch(id);
                let flow = self.run_watched_rows(id, row, &columns.columns, room);
                self.constraints.end_batch(id);
                self.columns[id] = columns;
                flow?;
                self.report_violations()?;
            }
            Some(FastPath::Row(row)) => self.run_rows(id, row, room),
            None => {}
        }
        Ok(())
    }

    fn run_cells(&mut self, id: ListId, cells: &Cells, room: u64) {
        let bytes = self.input.buffered_at_most(self.input.offset(), room);
        let length = cells.class.ascii_run(bytes);
        for &(byte, total) in &cells.tallies {
            let count = memchr::memchr_iter(byte, &bytes[..length]).count();
            self.constraints.add_to_count(total, count as u64);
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

    /// Scans each row as quickly, then passes on the values that some key reads.
    #[inline(never)]
    fn run_watched_rows(&mut self, id: ListId, row: &Row, columns: &[Column], room: u64) -> Flow {
        let item = self.format.lists[id].item;
        let mut numbers = Vec::with_capacity(columns.len());
        // The last row is never taken as a plain edge, so that its values are there for later keys
        // to read. Only an exact count tells which row that is.
        let has_exact_count = self.constraints.item_bounds(id).exact().is_some();
        let plain_edge = if has_exact_count {
            row.plain_edge
        } else {
            None
        };
        for left in (1..=room).rev() {
            numbers.clear();
            let start = self.input.location();
            let bytes = self.input.buffered(start.offset);
            let mut keep = |number| numbers.push(number);
            let Some(length) = scan_row(bytes, 0, row.before, columns, &mut keep) else {
                break;
            };
            self.advance_rows(row, length, 1);

            if let Some([from, to]) = plain_edge
                && let Some(item_start) = row.watched_item
                && left > 1
            {
                let from = numbers[from].units;
                let to = numbers[to].units;
                let span = Span::new(along_line(start, item_start), self.input.offset());
                if self.constraints.add_plain_edge(id, from, to, span) {
                    self.report_violations()?;
                    continue;
                }
            }

            self.constraints.begin_item(id);
            self.constraints.enter(item);
            for ((field, column), number) in row.fields.iter().zip(columns).zip(&numbers) {
                if field.is_watched {
                    self.check_field(field, column, number, start);
                }
            }
            if let Some(item_start) = row.watched_item {
                let mut occurrence = Occurrence {
                    location: along_line(start, item_start),
                    end: self.input.offset(),
                    ..Occurrence::default()
                };
                self.constraints.leave(item, &mut occurrence);
            }
            self.report_violations()?;
        }
        Ok(())
    }

    /// Passes one number of the row at `start` through each rule that it is.
    #[inline(always)]
    fn check_field(&mut self, field: &Field, column: &Column, number: &Scanned, start: Location) {
        let mut occurrence = Occurrence {
            location: along_line(start, number.start),
            end: start.offset + number.end as u64,
            value: Slot::Value(Value::Number(as_written(number, column))),
            is_in_range: !field.has_moving_bounds,
            ..Occurrence::default()
        };
        for &rule in &field.rules {
            self.constraints.leave(rule, &mut occurrence);
        }
    }
}

/// The number with its own decimal places, which the scan padded to those of its column.
#[inline(always)]
fn as_written(number: &Scanned, column: &Column) -> Number {
    let padding = column.scale - number.places;
    let units = if padding == 0 {
        number.units
    } else {
        number.units / POWERS_OF_TEN[padding as usize]
    };
    Number::Word {
        units,
        scale: number.places,
    }
}

/// The location so many ASCII `bytes` after `start`, on the same line.
#[inline(always)]
fn along_line(start: Location, bytes: usize) -> Location {
    Location {
        offset: start.offset + bytes as u64,
        line: start.line,
        column: start.column + bytes as u64,
    }
}
