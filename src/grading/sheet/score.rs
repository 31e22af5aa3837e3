//! What a cell says of a student's work. Nothing is guessed: what is not plainly a score is a
//! fault.

use super::Sheet;
use super::row::{Cell, CellKind, Row};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::quote;

const BLANKS: [&str; 5] = ["", "-", "--", "–", "—"];
const EXCUSES: [&str; 2] = ["EX", "N/A"];
/// No score or maximum has more characters, and a longer one would slow the arithmetic.
const MAX_LENGTH: usize = 40;

const DATE_FAULT: &str =
    "this is a date, not a score: a spreadsheet turns `7.5` or `7/10` into one unasked";
const FORMULA_FAULT: &str = "this formula has no stored value; open the workbook and save it again";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Score {
    Blank,
    Excused,
    Points(Number),
}

/// `#DIV/0!`, `#N/A`, `#VALOR!` and their kin, as they are in a CSV file.
pub(super) fn is_error(text: &str) -> bool {
    if text.starts_with('#') {
        return text.ends_with(['!', '?']) || text.starts_with("#N/");
    }
    text.starts_with("Err:")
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
    let has_decimal_point = text[whole.len()..].starts_with('.');
    let thousands = if has_decimal_point { ',' } else { '.' };
    if whole.split(thousands).skip(1).any(|group| group.len() != 3) {
        return None;
    }
    Number::parse(&format!("{}.{fraction}", whole.replace(thousands, "")))
}

/// Whether `text` is like `1,250`, whose separator could be that of decimals or of thousands.
fn has_one_group_of_three(text: &str) -> bool {
    let Some((whole, rest)) = text.split_once(['.', ',']) else {
        return false;
    };
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}

fn looks_like_a_date(text: &str) -> bool {
    let parts = text.split(['/', '-', '.']);
    parts
        .filter(|part| part.starts_with(char::is_numeric))
        .count()
        == 3
}

/// `could_be_thousands` is asked of a number such as `1,250`, with what it would then be.
fn parse(cell: &Cell, could_be_thousands: impl Fn(&Number) -> bool) -> Result<Score, String> {
    let text = cell.text.strip_prefix('\'').unwrap_or(&cell.text);
    match cell.kind {
        CellKind::Date => return Err(DATE_FAULT.to_owned()),
        CellKind::Error => return Err(error_fault(text)),
        CellKind::Number if cell.is_formula && text.is_empty() => {
            return Err(FORMULA_FAULT.to_owned());
        }
        CellKind::Number | CellKind::Text => {}
    }
    let Some(number) = number(&text.replace('−', "-")) else {
        return parse_word(text);
    };
    if number.is_negative() {
        return Err(format!("the score {text} is negative"));
    }
    if cell.kind == CellKind::Text
        && has_one_group_of_three(text)
        && could_be_thousands(&(&number * &Number::int(1000)))
    {
        let text = quote(text);
        return Err(format!(
            "{text} may have decimals or thousands; write it so that there is no doubt"
        ));
    }
    Ok(Score::Points(number))
}

/// What a cell that holds no number stands for.
fn parse_word(text: &str) -> Result<Score, String> {
    if BLANKS.contains(&text) {
        Ok(Score::Blank)
    } else if EXCUSES
        .iter()
        .any(|excuse| text.eq_ignore_ascii_case(excuse))
    {
        Ok(Score::Excused)
    } else if is_error(text) {
        Err(error_fault(text))
    } else if looks_like_a_date(text) {
        Err(format!("{} is a date, not a score", quote(text)))
    } else {
        Err(format!("{} is text, not a score", quote(text)))
    }
}

fn error_fault(text: &str) -> String {
    format!("this is the error {}, not a score", quote(text))
}

impl Sheet {
    /// The score in a cell of an item that is out of `maximum`.
    pub(crate) fn score(
        &self,
        row: &Row,
        column: usize,
        maximum: &Number,
    ) -> Result<Score, Diagnostic> {
        let Some(cell) = row.cells.get(column) else {
            return Ok(Score::Blank);
        };
        let parsed = parse(cell, |thousands| thousands <= maximum);
        parsed.map_err(|message| self.at(row.number, column, Diagnostic::error(message)))
    }

    /// What the sheet itself says that `column` is out of: in its row of maxima, or in every row
    /// of a `Max Points` column.
    pub(crate) fn maximum(&self, column: usize) -> Result<Option<Number>, Diagnostic> {
        let mut found = None;
        if let Some(row) = &self.maxima {
            self.read_maximum(row, column, &mut found)?;
        }
        let item = &self.columns[column];
        if let Some(companion) = self.columns.iter().find(|other| other.is_maximum_of(item)) {
            for row in &self.rows {
                self.read_maximum(row, companion.index, &mut found)?;
            }
        }
        Ok(found)
    }

    /// Puts a cell's maximum, if it has one, in `found`. It must agree with what is there.
    fn read_maximum(
        &self,
        row: &Row,
        column: usize,
        found: &mut Option<Number>,
    ) -> Result<(), Diagnostic> {
        let Some(cell) = row.cells.get(column) else {
            return Ok(());
        };
        let refuse = |message: String| {
            let fault = Diagnostic::error(message).note("this cell gives an item's maximum");
            self.at(row.number, column, fault)
        };
        let has_comma = cell.text.contains(',');
        let Score::Points(maximum) = parse(cell, |_| has_comma).map_err(refuse)? else {
            return Ok(());
        };
        if let Some(earlier) = found
            && *earlier != maximum
        {
            let message = format!("the maximum is {maximum} here, and {earlier} in earlier rows");
            return Err(refuse(message));
        }
        *found = Some(maximum);
        Ok(())
    }

    /// Whether `column` has formulas and all show 0, as they do in an export that was never
    /// recalculated.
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
