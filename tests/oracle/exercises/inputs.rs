//! Valid inputs, aimed at the places where an answer changes.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::reference::Exercise;

/// Grades in hundredths.
pub type Grades = Vec<i32>;

/// Five grey levels for each question.
pub type Sheet = Vec<[u8; 5]>;

/// An input as lines of values, so that a test can type it out in more than one way.
#[derive(Clone, Debug)]
pub struct Input {
    pub exercise: Exercise,
    pub lines: Vec<Vec<String>>,
}

impl Input {
    pub fn final_grade(class: &[Grades]) -> Self {
        let mut lines = vec![vec![class.len().to_string()]];
        for (grades, ra) in class.iter().zip(1..) {
            let mut line = vec![ra.to_string()];
            // Rotating the fewest decimals yields all of `7`, `7.0` and `7.00`.
            let decimals = (0..=2).cycle().skip(ra);
            line.extend(grades.iter().zip(decimals).map(|(&g, d)| spell(g, d)));
            lines.push(line);
        }
        let exercise = Exercise::FinalGrade;
        Self { exercise, lines }
    }

    pub fn resit(cases: &[Grades]) -> Self {
        let mut lines = vec![vec![cases.len().to_string()]];
        for grades in cases {
            lines.push(grades.iter().map(|&grade| spell(grade, 2)).collect());
        }
        let exercise = Exercise::Resit;
        Self { exercise, lines }
    }

    pub fn optical_mark(sheets: &[Sheet]) -> Self {
        let mut lines = Vec::new();
        for sheet in sheets {
            lines.push(vec![sheet.len().to_string()]);
            for row in sheet {
                lines.push(row.iter().map(u8::to_string).collect());
            }
        }
        lines.push(vec!["0".into()]);
        let exercise = Exercise::OpticalMark;
        Self { exercise, lines }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let text: String = self
            .lines
            .iter()
            .map(|line| line.join(" ") + "\n")
            .collect();
        text.into_bytes()
    }

    /// The crate's output, for an input that it must accept.
    pub fn output(&self) -> String {
        super::solve(self.exercise, &self.bytes()).unwrap()
    }
}

fn spell(hundredths: i32, fewest_decimals: usize) -> String {
    let fraction = format!("{:02}", hundredths % 100);
    let fraction = fraction.trim_end_matches('0');
    let text = format!("{}.{fraction:0<fewest_decimals$}", hundredths / 100);
    text.trim_end_matches('.').into()
}

/// A short input of any exercise.
pub fn any_input() -> impl Strategy<Value = Input> {
    prop_oneof![
        vec(student(), 1..5).prop_map(|class| Input::final_grade(&class)),
        vec(activities(), 1..5).prop_map(|cases| Input::resit(&cases)),
        vec(sheet(), 0..4).prop_map(|sheets| Input::optical_mark(&sheets)),
    ]
}

/// Nine grades, often with a mean on a cut-off or as close to one as grades allow.
pub fn student() -> impl Strategy<Value = Grades> {
    let near_cut_off = (select(&[850, 700, 550, 450]), -1..=1);
    let sum = near_cut_off.prop_map(|(mean, offset)| 6 * mean + offset);
    prop_oneof![vec(grade(), 9), with_best_sum(7, 9, sum)]
}

pub fn class() -> impl Strategy<Value = Vec<Grades>> {
    // Only classes of 16, 48, 80 and 112 have percentages that tie.
    let size = prop_oneof![6 => 1..=12_usize, 2 => Just(16), 1 => select(&[48, 80, 112, 129])];
    size.prop_flat_map(|size| vec(student(), size))
}

/// Twelve grades. Random ones nearly always fail, so most are built from their sum.
pub fn activities() -> impl Strategy<Value = Grades> {
    let last_chance = 7874..=7876;
    let tie = (438..=500).prop_map(|multiple| 18 * multiple);
    let sum = prop_oneof![last_chance, tie, 7800..=9000];
    prop_oneof![1 => vec(grade(), 12), 4 => with_best_sum(9, 12, sum)]
}

pub fn sheet() -> impl Strategy<Value = Sheet> {
    vec(question(), 1..6)
}

/// Five levels, of which one on average is black.
pub fn question() -> impl Strategy<Value = [u8; 5]> {
    let black = prop_oneof![Just(0), Just(127), 0..=127_u8];
    let white = prop_oneof![Just(128), Just(255), 128..=255_u8];
    proptest::array::uniform5(prop_oneof![1 => black, 4 => white])
}

fn grade() -> impl Strategy<Value = i32> {
    prop_oneof![4 => 0..=1000, 2 => (0..=40).prop_map(|q| 25 * q), 1 => select(&[0, 1000])]
}

/// `count` grades in any order, whose `best` highest add up to `sum`.
fn with_best_sum(
    best: usize,
    count: usize,
    sum: impl Strategy<Value = i32>,
) -> impl Strategy<Value = Grades> {
    let adjust = move |(mut grades, sum): (Grades, i32)| {
        let (kept, dropped) = grades.split_at_mut(best);
        let mut gap = sum - kept.iter().sum::<i32>();
        // Small steps in turn keep the grades from piling up at 0 and 10.
        while gap != 0 {
            for grade in kept.iter_mut() {
                let moved = (*grade + gap.clamp(-25, 25)).clamp(0, 1000);
                gap -= moved - *grade;
                *grade = moved;
            }
        }
        let lowest_kept = *kept.iter().min().unwrap();
        for grade in dropped {
            *grade = lowest_kept.min(*grade);
        }
        grades
    };
    (vec(grade(), count), sum).prop_map(adjust).prop_shuffle()
}
