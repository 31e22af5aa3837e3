//! Which rows of a worksheet each submission's grade goes to.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use crate::judge::{Person, Student, sure_rows};

/// Moodle leaves these out of a file's name, and Windows the last two.
const NOT_IN_NAMES: &str = "&<>\"`|':\\/*?";

pub(super) enum Rows {
    Own(usize),
    Members(Vec<usize>),
    Unsure,
}

impl Rows {
    pub(super) fn all(&self) -> &[usize] {
        match self {
            Self::Own(row) => std::slice::from_ref(row),
            Self::Members(rows) => rows,
            Self::Unsure => &[],
        }
    }
}

/// For each of the `students`. Each row has one of the `people`, and one of the `groups` or "".
pub(super) fn find(students: &[Student], people: &[Person], groups: &[&str]) -> Vec<Rows> {
    let has_groups = groups.iter().any(|group| !group.is_empty());
    let folders: Vec<String> = groups.iter().map(|group| as_in_download(group)).collect();
    let own_rows = sure_rows(
        &Vec::from_iter(students.iter().map(as_the_roster_has)),
        people,
    );
    let mut found = Vec::new();
    for (student, own) in students.iter().zip(own_rows) {
        let name = as_in_download(&student.identity.name);
        let members: Vec<usize> = (0..groups.len())
            .filter(|&row| !name.is_empty() && folders[row] == name)
            .collect();
        // A group's number may be some participant's too, and a row with no name cannot tell.
        let may_be_group = |row: usize| {
            has_groups && people[row].name.is_empty() && !student.identity.is_anonymous()
        };
        found.push(match (members.first(), own) {
            (Some(&first), _) if members.iter().all(|&row| groups[row] == groups[first]) => {
                Rows::Members(members)
            }
            (None, Some(row)) if !may_be_group(row) => Rows::Own(row),
            _ => Rows::Unsure,
        });
    }
    let mut claims: HashMap<usize, usize> = HashMap::new();
    for &row in found.iter().flat_map(Rows::all) {
        *claims.entry(row).or_default() += 1;
    }
    for rows in &mut found {
        if rows.all().iter().any(|row| claims[row] > 1) {
            *rows = Rows::Unsure;
        }
    }
    found
}

fn as_in_download(group: &str) -> String {
    let kept: String = group
        .nfc()
        .filter(|&character| !NOT_IN_NAMES.contains(character))
        .collect();
    kept.replace('_', " ").trim().to_owned()
}

/// With what `--roster` has added to the download's own label.
fn as_the_roster_has(student: &Student) -> Student {
    let mut student = student.clone();
    let identity = &mut student.identity;
    if identity.name.is_empty() && !student.name.is_empty() {
        identity.name = student.name.clone();
        identity.number = student.participant.clone();
        identity.logins.push(student.id.clone());
    }
    student
}
