//! Scoring one paper.

use super::key::{Question, Version};
use super::letters::Letters;
use super::papers::Paper;
use crate::support::number::Number;

/// What one student's paper earned.
pub(crate) struct Marks<'a> {
    pub paper: &'a Paper,
    pub version: &'a Version,
    /// Never below zero.
    pub score: Number,
    pub counts: Counts,
}

/// How many answers were of each kind. An annulled question is in none.
#[derive(Default)]
pub(crate) struct Counts {
    pub right: usize,
    pub wrong: usize,
    pub blank: usize,
    /// More than one letter was marked.
    pub double: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mark {
    Right,
    Wrong,
    Blank,
    Double,
    Annulled,
}

impl Mark {
    pub(super) fn of(question: &Question, answer: Letters) -> Self {
        if question.is_annulled() {
            return Self::Annulled;
        }
        match answer.count() {
            0 => Self::Blank,
            1 if question.accepted.overlaps(answer) => Self::Right,
            1 => Self::Wrong,
            _ => Self::Double,
        }
    }
}

impl<'a> Marks<'a> {
    pub(super) fn new(version: &'a Version, paper: &'a Paper) -> Self {
        let mut score = Number::ZERO;
        let mut counts = Counts::default();
        for (question, &answer) in version.questions.iter().zip(&paper.answers) {
            match Mark::of(question, answer) {
                Mark::Right => {
                    counts.right += 1;
                    score = &score + &question.points;
                }
                Mark::Wrong => {
                    counts.wrong += 1;
                    score = &score - &question.penalty;
                }
                Mark::Blank => counts.blank += 1,
                Mark::Double => counts.double += 1,
                Mark::Annulled => score = &score + &question.points,
            }
        }
        Self {
            paper,
            version,
            score: score.max(Number::ZERO),
            counts,
        }
    }
}
