//! One program against a suite: from what was handed in to a verdict, a score, and an input that
//! breaks it.

mod runs;
pub(crate) mod schedule;

use std::path::PathBuf;

use run::instrument::{Defect, Sanitized};
use run::{BuildFailure, Builder, Candidate, Sources, Upload};
use support::cleanup::Scratch;
use support::digest::digest;
use support::error::Result;

use crate::audit::Audit;
use crate::bug::BugId;
use crate::examination::{Counterexample, Examination, Outcome};
use crate::problem::Problem;
use crate::protocol::{FailedRun, TestedProgram};
use crate::score::{Scheme, Score};
use crate::shrink::FailingInput;
use crate::suite::{Suite, Test};
use crate::verdict::{Difference, TestResult, Verdict};

/// How much is found out about a failure.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Depth {
    Verdict,
    /// The smallest failing input is found too, and any cause that a tool can name.
    Explanation,
}

/// Examines programs on one suite.
pub(crate) struct Grader<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) suite: &'a Suite,
    scheme: Option<&'a Scheme>,
    /// The canonical paths that no program may read.
    secrets: Vec<PathBuf>,
    /// The audit that keeps shrinking off the inputs on which the solution is known to be wrong.
    audit: Option<&'a Audit>,
    /// The answers' decimal places, if they are too few for the tolerance.
    too_few_places: Option<i64>,
    /// Whether one program has the pool to itself, and its tests are the progress to tell of.
    is_for_one: bool,
}

impl<'a> Grader<'a> {
    /// A grader for one program, which may not read what lies at these `paths`.
    pub(crate) fn new(
        problem: &'a Problem,
        suite: &'a Suite,
        scheme: Option<&'a Scheme>,
        paths: &[PathBuf],
    ) -> Result<Self> {
        problem.spec.toolchains.require_confinement()?;
        let is_doubted = suite.faults.iter().any(|fault| fault.is_left_out);
        Ok(Self {
            problem,
            suite,
            scheme,
            secrets: secrets(problem, paths),
            audit: is_doubted.then(|| problem.audit()).transpose()?,
            too_few_places: suite.too_few_places(&problem.spec),
            is_for_one: true,
        })
    }

    /// Makes it a grader for many programs at once, each of which runs one test at a time.
    pub(crate) fn for_many(self) -> Self {
        Self {
            is_for_one: false,
            ..self
        }
    }

    pub(crate) fn builder(&self) -> Builder<'_> {
        let spec = &self.problem.spec;
        Builder::for_students(&spec.toolchains, &self.secrets, spec.manifest().limits)
    }

    /// Examines what one student handed in. An error is no fault of the program's.
    pub(crate) fn examine(&self, uploads: &[Upload], depth: Depth) -> Result<Examination> {
        match self.builder().gather(uploads)? {
            Ok(sources) => self.examine_sources(&sources, depth),
            Err(failure) => Ok(self.not_built(failure)),
        }
    }

    pub(crate) fn not_built(&self, failure: BuildFailure) -> Examination {
        let results = vec![TestResult::NotBuilt; self.suite.tests.len()];
        Examination {
            bug: Some(BugId::of(Verdict::CompileError)),
            outcome: Outcome::NotBuilt(failure),
            ..self.scored(results)
        }
    }

    /// The examination of a program with these `results`, before any failure is looked into.
    fn scored(&self, results: Vec<TestResult>) -> Examination {
        Examination {
            score: Score::of(&results, self.scheme),
            results,
            outcome: Outcome::Accepted,
            choice: None,
            passes_leniently: false,
            passes_without_prompts: false,
            wordings: Vec::new(),
            unsettled: Vec::new(),
            bug: None,
            behaviour: 0,
            wrong_answers: Vec::new(),
        }
    }

    /// Examines one `candidate` of the `sources`, which has been `built`.
    pub(crate) fn examine_candidate(
        &self,
        sources: &Sources,
        candidate: &Candidate,
        built: Result<TestedProgram, BuildFailure>,
        depth: Depth,
    ) -> Result<Examination> {
        let mut examination = match built {
            Ok(program) => self.examine_program(program, depth)?,
            Err(failure) => self.not_built(failure),
        };
        if examination.verdict() != Verdict::Accepted {
            self.builder().confirm_choice(sources, candidate)?;
        }
        let crash = TestResult::Ran(Verdict::RuntimeError);
        if examination.verdict() == Verdict::CompileError || examination.results.contains(&crash) {
            self.builder().confirm_toolchain(candidate)?;
        }
        let may_have_defect = matches!(
            examination.verdict(),
            Verdict::WrongAnswer | Verdict::RuntimeError
        );
        if let Outcome::Failed(found) = &mut examination.outcome
            && depth == Depth::Explanation
            && may_have_defect
            && !(examination.passes_leniently || found.is_dialogue)
        {
            // The verdict stands, even if what would explain it cannot be done.
            let causes = self.causes(sources, candidate, found);
            found.causes = causes.unwrap_or_default();
        }
        Ok(examination)
    }

    pub(crate) fn examine_program(
        &self,
        program: TestedProgram,
        depth: Depth,
    ) -> Result<Examination> {
        let (problem, tests) = (self.problem, &self.suite.tests);
        let program = program.prepared(problem, tests)?;
        let (mut examination, shown) = self.run_tests(&program)?;
        let Some((test, failure)) = shown else {
            return Ok(examination);
        };
        examination.bug = Some(BugId::of(examination.behaviour));
        let failing = FailingInput::new(test, failure)?;
        if depth == Depth::Verdict {
            examination.outcome = Outcome::Failed(Box::new(failing.into_counterexample()?));
            return Ok(examination);
        }
        let found = failing.shrunk(problem, self.audit, &program)?;
        examination.outcome = Outcome::Failed(Box::new(found));
        if let Some(failed) = misprinted(tests, &examination.results) {
            let passes = program.passes_leniently(problem, tests, &failed);
            examination.passes_leniently = passes.unwrap_or(false);
        }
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

/// A digest of a wrong answer that leaves out the program's own prompts and spacing. What a program
/// printed before it crashed or was stopped is a matter of chance, and silence is no answer.
fn what_was_said(failure: &FailedRun) -> Option<u64> {
    match &failure.difference {
        _ if failure.actual.trim_ascii().is_empty() => None,
        Difference::Token {
            expected, found, ..
        } => Some(digest((expected, found))),
        Difference::Checker { .. } => Some(digest(failure.actual.trim_ascii())),
        Difference::Spacing { .. } | Difference::Interactor { .. } | Difference::Ending { .. } => {
            None
        }
    }
}

/// The tests that were failed, unless a run was stopped.
fn misprinted<'t>(tests: &'t [Test], results: &[TestResult]) -> Option<Vec<&'t Test>> {
    let mut failed = Vec::new();
    for (test, result) in tests.iter().zip(results) {
        match result {
            TestResult::Ran(Verdict::Accepted) => {}
            TestResult::Ran(verdict) if !verdict.is_past_limit() => failed.push(test),
            _ => return None,
        }
    }
    Some(failed)
}

/// The canonical paths of the `others`, of all that gives answers away, and of the temporary files.
pub(crate) fn secrets(problem: &Problem, others: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = others.to_vec();
    // The folder's path may be empty.
    paths.extend(problem.spec.folder().map(|folder| folder.join(".")));
    paths.extend(problem.spec.own_programs());
    paths.extend(problem.options.cache.clone());
    paths.push(std::env::temp_dir());
    paths.iter().flat_map(|path| path.canonicalize()).collect()
}
