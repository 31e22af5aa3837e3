//! Joins the rows of the sheets, by any column that tells students apart and that two sheets share.
//!
//! A wrong join gives students each other's scores. So every shared column must lead to the same
//! student, and the names must agree. Sheets with the same items and no student in common are the
//! sections of one class.

mod checks;
mod index;
mod links;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use index::{Index, as_number};
use links::Link;

use crate::grading::sheet::{Row, Setting, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, first_few, quote};

/// Every student of any sheet, in the order in which they first appear.
#[derive(Default)]
pub(crate) struct Roster<'a> {
    sheets: &'a [Sheet],
    /// Each student has a row, or none, in each sheet.
    students: Vec<Vec<Option<&'a Row>>>,
    /// The student of each row, by sheet.
    student_of: Vec<Vec<usize>>,
    /// The pairs of sheets that have a student in common, either way round.
    overlaps: HashSet<(usize, usize)>,
    /// Whether the ids only number each section's rows, so that names must stand for them.
    has_names_for_ids: bool,
    /// Each sheet and column by which that sheet was joined to earlier ones.
    pub(super) joins: Vec<(usize, usize)>,
    pub(super) faults: Vec<Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
    /// These are the likeliest answers to the doubts among the faults.
    pub suggestions: Vec<(Setting, Vec<String>)>,
}

impl<'a> Roster<'a> {
    /// Unless it `checks_names`, ids are believed whatever the names beside them.
    pub(crate) fn new(sheets: &'a [Sheet], checks_names: bool) -> Self {
        let mut roster = Self {
            sheets,
            ..Self::default()
        };
        roster.add_rows(0, &vec![None; sheets[0].rows.len()]);
        if sheets.len() > 1 {
            let index = |sheet| Index::all_of(sheet, checks_names);
            let indexes: Vec<Vec<Index>> = sheets.iter().map(index).collect();
            for position in 1..sheets.len() {
                roster.add_sheet(position, &indexes, checks_names);
            }
            roster.check_ids();
            roster.warn_of_absent();
        }
        roster
    }

    pub(super) fn len(&self) -> usize {
        self.students.len()
    }

    pub(super) fn row(&self, student: usize, sheet: usize) -> Option<&'a Row> {
        self.students[student][sheet]
    }

    /// The first sheet's id, with any leading zeros that only another sheet has kept.
    pub(super) fn id(&self, student: usize) -> Cow<'a, str> {
        if self.has_names_for_ids {
            return self.name(student).into();
        }
        let mut ids = self.rows_of(student).map(|(sheet, row)| sheet.id(row));
        let mut best = ids.next().unwrap_or_default();
        for id in ids {
            if id.len() > best.len() && id.starts_with('0') && as_number(&id) == as_number(&best) {
                best = id;
            }
        }
        best
    }

    /// The first name that a sheet gives.
    pub(super) fn name(&self, student: usize) -> String {
        let mut names = self.rows_of(student).map(|(sheet, row)| sheet.name(row));
        names.find(|name| !name.is_empty()).unwrap_or_default()
    }

    /// Whether two sheets have a student in common.
    pub(super) fn overlap(&self, first: usize, second: usize) -> bool {
        self.overlaps.contains(&(first, second)) || first == second
    }

    /// The sheets that are other sections of the one at `position`.
    pub(super) fn other_sections(&self, position: usize) -> Vec<usize> {
        let is_section = |&other: &usize| {
            !self.overlap(position, other) && self.sheets[position].is_like(&self.sheets[other])
        };
        (0..self.sheets.len()).filter(is_section).collect()
    }

    fn rows_of(&self, student: usize) -> impl Iterator<Item = (&'a Sheet, &'a Row)> {
        let rows = self.sheets.iter().zip(&self.students[student]);
        rows.filter_map(|(sheet, &row)| Some((sheet, row?)))
    }

    fn add_sheet(&mut self, position: usize, indexes: &[Vec<Index>], checks_names: bool) {
        let links =
            links::find(self.sheets, indexes, position).unwrap_or_else(|(fault, setting)| {
                // A sheet's own faults may be all that keeps it from joining.
                let is_sound = self.sheets.iter().all(|sheet| sheet.faults.is_empty());
                self.faults.extend(is_sound.then_some(fault));
                self.suggestions.extend(setting);
                Vec::new()
            });
        let mut found = vec![None; self.sheets[position].rows.len()];
        let mut claims = HashMap::new();
        for link in &links {
            self.joins.push((position, link.column));
            self.follow(link, position, &mut found, &mut claims);
        }
        if checks_names && !links.is_empty() {
            self.check_names(position, &found);
            self.check_strays(position, &found, &links);
        }
        self.add_rows(position, &found);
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
                let title = sheet.columns[link.column].title.text.clone();
                let exclude = sheet.options.advise(Setting::ExcludeColumns, &[title]);
                let fault = fault.note(format!("correct it, or {exclude}"));
                self.faults.push(sheet.at(row.number, link.column, fault));
                continue;
            }
            found[pair.row] = Some(student);
            claims.insert(student, pair.row);
        }
    }

    fn describe(&self, student: usize) -> String {
        let (id, name) = (self.id(student), self.name(student));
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
                self.students.push(vec![None; self.sheets.len()]);
                self.students.len() - 1
            });
            self.students[student][position] = Some(row);
            student_of.push(student);
        }
        for other in 0..position {
            if student_of
                .iter()
                .any(|&student| self.row(student, other).is_some())
            {
                self.overlaps.extend([(position, other), (other, position)]);
            }
        }
        self.student_of.push(student_of);
    }

    /// A student who did not sit a test is in no row of its sheet, and has a blank for it.
    fn warn_of_absent(&mut self) {
        for (position, sheet) in self.sheets.iter().enumerate() {
            let sections = self.other_sections(position);
            let is_absent = |&student: &usize| {
                let mut sheets = sections.iter().chain([&position]);
                sheets.all(|&sheet| self.row(student, sheet).is_none())
            };
            let absent = (0..self.len()).filter(is_absent);
            let ids: Vec<Cow<'_, str>> = absent.map(|student| self.id(student)).collect();
            if !ids.is_empty() && sections.iter().all(|&other| other > position) {
                let (file, students) = (&sheet.file, counted(ids.len(), "student"));
                let message = format!(
                    "{file} lacks {students} of the other sheets: {}",
                    first_few(&ids)
                );
                let warning =
                    Diagnostic::warning(message).note("its items count as blank for them");
                self.warnings.push(warning);
            }
        }
    }
}
