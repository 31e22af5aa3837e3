//! The fast path: many items of a list at once, as rows of numbers, as cells or by a program.
//!
//! It only ever accepts. At anything unusual, the end of the buffer included, it stops before that
//! step, and the walk takes the step and says what is wrong with it.

use super::Reader;
use super::columns::Columns;
use super::integers::check_rows;
use super::scan::scan_rows;
use crate::spec::format::fast_path::{Cells, Row};
use crate::spec::format::{FastPath, ListId};

/// A longer item gains nothing from a program: its inner lists have fast paths of their own.
const MAX_ITEM_BYTES: u64 = 4096;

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

    /// Reads as many steps of a list as its fast path can. The step before had `last_length` bytes.
    pub(super) fn run_fast_path(&mut self, id: ListId, last_length: u64) {
        let room = self.constraints.item_bounds(id).max - self.constraints.items(id);
        match &self.format.lists[id].fast_path {
            _ if room == 0 => {}
            Some(FastPath::Cells(cells)) => self.run_cells(id, cells, room),
            Some(FastPath::Row(row)) => self.run_rows(id, row, room),
            Some(FastPath::Program(program)) if last_length <= MAX_ITEM_BYTES => {
                self.run_program(id, program, room)
            }
            _ => {}
        }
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
        self.columns[id].prepare_integers(room);
        let Columns {
            columns, integers, ..
        } = &self.columns[id];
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
            _ => match integers {
                Some(integers) => check_rows(bytes, row.before, integers, room),
                None => scan_rows(bytes, row.before, columns, room, |_| ()),
            },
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
}
