//! How the class answered one question, and whether its best students disagree with the key.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::key::{Question, Version};
use super::letters::Letters;
use super::marks::{Mark, Marks};

/// How many of the best students must agree before they are believed over the key.
const FEWEST_BEST: usize = 2;

pub(crate) struct Spread<'a> {
    /// Empty in a key with no sections.
    pub version: &'a str,
    /// How many sat that version.
    pub students: usize,
    /// From 1.
    pub number: usize,
    pub question: &'a Question,
    pub tally: Tally,
    /// Set if the best students mostly miss it.
    pub doubt: Option<Doubt>,
}

/// How many students gave each answer.
#[derive(Default)]
pub(crate) struct Tally {
    pub right: usize,
    /// Only the letters that someone chose.
    pub letters: BTreeMap<char, usize>,
    pub blank: usize,
    pub double: usize,
}

pub(crate) struct Doubt {
    /// How many students count as the best.
    pub best: usize,
    /// How many of them were right by the key.
    pub right: usize,
    /// The letter that most of them chose.
    pub favourite: char,
}

impl<'a> Spread<'a> {
    /// The spread of the question at `position` in `version`, among the `papers` of those who sat it.
    pub(super) fn new(version: &'a Version, position: usize, papers: &[&Marks<'_>]) -> Self {
        let question = &version.questions[position];
        let answers = papers.iter().map(|marks| marks.paper.answers[position]);
        Self {
            version: &version.name,
            students: papers.len(),
            number: position + 1,
            question,
            tally: tally(question, answers),
            doubt: doubt(question, &best_answers(question, position, papers)),
        }
    }
}

fn tally(question: &Question, answers: impl Iterator<Item = Letters>) -> Tally {
    let mut tally = Tally::default();
    for answer in answers {
        if Mark::of(question, answer) == Mark::Right {
            tally.right += 1;
        }
        match answer.only() {
            Some(letter) => *tally.letters.entry(letter).or_default() += 1,
            None if answer == Letters::NONE => tally.blank += 1,
            None => tally.double += 1,
        }
    }
    tally
}

/// The answers of the best third of the class, and of any who tie with them. They are ranked by the
/// other questions, so that a wrong key does not pick its own judges.
fn best_answers(question: &Question, position: usize, papers: &[&Marks<'_>]) -> Vec<Letters> {
    struct Ranked {
        right_elsewhere: usize,
        answer: Letters,
    }
    let mut ranked = Vec::with_capacity(papers.len());
    for marks in papers {
        let answer = marks.paper.answers[position];
        let is_right = Mark::of(question, answer) == Mark::Right;
        let right_elsewhere = marks.counts.right - usize::from(is_right);
        ranked.push(Ranked {
            right_elsewhere,
            answer,
        });
    }
    ranked.sort_by_key(|student| Reverse(student.right_elsewhere));

    let third = papers.len().div_ceil(3);
    let Some(last) = ranked[..third].last() else {
        return Vec::new();
    };
    let is_among_best = |student: &&Ranked| student.right_elsewhere >= last.right_elsewhere;
    let best = ranked.iter().take_while(is_among_best);
    best.map(|student| student.answer).collect()
}

/// The best students doubt the key if under half of them are right, and more agree on another
/// letter.
fn doubt(question: &Question, best: &[Letters]) -> Option<Doubt> {
    if question.is_annulled() {
        return None;
    }
    let Tally { right, letters, .. } = tally(question, best.iter().copied());
    // Reversed, so that a tie goes to the earlier letter.
    let (favourite, votes) = letters.into_iter().rev().max_by_key(|(_, votes)| *votes)?;
    let most_miss_it = 2 * right < best.len();
    let agree_on_another = votes >= FEWEST_BEST && votes > right;
    if !most_miss_it || !agree_on_another {
        return None;
    }
    Some(Doubt {
        best: best.len(),
        right,
        favourite,
    })
}
