//! Whether a column belongs among numbered ones, as `HW3` does and `HW Grade` may not.

use super::{Sheet, score};

/// Real items of one class seldom follow each other so closely.
const CLOSE_CORRELATION: f64 = 0.9;
/// With fewer students, chance alone gives that.
const FEWEST_STUDENTS: usize = 4;

impl Sheet {
    /// Those of `columns` with no number in their names, if several others have one.
    pub(crate) fn unnumbered_among(&self, columns: &[usize]) -> Vec<usize> {
        let mut unnumbered = columns.to_vec();
        unnumbered.retain(|&column| !self.columns[column].title.name.contains(char::is_numeric));
        if columns.len() - unnumbered.len() < 2 {
            unnumbered.clear();
        }
        unnumbered
    }

    /// Whether `column` rises and falls with the sum of `items`, as one made of them would.
    pub(crate) fn follows(&self, column: usize, items: &[usize]) -> bool {
        let mut pairs = Vec::new();
        for row in &self.rows {
            let score = |column: usize| score::approximate(row.shown(column));
            let sum: f64 = items.iter().filter_map(|&item| score(item)).sum();
            pairs.extend(score(column).map(|own| [own, sum]));
        }
        let count = pairs.len() as f64;
        let means = [0, 1].map(|side| pairs.iter().map(|pair| pair[side]).sum::<f64>() / count);
        let covariance = |one: usize, other: usize| -> f64 {
            let product = |pair: &[f64; 2]| (pair[one] - means[one]) * (pair[other] - means[other]);
            pairs.iter().map(product).sum()
        };
        let spread = (covariance(0, 0) * covariance(1, 1)).sqrt();
        pairs.len() >= FEWEST_STUDENTS && covariance(0, 1).abs() > CLOSE_CORRELATION * spread
    }
}
