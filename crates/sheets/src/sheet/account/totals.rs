//! Columns that are worked out from others, and so must not count beside them.

use std::collections::HashSet;

use support::text::{first_few, quote};

use super::content::ROUNDING;
use super::roles::ColumnRole::{self, Doubtful, Total};
use crate::sheet::Sheet;
use crate::sheet::score::approximate;
use crate::sheet::title::Phrases;

/// These whole titles are never a piece of work beside others.
const TOTALS: Phrases = Phrases(
    "total, subtotal, total geral, grand total, course total, sum, soma, mean, average, media, \
     media final, nota final, resultado",
);
/// A title that begins or ends so may be a total's.
const TOTAL_WORDS: Phrases =
    Phrases("total, sum, soma, mean, average, avg, media, overall, final score, final grade");

/// So many students are evidence enough.
const SAMPLE: usize = 60;
/// No total is looked for among more columns than this.
const REACH: usize = 30;
/// With a title that claims nothing, it takes so many different totals to show one.
const SURE_SUPPORT: usize = 3;

/// Settles each open column that is a total, or may be one.
pub(super) fn find(sheet: &mut Sheet) {
    let mut items: Vec<usize> = sheet.with_role(ColumnRole::Item).collect();
    if items.len() == 1 {
        return;
    }
    for index in sheet.open_columns() {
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
        let (role, evidence) =
            match parts.map(|parts| first_few(&Vec::from_iter(parts.iter().map(name)))) {
                Some(names) => (Total, format!("it is the sum or the mean of {names}")),
                None if TOTALS.has(words.key()) => (Total, "its title".to_owned()),
                None if is_claimed => (Doubtful, "it is titled as a total".to_owned()),
                None => continue,
            };
        sheet.columns[index].settle(role, evidence);
        items.retain(|&item| item != index);
    }
}

/// If `total` is always the sum or always the mean of `parts`, how many of its numbers bear that
/// out: those that differ, and are no copy of a part.
fn support(sheet: &Sheet, total: usize, parts: &[usize]) -> Option<usize> {
    let mut totals = HashSet::new();
    let (mut is_sum, mut is_mean) = (true, true);
    for row in sheet.rows.iter().step_by(sheet.rows.len().div_ceil(SAMPLE)) {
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
