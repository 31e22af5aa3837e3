//! What can be wrong with one run of a program, and the verdict that it earns.

use engine::spec::{IcpcVerdict, Limits};
use run::Ending;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    PresentationError,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
}

impl Verdict {
    /// Whether the program was stopped.
    pub(super) fn is_past_limit(self) -> bool {
        matches!(
            self,
            Self::TimeLimit | Self::MemoryLimit | Self::OutputLimit
        )
    }

    pub(super) fn in_icpc(self) -> Option<IcpcVerdict> {
        match self {
            Self::Accepted => Some(IcpcVerdict::Accepted),
            Self::WrongAnswer | Self::PresentationError => Some(IcpcVerdict::WrongAnswer),
            Self::TimeLimit => Some(IcpcVerdict::TimeLimit),
            Self::MemoryLimit | Self::OutputLimit | Self::RuntimeError => {
                Some(IcpcVerdict::RuntimeError)
            }
            Self::CompileError => None,
        }
    }

    /// Of a run that went wrong in this way, or in none.
    pub fn of(difference: Option<&Difference>) -> Self {
        difference.map_or(Self::Accepted, Difference::verdict)
    }
}

/// The first way in which a run differs from a right one. Lines count from 1, and `None` stands
/// for the end of the output.
#[derive(Debug)]
pub enum Difference {
    /// A token is wrong, missing or extra. Of a long one, only the part that differs is kept.
    Token {
        /// Where in the token they part, if its start is left out. Counted from 1.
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
    /// The spec's checker rejects the output, in these words, if in any.
    Checker { said: Vec<u8> },
    /// The same, of the interactor and the dialogue.
    Interactor { said: Vec<u8> },
    /// The program failed, or broke one of these limits, so its output was not looked at.
    Ending { ending: Ending, limits: Limits },
}

impl Difference {
    pub fn verdict(&self) -> Verdict {
        match self {
            Self::Token { .. } | Self::Checker { .. } | Self::Interactor { .. } => {
                Verdict::WrongAnswer
            }
            Self::Spacing { .. } => Verdict::PresentationError,
            Self::Ending { ending, .. } => match ending {
                Ending::Exit(_) | Ending::Signal(_) => Verdict::RuntimeError,
                Ending::ProcessLimit | Ending::ThreadLimit => Verdict::RuntimeError,
                Ending::CpuLimit | Ending::WallLimit => Verdict::TimeLimit,
                Ending::MemoryLimit => Verdict::MemoryLimit,
                Ending::OutputLimit | Ending::FileLimit => Verdict::OutputLimit,
            },
        }
    }

    /// The line of the output to look at: the first, if the difference is on no one line.
    pub fn line(&self) -> usize {
        match self {
            Self::Token { line, .. } | Self::Spacing { line, .. } => *line,
            Self::Checker { .. } | Self::Interactor { .. } | Self::Ending { .. } => 1,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TestResult {
    Ran(Verdict),
    /// There was no program to run.
    NotBuilt,
    /// It came after too many runs past a limit, the last of which had this verdict.
    Skipped(Verdict),
}

impl TestResult {
    pub(super) fn is_passed(self) -> bool {
        self == Self::Ran(Verdict::Accepted)
    }
}
