//! Finding the formulas whose stored value cannot be believed. A script that writes a formula, or
//! changes the cells under one, does not work it out: it stores a 0, nothing, or the old value.

use std::collections::{HashMap, HashSet};

use pest::Parser;
use pest::iterators::Pair;

use crate::sheet::row::{Cell, CellKind, CellOrigin, Row};

/// The text of each formula, by the number of its row and the position of its column.
pub(super) type Formulas = HashMap<(u64, u32), String>;

/// A taller range, or a longer formula, is not worked out.
const MOST_ROWS: u64 = 100;
const MAX_LENGTH: usize = 300;
/// A workbook may store its values as they are shown, which moves them by this share at most.
const ROUNDING: f64 = 0.01;

#[derive(pest_derive::Parser)]
#[grammar_inline = r#"
formula  = _{ SOI ~ sum ~ EOI }
sum      =  { product ~ (sign ~ product)* }
product  =  { value ~ (factor ~ value)* }
value    = _{ call | range | number | "(" ~ sum ~ ")" }
call     =  { function ~ "(" ~ sum ~ ("," ~ sum)* ~ ")" }
range    = ${ cell ~ (":" ~ cell)? }
cell     = _{ "$"? ~ column ~ "$"? ~ number }
function =  { "SUM" | "AVERAGE" | "MIN" | "MAX" | "ROUND" }
column   = @{ ASCII_ALPHA_UPPER{1, 2} }
number   = @{ (ASCII_DIGIT | ".")+ }
sign     =  { "+" | "-" }
factor   =  { "*" | "/" }
WHITESPACE = _{ " " }
"#]
struct FormulaParser;

/// Marks as stale each formula with no value, and each plain one that gives another value. Any
/// other is stale if all the formulas of its column show 0.
pub(super) fn mark_stale(rows: &mut [Row], formulas: &Formulas) {
    let cells = rows.iter().flat_map(|row| &row.cells);
    let worked_out = cells.filter(|cell| cell.origin == CellOrigin::Formula && !is_zero(cell));
    let worked_out: HashSet<u32> = worked_out.map(|cell| cell.column).collect();
    for position in 0..rows.len() {
        for at in 0..rows[position].cells.len() {
            let cell = &rows[position].cells[at];
            if cell.origin != CellOrigin::Formula {
                continue;
            }
            let formula = formulas.get(&(rows[position].number, cell.column));
            let right = formula.and_then(|formula| work_out(formula, rows));
            let is_stale = match (right, stored(cell)) {
                _ if cell.text.is_empty() => cell.kind == CellKind::Number,
                (Some(right), Some(stored)) => {
                    right.is_nan() || (right - stored).abs() > ROUNDING * right.abs().max(ROUNDING)
                }
                _ => is_zero(cell) && !worked_out.contains(&cell.column),
            };
            if is_stale {
                rows[position].cells[at].kind = CellKind::Stale;
            }
        }
    }
}

fn is_zero(cell: &Cell) -> bool {
    matches!(&*cell.text, "" | "0" | "0%")
}

/// The number in a cell. A stale one gives NaN, so that whatever rests on it is stale too.
fn stored(cell: &Cell) -> Option<f64> {
    match (cell.kind, cell.text.strip_suffix('%')) {
        (CellKind::Stale, _) => Some(f64::NAN),
        (CellKind::Number, Some(percent)) => Some(percent.parse::<f64>().ok()? / 100.0),
        (CellKind::Number, None) => cell.text.parse().ok(),
        _ => None,
    }
}

/// The value of a formula that has only arithmetic, the grammar's functions, and cells of numbers.
fn work_out(formula: &str, rows: &[Row]) -> Option<f64> {
    let formula = (formula.len() <= MAX_LENGTH).then_some(formula)?;
    let sum = FormulaParser::parse(Rule::formula, formula).ok()?.next()?;
    one_value(sum, rows)
}

/// A blank counts as 0. Arithmetic on a whole range makes an array, which is not worked out.
fn one_value(part: Pair<'_, Rule>, rows: &[Row]) -> Option<f64> {
    let is_array = part.as_rule() == Rule::range && part.as_str().contains(':');
    let values = values(part, rows).filter(|values| values.len() <= 1 && !is_array)?;
    Some(values.iter().sum())
}

/// The numbers that a part of a formula stands for. A range may have several, and a blank has none.
fn values(part: Pair<'_, Rule>, rows: &[Row]) -> Option<Vec<f64>> {
    let mut inner = part.clone().into_inner();
    let one = |part| one_value(part, rows);
    let value = match part.as_rule() {
        Rule::number => part.as_str().parse().ok()?,
        Rule::range => return range(&Vec::from_iter(inner.map(|part| part.as_str())), rows),
        Rule::call => {
            let function = inner.next()?.as_str();
            let all: Option<Vec<_>> = inner.map(|part| values(part, rows)).collect();
            let all = all?.concat().into_iter();
            match function {
                "MIN" => all.reduce(f64::min)?,
                "MAX" => all.reduce(f64::max)?,
                "SUM" => all.sum(),
                "ROUND" => {
                    // A half that floats have left just short still goes up.
                    let [value, places]: [f64; 2] = all.as_slice().try_into().ok()?;
                    (value * 10_f64.powf(places) + 1e-9).round() / 10_f64.powf(places)
                }
                _ => all.clone().reduce(|sum, next| sum + next)? / all.len() as f64,
            }
        }
        _ if inner.len() == 1 => return values(inner.next()?, rows),
        _ => {
            let mut value = one(inner.next()?)?;
            while let (Some(operator), Some(next)) = (inner.next(), inner.next()) {
                match operator.as_str() {
                    "+" => value += one(next)?,
                    "-" => value -= one(next)?,
                    "*" => value *= one(next)?,
                    _ => value /= one(next)?,
                }
            }
            value
        }
    };
    Some(vec![value])
}

/// The numbers between two corners, each given as its column's letters and its row's number.
fn range(corners: &[&str], rows: &[Row]) -> Option<Vec<f64>> {
    let (&[left, top], &[right, bottom]) = (corners.first_chunk()?, corners.last_chunk()?);
    let column = |name: &str| {
        name.bytes()
            .fold(0, |sum, letter| 26 * sum + u32::from(letter - b'@'))
    };
    let (top, bottom): (u64, u64) = (top.parse().ok()?, bottom.parse().ok()?);
    let rows = (bottom.checked_sub(top)? < MOST_ROWS).then_some(rows)?;
    let rows = rows[rows.partition_point(|row| row.number < top)..].iter();
    let cells = rows
        .take_while(|row| row.number <= bottom)
        .flat_map(|row| &row.cells);
    let columns = column(left) - 1..column(right);
    cells
        .filter(|cell| columns.contains(&cell.column))
        .map(stored)
        .collect()
}
