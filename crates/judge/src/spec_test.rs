//! Tests a spec against its own files: the golden cases in `data/`, then the solution on the tests
//! that the search finds, then the programs in `submissions/`.

use std::path::{Path, PathBuf};

use run::{Builder, Upload, constructs};
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::lang::Lang;
use support::output::{KeptCopy, Outputs};
use support::parallel;

use crate::audit::SolutionFault;
use crate::cache::SuiteCache;
use crate::examination::Examination;
use crate::golden::Golden;
use crate::grader::{Depth, Grader};
use crate::problem::Problem;
use crate::rounding::Firmness;
use crate::score::Scheme;
use crate::session::Session;
use crate::submissions::{Expectation, Submission};
use crate::suite::{Suite, TestName};
use crate::timing::Timings;
use crate::verdict::Verdict;
use crate::why::breach;

/// Hears each finding as soon as it is made, and decides which changed answers are written.
pub trait TestObserver {
    fn found(&mut self, finding: TestFinding<'_>) -> Result<()>;

    /// Says whether to write the changed answer at `position` of all the `answers`. It is asked of
    /// each in turn, before any is written.
    fn accepts(&mut self, answers: &[ChangedAnswer], position: usize) -> Result<bool>;

    /// Hears where the answers that were replaced are kept.
    fn kept(&mut self, copies: &[KeptCopy]);
}

pub enum TestFinding<'a> {
    /// A golden input that must be valid is not.
    Invalid {
        input: &'a Path,
        faults: &'a [Diagnostic],
    },
    /// A golden input that must be invalid is valid.
    WronglyValid {
        input: &'a Path,
    },
    /// A golden input has no answer, though others have, and there is no solution to give one.
    Unanswered {
        input: &'a Path,
    },
    /// A right program may fail a golden case, for rounding in another way. That is no problem of
    /// the spec's, since the teacher may mean it.
    HangsOnRounding {
        input: &'a Path,
    },
    /// This many changed answers were written.
    AnswersWritten(usize),
    /// This many changed answers were left as they are.
    AnswersNotWritten(usize),
    SolutionFault(&'a SolutionFault),
    /// The solution breaks a rule of `[code]`, as these words say.
    SolutionBreaksRule(String),
    /// A program could not be held to `[code]`, since its syntax tree cannot be read.
    Unchecked {
        program: &'a Path,
    },
    /// A submission got a verdict that its folder allows.
    RightVerdict {
        program: &'a Path,
        verdict: Verdict,
    },
    WrongVerdict {
        program: &'a Path,
        expectation: &'a Expectation,
        examination: &'a Examination,
    },
    /// All the submissions have been run.
    Timed(&'a Timings),
}

impl TestFinding<'_> {
    fn problems(&self) -> usize {
        match self {
            Self::Invalid { .. }
            | Self::WronglyValid { .. }
            | Self::Unanswered { .. }
            | Self::SolutionFault(_)
            | Self::SolutionBreaksRule(_)
            | Self::WrongVerdict { .. } => 1,
            Self::AnswersNotWritten(count) => *count,
            Self::HangsOnRounding { .. }
            | Self::Unchecked { .. }
            | Self::AnswersWritten(_)
            | Self::Timed(_)
            | Self::RightVerdict { .. } => 0,
        }
    }
}

/// A golden answer that the solution does not give.
pub struct ChangedAnswer {
    /// The path of the golden input.
    pub case: PathBuf,
    pub input: Vec<u8>,
    /// The saved answer, unless its file is missing.
    pub old: Option<Vec<u8>>,
    /// The solution's output.
    pub new: Vec<u8>,
}

impl ChangedAnswer {
    /// The path of the answer's file.
    pub fn path(&self) -> PathBuf {
        self.case.with_extension("ans")
    }
}

pub struct Summary {
    pub cases: usize,
    pub submissions: usize,
    pub problems: usize,
}

impl Summary {
    pub fn passed(&self) -> bool {
        self.problems == 0
    }
}

pub fn run(session: &Session, observer: &mut impl TestObserver) -> Result<Summary> {
    let (problem, spec) = (&session.problem, session.spec());
    let home = spec.folder().unwrap_or(Path::new(spec.name()));
    let submissions = Submission::all(spec)?;
    let cases = Golden::all(spec)?;
    let is_searched = spec.solver.is_some() && problem.options.generation.count != Some(0);
    if cases.is_empty() && submissions.is_empty() && !is_searched {
        return Err(Error::usage(Diagnostic::error(format!(
            "there is nothing to test: {} has no data/**/*.in and no submissions/",
            home.display()
        ))));
    }

    let mut tester = Tester {
        problem,
        home,
        suite: Suite::empty()?,
        // A spec with no answers at all only validates.
        needs_answers: !submissions.is_empty() || cases.iter().any(|case| case.answer.is_some()),
        changed: Vec::new(),
        findings: Findings {
            observer,
            problems: 0,
        },
    };
    for case in &cases {
        tester.test_case(case)?;
    }
    tester.settle_changed_answers()?;
    tester.test_rounding()?;
    tester.test_code_rules()?;
    if is_searched || !submissions.is_empty() {
        tester.test_solution()?;
    }
    tester.suite.require_soundness(problem)?;
    let scheme = match tester.suite.tests.is_empty() {
        true => None,
        false => Scheme::new(problem, &tester.suite)?,
    };
    if !submissions.is_empty() {
        tester.test_submissions(&submissions, scheme.as_ref())?;
    }
    Ok(Summary {
        cases: cases.len(),
        submissions: submissions.len(),
        problems: tester.findings.problems,
    })
}

/// Passes findings on, and counts the problems among them.
struct Findings<'a, O> {
    observer: &'a mut O,
    problems: usize,
}

