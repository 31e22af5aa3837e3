//! Giving the columns their titles, from a header of one line or two that may come again lower
//! down.

use support::diagnostic::Diagnostic;
use support::text::quote;

use super::roles::{Column, ColumnRole};
use crate::sheet::Sheet;
use crate::sheet::row::Row;
use crate::sheet::title::{Phrases, Title};
use crate::sheet::write::unguarded;

/// No spreadsheet has more.
const MAX_COLUMNS: usize = 16_384;
/// Subtitles of a unit's own grade, beside those of its parts.
const UNIT_GRADES: Phrases = Phrases("nota, total, grade, score, media");

impl Sheet {
    /// One for each that any row uses.
    pub(super) fn add_columns(&mut self, rows: &[Row], header: &Row) -> Result<(), Diagnostic> {
        let last_cells = rows.iter().filter_map(|row| row.cells.last());
        let width = last_cells.map(|cell| cell.column as usize + 1).max();
        if width > Some(MAX_COLUMNS) {
            let message = format!("the sheet has more than the limit of {MAX_COLUMNS} columns");
            return Err(Diagnostic::error(message));
        }
        for index in 0..width.unwrap_or(0) {
            let title = Title::new(unguarded(header.text(index)), self.platform);
            self.columns.push(Column::new(index, title));
        }
        Ok(())
    }

    /// A header lower down may have more titles, but none of another column.
    pub(super) fn add_titles(&mut self, header: &Row) {
        for (index, text) in header.filled() {
            let title = Title::new(unguarded(text), self.platform);
            let known = &self.columns[index].title;
            if known.text.is_empty() && self.columns[index].role == ColumnRole::Unused {
                self.columns[index] = Column::new(index, title);
            } else if known.words.key() != title.words.key()
                && !known.text.starts_with(&format!("{text} "))
                && !known.text.is_empty()
            {
                let (new, old, row) = (quote(text), quote(&known.text), self.header_row);
                let message =
                    format!("this second header has {new} where the one in row {row} has {old}");
                let advice = "give both the same columns, or put each class in a file of its own";
                let fault = self.fault(header.number, index, message);
                self.faults.push(fault.note(advice));
                return;
            }
        }
    }

    /// SIGAA has a unit's title over its parts, the last of which is the unit's own `Nota`.
    pub(super) fn add_subtitles(&mut self, header: &Row, subtitles: &Row) {
        let headings: Vec<(usize, &str)> = header.filled().collect();
        let heading_of = |column: usize| headings.partition_point(|&(start, _)| start <= column);
        let subtitles: Vec<(usize, &str)> = subtitles.filled().collect();
        for under in subtitles.chunk_by(|a, b| heading_of(a.0) == heading_of(b.0)) {
            let heading = heading_of(under[0].0).checked_sub(1);
            let heading = Title::new(heading.map_or("", |heading| headings[heading].1), None);
            let is_unit = |(_, text): &&(usize, &str)| {
                under.len() == 1 || UNIT_GRADES.has(Title::new(text, None).name_words.key())
            };
            let unit = under.iter().rfind(is_unit).map(|&(unit, _)| unit);
            for &(index, subtitle) in under {
                let column = &mut self.columns[index];
                if column.is_personal() {
                    continue;
                }
                if unit == Some(index) {
                    *column = Column::new(index, heading.with_subtitle(subtitle));
                    if under.len() > 1 {
                        column.settle(ColumnRole::Item, "it is the grade of a unit with parts");
                    }
                } else {
                    *column = Column::new(index, Title::under(&heading, subtitle));
                    if let Some(unit) = unit {
                        let evidence = format!("it is a part of {}", quote(&heading.name));
                        column.settle(ColumnRole::Part { unit }, evidence);
                    }
                }
            }
        }
    }
}
