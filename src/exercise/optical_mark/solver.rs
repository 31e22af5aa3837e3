//! Which box of each question the student filled in.

use super::ast::{Gray, Question, Sheet};

/// The lightest level that counts as filled in.
pub(crate) const THRESHOLD: Gray = Gray(127);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Letter {
    A,
    B,
    C,
    D,
    E,
}

impl Letter {
    /// The letters, in the order of the boxes.
    pub(crate) const ALL: [Self; 5] = [Self::A, Self::B, Self::C, Self::D, Self::E];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Answer {
    Only(Letter),
    /// No box is filled in, or more than one.
    Void,
}

impl Question {
    /// A bit for each box that is filled in, from A up.
    pub(crate) fn filled(self, threshold: Gray) -> u8 {
        let mut filled = 0;
        for (position, gray) in self.0.into_iter().enumerate() {
            filled |= u8::from(gray <= threshold) << position;
        }
        filled
    }
}

pub(super) fn solve(sheet: &Sheet) -> Vec<Answer> {
    sheet.questions.iter().copied().map(answer).collect()
}

fn answer(question: Question) -> Answer {
    match question.filled(THRESHOLD) {
        0b00001 => Answer::Only(Letter::A),
        0b00010 => Answer::Only(Letter::B),
        0b00100 => Answer::Only(Letter::C),
        0b01000 => Answer::Only(Letter::D),
        0b10000 => Answer::Only(Letter::E),
        _ => Answer::Void,
    }
}
