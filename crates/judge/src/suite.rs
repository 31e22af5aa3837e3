//! The tests that every program gets: the golden cases, then those that the search chose, from
//! small to large.

use std::sync::Arc;

use run::LoadedSpec;
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::Result;
use support::{files, parallel};

use super::answers::Judge;
use super::compare::Expected;
use super::error::JudgeError;
use super::golden::{Golden, expected_for};
use super::observer::{Observer, Warning};
use super::provenance;
use super::search::{Found, Generation, search};
use super::strength::{Answers, Evidence, SolutionFault};
use super::test::{Test, TestName};
use super::{remembered, soundness};

pub struct Suite {
    pub tests: Vec<Test>,
    /// `None` if there was no search.
    pub evidence: Option<Evidence>,
    folder: Scratch,
}

impl Suite {
    /// The golden cases, then the generated tests.
    pub fn standard(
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
        soundness::check(judge, &suite.tests, observer)?;
        if !suite.tests.is_empty() {
            return Ok(suite);
        }
        Err(match suite.faults().first() {
            Some(fault) => JudgeError::NoSoundInput(Box::new(fault.clone())),
            None => JudgeError::NoTests {
                spec: judge.spec.name().to_owned(),
            },
        })
    }

    /// Only this valid input.
    pub fn single(judge: &Judge<'_>, name: TestName, input: &[u8]) -> Result<Self> {
        let mut suite = Self::empty()?;
        let expected = if judge.is_interactive() && !judge.can_solve() {
            Arc::new(Expected::exactly(Vec::new()))
        } else {
            judge.expected(input)?
        };
        suite.add(name, input, expected)?;
        Ok(suite)
    }

    pub(super) fn empty() -> Result<Self> {
        Ok(Self {
            tests: Vec::new(),
            evidence: None,
            folder: Scratch::new()?,
        })
    }

    /// In the order in which they are run.
    pub fn names(&self) -> impl Iterator<Item = &TestName> {
        self.tests.iter().map(|test| &test.name)
    }

    pub fn answers(&self) -> Answers {
        let outputs: Vec<&[u8]> = self
            .tests
            .iter()
            .map(|test| &test.expected.output[..])
            .collect();
        Answers::of(&outputs)
    }

    /// Whether the answers are rounded so coarsely that a more exact one is out of tolerance.
    pub fn has_coarse_answers(&self, spec: &LoadedSpec) -> bool {
        soundness::too_few_places(&spec.manifest().output, &self.tests).is_some()
    }

    pub fn faults(&self) -> &[SolutionFault] {
        self.evidence
            .as_ref()
            .map_or(&[], |evidence| &evidence.faults)
    }

    /// The input of the generated test with this `number`.
    pub fn generated_input(&self, number: u64) -> Result<Vec<u8>, JudgeError> {
        let tests: Vec<&Test> = self.generated().collect();
        match tests.get((number as usize).wrapping_sub(1)) {
            Some(test) => Ok(files::read(&test.input)?),
            None => Err(JudgeError::NoSuchTest {
                number,
                tests: tests.len(),
            }),
        }
    }

    pub(super) fn generated(&self) -> impl Iterator<Item = &Test> {
        self.tests
            .iter()
            .filter(|test| matches!(test.name, TestName::Generated(_)))
    }

    pub(super) fn inputs(&self) -> Result<Vec<Vec<u8>>> {
        self.tests
            .iter()
            .map(|test| files::read(&test.input))
            .collect()
    }

    pub(super) fn add(
        &mut self,
        name: TestName,
        input: &[u8],
        expected: Arc<Expected>,
    ) -> Result<&Test> {
        let position = self.tests.len();
        self.tests
            .push(Test::store(&self.folder, position, name, input, expected)?);
        Ok(&self.tests[position])
    }

    fn add_golden(&mut self, judge: &Judge<'_>) -> Result<(), JudgeError> {
        let mut cases = Golden::all(judge.spec)?;
        cases.retain(|case| !case.must_be_invalid);
        if cases.is_empty() {
            return Ok(());
        }
        let contents: Vec<_> = cases
            .iter()
            .map(|case| (&case.input, &case.answer))
            .collect();
        let key = ("golden", contents, judge.several_answers()?);
        let answered = remembered::or_else(judge, key, || answer_golden(judge, &cases))?;
        for (case, (input, expected)) in cases.iter().zip(answered.tests) {
            // The cache keeps one answer to each input.
            let expected = judge.with_alternatives(&input, expected)?;
            self.add(
                TestName::File(case.path.clone()),
                &input,
                Arc::new(expected),
            )?;
        }
        Ok(())
    }

