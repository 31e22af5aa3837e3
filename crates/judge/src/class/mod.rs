//! A class: who handed in what, and how everyone did on one suite.

mod bugs;
mod doubt;
mod download;
mod folders;
mod platforms;
mod record;
mod roster;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use run::builds_that_fit;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::lang::Lang;
use support::parallel;

pub use self::bugs::FailureGroup;
pub use self::download::{Download, LeftOut, Reason, Student};
pub use self::roster::identify;
use crate::compare::Expected;
use crate::examination::{Examination, Outcome};
use crate::grader::{Depth, Grader};
use crate::problem::{OnceMap, Problem};
use crate::score::Scheme;
use crate::search::{Generation, search};
use crate::session::Stage;
use crate::suite::{Suite, TestName};
use crate::verdict::Verdict;

/// A hunt gives each program that passed so many times the suite's tests, and at least so many.
const HUNT_FACTOR: u64 = 5;
const LEAST_HUNTED_TESTS: u64 = 1000;

/// How everyone in a class did.
#[derive(Debug)]
#[non_exhaustive]
pub struct ClassResults {
    /// Each student's result, in the order in which they were found.
    pub students: Vec<StudentResult>,
    /// The tests that they were judged on, with any that a hunt added.
    pub suite: Arc<Suite>,
    /// What came of the hunt, if there was one.
    pub hunt: Option<Hunt>,
    /// This is false if a hunt was asked for and cancelled, since it might have lowered any score.
    pub are_scores_final: bool,
}

/// How one student did. It serialises as a line of `gabarito judge --format json`.
#[derive(Debug)]
pub struct StudentResult {
    /// Whose result it is.
    pub student: Student,
    /// How the program did, or why that is not known. Identical programs share one examination.
    pub examination: Result<Arc<Examination>, NotJudged>,
}

/// Why a student has no verdict and no score. It is never the student's fault.
#[derive(Debug)]
pub enum NotJudged {
    /// The session was cancelled first.
    Interrupted,
    /// This error came up, in the spec or on this machine.
    Trouble(Error),
}

/// What came of searching on against the programs that passed.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Hunt {
    /// The number of programs that had passed.
    pub targets: usize,
    /// The number of tests that were added.
    pub tests: usize,
    /// Whether the search was done before any cancellation.
    pub is_finished: bool,
}

/// Judges everyone in a `download`, and hunts if the options say so.
pub(crate) fn judge(
    problem: &Problem,
    suite: &Arc<Suite>,
    scheme: Option<&Scheme>,
    download: &Download,
) -> Result<ClassResults> {
    let mut class = examine(problem, suite, scheme, &download.paths, &download.students)?;
    if let Some(Err(NotJudged::Trouble(error))) = class.students.first().map(|own| &own.examination)
        && class.examined().next().is_none()
    {
        return Err(error.clone());
    }
    class.are_scores_final = !problem.options.hunts;
    if !problem.options.hunts || class.is_partial() {
        return Ok(class);
    }
    let passed = class.students.iter();
    let passed = passed.filter(|result| result.verdict() == Some(Verdict::Accepted));
    let targets: Vec<Student> = passed.map(|result| result.student.clone()).collect();
    let found = match hunt(problem, suite, &download.paths, &targets) {
        // The class keeps the results that it has.
        _ if problem.options.cancel.is_cancelled() && !targets.is_empty() => None,
        found => Some(found?),
    };
    let hunt = Hunt {
        targets: targets.len(),
        tests: found.as_ref().map_or(0, Vec::len),
        is_finished: found.is_some(),
    };
    if let Some(found @ [_, ..]) = found.as_deref() {
        let mut suite = suite.copy()?;
        for ((input, expected), number) in found.iter().zip(1..) {
            suite.add(TestName::Hunted(number), input, expected.clone())?;
        }
        let scheme = Scheme::new(problem, &suite)?;
        let (paths, everyone) = (&download.paths, &download.students);
        class = examine(problem, &Arc::new(suite), scheme.as_ref(), paths, everyone)?;
    }
    class.are_scores_final = hunt.is_finished;
    class.hunt = Some(hunt);
    Ok(class)
}

/// Searches on against the `targets`, who passed the `suite`, and returns the inputs that break them,
/// each with its answer.
fn hunt(
    problem: &Problem,
    suite: &Suite,
    paths: &[PathBuf],
    targets: &[Student],
) -> Result<Vec<(Vec<u8>, Arc<Expected>)>> {
    if problem.has_unknown_answers() {
        let message =
            "a golden case has several right answers, so `--hunt` would fail right programs";
        let advice =
            "a new test would accept only the solution's answer; a `checker` can accept them all";
        return Err(Error::usage(Diagnostic::error(message).note(advice)));
    }
    if targets.is_empty() {
        return Ok(Vec::new());
    }
    let known = suite.inputs()?;
    let known: Vec<&[u8]> = known.iter().map(Vec::as_slice).collect();
    let uploads = targets.iter().flat_map(|student| &student.uploads);
    let programs: Vec<PathBuf> = uploads.map(|upload| upload.path.clone()).collect();
    let generation = problem.options.generation;
    let further = Generation {
        count: (generation.count * HUNT_FACTOR).max(LEAST_HUNTED_TESTS),
        seed: !generation.seed,
        ..generation
    };
    let mut more = Suite::empty()?;
    more.add_found(search(problem, &known, &programs, further)?)?;
    let mut inputs = Vec::new();
    for (_, examination) in examine(problem, &Arc::new(more), None, paths, targets)?.examined() {
        let input = examination
            .counterexample()
            .map(|found| found.input.bytes().into_owned());
        inputs.extend(input.filter(|input| !inputs.contains(input)));
    }
    let answered = |input: Vec<u8>| problem.expected(&input).map(|expected| (input, expected));
    inputs.into_iter().map(answered).collect()
}

