//! Whether a column is worked out from others. Floats will do, since this is only evidence.

use std::collections::HashSet;

use crate::grading::sheet::row::Row;
use crate::grading::sheet::score::approximate;

/// A mean may be shown with one decimal, and a sum with two.
const MEAN_ROUNDING: f64 = 0.051;
const SUM_ROUNDING: f64 = 0.011;
/// Of a weighted sum, as shares of the highest total.
const LARGEST_ERROR: f64 = 0.01;
const SMALLEST_PART: f64 = 0.02;
const FITTING_ROUNDS: usize = 400;

/// So many students are evidence enough.
const SAMPLE: usize = 60;
/// No total is looked for among more columns than this on each side.
const REACH: usize = 40;

/// Some students' numbers, by column. A blank is `None`.
pub(super) struct Sample(Vec<Vec<Option<f64>>>);

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Sum,
    Mean,
    Weighted,
}

pub(super) struct Formula {
    pub operation: Operation,
    pub parts: Vec<usize>,
    /// How many different totals bear it out.
    pub support: usize,
}

impl Sample {
    pub(super) fn new(students: &[Row], columns: usize) -> Self {
        let step = students.len().div_ceil(SAMPLE).max(1);
        let column = |column: usize| {
            let rows = students.iter().step_by(step);
            rows.map(|row| approximate(row.shown(column))).collect()
        };
        Self((0..columns).map(column).collect())
    }

    /// How `total` comes of the `items` nearest to it, or of all the `kin` of its name.
    pub(super) fn formula(&self, total: usize, items: &[usize], kin: &[usize]) -> Option<Formula> {
        let before = &items[..items.partition_point(|&item| item < total)];
        let before = &before[before.len().saturating_sub(REACH)..];
        let after = &items[items.partition_point(|&item| item <= total)..];
        let after = &after[..after.len().min(REACH)];

        let mut candidates = vec![kin];
        for end in (2..=before.len()).rev() {
            candidates.extend((0..end - 1).map(|start| &before[start..end]));
        }
        candidates.extend((2..=after.len()).map(|end| &after[..end]));
        for parts in candidates.into_iter().filter(|parts| parts.len() > 1) {
            for operation in [Operation::Sum, Operation::Mean] {
                if self.holds(total, operation, parts) {
                    return self.supported(total, operation, parts.to_vec());
                }
            }
        }
        let parts = self.weighted_parts(total, before)?;
        let mut formula = self.supported(total, Operation::Weighted, parts)?;
        // Some weights fit any totals, as long as there are no more of those than of weights.
        formula.support = formula.support.saturating_sub(before.len());
        Some(formula)
    }

    fn holds(&self, total: usize, operation: Operation, parts: &[usize]) -> bool {
        let mut totals = self.0[total].iter().enumerate();
        totals.all(|(row, &shown)| {
            let Some(shown) = shown else { return true };
            let scores = || parts.iter().filter_map(|&part| self.0[part][row]);
            let sum: f64 = scores().sum();
            let is_mean_of = |count: usize| (sum / count as f64 - shown).abs() <= MEAN_ROUNDING;
            match operation {
                Operation::Sum => (sum - shown).abs() <= SUM_ROUNDING,
                _ => is_mean_of(parts.len()) || is_mean_of(scores().count()),
            }
        })
    }

    /// `None` if no row tells the total from a copy of one part.
    fn supported(&self, total: usize, operation: Operation, parts: Vec<usize>) -> Option<Formula> {
        let mut totals = HashSet::new();
        for (row, &shown) in self.0[total].iter().enumerate() {
            if let Some(shown) = shown
                && parts.iter().all(|&part| self.0[part][row] != Some(shown))
            {
                totals.insert(shown.to_bits());
            }
        }
        (!totals.is_empty()).then_some(Formula {
            operation,
            parts,
            support: totals.len(),
        })
    }

    /// The items of which `total` is a sum with positive weights, found by least squares.
    fn weighted_parts(&self, total: usize, items: &[usize]) -> Option<Vec<usize>> {
        const SPARE_ROWS: usize = 2;
        let rows = (0..self.0[total].len()).filter(|&row| self.0[total][row] > Some(0.0));
        let rows: Vec<usize> = rows.collect();
        if items.len() < 2 || rows.len() < items.len() + SPARE_ROWS {
            return None;
        }
        let vector = |column: usize| -> Vec<f64> {
            let scores = rows.iter().map(|&row| self.0[column][row]);
            scores.map(Option::unwrap_or_default).collect()
        };
        let vectors: Vec<Vec<f64>> = items.iter().map(|&item| vector(item)).collect();
        let mut error = vector(total);
        if error.iter().all(|&shown| shown == error[0]) {
            return None;
        }
        let size = error.iter().copied().fold(0.0, f64::max);

        // One weight at a time is set to what is best for it, which soon settles them all.
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut weights = vec![0.0; items.len()];
        for _ in 0..FITTING_ROUNDS {
            for (weight, vector) in weights.iter_mut().zip(&vectors) {
                let change = (dot(&error, vector) / dot(vector, vector).max(1e-9)).max(-*weight);
                *weight += change;
                for (error, score) in error.iter_mut().zip(vector) {
                    *error -= change * score;
                }
            }
        }
        let fits = error
            .iter()
            .all(|error| error.abs() <= LARGEST_ERROR * size);
        let mut parts = Vec::new();
        for ((&item, weight), vector) in items.iter().zip(weights).zip(&vectors) {
            if vector
                .iter()
                .any(|score| weight * score > SMALLEST_PART * size)
            {
                parts.push(item);
            }
        }
        (fits && parts.len() > 1).then_some(parts)
    }

    /// Whether each student's `column` is between their lowest and their highest of `items`, as any
    /// kind of mean is.
    pub(super) fn is_amid(&self, column: usize, items: &[usize]) -> bool {
        let mut values = self.0[column].iter().enumerate();
        values.all(|(row, &value)| {
            let scores = || items.iter().map(|&item| self.0[item][row].unwrap_or(0.0));
            value.is_none_or(|value| {
                scores().any(|score| score <= value + 0.5)
                    && scores().any(|score| score >= value - 0.5)
            })
        })
    }
}
