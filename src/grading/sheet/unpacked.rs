//! Refusing a zipped workbook that is small on disk but would fill the memory once it is opened.

use std::fmt::Display;
use std::io::{self, Cursor, Read};

use super::row::{MAX_CELLS, too_many_cells};
use crate::support::diagnostic::Diagnostic;

const MAX_BYTES: u64 = 256 << 20;

const ODS_ROW: &str = "<table:table-row";
const ODS_CELL: &str = "<table:table-cell";

pub(super) fn damaged(cause: impl Display) -> Diagnostic {
    Diagnostic::error(format!("this workbook cannot be read: {cause}"))
        .note("if it opens in a spreadsheet, save it again with no password")
}

fn too_large() -> Diagnostic {
    let limit = MAX_BYTES >> 20;
    Diagnostic::error(format!(
        "this workbook unpacks to more than the limit of {limit} MiB"
    ))
}

/// Unpacks the archive once, since the sizes that it declares may be false.
pub(super) fn check_size(bytes: &[u8]) -> Result<(), Diagnostic> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let ods_content = archive.index_for_name("content.xml");
    let mut room = MAX_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        if part.size() > room {
            return Err(too_large());
        }
        let mut part = part.take(room + 1);
        let mut text = String::new();
        let size = if Some(index) == ods_content {
            part.read_to_string(&mut text).map_err(damaged)? as u64
        } else {
            io::copy(&mut part, &mut io::sink()).map_err(damaged)?
        };
        room = room.checked_sub(size).ok_or_else(too_large)?;
        if ods_cells(&text) > MAX_CELLS {
            return Err(too_many_cells());
        }
    }
    Ok(())
}

/// How many cells the tables of an ods span. It can say "a million of these" in a few bytes.
fn ods_cells(content: &str) -> usize {
    let mut cells: usize = 0;
    for table in content.split("</table:table>") {
        let height = extent(table, ODS_ROW, "number-rows-repeated");
        let mut width = 0;
        for row in table.split(ODS_ROW) {
            width = width.max(extent(row, ODS_CELL, "number-columns-repeated"));
        }
        cells = cells.saturating_add(height.saturating_mul(width));
    }
    cells
}

/// How many elements that open with `tag` there are, with their repeats, up to the last that has a
/// value.
fn extent(xml: &str, tag: &str, repeat_attribute: &str) -> usize {
    let mut passed: usize = 0;
    let mut extent = 0;
    for element in xml.split(tag).skip(1) {
        let repeats = match attribute(element, repeat_attribute) {
            Some(count) => count.parse().unwrap_or(usize::MAX),
            None => 1,
        };
        passed = passed.saturating_add(repeats);
        if element.contains("value-type") {
            extent = passed;
        }
    }
    extent
}

fn attribute<'x>(element: &'x str, name: &str) -> Option<&'x str> {
    let opening_tag = element.split('>').next()?;
    let (_, after_name) = opening_tag.split_once(name)?;
    after_name.split(['"', '\'']).nth(1)
}
