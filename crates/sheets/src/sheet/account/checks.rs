//! What is wrong with a sheet's rows, whatever it is used for.

use std::collections::{HashMap, HashSet};

use support::diagnostic::Diagnostic;
use support::text::{counted, quote};

use super::content::Contents;
use super::rows;
use crate::sheet::row::{Row, is_figure};
use crate::sheet::{Asker, Setting, Sheet, Words, score};

impl Sheet {
    /// Refuses the `doubtful` rows, each with its evidence, and gives the lines that settle them.
    pub(super) fn ask_about(&mut self, doubtful: &[(Row, &str)]) {
        if doubtful.is_empty() {
            return;
        }
        let contents = Contents::new(self, self.rows.iter());
        let taken = self.rows.iter().flat_map(|row| self.callings(row));
        let taken: HashSet<String> = taken.collect();
        let mut may_have_maxima = self.maxima.is_empty() && self.options.asker == Asker::Policy;
        let mut names = Vec::new();
        let mut notes = Vec::new();
        for (row, evidence) in doubtful {
            let label = self.label(row);
            let message = format!("{} may or may not be a student: {evidence}", quote(&label));
            let column = row.filled().next().map_or(0, |(column, _)| column);
            self.faults.push(self.fault(row.number, column, message));

            let is_unclear = is_figure(&label) || taken.contains(Words::new(&label).key());
            let name = [if is_unclear {
                self.number_for(row)
            } else {
                label
            }];
            let mut likeliest = Setting::IgnoreRows;
            if rows::LIKELY_STUDENTS.contains(evidence) {
                likeliest = Setting::StudentRows;
            } else if may_have_maxima && contents.compare(self, row).is_unbeaten {
                (likeliest, may_have_maxima) = (Setting::MaxRows, false);
                let line = self.options.advise(likeliest, &name);
                notes.push(format!("for a row of maxima, {line}"));
            }
            self.suggestions.push((likeliest, name.to_vec()));
            names.extend(name);
        }

        let them = if names.len() == 1 { "it" } else { "them" };
        let ignore = self.options.advise(Setting::IgnoreRows, &names);
        let mut keep = self.options.advise(Setting::StudentRows, &names);
        if doubtful.iter().any(|(row, _)| self.id(row).is_empty()) {
            keep = "give each student an id".to_owned();
        }
        let last = self.faults.pop().expect("there is a doubtful row");
        let last = last.note(format!("to leave {them} out, {ignore}"));
        let last = last.note(format!("to grade {them}, {keep}"));
        self.faults.push(notes.iter().fold(last, Diagnostic::note));
    }

    /// Among several sheets, `row 14` is a student in one and a label in another.
    pub(super) fn check_row_number(&mut self, row: &Row) {
        let bare = format!("row {}", row.number);
        let is_bare = self.options.get(Setting::IgnoreRows).contains(&bare);
        if self.options.is_one_of_several && is_bare && !self.id(row).is_empty() {
            let fault = Diagnostic::error(format!("`{bare}` does not say which sheet it means"));
            let fault = fault.note(format!("write `{}`", self.number_for(row)));
            self.faults.push(self.at(row.number, self.id, fault));
        }
    }

    /// In a CSV file, one delimiter too many or too few moves every later score to the wrong
    /// column. A row keeps its `width` only if it is too short, so that a score beyond it can be
    /// refused.
    pub(super) fn check_width(&mut self, row: &mut Row, header: &Row, narrowest: usize) {
        let (Some(cells), Some(width)) = (row.width.take(), header.width) else {
            return;
        };
        if cells > narrowest.max(width) || row.filled().any(|(column, _)| column >= width) {
            let cells = counted(cells, "cell");
            let message = format!("this row has {cells}, and the header {width}");
            let fault = self.fault(row.number, width, message);
            let advice = "a comma inside a number or a name needs quotes around the cell";
            self.faults.push(fault.note(advice));
        }
        let is_short = header.filled().any(|(column, _)| column >= cells);
        if is_short && !self.options.is_on(Setting::PadRows) && self.values(row).count() > 0 {
            row.width = Some(cells);
            self.suggestions.push((Setting::PadRows, Vec::new()));
        }
    }

    pub(super) fn check_ids(&mut self) {
        let mut first_rows = HashMap::with_capacity(self.rows.len());
        for row in &self.rows {
            let (id, key) = (self.id(row), self.key(row, self.id));
            let (shown, first) = (quote(&*id), *first_rows.entry(key).or_insert(row.number));
            let fault = |message: &str| self.fault(row.number, self.id, message);
            let fault = if id.is_empty() {
                let ignore = self
                    .options
                    .advise(Setting::IgnoreRows, &[self.number_for(row)]);
                fault("this row has no id").note(format!("if it is no student, {ignore}"))
            } else if is_mangled(&id) {
                fault(&format!("a spreadsheet has turned this id into {shown}"))
            } else if first == row.number {
                continue;
            } else {
                let advice = "if they are two students, give the sheet a column of ids";
                let twice = fault(&format!(
                    "the id {shown} appears twice: it is also in row {first}"
                ));
                twice.note(if self.has_names_for_ids() { advice } else { "" })
            };
            self.faults.push(fault);
        }
    }
}

/// Whether a spreadsheet has made something like `2.03E+10` or `#N/A` of an id.
fn is_mangled(id: &str) -> bool {
    let is_power =
        |(digits, power): (&str, &str)| digits.contains(['.', ',']) && power.starts_with('+');
    id.split_once(['E', 'e']).is_some_and(is_power) || score::is_error(id)
}
