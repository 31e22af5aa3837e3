//! Keeps a suite for later sessions, and never gives an answer that the solution no longer gives.
//!
//! An entry's key is a fingerprint of this build, the spec, its programs, the files that they name
//! and their tools. That is enough to reuse the *choice* of tests. It is not enough for their answers,
//! since a program may read any file, or the clock. So as a rule the validator and the solution are
//! run again on each cached test, and if one result has changed the search starts anew.
//!
//! Those runs are spared only where the programs are [self-contained](super::self_contained).

use std::path::PathBuf;
use std::sync::Arc;

use engine::testgen::generate::{GeneratorProgram, Size};
use run::{LoadedSpec, ResourceUse};
use serde::{Deserialize, Serialize};
use support::cleanup::folder_of;
use support::digest::fingerprint;
use support::error::Result;
use support::files;
use support::text::shell_word;

use super::keys::fingerprint_of;
use super::self_contained::{most_used, run_self_contained};
use super::store::{self, Kind};
use crate::compare::Expected;
use crate::problem::Problem;
use crate::search::{Evidence, Found, Generation};
use crate::suite::{Suite, Test};

#[derive(Serialize, Deserialize)]
struct CachedSuite {
    golden: Vec<StoredTest>,
    generated: Vec<StoredTest>,
    ordinary: Vec<usize>,
    evidence: Option<Evidence>,
    is_self_contained: bool,
}

#[derive(Serialize, Deserialize)]
struct StoredTest {
    #[serde(with = "serde_bytes")]
    input: Vec<u8>,
    #[serde(with = "serde_bytes")]
    output: Vec<u8>,
    variants: Vec<Vec<u8>>,
    needs_double: bool,
}

impl StoredTest {
    fn of(test: &Test) -> Option<Self> {
        Some(Self {
            input: files::read(&test.input).ok()?,
            output: test.expected.output.clone(),
            variants: test.expected.variants.clone(),
            needs_double: test.expected.needs_double,
        })
    }

    fn into_parts(self) -> (Vec<u8>, Expected) {
        let mut expected = Expected::exactly(self.output);
        expected.variants = self.variants;
        expected.needs_double = self.needs_double;
        (self.input, expected)
    }
}

/// The place in the cache of one suite, and what is there.
pub(crate) struct SuiteCache<'a> {
    problem: &'a Problem,
    /// The entry's file and the fingerprint of the spec, unless nothing is to be cached.
    place: Option<(PathBuf, u128)>,
    /// The entry, unless there is none or it was found to be stale.
    entry: Option<CachedSuite>,
}

impl<'a> SuiteCache<'a> {
    /// Looks up the suite that has these `golden` inputs.
    pub(crate) fn open(problem: &'a Problem, golden: &[&[u8]]) -> Self {
        let place = place(problem, golden);
        let entry = place.as_ref().and_then(|(path, _)| {
            let entry = store::load(path);
            let outcome = if entry.is_some() { "hit" } else { "miss" };
            let line = format_args!("cache {outcome} {}", shell_word(path));
            problem.spec.context().log(line);
            entry
        });
        Self {
            problem,
            place,
            entry,
        }
    }

    /// Takes the solution's answers to the golden cases, if it need not be asked again.
    pub(crate) fn golden_answers(&mut self) -> Result<Option<Vec<Arc<Expected>>>> {
        let Some(entry) = self.entry.as_mut().filter(|entry| entry.is_self_contained) else {
            return Ok(None);
        };
        let tests = entry.golden.drain(..).map(StoredTest::into_parts);
        let answers = tests.map(|(input, own)| self.problem.with_alternatives(&input, own));
        answers.collect::<Result<_>>().map(Some)
    }

