//! An input that breaks a program, and the search for the smallest one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::answers::Judge;
use super::audit::{Audit, Auditor};
use super::compare::Expected;
use super::suite::{Test, TestName};
use super::trial::{Failure, trial};
use super::verdict::Verdict;
use crate::run::Program;
use crate::support::cleanup::Scratch;
use crate::support::error::{Error, ErrorKind, Result};
use crate::support::files;
use crate::testgen::shrink::{Oracle, shrink};

const SHRINKING_TIME: Duration = Duration::from_secs(10);
const MAX_ORIGINAL_BYTES: usize = 64 << 10;

pub(crate) struct Counterexample {
    /// The test that failed first.
    pub origin: TestName,
    /// Its input, if shrinking found a smaller one and it is short enough to keep.
    pub original_input: Option<Vec<u8>>,
    pub input: Vec<u8>,
    pub expected: Arc<Expected>,
    pub failure: Failure,
    /// Whether time ran out before shrinking was done.
    pub is_cut_short: bool,
    /// Whether running it again went differently.
    pub is_erratic: bool,
}

impl Counterexample {
    /// The failed test as it is.
    pub(super) fn new(test: &Test, failure: Failure) -> Result<Self> {
        Ok(Self {
            origin: test.name.clone(),
            original_input: None,
            input: files::read(&test.input)?,
            expected: test.expected.clone(),
            failure,
            is_cut_short: false,
            is_erratic: false,
        })
    }

    /// The smallest input found on which `program` gets the same verdict, and with which any
    /// `auditor` finds no fault.
    pub(super) fn shrunk(
        self,
        judge: &Judge<'_>,
        auditor: Option<&Auditor<'_>>,
        program: &Program,
    ) -> Result<Self> {
        let start = self.input.clone();
        let original = (start.len() <= MAX_ORIGINAL_BYTES).then(|| start.clone());
        let mut search = Search {
            judge,
            auditor,
            program,
            folder: Scratch::new()?,
            deadline: Instant::now() + SHRINKING_TIME,
            best: self,
            error: None,
        };
        if judge.can_solve() {
            shrink(&judge.generator, start, &mut search);
        }
        if let Some(error) = search.error {
            return Err(error);
        }
        search.best.original_input = original.filter(|input| *input != search.best.input);
        search.best.is_cut_short = search.is_over();
        search.best.is_erratic = !search.fails_alike_again()?;
        Ok(search.best)
    }
}

/// The shrinker's oracle: an input fails if the program gets the same verdict on it.
struct Search<'a> {
    judge: &'a Judge<'a>,
    auditor: Option<&'a Auditor<'a>>,
    program: &'a Program,
    folder: Scratch,
    deadline: Instant,
    best: Counterexample,
    error: Option<Error>,
}

impl Search<'_> {
    fn run(&self, input: &[u8], expected: &Expected) -> Result<Option<Failure>> {
        let file = self.folder.store("input", input)?;
        trial(self.judge, self.program, &file, expected)
    }

    /// `None` if the solution cannot be trusted on this input, which is no fault of the student's.
    fn answer(&self, input: &[u8]) -> Result<Option<Arc<Expected>>> {
        if let Some(auditor) = self.auditor {
            return Ok(match auditor.audit(input, None)? {
                Audit::Sound(expected) => Some(Arc::new(expected)),
                Audit::Faulty { .. } => None,
            });
        }
        match self.judge.expected(input) {
            Err(error) if error.kind() == ErrorKind::Spec => Ok(None),
            outcome => outcome.map(Some),
        }
    }

    /// Takes `input` as the best so far if it gets the same verdict, and says whether it did.
    fn try_input(&mut self, input: &[u8]) -> Result<bool> {
        let Some(expected) = self.answer(input)? else {
            return Ok(false);
        };
        let Some(failure) = self.run(input, &expected)? else {
            return Ok(false);
        };
        if failure.verdict() != self.best.failure.verdict() {
            return Ok(false);
        }
        self.best.input = input.to_vec();
        self.best.expected = expected;
        self.best.failure = failure;
        Ok(true)
    }

    fn fails_alike_again(&self) -> Result<bool> {
        let before = &self.best.failure;
        let Some(again) = self.run(&self.best.input, &self.best.expected)? else {
            return Ok(false);
        };
        // How much a program prints before it is stopped is no sign of anything.
        let was_stopped = matches!(
            before.verdict(),
            Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit
        );
        Ok(again.verdict() == before.verdict() && (was_stopped || again.actual == before.actual))
    }
}

impl Oracle for Search<'_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        match self.try_input(input) {
            Ok(fails) => fails,
            Err(mut error) => {
                if error.kind() == ErrorKind::Spec {
                    error = error.note("found while shrinking a failure");
                }
                self.error = Some(error);
                false
            }
        }
    }

    fn is_over(&self) -> bool {
        self.error.is_some() || Instant::now() >= self.deadline
    }
}
