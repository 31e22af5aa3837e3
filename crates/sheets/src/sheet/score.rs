//! What a cell says of a student's work, and what the sheet says that the work is out of.
//!
//! Nothing is guessed: what is not plainly a score is a fault.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::quote;

use super::roles::{Column, ColumnRole, USUAL_MAXIMA};
use super::row::{Cell, CellKind, CellOrigin, Row};
use super::title::ScoreDisplay;
use super::write::{NEEDS_REVIEW, NOT_JUDGED};
use super::{Setting, Sheet};

const BLANKS: [&str; 5] = ["", "-", "--", "–", "—"];
const EXCUSES: [&str; 2] = ["EX", "N/A"];
/// No score or maximum has more characters, and a longer one would slow the arithmetic.
const MAX_LENGTH: usize = 40;

const RECALCULATE: &str = "open the workbook in a spreadsheet, recalculate it and save it again";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CellScore {
    Blank,
    Excused,
    Points(Number),
}

impl CellScore {
    pub fn points(self) -> Option<Number> {
        match self {
            Self::Points(points) => Some(points),
            Self::Blank | Self::Excused => None,
        }
    }
}

/// A score as it is written.
enum WrittenScore {
    Points(Number),
    /// The score is a percentage, such as `85%`.
    Percent(Number),
    /// The score is a fraction, such as `8 / 10`.
    Fraction {
        points: Number,
        of: Number,
    },
}

fn value(text: &str) -> Option<WrittenScore> {
    let text = text.strip_prefix('\'').unwrap_or(text);
    if let Some(percent) = text.strip_suffix('%') {
        return number(percent.trim_end()).map(WrittenScore::Percent);
    }
    if let Some((points, of)) = text.split_once('/') {
        let points = number(points.trim_end())?;
        let of = number(of.trim_start()).filter(|of| *of > Number::ZERO)?;
        return Some(WrittenScore::Fraction { points, of });
    }
    match text.strip_prefix('−') {
        Some(size) => number(size).map(|size| WrittenScore::Points(-&size)),
        None => number(text).map(WrittenScore::Points),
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
    let (WrittenScore::Points(number)
    | WrittenScore::Percent(number)
    | WrittenScore::Fraction { points: number, .. }) = value(text)?;
    Some(number.to_f64())
}

/// Whether `text` is a blank or an excuse.
pub(super) fn is_no_score(text: &str) -> bool {
    let is_it = |excuse: &&str| text.eq_ignore_ascii_case(excuse);
    BLANKS.contains(&text) || EXCUSES.iter().any(is_it)
}

/// Whether `text` is a spreadsheet's error, such as `#DIV/0!`, `#N/A` or `#VALOR!`.
pub(super) fn is_error(text: &str) -> bool {
    if text.starts_with('#') {
        return text.ends_with(['!', '?']) || text.starts_with("#N/");
    }
    text.starts_with("Err:")
}

/// Reads a number such as `7.5`, `7,5`, `1,234.5`, `1.234,5` or `7.5E+00`.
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
    if has_decimal_point && !whole.contains(',') {
        return Number::parse(text);
    }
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

/// The score in a cell of an item that is out of `maximum`. Zero stands for no maximum.
pub(super) fn parse(
    cell: &Cell,
    is_percent: bool,
    maximum: &Number,
) -> Result<CellScore, Diagnostic> {
    let text = cell.text.strip_prefix('\'').unwrap_or(&cell.text);
    if cell.kind == CellKind::Date {
        return Err(Diagnostic::error(
            "this is a date, not a score: a spreadsheet turns `7.5` or `7/10` into one unasked",
        ));
    }
    let (points, out_of) = match value(text) {
        Some(WrittenScore::Points(points)) if !is_percent => (points, None),
        Some(WrittenScore::Points(percent) | WrittenScore::Percent(percent)) => {
            (percent, Some(Number::int(100)))
        }
        Some(WrittenScore::Fraction { points, of }) => (points, Some(of)),
        None if BLANKS.contains(&text) => return Ok(CellScore::Blank),
        None if is_no_score(text) => return Ok(CellScore::Excused),
        None => return Err(text_fault(text)),
    };
    if cell.origin == CellOrigin::Left {
        return Err(Diagnostic::error(
            "this cell is merged with the one on its left, so its score is not clear",
        ));
    }
    if points.is_negative() {
        return Err(Diagnostic::error(format!("the score {text} is negative")));
    }
    if let Some(out_of) = out_of {
        return match (&points * maximum).divide(&out_of) {
            Some(share) if *maximum > Number::ZERO => Ok(CellScore::Points(share)),
            _ => Err(Diagnostic::error(format!(
                "{} is a share, and this column has no maximum",
                quote(text)
            ))),
        };
    }
    let could_be_thousands = || &points * &Number::int(1000) <= *maximum;
    if cell.kind == CellKind::Text && has_one_group_of_three(text) && could_be_thousands() {
        return Err(thousands_fault(text));
    }
    Ok(CellScore::Points(points))
}

fn thousands_fault(text: &str) -> Diagnostic {
    let (text, advice) = (quote(text), "write it so that there is no doubt");
    Diagnostic::error(format!("{text} may have decimals or thousands; {advice}"))
}

/// The fault of a cell that holds no number.
fn text_fault(text: &str) -> Diagnostic {
    let parts = text.split(['/', '-', '.']);
    let figures = parts.filter(|part| part.starts_with(char::is_numeric));
    Diagnostic::error(match (is_error(text), figures.count()) {
        (true, _) => format!("this is the error {}, not a score", quote(text)),
        (false, 3) => format!("{} is a date, not a score", quote(text)),
        (false, _) => format!("{} is text, not a score", quote(text)),
    })
}

/// The score in a cell of an item that is out of `maximum`.
pub(crate) fn read(
    sheet: &Sheet,
    row: &Row,
    column: usize,
    maximum: &Number,
) -> Result<CellScore, Diagnostic> {
    check_cell(sheet, row, column)?;
    let parsed = match row.cell(column) {
        Some(cell) => parse(cell, sheet.columns[column].is_percent, maximum),
        None if row.filled().any(|(_, text)| text == NOT_JUDGED) => Err(Diagnostic::error(
            "this program was not judged, so its blank is no zero; judge it again",
        )),
        None if row.filled().any(|(_, text)| text == NEEDS_REVIEW) => Err(Diagnostic::error(
            "this program needs review, so its blank is no zero; judge it again with `--decisions`",
        )),
        None => Ok(CellScore::Blank),
    };
    parsed.map_err(|fault| sheet.at(row.number, column, fault))
}

/// Refuses a cell whose value the file does not really have.
pub(crate) fn check_cell(sheet: &Sheet, row: &Row, column: usize) -> Result<(), Diagnostic> {
    let fault = |message: &str| sheet.fault(row.number, column, message);
    if row.width.is_some_and(|width| width <= column) {
        let pad = sheet.options.advise(Setting::PadRows, &[]);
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
            let message = format!("this formula shows {stored}, which may be out of date");
            unless_trusted(sheet, fault(&message))
        }
        None => Ok(()),
    }
}

