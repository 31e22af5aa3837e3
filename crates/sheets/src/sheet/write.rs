//! Writing tables that a spreadsheet opens as text and numbers, never as formulas.

use rust_xlsxwriter::{DocProperties, ExcelDateTime, Format, Workbook, XlsxError};
use support::text::escape;

pub(super) const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// The verdict, beside a blank score, of a program that `judge` never came to.
pub const NOT_JUDGED: &str = "not-judged";
/// The verdict, beside a blank score, of a program whose question the teacher has not answered.
pub const NEEDS_REVIEW: &str = "needs-review";

/// The most decimal places that a workbook's cell is given a number format for.
const MAX_PLACES: usize = 12;

/// What a workbook stores a column's cells as. An id of digits is text, and so keeps its zeros.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ColumnKind {
    Text,
    Number,
}

/// How a CSV file is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum CsvStyle {
    Plain,
    /// A spreadsheet in Portuguese expects a BOM, semicolons and decimal commas.
    Portuguese,
}

/// The first columns of what `judge` and `mark` write, which `grade` reads as it is.
pub fn score_columns(item: &str) -> Vec<String> {
    let maximum = format!("{item} - Max Points");
    Vec::from(["id", "name", item, &maximum].map(str::to_owned))
}

/// Puts an apostrophe in front of a cell that would be taken for a formula.
fn guarded(cell: &str) -> String {
    let text = escape(cell);
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text
    }
}

pub(super) fn unguarded(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(rest) if rest.starts_with(FORMULA_STARTS) => rest,
        _ => cell,
    }
}

/// Writes `rows`, of which the first is the header, as CSV.
pub fn to_csv(rows: &[Vec<String>], kinds: &[ColumnKind], style: CsvStyle) -> Vec<u8> {
    let (start, delimiter, decimal_mark) = match style {
        CsvStyle::Plain => ("", b',', "."),
        CsvStyle::Portuguese => ("\u{feff}", b';', ","),
    };
    let mut writer = csv::WriterBuilder::new()
        .delimiter(delimiter)
        .from_writer(Vec::from(start));
    for (position, row) in rows.iter().enumerate() {
        let cells = row.iter().zip(kinds).map(|(cell, kind)| match kind {
            ColumnKind::Number if position > 0 => cell.replace('.', decimal_mark),
            _ => guarded(cell),
        });
        writer.write_record(cells).expect("memory takes any record");
    }
    writer.into_inner().expect("memory takes any record")
}

/// Writes `rows`, of which the first is the header, as xlsx. A number keeps its decimal places.
pub fn to_xlsx(rows: &[Vec<String>], kinds: &[ColumnKind]) -> Result<Vec<u8>, XlsxError> {
    let heading = Format::new().set_bold();
    let text = Format::new().set_num_format("@");
    let by_places: Vec<Format> = (0..=MAX_PLACES)
        .map(|places| Format::new().set_num_format(format!("{:.places$}", 0.0)))
        .collect();

    let mut workbook = Workbook::new();
    // With a fixed date, the same table always gives the same bytes.
    let created = ExcelDateTime::from_ymd(2000, 1, 1)?;
    workbook.set_properties(&DocProperties::new().set_creation_datetime(&created));
    let sheet = workbook.add_worksheet();
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..=u16::MAX).zip(cells) {
            if cell.is_empty() {
                continue;
            }
            let places = cell.split_once('.').map_or(0, |(_, rest)| rest.len());
            if row == 0 {
                sheet.write_string_with_format(row, column, cell, &heading)?;
            } else if kinds[usize::from(column)] == ColumnKind::Number
                && let Ok(number) = cell.parse::<f64>()
                && let Some(format) = by_places.get(places)
            {
                sheet.write_number_with_format(row, column, number, format)?;
            } else {
                sheet.write_string_with_format(row, column, cell, &text)?;
            }
        }
    }
    sheet.set_freeze_panes(1, 0)?.autofit();
    workbook.save_to_buffer()
}
