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
mod versions;

pub(crate) use key::{Key, Question};
pub(crate) use marks::Marks;
pub(crate) use optical_mark::DEFAULT_THRESHOLD;
pub(crate) use papers::{Answers, Paper};
pub(crate) use spread::Spread;

/// A class's papers, marked.
pub(crate) struct Marking<'a> {
    pub has_versions: bool,
    pub papers: Vec<Marks<'a>>,
    /// By version, and within that in order.
    pub questions: Vec<Spread<'a>>,
}

impl<'a> Marking<'a> {
    pub(crate) fn new(key: &'a Key, papers: &'a [Paper]) -> Self {
        let mark = |paper: &'a Paper| Marks::new(&key.versions[paper.version], paper);
        let papers: Vec<Marks<'_>> = papers.iter().map(mark).collect();
        let mut questions = Vec::new();
        for (position, version) in key.versions.iter().enumerate() {
            let has_sat = |marks: &&Marks<'_>| marks.paper.version == position;
            let sat = Vec::from_iter(papers.iter().filter(has_sat));
            let spread = |question| Spread::new(version, question, &sat);
            if !sat.is_empty() {
                questions.extend((0..key.questions()).map(spread));
            }
        }
        Self {
            has_versions: key.has_versions(),
            papers,
            questions,
        }
    }
}
