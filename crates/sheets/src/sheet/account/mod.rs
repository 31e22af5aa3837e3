//! The account of a sheet: a role for every row and every column, with the evidence for it.
//!
//! A platform's profile speaks first, and then the few rules that hold for any sheet. What they
//! leave in doubt is never guessed: a doubtful row is a fault, and so is a doubtful column that a
//! `*` would take.

mod columns;
mod evidence;
mod rows;

use std::collections::{HashMap, HashSet};

use columns::{classify_columns, find_people, prefer_complete_ids, read_titles};
use evidence::ClassFigures;
pub(super) use evidence::ColumnContent;
use support::diagnostic::Diagnostic;
use support::text::{counted, quote};

use super::header::{self, PlatformProfile};
use super::roles::{Column, ColumnRole, RowAccount, RowRole};
use super::row::{Row, is_figure};
use super::title::{Phrases, Title, words_key};
use super::write::unguarded;
use super::{Asker, Setting, Sheet, TitleFit, TitlePattern, score};

/// This is the evidence for a role that the teacher gave.
const AS_ASKED: &str = "as asked";

/// Gives each of `rows`, and each of their columns, its role.
pub(super) fn take(sheet: &mut Sheet, rows: Vec<Row>) -> Result<(), Diagnostic> {
    let position = header::find(&rows, sheet.options.id());
    let position = position.ok_or_else(|| header::missing(&rows))?;
    let header = rows[position].clone();
    sheet.header_row = header.number;
    sheet.platform = PlatformProfile::recognise(&rows[position..]);
    add_columns(sheet, &rows, &header)?;
    exclude(sheet);
    read_titles(sheet);
    find_people(sheet, &rows[position + 1..])?;

    let findings = rows::classify(sheet, &rows, position);
    let mut header_in_force = header.clone();
    let mut doubtful = Vec::new();
    // Every row of a CSV file may end in the same number of empty cells.
    let students = (0..rows.len()).filter(|&at| findings[at].0 == RowRole::Student);
    let narrowest = students.filter_map(|at| rows[at].width).min().unwrap_or(0);
    for (mut row, (role, evidence)) in rows.into_iter().zip(findings) {
        record(sheet, &row, role, evidence);
        if evidence == AS_ASKED {
            check_row_number(sheet, &row);
        }
        match role {
            RowRole::Student => {
                check_width(sheet, &mut row, &header_in_force, narrowest);
                sheet.rows.push(row);
            }
            RowRole::Header => {
                add_titles(sheet, &row);
                header_in_force = row;
            }
            RowRole::Subtitles => add_subtitles(sheet, &header, &row),
            RowRole::Maxima => sheet.maxima.push(Row { width: None, ..row }),
            RowRole::Key => sheet.key_rows.push(row),
            RowRole::Doubtful if sheet.options.asker == Asker::Nobody => sheet.rows.push(row),
            RowRole::Doubtful => doubtful.push((row, evidence)),
            _ => {}
        }
    }
    ask_about(sheet, &doubtful);
    if sheet.rows.is_empty() {
        let row = header.number;
        let message = format!("there is no student under the header in row {row}");
        return Err(Diagnostic::error(message));
    }
    prefer_complete_ids(sheet);
    // A second line of the header may have given more titles.
    exclude(sheet);
    read_titles(sheet);
    classify_columns(sheet);
    check_ids(sheet);
    Ok(())
}

fn exclude(sheet: &mut Sheet) {
    for name in sheet.options.get(Setting::ExcludeColumns) {
        let titles = sheet.columns.iter().map(|one| (one.index, &one.title));
        if let Some((fit, columns)) = TitlePattern::new(name).best(titles)
            && fit != TitleFit::Elsewhere
        {
            for column in columns {
                sheet.columns[column].settle(ColumnRole::Excluded, AS_ASKED);
            }
        }
    }
}

fn record(sheet: &mut Sheet, row: &Row, role: RowRole, evidence: &'static str) {
    if let Some(last) = sheet.row_accounts.last_mut()
        && (last.role, last.evidence) == (role, evidence)
        && role == RowRole::Student
    {
        last.last = row.number;
        return;
    }
    sheet.row_accounts.push(RowAccount {
        first: row.number,
        last: row.number,
        label: sheet.label(row),
        role,
        evidence,
    });
}

