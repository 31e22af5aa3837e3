//! A class's spreadsheet, as teachers save it: one row for each student.
//!
//! `delimited` and `workbook` turn a file into rows of cells. `header` and `layout` find the header
//! and the students among them, `columns` finds a column by its name, and `score` reads one cell.

mod columns;
mod delimited;
mod header;
mod layout;
mod row;
mod score;
mod unpacked;
mod workbook;
mod write;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use columns::{Column, Pattern};
pub(crate) use row::Row;
pub(crate) use score::Score;
pub(crate) use workbook::THREAD as WORKBOOK_THREAD;
pub(crate) use write::{ColumnKind, score_columns, to_csv, to_xlsx};

use self::row::CellKind;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::text::quote;

/// The largest file.
pub(crate) const MAX_BYTES: u64 = 64 << 20;

/// How to read a sheet, where the defaults will not do.
#[derive(Clone, Copy, Default)]
pub(crate) struct Options<'a> {
    pub tab: Option<&'a str>,
    /// Whether a workbook with only one tab is read whatever `tab` says.
    pub may_lack_tab: bool,
    /// The title of the id's column.
    pub id: Option<&'a str>,
}

pub(crate) struct Sheet {
    pub file: String,
    pub columns: Vec<Column>,
    /// One for each student.
    pub rows: Vec<Row>,
    /// Whether it is the tab that `Options::tab` asked for.
    has_chosen_tab: bool,
    /// The ids' column.
    id: usize,
    /// The column of the whole name, or those of its first and last parts.
    name: Vec<usize>,
    /// A row such as Canvas's "Points Possible".
    maxima: Option<Row>,
    /// What is wrong with its layout.
    pub faults: Vec<Diagnostic>,
    /// What is only suspect.
    pub warnings: Vec<Diagnostic>,
}

/// A student on a roster.
pub(crate) struct Person {
    pub id: String,
    pub name: String,
    pub logins: Vec<String>,
    pub participant: String,
}

impl fmt::Display for Person {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.name.is_empty() {
            out.write_str(&self.id)
        } else {
            write!(out, "{} ({})", self.name, self.id)
        }
    }
}

/// An error for these faults of a sheet, a policy or a key, unless there are none.
pub(crate) fn require_none(faults: Vec<Diagnostic>) -> Result<()> {
    if faults.is_empty() {
        Ok(())
    } else {
        Err(Error::new(ErrorKind::Sheet, faults))
    }
}

