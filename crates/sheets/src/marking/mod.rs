//! Marking multiple-choice answers against a key.
//!
//! `key` reads the right answers and `papers` the students' own. `marks` scores each paper, and
//! `spread` counts how the class answered each question, which may cast doubt on the key.

mod columns;
mod key;
mod letters;
mod marks;
mod papers;
mod spread;
mod versions;

pub use key::{Key, Question};
pub use marks::Marks;
pub(crate) use papers::Paper;
pub use papers::{Answers, Levels, MarkReader};
pub use spread::Spread;

/// A class's papers, marked.
pub struct Marking<'a> {
    pub has_versions: bool,
    pub papers: Vec<Marks<'a>>,
    /// By version, and within that in order.
    pub questions: Vec<Spread<'a>>,
}

impl<'a> Marking<'a> {
    pub fn new(key: &'a Key, papers: &'a [Paper]) -> Self {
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
