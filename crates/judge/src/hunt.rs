//! `--hunt`: searches on against the programs that passed, and makes tests of what breaks them.

use std::path::PathBuf;

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::interrupt;

use super::answers::Judge;
use super::class::{ClassResults, Student, examine_class};
use super::observer::Observer;
use super::search::{Generation, search};
use super::suite::Suite;
use super::test::TestName;
use super::verdict::Verdict;

/// How many times the suite's tests each program that passed is given.
const MORE_TESTS: u64 = 5;
const LEAST_TESTS: u64 = 1000;

/// What came of a hunt.
pub struct Hunt {
    /// How many programs had passed.
    pub targets: usize,
    /// How many tests were added.
    pub tests: usize,
    pub is_finished: bool,
}

/// Adds to the `suite` an input that breaks each program of the `class` that passed it, where one is
/// found, and then examines everyone again.
pub fn hunt(
    judge: &Judge<'_>,
    suite: &mut Suite,
    class: &mut ClassResults,
    paths: &[PathBuf],
    generation: Generation,
    observer: &mut impl Observer,
) -> Result<Hunt> {
    if judge.has_unknown_answers() {
        let message =
            "a golden case has several right answers, so `--hunt` would fail right programs";
        let advice =
            "a new test would accept only the solution's answer; a `checker` can accept them all";
        return Err(Error::usage(Diagnostic::error(message).note(advice)));
    }
    let passed = class
        .students
        .iter()
        .filter(|result| result.verdict() == Some(Verdict::Accepted));
    let targets: Vec<Student> = passed.map(|result| result.student.clone()).collect();
    let mut hunt = Hunt {
        targets: targets.len(),
        tests: 0,
        is_finished: false,
    };
    if targets.is_empty() {
        return Ok(hunt);
    }

    let known = suite.inputs()?;
    let known: Vec<&[u8]> = known.iter().map(Vec::as_slice).collect();
    let programs: Vec<PathBuf> = targets
        .iter()
        .flat_map(|student| student.uploads.iter().map(|upload| upload.path.clone()))
        .collect();
    let further = Generation {
        count: (generation.count * MORE_TESTS).max(LEAST_TESTS),
        seed: !generation.seed,
        ..generation
    };
    let mut more = Suite::empty()?;
    match search(judge, &known, &programs, further, observer) {
        Ok(found) => more.add_found(found)?,
        // The class keeps the results that it has.
        Err(_) if interrupt::is_pending() => return Ok(hunt),
        Err(error) => return Err(error),
    }

    let results = examine_class(judge, &more, paths, &targets, observer)?;
    if interrupt::is_pending() {
        return Ok(hunt);
    }
    hunt.is_finished = true;
    let mut added = Vec::new();
    for found in results
        .examined()
        .filter_map(|(_, examination)| examination.counterexample())
    {
        let input = found.input.bytes();
        if !added.contains(&input) {
            let name = TestName::Hunted(added.len() as u64 + 1);
            suite.add(name, &input, judge.expected(&input)?)?;
            added.push(input);
        }
    }
    hunt.tests = added.len();
    if hunt.tests > 0 {
        let everyone: Vec<Student> = class
            .students
            .iter()
            .map(|result| result.student.clone())
            .collect();
        *class = examine_class(judge, suite, paths, &everyone, observer)?;
    }
    Ok(hunt)
}
