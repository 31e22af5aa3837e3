//! Who sat which version of the exam.

use support::diagnostic::Diagnostic;
use support::text::{listed, quote, suggest};

use super::key::{Key, short_name};
use crate::sheet::{Column, ColumnRole, Pattern, Phrases, Row, Setting, Sheet};

/// Titles of the column that says so.
const TITLES: Phrases = Phrases(
    "version, key version, exam version, test version, quiz version, variant, form, test form, \
     exam, key, versao, versao da prova, tipo, tipo de prova, tipo da prova, modelo, \
     modelo de prova, caderno, prova, gabarito",
);

/// The column of versions: the one that is `named`, or else one with a usual title.
pub(super) fn column(
    sheet: &Sheet,
    key: &Key,
    named: Option<&str>,
) -> Result<Option<usize>, Diagnostic> {
    let mut columns: Vec<&Column> = sheet.columns.iter().collect();
    columns.retain(|column| column.role != ColumnRole::Excluded);
    if let Some(name) = named {
        let titles = columns.iter().map(|&column| (column, &column.title));
        let Some((_, best)) = Pattern::new(name).best(titles) else {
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
    column.title.is(TITLES) || says_so && !words.has_number() && !sheet.rows.iter().any(has_option)
}

/// The first few different ones.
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
    let message = format!(
        "{} has the versions {values}, and the key has only one",
        quote(&title)
    );
    let exclude = options.advise(Setting::ExcludeColumns, &[title]);
    Diagnostic::error(message)
        .note("give the key a section for each version, under a line such as `[A]`")
        .note(format!("if one key serves all, {exclude}"))
}

/// The position in the key of the version that `row` sat.
pub(super) fn of_row(
    sheet: &Sheet,
    row: &Row,
    column: Option<usize>,
    key: &Key,
) -> Result<usize, Diagnostic> {
    let Some(column) = column.filter(|_| key.has_versions()) else {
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
