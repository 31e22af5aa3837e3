//! The groups that a teacher writes under `[score]`. Each earns its weight only if all its tests pass.

use std::collections::BTreeSet;

use engine::input::validate;
use engine::spec::Group;
use globset::{GlobBuilder, GlobSet};
use serde::{Deserialize, Serialize};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::files;
use support::lang::Lang;
use support::number::Number;
use support::text::{counted, quote};

use super::{Score, share_of};
use crate::problem::Problem;
use crate::suite::{Test, TestName};
use crate::verdict::TestResult;

/// The groups of one suite.
#[derive(Clone)]
pub struct Groups {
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
}

/// What students are told that a group is called.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GroupName {
    /// The name that `[score]` gives it.
    Given(String),
    /// The place in `[score]` of a group of hidden golden cases, whose name could give them away.
    Hidden(usize),
}

impl GroupName {
    /// Words the name for a student.
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Given(name) => name.clone(),
            Self::Hidden(number) => lang.hidden_group(number),
        }
    }
}

impl Groups {
    pub(super) fn new(
        problem: &Problem,
        written: &[Group],
        total_weight: Option<Number>,
        tests: &[Test],
    ) -> Result<Self> {
        let mut groups: Vec<TestGroup> = Vec::new();
        let names: Vec<Vec<String>> = tests.iter().map(names_of).collect();
        for (group, number) in written.iter().zip(1..) {
            let mut own = given(group, number, tests, &names)?;
            own.tests
                .extend(group.needs.iter().flat_map(|&needed| &groups[needed].tests));
            own.tests.sort_unstable();
            own.tests.dedup();
            groups.push(own);
        }
        let scored: BTreeSet<&usize> = groups.iter().flat_map(|group| &group.tests).collect();
        let is_unscored =
            |(position, test): &(usize, &Test)| !scored.contains(position) && !test.is_sample();
        let unscored = tests.iter().enumerate().filter(is_unscored).count();
        if unscored > 0 {
            let tests = counted(unscored, "test");
            let message = format!(
                "the groups of `[score]` leave out {tests}, so a program can fail there and lose nothing"
            );
            let advice = "a group with no `where` and no `cases` has every test";
            problem.warn(Diagnostic::warning(message).note(advice));
        }
        let sum = groups.iter().map(|group| &group.weight).sum();
        Ok(Self {
            total_weight: total_weight.unwrap_or(sum),
            groups,
        })
    }

    pub(super) fn score(&self, maximum: &Number, results: &[TestResult]) -> Score {
        let mut left = self.total_weight.clone();
        let mut groups = Vec::new();
        for group in &self.groups {
            let is_won = group.tests.iter().all(|&test| results[test].is_passed());
            if !is_won {
                left = &left - &group.weight;
            }
            groups.push((group.name.clone(), is_won));
        }
        if left.is_negative() || results.contains(&TestResult::NotBuilt) {
            left = Number::ZERO;
        }
        Score {
            groups,
            ..Score::plain(
                share_of(maximum, &left, &self.total_weight),
                maximum.clone(),
            )
        }
    }

    /// The tests of the groups in which no test `has_failed`.
    pub(super) fn still_open(&self, has_failed: impl Fn(usize) -> bool) -> BTreeSet<usize> {
        let groups = self.groups.iter();
        let open = groups.filter(|group| !group.tests.iter().any(|&test| has_failed(test)));
        open.flat_map(|group| &group.tests).copied().collect()
    }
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
