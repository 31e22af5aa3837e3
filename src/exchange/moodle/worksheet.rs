//! Moodle's grading worksheet. Only grades and comments are written; every other cell is kept.

use std::collections::HashSet;

use super::rows::{self, Rows};
use crate::judge::{Person, Score, Student};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::support::number::Number;
use crate::support::text::{escape_markup, first_few, folded, quote};

/// A column's titles, the English one first.
type Titles = &'static [&'static str];

const IDENTIFIER: Titles = &["Identifier", "Identificador"];
const NAME: Titles = &["Full name", "Nome completo"];
const ID: Titles = &["ID number", "Número de identificação"];
const LOGINS: [Titles; 2] = [
    &["Email address", "Endereço de email"],
    &["Username", "Identificação de usuário", "Nome de usuário"],
];
const GROUP: Titles = &["Group", "Grupo"];
const GRADE: Titles = &["Grade", "Nota"];
const MAXIMUM: Titles = &["Maximum Grade", "Nota máxima"];
const CAN_CHANGE: Titles = &["Grade can be changed", "Nota pode ser alterada"];
const GRADED_ON: Titles = &["Last modified (grade)", "Última modificação (nota)"];
const COMMENTS: Titles = &["Feedback comments", "Comentários de feedback"];
const BOM: &str = "\u{feff}";

pub(crate) struct Worksheet {
    file: String,
    header: Vec<String>,
    rows: Vec<Vec<String>>,
    /// One for each row.
    maxima: Vec<Number>,
    /// For each student.
    joined: Vec<Rows>,
    delimiter: u8,
    has_bom: bool,
    has_crlf: bool,
}

/// What one student gets.
pub(crate) struct Entry {
    pub score: Score,
    pub comment: String,
    /// Whether what was handed in holds one.
    pub has_program: bool,
}

impl Worksheet {
    pub(crate) fn parse(file: String, bytes: &[u8]) -> Result<Self> {
        let text = files::decode(bytes);
        let first_line = text.split('\n').next().unwrap_or_default();
        let uses = |delimiter: &u8| first_line.matches(char::from(*delimiter)).count();
        let delimiter = b"\t;,".iter().copied().max_by_key(uses).unwrap_or(b',');
        let mut reader = csv::ReaderBuilder::new();
        reader
            .delimiter(delimiter)
            .has_headers(false)
            .flexible(true);
        // Reading text from memory cannot fail.
        let records = reader
            .from_reader(text.as_bytes())
            .into_records()
            .map_while(Result::ok);
        // A spreadsheet may leave empty rows, which Moodle has no use for.
        let records = records.filter(|record| record.iter().any(|cell| !cell.trim().is_empty()));
        let mut rows = records.map(|record| record.iter().map(str::to_owned).collect());
        let mut sheet = Self {
            file,
            header: rows.next().unwrap_or_default(),
            rows: rows.collect(),
            maxima: Vec::new(),
            joined: Vec::new(),
            delimiter,
            has_bom: bytes.starts_with(BOM.as_bytes()),
            has_crlf: first_line.ends_with('\r'),
        };
        sheet.check_layout()?;
        sheet.maxima = (0..sheet.rows.len())
            .map(|row| sheet.maximum(row))
            .collect::<Result<_>>()?;
        Ok(sheet)
    }

    fn fault(&self, fault: Diagnostic) -> Error {
        Error::new(ErrorKind::Sheet, [fault.in_file(&self.file)])
    }

    fn check_layout(&self) -> Result<()> {
        for titles in [IDENTIFIER, GRADE, MAXIMUM] {
            if self.column(titles).is_none() {
                let message = format!("there is no column `{}` or `{}`", titles[0], titles[1]);
                let advice = "give the CSV of \"Download grading worksheet\", in English or Portuguese, of an assignment graded in points";
                return Err(self.fault(Diagnostic::error(message).note(advice)));
            }
        }
        let width = self.header.len();
        let mut participants = HashSet::new();
        for (row, cells) in self.rows.iter().enumerate() {
            let message = match self.participant(row) {
                _ if cells.len() != width => {
                    format!("has {} cells, and the header {width}", cells.len())
                }
                "" => "has no participant number".to_owned(),
                number if !participants.insert(number) => format!("repeats participant {number}"),
                _ => continue,
            };
            return Err(self.fault(Diagnostic::error(format!("row {} {message}", row + 2))));
        }
        Ok(())
    }

    fn maximum(&self, row: usize) -> Result<Number> {
        let text = self.cell(row, MAXIMUM);
        let maximum =
            Number::parse(&text.replace(',', ".")).filter(|maximum| *maximum > Number::ZERO);
        maximum.ok_or_else(|| {
            let message = format!(
                "in row {}, the maximum grade is {}, which is no number above 0",
                row + 2,
                quote(text)
            );
            self.fault(Diagnostic::error(message))
        })
    }

    fn column(&self, titles: Titles) -> Option<usize> {
        let is_it = |own: &String| titles.iter().any(|title| folded(title) == folded(own));
        self.header.iter().position(is_it)
    }

    /// Empty if there is no such column.
    fn cell(&self, row: usize, titles: Titles) -> &str {
        let cell = self
            .column(titles)
            .and_then(|column| self.rows[row].get(column));
        cell.map_or("", |cell| cell.trim())
    }

    /// From `Participant 123` or `Participante123`.
    fn participant(&self, row: usize) -> &str {
        let identifier = self.cell(row, IDENTIFIER);
        &identifier[identifier
            .trim_end_matches(|last: char| last.is_ascii_digit())
            .len()..]
    }

