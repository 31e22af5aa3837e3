//! The role of each column.
//!
//! The columns that say who a student is are found first, by their usual titles or else by what they
//! hold. Once the students' rows are known, items are told from twins, maxima, totals and other
//! details. Such a role only decides whether a `*` takes the column: a policy may name one of any role.

use std::collections::{HashMap, HashSet};

use support::diagnostic::Diagnostic;
use support::text::{first_few, quote};

use super::evidence::{ClassFigures, ROUNDING, StyleCounts, TextStyle};
use crate::sheet::ColumnRole::{self, Detail, Doubtful, Item, Text, Total};
use crate::sheet::header::{FIRST_NAMES, FULL_NAMES, IDS, LAST_NAMES, LOGINS, NAMES, RARE_IDS};
use crate::sheet::score::approximate;
use crate::sheet::title::ScoreDisplay;
use crate::sheet::{Column, Phrases, Row, Setting, Sheet, TitlePattern};

/// How many rows are looked at to tell what a column holds.
const SAMPLE: usize = 200;

/// What most of a column's cells are.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Nothing,
    RowNumbers,
    /// They are logins, or numbers of three or four digits, which could be something else.
    PossibleIds,
    Ids,
    Addresses,
    Names,
    Scores,
    Other,
}

/// Finds the names, the ids, and whatever else tells apart those in `rows`.
pub(super) fn find_people(sheet: &mut Sheet, rows: &[Row]) -> Result<(), Diagnostic> {
    find_titled_names(sheet);
    let titled = [IDS, LOGINS, RARE_IDS].map(|titles| titled(sheet, titles));
    for &column in titled.iter().flatten() {
        sheet.columns[column].settle(ColumnRole::Identifier, "its title");
    }
    let mut candidates = titled.concat();
    find_by_content(sheet, rows, &mut candidates, titled[0].len());
    // The numbers of rows serve as ids only if they don't start again in each section.
    let is_numbering = |&column: &usize| sheet.columns[column].role == ColumnRole::RowNumber;
    candidates.retain(|column| !is_numbering(column) || !repeats(rows, *column));

    let titles = sheet.columns.iter().map(|one| (one.index, &one.title));
    let named = sheet.options.id().map(TitlePattern::new);
    if let Some((_, columns)) = named.and_then(|name| name.best(titles)) {
        sheet.id = columns[0];
        sheet.has_named_id = true;
        sheet.columns[sheet.id].settle(ColumnRole::Id, super::AS_ASKED);
        return Ok(());
    }
    let filled = candidates.iter().find(|&&at| holds_ids(sheet, rows, at));
    let Some(&id) = filled.or(sheet.name.first()).or(candidates.first()) else {
        let advice = sheet.options.advise(Setting::Id, &["TITLE".to_owned()]);
        let fault = Diagnostic::error("no column holds ids or names");
        return Err(fault.note(format!("if one does, {advice}")));
    };
    sheet.id = id;
    if sheet.columns[id].role == ColumnRole::Identifier {
        sheet.columns[id].role = ColumnRole::Id;
    }
    Ok(())
}

fn find_titled_names(sheet: &mut Sheet) {
    let titled = [FULL_NAMES, FIRST_NAMES, NAMES, LAST_NAMES].map(|titles| titled(sheet, titles));
    let [full, first, either, last] = titled.each_ref().map(|columns| columns.first());
    // Beside `Vorname`, `Name` is the last name. Beside `Sobrenome`, `Nome` is the first.
    sheet.name = match (full, first, last) {
        (Some(&full), ..) => vec![full],
        (None, Some(&first), Some(&last)) => vec![first, last],
        _ => Vec::from_iter([first, either, last].into_iter().flatten().copied()),
    };
    for column in titled.concat() {
        sheet.columns[column].settle(ColumnRole::Name, "its title");
    }
}

