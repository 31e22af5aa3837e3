//! Marking multiple-choice answers against a key.
//!
//! `key` reads the right answers, and `papers` the students' own, from the `columns` that hold them.
//! Here each paper is scored, and the class's answers to each question are counted, which may cast
//! doubt on the key.

mod columns;
mod key;
mod letters;
mod papers;

use std::collections::BTreeMap;

use key::ExamVersion;
pub use key::{Key, KeyQuestion};
use letters::Letters;
use papers::Paper;
pub use papers::{AnswerFile, Levels, MarkReader};
use support::number::Number;

/// A class's papers, marked.
pub struct Marking<'a> {
    pub has_versions: bool,
    pub papers: Vec<MarkedPaper<'a>>,
    /// How each question was answered, by version and then in order.
    pub questions: Vec<QuestionSpread<'a>>,
}

impl<'a> Marking<'a> {
    pub fn new(key: &'a Key, papers: &'a [Paper]) -> Self {
        let mark = |paper: &'a Paper| MarkedPaper::new(&key.versions[paper.version], paper);
        let papers: Vec<MarkedPaper<'_>> = papers.iter().map(mark).collect();
        let mut questions = Vec::new();
        for (position, version) in key.versions.iter().enumerate() {
            let has_sat = |marks: &&MarkedPaper<'_>| marks.paper.version == position;
            let sat = Vec::from_iter(papers.iter().filter(has_sat));
            let spread = |question| QuestionSpread::new(version, question, &sat);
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

/// What one student's paper earned.
pub struct MarkedPaper<'a> {
    pub paper: &'a Paper,
    pub version: &'a ExamVersion,
    /// The score, which is never below zero.
    pub score: Number,
    pub counts: Counts,
}

/// How many answers were of each kind, on one paper or to one question.
#[derive(Default)]
pub struct Counts {
    pub right: usize,
    pub wrong: usize,
    pub blank: usize,
    /// How many answers had more than one letter marked.
    pub double: usize,
}

impl Counts {
    fn add(&mut self, question: &KeyQuestion, answer: Letters) {
        *match answer.count() {
            0 => &mut self.blank,
            1 if question.accepts(answer) => &mut self.right,
            1 => &mut self.wrong,
            _ => &mut self.double,
        } += 1;
    }
}

impl<'a> MarkedPaper<'a> {
    /// An annulled question gives its points, and is not counted.
    fn new(version: &'a ExamVersion, paper: &'a Paper) -> Self {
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

/// How many of the best students must agree before they are believed over the key.
const FEWEST_BEST: usize = 2;

pub struct QuestionSpread<'a> {
    /// The version's name, which is empty in a key with no sections.
    pub version: &'a str,
    /// How many students sat that version.
    pub students: usize,
    /// The question's number, counted from 1.
    pub number: usize,
    pub question: &'a KeyQuestion,
    pub counts: Counts,
    /// How many chose each letter that anyone chose.
    pub letters: BTreeMap<char, usize>,
    /// The evidence against the key, if the best students mostly miss the question.
    pub doubt: Option<KeyDoubt>,
}

pub struct KeyDoubt {
    /// How many students count as the best.
    pub best: usize,
    /// How many of them were right by the key.
    pub right: usize,
    /// The letter that most of them chose.
    pub favourite: char,
}

impl<'a> QuestionSpread<'a> {
    /// The spread of the question at `position` in `version`, among the `papers` of those who sat it.
    fn new(version: &'a ExamVersion, position: usize, papers: &[&MarkedPaper<'_>]) -> Self {
        let question = &version.questions[position];
        let answers = papers.iter().map(|marks| marks.paper.answers[position]);
        let (counts, letters) = tally(question, answers);
        Self {
            version: &version.name,
            students: papers.len(),
            number: position + 1,
            question,
            counts,
            letters,
            doubt: doubt(question, &best_answers(question, position, papers)),
        }
    }
}

fn tally(
    question: &KeyQuestion,
    answers: impl Iterator<Item = Letters>,
) -> (Counts, BTreeMap<char, usize>) {
    let (mut counts, mut letters) = (Counts::default(), BTreeMap::new());
    for answer in answers {
        counts.add(question, answer);
        if let Some(letter) = answer.only() {
            *letters.entry(letter).or_default() += 1;
        }
    }
    (counts, letters)
}

/// The answers of the best third of the class, and of any who tie with them. They are ranked by the
/// other questions, so that a wrong key does not pick its own judges.
fn best_answers(
    question: &KeyQuestion,
    position: usize,
    papers: &[&MarkedPaper<'_>],
) -> Vec<Letters> {
    let rank = |marks: &&MarkedPaper<'_>| {
        let is_right = question.accepts(marks.paper.answers[position]);
        marks.counts.right - usize::from(is_right)
    };
    let mut ranks = Vec::from_iter(papers.iter().map(rank));
    ranks.sort_unstable();
    let least = ranks.iter().nth_back(papers.len().saturating_sub(1) / 3);
    let best = papers.iter().filter(|marks| Some(&rank(marks)) >= least);
    best.map(|marks| marks.paper.answers[position]).collect()
}

/// The best students doubt the key if under half of them are right, and more agree on another
/// letter.
fn doubt(question: &KeyQuestion, best: &[Letters]) -> Option<KeyDoubt> {
    if question.is_annulled() {
        return None;
    }
    let (Counts { right, .. }, letters) = tally(question, best.iter().copied());
    // Reversed, so that a tie goes to the earlier letter.
    let (favourite, votes) = letters.into_iter().rev().max_by_key(|(_, votes)| *votes)?;
    let most_miss_it = 2 * right < best.len();
    let agree_on_another = votes >= FEWEST_BEST && votes > right;
    (most_miss_it && agree_on_another).then_some(KeyDoubt {
        best: best.len(),
        right,
        favourite,
    })
}
