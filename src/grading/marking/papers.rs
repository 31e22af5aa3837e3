//! Reading what each student marked: letters or grey levels in a sheet, or the optical-mark text
//! format.

use super::key::{Key, Question};
use super::letters::{BOXES, Letters};
use super::optical_mark::{self, Levels};
use super::{columns, versions};
use crate::grading::sheet::{self, Row, Setting, Sheet, Use, require_none};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::{counted, quote};

/// A level this near to the threshold could be a faint mark or a poor erasure.
const FAINT_MARGIN: u8 = 15;
const WHITE: u8 = u8::MAX;

/// One student's answers.
pub(crate) struct Paper {
    pub id: String,
    pub name: String,
    /// Its position in the key.
    pub(super) version: usize,
    /// One for each question of the key.
    pub(super) answers: Vec<Letters>,
}

pub(crate) struct Papers {
    pub papers: Vec<Paper>,
    /// What is suspect in the file, such as a faint mark.
    pub warnings: Vec<Diagnostic>,
}

/// A file of answers, even where its faults leave no papers to mark.
pub(crate) struct Answers {
    /// None for optical-mark input, and else one.
    pub sheets: Vec<Sheet>,
    pub uses: Vec<Use>,
    pub papers: Result<Papers>,
}

impl Answers {
    /// `threshold` is the lightest grey level that counts as filled in.
    pub(crate) fn read(
        file: String,
        bytes: &[u8],
        options: &sheet::Options,
        key: &Key,
        version_column: Option<&str>,
        threshold: u8,
    ) -> Result<Self> {
        let mut reader = Reader {
            key,
            threshold,
            uses: Vec::new(),
            faults: Vec::new(),
            warnings: Vec::new(),
        };
        let mut sheets = Vec::new();
        if !is_optical_mark_input(bytes) {
            sheets.push(Sheet::parse(file.clone(), bytes, options)?);
        }
        sheet::check_options(&mut sheets, options)?;
        let papers = match sheets.first() {
            Some(sheet) => reader.sheet_papers(sheet, version_column),
            None => reader.text_papers(&file, bytes)?,
        };
        let warnings = reader.warnings;
        Ok(Self {
            sheets,
            uses: reader.uses,
            papers: require_none(reader.faults).map(|()| Papers { papers, warnings }),
        })
    }
}

/// No sheet begins with a line of nothing but numbers.
fn is_optical_mark_input(bytes: &[u8]) -> bool {
    let head = files::decode(&bytes[..bytes.len().min(256)]);
    let Some(line) = head.trim_start().lines().next() else {
        return false;
    };
    line.chars()
        .all(|character| character.is_ascii_digit() || character.is_whitespace())
}