impl<O: TestObserver> Findings<'_, O> {
    fn add(&mut self, finding: TestFinding<'_>) -> Result<()> {
        self.problems += finding.problems();
        self.observer.found(finding)
    }
}

struct Tester<'a, O> {
    problem: &'a Problem,
    /// The spec's folder, or a built-in's name.
    home: &'a Path,
    /// The valid cases so far, for the submissions.
    suite: Suite,
    needs_answers: bool,
    changed: Vec<ChangedAnswer>,
    findings: Findings<'a, O>,
}

impl<O: TestObserver> Tester<'_, O> {
    fn test_case(&mut self, case: &Golden) -> Result<()> {
        let input = &self.home.join(&case.path);
        let faults = self.problem.spec.faults_of(&case.input[..])?;
        if case.must_be_invalid {
            if faults.is_empty() && self.problem.spec.manifest().has_grammar {
                self.findings.add(TestFinding::WronglyValid { input })?;
            }
            return Ok(());
        }
        if !faults.is_empty() {
            let faults = &faults;
            return self.findings.add(TestFinding::Invalid { input, faults });
        }
        self.test_answer(case)
    }

    /// Adds a valid case to the suite, and holds its answer against the solution's.
    fn test_answer(&mut self, case: &Golden) -> Result<()> {
        let name = TestName::File(case.path.clone());
        let (problem, protocol) = (self.problem, &self.problem.protocol);
        if !problem.can_solve() && !protocol.is_interactive() && case.answer.is_none() {
            if self.needs_answers {
                let input = &self.home.join(&case.path);
                self.findings.add(TestFinding::Unanswered { input })?;
            }
            return Ok(());
        }

        let expected = problem.expected_for(case)?;
        let test = self.suite.add(name, &case.input, expected)?;
        if !problem.can_solve() || protocol.is_interactive() {
            return Ok(());
        }
        if let Some(answer) = &case.answer {
            let difference = protocol.check(&test.input, &test.expected, answer)?;
            if difference.is_none() {
                return Ok(());
            }
        }
        self.changed.push(ChangedAnswer {
            case: self.home.join(&case.path),
            input: case.input.clone(),
            old: case.answer.clone(),
            new: test.expected.output.clone(),
        });
        Ok(())
    }

    fn settle_changed_answers(&mut self) -> Result<()> {
        let mut accepted = Vec::new();
        for (position, answer) in self.changed.iter().enumerate() {
            if self.findings.observer.accepts(&self.changed, position)? {
                accepted.push(answer);
            }
        }
        if !accepted.is_empty() {
            let kept = write_answers(&self.home.join("data"), &accepted)?;
            self.findings.observer.kept(&kept);
            self.findings
                .add(TestFinding::AnswersWritten(accepted.len()))?;
        }
        match self.changed.len() - accepted.len() {
            0 => Ok(()),
            left => self.findings.add(TestFinding::AnswersNotWritten(left)),
        }
    }

    fn test_rounding(&mut self) -> Result<()> {
        let tests = &self.suite.tests;
        let check = if tests.is_empty() {
            None
        } else {
            self.problem.rounding()?
        };
        let Some(check) = check else {
            return Ok(());
        };
        let inputs = self.suite.inputs()?;
        let answers = tests.iter().map(|test| &test.expected.output[..]);
        let solved = Vec::from_iter(inputs.iter().map(Vec::as_slice).zip(answers));
        for (test, firmness) in tests.iter().zip(check.firmness(self.problem, &solved)?) {
            if let (TestName::File(path), Firmness::Hanging) = (&test.name, firmness)
                && test.expected.alternatives.is_empty()
            {
                let input = &self.home.join(path);
                self.findings.add(TestFinding::HangsOnRounding { input })?;
            }
        }
        Ok(())
    }

    fn test_code_rules(&mut self) -> Result<()> {
        let (spec, manifest) = (&self.problem.spec, self.problem.spec.manifest());
        let (Some(solution), Some(_)) = (spec.solution_program(), &manifest.code) else {
            return Ok(());
        };
        let program = &solution.file.path;
        let builder = Builder::for_students(&spec.toolchains, &[], manifest.limits);
        let sources = builder.gather(&[Upload::of(program)])?.ok();
        match sources.and_then(|own| constructs::breaches(manifest, &own, &own.candidates[0])) {
            Some(breaches) => breaches.iter().try_for_each(|own| {
                let words = breach::describe(Lang::En, own);
                self.findings.add(TestFinding::SolutionBreaksRule(words))
            }),
            None => self.findings.add(TestFinding::Unchecked { program }),
        }
    }

    fn test_solution(&mut self) -> Result<()> {
        let golden = self.suite.inputs()?;
        let golden: Vec<&[u8]> = golden.iter().map(Vec::as_slice).collect();
        let cache = SuiteCache::open(self.problem, &golden);
        self.suite.add_generated(self.problem, &golden, cache)?;
        for fault in &self.suite.faults {
            self.findings.add(TestFinding::SolutionFault(fault))?;
        }
        Ok(())
    }

    fn test_submissions(
        &mut self,
        submissions: &[Submission],
        scheme: Option<&Scheme>,
    ) -> Result<()> {
        if self.suite.tests.is_empty() {
            let message = "there is no test to run the submissions on";
            return Err(Error::usage(Diagnostic::error(message)));
        }

        let grader = Grader::new(self.problem, &self.suite, scheme, &[])?.for_many();
        let examine = |submission: &Submission| {
            grader.examine(&[Upload::of(&submission.program)], Depth::Verdict)
        };
        let threads = self.problem.threads();
        let mut timings = Timings::new(self.problem, &self.suite, scheme);
        parallel::in_order_on(threads, submissions, examine, |submission, examination| {
            let (examination, program) = (examination?, &submission.program);
            if examination.is_unchecked {
                self.findings.add(TestFinding::Unchecked { program })?;
            }
            self.findings.add(finding_on(submission, &examination))?;
            timings.add(self.problem, &self.suite, submission, &examination)
        })?;
        self.findings.add(TestFinding::Timed(&timings))
    }
}

/// Writes all the `answers` under `data`, or none.
fn write_answers(data: &Path, answers: &[&ChangedAnswer]) -> Result<Vec<KeptCopy>> {
    let mut outputs = Outputs::default();
    outputs.folder(data)?;
    for answer in answers {
        outputs.file(&answer.path())?;
    }
    let mut writer = outputs.open()?;
    for answer in answers {
        writer.add(&answer.path(), &answer.new)?;
    }
    writer.commit()
}

fn finding_on<'a>(submission: &'a Submission, examination: &'a Examination) -> TestFinding<'a> {
    let (program, expectation) = (&submission.program, &submission.expectation);
    let verdict = examination.verdict();
    if expectation.is_met(verdict, &examination.results) {
        return TestFinding::RightVerdict { program, verdict };
    }
    TestFinding::WrongVerdict {
        program,
        expectation,
        examination,
    }
}
