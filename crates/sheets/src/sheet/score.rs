//! What a cell says of a student's work. Nothing is guessed: what is not plainly a score is a
//! fault.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::quote;

use super::row::{Cell, CellKind, Origin, Row};
use super::title::Display;
use super::write::NOT_JUDGED;
use super::{Setting, Sheet};

const BLANKS: [&str; 5] = ["", "-", "--", "–", "—"];
const EXCUSES: [&str; 2] = ["EX", "N/A"];
/// No score or maximum has more characters, and a longer one would slow the arithmetic.
const MAX_LENGTH: usize = 40;

const DATE_FAULT: &str =
    "this is a date, not a score: a spreadsheet turns `7.5` or `7/10` into one unasked";
const MERGE_FAULT: &str = "this cell is merged with the one on its left, so its score is not clear";
const NOT_JUDGED_FAULT: &str =
    "this program was not judged, so its blank is no zero; judge it again";

const RECALCULATE: &str = "open the workbook in a spreadsheet, recalculate it and save it again";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Score {
    Blank,
    Excused,
    Points(Number),
}

impl Score {
    pub fn points(self) -> Option<Number> {
        match self {
            Self::Points(points) => Some(points),
            Self::Blank | Self::Excused => None,
        }
    }
}

/// A score as it is written.
pub(super) enum Value {
    Points(Number),
    /// `85%`
    Percent(Number),
    /// `8 / 10`
    Fraction {
        points: Number,
        of: Number,
    },
}

pub(super) fn value(text: &str) -> Option<Value> {
    let text = text.strip_prefix('\'').unwrap_or(text);
    if let Some(percent) = text.strip_suffix('%') {
        return number(percent.trim_end()).map(Value::Percent);
    }
    if let Some((points, of)) = text.split_once('/') {
        let points = number(points.trim_end())?;
        let of = number(of.trim_start()).filter(|of| *of > Number::ZERO)?;
        return Some(Value::Fraction { points, of });
    }
    match text.strip_prefix('−') {
        Some(size) => number(size).map(|size| Value::Points(-&size)),
        None => number(text).map(Value::Points),
    }
}

/// The first number of a score, as evidence of what its row or column is.
pub(super) fn approximate(text: &str) -> Option<f64> {
    if !text.contains(|character: char| character.is_ascii_digit()) {
        return None;
    }
    // Most cells are plain, and a large class has millions.
    let is_plain = |byte: u8| byte.is_ascii_digit() || byte == b'.';
    if text.len() < 16 && text.bytes().all(is_plain) {
        return text.parse().ok();
    }
    let (Value::Points(number) | Value::Percent(number) | Value::Fraction { points: number, .. }) =
        value(text)?;
    Some(number.to_f64())
}

