//! xlsx, xls and ods.

use std::fmt::Display;
use std::io::{Cursor, Read};
use std::thread;

use calamine::{Data, Reader, SheetVisible, Sheets};

use super::{Cell, CellKind, MAX_CELLS, Options, Row, Sheet, too_many_cells};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{folded, listed, quote, suggest};

type Result<T> = std::result::Result<T, Diagnostic>;
type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

/// calamine may panic on a damaged file, so it runs on a thread of this name.
pub(crate) const THREAD: &str = "workbook";
const MAX_UNPACKED_BYTES: u64 = 256 << 20;

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

fn damaged(cause: impl Display) -> Diagnostic {
    Diagnostic::error(format!("this workbook cannot be read: {cause}"))
        .note("if it opens in a spreadsheet, save it again with no password")
}

/// The rows of one tab that have anything in them.
pub(super) fn rows(bytes: &[u8], options: Options<'_>, sheet: &mut Sheet) -> Result<Vec<Row>> {
    if bytes.starts_with(ZIP) {
        check_unpacked_size(bytes)?;
    }
    thread::scope(|scope| {
        let reader = thread::Builder::new()
            .name(THREAD.to_owned())
            .spawn_scoped(scope, || chosen_tab(bytes, options, sheet));
        reader
            .map_err(damaged)?
            .join()
            .map_err(|_| damaged("it is damaged"))?
    })
}

fn chosen_tab(bytes: &[u8], options: Options<'_>, sheet: &mut Sheet) -> Result<Vec<Row>> {
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(bytes)).map_err(damaged)?;
    let tabs = workbook.sheets_metadata().to_vec();
    if let Some(wanted) = options.tab {
        let named = tabs
            .iter()
            .find(|tab| tab.name == wanted)
            .or_else(|| tabs.iter().find(|tab| folded(&tab.name) == folded(wanted)));
        match named.or_else(|| tabs.get(wanted.parse::<usize>().ok()?.checked_sub(1)?)) {
            Some(tab) => {
                sheet.has_chosen_tab = true;
                return tab_rows(&mut workbook, &tab.name);
            }
            None if options.may_lack_tab && tabs.len() == 1 => {}
            None => {
                return Err(
                    Diagnostic::error(format!("there is no tab named {}", quote(wanted)))
                        .note(suggest(wanted, tabs.iter().map(|tab| tab.name.as_str()))),
                );
            }
        }
    }
    let visible: Vec<&str> = tabs
        .iter()
        .filter(|tab| {
            tab.visible == SheetVisible::Visible && tab.typ == calamine::SheetType::WorkSheet
        })
        .map(|tab| tab.name.as_str())
        .collect();
    for (position, name) in visible.iter().enumerate() {
        let rows = tab_rows(&mut workbook, name)?;
        if super::layout::header(&rows, options.id).is_some() || position + 1 == visible.len() {
            let others = listed(
                visible.iter().filter(|other| *other != name).map(quote),
                "or",
            );
            let warning =
                Diagnostic::warning(format!("reading the tab {}, not {others}", quote(name)))
                    .in_file(&sheet.file)
                    .note("`--sheet` picks a tab");
            sheet
                .warnings
                .extend((visible.len() > 1).then_some(warning));
            return Ok(rows);
        }
    }
    Ok(Vec::new())
}

