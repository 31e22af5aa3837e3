//! A class: who handed in what, and how everyone did on one suite.

mod bugs;
mod decisions;
pub(crate) mod doubt;
mod download;
mod folders;
mod history;
mod people;
mod platforms;
mod record;
mod result;
mod roster;
mod sections;

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use run::{BuildFailure, Candidate, NotAProgram, Sources, builds_that_fit};
use support::diagnostic::Diagnostic;
use support::error::{Error, ErrorKind, Result};
use support::number::Number;
use support::parallel;

pub use self::bugs::FailureGroup;
pub use self::decisions::{Decision, Decisions, Subject};
pub use self::doubt::{Doubt, Suspect};
pub use self::download::{Download, LeftOut, Reason, Student};
pub use self::history::{GradeChange, GradeHistory};
pub use self::result::{FinalScore, NotJudged, Standing, StandingPhrases, StudentResult};
pub use self::roster::identify;
use crate::bug::BugId;
use crate::cache::ResultCache;
use crate::compare::Expected;
use crate::examination::{Examination, Outcome};
use crate::grader::{Depth, Grader};
use crate::naming::{ExerciseNames, Naming};
use crate::problem::{OnceMap, Problem};
use crate::question::Question;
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
    /// The signs, in how the class did, that the spec is at fault.
    pub doubts: Vec<Doubt>,
    /// The teacher's decisions, which the results already follow.
    pub decisions: Decisions,
    /// The ids of the bugs and questions that came up, even those that a decision then took away.
    found: HashSet<BugId>,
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
    let decisions = &download.decisions;
    let maximum = maximum(&Grader::new(problem, suite, scheme, &[])?);
    // Where each test is a point, a hunt may raise the maximum.
    let is_fixed = scheme.is_some() || !problem.options.hunts;
    decisions.check(&problem.spec, &[], is_fixed.then_some(&maximum))?;
    let mut class = examine_and_hunt(problem, suite, scheme, download)?;
    for result in &mut class.students {
        result.decision = decisions.decision(result).map_err(sheet_error)?;
    }
    if let Some(Err(NotJudged::Trouble(error))) = class.students.first().map(|own| &own.examination)
        && class
            .students
            .iter()
            .all(|own| own.standing() == Standing::NotJudged)
    {
        return Err(error.clone());
    }
    if class.are_scores_final && !class.is_partial() {
        decisions.require_matched(&class.found)?;
    }
    class.decisions = decisions.clone();
    Ok(class)
}

/// Judges the one program of a `student` who is in no class.
pub(crate) fn judge_alone(grader: &Grader<'_>, student: Student) -> Result<StudentResult> {
    let examination = grader.examine(&student.uploads, Depth::Explanation)?;
    Ok(undecided(
        student,
        Ok(Arc::new(examination)),
        maximum(grader),
    ))
}

fn sheet_error(fault: Diagnostic) -> Error {
    Error::new(ErrorKind::Sheet, [fault])
}

/// The points of a right program.
fn maximum(grader: &Grader<'_>) -> Number {
    let nothing = BuildFailure::NotAProgram(NotAProgram::Empty);
    grader.not_built(nothing).score.maximum
}

fn undecided(
    student: Student,
    examination: Result<Arc<Examination>, NotJudged>,
    maximum: Number,
) -> StudentResult {
    let ask = |examination| Question::of(examination, || student.digest_of_work());
    StudentResult {
        question: examination.as_deref().ok().and_then(ask),
        decision: Decision::default(),
        chosen_by: None,
        student,
        examination,
        maximum,
    }
}

fn examine_and_hunt(
    problem: &Problem,
    suite: &Arc<Suite>,
    scheme: Option<&Scheme>,
    download: &Download,
) -> Result<ClassResults> {
    let mut class = examine(problem, suite, scheme, download, &download.students)?;
    class.are_scores_final = !problem.options.hunts;
    if !problem.options.hunts || class.is_partial() {
        return Ok(class);
    }
    let passed = class.students.iter();
    let passed =
        passed.filter(|own| own.provisional().map(Examination::verdict) == Some(Verdict::Accepted));
    let targets: Vec<Student> = passed.map(|result| result.student.clone()).collect();
    let found = match hunt(problem, suite, download, &targets) {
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
        let (suite, everyone) = (Arc::new(suite), &download.students);
        class = examine(problem, &suite, scheme.as_ref(), download, everyone)?;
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
    download: &Download,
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
        count: Some((generation.count_for(&problem.spec) * HUNT_FACTOR).max(LEAST_HUNTED_TESTS)),
        seed: !generation.seed,
        ..generation
    };
    let mut more = Suite::empty()?;
    more.add_found(search(problem, &known, &programs, further)?)?;
    let mut inputs = Vec::new();
    let hunted = examine(problem, &Arc::new(more), None, download, targets)?;
    for examination in hunted
        .students
        .iter()
        .filter_map(StudentResult::provisional)
    {
        let input = examination
            .counterexample()
            .map(|found| found.input.bytes().into_owned());
        inputs.extend(input.filter(|input| !inputs.contains(input)));
    }
    let answered = |input: Vec<u8>| problem.expected(&input).map(|expected| (input, expected));
    inputs.into_iter().map(answered).collect()
}

