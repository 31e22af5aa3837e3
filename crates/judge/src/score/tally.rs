//! How the right answers of some tests are spread, which says how far a program gets by guessing.

use std::collections::HashMap;

/// Answers are few if there are at most so many different ones, with so many tests each on average.
const FEW_ANSWERS: usize = 5;
const TESTS_PER_ANSWER: usize = 4;

/// The count of some tests by their answers.
#[derive(Clone, Copy)]
pub(crate) struct Tally {
    /// The number of tests that have the commonest answer, which the best constant passes.
    pub(crate) commonest: usize,
    /// The number of the other tests.
    pub(crate) others: usize,
    different: usize,
}

impl Tally {
    pub(crate) fn of<'a>(answers: impl Iterator<Item = &'a [u8]>) -> Self {
        let mut counts: HashMap<&[u8], usize> = HashMap::new();
        for answer in answers {
            *counts.entry(answer.trim_ascii()).or_default() += 1;
        }
        let commonest = counts.values().copied().fold(0, usize::max);
        Self {
            commonest,
            others: counts.values().sum::<usize>() - commonest,
            different: counts.len(),
        }
    }

    /// Whether the answers are a choice among a few, such as yes and no.
    pub(crate) fn is_choice(self) -> bool {
        (2..=FEW_ANSWERS).contains(&self.different)
            && self.commonest + self.others >= TESTS_PER_ANSWER * self.different
    }
}