fn unless_trusted(sheet: &Sheet, fault: Diagnostic) -> Result<(), Diagnostic> {
    if sheet.options.is_on(Setting::TrustFormulas) {
        return Ok(());
    }
    let trust = sheet.options.advise(Setting::TrustFormulas, &[]);
    let advice = format!("if the values are right as they are, {trust}");
    Err(fault.note(RECALCULATE).note(advice))
}

/// Refuses a column of scores out of `maximum` whose numbers could be read in two ways.
pub(crate) fn check_column(
    sheet: &Sheet,
    column: usize,
    maximum: &Number,
) -> Result<(), Diagnostic> {
    let found = &sheet.columns[column];
    let has_points = found.content.plain_numbers > 0 && !found.is_percent;
    let is_titled_percent = found.title.decoration.display == ScoreDisplay::Percentage;
    let advice = "write every score of the column with a `%`, or none";
    let fault = |message: &str| sheet.fault(sheet.header_row, column, message);
    if found.is_stale {
        let message = "this unit's grade was never worked out from its parts";
        unless_trusted(sheet, fault(message))
    } else if has_points && is_titled_percent && *maximum != Number::ONE {
        Err(fault("this column's numbers may be percentages, or shares of 1").note(advice))
    } else if has_points && found.content.percentages > 0 && *maximum != Number::int(100) {
        Err(fault("this column has percentages, so its plain numbers may be some too").note(advice))
    } else {
        Ok(())
    }
}

