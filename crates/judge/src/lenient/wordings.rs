//! The lines in which a program gives its answers, as patterns for a person to read.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use support::text::folded;

use super::cues::Cue;
use super::tokens::TokenKind;
use super::vocabulary::{Meaning, rows};
use super::{ParsedSample, Phrasing};
use crate::class::{ClassResults, Student};

/// The most wordings that are kept of one program, and the most characters of each.
const MAX_WORDINGS: usize = 24;
const MAX_CHARACTERS: usize = 160;
const ANY: &str = "…";

/// A way in which a program says one kind of answer.
///
/// In both texts, `[2]` is the answer's second value, and `[…]` is its values where they vary in
/// number. A `…` stands for any other value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Wording {
    /// What the solution prints.
    pub expected: String,
    /// The line that the program prints for it.
    pub said: String,
}

impl ClassResults {
    /// Each wording that `lenient` accepted, with the students who use it. They are sorted by what
    /// they stand for, and then the commonest comes first. Those that only put the solution's own phrase in a sentence come last.
    pub fn wordings(&self) -> Vec<(&Wording, Vec<&Student>)> {
        let mut users: BTreeMap<&Wording, Vec<&Student>> = BTreeMap::new();
        for (student, examination) in self.examined() {
            for wording in &examination.wordings {
                users.entry(wording).or_default().push(student);
            }
        }
        let mut wordings = Vec::from_iter(users);
        wordings.sort_by_cached_key(|(Wording { expected, said }, students)| {
            let is_literal = !expected.contains('[') && folded(said).contains(&folded(expected));
            (is_literal, expected.clone(), Reverse(students.len()))
        });
        wordings
    }
}

impl Phrasing {
    /// Lists the wordings of the `lessons` that are passed. No other can matter to a score.
    pub(super) fn list_wordings(&mut self, lessons: &[ParsedSample<'_>]) {
        let values = |lesson: &ParsedSample<'_>| {
            lesson.answers[0]
                .iter()
                .filter(|part| !part.meaning.is_phrase())
                .count()
        };
        let is_list =
            BTreeSet::from_iter(lessons.iter().map(values).filter(|&count| count > 0)).len() > 1;
        let mut lists = [BTreeSet::new(), BTreeSet::new()];
        for lesson in lessons
            .iter()
            .filter(|lesson| self.difference(lesson).is_none())
        {
            let (mut meant, mut count) = (HashMap::new(), 0);
            for said in self
                .said(&lesson.cues)
                .iter()
                .filter(|said| !said.is_optional)
            {
                count += usize::from(!said.meaning.is_phrase());
                let is_value = matches!(said.cue.meaning, Some(Meaning::Value(_)));
                let text = match said.meaning {
                    Meaning::Phrase(number) => self.vocabulary.phrases[*number].text.clone(),
                    Meaning::Value(value) if !is_value => value.to_string(),
                    Meaning::Value(_) if is_list => format!("[{ANY}]"),
                    Meaning::Value(_) => format!("[{count}]"),
                };
                meant.entry((said.cue.span.start, is_value)).or_insert(text);
            }
            let row_of = |cue: &Cue<'_>| lesson.output[cue.span.start].row;
            let doubted = lesson
                .cues
                .iter()
                .filter(|cue| self.doubted.contains(&cue.slot));
            let doubted = BTreeSet::from_iter(doubted.map(row_of));
            let mut lines = Vec::new();
            let mut start = 0;
            for row in rows(&lesson.output) {
                let (mut expected, mut said) = (Vec::new(), String::new());
                for (at, token) in (start..).zip(row) {
                    let value = meant.get(&(at, true));
                    expected.extend(
                        meant
                            .get(&(at, false))
                            .into_iter()
                            .chain(value)
                            .map(String::as_str),
                    );
                    let is_own = self.own_words.contains(&*token.plain)
                        || !self.vocabulary.may_be_value(token);
                    let other = if is_own || token.kind == TokenKind::Symbol {
                        token.text
                    } else {
                        ANY
                    };
                    let text = value.map_or(other, String::as_str);
                    // A list is shown as one item.
                    let shorter = said.trim_end_matches([' ', ',', ';']);
                    if text.contains(ANY) && shorter.ends_with(text) {
                        said.truncate(shorter.len() - text.len());
                    }
                    said += text;
                    said += if token.gap.is_empty() { "" } else { " " };
                }
                start += row.len();
                expected.dedup();
                let is_doubted = doubted.contains(&row[0].row);
                if is_doubted || !expected.is_empty() {
                    lines.push((is_doubted, expected.join(" "), said.trim_end().to_owned()));
                }
            }
            let omission = self.omission(lesson);
            if omission.is_some() || lines.iter().any(|(_, expected, _)| expected.is_empty()) {
                // No one line shows what is lacking or extra.
                lines.dedup();
                let label = omission.map(|part| {
                    if part.meaning.is_phrase() {
                        part.text
                    } else {
                        ANY
                    }
                });
                let expected = lines
                    .iter()
                    .map(|(_, expected, _)| expected.as_str())
                    .filter(|text| !text.is_empty());
                let said =
                    Vec::from_iter(lines.iter().map(|(_, _, said)| said.as_str())).join(" ⏎ ");
                lines = vec![(
                    true,
                    Vec::from_iter(label.into_iter().chain(expected)).join(" "),
                    said,
                )];
            }
            for (is_doubted, expected, said) in lines {
                if is_doubted
                    || (said.chars().any(char::is_alphabetic)
                        && !said.eq_ignore_ascii_case(&expected))
                {
                    let [expected, said] =
                        [expected, said].map(|text| text.chars().take(MAX_CHARACTERS).collect());
                    lists[usize::from(is_doubted)].insert(Wording { expected, said });
                }
            }
        }
        [self.wordings, self.unsettled] =
            lists.map(|list| list.into_iter().take(MAX_WORDINGS).collect());
    }
}
