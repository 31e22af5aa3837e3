//! A guess at a policy's groups, made of the sheets' own columns, for a teacher to start from.

use std::collections::HashMap;

use support::diagnostic::Diagnostic;
use support::error::Result;
use support::number::Number;
use support::text::folded;

use super::policy::{is_reserved, name_for};
use crate::sheet::{Column, ColumnRole, Phrases, Sheet, require_none};

const RESITS: Phrases =
    Phrases("rec, recuperacao, reavaliacao, resit, retake, makeup, sub, substitutiva, exame");
const ABSENCES: Phrases = Phrases("faltas, absences, ausencias");

#[derive(Default)]
pub struct Draft {
    /// Each has a name and its items, and there is at least one.
    pub groups: Vec<(String, Vec<String>)>,
    /// These columns are empty, are out of 0, or may be no graded work.
    pub left_out: Vec<String>,
    /// The column that looks like a resit's.
    pub resit: Option<String>,
    /// The column that looks like a count of absences.
    pub absences: Option<String>,
}

impl Draft {
    pub fn new(sheets: &[Sheet]) -> Result<Self> {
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
                || sheet.maximum(column.index).ok() == Some(Some(Number::ZERO));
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
