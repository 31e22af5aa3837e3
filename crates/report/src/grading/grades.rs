//! The results of `grade`: a row for each student, charts of the letters and statuses, and
//! warnings.

use std::collections::BTreeMap;

use serde_json::Value;
use sheets::gradebook::{
    Course, CourseStudent, FailReason, GradeDoubt, PassStatus, Policy, RESULT_COLUMNS,
    STUDENT_COLUMNS, StudentOutcome,
};
use sheets::sheet::ColumnKind;
use support::diagnostic::Diagnostic;
use support::text::{aligned, first_few};

use super::{ResultTable, final_grade, group_grade, percentage};

/// The length of a bar that stands for the whole class.
const BAR_WIDTH: usize = 40;
/// The columns that hold no numbers, whatever their cells look like.
const TEXT_COLUMNS: [&str; 5] = ["id", "name", "letter", "status", "reason"];

pub struct GradeReport<'c> {
    pub table: ResultTable,
    /// All the letters of the policy, even one that nobody got.
    letters: Vec<&'c str>,
    /// The ids of the students that each doubt is about.
    doubts: BTreeMap<GradeDoubt, Vec<&'c str>>,
}

impl<'c> GradeReport<'c> {
    pub fn new(course: &'c Course<'_>) -> Self {
        let policy = course.policy;
        // Each outcome becomes its row at once, so that a large class is never held as both.
        let solved = course.solve_all(|student, outcome| {
            let doubt = course.doubt(student, outcome);
            (row(policy, student, outcome), doubt)
        });
        let mut doubts = BTreeMap::<_, Vec<_>>::new();
        for (student, (_, doubt)) in course.students.iter().zip(&solved) {
            if let Some(doubt) = doubt {
                doubts.entry(*doubt).or_default().push(&*student.id);
            }
        }
        let header = header(policy);
        let kinds = header.iter().map(|title| kind(title)).collect();
        let rows = solved.into_iter().map(|(row, _)| row).collect();
        Self {
            table: ResultTable::new(header, kinds, rows),
            letters: policy.all_letters(),
            doubts,
        }
    }

    /// A warning for each kind of doubt, which names the students that it is about.
    pub fn warnings(&self) -> Vec<Diagnostic> {
        let warning = |(&doubt, ids): (_, &Vec<&str>)| {
            let (doubt, ids) = (describe(doubt), first_few(ids));
            Diagnostic::warning(format!("these students {doubt}: {ids}"))
        };
        self.doubts.iter().map(warning).collect()
    }

    pub fn to_text(&self) -> String {
        let mut text = self.table.to_text();
        let mut statuses = self.counts("status", &["passed", "resit", "failed"]);
        statuses.retain(|&(_, count)| count > 0);
        for counts in [self.counts("letter", &self.letters), statuses] {
            if !counts.is_empty() {
                let bars = counts.iter().map(|&(label, count)| self.bar(label, count));
                text.push('\n');
                text += &aligned(&Vec::from_iter(bars));
            }
        }
        text
    }

    /// An object for each student. Grades stay text, since a float would lose their exact digits.
    pub fn to_json(&self) -> impl Iterator<Item = Value> {
        let entry = |(title, cell): (&String, &String)| match cell.as_str() {
            "" => (title.clone(), Value::Null),
            text => (title.clone(), Value::from(text)),
        };
        let (header, rows) = (self.table.header(), self.table.students().iter());
        rows.map(move |row| Value::Object(header.iter().zip(row).map(entry).collect()))
    }

    /// How many students have each of the `texts` in the column with this `title`.
    fn counts<'t>(&self, title: &str, texts: &[&'t str]) -> Vec<(&'t str, usize)> {
        let column = self.table.header().iter().position(|own| own == title);
        let column = column.expect("the results always have this column");
        let rows = self.table.students();
        let count = |text: &str| rows.iter().filter(|row| row[column] == text).count();
        texts.iter().map(|&text| (text, count(text))).collect()
    }

    fn bar(&self, label: &str, count: usize) -> Vec<String> {
        let class = self.table.students().len();
        let length = (count * BAR_WIDTH).div_ceil(class);
        vec![
            label.to_owned(),
            count.to_string(),
            percentage(count, class),
            "#".repeat(length),
        ]
    }
}

fn header(policy: &Policy) -> Vec<String> {
    let mut titles = STUDENT_COLUMNS.to_vec();
    titles.extend(policy.groups.iter().map(|group| group.name.value.as_str()));
    titles.extend(RESULT_COLUMNS);
    titles.into_iter().map(str::to_owned).collect()
}

fn kind(title: &str) -> ColumnKind {
    if TEXT_COLUMNS.contains(&title) {
        ColumnKind::Text
    } else {
        ColumnKind::Number
    }
}

fn row(policy: &Policy, student: &CourseStudent, outcome: &StudentOutcome<'_>) -> Vec<String> {
    let width = STUDENT_COLUMNS.len() + policy.groups.len() + RESULT_COLUMNS.len();
    let mut row = Vec::with_capacity(width);
    row.push(student.id.clone());
    row.push(student.name.clone());

    let standing = outcome.last();
    for (position, group) in policy.groups.iter().enumerate() {
        let grade = standing.and_then(|standing| standing.groups[position].grade.as_ref());
        row.push(grade.map_or(String::new(), |grade| group_grade(policy, group, grade)));
    }

    let mean = standing.map(|standing| final_grade(policy, &standing.mean));
    row.push(mean.unwrap_or_default());
    row.push(outcome.letter.unwrap_or_default().to_owned());
    let (status, needs, reason) = match &outcome.status {
        PassStatus::Unjudged => ("", None, ""),
        PassStatus::Passed => ("passed", None, ""),
        PassStatus::Resit { needs } => ("resit", Some(needs.with_places(2)), ""),
        PassStatus::Failed(FailReason::Grade) => ("failed", None, "grade"),
        PassStatus::Failed(FailReason::Minimum) => ("failed", None, "minimum"),
        PassStatus::Failed(FailReason::Absence) => ("failed", None, "absence"),
    };
    row.extend([status.into(), needs.unwrap_or_default(), reason.into()]);
    row
}

/// What follows "these students".
fn describe(doubt: GradeDoubt) -> &'static str {
    match doubt {
        GradeDoubt::BelowEveryLetter => "are below every letter; add one that starts at 0",
        GradeDoubt::UnusedResit => {
            "have a resit score that is not used, since they passed without it or were below `from`"
        }
        GradeDoubt::NeedsNothing => {
            "would pass with any score on the resit, since they have reached its `pass` already"
        }
        GradeDoubt::NoGrade => "have no grade, since no work counts for them",
    }
}
