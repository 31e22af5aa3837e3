//! Turning a file into rows of cells, as its owner sees them. It knows nothing of students.

mod delimited;
mod formula;
mod grid;
mod ods;
mod xls;
mod xlsx;

use std::io::{self, Cursor, Read};
use std::thread;

use calamine::{Sheet as Tab, SheetType, SheetVisible};
use ods::Ods;
use support::diagnostic::Diagnostic;
use support::files;
use support::text::{folded, quote, suggest};
use xls::Xls;
use xlsx::Xlsx;
use zip::ZipArchive;

use super::row::{Row, check_cell_count};
use super::{Sheet, header};

/// The name of a tab, or an empty one, and the rows that have anything in them.
type TabRows = (String, Vec<Row>);

/// Reads at least one table: the tab that the options choose, or else each that has a header. The
/// kind of file is told from its bytes, since exports are often misnamed.
pub(super) fn tables(bytes: &[u8], sheet: &mut Sheet) -> Result<Vec<TabRows>, Diagnostic> {
    if bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE) {
        return workbook_tables(bytes, sheet);
    }
    let rows = delimited::rows(&files::decode(bytes), sheet)?;
    Ok(vec![(String::new(), rows)])
}

fn damaged(cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("this workbook cannot be read: {cause}"))
        .note("if it opens in a spreadsheet, save it again as xlsx, with no password")
}

/// A kind of workbook.
trait Workbook {
    fn tabs(&self) -> &[Tab];

    /// The rows of the tab at this position among [`Self::tabs`].
    fn rows(&mut self, tab: usize) -> Result<Vec<Row>, Diagnostic>;
}

/// calamine may panic on a damaged file, so it runs on a thread of this name, and a panic there is
/// an error about the file. A program can keep it off the terminal with a panic hook.
pub const WORKBOOK_THREAD: &str = "workbook";

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

fn workbook_tables(bytes: &[u8], sheet: &mut Sheet) -> Result<Vec<TabRows>, Diagnostic> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(WORKBOOK_THREAD.to_owned());
        let reader = builder
            .spawn_scoped(scope, || chosen_tabs(&mut *open(bytes)?, sheet))
            .map_err(damaged)?;
        reader
            .join()
            .unwrap_or_else(|_| Err(damaged("it is damaged")))
    })
}

fn open(bytes: &[u8]) -> Result<Box<dyn Workbook + '_>, Diagnostic> {
    if bytes.starts_with(COMPOUND_FILE) {
        return Ok(Box::new(Xls::open(bytes)?));
    }
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    check_size(&mut archive)?;
    let Ok(content) = archive.by_name("content.xml") else {
        return Ok(Box::new(Xlsx::open(bytes)?));
    };
    let content = io::read_to_string(content).map_err(damaged)?;
    Ok(Box::new(Ods::open(content)?))
}

fn chosen_tabs(workbook: &mut dyn Workbook, sheet: &mut Sheet) -> Result<Vec<TabRows>, Diagnostic> {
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
        check_cell_count(cells)?;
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

/// Finds a tab by its exact name, or else by its letters and digits, or else by its number from 1.
fn find_tab(tabs: &[Tab], wanted: &str) -> Option<usize> {
    let names = || tabs.iter().map(|tab| &tab.name);
    let exact = names().position(|name| name == wanted);
    let loose = names().position(|name| folded(name) == folded(wanted));
    let numbered = (0..tabs.len()).find(|at| wanted.parse() == Ok(at + 1));
    exact.or(loose).or(numbered)
}

const MAX_UNPACKED_BYTES: u64 = 256 << 20;

/// Refuses a workbook that is small on disk but would fill the memory. It is unpacked once to tell,
/// since the sizes that it declares may be false.
fn check_size(archive: &mut ZipArchive<Cursor<&[u8]>>) -> Result<(), Diagnostic> {
    let mut room = MAX_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let size = match part.size() {
            declared if declared > room => declared,
            _ => io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(damaged)?,
        };
        let limit = MAX_UNPACKED_BYTES >> 20;
        let message = format!("this workbook unpacks to more than the limit of {limit} MiB");
        room = room.checked_sub(size).ok_or(Diagnostic::error(message))?;
    }
    Ok(())
}
