//! Who is who: the people of a roster, and whose each row or submission is.
//!
//! `name` compares two names, and `assign` decides every match. [`identify`] brings it the
//! submissions of a download, for `judge --roster` and for Moodle's worksheet. `join` brings it the
//! rows of one sheet after another, for `grade` and for the tabs of a roster.

mod assign;
mod join;
mod name;

pub use assign::Match;
use assign::{Clues, IdIndex, assign};
pub(crate) use join::Join;
use name::{NameIndex, PersonName};
use support::error::Result;
use support::text::folded;

use crate::sheet::{self, Asker, ColumnRole, SheetOptions, require_none};

/// One person of a roster. What the roster does not say is empty.
#[derive(Clone, Debug, Default)]
pub struct Person {
    pub id: String,
    pub name: String,
    /// The person's user names, e-mail addresses and other ids.
    pub logins: Vec<String>,
    /// The number in a Moodle worksheet's `Participant 123`.
    pub participant: String,
}

/// Who a download says that someone is. What it does not say is empty.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    /// What to call them if there is no roster. It may be an id, a login or a name.
    pub id: String,
    pub name: String,
    /// The name as Canvas writes it: the last name first, and no spaces.
    pub joined_name: String,
    /// What their user name or address may be, the likeliest first.
    pub logins: Vec<String>,
    /// The platform's own number: a participant's beside a `name`, and otherwise a user's id.
    pub number: String,
}

impl Identity {
    /// Whether the download hides the name. Moodle may put `Group-` before its stand-in.
    pub fn is_anonymous(&self) -> bool {
        let last = self.name.rsplit('-').next().unwrap_or_default();
        self.joined_name.is_empty() && ["", "Participant", "Participante"].contains(&last.trim())
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        self.logins.iter().chain([&self.id])
    }

    /// The name to look for in `roster`, where no id has been found.
    fn name_in(&self, roster: &NameIndex) -> PersonName {
        match (&*self.name, &*self.joined_name) {
            _ if self.is_anonymous() && !self.number.is_empty() => return PersonName::default(),
            ("", "") => return PersonName::new(&self.id),
            ("", joined) => return PersonName::joined(joined),
            _ => {}
        }
        // Moodle may put `Group-` before a name. But `Ana-Maria Silva` is not Maria Silva, if she
        // may be Ana Maria Silva Costa.
        let whole = PersonName::new(&self.name);
        let hyphens = self.name.match_indices('-');
        let mut ends = hyphens.map(|(at, _)| PersonName::new(&self.name[at + 1..]));
        let is_anothers = |end: &PersonName| {
            let mut others = roster.names.iter().filter(|name| name.key != end.key);
            others.any(|name| whole.is_short_for(name))
        };
        match ends.find(|end| !roster.find(end).is_empty()) {
            Some(end) if !self.number.is_empty() && !is_anothers(&end) => end,
            _ => whole,
        }
    }
}

/// Reads the people of a sheet, from all its tabs.
pub fn read_roster(file: String, bytes: &[u8]) -> Result<Vec<Person>> {
    let options = SheetOptions {
        asker: Asker::Nobody,
        ..SheetOptions::default()
    };
    let sheets = sheet::read_all([Ok((file, bytes))], options)?;
    let join = Join::new(&sheets, true);
    let faults = sheets.iter().flat_map(|sheet| &sheet.faults);
    require_none(faults.chain(&join.faults).cloned().collect())?;

    let person = |student| Person {
        id: join.id(student).into_owned(),
        name: join.name(student),
        ..Person::default()
    };
    let mut people = Vec::from_iter((0..join.len()).map(person));
    for (sheet, students) in sheets.iter().zip(&join.student_of) {
        let mut columns = Vec::from_iter(sheet.with_role(ColumnRole::Id));
        columns.extend(sheet.with_role(ColumnRole::Identifier));
        columns.retain(|&column| !sheet.may_number_rows(column));
        for (row, &student) in sheet.rows.iter().zip(students) {
            let person = &mut people[student];
            let logins = columns.iter().map(|&column| row.text(column).to_owned());
            person.logins.extend(logins);
            if let Some((_, cell)) = row.filled().find(|(_, cell)| is_participant(cell)) {
                person.participant = participant_number(cell).to_owned();
            }
        }
    }
    Ok(people)
}

/// Whether a cell is like Moodle's `Participant 123` or `Participante123`.
pub fn is_participant(cell: &str) -> bool {
    let word = &cell[..cell.len() - participant_number(cell).len()];
    matches!(&*folded(word), "participant" | "participante")
}

/// The number that a cell such as `Participant 123` ends in, which may be empty.
pub fn participant_number(cell: &str) -> &str {
    let word = cell.trim_end_matches(|last: char| last.is_ascii_digit());
    &cell[word.len()..]
}

/// Decides who in `roster` each of the `identities` of one download is.
pub fn identify(roster: &[Person], identities: &[&Identity]) -> Vec<Match> {
    let people = || roster.iter().enumerate();
    let logins = || people().flat_map(|(at, one)| one.logins.iter().map(move |own| (at, own)));
    let names = NameIndex::new(roster.iter().map(|person| &person.name));
    let participants = IdIndex::new(people().map(|(at, person)| (at, &person.participant)));
    let indexes = [
        IdIndex::new(people().map(|(at, person)| (at, &person.id))),
        IdIndex::new(logins()),
        // VPL writes `_` for a dot.
        IdIndex::new(logins().map(|(at, login)| (at, login.replace(['.', ','], "_")))),
    ];
    let download = IdIndex::new(identities.iter().map(|one| &one.id).enumerate());

    let clues = |identity: &&Identity| {
        let mut lookups = identity
            .ids()
            .flat_map(|id| indexes.iter().map(move |index| (index, id)));
        let by_id = lookups.find_map(|(index, id)| {
            let people = Vec::from_iter(index.find(id, &download));
            (!people.is_empty()).then_some(people)
        });
        let numbers = match &*identity.name {
            "" => &indexes[0],
            _ => &participants,
        };
        Clues {
            name: match by_id {
                Some(_) => PersonName::new(&identity.name),
                None => identity.name_in(&names),
            },
            by_id,
            by_number: numbers.find(&identity.number, &download).collect(),
        }
    };
    let clues = Vec::from_iter(identities.iter().map(clues));

    // Where the roster is this assignment's worksheet, a row with another number is somebody
    // else's. One person who has both the name and the number shows that it is.
    let agrees = |position: usize, person: usize| {
        let (identity, own) = (identities[position], &roster[person].participant);
        let parts = [&identity.name, &identity.number, own];
        (!parts.contains(&&String::new())).then(|| identity.number == *own)
    };
    let matches = assign(&names, &clues, |_, _| true);
    let shows_it = |(position, found): (usize, &Match)| {
        let mut people = found.candidates().iter();
        people.any(|&person| agrees(position, person) == Some(true))
    };
    if !matches.iter().enumerate().any(shows_it) {
        return matches;
    }
    assign(&names, &clues, |at, person| {
        agrees(at, person) != Some(false)
    })
}