/// The most columns that any spreadsheet has.
const MAX_COLUMNS: usize = 16_384;
/// The subtitles of a unit's own grade, beside those of its parts.
const UNIT_GRADES: Phrases = Phrases("nota, total, grade, score, media");

/// Adds a column for each position that any row uses.
fn add_columns(sheet: &mut Sheet, rows: &[Row], header: &Row) -> Result<(), Diagnostic> {
    let last_cells = rows.iter().filter_map(|row| row.cells.last());
    let width = last_cells.map(|cell| cell.column as usize + 1).max();
    if width > Some(MAX_COLUMNS) {
        let message = format!("the sheet has more than the limit of {MAX_COLUMNS} columns");
        return Err(Diagnostic::error(message));
    }
    for index in 0..width.unwrap_or(0) {
        let title = Title::new(unguarded(header.text(index)), sheet.platform);
        sheet.columns.push(Column::new(index, title));
    }
    Ok(())
}

/// A header lower down may have more titles, but none of another column.
fn add_titles(sheet: &mut Sheet, header: &Row) {
    for (index, text) in header.filled() {
        let title = Title::new(unguarded(text), sheet.platform);
        let known = &sheet.columns[index].title;
        if known.text.is_empty() && sheet.columns[index].role == ColumnRole::Unused {
            sheet.columns[index] = Column::new(index, title);
        } else if known.words.key() != title.words.key()
            && !known.text.starts_with(&format!("{text} "))
            && !known.text.is_empty()
        {
            let (new, old, row) = (quote(text), quote(&known.text), sheet.header_row);
            let message =
                format!("this second header has {new} where the one in row {row} has {old}");
            let advice = "give both the same columns, or put each class in a file of its own";
            let fault = sheet.fault(header.number, index, message);
            sheet.faults.push(fault.note(advice));
            return;
        }
    }
}

/// SIGAA has a unit's title over its parts, the last of which is the unit's own `Nota`.
fn add_subtitles(sheet: &mut Sheet, header: &Row, subtitles: &Row) {
    let headings: Vec<(usize, &str)> = header.filled().collect();
    let heading_of = |column: usize| headings.partition_point(|&(start, _)| start <= column);
    let subtitles: Vec<(usize, &str)> = subtitles.filled().collect();
    for under in subtitles.chunk_by(|a, b| heading_of(a.0) == heading_of(b.0)) {
        let heading = heading_of(under[0].0).checked_sub(1);
        let heading = Title::new(heading.map_or("", |heading| headings[heading].1), None);
        let is_unit = |(_, text): &&(usize, &str)| {
            under.len() == 1 || UNIT_GRADES.has(Title::new(text, None).name_words.key())
        };
        let unit = under.iter().rfind(is_unit).map(|&(unit, _)| unit);
        for &(index, subtitle) in under {
            let column = &mut sheet.columns[index];
            if column.is_personal() {
                continue;
            }
            if unit == Some(index) {
                *column = Column::new(index, heading.with_subtitle(subtitle));
                if under.len() > 1 {
                    column.settle(ColumnRole::Item, "it is the grade of a unit with parts");
                }
            } else {
                *column = Column::new(index, Title::under(&heading, subtitle));
                if let Some(unit) = unit {
                    let evidence = format!("it is a part of {}", quote(&heading.name));
                    column.settle(ColumnRole::Part { unit }, evidence);
                }
            }
        }
    }
}

