//! A class's spreadsheet, as teachers save it: one row for each student.
//!
//! `file` turns bytes into rows of cells, `header` finds the header among them, and `platform`
//! recognises an export by it. `account` gives every row and column a role, with its evidence.
//! `title` parses a title and finds it by a name; `identity`, `score` and `maximum` read the cells.

mod account;
mod file;
mod header;
mod identity;
mod maximum;
mod options;
mod platform;
mod row;
mod score;
mod title;
mod write;

use std::collections::HashSet;

pub use account::{Column, ColumnRole, RowAccount, RowRole, Use};
pub use file::WORKBOOK_THREAD;
pub use header::personal_role;
pub(crate) use identity::id_key;
pub(crate) use options::list_line;
pub use options::{Asker, Options, Setting};
pub use row::{Row, column_letters};
pub use score::Score;
pub(crate) use title::{Fit, Pattern, Phrases, Words, unlike_ones};
pub use write::{ColumnKind, CsvStyle, score_columns, to_csv, to_xlsx};

use platform::Platform;

use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::text::{listed, quote, suggest};

/// The largest file.
pub const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Default)]
pub struct Sheet {
    /// This names the tab too, if several of a workbook are read.
    pub file: String,
    pub platform: Option<&'static Platform>,
    /// This is what the teacher has said about it.
    pub options: Options,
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
    header_row: u64,
    /// Whether it has the tab, and the ids' column, that the options ask for.
    has_chosen_tab: bool,
    pub has_named_id: bool,
    /// What is wrong with its layout.
    pub faults: Vec<Diagnostic>,
    /// These are the likeliest answers to the doubts among its faults.
    pub suggestions: Vec<(Setting, Vec<String>)>,
    /// What is only suspect.
    pub warnings: Vec<Diagnostic>,
}

/// An error for these faults of a sheet, a policy or a key, unless there are none.
pub fn require_none(faults: Vec<Diagnostic>) -> Result<()> {
    if faults.is_empty() {
        return Ok(());
    }
    Err(Error::new(ErrorKind::Sheet, faults))
}

