//! Why a file or folder could not be made into a program.

use engine::spec::Limits;
use memchr::memmem;
use serde::{Deserialize, Serialize};

use super::job::Ending;

#[derive(Debug, Serialize, Deserialize)]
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
    /// Picks which failure of two ways to build one program to show. A linker that misses a name
    /// may only have lacked a file.
    pub(super) fn more_telling(earlier: Option<Self>, later: Self) -> Self {
        match earlier {
            Some(earlier) if !earlier.lacks_name() || later.lacks_name() => earlier,
            _ => later,
        }
    }

    /// Whether an error lies in the driver or the harness that was compiled with a function.
    pub(super) fn blames_caller(&self) -> bool {
        let is_callers =
            |line: &[u8]| line.starts_with(b"_driver/") && memmem::find(line, b"error: ").is_some();
        matches!(self, Self::Rejected { said } if said.split(|&byte| byte == b'\n').any(is_callers))
    }

    /// Whether it was compiled, and the linker then missed a name.
    pub(super) fn lacks_name(&self) -> bool {
        matches!(self, Self::Rejected { said } if memmem::find(said, b"undefined reference").is_some())
    }
}

/// Why what was handed in never reached a compiler. Files are given by name, with no folder.
#[derive(Debug, Serialize, Deserialize)]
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
        wanted: Vec<String>,
    },
}
