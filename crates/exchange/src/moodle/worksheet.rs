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
pub(super) enum Field {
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
const TITLES: [(Field, &[&str]); 10] = [
    (Field::Identifier, &["Identifier", "Identificador"]),
    (Field::Status, &["Status"]),
    (Field::Group, &["Group", "Grupo"]),
    (Field::Grade, &["Grade", "Nota"]),
    (Field::Maximum, &["Maximum Grade", "Nota máxima"]),
    (
        Field::CanChange,
        &["Grade can be changed", "Nota pode ser alterada"],
    ),
    (
        Field::SubmittedOn,
        &["Last modified (submission)", "Última modificação (envio)"],
    ),
    (Field::OnlineText, &["Online text", "Texto online"]),
    (
        Field::GradedOn,
        &["Last modified (grade)", "Última modificação (nota)"],
    ),
    (
        Field::Comments,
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
    columns: Vec<Option<Field>>,
    pub(super) rows: Vec<Participant>,
}

/// One participant's cells.
#[derive(Clone)]
pub(super) struct Participant {
    cells: Vec<(Option<Field>, String)>,
    pub maximum: Number,
}

/// The column with this `title`, and the title as Moodle spells it.
fn column_titled(title: &str) -> Option<(Field, &'static str)> {
    let title = folded(title);
    TITLES.iter().find_map(|&(column, titles)| {
        let own = titles.iter().find(|own| folded(own) == title)?;
        Some((column, *own))
    })
}

fn is_header(cells: &[String]) -> bool {
    let is_identifier = |cell: &String| matches!(column_titled(cell), Some((Field::Identifier, _)));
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
            own.or(sheet::personal_role(title).map(Field::Personal))
        };
        let mut sheet = Self {
            file,
            columns: header.iter().map(column).collect(),
            header,
            rows: Vec::new(),
        };
        sheet.check_header()?;
        let mut participants = HashSet::new();
        for (line, cells) in lines {
            let row = sheet.row(line, cells, &mut participants)?;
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

    pub(super) fn has(&self, column: Field) -> bool {
        self.columns.contains(&Some(column))
    }

    fn check_header(&self) -> Result<()> {
        for (column, titles) in TITLES {
            let is_needed = matches!(column, Field::Identifier | Field::Grade | Field::Maximum);
            let found = self.columns.iter().filter(|own| **own == Some(column));
            let message = match found.count() {
                0 if is_needed => format!("there is no column `{}` or `{}`", titles[0], titles[1]),
                2.. if is_needed => format!("there are two columns for `{}`", titles[0]),
                _ => continue,
            };
            let advice = "give the CSV of \"Download grading worksheet\", in English or Portuguese, of an assignment graded in points";
            return Err(self.fault(Diagnostic::error(message).note(advice)));
        }
        Ok(())
    }

    /// Reads the `cells` of the row numbered `line`, unless they are about nobody.
    fn row(
        &self,
        line: u64,
        mut cells: Vec<String>,
        participants: &mut HashSet<String>,
    ) -> Result<Option<Participant>> {
        let fault = |what: &str| Err(self.fault(Diagnostic::error(format!("row {line} {what}"))));
        let width = self.header.len();
        while cells.pop_if(|last| last.is_empty()).is_some() {}
        let length = cells.len();
        cells.resize(width, String::new());
        let mut row = Participant {
            cells: self.columns.iter().copied().zip(cells).collect(),
            maximum: Number::ZERO,
        };
        // A note or a sum below the table lacks one of the cells that each participant's row has.
        let maximum = row.cell(Field::Maximum);
        let is_identified = is_participant(row.cell(Field::Identifier));
        if !is_identified && (maximum.is_empty() || row.number().is_empty()) {
            return Ok(None);
        }
        if length > width {
            return fault(&format!("has {length} cells, and the header {width}"));
        }
        match row.number() {
            "" => return fault("has no participant number"),
            number if !participants.insert(number.to_owned()) => {
                return fault(&format!("repeats participant {number}"));
            }
            _ => {}
        }
        let Some(maximum) = number(maximum).filter(|maximum| *maximum > Number::ZERO) else {
            let maximum = quote(maximum);
            return fault(&format!(
                "has {maximum} for its maximum grade, which is no number above 0"
            ));
        };
        // A decimal comma with no quotes moves the later cells over.
        if number(row.cell(Field::CanChange)).is_some() {
            return fault("has a cell too many");
        }
        let text = row.cell(Field::Grade);
        match row.grade() {
            // These are Moodle's other ways to write that there is no grade.
            None if ["", "-"].contains(&text) => row.set(Field::Grade, ""),
            Some(grade) if grade.is_negative() => row.set(Field::Grade, ""),
            Some(grade) if grade <= maximum => {}
            // Moodle would read a word as 0.
            _ => {
                let grade = quote(text);
                return fault(&format!(
                    "has {grade} for its grade, which is no number from 0 to {maximum}"
                ));
            }
        }
        Ok(Some(Participant { maximum, ..row }))
    }

    /// The header and these `rows`, in UTF-8 and with commas.
    pub(super) fn to_csv(&self, rows: &[Participant]) -> Vec<u8> {
        let mut writer = csv::Writer::from_writer(Vec::new());
        let title = |own: &String| match column_titled(own) {
            // Moodle finds these by their exact titles.
            Some((Field::Identifier | Field::Grade | Field::GradedOn | Field::Comments, exact)) => {
                exact.to_owned()
            }
            _ => own.clone(),
        };
        let header = self.header.iter().map(title).collect();
        let rows = rows.iter().map(Participant::for_upload);
        for cells in [header].into_iter().chain(rows) {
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

impl Participant {
    /// The text of a cell, which is empty if there is no such column.
    pub(super) fn cell(&self, column: Field) -> &str {
        let found = self.cells.iter().find(|(own, _)| *own == Some(column));
        found.map_or("", |(_, text)| text)
    }

    pub(super) fn set(&mut self, column: Field, text: &str) {
        if let Some((_, own)) = self.cells.iter_mut().find(|(own, _)| *own == Some(column)) {
            *own = text.to_owned();
        }
    }

    /// The number in `Participant 123` or `Participante123`.
    pub(super) fn number(&self) -> &str {
        participant_number(self.cell(Field::Identifier))
    }

    /// What a message calls the participant.
    pub(super) fn who(&self) -> String {
        match self.cell(Field::Personal(ColumnRole::Name)) {
            "" => quote(self.cell(Field::Identifier)),
            name => quote(name),
        }
    }

    pub(super) fn person(&self) -> Person {
        let login = Some(Field::Personal(ColumnRole::Identifier));
        let logins = self.cells.iter().filter(|(column, _)| *column == login);
        Person {
            id: self.cell(Field::Personal(ColumnRole::Id)).to_owned(),
            name: self.cell(Field::Personal(ColumnRole::Name)).to_owned(),
            logins: logins.map(|(_, text)| text.clone()).collect(),
            participant: self.number().to_owned(),
        }
    }

    pub(super) fn grade(&self) -> Option<Number> {
        number(self.cell(Field::Grade))
    }

    pub(super) fn is_locked(&self) -> bool {
        ["no", "nao"].contains(&&*folded(self.cell(Field::CanChange)))
    }

    pub(super) fn is_draft(&self) -> bool {
        let status = folded(self.cell(Field::Status));
        NOT_SUBMITTED
            .iter()
            .any(|word| status.starts_with(&folded(word)))
    }

    /// The words of `Status` that say how late the work was, such as `1 hour late`.
    pub(super) fn lateness(&self) -> Option<&str> {
        let mut parts = self.cell(Field::Status).split(" -").map(str::trim);
        parts.find(|part| LATE.iter().any(|word| folded(part).ends_with(word)))
    }

    /// Whether Moodle has a grade or a comment on record. If not, any that the row has was typed in.
    pub(super) fn is_on_record(&self) -> bool {
        let date = self.cell(Field::GradedOn);
        date.contains(|character: char| character.is_ascii_digit())
    }

    fn for_upload(&self) -> Vec<String> {
        let cell = |(column, text): &(Option<Field>, String)| match column {
            // Moodle reads a point in every language, and a comma only in some.
            Some(Field::Grade) => text.replace(',', "."),
            // Moodle ignores it, and a spreadsheet would run a formula that a student typed there.
            Some(Field::OnlineText) => String::new(),
            // PHP's reader of CSV takes a backslash for an escape.
            _ => text.replace('\\', "&#92;"),
        };
        self.cells.iter().map(cell).collect()
    }
}
