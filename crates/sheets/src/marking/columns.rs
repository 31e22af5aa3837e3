//! Which columns of a sheet hold the answers to which question.

use support::diagnostic::Diagnostic;
use support::text::{counted, first_few, quote};

use super::letters::{BOXES, Letters};
use crate::sheet::{Column, ColumnRole, Phrases, Sheet, Words};

/// What may come before a question's number in a title. So may nothing at all.
const QUESTION_WORDS: Phrases =
    Phrases("q, question, questao, pergunta, item, resposta, response, answer, stu, p,");
/// Where a scanner or a quiz has several columns for a question, these name the student's answer.
const RESPONSE_WORDS: Phrases = Phrases("stu, student, response, resposta");
/// Titles of the score that a form or a scanner has worked out by itself.
const SCORES: Phrases = Phrases("score, total score, pontuacao, pontuacao total, nota");
/// These are titles of columns that hold letters, but no answers.
const GROUPS: Phrases = Phrases("group, grupo, class, team, equipe");

/// A column with a title such as `q3`, `Questão 3`, `3. Which…` or `q3b`. They sort by question,
/// then by box.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Numbered {
    question: usize,
    /// Set if the title names one of the question's boxes, as `q3b` does.
    box_position: Option<usize>,
    column: usize,
    is_response: bool,
}

/// For each of the key's `questions`, its one column or its five. `version` is none of them.
pub(super) fn of_questions(
    sheet: &Sheet,
    questions: usize,
    version: Option<usize>,
) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let mut candidates: Vec<&Column> = sheet.columns.iter().collect();
    candidates.retain(|column| may_be_question(column) && Some(column.index) != version);
    let mut columns = by_title(&candidates, |word| QUESTION_WORDS.has(word))?;
    if columns.is_empty()
        && let Some(stem) = only_series(sheet, &candidates)
    {
        columns = by_title(&candidates, |word| word == stem)?;
    }
    if columns.is_empty() {
        columns = by_position(sheet, candidates, questions);
    }
    if columns.len() == questions {
        return Ok(columns);
    }

    let found = counted(columns.len(), "question");
    let mut fault = Diagnostic::error(format!("the sheet has {found}, and the key {questions}"));
    let titles = Vec::from_iter(columns.iter().map(|own| quote(sheet.title(own[0]))));
    if !titles.is_empty() {
        fault = fault.note(format!("they are {}", first_few(&titles)));
    }
    if columns.len() < questions {
        return Err(fault.note("`--inspect` shows what each column is taken for"));
    }
    Err(fault.note("to leave a column out, add `--exclude-column TITLE`"))
}

fn may_be_question(column: &Column) -> bool {
    use ColumnRole::{Detail, Excluded, Unused};
    !column.is_personal()
        && !matches!(column.role, Detail | Excluded | Unused)
        && !column.title.is(GROUPS)
}

/// In any language, the word before the numbers of the columns of answers, if they all share one.
fn only_series<'s>(sheet: &Sheet, candidates: &[&'s Column]) -> Option<&'s str> {
    let stem = |column: &&'s Column| Some(&*column.title.numbered.as_ref()?.stem);
    let has_answers = |column: &&&Column| holds_answers(sheet, column);
    let stems = Vec::from_iter(candidates.iter().filter(has_answers).filter_map(stem));
    (stems.len() > 1 && stems.iter().all(|stem| *stem == stems[0])).then(|| stems[0])
}

/// `is_question_word` picks what may come before a question's number.
fn by_title(
    candidates: &[&Column],
    is_question_word: impl Fn(&str) -> bool,
) -> Result<Vec<Vec<usize>>, Diagnostic> {
    let number = |column: &&Column| numbered(column, &is_question_word);
    let mut numbered = Vec::from_iter(candidates.iter().filter_map(number));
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
        let has_response = columns.iter().any(|numbered| numbered.is_response);
        let mut columns: Vec<&Numbered> = columns.iter().collect();
        columns.retain(|numbered| numbered.is_response == has_response);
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

fn numbered(column: &Column, is_question_word: impl Fn(&str) -> bool) -> Option<Numbered> {
    let title = &column.title.text;
    let (word, rest) = title.split_at(title.find(|character: char| character.is_ascii_digit())?);
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = rest.split_at(digits);
    let box_position = match Words::new(rest).key().as_bytes() {
        [letter @ b'a'..=b'e'] => Some(usize::from(letter - b'a')),
        [digit @ b'1'..=b'5'] if !rest.contains(['+', '*', '/', '=']) => {
            Some(usize::from(digit - b'1'))
        }
        _ => None,
    };
    // The number that `7 is prime?` begins with is not its own.
    let is_set_apart = rest.trim_start().starts_with(['.', ')', ':', '-', '–']);
    let is_part_of_question =
        word.is_empty() && !rest.is_empty() && !is_set_apart && box_position.is_none();
    if !is_question_word(Words::new(word).key()) || is_part_of_question {
        return None;
    }
    let mut words = column.title.words.each().take(3);
    Some(Numbered {
        question: number.parse().ok()?,
        box_position,
        column: column.index,
        is_response: words.any(|word| RESPONSE_WORDS.has(word)),
    })
}

/// With no numbered titles, the questions are the columns that hold answers, in order. One that
/// asks something counts whatever it holds, so that none is skipped and the rest shifted.
fn by_position(sheet: &Sheet, mut candidates: Vec<&Column>, questions: usize) -> Vec<Vec<usize>> {
    candidates.retain(|column| !column.title.is(SCORES));
    let has_one_for_each_box = candidates.len() == BOXES.len() * questions;
    if candidates.len() != questions && !has_one_for_each_box {
        candidates
            .retain(|column| column.title.text.ends_with('?') || holds_answers(sheet, column));
    }
    let columns: Vec<usize> = candidates.iter().map(|column| column.index).collect();
    let width = if has_one_for_each_box { BOXES.len() } else { 1 };
    columns.chunks(width).map(<[usize]>::to_vec).collect()
}

fn holds_answers(sheet: &Sheet, column: &Column) -> bool {
    let cells = sheet.rows.iter().map(|row| row.shown(column.index));
    let mut cells = cells.filter(|text| !text.is_empty()).peekable();
    let has_levels = |text: &str| {
        text.split_whitespace().count() == BOXES.len() && text.starts_with(char::is_numeric)
    };
    cells.peek().is_none() || cells.any(|text| Letters::parse(text).is_some() || has_levels(text))
}
