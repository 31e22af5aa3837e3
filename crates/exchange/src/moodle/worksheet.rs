//! Moodle's grading worksheet, read however a spreadsheet has saved it, and written as Moodle's
//! upload form expects it.

use std::collections::HashSet;

use sheets::people::{Person, is_participant, participant_number};
use sheets::sheet::{self, ColumnRole};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::number::Number;
use support::text::{folded, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Column {
    Identifier,
    /// The column says who the participant is, and is titled as in any sheet.
    Personal(ColumnRole),
    Status,
    Group,
    Grade,
    Maximum,
    CanChange,
    SubmittedOn,
    OnlineText,
    GradedOn,
    Comments,
}

/// Each column's title in English, and then those that it has had in Brazilian Portuguese.
const TITLES: [(Column, &[&str]); 10] = [
    (Column::Identifier, &["Identifier", "Identificador"]),
    (Column::Status, &["Status"]),
    (Column::Group, &["Group", "Grupo"]),
    (Column::Grade, &["Grade", "Nota"]),
    (Column::Maximum, &["Maximum Grade", "Nota máxima"]),
    (
        Column::CanChange,
        &["Grade can be changed", "Nota pode ser alterada"],
    ),
    (
        Column::SubmittedOn,
        &["Last modified (submission)", "Última modificação (envio)"],
    ),
    (Column::OnlineText, &["Online text", "Texto online"]),
    (
        Column::GradedOn,
        &["Last modified (grade)", "Última modificação (nota)"],
    ),
    (
        Column::Comments,
        &["Feedback comments", "Comentários de feedback"],
    ),
];
/// How `Status` begins when the files in the download have not been handed in.
const NOT_SUBMITTED: [&str; 4] = ["Draft", "Rascunho", "Reopened", "Reaberto"];
/// How the part of `Status` ends that says by how much the work was late.
const LATE: [&str; 2] = ["late", "atrasado"];

pub struct Worksheet {
    file: String,
    header: Vec<String>,
    /// What each title of the header stands for.
    columns: Vec<Option<Column>>,
    pub(super) rows: Vec<Row>,
}

/// One participant's cells.
#[derive(Clone)]
pub(super) struct Row {
    cells: Vec<(Option<Column>, String)>,
    pub maximum: Number,
}

/// The column with this `title`, and the title as Moodle spells it.
fn column_titled(title: &str) -> Option<(Column, &'static str)> {
    let title = folded(title);
    TITLES.iter().find_map(|&(column, titles)| {
        let own = titles.iter().find(|own| folded(own) == title)?;
        Some((column, *own))
    })
}

fn is_header(cells: &[String]) -> bool {
    let is_identifier =
        |cell: &String| matches!(column_titled(cell), Some((Column::Identifier, _)));
    cells.iter().any(is_identifier) && cells.iter().filter(|cell| !cell.is_empty()).count() > 1
}

impl Worksheet {
    pub fn parse(file: String, bytes: &[u8]) -> Result<Self> {
        let lines = sheet::cells(&file, bytes)?.into_iter();
        let mut lines = lines.skip_while(|(_, cells)| !is_header(cells));
        let (_, mut header) = lines.next().unwrap_or_default();
        while header.pop_if(|last| last.is_empty()).is_some() {}
        let column = |title: &String| {
            let own = column_titled(title).map(|(column, _)| column);
            own.or(sheet::personal_role(title).map(Column::Personal))
        };
        let mut sheet = Self {
            file,
            columns: header.iter().map(column).collect(),
            header,
            rows: Vec::new(),
        };
        sheet.check_header()?;
        let mut participants = HashSet::new();
        for (number, cells) in lines {
            let row = sheet.row(cells, &mut participants);
            let in_row = |fault| sheet.fault(Diagnostic::error(format!("row {number} {fault}")));
            let row = row.map_err(in_row)?;
            sheet.rows.extend(row);
        }
        Ok(sheet)
    }

    /// The worksheet that an earlier run filled, or `None` if these `bytes` are no worksheet at all.
    pub fn parse_earlier(file: String, bytes: &[u8]) -> Result<Option<Self>> {
        let lines = sheet::cells(&file, bytes).unwrap_or_default();
        let is_worksheet = lines.iter().any(|(_, cells)| is_header(cells));
        let sheet = is_worksheet.then(|| Self::parse(file, bytes)).transpose();
        sheet.map_err(|error| {
            error.note("this file's grades would be lost: correct it, or remove it")
        })
    }

    pub(super) fn fault(&self, fault: Diagnostic) -> Error {
        Error::new(ErrorKind::Sheet, [fault.in_file(&self.file)])
    }

    pub(super) fn has(&self, column: Column) -> bool {
        self.columns.contains(&Some(column))
    }

    fn check_header(&self) -> Result<()> {
        for (column, titles) in TITLES {
            let is_needed = matches!(column, Column::Identifier | Column::Grade | Column::Maximum);
            let message = match self
                .columns
                .iter()
                .filter(|own| **own == Some(column))
                .count()
            {
                0 if is_needed => format!("there is no column `{}` or `{}`", titles[0], titles[1]),
                2.. if is_needed => format!("there are two columns for `{}`", titles[0]),
                _ => continue,
            };
            let advice = "give the CSV of \"Download grading worksheet\", in English or Portuguese, of an assignment graded in points";
            return Err(self.fault(Diagnostic::error(message).note(advice)));
        }
        Ok(())
    }

    /// Makes a row of `cells`, unless they are about nobody. An error completes "row 3".
    fn row(
        &self,
        mut cells: Vec<String>,
        participants: &mut HashSet<String>,
    ) -> Result<Option<Row>, String> {
        let width = self.header.len();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        let length = cells.len();
        cells.resize(width, String::new());
        let mut row = Row {
            cells: self.columns.iter().copied().zip(cells).collect(),
            maximum: Number::ZERO,
        };
        // A note or a sum below the table lacks one of the cells that each participant's row has.
        let maximum = row.cell(Column::Maximum);
        let is_identified = is_participant(row.cell(Column::Identifier));
        if !is_identified && (maximum.is_empty() || row.participant().is_empty()) {
            return Ok(None);
        }
        if length > width {
            return Err(format!("has {length} cells, and the header {width}"));
        }
        match row.participant() {
            "" => return Err("has no participant number".to_owned()),
            number if !participants.insert(number.to_owned()) => {
                return Err(format!("repeats participant {number}"));
            }
            _ => {}
        }
        row.maximum = number(maximum)
            .filter(|maximum| *maximum > Number::ZERO)
            .ok_or(format!(
                "has {} for its maximum grade, which is no number above 0",
                quote(maximum)
            ))?;
        row.check_grade()?;
        Ok(Some(row))
    }

    /// The header and these `rows`, in UTF-8 and with commas.
    pub(super) fn to_csv(&self, rows: &[Row]) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let title = |own: &String| match column_titled(own) {
            // Moodle finds these by their exact titles.
            Some((
                Column::Identifier | Column::Grade | Column::GradedOn | Column::Comments,
                exact,
            )) => exact.to_owned(),
            _ => own.clone(),
        };
        let header = self.header.iter().map(title).collect();
        for cells in [header].into_iter().chain(rows.iter().map(Row::for_upload)) {
            writer.write_record(cells).expect("the rows have one width");
        }
        let csv = writer.into_inner().expect("memory takes any record");
        // A spreadsheet needs the mark to show accents, and Moodle drops it.
        let mark = if csv.is_ascii() { "" } else { "\u{feff}" };
        [mark.as_bytes(), &csv].concat()
    }
}

