//! Checking the values that a workbook has stored for its formulas.
//!
//! A script that writes a formula cannot work it out, and stores a 0 or nothing. So plain arithmetic
//! is worked out again here, only to be compared: the stored value is what counts.

use std::collections::{HashMap, HashSet};
use std::iter::Peekable;
use std::sync::LazyLock;

use regex::Regex;

use crate::grading::sheet::row::{Cell, CellKind, Origin, Row};

/// A longer formula, or one with a larger range, is not worked out.
const MAX_LENGTH: usize = 200;
const MAX_RANGE: u64 = 200;
/// A workbook may store its values as rounded as it shows them.
const ROUNDING: f64 = 0.051;

static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"[A-Z]+[0-9]*|[0-9.]+|\S").expect("the expression is valid"));

/// By the number of its row and its column, the text of a formula.
pub(super) type Formulas = HashMap<(u64, u32), String>;

/// Marks as stale each formula that gives another value than it has stored, and each 0 that cannot
/// be checked in a column where no formula shows anything else.
pub(super) fn mark_stale(rows: &mut [Row], formulas: &Formulas) {
    let is_formula = |cell: &&Cell| cell.origin == Origin::Formula;
    let cells = rows.iter().flat_map(|row| &row.cells).filter(is_formula);
    let worked_out: HashSet<u32> = cells
        .filter(|cell| !is_zero(cell))
        .map(|cell| cell.column)
        .collect();
    for position in 0..rows.len() {
        for at in 0..rows[position].cells.len() {
            let cell = &rows[position].cells[at];
            if !is_formula(&cell) {
                continue;
            }
            let text = formulas.get(&(rows[position].number, cell.column));
            let is_stale = match (text.and_then(|text| evaluate(text, rows)), number(cell)) {
                (Some(due), Some(stored)) => (due - stored).abs() > ROUNDING,
                (Some(_), None) => cell.text.is_empty(),
                (None, _) if cell.text.is_empty() => cell.kind == CellKind::Number,
                (None, _) => is_zero(cell) && !worked_out.contains(&cell.column),
            };
            if is_stale {
                rows[position].cells[at].kind = CellKind::Stale;
            }
        }
    }
}

fn is_zero(cell: &Cell) -> bool {
    cell.text.is_empty() || number(cell) == Some(0.0)
}

fn number(cell: &Cell) -> Option<f64> {
    match cell.text.strip_suffix('%') {
        _ if cell.kind != CellKind::Number => None,
        Some(percent) => Some(percent.parse::<f64>().ok()? / 100.0),
        None => cell.text.parse().ok(),
    }
}

/// The value of a formula of numbers, cells, `+ - * /`, `SUM`, `AVERAGE`, `MAX` and `MIN`.
fn evaluate(formula: &str, rows: &[Row]) -> Option<f64> {
    let formula = (formula.len() <= MAX_LENGTH).then(|| formula.replace('$', ""))?;
    let mut parser = Parser {
        tokens: TOKEN
            .find_iter(&formula)
            .map(|token| token.as_str())
            .peekable(),
        rows,
    };
    let value = parser.sum()?;
    (parser.tokens.next().is_none() && value.is_finite()).then_some(value)
}

struct Parser<'r, I: Iterator> {
    tokens: Peekable<I>,
    rows: &'r [Row],
}

impl<'t, I: Iterator<Item = &'t str>> Parser<'_, I> {
    fn take(&mut self, signs: &[&str]) -> Option<&'t str> {
        self.tokens.next_if(|token| signs.contains(token))
    }

    fn sum(&mut self) -> Option<f64> {
        let first = self.operand()?;
        self.sum_from(&first)
    }

    /// Reads the rest of a sum of products, whose first operand has been read.
    fn sum_from(&mut self, first: &[f64]) -> Option<f64> {
        let (mut sum, mut term) = (0.0, single(first)?);
        while let Some(sign) = self.take(&["+", "-", "*", "/"]) {
            let operand = single(&self.operand()?)?;
            match sign {
                "*" => term *= operand,
                "/" => term /= operand,
                "+" => (sum, term) = (sum + term, operand),
                _ => (sum, term) = (sum + term, -operand),
            }
        }
        Some(sum + term)
    }

    /// The numbers that an operand stands for. A range has several, and an empty cell has none.
    fn operand(&mut self) -> Option<Vec<f64>> {
        let token = self.tokens.next()?;
        let value = if token == "(" {
            let value = self.sum()?;
            self.take(&[")"]).map(|_| value)?
        } else if self.take(&["("]).is_some() {
            self.call(token)?
        } else if let Ok(number) = token.parse() {
            number
        } else {
            let last = self
                .take(&[":"])
                .map_or(Some(token), |_| self.tokens.next())?;
            return self.range(place(token)?, place(last)?);
        };
        Some(vec![value])
    }

    fn call(&mut self, function: &str) -> Option<f64> {
        let mut values = Vec::new();
        loop {
            let operand = self.operand()?;
            match self.tokens.peek()? {
                &"," | &")" => values.extend(operand),
                _ => values.push(self.sum_from(&operand)?),
            }
            if self.take(&[",", ")"])? == ")" {
                break;
            }
        }
        let sum: f64 = values.iter().sum();
        match function {
            "SUM" => Some(sum),
            "AVERAGE" => Some(sum / values.len() as f64),
            "MAX" => values.into_iter().reduce(f64::max),
            "MIN" => values.into_iter().reduce(f64::min),
            _ => None,
        }
    }

    /// Gives `None` if a cell holds text, or is a formula that may be stale itself.
    fn range(&self, (top, left): (u64, u64), (bottom, right): (u64, u64)) -> Option<Vec<f64>> {
        let size = (bottom.checked_sub(top)? + 1).checked_mul(right.checked_sub(left)? + 1)?;
        let first = self.rows.partition_point(|row| row.number < top);
        let rows = (size <= MAX_RANGE).then_some(&self.rows[first..])?;
        let rows = rows.iter().take_while(|row| row.number <= bottom);
        let cells =
            rows.flat_map(|row| (left..=right).filter_map(|column| row.cell(column as usize)));
        let value = |cell: &Cell| match cell.origin {
            Origin::Typed => number(cell),
            Origin::Formula if !is_zero(cell) => number(cell),
            _ => None,
        };
        cells.map(value).collect()
    }
}

/// In arithmetic an empty cell is 0, and a range has no single value.
fn single(values: &[f64]) -> Option<f64> {
    (values.len() < 2).then(|| values.iter().sum())
}

/// The row's number and the column, from 0, of a cell such as `C2`.
fn place(cell: &str) -> Option<(u64, u64)> {
    let (letters, number) = cell.split_at(
        cell.find(char::is_numeric)
            .filter(|at| (1..=3).contains(at))?,
    );
    let digit = |letter: u8| u64::from(letter.wrapping_sub(b'A')) + 1;
    let column = letters
        .bytes()
        .fold(0, |column, letter| 26 * column + digit(letter));
    Some((number.parse::<u32>().ok()?.into(), column - 1))
}
