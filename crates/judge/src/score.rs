//! From the tests that a program passed to its points, as the spec's `[score]` says.

use std::collections::{BTreeMap, BTreeSet};

use engine::input::validate;
use engine::spec::Group;
use support::digest::digest;
use support::error::{ErrorKind, Result};
use support::files;
use support::lang::Lang;
use support::number::Number;

use super::answers::Judge;
use super::error::JudgeError;
use super::examination::{Examination, Outcome};
use super::observer::{Observer, Warning};
use super::search::AnswerKinds;
use super::suite::Suite;
use super::test::{Test, TestName};

/// With no more different answers than these, each is a kind of its own.
const FEW_ANSWERS: usize = 8;
const PLACES: u32 = 2;

/// What each test of one suite counts towards.
pub struct Scheme {
    pub points: Number,
    /// The weight that is worth all the points. Each group that fails takes its own off.
    pub total_weight: Number,
    pub groups: Vec<TestGroup>,
}

pub struct TestGroup {
    pub name: GroupName,
    pub weight: Number,
    /// Their positions in the suite, in order, with those of any groups that it needs.
    pub tests: Vec<usize>,
    /// Whether printing one answer, whatever the input, would win it and no other test.
    pub yields_to_constant: bool,
}

/// What students are told that a group is called.
#[derive(Clone)]
pub enum GroupName {
    Given(String),
    /// The place in `[score]` of a group of hidden golden cases, whose name could give them away.
    Hidden(usize),
    /// A kind of answer, counted from 1.
    Kind(usize),
}

impl GroupName {
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Given(name) => name.clone(),
            Self::Hidden(number) => lang.hidden_group(number),
            Self::Kind(number) => lang.kind_of_answer(number),
        }
    }
}

pub struct Score {
    /// Rounded down, so that only a program that wins every group has them all.
    pub points: Number,
    pub maximum: Number,
    /// Each group, and whether it was won.
    pub groups: Vec<(GroupName, bool)>,
}

impl Score {
    /// Without a `scheme`, each test is a point.
    pub fn of(examination: &Examination, scheme: Option<&Scheme>) -> Self {
        match scheme {
            Some(scheme) => scheme.score(examination),
            None => Self {
                points: Number::int(examination.passed() as i64),
                maximum: Number::int(examination.tests() as i64),
                groups: Vec::new(),
            },
        }
    }

    /// The same share of another `maximum`.
    pub fn scaled_to(&self, maximum: &Number) -> Number {
        if self.points == self.maximum {
            return shortest(maximum.clone());
        }
        let share = self.points.divide(&self.maximum).unwrap_or(Number::ZERO);
        shortest((maximum * &share).floor(PLACES))
    }
}

impl Scheme {
    /// `None` if the spec has no `[score]`.
    pub fn new(
        judge: &Judge<'_>,
        suite: &Suite,
        observer: &mut impl Observer,
    ) -> Result<Option<Self>, JudgeError> {
        let Some(scoring) = &judge.spec.manifest().scoring else {
            return Ok(None);
        };
        let mut groups: Vec<TestGroup> = Vec::new();
        let names: Vec<Vec<String>> = suite.tests.iter().map(names_of).collect();
        for (group, number) in scoring.groups.iter().zip(1..) {
            let mut own = given(group, number, &suite.tests, &names)?;
            own.tests
                .extend(group.needs.iter().flat_map(|&needed| &groups[needed].tests));
            own.tests.sort_unstable();
            own.tests.dedup();
            groups.push(own);
        }
        if groups.is_empty() {
            groups = by_kind(judge, &suite.tests)?;
        }
        let counted: BTreeSet<&usize> = groups.iter().flat_map(|group| &group.tests).collect();
        let is_unscored =
            |(position, test): &(usize, &Test)| !counted.contains(position) && !test.is_sample();
        let unscored = suite.tests.iter().enumerate().filter(is_unscored).count();
        if unscored > 0 {
            observer.warn(Warning::UnscoredTests(unscored));
        }
        let sum = groups.iter().map(|group| &group.weight).sum();
        Ok(Some(Self {
            points: scoring.points.clone(),
            total_weight: scoring.total_weight.clone().unwrap_or(sum),
            groups,
        }))
    }