/// Examines these `students` of a `download`, and explains each one's first failure.
fn examine(
    problem: &Problem,
    suite: &Arc<Suite>,
    scheme: Option<&Scheme>,
    download: &Download,
    students: &[Student],
) -> Result<ClassResults> {
    let mut grader = Grader::new(problem, suite, scheme, &download.paths)?;
    if students.len() > 1 {
        grader = grader.for_many();
        problem.progress(Stage::Judging, 0, students.len());
    }
    let maximum = maximum(&grader);
    let round = Round {
        grader,
        decisions: &download.decisions,
        exercise: &download.course.exercise,
        examined: OnceMap::default(),
        cache: ResultCache::open(problem, suite),
    };
    let cancel = &problem.options.cancel;
    let examine = |student: &Student| {
        let (mut found, mut chosen_by) = (Vec::new(), None);
        let examination = match &student.refusal {
            Some(refusal) => Err(NotJudged::Trouble(refusal.clone())),
            None => match cancel
                .check()
                .and_then(|()| round.examine(student, &mut found))
            {
                Ok((examination, id)) => {
                    chosen_by = id;
                    Ok(examination)
                }
                Err(_) if cancel.is_cancelled() => Err(NotJudged::Interrupted),
                Err(error) if error.kind() == ErrorKind::Sheet => return Err(error),
                Err(error) => Err(NotJudged::Trouble(error)),
            },
        };
        let result = undecided(student.clone(), examination, maximum.clone());
        Ok((
            StudentResult {
                chosen_by,
                ..result
            },
            found,
        ))
    };
    let (mut results, mut found) = (Vec::new(), HashSet::new());
    let threads = problem.threads().min(builds_that_fit());
    parallel::in_order_on(threads, students, examine, |_, examined| {
        let (result, ids) = examined?;
        results.push(result);
        found.extend(ids);
        problem.progress(Stage::Judging, results.len(), students.len());
        Ok::<(), Error>(())
    })?;
    // Another exercise's program says nothing of this one's solution.
    let examinations = results.iter().map(StudentResult::examined);
    let examinations = Vec::from_iter(examinations.map(|own| own.filter(|own| !own.is_missing())));
    Ok(ClassResults {
        doubts: doubt::find(problem, &suite.tests, &examinations)?,
        students: results,
        suite: suite.clone(),
        hunt: None,
        are_scores_final: true,
        decisions: Decisions::default(),
        found,
    })
}

/// What tells one piece of work from another: its sources, what the name of a lone file says, and the
/// file that the teacher chose.
type WorkKey = (u128, Naming, Option<PathBuf>);

/// One pass over a class, on one suite.
struct Round<'a> {
    grader: Grader<'a>,
    decisions: &'a Decisions,
    exercise: &'a ExerciseNames,
    examined: OnceMap<WorkKey, Result<Arc<Examination>>>,
    cache: ResultCache<'a>,
}

