//! Opening an xlsx, xls or ods workbook, and choosing its tab.

use std::io::{self, Cursor};
use std::thread;

use super::ods::Ods;
use super::xls::Xls;
use super::xlsx::Xlsx;
use super::{Result, Tab, Workbook, damaged, unpacked};
use crate::grading::sheet::row::Row;
use crate::grading::sheet::{Options, Sheet, header};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{folded, listed, quote, suggest};

/// calamine may panic on a damaged file, so it runs on a thread of this name.
pub(crate) const THREAD: &str = "workbook";

const ZIP: &[u8] = b"PK\x03\x04";
const COMPOUND_FILE: &[u8] = b"\xD0\xCF\x11\xE0";

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(ZIP) || bytes.starts_with(COMPOUND_FILE)
}

pub(super) fn rows(bytes: &[u8], options: &Options, sheet: &mut Sheet) -> Result<Vec<Row>> {
    thread::scope(|scope| {
        let builder = thread::Builder::new().name(THREAD.to_owned());
        let reader = builder
            .spawn_scoped(scope, || chosen_tab(&mut *open(bytes)?, options, sheet))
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

fn chosen_tab(
    workbook: &mut dyn Workbook,
    options: &Options,
    sheet: &mut Sheet,
) -> Result<Vec<Row>> {
    let tabs = workbook.tabs();
    if let Some(wanted) = &options.tab {
        if let Some(tab) = find_tab(&tabs, wanted) {
            sheet.has_chosen_tab = true;
            return workbook.rows(tab);
        }
        let is_excused = options.is_one_of_several && tabs.len() == 1;
        if !is_excused {
            let names = tabs.iter().map(|tab| tab.name.as_str());
            let fault = Diagnostic::error(format!("there is no tab named {}", quote(wanted)));
            return Err(fault.note(suggest(wanted, names)));
        }
    }

    // The first tab with a header, or else the last.
    let visible: Vec<usize> = (0..tabs.len())
        .filter(|&tab| tabs[tab].is_visible)
        .collect();
    for &tab in &visible {
        let rows = workbook.rows(tab)?;
        let is_last = visible.last() == Some(&tab);
        if is_last || header::find(&rows, options.id.as_deref()).is_some() {
            if visible.len() > 1 {
                let warning = other_tabs_warning(&tabs[tab], &tabs);
                sheet.warnings.push(warning.in_file(&sheet.file));
            }
            return Ok(rows);
        }
    }
    Ok(Vec::new())
}

/// By its exact name, or else by its letters and digits, or else by its number from 1.
fn find_tab(tabs: &[Tab], wanted: &str) -> Option<usize> {
    let names = || tabs.iter().map(|tab| &tab.name);
    if let Some(tab) = names().position(|name| name == wanted) {
        return Some(tab);
    }
    if let Some(tab) = names().position(|name| folded(name) == folded(wanted)) {
        return Some(tab);
    }
    let number: usize = wanted.parse().ok()?;
    (1..=tabs.len()).contains(&number).then(|| number - 1)
}

fn other_tabs_warning(chosen: &Tab, tabs: &[Tab]) -> Diagnostic {
    let others = tabs
        .iter()
        .filter(|tab| tab.is_visible && tab.name != chosen.name);
    let others = listed(others.map(|tab| quote(&tab.name)), "or");
    let message = format!("reading the tab {}, not {others}", quote(&chosen.name));
    Diagnostic::warning(message).note("`--sheet` picks a tab")
}
