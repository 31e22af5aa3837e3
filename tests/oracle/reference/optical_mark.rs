//! `optical-mark`: the choice that is marked in each question.

use pest::Parser;
use pest::iterators::Pair;

use super::{Line, children, integer};

#[derive(pest_derive::Parser)]
#[grammar = "grammar/prelude.pest"]
#[grammar = "grammar/optical-mark.pest"]
struct Grammar;

/// Five grey levels for each question.
type Sheet = Vec<Vec<usize>>;

pub fn parse(text: &str) -> Option<Vec<Sheet>> {
    let file = Grammar::parse(Rule::file, text).ok()?.next()?;
    children(file, Rule::sheet).map(parse_sheet).collect()
}

fn parse_sheet(sheet: Pair<Rule>) -> Option<Sheet> {
    let mut parts = sheet.into_inner();
    let n = integer(parts.next()?.as_str(), 1..=255)?;
    let rows: Sheet = parts.map(parse_row).collect::<Option<_>>()?;
    (rows.len() == n).then_some(rows)
}

fn parse_row(row: Pair<Rule>) -> Option<Vec<usize>> {
    row.into_inner()
        .map(|gray| integer(gray.as_str(), 0..=255))
        .collect()
}

pub fn solve(sheets: &[Sheet]) -> Vec<Line> {
    let questions = sheets.iter().flatten();
    questions.map(|row| vec![choice(row).into()]).collect()
}

fn choice(row: &[usize]) -> &'static str {
    let black: Vec<_> = row.iter().map(|&gray| gray <= 127).collect();
    match black[..] {
        [true, false, false, false, false] => "A",
        [false, true, false, false, false] => "B",
        [false, false, true, false, false] => "C",
        [false, false, false, true, false] => "D",
        [false, false, false, false, true] => "E",
        _ => "*",
    }
}
