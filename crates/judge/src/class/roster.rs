//! Gives those who handed something in the ids and names that a roster has for them.

use std::collections::HashSet;

use sheets::people::{self, Match, Person};
use support::diagnostic::Diagnostic;
use support::text::listed;

use super::download::{Download, Student};

/// Gives each student the id and name that `roster` has. Returns a warning for each who could not be
/// told for sure, and one that lists those who handed in nothing.
pub fn identify(download: &mut Download, roster: &[Person]) -> Vec<Diagnostic> {
    let matches = |students: &[Student]| {
        let identities = Vec::from_iter(students.iter().map(|one| &one.identity));
        people::identify(roster, &identities)
    };
    let claimed = |matches: &[Match]| -> HashSet<usize> {
        HashSet::from_iter(matches.iter().flat_map(Match::candidates).copied())
    };
    // Someone whose only file is no program has still handed something in.
    let mut taken = claimed(&matches(&download.students));
    let owners = matches(&download.strays).into_iter();
    let is_only_work = |found: Match| matches!(found.candidates(), &[one] if taken.insert(one));
    let mut are_only_work = owners.map(is_only_work);
    let strays = download
        .strays
        .extract_if(.., |_| are_only_work.next() == Some(true));
    download.students.extend(strays);

    let matches = matches(&download.students);
    let mut warnings = Vec::new();
    for (student, found) in download.students.iter_mut().zip(&matches) {
        let doubt = match *found {
            Match::Sure(person) => {
                let person = &roster[person];
                if student.participant.is_empty() {
                    student.participant = person.participant.clone();
                }
                student.id = person.id.clone();
                student.name = person.name.clone();
                student.roster_logins = person.logins.clone();
                continue;
            }
            Match::Nobody => {
                "is unmatched: nobody in the roster has that name, id or user name".to_owned()
            }
            Match::Several(ref people) => {
                let ids = people.iter().map(|&person| &roster[person].id);
                format!("is ambiguous: it matches ids {}", listed(ids, "and"))
            }
            Match::OtherName(person) => {
                let person = described(&roster[person]);
                format!("is ambiguous: it has the user name of {person}, and another name")
            }
            Match::Contested { person, claims } => {
                let id = &roster[person].id;
                format!("is ambiguous: it is one of {claims} submissions that match id {id}")
            }
        };
        if student.identity.number.is_empty() && student.identity.logins.is_empty() {
            student.id = student.entry.clone();
        }
        let warning = Diagnostic::warning(format!("`{}` {doubt}", student.entry));
        warnings.push(warning.note("it is judged under that name; rename it to the student's id"));
    }

    download.tell_apart();

    let claimed = claimed(&matches);
    let absent = (0..roster.len()).filter(|person| !claimed.contains(person));
    let absent = listed(absent.map(|person| described(&roster[person])), "and");
    if !absent.is_empty() {
        warnings.push(Diagnostic::warning(format!(
            "no submission was found for {absent}"
        )));
    }
    warnings
}

fn described(person: &Person) -> String {
    match &*person.name {
        "" => person.id.clone(),
        name => format!("{name} ({})", person.id),
    }
}
