//! Writing tables that a spreadsheet opens as text and numbers, never as formulas.

use rust_xlsxwriter::{Format, Workbook, XlsxError};

use crate::support::text::escape;

pub(super) const FORMULA_STARTS: [char; 4] = ['=', '+', '-', '@'];

/// The first columns of what `judge` and `mark` write, which `grade` reads as it is.
pub(crate) fn score_columns(item: &str) -> Vec<String> {
    vec![
        "id".to_owned(),
        "name".to_owned(),
        item.to_owned(),
        format!("{item} - Max Points"),
    ]
}

fn guarded(cell: &str) -> String {
    let text = escape(cell);
    if text.trim_start().starts_with(FORMULA_STARTS) {
        format!("'{text}")
    } else {
        text
    }
}

pub(super) fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| rest.starts_with(FORMULA_STARTS))
        .unwrap_or(cell)
}

pub(crate) fn to_csv(rows: impl IntoIterator<Item = Vec<String>>) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .flexible(true)
        .from_writer(Vec::new());
    rows.into_iter()
        .try_for_each(|row| writer.write_record(row.iter().map(|cell| guarded(cell))))
        .expect("memory takes any record");
    writer.into_inner().expect("memory takes any record")
}

/// The first row is the header. In the columns that `is_figure` names, a cell is a number with its places.
pub(crate) fn to_xlsx(
    rows: &[Vec<String>],
    is_figure: impl Fn(usize) -> bool,
) -> Result<Vec<u8>, XlsxError> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    let (heading, text) = (Format::new().set_bold(), Format::new().set_num_format("@"));
    let figures: Vec<Format> = (0..=12)
        .map(|places| Format::new().set_num_format(format!("{:.places$}", 0.0)))
        .collect();
    for (row, cells) in (0..).zip(rows) {
        for (column, cell) in (0..=u16::MAX)
            .zip(cells)
            .filter(|(_, cell)| !cell.is_empty())
        {
            let places = cell
                .split_once('.')
                .map_or(0, |(_, fraction)| fraction.len());
            match cell
                .parse::<f64>()
                .ok()
                .zip(figures.get(places))
                .filter(|_| row > 0 && is_figure(column.into()))
            {
                Some((number, format)) => {
                    sheet.write_number_with_format(row, column, number, format)?
                }
                None => sheet.write_string_with_format(
                    row,
                    column,
                    cell,
                    if row == 0 { &heading } else { &text },
                )?,
            };
        }
    }
    sheet.set_freeze_panes(1, 0)?.autofit();
    workbook.save_to_buffer()
}
