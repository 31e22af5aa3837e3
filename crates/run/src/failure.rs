//! Why a file or folder could not be made into a program.

use engine::spec::Limits;
use engine::spec::language::Language;

use super::job::Ending;

#[derive(Debug)]
pub enum BuildFailure {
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

impl BuildFailure {
    /// Of two ways to build one program. A linker that misses a name may only have lacked a file.
    pub(super) fn more_telling(earlier: Option<Self>, later: Self) -> Self {
        let lacks_name = |failure: &Self| matches!(failure, Self::Rejected { said } if memchr::memmem::find(said, b"undefined reference").is_some());
        match earlier {
            Some(earlier) if !lacks_name(&earlier) || lacks_name(&later) => earlier,
            _ => later,
        }
    }
}

/// Why what was handed in never reached a compiler. Files are given by name, with no folder.
#[derive(Debug)]
pub enum NotAProgram {
    Empty,
    TooLarge {
        max_bytes: u64,
    },
    /// There is no source and no executable among these files.
    NoSource {
        files: Vec<String>,
    },
    /// The exercise asks for a function in one of these languages.
    NoDriver {
        wanted: Vec<Language>,
    },
}
