//! What came of judging one program.

use std::borrow::Cow;
use std::fs;
use std::time::Duration;

use engine::spec::Io;
use run::constructs::Breach;
use run::instrument::Defect;
use run::luck::Luck;
use run::{BuildFailure, Ending, OwnCode, SourceLine, wording};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteBuf;
use support::cleanup::Scratch;
use support::error::Result;
use support::lang::Lang;
use support::text::{escape, quote};

use crate::bug::BugId;
use crate::choice::Choice;
use crate::class::StandingPhrases;
use crate::lenient::Wording;
use crate::score::Score;
use crate::suite::TestName;
use crate::verdict::{Difference, TestResult, Verdict};
use crate::why::{Exception, Gist, Misplaced, Rejection, Reply, breach};

support::phrases! {
    trait LuckPhrases;
    answer_rests_on(memory) => "the answer rests on {memory}", "a resposta depende de {memory}";
    variable_with_no_value(name) =>
        "an uninitialized variable, {name}, which is read while it has no value",
        "uma variável não inicializada, {name}, que é lida antes de receber um valor";
    heap_with_no_value() =>
        "uninitialized memory from `malloc` or `new`, which is read while it has no value",
        "memória de `malloc` ou `new` que é lida antes de receber um valor";
    memory_out_of_bounds() =>
        "memory out of bounds, beyond the ends of an array",
        "memória fora dos limites de um vetor";
}

/// How one program did on a suite. Its serialised form is the cache's, and changes between builds.
#[derive(Debug, Serialize, Deserialize)]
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
    /// Whether its source could not be held to `[code]`, so that a person must do that.
    pub is_unchecked: bool,
    /// The most CPU time that one test took.
    pub(crate) longest: Duration,
    pub(crate) bug: Option<BugId>,
    pub(crate) code: OwnCode,
    /// How it failed each test that it was run on and failed, in the suite's order.
    pub(crate) replies: Vec<Reply>,
}

/// The way in which an [`Examination`] ended.
#[derive(Debug, Serialize, Deserialize)]
pub enum Outcome {
    /// The program passed every test.
    Accepted,
    /// It does not compile, or what was handed in is no program.
    NotBuilt(BuildFailure),
    /// It failed a test.
    Failed(Box<Counterexample>),
    /// It breaks these rules of `[code]`. It was tested all the same, and earns no points.
    BrokeRules(Vec<Breach>),
}

impl Examination {
    /// The verdict, which is that of the first failure if there was one.
    pub fn verdict(&self) -> Verdict {
        match &self.outcome {
            Outcome::Accepted => Verdict::Accepted,
            Outcome::NotBuilt(_) => Verdict::CompileError,
            Outcome::Failed(found) => found.difference.verdict(),
            Outcome::BrokeRules(_) => Verdict::RuleViolation,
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
            _ => None,
        }
    }

    /// The rules of `[code]` that it breaks.
    pub fn breaches(&self) -> &[Breach] {
        match &self.outcome {
            Outcome::BrokeRules(breaches) => breaches,
            _ => &[],
        }
    }

    /// Says why it was not accepted: what the compiler said, how its counterexample fails, or a line
    /// for each rule that it breaks.
    pub fn message(&self, lang: Lang) -> Option<String> {
        match &self.outcome {
            Outcome::Accepted => None,
            _ if self.is_missing() => Some(lang.seems_missing()),
            Outcome::NotBuilt(failure) => {
                Some(String::from_utf8_lossy(&wording::build_failure(lang, failure)).into_owned())
            }
            Outcome::Failed(found) => Some(found.describe(lang)),
            Outcome::BrokeRules(breaches) => {
                let lines = breaches.iter().map(|own| breach::describe(lang, own));
                Some(Vec::from_iter(lines).join("\n"))
            }
        }
    }

    /// Says in one line why it was not accepted. Of a compiler's errors, this is the first.
    pub fn reason(&self, lang: Lang) -> Option<String> {
        if let Some(rejection) = self.rejection().filter(|_| !self.is_missing()) {
            return Some(rejection.describe(lang));
        }
        let message = self.message(lang)?;
        Some(match self.outcome {
            Outcome::BrokeRules(_) => message.replace('\n', "; "),
            _ => message.lines().last()?.to_owned(),
        })
    }

    /// The student's own line that the reason names.
    pub fn line(&self) -> Option<SourceLine> {
        match &self.outcome {
            Outcome::Failed(found) => found.line().cloned(),
            Outcome::BrokeRules(breaches) => Some(breaches.first()?.line.clone()),
            _ => self.rejection()?.line,
        }
    }

    pub(crate) fn rejection(&self) -> Option<Rejection> {
        match &self.outcome {
            Outcome::NotBuilt(failure) => Rejection::of(failure, &self.code),
            _ => None,
        }
    }

