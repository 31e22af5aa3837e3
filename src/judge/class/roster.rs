//! Matches those who handed something in with the people of a roster, which has the real ids.

use super::students::Student;
use crate::support::text::folded;

/// One row of a roster.
#[derive(Clone, Debug)]
pub(crate) struct Person {
    pub id: String,
    /// Empty if the roster has none.
    pub name: String,
    /// User names and e-mail addresses.
    pub logins: Vec<String>,
}

pub(crate) enum RosterFinding {
    /// It is not sure whose this file or folder is, so its name serves as the id.
    Unidentified { entry: String, doubt: RosterDoubt },
    /// These people handed in nothing.
    Absent(Vec<Person>),
}

pub(crate) enum RosterDoubt {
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
pub(crate) fn identify(students: &mut [Student], roster: &[Person]) -> Vec<RosterFinding> {
    let names: Vec<Vec<String>> = roster.iter().map(|person| name_key(&person.name)).collect();
    let matches: Vec<Vec<usize>> = students
        .iter()
        .map(|student| matching_rows(student, roster, &names))
        .collect();
    // For each person, how many submissions match nobody else.
    let mut claims = vec![0; roster.len()];
    for rows in &matches {
        if let [row] = rows[..] {
            claims[row] += 1;
        }
    }

    let mut findings = Vec::new();
    for (student, rows) in students.iter_mut().zip(&matches) {
        match sure_match(rows, roster, &claims) {
            Ok(person) => {
                student.id = person.id.clone();
                student.name = person.name.clone();
            }
            Err(doubt) => {
                let entry = student.entry.clone();
                student.id = entry.clone();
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

/// The rows that `student` could be: by id, or else by user name, or else by name.
fn matching_rows(student: &Student, roster: &[Person], names: &[Vec<String>]) -> Vec<usize> {
    let login = student.login.as_ref().unwrap_or(&student.id);
    let by_id = positions(roster, |person| person.id == *login);
    if !by_id.is_empty() {
        return by_id;
    }

    let is_login = |own: &String| own.eq_ignore_ascii_case(login);
    let by_login = positions(roster, |person| person.logins.iter().any(is_login));
    if !by_login.is_empty() {
        return by_login;
    }

    let name = if student.name.is_empty() {
        name_key(&student.id)
    } else {
        name_key(&student.name)
    };
    if name.is_empty() {
        return Vec::new();
    }
    positions(names, |own| *own == name)
}

fn positions<T>(items: &[T], test: impl Fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&at| test(&items[at])).collect()
}

fn sure_match<'r>(
    rows: &[usize],
    roster: &'r [Person],
    claims: &[usize],
) -> Result<&'r Person, RosterDoubt> {
    match *rows {
        [] => Err(RosterDoubt::MatchesNobody),
        [row] if claims[row] == 1 => Ok(&roster[row]),
        [row] => Err(RosterDoubt::Contested {
            id: roster[row].id.clone(),
            submissions: claims[row],
        }),
        _ => Err(RosterDoubt::MatchesSeveral {
            ids: rows.iter().map(|&row| roster[row].id.clone()).collect(),
        }),
    }
}

/// A name's words in a fixed order, since one system writes "Last, First" and another
/// "First Last".
fn name_key(name: &str) -> Vec<String> {
    let is_separator = |character: char| character.is_whitespace() || ",_.-".contains(character);
    let mut words: Vec<String> = name.split(is_separator).map(folded).collect();
    words.retain(|word| !word.is_empty());
    words.sort();
    words
}
