//! Holds a spec against itself, before any student is held against it.

use std::sync::OnceLock;

use engine::spec::Output;
use run::{Builder, Program};
use support::number::Number;
use support::parallel;

use super::answers::Judge;
use super::compare::decimal_places;
use super::error::JudgeError;
use super::observer::{Observer, Warning};
use super::submissions;
use super::test::Test;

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
        let submission = OnceLock::new();
        let submission = || {
            submission
                .get_or_init(|| stand_in_for_answers(judge))
                .as_ref()
        };
        parallel::map(&checked, |test| require_accepted(judge, test, submission))?;
    }
    if let Some(places) = too_few_places(&judge.spec.manifest().output, tests) {
        observer.warn(Warning::ToleranceTooFine { places });
    }
    Ok(())
}

/// The `submission` is asked for only if the checker rejects the answer.
fn require_accepted<'p>(
    judge: &Judge<'_>,
    test: &Test,
    submission: impl Fn() -> Option<&'p Program>,
) -> Result<(), JudgeError> {
    let check = |output: &[u8]| judge.check(&test.input, &test.expected, output);
    let Some(difference) = check(&test.expected.output)? else {
        return Ok(());
    };
    if let Some(program) = submission()
        && check(&program.run(Some(&test.input), &[])?.stdout)?.is_none()
    {
        return Ok(());
    }
    Err(JudgeError::CheckerRejectsAnswer {
        test: test.name.clone(),
        difference,
    })
}

/// With no solution, an answer may be only a hint for the checker, as ICPC's packages allow. The
/// checker is then held against the output of this accepted submission.
fn stand_in_for_answers(judge: &Judge<'_>) -> Option<Program> {
    let spec = judge.spec;
    if judge.can_solve() {
        return None;
    }
    let builder = Builder::for_students(&spec.toolchains, &[], spec.manifest().limits.relaxed());
    submissions::accepted(spec)
        .iter()
        .find_map(|path| builder.build(path).ok()?.ok())
}

/// The most decimal places of any answer, if rounding to them errs by more than the tolerance.
pub(super) fn too_few_places(rules: &Output, tests: &[Test]) -> Option<i64> {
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
