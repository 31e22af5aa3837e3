//! What may be known of a spec's answers without its hidden tests: the samples, a few small inputs
//! that no search has chosen, and the words of the solution.

use std::path::Path;

use engine::testgen::generate::{Rng, Size};
use engine::testgen::mutate::Dictionary;
use run::Solver;
use run::source_text;
use support::cleanup::Scratch;
use support::error::Result;

use super::answers::Judge;
use super::golden::{Golden, expected_for};
use super::lenient::Vocabulary;
use super::test::{Test, TestName};

const GENERATED: u64 = 12;
const SEED: u64 = 0x5A3F;

pub(super) fn tests<'j>(judge: &'j Judge<'_>) -> Result<&'j [Test]> {
    match judge.examples.get_or_init(|| gather(judge)) {
        Ok((tests, _folder)) => Ok(tests),
        Err(error) => Err(error.clone()),
    }
}

/// As far as these `tests` and the solution's strings show it.
pub(super) fn vocabulary<'t>(
    judge: &Judge<'_>,
    tests: impl IntoIterator<Item = &'t Test>,
) -> Vocabulary {
    let mut dictionary = Dictionary::default();
    if let Some(Solver::Program(solution)) = &judge.spec.solver {
        dictionary.add_code(&source_text(&solution.file.path));
    }
    let answers: Vec<&[u8]> = tests
        .into_iter()
        .flat_map(|test| test.expected.answers())
        .map(|answer| &answer.output[..])
        .collect();
    Vocabulary::new(&answers, &dictionary.strings)
}

/// One that is invalid, or that the solution fails on, is for `test` to report.
fn gather(judge: &Judge<'_>) -> Result<(Vec<Test>, Scratch)> {
    let folder = Scratch::new()?;
    let mut tests = Vec::new();
    for case in Golden::all(judge.spec)? {
        if case.path.starts_with(Path::new("data/sample"))
            && let Ok(expected) = expected_for(judge, &case)
        {
            tests.push(Test::store(
                &folder,
                tests.len(),
                TestName::File(case.path),
                &case.input,
                expected,
            )?);
        }
    }
    let count = if judge.can_generate() { GENERATED } else { 0 };
    for number in 1..=count {
        if let Ok(generated) = judge
            .generator
            .generate(Rng::new(SEED, number), Size::Small.into())
            && let Ok(expected) = judge.expected(&generated.input)
        {
            tests.push(Test::store(
                &folder,
                tests.len(),
                TestName::Generated(number),
                &generated.input,
                expected,
            )?);
        }
    }
    Ok((tests, folder))
}
