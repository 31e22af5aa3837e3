//! CSV and TSV.

use super::{Cell, CellKind, MAX_CELLS, Row, Sheet, layout, too_many_cells};
use crate::support::diagnostic::Diagnostic;

/// Of equally likely ones the last is taken: a comma may be part of a number or a name, a tab hardly.
const DELIMITERS: [u8; 4] = *b"|,;\t";

/// The rows that have anything in them.
pub(super) fn rows(
    text: &str,
    id: Option<&str>,
    sheet: &mut Sheet,
) -> Result<Vec<Row>, Diagnostic> {
    if text.contains('\0') {
        return Err(Diagnostic::error(
            "this is not a CSV, TSV, xlsx, xls or ods file",
        ));
    }
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    let first_line = text.lines().next().unwrap_or_default().to_owned();
    let declared = match first_line.trim_start_matches('"').as_bytes() {
        [b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] => Some(*delimiter),
        _ => None,
    };
    if declared.is_some() {
        text.replace_range(..first_line.len(), "");
    }
    // The right delimiter is the one that lays bare a header.
    let likelihood = |&delimiter: &u8| {
        let sample: Vec<Row> = records(&text, delimiter)
            .take(layout::HEADER_SEARCH)
            .collect();
        layout::header(&sample, id).map_or(
            (
                0,
                sample.iter().map(|row| row.cells.len()).max().unwrap_or(0),
            ),
            |header| (sample[header].filled().count(), 0),
        )
    };
    let delimiter = declared
        .or(DELIMITERS.into_iter().max_by_key(likelihood))
        .unwrap_or(b',');

    // The csv crate would silently take the rest of the file for one cell.
    while let Some((at, column)) = unclosed_quote(text.as_bytes(), delimiter) {
        let row = memchr::memchr_iter(b'\n', &text.as_bytes()[..at]).count() as u64 + 1;
        let fault = sheet.at(
            row,
            column,
            Diagnostic::error("this cell opens a quote that is never closed"),
        );
        if sheet.faults.len() == 20 {
            return Err(fault);
        }
        sheet.faults.push(fault);
        text.replace_range(at..=at, " ");
    }
    let mut cells = 0;
    let within_limit = |row: Row| {
        cells += row.cells.len();
        if cells > MAX_CELLS {
            Err(too_many_cells())
        } else {
            Ok(row)
        }
    };
    if memchr::memchr2_iter(delimiter, b'\n', text.as_bytes()).count() > 2 * MAX_CELLS {
        return Err(too_many_cells());
    }
    records(&text, delimiter).map(within_limit).collect()
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut counted_to, mut line) = (0, 1);
    // Reading text from memory cannot fail. Lines are counted here, since the crate's count skips empty ones.
    let rows = reader
        .into_records()
        .map_while(Result::ok)
        .map(move |record| {
            let before = record
                .position()
                .map_or(0, |position| position.byte() as usize);
            let start = before
                + text.as_bytes()[before..]
                    .iter()
                    .take_while(|&&byte| byte == b'\n')
                    .count();
            line += memchr::memchr_iter(b'\n', &text.as_bytes()[counted_to..start]).count() as u64;
            counted_to = start;
            Row {
                number: line,
                cells: record
                    .iter()
                    .map(|field| Cell::new(unquoted(field), CellKind::Text))
                    .collect(),
            }
        });
    // A ruled line, or the fence of pasted text, is as good as empty.
    rows.filter(|row| {
        row.filled()
            .any(|(_, text)| text.contains(char::is_alphanumeric))
    })
}

/// After a space, as in `a, "b"`, the crate leaves the quotes in.
fn unquoted(field: &str) -> &str {
    field
        .strip_prefix(" \"")
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(field)
}

/// The offset and column of the first quote that runs to the end of the file, or into another row's cell.
fn unclosed_quote(text: &[u8], delimiter: u8) -> Option<(usize, usize)> {
    let (mut at, mut column) = (0, 0);
    while at < text.len() {
        let start = at;
        if text[at] == b'"' {
            loop {
                let Some(length) = memchr::memchr(b'"', &text[at + 1..]) else {
                    return Some((start, column));
                };
                at += length + 2;
                if text.get(at) != Some(&b'"') {
                    break;
                }
            }
            let ends_cell = text
                .get(at)
                .is_none_or(|&next| next == delimiter || next == b'\n');
            if !ends_cell && text[start..at].contains(&b'\n') {
                return Some((start, column));
            }
        }
        at += memchr::memchr2(delimiter, b'\n', &text[at..])?;
        column = if text[at] == b'\n' { 0 } else { column + 1 };
        at += 1;
    }
    None
}
