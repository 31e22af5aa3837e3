//! A second implementation of the built-in exercises, sharing only their grammars with the crate.
//!
//! It is naive on purpose: pest parses the whole input, counts and bounds are checked afterwards,
//! and the solvers follow the statements word for word in exact fractions.

mod final_grade;
mod optical_mark;
mod resit;

use std::ops::RangeInclusive;

use num_rational::Rational64 as Exact;
use pest::RuleType;
use pest::iterators::Pair;

#[derive(Clone, Copy, Debug)]
pub enum Exercise {
    FinalGrade,
    Resit,
    OpticalMark,
}

impl Exercise {
    pub const ALL: [Self; 3] = [Self::FinalGrade, Self::Resit, Self::OpticalMark];

    pub fn name(self) -> &'static str {
        match self {
            Self::FinalGrade => "final-grade",
            Self::Resit => "resit",
            Self::OpticalMark => "optical-mark",
        }
    }

    /// The right output, or `None` if the input is not valid to the byte.
    pub fn answer(self, input: &[u8]) -> Option<Answer> {
        let text = str::from_utf8(input).ok()?;
        Some(Answer(match self {
            Self::FinalGrade => final_grade::solve(&final_grade::parse(text)?),
            Self::Resit => resit::solve(&resit::parse(text)?),
            Self::OpticalMark => optical_mark::solve(&optical_mark::parse(text)?),
        }))
    }
}

/// Every right way to write one line of output: a single one, or two on a tie.
type Line = Vec<String>;

pub struct Answer(Vec<Line>);

impl Answer {
    /// The right output, with each tie broken as in `output`, so that the two compare as text.
    pub fn closest_to(&self, output: &str) -> String {
        let mut printed = output.lines();
        let mut closest = String::new();
        for choices in &self.0 {
            let printed = printed.next();
            let same = choices.iter().find(|line| Some(line.as_str()) == printed);
            closest += same.unwrap_or(&choices[0]);
            closest += "\n";
        }
        closest
    }
}

fn children<R: RuleType>(parent: Pair<'_, R>, rule: R) -> impl Iterator<Item = Pair<'_, R>> {
    parent
        .into_inner()
        .filter(move |child| child.as_rule() == rule)
}

fn integer(text: &str, range: RangeInclusive<usize>) -> Option<usize> {
    text.parse().ok().filter(|value| range.contains(value))
}

/// A grade from 0 to 10, written with an allowed number of decimals.
fn grade(text: &str, decimals: RangeInclusive<usize>) -> Option<Exact> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    if !decimals.contains(&fraction.len()) {
        return None;
    }
    let hundredths = format!("{whole}{fraction:0<2}").parse().ok()?;
    if !(0..=1000).contains(&hundredths) {
        return None;
    }
    Some(Exact::new(hundredths, 100))
}

/// `value` to so many decimals, with a tie going to the even digit.
fn fixed(value: Exact, decimals: usize) -> String {
    let unit = 10_i64.pow(decimals as u32);
    let scaled = value * unit;
    let mut units = scaled.round().to_integer();
    if scaled.fract() == Exact::new(1, 2) {
        units -= units % 2;
    }
    format!("{}.{:0decimals$}", units / unit, units % unit)
}
