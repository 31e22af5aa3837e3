//! Making rows of a workbook's cells, which may come in any order and may be merged.

use std::collections::BTreeMap;

use calamine::Dimensions;

use super::Result;
use super::formula::{self, Formulas};
use crate::sheet::row::{Cell, MAX_CELLS, Origin, Row, too_many_cells};

/// Rows and columns count from 0.
#[derive(Default)]
pub(super) struct Grid {
    rows: BTreeMap<u32, Vec<Cell>>,
    /// This counts the cells in use. A long text is several, since a file can repeat it for free.
    used: usize,
    pub formulas: Formulas,
}

impl Grid {
    pub(super) fn put(&mut self, row: u32, cell: Cell) -> Result<()> {
        if !cell.text.is_empty() || cell.origin != Origin::Typed {
            take_room(&mut self.used, &cell)?;
            self.rows.entry(row).or_default().push(cell);
        }
        Ok(())
    }

    /// The rows that have anything in them. A merged cell shows its value wherever it reaches.
    pub(super) fn into_rows(mut self, merged: &[Dimensions]) -> Result<Vec<Row>> {
        let mut rows = Vec::with_capacity(self.rows.len());
        for (index, cells) in self.rows {
            let mut row = Row {
                number: u64::from(index) + 1,
                cells,
                width: None,
            };
            put_in_order(&mut row.cells);
            if row.filled().next().is_some() {
                rows.push(row);
            }
        }

        formula::mark_stale(&mut rows, &self.formulas);

        let mut copies = Vec::new();
        for (position, copy) in merged.iter().flat_map(|area| covered_cells(area, &rows)) {
            take_room(&mut self.used, &copy)?;
            copies.push((position, copy));
        }
        for (position, copy) in copies {
            rows[position].cells.push(copy);
        }
        for row in &mut rows {
            put_in_order(&mut row.cells);
        }
        Ok(rows)
    }
}

fn take_room(used: &mut usize, cell: &Cell) -> Result<()> {
    *used += 1 + cell.text.len() / 64;
    (*used <= MAX_CELLS)
        .then_some(())
        .ok_or_else(too_many_cells)
}

/// Of two cells in one place the later stays, as a merged cell hides what is under it.
fn put_in_order(cells: &mut Vec<Cell>) {
    if !cells.is_sorted_by(|a, b| a.column < b.column) {
        cells.reverse();
        cells.sort_by_key(|cell| cell.column);
        cells.dedup_by_key(|cell| cell.column);
    }
}

/// A copy of the area's first cell for each other place in it, with that row's position in `rows`.
fn covered_cells<'r>(area: &Dimensions, rows: &'r [Row]) -> impl Iterator<Item = (usize, Cell)> {
    let (top, left) = area.start;
    let (bottom, right) = area.end;
    let first = rows.partition_point(|row| row.number <= u64::from(top));
    let end = rows.partition_point(|row| row.number <= u64::from(bottom) + 1);
    let top_row = rows
        .get(first)
        .filter(|row| row.number == u64::from(top) + 1);
    let source: Option<&'r Cell> = top_row.and_then(|row| row.cell(left as usize));
    source.into_iter().flat_map(move |source| {
        let places = (first..end).flat_map(move |row| (left..=right).map(move |at| (row, at)));
        places.skip(1).map(move |(row, column)| {
            let mut copy = source.clone();
            copy.column = column;
            copy.origin = match column == left {
                true => Origin::Above,
                false => Origin::Left,
            };
            (row, copy)
        })
    })
}
