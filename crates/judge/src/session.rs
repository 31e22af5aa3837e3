//! [`Session`]: judging as a library.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use run::{Cancel, LoadedSpec, Pool, RunContext};
use sheets::sheet::{self, DecisionSheet};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::files;
use support::lang::Lang;

use crate::audit::SolutionFault;
use crate::check::{AnswerSource, OutputCheck};
use crate::class::{self, ClassResults, Download, Student, StudentResult};
use crate::compare::Expected;
use crate::examination::Examination;
use crate::grader::Grader;
use crate::problem::{Problem, once};
use crate::score::Scheme;
use crate::search::Generation;
use crate::suite::{Suite, TestName};
use crate::verdict::Difference;

/// How a [`Session`] chooses its tests, and what it may use of the machine.
#[derive(Clone)]
pub struct Options {
    /// The tests to generate, after the spec's golden cases.
    pub generation: Generation,
    /// Whether [`Session::judge_class`] searches on against the programs that pass.
    pub hunts: bool,
    /// The workers that run programs. Give sessions that work at once clones of one pool.
    pub pool: Pool,
    /// The switch that stops this session.
    pub cancel: Cancel,
    /// The folder in which searches are kept for later sessions. By default there is none.
    pub cache: Option<PathBuf>,
    /// Whether programs run even where this system cannot confine them. By default they do not.
    pub allows_unconfined: bool,
    /// Whether root runs students' programs as the user `nobody`, where they cannot be confined.
    #[doc(hidden)]
    pub falls_back_on_nobody: bool,
    /// The listener for warnings, progress and the log. By default nobody listens.
    pub observer: Arc<dyn Observer>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            generation: Generation::default(),
            hunts: false,
            pool: Pool::default(),
            cancel: Cancel::default(),
            cache: None,
            allows_unconfined: false,
            falls_back_on_nobody: false,
            observer: Arc::new(()),
        }
    }
}

impl Options {
    /// The conditions under which programs run with these options.
    #[doc(hidden)]
    pub fn context(&self) -> RunContext {
        let observer = self.observer.clone();
        RunContext {
            pool: self.pool.clone(),
            cancel: self.cancel.clone(),
            log: Some(Arc::new(move |line| observer.log(line))),
            allows_unconfined: self.allows_unconfined,
            falls_back_on_nobody: self.falls_back_on_nobody,
            ..RunContext::default()
        }
    }
}

/// Hears what happens in a [`Session`] while it works. It may be called from any thread.
#[allow(unused_variables)]
pub trait Observer: Send + Sync {
    /// Hears a reason to trust the verdicts less.
    fn warn(&self, warning: Diagnostic) {}

    /// Hears how far a `stage` has come. It is over once `done` reaches `total`.
    fn progress(&self, stage: Stage, done: usize, total: usize) {}

    /// Hears one line for each command that was run, and for each use of the cache.
    fn log(&self, line: &dyn Display) {}
}

impl Observer for () {}

/// A part of the work that may take long.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The search is looking for tests.
    Searching,
    /// The solution is answering the chosen tests.
    Answering,
    /// Programs are being run on the tests.
    Judging,
}

/// Judges programs against one spec.
///
/// It builds its suite once, when that is first needed, and any number of threads may then judge
/// with it. It prints nothing, and shares nothing with other sessions but what its [`Options`] name.
pub struct Session {
    pub(crate) problem: Problem,
    suite: OnceLock<Result<Arc<Suite>>>,
    scheme: OnceLock<Result<Option<Scheme>>>,
}

impl Session {
    /// Starts a session for a `gabarito::Spec`. Nothing is built or run yet.
    pub fn new(spec: impl AsRef<LoadedSpec>, options: Options) -> Self {
        Self::of(Problem::new(spec.as_ref(), options))
    }

    pub(crate) fn of(problem: Problem) -> Self {
        Self {
            problem,
            suite: OnceLock::new(),
            scheme: OnceLock::new(),
        }
    }

    /// Makes a valid `input` the only test. It is worth one point, whatever `[score]` says.
    pub fn with_input(mut self, name: TestName, input: &[u8]) -> Result<Self> {
        let input = self.problem.strict_form(input)?;
        let suite = Suite::single(&self.problem, name, &input)?;
        self.suite = Ok(Arc::new(suite)).into();
        Ok(self.without_score())
    }