/// Examines the `students` who were found at `paths`, and explains each one's first failure.
fn examine(
    problem: &Problem,
    suite: &Arc<Suite>,
    scheme: Option<&Scheme>,
    paths: &[PathBuf],
    students: &[Student],
) -> Result<ClassResults> {
    let mut grader = Grader::new(problem, suite, scheme, paths)?;
    if students.len() > 1 {
        grader = grader.for_many();
        problem.progress(Stage::Judging, 0, students.len());
    }
    let (examined, cancel) = (OnceMap::default(), &problem.options.cancel);
    let examine = |student: &Student| {
        if let Some(refusal) = &student.refusal {
            return Err(NotJudged::Trouble(refusal.clone()));
        }
        let examination = cancel.check().and_then(|()| {
            let examination = examine_once(&grader, student, &examined)?;
            examination.require_sure_program().map(|()| examination)
        });
        examination.map_err(|error| match cancel.is_cancelled() {
            true => NotJudged::Interrupted,
            false => NotJudged::Trouble(error),
        })
    };
    let mut results = Vec::new();
    let threads = problem.threads().min(builds_that_fit());
    parallel::in_order_on(threads, students, examine, |student, examination| {
        results.push(StudentResult {
            student: student.clone(),
            examination,
        });
        problem.progress(Stage::Judging, results.len(), students.len());
        Ok::<(), Error>(())
    })?;
    Ok(ClassResults {
        students: results,
        suite: suite.clone(),
        hunt: None,
        are_scores_final: true,
    })
}

/// Examines a `student`, unless the same work has been `examined` already.
fn examine_once(
    grader: &Grader<'_>,
    student: &Student,
    examined: &OnceMap<u128, Result<Arc<Examination>>>,
) -> Result<Arc<Examination>> {
    let sources = match grader.builder().gather(&student.uploads)? {
        Ok(sources) => sources,
        Err(failure) => return Ok(Arc::new(grader.not_built(failure))),
    };
    let examine = || {
        grader
            .examine_sources(&sources, Depth::Explanation)
            .map(Arc::new)
    };
    let mut is_own = false;
    let first = examined.get_or_init(sources.fingerprint(), || {
        is_own = true;
        examine()
    });
    // A lone file's name is not in the fingerprint, and may be a classmate's.
    let names_no_file = first.as_deref().is_ok_and(|first| match &first.outcome {
        Outcome::Accepted => true,
        Outcome::NotBuilt(_) => false,
        Outcome::Failed(found) => found.names_no_file(),
    });
    if is_own || sources.has_several_files() || names_no_file {
        return first;
    }
    examine()
}

impl ClassResults {
    /// Whether every program was accepted.
    pub fn passed(&self) -> bool {
        let mut results = self.students.iter();
        results.all(|result| result.verdict() == Some(Verdict::Accepted))
    }

    /// The students who were judged, each with how they did.
    pub fn examined(&self) -> impl Iterator<Item = (&Student, &Examination)> {
        let results = self.students.iter();
        results.filter_map(|result| Some((&result.student, result.examined()?)))
    }

    /// Whether the session was cancelled before everyone was judged.
    pub fn is_partial(&self) -> bool {
        let mut results = self.students.iter();
        results.any(|result| matches!(result.examination, Err(NotJudged::Interrupted)))
    }

    /// Counts the programs that got each verdict that any got.
    pub fn verdict_counts(&self) -> BTreeMap<Verdict, usize> {
        let mut counts = BTreeMap::new();
        for (_, examination) in self.examined() {
            *counts.entry(examination.verdict()).or_default() += 1;
        }
        counts
    }

    /// Warns of each sign, in how the class did, that the solution or the bounds are wrong.
    pub fn doubts(&self) -> Result<Vec<Diagnostic>> {
        doubt::warnings(self)
    }
}

impl StudentResult {
    /// The examination, unless the student was not judged.
    pub fn examined(&self) -> Option<&Examination> {
        self.examination.as_deref().ok()
    }

    /// The verdict, unless the student was not judged.
    pub fn verdict(&self) -> Option<Verdict> {
        self.examined().map(Examination::verdict)
    }

    /// The name of the verdict in JSON and CSV, which may be `not-judged`.
    pub fn verdict_name(&self) -> &'static str {
        self.verdict().map_or("not-judged", Verdict::name)
    }

    /// Says in English why the program was not accepted, or not judged.
    pub fn message(&self) -> Option<String> {
        match &self.examination {
            Ok(examination) => examination.message(Lang::En),
            Err(NotJudged::Trouble(error)) => Some(error.diagnostics()[0].message().to_owned()),
            Err(NotJudged::Interrupted) => {
                Some("judging was interrupted, so the results are partial".to_owned())
            }
        }
    }
}
