//! An input that breaks a program, and the search for the smallest one.

use std::sync::Arc;
use std::time::{Duration, Instant};

use engine::testgen::shrink::{Oracle, shrink};
use run::instrument::Defect;
use support::cleanup::Scratch;
use support::error::{ErrorKind, Result};
use support::files;
use support::kept::Kept;

use super::answers::Judge;
use super::audit::{Audit, Auditor};
use super::compare::Expected;
use super::test::{Test, TestName};
use super::trial::{Contestant, Failure};
use super::verdict::{Difference, Verdict};

const SHRINKING_TIME: Duration = Duration::from_secs(10);
const MAX_ORIGINAL_BYTES: usize = 64 << 10;

/// Its texts wait on disk, so that memory does not grow with the class.
pub struct Counterexample {
    /// The test that failed first.
    pub origin: TestName,
    /// Its input, if shrinking found a smaller one and it is short enough to keep.
    pub original_input: Option<Kept>,
    pub input: Kept,
    pub expected: Kept,
    /// What it printed, or with an interactor their dialogue.
    pub actual: Kept,
    pub is_dialogue: bool,
    pub stderr: Vec<u8>,
    pub difference: Difference,
    pub lacked_final_newline: bool,
    /// What a sanitizer or the compiler says is wrong, with its line.
    pub causes: Vec<Defect>,
    /// Whether shrinking was ended before it was done.
    pub is_cut_short: bool,
    /// Whether running it again went differently.
    pub is_erratic: bool,
}

/// A failure that is still being worked on.
pub(super) struct Failing {
    origin: TestName,
    input: Vec<u8>,
    expected: Arc<Expected>,
    failure: Failure,
}

impl Failing {
    pub(super) fn new(test: &Test, failure: Failure) -> Result<Self> {
        Ok(Self {
            origin: test.name.clone(),
            input: files::read(&test.input)?,
            expected: test.expected.clone(),
            failure,
        })
    }

    /// As it is.
    pub(super) fn kept(self) -> Result<Counterexample> {
        Ok(Counterexample {
            origin: self.origin,
            original_input: None,
            input: Kept::new(&self.input)?,
            expected: Kept::new(&self.expected.output)?,
            actual: Kept::new(&self.failure.actual)?,
            stderr: self.failure.stderr,
            difference: self.failure.difference,
            lacked_final_newline: self.failure.lacked_final_newline,
            causes: Vec::new(),
            is_dialogue: self.failure.is_dialogue,
            is_cut_short: false,
            is_erratic: false,
        })
    }

    /// The smallest input found on which the `contestant` gets the same verdict, and with which any
    /// `auditor` finds no fault.
    pub(super) fn shrunk(
        self,
        judge: &Judge<'_>,
        auditor: Option<&Auditor<'_>>,
        contestant: &Contestant,
    ) -> Result<Counterexample> {
        let start = self.input.clone();
        let mut search = Search {
            judge,
            auditor,
            contestant,
            folder: Scratch::new()?,
            deadline: Instant::now() + SHRINKING_TIME,
            best: self,
            has_trouble: false,
        };
        if judge.can_generate() {
            shrink(&judge.generator, start.clone(), &mut search);
        }
        let is_original_kept = start != search.best.input && start.len() <= MAX_ORIGINAL_BYTES;
        Ok(Counterexample {
            original_input: is_original_kept.then(|| Kept::new(&start)).transpose()?,
            is_cut_short: search.is_over(),
            is_erratic: search.is_erratic().unwrap_or(false),
            ..search.best.kept()?
        })
    }
}

/// The shrinker's oracle: an input fails if the program gets the same verdict on it.
struct Search<'a> {
    judge: &'a Judge<'a>,
    auditor: Option<&'a Auditor<'a>>,
    contestant: &'a Contestant,
    folder: Scratch,
    deadline: Instant,
    best: Failing,
    /// Whether the machine has failed, as with a full disk.
    has_trouble: bool,
}

impl Search<'_> {
    fn run(&self, input: &[u8], expected: &Expected) -> Result<Option<Failure>> {
        let file = self.folder.store("input", input)?;
        self.contestant.trial(self.judge, &file, expected)
    }

    /// `None` if the solution cannot be trusted on this input.
    fn answer(&self, input: &[u8]) -> Result<Option<Arc<Expected>>> {
        let Some(auditor) = self.auditor else {
            return self.judge.expected(input).map(Some);
        };
        Ok(match auditor.audit(input, None)? {
            Audit::Sound(expected) => Some(Arc::new(expected)),
            Audit::Faulty { .. } | Audit::Discarded => None,
        })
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

    /// A program that is near a limit falls on either side of it, and that is no sign of anything.
    fn is_erratic(&self) -> Result<bool> {
        let before = &self.best.failure;
        if before.verdict().is_past_limit() {
            return Ok(false);
        }
        Ok(match self.run(&self.best.input, &self.best.expected)? {
            Some(again) if again.verdict() == Verdict::TimeLimit => false,
            // The two sides' lines may cross in another order.
            Some(again) if again.is_dialogue => false,
            Some(again) => again.verdict() != before.verdict() || again.actual != before.actual,
            None => true,
        })
    }
}

impl Oracle for Search<'_> {
    fn fails(&mut self, input: &[u8]) -> bool {
        // An input that the solution discards, or that upsets it or the checker, is passed over.
        self.try_input(input).unwrap_or_else(|error| {
            self.has_trouble |= !matches!(error.kind(), ErrorKind::Spec | ErrorKind::InvalidInput);
            false
        })
    }

    fn is_over(&self) -> bool {
        self.has_trouble || Instant::now() >= self.deadline
    }
}
