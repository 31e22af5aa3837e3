//! Rows of cells, whatever kind of file they come from.

use crate::support::diagnostic::Diagnostic;

/// The most cells that a sheet may span.
pub(super) const MAX_CELLS: usize = 10_000_000;

pub(super) fn too_many_cells() -> Diagnostic {
    Diagnostic::error(format!(
        "the sheet spans more than the limit of {MAX_CELLS} cells"
    ))
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Cell {
    /// With no white space around it.
    pub text: Box<str>,
    pub kind: CellKind,
    pub is_formula: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum CellKind {
    #[default]
    Text,
    Number,
    Date,
    Error,
}

impl Cell {
    pub(super) fn new(text: &str, kind: CellKind) -> Self {
        let text = text.trim_matches(|character: char| {
            character.is_whitespace() || matches!(character, '\u{feff}' | '\u{200b}')
        });
        Self {
            text: text.into(),
            kind,
            is_formula: false,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// As a spreadsheet or an editor numbers it.
    pub number: u64,
    pub(super) cells: Vec<Cell>,
}

impl Row {
    pub(crate) fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The column and the text of each cell that is not empty.
    pub(super) fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(|cell| &*cell.text)
            .enumerate()
            .filter(|(_, text)| !text.is_empty())
    }
}

/// Whether `text` has nothing but what a number is written with.
pub(super) fn is_figure(text: &str) -> bool {
    text.bytes()
        .all(|byte| byte.is_ascii_digit() || b".,-".contains(&byte))
}
