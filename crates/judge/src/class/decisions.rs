//! The teacher's decisions, applied to a class.
//!
//! Each row of the sheet is about a student, or about the id of a bug or a question. A student's own
//! row comes before the row of their question, and that before their bug's. A row that cannot be
//! applied is an error, because a decision that is dropped in silence is a wrong grade. All that can be
//! checked without judging is checked first.

use std::collections::{HashMap, HashSet};

use run::{Builder, Candidate, LoadedSpec, Sources};
use sheets::sheet::{DecisionColumn, DecisionSheet, Row, require_none};
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::number::Number;
use support::text::{first_few, folded, listed, quote};

use super::people::Directory;
use super::result::without_last_zeros;
use super::{Student, StudentResult};
use crate::bug::BugId;
use crate::examination::Examination;

/// The decimal places that are kept of a score such as `1/3`.
const PLACES: u32 = 2;

/// What the teacher has decided about one student, in their own row or in a shared one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Decision {
    /// The points that take the place of the tests'.
    pub points: Option<Number>,
    /// What the student is told.
    pub comment: Option<String>,
}

impl Decision {
    /// Fills in what this lacks from a `wider` decision. A comment that explains one score is never
    /// put beside another.
    fn over(self, wider: Self) -> Self {
        if self.points.is_some() && wider.points.is_some() && self.points != wider.points {
            return self;
        }
        Self {
            points: self.points.or(wider.points),
            comment: self.comment.or(wider.comment),
        }
    }
}

/// Whom a row of the decisions is about.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Subject {
    /// The student with this `id`.
    Student(String),
    /// All who have this bug or raise this question.
    Bug(BugId),
}

/// A sheet of decisions, with whom each row is about. By default there are none.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Decisions {
    /// The sheet as it was read, with the rows of other exercises too.
    pub sheet: DecisionSheet,
    /// The subject of each row of the sheet, unless the row is for another exercise.
    pub subjects: Vec<Option<Subject>>,
    /// The positions of the rows that apply to each subject in this run.
    rows: HashMap<Subject, Vec<usize>>,
    /// Whether the run leaves out some of the class or of the tests, so that a bug may not show.
    is_for_part: bool,
    /// Whether the run gives no grades, so that only the choices of files count.
    is_for_files_only: bool,
}

