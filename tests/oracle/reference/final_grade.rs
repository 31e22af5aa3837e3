//! `final-grade`: the mean and letter of each student, and the share of each letter.

use pest::Parser;
use pest::iterators::Pair;

use super::{Exact, Line, children, fixed, grade, integer};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/prelude.pest"]
#[grammar = "grammar/final-grade.pest"]
struct Grammar;

/// Each letter with its lowest mean, in tenths.
const LETTERS: [(char, i64); 5] = [('A', 85), ('B', 70), ('C', 55), ('D', 45), ('F', 0)];

/// Each student's nine grades, in order of RA.
pub fn parse(text: &str) -> Option<Vec<Vec<Exact>>> {
    let file = Grammar::parse(Rule::file, text).ok()?.next()?;
    let n = integer(file.clone().into_inner().next()?.as_str(), 1..=129)?;
    let class: Vec<_> = children(file, Rule::student)
        .zip(1..)
        .map(|(student, ra)| parse_student(student, ra))
        .collect::<Option<_>>()?;
    (class.len() == n).then_some(class)
}

fn parse_student(student: Pair<Rule>, ra: usize) -> Option<Vec<Exact>> {
    let mut fields = student.into_inner();
    integer(fields.next()?.as_str(), ra..=ra)?;
    fields.map(|field| grade(field.as_str(), 0..=2)).collect()
}

pub fn solve(class: &[Vec<Exact>]) -> Vec<Line> {
    let means: Vec<_> = class.iter().map(|grades| mean(grades)).collect();
    let mut lines = Vec::new();
    for (&mean, ra) in means.iter().zip(1..) {
        lines.push(vec![format!("{ra} {} {}", fixed(mean, 3), letter(mean))]);
    }
    lines.push(vec![String::new()]);
    for (wanted, _) in LETTERS {
        let count = means.iter().filter(|&&mean| letter(mean) == wanted).count();
        let percent = Exact::new(100 * count as i64, class.len() as i64);
        lines.push(vec![format!("{wanted} {count} {}", fixed(percent, 1))]);
    }
    lines
}

/// The best mean over every choice of two grades to drop.
fn mean(grades: &[Exact]) -> Exact {
    let total: Exact = grades.iter().sum();
    // Two are dropped, and the bonus stays out of the denominator.
    let denominator = grades.len() as i64 - 2 - 1;
    let mut means = Vec::new();
    for i in 0..grades.len() {
        for j in 0..i {
            means.push((total - grades[i] - grades[j]) / denominator);
        }
    }
    means.into_iter().max().expect("nine grades hold a pair")
}

fn letter(mean: Exact) -> char {
    let reached = |&(_, tenths): &(char, i64)| mean >= Exact::new(tenths, 10);
    let (letter, _) = LETTERS.into_iter().find(reached).expect("F starts at 0");
    letter
}
