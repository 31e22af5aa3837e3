//! The sheet of a teacher's decisions, read however a spreadsheet has saved it.
//!
//! This knows its columns and what is written in them. Whom a row is about is for `judge` to say.

use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::number::Number;
use support::text::{folded, listed, nearest, quote};

use super::score::{self, CellScore};
use super::{Row, Sheet, file, personal_role, require_none, row, unguarded};

/// A column of the decisions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecisionColumn {
    Who,
    Exercise,
    Score,
    File,
    Comment,
}

/// The titles of each column, folded. The first is the one that the manual gives.
#[rustfmt::skip]
const TITLES: [(DecisionColumn, &[&str]); 5] = [
    (DecisionColumn::Who, &["who", "quem"]),
    (DecisionColumn::Exercise, &["exercise", "exercicio", "questao"]),
    (DecisionColumn::Score, &["score", "points", "grade", "nota", "pontos", "pontuacao"]),
    (DecisionColumn::File, &["file", "arquivo"]),
    (DecisionColumn::Comment, &["comment", "comments", "feedback", "comentario", "comentarios"]),
];

/// A teacher's decisions, as they are written.
#[derive(Clone, Debug, Default)]
pub struct DecisionSheet {
    /// The name of the file.
    pub file: String,
    /// The title of each column, the teacher's own among them.
    pub header: Vec<String>,
    /// The rows below the header that are not empty.
    pub rows: Vec<Row>,
    /// The position of each column of [`TITLES`] that is there.
    positions: [Option<usize>; 5],
}

impl DecisionSheet {
    /// Reads a sheet in any format. Anything above its header is passed over.
    pub fn read(file: String, bytes: &[u8]) -> Result<Self> {
        let mut source = Sheet {
            file: file.clone(),
            ..Sheet::default()
        };
        let tables = file::tables(bytes, &mut source).map_err(|fault| source.failure(fault))?;
        require_none(source.faults.clone())?;
        let tables = tables.into_iter();
        let mut found = Vec::from_iter(tables.filter_map(|(_, rows)| Self::of(&file, rows)));
        let sheet = match (found.pop(), found.len()) {
            (Some(sheet), 0) => Ok(sheet),
            (Some(_), _) => Err(Diagnostic::error("several tabs have a column `who`")
                .note("keep the decisions in one tab, with a column `exercise`")),
            (None, _) => Err(Diagnostic::error("there is no column `who`")
                .note("the columns are `who`, `exercise`, `score`, `file` and `comment`")),
        };
        let sheet = sheet.map_err(|fault| source.failure(fault))?;
        let cells = sheet.rows.len().saturating_mul(sheet.header.len());
        row::check_cell_count(cells).map_err(|fault| source.failure(fault))?;
        sheet.check_header()?;
        require_none(Vec::from_iter(
            sheet.rows.iter().filter_map(|row| sheet.fault_of(row)),
        ))?;
        Ok(sheet)
    }

    /// Takes the table in these `rows`, if one of them is a header.
    fn of(file: &str, mut rows: Vec<Row>) -> Option<Self> {
        rows.retain(|row| row.filled().next().is_some());
        let headers = rows.iter().map(positions_in).enumerate();
        let headers = headers.filter(|(_, positions)| positions[0].is_some());
        // A heading such as `Name, Prof. Lima` has fewer of the titles than the header below it.
        let (at, positions) = headers
            .min_by_key(|(_, positions)| positions.iter().filter(|own| own.is_none()).count())?;
        let (last, _) = rows[at].filled().last()?;
        let header = Vec::from_iter((0..=last).map(|column| rows[at].text(column).to_owned()));
        let mut rows = rows.split_off(at + 1);
        rows.retain(|row| positions_in(row) != positions);
        Some(Self {
            file: file.to_owned(),
            header,
            rows,
            positions,
        })
    }

    /// Fails if a column would be passed over though it seems to be meant.
    fn check_header(&self) -> Result<()> {
        for (position, title) in self.header.iter().enumerate() {
            if self.positions.contains(&Some(position)) {
                continue;
            }
            let lacked = TITLES
                .iter()
                .filter(|(own, _)| self.position(*own).is_none());
            let lacked = lacked.flat_map(|(_, titles)| titles.iter().copied());
            let message = match (column_titled(title), nearest(&key_of(title), lacked)) {
                (Some(column), _) => {
                    format!(
                        "there are two columns for `{}`",
                        TITLES[column as usize].1[0]
                    )
                }
                (None, Some(meant)) => {
                    format!("the column {} is not known; is it `{meant}`?", quote(title))
                }
                (None, None) => continue,
            };
            let fault = Diagnostic::error(message).in_file(&self.file);
            return Err(Error::new(ErrorKind::Sheet, [fault]));
        }
        Ok(())
    }

