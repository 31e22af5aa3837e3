//! Finding the formulas whose stored value cannot be believed. A script that writes a formula
//! cannot work it out, and stores a 0 or nothing.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::grading::sheet::row::{Cell, CellKind, Origin, Row};

/// By the number of its row and its column, the text of a formula.
pub(super) type Formulas = HashMap<(u64, u32), String>;

/// This matches a cell or a range, with its columns and rows, or else a number.
const TERM: &str = r"([A-Z]{1,2})(\d{1,7})(?::([A-Z]{1,2})(\d{1,7}))?|[\d.]+";
/// A taller range is not looked through.
const MOST_ROWS: u64 = 100;

static REGEXES: LazyLock<[Regex; 3]> = LazyLock::new(|| {
    let factor = r"\$|[*/]0?\.?0?[1-9][\d.]*|\b0?\.?0?[1-9][\d.]*\*";
    let sum = format!(r"^(?:{TERM}|SUM|AVERAGE|MAX|[+(), ])+$");
    [factor, &sum, TERM].map(|pattern| Regex::new(pattern).expect("the patterns are valid"))
});

/// Marks as stale each formula with no value, and each 0 that is a sum of more than that. A 0 that
/// cannot be checked is stale if no formula of its column shows anything else.
pub(super) fn mark_stale(rows: &mut [Row], formulas: &Formulas) {
    let is_formula = |cell: &&Cell| cell.origin == Origin::Formula;
    let cells = rows.iter().flat_map(|row| &row.cells).filter(is_formula);
    let worked_out = cells.filter(|cell| !is_zero(cell)).map(|cell| cell.column);
    let worked_out: HashSet<u32> = worked_out.collect();
    for position in 0..rows.len() {
        for at in 0..rows[position].cells.len() {
            let cell = &rows[position].cells[at];
            if !is_formula(&cell) || !is_zero(cell) {
                continue;
            }
            let formula = formulas.get(&(rows[position].number, cell.column));
            let is_stale = match formula.and_then(|formula| is_above_zero(formula, rows)) {
                _ if cell.text.is_empty() && cell.kind == CellKind::Number => true,
                Some(is_above_zero) => is_above_zero,
                None => !cell.text.is_empty() && !worked_out.contains(&cell.column),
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

/// A sum or a mean of scores, with any weights, is above zero if one of them is. Any other formula
/// gives `None`, and so does one that rests on a 0 of another formula.
fn is_above_zero(formula: &str, rows: &[Row]) -> Option<bool> {
    let [factor, sum, term] = &*REGEXES;
    let formula = factor.replace_all(formula, "");
    let mut values: Vec<f64> = Vec::new();
    for term in term.captures_iter(sum.find(&formula)?.as_str()) {
        let part = |first, second| Some(term.get(first).or(term.get(second))?.as_str());
        let column = |name: &str| {
            name.bytes()
                .fold(0, |sum, letter| 26 * sum + u32::from(letter - b'@'))
                - 1
        };
        let Some(left) = part(1, 1) else {
            values.push(term[0].parse().ok()?);
            continue;
        };
        let columns = column(left)..=column(part(3, 1)?);
        let (top, bottom): (u64, u64) = (term[2].parse().ok()?, part(4, 2)?.parse().ok()?);
        let rows = (bottom < top + MOST_ROWS).then_some(rows)?;
        let rows = &rows[rows.partition_point(|row| row.number < top)..];
        let cells = rows
            .iter()
            .take_while(|row| row.number <= bottom)
            .flat_map(|row| &row.cells);
        for cell in cells.filter(|cell| columns.contains(&cell.column)) {
            let is_known =
                cell.kind == CellKind::Number && (cell.origin == Origin::Typed || !is_zero(cell));
            values.push(
                cell.text
                    .trim_end_matches('%')
                    .parse()
                    .ok()
                    .filter(|_| is_known)?,
            );
        }
    }
    let is_plain = values.iter().all(|&value| value >= 0.0);
    is_plain.then(|| values.iter().any(|&value| value > 0.0))
}
