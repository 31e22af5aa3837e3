//! A guess at a policy, made of the sheets' own columns, for a teacher to confirm.

use super::policy::{is_reserved, name_for};
use crate::grading::sheet::{Column, ColumnRole, Phrases, Score, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::number::Number;
use crate::support::text::folded;

const RESITS: Phrases =
    Phrases("rec, recuperacao, reavaliacao, resit, retake, makeup, sub, substitutiva, exame");
const ABSENCES: Phrases = Phrases("faltas, absences, ausencias");

#[derive(Default)]
pub(crate) struct Draft {
    pub files: Vec<String>,
    /// These lines answer the doubts about the sheets.
    pub settings: Vec<String>,
    /// There is at least one.
    pub groups: Vec<DraftGroup>,
    /// These columns are empty, are out of 0, or may be no graded work.
    pub left_out: Vec<String>,
    /// The column that looks like a resit's.
    pub resit: Option<String>,
    /// The column that looks like a count of absences.
    pub absences: Option<String>,
}

#[derive(Default)]
pub(crate) struct DraftGroup {
    pub name: String,
    pub items: Vec<String>,
    /// These are guesses, for the items whose maximum the sheets do not give.
    pub maxima: Vec<(String, Number)>,
    /// This is the highest score in those items.
    pub highest: Option<Number>,
    /// This says by how much some score is above each maximum that the sheets do give.
    pub extra_credit: Vec<(String, Number)>,
    /// Whether a section has no score yet in some item.
    pub has_empty_column: bool,
}

/// A column of scores, in each section that has it.
struct Candidate<'s> {
    name: String,
    columns: Vec<(&'s Sheet, &'s Column)>,
}

impl Draft {
    pub(crate) fn new(sheets: &[Sheet]) -> Result<Self> {
        let mut draft = Self {
            files: sheets.iter().map(|sheet| sheet.file.clone()).collect(),
            settings: sheets[0].options.lines(),
            ..Self::default()
        };
        let all = candidates(sheets);
        let has_scores = all.iter().any(Candidate::has_scores);
        let mut grouped: Vec<(&str, Vec<&Candidate<'_>>)> = Vec::new();
        for candidate in &all {
            let column = candidate.columns[0].1;
            let words = &column.title.name_words;
            let is_another = |key: &str| all.iter().any(|other| other.key() == key);
            let adds_to_another = !column.is_vouched_for && words.beginnings().any(is_another);
            let name = group_name(&column.title.name);
            if ABSENCES.has(words.key()) {
                draft.absences = Some(candidate.name.clone());
            } else if RESITS.has(words.key()) && draft.resit.is_none() && all.len() > 1 {
                draft.resit = Some(candidate.name.clone());
            } else if column.role == ColumnRole::Doubtful
                || adds_to_another
                || candidate.maximum() == Some(Number::ZERO)
                || candidate.has_scores() != has_scores
            {
                draft.left_out.push(candidate.name.clone());
            } else if let Some((_, group)) = grouped
                .iter_mut()
                .find(|(other, _)| folded(other) == folded(name))
            {
                group.push(candidate);
            } else {
                grouped.push((name, vec![candidate]));
            }
        }
        if grouped.is_empty() {
            let fault = Diagnostic::error("no column holds scores");
            return Err(Error::new(ErrorKind::Sheet, [fault]));
        }
        draft.groups = grouped
            .iter()
            .map(|(name, items)| group(name, items))
            .collect();
        Ok(draft)
    }
}

impl Candidate<'_> {
    fn key(&self) -> &str {
        self.columns[0].1.title.key()
    }

    fn has_scores(&self) -> bool {
        self.columns
            .iter()
            .any(|(_, column)| column.content.numbers > 0)
    }

    fn maximum(&self) -> Option<Number> {
        let mut columns = self.columns.iter();
        columns.find_map(|(sheet, column)| sheet.maximum(column.index).ok()?)
    }

    fn highest(&self, maximum: &Number) -> Option<Number> {
        let scores = self.columns.iter().flat_map(|(sheet, column)| {
            let rows = sheet.rows.iter();
            rows.filter_map(|row| sheet.score(row, column.index, maximum).ok())
        });
        scores.filter_map(Score::points).max()
    }
}

fn candidates(sheets: &[Sheet]) -> Vec<Candidate<'_>> {
    let mut all: Vec<Candidate<'_>> = Vec::new();
    for sheet in sheets {
        for column in &sheet.columns {
            let is_item = match column.role {
                ColumnRole::Item | ColumnRole::Doubtful => true,
                ColumnRole::Part { unit } => sheet.columns[unit].role == ColumnRole::Doubtful,
                _ => ABSENCES.has(column.title.key()),
            };
            let has_only_text = column.content.numbers == 0 && column.content.texts > 0;
            if !is_item || has_only_text || column.title.key().is_empty() {
                continue;
            }
            let is_in_other_section = |other: &&mut Candidate<'_>| {
                other.key() == column.title.key()
                    && other.columns.iter().all(|(own, _)| own.file != sheet.file)
            };
            match all.iter_mut().find(is_in_other_section) {
                Some(other) => other.columns.push((sheet, column)),
                None => all.push(Candidate {
                    name: name_for(sheets, sheet, column),
                    columns: vec![(sheet, column)],
                }),
            }
        }
    }
    all
}

fn group(name: &str, items: &[&Candidate<'_>]) -> DraftGroup {
    let mut group = DraftGroup {
        name: name.to_owned(),
        ..DraftGroup::default()
    };
    let unbounded = items.iter().filter(|item| item.maximum().is_none());
    group.highest = unbounded
        .filter_map(|item| item.highest(&Number::int(10)))
        .max();
    for item in items {
        let (sheet, column) = item.columns[0];
        let highest = group.highest.as_ref().map_or(0.0, Number::to_f64);
        let maximum = item.maximum().unwrap_or_else(|| {
            let likely = sheet.likely_maximum(column.index, highest);
            group.maxima.push((item.name.clone(), likely.clone()));
            likely
        });
        if let Some(highest) = item.highest(&maximum)
            && highest > maximum
            && maximum > Number::ZERO
        {
            group
                .extra_credit
                .push((item.name.clone(), &highest - &maximum));
        }
        group.has_empty_column |= item
            .columns
            .iter()
            .any(|(_, column)| column.content.numbers == 0);
        group.items.push(item.name.clone());
    }
    group
}

/// Columns that differ only in their number make a group.
fn group_name(column: &str) -> &str {
    let stem = column.split(char::is_numeric).next().unwrap_or_default();
    let stem = stem.trim_end_matches(|character: char| !character.is_alphabetic());
    if stem.is_empty() || is_reserved(stem) {
        "Items"
    } else {
        stem
    }
}
