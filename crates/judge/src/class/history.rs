//! Whose grade has changed since the same class was last judged on the same exercise.
//!
//! The last grades are kept in the cache's folder, in a file named by a digest of where the spec and the
//! class are. Students are in it as digests of their ids. Like the cache, it can be lost with no harm: a
//! file that is missing, damaged or cannot be written is passed over.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use run::LoadedSpec;
use serde::{Deserialize, Serialize};
use support::cleanup::folder_of;
use support::digest::{digest, fingerprint};
use support::files;
use support::number::Number;

use super::{ClassResults, Download, Standing, Student, StudentResult};

/// What a browser adds to the name of a file that is downloaded again, before the extension.
static COPY_MARK: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r" ?\(\d+\)(\.\w+)?$").expect("the pattern is fixed"));

/// The last that was known of one student's grade.
#[derive(Clone, Serialize, Deserialize)]
enum KeptGrade {
    /// They were in the class, but no run has come to them.
    Unknown,
    /// They had this verdict, and no score.
    None(String),
    /// They had these points, of that maximum.
    Points(String, String),
}

impl KeptGrade {
    fn of(result: &StudentResult) -> Self {
        match result.score() {
            Some(score) => Self::Points(score.points.to_string(), score.maximum.to_string()),
            None => Self::None(result.standing().name().to_owned()),
        }
    }

    /// The share of the maximum, which more tests do not change where each is a point.
    fn share(&self) -> Option<Number> {
        let Self::Points(points, maximum) = self else {
            return None;
        };
        Number::parse(points)?.divide(&Number::parse(maximum)?)
    }

    fn text(&self) -> String {
        match self {
            Self::Unknown => String::new(),
            Self::None(verdict) => verdict.clone(),
            Self::Points(points, maximum) => format!("{points}/{maximum}"),
        }
    }
}

/// One student whose grade is not what it was.
pub struct GradeChange<'a> {
    pub student: &'a Student,
    /// What they had, such as `7/10` or `needs-review`, unless they are new to the class.
    pub before: Option<String>,
    pub now: String,
}

/// The grades that earlier runs gave one class.
pub struct GradeHistory {
    file: PathBuf,
    /// The grade of each student, by a digest of their id.
    grades: BTreeMap<u64, KeptGrade>,
    /// Whether any run was kept.
    has_past: bool,
}

impl GradeHistory {
    /// Finds the history of a `download` in the `cache`. A program that is judged alone has none.
    pub fn open(cache: &Path, spec: &LoadedSpec, download: &Download) -> Option<Self> {
        if download.roll.len() == 1 && download.students[0].is_named() {
            return None;
        }
        let exercise = match spec.folder() {
            Some(folder) => folder.join(".").canonicalize().ok()?,
            None => spec.name().into(),
        };
        // `class/*` names more files as more come in.
        let place = |path: &PathBuf| {
            let is_class = path.is_dir() || download.paths.len() == 1;
            let place = if is_class { path } else { folder_of(path) };
            let place = place.canonicalize().ok()?;
            Some(
                COPY_MARK
                    .replace(&place.to_string_lossy(), "$1")
                    .into_owned(),
            )
        };
        let places = download.paths.iter().map(place);
        let key = fingerprint((exercise, places.collect::<Option<BTreeSet<_>>>()?));
        let file = cache.join(format!("{key:032x}.grades"));

        let kept = files::read(&file).ok();
        let mut grades: BTreeMap<u64, KeptGrade> = kept
            .and_then(|kept| serde_json::from_slice(&kept).ok())
            .unwrap_or_default();
        // Next term's class may be put where this one was.
        let roll = Vec::from_iter(download.roll.iter().map(digest));
        let has_past =
            2 * roll.iter().filter(|own| grades.contains_key(own)).count() > grades.len();
        if !has_past {
            grades.clear();
        }
        let mut history = Self {
            file,
            grades,
            has_past,
        };
        let is_judged =
            BTreeSet::from_iter(download.students.iter().map(|own| digest(&own.download_id)));
        for student in roll
            .into_iter()
            .filter(|own| !has_past && !is_judged.contains(own))
        {
            history.grades.insert(student, KeptGrade::Unknown);
        }
        Some(history)
    }

    /// Keeps the grades of a `class` for the next run, and returns those that have changed.
    pub fn update(mut self, class: &ClassResults) -> Vec<GradeChange<'_>> {
        if !class.are_scores_final {
            return Vec::new();
        }
        let mut changes = Vec::new();
        for result in &class.students {
            let (student, now) = (&result.student, KeptGrade::of(result));
            let key = digest(&student.download_id);
            // One who is not judged keeps what an earlier run gave them.
            if result.standing() == Standing::NotJudged {
                let is_interrupted =
                    matches!(result.examination, Err(super::NotJudged::Interrupted));
                let first = if is_interrupted {
                    KeptGrade::Unknown
                } else {
                    now
                };
                self.grades.entry(key).or_insert(first);
                continue;
            }
            let before = self.grades.insert(key, now.clone());
            if !self.has_past || matches!(before, Some(KeptGrade::Unknown)) {
                continue;
            }
            if before.as_ref().is_none_or(|own| own.share() != now.share()) {
                changes.push(GradeChange {
                    student,
                    before: before.map(|own| own.text()),
                    now: now.text(),
                });
            }
        }
        let folder = folder_of(&self.file);
        let _ = files::create_folder(folder_of(folder));
        let _ = files::create_private_folder(folder);
        if let Ok(kept) = serde_json::to_vec(&self.grades) {
            let _ = files::write(&self.file, kept);
        }
        changes
    }
}
