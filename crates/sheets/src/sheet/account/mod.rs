//! The account of a sheet: a role for every row and every column, with the evidence for it.
//!
//! A platform's profile speaks first, and then the few rules that hold for any sheet. What they
//! leave in doubt is never guessed: a doubtful row is a fault, and so is a doubtful column that a
//! `*` would take.

mod checks;
mod columns;
mod content;
mod label;
mod people;
mod roles;
mod rows;
mod titles;
mod totals;

pub use roles::{Column, ColumnRole, RowAccount, RowRole, Use};

use support::diagnostic::Diagnostic;

use super::platform::Platform;
use super::row::Row;
use super::title::{Fit, Pattern};
use super::{Asker, Setting, Sheet, header};

/// This is the evidence for a role that the teacher gave.
const AS_ASKED: &str = "as asked";

impl Sheet {
    /// Gives each of `rows`, and each of their columns, its role.
    pub(super) fn take_account(&mut self, rows: Vec<Row>) -> Result<(), Diagnostic> {
        let position = header::find(&rows, self.options.id());
        let position = position.ok_or_else(|| header::missing(&rows))?;
        let header = rows[position].clone();
        self.header_row = header.number;
        self.platform = Platform::recognise(&rows[position..]);
        self.add_columns(&rows, &header)?;
        self.exclude();
        self.read_titles();
        self.find_people(&rows[position + 1..])?;

        let findings = rows::classify(self, &rows, position);
        let mut header_in_force = header.clone();
        let mut doubtful = Vec::new();
        // Every row of a CSV file may end in the same number of empty cells.
        let students = (0..rows.len()).filter(|&at| findings[at].0 == RowRole::Student);
        let narrowest = students.filter_map(|at| rows[at].width).min().unwrap_or(0);
        for (mut row, (role, evidence)) in rows.into_iter().zip(findings) {
            self.record(&row, role, evidence);
            if evidence == AS_ASKED {
                self.check_row_number(&row);
            }
            match role {
                RowRole::Student => {
                    self.check_width(&mut row, &header_in_force, narrowest);
                    self.rows.push(row);
                }
                RowRole::Header => {
                    self.add_titles(&row);
                    header_in_force = row;
                }
                RowRole::Subtitles => self.add_subtitles(&header, &row),
                RowRole::Maxima => self.maxima.push(Row { width: None, ..row }),
                RowRole::Key => self.key_rows.push(row),
                RowRole::Doubtful if self.options.asker == Asker::Nobody => self.rows.push(row),
                RowRole::Doubtful => doubtful.push((row, evidence)),
                _ => {}
            }
        }
        self.ask_about(&doubtful);
        if self.rows.is_empty() {
            let row = header.number;
            let message = format!("there is no student under the header in row {row}");
            return Err(Diagnostic::error(message));
        }
        self.prefer_complete_ids();
        // A second line of the header may have given more titles.
        self.exclude();
        self.read_titles();
        self.classify_columns();
        self.check_ids();
        Ok(())
    }

    fn exclude(&mut self) {
        for name in self.options.get(Setting::ExcludeColumns) {
            let titles = self.columns.iter().map(|one| (one.index, &one.title));
            if let Some((fit, columns)) = Pattern::new(name).best(titles)
                && fit != Fit::Elsewhere
            {
                for column in columns {
                    self.columns[column].settle(ColumnRole::Excluded, AS_ASKED);
                }
            }
        }
    }

    fn record(&mut self, row: &Row, role: RowRole, evidence: &'static str) {
        if let Some(last) = self.row_accounts.last_mut()
            && (last.role, last.evidence) == (role, evidence)
            && role == RowRole::Student
        {
            last.last = row.number;
            return;
        }
        self.row_accounts.push(RowAccount {
            first: row.number,
            last: row.number,
            label: self.label(row),
            role,
            evidence,
        });
    }
}