/// Settles the columns before the first scores by their content, and addresses anywhere. Ids
/// are put among the `candidates`, after the `usual` ones whose titles are the surest.
fn find_by_content(sheet: &mut Sheet, rows: &[Row], candidates: &mut Vec<usize>, usual: usize) {
    let first_person = sheet.name.iter().chain(&*candidates).min().copied();
    let first_login = candidates.get(usual).copied();
    let lacks_names = sheet.name.is_empty();
    let (mut is_leftmost, mut is_leading) = (true, true);
    for column in &mut sheet.columns {
        let (index, content) = (column.index, holds(rows, column.index));
        let is_first = is_leftmost || Some(index) < first_person;
        let is_unknown =
            column.is_open() && !column.title.words.has_number() && !column.title.is_platforms;
        let is_free = is_unknown || column.role == ColumnRole::Unused;
        // `Número` may be the title of real ids, or only of the rows' numbers.
        let is_numbering = is_free && is_first
            || column.title.words.key() == "numero" && candidates.contains(&index);
        // A last name may follow a first name, which is one word.
        let is_word = |row: &Row| !row.text(index - 1).contains(char::is_whitespace);
        let follows_part = || sheet.name == [index.wrapping_sub(1)] && rows.iter().any(is_word);
        match content {
            Holds::RowNumbers if is_numbering => {
                column.settle(ColumnRole::RowNumber, "it numbers the rows");
            }
            Holds::Addresses if is_free => {
                column.settle(ColumnRole::Identifier, "it holds e-mail addresses");
                candidates.push(index);
            }
            Holds::Ids | Holds::PossibleIds
                if is_unknown && (is_first || is_leading && content == Holds::Ids) =>
            {
                column.settle(ColumnRole::Identifier, "it holds ids");
                let is_early = first_login.is_none_or(|login| index < login);
                candidates.insert(if is_early { usual } else { candidates.len() }, index);
            }
            Holds::Names
                if is_unknown
                    && is_leading
                    && lacks_names
                    && (sheet.name.is_empty() || follows_part()) =>
            {
                column.settle(ColumnRole::Name, "it holds names");
                sheet.name.push(index);
            }
            Holds::Scores | Holds::RowNumbers if column.is_open() => is_leading = false,
            _ => {}
        }
        is_leftmost &= content == Holds::Nothing;
    }
    if sheet.name.is_empty() {
        candidates.extend(sheet.with_role(ColumnRole::RowNumber));
    }
}

/// The columns with one of these titles, in their order.
fn titled(sheet: &Sheet, titles: Phrases) -> Vec<usize> {
    let rank = |column: &Column| Some((titles.rank(column.title.words.key())?, column.index));
    let mut ranked: Vec<(usize, usize)> = sheet.columns.iter().filter_map(rank).collect();
    ranked.retain(|&(_, column)| sheet.columns[column].role != ColumnRole::Excluded);
    ranked.sort_unstable();
    ranked.into_iter().map(|(_, column)| column).collect()
}

/// A platform's optional id may be missing for some students, who all have a login.
pub(super) fn prefer_complete_ids(sheet: &mut Sheet) {
    let is_complete = |column: usize| sheet.rows.iter().all(|row| !row.text(column).is_empty());
    let has_gaps = sheet.columns[sheet.id].role == ColumnRole::Id && !is_complete(sheet.id);
    let others = Vec::from_iter(sheet.with_role(ColumnRole::Identifier));
    if has_gaps
        && !sheet.has_named_id
        && let Some(&complete) = others.iter().find(|&&column| is_complete(column))
    {
        sheet.columns[sheet.id].settle(ColumnRole::Identifier, "its title, but some have none");
        sheet.columns[complete].role = ColumnRole::Id;
        sheet.id = complete;
    }
}

/// Moodle exports an `ID number` even where nobody has one. In the first column, a few words
/// with no name beside them are only the labels of other rows.
fn holds_ids(sheet: &Sheet, rows: &[Row], column: usize) -> bool {
    let is_nameless = rows.iter().all(|row| sheet.name(row).is_empty());
    let is_id = |row: &Row| {
        let has_name = is_nameless || !sheet.name(row).is_empty();
        column > 0 || has_name || row.text(column).contains(char::is_numeric)
    };
    rows.iter()
        .any(|row| !row.text(column).is_empty() && is_id(row))
}

/// Whether two rows have one number in `column`.
fn repeats(rows: &[Row], column: usize) -> bool {
    let mut seen = HashSet::new();
    let number = |row: &Row| row.text(column).parse::<usize>().ok();
    !rows.iter().filter_map(number).all(|one| seen.insert(one))
}

