//! Reading an OpenDocument spreadsheet from its XML. calamine would give neither its percentages
//! nor its merged cells, and would hold all the room between two far corners.

use std::collections::HashMap;
use std::ops::Range;

use calamine::{Data, Dimensions, SheetType, SheetVisible};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};
use support::diagnostic::Diagnostic;

use super::grid::{Grid, NumberFormat};
use super::{Tab, Workbook, damaged};
use crate::sheet::row::{Cell, CellKind, CellOrigin, Row, check_cell_count};

pub(super) struct Ods {
    content: String,
    tabs: Vec<Tab>,
    /// Where each tab's rows are in `content`.
    spans: Vec<Range<usize>>,
}

impl Ods {
    pub(super) fn open(content: String) -> Result<Self, Diagnostic> {
        let content = content.trim_start_matches('\u{feff}').to_owned();
        let mut reader = reader(&content);
        let (mut tabs, mut spans) = (Vec::new(), Vec::new());
        let mut style = String::new();
        let mut visibility = HashMap::new();
        while let Some(element) = next_element(&mut reader)? {
            match element.name().as_ref() {
                "style:style" => style = attribute(&element, "style:name"),
                "style:table-properties" if attribute(&element, "table:display") == "false" => {
                    visibility.insert(style.clone(), SheetVisible::Hidden);
                }
                "table:table" => {
                    let visible = visibility.get(&attribute(&element, "table:style-name"));
                    tabs.push(Tab {
                        name: attribute(&element, "table:name"),
                        typ: SheetType::WorkSheet,
                        visible: *visible.unwrap_or(&SheetVisible::Visible),
                    });
                    let span = reader.read_to_end(element.name()).map_err(damaged)?;
                    spans.push(span.start as usize..span.end as usize);
                }
                _ => {}
            }
        }
        Ok(Self {
            content,
            tabs,
            spans,
        })
    }
}

impl Workbook for Ods {
    fn tabs(&self) -> &[Tab] {
        &self.tabs
    }

    fn rows(&mut self, tab: usize) -> Result<Vec<Row>, Diagnostic> {
        let mut reader = reader(&self.content[self.spans[tab].clone()]);
        let mut grid = Grid::default();
        let mut merged = Vec::new();
        // One element may stand for many rows or columns that are alike.
        let mut rows = 0..0;
        let mut columns = 0..0;
        while let Some(element) = next_element(&mut reader)? {
            match element.name().as_ref() {
                "table:table-row" => {
                    rows = following(&rows, count(&element, "table:number-rows-repeated"));
                    columns = 0..0;
                }
                "table:table-cell" | "table:covered-table-cell" => {
                    let repeats = count(&element, "table:number-columns-repeated");
                    columns = following(&columns, repeats);
                    let cell = cell(&element, &shown_text(&mut reader)?);
                    if !cell.text.is_empty() || cell.origin == CellOrigin::Formula {
                        fill(&mut grid, &rows, &columns, &cell)?;
                        merged.extend(merged_area(&element, rows.start, columns.start));
                    }
                }
                _ => {}
            }
        }
        grid.into_rows(&merged)
    }
}

fn reader(xml: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(xml);
    reader.config_mut().expand_empty_elements = true;
    reader
}

fn next_element<'x>(reader: &mut Reader<&'x [u8]>) -> Result<Option<BytesStart<'x>>, Diagnostic> {
    loop {
        match reader.read_event().map_err(damaged)? {
            Event::Start(element) => return Ok(Some(element)),
            Event::Eof => return Ok(None),
            _ => {}
        }
    }
}

/// The value of an attribute, which is empty if the element has none of that name.
fn attribute(element: &BytesStart<'_>, name: &str) -> String {
    let Ok(Some(attribute)) = element.try_get_attribute(name) else {
        return String::new();
    };
    let value = escape::unescape(&attribute.value);
    value.as_deref().unwrap_or(&attribute.value).to_owned()
}

fn count(element: &BytesStart<'_>, name: &str) -> u32 {
    attribute(element, name).parse().unwrap_or(1).max(1)
}

fn following(before: &Range<u32>, count: u32) -> Range<u32> {
    before.end..before.end.saturating_add(count)
}

/// The text inside the cell that has just begun, less any comment on it.
fn shown_text(reader: &mut Reader<&[u8]>) -> Result<String, Diagnostic> {
    let mut text = String::new();
    let mut depth = 1;
    while depth > 0 {
        match reader.read_event().map_err(damaged)? {
            Event::Start(element) if !element.name().as_ref().starts_with("text:") => {
                reader.read_to_end(element.name()).map_err(damaged)?;
            }
            Event::Start(element) => {
                depth += 1;
                if !matches!(element.name().as_ref(), "text:span" | "text:a") {
                    text.push(' ');
                }
            }
            Event::End(_) | Event::Eof => depth -= 1,
            Event::Text(part) => text += &part,
            Event::CData(part) => text += &part,
            Event::GeneralRef(name) => {
                text += &escape::unescape(&format!("&{};", &*name)).map_err(damaged)?;
            }
            _ => {}
        }
    }
    Ok(text.trim().to_owned())
}

fn cell(element: &BytesStart<'_>, shown: &str) -> Cell {
    let value_type = attribute(element, "office:value-type");
    let is_padded = shown.starts_with('0') && shown.bytes().all(|byte| byte.is_ascii_digit());
    let format = match &*value_type {
        "percentage" => NumberFormat::Percent,
        _ if is_padded => NumberFormat::of_code(&"0".repeat(shown.len())),
        _ => NumberFormat::Plain,
    };
    let text = |name: &str| match shown {
        "" => attribute(element, name),
        shown => shown.to_owned(),
    };
    let number = attribute(element, "office:value").parse();
    let mut cell = match (&*value_type, number) {
        _ if attribute(element, "calcext:value-type") == "error" => {
            Cell::new(0, shown, CellKind::Text)
        }
        ("date", _) => Cell::new(0, &text("office:date-value"), CellKind::Date),
        ("time", _) => Cell::new(0, &text("office:time-value"), CellKind::Date),
        ("float" | "percentage" | "currency", Ok(number)) => format.cell(0, &Data::Float(number)),
        ("float" | "percentage" | "currency", Err(_)) if shown.is_empty() => {
            format.cell(0, &Data::Empty)
        }
        _ => Cell::new(0, &text("office:string-value"), CellKind::Text),
    };
    if !attribute(element, "table:formula").is_empty() {
        cell.origin = CellOrigin::Formula;
    }
    cell
}

fn fill(
    grid: &mut Grid,
    rows: &Range<u32>,
    columns: &Range<u32>,
    cell: &Cell,
) -> Result<(), Diagnostic> {
    check_cell_count(rows.len().saturating_mul(columns.len()))?;
    for row in rows.clone() {
        for column in columns.clone() {
            let mut copy = cell.clone();
            copy.column = column;
            grid.put(row, copy)?;
        }
    }
    Ok(())
}

fn merged_area(element: &BytesStart<'_>, row: u32, column: u32) -> Option<Dimensions> {
    let bottom = row.saturating_add(count(element, "table:number-rows-spanned") - 1);
    let right = column.saturating_add(count(element, "table:number-columns-spanned") - 1);
    let area = Dimensions::new((row, column), (bottom, right));
    (area.start != area.end).then_some(area)
}
