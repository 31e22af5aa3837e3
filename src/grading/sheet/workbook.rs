//! Reading the rows of one tab of an xlsx, xls or ods workbook.

use std::io::Cursor;
use std::thread;

use calamine::{Data, Reader, SheetType, SheetVisible, Sheets};

use super::row::{Cell, CellKind, MAX_CELLS, Row, too_many_cells};
use super::unpacked::{self, damaged};
use super::{Options, Sheet, header};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{folded, listed, quote, suggest};

type Result<T> = std::result::Result<T, Diagnostic>;
type Tab = calamine::Sheet;
type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// calamine may panic on a damaged file, so it runs on a thread of this name.
pub(crate) const THREAD: &str = "workbook";

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

/// The rows of one tab that have anything in them.
pub(super) fn rows(bytes: &[u8], options: Options<'_>, sheet: &mut Sheet) -> Result<Vec<Row>> {
    if bytes.starts_with(ZIP) {
        unpacked::check_size(bytes)?;
    }
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD.to_owned());
        let reader = builder
            .spawn_scoped(scope, || chosen_tab(bytes, options, sheet))
            .map_err(damaged)?;
        reader
            .join()
            .unwrap_or_else(|_| Err(damaged("it is damaged")))
    })
}

fn chosen_tab(bytes: &[u8], options: Options<'_>, sheet: &mut Sheet) -> Result<Vec<Row>> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let tabs = workbook.sheets_metadata().to_vec();
    if let Some(wanted) = options.tab {
        if let Some(tab) = find_tab(&tabs, wanted) {
            sheet.has_chosen_tab = true;
            return tab_rows(&mut workbook, &tab.name);
        }
        let is_excused = options.may_lack_tab && tabs.len() == 1;
        if !is_excused {
            let names = tabs.iter().map(|tab| tab.name.as_str());
            let fault = Diagnostic::error(format!("there is no tab named {}", quote(wanted)));
            return Err(fault.note(suggest(wanted, names)));
        }
    }

    // The first tab with a header, or else the last.
    let visible: Vec<&Tab> = tabs
        .iter()
        .filter(|tab| is_visible_worksheet(tab))
        .collect();
    for (position, tab) in visible.iter().enumerate() {
        let rows = tab_rows(&mut workbook, &tab.name)?;
        let is_last = position + 1 == visible.len();
        if is_last || header::find(&rows, options.id).is_some() {
            if visible.len() > 1 {
                let warning = other_tabs_warning(tab, &visible);
                sheet.warnings.push(warning.in_file(&sheet.file));
            }
            return Ok(rows);
        }
    }
    Ok(Vec::new())
}

/// By its exact name, or else by its letters and digits, or else by its number from 1.
fn find_tab<'t>(tabs: &'t [Tab], wanted: &str) -> Option<&'t Tab> {
    if let Some(tab) = tabs.iter().find(|tab| tab.name == wanted) {
        return Some(tab);
    }
    if let Some(tab) = tabs.iter().find(|tab| folded(&tab.name) == folded(wanted)) {
        return Some(tab);
    }
    let number: usize = wanted.parse().ok()?;
    tabs.get(number.checked_sub(1)?)
}

fn is_visible_worksheet(tab: &Tab) -> bool {
    tab.visible == SheetVisible::Visible && tab.typ == SheetType::WorkSheet
}

fn other_tabs_warning(chosen: &Tab, tabs: &[&Tab]) -> Diagnostic {
    let others = tabs.iter().filter(|tab| tab.name != chosen.name);
    let others = listed(others.map(|tab| quote(&tab.name)), "or");
    let message = format!("reading the tab {}, not {others}", quote(&chosen.name));
    Diagnostic::warning(message).note("`--sheet` picks a tab")
}

fn tab_rows(workbook: &mut Workbook<'_>, name: &str) -> Result<Vec<Row>> {
    let mut grid = Grid::default();
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, since a range would hold all the room between two far corners.
        let mut reader = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(found) = reader.next_cell_with_formula().map_err(damaged)? {
            let (row, column) = found.pos;
            let mut cell = cell(&found.value.into());
            cell.is_formula = found.formula.is_some();
            grid.put(row, column, cell)?;
        }
    } else {
        let values = workbook.worksheet_range(name).map_err(damaged)?;
        let formulas = workbook.worksheet_formula(name).unwrap_or_default();
        let (top, left) = values.start().unwrap_or_default();
        for (down, across, value) in values.cells() {
            let row = top + down as u32;
            let column = left + across as u32;
            let formula = formulas.get_value((row, column));
            let mut cell = cell(value);
            cell.is_formula = formula.is_some_and(|formula| !formula.is_empty());
            grid.put(row, column, cell)?;
        }
    }
    grid.rows.retain(|row| row.filled().next().is_some());
    Ok(grid.rows)
}

/// Makes rows of cells that come from top to bottom.
#[derive(Default)]
struct Grid {
    rows: Vec<Row>,
    /// How many the rows hold, with the empty ones between.
    cells: usize,
}

impl Grid {
    /// `row` and `column` count from 0.
    fn put(&mut self, row: u32, column: u32, cell: Cell) -> Result<()> {
        if cell.text.is_empty() && !cell.is_formula {
            return Ok(());
        }
        let number = u64::from(row) + 1;
        if self.rows.last().is_none_or(|last| last.number != number) {
            self.rows.push(Row {
                number,
                cells: Vec::new(),
            });
        }
        let row = self.rows.last_mut().expect("one was just added");
        let column = column as usize;
        if column >= row.cells.len() {
            self.cells += column + 1 - row.cells.len();
            if self.cells > MAX_CELLS {
                return Err(too_many_cells());
            }
            row.cells.resize(column + 1, Cell::default());
        }
        row.cells[column] = cell;
        Ok(())
    }
}

fn cell(value: &Data) -> Cell {
    match value {
        Data::Float(float) => Cell::new(&as_shown(*float).to_string(), CellKind::Number),
        Data::Int(integer) => Cell::new(&integer.to_string(), CellKind::Number),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            Cell::new(&value.to_string(), CellKind::Date)
        }
        Data::Error(_) => Cell::new(&value.to_string(), CellKind::Error),
        // Unlike an empty text, which a formula may well give.
        Data::Empty => Cell::new("", CellKind::Number),
        _ => Cell::new(&value.to_string(), CellKind::Text),
    }
}

/// A spreadsheet shows 15 digits, so a sum stored as 5.999999999999999… is the 6 that the teacher
/// sees.
fn as_shown(float: f64) -> f64 {
    format!("{float:.14e}").parse().unwrap_or(float)
}
