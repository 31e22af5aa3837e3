//! What the students have in a column.

use crate::grading::sheet::row::Row;
use crate::grading::sheet::score::{approximate, is_no_score};

/// A letter grade has no more characters, nor has `ok` or `abs`.
const SHORT_TEXT: usize = 3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Content {
    /// This counts the numbers, percentages and fractions.
    pub numbers: usize,
    /// This counts those of them that are neither a percentage nor a fraction.
    pub plain_numbers: usize,
    pub(in crate::grading::sheet) percentages: usize,
    pub texts: usize,
    pub(super) has_long_text: bool,
    pub(super) lowest: f64,
    pub highest: f64,
}

impl Content {
    /// The content of each of the first `columns`.
    pub(super) fn of_columns(students: &[Row], columns: usize) -> Vec<Self> {
        let mut contents = vec![Self::default(); columns];
        for cell in students.iter().flat_map(|row| &row.cells) {
            contents[cell.column as usize].add(&cell.text);
        }
        contents
    }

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
        self.numbers += 1;
        self.percentages += usize::from(text.ends_with('%'));
        self.plain_numbers += usize::from(number != 0.0 && !text.contains(['%', '/']));
    }

    pub(super) fn is_constant(&self) -> bool {
        self.numbers > 0 && self.texts == 0 && self.lowest == self.highest
    }

    /// A number with six digits is an id, a telephone or a time, and no score.
    pub(super) fn has_long_numbers(&self) -> bool {
        self.numbers > 0 && self.lowest >= 100_000.0
    }
}
