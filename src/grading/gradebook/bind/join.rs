//! Joins the rows of the sheets by id.
//!
//! A spreadsheet drops the leading zeros of an id that it takes for a number, so `7` in one sheet
//! joins `007` in another, as long as nothing else could be meant.

use std::collections::{HashMap, HashSet};

use crate::grading::sheet::{Row, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{counted, first_few};

/// One student's row in each sheet.
pub(super) struct Joined<'a> {
    rows: Vec<Option<&'a Row>>,
}

impl<'a> Joined<'a> {
    pub(super) fn row_in(&self, sheet: usize) -> Option<&'a Row> {
        self.rows[sheet]
    }

    /// The longest spelling of the id, which has its leading zeros.
    pub(super) fn id(&self, sheets: &[Sheet]) -> &'a str {
        let spellings = self.present_in(sheets).map(|(sheet, row)| sheet.id(row));
        spellings.max_by_key(|id| id.len()).unwrap_or_default()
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

/// Every student of any sheet, in the order in which they first appear.
pub(super) fn join<'a>(sheets: &'a [Sheet], warnings: &mut Vec<Diagnostic>) -> Vec<Joined<'a>> {
    let mut roster = Roster {
        sheets,
        students: Vec::new(),
        by_id: HashMap::new(),
        by_number: HashMap::new(),
    };
    for (position, sheet) in sheets.iter().enumerate() {
        let lost_zeros = roster.add_sheet(position);
        if !lost_zeros.is_empty() {
            let ids = first_few(&lost_zeros);
            let message =
                format!("these ids match those of another sheet but for leading zeros: {ids}");
            warnings.push(Diagnostic::warning(message).in_file(&sheet.file));
        }
    }
    for (position, sheet) in sheets.iter().enumerate() {
        let absent = roster.absent_from(position);
        if !absent.is_empty() {
            let warning = Diagnostic::warning(format!(
                "{} lacks {} of the other sheets: {}",
                sheet.file,
                counted(absent.len(), "student"),
                first_few(&absent)
            ));
            warnings.push(warning.note("its items count as blank for them"));
        }
    }
    roster.students
}

/// The students found so far.
struct Roster<'a> {
    sheets: &'a [Sheet],
    students: Vec<Joined<'a>>,
    by_id: HashMap<&'a str, usize>,
    /// By a numeric id less its leading zeros. `None` where several students share that.
    by_number: HashMap<&'a str, Option<usize>>,
}

impl<'a> Roster<'a> {
    /// Gives each row of a sheet to a student. Returns the ids that matched only as numbers.
    fn add_sheet(&mut self, position: usize) -> Vec<&'a str> {
        let sheet = &self.sheets[position];
        // The first sheet has no other to match, so it is spared the set.
        let mut own_ids = HashSet::new();
        if position > 0 {
            own_ids.extend(sheet.rows.iter().map(|row| sheet.id(row)));
        }
        let mut lost_zeros = Vec::new();
        for row in &sheet.rows {
            let id = sheet.id(row);
            let student = if let Some(student) = self.with_id(id, position) {
                student
            } else if let Some(student) = self.with_number(id, position, &own_ids) {
                lost_zeros.push(id);
                student
            } else {
                self.add_student(id)
            };
            self.students[student].rows[position] = Some(row);
        }
        lost_zeros
    }

    /// The student with this very id, unless they have a row in `sheet` already.
    fn with_id(&self, id: &str, sheet: usize) -> Option<usize> {
        let student = *self.by_id.get(id)?;
        self.students[student].rows[sheet]
            .is_none()
            .then_some(student)
    }

    /// The one student whose id is the same number, unless `sheet` has another row for them.
    fn with_number(&self, id: &str, sheet: usize, own_ids: &HashSet<&str>) -> Option<usize> {
        if self.by_id.contains_key(id) {
            return None;
        }
        let student = (*self.by_number.get(as_number(id)?)?)?;
        let joined = &self.students[student];
        if joined.rows[sheet].is_some() || own_ids.contains(joined.id(self.sheets)) {
            return None;
        }
        Some(student)
    }

    fn add_student(&mut self, id: &'a str) -> usize {
        let student = self.students.len();
        self.students.push(Joined {
            rows: vec![None; self.sheets.len()],
        });
        self.by_id.insert(id, student);
        if let Some(number) = as_number(id) {
            let entry = self.by_number.entry(number);
            entry
                .and_modify(|known| *known = None)
                .or_insert(Some(student));
        }
        student
    }

    /// The ids of the students with no row in `sheet`.
    fn absent_from(&self, sheet: usize) -> Vec<&'a str> {
        let absent = self
            .students
            .iter()
            .filter(|joined| joined.rows[sheet].is_none());
        absent.map(|joined| joined.id(self.sheets)).collect()
    }
}

/// An id of nothing but digits, less its leading zeros.
fn as_number(id: &str) -> Option<&str> {
    let is_numeric = id.bytes().all(|byte| byte.is_ascii_digit());
    is_numeric.then_some(id.trim_start_matches('0'))
}