    /// What keeps a function with the right name from being called, if something does.
    pub(crate) fn obstacle_to_call(&self) -> Option<String> {
        match self.counterexample().map(|found| &found.difference) {
            Some(Difference::Call(call)) => call.unfit_declaration().map(str::to_owned),
            _ => self.rejection()?.of_harness(),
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

    /// Whether no file seems to be for the exercise, so that what was judged is some other program.
    pub fn is_missing(&self) -> bool {
        self.choice.as_ref().is_some_and(|own| own.may_be_missing)
    }

    /// Whether running it again on its counterexample went differently.
    pub fn is_erratic(&self) -> bool {
        self.counterexample().is_some_and(|found| found.is_erratic)
    }
}

/// An input that breaks a program.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// The test that failed first.
    pub origin: TestName,
    /// That test's input, if shrinking found a smaller one and it is short enough to keep.
    pub original_input: Option<Spooled>,
    /// The smallest input found on which the program fails in the same way.
    pub input: Spooled,
    /// The right output for it.
    pub expected: Spooled,
    /// What the program printed, or with an interactor their dialogue.
    pub actual: Spooled,
    /// Whether `actual` is a dialogue.
    pub is_dialogue: bool,
    /// The start and the end of what the program wrote to standard error, with only its own frames.
    pub stderr: Vec<u8>,
    /// What it printed that is no part of its answer. With a signature, that is of the call that went wrong.
    pub printed: Vec<u8>,
    /// Where the input was, and where the answer was looked for.
    pub io: Io,
    pub(crate) misplaced: Option<Misplaced>,
    /// The first way in which the run differs from a right one.
    pub difference: Difference,
    /// Whether it went wrong only once the input's last line end was taken away.
    pub lacked_final_newline: bool,
    /// Whether shrinking was ended before it was done.
    pub is_cut_short: bool,
    /// Whether running the program again went differently.
    pub is_erratic: bool,
    /// The exception that ended the program, if its language tells of one.
    pub exception: Option<Exception>,
    /// The memory on which the answer rests, if it rests on luck.
    pub(crate) luck: Option<Luck>,
    /// What a sanitizer or the compiler says is wrong with the program.
    pub(crate) defects: Vec<Defect>,
    pub(crate) gist: Gist,
    /// Whether the input is one that unrelated mistakes shrink to.
    pub(crate) is_trivial: bool,
}

impl Counterexample {
    /// Says in one line how the program fails, with what is known of the cause.
    pub fn describe(&self, lang: Lang) -> String {
        if let Some(misplaced) = &self.misplaced {
            return misplaced.describe(lang, &self.io, &self.difference);
        }
        let mut text = self.difference.describe(lang);
        match (&self.exception, &self.difference) {
            (Some(exception), Difference::Ending { .. }) => text = exception.describe(lang),
            (Some(exception), Difference::Call(call)) => {
                text = call.placed(lang, exception.describe(lang));
            }
            (Some(exception), _) => text = format!("{text}; {}", exception.describe(lang)),
            (None, _) => {}
        }
        if self.lacked_final_newline {
            text = lang.without_final_newline(text);
        }
        if let Difference::Ending { ending, .. } = self.difference
            && ending == Ending::WallLimit
            && self.is_dialogue
        {
            text = format!("{text}; {}", lang.flush_advice());
        }
        match (self.cause(lang), &self.luck) {
            // Only the build that shows the luck may have crashed.
            (Some(cause), Some(_)) if matches!(self.difference, Difference::Ending { .. }) => {
                escape(cause)
            }
            (Some(cause), Some(_)) => format!("{text}; {}", escape(cause)),
            (Some(cause), None) => lang.likely_cause(text, escape(cause)),
            (None, _) => text,
        }
    }

    /// What is wrong with a C or C++ program, with its line: the luck that its answer rests on, or
    /// else what a sanitizer or the compiler says.
    pub fn cause(&self, lang: Lang) -> Option<String> {
        if let Some(luck) = self.describe_luck(lang) {
            return Some(match self.line() {
                Some(line) => format!("{line}: {luck}"),
                None => luck,
            });
        }
        let causes = Vec::from_iter(self.defects.iter().map(|cause| cause.describe(lang)));
        (!causes.is_empty()).then(|| causes.join("; "))
    }

    pub(crate) fn describe_luck(&self, lang: Lang) -> Option<String> {
        Some(lang.answer_rests_on(match self.luck.as_ref()? {
            Luck::Variable { name, .. } => lang.variable_with_no_value(quote(name)),
            Luck::Heap => lang.heap_with_no_value(),
            Luck::OutOfBounds => lang.memory_out_of_bounds(),
        }))
    }

    /// The student's own line at which it goes wrong, if that is known.
    pub fn line(&self) -> Option<&SourceLine> {
        if let Some(Luck::Variable { line, .. }) = &self.luck {
            return Some(line);
        }
        let thrown = self.exception.as_ref().and_then(|own| own.line.as_ref());
        thrown.or_else(|| self.defects.iter().find_map(|own| own.line.as_ref()))
    }

    /// Takes from these `defects` what is not known yet.
    pub(crate) fn explain_by(&mut self, mut defects: Vec<Defect>) {
        if self.luck.is_some() {
            defects.retain(Defect::is_out_of_bounds);
        }
        // C++ names an exception, and only a sanitizer names its line.
        if let Some(exception) = &mut self.exception
            && let Some(abort) = defects.iter().position(Defect::is_abort)
        {
            exception.line = defects.remove(abort).line;
        }
        self.defects = defects;
    }

    /// Whether nothing in it can name the program's file.
    pub(crate) fn names_no_file(&self) -> bool {
        self.stderr.is_empty() && self.line().is_none()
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

impl Serialize for Spooled {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.bytes())
    }
}

impl<'de> Deserialize<'de> for Spooled {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(&ByteBuf::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}
