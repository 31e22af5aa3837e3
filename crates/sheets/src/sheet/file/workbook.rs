//! Opening an xlsx, xls or ods workbook, and choosing its tab.

use std::io::{self, Cursor};
use std::thread;

use calamine::{SheetType, SheetVisible};
use support::diagnostic::Diagnostic;
use support::text::{folded, quote, suggest};

use super::ods::Ods;
use super::xls::Xls;
use super::xlsx::Xlsx;
use super::{Result, Tab, Table, Workbook, damaged, unpacked};
use crate::sheet::row::{MAX_CELLS, too_many_cells};
use crate::sheet::{Sheet, header};

/// calamine may panic on a damaged file, so it runs on a thread of this name.
pub const THREAD: &str = "workbook";

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn tables(bytes: &[u8], sheet: &mut Sheet) -> Result<Vec<Table>> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD.to_owned());
        let reader = builder
            .spawn_scoped(scope, || chosen_tabs(&mut *open(bytes)?, sheet))
            .map_err(damaged)?;
        reader
            .join()
            .unwrap_or_else(|_| Err(damaged("it is damaged")))
    })
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Ok(Box::new(Xls::open(bytes)?));
    }
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    unpacked::check_size(&mut archive)?;
    let Ok(content) = archive.by_name("content.xml") else {
        return Ok(Box::new(Xlsx::open(bytes)?));
    };
    let content = io::read_to_string(content).map_err(damaged)?;
    Ok(Box::new(Ods::open(content)?))
}

fn chosen_tabs(workbook: &mut dyn Workbook, sheet: &mut Sheet) -> Result<Vec<Table>> {
    let tabs = workbook.tabs().to_vec();
    let options = &sheet.options;
    if let Some(wanted) = &options.tab {
        if let Some(tab) = find_tab(&tabs, wanted) {
            sheet.has_chosen_tab = true;
            let rows = workbook.rows(tab)?;
            return Ok(vec![(String::new(), rows)]);
        }
        let is_excused = options.is_one_of_several && tabs.len() == 1;
        if !is_excused {
            let names = tabs.iter().map(|tab| tab.name.as_str());
            let fault = Diagnostic::error(format!("there is no tab named {}", quote(wanted)));
            return Err(fault.note(suggest(wanted, names)));
        }
    }

    let mut tables = Vec::new();
    let mut without_header = Vec::new();
    let mut cells = 0;
    for (position, tab) in tabs.iter().enumerate() {
        if (tab.typ, tab.visible) != (SheetType::WorkSheet, SheetVisible::Visible) {
            continue;
        }
        let rows = workbook.rows(position)?;
        cells += rows.iter().map(|row| row.cells.len()).sum::<usize>();
        if cells > MAX_CELLS {
            return Err(too_many_cells());
        }
        if header::find(&rows, options.id()).is_some() {
            tables.push((tab.name.clone(), rows));
        } else if !rows.is_empty() {
            without_header = rows;
        }
    }
    if tables.is_empty() {
        tables.push((String::new(), without_header));
    }
    Ok(tables)
}

/// By its exact name, or else by its letters and digits, or else by its number from 1.
fn find_tab(tabs: &[Tab], wanted: &str) -> Option<usize> {
    let names = || tabs.iter().map(|tab| &tab.name);
    let exact = names().position(|name| name == wanted);
    let loose = names().position(|name| folded(name) == folded(wanted));
    let numbered = (0..tabs.len()).find(|at| wanted.parse() == Ok(at + 1));
    exact.or(loose).or(numbered)
}