/// Whether `text` is a blank or an excuse.
pub(super) fn is_no_score(text: &str) -> bool {
    let is_it = |excuse: &&str| text.eq_ignore_ascii_case(excuse);
    BLANKS.contains(&text) || EXCUSES.iter().any(is_it)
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
pub(super) fn has_one_group_of_three(text: &str) -> bool {
    let Some((whole, rest)) = text.split_once(['.', ',']) else {
        return false;
    };
    (1..=3).contains(&whole.len()) && !whole.starts_with('0') && rest.len() == 3
}

/// The score in a cell of an item that is out of `maximum`. Zero stands for no maximum.
fn parse(cell: &Cell, is_percent: bool, maximum: &Number) -> Result<Score, String> {
    let text = cell.text.strip_prefix('\'').unwrap_or(&cell.text);
    if cell.kind == CellKind::Date {
        return Err(DATE_FAULT.to_owned());
    }
    let hundred = Number::int(100);
    let (points, out_of) = match value(text) {
        Some(Value::Points(points)) if !is_percent => (points, None),
        Some(Value::Points(percent) | Value::Percent(percent)) => (percent, Some(hundred)),
        Some(Value::Fraction { points, of }) => (points, Some(of)),
        None if BLANKS.contains(&text) => return Ok(Score::Blank),
        None if is_no_score(text) => return Ok(Score::Excused),
        None => return Err(text_fault(text)),
    };
    if cell.origin == Origin::Left {
        return Err(MERGE_FAULT.to_owned());
    }
    if points.is_negative() {
        return Err(format!("the score {text} is negative"));
    }
    if let Some(out_of) = out_of {
        let share = (&points * maximum).divide(&out_of);
        let share = share.filter(|_| *maximum > Number::ZERO);
        let fault = || format!("{} is a share, and this column has no maximum", quote(text));
        return share.map(Score::Points).ok_or_else(fault);
    }
    let could_be_thousands = || &points * &Number::int(1000) <= *maximum;
    if cell.kind == CellKind::Text && has_one_group_of_three(text) && could_be_thousands() {
        return Err(thousands_fault(text));
    }
    Ok(Score::Points(points))
}

pub(super) fn thousands_fault(text: &str) -> String {
    let text = quote(text);
    format!("{text} may have decimals or thousands; write it so that there is no doubt")
}

/// What is wrong with a cell that holds no number.
pub(super) fn text_fault(text: &str) -> String {
    let parts = text.split(['/', '-', '.']);
    let figures = parts.filter(|part| part.starts_with(char::is_numeric));
    match (is_error(text), figures.count()) {
        (true, _) => format!("this is the error {}, not a score", quote(text)),
        (false, 3) => format!("{} is a date, not a score", quote(text)),
        (false, _) => format!("{} is text, not a score", quote(text)),
    }
}

impl Sheet {
    /// The score in a cell of an item that is out of `maximum`.
    pub fn score(&self, row: &Row, column: usize, maximum: &Number) -> Result<Score, Diagnostic> {
        self.check_cell(row, column)?;
        let parsed = match row.cell(column) {
            Some(cell) => parse(cell, self.columns[column].is_percent, maximum),
            None if row.filled().any(|(_, text)| text == NOT_JUDGED) => {
                Err(NOT_JUDGED_FAULT.to_owned())
            }
            None => Ok(Score::Blank),
        };
        parsed.map_err(|message| self.fault(row.number, column, message))
    }

    /// Refuses a cell whose value the file does not really have.
    pub(crate) fn check_cell(&self, row: &Row, column: usize) -> Result<(), Diagnostic> {
        let fault = |message: &str| self.fault(row.number, column, message);
        if row.width.is_some_and(|width| width <= column) {
            let pad = self.options.advise(Setting::PadRows, &[]);
            let fault = fault("this row ends early, so it is not clear which cell it lacks");
            return Err(fault.note(format!(
                "if short rows only lack blanks at their end, {pad}"
            )));
        }
        match row.cell(column).filter(|cell| cell.kind == CellKind::Stale) {
            Some(cell) if cell.text.is_empty() => {
                Err(fault("this formula has no stored value").note(RECALCULATE))
            }
            Some(cell) => {
                let stored = quote(&*cell.text);
                self.unless_trusted(fault(&format!(
                    "this formula shows {stored}, which may be out of date"
                )))
            }
            None => Ok(()),
        }
    }

    fn unless_trusted(&self, fault: Diagnostic) -> Result<(), Diagnostic> {
        if self.options.is_on(Setting::TrustFormulas) {
            return Ok(());
        }
        let trust = self.options.advise(Setting::TrustFormulas, &[]);
        let advice = format!("if the values are right as they are, {trust}");
        Err(fault.note(RECALCULATE).note(advice))
    }

    /// Refuses a column of scores out of `maximum` whose numbers could be read in two ways.
    pub(crate) fn check_column(&self, column: usize, maximum: &Number) -> Result<(), Diagnostic> {
        let found = &self.columns[column];
        let has_points = found.content.plain_numbers > 0 && !found.is_percent;
        let is_titled_percent = found.title.decoration.display == Display::Percentage;
        let advice = "write every score of the column with a `%`, or none";
        let fault = |message: &str| self.fault(self.header_row, column, message);
        if found.is_stale {
            self.unless_trusted(fault(
                "this unit's grade was never worked out from its parts",
            ))
        } else if has_points && is_titled_percent && *maximum != Number::ONE {
            Err(fault("this column's numbers may be percentages, or shares of 1").note(advice))
        } else if has_points && found.content.percentages > 0 && *maximum != Number::int(100) {
            Err(
                fault("this column has percentages, so its plain numbers may be some too")
                    .note(advice),
            )
        } else {
            Ok(())
        }
    }
}
