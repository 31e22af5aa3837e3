//! What shows a join to be wrong: names that disagree, one person twice, or one id for two.

use std::collections::{HashMap, HashSet};

use super::{Roster, names};
use crate::grading::sheet::{Row, id_key};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::quote;

/// Comparing spellings is quadratic, and so many strays are plain to see anyway.
const MOST_STRAYS_COMPARED: usize = 300;

impl Roster<'_, '_> {
    fn name_key(&self, student: usize) -> String {
        names::key(&self.students[student].name(self.sheets))
    }

    pub(super) fn check_names(&mut self, position: usize, found: &[Option<usize>]) {
        let sheet = &self.sheets[position];
        if sheet.name.is_empty() {
            return;
        }
        let known: Vec<String> = (0..self.students.len())
            .map(|student| self.name_key(student))
            .collect();
        let all: HashSet<&String> = known.iter().collect();
        for (row, student) in sheet.rows.iter().zip(found) {
            let Some(student) = *student else { continue };
            let name = names::key(&sheet.name(row));
            let earlier = &known[student];
            // A slip does not spell a classmate's name.
            let is_anothers =
                name != *earlier && !name.is_empty() && !earlier.is_empty() && all.contains(&name);
            if is_anothers || !names::agree(&name, earlier) {
                let message = format!(
                    "this row is {}, but its id belongs to {} in an earlier sheet",
                    quote(sheet.name(row)),
                    self.describe(student)
                );
                self.refuse_name(position, row, message);
            }
        }
    }

    /// A row that matches nobody, beside a student of that name with no row, is one person twice.
    pub(super) fn check_strays(
        &mut self,
        position: usize,
        found: &[Option<usize>],
        is_by_name: bool,
    ) {
        let sheet = &self.sheets[position];
        let matched: HashSet<usize> = found.iter().flatten().copied().collect();
        let absent = (0..self.students.len()).filter(|student| !matched.contains(student));
        let absent = absent.map(|student| (self.name_key(student), student));
        let absent: Vec<(String, usize)> = absent.filter(|(name, _)| !name.is_empty()).collect();
        let by_name: HashMap<&String, usize> = absent
            .iter()
            .map(|(name, student)| (name, *student))
            .collect();

        let strays = sheet
            .rows
            .iter()
            .zip(found)
            .filter(|(_, student)| student.is_none());
        for (row, _) in strays {
            let name = names::key(&sheet.name(row));
            let mut namesake = by_name.get(&name).copied();
            if is_by_name && !name.is_empty() {
                let mut others = absent.iter().take(MOST_STRAYS_COMPARED);
                let similar = others.find(|(other, _)| names::agree(&name, other));
                namesake = namesake.or(similar.map(|&(_, student)| student));
            }
            if let Some(student) = namesake {
                let message = format!(
                    "{} matches nobody, but may be {} of an earlier sheet",
                    quote(&*sheet.id(row)),
                    self.describe(student)
                );
                self.refuse_name(position, row, message);
            }
        }
    }

    fn refuse_name(&mut self, position: usize, row: &Row, message: String) {
        let sheet = &self.sheets[position];
        let advice = "correct one of them; or, if the ids are right, set `check_names = false`";
        let fault = Diagnostic::error(message).note(advice);
        self.binder
            .faults
            .push(sheet.at(row.number, sheet.id, fault));
    }

    /// Sheets that were joined by something else may give two students one id.
    pub(super) fn check_ids(&mut self) {
        if !self.binder.faults.is_empty() {
            return;
        }
        let mut by_id = HashMap::with_capacity(self.students.len());
        for (student, joined) in self.students.iter().enumerate() {
            if let Some(earlier) = by_id.insert(id_key(&joined.id(self.sheets)), student) {
                let (first, second) = (self.describe(earlier), self.describe(student));
                let fault = Diagnostic::error(format!("{first} and {second} have the same id"));
                let advice = "give first a sheet that has everyone, or name another column in `id`";
                self.binder.faults.push(fault.note(advice));
            }
        }
    }
}