/// Refuses the `doubtful` rows, each with its evidence, and gives the lines that settle them.
fn ask_about(sheet: &mut Sheet, doubtful: &[(Row, &str)]) {
    if doubtful.is_empty() {
        return;
    }
    let contents = ClassFigures::new(sheet, sheet.rows.iter());
    let taken = sheet.rows.iter().flat_map(|row| sheet.callings(row));
    let taken: HashSet<String> = taken.collect();
    let mut may_have_maxima = sheet.maxima.is_empty() && sheet.options.asker == Asker::Policy;
    let mut names = Vec::new();
    let mut notes = Vec::new();
    for (row, evidence) in doubtful {
        let label = sheet.label(row);
        let message = format!("{} may or may not be a student: {evidence}", quote(&label));
        let column = row.filled().next().map_or(0, |(column, _)| column);
        sheet.faults.push(sheet.fault(row.number, column, message));

        let is_unclear = is_figure(&label) || taken.contains(&words_key(&label));
        let name = match is_unclear {
            true => [sheet.number_for(row)],
            false => [label],
        };
        let mut likeliest = Setting::IgnoreRows;
        if rows::LIKELY_STUDENTS.contains(evidence) {
            likeliest = Setting::StudentRows;
        } else if may_have_maxima && contents.compare(sheet, row).is_unbeaten {
            (likeliest, may_have_maxima) = (Setting::MaxRows, false);
            let line = sheet.options.advise(likeliest, &name);
            notes.push(format!("for a row of maxima, {line}"));
        }
        sheet.suggestions.push((likeliest, name.to_vec()));
        names.extend(name);
    }

    let them = if names.len() == 1 { "it" } else { "them" };
    let ignore = sheet.options.advise(Setting::IgnoreRows, &names);
    let mut keep = sheet.options.advise(Setting::StudentRows, &names);
    if doubtful.iter().any(|(row, _)| sheet.id(row).is_empty()) {
        keep = "give each student an id".to_owned();
    }
    let last = sheet.faults.pop().expect("there is a doubtful row");
    let last = last.note(format!("to leave {them} out, {ignore}"));
    let last = last.note(format!("to grade {them}, {keep}"));
    sheet.faults.push(notes.iter().fold(last, Diagnostic::note));
}

/// Refuses a bare `row 14` among several sheets, since it may be a student in one and a label
/// in another.
fn check_row_number(sheet: &mut Sheet, row: &Row) {
    let bare = format!("row {}", row.number);
    let is_bare = sheet.options.get(Setting::IgnoreRows).contains(&bare);
    if sheet.options.is_one_of_several && is_bare && !sheet.id(row).is_empty() {
        let fault = Diagnostic::error(format!("`{bare}` does not say which sheet it means"));
        let fault = fault.note(format!("write `{}`", sheet.number_for(row)));
        sheet.faults.push(sheet.at(row.number, sheet.id, fault));
    }
}

/// In a CSV file, one delimiter too many or too few moves every later score to the wrong
/// column. A row keeps its `width` only if it is too short, so that a score beyond it can be
/// refused.
fn check_width(sheet: &mut Sheet, row: &mut Row, header: &Row, narrowest: usize) {
    let (Some(cells), Some(width)) = (row.width.take(), header.width) else {
        return;
    };
    if cells > narrowest.max(width) || row.filled().any(|(column, _)| column >= width) {
        let cells = counted(cells, "cell");
        let message = format!("this row has {cells}, and the header {width}");
        let fault = sheet.fault(row.number, width, message);
        let advice = "a comma inside a number or a name needs quotes around the cell";
        sheet.faults.push(fault.note(advice));
    }
    let is_short = header.filled().any(|(column, _)| column >= cells);
    if is_short && !sheet.options.is_on(Setting::PadRows) && sheet.values(row).count() > 0 {
        row.width = Some(cells);
        sheet.suggestions.push((Setting::PadRows, Vec::new()));
    }
}

fn check_ids(sheet: &mut Sheet) {
    let mut first_rows = HashMap::with_capacity(sheet.rows.len());
    for row in &sheet.rows {
        let (id, key) = (sheet.id(row), sheet.key(row));
        let first = *first_rows.entry(key).or_insert(row.number);
        let fault = |message: &str| sheet.fault(row.number, sheet.id, message);
        let fault = if id.is_empty() {
            let ignore = sheet
                .options
                .advise(Setting::IgnoreRows, &[sheet.number_for(row)]);
            fault("this row has no id").note(format!("if it is no student, {ignore}"))
        } else if is_mangled(&id) {
            let id = quote(&*id);
            fault(&format!("a spreadsheet has turned this id into {id}"))
        } else if first == row.number {
            continue;
        } else {
            let id = quote(&*id);
            let message = format!("the id {id} appears twice: it is also in row {first}");
            let advice = match sheet.has_names_for_ids() {
                true => "if they are two students, give the sheet a column of ids",
                false => "",
            };
            fault(&message).note(advice)
        };
        sheet.faults.push(fault);
    }
}

/// Whether a spreadsheet has made something like `2.03E+10` or `#N/A` of an id.
fn is_mangled(id: &str) -> bool {
    let is_power =
        |(digits, power): (&str, &str)| digits.contains(['.', ',']) && power.starts_with('+');
    id.split_once(['E', 'e']).is_some_and(is_power) || score::is_error(id)
}
