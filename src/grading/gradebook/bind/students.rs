//! Reads each student's scores from their rows, and refuses those that cannot be right.

use super::binder::Binder;
use crate::grading::gradebook::course::{Item, Place, Student};
use crate::grading::gradebook::policy::{Group, amounts_line};
use crate::grading::sheet::{Row, Score};
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::{first_few, quote};

/// In a smaller class, everyone may well have missed the same work.
const FEWEST_STUDENTS: usize = 3;

/// A score that is above its maximum by more than the policy allows.
struct Excess {
    fault: Diagnostic,
    points: Number,
}

impl<'a> Binder<'a> {
    /// Every student, with the scores of `items` by group.
    pub(super) fn students(&mut self, items: &[Vec<Item>]) -> Vec<Student> {
        let student = |student| Student {
            id: self.roster.id(student).into_owned(),
            name: self.roster.name(student),
            scores: items
                .iter()
                .map(|items| Vec::with_capacity(items.len()))
                .collect(),
            resit: None,
            absences: Number::ZERO,
        };
        let mut students: Vec<Student> = (0..self.roster.len()).map(student).collect();
        for (position, (group, items)) in self.policy.groups.iter().zip(items).enumerate() {
            let mut excesses = Vec::new();
            let mut credits = Vec::new();
            let mut empty = Vec::new();
            for item in items {
                self.require_in_every_section(item.place);
                let (scores, own) = self.scores(item.place, &item.max, &item.extra_credit);
                let credit = own
                    .iter()
                    .map(|excess| &excess.points)
                    .fold(&item.extra_credit, Ord::max);
                if *credit > Number::ZERO {
                    credits.push((self.name_for(item.place), credit.clone()));
                }
                excesses.extend(own);
                if !item.is_bonus && self.is_empty(item.place) {
                    empty.push(quote(&self.column(item.place).title.text));
                }
                for (index, (student, score)) in students.iter_mut().zip(scores).enumerate() {
                    if score == Score::Excused && group.divide_by.is_some() && !item.is_bonus {
                        self.refuse_excuse(index, group, item.place);
                    }
                    student.scores[position].push(score);
                }
            }
            let line = amounts_line("extra_credit", &credits, false);
            if !excesses.is_empty() {
                self.guess(
                    group,
                    &line,
                    "a score is this far above its maximum, perhaps by a slip",
                );
            }
            let place = format!("`{line}` in the group {}", quote(&group.name.value));
            self.refuse_excesses(excesses, &place);
            self.check_empty(group, &empty);
        }
        students
    }

    /// Each student's points on the resit.
    pub(super) fn resit_points(
        &mut self,
        place: Place,
        max: &Number,
        credit: &Number,
    ) -> Vec<Option<Number>> {
        let (scores, excesses) = self.scores(place, max, credit);
        let most = excesses
            .iter()
            .map(|excess| &excess.points)
            .fold(credit, Ord::max);
        let line = format!("`extra_credit = {most}` under `[resit]`");
        self.refuse_excesses(excesses, &line);
        scores.into_iter().map(Score::points).collect()
    }

    pub(super) fn absences(&mut self, place: Place) -> Vec<Option<Number>> {
        self.require_in_every_section(place);
        self.record_use(place, "absences", None);
        let (scores, _) = self.scores(place, &Number::ZERO, &Number::ZERO);
        scores.into_iter().map(Score::points).collect()
    }

    /// Each student's score in a column, and those above `max` by more than `credit`. A `max` of
    /// zero sets no limit.
    fn scores(&mut self, place: Place, max: &Number, credit: &Number) -> (Vec<Score>, Vec<Excess>) {
        let places = self.in_sections(place);
        for place in &places {
            self.faults.extend(
                self.sheets[place.sheet]
                    .check_column(place.column, max)
                    .err(),
            );
        }
        let limit = max + credit;
        let mut excesses = Vec::new();
        let mut scores = vec![Score::Blank; self.roster.len()];
        for (student, score) in scores.iter_mut().enumerate() {
            let Some((Place { sheet, column }, row)) = self.cell(student, &places) else {
                continue;
            };
            let sheet = &self.sheets[sheet];
            match sheet.score(row, column, max) {
                Ok(Score::Points(points)) if points > limit && *max > Number::ZERO => {
                    let text = row.shown(column);
                    let fault = Diagnostic::error(format!(
                        "the score {text} is above its maximum of {max}"
                    ));
                    excesses.push(Excess {
                        fault: sheet.at(row.number, column, fault),
                        points: &points - max,
                    });
                }
                Ok(read) => *score = read,
                Err(fault) => self.faults.push(fault),
            }
        }
        (scores, excesses)
    }

    /// The one of `places` whose sheet has the student, and their row there.
    fn cell(&self, student: usize, places: &[Place]) -> Option<(Place, &'a Row)> {
        let with_row = |&place: &Place| Some((place, self.roster.row(student, place.sheet)?));
        places.iter().find_map(with_row)
    }

    fn refuse_excesses(&mut self, mut excesses: Vec<Excess>, line: &str) {
        let Some(last) = excesses.pop() else { return };
        self.faults
            .extend(excesses.into_iter().map(|excess| excess.fault));
        let advice = format!("correct the score or the maximum; for real extra credit, put {line}");
        self.faults.push(last.fault.note(advice));
    }

    fn refuse_excuse(&mut self, student: usize, group: &Group, place: Place) {
        let Some((place, row)) = self.cell(student, &self.in_sections(place)) else {
            return;
        };
        let fault = Diagnostic::error(format!(
            "work cannot be excused in the group {}: its `divide_by` fixes the denominator",
            quote(&group.name.value)
        ));
        self.faults
            .push(self.sheets[place.sheet].at(row.number, place.column, fault));
    }

    /// A section whose sheets lack a column would have blanks for it.
    fn require_in_every_section(&mut self, place: Place) {
        let places = self.in_sections(place);
        for (position, sheet) in self.sheets.iter().enumerate() {
            let has_it = places
                .iter()
                .any(|place| self.roster.overlap(position, place.sheet));
            if !has_it && !self.roster.other_sections(position).is_empty() {
                let title = quote(&self.column(place).title.text);
                let message = format!(
                    "this section has no column {title}, as {} has",
                    self.sheets[place.sheet].file
                );
                let fault = Diagnostic::error(message).in_file(&sheet.file);
                self.faults
                    .push(fault.note("give the column one title in every section"));
            }
        }
    }

    /// Whether a section has nothing in the column.
    fn is_empty(&self, place: Place) -> bool {
        self.in_sections(place).into_iter().any(|place| {
            let sheet = &self.sheets[place.sheet];
            let score = |row| sheet.score(row, place.column, &Number::ONE).ok();
            sheet
                .rows
                .iter()
                .all(|row| score(row) == Some(Score::Blank))
        })
    }

    /// Work that has not been graded yet would count as zero for all, so the policy must ask for
    /// that.
    fn check_empty(&mut self, group: &Group, titles: &[String]) {
        if titles.is_empty() {
            return;
        }
        let message = format!("nobody has a score in {}", first_few(titles));
        if group.blanks.is_some() || self.roster.len() < FEWEST_STUDENTS {
            self.warnings.push(Diagnostic::warning(message));
        } else {
            self.guess(group, "blank = \"zero\"", "a column is still empty");
            let advice = "put `blank = \"zero\"` in this group to count each blank as 0, \
                          or `blank = \"skip\"` to leave each out";
            self.refuse_with_advice(&group.name.span, message, advice);
        }
    }
}
