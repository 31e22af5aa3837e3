//! One program against a suite: from what was handed in to a verdict, a score, and an input that
//! breaks it.

mod examinee;
mod runs;
pub(crate) mod schedule;

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use run::constructs::{self, Breach};
use run::instrument::{Defect, Sanitized};
use run::luck::{Filled, Luck};
use run::{BuildFailure, Builder, Candidate, OwnCode, Sources, Upload, source_text};
use support::cleanup::Scratch;
use support::error::Result;

pub(crate) use self::examinee::Examinee;
use crate::audit::Audit;
use crate::bug;
use crate::examination::{Counterexample, Examination, Outcome};
use crate::problem::Problem;
use crate::protocol::FailedRun;
use crate::score::{Scheme, Score};
use crate::shrink::FailingInput;
use crate::suite::Suite;
use crate::tested::TestedProgram;
use crate::verdict::{TestResult, Verdict};
use crate::why::{AnswerWords, Reply, Slip};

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
    pub(crate) secrets: Vec<PathBuf>,
    /// The audit that keeps shrinking off the inputs on which the solution is known to be wrong.
    audit: Option<&'a Audit>,
    /// The answers' decimal places, if they are too few for the tolerance.
    too_few_places: Option<i64>,
    /// Whether one program has the pool to itself, and its tests are the progress to tell of.
    is_for_one: bool,
    answer_words: OnceLock<AnswerWords>,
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
            answer_words: OnceLock::new(),
        })
    }

    /// Makes it a grader for many programs at once, each of which runs one test at a time.
    pub(crate) fn for_many(self) -> Self {
        Self {
            is_for_one: false,
            ..self
        }
    }

    /// Whether it scores by the spec's scheme, and not with a point for each test.
    pub(crate) fn is_scored(&self) -> bool {
        self.scheme.is_some()
    }

    /// The number of tests that one program is run on at once.
    fn threads(&self) -> usize {
        if self.is_for_one {
            self.problem.threads()
        } else {
            1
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
        let examination = Examination {
            outcome: Outcome::NotBuilt(failure),
            ..self.scored(results)
        };
        self.with_bug(examination)
    }

    fn with_bug(&self, examination: Examination) -> Examination {
        Examination {
            bug: bug::id_of(&examination, &self.suite.tests),
            ..examination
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
            is_unchecked: false,
            bug: None,
            code: OwnCode::default(),
            replies: Vec::new(),
            longest: Duration::ZERO,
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
        let code = OwnCode::of(sources, candidate);
        let mut examination = match built {
            Ok(program) => {
                let filled = match self.is_solution(&code) {
                    true => None,
                    false => Filled::of(self.builder(), sources, candidate, &code)?,
                };
                match constructs::breaches(self.problem.spec.manifest(), sources, candidate) {
                    Some(breaches) if !breaches.is_empty() => {
                        let tested = self.examine_code(program, code, filled, Depth::Verdict)?;
                        self.with_breaches(tested, breaches)
                    }
                    breaches => Examination {
                        is_unchecked: breaches.is_none(),
                        ..self.examine_code(program, code, filled, depth)?
                    },
                }
            }
            Err(failure) => Examination {
                code,
                ..self.not_built(failure)
            },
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
            && !matches!(found.luck, Some(Luck::Variable { .. } | Luck::Heap))
        {
            // The verdict stands, even if what would explain it cannot be done.
            let defects = self.defects(sources, candidate, found);
            found.explain_by(defects.unwrap_or_default());
        }
        Ok(examination)
    }

    /// Takes away the points of a program that was `tested`, and has these `breaches`. Its results
    /// stay, for the teacher to decide on.
    fn with_breaches(&self, tested: Examination, breaches: Vec<Breach>) -> Examination {
        let no_results = vec![TestResult::NotBuilt; tested.tests()];
        self.with_bug(Examination {
            outcome: Outcome::BrokeRules(breaches),
            results: tested.results,
            longest: tested.longest,
            code: tested.code,
            ..self.scored(no_results)
        })
    }

    /// Whether the `code` is the solution's, which passes even if it is only lucky.
    fn is_solution(&self, code: &OwnCode) -> bool {
        let language = code.language.as_ref().filter(|own| own.is_like_c());
        let (Some(_), Some(solution)) = (language, self.problem.spec.solution_program()) else {
            return false;
        };
        let path = &solution.file.path;
        OwnCode::lone(language, path, &source_text(path)).outline == code.outline
    }

    /// Examines a `program` of whose source nothing is known.
    #[cfg(test)]
    pub(crate) fn examine_program(
        &self,
        program: TestedProgram,
        depth: Depth,
    ) -> Result<Examination> {
        self.examine_code(program, OwnCode::default(), None, depth)
    }

    /// Examines the `program` with this `code`. A `filled` build of it shows where it is only lucky.
    pub(crate) fn examine_code(
        &self,
        program: TestedProgram,
        code: OwnCode,
        filled: Option<Filled<'_>>,
        depth: Depth,
    ) -> Result<Examination> {
        let (problem, tests) = (self.problem, &self.suite.tests);
        let threads = self.threads();
        let program = program.prepared_on(threads, problem, tests)?;
        let mut examinee = Examinee::new(problem, tests, program, &code, filled)?;
        // A program that has diverged shares nothing more, so this is done twice at most.
        let mut examination = loop {
            if let Some(examination) = self.try_examining(&examinee, depth)? {
                break examination;
            }
            examinee = examinee.afresh(threads, problem, tests)?;
        };
        let explains = depth == Depth::Explanation && examination.counterexample().is_some();
        // No key forgives luck, although the program as it stands would then pass.
        let advises = explains && !examinee.is_lucky();
        (examinee.program).report_wording(problem, tests, &mut examination, advises);
        Ok(self.with_bug(Examination {
            code,
            ..examination
        }))
    }

    /// Runs the tests, and looks into the first failure. It gives `None` if that has to be done again,
    /// since a shared process went otherwise than a new one.
    fn try_examining(&self, examinee: &Examinee<'_>, depth: Depth) -> Result<Option<Examination>> {
        let problem = self.problem;
        let (mut examination, shown) = self.run_tests(examinee)?;
        let mut failing = shown
            .map(|(test, failure)| FailingInput::new(test, failure))
            .transpose()?;
        if let (Some(failing), Depth::Explanation) = (&mut failing, depth) {
            failing.shrink(problem, self.audit, examinee)?;
        }
        if examinee.program.executor.has_diverged()? {
            return Ok(None);
        }
        if let Some(failing) = failing {
            let found = failing.into_counterexample(problem, examinee, self.answer_words())?;
            examination.outcome = Outcome::Failed(Box::new(found));
        }
        Ok(Some(examination))
    }

    fn answer_words(&self) -> &AnswerWords {
        (self.answer_words).get_or_init(|| AnswerWords::of(&self.suite.tests))
    }

    /// What is kept of an `examinee`'s `failure` on the test at this `position`.
    fn reply(&self, examinee: &Examinee<'_>, position: usize, failure: &FailedRun) -> Reply {
        let expected = &self.suite.tests[position].expected.output;
        Reply {
            test: position,
            gist: self.answer_words().gist(examinee.code, expected, failure),
            slip: Slip::of(expected, failure),
        }
    }

    /// What the sanitizers or the compiler of a C or C++ program say is wrong with it.
    fn defects(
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
