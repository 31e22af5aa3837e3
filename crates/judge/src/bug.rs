//! The programs of a class that fail alike.
//!
//! A teacher sets one score for a bug, so its members must have made one mistake. Its id is a digest
//! of a program's own failure, with nothing of the program's manner or of the rest of the class:
//!
//! | Failure | What its members share |
//! | --- | --- |
//! | No file for the exercise | Only that |
//! | A compile error | The cause of the first error |
//! | Broken rules of `[code]` | Those rules, and whether it passes every test |
//! | An input or an answer in the wrong place | That place |
//! | An exception | Its type and the gist of its message, and whether it comes on most tests |
//! | Luck | The sort of memory, and the counterexample |
//! | A limit | The limit, and how early in the suite it is first broken |
//! | Anything else | The counterexample and the gist of the answer |
//!
//! A program that is wrong everywhere shrinks to the same trivial input as one that is wrong only
//! there. So on such an input, those that fail broadly are kept apart. Where the answers are a choice
//! among a few, unrelated mistakes give the same wrong one, so that is done on any input. Breadth is then
//! measured against what a constant answer fails, since even a guess passes many of the tests.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::Hash;
use std::ops::RangeInclusive;

use run::luck::Luck;
use serde::{Deserialize, Serialize};
use support::digest::digest;
use support::lang::Lang;

use crate::class::{ClassResults, Student};
use crate::examination::{Counterexample, Examination};
use crate::score::Tally;
use crate::suite::{Test, TestName};
use crate::verdict::{Difference, TestResult, Verdict};
use crate::why::{breach, generalised};

support::phrases! {
    trait BugPhrases;
    bug_of_prompts() =>
        "the answers are right, but come with prompts",
        "as respostas estão certas, mas vêm com mensagens que pedem a entrada";
    bug_of_right_answers(rules) =>
        "{rules}; the answers are right", "{rules}; as respostas estão certas";
    bug_of_wrong_answers(rules) =>
        "{rules}; some tests fail too", "{rules}; além disso, há testes que falham";
    bug_of_wording() =>
        "the answers are right, but are not written as asked",
        "as respostas estão certas, mas não estão escritas como foi pedido";
}

/// The name by which a teacher refers to a bug or a question, such as `bug-kxtmrq`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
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
    /// The verdict that every member has. Of those whose file is missing, it is the example's.
    pub fn verdict(&self) -> Verdict {
        self.example.verdict()
    }

    /// The smallest of the members' counterexamples. A compile error, a broken rule and a missing file
    /// have none.
    pub fn counterexample(&self) -> Option<&'a Counterexample> {
        let found = self.example.counterexample();
        found.filter(|_| !self.example.is_missing())
    }

    /// Says in one line what the members have in common.
    pub fn describe(&self, lang: Lang) -> String {
        let example = self.example;
        if !example.breaches().is_empty() && !example.is_missing() {
            let rules = example
                .breaches()
                .iter()
                .map(|own| breach::rule_of(lang, own));
            let rules = Vec::from_iter(rules).join("; ");
            return match example.passed() == example.tests() {
                true => lang.bug_of_right_answers(rules),
                false => lang.bug_of_wrong_answers(rules),
            };
        }
        let Some(found) = self.counterexample() else {
            let rejection = example.rejection().filter(|_| !example.is_missing());
            let cause = rejection.map(|rejection| rejection.cause(lang));
            return cause.or_else(|| example.reason(lang)).unwrap_or_default();
        };
        match &found.exception {
            _ if found.misplaced.is_some() => found.describe(lang),
            _ if example.passes_without_prompts => lang.bug_of_prompts(),
            _ if example.passes_leniently => lang.bug_of_wording(),
            Some(exception) => exception.describe_at(lang, None),
            None => (found.describe_luck(lang)).unwrap_or_else(|| found.difference.describe(lang)),
        }
    }
}

/// The id of the bug that an `examination` on these `tests` shows, unless it was accepted.
pub(crate) fn id_of(examination: &Examination, tests: &[Test]) -> Option<BugId> {
    let verdict = examination.verdict().name();
    if let breaches @ [_, ..] = examination.breaches() {
        let rules = BTreeSet::from_iter(breaches.iter().map(|own| own.rule.written()));
        let is_right = examination.passed() == examination.tests();
        return Some(BugId::of((verdict, rules, is_right)));
    }
    let Some(found) = examination.counterexample() else {
        let cause = match examination.rejection() {
            Some(rejection) => rejection.kind(),
            None => generalised(&examination.reason(Lang::En)?),
        };
        return Some(BugId::of((verdict, cause)));
    };
    // What a hunt adds depends on the class.
    let own_tests = tests
        .iter()
        .take_while(|test| !matches!(test.name, TestName::Hunted(_)));
    let results = &examination.results[..own_tests.clone().count()];
    let answers = Tally::of(own_tests.map(|test| &test.expected.output[..]));
    let is_broad = if answers.is_choice() {
        fails_much_of(results, answers.others)
    } else {
        fails_broadly(results)
    };
    let input = (
        found.input.bytes(),
        found.lacked_final_newline,
        (found.is_trivial || answers.is_choice()) && is_broad,
    );
    if let Some(misplaced) = &found.misplaced {
        return Some(BugId::of((verdict, misplaced)));
    }
    Some(match (&found.exception, &found.luck, &found.difference) {
        _ if examination.passes_without_prompts => BugId::of("prompts"),
        _ if examination.passes_leniently => BugId::of("wording"),
        (Some(exception), ..) => BugId::of((verdict, exception.kind(), is_broad)),
        (_, Some(luck), _) => BugId::of(("luck", *luck == Luck::OutOfBounds, input)),
        _ if examination.verdict().is_past_limit() => {
            let passed_first = results.iter().take_while(|own| own.is_passed()).count();
            BugId::of((verdict, passed_first == 0, 2 * passed_first < results.len()))
        }
        (.., Difference::Call(call)) if call.is_habit() => BugId::of((verdict, found.gist)),
        (.., Difference::Ending { ending, .. }) => BugId::of((format!("{ending:?}"), input)),
        _ => BugId::of((verdict, input, found.gist)),
    })
}

/// Whether a program with these `results` fails ordinary inputs, and not only some corner.
pub(crate) fn fails_broadly(results: &[TestResult]) -> bool {
    fails_much_of(results, results.len())
}

/// Whether the failures among the `results` come to over two fifths of so `many`.
fn fails_much_of(results: &[TestResult], many: usize) -> bool {
    let failed = results.iter().filter(|result| !result.is_passed()).count();
    5 * failed > 2 * many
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
