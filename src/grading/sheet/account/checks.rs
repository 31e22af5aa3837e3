//! What is wrong with a sheet's rows, whatever it is used for.

use std::collections::{HashMap, HashSet};

use super::label::Style;
use super::roles::RowRole;
use super::rows;
use super::statistics::Statistics;
use crate::grading::sheet::row::{CellKind, Row};
use crate::grading::sheet::{Asker, Setting, Sheet, Words, score};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, quote};

impl Sheet {
    /// Refuses the `doubtful` rows, each with its evidence, and gives the lines that settle them.
    pub(super) fn ask_about(&mut self, doubtful: &[(Row, &str)]) {
        if doubtful.is_empty() {
            return;
        }
        let class = Statistics::new(self.rows.iter());
        let taken: HashSet<String> = self
            .rows
            .iter()
            .flat_map(|row| self.callings(row))
            .collect();
        let mut names = Vec::new();
        let mut ignored = Vec::new();
        let mut maxima = None;
        for (row, evidence) in doubtful {
            let (label, mut name) = (self.label(row), self.name_for(row));
            if taken.contains(Words::new(&name).key()) {
                name = self.number_for(row);
            }
            let message = format!("{} may or may not be a student: {evidence}", quote(label));
            let column = row.filled().find(|&(_, text)| text == label);
            let column = column.map_or(0, |(column, _)| column);
            self.faults
                .push(self.at(row.number, column, Diagnostic::error(message)));

            let figures = self.figures(row);
            let has_no_maxima = maxima.is_none() && self.maxima.is_empty();
            if [rows::PERFECT, rows::SET_APART, rows::LIKE_A_NAME].contains(evidence) {
                self.suggestions.push(Setting::Students(vec![name.clone()]));
            } else if has_no_maxima && class.is_bounded_by(&figures) {
                maxima = Some(Setting::Maxima(vec![name.clone()]));
                self.suggestions.extend(maxima.clone());
            } else {
                ignored.push(name.clone());
            }
            names.push(name);
        }

        if !ignored.is_empty() {
            self.suggestions.push(Setting::Ignore(ignored));
        }

        let advise = |setting: &Setting| self.options.advise(setting);
        let them = if names.len() == 1 { "it" } else { "them" };
        let mut notes = vec![format!(
            "to leave {them} out, {}",
            advise(&Setting::Ignore(names.clone()))
        )];
        if doubtful.iter().all(|(row, _)| !self.id(row).is_empty()) {
            notes.push(format!(
                "to grade {them}, {}",
                advise(&Setting::Students(names))
            ));
        } else {
            notes.push("to grade a student who has no id, give them one".to_owned());
        }
        if self.options.asker == Asker::Policy {
            notes.extend(maxima.map(|maxima| format!("for a row of maxima, {}", advise(&maxima))));
        }
        let last = self.faults.pop().expect("there is a doubtful row");
        self.faults.push(notes.iter().fold(last, Diagnostic::note));
    }

    /// Among several sheets, `row 14` is a student in one and a label in another.
    pub(super) fn check_row_number(&mut self, row: &Row) {
        let bare = format!("row {}", row.number);
        let is_student = Style::of(&self.id(row)).is_id()
            || !self.name(row).is_empty() && self.has_names_for_ids();
        if self.options.is_one_of_several && self.options.ignored_rows.contains(&bare) && is_student
        {
            let fault = Diagnostic::error(format!("`{bare}` does not say which sheet it means"));
            let advice = format!(
                "write the file's name before it, as in `{} {bare}`",
                self.file
            );
            self.faults
                .push(self.at(row.number, self.id, fault.note(advice)));
        }
    }

    /// Every row of a CSV file may end in the same number of empty cells.
    pub(super) fn narrowest_student(&self, rows: &[Row], findings: &[rows::Finding]) -> usize {
        let students = rows.iter().zip(findings);
        let students = students.filter(|(_, (role, _))| *role == RowRole::Student);
        students.filter_map(|(row, _)| row.width).min().unwrap_or(0)
    }

    /// In a CSV file, one delimiter too many or too few moves every later score to the wrong column.
    /// A row keeps its `width` only if it is too short, so that a score beyond it can be refused.
    pub(super) fn check_width(&mut self, row: &mut Row, header: &Row, narrowest: usize) {
        let (Some(cells), Some(width)) = (row.width.take(), header.width) else {
            return;
        };
        if cells > narrowest.max(width) || row.filled().any(|(column, _)| column >= width) {
            let cells = counted(cells, "cell");
            let fault = Diagnostic::error(format!("this row has {cells}, and the header {width}"));
            let fault = self.at(row.number, width, fault);
            let advice = "a comma inside a number or a name needs quotes around the cell";
            self.faults.push(fault.note(advice));
        }
        let is_short = header
            .cells
            .last()
            .is_some_and(|last| cells <= last.column as usize);
        let has_values = || self.values(row).next().is_some();
        if is_short && !self.options.pads_rows && has_values() {
            row.width = Some(cells);
            if !self.suggestions.contains(&Setting::PadRows) {
                self.suggestions.push(Setting::PadRows);
            }
        }
    }

    pub(super) fn check_ids(&mut self) {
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
                let ignore = self
                    .options
                    .advise(&Setting::Ignore(vec![self.number_for(row)]));
                advice = format!("if it is no student, {ignore}");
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
