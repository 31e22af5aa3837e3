//! Reading an xlsx workbook cell by cell, since a range would hold all the room between two far
//! corners.

use std::collections::HashMap;
use std::io::Cursor;

use calamine::Reader;
use support::diagnostic::Diagnostic;

use super::grid::{Grid, NumberFormat};
use super::{Tab, Workbook, damaged};
use crate::sheet::row::{CellOrigin, Row};

pub(super) struct Xlsx<'a>(calamine::Xlsx<Cursor<&'a [u8]>>);

impl<'a> Xlsx<'a> {
    pub(super) fn open(bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        let workbook = calamine::Xlsx::new(Cursor::new(bytes)).map_err(damaged)?;
        Ok(Self(workbook))
    }

    /// The format of each cell that has one that matters, by its row and column.
    fn formats(&mut self, tab: &str) -> Result<HashMap<(u32, u32), NumberFormat>, Diagnostic> {
        let mut reader = self.0.worksheet_cells_reader(tab).map_err(damaged)?;
        let codes = reader.styles().iter().map(|style| &style.number_format);
        let codes = codes.map(|format| format.as_ref().map_or("", |format| &format.format_code));
        let by_style = Vec::from_iter(codes.map(NumberFormat::of_code));
        let mut formats = HashMap::new();
        if by_style.iter().all(|&format| format == NumberFormat::Plain) {
            return Ok(formats);
        }
        while let Some((row, column, style)) = reader.next_style_id().map_err(damaged)? {
            if by_style[style] != NumberFormat::Plain {
                formats.insert((row, column), by_style[style]);
            }
        }
        Ok(formats)
    }
}

impl Workbook for Xlsx<'_> {
    fn tabs(&self) -> &[Tab] {
        self.0.sheets_metadata()
    }

    fn rows(&mut self, tab: usize) -> Result<Vec<Row>, Diagnostic> {
        let name = self.0.sheets_metadata()[tab].name.clone();
        let formats = self.formats(&name)?;
        let merged = self.0.merge_cells_by_sheet_name(&name).map_err(damaged)?;
        let mut grid = Grid::default();
        let mut reader = self.0.worksheet_cells_reader(&name).map_err(damaged)?;
        while let Some(found) = reader.next_cell_with_formula().map_err(damaged)? {
            let (row, column) = found.pos;
            let format = formats.get(&found.pos).unwrap_or(&NumberFormat::Plain);
            let mut cell = format.cell(column, &found.value.into());
            if let Some(formula) = found.formula {
                cell.origin = CellOrigin::Formula;
                grid.formulas.insert((u64::from(row) + 1, column), formula);
            }
            grid.put(row, cell)?;
        }
        grid.into_rows(&merged)
    }
}
