//! Making rows of a workbook's cells, which may come in any order, may be merged, and may have a
//! number format that changes what they mean: `85%` or `000101`.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use calamine::{Data, Dimensions};
use regex::Regex;
use support::diagnostic::Diagnostic;

use super::formula::{self, Formulas};
use crate::sheet::row::{Cell, CellKind, CellOrigin, Row, check_cell_count};

/// The cells of a tab as they are read. Its rows and columns count from 0.
#[derive(Default)]
pub(super) struct Grid {
    rows: BTreeMap<u32, Vec<Cell>>,
    /// How many cells are in use. A long text counts as several, since a file can repeat it for
    /// free.
    used: usize,
    pub formulas: Formulas,
}

impl Grid {
    pub(super) fn put(&mut self, row: u32, cell: Cell) -> Result<(), Diagnostic> {
        if !cell.text.is_empty() || cell.origin != CellOrigin::Typed {
            take_room(&mut self.used, &cell)?;
            self.rows.entry(row).or_default().push(cell);
        }
        Ok(())
    }

    /// The rows that have anything in them. A merged cell shows its value wherever it reaches.
    pub(super) fn into_rows(mut self, merged: &[Dimensions]) -> Result<Vec<Row>, Diagnostic> {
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

fn take_room(used: &mut usize, cell: &Cell) -> Result<(), Diagnostic> {
    *used += 1 + cell.text.len() / 64;
    check_cell_count(*used)
}

/// Sorts a row's cells. Of two in one place the later stays, as a merged cell hides what is under
/// it.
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
                true => CellOrigin::Above,
                false => CellOrigin::Left,
            };
            (row, copy)
        })
    })
}

/// The most digits that an id is padded to.
const MAX_DIGITS: usize = 40;

/// This matches a code's literal text, its colours, and its parts for numbers that are not positive.
static NO_SYMBOLS: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""[^"]*"|\[[^\]]*\]|[\\_*].|;.*"#).expect("it is valid"));

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NumberFormat {
    Plain,
    Percent,
    /// Zeros in front make up this many digits.
    Padded(usize),
}

impl NumberFormat {
    /// Reads a format's code, such as `0.0%` or `000000`.
    pub(super) fn of_code(code: &str) -> Self {
        let symbols = NO_SYMBOLS.replace_all(code, "");
        if symbols.contains('%') {
            return Self::Percent;
        }
        let zeros = symbols.matches('0').count();
        if zeros > 1 && symbols.chars().all(|symbol| "0- ".contains(symbol)) {
            return Self::Padded(zeros.min(MAX_DIGITS));
        }
        Self::Plain
    }

    pub(super) fn cell(self, column: u32, value: &Data) -> Cell {
        let (text, kind) = match value {
            Data::Float(float) => (self.show(*float), CellKind::Number),
            Data::Int(integer) => (self.show(*integer as f64), CellKind::Number),
            Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
                (value.to_string(), CellKind::Date)
            }
            // Unlike an empty text, which a formula may well give.
            Data::Empty => (String::new(), CellKind::Number),
            _ => (value.to_string(), CellKind::Text),
        };
        Cell::new(column, &text, kind)
    }

    fn show(self, number: f64) -> String {
        match self {
            Self::Percent => format!("{}%", to_15_digits(100.0 * number)),
            Self::Padded(digits) => format!("{:0digits$}", to_15_digits(number)),
            Self::Plain => to_15_digits(number).to_string(),
        }
    }
}

/// A spreadsheet shows 15 digits, so a sum stored as 5.999999999999999… is the 6 that the teacher
/// sees.
fn to_15_digits(float: f64) -> f64 {
    format!("{float:.14e}").parse().unwrap_or(float)
}