    fn person(&self, row: usize) -> Person {
        let mut logins = Vec::new();
        for login in LOGINS.map(|titles| self.cell(row, titles)) {
            let (user, _) = login.split_once('@').unwrap_or((login, ""));
            logins.extend([login.to_owned(), user.to_owned()]);
        }
        logins.retain(|login| !login.is_empty());
        Person {
            id: self.cell(row, ID).to_owned(),
            name: self.cell(row, NAME).to_owned(),
            logins,
            participant: self.participant(row).to_owned(),
        }
    }

    /// Finds each student's rows, and gives a participant number to those who have none.
    pub(crate) fn join(&mut self, students: &mut [Student]) -> Result<Vec<Diagnostic>> {
        let people: Vec<Person> = (0..self.rows.len()).map(|row| self.person(row)).collect();
        let groups: Vec<&str> = (0..self.rows.len())
            .map(|row| self.cell(row, GROUP))
            .collect();
        self.joined = rows::find(students, &people, &groups);
        let mut unmatched = Vec::new();
        let mut renumbered = Vec::new();
        for (student, rows) in students.iter_mut().zip(&self.joined) {
            match *rows {
                Rows::Unsure => unmatched.push(quote(&student.id)),
                Rows::Own(row) if student.participant.is_empty() => {
                    student.participant = people[row].participant.clone()
                }
                Rows::Own(row) if student.participant != people[row].participant => {
                    renumbered.push(quote(&student.id))
                }
                Rows::Own(_) | Rows::Members(_) => {}
            }
        }
        if !renumbered.is_empty() {
            let message = format!(
                "the download has other participant numbers for {}",
                first_few(&renumbered)
            );
            return Err(self
                .fault(Diagnostic::error(message).note(
                    "each assignment has numbers of its own: download this one's worksheet",
                )));
        }
        if unmatched.len() == students.len() {
            let message = "no submission is of anyone in this worksheet";
            return Err(self.fault(
                Diagnostic::error(message)
                    .note("`--roster` can join your own names for them to Moodle's"),
            ));
        }
        Ok(Vec::from_iter(Diagnostic::warning_of(
            "no grade is entered for those with no sure row in the worksheet",
            &unmatched,
        )))
    }

    /// With the students' `entries`, in the order in which they were joined.
    pub(crate) fn filled(
        mut self,
        entries: impl Iterator<Item = Option<Entry>>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Vec<u8> {
        let mut locked = Vec::new();
        let mut regraded = Vec::new();
        let mut without_program = Vec::new();
        let mut is_date_unreadable = false;
        for (rows, entry) in std::mem::take(&mut self.joined).into_iter().zip(entries) {
            let Some(entry) = entry else { continue };
            for &row in rows.all() {
                let who = [NAME, IDENTIFIER].map(|titles| self.cell(row, titles));
                let who = quote(if who[0].is_empty() { who[1] } else { who[0] });
                if ["no", "nao"].contains(&&*folded(self.cell(row, CAN_CHANGE))) {
                    locked.push(who);
                    continue;
                }
                if !entry.has_program {
                    without_program.push(who.clone());
                }
                if !self.cell(row, GRADE).is_empty() || !self.cell(row, COMMENTS).is_empty() {
                    regraded.push(who);
                }
                is_date_unreadable |= self.is_portuguese() && self.cell(row, GRADED_ON).len() > 1;
                // Moodle reads a point in every language, and a comma only in some.
                self.set(
                    row,
                    GRADE,
                    entry.score.scaled_to(&self.maxima[row]).to_string(),
                );
                self.set(row, COMMENTS, as_html(&entry.comment));
            }
        }
        warnings.extend(Diagnostic::warning_of(
            "Moodle has locked these grades, so they are left as they were",
            &locked,
        ));
        warnings.extend(Diagnostic::warning_of(
            "an earlier grade or comment is replaced",
            &regraded,
        ));
        warnings.extend(Diagnostic::warning_of(
            "these get 0, since they handed in no file that is a program",
            &without_program,
        ));
        if is_date_unreadable {
            let warning = Diagnostic::warning(
                "Moodle cannot read its own Portuguese dates, and will skip whoever was graded before",
            );
            warnings.push(warning.note(
                "when you upload, tick the box that allows updating records modified more recently",
            ));
        }
        if self.column(COMMENTS).is_none() {
            let warning = Diagnostic::warning(
                "the worksheet has no column for comments, so it has only grades",
            );
            warnings
                .push(warning.note("turn on \"Feedback comments\" in the assignment's settings"));
        }
        self.to_csv()
    }

    fn is_portuguese(&self) -> bool {
        self.column(&IDENTIFIER[1..]).is_some()
    }

    fn set(&mut self, row: usize, titles: Titles, text: String) {
        if let Some(column) = self.column(titles) {
            self.rows[row][column] = text;
        }
    }

    fn to_csv(&self) -> Vec<u8> {
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(self.delimiter);
        if self.has_crlf {
            builder.terminator(csv::Terminator::CRLF);
        }
        let mut writer = builder.from_writer(Vec::from(if self.has_bom { BOM } else { "" }));
        for row in [&self.header].into_iter().chain(&self.rows) {
            writer.write_record(row).expect("the rows have one width");
        }
        writer.into_inner().expect("memory takes any record")
    }
}

/// PHP's reader of CSV takes a backslash for an escape.
fn as_html(comment: &str) -> String {
    format!(
        "<pre>{}</pre>",
        escape_markup(comment.trim_end()).replace('\\', "&#92;")
    )
}
