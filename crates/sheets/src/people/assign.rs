//! The one step that decides whose a row or a submission is, and the index of ids that feeds it.
//!
//! A wrong match gives one student another's grade, so whatever is not sure is a question:
//!
//! 1. An id, a login or an address decides, unless the name beside it is somebody else's.
//! 2. Otherwise the name decides, if only one person has it. A platform's number tells namesakes
//!    apart, and bears out a name that is only close.
//! 3. Nobody is given two rows or submissions. If two claim one person, neither is sure.

use std::collections::{HashMap, HashSet};

use super::name::{NameIndex, NameLikeness, PersonName};
use crate::sheet::id_key;

/// Whose a row or a submission is. People are given by their positions in the roster.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Match {
    Sure(usize),
    Nobody,
    Several(Vec<usize>),
    /// It has this person's id, and a name that is not theirs.
    OtherName(usize),
    /// It is one of several `claims` to one `person`.
    Contested {
        person: usize,
        claims: usize,
    },
}

impl Match {
    /// The person, if there is no doubt.
    pub fn sure(&self) -> Option<usize> {
        match *self {
            Self::Sure(person) => Some(person),
            _ => None,
        }
    }

    /// Everyone whom it may be.
    pub fn candidates(&self) -> &[usize] {
        match self {
            Self::Nobody => &[],
            Self::Several(people) => people,
            Self::Sure(person) | Self::OtherName(person) | Self::Contested { person, .. } => {
                std::slice::from_ref(person)
            }
        }
    }
}

/// What a row or a submission shows of whose it is.
#[derive(Default)]
pub(super) struct Clues {
    pub name: PersonName,
    /// The people who have its ids, or `None` if it has no id of a kind that the roster has.
    pub by_id: Option<Vec<usize>>,
    /// The people who have its number on some platform, which another platform may give to others.
    pub by_number: Vec<usize>,
}

/// Decides whom of the `roster` each set of clues means. A claim that `is_possible` denies, given
/// the position of the clues and the person, is dropped.
pub(super) fn assign(
    roster: &NameIndex,
    all: &[Clues],
    is_possible: impl Fn(usize, usize) -> bool,
) -> Vec<Match> {
    let spelled_out = |clues: &Clues| {
        let mut people = roster.find(&clues.name);
        people.retain(|&person| {
            let own = &roster.names[person];
            own.has_particle() && clues.name.likeness(own) == NameLikeness::Exact
        });
        people
    };
    let by_name_alone = all.iter().filter(|clues| clues.by_id.is_none());
    let in_full: HashSet<usize> = by_name_alone.flat_map(spelled_out).collect();
    let decide = |(position, clues): (usize, &Clues)| {
        let mut people = match &clues.by_id {
            Some(people) => people.clone(),
            None => by_name(roster, clues, &in_full),
        };
        people.retain(|&person| is_possible(position, person));
        match people[..] {
            [] => Match::Nobody,
            [person] if is_anothers(roster, &clues.name, person) => Match::OtherName(person),
            [person] => Match::Sure(person),
            _ => Match::Several(people),
        }
    };
    let mut matches = Vec::from_iter(all.iter().enumerate().map(decide));

    let mut counts = vec![0; roster.names.len()];
    for person in matches.iter().filter_map(Match::sure) {
        counts[person] += 1;
    }
    for found in &mut matches {
        if let Some(person) = found.sure().filter(|&person| counts[person] > 1) {
            let claims = counts[person];
            *found = Match::Contested { person, claims };
        }
    }
    matches
}

/// The people whom a name and a number may mean. The list that is being matched has the names of
/// those `in_full` with their particles.
fn by_name(roster: &NameIndex, clues: &Clues, in_full: &HashSet<usize>) -> Vec<usize> {
    let likeness = |person: usize| clues.name.likeness(&roster.names[person]);
    let people = roster.find(&clues.name);
    // A number alone is not enough, since a group's may be some participant's too.
    let is_borne_out = |person: &usize| match &people[..] {
        [] => likeness(*person) >= NameLikeness::Close,
        namesakes => namesakes.contains(person),
    };
    let numbered = Vec::from_iter(clues.by_number.iter().copied().filter(is_borne_out));
    if !numbered.is_empty() {
        return numbered;
    }
    // `Rui da Paz` is not Rui Paz. But `Rui Paz` may be Rui da Paz, unless he is in the list too.
    let is_exact = |person: &usize| likeness(*person) == NameLikeness::Exact;
    let (exact, others): (Vec<usize>, Vec<usize>) = people.iter().copied().partition(is_exact);
    let is_listed = |person: &usize| in_full.contains(person);
    match exact.first() {
        Some(person) if is_listed(person) || others.iter().all(is_listed) => exact,
        _ => people,
    }
}

