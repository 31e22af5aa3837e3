//! Matches those who handed something in with the people of a roster, which has the real ids.

use super::download::{Download, Student};
pub use support::text::Person;
use support::text::{Likeness, PersonName};

pub enum RosterFinding {
    /// It is not sure whose this file or folder is, so its name serves as the id.
    Unidentified { entry: String, doubt: RosterDoubt },
    /// These people handed in nothing.
    Absent(Vec<Person>),
}

pub enum RosterDoubt {
    MatchesNobody,
    MatchesSeveral {
        ids: Vec<String>,
    },
    /// It is one of this many submissions that match one person.
    Contested {
        id: String,
        submissions: usize,
    },
}

/// Gives each student the id and name that `roster` has, and says who could not be told for sure.
pub fn identify(download: &mut Download, roster: &[Person]) -> Vec<RosterFinding> {
    let names = names(roster);
    // Someone whose only file is no program has still handed something in.
    let rows_of = |student: &Student| matching_rows(student, roster, &names);
    let mut taken: Vec<usize> = download.students.iter().flat_map(rows_of).collect();
    for stray in std::mem::take(&mut download.strays) {
        match rows_of(&stray)[..] {
            [row] if !taken.contains(&row) => {
                taken.push(row);
                download.students.push(stray);
            }
            _ => download.strays.push(stray),
        }
    }

    let students = &mut download.students;
    let matches = matches(students, roster, &names);
    let claims = claims(&matches, roster);
    let mut findings = Vec::new();
    for (student, rows) in students.iter_mut().zip(&matches) {
        match sure_match(rows, roster, &claims) {
            Ok(row) => {
                let person = &roster[row];
                if student.participant.is_empty() {
                    student.participant = person.participant.clone();
                }
                student.id = person.id.clone();
                student.name = person.name.clone();
            }
            Err(doubt) => {
                let entry = student.entry.clone();
                if student.identity.number.is_empty() && student.identity.logins.is_empty() {
                    student.id = entry.clone();
                }
                findings.push(RosterFinding::Unidentified { entry, doubt });
            }
        }
    }

    let mut absent = Vec::new();
    for (row, person) in roster.iter().enumerate() {
        if !matches.iter().any(|rows| rows.contains(&row)) {
            absent.push(person.clone());
        }
    }
    if !absent.is_empty() {
        findings.push(RosterFinding::Absent(absent));
    }
    findings
}

/// The row of `roster` that each of the `students` surely is.
pub fn sure_rows(students: &[Student], roster: &[Person]) -> Vec<Option<usize>> {
    let matches = matches(students, roster, &names(roster));
    let claims = claims(&matches, roster);
    let sure = matches.iter().map(|rows| sure_match(rows, roster, &claims));
    sure.map(Result::ok).collect()
}

fn names(roster: &[Person]) -> Vec<PersonName> {
    let names = roster.iter().map(|person| PersonName::new(&person.name));
    names.collect()
}

/// The rows that each of the `students` could be.
fn matches(students: &[Student], roster: &[Person], names: &[PersonName]) -> Vec<Vec<usize>> {
    let rows_of = |student| matching_rows(student, roster, names);
    let mut matches: Vec<Vec<usize>> = students.iter().map(rows_of).collect();
    drop_namesakes(&mut matches, students, roster);
    matches
}

/// For each person, how many submissions match nobody else.
fn claims(matches: &[Vec<usize>], roster: &[Person]) -> Vec<usize> {
    let mut claims = vec![0; roster.len()];
    for rows in matches {
        if let [row] = rows[..] {
            claims[row] += 1;
        }
    }
    claims
}

/// Where the roster is this assignment's worksheet, a row with another number is somebody else's.
fn drop_namesakes(matches: &mut [Vec<usize>], students: &[Student], roster: &[Person]) {
    let agrees = |student: &Student, row: usize| {
        let numbers = [&student.identity.number, &roster[row].participant];
        (!student.identity.name.is_empty() && numbers.iter().all(|number| !number.is_empty()))
            .then(|| numbers[0] == numbers[1])
    };
    let has_agreement = |(student, rows): (&Student, &Vec<usize>)| {
        rows.iter().any(|&row| agrees(student, row) == Some(true))
    };
    if students.iter().zip(&*matches).any(has_agreement) {
        for (student, rows) in students.iter().zip(matches) {
            rows.retain(|&row| agrees(student, row) != Some(false));
        }
    }
}