fn holds(rows: &[Row], column: usize) -> Holds {
    let cells = rows.iter().take(SAMPLE).map(|row| row.text(column));
    let cells: Vec<&str> = cells.filter(|text| !text.is_empty()).collect();
    let most = |test: &dyn Fn(&str) -> bool| {
        2 * cells.iter().filter(|text| test(text)).count() > cells.len()
    };
    let are_different = 2 * cells.iter().collect::<HashSet<_>>().len() > cells.len();
    let digits = |text: &str| text.split(['.', ',']).next().map_or(0, str::len);
    let numbers: Vec<usize> = cells.iter().filter_map(|text| text.parse().ok()).collect();
    let counts = numbers.first().is_some_and(|&first| first <= 2)
        && numbers.iter().all(|&number| number <= 2 * rows.len() + 10);
    let is_long = |text: &str| digits(text) > 4 || text.len() > 8 || text.starts_with("00");
    let is_middling = |text: &str| digits(text) > 2 && !text.ends_with('%');
    let is_name = |text: &str| {
        text.len() > 2 && !text.starts_with(char::is_lowercase) && !text.contains([')', ':'])
    };
    let is_padded = cells.iter().any(|text| text.starts_with("00"));
    match StyleCounts::new(cells.iter()).commonest {
        None => Holds::Nothing,
        Some(TextStyle::Number) if counts && !is_padded => Holds::RowNumbers,
        Some(TextStyle::Number) if !are_different => Holds::Scores,
        _ if !are_different => Holds::Other,
        Some(TextStyle::Email) => Holds::Addresses,
        Some(TextStyle::Code) => Holds::Ids,
        Some(TextStyle::Number) if most(&is_long) => Holds::Ids,
        Some(TextStyle::Number) if most(&is_middling) => Holds::PossibleIds,
        Some(TextStyle::Number | TextStyle::Date) => Holds::Scores,
        Some(TextStyle::Login) if most(&|text| text.is_ascii() && text.len() > 1) => {
            Holds::PossibleIds
        }
        _ if most(&is_name) => Holds::Names,
        _ => Holds::Other,
    }
}

/// These whole titles are no graded work, though they may well hold numbers.
const DETAILS: Phrases = Phrases(
    "section, turma, turno, sala, curso, faltas, absences, ausencias, frequencia, idade, age, ano, \
     year, semestre, periodo, cpf, rg, telefone, phone, timestamp, obs, status, situacao, \
     feedback, comments, conceito",
);
/// A number with six digits is an id, a telephone or a time, and no score.
const LONG_NUMBER: f64 = 100_000.0;
/// After an item's name, or alone, these say that the column has the item's maximum.
const MAXIMA: Phrases = Phrases(
    "max, max points, max score, max grade, maximum, maximum grade, maximum points, maximo, \
     maxima, nota maxima, pontuacao maxima, out of, points possible, possible points, valor",
);

/// Settles what the titles alone say, so that no such column is taken for the ids or the names.
pub(super) fn read_titles(sheet: &mut Sheet) {
    for column in sheet.columns.iter_mut().filter(|column| column.is_open()) {
        let title = &column.title.text;
        match sheet.platform {
            Some(platform) if platform.totals.matches(title) => {
                column.settle(Total, format!("{} works it out", platform.name));
            }
            Some(platform) if platform.doubtful.matches(title) => {
                column.settle(Doubtful, "it is titled as a category's total is");
            }
            Some(platform) if platform.details.matches(title) => {
                column.settle(Detail, format!("{} adds it", platform.name));
            }
            _ if column.title.is(DETAILS) => column.settle(Detail, "its title"),
            _ => {}
        }
    }
}

/// Gives a role to each column that has none yet, now that the students are known.
pub(super) fn classify_columns(sheet: &mut Sheet) {
    let contents = ClassFigures::new(sheet, sheet.rows.iter()).columns;
    for (column, content) in sheet.columns.iter_mut().zip(contents) {
        let is_percentage = column.title.decoration.display == ScoreDisplay::Percentage;
        column.is_percent = is_percentage && content.highest > 1.0;
        column.content = content;
    }
    find_twins(sheet);
    find_companions(sheet);
    check_units(sheet);
    vouch_for_items(sheet);
    find_totals(sheet);
    for column in sheet.columns.iter_mut().filter(|column| column.is_open()) {
        let evidence = match (column.content.numbers, column.content.texts) {
            (0, 0) => "it is empty",
            (0, _) => "it holds letters",
            _ => "it holds scores",
        };
        column.settle(Item, evidence);
    }
}

