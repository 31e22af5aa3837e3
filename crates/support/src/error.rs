//! The library's one error type.

use std::{fmt, io};

use crate::diagnostic::Diagnostic;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something could not be done. `Display` draws every diagnostic in full.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    diagnostics: Vec<Diagnostic>,
}

/// Whose fault an [`Error`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The input breaks the spec.
    InvalidInput,
    /// The spec, or a program that it names, is broken.
    Spec,
    /// A class's sheet, a grading policy or an answer key is broken.
    Sheet,
    /// A file could not be read or written.
    Io,
    /// What was asked makes no sense, such as solving a spec that has no solution.
    Usage,
    /// A program's language has no commands, or its tools are missing or do not work.
    Toolchain,
}

impl Error {
    /// Whose fault it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// What is wrong: at least one message.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }
}

/// The crates of the workspace make errors, and a user of the library only reads them.
#[doc(hidden)]
impl Error {
    pub fn new(kind: ErrorKind, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Self {
        Self {
            kind,
            diagnostics: diagnostics.into_iter().collect(),
        }
    }

    pub fn spec(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::Spec, [diagnostic])
    }

    pub fn toolchain(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::Toolchain, [diagnostic])
    }

    pub fn usage(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::Usage, [diagnostic])
    }

    /// The error "cannot `action`: the system's reason".
    pub fn io(action: impl fmt::Display, cause: &io::Error) -> Self {
        let cause = cause.to_string();
        let reason = cause.split(" (os error").next().unwrap_or(&cause);
        let diagnostic = Diagnostic::error(format!("cannot {action}: {reason}"));
        Self::new(ErrorKind::Io, [diagnostic])
    }

    pub fn note(self, note: impl AsRef<str>) -> Self {
        self.map(|diagnostic| diagnostic.note(&note))
    }

    pub fn quoting(self, said: &[u8]) -> Self {
        self.map(|diagnostic| diagnostic.quoting(said))
    }

    /// Names the file in each message that names none yet.
    pub fn in_file(self, file: impl fmt::Display) -> Self {
        self.map(|diagnostic| diagnostic.in_file(&file))
    }

    fn map(self, change: impl FnMut(Diagnostic) -> Diagnostic) -> Self {
        Self::new(self.kind, self.diagnostics.into_iter().map(change))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let drawn: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        out.write_str(&drawn.join("\n\n"))
    }
}

/// This draws it in full too, since it is what a failed `unwrap` in a test shows.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}\n{self}", self.kind)
    }
}

impl std::error::Error for Error {}

/// Turns an I/O failure into an [`Error`] that says what was being done.
pub trait Attempt<T> {
    fn trying_to(self, action: impl fmt::Display) -> Result<T>;
}

impl<T> Attempt<T> for io::Result<T> {
    fn trying_to(self, action: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::io(action, &cause))
    }
}
