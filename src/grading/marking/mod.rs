//! Marking multiple-choice answers against a key.
//!
//! `key` reads the right answers and `papers` the students' own. `marks` scores each paper, and
//! `spread` counts how the class answered each question, which may cast doubt on the key.

mod columns;
mod key;
mod letters;
mod marks;
mod optical_mark;
mod papers;
mod spread;

pub(crate) use key::{Key, Question};
pub(crate) use marks::Marks;
pub(crate) use optical_mark::DEFAULT_THRESHOLD;
pub(crate) use papers::{Paper, Papers};
pub(crate) use spread::Spread;

use crate::support::number::Number;

/// A class's papers, marked.
pub(crate) struct Marking<'a> {
    /// What a perfect paper scores.
    pub total: Number,
    pub papers: Vec<Marks<'a>>,
    pub questions: Vec<Spread<'a>>,
}

impl<'a> Marking<'a> {
    pub(crate) fn new(key: &'a Key, papers: &'a [Paper]) -> Self {
        let papers: Vec<Marks<'_>> = papers.iter().map(|paper| Marks::new(key, paper)).collect();
        let mut questions = Vec::new();
        for (position, question) in key.questions.iter().enumerate() {
            questions.push(Spread::new(question, position, &papers));
        }
        Self {
            total: key.total(),
            papers,
            questions,
        }
    }
}
