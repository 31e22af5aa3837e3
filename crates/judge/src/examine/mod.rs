//! One program against a suite: from what was handed in to a verdict, and an input that breaks it.

mod excuses;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use run::LoadedSpec;
use run::instrument::{Defect, Sanitized};
use run::{Builder, Candidate, Sources, Upload};
use support::cleanup::Scratch;
use support::error::Result;

use self::excuses::Excuses;
use super::answers::Judge;
use super::audit::Auditor;
use super::cache;
use super::choice::{Chosen, choose};
use super::counterexample::{Counterexample, Failing};
use super::examination::{Examination, Outcome};
use super::suite::Suite;
use super::tally::{Schedule, Tally};
use super::trial::Contestant;
use super::verdict::{TestResult, Verdict};

/// How much is found out about a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Depth {
    Verdict,
    /// The smallest input, and any cause that a tool can name.
    Explanation,
}

/// Filled in by the first thread that needs it, while any others wait.
type Shared = OnceLock<Result<Arc<Examination>>>;

pub(super) struct Examiner<'a> {
    judge: &'a Judge<'a>,
    suite: &'a Suite,
    /// What no program may read.
    secrets: Vec<PathBuf>,
    /// For a solution that is known to be wrong on some inputs, which shrinking must keep off.
    auditor: Option<Auditor<'a>>,
    excuses: Excuses,
    schedule: Schedule,
    depth: Depth,
    /// By the digest of what was handed in.
    examined: Mutex<HashMap<u128, Arc<Shared>>>,
}

impl<'a> Examiner<'a> {
    /// For the `programs` at these paths, each of which is kept from the others.
    pub(super) fn new(
        judge: &'a Judge<'a>,
        suite: &'a Suite,
        programs: &[PathBuf],
        schedule: Schedule,
        depth: Depth,
    ) -> Result<Self> {
        judge.spec.toolchains.require_confinement()?;
        let is_doubted = suite.faults().iter().any(|fault| fault.is_left_out);
        Ok(Self {
            judge,
            suite,
            secrets: secrets(judge.spec, programs),
            auditor: is_doubted.then(|| Auditor::new(judge)).transpose()?,
            excuses: Excuses::of(judge.spec, suite),
            schedule,
            depth,
            examined: Mutex::default(),
        })
    }

    /// Tells `progress` how many tests are done. An error is no fault of the program's.
    pub(super) fn examine(
        &self,
        uploads: &[Upload],
        mut progress: impl FnMut(usize),
    ) -> Result<Arc<Examination>> {
        let sources = match self.builder().gather(uploads)? {
            Ok(sources) => sources,
            Err(failure) => {
                return Ok(Arc::new(Examination::not_built(
                    failure,
                    self.suite.tests.len(),
                )));
            }
        };
        let mut examined = self.examined.lock().unwrap_or_else(PoisonError::into_inner);
        let shared = examined.entry(sources.fingerprint()).or_default().clone();
        drop(examined);

        let mut is_own = false;
        let first = shared.get_or_init(|| {
            is_own = true;
            self.examine_sources(&sources, &mut progress).map(Arc::new)
        });
        // A lone file's name is not in the digest, and may be a classmate's.
        if is_own || sources.has_several_files() || first.as_deref().is_ok_and(names_no_file) {
            return first.clone();
        }
        self.examine_sources(&sources, progress).map(Arc::new)
    }

    fn builder(&self) -> Builder<'_> {
        let spec = self.judge.spec;
        Builder::for_students(&spec.toolchains, &self.secrets, spec.manifest().limits)
    }

    fn examine_sources(
        &self,
        sources: &Sources,
        progress: impl FnMut(usize),
    ) -> Result<Examination> {
        let tests = &self.suite.tests;
        let Chosen {
            candidate,
            built,
            choice,
        } = choose(self.judge, self.builder(), sources)?;
        let contestant = match built {
            Ok(program) => Contestant::new(self.judge, program, tests)?,
            Err(failure) => {
                self.builder().confirm_toolchain(candidate)?;
                return Ok(Examination {
                    choice,
                    ..Examination::not_built(failure, tests.len())
                });
            }
        };

        let vet = |difference: &_| self.excuses.rule_out(difference);
        let tally = Tally::run(self.judge, &contestant, tests, self.schedule, vet, progress)?;
        if (tally.results).contains(&TestResult::Ran(Verdict::RuntimeError)) {
            self.builder().confirm_toolchain(candidate)?;
        }
        let mut examination = Examination {
            results: tally.results,
            outcome: Outcome::Accepted,
            choice,
            passes_leniently: false,
            behaviour: tally.behaviour,
            wrong_answers: tally.wrong_answers,
        };
        let Some((position, failure)) = tally.shown_failure else {
            return Ok(examination);
        };
        let failing = Failing::new(&tests[position], failure)?;
        if self.depth == Depth::Verdict {
            examination.outcome = Outcome::Failed(Box::new(failing.kept()?));
            return Ok(examination);
        }

        // The verdict stands, even if what would explain it cannot be done.
        let mut found = failing.shrunk(self.judge, self.auditor.as_ref(), &contestant)?;
        if let Some(failed) = misprinted(&examination.results) {
            examination.passes_leniently = contestant
                .passes_leniently(self.judge, tests, &failed)
                .unwrap_or(false);
        }
        if !examination.passes_leniently
            && !found.is_dialogue
            && matches!(
                found.difference.verdict(),
                Verdict::WrongAnswer | Verdict::RuntimeError
            )
        {
            found.causes = self.causes(sources, candidate, &found).unwrap_or_default();
        }
        examination.outcome = Outcome::Failed(Box::new(found));
        Ok(examination)
    }

    /// What the sanitizers or the compiler of a C or C++ program say is wrong with it.
    fn causes(
        &self,
        sources: &Sources,
        candidate: &Candidate,
        found: &Counterexample,
    ) -> Result<Vec<Defect>> {
        let Some(sanitized) = Sanitized::of_candidate(self.builder(), sources, candidate)? else {
            return Ok(Vec::new());
        };
        let folder = Scratch::new()?;
        let objection = sanitized.objection(&folder.store("input", &found.input.bytes()[..])?)?;
        // A variable with no value is often what an overflow or a bad index comes from.
        Ok(objection.into_iter().chain(sanitized.warning()).collect())
    }
}

/// The positions of the tests that were failed, unless a run was stopped.
fn misprinted(results: &[TestResult]) -> Option<Vec<usize>> {
    let mut failed = Vec::new();
    for (position, result) in results.iter().enumerate() {
        match result {
            TestResult::Ran(Verdict::Accepted) => {}
            TestResult::Ran(verdict) if !verdict.is_past_limit() => failed.push(position),
            _ => return None,
        }
    }
    Some(failed)
}

fn names_no_file(examination: &Examination) -> bool {
    match &examination.outcome {
        Outcome::Accepted => true,
        Outcome::NotBuilt(_) => false,
        Outcome::Failed(found) => found.stderr.is_empty() && found.causes.is_empty(),
    }
}

/// The canonical paths of the other programs, of all that gives answers away, and of the temporary
/// files.
fn secrets(spec: &LoadedSpec, programs: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = programs.to_vec();
    if let Some(folder) = spec.folder() {
        // The folder's path may be empty.
        paths.push(folder.join("."));
    }
    paths.extend(spec.own_programs());
    paths.extend(cache::folder());
    paths.push(std::env::temp_dir());
    paths
        .iter()
        .filter_map(|path| path.canonicalize().ok())
        .collect()
}
