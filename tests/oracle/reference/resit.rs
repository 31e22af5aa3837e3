//! `resit`: the score that each student needs to pass.

use pest::Parser;
use pest::iterators::Pair;

use super::{Exact, Line, children, fixed, grade, integer};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/prelude.pest"]
#[grammar = "grammar/resit.pest"]
struct Grammar;

/// Each case's twelve grades.
pub fn parse(text: &str) -> Option<Vec<Vec<Exact>>> {
    let file = Grammar::parse(Rule::file, text).ok()?.next()?;
    let n = integer(file.clone().into_inner().next()?.as_str(), 1..=50)?;
    let cases: Vec<_> = children(file, Rule::row)
        .map(parse_row)
        .collect::<Option<_>>()?;
    (cases.len() == n).then_some(cases)
}

fn parse_row(row: Pair<Rule>) -> Option<Vec<Exact>> {
    row.into_inner()
        .map(|field| grade(field.as_str(), 2..=2))
        .collect()
}

pub fn solve(cases: &[Vec<Exact>]) -> Vec<Line> {
    cases.iter().map(|grades| needed(grades)).collect()
}

/// Tries scores in the course's formula, from 10 down, instead of inverting it.
fn needed(grades: &[Exact]) -> Line {
    let pass = Exact::new(575, 100);
    let activities = mean_of_best_nine(grades);
    let after = |resit| final_grade([resit, Exact::ZERO], activities);
    if after(Exact::from(10)) < pass {
        return vec!["REPROVADO".into()];
    }
    // A score is right if the pass mark is crossed within half a hundredth of it.
    let half = Exact::new(1, 200);
    (0..=1000)
        .rev()
        .map(|hundredths| Exact::new(hundredths, 100))
        .skip_while(|score| after(score - half) > pass)
        .take_while(|score| after(score + half) >= pass)
        .map(|score| fixed(score, 2))
        .collect()
}

fn final_grade([first, second]: [Exact; 2], activities: Exact) -> Exact {
    (first + second) / 2 * Exact::new(80, 100) + activities * Exact::new(20, 100)
}

fn mean_of_best_nine(grades: &[Exact]) -> Exact {
    let mut grades = grades.to_vec();
    grades.sort();
    grades.iter().rev().take(9).sum::<Exact>() / 9
}