/// Moodle writes the decimal mark of the teacher's language, and no separator of thousands.
fn number(text: &str) -> Option<Number> {
    Number::parse(&text.replace(',', "."))
}

impl Row {
    /// The cell is empty if there is no such column.
    pub(super) fn cell(&self, column: Column) -> &str {
        let found = self.cells.iter().find(|(own, _)| *own == Some(column));
        found.map_or("", |(_, text)| text)
    }

    pub(super) fn set(&mut self, column: Column, text: &str) {
        if let Some((_, own)) = self.cells.iter_mut().find(|(own, _)| *own == Some(column)) {
            *own = text.to_owned();
        }
    }

    /// The number in `Participant 123` or `Participante123`.
    pub(super) fn participant(&self) -> &str {
        participant_number(self.cell(Column::Identifier))
    }

    /// What a message calls the participant.
    pub(super) fn who(&self) -> String {
        match self.cell(Column::Personal(ColumnRole::Name)) {
            "" => quote(self.cell(Column::Identifier)),
            name => quote(name),
        }
    }

    pub(super) fn person(&self) -> Person {
        let login = Some(Column::Personal(ColumnRole::Identifier));
        let logins = self.cells.iter().filter(|(column, _)| *column == login);
        Person {
            id: self.cell(Column::Personal(ColumnRole::Id)).to_owned(),
            name: self.cell(Column::Personal(ColumnRole::Name)).to_owned(),
            logins: logins.map(|(_, text)| text.clone()).collect(),
            participant: self.participant().to_owned(),
        }
    }

