//! The programs of a class that fail alike.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::hash::Hash;
use std::ops::RangeInclusive;

use serde::Serialize;
use support::digest::digest;
use support::lang::Lang;

use crate::class::{ClassResults, Student};
use crate::examination::{Counterexample, Examination};
use crate::verdict::Verdict;

/// The name by which a teacher refers to a bug or a question, such as `bug-kxtmrq`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct BugId(String);

impl BugId {
    const PREFIX: &str = "bug-";
    /// With no digits, no spreadsheet takes an id for a number, and with no vowels it spells no word.
    const LETTERS: &[u8] = b"bcdfghjkmnpqrstvwxz";
    const LENGTH: usize = 7;

    /// The id of whatever has this `signature`.
    pub(crate) fn of(signature: impl Hash) -> Self {
        let (mut rest, base) = (digest(signature), Self::LETTERS.len() as u64);
        let mut id = Self::PREFIX.to_owned();
        for _ in 0..Self::LENGTH {
            id.push(Self::LETTERS[(rest % base) as usize].into());
            rest /= base;
        }
        Self(id)
    }

    /// Reads an id as a person may have typed it.
    pub fn parse(text: &str) -> Option<Self> {
        let id = text.trim().to_ascii_lowercase();
        let letters = id.strip_prefix(Self::PREFIX)?.as_bytes();
        let is_letter = |letter| Self::LETTERS.contains(letter);
        (letters.len() == Self::LENGTH && letters.iter().all(is_letter)).then_some(Self(id))
    }

    /// The id as it is written.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for BugId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&self.0)
    }
}

/// One mistake, and the students who made it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Bug<'a> {
    /// Its id, which does not depend on who else is in the class.
    pub id: BugId,
    /// The students, in the order of the class.
    pub members: Vec<&'a Student>,
    /// The examination that shows it, which is the one with the smallest counterexample.
    pub example: &'a Examination,
    /// The fewest and the most tests that a member fails.
    pub failed: RangeInclusive<usize>,
}

impl<'a> Bug<'a> {
    /// The verdict that every member has.
    pub fn verdict(&self) -> Verdict {
        self.example.verdict()
    }

    /// The smallest of the members' counterexamples. A compile error has none.
    pub fn counterexample(&self) -> Option<&'a Counterexample> {
        self.example.counterexample()
    }

    /// Says in one line what the members have in common.
    pub fn describe(&self, lang: Lang) -> String {
        let message = self.example.message(lang).unwrap_or_default();
        message.lines().next().unwrap_or_default().to_owned()
    }
}

impl ClassResults {
    /// The bugs of the programs that failed or did not compile, with the commonest first.
    pub fn bugs(&self) -> Vec<Bug<'_>> {
        let size = |own: &Examination| own.counterexample().map(|found| found.input.length);
        let mut bugs: BTreeMap<&BugId, Bug<'_>> = BTreeMap::new();
        for (student, examination) in self.examined() {
            let Some(id) = examination.bug_id() else {
                continue;
            };
            let failed = examination.tests() - examination.passed();
            let bug = bugs.entry(id).or_insert_with(|| Bug {
                id: id.clone(),
                members: Vec::new(),
                example: examination,
                failed: failed..=failed,
            });
            bug.members.push(student);
            bug.failed = failed.min(*bug.failed.start())..=failed.max(*bug.failed.end());
            if size(examination) < size(bug.example) {
                bug.example = examination;
            }
        }
        let mut bugs = Vec::from_iter(bugs.into_values());
        bugs.sort_by_key(|bug| (Reverse(bug.members.len()), bug.members[0].id.as_str()));
        bugs
    }
}
