//! What the students have in each column. Floats will do, since no grade is worked out here.

use crate::sheet::Sheet;
use crate::sheet::row::Row;
use crate::sheet::score::{approximate, is_no_score};

/// A mean may be shown with one decimal.
pub(super) const ROUNDING: f64 = 0.051;
/// A letter grade has no more characters, nor has `ok` or `abs`.
const SHORT_TEXT: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct Content {
    /// This counts the numbers, percentages and fractions.
    pub numbers: usize,
    /// This counts those of them that are neither a percentage, a fraction nor 0.
    pub plain_numbers: usize,
    pub percentages: usize,
    pub texts: usize,
    pub(super) has_long_text: bool,
    pub(super) lowest: f64,
    pub highest: f64,
    sum: f64,
}

/// How the numbers of one row compare with the students'. Each holds in every column that both
/// have.
#[derive(Default)]
pub(super) struct Comparison {
    pub numbers: Vec<f64>,
    pub is_mean_or_sum: bool,
    pub is_lowest: bool,
    pub is_highest: bool,
    pub is_unbeaten: bool,
}

impl Comparison {
    /// Whether the row is a mean or a sum, in a way that a student's own scores would hardly be.
    pub(super) fn is_summary(&self) -> bool {
        let is_telling = self.numbers.len() > 1 || self.is_uneven();
        is_telling && self.is_mean_or_sum && !self.is_highest
    }

    /// Whether a number is finer than the half points that teachers give.
    pub(super) fn is_uneven(&self) -> bool {
        self.numbers.iter().any(|one| one % 0.5 != 0.0)
    }
}

/// The content of each column, for some students.
pub(super) struct Contents {
    pub columns: Vec<Content>,
    students: usize,
}

impl Contents {
    pub(super) fn new<'r>(sheet: &Sheet, rows: impl Iterator<Item = &'r Row>) -> Self {
        let mut columns = vec![Content::default(); sheet.columns.len()];
        let mut students = 0;
        for cell in rows.inspect(|_| students += 1).flat_map(|row| &row.cells) {
            columns[cell.column as usize].add(&cell.text);
        }
        Self { columns, students }
    }

    pub(super) fn compare(&self, sheet: &Sheet, row: &Row) -> Comparison {
        let pair =
            |(column, text): (usize, &str)| Some((approximate(text)?, &self.columns[column]));
        let pairs = sheet.values(row).filter_map(pair);
        let pairs: Vec<(f64, &Content)> = pairs.filter(|(_, class)| class.numbers > 0).collect();
        let all = |test: &dyn Fn(f64, &Content) -> bool| {
            !pairs.is_empty() && pairs.iter().all(|&(own, class)| test(own, class))
        };
        // A mean may count a blank as zero, or leave it out.
        let is_sum_over = |count: fn(usize, usize) -> usize| {
            all(&|own, class| {
                (class.sum / count(class.numbers, self.students) as f64 - own).abs() < ROUNDING
            })
        };
        Comparison {
            numbers: pairs.iter().map(|&(own, _)| own).collect(),
            is_mean_or_sum: is_sum_over(usize::min)
                || is_sum_over(usize::max)
                || is_sum_over(|_, _| 1),
            is_lowest: all(&|own, class| own == class.lowest),
            is_highest: all(&|own, class| own == class.highest),
            is_unbeaten: all(&|own, class| own >= class.highest),
        }
    }
}

impl Content {
    fn add(&mut self, text: &str) {
        let Some(number) = approximate(text) else {
            if !is_no_score(text) {
                self.texts += 1;
                self.has_long_text |= text.chars().count() > SHORT_TEXT;
            }
            return;
        };
        if self.numbers == 0 || number < self.lowest {
            self.lowest = number;
        }
        self.highest = self.highest.max(number);
        self.sum += number;
        self.numbers += 1;
        self.percentages += usize::from(text.ends_with('%'));
        self.plain_numbers += usize::from(number != 0.0 && !text.contains(['%', '/']));
    }
}