/// Reads every path with `read`, even after one is broken, so that one run shows every fault.
pub(crate) fn read_all(
    paths: &[PathBuf],
    mut options: Options<'_>,
    read: impl Fn(&Path, Options<'_>) -> Result<Sheet>,
) -> Result<Vec<Sheet>> {
    // Among several files, the tab that was asked for need be in only one.
    options.may_lack_tab = paths.len() > 1;
    let mut sheets = Vec::new();
    let mut faults = Vec::new();
    for path in paths {
        match read(path, options) {
            Ok(sheet) => sheets.push(sheet),
            Err(error) => faults.extend_from_slice(error.diagnostics()),
        }
    }
    if !faults.is_empty() {
        faults.extend(sheets.into_iter().flat_map(|sheet| sheet.faults));
        return Err(Error::new(ErrorKind::Sheet, faults));
    }
    if let Some(tab) = options.tab
        && !sheets.iter().any(|sheet| sheet.has_chosen_tab)
    {
        let message = format!("no input is a workbook with a tab named {}", quote(tab));
        return Err(Error::usage(Diagnostic::error(message)));
    }
    Ok(sheets)
}

impl Sheet {
    pub(crate) fn read(path: &Path, options: Options<'_>) -> Result<Self> {
        let bytes = files::read_at_most(files::open(path)?, path, MAX_BYTES)?;
        Self::parse(path.display().to_string(), &bytes, options)
    }

    /// The kind of file is told from its bytes, since exports are often misnamed.
    pub(crate) fn parse(file: String, bytes: &[u8], options: Options<'_>) -> Result<Self> {
        let mut sheet = Self {
            file,
            columns: Vec::new(),
            rows: Vec::new(),
            has_chosen_tab: false,
            id: 0,
            name: Vec::new(),
            maxima: None,
            faults: Vec::new(),
            warnings: Vec::new(),
        };
        if let Err(fault) = sheet.fill(bytes, options) {
            sheet.faults.push(fault.in_file(&sheet.file));
            return Err(Error::new(ErrorKind::Sheet, sheet.faults));
        }
        sheet.check_ids();
        Ok(sheet)
    }

    /// Fails with a fault after which there is no going on.
    fn fill(&mut self, bytes: &[u8], options: Options<'_>) -> Result<(), Diagnostic> {
        let header;
        if workbook::is_workbook(bytes) {
            let rows = workbook::rows(bytes, options, self)?;
            header = self.lay_out(rows, options.id)?;
        } else {
            let rows = delimited::rows(&files::decode(bytes), options.id, self)?;
            header = self.lay_out(rows, options.id)?;
            delimited::check_widths(self, &header);
        }
        if self.rows.is_empty() {
            let message = format!(
                "there is no student under the header in row {}",
                header.number
            );
            return Err(Diagnostic::error(message));
        }
        Ok(())
    }

    /// The id in `row`, less the `="007"` or `'007` that makes a spreadsheet keep it as text.
    pub(crate) fn id<'r>(&self, row: &'r Row) -> &'r str {
        let text = row.text(self.id);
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
        write::unguarded(text)
    }

    pub(crate) fn name(&self, row: &Row) -> String {
        let parts: Vec<&str> = self
            .name
            .iter()
            .flat_map(|&column| write::unguarded(row.text(column)).split_whitespace())
            .collect();
        parts.join(" ")
    }

    /// Ties `diagnostic` to a cell.
    pub(crate) fn at(&self, row: u64, column: usize, diagnostic: Diagnostic) -> Diagnostic {
        let mut place = format!("in row {row}, column {}", letters(column));
        if let Some(column) = self.columns.get(column)
            && !column.title.is_empty()
        {
            place += &format!(" ({})", quote(&column.title));
        }
        let diagnostic = diagnostic.in_file(&self.file);
        diagnostic.at(row, column as u64 + 1, None).note(place)
    }

    fn check_ids(&mut self) {
        let mut first_rows = HashMap::new();
        for row in &self.rows {
            let id = self.id(row);
            let first = *first_rows.entry(id).or_insert(row.number);
            let message = if id.is_empty() {
                "this row has no id".to_owned()
            } else if is_mangled(id) || row.cells[self.id].kind == CellKind::Error {
                format!("a spreadsheet has turned this id into {}", quote(id))
            } else if first != row.number {
                format!(
                    "the id {} appears twice: it is also in row {first}",
                    quote(id)
                )
            } else {
                continue;
            };
            let fault = self.at(row.number, self.id, Diagnostic::error(message));
            self.faults.push(fault);
        }
    }

    /// The number in a cell such as `Participant 123`, or `Participante123`, of a Moodle worksheet.
    fn participant<'r>(&self, row: &'r Row) -> &'r str {
        let number = |column: &Column| {
            let digits = row
                .text(column.index)
                .strip_prefix("Participant")?
                .trim_start_matches(['e', ' ']);
            digits.parse::<u64>().is_ok().then_some(digits)
        };
        self.columns.iter().find_map(number).unwrap_or_default()
    }

    /// The students, for a sheet that serves as a roster.
    pub(crate) fn people(self) -> Result<Vec<Person>> {
        let login_columns: Vec<&Column> = self
            .columns
            .iter()
            .filter(|column| column.is_login())
            .collect();
        let mut people = Vec::new();
        for row in &self.rows {
            let mut logins = Vec::new();
            for column in &login_columns {
                let login = row.text(column.index);
                let user = login.split_once('@').map_or(login, |(user, _)| user);
                logins.push(login.to_owned());
                logins.push(user.to_owned());
            }
            people.push(Person {
                id: self.id(row).to_owned(),
                name: self.name(row),
                logins,
                participant: self.participant(row).to_owned(),
            });
        }
        require_none(self.faults)?;
        Ok(people)
    }
}

/// Whether a spreadsheet has made something like `2.03E+10` or `#N/A` of an id.
fn is_mangled(id: &str) -> bool {
    let is_scientific = id
        .split_once(['E', 'e'])
        .is_some_and(|(digits, power)| digits.contains(['.', ',']) && power.starts_with('+'));
    is_scientific || score::is_error(id)
}

/// A column as a spreadsheet names it: A to Z, then AA.
fn letters(column: usize) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 {
        last.to_string()
    } else {
        format!("{}{last}", letters(column / 26 - 1))
    }
}
