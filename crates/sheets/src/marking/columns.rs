//! Which columns of a sheet hold the answers to each question, and which says who sat which version.

use support::diagnostic::Diagnostic;
use support::text::{counted, first_few, listed, quote, suggest};

use super::key::{Key, short_name};
use super::letters::{BOXES, Letters};
use crate::sheet::{Column, ColumnRole, FoldedWords, Phrases, Row, Setting, Sheet, TitlePattern};

/// What may come before a question's number in a title. So may nothing at all.
const QUESTION_WORDS: Phrases =
    Phrases("q, question, questao, pergunta, item, resposta, response, answer, stu, p,");
/// The words that mark the student's answer, where a scanner or a quiz has several columns for a
/// question.
const RESPONSE_WORDS: Phrases = Phrases("stu, student, response, resposta");
/// The titles of the score that a form or a scanner has worked out by itself.
const SCORES: Phrases = Phrases("score, total score, pontuacao, pontuacao total, nota");
/// These are titles of columns that hold letters, but no answers.
const GROUPS: Phrases = Phrases("group, grupo, class, team, equipe");

/// A column with a title such as `q3`, `Questão 3`, `3. Which…` or `q3b`. They sort by question,
/// then by box.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct QuestionColumn {
    question: usize,
    /// The position of the box, if the title names one as `q3b` does.
    box_position: Option<usize>,
    column: usize,
    is_response: bool,
}

/// The one column, or the five, of each of the key's `questions`. The `version` column is none of
/// them.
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

/// The word, in any language, before the numbers of the columns of answers, if they all share one.
fn only_series<'s>(sheet: &Sheet, candidates: &[&'s Column]) -> Option<&'s str> {
    let stem = |column: &&'s Column| Some(&*column.title.numbered.as_ref()?.stem);
    let has_answers = |column: &&&Column| holds_answers(sheet, column);
    let stems = Vec::from_iter(candidates.iter().filter(has_answers).filter_map(stem));
    (stems.len() > 1 && stems.iter().all(|stem| *stem == stems[0])).then(|| stems[0])
}

/// Finds the questions by their numbers. `is_question_word` picks what may come before a number.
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
        let mut columns: Vec<&QuestionColumn> = columns.iter().collect();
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

fn numbered(column: &Column, is_question_word: impl Fn(&str) -> bool) -> Option<QuestionColumn> {
    let title = &column.title.text;
    let (word, rest) = title.split_at(title.find(|character: char| character.is_ascii_digit())?);
    let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
    let (number, rest) = rest.split_at(digits);
    let box_position = match FoldedWords::new(rest).key().as_bytes() {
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
    if !is_question_word(FoldedWords::new(word).key()) || is_part_of_question {
        return None;
    }
    let mut words = column.title.words.each().take(3);
    Some(QuestionColumn {
        question: number.parse().ok()?,
        box_position,
        column: column.index,
        is_response: words.any(|word| RESPONSE_WORDS.has(word)),
    })
}

/// Takes the columns that hold answers for the questions, in order. One that asks something counts
/// whatever it holds, so that none is skipped and the rest shifted.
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

/// The usual titles of the column that says who sat which version.
const VERSION_TITLES: Phrases = Phrases(
    "version, key version, exam version, test version, quiz version, variant, form, test form, \
     exam, key, versao, versao da prova, tipo, tipo de prova, tipo da prova, modelo, \
     modelo de prova, caderno, prova, gabarito",
);

/// The column of versions: the one that is `named`, or else one with a usual title.
pub(super) fn of_versions(
    sheet: &Sheet,
    key: &Key,
    named: Option<&str>,
) -> Result<Option<usize>, Diagnostic> {
    let mut columns: Vec<&Column> = sheet.columns.iter().collect();
    columns.retain(|column| column.role != ColumnRole::Excluded);
    if let Some(name) = named {
        let titles = columns.iter().map(|&column| (column, &column.title));
        let Some((_, best)) = TitlePattern::new(name).best(titles) else {
            let advice = suggest(name, columns.iter().map(|column| &*column.title.text));
            let message = format!("there is no column {} for the versions", quote(name));
            return Err(Diagnostic::error(message).note(advice));
        };
        columns = best;
    } else {
        columns.retain(|column| may_have_versions(sheet, column));
    }

    // A column that is the same for all, such as the exam's name, tells nothing.
    let differs = |column: &&Column| values(sheet, column.index).len() > 1;
    let telling: Vec<&Column> = columns.iter().copied().filter(differs).collect();
    match (&telling[..], key.has_versions()) {
        ([], true) if columns.is_empty() => {
            let message = "the key has versions, and no column says who sat which";
            let advice = "title that column `Version`, or name it with `--version-column`";
            Err(Diagnostic::error(message).note(advice))
        }
        ([], _) => Ok(columns.first().map(|column| column.index)),
        ([only], true) => Ok(Some(only.index)),
        ([first, ..], false) => Err(mixed_versions(sheet, first)),
        (several, true) => {
            let titles = listed(several.iter().map(|column| quote(&column.title.text)), "or");
            let fault = Diagnostic::error(format!("the versions may be in {titles}"));
            Err(fault.note("name the column with `--version-column`"))
        }
    }
}

/// A question may speak of a version too, but it has a number or answers such as `B) text`.
fn may_have_versions(sheet: &Sheet, column: &Column) -> bool {
    let words = &column.title.words;
    let says_so = words
        .each()
        .any(|word| matches!(word, "version" | "versao"));
    let has_option = |row: &Row| row.shown(column.index).contains(')');
    column.title.is(VERSION_TITLES)
        || says_so && !words.has_number() && !sheet.rows.iter().any(has_option)
}

/// The first few different texts in a column.
fn values(sheet: &Sheet, column: usize) -> Vec<&str> {
    let mut values: Vec<&str> = Vec::new();
    for text in sheet.rows.iter().map(|row| row.shown(column)) {
        let is_known = values.iter().any(|known| known.eq_ignore_ascii_case(text));
        if !is_known && values.len() < 5 {
            values.push(text);
        }
    }
    // A scanner leaves the first version blank, so a blank counts beside any other.
    if matches!(values[..], ["", "A" | "1"] | ["A" | "1", ""]) {
        values.retain(|value| !value.is_empty());
    }
    values
}

fn mixed_versions(sheet: &Sheet, column: &Column) -> Diagnostic {
    let (title, options) = (column.title.text.clone(), &sheet.options);
    let values = listed(values(sheet, column.index).iter().map(quote), "and");
    let quoted = quote(&title);
    let message = format!("{quoted} has the versions {values}, and the key has only one");
    let exclude = options.advise(Setting::ExcludeColumns, &[title]);
    Diagnostic::error(message)
        .note("give the key a section for each version, under a line such as `[A]`")
        .note(format!("if one key serves all, {exclude}"))
}

/// The position in the key of the version that `row` sat.
pub(super) fn version_of(
    sheet: &Sheet,
    row: &Row,
    column: Option<usize>,
    key: &Key,
) -> Result<usize, Diagnostic> {
    let (Some(column), true) = (column, key.has_versions()) else {
        return Ok(0);
    };
    let text = row.shown(column);
    let names = || key.versions.iter().map(|version| version.name.as_str());
    if let Some(position) = names().position(|name| short_name(name) == short_name(text)) {
        return Ok(position);
    }
    let message = match text {
        "" => "this student has no version".to_owned(),
        text => format!("the key has no version {}", quote(text)),
    };
    let known = format!("it has {}", listed(names().map(quote), "and"));
    Err(sheet.at(row.number, column, Diagnostic::error(message).note(known)))
}
