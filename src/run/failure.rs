//! Why a file or folder could not be made into a program.

use super::job::Ending;
use crate::spec::Limits;
use crate::spec::language::Language;

#[derive(Debug)]
pub(crate) enum BuildFailure {
    NotAProgram(NotAProgram),
    /// The compiler refused it, in these words.
    Rejected {
        said: Vec<u8>,
    },
    /// The compiler crashed, broke a limit, or failed without a word.
    CompilerFailed {
        said: Vec<u8>,
        ending: Ending,
        limits: Limits,
    },
    /// No Java class has a `main`.
    NoMain,
    /// These Java classes have one, and nothing says which to start.
    SeveralMains {
        classes: Vec<String>,
    },
}

/// Why what was handed in never reached a compiler. Files are given by name, with no folder.
#[derive(Debug)]
pub(crate) enum NotAProgram {
    Empty,
    TooLarge {
        max_bytes: u64,
    },
    /// Two files would have this name once they are named as their compiler requires.
    NameClash {
        file: String,
    },
    /// There is no source among these files, and not exactly one executable.
    NoSource {
        files: Vec<String>,
    },
    SeveralLanguages(Vec<Language>),
    /// Nothing says which of these files to start.
    NoEntryPoint {
        files: Vec<String>,
        language: Language,
    },
}
