//! Reading the rows of a CSV or TSV file, whatever its delimiter.

use support::diagnostic::Diagnostic;

use crate::sheet::header::PlatformProfile;
use crate::sheet::row::{Cell, CellKind, MAX_CELLS, Row, check_cell_count, too_many_cells};
use crate::sheet::{Sheet, header};

/// The delimiters that are tried. Of equally likely ones the last is taken, since a comma may be
/// part of a number or a name, and a tab hardly.
const DELIMITERS: [u8; 4] = *b"|,;\t";
const MAX_QUOTE_FAULTS: usize = 20;

/// The rows that have anything in them.
pub(super) fn rows(text: &str, sheet: &mut Sheet) -> Result<Vec<Row>, Diagnostic> {
    if text.contains('\0') {
        let fault = Diagnostic::error("this is not a CSV, TSV, xlsx, xls or ods file");
        return Err(fault.note("if it is UTF-16 with no byte order mark, save it as UTF-8"));
    }
    let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
    let declared = take_declared_delimiter(&mut text);
    let delimiter = declared.unwrap_or_else(|| likeliest_delimiter(&text, sheet.options.id()));
    double_backslash_quotes(&mut text, delimiter)?;
    remove_unclosed_quotes(&mut text, delimiter, sheet)?;

    if memchr::memchr2_iter(delimiter, b'\n', text.as_bytes()).count() > 2 * MAX_CELLS {
        return Err(too_many_cells());
    }
    let mut cells = 0;
    let within_limit = |row: Row| {
        cells += row.cells.len();
        check_cell_count(cells).map(|()| row)
    };
    records(&text, delimiter).map(within_limit).collect()
}

/// The delimiter in a first line such as `sep=;`, which is then emptied.
fn take_declared_delimiter(text: &mut String) -> Option<u8> {
    let first_line = text.lines().next()?;
    let (word, rest) = first_line.trim_start_matches('"').split_once('=')?;
    if !word.eq_ignore_ascii_case("sep") {
        return None;
    }
    let delimiter = rest.bytes().next()?;
    text.replace_range(..first_line.len(), "");
    Some(delimiter)
}

/// The right delimiter is the one that lays bare a header.
fn likeliest_delimiter(text: &str, id: Option<&str>) -> u8 {
    let evidence = |&delimiter: &u8| {
        let sample = Vec::from_iter(records(text, delimiter).take(header::SEARCHED_ROWS));
        // A header with usual titles outranks any other, and any header outranks a wide row.
        let Some(header) = header::find(&sample, id).map(|at| &sample[at]) else {
            return (None, sample.iter().filter_map(|row| row.width).max());
        };
        let is_as_wide = |row: &&Row| row.width == header.width;
        let as_wide = match header::has_usual_title(header, id) {
            true => usize::MAX,
            false => sample.iter().filter(is_as_wide).count(),
        };
        (Some(as_wide), Some(header.filled().count()))
    };
    DELIMITERS.into_iter().max_by_key(evidence).unwrap_or(b',')
}

/// Moodle does not double a quote that follows a backslash, which is not valid CSV. Doubling it is
/// right if every row then has the header's width.
fn double_backslash_quotes(text: &mut String, delimiter: u8) -> Result<(), Diagnostic> {
    if !text.contains(r#"\""#) {
        return Ok(());
    }
    let top: Vec<Row> = records(text, delimiter).take(2).collect();
    let is_sound = |text: &str| {
        unclosed_quote(text.as_bytes(), delimiter).is_none()
            && records(text, delimiter).all(|row| row.width == top[0].width)
    };
    let platform =
        PlatformProfile::recognise(&top).filter(|platform| platform.has_backslash_quotes);
    if let Some(platform) = platform
        && !is_sound(text)
    {
        *text = text.replace(r#"\""#, r#"\"""#);
        if !is_sound(text) {
            let message = format!("{} has written a quote in a comment wrongly", platform.name);
            return Err(Diagnostic::error(message).note("export it as xlsx, or without feedback"));
        }
    }
    Ok(())
}

/// Takes out each quote that is never closed, and records it as a fault. The csv crate would
/// silently take the rest of the file for one cell.
fn remove_unclosed_quotes(
    text: &mut String,
    delimiter: u8,
    sheet: &mut Sheet,
) -> Result<(), Diagnostic> {
    while let Some((offset, column)) = unclosed_quote(text.as_bytes(), delimiter) {
        let row = 1 + count_lines(&text.as_bytes()[..offset]);
        let fault = sheet.fault(row, column, "this cell opens a quote that is never closed");
        if sheet.faults.len() == MAX_QUOTE_FAULTS {
            return Err(fault);
        }
        sheet.faults.push(fault);
        text.replace_range(offset..=offset, " ");
    }
    Ok(())
}

fn count_lines(bytes: &[u8]) -> u64 {
    memchr::memchr_iter(b'\n', bytes).count() as u64
}

fn records(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let bytes = text.as_bytes();
    let reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(bytes);
    // Reading text from memory cannot fail.
    let records = reader.into_records().map_while(Result::ok);

    // Lines are counted here, since the crate's count skips empty ones.
    let mut line = 1;
    let mut counted_to = 0;
    let rows = records.map(move |record| {
        let mut start = record.position().map_or(0, |at| at.byte() as usize);
        while bytes.get(start) == Some(&b'\n') {
            start += 1;
        }
        line += count_lines(&bytes[counted_to..start]);
        counted_to = start;

        let mut cells = Vec::with_capacity(record.iter().filter(|text| !text.is_empty()).count());
        for (field, column) in record.iter().zip(0..) {
            let cell = Cell::new(column, unquoted(field), CellKind::Text);
            if !cell.text.is_empty() {
                cells.push(cell);
            }
        }
        Row {
            number: line,
            cells,
            width: Some(record.len()),
        }
    });
    rows.filter(has_content)
}

/// A ruled line, or the fence of pasted text, is as good as empty.
fn has_content(row: &Row) -> bool {
    row.filled()
        .any(|(_, text)| text.contains(char::is_alphanumeric))
}

/// Removes the quotes that the csv crate leaves in after a space, as in `a, "b"`.
fn unquoted(field: &str) -> &str {
    field
        .strip_prefix(" \"")
        .and_then(|rest| rest.strip_suffix('"'))
        .unwrap_or(field)
}

/// The offset and the column of the first quote that runs to the end of the file, or into another
/// row's cell.
fn unclosed_quote(text: &[u8], delimiter: u8) -> Option<(usize, usize)> {
    // Most files have no quote at all, and need no walk from cell to cell.
    memchr::memchr(b'"', text)?;
    let mut at = 0;
    let mut column = 0;
    while at < text.len() {
        if text[at] == b'"' {
            let ends_cell = |end: usize| {
                text.get(end)
                    .is_none_or(|next| [delimiter, b'\n'].contains(next))
            };
            match end_of_quote(text, at) {
                Some(end) if ends_cell(end) || !text[at..end].contains(&b'\n') => at = end,
                _ => return Some((at, column)),
            }
        }
        at += memchr::memchr2(delimiter, b'\n', &text[at..])?;
        column = if text[at] == b'\n' { 0 } else { column + 1 };
        at += 1;
    }
    None
}

/// The offset just after the quote that closes the one at `start`. A doubled quote closes nothing.
fn end_of_quote(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    while text.get(at) == Some(&b'"') {
        let inside = memchr::memchr(b'"', &text[at + 1..])?;
        at += inside + 2;
    }
    Some(at)
}