fn open_columns(sheet: &Sheet) -> Vec<usize> {
    let open = sheet.columns.iter().filter(|column| column.is_open());
    open.map(|column| column.index).collect()
}

/// Finds the columns that show one item in several ways. The most useful stands for the item.
fn find_twins(sheet: &mut Sheet) {
    let mut open = open_columns(sheet);
    open.sort_by_key(|&index| sheet.columns[index].title.decoration.display);
    let mut firsts = HashMap::new();
    for index in open {
        let Column { title, content, .. } = &sheet.columns[index];
        let first = *firsts.entry(title.key().to_owned()).or_insert(index);
        let item = &sheet.columns[first].title;
        // In a language that the profile does not list, the content shows the display.
        let shows_no_points = content.numbers == content.percentages;
        let is_other_display = shows_no_points && title.has_display_word();
        if title.text != item.text
            && (title.decoration.display > item.decoration.display || is_other_display)
        {
            let evidence = format!("it is {} again", quote(&item.name));
            sheet.columns[index].settle(ColumnRole::Twin { of: first }, evidence);
        }
    }
}

/// Finds the columns that only say more about another, and those that hold no scores.
fn find_companions(sheet: &mut Sheet) {
    let open = open_columns(sheet);
    let name = |index: usize| sheet.columns[index].title.name_words.key().to_owned();
    let by_name: HashMap<String, usize> = open.iter().rev().map(|&at| (name(at), at)).collect();
    let mut last_scores = None;
    for index in open {
        let Column { title, content, .. } = &sheet.columns[index];
        let words = &title.name_words;
        let item = |end: &str| words.key()[..words.key().len() - end.len()].trim_end_matches('.');
        let maximum_of = match words.endings().find(|end| MAXIMA.has(end)) {
            _ if MAXIMA.has(words.key()) => last_scores,
            end => end.and_then(|end| by_name.get(item(end)).copied()),
        };
        let is_constant = content.numbers > 0 && content.lowest == content.highest
            || words.key().ends_with("maxpoints");
        let extends_another = words.beginnings().any(|name| by_name.contains_key(name));
        let is_read_only = sheet.maxima.iter().any(|row| {
            let maximum = row.text(index);
            maximum.starts_with('(') && !maximum.contains(char::is_numeric)
        });
        let is_in_series = title.numbered.is_some() && !extends_another;
        let has_words = content.numbers == 0 && content.has_long_text;
        let (role, evidence) = match maximum_of {
            Some(of) if is_constant => (ColumnRole::Maximum { of }, "it has an item's maximum"),
            Some(_) => (Doubtful, "it is titled as a maximum, but is not one number"),
            None if is_read_only => (Total, "it is marked as read only"),
            None if title.is_platforms => continue,
            None if content.lowest >= LONG_NUMBER && !is_in_series => {
                (Detail, "its numbers are too long")
            }
            None if has_words && extends_another => (Detail, "it has remarks on an item"),
            None if has_words && !is_in_series => (Text, "it holds words"),
            None if content.texts > content.numbers => continue,
            None => {
                last_scores = Some(index);
                continue;
            }
        };
        sheet.columns[index].settle(role, evidence);
    }
}

/// An export that was never recalculated has scores for the parts, and none for their unit.
fn check_units(sheet: &mut Sheet) {
    for part in 0..sheet.columns.len() {
        if let ColumnRole::Part { unit } = sheet.columns[part].role
            && sheet.columns[part].content.highest > 0.0
            && sheet.columns[unit].content.highest == 0.0
        {
            sheet.columns[unit].settle(Doubtful, "its parts have scores, and it has none");
            sheet.columns[unit].is_stale = true;
        }
    }
}

