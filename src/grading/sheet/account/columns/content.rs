//! What the students have in a column, as evidence of what the column is.

use crate::grading::sheet::row::Row;
use crate::grading::sheet::score::{approximate, is_no_score};

/// A number with this many digits is an id, a telephone or a time, and no score.
const LONG_NUMBER: f64 = 100_000.0;
/// A letter grade has no more characters, nor has `ok` or `abs`.
const SHORT_TEXT: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Content {
    pub numbers: usize,
    pub texts: usize,
    pub has_long_text: bool,
    pub lowest: f64,
    pub highest: f64,
    /// How many numbers are one more than the one above them, or start again at 1.
    steps: usize,
    previous: f64,
}

impl Content {
    /// Of each of the first `columns`.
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
        let starts_again = number == 1.0 && self.previous > 1.0;
        self.steps += usize::from(number == self.previous + 1.0 || starts_again);
        self.previous = number;
        self.numbers += 1;
    }

    pub(super) fn is_constant(&self) -> bool {
        self.numbers > 0 && self.texts == 0 && self.lowest == self.highest
    }

    /// Whether it counts 1, 2, 3 down all of so many `students`.
    pub(super) fn counts(&self, students: usize) -> bool {
        self.steps == students && students > 1
    }

    pub(super) fn has_long_numbers(&self) -> bool {
        self.numbers > 0 && self.lowest >= LONG_NUMBER
    }
}
