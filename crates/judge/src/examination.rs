//! What came of judging one program.

use std::borrow::Cow;
use std::fs;

use run::instrument::Defect;
use run::{BuildFailure, Ending, wording};
use support::cleanup::Scratch;
use support::error::Result;
use support::lang::Lang;
use support::text::escape;

use crate::bug::BugId;
use crate::choice::Choice;
use crate::lenient::Wording;
use crate::score::Score;
use crate::suite::TestName;
use crate::verdict::{Difference, TestResult, Verdict};

/// How one program did on a suite.
#[derive(Debug)]
pub struct Examination {
    /// The result of each test, in the suite's order.
    pub results: Vec<TestResult>,
    /// Whether it was accepted, and if not, why.
    pub outcome: Outcome,
    /// The points that it earned.
    pub score: Score,
    /// The file that was judged, if several were handed in.
    pub choice: Option<Choice>,
    /// Whether it fails only for what `compare = "lenient"` forgives.
    pub passes_leniently: bool,
    /// Whether it fails only for its prompts, which `ignore_prompts` forgives.
    pub passes_without_prompts: bool,
    /// The ways of saying the answers that `lenient` accepted from it.
    pub wordings: Vec<Wording>,
    /// The ways of saying them that only a person can accept. The results take these for right, so
    /// while there is one, the score must not be given out.
    pub unsettled: Vec<Wording>,
    pub(crate) bug: Option<BugId>,
    /// A digest of which tests it failed, and how.
    pub(crate) behaviour: u64,
    /// The position of each test that it answered wrongly, and a digest of what it said.
    pub(crate) wrong_answers: Vec<(usize, u64)>,
}

/// The way in which an [`Examination`] ended.
#[derive(Debug)]
pub enum Outcome {
    /// The program passed every test.
    Accepted,
    /// It does not compile, or what was handed in is no program.
    NotBuilt(BuildFailure),
    /// It failed a test.
    Failed(Box<Counterexample>),
}

impl Examination {
    /// The verdict, which is that of the first failure if there was one.
    pub fn verdict(&self) -> Verdict {
        match &self.outcome {
            Outcome::Accepted => Verdict::Accepted,
            Outcome::NotBuilt(_) => Verdict::CompileError,
            Outcome::Failed(found) => found.difference.verdict(),
        }
    }

    /// The number of tests that it passed.
    pub fn passed(&self) -> usize {
        let results = self.results.iter();
        results.filter(|result| result.is_passed()).count()
    }

    /// The number of tests in the suite.
    pub fn tests(&self) -> usize {
        self.results.len()
    }

    /// The smallest input found on which it fails, if it was built and failed a test.
    pub fn counterexample(&self) -> Option<&Counterexample> {
        match &self.outcome {
            Outcome::Failed(found) => Some(found),
            Outcome::Accepted | Outcome::NotBuilt(_) => None,
        }
    }

    /// Says why it was not accepted: what the compiler said, or how its counterexample fails.
    pub fn message(&self, lang: Lang) -> Option<String> {
        match &self.outcome {
            Outcome::Accepted => None,
            Outcome::NotBuilt(failure) => {
                Some(String::from_utf8_lossy(&wording::build_failure(lang, failure)).into_owned())
            }
            Outcome::Failed(found) => Some(found.describe(lang)),
        }
    }

    /// The id that it shares with the programs that fail alike, unless it was accepted.
    pub fn bug_id(&self) -> Option<&BugId> {
        self.bug.as_ref()
    }

    /// Whether what was handed in holds a program, even one that does not compile.
    pub fn has_program(&self) -> bool {
        !matches!(
            self.outcome,
            Outcome::NotBuilt(BuildFailure::NotAProgram(_))
        )
    }

    /// Whether running it again on its counterexample went differently.
    pub fn is_erratic(&self) -> bool {
        self.counterexample().is_some_and(|found| found.is_erratic)
    }
}

/// An input that breaks a program.
#[derive(Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// The test that failed first.
    pub origin: TestName,
    /// That test's input, if shrinking found a smaller one and it is short enough to keep.
    pub original_input: Option<Spooled>,
    /// The smallest input found on which the program gets the same verdict.
    pub input: Spooled,
    /// The right output for it.
    pub expected: Spooled,
    /// What the program printed, or with an interactor their dialogue.
    pub actual: Spooled,
    /// Whether `actual` is a dialogue.
    pub is_dialogue: bool,
    /// The start and the end of what the program wrote to standard error.
    pub stderr: Vec<u8>,
    /// The first way in which the run differs from a right one.
    pub difference: Difference,
    /// Whether it went wrong only once the input's last line end was taken away.
    pub lacked_final_newline: bool,
    /// Whether shrinking was ended before it was done.
    pub is_cut_short: bool,
    /// Whether running the program again went differently.
    pub is_erratic: bool,
    pub(crate) causes: Vec<Defect>,
}

impl Counterexample {
    /// Says in one line how the program fails, with what is known of the cause.
    pub fn describe(&self, lang: Lang) -> String {
        let mut text = self.difference.describe(lang);
        if self.lacked_final_newline {
            text = lang.without_final_newline(text);
        }
        if let Difference::Ending { ending, .. } = self.difference
            && ending == Ending::WallLimit
            && self.is_dialogue
        {
            text = format!("{text}; {}", lang.flush_advice());
        }
        match self.cause(lang) {
            Some(cause) => lang.likely_cause(text, escape(cause)),
            None => text,
        }
    }

    /// What a sanitizer or the compiler says is wrong with the program, with its line.
    pub fn cause(&self, lang: Lang) -> Option<String> {
        let causes = Vec::from_iter(self.causes.iter().map(|cause| cause.describe(lang)));
        (!causes.is_empty()).then(|| causes.join("; "))
    }

    /// Whether nothing in it can name the program's file.
    pub(crate) fn names_no_file(&self) -> bool {
        self.stderr.is_empty() && self.causes.is_empty()
    }
}

/// Bytes that wait on disk if they are many, so that memory does not grow with the class.
#[derive(Debug)]
pub struct Spooled {
    head: Vec<u8>,
    pub(crate) length: usize,
    whole: Option<Scratch>,
}

impl Spooled {
    const IN_MEMORY: usize = 16 << 10;
    const FILE: &str = "spooled";

    pub(crate) fn new(bytes: &[u8]) -> Result<Self> {
        let mut whole = None;
        if bytes.len() > Self::IN_MEMORY {
            whole.insert(Scratch::new()?).store(Self::FILE, bytes)?;
        }
        Ok(Self {
            head: bytes[..bytes.len().min(Self::IN_MEMORY)].to_vec(),
            length: bytes.len(),
            whole,
        })
    }

    /// Returns the bytes, or only the first of them if someone has removed the temporary file.
    pub fn bytes(&self) -> Cow<'_, [u8]> {
        let folder = self.whole.as_ref();
        let whole = folder.and_then(|folder| fs::read(folder.path().join(Self::FILE)).ok());
        whole.map_or(Cow::Borrowed(&self.head), Cow::Owned)
    }

    /// Returns the bytes as text, with U+FFFD for any that are not UTF-8.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }
}
