//! From the tests that a program passed to its points, as the spec's `[score]` says.

use std::collections::{BTreeMap, BTreeSet};

use super::answers::Judge;
use super::error::JudgeError;
use super::examination::Examination;
use super::observer::{Observer, Warning};
use super::search::AnswerKinds;
use super::suite::Suite;
use super::test::{Test, TestName};
use crate::input::validate;
use crate::spec::Group;
use crate::support::digest::digest;
use crate::support::error::{ErrorKind, Result};
use crate::support::files;
use crate::support::lang::Lang;
use crate::support::number::Number;

/// With no more different answers than these, each is a kind of its own.
const FEW_ANSWERS: usize = 8;
const PLACES: u32 = 2;

/// What each test of one suite counts towards.
pub(crate) struct Scheme {
    pub points: Number,
    pub groups: Vec<TestGroup>,
}

pub(crate) struct TestGroup {
    pub name: GroupName,
    pub weight: Number,
    /// Positions in the suite.
    pub tests: Vec<usize>,
    /// Whether printing one answer, whatever the input, would win it and no other test.
    pub yields_to_constant: bool,
}

#[derive(Clone)]
pub(crate) enum GroupName {
    Given(String),
    /// A kind of answer, counted from 1.
    Kind(usize),
}

impl GroupName {
    pub(crate) fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Given(name) => name.clone(),
            Self::Kind(number) => lang.kind_of_answer(number),
        }
    }
}

pub(crate) struct Score {
    /// Rounded down, so that only a program that wins every group has them all.
    pub points: Number,
    pub maximum: Number,
    /// Each group, and whether it was won.
    pub groups: Vec<(GroupName, bool)>,
}

impl Score {
    /// Without a `scheme`, each test is a point.
    pub(crate) fn of(examination: &Examination, scheme: Option<&Scheme>) -> Self {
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
    pub(crate) fn scaled_to(&self, maximum: &Number) -> Number {
        if self.points == self.maximum {
            return shortest(maximum.clone());
        }
        let share = self.points.divide(&self.maximum).unwrap_or(Number::ZERO);
        shortest((maximum * &share).floor(PLACES))
    }
}

impl Scheme {
    /// `None` if the spec has no `[score]`.
    pub(crate) fn new(
        judge: &Judge<'_>,
        suite: &Suite,
        observer: &mut impl Observer,
    ) -> Result<Option<Self>, JudgeError> {
        let Some(scoring) = &judge.spec.manifest().scoring else {
            return Ok(None);
        };
        let mut groups = Vec::new();
        for group in &scoring.groups {
            groups.push(given(group, &suite.tests)?);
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
        Ok(Some(Self {
            points: scoring.points.clone(),
            groups,
        }))
    }

    pub(crate) fn score(&self, examination: &Examination) -> Score {
        let (mut won, mut total) = (Number::ZERO, Number::ZERO);
        let mut groups = Vec::new();
        for group in &self.groups {
            let passes_all = group
                .tests
                .iter()
                .all(|&test| examination.results[test].is_passed());
            let is_constant = group.yields_to_constant && examination.passed() == group.tests.len();
            let is_won = passes_all && !is_constant;
            if is_won {
                won = &won + &group.weight;
            }
            total = &total + &group.weight;
            groups.push((group.name.clone(), is_won));
        }
        let share = won.divide(&total).unwrap_or(Number::ZERO);
        let is_full = won == total;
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

fn given(group: &Group, tests: &[Test]) -> Result<TestGroup, JudgeError> {
    let mut members = Vec::new();
    for (position, test) in tests.iter().enumerate() {
        if is_named(group, test) && meets_condition(group, test)? {
            members.push(position);
        }
    }
    if members.is_empty() {
        return Err(JudgeError::EmptyGroup {
            name: group.name.clone(),
        });
    }
    Ok(TestGroup {
        name: GroupName::Given(group.name.clone()),
        weight: group.weight.clone(),
        tests: members,
        yields_to_constant: false,
    })
}

fn is_named(group: &Group, test: &Test) -> bool {
    let Some(pattern) = &group.cases else {
        return true;
    };
    let TestName::File(path) = &test.name else {
        return false;
    };
    let pattern = pattern
        .strip_prefix("data/")
        .unwrap_or(pattern)
        .trim_end_matches('/');
    let path = path.strip_prefix("data").unwrap_or(path);
    let stem = path.with_extension("");
    let mut names = path.ancestors().chain([&*stem]);
    names.any(|name| fits(pattern, &name.to_string_lossy()))
}

/// A `*` in the `pattern` stands for any text.
fn fits(pattern: &str, name: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else {
        return pattern == name;
    };
    let Some(name) = name.strip_prefix(start) else {
        return false;
    };
    (0..=name.len()).any(|skipped| name.get(skipped..).is_some_and(|end| fits(rest, end)))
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
