//! How the class answered one question, and whether its best students disagree with the key.

use std::collections::BTreeMap;

use super::key::{Question, Version};
use super::letters::Letters;
use super::marks::{Counts, Marks};

/// How many of the best students must agree before they are believed over the key.
const FEWEST_BEST: usize = 2;

pub struct Spread<'a> {
    /// Empty in a key with no sections.
    pub version: &'a str,
    /// How many sat that version.
    pub students: usize,
    /// From 1.
    pub number: usize,
    pub question: &'a Question,
    pub counts: Counts,
    /// How many chose each letter that anyone chose.
    pub letters: BTreeMap<char, usize>,
    /// Set if the best students mostly miss it.
    pub doubt: Option<Doubt>,
}

pub struct Doubt {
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
    question: &Question,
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
fn best_answers(question: &Question, position: usize, papers: &[&Marks<'_>]) -> Vec<Letters> {
    let rank = |marks: &&Marks<'_>| {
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
fn doubt(question: &Question, best: &[Letters]) -> Option<Doubt> {
    if question.is_annulled() {
        return None;
    }
    let (Counts { right, .. }, letters) = tally(question, best.iter().copied());
    // Reversed, so that a tie goes to the earlier letter.
    let (favourite, votes) = letters.into_iter().rev().max_by_key(|(_, votes)| *votes)?;
    let most_miss_it = 2 * right < best.len();
    let agree_on_another = votes >= FEWEST_BEST && votes > right;
    (most_miss_it && agree_on_another).then_some(Doubt {
        best: best.len(),
        right,
        favourite,
    })
}