/// A platform's own titles show what is graded work. But Moodle titles a total as it does an
/// item that has no kind, so in a language whose word for a total is not known, those are left
/// open.
fn vouch_for_items(sheet: &mut Sheet) {
    let Some(platform) = sheet.platform else {
        return;
    };
    let knows_totals = sheet.with_role(Total).next().is_some();
    let columns = &mut sheet.columns;
    let has_kinds = columns.iter().any(|column| column.title.has_kind());
    let first_item = columns.iter().position(|column| column.title.is_platforms);
    for column in &mut columns[..first_item.unwrap_or(0)] {
        if column.is_open() && column.content.numbers == 0 {
            column.settle(Detail, "it comes before the graded work");
        }
    }
    for index in 0..columns.len() {
        let next = columns.get(index + 1).map(|next| next.role);
        let has_maximum = next == Some(ColumnRole::Maximum { of: index });
        let column = &mut columns[index];
        let title = &column.title;
        if !column.is_open() || !(title.is_platforms || has_maximum) {
            continue;
        }
        if knows_totals || title.has_kind() || !title.has_display_word() {
            column.is_vouched_for = true;
            column.settle(Item, format!("{} titles graded work so", platform.name));
        } else if has_kinds && title.numbered.is_none() {
            column.settle(Doubtful, "it has no kind, so it may be a total");
        }
    }
}

/// These whole titles are never a piece of work beside others.
const TOTALS: Phrases = Phrases(
    "total, subtotal, total geral, grand total, course total, sum, soma, mean, average, media, \
     media final, nota final, resultado",
);
/// A title that begins or ends so may be a total's.
const TOTAL_WORDS: Phrases =
    Phrases("total, sum, soma, mean, average, avg, media, overall, final score, final grade");

/// How many students are evidence enough of a total.
const TOTAL_SAMPLE: usize = 60;
/// No total is looked for among more columns than this.
const REACH: usize = 30;
/// With a title that claims nothing, it takes so many different totals to show one.
const SURE_SUPPORT: usize = 3;

/// Settles each open column that is a total, or may be one.
fn find_totals(sheet: &mut Sheet) {
    let mut items: Vec<usize> = sheet.with_role(ColumnRole::Item).collect();
    if items.len() == 1 {
        return;
    }
    for index in open_columns(sheet) {
        let title = &sheet.columns[index].title;
        let words = &title.name_words;
        if title.numbered.is_some() {
            continue;
        }
        let ends = words.beginnings().chain(words.endings());
        let is_claimed = ends.chain([words.key()]).any(|end| TOTAL_WORDS.has(end));
        let before = &items[..items.partition_point(|&item| item < index)];
        let before = &before[before.len().saturating_sub(REACH)..];
        let ends = (2..=before.len()).rev();
        let mut runs = ends.flat_map(|end| (0..end - 1).map(move |start| &before[start..end]));
        let least = if is_claimed { 1 } else { SURE_SUPPORT };
        let name = |&part: &usize| quote(&sheet.columns[part].title.name);
        let parts = runs.find(|parts| support(sheet, index, parts) >= Some(least));
        let names = parts.map(|parts| first_few(&Vec::from_iter(parts.iter().map(name))));
        let (role, evidence) = match names {
            Some(names) => (Total, format!("it is the sum or the mean of {names}")),
            None if TOTALS.has(words.key()) => (Total, "its title".to_owned()),
            None if is_claimed => (Doubtful, "it is titled as a total".to_owned()),
            None => continue,
        };
        sheet.columns[index].settle(role, evidence);
        items.retain(|&item| item != index);
    }
}

/// How many of its numbers show that `total` is the sum, or the mean, of `parts`: those that
/// differ, and are no copy of a part. It is `None` if any number shows otherwise.
fn support(sheet: &Sheet, total: usize, parts: &[usize]) -> Option<usize> {
    let mut totals = HashSet::new();
    let (mut is_sum, mut is_mean) = (true, true);
    let step = sheet.rows.len().div_ceil(TOTAL_SAMPLE);
    for row in sheet.rows.iter().step_by(step) {
        let score = |column: &usize| approximate(row.shown(*column));
        let Some(shown) = score(&total) else { continue };
        let scores = parts.iter().filter_map(score);
        let sum: f64 = scores.clone().sum();
        let is_sum_over = |count: usize| (sum / count as f64 - shown).abs() < ROUNDING;
        is_sum &= is_sum_over(1);
        is_mean &= is_sum_over(parts.len()) || is_sum_over(scores.clone().count());
        if !is_sum && !is_mean {
            return None;
        }
        if scores.clone().all(|score| score != shown) {
            totals.insert(shown.to_bits());
        }
    }
    Some(totals.len())
}
