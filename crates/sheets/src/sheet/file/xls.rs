//! Reading a binary xls workbook.
//!
//! calamine reads the values, but gives no number formats, and holds all the room between a tab's
//! far corners. So the records are gone through first, to note each cell's format and to close up
//! the rows that are not in use. The records are those of Microsoft's [MS-XLS].

use std::collections::HashMap;
use std::io::{self, Cursor, Read, Write};

use calamine::{Data, Reader, XlsOptions};
use support::diagnostic::Diagnostic;

use super::grid::{Grid, NumberFormat};
use super::{Tab, Workbook, damaged};
use crate::sheet::row::{CellOrigin, MAX_CELLS, Row, too_many_cells};

const BEGIN: u16 = 0x0809;
const END: u16 = 0x000A;
const TAB: u16 = 0x0085;
const FORMAT: u16 = 0x041E;
const STYLE: u16 = 0x00E0;
const FORMULA: u16 = 0x0006;
/// This record holds several numbers side by side, in six bytes each.
const NUMBERS: u16 = 0x00BD;
/// The records of cells, each of which begins with its row, its column and its style.
const CELLS: [u16; 8] = [
    0x0203, 0x0204, 0x0205, 0x027E, 0x00D6, 0x00FD, FORMULA, NUMBERS,
];
const EXCEL_97: u16 = 0x0600;
const PERCENT_FORMATS: [u16; 2] = [9, 10];

pub(super) struct Xls {
    /// The workbook, with the unused rows of its tabs closed up.
    values: calamine::Xls<Cursor<Vec<u8>>>,
    /// The cells in use in each tab.
    places: Vec<Vec<XlsCell>>,
    /// The number format of each style.
    formats: Vec<NumberFormat>,
}

/// A cell in use.
struct XlsCell {
    row: u16,
    column: u16,
    /// The cell's row once the tab is closed up.
    closed_up: u16,
    style: u16,
    origin: CellOrigin,
}

#[derive(Clone, Copy)]
struct XlsRecord {
    kind: u16,
    /// Where its data begins in the stream.
    start: usize,
    length: usize,
}

impl Xls {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let mut stream = workbook_stream(bytes).map_err(damaged)?;
        let globals = records(&stream, 0);
        let formats = formats(&stream, &globals);
        let mut places = Vec::new();
        let mut work = 0;
        for tab in globals.iter().filter(|record| record.kind == TAB) {
            let low = usize::from(word(&stream, tab.start));
            let high = usize::from(word(&stream, tab.start + 2));
            let records = records(&stream, (high << 16) + low);
            // Any number of tabs may point at the same records.
            work += records.iter().map(|record| record.length).sum::<usize>();
            if work > stream.len() {
                return Err(damaged("its tabs overlap"));
            }
            places.push(close_up(&mut stream, records));
        }

        let mut options = XlsOptions::default();
        options.max_cells = MAX_CELLS;
        let file = compound_file(&stream).map_err(damaged)?;
        let values =
            calamine::Xls::new_with_options(file, options).map_err(|error| match error {
                calamine::XlsError::CellLimitExceeded { .. } => too_many_cells(),
                error => damaged(error),
            })?;
        Ok(Self {
            values,
            places,
            formats,
        })
    }
}

impl Workbook for Xls {
    fn tabs(&self) -> &[Tab] {
        self.values.sheets_metadata()
    }

    fn rows(&mut self, tab: usize) -> Result<Vec<Row>, Diagnostic> {
        let name = self.values.sheets_metadata()[tab].name.clone();
        let values = self.values.worksheet_range(&name).map_err(damaged)?;
        let mut grid = Grid::default();
        for place in &self.places[tab] {
            let value = values.get_value((place.closed_up.into(), place.column.into()));
            let format = self.formats.get(usize::from(place.style));
            let format = format.unwrap_or(&NumberFormat::Plain);
            let mut cell = format.cell(place.column.into(), value.unwrap_or(&Data::Empty));
            cell.origin = place.origin;
            grid.put(place.row.into(), cell)?;
        }
        let merged = self.values.merge_cells_by_sheet_name(&name);
        grid.into_rows(&merged.map_err(damaged)?)
    }
}