    /// Adds none if there is no solution to answer them.
    pub(super) fn add_generated(
        &mut self,
        judge: &Judge<'_>,
        generation: Generation,
        observer: &mut impl Observer,
    ) -> Result<()> {
        if generation.count == 0 {
            return Ok(());
        }
        if !judge.spec.manifest().has_grammar {
            observer.warn(Warning::NoGrammar);
            return Ok(());
        }
        if !judge.can_solve() {
            observer.warn(Warning::NoSolution);
            return Ok(());
        }
        if judge.has_unknown_answers() {
            let warning = Diagnostic::warning(
                "a golden case has several right answers, so only the golden cases are run, and nothing is shrunk",
            );
            let advice = "a generated test would accept only the solution's answer; a `checker` can accept them all";
            observer.warn(Warning::Generator(warning.note(advice)));
            return Ok(());
        }
        if let Some(warning) = judge.generator.warning() {
            observer.warn(Warning::Generator(warning));
        }
        if let Some(call) = provenance::clock_call(judge.spec) {
            observer.warn(Warning::ReadsClock { call });
        }

        let golden = self.inputs()?;
        let golden: Vec<&[u8]> = golden.iter().map(Vec::as_slice).collect();
        let Generation {
            count,
            seed,
            effort,
        } = generation;
        let sample = provenance::generator_sample(judge.spec);
        let key = ("search", &golden, sample, count, seed, effort.to_bits());
        let found = remembered::or_else(judge, key, || {
            search(judge, &golden, &[], generation, observer)
        })?;
        self.add_found(found)
    }

    pub(super) fn add_found(&mut self, found: Found) -> Result<()> {
        for (number, (input, expected)) in (1..).zip(found.tests) {
            self.add(TestName::Generated(number), &input, Arc::new(expected))?;
        }
        self.evidence = Some(found.evidence);
        Ok(())
    }

    /// Tells of all that makes a verdict on these tests less sure.
    pub fn warn_of_weakness(&self, spec: &LoadedSpec, observer: &mut impl Observer) {
        let Some(evidence) = &self.evidence else {
            return;
        };
        for fault in &evidence.faults {
            observer.warn(Warning::SolutionFault(fault.clone()));
        }
        if let Some(obstacle) = evidence.obstacle.filter(|_| spec.interactor.is_none()) {
            observer.warn(Warning::NotInstrumented(obstacle));
        }
        if evidence.is_cut_short {
            observer.warn(Warning::SearchCutShort);
        }
        if !evidence.unreached.is_empty() {
            observer.warn(Warning::Unreached(evidence.unreached.clone()));
        }
        warn_of_limits(spec, evidence, observer);
        let answers = self.answers();
        if answers.is_lopsided() && spec.interactor.is_none() {
            observer.warn(Warning::ConstantPasses(answers));
        }
    }
}

/// A student's right program may well be twice as slow as the solution.
fn warn_of_limits(spec: &LoadedSpec, evidence: &Evidence, observer: &mut impl Observer) {
    let Some(limits) = spec.limits_of_solution() else {
        return;
    };
    let limit = limits.cpu.as_secs_f64();
    if 2.0 * evidence.most_seconds > limit {
        observer.warn(Warning::SolutionNearTime {
            seconds: evidence.most_seconds,
            limit,
        });
    }
    let limit = limits.memory;
    if 4 * evidence.most_memory > 3 * limit {
        observer.warn(Warning::SolutionNearMemory {
            bytes: evidence.most_memory,
            limit,
        });
    }
}

/// A case that is invalid, or whose answer the solution disputes, is the spec's fault.
fn answer_golden(judge: &Judge<'_>, cases: &[Golden]) -> Result<Found, JudgeError> {
    let answer = |case: &Golden| {
        let expected = expected_for(judge, case)?;
        if let Some(answer) = case
            .answer
            .as_ref()
            .filter(|_| judge.can_solve() && !judge.is_interactive())
            && let Some(difference) = judge.check_for(&case.input, &expected, answer)?
        {
            let answer = case.path.with_extension("ans");
            return Err(JudgeError::DisputedAnswer { answer, difference });
        }
        Ok((case.input.clone(), Expected::clone(&expected)))
    };
    Ok(Found {
        tests: parallel::map(cases, answer)?,
        evidence: Evidence::default(),
    })
}
