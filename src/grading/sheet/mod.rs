//! A class's spreadsheet, as teachers save it: one row for each student.

mod columns;
mod delimited;
mod layout;
mod score;
mod workbook;
mod write;

use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) use columns::{Column, Pattern};
pub(crate) use score::Score;
pub(crate) use workbook::THREAD as WORKBOOK_THREAD;
pub(crate) use write::{ColumnKind, score_columns, to_csv, to_xlsx};

use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::text::quote;

/// The largest file, and the most cells that it may span.
pub(crate) const MAX_BYTES: u64 = 64 << 20;
const MAX_CELLS: usize = 10_000_000;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Cell {
    /// With no white space around it.
    pub text: Box<str>,
    kind: CellKind,
    is_formula: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum CellKind {
    #[default]
    Text,
    Number,
    Date,
    Error,
}

impl Cell {
    fn new(text: &str, kind: CellKind) -> Self {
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
    cells: Vec<Cell>,
}

impl Row {
    pub(crate) fn text(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    fn filled(&self) -> impl Iterator<Item = (usize, &str)> {
        self.cells
            .iter()
            .map(|cell| &*cell.text)
            .enumerate()
            .filter(|(_, text)| !text.is_empty())
    }
}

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
    id: usize,
    /// The whole name, or its first and last parts.
    name: Vec<usize>,
    /// A row such as Canvas's "Points Possible".
    maxima: Option<Row>,
    /// What is wrong with its layout, and what is only suspect.
    pub faults: Vec<Diagnostic>,
    pub warnings: Vec<Diagnostic>,
}

pub(crate) struct Person {
    pub id: String,
    pub name: String,
    pub logins: Vec<String>,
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

fn too_many_cells() -> Diagnostic {
    Diagnostic::error(format!(
        "the sheet spans more than the limit of {MAX_CELLS} cells"
    ))
}

impl Sheet {
    pub(crate) fn read(path: &Path, options: Options<'_>) -> Result<Self> {
        Self::parse(
            path.display().to_string(),
            &files::read_at_most(files::open(path)?, path, MAX_BYTES)?,
            options,
        )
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
        let is_workbook = workbook::is_workbook(bytes);
        let rows = if is_workbook {
            workbook::rows(bytes, options, &mut sheet)
        } else {
            delimited::rows(&files::decode(bytes), options.id, &mut sheet)
        };
        if let Err(fault) = rows.and_then(|rows| sheet.lay_out(rows, options.id, !is_workbook)) {
            sheet.faults.push(fault.in_file(&sheet.file));
            return Err(Error::new(ErrorKind::Sheet, sheet.faults));
        }
        sheet.check_ids();
        Ok(sheet)
    }

    pub(crate) fn id<'r>(&self, row: &'r Row) -> &'r str {
        let text = row.text(self.id);
        // Ways to make a spreadsheet keep an id as text, one of them our own.
        let is_guarded = |rest: &&str| {
            rest.starts_with(|first: char| {
                first.is_ascii_digit() || write::FORMULA_STARTS.contains(&first)
            })
        };
        text.strip_prefix("=\"")
            .and_then(|rest| rest.strip_suffix('"'))
            .or(text.strip_prefix('\'').filter(is_guarded))
            .unwrap_or(text)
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
        let title = self
            .columns
            .get(column)
            .filter(|column| !column.title.is_empty())
            .map_or(String::new(), |column| {
                format!(" ({})", quote(&column.title))
            });
        diagnostic
            .in_file(&self.file)
            .at(row, column as u64 + 1, None)
            .note(format!("in row {row}, column {}{title}", letters(column)))
    }

    fn check_ids(&mut self) {
        let (mut first_rows, mut faults) = (HashMap::new(), Vec::new());
        for row in &self.rows {
            let id = self.id(row);
            let is_mangled = id.split_once(['E', 'e']).is_some_and(|(digits, power)| {
                digits.contains(['.', ',']) && power.starts_with('+')
            });
            let fault = match *first_rows.entry(id).or_insert(row.number) {
                _ if id.is_empty() => "this row has no id".to_owned(),
                _ if is_mangled
                    || row.cells[self.id].kind == CellKind::Error
                    || score::is_error(id) =>
                {
                    format!("a spreadsheet has turned this id into {}", quote(id))
                }
                first if first != row.number => {
                    format!(
                        "the id {} appears twice: it is also in row {first}",
                        quote(id)
                    )
                }
                _ => continue,
            };
            faults.push(self.at(row.number, self.id, Diagnostic::error(fault)));
        }
        self.faults.extend(faults);
    }

    /// The students, for a sheet that serves as a roster.
    pub(crate) fn people(self) -> Result<Vec<Person>> {
        let logins: Vec<usize> = self
            .columns
            .iter()
            .filter(|column| column.is_login())
            .map(|column| column.index)
            .collect();
        let person = |row: &Row| {
            let logins = logins
                .iter()
                .map(|&column| row.text(column))
                .flat_map(|login| [login, login.split('@').next().unwrap_or(login)]);
            Person {
                id: self.id(row).to_owned(),
                name: self.name(row),
                logins: logins.map(str::to_owned).collect(),
            }
        };
        let people = self.rows.iter().map(person).collect();
        require_none(self.faults).map(|()| people)
    }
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
