//! Whether a row's numbers are the mean, the highest or some other summary of the students' own.
//! Floats will do, since no grade is worked out here.

use std::collections::HashMap;

use crate::grading::sheet::row::Row;
use crate::grading::sheet::score::approximate;

/// By column, the sorted scores of some students.
pub(super) struct Statistics {
    pub students: usize,
    columns: HashMap<usize, (Vec<f64>, f64)>,
}

/// A number of the row that is in question.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    column: usize,
    pub value: f64,
    /// Rounding it to the digits shown may have changed it by this much.
    slack: f64,
}

#[derive(Clone, Copy)]
pub(super) enum Statistic {
    Mean,
    Sum,
    Median,
    Lowest,
    Highest,
}

impl Figure {
    pub(super) fn new(column: usize, text: &str) -> Option<Self> {
        let fraction = text.rsplit_once(['.', ',']).map_or("", |(_, after)| after);
        let places = fraction.bytes().take_while(u8::is_ascii_digit).count();
        Some(Self {
            column,
            value: approximate(text)?,
            slack: if places > 1 { 0.01 } else { 0.050_001 },
        })
    }
}

impl Statistics {
    pub(super) fn new<'r>(rows: impl Iterator<Item = &'r Row>) -> Self {
        let mut students = 0;
        let mut columns: HashMap<usize, (Vec<f64>, f64)> = HashMap::new();
        for row in rows {
            students += 1;
            for cell in &row.cells {
                if let Some(score) = approximate(&cell.text) {
                    let (scores, sum) = columns.entry(cell.column as usize).or_default();
                    scores.push(score);
                    *sum += score;
                }
            }
        }
        for (scores, _) in columns.values_mut() {
            scores.sort_by(f64::total_cmp);
        }
        Self { students, columns }
    }

    /// Whether `test` holds for each figure that the students have scores for, and there is one.
    fn holds(&self, row: &[Figure], test: impl Fn(Figure, &[f64], f64) -> bool) -> bool {
        let mut compared = row.iter().filter_map(|&figure| {
            let (scores, sum) = self.columns.get(&figure.column)?;
            Some(test(figure, scores, *sum))
        });
        compared.next() == Some(true) && compared.all(|holds| holds)
    }

    /// Whether `row` is that statistic in every column. A mean may count a blank as zero, or not.
    pub(super) fn is(&self, row: &[Figure], statistic: Statistic) -> bool {
        self.holds(row, |figure, scores, sum| {
            let is = |due: f64| (due - figure.value).abs() <= figure.slack;
            let last = scores.len() - 1;
            match statistic {
                Statistic::Mean => is(sum / scores.len() as f64) || is(sum / self.students as f64),
                Statistic::Sum => is(sum),
                Statistic::Median => is((scores[last / 2] + scores[scores.len() / 2]) / 2.0),
                Statistic::Lowest => is(scores[0]),
                Statistic::Highest => is(scores[last]),
            }
        })
    }

    pub(super) fn is_any_statistic(&self, row: &[Figure]) -> bool {
        use Statistic::{Highest, Lowest, Mean, Median, Sum};
        let all = [Mean, Sum, Median, Lowest, Highest];
        all.into_iter().any(|statistic| self.is(row, statistic))
    }

    /// Whether `row` is a mean or a sum, in a way that a student's own scores would hardly be.
    pub(super) fn is_summed_up_by(&self, row: &[Figure]) -> bool {
        let is_telling = row.len() > 1 || row.iter().any(|figure| figure.value % 0.5 != 0.0);
        let is = |statistic| self.is(row, statistic);
        is_telling && (is(Statistic::Mean) || is(Statistic::Sum)) && !is(Statistic::Highest)
    }

    /// Whether no student has more than `row` does, in any column.
    pub(super) fn is_bounded_by(&self, row: &[Figure]) -> bool {
        self.holds(row, |figure, scores, _| {
            scores[scores.len() - 1] <= figure.value
        })
    }
}
