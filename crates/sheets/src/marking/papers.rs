//! Reading what each student marked: letters or grey levels in a sheet, or the optical-mark text
//! format.

use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::text::{counted, quote};

use super::columns;
use super::key::{Key, KeyQuestion};
use super::letters::{BOXES, Letters};
use crate::sheet::{self, ColumnUse, Row, Setting, Sheet, score};

/// A level this near to the threshold could be a faint mark or a poor erasure.
const FAINT_MARGIN: u8 = 15;

/// The grey levels of one question's five boxes, from 0 for black to 255 for white.
pub type Levels = [u8; 5];

/// What marking takes from the optical-mark exercise: its input format and its rule.
#[derive(Clone, Copy)]
pub struct MarkReader {
    /// The lightest grey level that counts as filled in.
    pub threshold: u8,
    /// Gives a bit for each box that is filled in at a threshold, from A up.
    pub filled: fn(Levels, u8) -> u8,
    /// Gives the levels of each question, for each answer sheet in an input.
    pub answer_sheets: fn(&[u8]) -> Result<Vec<Vec<Levels>>>,
}

impl MarkReader {
    fn letters(self, levels: Levels) -> Letters {
        Letters::from_bits((self.filled)(levels, self.threshold).into())
    }
}

/// One student's answers.
pub struct Paper {
    pub id: String,
    pub name: String,
    /// The position in the key of the version that the student sat.
    pub(super) version: usize,
    /// The letters that were marked for each question of the key.
    pub(super) answers: Vec<Letters>,
}

/// A file of answers, even where its faults leave no papers to mark. Reading goes on after a fault,
/// so that one run shows them all.
pub struct AnswerFile<'k> {
    key: &'k Key,
    reader: MarkReader,
    /// The sheet that was read, unless the file is optical-mark input.
    pub sheet: Option<Sheet>,
    pub uses: Vec<ColumnUse>,
    pub papers: Vec<Paper>,
    pub faults: Vec<Diagnostic>,
    /// What is suspect in the file, such as a faint mark.
    pub warnings: Vec<Diagnostic>,
}

/// No sheet begins with a line of nothing but numbers.
fn is_optical_mark_input(bytes: &[u8]) -> bool {
    let head = files::decode(&bytes[..bytes.len().min(256)]);
    let is_numbers = |line: &str| line.chars().all(|sign| "0123456789 \t\r".contains(sign));
    head.trim_start().lines().next().is_some_and(is_numbers)
}

impl<'k> AnswerFile<'k> {
    pub fn read(
        file: String,
        bytes: &[u8],
        options: &sheet::SheetOptions,
        key: &'k Key,
        version_column: Option<&str>,
        reader: MarkReader,
    ) -> Result<Self> {
        let mut answers = Self {
            key,
            reader,
            sheet: None,
            uses: Vec::new(),
            papers: Vec::new(),
            faults: Vec::new(),
            warnings: Vec::new(),
        };
        if is_optical_mark_input(bytes) {
            sheet::check_options(&mut [], options)?;
            return answers.read_text(&file, bytes).map(|()| answers);
        }
        let sheet = Sheet::parse(file, bytes, options)?;
        if let Err(fault) = answers.read_sheet(&sheet, version_column) {
            answers.faults.push(fault.in_file(&sheet.file));
        }
        answers.sheet = Some(sheet);
        Ok(answers)
    }

    fn read_text(&mut self, file: &str, bytes: &[u8]) -> Result<()> {
        let sheets = (self.reader.answer_sheets)(bytes).map_err(|error| {
            Error::new(ErrorKind::Sheet, error.diagnostics().to_vec()).in_file(file)
        })?;
        if sheets.is_empty() {
            let fault = Diagnostic::error("there is no answer sheet in it");
            self.faults.push(fault.in_file(file));
        }
        if self.key.has_versions() {
            let fault =
                Diagnostic::error("the key has versions, and this does not say who sat which");
            self.faults.push(fault.in_file(file));
        }
        let mut line = 1;
        for (questions, number) in sheets.iter().zip(1..) {
            let who = format!("sheet {number}");
            if questions.len() != self.key.questions() {
                let found = counted(questions.len(), "question");
                let message = format!("{who} has {found}, and the key {}", self.key.questions());
                let fault = Diagnostic::error(message).in_file(file);
                self.faults.push(fault.at(line, 1, None));
            }
            line += 1 + questions.len() as u64;

            let mut answers = Vec::with_capacity(questions.len());
            for (&levels, question) in questions.iter().zip(1..) {
                for warning in self.faint_marks(levels, &who, question) {
                    self.warnings.push(warning.in_file(file));
                }
                answers.push(self.reader.letters(levels));
            }
            self.papers.push(Paper {
                id: number.to_string(),
                name: String::new(),
                version: 0,
                answers,
            });
        }
        Ok(())
    }

