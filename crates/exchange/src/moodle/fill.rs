//! Which rows go back to Moodle, and with what grade.
//!
//! Uploading a row rewrites its comment, so a row with nothing new in it is left out.

use std::collections::HashMap;

use judge::Score;
use support::diagnostic::Diagnostic;
use support::number::Number;

use super::comment::Comment;
use super::handout::Handout;
use super::rows::Rows;
use super::worksheet::{Column, Row, Worksheet};

/// What judging gives one submission.
pub enum Entry {
    Graded {
        score: Score,
        feedback: String,
    },
    /// Nothing that was handed in could be run.
    NoProgram,
}

/// The worksheet to upload, with each submission's entry in its rows. A row that gets no finished
/// entry stays as it is in the `earlier` filling of the same worksheet.
pub fn fill<'a>(
    sheet: &Worksheet,
    entries: impl Iterator<Item = (&'a Rows, Handout<Entry>)>,
    earlier: Option<&Worksheet>,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<u8> {
    let entries = Vec::from_iter(entries);
    let mut entry_of = vec![&Handout::Absent; sheet.rows.len()];
    for (rows, entry) in &entries {
        rows.all().iter().for_each(|&row| entry_of[row] = entry);
    }
    let earlier_rows = earlier.iter().flat_map(|earlier| &earlier.rows);
    let earlier_of: HashMap<&str, &Row> =
        earlier_rows.map(|row| (row.participant(), row)).collect();

    let mut remarks = Remarks::default();
    let mut upload = Vec::new();
    for (row, entry) in sheet.rows.iter().zip(entry_of) {
        let earlier = earlier_of
            .get(row.participant())
            .and_then(|own| carried(own, row));
        let entry = match entry {
            Handout::Finished(entry) => Some(entry),
            Handout::Provisional(entry) if earlier.is_none() => Some(entry),
            _ => None,
        };
        // The teacher may have changed a grade, or added words, in the worksheet that was filled.
        // With no comments, nothing tells such a grade from an earlier run's.
        let is_latest = |own: &&Row| {
            let is_retyped = sheet.has(Column::Comments) && has_teachers_grade(own);
            (has_feedback(own) || is_retyped) && !has_teachers_grade(row)
        };
        let latest = earlier.as_ref().filter(is_latest);
        let filled = entry.and_then(|entry| remarks.enter(entry, latest.unwrap_or(row)));
        // An earlier run's grade is no longer one for work that turns out not to be gradable.
        let earlier = earlier.filter(|own| entry.is_none() || has_teachers_grade(own));
        // A grade beside a date may have been typed too, and sending it again can spoil no comment.
        let is_bare_grade =
            entry.is_some() && row.cell(Column::Comments).is_empty() && !row.is_locked();
        let typed = (is_marked(row) && (!row.is_on_record() || is_bare_grade)).then(|| row.clone());
        upload.extend(if has_teachers_grade(row) {
            filled.or(typed).or(earlier)
        } else {
            filled.or(earlier).or(typed)
        });
    }
    warnings.extend(remarks.warnings());
    if !sheet.has(Column::Comments) {
        let warning =
            Diagnostic::warning("the worksheet has no column for comments, so it has only grades");
        warnings.push(warning.note("turn on \"Feedback comments\" in the assignment's settings"));
    }
    sheet.to_csv(&upload)
}

/// `row` with what was entered in its `earlier` version, unless Moodle has seen a change since.
fn carried(earlier: &Row, row: &Row) -> Option<Row> {
    let is_same = |column| earlier.cell(column) == row.cell(column);
    let is_current = [Column::SubmittedOn, Column::GradedOn]
        .into_iter()
        .all(is_same)
        && earlier.maximum == row.maximum
        && !row.is_draft();
    let is_entered = earlier.grade() != row.grade() || !is_same(Column::Comments);
    (is_current && is_entered && is_marked(earlier)).then(|| {
        let mut row = row.clone();
        for column in [Column::Grade, Column::Comments] {
            row.set(column, earlier.cell(column));
        }
        row
    })
}

fn is_marked(row: &Row) -> bool {
    !row.cell(Column::Grade).is_empty() || !row.cell(Column::Comments).is_empty()
}

fn has_feedback(row: &Row) -> bool {
    Comment::read(row.cell(Column::Comments), "")
        .share
        .is_some()
}

/// Whether it has a grade other than the one that Gabarito's comment beside it reports.
fn has_teachers_grade(row: &Row) -> bool {
    let is_reported = || {
        let share = Comment::read(row.cell(Column::Comments), "").share?;
        // A grade is rounded down to two places.
        let error = &(&share * &row.maximum) - &row.grade()?;
        Some(error.to_f64().abs() < Number::scaled(1, 2).to_f64())
    };
    !row.cell(Column::Grade).is_empty() && is_reported() != Some(true)
}

/// Those whose rows the teacher should look at, by the reason.
#[derive(Default)]
struct Remarks {
    locked: Vec<String>,
    overruled: Vec<String>,
    without_program: Vec<String>,
    late: Vec<String>,
}

impl Remarks {
    /// Returns `row` with `entry` in it, or notes why it gets none.
    fn enter(&mut self, entry: &Entry, row: &Row) -> Option<Row> {
        let who = row.who();
        let (reason, who) = match entry {
            _ if row.is_draft() => return None,
            _ if row.is_locked() => (&mut self.locked, who),
            Entry::NoProgram => (&mut self.without_program, who),
            Entry::Graded { score, feedback } => {
                let grade = score.scaled_to(&row.maximum);
                if !has_teachers_grade(row) || row.grade().as_ref() == Some(&grade) {
                    self.late
                        .extend(row.lateness().map(|late| format!("{who} ({late})")));
                    return Some(graded(row, &grade, feedback));
                }
                let own = row.cell(Column::Grade);
                self.overruled
                    .push(format!("{who} ({own}; the tests give {grade})"));
                // It may have been typed beside our earlier comment, and not be in Moodle yet.
                let comment = Comment::read(row.cell(Column::Comments), feedback);
                let is_only_ours = comment.share.is_some() && comment.teachers_words.is_empty();
                let own = row.grade().filter(|_| is_only_ours)?;
                return Some(graded(row, &own, feedback));
            }
        };
        reason.push(who);
        None
    }

    fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let warnings = [
            (
                &self.locked,
                "Moodle has locked these grades, so they stay",
                "unlock them in the gradebook, and download the worksheet again",
            ),
            (
                &self.overruled,
                "these grades did not come from Gabarito, so they stay",
                "to replace one, empty its cell in the worksheet, or in the filled one if you changed it there; one that you typed beside a comment of yours from Moodle must be entered in Moodle",
            ),
            (
                &self.without_program,
                "no grade is entered for those who handed in no file that is a program",
                "look at their work, and grade it yourself",
            ),
            (
                &self.late,
                "these were handed in late, and their grades have no penalty",
                "apply yours in the filled worksheet, or in Moodle",
            ),
        ];
        warnings.into_iter().filter_map(|(names, message, advice)| {
            Some(Diagnostic::warning_of(message, names)?.note(advice))
        })
    }
}

fn graded(row: &Row, grade: &Number, feedback: &str) -> Row {
    let comment = Comment::read(row.cell(Column::Comments), feedback);
    let mut row = row.clone();
    row.set(Column::Grade, &grade.to_string());
    row.set(Column::Comments, &comment.with(feedback));
    row
}
