//! What shows a join to be wrong: names that disagree, one person twice, or one id for two.

use std::collections::{HashMap, HashSet};

use super::Roster;
use super::links::Link;
use crate::grading::sheet::{ColumnRole, Setting, id_key};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{Likeness, PersonName, quote};

/// Comparing spellings is quadratic, and so many absent students are plain to see anyway.
const MOST_COMPARED: usize = 300;

impl Roster<'_> {
    pub(super) fn check_names(&mut self, position: usize, found: &[Option<usize>]) {
        let sheet = &self.sheets[position];
        if sheet.name.is_empty() {
            return;
        }
        let known = (0..self.len()).map(|student| PersonName::new(&self.name(student)));
        let known: Vec<PersonName> = known.collect();
        let all: HashSet<&str> = known.iter().map(PersonName::key).collect();
        for (row, student) in sheet.rows.iter().zip(found) {
            let Some(student) = *student else { continue };
            let (name, earlier) = (PersonName::new(&sheet.name(row)), &known[student]);
            // A slip does not spell a classmate's name.
            let is_anothers = !name.is_empty() && !earlier.is_empty() && all.contains(name.key());
            let least = if is_anothers {
                Likeness::Same
            } else {
                Likeness::Close
            };
            if name.likeness(earlier) < least {
                let fault = Diagnostic::error(format!(
                    "this row is {}, but its id belongs to {} in an earlier sheet",
                    quote(sheet.name(row)),
                    self.describe(student)
                ));
                let advice = "correct one of them; if the ids are right, \
                              put `check_names = false` at the top of the policy";
                self.faults
                    .push(sheet.at(row.number, sheet.id, fault.note(advice)));
            }
        }
    }

    /// A row that matches nobody, beside a student who has no row, may be one person twice. Only
    /// ids and names that both differ show that it is not.
    pub(super) fn check_strays(
        &mut self,
        position: usize,
        found: &[Option<usize>],
        links: &[Link],
    ) {
        let sheet = &self.sheets[position];
        let is_by_name = sheet.columns[links[0].column].role == ColumnRole::Name;
        let matched: HashSet<usize> = found.iter().flatten().copied().collect();
        let is_absent = |student: &usize| {
            let is_linked = |link: &Link| self.row(*student, link.other_sheet).is_some();
            !matched.contains(student) && links.iter().any(is_linked)
        };
        let absent = (0..self.len()).filter(is_absent);
        let absent: Vec<(usize, PersonName)> = absent
            .map(|student| (student, PersonName::new(&self.name(student))))
            .collect();
        let by_name: HashMap<&str, usize> = absent
            .iter()
            .map(|(student, name)| (name.key(), *student))
            .collect();
        let compared = &absent[..absent.len().min(MOST_COMPARED)];

        let is_confirmed = sheet.called(Setting::StudentRows);
        let mut strays = Vec::new();
        let unmatched = sheet
            .rows
            .iter()
            .zip(found)
            .filter(|(_, student)| student.is_none());
        for (row, _) in unmatched.filter(|(row, _)| !is_confirmed(row)) {
            let (id, name) = (sheet.id(row), PersonName::new(&sheet.name(row)));
            let namesake = by_name.get(name.key()).filter(|_| !name.is_empty());
            let close = compared
                .iter()
                .find(|(_, other)| name.likeness(other) >= Likeness::Close);
            let close = close.or(compared.first().filter(|_| is_by_name));
            let Some(&student) = namesake.or(close.map(|(student, _)| student)) else {
                continue;
            };
            let fault = Diagnostic::error(format!(
                "{} matches nobody, but may be {} of an earlier sheet",
                quote(&*id),
                self.describe(student)
            ));
            self.faults.push(sheet.at(row.number, sheet.id, fault));
            strays.push(id.into_owned());
        }
        if !strays.is_empty()
            && let Some(last) = self.faults.pop()
        {
            let keep = sheet.options.advise(Setting::StudentRows, &strays);
            self.faults.push(last.note(format!(
                "correct the sheet; for a student of their own, {keep}"
            )));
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
