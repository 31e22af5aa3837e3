//! Reading what each student marked: letters or grey levels in a sheet, or the optical-mark text format.

use super::{Letters, Paper};
use crate::engine::Spec;
use crate::exercise::{self, Gray, LETTERS, Question};
use crate::grading::sheet::{self, Column, Row, Sheet, require_none};
use crate::input::Replay;
use crate::input::fix::forgiving;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::text::{counted, folded, quote};

/// A level this near to the threshold could be a faint mark or a poor erasure.
const DOUBT: u8 = 15;
const QUESTION_WORDS: [&str; 9] = [
    "q", "question", "questao", "pergunta", "item", "resposta", "answer", "p", "",
];

pub(crate) struct Papers {
    pub papers: Vec<Paper>,
    pub warnings: Vec<Diagnostic>,
}

struct Reader {
    questions: usize,
    threshold: Gray,
    faults: Vec<Diagnostic>,
    warnings: Vec<Diagnostic>,
}

impl Papers {
    pub(crate) fn read(
        file: String,
        bytes: &[u8],
        options: sheet::Options<'_>,
        questions: usize,
        threshold: Gray,
    ) -> Result<Self> {
        let mut reader = Reader {
            questions,
            threshold,
            faults: Vec::new(),
            warnings: Vec::new(),
        };
        // No sheet begins with a line of nothing but numbers.
        let head = crate::support::files::decode(&bytes[..bytes.len().min(256)]);
        let is_text = head.trim_start().lines().next().is_some_and(|line| {
            line.chars()
                .all(|character| character.is_ascii_digit() || character.is_whitespace())
        });
        let papers = if is_text {
            reader.text_papers(&file, bytes)?
        } else {
            reader.sheet_papers(&Sheet::parse(file, bytes, options)?)
        };
        require_none(reader.faults).map(|()| Self {
            papers,
            warnings: reader.warnings,
        })
    }
}

/// The question that a title such as `q3`, `Questão 3` or `3. Which…` is for, and whether a box's name follows, as in `q3b`.
fn question_of(column: &Column) -> Option<(usize, Option<usize>)> {
    let (word, rest) = column.title.split_at(
        column
            .title
            .find(|character: char| character.is_ascii_digit())?,
    );
    let (number, rest) = rest.split_at(
        rest.find(|character: char| !character.is_ascii_digit())
            .unwrap_or(rest.len()),
    );
    let position = match folded(rest).as_bytes() {
        [letter @ b'a'..=b'e'] => Some(usize::from(letter - b'a')),
        [digit @ b'1'..=b'5'] => Some(usize::from(digit - b'1')),
        _ => None,
    };
    // Google Forms follows each question of a quiz with its `[Score]` and `[Feedback]`.
    (QUESTION_WORDS.contains(&folded(word).as_str()) && !column.is_extra && !rest.ends_with(']'))
        .then_some((number.parse().ok()?, position))
}

impl Reader {
    fn grays(
        &mut self,
        levels: [Gray; 5],
        who: &str,
        question: usize,
        locate: impl Fn(Diagnostic) -> Diagnostic,
    ) -> Letters {
        for (letter, level) in LETTERS
            .into_iter()
            .zip(levels)
            .filter(|(_, level)| level.abs_diff(self.threshold) <= DOUBT)
        {
            let taken = if level <= self.threshold {
                "filled in"
            } else {
                "empty"
            };
            let message = format!(
                "{who}, question {}: box {} is at {level}, close to the threshold of {}, and is taken as {taken}",
                question + 1,
                char::from(letter),
                self.threshold
            );
            self.warnings.push(locate(Diagnostic::warning(message)));
        }
        Letters(Question(levels).filled(self.threshold).into())
    }

    fn text_papers(&mut self, file: &str, bytes: &[u8]) -> Result<Vec<Paper>> {
        let spec = Spec::built_in("optical-mark")?;
        let sheets = forgiving(spec.format(), &mut Replay::of_stream(bytes), |input, _| {
            exercise::answer_sheets(spec.format(), input)
        })
        .map_err(|error| {
            Error::new(ErrorKind::Sheet, error.diagnostics().to_vec()).in_file(file)
        })?;
        self.faults.extend(
            sheets
                .is_empty()
                .then(|| Diagnostic::error("there is no answer sheet in it").in_file(file)),
        );
        let (mut papers, mut line) = (Vec::new(), 1);
        for (questions, number) in sheets.iter().zip(1..) {
            if questions.len() != self.questions {
                let message = format!(
                    "sheet {number} has {}, and the key {}",
                    counted(questions.len(), "question"),
                    self.questions
                );
                self.faults
                    .push(Diagnostic::error(message).in_file(file).at(line, 1, None));
            }
            line += 1 + questions.len() as u64;
            let who = format!("sheet {number}");
            let answers = questions
                .iter()
                .enumerate()
                .map(|(position, question)| {
                    self.grays(question.0, &who, position, |warning| warning.in_file(file))
                })
                .collect();
            papers.push(Paper {
                id: number.to_string(),
                name: String::new(),
                answers,
            });
        }
        Ok(papers)
    }

