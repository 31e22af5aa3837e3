//! Marking multiple-choice answers against a key.

mod key;
mod papers;

use std::collections::BTreeMap;

pub(crate) use key::{Key, Question};
pub(crate) use papers::Papers;

use crate::support::number::Number;

/// How many of the best students must agree before they are believed over the key.
const FEWEST_BEST: usize = 2;

/// A set of the letters A to Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Letters(u32);

impl Letters {
    const NONE: Self = Self(0);
    /// Marked, but with no telling how.
    const VOID: Self = Self(u32::MAX);

    fn of(letter: u8) -> Self {
        Self(1 << (letter.to_ascii_uppercase() - b'A'))
    }

    fn add(&mut self, letter: u8) {
        self.0 |= Self::of(letter).0;
    }

    fn only(self) -> Option<char> {
        self.0
            .is_power_of_two()
            .then(|| char::from(b'A' + self.0.ilog2() as u8))
    }

    pub(crate) fn each(self) -> impl Iterator<Item = char> {
        (b'A'..=b'Z')
            .filter(move |&letter| self.0 & Self::of(letter).0 != 0)
            .map(char::from)
    }
}

/// One student's answers.
pub(crate) struct Paper {
    pub id: String,
    pub name: String,
    answers: Vec<Letters>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    Right,
    Wrong,
    Blank,
    Double,
    Annulled,
}

impl Question {
    pub(crate) fn is_annulled(&self) -> bool {
        self.accepted == Letters::NONE
    }

    fn mark(&self, answer: Letters) -> Mark {
        match answer.0.count_ones() {
            _ if self.is_annulled() => Mark::Annulled,
            0 => Mark::Blank,
            1 if self.accepted.0 & answer.0 != 0 => Mark::Right,
            1 => Mark::Wrong,
            _ => Mark::Double,
        }
    }

    fn earns(&self, answer: Letters) -> Number {
        match self.mark(answer) {
            Mark::Right | Mark::Annulled => self.points.clone(),
            Mark::Wrong => -&self.penalty,
            Mark::Blank | Mark::Double => Number::ZERO,
        }
    }
}

pub(crate) struct Marked {
    /// Never below zero.
    pub score: Number,
    /// How many were right, wrong, blank and double.
    pub counts: [usize; 4],
}

/// How a class answered one question.
#[derive(Default)]
pub(crate) struct Spread {
    pub right: usize,
    pub letters: BTreeMap<char, usize>,
    pub blank: usize,
    pub double: usize,
    /// Set if the best students mostly miss it.
    pub doubt: Option<Doubt>,
}

pub(crate) struct Doubt {
    /// How many students count as the best, and how many of them were right.
    pub best: usize,
    pub right: usize,
    /// The letter that most of them chose.
    pub favourite: char,
}

impl Key {
    pub(crate) fn mark(&self, paper: &Paper) -> Marked {
        let answered = || self.questions.iter().zip(paper.answers.iter().copied());
        let score = answered()
            .fold(Number::ZERO, |score, (question, answer)| {
                &score + &question.earns(answer)
            })
            .max(Number::ZERO);
        let counts = [Mark::Right, Mark::Wrong, Mark::Blank, Mark::Double].map(|mark| {
            answered()
                .filter(|(question, answer)| question.mark(*answer) == mark)
                .count()
        });
        Marked { score, counts }
    }

    pub(crate) fn spreads(&self, papers: &[Paper], marked: &[Marked]) -> Vec<Spread> {
        let spread = |(position, question): (usize, &Question)| {
            let answers = || papers.iter().map(|paper| paper.answers[position]);
            // Ranked by the other questions, so that a wrong key does not pick its own judges.
            let mut ranked: Vec<(usize, Letters)> = marked
                .iter()
                .zip(answers())
                .map(|(marked, answer)| {
                    (
                        marked.counts[0] - usize::from(question.mark(answer) == Mark::Right),
                        answer,
                    )
                })
                .collect();
            ranked.sort_by_key(|(others, _)| std::cmp::Reverse(*others));
            let cut_off = ranked
                .get(papers.len().div_ceil(3).saturating_sub(1))
                .map(|(others, _)| *others);
            let best: Vec<Letters> = ranked
                .iter()
                .take_while(|(others, _)| Some(*others) >= cut_off)
                .map(|(_, answer)| *answer)
                .collect();
            Spread {
                doubt: doubt(question, &best),
                ..tally(question, answers())
            }
        };
        self.questions.iter().enumerate().map(spread).collect()
    }
}

fn tally(question: &Question, answers: impl Iterator<Item = Letters>) -> Spread {
    let mut spread = Spread::default();
    for answer in answers {
        spread.right += usize::from(question.mark(answer) == Mark::Right);
        *match answer.only() {
            Some(letter) => spread.letters.entry(letter).or_default(),
            None if answer == Letters::NONE => &mut spread.blank,
            None => &mut spread.double,
        } += 1;
    }
    spread
}

/// The best students doubt the key if under half of them are right, and more agree on another letter.
fn doubt(question: &Question, best: &[Letters]) -> Option<Doubt> {
    let Spread { right, letters, .. } = tally(question, best.iter().copied());
    let (favourite, votes) = letters.into_iter().rev().max_by_key(|(_, votes)| *votes)?;
    (!question.is_annulled() && votes >= FEWEST_BEST && votes > right && 2 * right < best.len())
        .then_some(Doubt {
            best: best.len(),
            right,
            favourite,
        })
}
