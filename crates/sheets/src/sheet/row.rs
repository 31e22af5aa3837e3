//! Rows of cells, whatever kind of file they come from. Only the cells in use take any room.

use support::diagnostic::Diagnostic;

/// The most cells that a sheet may use.
pub(super) const MAX_CELLS: usize = 10_000_000;

pub(super) fn too_many_cells() -> Diagnostic {
    let message = format!("the sheet has more than the limit of {MAX_CELLS} cells");
    Diagnostic::error(message)
}

pub(super) fn check_cell_count(cells: usize) -> Result<(), Diagnostic> {
    if cells > MAX_CELLS {
        return Err(too_many_cells());
    }
    Ok(())
}

#[derive(Clone, Debug)]
pub(super) struct Cell {
    /// The text as the teacher sees it, with no white space around it.
    pub text: Box<str>,
    /// The position of the cell's column, counted from 0.
    pub column: u32,
    pub kind: CellKind,
    pub origin: CellOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellKind {
    Text,
    Number,
    Date,
    /// It is a formula whose stored value is missing or cannot be believed.
    Stale,
}

/// Where a cell's value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum CellOrigin {
    Typed,
    Formula,
    /// The value is that of a merged cell that begins higher in its column.
    Above,
    /// The value is that of a merged cell that begins in another column.
    Left,
}

impl Cell {
    pub(super) fn new(column: u32, text: &str, kind: CellKind) -> Self {
        let text = text.trim_matches(|character: char| {
            character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
        });
        Self {
            text: text.into(),
            column,
            kind,
            origin: CellOrigin::Typed,
        }
    }

    /// Whether it has a value that is not borrowed from a merged cell.
    fn is_filled(&self) -> bool {
        !self.text.is_empty() && matches!(self.origin, CellOrigin::Typed | CellOrigin::Formula)
    }
}

#[derive(Clone, Debug)]
pub struct Row {
    /// The number that a spreadsheet or an editor shows for the row.
    pub number: u64,
    /// The cells in use, from left to right.
    pub(super) cells: Vec<Cell>,
    /// How many cells the row's line has in a CSV file, counting the empty ones.
    pub(super) width: Option<usize>,
}

impl Row {
    pub(super) fn cell(&self, column: usize) -> Option<&Cell> {
        let place = |cell: &Cell| cell.column as usize;
        let position = self.cells.binary_search_by_key(&column, place).ok()?;
        Some(&self.cells[position])
    }

    /// What was written in this very cell.
    pub fn text(&self, column: usize) -> &str {
        let cell = self.cell(column).filter(|cell| cell.is_filled());
        cell.map_or("", |cell| &cell.text)
    }

    /// What the cell shows, which may come from a merged cell that covers it.
    pub fn shown(&self, column: usize) -> &str {
        self.cell(column).map_or("", |cell| &cell.text)
    }

    /// The column and the text of each cell that has something written in it.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        let cells = self.cells.iter().filter(|cell| cell.is_filled());
        cells.map(|cell| (cell.column as usize, &*cell.text))
    }
}

/// Whether `text` has nothing but what a number is written with.
pub(super) fn is_figure(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_digit() || b".,-% ".contains(&byte))
}

/// A column as a spreadsheet names it: A to Z, then AA.
pub fn column_letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 {
        last.to_string()
    } else {
        format!("{}{last}", column_letters(column / 26 - 1))
    }
}