    /// Takes the `tests` that another session chose, with the `faults` that it found in the solution
    /// and the positions of its `ordinary` tests.
    #[doc(hidden)]
    pub fn with_tests(
        mut self,
        tests: impl IntoIterator<Item = (TestName, Vec<u8>, Expected)>,
        faults: Vec<SolutionFault>,
        ordinary: Vec<usize>,
    ) -> Result<Self> {
        let mut suite = Suite::empty()?;
        for (name, input, expected) in tests {
            suite.add(name, &input, Arc::new(expected))?;
        }
        (suite.faults, suite.ordinary) = (faults, ordinary);
        self.suite = Ok(Arc::new(suite)).into();
        self.scheme = OnceLock::new();
        Ok(self)
    }

    /// Makes each test worth one point, whatever `[score]` says.
    #[doc(hidden)]
    pub fn without_score(mut self) -> Self {
        self.scheme = Ok(None).into();
        self
    }

    #[doc(hidden)]
    pub fn spec(&self) -> &LoadedSpec {
        &self.problem.spec
    }

    /// The tests that every program gets. The first call searches for them, which takes seconds.
    pub fn suite(&self) -> Result<&Arc<Suite>> {
        once(&self.suite, || Suite::build(&self.problem).map(Arc::new))
    }

    /// Does all that must come before the first verdict, and warns of a weak suite. Judging does
    /// this by itself, so call it only to learn early that the spec is broken.
    pub fn prepare(&self) -> Result<&Arc<Suite>> {
        if self.problem.options.hunts {
            self.problem.require_solution()?;
            self.spec().require_grammar("hunt for more tests")?;
        }
        self.scheme()?;
        self.suite()
    }

    /// What each test counts towards, unless the spec has no `[score]`.
    #[doc(hidden)]
    pub fn scheme(&self) -> Result<Option<&Scheme>> {
        let scheme = once(&self.scheme, || {
            let suite = self.suite()?;
            suite.warn_of_weakness(&self.problem);
            Scheme::new(&self.problem, suite)
        });
        scheme.map(Option::as_ref)
    }

    /// Judges one program, which is a source file, an executable, an archive or a folder.
    ///
    /// An error is never the program's fault, and means that it has no verdict and no score. That is
    /// so if the session was cancelled, if this machine lacks the program's language, or if it raises
    /// a question. [`result_of`](Self::result_of) gives the question as data.
    pub fn judge(&self, program: impl AsRef<Path>) -> Result<Examination> {
        let result = self.result_of(program)?;
        if let Some(question) = result.open_question() {
            let message = format!("it needs review: {}", question.describe(Lang::En));
            return Err(Error::usage(Diagnostic::error(message)));
        }
        let examination = result.examination.ok().and_then(Arc::into_inner);
        Ok(examination.expect("a program that is judged alone shares its examination with none"))
    }

    /// Like [`judge`](Self::judge), but a question is a part of the result, and no error.
    pub fn result_of(&self, program: impl AsRef<Path>) -> Result<StudentResult> {
        let (path, scheme) = (program.as_ref(), self.scheme()?);
        let grader = Grader::new(&self.problem, self.suite()?, scheme, &[path.to_owned()])?;
        class::judge_alone(&grader, Student::alone(path))
    }

    /// Judges everyone in a class's folder or archive, or each of several programs.
    ///
    /// After a cancellation, those who were finished keep their results. It is an error if nobody
    /// could be judged for any other reason.
    pub fn judge_class(&self, paths: &[PathBuf]) -> Result<ClassResults> {
        let mut download = Download::read(paths, self.spec(), &[])?;
        download.settle(None)?;
        self.judge_download(&download)
    }

    /// Like [`judge_class`](Self::judge_class), and follows the sheet of `decisions` at that path.
    pub fn judge_class_with(&self, paths: &[PathBuf], decisions: &Path) -> Result<ClassResults> {
        let bytes = files::read_at_most(files::open(decisions)?, decisions, sheet::MAX_BYTES)?;
        let sheet = DecisionSheet::read(decisions.display().to_string(), &bytes)?;
        let mut download = Download::read(paths, self.spec(), &[])?;
        for warning in download.decide(sheet, self.spec(), true)? {
            self.problem.warn(warning);
        }
        download.settle(None)?;
        download.check_decisions(self.spec())?;
        self.judge_download(&download)
    }

    /// Like [`judge_class`](Self::judge_class), for a class that has been read already.
    #[doc(hidden)]
    pub fn judge_download(&self, download: &Download) -> Result<ClassResults> {
        class::judge(&self.problem, self.prepare()?, self.scheme()?, download)
    }

    /// Says what is wrong with `output` as the answer to `input`, if anything is.
    pub fn check(&self, input: &[u8], output: &[u8]) -> Result<Option<Difference>> {
        let check = OutputCheck::new(self, &[])?;
        let input = self.problem.strict_form(input)?;
        check.run(&input, AnswerSource::Solution, output)
    }
}