/// Whether `name` speaks against `person`. A slip does not spell a classmate's name.
fn is_anothers(roster: &NameIndex, name: &PersonName, person: usize) -> bool {
    let own = &roster.names[person];
    match name.likeness(own) {
        NameLikeness::Different => true,
        NameLikeness::Close => !own.is_empty() && !roster.find(name).is_empty(),
        NameLikeness::Same => {
            let is_exact =
                |&other: &usize| name.likeness(&roster.names[other]) == NameLikeness::Exact;
            roster.find(name).iter().any(is_exact)
        }
        NameLikeness::Exact => false,
    }
}

/// The ids, logins or addresses of a list of people, which can be looked up.
///
/// Case does not matter. Nor do leading zeros, which a spreadsheet drops. The login `ana` is
/// `ana@example.org` if most of the list's addresses have that domain, which is then the school's.
pub(super) struct IdIndex {
    domain: Option<String>,
    /// The people who have each key, and whether it is only the front of their address.
    owners: HashMap<String, Vec<(usize, bool)>>,
}

impl IdIndex {
    /// Indexes pairs of a person and one of their ids. Each person's must come together.
    pub(super) fn new(ids: impl Iterator<Item = (usize, impl AsRef<str>)>) -> Self {
        let ids = Vec::from_iter(ids.map(|(person, id)| (person, id_key(id.as_ref()))));
        let mut domains = Vec::from_iter(ids.iter().filter_map(|(_, id)| id.split_once('@')));
        domains.sort_unstable_by_key(|&(_, domain)| domain);
        let mut runs = domains.chunk_by(|a, b| a.1 == b.1);
        let usual = runs.find(|run| 2 * run.len() > domains.len());
        let mut index = Self {
            domain: usual.map(|run| run[0].1.to_owned()),
            owners: HashMap::with_capacity(ids.len()),
        };
        for (person, whole) in ids {
            let short = index.short(&whole);
            let is_front = whole.contains('@') && short != whole;
            for (key, is_front) in [(whole, false), (short, is_front)] {
                if key.contains(char::is_alphanumeric) {
                    let owners = index.owners.entry(key).or_default();
                    match owners.last_mut() {
                        Some(last) if last.0 == person => last.1 &= is_front,
                        _ => owners.push((person, is_front)),
                    }
                }
            }
        }
        index
    }

    /// The people who have `id`, which is one of those in the index `source`.
    pub(super) fn find(&self, id: &str, source: &Self) -> impl Iterator<Item = usize> + use<'_> {
        let whole = id_key(id);
        let owners = self.owners.get(&whole);
        let owners = owners.or_else(|| self.owners.get(&source.short(&whole)));
        // Two addresses that differ are two people's, however they begin.
        let is_address = whole.contains('@');
        let owners = owners.into_iter().flatten();
        owners.filter_map(move |&(person, is_front)| (!(is_address && is_front)).then_some(person))
    }

    /// The one person who has `id`. An id that several share tells nothing.
    pub(super) fn find_only(&self, id: &str, source: &Self) -> Option<usize> {
        let mut people = self.find(id, source);
        people.next().xor(people.next())
    }

    fn short(&self, key: &str) -> String {
        match key.split_once('@') {
            Some((user, domain)) if Some(domain) == self.domain.as_deref() => without_zeros(user),
            _ => without_zeros(key),
        }
    }
}

/// An id of digits, less its leading zeros and its punctuation: `007`, `0.07` and `7.0` are `7`.
/// Any other id stays as it is.
pub(super) fn without_zeros(id: &str) -> String {
    if !id.chars().all(|sign| "0123456789.-".contains(sign)) {
        return id.to_owned();
    }
    let digits = id.strip_suffix(".0").unwrap_or(id).replace(['.', '-'], "");
    digits.trim_start_matches('0').to_owned()
}
