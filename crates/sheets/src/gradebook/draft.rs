//! The policy that `grade --init` prints: a guess, made of the sheets' own columns, for a teacher to
//! start from.

use std::collections::HashMap;

use support::diagnostic::{Diagnostic, Source};
use support::error::Result;
use support::number::Number;
use support::text::{escape, folded, listed, toml_string};

use super::bind::{Binding, GuessedLine};
use super::policy::{Policy, is_reserved, name_for};
use crate::people::Join;
use crate::sheet::{
    self, Column, ColumnRole, Phrases, Sheet, SheetOptions, list_line, require_none, score,
};

/// An answer may bring another doubt to light, but not for ever.
const MOST_ROUNDS: usize = 4;
const RESITS: Phrases =
    Phrases("rec, recuperacao, reavaliacao, resit, retake, makeup, sub, substitutiva, exame");
const ABSENCES: Phrases = Phrases("faltas, absences, ausencias");

/// Writes a policy that works at once for the `files`, each given as its name and its bytes. Every
/// doubt about them gets its likeliest answer, in a line that is marked for the teacher to confirm.
pub fn starting_policy(files: &[(String, Vec<u8>)], tab: Option<String>) -> Result<String> {
    let read = |options: &SheetOptions| {
        let files = files.iter().map(|(name, bytes)| Ok((name.clone(), bytes)));
        sheet::read_all(files, options.clone())
    };
    let mut options = SheetOptions {
        tab,
        ..SheetOptions::default()
    };
    let mut sheets = read(&options)?;
    for _ in 0..MOST_ROUNDS {
        let mut answers = Vec::from_iter(sheets.iter().flat_map(|sheet| sheet.suggestions.clone()));
        if answers.is_empty() {
            answers = Join::new(&sheets, true).suggestions;
        }
        if answers.is_empty() {
            break;
        }
        for (setting, values) in answers {
            options.settings.entry(setting).or_default().extend(values);
        }
        sheets = read(&options)?;
    }
    // What the bare draft lacks is found by fitting it to the sheets, as `grade` will.
    let draft = PolicyDraft::new(&sheets)?;
    let bare = Policy::parse(&Source::new("the draft", &write(&draft, &sheets, &[])))?;
    let guesses = Binding::new(&bare, &sheets).guesses;
    Ok(write(&draft, &sheets, &guesses))
}

#[derive(Default)]
struct PolicyDraft {
    /// The name and the items of each group. There is at least one.
    groups: Vec<(String, Vec<String>)>,
    /// These columns are empty, are out of 0, or may be no graded work.
    left_out: Vec<String>,
    /// The column that looks like a resit's.
    resit: Option<String>,
    /// The column that looks like a count of absences.
    absences: Option<String>,
}

impl PolicyDraft {
    fn new(sheets: &[Sheet]) -> Result<Self> {
        let mut all: Vec<(&Sheet, &Column)> = Vec::new();
        // The first section's column stands for the others'.
        let mut firsts = HashMap::new();
        for sheet in sheets {
            for column in sheet.columns.iter().filter(|one| may_count(sheet, one)) {
                if *firsts.entry(column.title.key()).or_insert(&sheet.file) == &sheet.file {
                    all.push((sheet, column));
                }
            }
        }
        let has_scores = all.iter().any(|(_, column)| column.content.numbers > 0);

        let mut draft = Self::default();
        for (sheet, column) in all {
            let (name, words) = (name_for(sheets, sheet, column), &column.title.name_words);
            let is_doubtful = column.role == ColumnRole::Doubtful
                || !column.is_vouched_for && words.beginnings().any(|key| firsts.contains_key(key))
                || has_scores && column.content.numbers == 0
                || score::maximum(sheet, column.index).ok() == Some(Some(Number::ZERO));
            let stem = group_for(&column.title.name);
            let mut groups = draft.groups.iter_mut();
            match groups.find(|(group, _)| folded(group) == folded(stem)) {
                _ if ABSENCES.has(words.key()) => draft.absences = Some(name),
                _ if RESITS.has(words.key()) && firsts.len() > 1 => draft.resit = Some(name),
                _ if is_doubtful => draft.left_out.push(name),
                Some((_, items)) => items.push(name),
                None => draft.groups.push((stem.to_owned(), vec![name])),
            }
        }
        if draft.groups.is_empty() {
            require_none(vec![Diagnostic::error("no column holds scores")])?;
        }
        Ok(draft)
    }
}

/// Items whose names differ only from their number on make a group.
fn group_for(item: &str) -> &str {
    let stem = item.split(char::is_numeric).next().unwrap_or_default();
    match stem.trim_end_matches(|character: char| !character.is_alphabetic()) {
        stem if stem.is_empty() || is_reserved(stem) => "Items",
        stem => stem,
    }
}

fn may_count(sheet: &Sheet, column: &Column) -> bool {
    let is_item = match column.role {
        ColumnRole::Item | ColumnRole::Doubtful => true,
        ColumnRole::Part { unit } => sheet.columns[unit].role == ColumnRole::Doubtful,
        _ => ABSENCES.has(column.title.key()),
    };
    let has_only_text = column.content.numbers == 0 && column.content.texts > 0;
    is_item && !has_only_text && !column.title.key().is_empty()
}

/// The policy file of a `draft`, with comments that say what to check.
fn write(draft: &PolicyDraft, sheets: &[Sheet], guesses: &[GuessedLine]) -> String {
    let files: Vec<String> = sheets.iter().map(|sheet| escape(&sheet.file)).collect();
    let files = files.join(", ");
    let mut groups = String::new();
    for (name, items) in &draft.groups {
        groups += &write_group(name, items, guesses);
    }
    let mut doubts = String::new();
    for (setting, values) in &sheets[0].options.settings {
        let reason = "a guess; `--inspect` without a policy shows the doubt";
        doubts += &to_confirm(&setting.line(values), reason);
        doubts.push('\n');
    }
    if !draft.left_out.is_empty() {
        let titles = listed(draft.left_out.iter().map(|title| toml_string(title)), "and");
        doubts +=
            &format!("# No group has these, which are empty or may be no graded work: {titles}.\n");
    }
    let first_group = toml_string(&draft.groups[0].0);
    let resit = toml_string(draft.resit.as_deref().unwrap_or("Resit"));
    let absences = toml_string(draft.absences.as_deref().unwrap_or("Absences"));
    format!(
        "# A starting policy for {files}. Set the weights and marks, and check each line marked CONFIRM.
version = 1
scale = 10          # a perfect grade
pass = 6
# round = 0.5       # the course's own rounding, half up
{doubts}{groups}
# [resit]
# column = {resit}
# replaces = {first_group}   # its lowest item; or `average = true`, with the final grade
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
"
    )
}

fn write_group(name: &str, items: &[String], guesses: &[GuessedLine]) -> String {
    let mut lines = vec![
        "[[group]]".to_owned(),
        format!("name = {}", toml_string(name)),
        "weight = 1          # relative to the other groups".to_owned(),
        list_line("items", items),
    ];
    let guesses = guesses.iter().filter(|guess| guess.group == name);
    lines.extend(guesses.map(|guess| to_confirm(&guess.line, &guess.reason)));
    if items.len() > 1 {
        lines.push("# drop_lowest = 1".to_owned());
    }
    format!("\n{}\n", lines.join("\n"))
}

fn to_confirm(line: &str, reason: &str) -> String {
    format!("{line:<19} # CONFIRM: {reason}")
}
