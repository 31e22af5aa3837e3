//! Each student's mean and letter, and each letter's share of the class.

use std::cmp::Ordering;

use super::ast::{Class, Student};
use crate::exercise::grade::{Best, Fixed, Hundredths};

/// The two lowest of the nine are dropped.
const KEPT: usize = 7;
/// One of those kept is a bonus.
pub(super) const DIVISOR: u32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Letter {
    A,
    B,
    C,
    D,
    F,
}

impl Letter {
    pub(super) const BEST_FIRST: [Self; 5] = [Self::A, Self::B, Self::C, Self::D, Self::F];

    /// The least mean that earns it.
    pub(super) fn cut_off(self) -> Hundredths {
        Fixed(match self {
            Self::A => 850,
            Self::B => 700,
            Self::C => 550,
            Self::D => 450,
            Self::F => 0,
        })
    }
}

pub(crate) struct Results {
    pub students: Vec<StudentGrade>,
    pub totals: [Total; 5],
}

pub(crate) struct StudentGrade {
    pub ra: u32,
    pub best: Best,
    pub mean: Fixed<3>,
    pub letter: Letter,
}

/// How many students got one letter.
pub(crate) struct Total {
    pub letter: Letter,
    pub count: u32,
    pub percent: Percent,
}

/// A percentage, to one decimal.
#[derive(Clone, Copy)]
pub(crate) enum Percent {
    Nearest(Fixed<1>),
    /// Such as 6.25. C's `printf` takes the even neighbour.
    Tie {
        even: Fixed<1>,
        odd: Fixed<1>,
    },
}

pub(super) fn solve(class: &Class) -> Results {
    let students: Vec<StudentGrade> = class.students.iter().map(final_grade).collect();
    let totals = Letter::BEST_FIRST.map(|letter| {
        let count = students
            .iter()
            .filter(|student| student.letter == letter)
            .count() as u32;
        let percent = percent(count, students.len() as u32);
        Total {
            letter,
            count,
            percent,
        }
    });
    Results { students, totals }
}

fn final_grade(student: &Student) -> StudentGrade {
    let best = Best::of(KEPT, &student.grades);
    let Fixed(sum) = best.sum();
    // To the nearest thousandth. A sixth of a whole number of hundredths never ties.
    let mean = Fixed((sum * 10 + DIVISOR / 2) / DIVISOR);
    // By the exact mean, not the rounded one.
    let is_earned = |letter: &Letter| sum >= letter.cut_off().0 * DIVISOR;
    let letter = Letter::BEST_FIRST
        .into_iter()
        .find(is_earned)
        .unwrap_or(Letter::F);
    StudentGrade {
        ra: student.ra,
        best,
        mean,
        letter,
    }
}

/// The spec gives a class at least one student.
fn percent(count: u32, class_size: u32) -> Percent {
    let below = count * 1000 / class_size;
    let remainder = count * 1000 % class_size;
    match (2 * remainder).cmp(&class_size) {
        Ordering::Less => Percent::Nearest(Fixed(below)),
        Ordering::Greater => Percent::Nearest(Fixed(below + 1)),
        Ordering::Equal => Percent::Tie {
            even: Fixed(below.next_multiple_of(2)),
            odd: Fixed(below | 1),
        },
    }
}