    /// Takes what the search found before, if that still holds.
    pub(crate) fn found(&mut self) -> Option<Found> {
        let mut entry = self.entry.take()?;
        let mut evidence = entry.evidence.take()?;
        if !entry.is_self_contained {
            let Some(usage) = run_again(self.problem, &entry.generated) else {
                let line = "cache stale: an input or an answer is no longer right";
                self.problem.spec.context().log(line);
                return None;
            };
            evidence.set_usage(usage);
        }
        let tests = entry.generated.drain(..).map(StoredTest::into_parts);
        let found = Found {
            tests: tests.collect(),
            evidence,
            faults: Vec::new(),
            ordinary: entry.ordinary.clone(),
        };
        self.entry = Some(entry);
        Some(found)
    }

    /// Stores the `suite`, unless it came from here. A fault of the solution's is looked for again
    /// each time, since it may have been corrected.
    pub(crate) fn store(self, suite: &Suite) {
        let (Some((path, before)), None, []) = (&self.place, &self.entry, &suite.faults[..]) else {
            return;
        };
        let spec = &self.problem.spec;
        // The teacher may have saved a file meanwhile.
        if let Some(entry) = entry_of(self.problem, suite)
            && !self.problem.options.cancel.is_cancelled()
            && fingerprint_of(spec) == Some(*before)
            && store::save(path, &entry).is_some()
        {
            store::prune(folder_of(path));
            let line = format_args!("cache stored {}", shell_word(path));
            spec.context().log(line);
        }
    }
}

fn place(problem: &Problem, golden: &[&[u8]]) -> Option<(PathBuf, u128)> {
    let (spec, folder) = (&problem.spec, problem.options.cache.as_ref()?);
    if !problem.can_solve() {
        return None;
    }
    let generation @ Generation { seed, effort, .. } = problem.options.generation;
    let count = generation.count_for(spec);
    let search = (count > 0).then(|| (count, seed, effort.to_bits(), generator_sample(spec)));
    let own = fingerprint_of(spec)?;
    let key = fingerprint((own, golden, problem.can_generate(), search));
    Some((Kind::Suite.path(folder, key), own))
}

/// A fingerprint of a few inputs that the spec's generator prints, since it may depend on files that
/// its source does not name.
fn generator_sample(spec: &LoadedSpec) -> Option<u128> {
    let generator = spec.input_generator.as_ref()?;
    let sizes = [Size::Min, Size::Small, Size::Small, Size::Small, Size::Max];
    let input = |(seed, size)| fingerprint(generator.input(seed, size).ok());
    Some(fingerprint(Vec::from_iter((0..).zip(sizes).map(input))))
}

/// The most that the solution takes on one of these `tests`, if each is still valid and it still
/// gives each answer.
fn run_again(problem: &Problem, tests: &[StoredTest]) -> Option<ResourceUse> {
    let spec = &problem.spec;
    most_used(problem, tests, |test| {
        if spec.validator.is_some() && !spec.faults_of(&test.input[..]).ok()?.is_empty() {
            return None;
        }
        let solved = problem.solve(&test.input, spec.manifest().limits.relaxed());
        let (output, usage) = solved.ok()?.into_answer().ok()?;
        (problem.protocol.answer_in(output) == test.output).then_some(usage)
    })
}

fn entry_of(problem: &Problem, suite: &Suite) -> Option<CachedSuite> {
    let (golden, generated) = (suite.tests).split_at(suite.tests.len() - suite.generated().count());
    let stored = |tests: &[Test]| tests.iter().map(StoredTest::of).collect::<Option<Vec<_>>>();
    let mut evidence = suite.evidence.clone();
    let usage = run_self_contained(problem, golden, generated);
    // These figures will not be measured again, so they must be of runs that kept within the limits.
    if let (Some(evidence), Some(usage)) = (&mut evidence, usage) {
        evidence.set_usage(usage);
    }
    Some(CachedSuite {
        golden: stored(golden)?,
        generated: stored(generated)?,
        ordinary: suite.ordinary.clone(),
        evidence,
        is_self_contained: usage.is_some(),
    })
}