fn workbook_stream(bytes: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = cfb::CompoundFile::open(Cursor::new(bytes))?;
    let name = ["Workbook", "Book"]
        .into_iter()
        .find(|name| file.exists(name));
    let source = file.open_stream(name.unwrap_or("Workbook"))?;
    let mut stream = Vec::new();
    source.take(bytes.len() as u64).read_to_end(&mut stream)?;
    Ok(stream)
}

fn compound_file(stream: &[u8]) -> io::Result<Cursor<Vec<u8>>> {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new()))?;
    let mut writer = file.create_stream("Workbook")?;
    writer.write_all(stream)?;
    writer.flush()?;
    drop(writer);
    Ok(file.into_inner())
}

/// The two bytes at `at` as a number, which is 0 past the end of the stream.
fn word(stream: &[u8], at: usize) -> u16 {
    match stream.get(at..at + 2) {
        Some(&[low, high]) => u16::from_le_bytes([low, high]),
        _ => 0,
    }
}

/// The records of the part that begins at `at`, less those of any chart inside it.
fn records(stream: &[u8], mut at: usize) -> Vec<XlsRecord> {
    let mut records = Vec::new();
    let mut depth = 0;
    loop {
        let record = XlsRecord {
            kind: word(stream, at),
            start: at + 4,
            length: word(stream, at + 2).into(),
        };
        at = record.start + record.length;
        if at > stream.len() || (record.kind == END && depth <= 1) {
            return records;
        }
        match record.kind {
            BEGIN => depth += 1,
            END => depth -= 1,
            _ if depth <= 1 => records.push(record),
            _ => {}
        }
    }
}

/// The number format of each style.
fn formats(stream: &[u8], globals: &[XlsRecord]) -> Vec<NumberFormat> {
    // Before its code, a format has its number, its length and, since Excel 97, some flags.
    let code_offset = if word(stream, 4) == EXCEL_97 { 5 } else { 3 };
    let mut by_number = HashMap::from(PERCENT_FORMATS.map(|id| (id, NumberFormat::Percent)));
    for format in globals.iter().filter(|record| record.kind == FORMAT) {
        let data = &stream[format.start..][..format.length];
        // Only its ASCII matters, be that in one byte or two.
        let bytes = data.iter().skip(code_offset).filter(|&&byte| byte != 0);
        let code: String = bytes.map(|&byte| char::from(byte)).collect();
        by_number.insert(word(data, 0), NumberFormat::of_code(&code));
    }
    let styles = globals.iter().filter(|record| record.kind == STYLE);
    let format = |style: &XlsRecord| by_number.get(&word(stream, style.start + 2)).copied();
    Vec::from_iter(styles.map(|style| format(style).unwrap_or(NumberFormat::Plain)))
}

/// Renumbers the rows of one tab in the order in which they come, and lists its cells.
fn close_up(stream: &mut [u8], mut records: Vec<XlsRecord>) -> Vec<XlsCell> {
    records.retain(|record| CELLS.contains(&record.kind) && record.length >= 6);
    let mut rows = HashMap::new();
    let mut places = Vec::new();
    for record in records {
        let (row, next) = (word(stream, record.start), rows.len() as u16);
        let closed_up = *rows.entry(row).or_insert(next);
        stream[record.start..][..2].copy_from_slice(&closed_up.to_le_bytes());
        let (count, origin) = match record.kind {
            NUMBERS => ((record.length - 6) / 6, CellOrigin::Typed),
            FORMULA => (1, CellOrigin::Formula),
            _ => (1, CellOrigin::Typed),
        };
        places.extend((0..count).map(|offset| XlsCell {
            row,
            column: word(stream, record.start + 2).saturating_add(offset as u16),
            closed_up,
            style: word(stream, record.start + 4 + 6 * offset),
            origin,
        }));
    }
    places
}