fn tab_rows(workbook: &mut Workbook<'_>, name: &str) -> Result<Vec<Row>> {
    let (mut rows, mut cells): (Vec<Row>, usize) = (Vec::new(), 0);
    let mut put = |(row, column): (u32, u32), value: &Data, is_formula: bool| {
        let (cell, number, column) = (
            Cell {
                is_formula,
                ..cell(value)
            },
            u64::from(row) + 1,
            column as usize,
        );
        if cell.text.is_empty() && !is_formula {
            return Ok(());
        }
        if rows.last().is_none_or(|last| last.number != number) {
            rows.push(Row {
                number,
                cells: Vec::new(),
            });
        }
        let row = &mut rows.last_mut().expect("one was just added").cells;
        cells += (column + 1).saturating_sub(row.len());
        if cells > MAX_CELLS {
            return Err(too_many_cells());
        }
        row.resize(row.len().max(column + 1), Cell::default());
        row[column] = cell;
        Ok(())
    };
    if let Sheets::Xlsx(xlsx) = workbook {
        // Cell by cell, since a range would hold all the room between two far corners.
        let mut reader = xlsx.worksheet_cells_reader(name).map_err(damaged)?;
        while let Some(found) = reader.next_cell_with_formula().map_err(damaged)? {
            put(found.pos, &found.value.into(), found.formula.is_some())?;
        }
    } else {
        let (values, formulas) = (
            workbook.worksheet_range(name).map_err(damaged)?,
            workbook.worksheet_formula(name).unwrap_or_default(),
        );
        let (top, left) = values.start().unwrap_or_default();
        for (row, column, value) in values.cells() {
            let position = (top + row as u32, left + column as u32);
            put(
                position,
                value,
                formulas
                    .get_value(position)
                    .is_some_and(|formula| !formula.is_empty()),
            )?;
        }
    }
    rows.retain(|row| row.filled().next().is_some());
    Ok(rows)
}

fn cell(value: &Data) -> Cell {
    match value {
        // A spreadsheet shows 15 digits, so a sum stored as 5.999999999999999… is the 6 that the teacher sees.
        Data::Float(float) => Cell::new(
            &format!("{float:.14e}")
                .parse::<f64>()
                .unwrap_or(*float)
                .to_string(),
            CellKind::Number,
        ),
        Data::Int(integer) => Cell::new(&integer.to_string(), CellKind::Number),
        Data::DateTime(_) | Data::DateTimeIso(_) | Data::DurationIso(_) => {
            Cell::new(&value.to_string(), CellKind::Date)
        }
        Data::Error(_) => Cell::new(&value.to_string(), CellKind::Error),
        // Unlike an empty text, which a formula may well give.
        Data::Empty => Cell::new("", CellKind::Number),
        _ => Cell::new(&value.to_string(), CellKind::Text),
    }
}

/// Unpacks the archive once, since the sizes that it declares may be false.
fn check_unpacked_size(bytes: &[u8]) -> Result<()> {
    let too_large = || {
        Diagnostic::error(format!(
            "this workbook unpacks to more than the limit of {} MiB",
            MAX_UNPACKED_BYTES >> 20
        ))
    };
    let (mut archive, mut room) = (
        zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?,
        MAX_UNPACKED_BYTES,
    );
    let content = archive.index_for_name("content.xml");
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let (mut part, mut text) = (
            Some(part)
                .filter(|part| part.size() <= room)
                .ok_or_else(too_large)?
                .take(room + 1),
            String::new(),
        );
        let size = if Some(index) == content {
            part.read_to_string(&mut text).map(|size| size as u64)
        } else {
            std::io::copy(&mut part, &mut std::io::sink())
        };
        room = room
            .checked_sub(size.map_err(damaged)?)
            .ok_or_else(too_large)?;
        if ods_cells(&text) > MAX_CELLS {
            return Err(too_many_cells());
        }
    }
    Ok(())
}

/// How many cells the tables of an ods span. It can say "a million of these" in a few bytes.
fn ods_cells(content: &str) -> usize {
    let repeats = |element: &str, attribute: &str| {
        let value = element
            .split('>')
            .next()
            .and_then(|tag| tag.split_once(attribute)?.1.split(['"', '\'']).nth(1));
        value.map_or(1, |value| value.parse().unwrap_or(usize::MAX))
    };
    // How far along `elements` the last one with a value lies.
    let reach = |elements: std::str::Split<'_, &str>, attribute: &str| {
        let step = |(passed, reach): (usize, usize), element: &str| {
            let passed = passed.saturating_add(repeats(element, attribute));
            (
                passed,
                if element.contains("value-type") {
                    passed
                } else {
                    reach
                },
            )
        };
        elements.skip(1).fold((0, 0), step).1
    };
    let table = |table: &str| {
        let width = table
            .split("<table:table-row")
            .map(|row| reach(row.split("<table:table-cell"), "number-columns-repeated"))
            .max();
        reach(table.split("<table:table-row"), "number-rows-repeated")
            .saturating_mul(width.unwrap_or(0))
    };
    content
        .split("</table:table>")
        .map(table)
        .fold(0, usize::saturating_add)
}
