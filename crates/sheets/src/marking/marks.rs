//! Scoring one paper.

use support::number::Number;

use super::key::{Question, Version};
use super::letters::Letters;
use super::papers::Paper;

/// What one student's paper earned.
pub struct Marks<'a> {
    pub paper: &'a Paper,
    pub version: &'a Version,
    /// Never below zero.
    pub score: Number,
    pub counts: Counts,
}

/// How many answers were of each kind, on one paper or to one question.
#[derive(Default)]
pub struct Counts {
    pub right: usize,
    pub wrong: usize,
    pub blank: usize,
    /// More than one letter was marked.
    pub double: usize,
}

impl Counts {
    pub(super) fn add(&mut self, question: &Question, answer: Letters) {
        *match answer.count() {
            0 => &mut self.blank,
            1 if question.accepts(answer) => &mut self.right,
            1 => &mut self.wrong,
            _ => &mut self.double,
        } += 1;
    }
}

impl<'a> Marks<'a> {
    /// An annulled question gives its points, and is not counted.
    pub(super) fn new(version: &'a Version, paper: &'a Paper) -> Self {
        let mut score = Number::ZERO;
        let mut counts = Counts::default();
        for (question, &answer) in version.questions.iter().zip(&paper.answers) {
            if question.is_annulled() || question.accepts(answer) {
                score = &score + &question.points;
            } else if answer.count() == 1 {
                score = &score - &question.penalty;
            }
            if !question.is_annulled() {
                counts.add(question, answer);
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