    fn read_sheet(
        &mut self,
        sheet: &Sheet,
        version_column: Option<&str>,
    ) -> Result<(), Diagnostic> {
        self.faults.extend_from_slice(&sheet.faults);
        self.warnings.extend_from_slice(&sheet.warnings);
        let version_column = columns::of_versions(sheet, self.key, version_column)?;
        let questions = columns::of_questions(sheet, self.key.questions(), version_column)?;
        self.record_uses("questions", questions.concat());
        if self.key.has_versions() {
            self.record_uses("version", version_column);
        }

        for row in &sheet.rows {
            let mut answers = Vec::with_capacity(questions.len());
            for (columns, question) in questions.iter().zip(1..) {
                let answer = self.answer(sheet, row, question, columns);
                answers.extend(answer.map_err(|fault| self.faults.push(fault)));
            }
            match columns::version_of(sheet, row, version_column, self.key) {
                Ok(version) => self.papers.push(Paper {
                    id: sheet.id(row).into_owned(),
                    name: sheet.name(row),
                    version,
                    answers,
                }),
                Err(fault) => self.faults.push(fault),
            }
        }
        for row in &sheet.key_rows {
            self.check_key_row(sheet, row, &questions);
        }
        Ok(())
    }

    fn record_uses(&mut self, purpose: &str, columns: impl IntoIterator<Item = usize>) {
        self.uses
            .extend(columns.into_iter().map(|column| ColumnUse {
                sheet: 0,
                column,
                purpose: purpose.to_owned(),
                maximum: None,
            }));
    }

    /// A row of right answers in the sheet must agree with some version of the key.
    fn check_key_row(&mut self, sheet: &Sheet, row: &Row, questions: &[Vec<usize>]) {
        let differs = |(question, columns): &(&KeyQuestion, &Vec<usize>)| {
            let letters = Letters::parse(row.shown(columns[0])).unwrap_or(Letters::NONE);
            letters.count() == 1 && !question.is_annulled() && !question.accepts(letters)
        };
        let differences = self.key.versions.iter().map(|version| {
            let mut pairs = version.questions.iter().zip(questions);
            pairs.find(differs).map(|(_, columns)| columns[0])
        });
        if let Some(columns) = differences.collect::<Option<Vec<usize>>>() {
            let letter = quote(row.shown(columns[0]));
            let message = format!("this row of right answers has {letter}, and the key does not");
            let ignore = sheet
                .options
                .advise(Setting::IgnoreRows, &[sheet.number_for(row)]);
            let fault = sheet.fault(row.number, columns[0], message);
            self.faults
                .push(fault.note(format!("if the key is right, {ignore}")));
        }
    }

    /// One column holds letters or five grey levels. Five columns hold a level each.
    fn answer(
        &mut self,
        sheet: &Sheet,
        row: &Row,
        question: usize,
        columns: &[usize],
    ) -> Result<Letters, Diagnostic> {
        let mut cells = Vec::new();
        for &column in columns {
            score::check_cell(sheet, row, column)?;
            cells.push(row.shown(column));
        }
        let (text, first) = (cells.join(" "), columns[0]);
        let fault =
            |what: &str| sheet.fault(row.number, first, format!("{} is {what}", quote(&text)));
        if columns.len() == 1 && !text.starts_with(|sign: char| sign.is_ascii_digit()) {
            let advice = "an answer is a letter, several as in `BD` or `B;D`, or nothing";
            return Letters::parse(&text).ok_or_else(|| fault("not an answer").note(advice));
        }
        let words = text.split([' ', ',', ';']).filter(|word| !word.is_empty());
        let levels: Option<Vec<u8>> = words.map(|word| word.parse().ok()).collect();
        let levels = match levels.map(Levels::try_from) {
            Some(Ok(levels)) if !cells.contains(&"") => levels,
            _ => return Err(fault("neither a letter nor five grey levels from 0 to 255")),
        };
        for warning in self.faint_marks(levels, &sheet.id(row), question) {
            self.warnings.push(sheet.at(row.number, first, warning));
        }
        Ok(self.reader.letters(levels))
    }

    /// A warning for each box that could have been taken either way.
    fn faint_marks(&self, levels: Levels, who: &str, question: usize) -> Vec<Diagnostic> {
        let threshold = self.reader.threshold;
        let mut warnings = Vec::new();
        for (letter, level) in BOXES.map(char::from).into_iter().zip(levels) {
            if level.abs_diff(threshold) > FAINT_MARGIN {
                continue;
            }
            let taken = if level <= threshold {
                "filled in"
            } else {
                "empty"
            };
            warnings.push(Diagnostic::warning(format!(
                "{who}, question {question}: box {letter} is at {level}, \
                 close to the threshold of {threshold}, and is taken as {taken}"
            )));
        }
        warnings
    }
}
