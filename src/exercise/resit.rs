//! The resit score that a student with two zero exams needs. See `spec/resit/statement.md`.
//!
//! The final grade is 0.8 × resit / 2 + 0.2 × S / 9, where S is the sum of the best nine activities.
//! It reaches 5.75 at a resit of (258.75 − S) / 18.

use super::{Exercise, Grade, addition, decimal, ranked, sum, write_lines};
use crate::support::text::listed;

const ACTIVITIES: usize = 12;
const KEPT: usize = 9;
/// The S that passes with a resit of zero, in hundredths.
const PASSING_SUM: u32 = 25_875;
/// How much of S one point on the resit is worth.
const RESIT_WORTH: u32 = 18;
/// In hundredths.
const BEST_SCORE: u32 = 1000;

const HOPELESS: &str = "REPROVADO";

pub(super) struct Cases(Vec<Student>);

struct Student {
    activities: [Grade; ACTIVITIES],
}

impl Student {
    fn kept(&self) -> Vec<(usize, Grade)> {
        ranked(self.activities)[..KEPT].to_vec()
    }

    /// What the resit must make up, in hundredths of S.
    fn shortfall(&self) -> u32 {
        PASSING_SUM - sum(&self.kept())
    }

    /// The least score with two decimals that passes, in hundredths, if there is one.
    fn passing_score(&self) -> Option<u32> {
        Some(self.shortfall().div_ceil(RESIT_WORTH)).filter(|&score| score <= BEST_SCORE)
    }

    /// The statement asks for single precision, so the digits come from floats. The verdict does not.
    fn answer(&self) -> String {
        if self.passing_score().is_none() {
            return HOPELESS.to_owned();
        }
        let sum: f32 = self
            .kept()
            .iter()
            .map(|(_, grade)| grade.0 as f32 / 100.0)
            .sum();
        format!("{:.2}", (5.75 - sum / 9.0 * 0.2) / 0.4)
    }

    /// What a program that adds or divides in another order may print instead.
    fn other_answer(&self) -> String {
        let (answer, below) = (self.answer(), self.shortfall() / RESIT_WORTH);
        let is_tie = self.shortfall() % RESIT_WORTH == RESIT_WORTH / 2 && answer != HOPELESS;
        // Quarters are exact in binary, so with them only a wrong comparison can miss a 10.
        let is_exact_in_floats = self.kept().iter().all(|(_, grade)| grade.0 % 25 == 0);
        if is_tie {
            decimal(
                if answer == decimal(below, 2) {
                    below + 1
                } else {
                    below
                },
                2,
            )
        } else if self.shortfall() == BEST_SCORE * RESIT_WORTH && !is_exact_in_floats {
            HOPELESS.to_owned()
        } else {
            answer
        }
    }
}

impl Exercise for Cases {
    const RULE: &str = "file";

    fn from_numbers(numbers: &[i64]) -> Option<Self> {
        let (_n, rows) = numbers.split_first()?;
        rows.chunks(ACTIVITIES)
            .map(|row| {
                Some(Student {
                    activities: Grade::all(row)?,
                })
            })
            .collect::<Option<_>>()
            .map(Self)
    }

    fn write_output(&self, out: &mut Vec<u8>) {
        write_lines(self.0.iter().map(Student::answer), out);
    }

    fn write_variant(&self, out: &mut Vec<u8>) {
        write_lines(self.0.iter().map(Student::other_answer), out);
    }

    fn explain(&self, _position: usize) -> Vec<String> {
        let paragraphs: Vec<Vec<String>> = self
            .0
            .iter()
            .zip(1..)
            .map(|(student, row)| explain(student, row))
            .collect();
        paragraphs.join(&String::new())
    }
}

fn explain(student: &Student, row: usize) -> Vec<String> {
    let dropped = ranked(student.activities)
        .into_iter()
        .skip(KEPT)
        .map(|(position, grade)| format!("A{position} ({grade})"));
    let (kept, fine_shortfall) = (student.kept(), student.shortfall() * 100);
    let needed = decimal(fine_shortfall / RESIT_WORTH, 4)
        + if fine_shortfall.is_multiple_of(RESIT_WORTH) {
            ""
        } else {
            "…"
        };
    let answer = student.answer();
    let verdict = match student.passing_score().map(|score| decimal(score, 2)) {
        None => "no score passes, since the resit is out of 10".to_owned(),
        Some(score) if score == answer => format!("{score} is the least score that passes"),
        Some(score) => {
            format!(
                "{score} is the least score that really passes: {answer} is rounded down, and falls short"
            )
        }
    };
    vec![
        format!("row {row}"),
        format!("  dropped  {}", listed(dropped, "and")),
        format!("  sum      {}", addition(&kept)),
        format!(
            "  needs    (5.75 - 0.2 * {} / 9) / 0.4 = {needed}",
            decimal(sum(&kept), 2)
        ),
        format!("  prints   {answer}"),
        format!("  passes   {verdict}"),
    ]
}
