//! A guess at a policy, made of the sheets' own columns, for a teacher to start from.

use super::policy::is_reserved;
use crate::grading::sheet::{Column, ColumnRole, Maximum, Pattern, Score, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::number::Number;
use crate::support::text::folded;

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

pub(crate) struct Draft {
    pub files: Vec<String>,
    /// At least one.
    pub groups: Vec<DraftGroup>,
    /// The column that looks like a resit's.
    pub resit: Option<String>,
    /// The column that looks like a count of absences.
    pub absences: Option<String>,
}

pub(crate) struct DraftGroup {
    pub name: String,
    pub items: Vec<String>,
    /// The highest score in the items for which the sheet gives no maximum, if there are any.
    pub highest_unbounded: Option<Number>,
}

impl DraftGroup {
    /// A guess at what the items with no maximum are out of.
    pub(crate) fn likely_max(&self) -> i64 {
        let highest = self.highest_unbounded.clone().unwrap_or(Number::ZERO);
        let mut usual = [10, 20, 25, 30, 40, 50].into_iter();
        usual
            .find(|&max| Number::int(max) >= highest)
            .unwrap_or(100)
    }
}

/// A column that holds scores.
struct Candidate {
    name: String,
    /// Its highest score, unless the sheet gives its maximum.
    highest_unbounded: Option<Number>,
}

impl Draft {
    pub(crate) fn new(sheets: &[Sheet]) -> Result<Self> {
        let mut candidates = Vec::new();
        for sheet in sheets {
            let columns = sheet.columns.iter();
            candidates.extend(columns.filter_map(|column| candidate(sheets, sheet, column)));
        }
        let resit = take_titled(&mut candidates, &RESITS);
        let absences = take_titled(&mut candidates, &ABSENCES);
        if candidates.is_empty() {
            let fault = Diagnostic::error("no column holds scores");
            return Err(Error::new(ErrorKind::Sheet, [fault]));
        }
        Ok(Self {
            files: sheets.iter().map(|sheet| sheet.file.clone()).collect(),
            groups: grouped(candidates),
            resit,
            absences,
        })
    }
}

fn candidate(sheets: &[Sheet], sheet: &Sheet, column: &Column) -> Option<Candidate> {
    let is_absences = ABSENCES.contains(&column.title.words.key());
    if column.role != ColumnRole::Item && !is_absences {
        return None;
    }
    let mut highest = None;
    let mut has_text = false;
    for row in &sheet.rows {
        match sheet.score(row, column.index, &Number::int(10)) {
            Ok(Score::Points(points)) => highest = highest.max(Some(points)),
            Ok(Score::Blank | Score::Excused) => {}
            Err(_) => has_text = true,
        }
    }
    if has_text && highest.is_none() {
        return None;
    }
    let highest_unbounded = match sheet.maximum(column.index) {
        Ok(Maximum::Stated(_)) => None,
        _ => Some(highest.unwrap_or(Number::ZERO)),
    };
    Some(Candidate {
        name: shortest_name(sheets, column).to_owned(),
        highest_unbounded,
    })
}

/// The column's title with no decoration, if that finds no other column.
fn shortest_name<'c>(sheets: &[Sheet], column: &'c Column) -> &'c str {
    let columns = sheets.iter().flat_map(|sheet| &sheet.columns);
    let titles = columns
        .filter(|other| !matches!(other.role, ColumnRole::Twin { .. }))
        .map(|other| (other, &other.title));
    match Pattern::new(&column.title.name).best(titles) {
        Some((_, best)) if best.len() == 1 && std::ptr::eq(best[0], column) => &column.title.name,
        _ => &column.title.text,
    }
}

/// Removes the first candidate with one of these folded titles, and gives its name.
fn take_titled(candidates: &mut Vec<Candidate>, titles: &[&str]) -> Option<String> {
    let is_titled = |candidate: &Candidate| titles.contains(&folded(&candidate.name).as_str());
    let position = candidates.iter().position(is_titled)?;
    Some(candidates.remove(position).name)
}

/// Columns that differ only in their number make a group.
fn grouped(candidates: Vec<Candidate>) -> Vec<DraftGroup> {
    let mut groups: Vec<DraftGroup> = Vec::new();
    for candidate in candidates {
        let name = group_name(&candidate.name);
        match groups
            .iter_mut()
            .find(|group| folded(&group.name) == folded(name))
        {
            Some(group) => {
                group.items.push(candidate.name);
                let highest = group.highest_unbounded.take();
                group.highest_unbounded = highest.max(candidate.highest_unbounded);
            }
            None => groups.push(DraftGroup {
                name: name.to_owned(),
                items: vec![candidate.name],
                highest_unbounded: candidate.highest_unbounded,
            }),
        }
    }
    groups
}

fn group_name(column: &str) -> &str {
    let stem = column.trim_end_matches(|character: char| !character.is_alphabetic());
    if stem.is_empty() || is_reserved(stem) {
        "Items"
    } else {
        stem
    }
}
