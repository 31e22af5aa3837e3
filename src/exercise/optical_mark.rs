//! Optical marks: the one dark box of each question. See `spec/optical-mark/statement.md`.

use super::Exercise;
use crate::support::text::listed;

/// From 0, black, to 255, white.
pub(crate) type Gray = u8;

/// The lightest level that counts as filled in.
pub(crate) const THRESHOLD: Gray = 127;
pub(crate) const LETTERS: [u8; 5] = *b"ABCDE";

pub(super) struct Sheet {
    pub questions: Vec<Question>,
}

#[derive(Clone, Copy)]
pub(crate) struct Question(pub [Gray; LETTERS.len()]);

impl Question {
    /// A bit for each box that is filled in, from A up.
    pub(crate) fn filled(self, threshold: Gray) -> u8 {
        self.0
            .iter()
            .enumerate()
            .map(|(position, &gray)| u8::from(gray <= threshold) << position)
            .sum()
    }

    /// The letter of the only box that is filled in, or else `*`.
    fn answer(self) -> u8 {
        let filled = self.filled(THRESHOLD);
        if filled.is_power_of_two() {
            LETTERS[filled.ilog2() as usize]
        } else {
            b'*'
        }
    }

    fn reason(self) -> String {
        let boxes = || LETTERS.into_iter().map(char::from).zip(self.0);
        let shown = |(letter, gray): (char, Gray)| format!("{letter} ({gray})");
        let filled: Vec<String> = boxes()
            .filter(|&(_, gray)| gray <= THRESHOLD)
            .map(shown)
            .collect();
        match (&filled[..], boxes().min_by_key(|&(_, gray)| gray)) {
            ([], Some(darkest)) => format!(
                "no box is {THRESHOLD} or darker; the darkest is {}",
                shown(darkest)
            ),
            ([only], _) => format!("only {only} is {THRESHOLD} or darker"),
            _ => format!(
                "more than one box is {THRESHOLD} or darker: {}",
                listed(filled, "and")
            ),
        }
    }
}

impl Exercise for Sheet {
    const RULE: &str = "sheet";

    fn from_numbers(numbers: &[i64]) -> Option<Self> {
        let (_n, levels) = numbers.split_first()?;
        let (rows, []) = levels.as_chunks() else {
            return None;
        };
        let are_grays = levels.iter().fold(0, |bits, level| bits | level) >> Gray::BITS == 0;
        are_grays.then(|| Self {
            questions: rows
                .iter()
                .map(|row| Question(row.map(|level| level as Gray)))
                .collect(),
        })
    }

    fn write_output(&self, out: &mut Vec<u8>) {
        out.extend(
            self.questions
                .iter()
                .flat_map(|question| [question.answer(), b'\n']),
        );
    }

    fn explain(&self, position: usize) -> Vec<String> {
        let questions = self.questions.iter().zip(1..).map(|(question, number)| {
            format!(
                "  {number:>3}  {}  {}",
                char::from(question.answer()),
                question.reason()
            )
        });
        [format!("sheet {position}")]
            .into_iter()
            .chain(questions)
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_level_past_white_is_refused_not_wrapped() {
        assert!(Sheet::from_numbers(&[1, 0, 0, 0, 0, 255]).is_some());
        assert!(Sheet::from_numbers(&[1, 256, 256, 0, 0, 0]).is_none());
    }
}