    /// What is wrong with the form of a `row`, if anything is.
    fn fault_of(&self, row: &Row) -> Option<Diagnostic> {
        let is_digits =
            |text: &str| !text.is_empty() && text.bytes().all(|own| own.is_ascii_digit());
        let has_split_score = self.position(DecisionColumn::Score).is_some_and(|score| {
            let is_text_next = [DecisionColumn::File, DecisionColumn::Comment]
                .iter()
                .any(|&own| self.position(own) == Some(score + 1));
            is_text_next && is_digits(row.text(score)) && is_digits(row.text(score + 1))
        });
        let is_wide = row.filled().any(|(column, _)| column >= self.header.len());
        if row.width.is_some() && (is_wide || has_split_score) {
            let advice = "put quotes around a cell that has a comma, as in \"7,5\"";
            return Some(
                self.fault(row, "seems to have a cell too many")
                    .note(advice),
            );
        }
        let is_stale = |own: &usize| {
            row.cell(*own)
                .is_some_and(|cell| cell.kind == row::CellKind::Stale)
        };
        if self.positions.iter().flatten().any(is_stale) {
            let advice = "recalculate the sheet, and save it again";
            return Some(
                self.fault(row, "has a formula with no stored value")
                    .note(advice),
            );
        }
        let has = |column| !self.text(row, column).is_empty();
        let decides = [
            DecisionColumn::Score,
            DecisionColumn::File,
            DecisionColumn::Comment,
        ];
        (!has(DecisionColumn::Who) && decides.into_iter().any(has))
            .then(|| self.fault(row, "does not say whom it is about"))
    }

    /// Where a `column` is, if the sheet has it.
    pub fn position(&self, column: DecisionColumn) -> Option<usize> {
        self.positions[column as usize]
    }

    /// What a `row` has in a `column`, which is empty if there is no such column.
    pub fn text<'r>(&self, row: &'r Row, column: DecisionColumn) -> &'r str {
        self.position(column)
            .map_or("", |at| unguarded(row.shown(at)))
    }

    /// The titles of the teacher's own columns in which a `row` has something, as a list.
    pub fn unread_in(&self, row: &Row) -> Option<String> {
        let unread = row
            .filled()
            .filter(|&(at, _)| !self.positions.contains(&Some(at)));
        let titles = Vec::from_iter(unread.filter_map(|(at, _)| Some(quote(self.header.get(at)?))));
        (!titles.is_empty()).then(|| listed(titles, "and"))
    }

    /// The points that a `row` gives, of a `maximum`. They may be written as `7,5`, `75%` or `3/4`.
    pub fn points(&self, row: &Row, maximum: &Number) -> Result<Option<Number>, Diagnostic> {
        let column = self.position(DecisionColumn::Score);
        let Some((at, cell)) = column.and_then(|at| Some((at, row.cell(at)?))) else {
            return Ok(None);
        };
        let text = quote(&*cell.text);
        match score::parse(cell, self.header[at].contains('%'), maximum) {
            Ok(CellScore::Blank) => Ok(None),
            Ok(CellScore::Points(points)) if points <= *maximum => Ok(Some(points)),
            Ok(_) => Err(self.fault(
                row,
                format!("has the score {text}, which is no number from 0 to {maximum}"),
            )),
            Err(fault) => Err(self.fault(row, format!("has no usable score: {}", fault.message()))),
        }
    }

    /// An error that says `what` of a `row`.
    pub fn fault(&self, row: &Row, what: impl AsRef<str>) -> Diagnostic {
        Diagnostic::error(format!("row {} {}", row.number, what.as_ref())).in_file(&self.file)
    }
}

/// A title without what it has in brackets, as in `Score (0 to 10)`.
fn key_of(title: &str) -> String {
    folded(title.split(['(', '[']).next().unwrap_or_default())
}

fn column_titled(title: &str) -> Option<DecisionColumn> {
    let key = key_of(title);
    let found = TITLES.iter().find(|(_, titles)| titles.contains(&&*key));
    found.map(|&(column, _)| column)
}

/// Where each column would be if this `row` were the header. An id or a name may stand for `who`.
fn positions_in(row: &Row) -> [Option<usize>; 5] {
    let first = |is_it: &dyn Fn(&str) -> bool| {
        let found = row.filled().find(|(_, title)| is_it(title));
        found.map(|(position, _)| position)
    };
    let mut positions = TITLES.map(|(column, _)| first(&|own| column_titled(own) == Some(column)));
    if positions[0].is_none() && positions.iter().any(Option::is_some) {
        positions[0] = first(&|title| personal_role(title).is_some() || key_of(title) == "bug");
    }
    positions
}
