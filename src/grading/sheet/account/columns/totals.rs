//! Columns that are worked out from others, and so must not count beside them.

use super::formulas::{Formula, Operation, Sample};
use super::{SURE_SUPPORT, Table};
use crate::grading::sheet::account::{Column, ColumnRole};
use crate::grading::sheet::row::Row;
use crate::grading::sheet::title::{Display, Phrases, Title, Words};
use crate::support::text::first_few;

/// Titles that begin or end so claim to be totals.
const TOTALS: Phrases = Phrases(
    "total, totals, subtotal, sum, soma, mean, average, avg, media, resultado, overall, \
     final score, final grade, final points, nota final, current score, current grade, \
     current points, final percentage, mf, nf",
);
/// Whole titles that are never a piece of work.
const PLAIN_TOTALS: Phrases = Phrases(
    "total, total geral, grand total, course total, total do curso, category total, \
     total da categoria, weighted total, total score, total points, total de pontos, media final, \
     media geral, media parcial, overall grade, percentage, porcentagem",
);
const MEANS: Phrases = Phrases("mean, average, avg, media, resultado, mf");
/// What ends the totals of Canvas and Brightspace.
const PLATFORM_TOTALS: Phrases = Phrases(
    "current score, current grade, current points, unposted final score, unposted final grade, \
     subtotal numerator, subtotal denominator, final grade numerator, final grade denominator, \
     grade scheme symbol",
);
const CANVAS_TOTALS: Phrases = Phrases("final score, final grade, final points");

impl Table<'_> {
    /// Finds the totals that an export marks as such.
    pub(super) fn find_platform_totals(&mut self, maxima: &[Row]) {
        let ends = |column: &Column, phrases: Phrases| phrases.ends(&column.title.words);
        let has_platform_totals = self
            .columns
            .iter()
            .any(|column| ends(column, PLATFORM_TOTALS));
        for column in self.columns.iter_mut().filter(|column| column.is_open()) {
            let title = &column.title;
            // Canvas writes `(read only)` for the maximum of each.
            let is_read_only = maxima.iter().any(|row| {
                let maximum = row.text(column.index);
                maximum.starts_with('(') && !maximum.contains(char::is_numeric)
            });
            // Moodle gives an activity a kind, and a category's total none.
            let is_moodles = title.decoration.display == Some(Display::Points)
                && !title.has_kind()
                && title.text.ends_with(')')
                && (Phrases("total").ends(&title.name_words)
                    || Phrases("total").begins(&title.name_words));
            if is_read_only
                || is_moodles
                || title.decoration.is_calculated
                || ends(column, PLATFORM_TOTALS)
                || (has_platform_totals && ends(column, CANVAS_TOTALS))
            {
                column.settle(ColumnRole::Total, "the export marks it as a total");
            }
        }
    }

    pub(super) fn find_totals(&mut self, sample: &Sample) {
        // Where an export marks its totals, the rest of its decorated titles are items.
        let marks_totals = self
            .columns
            .iter()
            .any(|column| column.role == ColumnRole::Total);
        let is_claimed: Vec<bool> = self
            .columns
            .iter()
            .map(|Column { title, .. }| {
                claims_total(title) && !(marks_totals && title.text != title.name)
            })
            .collect();
        let items = self
            .columns
            .iter()
            .filter(|column| column.role == ColumnRole::Item);
        let is_alone = items.clone().count() == 1;
        let mut items: Vec<usize> = items
            .map(|column| column.index)
            .filter(|&item| !is_claimed[item])
            .collect();
        // What claims to be a total is weighed last, once its parts are known.
        let mut open = self.open();
        open.sort_by_key(|&column| is_claimed[column]);
        for index in open {
            let title = &self.columns[index].title;
            let is_claimed = is_claimed[index];
            if title.has_kind() || is_alone || (!is_claimed && self.is_in_series(index)) {
                continue;
            }
            let kin = self.kin(index, &items);
            let formula = sample.formula(index, &items, &kin);
            let key = title.name_words.key();
            let is_whole = TOTALS.has(key);
            let (role, evidence) = match formula {
                Some(formula) if is_claimed || formula.support >= SURE_SUPPORT => {
                    (ColumnRole::Total, self.describe(&formula))
                }
                Some(formula) if formula.support > 1 && formula.parts[0] < index => {
                    let evidence = format!("{}, perhaps by chance", self.describe(&formula));
                    (ColumnRole::Doubtful, evidence)
                }
                _ if !is_claimed => continue,
                _ if PLAIN_TOTALS.has(key) || (is_whole && self.contents[index].highest == 0.0) => {
                    (ColumnRole::Total, "its title".to_owned())
                }
                _ if MEANS.has(key) && sample.is_amid(index, &items) => {
                    let evidence = "its title, and it is always amid the scores";
                    (ColumnRole::Total, evidence.to_owned())
                }
                // `EP1 Soma` has nothing to be the total of.
                _ if self.is_in_series(index) && kin.is_empty() => continue,
                _ => {
                    let evidence = "it is titled as a total, but no columns add up to it";
                    (ColumnRole::Doubtful, evidence.to_owned())
                }
            };
            self.columns[index].settle(role, evidence);
            items.retain(|&item| item != index);
        }
    }

    /// The items whose names begin like the rest of a total's: `Lab 1` for `Labs total`.
    fn kin(&self, total: usize, items: &[usize]) -> Vec<usize> {
        let words = self.columns[total].title.name_words.each();
        let is_filler =
            |word: &&str| TOTALS.has(word) || Phrases("de, do, dos, da, das, of").has(word);
        let stem: Vec<&str> = words.filter(|word| !is_filler(word)).collect();
        let stem = Words::new(stem.join(" ").trim_end_matches('s'));
        let length = stem.each().count();
        let is_kin = |&item: &usize| {
            let words = self.columns[item].title.name_words.each();
            item != total && length > 0 && words.take(length).eq(stem.each())
        };
        items.iter().copied().filter(is_kin).collect()
    }

    fn describe(&self, formula: &Formula) -> String {
        let operation = match formula.operation {
            Operation::Sum => "the sum",
            Operation::Mean => "the mean",
            Operation::Weighted => "a weighted sum",
        };
        let names: Vec<String> = formula.parts.iter().map(|&part| self.name(part)).collect();
        format!("it is {operation} of {}", first_few(&names))
    }
}

fn claims_total(title: &Title) -> bool {
    let words = &title.name_words;
    !title.has_kind()
        && (TOTALS.begins(words) || TOTALS.ends(words) || PLAIN_TOTALS.has(words.key()))
}
