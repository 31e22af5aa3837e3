//! The tests that every program gets: the golden cases, then generated ones from small to large.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::answers::Judge;
use super::compare::Expected;
use super::error::JudgeError;
use super::golden::Golden;
use super::observer::{Observer, Warning};
use crate::support::cleanup::Scratch;
use crate::support::error::Result;
use crate::support::parallel;
use crate::testgen::generate::{Plan, Rng, Size};

pub(crate) const DEFAULT_TESTS: u64 = 200;
pub(crate) const DEFAULT_SEED: u64 = 1;

/// Which tests to generate.
#[derive(Clone, Copy)]
pub(crate) struct Generation {
    pub count: u64,
    pub seed: u64,
}

#[derive(Clone, Debug)]
pub(crate) enum TestName {
    /// A golden case's input, from the spec's folder, or a file that the user named.
    File(PathBuf),
    StandardInput,
    /// Counted from 1.
    Generated(u64),
}

pub(super) struct Test {
    pub name: TestName,
    /// A file of its own, which is all that a program may read of the suite.
    pub input: PathBuf,
    pub expected: Arc<Expected>,
}

pub(crate) struct Suite {
    pub(super) tests: Vec<Test>,
    folder: Scratch,
}

impl Suite {
    /// The golden cases, then the generated tests.
    pub(crate) fn standard(
        judge: &Judge<'_>,
        generation: Generation,
        observer: &mut impl Observer,
    ) -> Result<Self, JudgeError> {
        let mut suite = Self::empty()?;
        suite.add_golden(judge)?;
        if suite.tests.is_empty() {
            judge.spec.require_solver()?;
        }
        suite.add_generated(judge, generation, observer)?;
        if suite.tests.is_empty() {
            let spec = judge.spec.name().to_owned();
            return Err(JudgeError::NoTests { spec });
        }
        Ok(suite)
    }

    /// Only this valid input.
    pub(crate) fn single(judge: &Judge<'_>, name: TestName, input: &[u8]) -> Result<Self> {
        let mut suite = Self::empty()?;
        suite.add(name, input, judge.expected(input)?)?;
        Ok(suite)
    }

    pub(super) fn empty() -> Result<Self> {
        Ok(Self {
            tests: Vec::new(),
            folder: Scratch::new()?,
        })
    }

    /// In the order in which they are run.
    pub(crate) fn names(&self) -> impl Iterator<Item = &TestName> {
        self.tests.iter().map(|test| &test.name)
    }

    pub(super) fn add(
        &mut self,
        name: TestName,
        input: &[u8],
        expected: Arc<Expected>,
    ) -> Result<&Test> {
        let position = self.tests.len();
        let input = self.folder.store(format!("{position}.in"), input)?;
        self.tests.push(Test {
            name,
            input,
            expected,
        });
        Ok(&self.tests[position])
    }

    /// A case that is invalid, or whose answer the solution disputes, is the spec's fault.
    fn add_golden(&mut self, judge: &Judge<'_>) -> Result<(), JudgeError> {
        let mut cases = Golden::all(judge.spec)?;
        cases.retain(|case| !case.must_be_invalid);
        let solve = |case| expected_for(judge, case);
        parallel::in_order(&cases, solve, |case, expected| {
            let test = self.add(TestName::File(case.path.clone()), &case.input, expected?)?;
            if let Some(answer) = &case.answer
                && let Some(difference) = judge.check(&test.input, &test.expected, answer)?
            {
                let answer = case.path.with_extension("ans");
                return Err(JudgeError::DisputedAnswer { answer, difference });
            }
            Ok(())
        })
    }

    /// Adds none if there is no solution to answer them.
    pub(super) fn add_generated(
        &mut self,
        judge: &Judge<'_>,
        Generation { count, seed }: Generation,
        observer: &mut impl Observer,
    ) -> Result<()> {
        if count == 0 {
            return Ok(());
        }
        if !judge.can_solve() {
            observer.warn(Warning::NoSolution);
            return Ok(());
        }
        if let Some(warning) = judge.generator.warning() {
            observer.warn(Warning::Generator(warning));
        }

        let generate = |&position: &u64| -> Result<Test> {
            let rng = Rng::new(seed, position);
            let input = judge.generator.generate(rng, plan(position, count))?.input;
            Ok(Test {
                name: TestName::Generated(position + 1),
                input: self.folder.store(format!("g{position}.in"), &input[..])?,
                expected: judge.expected(&input)?,
            })
        };
        let positions: Vec<u64> = (0..count).collect();
        parallel::in_order(&positions, generate, |_, test| {
            self.tests.push(test?);
            Ok(())
        })
    }
}

/// The solution's output for a golden case, or its own answer if there is no solution.
fn expected_for(judge: &Judge<'_>, case: &Golden) -> Result<Arc<Expected>, JudgeError> {
    let report = judge.spec.validate(&case.input[..])?;
    if !report.is_valid() {
        let home = judge.spec.folder().unwrap_or(Path::new(""));
        return Err(JudgeError::InvalidGoldenCase {
            input: home.join(&case.path),
            faults: report.faults().to_vec(),
        });
    }
    if !judge.can_solve()
        && let Some(answer) = &case.answer
    {
        return Ok(Arc::new(Expected::exactly(answer.clone())));
    }
    judge.expected(&case.input).map_err(|error| {
        let context = format!("while answering {}", case.path.display());
        JudgeError::Other(error.note(context))
    })
}

/// How large generated test number `position` of `count` is. Most bugs show on small inputs, which
/// cost little.
fn plan(position: u64, count: u64) -> Plan {
    let is_last_of_several = count > 1 && position + 1 == count;
    if is_last_of_several {
        return Size::Max.into();
    }
    let thousandths = position * 1000 / count;
    match thousandths {
        0..20 => Size::Min.into(),
        20..600 => Plan::within(1 + thousandths / 75),
        600..880 => Plan::within(8 + (thousandths - 600) / 4),
        880..980 => Plan::within(128 << ((thousandths - 880) / 10)),
        _ => Size::Max.into(),
    }
}
