//! Final grades: the best seven of nine assignments, divided by six. See `spec/final-grade/statement.md`.

use std::cmp::Ordering;

use super::{Exercise, Grade, addition, decimal, ranked, sum, write_lines};
use crate::support::text::listed;

const ASSIGNMENTS: usize = 9;
/// The two lowest are dropped.
const KEPT: usize = 7;
/// One of those kept is a bonus.
const DIVISOR: u32 = 6;

pub(super) struct Class {
    /// At least one.
    students: Vec<Student>,
}

struct Student {
    ra: i64,
    grades: [Grade; ASSIGNMENTS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Letter {
    A,
    B,
    C,
    D,
    F,
}

/// Which neighbour a percentage such as 6.25 gets. C's `printf` takes the even one.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tie {
    Even,
    Odd,
}

/// The least mean of each letter, in hundredths.
const CUT_OFFS: [(Letter, u32); 5] = [
    (Letter::A, 850),
    (Letter::B, 700),
    (Letter::C, 550),
    (Letter::D, 450),
    (Letter::F, 0),
];

impl Student {
    /// In hundredths.
    fn points(&self) -> u32 {
        sum(&ranked(self.grades)[..KEPT])
    }

    /// In thousandths, to the nearest. A sixth of a whole number of hundredths never ties.
    fn mean(&self) -> u32 {
        (self.points() * 10 + DIVISOR / 2) / DIVISOR
    }

    /// How many cut-offs the exact mean falls short of.
    fn rank(&self) -> usize {
        CUT_OFFS
            .iter()
            .filter(|(_, cut_off)| self.points() < cut_off * DIVISOR)
            .count()
    }

    fn letter(&self) -> Letter {
        CUT_OFFS[self.rank()].0
    }
}

impl Class {
    fn count(&self, letter: Letter) -> u32 {
        self.students
            .iter()
            .filter(|student| student.letter() == letter)
            .count() as u32
    }

    /// In tenths of a percent, to the nearest.
    fn share(&self, letter: Letter, tie: Tie) -> u32 {
        let (tenths, size) = (self.count(letter) * 1000, self.students.len() as u32);
        let below = tenths / size;
        match (2 * (tenths % size)).cmp(&size) {
            Ordering::Less => below,
            Ordering::Equal if tie == Tie::Even => below + below % 2,
            Ordering::Equal => below | 1,
            Ordering::Greater => below + 1,
        }
    }

    fn write_report(&self, tie: Tie, out: &mut Vec<u8>) {
        let students = self.students.iter().map(|student| {
            format!(
                "{} {} {:?}",
                student.ra,
                decimal(student.mean(), 3),
                student.letter()
            )
        });
        let totals = CUT_OFFS.map(|(letter, _)| {
            format!(
                "{letter:?} {} {}",
                self.count(letter),
                decimal(self.share(letter, tie), 1)
            )
        });
        write_lines(students.chain([String::new()]).chain(totals), out);
    }
}

impl Exercise for Class {
    const RULE: &str = "file";

    fn from_numbers(numbers: &[i64]) -> Option<Self> {
        let (_n, rows) = numbers.split_first()?;
        let student = |row: &[i64]| {
            Some(Student {
                ra: row[0],
                grades: Grade::all(&row[1..])?,
            })
        };
        let students: Vec<Student> = rows
            .chunks(1 + ASSIGNMENTS)
            .map(student)
            .collect::<Option<_>>()?;
        (!students.is_empty()).then_some(Self { students })
    }

    fn write_output(&self, out: &mut Vec<u8>) {
        self.write_report(Tie::Even, out);
    }

    fn write_variant(&self, out: &mut Vec<u8>) {
        self.write_report(Tie::Odd, out);
    }

    fn explain(&self, _position: usize) -> Vec<String> {
        let mut lines = Vec::new();
        for student in &self.students {
            let (ranked, rank) = (ranked(student.grades), student.rank());
            let dropped = ranked[KEPT..]
                .iter()
                .map(|(position, grade)| format!("EP{position} ({grade})"));
            let reached = (student.letter() != Letter::F)
                .then(|| format!("at least {}", decimal(CUT_OFFS[rank].1, 2)));
            let missed = rank.checked_sub(1).map(|above| {
                format!(
                    "below the {} of {:?}",
                    decimal(CUT_OFFS[above].1, 2),
                    CUT_OFFS[above].0
                )
            });
            lines.extend([
                format!("RA {}", student.ra),
                format!("  dropped  {}", listed(dropped, "and")),
                format!("  sum      {}", addition(&ranked[..KEPT])),
                format!(
                    "  mean     {} / {DIVISOR} = {}",
                    decimal(student.points(), 2),
                    decimal(student.mean(), 3)
                ),
                format!(
                    "  letter   {:?}: {}",
                    student.letter(),
                    listed(reached.into_iter().chain(missed), "and")
                ),
                String::new(),
            ]);
        }
        let size = self.students.len();
        lines.extend(CUT_OFFS.map(|(letter, _)| {
            format!(
                "{letter:?}: {} of {size} = {}%",
                self.count(letter),
                decimal(self.share(letter, Tie::Even), 1)
            )
        }));
        lines
    }
}
