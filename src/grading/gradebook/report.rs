//! The class's results, as a table.

use super::course::{Course, Student};
use super::solver::{Outcome, Reason, Status};
use super::students::some_of;
use crate::support::diagnostic::Diagnostic;
use crate::support::number::Number;
use crate::support::parallel;

/// The first two come before the groups' columns, the rest after them.
pub(super) const COLUMNS: [&str; 7] = ["id", "name", "mean", "letter", "status", "needs", "reason"];
const STATUSES: [&str; 3] = ["passed", "resit", "failed"];
/// How many students one thread takes at a time.
const CHUNK: usize = 500;

pub(crate) struct Report {
    /// The header, and then a row for each student.
    pub rows: Vec<Vec<String>>,
    /// Each letter with how many got it, and the same for each status that anyone has.
    pub letters: Vec<(String, usize)>,
    pub statuses: Vec<(String, usize)>,
    pub warnings: Vec<Diagnostic>,
}

/// `value` to `decimals` places, half up, but never on the other side of one of `marks`.
pub(super) fn shown<'m>(
    value: &Number,
    decimals: u32,
    marks: impl Iterator<Item = &'m Number> + Clone,
) -> String {
    let is_faithful = |shown: &Number| marks.clone().all(|mark| (shown >= mark) == (value >= mark));
    // Two marks may lie closer than the last place, and then it takes more places.
    let attempt = |places: u32| {
        let half_up = (value + &Number::scaled(5, places + 1)).floor(places);
        Some(half_up)
            .filter(is_faithful)
            .or_else(|| {
                [value.floor(places), value.ceil(places)]
                    .into_iter()
                    .find(is_faithful)
            })
            .map(|shown| shown.with_places(places))
    };
    (decimals..).find_map(attempt).unwrap_or_default()
}

impl Course<'_> {
    pub(super) fn shown_mean(&self, mean: &Number) -> String {
        let policy = self.policy;
        let of_resit = policy
            .resit
            .iter()
            .flat_map(|resit| resit.from.iter().chain([&resit.pass]));
        shown(
            mean,
            policy.decimals,
            policy
                .letters
                .iter()
                .map(|(_, bound)| bound)
                .chain(&policy.pass)
                .chain(of_resit),
        )
    }

    pub(super) fn shown_grade(&self, group: usize, grade: &Number) -> String {
        shown(
            grade,
            self.policy.decimals,
            self.policy.groups[group].minimum.iter(),
        )
    }

    fn row(&self, student: &Student, outcome: &Outcome<'_>) -> Vec<String> {
        let grade = |group: usize| {
            outcome
                .last()
                .and_then(|standing| standing.groups[group].grade.as_ref())
                .map_or(String::new(), |grade| self.shown_grade(group, grade))
        };
        let (status, needs, reason) = match &outcome.status {
            Status::Unjudged => ("", String::new(), ""),
            Status::Passed => ("passed", String::new(), ""),
            Status::Resit { needs } => ("resit", needs.with_places(2), ""),
            Status::Failed(Reason::Grade) => ("failed", String::new(), "grade"),
            Status::Failed(Reason::Minimum) => ("failed", String::new(), "minimum"),
            Status::Failed(Reason::Absence) => ("failed", String::new(), "absence"),
        };
        let mean = outcome
            .last()
            .map_or(String::new(), |standing| self.shown_mean(&standing.mean));
        let results = [
            mean,
            outcome.letter.unwrap_or_default().to_owned(),
            status.to_owned(),
            needs,
            reason.to_owned(),
        ];
        [student.id.clone(), student.name.clone()]
            .into_iter()
            .chain((0..self.items.len()).map(grade))
            .chain(results)
            .collect()
    }

    /// What the teacher should look at in this student's result.
    fn doubt(&self, student: &Student, outcome: &Outcome<'_>) -> Option<&'static str> {
        if outcome.before.is_none() {
            Some("have no grade, since no work counts for them")
        } else if student.resit.is_some() && outcome.after.is_none() {
            Some(
                "have a resit score that is not used, since they passed without it or were below `from`",
            )
        } else {
            (outcome.letter.is_none() && !self.policy.letters.is_empty())
                .then_some("are below every letter; add one that starts at 0")
        }
    }

    pub(crate) fn report(&self) -> Report {
        let policy = self.policy;
        let groups = policy.groups.iter().map(|group| group.name.value.as_str());
        let mut rows = vec![
            COLUMNS[..2]
                .iter()
                .copied()
                .chain(groups)
                .chain(COLUMNS[2..].iter().copied())
                .map(str::to_owned)
                .collect::<Vec<_>>(),
        ];
        let mut doubts: Vec<(&str, &str)> = Vec::new();
        let solve = |student| {
            let outcome = self.solve(student);
            (self.row(student, &outcome), self.doubt(student, &outcome))
        };
        let chunks: Vec<&[Student]> = self.students.chunks(CHUNK).collect();
        let Ok(()) = parallel::in_order(
            &chunks,
            |chunk| chunk.iter().map(solve).collect::<Vec<_>>(),
            |chunk, solved| {
                for (student, (row, doubt)) in chunk.iter().zip(solved) {
                    rows.push(row);
                    doubts.extend(doubt.map(|doubt| (doubt, student.id.as_str())));
                }
                Ok::<(), std::convert::Infallible>(())
            },
        );
        doubts.sort_by_key(|(doubt, _)| *doubt);
        let warn = |same: &[(&str, &str)]| {
            Diagnostic::warning(format!(
                "these students {}: {}",
                same[0].0,
                some_of(&same.iter().map(|(_, id)| *id).collect::<Vec<_>>())
            ))
        };

        let letter_column = policy.groups.len() + 3;
        let tally = |column: usize, value: &str| {
            (
                value.to_owned(),
                rows[1..].iter().filter(|row| row[column] == value).count(),
            )
        };
        let for_absence = policy
            .attendance
            .iter()
            .filter_map(|attendance| attendance.letter.as_ref())
            .filter(|own| policy.letters.iter().all(|(letter, _)| letter != *own));
        Report {
            letters: policy
                .letters
                .iter()
                .map(|(letter, _)| letter)
                .chain(for_absence)
                .map(|letter| tally(letter_column, letter))
                .collect(),
            statuses: STATUSES
                .map(|status| tally(letter_column + 1, status))
                .into_iter()
                .filter(|(_, count)| *count > 0)
                .collect(),
            warnings: doubts.chunk_by(|a, b| a.0 == b.0).map(warn).collect(),
            rows,
        }
    }
}

impl Report {
    /// Whether a column holds numbers.
    pub(crate) fn is_figure(&self, column: usize) -> bool {
        !["id", "name", "letter", "status", "reason"].contains(&self.rows[0][column].as_str())
    }
}