    pub fn score(&self, examination: &Examination) -> Score {
        let mut left = self.total_weight.clone();
        let mut groups = Vec::new();
        for group in &self.groups {
            let passes_all = group
                .tests
                .iter()
                .all(|&test| examination.results[test].is_passed());
            let is_constant = group.yields_to_constant && examination.passed() == group.tests.len();
            let is_won = passes_all && !is_constant;
            if !is_won {
                left = &left - &group.weight;
            }
            groups.push((group.name.clone(), is_won));
        }
        if left.is_negative() || matches!(examination.outcome, Outcome::NotBuilt(_)) {
            left = Number::ZERO;
        }
        let share = left.divide(&self.total_weight).unwrap_or(Number::ZERO);
        let is_full = left == self.total_weight;
        Score {
            points: if is_full {
                self.points.clone()
            } else {
                shortest((&self.points * &share).floor(PLACES))
            },
            maximum: self.points.clone(),
            groups,
        }
    }
}

/// With no needless zeros after the point.
fn shortest(number: Number) -> Number {
    let places = number.places().unwrap_or(PLACES);
    Number::parse(&number.with_places(places)).unwrap_or(number)
}

/// The group with this `number`, among `tests` that go by these `names`.
fn given(
    group: &Group,
    number: usize,
    tests: &[Test],
    names: &[Vec<String>],
) -> Result<TestGroup, JudgeError> {
    let mut members = Vec::new();
    for (position, test) in tests.iter().enumerate() {
        if is_named(group, &names[position]) && meets_condition(group, test)? {
            members.push(position);
        }
    }
    if members.is_empty() {
        return Err(JudgeError::EmptyGroup {
            name: group.name.clone(),
        });
    }
    let is_hidden = group.cases.is_some()
        && !group.shows_name
        && members.iter().any(|&member| !tests[member].is_sample());
    Ok(TestGroup {
        name: if is_hidden {
            GroupName::Hidden(number)
        } else {
            GroupName::Given(group.name.clone())
        },
        weight: group.weight.clone(),
        tests: members,
        yields_to_constant: false,
    })
}

/// A golden case goes by its path from `data/`, with or without `.in`, and by each of its folders.
fn names_of(test: &Test) -> Vec<String> {
    let TestName::File(path) = &test.name else {
        return Vec::new();
    };
    let path = path.strip_prefix("data").unwrap_or(path);
    let stem = path.with_extension("");
    let names = path.ancestors().chain([&*stem]);
    names
        .map(|name| name.to_string_lossy().into_owned())
        .collect()
}

fn is_named(group: &Group, names: &[String]) -> bool {
    let Some(patterns) = &group.cases else {
        return true;
    };
    patterns.iter().any(|pattern| {
        let pattern = pattern.strip_prefix("data/").unwrap_or(pattern);
        names
            .iter()
            .any(|name| fits(pattern.trim_end_matches('/'), name))
    })
}

/// A `*` in the `pattern` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = name
        .strip_prefix(start)
        .and_then(|name| name.strip_suffix(end));
    between.is_some_and(|between| {
        let mut parts = middle.split('*');
        parts
            .try_fold(between, |rest, part| Some(rest.split_once(part)?.1))
            .is_some()
    })
}

fn meets_condition(group: &Group, test: &Test) -> Result<bool> {
    let Some(format) = &group.condition else {
        return Ok(true);
    };
    match validate::strictly(format, &mut files::open(&test.input)?) {
        Err(error) if error.kind() == ErrorKind::InvalidInput => Ok(false),
        outcome => outcome.map(|()| true),
    }
}

fn by_kind(judge: &Judge<'_>, tests: &[Test]) -> Result<Vec<TestGroup>> {
    // What an interactor is given says nothing of the kind of test.
    let answer = |position: usize| {
        if judge.is_interactive() {
            &[]
        } else {
            &tests[position].expected.output[..]
        }
    };
    let answers: BTreeSet<&[u8]> = (0..tests.len()).map(answer).collect();
    let kinds = AnswerKinds::of(judge.spec)?;
    let mut members: BTreeMap<u64, Vec<usize>> = BTreeMap::new();
    for position in 0..tests.len() {
        let output = answer(position);
        let kind = if answers.len() <= FEW_ANSWERS {
            digest(output)
        } else {
            kinds.kind(output)
        };
        members.entry(kind).or_default().push(position);
    }
    let mut members: Vec<Vec<usize>> = members.into_values().collect();
    members.sort();
    let group = |(number, tests): (usize, Vec<usize>)| TestGroup {
        name: GroupName::Kind(number),
        weight: Number::int(1),
        yields_to_constant: answers.len() > 1
            && tests.iter().all(|&test| answer(test) == answer(tests[0])),
        tests,
    };
    Ok((1..).zip(members).map(group).collect())
}
