//! What can be wrong with one run of a program, and the verdict that it earns.

use engine::spec::{IcpcVerdict, Limits};
use run::{Ending, wording};
use serde::{Deserialize, Serialize};
use support::lang::Lang;
use support::text::{brief, quote};

use crate::calls::CallDifference;
use crate::why::breach::BreachPhrases;

/// How many lines of a checker's message are shown.
const CHECKER_LINES: usize = 4;

/// What a program gets for one test, or for a suite. It serialises as its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Verdict {
    /// Its output is right.
    Accepted,
    /// A token is wrong, missing or extra, or the checker or the interactor rejects it.
    WrongAnswer,
    /// Only its white space is wrong.
    PresentationError,
    /// It used too much CPU time, or waited too long.
    TimeLimit,
    /// It used too much memory.
    MemoryLimit,
    /// It printed or wrote too much.
    OutputLimit,
    /// It crashed, or exited with a code other than 0.
    RuntimeError,
    /// It does not compile, or is no program.
    CompileError,
    /// It uses what `[code]` forbids, or lacks what that requires.
    RuleViolation,
}

impl Verdict {
    /// The name that JSON and CSV use, such as `wrong-answer`. Scripts depend on it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::WrongAnswer => "wrong-answer",
            Self::PresentationError => "presentation-error",
            Self::TimeLimit => "time-limit",
            Self::MemoryLimit => "memory-limit",
            Self::OutputLimit => "output-limit",
            Self::RuntimeError => "runtime-error",
            Self::CompileError => "compile-error",
            Self::RuleViolation => "rule-violation",
        }
    }

    /// Words the verdict for a student.
    pub fn describe(self, lang: Lang) -> String {
        match self {
            Self::Accepted => lang.accepted(),
            Self::WrongAnswer => lang.wrong_answer(),
            Self::PresentationError => lang.presentation_error(),
            Self::TimeLimit => lang.time_limit(),
            Self::MemoryLimit => lang.memory_limit(),
            Self::OutputLimit => lang.output_limit(),
            Self::RuntimeError => lang.runtime_error(),
            Self::CompileError => lang.compile_error(),
            Self::RuleViolation => lang.rule_violation(),
        }
    }

    /// The verdict on a program that failed by its `ending`.
    pub(crate) fn of_ending(ending: Ending) -> Self {
        match ending {
            Ending::Exit(_) | Ending::Signal(_) => Self::RuntimeError,
            Ending::ProcessLimit | Ending::ThreadLimit => Self::RuntimeError,
            Ending::CpuLimit | Ending::WallLimit => Self::TimeLimit,
            Ending::MemoryLimit => Self::MemoryLimit,
            Ending::OutputLimit | Ending::FileLimit => Self::OutputLimit,
        }
    }

    /// Whether the program was stopped.
    pub(crate) fn is_past_limit(self) -> bool {
        matches!(
            self,
            Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit
        )
    }

    pub(crate) fn in_icpc(self) -> Option<IcpcVerdict> {
        match self {
            Self::Accepted => Some(IcpcVerdict::Accepted),
            Self::WrongAnswer | Self::PresentationError => Some(IcpcVerdict::WrongAnswer),
            Self::TimeLimit => Some(IcpcVerdict::TimeLimit),
            Self::MemoryLimit | Self::OutputLimit | Self::RuntimeError => {
                Some(IcpcVerdict::RuntimeError)
            }
            Self::CompileError | Self::RuleViolation => None,
        }
    }
}

/// The first way in which a run differs from a right one. Lines count from 1, and `None` stands
/// for the end of the output.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Difference {
    /// A token is wrong, missing or extra. Of a long one, only the part that differs is kept.
    Token {
        /// The character at which the two part, counted from 1, if their starts are left out.
        character: Option<usize>,
        line: usize,
        expected: Option<Vec<u8>>,
        found: Option<Vec<u8>>,
    },
    /// Only white space differs. Each side is the part of its line around that place.
    Spacing {
        line: usize,
        expected: Option<Vec<u8>>,
        found: Option<Vec<u8>>,
    },
    /// The answer to a call of a function or a method is wrong.
    Call(Box<CallDifference>),
    /// The spec's checker rejects the output, in these words, if in any.
    Checker { said: Vec<u8> },
    /// The spec's interactor rejects the dialogue, in these words, if in any.
    Interactor { said: Vec<u8> },
    /// The program failed, or broke one of these limits, so its output was not looked at.
    Ending { ending: Ending, limits: Limits },
}

impl Difference {
    /// The verdict that it earns.
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Token { .. } | Self::Checker { .. } | Self::Interactor { .. } => {
                Verdict::WrongAnswer
            }
            Self::Call(call) => call.verdict(),
            Self::Spacing { .. } => Verdict::PresentationError,
            Self::Ending { ending, .. } => Verdict::of_ending(*ending),
        }
    }

    /// The line of the output to look at: the first, if the difference is on no one line.
    pub fn line(&self) -> usize {
        match self {
            Self::Token { line, .. } | Self::Spacing { line, .. } => *line,
            Self::Call(call) => call.line,
            Self::Checker { .. } | Self::Interactor { .. } | Self::Ending { .. } => 1,
        }
    }

    /// Words it in one line, such as "line 2: expected `7`, found `8`".
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Token {
                character,
                line,
                expected,
                found,
            } => {
                let token =
                    |token: &Option<Vec<u8>>| token.as_ref().map_or(lang.end_of_output(), quote);
                let mut place = lang.line(line);
                if let Some(character) = character {
                    place = lang.at_character(place, character);
                }
                lang.differs(place, token(expected), token(found))
            }
            Self::Spacing {
                line,
                expected,
                found,
            } => {
                let spaced = |text: &Option<Vec<u8>>| match text {
                    Some(text) => format!("`{}`", brief(text).replace(' ', "·")),
                    None => lang.end_of_output(),
                };
                lang.only_spacing(lang.differs(lang.line(line), spaced(expected), spaced(found)))
            }
            Self::Call(call) => call.describe(lang),
            Self::Checker { said } => rejection(lang, lang.checker_rejects(), said),
            Self::Interactor { said } => rejection(lang, lang.interactor_rejects(), said),
            Self::Ending { ending, limits } => {
                lang.the_program(wording::ending(lang, *ending, limits))
            }
        }
    }
}

fn rejection(lang: Lang, opening: String, said: &[u8]) -> String {
    let mut parts = vec![opening];
    parts.extend(lang.clipped_lines(said, CHECKER_LINES));
    parts.join(": ")
}

/// What came of one test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum TestResult {
    /// The program was run, and got this verdict.
    Ran(Verdict),
    /// There was no program to run.
    NotBuilt,
    /// It was not run, since too many runs had been stopped at a limit, the last with this verdict.
    Skipped(Verdict),
}

impl TestResult {
    /// Whether the program was run and accepted.
    pub fn is_passed(self) -> bool {
        self == Self::Ran(Verdict::Accepted)
    }

    /// Words the result for a student.
    pub fn describe(self, lang: Lang) -> String {
        match self {
            Self::Ran(verdict) => verdict.describe(lang),
            Self::NotBuilt => lang.not_run(),
            Self::Skipped(Verdict::TimeLimit) => lang.not_run_after_time_outs(),
            Self::Skipped(_) => lang.not_run_after_limits(),
        }
    }
}
