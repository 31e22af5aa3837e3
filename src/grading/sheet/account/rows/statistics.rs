//! Whether a row's numbers are the mean, the highest or some other summary of the students' own.
//! Floats will do, since this is only evidence: no grade is worked out here.

use std::collections::HashMap;

use super::label::Meaning;
use crate::grading::sheet::row::Row;
use crate::grading::sheet::score::approximate;

/// The figures of some students, by column.
pub(super) struct Statistics {
    pub students: usize,
    columns: HashMap<usize, Figures>,
}

#[derive(Default)]
struct Figures {
    /// Sorted.
    scores: Vec<f64>,
    sum: f64,
    sum_of_squares: f64,
}

/// A number of the row that is in question.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub column: usize,
    pub value: f64,
    /// How much rounding or cutting it to the digits shown may have changed it.
    pub slack: f64,
}

impl Figure {
    pub(super) fn new(column: usize, text: &str) -> Option<Self> {
        let fraction = text.rsplit_once(['.', ',']).map_or("", |(_, after)| after);
        let places = fraction.bytes().take_while(u8::is_ascii_digit).count();
        let slack = match places {
            0 => 0.5,
            places => 0.1_f64.powi(places.min(9) as i32),
        };
        Some(Self {
            column,
            value: approximate(text)?,
            slack: slack + 1e-9,
        })
    }
}

/// Maxima mostly are, and the best scores of a class seldom.
pub(super) fn are_round(figures: &[Figure]) -> bool {
    figures.iter().all(|figure| figure.value % 5.0 == 0.0)
}

impl Statistics {
    pub(super) fn new<'r>(students: impl Iterator<Item = &'r Row>) -> Self {
        let mut statistics = Self {
            students: 0,
            columns: HashMap::new(),
        };
        for row in students {
            statistics.students += 1;
            for cell in &row.cells {
                if let Some(score) = approximate(&cell.text) {
                    let figures = statistics.columns.entry(cell.column as usize).or_default();
                    figures.scores.push(score);
                    figures.sum += score;
                    figures.sum_of_squares += score * score;
                }
            }
        }
        for figures in statistics.columns.values_mut() {
            figures.scores.sort_by(f64::total_cmp);
        }
        statistics
    }

    /// Each of `row` that the students have numbers for, with those numbers.
    fn compared<'s>(&'s self, row: &'s [Figure]) -> impl Iterator<Item = (Figure, &'s Figures)> {
        row.iter()
            .filter_map(|&figure| Some((figure, self.columns.get(&figure.column)?)))
    }

    /// Whether `row` is that summary of these students, in every column.
    pub(super) fn agrees(&self, row: &[Figure], meaning: Meaning) -> bool {
        let agrees = |(figure, figures): (Figure, &Figures)| {
            let slack = match meaning {
                Meaning::Mean | Meaning::Median | Meaning::Deviation => figure.slack,
                _ => 1e-6,
            };
            let values = figures.summaries(meaning, self.students);
            values.iter().any(|due| (due - figure.value).abs() <= slack)
        };
        self.compared(row).next().is_some() && self.compared(row).all(agrees)
    }

    /// Whether `row` is a mean or a sum, beyond what chance would give a student.
    pub(super) fn is_surely_summed_up_by(&self, row: &[Figure]) -> bool {
        const FINEST_ROUNDING: f64 = 0.05;
        let strict = |figure: &Figure| Figure {
            slack: figure.slack.min(FINEST_ROUNDING),
            ..*figure
        };
        let row: Vec<Figure> = row.iter().map(strict).collect();
        let is_one = |meaning| self.agrees(&row, meaning);
        self.students > 1
            && (is_one(Meaning::Mean) || is_one(Meaning::Sum))
            && !is_one(Meaning::Highest)
    }

    /// Whether no student has more than `row` does, in any column.
    pub(super) fn is_bounded_by(&self, row: &[Figure]) -> bool {
        let mut pairs = self.compared(row);
        pairs.all(|(figure, figures)| figures.highest() <= figure.value)
    }
}

impl Figures {
    fn highest(&self) -> f64 {
        self.scores[self.scores.len() - 1]
    }

    /// What a spreadsheet may give for it, since some count a blank as zero and some leave it out.
    fn summaries(&self, meaning: Meaning, students: usize) -> Vec<f64> {
        let scores = &self.scores;
        let count = scores.len() as f64;
        let spread = self.sum_of_squares - self.sum * self.sum / count;
        match meaning {
            Meaning::Mean => vec![self.sum / count, self.sum / students as f64],
            Meaning::Median => {
                vec![(scores[(scores.len() - 1) / 2] + scores[scores.len() / 2]) / 2.0]
            }
            Meaning::Deviation => vec![(spread / count).sqrt(), (spread / (count - 1.0)).sqrt()],
            Meaning::Lowest => vec![scores[0]],
            Meaning::Highest | Meaning::Max => vec![self.highest()],
            Meaning::Count => vec![count],
            Meaning::Sum => vec![self.sum],
            Meaning::Setting | Meaning::Key | Meaning::Points | Meaning::Section => Vec::new(),
        }
    }
}