impl Round<'_> {
    /// Examines the file that is a `student`'s program, or that a decision says is. Adds the id of each
    /// bug and question that comes up to those `found`. If a shared row names the file, its id is returned too.
    fn examine(
        &self,
        student: &Student,
        found: &mut Vec<BugId>,
    ) -> Result<(Arc<Examination>, Option<BugId>)> {
        let gathered = self.grader.builder().gather(&student.uploads)?;
        let (sources, not_built) = match gathered {
            Ok(sources) => (Some(sources), None),
            Err(failure) => (None, Some(Arc::new(self.grader.not_built(failure)))),
        };
        let mut examine = |file| {
            let examination = match &sources {
                Some(sources) => self.examine_once(sources, file)?,
                None => not_built.clone().expect("there are sources or a failure"),
            };
            let question = Question::of(&examination, || student.digest_of_work());
            let ids = [question.map(|own| own.id), examination.bug_id().cloned()];
            found.extend(ids.iter().flatten().cloned());
            Ok((examination, ids.into_iter().flatten().next()))
        };
        let file_of = |subject| {
            let file = self.decisions.file(&subject, student, sources.as_ref());
            file.map_err(sheet_error)
        };
        if let Some(own) = file_of(Subject::Student(student.id.clone()))? {
            // A shared row that this one overrules is still about somebody.
            let unchosen = self.decisions.has_shared_rows().then(|| examine(None));
            let agrees = |id: &BugId| {
                let shared = file_of(Subject::Bug(id.clone()));
                matches!(shared, Ok(Some(shared)) if shared.name == own.name)
            };
            let id = unchosen.and_then(|own| own.ok()?.1).filter(agrees);
            return Ok((examine(Some(own))?.0, id));
        }
        let (examination, id) = examine(None)?;
        let shared = id.clone().map(|id| file_of(Subject::Bug(id)));
        match shared.transpose()?.flatten() {
            Some(shared) => Ok((examine(Some(shared))?.0, id)),
            None => Ok((examination, None)),
        }
    }

    /// Examines some `sources`, or one `file` of them, unless the same work has been examined already.
    fn examine_once(
        &self,
        sources: &Sources,
        file: Option<&Candidate>,
    ) -> Result<Arc<Examination>> {
        let examine = || match file {
            Some(file) => self.grader.examine_file(sources, file, Depth::Explanation),
            None => self.grader.examine_sources(sources, Depth::Explanation),
        };
        let naming = (self.exercise).naming(sources.telling_part(&sources.candidates[0].name));
        let key = (
            sources.fingerprint(),
            naming,
            file.map(|own| own.name.clone()),
        );
        let circumstances = (&key, self.grader.is_scored());
        let examine = || {
            self.cache
                .get_or(sources, circumstances, examine)
                .map(Arc::new)
        };
        let mut is_own = false;
        let first = self.examined.get_or_init(key.clone(), || {
            is_own = true;
            examine()
        });
        // A lone file's name is not in the fingerprint, and may be a classmate's.
        let names_no_file = first.as_deref().is_ok_and(|first| match &first.outcome {
            _ if first.choice.is_some() => false,
            Outcome::Accepted => true,
            Outcome::NotBuilt(_) | Outcome::BrokeRules(_) => false,
            Outcome::Failed(found) => found.names_no_file(),
        });
        if is_own || sources.has_several_files() || names_no_file {
            return first;
        }
        examine()
    }
}

impl ClassResults {
    /// Whether every program was accepted, or was reviewed and given every point.
    pub fn passed(&self) -> bool {
        self.students.iter().all(StudentResult::has_passed)
    }

    /// Each question that is still open, with the students who raise it. The commonest comes first.
    pub fn questions(&self) -> Vec<(&Question, Vec<&StudentResult>)> {
        let mut questions: Vec<(&Question, Vec<&StudentResult>)> = Vec::new();
        for result in &self.students {
            let Some(question) = result.open_question() else {
                continue;
            };
            match questions.iter_mut().find(|(own, _)| own.id == question.id) {
                Some((_, members)) => members.push(result),
                None => questions.push((question, vec![result])),
            }
        }
        questions.sort_by_key(|(_, members)| std::cmp::Reverse(members.len()));
        questions
    }

    /// A warning for each student whose own row gives less than the tests do. The row may have been
    /// written for work that they have since replaced.
    pub fn lowered_scores(&self) -> impl Iterator<Item = Diagnostic> {
        let results = self.students.iter();
        results.filter_map(|result| self.decisions.lowering(result))
    }

    /// Counts the students who have each standing that any has.
    pub fn standing_counts(&self) -> BTreeMap<Standing, usize> {
        let mut counts = BTreeMap::new();
        for result in &self.students {
            *counts.entry(result.standing()).or_default() += 1;
        }
        counts
    }

    /// The students whose verdicts stand, each with how they did.
    pub fn examined(&self) -> impl Iterator<Item = (&Student, &Examination)> {
        let results = self.students.iter();
        results.filter_map(|result| Some((&result.student, result.examined()?)))
    }

    /// Whether the session was cancelled before everyone was judged.
    pub fn is_partial(&self) -> bool {
        let mut results = self.students.iter();
        results.any(|result| matches!(result.examination, Err(NotJudged::Interrupted)))
    }
}
