//! A class's spreadsheet, as teachers save it: one row for each student.
//!
//! `file` turns bytes into rows of cells, and `header` finds the header among them and recognises an
//! export by it. `account` gives every row and column one of the `roles`, with its evidence. `title`
//! parses a column's title, `pattern` finds it by a name, and `score` reads the cells under it.
//! `decisions` reads the one sheet whose columns are fixed.

mod account;
mod decisions;
mod file;
mod header;
mod options;
mod pattern;
mod roles;
mod row;
pub(crate) mod score;
mod title;
mod write;

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

pub use decisions::{DecisionColumn, DecisionSheet};
pub use file::WORKBOOK_THREAD;
pub use header::personal_role;
use header::{IDS, PlatformProfile};
pub(crate) use options::list_line;
pub use options::{Asker, Setting, SheetOptions};
pub(crate) use pattern::{TitleFit, TitlePattern, unlike_ones};
pub use roles::{Column, ColumnRole, ColumnUse, RowAccount, RowRole};
use row::is_figure;
pub use row::{Row, column_letters};
pub use score::CellScore;
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::text::{listed, quote, suggest};
use title::words_key;
pub(crate) use title::{FoldedWords, Phrases};
use write::unguarded;
pub use write::{ColumnKind, CsvStyle, NEEDS_REVIEW, NOT_JUDGED, score_columns, to_csv, to_xlsx};

/// The size of the largest file that is read.
pub const MAX_BYTES: u64 = 64 << 20;

