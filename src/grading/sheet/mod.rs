//! A class's spreadsheet, as teachers save it: one row for each student.
//!
//! `file` turns bytes into rows of cells, and `header` finds the header among them. `account` gives
//! every row and column a role, with its evidence. `title` parses a title and finds it by a name;
//! `identity`, `score` and `maximum` read the cells.

mod account;
mod file;
mod header;
mod identity;
mod maximum;
mod options;
mod row;
mod score;
mod series;
mod title;
mod write;

use std::path::{Path, PathBuf};

pub(crate) use account::{Column, ColumnRole, RowAccount, RowRole, Use};
pub(crate) use file::WORKBOOK_THREAD;
pub(crate) use identity::id_key;
pub(crate) use maximum::Maximum;
pub(crate) use options::{Asker, Options};
pub(crate) use row::{Row, column_letters};
pub(crate) use score::Score;
pub(crate) use title::{Fit, Pattern, Phrases, Words};
pub(crate) use write::{ColumnKind, CsvStyle, score_columns, to_csv, to_xlsx};

use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text::quote;

/// The largest file.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

#[derive(Default)]
pub(crate) struct Sheet {
    pub file: String,
    pub columns: Vec<Column>,
    /// One for each student.
    pub rows: Vec<Row>,
    /// Of every row, students too.
    pub row_accounts: Vec<RowAccount>,
    /// The ids' column.
    pub id: usize,
    /// The column of the whole name, or those of its first and last parts.
    pub name: Vec<usize>,
    /// Rows of right answers.
    pub key_rows: Vec<Row>,
    /// Such as Canvas's "Points Possible".
    maxima: Vec<Row>,
    possible_maxima: Vec<Row>,
    header_row: u64,
    is_from_canvas: bool,
    /// Whether it has the tab, and the ids' column, that the options ask for.
    has_chosen_tab: bool,
    pub has_named_id: bool,
    /// What is wrong with its layout.
    pub faults: Vec<Diagnostic>,
    /// What is only suspect.
    pub warnings: Vec<Diagnostic>,
}

/// An error for these faults of a sheet, a policy or a key, unless there are none.
pub(crate) fn require_none(faults: Vec<Diagnostic>) -> Result<()> {
    if faults.is_empty() {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Sheet, faults))
    }
}

/// Reads every path, even after one is broken, so that one run shows every fault. `read` gives a
/// file's name and its bytes.
pub(crate) fn read_all(
    paths: &[PathBuf],
    mut options: Options,
    mut read: impl FnMut(&Path) -> Result<(String, Vec<u8>)>,
) -> Result<Vec<Sheet>> {
    options.is_one_of_several = paths.len() > 1;
    let mut sheets = Vec::new();
    let mut faults = Vec::new();
    for path in paths {
        match read(path).and_then(|(file, bytes)| Sheet::parse(file, &bytes, &options)) {
            Ok(sheet) => sheets.push(sheet),
            Err(error) => faults.extend_from_slice(error.diagnostics()),
        }
    }
    if !faults.is_empty() {
        faults.extend(sheets.into_iter().flat_map(|sheet| sheet.faults));
        return Err(Error::new(ErrorKind::Sheet, faults));
    }
    check_options(&mut sheets, &options)?;
    Ok(sheets)
}

/// Whatever the teacher named must be in some sheet, or it is a slip.
pub(crate) fn check_options(sheets: &mut [Sheet], options: &Options) -> Result<()> {
    if let Some(tab) = &options.tab
        && !sheets.iter().any(|sheet| sheet.has_chosen_tab)
    {
        let message = format!("no input is a workbook with a tab named {}", quote(tab));
        return Err(Error::usage(Diagnostic::error(message)));
    }
    if let Some(id) = &options.id
        && !sheets.iter().any(|sheet| sheet.has_named_id)
        && let Some(sheet) = sheets.iter().find(|sheet| !sheet.is_gabaritos_own())
    {
        let fault = sheet.missing_id_column(id, sheet.header_row);
        return require_none(vec![fault.in_file(&sheet.file)]);
    }
    for name in &options.excluded_columns {
        let pattern = Pattern::new(name);
        let mut columns = sheets.iter().flat_map(|sheet| &sheet.columns);
        if !columns.any(|column| {
            column.role == ColumnRole::Excluded && pattern.fit(&column.title).is_some()
        }) {
            let message = format!("there is no column {} to exclude", quote(name));
            if let Some(sheet) = sheets.first_mut() {
                sheet.warnings.push(Diagnostic::warning(message));
            }
        }
    }
    Ok(())
}

impl Sheet {
    pub(crate) fn parse(file: String, bytes: &[u8], options: &Options) -> Result<Self> {
        let mut sheet = Self {
            file,
            ..Self::default()
        };
        let rows = file::rows(bytes, options, &mut sheet);
        // After such a fault there is no going on.
        if let Err(fault) = rows.and_then(|rows| sheet.take_account(rows, options)) {
            sheet.faults.push(fault.in_file(&sheet.file));
            return Err(Error::new(ErrorKind::Sheet, sheet.faults));
        }
        Ok(sheet)
    }

    /// Ties `diagnostic` to a cell.
    pub(crate) fn at(&self, row: u64, column: usize, diagnostic: Diagnostic) -> Diagnostic {
        let mut place = format!("in row {row}, column {}", column_letters(column));
        if let Some(column) = self.columns.get(column)
            && !column.title.text.is_empty()
        {
            place += &format!(" ({})", quote(&column.title.text));
        }
        let diagnostic = diagnostic.in_file(&self.file);
        diagnostic.at(row, column as u64 + 1, None).note(place)
    }
}
