//! What a cell says of a student's work. Nothing is guessed: what is not plainly a score is a fault.

use super::{Cell, CellKind, Row, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::quote;

const BLANKS: [&str; 5] = ["", "-", "--", "–", "—"];
const EXCUSES: [&str; 2] = ["EX", "N/A"];
/// No score or maximum has more characters, and a longer one would slow the arithmetic.
const MAX_LENGTH: usize = 40;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Score {
    Blank,
    Excused,
    Points(Number),
}

/// `#DIV/0!`, `#N/A`, `#VALOR!` and their kin, as they are in a CSV file.
pub(super) fn is_error(text: &str) -> bool {
    text.starts_with('#') && (text.ends_with(['!', '?']) || text.starts_with("#N/"))
        || text.starts_with("Err:")
}

/// `7.5`, `7,5`, `1,234.5`, `1.234,5` or `7.5E+00`.
fn number(text: &str) -> Option<Number> {
    let has_odd_exponent = text
        .split_once(['e', 'E'])
        .is_some_and(|(_, power)| power.len() > 3 || !power.starts_with(['+', '-']));
    if text.len() > MAX_LENGTH || has_odd_exponent || text.ends_with(',') {
        return None;
    }
    let Some((whole, fraction)) = text.rsplit_once(['.', ',']) else {
        return Number::parse(text);
    };
    let separator = if text[whole.len()..].starts_with('.') {
        ','
    } else {
        '.'
    };
    let is_grouped = whole.split(separator).skip(1).all(|group| group.len() == 3);
    Number::parse(&format!("{}.{fraction}", whole.replace(separator, ""))).filter(|_| is_grouped)
}

/// `could_be_thousands` is asked of a number such as `1,250`, with what it would then be.
fn parse(cell: &Cell, could_be_thousands: impl Fn(&Number) -> bool) -> Result<Score, String> {
    let text = cell.text.strip_prefix('\'').unwrap_or(&cell.text);
    let has_one_group = text.len() <= 7
        && !text.starts_with('0')
        && text
            .split_once(['.', ','])
            .is_some_and(|(whole, rest)| !whole.is_empty() && rest.len() == 3);
    match (cell.kind, number(&text.replace('−', "-"))) {
        (CellKind::Date, _) => Err(
            "this is a date, not a score: a spreadsheet turns `7.5` or `7/10` into one unasked"
                .to_owned(),
        ),
        (CellKind::Error, _) => Err(format!("this is the error {}, not a score", quote(text))),
        (_, Some(number)) if number.is_negative() => Err(format!("the score {text} is negative")),
        (CellKind::Text, Some(number))
            if has_one_group && could_be_thousands(&(&number * &Number::int(1000))) =>
        {
            Err(format!(
                "{} may have decimals or thousands; write it so that there is no doubt",
                quote(text)
            ))
        }
        (_, Some(number)) => Ok(Score::Points(number)),
        _ if cell.is_formula && text.is_empty() && cell.kind == CellKind::Number => {
            Err("this formula has no stored value; open the workbook and save it again".to_owned())
        }
        _ if BLANKS.contains(&text) => Ok(Score::Blank),
        _ if EXCUSES
            .iter()
            .any(|excuse| text.eq_ignore_ascii_case(excuse)) =>
        {
            Ok(Score::Excused)
        }
        _ if is_error(text) => Err(format!("this is the error {}, not a score", quote(text))),
        _ if text
            .split(['/', '-', '.'])
            .filter(|part| part.starts_with(char::is_numeric))
            .count()
            == 3 =>
        {
            Err(format!("{} is a date, not a score", quote(text)))
        }
        _ => Err(format!("{} is text, not a score", quote(text))),
    }
}

impl Sheet {
    /// The score in a cell of an item that is out of `maximum`.
    pub(crate) fn score(
        &self,
        row: &Row,
        column: usize,
        maximum: &Number,
    ) -> Result<Score, Diagnostic> {
        let parsed = row.cells.get(column).map_or(Ok(Score::Blank), |cell| {
            parse(cell, |thousands| thousands <= maximum)
        });
        parsed.map_err(|fault| self.at(row.number, column, Diagnostic::error(fault)))
    }

    /// What the sheet itself says that `column` is out of.
    pub(crate) fn maximum(&self, column: usize) -> Result<Option<Number>, Diagnostic> {
        let companion = self
            .columns
            .iter()
            .find(|other| other.is_maximum_of(&self.columns[column]));
        let cells = self.maxima.iter().map(|row| (row, column)).chain(
            companion
                .into_iter()
                .flat_map(|companion| self.rows.iter().map(|row| (row, companion.index))),
        );
        let mut found: Option<Number> = None;
        for (row, column) in cells {
            let fault = |fault: String| {
                self.at(
                    row.number,
                    column,
                    Diagnostic::error(fault).note("this cell gives an item's maximum"),
                )
            };
            let is_comma = row.text(column).contains(',');
            let Score::Points(maximum) = row
                .cells
                .get(column)
                .map_or(Ok(Score::Blank), |cell| parse(cell, |_| is_comma))
                .map_err(fault)?
            else {
                continue;
            };
            if let Some(first) = found
                .replace(maximum.clone())
                .filter(|first| *first != maximum)
            {
                return Err(fault(format!(
                    "the maximum is {maximum} here, and {first} in earlier rows"
                )));
            }
        }
        Ok(found)
    }

    /// Whether `column` has formulas and all show 0, as they do in an export that was never recalculated.
    pub(crate) fn looks_stale(&self, column: usize) -> bool {
        let mut formulas = self
            .rows
            .iter()
            .filter_map(|row| row.cells.get(column))
            .filter(|cell| cell.is_formula)
            .peekable();
        formulas.peek().is_some() && formulas.all(|cell| &*cell.text == "0")
    }
}
