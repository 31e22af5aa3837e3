//! The account of a sheet: a role for every row and every column, with the evidence for it.
//!
//! Evidence comes from content first, and from whole words of a title or a label second. What it
//! leaves in doubt is never guessed: a doubtful row is a fault, and so is a doubtful column that a
//! `*` would take.

mod checks;
mod columns;
mod people;
mod roles;
mod rows;
mod titles;

pub(crate) use roles::{Column, ColumnRole, RowAccount, RowRole, Use};

use super::row::Row;
use super::title::{Fit, Pattern, Phrases};
use super::{Asker, Options, Sheet, header};
use crate::support::diagnostic::Diagnostic;

const CANVAS: Phrases = Phrases("sis user id, sis login id");

impl Sheet {
    /// Gives each of `rows`, and each of their columns, its role.
    pub(super) fn take_account(
        &mut self,
        rows: Vec<Row>,
        options: &Options,
    ) -> Result<(), Diagnostic> {
        let position = header::find(&rows, options.id.as_deref());
        let position = position.ok_or_else(|| header::missing(&rows))?;
        let header = rows[position].clone();
        self.header_row = header.number;
        self.add_columns(&rows, &header)?;
        self.exclude(options);
        self.find_people(&rows[position + 1..], options, header.number)?;
        self.is_from_canvas = self.columns.iter().any(|column| column.title.is(CANVAS))
            || rows
                .iter()
                .take(5)
                .any(|row| row.text(0) == "Points Possible");

        let findings = rows::classify(self, &rows, position, options);
        let mut header_in_force = header.clone();
        let mut short_rows = Vec::new();
        let narrowest = self.narrowest_student(&rows, &findings);
        for (row, (role, evidence)) in rows.into_iter().zip(findings) {
            self.record(&row, role, evidence);
            match role {
                RowRole::Student => {
                    self.check_width(&row, &header_in_force, narrowest, &mut short_rows);
                    self.rows.push(row);
                }
                RowRole::Header => {
                    self.add_titles(&row);
                    header_in_force = row;
                }
                RowRole::Subtitles => self.add_subtitles(&header, &row),
                RowRole::Maxima => self.maxima.push(row),
                RowRole::PossibleMaxima => self.possible_maxima.push(row),
                RowRole::Key => self.key_rows.push(row),
                RowRole::Doubtful if options.asker == Asker::Nobody => self.rows.push(row),
                RowRole::Doubtful => self.refuse_doubtful(&row, evidence, options),
                _ => {}
            }
        }
        if self.rows.is_empty() {
            let message = format!(
                "there is no student under the header in row {}",
                header.number
            );
            return Err(Diagnostic::error(message));
        }
        self.warn_of_short_rows(&short_rows);
        self.prefer_complete_ids();
        // Now that a second line of the header may have given more titles.
        self.exclude(options);
        columns::classify(&mut self.columns, self.id, &self.rows, &self.maxima);
        self.check_ids(options);
        Ok(())
    }

    fn exclude(&mut self, options: &Options) {
        for name in &options.excluded_columns {
            let titles = self
                .columns
                .iter()
                .map(|column| (column.index, &column.title));
            if let Some((fit, columns)) = Pattern::new(name).best(titles)
                && fit != Fit::Elsewhere
            {
                for column in columns {
                    self.columns[column].settle(ColumnRole::Excluded, "as asked");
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
            label: self.label(row).to_owned(),
            role,
            evidence,
        });
    }
}