    /// For each question, its one column or its five.
    fn question_columns(&self, sheet: &Sheet) -> Result<Vec<Vec<usize>>, Diagnostic> {
        let mut numbered: Vec<((usize, Option<usize>), usize)> = sheet
            .columns
            .iter()
            .filter_map(|column| Some((question_of(column)?, column.index)))
            .collect();
        numbered.sort_unstable();
        let groups: Vec<&[_]> = numbered.chunk_by(|a, b| a.0.0 == b.0.0).collect();
        for (group, due) in groups.iter().zip(1..) {
            let has_boxes = group
                .iter()
                .map(|((_, position), _)| *position)
                .eq((0..LETTERS.len()).map(Some));
            match group[0].0.0 {
                number if number != due => {
                    return Err(Diagnostic::error(format!(
                        "there is a column for question {number}, but none for question {due}"
                    )));
                }
                _ if group.len() != 1 && !has_boxes => {
                    return Err(Diagnostic::error(format!(
                        "question {due} has {} columns; it needs one, or one for each of A to E",
                        group.len()
                    )));
                }
                _ => {}
            }
        }
        let mut columns: Vec<Vec<usize>> = groups
            .iter()
            .map(|group| group.iter().map(|(_, column)| *column).collect())
            .collect();
        if columns.is_empty() {
            let is_score = |column: &Column| {
                ["score", "totalscore", "pontuacao", "pontuacaototal", "nota"]
                    .contains(&folded(&column.title).as_str())
                    || column.title.ends_with(']')
            };
            let others: Vec<usize> = sheet
                .columns
                .iter()
                .filter(|column| !column.is_extra && !is_score(column))
                .map(|column| column.index)
                .collect();
            columns = others
                .chunks(if others.len() == LETTERS.len() * self.questions {
                    LETTERS.len()
                } else {
                    1
                })
                .map(<[usize]>::to_vec)
                .collect();
        }
        if columns.len() != self.questions {
            let fault = Diagnostic::error(format!(
                "the sheet has {}, and the key {}",
                counted(columns.len(), "question"),
                self.questions
            ));
            return Err(fault.note("questions are the columns titled like `q1` or `Questão 1`; with none of those, every column that is not about the student"));
        }
        Ok(columns)
    }

    fn sheet_papers(&mut self, sheet: &Sheet) -> Vec<Paper> {
        (self.faults, self.warnings) = (sheet.faults.clone(), sheet.warnings.clone());
        let Ok(questions) = self
            .question_columns(sheet)
            .map_err(|fault| self.faults.push(fault.in_file(&sheet.file)))
        else {
            return Vec::new();
        };
        let paper = |row: &Row| {
            let answers = questions
                .iter()
                .enumerate()
                .map(|(question, columns)| self.answer(sheet, row, question, columns))
                .collect();
            Paper {
                id: sheet.id(row).to_owned(),
                name: sheet.name(row),
                answers,
            }
        };
        sheet.rows.iter().map(paper).collect()
    }

    fn answer(&mut self, sheet: &Sheet, row: &Row, question: usize, columns: &[usize]) -> Letters {
        let cells: Vec<(usize, &str)> = match *columns {
            [only]
                if row
                    .text(only)
                    .starts_with(|first: char| first.is_ascii_digit()) =>
            {
                row.text(only)
                    .split([' ', ',', ';'])
                    .filter(|level| !level.is_empty())
                    .map(|level| (only, level))
                    .collect()
            }
            [only] => {
                let fault = || {
                    sheet.at(
                        row.number,
                        only,
                        Diagnostic::error(format!("{} is not an answer", quote(row.text(only))))
                            .note("an answer is a letter, several as in `BD` or `B;D`, or nothing"),
                    )
                };
                return letters(row.text(only))
                    .ok_or_else(|| self.faults.push(fault()))
                    .unwrap_or(Letters::NONE);
            }
            _ => columns
                .iter()
                .map(|&column| (column, row.text(column)))
                .collect(),
        };
        let mut level = |&(column, text): &(usize, &str)| {
            let found = if text.is_empty() {
                "an empty cell".to_owned()
            } else {
                quote(text)
            };
            text.parse()
                .map_err(|_| {
                    self.faults.push(sheet.at(
                        row.number,
                        column,
                        Diagnostic::error(format!("{found} is not a grey level from 0 to 255")),
                    ))
                })
                .unwrap_or(Gray::MAX)
        };
        match <[Gray; 5]>::try_from(cells.iter().map(&mut level).collect::<Vec<_>>()) {
            Ok(levels) => self.grays(levels, sheet.id(row), question, |warning| {
                sheet.at(row.number, columns[0], warning)
            }),
            Err(_) => {
                self.faults.push(sheet.at(
                    row.number,
                    columns[0],
                    Diagnostic::error(format!(
                        "{} is neither a letter nor five grey levels",
                        quote(row.text(columns[0]))
                    )),
                ));
                Letters::NONE
            }
        }
    }
}

/// `B`, `b`, `BD`, `B;D`, `B) the option's text`, or a blank. `*` is optical-mark's word for no single answer.
fn letters(text: &str) -> Option<Letters> {
    let mut marked = Letters::NONE;
    match text.as_bytes() {
        b"" | b"-" => return Some(marked),
        b"*" => return Some(Letters::VOID),
        [_, b')' | b'.', ..] => {
            text.split(';')
                .try_for_each(|option| match option.trim().as_bytes() {
                    [letter, b')' | b'.', ..] => {
                        letter.is_ascii_alphabetic().then(|| marked.add(*letter))
                    }
                    _ => None,
                })?
        }
        _ => {
            for word in text
                .split([' ', ',', ';', '/', '+', '|'])
                .filter(|word| !word.is_empty())
            {
                // Run together, letters are different and among the first five; anything else is a word.
                let word = word.to_ascii_uppercase().into_bytes();
                let is_letters = matches!(word[..], [b'A'..=b'Z'])
                    || (word.iter().all(|letter| LETTERS.contains(letter))
                        && word
                            .iter()
                            .enumerate()
                            .all(|(at, letter)| !word[..at].contains(letter)));
                is_letters.then(|| word.iter().for_each(|&letter| marked.add(letter)))?;
            }
        }
    }
    Some(marked)
}
