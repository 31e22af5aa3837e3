//! Columns that are worked out from others, and so must not count beside them.

use std::collections::HashSet;

use super::roles::ColumnRole;
use crate::grading::sheet::Sheet;
use crate::grading::sheet::score::approximate;
use crate::grading::sheet::title::Phrases;
use crate::support::text::{first_few, quote};

/// These whole titles are never a piece of work beside others.
const TOTALS: Phrases = Phrases(
    "total, subtotal, total geral, grand total, course total, sum, soma, mean, average, media, \
     media final, nota final, resultado",
);
/// A title that begins or ends so may be a total's.
const TOTAL_WORDS: Phrases =
    Phrases("total, sum, soma, mean, average, avg, media, overall, final score, final grade");

/// A mean may be shown with one decimal, and a sum with two.
const MEAN_ROUNDING: f64 = 0.051;
const SUM_ROUNDING: f64 = 0.011;
/// So many students are evidence enough.
const SAMPLE: usize = 60;
/// No total is looked for among more columns than this on each side.
const REACH: usize = 40;
/// What holds for so many different totals is no coincidence.
const SURE_SUPPORT: usize = 3;

/// Settles each open column that is a total, or may be one.
pub(super) fn find(sheet: &mut Sheet) {
    let is_item = |&index: &usize| sheet.columns[index].role == ColumnRole::Item;
    let mut items: Vec<usize> = (0..sheet.columns.len()).filter(is_item).collect();
    if items.len() == 1 {
        return;
    }
    let step = sheet.rows.len().div_ceil(SAMPLE);
    let sample = |column: usize| {
        let rows = sheet.rows.iter().step_by(step);
        rows.map(|row| approximate(row.shown(column))).collect()
    };
    let sample = Sample((0..sheet.columns.len()).map(sample).collect());

    for index in sheet.open_columns() {
        let title = &sheet.columns[index].title;
        let words = &title.name_words;
        if title.numbered.is_some() {
            continue;
        }
        let is_claimed = TOTAL_WORDS.begins(words) || TOTAL_WORDS.ends(words);
        let (role, evidence) = match sample.formula(index, &items) {
            Some((operation, parts, support)) if is_claimed || support > 1 => {
                let name = |&part: &usize| quote(&sheet.columns[part].title.name);
                let names = first_few(&Vec::from_iter(parts.iter().map(name)));
                let evidence = format!("it is the {operation} of {names}");
                if is_claimed || support >= SURE_SUPPORT && parts[0] < index {
                    (ColumnRole::Total, evidence)
                } else {
                    (ColumnRole::Doubtful, evidence + ", perhaps by chance")
                }
            }
            _ if TOTALS.has(words.key()) => (ColumnRole::Total, "its title".to_owned()),
            _ if is_claimed => {
                let evidence = "it is titled as a total, but no columns add up to it";
                (ColumnRole::Doubtful, evidence.to_owned())
            }
            _ => continue,
        };
        sheet.columns[index].settle(role, evidence);
        items.retain(|&item| item != index);
    }
}

/// Some students' numbers, by column. A blank is `None`.
struct Sample(Vec<Vec<Option<f64>>>);

impl Sample {
    /// Whether `total` is the sum or the mean of `items` that stand side by side. It gives the
    /// operation, those items, and how many different totals bear it out.
    fn formula<'i>(
        &self,
        total: usize,
        items: &'i [usize],
    ) -> Option<(&'static str, &'i [usize], usize)> {
        let before = &items[..items.partition_point(|&item| item < total)];
        let before = &before[before.len().saturating_sub(REACH)..];
        let after = &items[items.partition_point(|&item| item <= total)..];
        let ends = (2..=before.len()).rev();
        let runs = ends.flat_map(|end| (0..end - 1).map(move |start| &before[start..end]));
        let mut runs = runs.chain((2..=after.len().min(REACH)).map(|end| &after[..end]));
        runs.find_map(|parts| {
            let is_sum = |total: f64, sum: f64, _| (sum - total).abs() <= SUM_ROUNDING;
            let is_mean = |total: f64, sum: f64, filled: usize| {
                let counts = [filled, parts.len()].into_iter();
                counts
                    .map(|count| sum / count as f64)
                    .any(|mean| (mean - total).abs() <= MEAN_ROUNDING)
            };
            let as_sum = self
                .support(total, parts, is_sum)
                .map(|support| ("sum", parts, support));
            as_sum.or_else(|| Some(("mean", parts, self.support(total, parts, is_mean)?)))
        })
    }

    /// How many different totals are no copy of one part, if `holds` for all and some are none.
    fn support(
        &self,
        total: usize,
        parts: &[usize],
        holds: impl Fn(f64, f64, usize) -> bool,
    ) -> Option<usize> {
        let mut totals = HashSet::new();
        for (row, &shown) in self.0[total].iter().enumerate() {
            let Some(shown) = shown else { continue };
            let scores = || parts.iter().filter_map(|&part| self.0[part][row]);
            if !holds(shown, scores().sum(), scores().count()) {
                return None;
            }
            if scores().all(|score| score != shown) {
                totals.insert(shown.to_bits());
            }
        }
        Some(totals.len()).filter(|&support| support > 0)
    }
}
