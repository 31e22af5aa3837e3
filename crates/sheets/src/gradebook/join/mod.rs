//! Joins the rows of the sheets, by any column that tells students apart and that two sheets share.
//!
//! A wrong join gives students each other's scores. So every shared column must lead to the same
//! student, and the names must agree. Sheets with the same items and no student in common are the
//! sections of one class.

mod checks;
mod links;

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use support::diagnostic::Diagnostic;
use support::text::{PersonName, counted, first_few, quote};

use crate::sheet::{ColumnRole, Row, Setting, Sheet};
use links::{Basis, Index, Link, without_zeros};

/// Every student of any sheet, in the order in which they first appear.
#[derive(Default)]
pub struct Roster<'a> {
    sheets: &'a [Sheet],
    /// Each student has a row, or none, in each sheet.
    students: Vec<Vec<Option<&'a Row>>>,
    /// The student of each row, by sheet.
    pub(super) student_of: Vec<Vec<usize>>,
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
    pub fn new(sheets: &'a [Sheet], checks_names: bool) -> Self {
        let mut roster = Self {
            sheets,
            ..Self::default()
        };
        roster.add_rows(0, &vec![None; sheets[0].rows.len()]);
        if sheets.len() > 1 {
            let index = |at| Index::all_of(&sheets[at], at, checks_names);
            let indexes = Vec::from_iter((0..sheets.len()).map(index));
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

    fn row(&self, student: usize, sheet: usize) -> Option<&'a Row> {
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
            if id.len() > best.len()
                && id.starts_with('0')
                && without_zeros(&id) == without_zeros(&best)
            {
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

    fn add_sheet(&mut self, position: usize, indexes: &[Vec<Index<'_>>], checks_names: bool) {
        let links = self.links(position, indexes);
        let found = self.follow(position, &links);
        if checks_names && !links.is_empty() {
            let name = |student| PersonName::new(&self.name(student));
            let names = Vec::from_iter((0..self.len()).map(name));
            self.check_names(&self.sheets[position], &found, &names);
            self.check_strays(&self.sheets[position], &found, &names, &links);
        }
        self.add_rows(position, &found);
    }

    /// The surest links from the sheet at `position` to earlier ones. Only another section may have
    /// none.
    fn links(&mut self, position: usize, indexes: &[Vec<Index<'_>>]) -> Vec<Link> {
        let (sheets, sheet, own) = (self.sheets, &self.sheets[position], &indexes[position]);
        let links = indexes[..position]
            .iter()
            .flat_map(|others| links::between(own, others));
        let mut links: Vec<Link> = links.collect();
        let surest = links.iter().map(|link| link.basis).min();
        links.retain(|link| Some(link.basis) == surest);
        let is_section = |other: usize| {
            let have_names = sheet.has_names() && sheets[other].has_names();
            sheet.is_like(&sheets[other]) && (have_names || own[0].has_title_of(&indexes[other][0]))
        };
        let (file, ids) = (&sheet.file, quote(sheet.title(sheet.id)));
        // Beside names the numbers of rows make no link, but they may be all that this sheet has.
        let is_numbered = sheets[0].with_role(ColumnRole::RowNumber).next().is_some();
        let only_numbers = sheet.columns[sheet.id].role == ColumnRole::RowNumber && is_numbered;
        let serials = links.first().map(|link| (link.column, link.other_sheet));
        let fault = match serials.or(only_numbers.then_some((sheet.id, 0))) {
            _ if surest.is_some_and(|basis| basis != Basis::Serials) => return links,
            None if (0..position).any(is_section) => return links,
            None => {
                let (first, others) = (&sheets[0].file, quote(sheets[0].title(sheets[0].id)));
                let message = format!(
                    "{file} has no student in common with {first}: one has {ids} for its ids, \
                     and the other {others}"
                );
                let advice = "give both a column of ids, addresses or names, with one title";
                Diagnostic::error(message).note(advice)
            }
            Some((column, other)) => {
                let title = vec![sheet.title(column).to_owned()];
                let name_it = sheet.options.advise(Setting::Id, &title);
                let (other, numbers) = (&sheets[other].file, quote(&title[0]));
                self.suggestions.push((Setting::Id, title));
                let message = format!(
                    "{file} cannot be joined to {other}: {numbers} may only number the rows"
                );
                let advice = format!("if a student has the same number in each sheet, {name_it}");
                Diagnostic::error(message).note(advice)
            }
        };
        // A sheet's own faults may be all that keeps it from joining.
        if sheets.iter().all(|sheet| sheet.faults.is_empty()) {
            self.faults.push(fault);
        }
        Vec::new()
    }

    /// The student of each row of the sheet at `position`. All its `links` must lead to the same.
    fn follow(&mut self, position: usize, links: &[Link]) -> Vec<Option<usize>> {
        let sheet = &self.sheets[position];
        let mut found = vec![None; sheet.rows.len()];
        let mut claims = HashMap::new();
        for link in links {
            self.joins.push((position, link.column));
            for &(at, other_row) in &link.pairs {
                let student = self.student_of[link.other_sheet][other_row];
                if found[at].is_none_or(|known| known == student)
                    && *claims.entry(student).or_insert(at) == at
                {
                    found[at] = Some(student);
                    continue;
                }
                let (row, other) = (&sheet.rows[at], &self.sheets[link.other_sheet].file);
                let (id, who) = (quote(row.text(link.column)), self.describe(student));
                let message = format!(
                    "{id} is {who} in {other}, and another id of this sheet says otherwise"
                );
                let title = sheet.title(link.column).to_owned();
                let exclude = sheet.options.advise(Setting::ExcludeColumns, &[title]);
                let fault = sheet.fault(row.number, link.column, message);
                self.faults
                    .push(fault.note(format!("correct it, or {exclude}")));
            }
        }
        found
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
            let is_there = |&student: &usize| self.row(student, other).is_some();
            if student_of.iter().any(is_there) {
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
                let ids = first_few(&ids);
                let message = format!("{file} lacks {students} of the other sheets: {ids}");
                let note = "its items count as blank for them";
                self.warnings.push(Diagnostic::warning(message).note(note));
            }
        }
    }
}