impl Decisions {
    /// Finds whom of the `students` each row is about, and warns of rows that have no effect.
    pub(super) fn new(
        sheet: DecisionSheet,
        spec: &LoadedSpec,
        students: &[Student],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Self> {
        let directory = Directory::of(students);
        let mut decisions = Self::default();
        let (mut faults, mut unknown_exercises) = (Vec::new(), Vec::new());
        for (position, row) in sheet.rows.iter().enumerate() {
            let text = |column| sheet.text(row, column);
            let (who, exercise) = (text(DecisionColumn::Who), text(DecisionColumn::Exercise));
            decisions.subjects.push(None);
            if who.is_empty() {
                continue;
            }
            if !exercise.is_empty() && !is_named(spec, exercise) {
                let is_beside = |home: &std::path::Path| home.join("..").join(exercise).is_dir();
                if !spec.folder().is_some_and(is_beside) {
                    unknown_exercises.push(format!("{} ({})", row.number, quote(exercise)));
                }
                continue;
            }
            let subject = match (BugId::parse(who), directory.find(who)) {
                (_, Ok(student)) => Subject::Student(student.id.clone()),
                (Some(id), Err(_)) => Subject::Bug(id),
                (None, Err(doubt)) => {
                    let fault = sheet.fault(row, format!("cannot be used: {}", doubt.message()));
                    faults.push(doubt.notes().iter().fold(fault, Diagnostic::note));
                    continue;
                }
            };
            let decides = [
                DecisionColumn::Score,
                DecisionColumn::File,
                DecisionColumn::Comment,
            ];
            if decides.iter().all(|&column| text(column).is_empty())
                && let Some(unread) = sheet.unread_in(row)
            {
                let message = format!("row {} decides nothing: {unread} is not read", row.number);
                let advice = "the columns that decide are `score`, `file` and `comment`";
                warnings.push(
                    Diagnostic::warning(message)
                        .in_file(&sheet.file)
                        .note(advice),
                );
            }
            decisions.subjects[position] = Some(subject.clone());
            decisions.rows.entry(subject).or_default().push(position);
        }
        let message = format!("these rows are not for the exercise {}", quote(spec.name()));
        let warning = Diagnostic::warning_of(&message, &unknown_exercises);
        warnings.extend(warning.map(|warning| warning.in_file(&sheet.file)));
        require_none(faults)?;
        Ok(Self { sheet, ..decisions })
    }

    /// Drops the rows of all students but `these`.
    pub(super) fn keep_only(&mut self, these: &[Student]) {
        self.is_for_part = true;
        self.rows.retain(|subject, _| match subject {
            Subject::Student(id) => these.iter().any(|student| student.id == *id),
            Subject::Bug(_) => true,
        });
    }

    /// Drops the scores and comments, for a run whose tests are not those of the grade.
    pub(super) fn keep_only_files(&mut self) {
        (self.is_for_part, self.is_for_files_only) = (true, true);
    }

    /// Fails for all that is wrong and shows without judging. Scores are checked if their `maximum` is
    /// known.
    pub(super) fn check(
        &self,
        spec: &LoadedSpec,
        students: &[Student],
        maximum: Option<&Number>,
    ) -> Result<()> {
        let maximum = maximum.filter(|_| !self.is_for_files_only);
        let mut faults = Vec::new();
        for subject in self.in_order() {
            faults.extend(self.text_of(subject, DecisionColumn::File).err());
            faults.extend(self.text_of(subject, DecisionColumn::Comment).err());
            faults.extend(maximum.and_then(|maximum| self.points_of(subject, maximum).err()));
        }
        require_none(faults.clone())?;
        let builder = Builder::for_students(&spec.toolchains, &[], spec.manifest().limits);
        for student in students {
            let subject = Subject::Student(student.id.clone());
            // Work that cannot be opened gets its own reason.
            if self.names_file(&subject)
                && student.refusal.is_none()
                && let Ok(sources) = builder.gather(&student.uploads)
            {
                faults.extend(self.file(&subject, student, sources.as_ref().ok()).err());
            }
        }
        require_none(faults)
    }

    /// Whether any row is about a bug or a question.
    pub(super) fn has_shared_rows(&self) -> bool {
        self.rows.keys().any(|own| matches!(own, Subject::Bug(_)))
    }

    pub(super) fn names_file(&self, subject: &Subject) -> bool {
        matches!(self.text_of(subject, DecisionColumn::File), Ok(Some(_)))
    }

    /// The file of a `student`'s `sources` that the row of a `subject` names, if it names one.
    pub(super) fn file<'s>(
        &self,
        subject: &Subject,
        student: &Student,
        sources: Option<&'s Sources>,
    ) -> Result<Option<&'s Candidate>, Diagnostic> {
        let Some((row, file)) = self.text_of(subject, DecisionColumn::File)? else {
            return Ok(None);
        };
        let what = match sources.map_or(Vec::new(), |sources| sources.named(file))[..] {
            [only] => return Ok(Some(only)),
            [] => "has no such program",
            _ => "has several by that name",
        };
        let message = format!(
            "names the file {}, but {} {what}",
            quote(file),
            student.label()
        );
        let candidates = sources.iter().flat_map(|sources| &sources.candidates);
        let names = Vec::from_iter(candidates.map(|own| format!("`{}`", own.name.display())));
        let advice = match &names[..] {
            [] => "nothing that they handed in can be run, so give a `score`".to_owned(),
            names => format!("they handed in {}", first_few(names)),
        };
        Err(self.sheet.fault(row, message).note(advice))
    }

    /// What is decided for the student with this `result`.
    pub(super) fn decision(&self, result: &StudentResult) -> Result<Decision, Diagnostic> {
        if self.is_for_files_only {
            return Ok(Decision::default());
        }
        let decided = |subject: Option<Subject>| {
            let Some(subject) = subject else {
                return Ok::<_, Diagnostic>(Decision::default());
            };
            let comment = self.text_of(&subject, DecisionColumn::Comment)?;
            Ok(Decision {
                points: self.points_of(&subject, &result.maximum)?,
                comment: comment.map(|(_, text)| text.replace("\r\n", "\n")),
            })
        };
        let own = decided(Some(Subject::Student(result.student.id.clone())))?;
        let own = own.over(decided(result.chosen_by.clone().map(Subject::Bug))?);
        let bug = result.provisional().and_then(Examination::bug_id);
        let shared = decided(bug.cloned().map(Subject::Bug))?;
        let Some(question) = &result.question else {
            return Ok(own.over(shared));
        };
        let answer = decided(Some(Subject::Bug(question.id.clone())))?;
        // Once its wording is accepted, a program is like any other with its bug.
        let is_accepted = (answer.points.as_ref()).is_some_and(|own| question.is_confirmed_by(own));
        Ok(own.over(if is_accepted {
            shared.over(answer)
        } else {
            answer
        }))
    }

    /// A warning, if the student with this `result` has a row that gives less than the tests do,
    /// though they leave nothing to ask.
    pub(super) fn lowering(&self, result: &StudentResult) -> Option<Diagnostic> {
        let earned = &result.examined()?.score.points;
        let given = result.decision.points.as_ref()?;
        if result.question.is_some() || given >= earned {
            return None;
        }
        let mut rows = self.rows_of(&Subject::Student(result.student.id.clone()));
        let row = rows.find(|row| !self.sheet.text(row, DecisionColumn::Score).is_empty())?;
        let (number, who, maximum) = (row.number, result.student.label(), &result.maximum);
        let message =
            format!("row {number} gives {who} {given} of {maximum}, but the tests give {earned}");
        let warning = Diagnostic::warning(message).in_file(&self.sheet.file);
        Some(
            warning
                .note("if it was written for work that they have since replaced, remove the row"),
        )
    }

    /// Fails for each row whose id is none of those that were `found` in judging the whole class.
    pub(super) fn require_matched(&self, found: &HashSet<BugId>) -> Result<()> {
        let mut faults = Vec::new();
        for subject in self.in_order().filter(|_| !self.is_for_part) {
            if let Subject::Bug(id) = subject
                && !found.contains(id)
            {
                let what = format!("is about `{id}`, but no program has that bug or question");
                let advice = "if a new submission or other tests have changed it, remove the row, and judge again to see the new id";
                let rows = self.rows_of(subject);
                faults.extend(rows.map(|row| self.sheet.fault(row, &what).note(advice)));
            }
        }
        require_none(faults)
    }

    /// Each subject that has rows in this run, in the order of the sheet.
    fn in_order(&self) -> impl Iterator<Item = &Subject> {
        let mut seen = HashSet::new();
        let subjects = self.subjects.iter().flatten();
        subjects.filter(move |subject| self.rows.contains_key(subject) && seen.insert(*subject))
    }

    fn rows_of(&self, subject: &Subject) -> impl Iterator<Item = &Row> + use<'_> {
        let positions = self.rows.get(subject).into_iter().flatten();
        positions.map(|&position| &self.sheet.rows[position])
    }

    fn text_of(
        &self,
        subject: &Subject,
        column: DecisionColumn,
    ) -> Result<Option<(&Row, &str)>, Diagnostic> {
        let text = |row| Some(self.sheet.text(row, column)).filter(|text| !text.is_empty());
        self.agreed(subject, column, |row| Ok(text(row)))
    }

    fn points_of(&self, subject: &Subject, maximum: &Number) -> Result<Option<Number>, Diagnostic> {
        let points = |row| self.sheet.points(row, maximum);
        let points = self.agreed(subject, DecisionColumn::Score, points)?;
        Ok(points.map(|(_, points)| match points.places() {
            Some(_) => without_last_zeros(points),
            None => points.floor(PLACES),
        }))
    }

    /// The one value that the rows of a `subject` have in a `column`, with the first row that has it.
    fn agreed<'d, T: PartialEq>(
        &'d self,
        subject: &Subject,
        column: DecisionColumn,
        read: impl Fn(&'d Row) -> Result<Option<T>, Diagnostic>,
    ) -> Result<Option<(&'d Row, T)>, Diagnostic> {
        let mut agreed: Option<(&Row, T)> = None;
        for row in self.rows_of(subject) {
            match (&agreed, read(row)?) {
                (None, Some(value)) => agreed = Some((row, value)),
                (Some((first, earlier)), Some(value)) if *earlier != value => {
                    let cells = [*first, row].map(|own| quote(self.sheet.text(own, column)));
                    let who = quote(self.sheet.text(row, DecisionColumn::Who));
                    let (number, cells) = (first.number, listed(cells, "and"));
                    let what = format!("conflicts with row {number}: they give {who} both {cells}");
                    return Err(self.sheet.fault(row, what).note("keep only one of them"));
                }
                _ => {}
            }
        }
        Ok(agreed)
    }
}

/// Whether `written` is the folder or the title of the `spec`.
fn is_named(spec: &LoadedSpec, written: &str) -> bool {
    let folder = written
        .trim_end_matches('/')
        .rsplit('/')
        .next()
        .unwrap_or(written);
    // A spreadsheet drops the zero of `01`.
    let key = |name: &str| folded(name).trim_start_matches('0').to_owned();
    key(folder) == key(spec.name()) || spec.title().is_some_and(|title| key(written) == key(title))
}