/// Reads each of the `files`, given as its name and its bytes. It goes on after a broken one, so
/// that one run shows every fault.
pub fn read_all<B: AsRef<[u8]>>(
    files: impl IntoIterator<Item = Result<(String, B)>, IntoIter: ExactSizeIterator>,
    mut options: Options,
) -> Result<Vec<Sheet>> {
    let files = files.into_iter();
    options.is_one_of_several = files.len() > 1;
    let mut sheets = Vec::new();
    let mut faults = Vec::new();
    for file in files {
        match file.and_then(|(name, bytes)| Sheet::parse_all(name, bytes.as_ref(), &options)) {
            Ok(tabs) => sheets.extend(tabs),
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
    // The sheets that `mark` and `judge` write have their own title for the ids.
    let is_foreign = |sheet: &&Sheet| sheet.columns[0].title.words.key() != "id";
    if let Some(id) = options.id()
        && !sheets.iter().any(|sheet| sheet.has_named_id)
        && let Some(sheet) = sheets.iter().find(is_foreign)
    {
        let titles = sheet.columns.iter().map(|column| &*column.title.text);
        let fault = Diagnostic::error(format!("there is no column {} for the id", quote(id)));
        return require_none(vec![fault.note(suggest(id, titles)).in_file(&sheet.file)]);
    }
    for name in options.get(Setting::ExcludeColumns) {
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

/// The number of each row that is not empty, and the text of its cells by column, with no roles.
pub fn cells(file: &str, bytes: &[u8]) -> Result<Vec<(u64, Vec<String>)>> {
    let mut sheet = Sheet {
        file: file.to_owned(),
        ..Sheet::default()
    };
    let mut tables = file::tables(bytes, &mut sheet).map_err(|fault| sheet.failure(fault))?;
    require_none(sheet.faults)?;
    let (_, rows) = tables.swap_remove(0);
    let width = |row: &Row| row.cells.last().map_or(0, |cell| cell.column as usize + 1);
    if rows.iter().map(width).sum::<usize>() > row::MAX_CELLS {
        require_none(vec![row::too_many_cells().in_file(file)])?;
    }
    let texts = |row: &Row| Vec::from_iter((0..width(row)).map(|at| row.text(at).to_owned()));
    Ok(rows.iter().map(|row| (row.number, texts(row))).collect())
}

impl Sheet {
    /// Reads a file that must have a single table of students.
    pub fn parse(file: String, bytes: &[u8], options: &Options) -> Result<Self> {
        let mut sheets = Self::parse_all(file, bytes, options)?;
        if sheets.len() > 1 {
            let tabs = listed(sheets.iter().map(|sheet| &sheet.file), "and");
            let fault = Diagnostic::error(format!("{tabs} have the same columns"));
            require_none(vec![fault.note("choose one tab with `--sheet`")])?;
        }
        check_options(&mut sheets, options)?;
        Ok(sheets.swap_remove(0))
    }

    /// Reads a CSV file, or a workbook's first tab of students and each later one that has some of
    /// the same items, as the tab of another section has.
    fn parse_all(file: String, bytes: &[u8], options: &Options) -> Result<Vec<Self>> {
        let mut blank = Self {
            file,
            options: options.clone(),
            ..Self::default()
        };
        let tables = file::tables(bytes, &mut blank).map_err(|fault| blank.failure(fault))?;
        let has_tabs = tables.len() > 1;
        let mut sheets: Vec<Self> = Vec::new();
        let mut left_out = Vec::new();
        let mut first_failure = None;
        for (tab, rows) in tables {
            let mut sheet = blank.clone();
            if has_tabs {
                sheet.file = format!("{}[{tab}]", blank.file);
                sheet.options.is_one_of_several = true;
            }
            match sheet.take_account(rows) {
                Ok(()) if sheets.first().is_none_or(|first| first.is_like(&sheet)) => {
                    sheets.push(sheet);
                    continue;
                }
                Ok(()) => {}
                Err(fault) => _ = first_failure.get_or_insert(sheet.failure(fault)),
            }
            left_out.push(quote(&tab));
        }
        match (sheets.first_mut(), first_failure) {
            (None, Some(failure)) => return Err(failure),
            (Some(first), _) if !left_out.is_empty() => {
                let message = format!("not reading the tab {}", listed(left_out, "or"));
                let warning = Diagnostic::warning(message).note("`--sheet` picks a tab");
                first.warnings.push(warning.in_file(&blank.file));
            }
            _ => {}
        }
        Ok(sheets)
    }

    /// The error for a `fault` after which there is no going on.
    fn failure(&self, fault: Diagnostic) -> Error {
        let faults = self.faults.iter().cloned();
        Error::new(ErrorKind::Sheet, faults.chain([fault.in_file(&self.file)]))
    }

    /// Whether both have an item of one name, or are both mere lists of students.
    pub fn is_like(&self, other: &Self) -> bool {
        fn items(sheet: &Sheet) -> HashSet<&str> {
            let key = |column: usize| sheet.columns[column].title.key();
            sheet.with_role(ColumnRole::Item).map(key).collect()
        }
        let (own, others) = (items(self), items(other));
        !own.is_disjoint(&others) || own == others
    }

    pub(crate) fn with_role(&self, role: ColumnRole) -> impl Iterator<Item = usize> {
        (0..self.columns.len()).filter(move |&column| self.columns[column].role == role)
    }

    pub fn title(&self, column: usize) -> &str {
        &self.columns[column].title.text
    }

    /// An error about a cell.
    pub fn fault(&self, row: u64, column: usize, message: impl AsRef<str>) -> Diagnostic {
        self.at(row, column, Diagnostic::error(message))
    }

    /// Ties `diagnostic` to a cell.
    pub fn at(&self, row: u64, column: usize, diagnostic: Diagnostic) -> Diagnostic {
        let mut place = format!("in row {row}, column {}", column_letters(column));
        if column < self.columns.len() && !self.title(column).is_empty() {
            place += &format!(" ({})", quote(self.title(column)));
        }
        let diagnostic = diagnostic.in_file(&self.file);
        diagnostic.at(row, column as u64 + 1, None).note(place)
    }
}