#[derive(Clone, Default)]
pub struct Sheet {
    /// The name of the file, and of the tab too if several of a workbook are read.
    pub file: String,
    pub platform: Option<&'static PlatformProfile>,
    /// What the teacher has said about the sheet.
    pub(crate) options: SheetOptions,
    pub columns: Vec<Column>,
    /// The students' rows.
    pub rows: Vec<Row>,
    /// What every row is taken for, the students' included.
    pub row_accounts: Vec<RowAccount>,
    /// The position of the ids' column.
    pub id: usize,
    /// The column of the whole name, or those of its first and last parts.
    pub(crate) name: Vec<usize>,
    /// The rows that hold right answers.
    pub(crate) key_rows: Vec<Row>,
    /// The rows that say what the items are out of, such as Canvas's "Points Possible".
    maxima: Vec<Row>,
    header_row: u64,
    /// Whether the file has the tab that the options ask for.
    has_chosen_tab: bool,
    /// Whether the sheet has the ids' column that the options ask for.
    pub(crate) has_named_id: bool,
    /// What is wrong with the sheet's layout.
    pub faults: Vec<Diagnostic>,
    /// The likeliest answers to the doubts among the faults.
    pub(crate) suggestions: Vec<(Setting, Vec<String>)>,
    /// What is only suspect in the sheet's layout.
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
    mut options: SheetOptions,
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
pub(crate) fn check_options(sheets: &mut [Sheet], options: &SheetOptions) -> Result<()> {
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
        let pattern = TitlePattern::new(name);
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
    require_none(sheet.faults.clone())?;
    let (_, rows) = tables.swap_remove(0);
    let width = |row: &Row| row.cells.last().map_or(0, |cell| cell.column as usize + 1);
    row::check_cell_count(rows.iter().map(width).sum()).map_err(|fault| sheet.failure(fault))?;
    let texts = |row: &Row| Vec::from_iter((0..width(row)).map(|at| row.text(at).to_owned()));
    Ok(rows.iter().map(|row| (row.number, texts(row))).collect())
}

impl Sheet {
    /// Reads a file that must have a single table of students.
    pub(crate) fn parse(file: String, bytes: &[u8], options: &SheetOptions) -> Result<Self> {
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
    fn parse_all(file: String, bytes: &[u8], options: &SheetOptions) -> Result<Vec<Self>> {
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
            match account::take(&mut sheet, rows) {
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
    pub(crate) fn is_like(&self, other: &Self) -> bool {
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

    pub(crate) fn title(&self, column: usize) -> &str {
        &self.columns[column].title.text
    }

    /// An error about a cell.
    pub(crate) fn fault(&self, row: u64, column: usize, message: impl AsRef<str>) -> Diagnostic {
        self.at(row, column, Diagnostic::error(message))
    }

    /// Ties `diagnostic` to a cell.
    pub(crate) fn at(&self, row: u64, column: usize, diagnostic: Diagnostic) -> Diagnostic {
        let mut place = format!("in row {row}, column {}", column_letters(column));
        if column < self.columns.len() && !self.title(column).is_empty() {
            place += &format!(" ({})", quote(self.title(column)));
        }
        let diagnostic = diagnostic.in_file(&self.file);
        diagnostic.at(row, column as u64 + 1, None).note(place)
    }

    pub(crate) fn has_names_for_ids(&self) -> bool {
        self.columns[self.id].role == ColumnRole::Name
    }

    pub(crate) fn has_names(&self) -> bool {
        self.rows.iter().any(|row| !self.name(row).is_empty())
    }

    pub(crate) fn id<'r>(&self, row: &'r Row) -> Cow<'r, str> {
        if self.has_names_for_ids() {
            return Cow::Owned(self.name(row));
        }
        Cow::Borrowed(identifier(row.text(self.id)))
    }

    pub(crate) fn name(&self, row: &Row) -> String {
        let words = |&column: &usize| unguarded(row.text(column)).split_whitespace();
        Vec::from_iter(self.name.iter().flat_map(words)).join(" ")
    }

    /// The row's id, in the form in which it is compared.
    fn key(&self, row: &Row) -> String {
        if self.name.contains(&self.id) {
            return words_key(&self.name(row));
        }
        id_key(row.text(self.id))
    }

    /// Whether `column` may only number the rows. It has small numbers, and two of these: a title
    /// that says no more than `ID`, numbers that count up by one, and no zeros in front.
    pub(crate) fn may_number_rows(&self, column: usize) -> bool {
        let texts = || self.rows.iter().map(|row| row.text(column));
        let is_small = |&number: &usize| number <= 2 * self.rows.len() + 10;
        let small = texts().map_while(|text| text.parse().ok().filter(is_small));
        let small: Vec<usize> = small.collect();
        let title = &self.columns[column].title;
        let is_plain = !title.is(IDS) || title.is(Phrases("id, numero, codigo, registro"));
        let counts = small.windows(2).all(|pair| pair[1] == pair[0] + 1);
        let is_padded = texts().any(|text| text.len() > 1 && text.starts_with('0'));
        small.len() == self.rows.len()
            && u8::from(is_plain) + u8::from(counts) > u8::from(is_padded)
    }

    /// The row's ids, logins and names.
    fn personal_cells<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        let is_personal = |column: usize| {
            let column = &self.columns[column];
            column.is_personal()
                && (column.role != ColumnRole::RowNumber || column.index == self.id)
        };
        let cells = row.filled().filter(move |&(column, _)| is_personal(column));
        cells.map(|(_, text)| text)
    }

    /// The cells that don't say who the row is.
    fn values<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> {
        let is_value = |&(column, _): &(usize, &str)| !self.columns[column].is_personal();
        row.filled().filter(is_value)
    }

    /// What the row calls itself: its id unless that is a number, its name, or its first cell.
    fn label(&self, row: &Row) -> String {
        let first = row.filled().next().map_or("", |(_, text)| text);
        let own = match self.id(row) {
            id if is_figure(&id) => self.name(row),
            id => id.into_owned(),
        };
        if is_figure(&own) {
            first.to_owned()
        } else {
            own
        }
    }

    pub(crate) fn number_for(&self, row: &Row) -> String {
        if self.options.is_one_of_several {
            format!("{} row {}", self.file, row.number)
        } else {
            format!("row {}", row.number)
        }
    }

    /// The keys of the row's label, id and name, by which a teacher may call it.
    fn callings(&self, row: &Row) -> [String; 3] {
        let texts = [self.label(row), self.id(row).into(), self.name(row)];
        texts.map(|text| words_key(&text))
    }

    /// A test for the rows that `setting` lists.
    pub(crate) fn called(&self, setting: Setting) -> impl Fn(&Row) -> bool {
        let names = self.options.get(setting);
        let number = |name: &String| {
            let (file, number) = name.rsplit_once("row ")?;
            let is_this_file = Path::new(&self.file).ends_with(file.trim_end());
            is_this_file.then(|| number.parse().ok())?
        };
        let numbers: HashSet<u64> = names.iter().filter_map(number).collect();
        let keys = names.iter().map(|name| words_key(name));
        let keys: HashSet<String> = keys.filter(|key| !key.is_empty()).collect();
        move |row| {
            numbers.contains(&row.number)
                || !keys.is_empty() && self.callings(row).iter().any(|key| keys.contains(key))
        }
    }
}

/// An id in the form in which it is compared.
pub(crate) fn id_key(id: &str) -> String {
    identifier(id).to_lowercase()
}

/// An id less the `="007"`, `'007` or Brightspace's `#007` that makes a spreadsheet keep it as
/// text.
fn identifier(text: &str) -> &str {
    if let Some(rest) = text.strip_prefix("=\"")
        && let Some(id) = rest.strip_suffix('"')
    {
        return id;
    }
    if let Some(id) = text.strip_prefix('\'')
        && id.starts_with(|first: char| first.is_ascii_digit())
    {
        return id;
    }
    match text.strip_prefix('#') {
        Some(id) if !score::is_error(text) && !id.starts_with('#') => id,
        _ => unguarded(text),
    }
}