/// What the sheet says that a column is out of. Its title, the rows of maxima, a column beside it
/// and scores such as `8 / 10` may each say it, and then must agree.
pub(crate) fn maximum(sheet: &Sheet, column: usize) -> Result<Option<Number>, Diagnostic> {
    let mut claims = Vec::new();
    let companions = sheet.with_role(ColumnRole::Maximum { of: column });
    let beside = companions.flat_map(|at| sheet.rows.iter().map(move |row| (row, at)));
    for (row, at) in sheet.maxima.iter().map(|row| (row, column)).chain(beside) {
        claims.extend(maximum_in(sheet, row, at, column)?.map(|max| (max, row, at)));
    }
    for row in &sheet.rows {
        let text = row.shown(column);
        if text.contains('/')
            && let Some(WrittenScore::Fraction { of, .. }) = value(text)
        {
            claims.push((of, row, column));
        }
    }
    let titled = sheet.columns[column].title.decoration.maximum.as_ref();
    let Some(first) = titled.or(claims.first().map(|(max, ..)| max)) else {
        return Ok(maximum_by_twin(sheet, column).or_else(|| bare_maximum(sheet, column)));
    };
    if let Some((other, row, at)) = claims.iter().find(|(max, ..)| max != first) {
        let message = format!("the maximum is {other} here, and {first} higher up");
        return Err(sheet.fault(row.number, *at, message));
    }
    Ok(Some(first.clone()))
}

/// The `20` of `P1 (20)`, if the scores leave it no other reading. It may be a weight or a count
/// if a score passes such a number in any title, or if the scores fit a lower maximum too.
fn bare_maximum(sheet: &Sheet, column: usize) -> Option<Number> {
    let Column { title, content, .. } = &sheet.columns[column];
    let (bare, highest) = (title.bare_number()?, content.highest);
    let is_passed = |item: &Column| {
        let own = item.title.bare_number();
        own.is_some_and(|own| item.content.highest > own.to_f64())
    };
    let is_rival = |usual: i64| (highest..bare.to_f64()).contains(&(usual as f64));
    let is_sure = 2.0 * highest > bare.to_f64()
        && !USUAL_MAXIMA.into_iter().any(is_rival)
        && !sheet.columns.iter().any(is_passed);
    is_sure.then(|| bare.clone())
}

/// Moodle gives no maximum, but one follows from a score and its twin: 19 points are 95%.
fn maximum_by_twin(sheet: &Sheet, column: usize) -> Option<Number> {
    let twins = sheet.with_role(ColumnRole::Twin { of: column });
    let mut twins = twins.map(|twin| &sheet.columns[twin]);
    let twin = twins.find(|twin| twin.is_percent || twin.content.percentages > 0)?;
    let mut pairs = sheet.rows.iter().filter_map(|row| {
        let points = approximate(row.shown(column))?;
        Some((points, approximate(row.shown(twin.index))?))
    });
    let (points, percent) = pairs.clone().max_by(|a, b| a.1.total_cmp(&b.1))?;
    let tenths = (1000.0 * points / percent).round();
    let fits = |(points, percent): (f64, f64)| (percent * tenths / 1000.0 - points).abs() < 0.02;
    (tenths > 0.0 && pairs.all(fits)).then(|| Number::scaled(tenths as i64, 1))
}

/// The maximum of `item` that a cell gives, if it is not blank.
fn maximum_in(
    sheet: &Sheet,
    row: &Row,
    column: usize,
    item: usize,
) -> Result<Option<Number>, Diagnostic> {
    check_cell(sheet, row, column)?;
    let text = row.shown(column);
    let text = text.trim_start_matches(['/', ' ']).trim_end_matches(" pts");
    if is_no_score(text) || text.starts_with('(') {
        return Ok(None);
    }
    let fault = match value(text) {
        Some(WrittenScore::Percent(_)) => return Ok(None),
        Some(WrittenScore::Points(maximum)) if !maximum.is_negative() => {
            let is_passed = |row: &Row| approximate(row.shown(item)) > Some(maximum.to_f64());
            if !has_one_group_of_three(text) || !sheet.rows.iter().any(is_passed) {
                return Ok(Some(maximum));
            }
            thousands_fault(text)
        }
        _ => text_fault(text),
    };
    let fault = sheet.at(row.number, column, fault);
    Err(fault.note("this cell gives an item's maximum"))
}