/// Goes on after a fault, so that one run shows them all.
struct Reader<'k> {
    key: &'k Key,
    threshold: u8,
    uses: Vec<Use>,
    faults: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn text_papers(&mut self, file: &str, bytes: &[u8]) -> Result<Vec<Paper>> {
        let sheets = optical_mark::answer_sheets(file, bytes)?;
        if sheets.is_empty() {
            let fault = Diagnostic::error("there is no answer sheet in it");
            self.faults.push(fault.in_file(file));
        }
        if self.key.has_versions() {
            let fault =
                Diagnostic::error("the key has versions, and this does not say who sat which");
            self.faults.push(fault.in_file(file));
        }
        let mut papers = Vec::new();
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
                answers.push(optical_mark::filled(levels, self.threshold));
            }
            papers.push(Paper {
                id: number.to_string(),
                name: String::new(),
                version: 0,
                answers,
            });
        }
        Ok(papers)
    }

    fn sheet_papers(&mut self, sheet: &Sheet, version_column: Option<&str>) -> Vec<Paper> {
        self.faults.extend_from_slice(&sheet.faults);
        self.warnings.extend_from_slice(&sheet.warnings);
        let found = versions::column(sheet, self.key, version_column).and_then(|version| {
            Ok((
                version,
                columns::of_questions(sheet, self.key.questions(), version)?,
            ))
        });
        let (version_column, questions) = match found {
            Ok(found) => found,
            Err(fault) => {
                self.faults.push(fault.in_file(&sheet.file));
                return Vec::new();
            }
        };
        self.record_uses("questions", questions.concat());
        self.record_uses(
            "version",
            version_column.filter(|_| self.key.has_versions()),
        );

        let mut papers = Vec::with_capacity(sheet.rows.len());
        for row in &sheet.rows {
            let mut cells = questions.iter().flatten();
            self.faults
                .extend(cells.find_map(|&column| sheet.check_cell(row, column).err()));
            let mut answers = Vec::with_capacity(questions.len());
            for (columns, question) in questions.iter().zip(1..) {
                answers.push(self.answer(sheet, row, question, columns));
            }
            match versions::of_row(sheet, row, version_column, self.key) {
                Ok(version) => papers.push(Paper {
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
        papers
    }

    fn record_uses(&mut self, purpose: &str, columns: impl IntoIterator<Item = usize>) {
        self.uses.extend(columns.into_iter().map(|column| Use {
            sheet: 0,
            column,
            purpose: purpose.to_owned(),
            maximum: None,
        }));
    }

    /// A row of right answers in the sheet must agree with some version of the key.
    fn check_key_row(&mut self, sheet: &Sheet, row: &Row, questions: &[Vec<usize>]) {
        let differs = |(question, columns): &(&Question, &Vec<usize>)| {
            let letters = Letters::parse(row.shown(columns[0])).unwrap_or(Letters::NONE);
            letters.only().is_some()
                && !question.is_annulled()
                && !question.accepted.overlaps(letters)
        };
        let differences = self.key.versions.iter().map(|version| {
            let mut pairs = version.questions.iter().zip(questions);
            pairs.find(differs).map(|(_, columns)| columns[0])
        });
        if let Some(columns) = differences.collect::<Option<Vec<usize>>>() {
            let letter = quote(row.shown(columns[0]));
            let fault = Diagnostic::error(format!(
                "this row of right answers has {letter}, and the key does not"
            ));
            let name = [sheet.number_for(row)];
            let ignore = sheet.options.advise(Setting::IgnoreRows, &name);
            let fault = fault.note(format!("if the key is right, {ignore}"));
            self.faults.push(sheet.at(row.number, columns[0], fault));
        }
    }

    /// One column holds letters or five grey levels. Five columns hold a level each.
    fn answer(&mut self, sheet: &Sheet, row: &Row, question: usize, columns: &[usize]) -> Letters {
        let first = columns[0];
        let text = row.shown(first);
        let mut levels = Vec::new();
        if columns.len() > 1 {
            for &column in columns {
                levels.push(self.level(sheet, row, column, row.shown(column)));
            }
        } else if text.starts_with(|character: char| character.is_ascii_digit()) {
            for word in text.split([' ', ',', ';']).filter(|word| !word.is_empty()) {
                levels.push(self.level(sheet, row, first, word));
            }
        } else {
            return self.letters(sheet, row, first);
        }

        let Ok(levels) = Levels::try_from(levels) else {
            let message = format!("{} is neither a letter nor five grey levels", quote(text));
            self.faults.push(sheet.fault(row.number, first, message));
            return Letters::NONE;
        };
        for warning in self.faint_marks(levels, &sheet.id(row), question) {
            self.warnings.push(sheet.at(row.number, first, warning));
        }
        optical_mark::filled(levels, self.threshold)
    }

    fn letters(&mut self, sheet: &Sheet, row: &Row, column: usize) -> Letters {
        let text = row.shown(column);
        if let Some(letters) = Letters::parse(text) {
            return letters;
        }
        let fault = Diagnostic::error(format!("{} is not an answer", quote(text)))
            .note("an answer is a letter, several as in `BD` or `B;D`, or nothing");
        self.faults.push(sheet.at(row.number, column, fault));
        Letters::NONE
    }

    /// The grey level that `text`, all or part of a cell, stands for.
    fn level(&mut self, sheet: &Sheet, row: &Row, column: usize, text: &str) -> u8 {
        if let Ok(level) = text.parse() {
            return level;
        }
        let found = if text.is_empty() {
            "an empty cell".to_owned()
        } else {
            quote(text)
        };
        let fault = Diagnostic::error(format!("{found} is not a grey level from 0 to 255"));
        self.faults.push(sheet.at(row.number, column, fault));
        WHITE
    }

    /// A warning for each box that could have been taken either way.
    fn faint_marks(&self, levels: Levels, who: &str, question: usize) -> Vec<Diagnostic> {
        let threshold = self.threshold;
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
