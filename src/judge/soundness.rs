//! Holds a spec against itself, before any student is held against it.

use super::answers::Judge;
use super::compare::decimal_places;
use super::error::JudgeError;
use super::observer::{Observer, Warning};

use super::submissions;
use super::test::Test;
use crate::run::Builder;
use crate::spec::Output;
use crate::support::error::Result;
use crate::support::number::Number;
use crate::support::parallel;

/// How many of the answers the checker is asked about.
const CHECKED_ANSWERS: usize = 12;
const MAX_WORDS: usize = 50;

pub(super) fn check(
    judge: &Judge<'_>,
    tests: &[Test],
    observer: &mut impl Observer,
) -> Result<(), JudgeError> {
    if judge.spec.checker.is_some() && !judge.is_interactive() {
        let stride = tests.len().div_ceil(CHECKED_ANSWERS).max(1);
        let checked: Vec<&Test> = tests.iter().step_by(stride).collect();
        parallel::map(&checked, |test| require_accepted(judge, test))?;
    }
    if let Some(places) = too_few_places(&judge.spec.manifest().output, tests) {
        observer.warn(Warning::ToleranceTooFine { places });
    }
    Ok(())
}

fn require_accepted(judge: &Judge<'_>, test: &Test) -> Result<(), JudgeError> {
    match judge.check(&test.input, &test.expected, &test.expected.output)? {
        None => Ok(()),
        Some(_) if accepts_a_submission(judge, test)? => Ok(()),
        Some(difference) => Err(JudgeError::CheckerRejectsAnswer {
            test: test.name.clone(),
            difference,
        }),
    }
}

/// With no solution, an answer may be only a hint for the checker, as ICPC's packages allow. The
/// checker is then held against the output of an accepted submission.
fn accepts_a_submission(judge: &Judge<'_>, test: &Test) -> Result<bool> {
    let spec = judge.spec;
    if judge.can_solve() {
        return Ok(false);
    }
    let builder = Builder::for_students(&spec.toolchains, &[], spec.manifest().limits.relaxed());
    for path in submissions::accepted(spec) {
        if let Ok(Ok(program)) = builder.build(&path) {
            let run = program.run(Some(&test.input), &[])?;
            return Ok(judge
                .check(&test.input, &test.expected, &run.stdout)?
                .is_none());
        }
    }
    Ok(false)
}

/// The most decimal places of any answer, if rounding to them errs by more than the tolerance.
fn too_few_places(rules: &Output, tests: &[Test]) -> Option<i64> {
    let mut places = None;
    let mut largest = Number::ZERO;
    for test in tests {
        for word in test
            .expected
            .output
            .split(u8::is_ascii_whitespace)
            .take(MAX_WORDS)
        {
            if let Ok(word) = str::from_utf8(word)
                && word.contains('.')
                && let Some(number) = Number::parse(word)
            {
                places = places.max(decimal_places(word));
                largest = largest.max(number.abs());
            }
        }
    }
    let relative = rules.relative.as_ref().map(|relative| relative * &largest);
    let tolerance = rules.absolute.clone().max(relative)?;
    let unit = Number::int(10).power(-places?)?;
    let is_too_fine =
        !rules.last_digit && tolerance > Number::ZERO && &tolerance + &tolerance < unit;
    places.filter(|_| is_too_fine)
}