    pub(super) fn grade(&self) -> Option<Number> {
        number(self.cell(Column::Grade))
    }

    /// Moodle would read a word as 0. A decimal comma with no quotes moves the later cells over.
    fn check_grade(&mut self) -> Result<(), String> {
        let text = self.cell(Column::Grade);
        let is_moved = number(self.cell(Column::CanChange)).is_some();
        match self.grade() {
            _ if is_moved => return Err("has a cell too many".to_owned()),
            // These are Moodle's other ways to write that there is no grade.
            None if ["", "-"].contains(&text) => self.set(Column::Grade, ""),
            Some(grade) if grade.is_negative() => self.set(Column::Grade, ""),
            Some(grade) if grade <= self.maximum => {}
            _ => {
                let (grade, maximum) = (quote(text), &self.maximum);
                return Err(format!(
                    "has {grade} for its grade, which is no number from 0 to {maximum}"
                ));
            }
        }
        Ok(())
    }

    pub(super) fn is_locked(&self) -> bool {
        ["no", "nao"].contains(&&*folded(self.cell(Column::CanChange)))
    }

    pub(super) fn is_draft(&self) -> bool {
        let status = folded(self.cell(Column::Status));
        NOT_SUBMITTED
            .iter()
            .any(|word| status.starts_with(&folded(word)))
    }

    /// The words of `Status` that say how late the work was, such as `1 hour late`.
    pub(super) fn lateness(&self) -> Option<&str> {
        let mut parts = self.cell(Column::Status).split(" -").map(str::trim);
        parts.find(|part| LATE.iter().any(|word| folded(part).ends_with(word)))
    }

    /// Whether Moodle has a grade or a comment on record. If not, any that the row has was typed in.
    pub(super) fn is_on_record(&self) -> bool {
        let date = self.cell(Column::GradedOn);
        date.contains(|character: char| character.is_ascii_digit())
    }

    fn for_upload(&self) -> Vec<String> {
        let cell = |(column, text): &(Option<Column>, String)| match column {
            // Moodle reads a point in every language, and a comma only in some.
            Some(Column::Grade) => text.replace(',', "."),
            // Moodle ignores it, and a spreadsheet would run a formula that a student typed there.
            Some(Column::OnlineText) => String::new(),
            // PHP's reader of CSV takes a backslash for an escape.
            _ => text.replace('\\', "&#92;"),
        };
        self.cells.iter().map(cell).collect()
    }
}
