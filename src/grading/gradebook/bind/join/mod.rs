//! Joins the rows of the sheets, by any column that tells students apart and that two sheets share.
//!
//! A wrong join gives students each other's scores. So every shared column must lead to the same
//! student, and the names must agree.

mod checks;
mod index;
mod links;
mod names;

use std::borrow::Cow;
use std::collections::HashMap;

use index::{Index, as_number};
use links::Link;

use super::binder::Binder;
use crate::grading::sheet::{ColumnRole, Row, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, first_few, quote};

/// One student's row in each sheet.
pub(super) struct Joined<'a> {
    rows: Vec<Option<&'a Row>>,
}

impl<'a> Joined<'a> {
    pub(super) fn row_in(&self, sheet: usize) -> Option<&'a Row> {
        self.rows[sheet]
    }

    /// The first sheet's id, with any leading zeros that only another sheet has kept.
    pub(super) fn id(&self, sheets: &[Sheet]) -> Cow<'a, str> {
        let mut ids = self.present_in(sheets).map(|(sheet, row)| sheet.id(row));
        let mut best = ids.next().unwrap_or_default();
        for id in ids {
            if id.len() > best.len() && id.starts_with('0') && as_number(&id) == as_number(&best) {
                best = id;
            }
        }
        best
    }

    /// The first name that a sheet gives.
    pub(super) fn name(&self, sheets: &[Sheet]) -> String {
        let mut names = self.present_in(sheets).map(|(sheet, row)| sheet.name(row));
        names.find(|name| !name.is_empty()).unwrap_or_default()
    }

    fn present_in<'s>(&self, sheets: &'s [Sheet]) -> impl Iterator<Item = (&'s Sheet, &'a Row)> {
        let rows = sheets.iter().zip(&self.rows);
        rows.filter_map(|(sheet, &row)| Some((sheet, row?)))
    }
}

/// The students found so far.
struct Roster<'a, 'b> {
    binder: &'b mut Binder<'a>,
    sheets: &'a [Sheet],
    students: Vec<Joined<'a>>,
    /// By sheet, then by row.
    student_of: Vec<Vec<usize>>,
}

impl<'a> Binder<'a> {
    /// Every student of any sheet, in the order in which they first appear.
    pub(super) fn join(&mut self) -> Vec<Joined<'a>> {
        let sheets = self.sheets;
        let mut roster = Roster {
            binder: self,
            sheets,
            students: Vec::new(),
            student_of: Vec::new(),
        };
        roster.add_rows(0, &vec![None; sheets[0].rows.len()]);
        if sheets.len() > 1 {
            let indexes: Vec<Vec<Index>> = sheets.iter().map(Index::all_of).collect();
            for position in 1..sheets.len() {
                roster.add_sheet(position, &indexes);
            }
            roster.check_ids();
            roster.warn_of_absent();
        }
        roster.students
    }
}

impl Roster<'_, '_> {
    fn add_sheet(&mut self, position: usize, indexes: &[Vec<Index>]) {
        let sheet = &self.sheets[position];
        let links = links::find(self.sheets, indexes, position);
        if links.is_empty() && self.binder.faults.is_empty() {
            self.binder
                .faults
                .push(links::missing(self.sheets, position));
        }
        let mut found = vec![None; sheet.rows.len()];
        let mut claims = HashMap::new();
        for link in &links {
            self.binder.joins.push((position, link.column));
            self.follow(link, position, &mut found, &mut claims);
            self.warn_if_unchecked(link, position);
        }
        if self.binder.policy.checks_names && !links.is_empty() {
            let is_by_name = sheet.columns[links[0].column].role == ColumnRole::Name;
            self.check_names(position, &found);
            self.check_strays(position, &found, is_by_name);
        }
        self.add_rows(position, &found);
    }

    /// A form numbers its answers under the title `ID`, and only names could show that up.
    fn warn_if_unchecked(&mut self, link: &Link, position: usize) {
        let sheet = &self.sheets[position];
        let has_names = !sheet.name.is_empty() && !self.sheets[link.other_sheet].name.is_empty();
        if link.is_serial && !has_names && !sheet.has_named_id {
            let title = &sheet.columns[link.column].title.text;
            let message = format!(
                "{} is joined by {}, which may only number the rows of each sheet",
                sheet.file,
                quote(title)
            );
            let advice = format!("if a student has the same number in each, set `id = {title:?}`");
            let warning = Diagnostic::warning(message).note(advice);
            self.binder.warnings.push(warning);
        }
    }

    /// Notes in `found` the student of each row, and in `claims` the row of each student.
    fn follow(
        &mut self,
        link: &Link,
        position: usize,
        found: &mut [Option<usize>],
        claims: &mut HashMap<usize, usize>,
    ) {
        let sheet = &self.sheets[position];
        let mut lost_zeros = Vec::new();
        for pair in &link.pairs {
            let row = &sheet.rows[pair.row];
            let student = self.student_of[link.other_sheet][pair.other_row];
            let has_other_student = found[pair.row].is_some_and(|known| known != student);
            let has_other_row = claims.get(&student).is_some_and(|&known| known != pair.row);
            if has_other_student || has_other_row {
                let fault = Diagnostic::error(format!(
                    "{} is {} in {}, and another id of this sheet says otherwise",
                    quote(row.text(link.column)),
                    self.describe(student),
                    self.sheets[link.other_sheet].file
                ));
                let fault = fault.note("correct it, or put its column in `exclude_columns`");
                self.binder
                    .faults
                    .push(sheet.at(row.number, link.column, fault));
                continue;
            }
            if !pair.is_exact && found[pair.row].is_none() {
                lost_zeros.push(row.text(link.column));
            }
            found[pair.row] = Some(student);
            claims.insert(student, pair.row);
        }
        if !lost_zeros.is_empty() {
            let ids = first_few(&lost_zeros);
            let message =
                format!("these ids match those of another sheet but for leading zeros: {ids}");
            let warning = Diagnostic::warning(message).in_file(&sheet.file);
            self.binder.warnings.push(warning);
        }
    }

    fn describe(&self, student: usize) -> String {
        let joined = &self.students[student];
        let (id, name) = (joined.id(self.sheets), joined.name(self.sheets));
        if name.is_empty() || name == id {
            quote(&*id)
        } else {
            format!("{} ({})", quote(name), quote(&*id))
        }
    }

    /// Gives each row to the student that was `found` for it, or else to a new one.
    fn add_rows(&mut self, position: usize, found: &[Option<usize>]) {
        let mut student_of = Vec::with_capacity(found.len());
        for (row, student) in self.sheets[position].rows.iter().zip(found) {
            let student = student.unwrap_or_else(|| {
                let rows = vec![None; self.sheets.len()];
                self.students.push(Joined { rows });
                self.students.len() - 1
            });
            self.students[student].rows[position] = Some(row);
            student_of.push(student);
        }
        self.student_of.push(student_of);
    }

    fn warn_of_absent(&mut self) {
        for (position, sheet) in self.sheets.iter().enumerate() {
            let absent = self
                .students
                .iter()
                .filter(|joined| joined.rows[position].is_none());
            let ids: Vec<Cow<'_, str>> = absent.map(|joined| joined.id(self.sheets)).collect();
            if !ids.is_empty() {
                let warning = Diagnostic::warning(format!(
                    "{} lacks {} of the other sheets: {}",
                    sheet.file,
                    counted(ids.len(), "student"),
                    first_few(&ids)
                ));
                let warning = warning.note("its items count as blank for them");
                self.binder.warnings.push(warning);
            }
        }
    }
}
