//! From the tests that a program passed to its points, as the spec's `[score]` says.

use std::collections::{BTreeMap, BTreeSet};

use engine::input::validate;
use engine::spec::Group;
use globset::{GlobBuilder, GlobSet};
use support::diagnostic::Diagnostic;
use support::digest::digest;
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::lang::Lang;
use support::number::Number;
use support::text::{counted, quote};

use crate::problem::Problem;
use crate::search::AnswerKinds;
use crate::suite::{Suite, Test, TestName};
use crate::verdict::TestResult;

/// Each answer is a kind of its own if there are no more different ones than these.
const FEW_ANSWERS: usize = 8;
const PLACES: u32 = 2;

/// What each test of one suite counts towards.
#[derive(Clone)]
pub struct Scheme {
    pub points: Number,
    /// The weight that is worth all the points. Each group that fails takes its own off.
    pub total_weight: Number,
    pub groups: Vec<TestGroup>,
}

/// Tests that earn their weight only if all are passed.
#[derive(Clone)]
pub struct TestGroup {
    pub name: GroupName,
    pub weight: Number,
    /// The tests' positions in the suite, in order, with those of any groups that it needs.
    pub tests: Vec<usize>,
    /// Whether printing one answer, whatever the input, would win it and no other test.
    pub yields_to_constant: bool,
}

/// What students are told that a group is called.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum GroupName {
    /// The name that `[score]` gives it.
    Given(String),
    /// The place in `[score]` of a group of hidden golden cases, whose name could give them away.
    Hidden(usize),
    /// A kind of answer, counted from 1.
    Kind(usize),
}

impl GroupName {
    /// Words the name for a student.
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Given(name) => name.clone(),
            Self::Hidden(number) => lang.hidden_group(number),
            Self::Kind(number) => lang.kind_of_answer(number),
        }
    }
}

/// The points that a program earned. Each figure is exact, and has `Display` and `to_f64`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Score {
    /// The points, rounded down so that only a program that wins every group has them all.
    pub points: Number,
    /// The points of a right program.
    pub maximum: Number,
    /// Each group of `[score]`, and whether it was won. With no `[score]` there are none.
    pub groups: Vec<(GroupName, bool)>,
}

impl Score {
    /// Without a `scheme`, each test is a point.
    pub(crate) fn of(results: &[TestResult], scheme: Option<&Scheme>) -> Self {
        let passed = results.iter().filter(|result| result.is_passed()).count();
        match scheme {
            Some(scheme) => scheme.score(results, passed),
            None => Self {
                points: Number::int(passed as i64),
                maximum: Number::int(results.len() as i64),
                groups: Vec::new(),
            },
        }
    }

    /// Returns the points as the same share of another `maximum`.
    pub fn scaled_to(&self, maximum: &Number) -> Number {
        if self.points == self.maximum {
            return shortest(maximum.clone());
        }
        let share = self.points.divide(&self.maximum).unwrap_or(Number::ZERO);
        shortest((maximum * &share).floor(PLACES))
    }
}

impl Scheme {
    /// Works out the scheme of a `suite`, unless the spec has no `[score]`.
    pub(crate) fn new(problem: &Problem, suite: &Suite) -> Result<Option<Self>> {
        let Some(scoring) = &problem.spec.manifest().scoring else {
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
            groups = by_kind(problem, &suite.tests)?;
        }
        let scored: BTreeSet<&usize> = groups.iter().flat_map(|group| &group.tests).collect();
        let is_unscored =
            |(position, test): &(usize, &Test)| !scored.contains(position) && !test.is_sample();
        let unscored = suite.tests.iter().enumerate().filter(is_unscored).count();
        if unscored > 0 {
            let tests = counted(unscored, "test");
            let message = format!(
                "the groups of `[score]` leave out {tests}, so a program can fail there and lose nothing"
            );
            let advice = "a group with no `where` and no `cases` has every test";
            problem.warn(Diagnostic::warning(message).note(advice));
        }
        let sum = groups.iter().map(|group| &group.weight).sum();
        Ok(Some(Self {
            points: scoring.points.clone(),
            total_weight: scoring.total_weight.clone().unwrap_or(sum),
            groups,
        }))
    }

    fn score(&self, results: &[TestResult], passed: usize) -> Score {
        let mut left = self.total_weight.clone();
        let mut groups = Vec::new();
        for group in &self.groups {
            let passes_all = group.tests.iter().all(|&test| results[test].is_passed());
            let is_constant = group.yields_to_constant && passed == group.tests.len();
            let is_won = passes_all && !is_constant;
            if !is_won {
                left = &left - &group.weight;
            }
            groups.push((group.name.clone(), is_won));
        }
        if left.is_negative() || results.contains(&TestResult::NotBuilt) {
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

/// Drops the needless zeros after the point.
fn shortest(number: Number) -> Number {
    let places = number.places().unwrap_or(PLACES);
    Number::parse(&number.with_places(places)).unwrap_or(number)
}

/// The group with this `number`, among `tests` that go by these `names`.
fn given(group: &Group, number: usize, tests: &[Test], names: &[Vec<String>]) -> Result<TestGroup> {
    let fault = |message: String| Error::spec(Diagnostic::error(message));
    let cases = group.cases.as_deref().map(glob_set).transpose();
    let cases = cases.map_err(|cause| fault(format!("cannot use these `cases`: {cause}")))?;
    let mut members = Vec::new();
    for (position, test) in tests.iter().enumerate() {
        let is_named = |cases: &GlobSet| names[position].iter().any(|name| cases.is_match(name));
        if cases.as_ref().is_none_or(is_named) && meets_condition(group, test)? {
            members.push(position);
        }
    }
    if members.is_empty() {
        let name = quote(&group.name);
        return Err(
            fault(format!("no test is in the group {name} of `[score]`"))
                .note("add a golden case for it, or change its `where` or `cases`"),
        );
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

/// Compiles the `cases` of a group. A `*` stands for any text, and all else for itself.
fn glob_set(patterns: &[String]) -> Result<GlobSet, globset::Error> {
    let mut set = GlobSet::builder();
    for pattern in patterns {
        let pattern = pattern.strip_prefix("data/").unwrap_or(pattern);
        let literal = globset::escape(pattern.trim_end_matches('/'));
        let mut glob = literal.replace("[*]", "*");
        // Two stars together would mean any folders.
        while glob.contains("**") {
            glob = glob.replace("**", "*");
        }
        set.add(GlobBuilder::new(&glob).backslash_escape(false).build()?);
    }
    set.build()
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

fn by_kind(problem: &Problem, tests: &[Test]) -> Result<Vec<TestGroup>> {
    // What an interactor is given says nothing of the kind of test.
    let answer = |position: usize| {
        if problem.protocol.is_interactive() {
            &[]
        } else {
            &tests[position].expected.output[..]
        }
    };
    let answers: BTreeSet<&[u8]> = (0..tests.len()).map(answer).collect();
    let kinds = AnswerKinds::of(&problem.spec)?;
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
