//! What is wrong with a sheet's rows, whatever it is used for.

use std::collections::HashMap;

use super::roles::RowRole;
use super::rows;
use crate::grading::sheet::row::{CellKind, Row};
use crate::grading::sheet::{Options, Sheet, score};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, quote};

impl Sheet {
    pub(super) fn refuse_doubtful(&mut self, row: &Row, evidence: &str, options: &Options) {
        let label = self.label(row);
        let message = format!("{} may or may not be a student: {evidence}", quote(label));
        let column = row.filled().find(|&(_, text)| text == label);
        let column = column.map_or(0, |(column, _)| column);
        let fault = self.at(row.number, column, Diagnostic::error(message));
        let ignore = options.asker.to_ignore(label);
        let keep = options.asker.to_keep(label);
        let advice = format!("{ignore} leaves it out, and {keep} takes it for a student");
        self.faults.push(fault.note(advice));
    }

    /// Every row of a CSV file may end in the same number of empty cells.
    pub(super) fn narrowest_student(&self, rows: &[Row], findings: &[rows::Finding]) -> usize {
        let students = rows.iter().zip(findings);
        let students = students.filter(|(_, (role, _))| *role == RowRole::Student);
        students.filter_map(|(row, _)| row.width).min().unwrap_or(0)
    }

    /// In a CSV file, one delimiter too many or too few moves every later score to the wrong column.
    pub(super) fn check_width(
        &mut self,
        row: &Row,
        header: &Row,
        narrowest: usize,
        short: &mut Vec<Row>,
    ) {
        let (Some(cells), Some(width)) = (row.width, header.width) else {
            return;
        };
        if cells > narrowest.max(width) || row.filled().any(|(column, _)| column >= width) {
            let cells = counted(cells, "cell");
            let fault = Diagnostic::error(format!("this row has {cells}, and the header {width}"));
            let fault = self.at(row.number, width, fault);
            let advice = "a comma inside a number or a name needs quotes around the cell";
            self.faults.push(fault.note(advice));
        }
        if header
            .cells
            .last()
            .is_some_and(|last| cells <= last.column as usize)
        {
            short.push(row.clone());
        }
    }

    pub(super) fn warn_of_short_rows(&mut self, short_rows: &[Row]) {
        if let Some(first) = short_rows.first() {
            let rows = counted(short_rows.len(), "row");
            let message = format!("cells are missing at the end of {rows}, and count as blank");
            let column = first.width.unwrap_or(0);
            let warning = self.at(first.number, column, Diagnostic::warning(message));
            self.warnings.push(warning);
        }
    }

    pub(super) fn check_ids(&mut self, options: &Options) {
        let mut first_rows = HashMap::with_capacity(self.rows.len());
        for row in &self.rows {
            let id = self.id(row);
            let first = *first_rows
                .entry(self.key(row, self.id))
                .or_insert(row.number);
            let is_error = row
                .cell(self.id)
                .is_some_and(|cell| cell.kind == CellKind::Error);
            let mut advice = String::new();
            let message = if id.is_empty() {
                let ignore = options.asker.to_ignore(&format!("row {}", row.number));
                advice = format!("if it is no student, {ignore} leaves it out");
                "this row has no id".to_owned()
            } else if is_mangled(&id) || is_error {
                format!("a spreadsheet has turned this id into {}", quote(&*id))
            } else if first != row.number {
                if self.has_names_for_ids() {
                    advice = "if they are two students, give the sheet a column of ids".to_owned();
                }
                format!(
                    "the id {} appears twice: it is also in row {first}",
                    quote(&*id)
                )
            } else {
                continue;
            };
            let fault = self.at(row.number, self.id, Diagnostic::error(message));
            self.faults.push(fault.note(advice));
        }
    }
}

/// Whether a spreadsheet has made something like `2.03E+10` or `#N/A` of an id.
fn is_mangled(id: &str) -> bool {
    let is_scientific = id
        .split_once(['E', 'e'])
        .is_some_and(|(digits, power)| digits.contains(['.', ',']) && power.starts_with('+'));
    is_scientific || score::is_error(id)
}
