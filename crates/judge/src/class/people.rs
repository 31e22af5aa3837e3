//! What a student is called in a report, and whom a teacher means by what they write.

use std::collections::HashMap;

use sheets::people::{self, Identity, Person};
use support::diagnostic::Diagnostic;
use support::text::{folded, listed, quote, suggest};

use super::Student;

/// Gives each student a label: their name, with an id beside it only if a classmate has that name too.
pub(super) fn label_everyone(students: &mut [Student]) {
    let labels: [fn(&Student) -> String; 3] = [
        |student| student.name.clone(),
        |student| format!("{} ({})", student.name, short_id(student)),
        |student| format!("{} ({})", student.name, student.id),
    ];
    students.iter_mut().for_each(|own| own.label.clear());
    for label in labels {
        let mut uses: HashMap<String, usize> = HashMap::new();
        for student in students.iter() {
            *uses.entry(folded(&student.label)).or_default() += 1;
        }
        for student in students.iter_mut() {
            if student.name.is_empty() {
                student.label = student.id.clone();
            } else if student.label.is_empty() || uses[&folded(&student.label)] > 1 {
                student.label = label(student);
            }
        }
    }
}

/// A platform's id for a student may have their name in it, and then its number is enough.
fn short_id(student: &Student) -> &str {
    let is_platforms = student.id == student.download_id;
    match (&*student.identity.number, student.identity.logins.first()) {
        ("", Some(login)) if is_platforms => login,
        (number, _) if is_platforms && !number.is_empty() => number,
        _ => &student.id,
    }
}

/// The students of a class, as a teacher may name them.
pub(super) struct Directory<'a> {
    students: &'a [Student],
    people: Vec<Person>,
}

impl<'a> Directory<'a> {
    pub(super) fn of(students: &'a [Student]) -> Self {
        let person = |student: &Student| {
            let identity = &student.identity;
            let mut logins = [&identity.logins[..], &student.roster_logins].concat();
            let others = [
                &student.download_id,
                &identity.id,
                &identity.number,
                &student.entry,
            ];
            logins.extend(others.map(String::clone));
            // A file such as `ana_lima.c` spells a name too.
            let names = [&student.name, &identity.id];
            Person {
                id: student.id.clone(),
                name: names[usize::from(student.name.is_empty())].clone(),
                logins,
                participant: student.participant.clone(),
            }
        };
        let people = students.iter().map(person).collect();
        Self { students, people }
    }

    /// The one student whose id, label, user name or name is `who`. An exact id comes first.
    pub(super) fn find(&self, who: &str) -> Result<&'a Student, Diagnostic> {
        let exact: [fn(&Student) -> &str; 3] =
            [|own| &own.id, |own| &own.download_id, Student::label];
        for name in exact {
            if let Some(student) = self.students.iter().find(|own| name(own) == who) {
                return Ok(student);
            }
        }
        let identity = Identity {
            id: who.to_owned(),
            ..Identity::default()
        };
        match *people::identify(&self.people, &[&identity])[0].candidates() {
            [only] => Ok(&self.students[only]),
            [] => {
                let message = format!("nobody in the class has the id or name {}", quote(who));
                let known = self.students.iter().map(Student::label);
                Err(Diagnostic::error(message).note(suggest(who, known)))
            }
            ref several => {
                let labels = several
                    .iter()
                    .map(|&own| format!("`{}`", self.students[own].label()));
                let message = format!("{} may be {}", quote(who), listed(labels, "or"));
                Err(Diagnostic::error(message).note("write the one that you mean"))
            }
        }
    }
}
