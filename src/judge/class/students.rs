//! Who handed in what, going by the names of files and folders.
//!
//! | Entry | From |
//! | --- | --- |
//! | `ana.c`, `ana/` | Anywhere |
//! | `Ana Lima_902_assignsubmission_file/` | Moodle |
//! | `Lima Ana 77 ana2/2024-03-09-10-00-00/` | VPL |

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::judge::error::JudgeError;
use crate::run::files_of;
use crate::support::error::Result;
use crate::support::files;

#[derive(Clone, Debug)]
pub(crate) struct Student {
    pub id: String,
    /// Empty if it is not known.
    pub name: String,
    pub program: PathBuf,
    /// The name of the file or folder.
    pub(super) entry: String,
    /// The user name in `entry`, if it has one.
    pub(super) login: Option<String>,
}

impl Student {
    /// The file that is the whole program, unless there are several.
    pub(super) fn only_file(&self) -> Option<PathBuf> {
        match &files_of(&self.program).ok()?[..] {
            [only] => Some(only.clone()),
            _ => None,
        }
    }
}

/// One student for each of `paths` that is a file, and for each entry of those that are folders.
pub(crate) fn students(paths: &[PathBuf]) -> Result<Vec<Student>, JudgeError> {
    let mut students = Vec::new();
    for path in paths {
        let entries = entries(path)?;
        if entries.is_empty() {
            let folder = path.clone();
            return Err(JudgeError::NoProgram { folder });
        }
        for entry in entries {
            students.push(student(&entry)?);
        }
    }
    // `ana.c` and `ana.py` cannot both be `ana`, nor `a/ana.c` and `b/ana.c` both `ana.c`.
    replace_shared_ids(&mut students, |student| student.entry.clone());
    replace_shared_ids(&mut students, |student| {
        student.program.display().to_string()
    });
    Ok(students)
}

fn entries(path: &Path) -> Result<Vec<PathBuf>> {
    let mut entries = if path.is_dir() {
        files::entries(path)?
    } else {
        files::open(path)?;
        vec![path.to_owned()]
    };
    entries.retain(|entry| !entry.ends_with("__MACOSX"));
    Ok(entries)
}

fn replace_shared_ids(students: &mut [Student], longer_id: fn(&Student) -> String) {
    let mut uses: HashMap<String, usize> = HashMap::new();
    for student in students.iter() {
        *uses.entry(student.id.clone()).or_default() += 1;
    }
    for student in students {
        if uses[&student.id] > 1 {
            student.id = longer_id(student);
        }
    }
}

fn student(path: &Path) -> Result<Student> {
    let entry = files::name_of(path);
    let id = if path.is_dir() {
        entry.clone()
    } else {
        let stem = path.file_stem().unwrap_or_default();
        stem.to_string_lossy().into_owned()
    };
    let mut student = Student {
        id,
        name: String::new(),
        program: path.to_owned(),
        entry: entry.clone(),
        login: None,
    };

    if let Some(name) = name_from_moodle(&entry) {
        student.name = name.to_owned();
    } else if let Some(attempt) = latest_attempt(path)? {
        student.program = attempt;
        let words: Vec<&str> = entry.split(' ').collect();
        if let [name @ .., number, login] = &words[..]
            && number.parse::<u64>().is_ok()
        {
            student.name = name.join(" ");
            student.login = Some((*login).to_owned());
        }
    }
    Ok(student)
}

fn name_from_moodle(entry: &str) -> Option<&str> {
    let (name_and_number, _) = entry.split_once("_assignsubmission_")?;
    let (name, _) = name_and_number.rsplit_once('_')?;
    Some(name)
}

/// VPL keeps a folder for each attempt, named by its time, and its own logs in `<time>.ceg`.
/// A folder with anything else in it is not from VPL.
fn latest_attempt(folder: &Path) -> Result<Option<PathBuf>> {
    if !folder.is_dir() {
        return Ok(None);
    }
    let mut attempts = Vec::new();
    for entry in files::entries(folder)? {
        if files::has_extension(&entry, "ceg") {
            continue;
        }
        let Some(time) = time_of_attempt(&entry) else {
            return Ok(None);
        };
        attempts.push((time, entry));
    }
    Ok(attempts.into_iter().max().map(|(_, latest)| latest))
}

/// The numbers in its name, if it is a folder that is named like a time.
fn time_of_attempt(entry: &Path) -> Option<Vec<u64>> {
    if !entry.is_dir() || entry.is_symlink() {
        return None;
    }
    let name = files::name_of(entry);
    let is_in_time = |character: char| character.is_ascii_digit() || "-_ :.T".contains(character);
    if name.len() < 8 || !name.chars().all(is_in_time) {
        return None;
    }
    let numbers = name.split(|character: char| !character.is_ascii_digit());
    Some(numbers.filter_map(|number| number.parse().ok()).collect())
}
