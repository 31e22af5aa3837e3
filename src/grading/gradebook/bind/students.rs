//! Reads each student's scores from their rows.

use super::binder::Binder;
use super::join::Joined;
use crate::grading::gradebook::course::{Item, Place, Student};
use crate::grading::gradebook::policy::{Blanks, Group};
use crate::grading::sheet::Score;
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::text::quote;

/// Where a student's scores are.
pub(super) struct ScoreColumns<'c> {
    /// By group.
    pub items: &'c [Vec<Item>],
    pub resit: Option<Place>,
    pub resit_max: &'c Number,
    pub absences: Option<Place>,
}

impl Binder<'_> {
    /// Every student, unless there is a fault. Then the rest are read only for their own faults.
    pub(super) fn students(&mut self, columns: &ScoreColumns<'_>) -> Vec<Student> {
        let mut students = Vec::new();
        for joined in &self.join() {
            let student = self.student(joined, columns);
            if self.faults.is_empty() {
                students.push(student);
            }
        }
        if self.faults.is_empty() {
            self.check_columns(columns.items, &students);
        }
        students
    }

    fn student(&mut self, joined: &Joined<'_>, columns: &ScoreColumns<'_>) -> Student {
        let mut scores = Vec::with_capacity(columns.items.len());
        for (group, items) in self.policy.groups.iter().zip(columns.items) {
            scores.push(self.group_scores(joined, group, items));
        }
        let resit = self.points(joined, columns.resit, columns.resit_max);
        let absences = self.points(joined, columns.absences, &Number::ZERO);
        Student {
            id: joined.id(self.sheets).into_owned(),
            name: joined.name(self.sheets),
            scores,
            resit,
            absences: absences.unwrap_or(Number::ZERO),
        }
    }

    fn group_scores(&mut self, joined: &Joined<'_>, group: &Group, items: &[Item]) -> Vec<Score> {
        let mut scores = Vec::with_capacity(items.len());
        for item in items {
            scores.push(self.score(joined, item.place, &item.max));
        }
        if group.divide_by.is_some() {
            for (item, score) in items.iter().zip(&scores) {
                if *score == Score::Excused && !item.is_bonus {
                    self.refuse_excuse(joined, group, item.place);
                }
            }
        }
        scores
    }

    fn refuse_excuse(&mut self, joined: &Joined<'_>, group: &Group, place: Place) {
        let Some(row) = joined.row_in(place.sheet) else {
            return;
        };
        let fault = Diagnostic::error(format!(
            "work cannot be excused in the group {}: its `divide_by` fixes the denominator",
            quote(&group.name.value)
        ));
        let sheet = &self.sheets[place.sheet];
        self.faults.push(sheet.at(row.number, place.column, fault));
    }

    /// The number in a column that the sheets may not have.
    fn points(
        &mut self,
        joined: &Joined<'_>,
        place: Option<Place>,
        max: &Number,
    ) -> Option<Number> {
        match self.score(joined, place?, max) {
            Score::Points(points) => Some(points),
            Score::Blank | Score::Excused => None,
        }
    }

    /// A `max` of zero sets no limit.
    fn score(&mut self, joined: &Joined<'_>, place: Place, max: &Number) -> Score {
        let Some(row) = joined.row_in(place.sheet) else {
            return Score::Blank;
        };
        let sheet = &self.sheets[place.sheet];
        let score = match sheet.score(row, place.column, max) {
            Ok(score) => score,
            Err(fault) => {
                self.faults.push(fault);
                return Score::Blank;
            }
        };
        if let Score::Points(points) = &score
            && points > max
            && *max > Number::ZERO
        {
            let message = format!("the score {points} is above its maximum of {max}");
            let warning = Diagnostic::warning(message);
            self.warnings
                .push(sheet.at(row.number, place.column, warning));
        }
        score
    }

    /// Looks at each item's scores as a whole.
    fn check_columns(&mut self, items: &[Vec<Item>], students: &[Student]) {
        for (group, items) in items.iter().enumerate() {
            for (position, item) in items.iter().enumerate() {
                let scores = students
                    .iter()
                    .map(|student| &student.scores[group][position]);
                let points = scores.filter_map(|score| match score {
                    Score::Points(points) => Some(points),
                    Score::Blank | Score::Excused => None,
                });
                self.check_column(&self.policy.groups[group], item, points.max());
            }
        }
    }

    fn check_column(&mut self, group: &Group, item: &Item, highest: Option<&Number>) {
        let sheet = &self.sheets[item.place.sheet];
        let title = quote(&self.column(item.place).title.text);
        let warning = match highest {
            None => nobody_has_a_grade(&title, group.blanks),
            // No bonus is half as much again, so the guess is wrong.
            Some(highest)
                if item.is_max_guessed && *highest > &item.max * &Number::scaled(15, 1) =>
            {
                let message = format!("{title} has a score of {highest}, and no maximum is given");
                return self.refuse_with_advice(
                    &group.name.span,
                    message,
                    "set `max` in this group",
                );
            }
            Some(_) if sheet.looks_stale(item.place.column) => stale_formulas(&title),
            Some(_) if sheet.mixes_percentages(item.place.column) => Diagnostic::warning(format!(
                "{title} has both percentages and plain numbers, which count as points"
            )),
            Some(_) => return,
        };
        self.warnings.push(warning.in_file(&sheet.file));
    }
}

fn nobody_has_a_grade(title: &str, blanks: Blanks) -> Diagnostic {
    let effect = match blanks {
        Blanks::Skip => "it is left out",
        Blanks::Zero => "each blank counts as zero",
    };
    Diagnostic::warning(format!("nobody has a grade in {title}; {effect}"))
}

fn stale_formulas(title: &str) -> Diagnostic {
    let message = format!("every formula in {title} shows 0, and may never have been worked out");
    Diagnostic::warning(message).note("open the workbook and save it again")
}
