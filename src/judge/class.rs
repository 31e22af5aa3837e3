//! Who handed in what: the folders that Moodle and VPL export, and the roster that gives real ids.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::grading::sheet::Person;
use crate::run::files_of;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::{folded, listed};

#[derive(Clone, Debug)]
pub(crate) struct Student {
    pub id: String,
    pub name: String,
    /// The name of the file or folder, and the user name in it, if any.
    entry: String,
    login: Option<String>,
    pub program: PathBuf,
}

impl Student {
    /// The file that is the whole program, unless there are several.
    pub(crate) fn only_file(&self) -> Option<PathBuf> {
        <[PathBuf; 1]>::try_from(files_of(&self.program).ok()?)
            .ok()
            .map(|[file]| file)
    }
}

/// One student for each of `paths` that is a file, and for each entry of those that are folders.
pub(crate) fn students(paths: &[PathBuf]) -> Result<Vec<Student>> {
    let mut students = Vec::new();
    for path in paths {
        let mut entries = if path.is_dir() {
            files::entries(path)?
        } else {
            files::open(path).map(|_| vec![path.clone()])?
        };
        entries.retain(|entry| !entry.ends_with("__MACOSX"));
        if entries.is_empty() {
            return Err(Error::usage(Diagnostic::error(format!(
                "there is no program in {}",
                path.display()
            ))));
        }
        students.extend(
            entries
                .iter()
                .map(|entry| student(entry))
                .collect::<Result<Vec<_>>>()?,
        );
    }
    // `ana.c` and `ana.py` cannot both be `ana`.
    let longer_ids: [fn(&Student) -> String; 2] = [
        |student| student.entry.clone(),
        |student| student.program.display().to_string(),
    ];
    for longer in longer_ids {
        let uses = tally(students.iter().map(|student| student.id.clone()));
        students
            .iter_mut()
            .filter(|student| uses[&student.id] > 1)
            .for_each(|student| student.id = longer(student));
    }
    Ok(students)
}

fn tally<T: std::hash::Hash + Eq>(items: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    items.for_each(|item| *counts.entry(item).or_default() += 1);
    counts
}

fn student(path: &Path) -> Result<Student> {
    let entry = files::name_of(path);
    let id = if path.is_dir() {
        entry.clone()
    } else {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    let plain = Student {
        id,
        name: String::new(),
        entry: entry.clone(),
        login: None,
        program: path.to_owned(),
    };
    if let Some((name, _)) = entry
        .split_once("_assignsubmission_")
        .and_then(|(start, _)| start.rsplit_once('_'))
    {
        return Ok(Student {
            name: name.to_owned(),
            ..plain
        });
    }
    let Some(program) = latest_attempt(path)? else {
        return Ok(plain);
    };
    Ok(match entry.split(' ').collect::<Vec<_>>()[..] {
        [ref name @ .., number, login] if number.parse::<u64>().is_ok() => Student {
            name: name.join(" "),
            login: Some(login.to_owned()),
            program,
            ..plain
        },
        _ => Student { program, ..plain },
    })
}

/// VPL keeps a folder for each attempt, named by its time, and its own logs in `<time>.ceg`.
fn latest_attempt(folder: &Path) -> Result<Option<PathBuf>> {
    let mut attempts = if folder.is_dir() {
        files::entries(folder)?
    } else {
        Vec::new()
    };
    attempts.retain(|attempt| !files::has_extension(attempt, "ceg"));
    let time = |attempt: &PathBuf| {
        let name = files::name_of(attempt);
        let is_time = attempt.is_dir()
            && !attempt.is_symlink()
            && name.len() >= 8
            && name
                .chars()
                .all(|character| character.is_ascii_digit() || "-_ :.T".contains(character));
        is_time.then(|| {
            name.split(|character: char| !character.is_ascii_digit())
                .filter_map(|part| part.parse().ok())
                .collect::<Vec<u64>>()
        })
    };
    Ok(attempts
        .iter()
        .map(time)
        .collect::<Option<Vec<_>>>()
        .and_then(|times| times.into_iter().zip(attempts).max())
        .map(|(_, latest)| latest))
}

/// A name's words in a fixed order, since one system writes "Last, First" and another "First Last".
fn name_key(name: &str) -> Vec<String> {
    let mut words: Vec<String> = name
        .split(|character: char| character.is_whitespace() || ",_.-".contains(character))
        .map(folded)
        .filter(|word| !word.is_empty())
        .collect();
    words.sort();
    words
}

/// Gives each student the id and name that `roster` has, and says who could not be told for sure.
pub(crate) fn identify(students: &mut [Student], roster: &[Person]) -> Vec<Diagnostic> {
    let names: Vec<Vec<String>> = roster.iter().map(|person| name_key(&person.name)).collect();
    let candidates = |student: &Student| {
        let login = student.login.as_ref().unwrap_or(&student.id);
        let name = name_key(if student.name.is_empty() {
            &student.id
        } else {
            &student.name
        });
        let tests: [&dyn Fn(usize) -> bool; 3] = [
            &|person| roster[person].id == *login,
            &|person| {
                roster[person]
                    .logins
                    .iter()
                    .any(|own| own.eq_ignore_ascii_case(login))
            },
            &|person| !name.is_empty() && names[person] == name,
        ];
        tests
            .iter()
            .map(|test| {
                (0..roster.len())
                    .filter(|&person| test(person))
                    .collect::<Vec<_>>()
            })
            .find(|found| !found.is_empty())
            .unwrap_or_default()
    };
    let found: Vec<Vec<usize>> = students.iter().map(candidates).collect();
    let claims = tally(
        found
            .iter()
            .filter(|people| people.len() == 1)
            .map(|people| people[0]),
    );

    let mut warnings = Vec::new();
    for (student, people) in students.iter_mut().zip(&found) {
        let trouble = match people[..] {
            [person] if claims[&person] == 1 => {
                (student.id, student.name) =
                    (roster[person].id.clone(), roster[person].name.clone());
                continue;
            }
            [person] => format!(
                "is ambiguous: it is one of {} submissions that match id {}",
                claims[&person], roster[person].id
            ),
            [] => "is unmatched: nobody in the roster has that name, id or user name".to_owned(),
            _ => format!(
                "is ambiguous: it matches ids {}",
                listed(people.iter().map(|&person| &roster[person].id), "and")
            ),
        };
        student.id = student.entry.clone();
        warnings.push(
            Diagnostic::warning(format!("`{}` {trouble}", student.entry))
                .note("it is judged under that name; rename it to the student's id"),
        );
    }
    let absent: Vec<String> = roster
        .iter()
        .enumerate()
        .filter(|(person, _)| !found.iter().flatten().any(|found| found == person))
        .map(|(_, person)| person.to_string())
        .collect();
    warnings.extend((!absent.is_empty()).then(|| {
        Diagnostic::warning(format!(
            "no submission was found for {}",
            listed(absent, "and")
        ))
    }));
    warnings
}
