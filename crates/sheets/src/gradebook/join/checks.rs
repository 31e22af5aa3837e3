//! What shows a join to be wrong: names that disagree, one person twice, or one id for two.

use std::collections::{HashMap, HashSet};

use support::diagnostic::Diagnostic;
use support::text::{Likeness, PersonName, quote};

use super::Roster;
use super::links::Link;
use crate::sheet::{ColumnRole, Setting, Sheet, id_key};

/// Comparing spellings is quadratic, and so many absent students are plain to see anyway.
const MOST_COMPARED: usize = 300;

impl Roster<'_> {
    /// `found` has the student of each row, and `names` the name of each student.
    pub(super) fn check_names(
        &mut self,
        sheet: &Sheet,
        found: &[Option<usize>],
        names: &[PersonName],
    ) {
        let all: HashSet<&str> = names.iter().map(PersonName::key).collect();
        for (row, student) in sheet.rows.iter().zip(found) {
            let Some(student) = *student else { continue };
            let (name, earlier) = (PersonName::new(&sheet.name(row)), &names[student]);
            // A slip does not spell a classmate's name.
            let is_anothers = !name.is_empty() && !earlier.is_empty() && all.contains(name.key());
            let likeness = name.likeness(earlier);
            if likeness == Likeness::Different || likeness == Likeness::Close && is_anothers {
                let (own, owner) = (quote(sheet.name(row)), self.describe(student));
                let message =
                    format!("this row is {own}, but its id belongs to {owner} in an earlier sheet");
                let advice = "correct one of them; if the ids are right, \
                              put `check_names = false` at the top of the policy";
                let fault = sheet.fault(row.number, sheet.id, message);
                self.faults.push(fault.note(advice));
            }
        }
    }

    /// A row that matches nobody, beside a student who has no row, may be one person twice. Only
    /// ids and names that both differ show that it is not.
    pub(super) fn check_strays(
        &mut self,
        sheet: &Sheet,
        found: &[Option<usize>],
        names: &[PersonName],
        links: &[Link],
    ) {
        let is_by_name = sheet.columns[links[0].column].role == ColumnRole::Name;
        let matched: HashSet<usize> = found.iter().flatten().copied().collect();
        let is_absent = |student: &usize| {
            let is_linked = |link: &Link| self.row(*student, link.other_sheet).is_some();
            !matched.contains(student) && links.iter().any(is_linked)
        };
        let absent = Vec::from_iter((0..self.len()).filter(is_absent));
        let by_name: HashMap<_, _> = absent.iter().map(|at| (names[*at].key(), at)).collect();

        let is_confirmed = sheet.called(Setting::StudentRows);
        let mut strays = Vec::new();
        for (row, student) in sheet.rows.iter().zip(found) {
            if student.is_some() || is_confirmed(row) {
                continue;
            }
            let (id, name) = (sheet.id(row), PersonName::new(&sheet.name(row)));
            let is_close = |other: &&usize| name.likeness(&names[**other]) >= Likeness::Close;
            let close = absent.iter().take(MOST_COMPARED).find(is_close);
            let close = close.or(absent.first().filter(|_| is_by_name));
            if let Some(&student) = by_name.get(name.key()).copied().or(close) {
                let (own, who) = (quote(&*id), self.describe(student));
                let message = format!("{own} matches nobody, but may be {who} of an earlier sheet");
                self.faults.push(sheet.fault(row.number, sheet.id, message));
                strays.push(id.into_owned());
            }
        }
        if let Some(last) = self.faults.pop_if(|_| !strays.is_empty()) {
            let keep = sheet.options.advise(Setting::StudentRows, &strays);
            let advice = format!("correct the sheet; for a student of their own, {keep}");
            self.faults.push(last.note(advice));
            self.suggestions.push((Setting::StudentRows, strays));
        }
    }

    /// Sheets that were joined by something else may give two students one id.
    pub(super) fn check_ids(&mut self) {
        if !self.faults.is_empty() || self.sheets.iter().any(|sheet| !sheet.faults.is_empty()) {
            return;
        }
        let mut by_id = HashMap::with_capacity(self.len());
        for student in 0..self.len() {
            let Some(earlier) = by_id.insert(id_key(&self.id(student)), student) else {
                continue;
            };
            let mut sheets = self.sheets.iter();
            if !self.has_names_for_ids
                && sheets.all(|sheet| sheet.may_number_rows(sheet.id) && !sheet.name.is_empty())
            {
                self.has_names_for_ids = true;
                return self.check_ids();
            }
            let (first, second) = (self.describe(earlier), self.describe(student));
            let fault = Diagnostic::error(format!("{first} and {second} have the same id"));
            let advice = "give first a sheet that has everyone, or name another column in `id`";
            self.faults.push(fault.note(advice));
        }
    }
}
