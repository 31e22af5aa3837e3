//! A few small inputs that are no secret: the samples, and some that no search has chosen.

use std::path::Path;

use super::answers::Judge;
use super::golden::Golden;
use super::suite::{Suite, TestName, expected_for};
use crate::support::error::Result;
use crate::testgen::generate::{Rng, Size};

const GENERATED: u64 = 12;
const SEED: u64 = 0x5A3F;

/// One that is invalid, or that the solution fails on, is for `test` to report.
pub(super) fn of(judge: &Judge<'_>) -> Result<Suite> {
    let mut suite = Suite::empty()?;
    for case in Golden::all(judge.spec)? {
        if case.path.starts_with(Path::new("data/sample"))
            && let Ok(expected) = expected_for(judge, &case)
        {
            suite.add(TestName::File(case.path), &case.input, expected)?;
        }
    }
    for number in (1..=GENERATED).filter(|_| judge.can_solve()) {
        if let Ok(generated) = judge
            .generator
            .generate(Rng::new(SEED, number), Size::Small.into())
            && let Ok(expected) = judge.expected(&generated.input)
        {
            suite.add(TestName::Generated(number), &generated.input, expected)?;
        }
    }
    Ok(suite)
}
