//! Which columns of a sheet hold the answers to which question.

use super::letters::BOXES;
use crate::grading::sheet::{Column, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, folded};

/// What may come before a question's number in a title.
const QUESTION_WORDS: [&str; 9] = [
    "q", "question", "questao", "pergunta", "item", "resposta", "answer", "p", "",
];
/// Titles of the score that a form or a scanner has worked out by itself.
const SCORES: [&str; 5] = ["score", "totalscore", "pontuacao", "pontuacaototal", "nota"];

/// A column with a title such as `q3`, `Questão 3`, `3. Which…` or `q3b`. They sort by question,
/// then by box.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Numbered {
    question: usize,
    /// Set if the title names one of the question's boxes, as `q3b` does.
    box_position: Option<usize>,
    column: usize,
}

/// For each of the key's `questions`, its one column or its five.
pub(super) fn of_questions(sheet: &Sheet, questions: usize) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let mut columns = by_title(sheet)?;
    if columns.is_empty() {
        columns = by_position(sheet, questions);
    }
    if columns.len() != questions {
        let found = counted(columns.len(), "question");
        let fault = Diagnostic::error(format!("the sheet has {found}, and the key {questions}"));
        return Err(fault.note(
            "questions are the columns titled like `q1` or `Questão 1`; with none of those, \
             every column that is not about the student",
        ));
    }
    Ok(columns)
}

fn by_title(sheet: &Sheet) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let mut numbered: Vec<Numbered> = sheet.columns.iter().filter_map(numbered).collect();
    numbered.sort_unstable();

    let mut questions = Vec::new();
    for columns in numbered.chunk_by(|a, b| a.question == b.question) {
        let number = columns[0].question;
        let due = questions.len() + 1;
        if number != due {
            return Err(Diagnostic::error(format!(
                "there is a column for question {number}, but none for question {due}"
            )));
        }
        let boxes = columns.iter().map(|numbered| numbered.box_position);
        let has_every_box = boxes.eq((0..BOXES.len()).map(Some));
        if columns.len() != 1 && !has_every_box {
            return Err(Diagnostic::error(format!(
                "question {due} has {} columns; it needs one, or one for each of A to E",
                columns.len()
            )));
        }
        questions.push(columns.iter().map(|numbered| numbered.column).collect());
    }
    Ok(questions)
}

fn numbered(column: &Column) -> Option<Numbered> {
    if column.is_extra || is_form_remark(column) {
        return None;
    }
    let title = &column.title;
    let (word, rest) = title.split_at(title.find(|character: char| character.is_ascii_digit())?);
    if !QUESTION_WORDS.contains(&folded(word).as_str()) {
        return None;
    }
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = rest.split_at(digits);
    let box_position = match folded(rest).as_bytes() {
        [letter @ b'a'..=b'e'] => Some(usize::from(letter - b'a')),
        [digit @ b'1'..=b'5'] => Some(usize::from(digit - b'1')),
        _ => None,
    };
    Some(Numbered {
        question: number.parse().ok()?,
        box_position,
        column: column.index,
    })
}

/// With no numbered titles, every column that could hold an answer does.
fn by_position(sheet: &Sheet, questions: usize) -> Vec<Vec<usize>> {
    let mut columns = Vec::new();
    for column in &sheet.columns {
        let is_score = SCORES.contains(&folded(&column.title).as_str());
        if !column.is_extra && !is_score && !is_form_remark(column) {
            columns.push(column.index);
        }
    }
    let has_one_for_each_box = columns.len() == BOXES.len() * questions;
    let width = if has_one_for_each_box { BOXES.len() } else { 1 };
    columns.chunks(width).map(<[usize]>::to_vec).collect()
}

/// Google Forms follows each question of a quiz with its `[Score]` and `[Feedback]`.
fn is_form_remark(column: &Column) -> bool {
    column.title.ends_with(']')
}
