//! A policy to start from, made of a sheet's own columns.

use super::report::COLUMNS;
use crate::grading::sheet::{Column, Pattern, Score, Sheet};
use crate::support::number::Number;
use crate::support::text::{escape, folded};

const RESITS: [&str; 9] = [
    "rec",
    "recuperacao",
    "reavaliacao",
    "resit",
    "retake",
    "makeup",
    "sub",
    "substitutiva",
    "exame",
];
const ABSENCES: [&str; 3] = ["faltas", "absences", "ausencias"];

fn quoted(text: &str) -> String {
    // A column is found by its letters and digits alone, so any other character may go.
    serde_json::Value::from(text.replace(
        |character: char| crate::support::text::is_invisible(character) || character == '*',
        " ",
    ))
    .to_string()
}

/// A column's name, its maximum if the sheet gives one, and its highest score.
struct Candidate {
    name: String,
    max: Option<Number>,
    highest: Number,
}

fn candidate(sheets: &[Sheet], sheet: &Sheet, column: &Column) -> Option<Candidate> {
    let scores: Vec<Score> = sheet
        .rows
        .iter()
        .filter_map(|row| sheet.score(row, column.index, &Number::ZERO).ok())
        .collect();
    let highest = scores
        .iter()
        .filter_map(|score| {
            if let Score::Points(points) = score {
                Some(points)
            } else {
                None
            }
        })
        .max();
    let has_text = scores.len() < sheet.rows.len();
    let is_short_enough = sheets
        .iter()
        .flat_map(|sheet| &sheet.columns)
        .filter(|other| Pattern::new(&column.short).matches(other))
        .count()
        == 1;
    (!column.is_extra && (highest.is_some() || !has_text)).then(|| Candidate {
        name: if is_short_enough {
            column.short.clone()
        } else {
            column.title.clone()
        },
        max: sheet.maximum(column.index).ok().flatten(),
        highest: highest.cloned().unwrap_or(Number::ZERO),
    })
}

/// `None` if no column holds scores.
pub(crate) fn starting_policy(sheets: &[Sheet]) -> Option<String> {
    let mut all: Vec<Candidate> = sheets
        .iter()
        .flat_map(|sheet| {
            sheet
                .columns
                .iter()
                .filter_map(move |column| candidate(sheets, sheet, column))
        })
        .collect();
    let mut take = |titles: &[&str], otherwise: &str| {
        all.iter()
            .position(|column| titles.contains(&folded(&column.name).as_str()))
            .map_or(quoted(otherwise), |position| {
                quoted(&all.remove(position).name)
            })
    };
    let (resit, absences) = (take(&RESITS, "Resit"), take(&ABSENCES, "Absences"));

    // Columns that differ only in their number make a group.
    let mut groups: Vec<(String, Vec<Candidate>)> = Vec::new();
    for column in all {
        let stem = column
            .name
            .trim_end_matches(|character: char| !character.is_alphabetic());
        let name = if stem.is_empty() || COLUMNS.contains(&stem) {
            "Items"
        } else {
            stem
        }
        .to_owned();
        match groups
            .iter_mut()
            .find(|(known, _)| folded(known) == folded(&name))
        {
            Some((_, members)) => members.push(column),
            None => groups.push((name, vec![column])),
        }
    }
    let first = quoted(&groups.first()?.0);
    let files: Vec<String> = sheets.iter().map(|sheet| escape(&sheet.file)).collect();
    Some(format!(
        "# A starting policy for {}. The weights, maxima and marks are guesses: check each.
version = 1
scale = 10          # a perfect grade
pass = 6
# round = 0.5       # the course's own rounding, half up
{}
# [resit]
# column = {resit}
# replaces = {first}   # its lowest item; or `average = true`, with the final grade
# from = 3          # below this there is no resit

# [attendance]
# column = {absences}
# max_absences = 6
# letter = \"O\"

# [letters]         # inclusive lower bounds
# A = 8.5
# B = 7
# C = 5.5
# D = 4.5
# F = 0
",
        files.join(", "),
        groups
            .iter()
            .map(|(name, members)| group(name, members))
            .collect::<String>()
    ))
}

fn group(name: &str, members: &[Candidate]) -> String {
    let items: Vec<String> = members.iter().map(|member| quoted(&member.name)).collect();
    let max = match members
        .iter()
        .filter(|member| member.max.is_none())
        .map(|member| &member.highest)
        .max()
    {
        None => "# the maxima come from the sheet".to_owned(),
        Some(highest) => format!(
            "# max = {}          # the sheet does not say; its highest score is {highest}",
            if *highest > Number::int(10) { 100 } else { 10 }
        ),
    };
    let drop = if members.len() > 1 {
        "# drop_lowest = 1\n"
    } else {
        ""
    };
    format!(
        "\n[[group]]\nname = {}\nweight = 1          # relative to the other groups\nitems = [{}]\n{max}\n{drop}",
        quoted(name),
        items.join(", ")
    )
}