/// The rows that `student` could be: by id, or else by user name, or else by name.
fn matching_rows(student: &Student, roster: &[Person], names: &[PersonName]) -> Vec<usize> {
    let identity = &student.identity;
    let mut logins = identity.logins.iter().chain([&identity.id]);
    let by_login = logins.find_map(|login| {
        let has = |is_same: &dyn Fn(&str) -> bool| {
            positions(roster, |person| {
                person.logins.iter().any(|own| is_same(own))
            })
        };
        let by_id = positions(roster, |person| person.id == *login);
        let exactly = has(&|own| own.eq_ignore_ascii_case(login));
        // VPL writes `_` for a dot.
        let loosely = has(&|own| own.replace(['.', ','], "_").eq_ignore_ascii_case(login));
        [by_id, exactly, loosely]
            .into_iter()
            .find(|rows| !rows.is_empty())
    });
    if let Some(rows) = by_login {
        return rows;
    }

    // A platform's number means nothing in a sheet from elsewhere, so a name comes before it.
    let by_name = rows_by_name(student, names);
    let has_number = |row: &usize| {
        let person = &roster[*row];
        let own = if identity.name.is_empty() {
            &person.id
        } else {
            &person.participant
        };
        !identity.number.is_empty() && *own == identity.number
    };
    let may_be = |row: &usize| match &by_name[..] {
        [] => may_have_name(student, &names[*row]),
        rows => rows.contains(row),
    };
    let by_number: Vec<usize> = (0..roster.len())
        .filter(has_number)
        .filter(may_be)
        .collect();
    if by_number.is_empty() {
        by_name
    } else {
        by_number
    }
}

/// Whether a row with the right number and this `name` may be the `student`'s. The number alone is
/// not enough, since a group's may be some participant's too.
fn may_have_name(student: &Student, name: &PersonName) -> bool {
    let identity = &student.identity;
    let likeness = if identity.name.is_empty() {
        name.likeness_to_joined(&identity.joined_name)
    } else {
        name.likeness(&PersonName::new(&identity.name))
    };
    identity.is_anonymous() || likeness >= Likeness::Close
}

fn rows_by_name(student: &Student, names: &[PersonName]) -> Vec<usize> {
    let identity = &student.identity;
    if !identity.joined_name.is_empty() {
        return most_alike(names, |own| own.likeness_to_joined(&identity.joined_name));
    }
    let name = if identity.name.is_empty() {
        &identity.id
    } else {
        &identity.name
    };
    // Moodle may put `Group-` before a name.
    let after_hyphens = name
        .match_indices('-')
        .filter(|_| !identity.number.is_empty())
        .map(|(at, _)| &name[at + 1..]);
    let rows = |name: &str| {
        let name = PersonName::new(name);
        most_alike(names, |own| own.likeness(&name))
    };
    let mut matches = [&name[..]].into_iter().chain(after_hyphens).map(rows);
    matches.find(|rows| !rows.is_empty()).unwrap_or_default()
}

/// The positions of the `names` that are most alike, if any is alike enough to make a match.
fn most_alike(names: &[PersonName], likeness: impl Fn(&PersonName) -> Likeness) -> Vec<usize> {
    let all: Vec<Likeness> = names.iter().map(likeness).collect();
    let best = all.iter().copied().fold(Likeness::Same, Likeness::max);
    positions(&all, |&likeness| likeness == best)
}

fn positions<T>(items: &[T], test: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&at| test(&items[at])).collect()
}

fn sure_match(rows: &[usize], roster: &[Person], claims: &[usize]) -> Result<usize, RosterDoubt> {
    match *rows {
        [] => Err(RosterDoubt::MatchesNobody),
        [row] if claims[row] == 1 => Ok(row),
        [row] => Err(RosterDoubt::Contested {
            id: roster[row].id.clone(),
            submissions: claims[row],
        }),
        _ => Err(RosterDoubt::MatchesSeveral {
            ids: rows.iter().map(|&row| roster[row].id.clone()).collect(),
        }),
    }
}
