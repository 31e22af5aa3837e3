//! Where a row stands among the students.

use super::Finding;
use super::label::Meaning;
use super::statistics::{Figure, Statistics};
use crate::grading::sheet::account::RowRole;

/// What the students around a row tell about it.
pub(super) struct Surroundings<'s> {
    pub class: &'s Statistics,
    /// Of the students right above the row, and of those right below it.
    pub beside: Vec<&'s Statistics>,
    pub is_above_all: bool,
    pub is_below_all: bool,
    pub is_between_students: bool,
}

impl Surroundings<'_> {
    fn groups(&self) -> impl Iterator<Item = &Statistics> {
        self.beside.iter().copied().chain([self.class])
    }

    pub(super) fn agrees(&self, figures: &[Figure], meaning: Meaning) -> bool {
        self.groups().any(|group| group.agrees(figures, meaning))
    }

    pub(super) fn is_surely_summary(&self, figures: &[Figure]) -> bool {
        self.groups()
            .any(|group| group.is_surely_summed_up_by(figures))
    }

    /// Of a label with nothing beside it.
    pub(super) fn aside(&self) -> Finding {
        let role = if self.is_below_all {
            RowRole::Note
        } else {
            RowRole::Section
        };
        (role, "it has a label, and no scores")
    }
}
