//! Reads each student's scores from their rows, and refuses those that cannot be right.

use support::diagnostic::Diagnostic;
use support::number::Number;
use support::text::{first_few, quote};

use super::binder::{Binder, Part};
use crate::gradebook::course::{Item, Place, Student};
use crate::gradebook::policy::{Group, amounts_line};
use crate::sheet::Score;

/// In a smaller class, everyone may well have missed the same work.
const FEWEST_STUDENTS: usize = 3;

impl Binder<'_> {
    /// Every student, with the scores of `items` by group.
    pub(super) fn students(&mut self, items: &[Vec<Item>]) -> Vec<Student> {
        let room = |items: &Vec<Item>| Vec::with_capacity(items.len());
        let student = |student| Student {
            id: self.join.id(student).into_owned(),
            name: self.join.name(student),
            scores: items.iter().map(room).collect(),
            resit: None,
            absences: Number::ZERO,
        };
        let mut students: Vec<Student> = (0..self.join.len()).map(student).collect();
        for (position, (group, items)) in self.policy.groups.iter().zip(items).enumerate() {
            let mut excesses = Vec::new();
            let mut credits = Vec::new();
            for item in items {
                self.require_in_every_section(item.place);
                let (scores, credit) =
                    self.scores(item.place, &item.max, &item.extra_credit, &mut excesses);
                if credit > Number::ZERO {
                    credits.push((self.name_for(item.place), credit));
                }
                if group.divide_by.is_some() && !item.is_bonus {
                    self.refuse_excuses(group, item.place);
                }
                for (student, score) in students.iter_mut().zip(scores) {
                    student.scores[position].push(score);
                }
            }
            let line = amounts_line("extra_credit", &credits, false);
            if !excesses.is_empty() {
                let reason = "a score is this far above its maximum, perhaps by a slip";
                self.guess(group, &line, reason);
            }
            let place = format!("`{line}` in the group {}", quote(&group.name.value));
            self.refuse_excesses(excesses, &place);
            self.check_empty(group, items);
        }
        students
    }

    pub(super) fn read_resits(
        &mut self,
        place: Place,
        max: &Number,
        credit: &Number,
        students: &mut [Student],
    ) {
        let mut excesses = Vec::new();
        let (scores, credit) = self.scores(place, max, credit, &mut excesses);
        self.refuse_excesses(
            excesses,
            &format!("`extra_credit = {credit}` under `[resit]`"),
        );
        for (student, score) in students.iter_mut().zip(scores) {
            student.resit = score.points();
        }
    }

    pub(super) fn read_absences(&mut self, place: Place, students: &mut [Student]) {
        self.require_in_every_section(place);
        self.record_use(place, "absences", None);
        let (scores, _) = self.scores(place, &Number::ZERO, &Number::ZERO, &mut Vec::new());
        for (student, score) in students.iter_mut().zip(scores) {
            student.absences = score.points().unwrap_or(Number::ZERO);
        }
    }

    /// Each student's score in a column, and the extra credit that they call for. A score that is
    /// above `max` by more than `credit` is one of the `excesses`. A `max` of zero sets no limit.
    fn scores(
        &mut self,
        place: Place,
        max: &Number,
        credit: &Number,
        excesses: &mut Vec<Diagnostic>,
    ) -> (Vec<Score>, Number) {
        let (limit, mut needed) = (max + credit, credit.clone());
        let mut scores = vec![Score::Blank; self.join.len()];
        for &(position, column) in &self.columns[place] {
            let (sheet, column) = (&self.sheets[position], column.index);
            self.faults.extend(sheet.check_column(column, max).err());
            for (row, &student) in sheet.rows.iter().zip(&self.join.student_of[position]) {
                match sheet.score(row, column, max) {
                    Ok(Score::Points(points)) if points > limit && *max > Number::ZERO => {
                        let text = row.shown(column);
                        let message = format!("the score {text} is above its maximum of {max}");
                        excesses.push(sheet.fault(row.number, column, message));
                        needed = needed.max(&points - max);
                    }
                    Ok(score) => scores[student] = score,
                    Err(fault) => self.faults.push(fault),
                }
            }
        }
        (scores, needed)
    }

    fn refuse_excesses(&mut self, mut excesses: Vec<Diagnostic>, line: &str) {
        let advice = format!("correct the score or the maximum; for real extra credit, put {line}");
        let last = excesses.pop().map(|last| last.note(advice));
        self.faults.extend(excesses.into_iter().chain(last));
    }

    fn refuse_excuses(&mut self, group: &Group, place: Place) {
        let name = quote(&group.name.value);
        let message = format!(
            "work cannot be excused in the group {name}: its `divide_by` fixes the denominator"
        );
        for &(sheet, column) in &self.columns[place] {
            let sheet = &self.sheets[sheet];
            for row in &sheet.rows {
                if let Ok(Score::Excused) = sheet.score(row, column.index, &Number::ONE) {
                    self.faults
                        .push(sheet.fault(row.number, column.index, &message));
                }
            }
        }
    }

    /// A section whose sheets lack a column would have blanks for it.
    fn require_in_every_section(&mut self, place: Place) {
        let (title, file) = (
            quote(&self.column(place).title.text),
            &self.sheet(place).file,
        );
        for (position, sheet) in self.sheets.iter().enumerate() {
            let mut parts = self.columns[place].iter();
            let has_it = parts.any(|&(other, _)| self.join.overlap(position, other));
            if !has_it && !self.join.other_sections(position).is_empty() {
                let message = format!("this section has no column {title}, as {file} has");
                let fault = Diagnostic::error(message).in_file(&sheet.file);
                self.faults
                    .push(fault.note("give the column one title in every section"));
            }
        }
    }

    /// Work that a section has no scores for yet would count as zero for all, so the policy must
    /// ask for that.
    fn check_empty(&mut self, group: &Group, items: &[Item]) {
        let is_empty = |&(sheet, column): &Part<'_>| {
            let sheet = &self.sheets[sheet];
            let score = |row| sheet.score(row, column.index, &Number::ONE).ok();
            sheet
                .rows
                .iter()
                .all(|row| score(row) == Some(Score::Blank))
        };
        let regular = items.iter().filter(|item| !item.is_bonus);
        let empty =
            regular.filter_map(|item| self.columns[item.place].iter().copied().find(is_empty));
        let titles = Vec::from_iter(empty.map(|(_, column)| quote(&column.title.text)));
        if titles.is_empty() {
            return;
        }
        let message = format!("nobody has a score in {}", first_few(&titles));
        if group.blanks.is_some() || self.join.len() < FEWEST_STUDENTS {
            self.warnings.push(Diagnostic::warning(message));
        } else {
            self.guess(group, "blank = \"zero\"", "a column is still empty");
            let advice = "put `blank = \"zero\"` in this group to count each blank as 0, \
                          or `blank = \"skip\"` to leave each out";
            self.refuse(&group.name.span, message, advice);
        }
    }
}
