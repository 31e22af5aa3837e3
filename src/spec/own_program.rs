//! The programs that a spec names: its solution, validator and checker.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::Spec;
use crate::diagnostic::Diagnostic;
use crate::error::{Error, Result};
use crate::run::{Build, Program, Run, Trust};

/// The exit codes of an ICPC validator or checker.
pub(crate) const ICPC_ACCEPTED: i32 = 42;
pub(crate) const ICPC_REJECTED: i32 = 43;

/// Built when it is first needed.
#[derive(Debug)]
pub(crate) struct OwnProgram {
    /// "the solution `sum.py`"
    pub title: String,
    pub path: PathBuf,
    built: OnceLock<Result<Program>>,
}

impl OwnProgram {
    pub(super) fn new(title: String, path: PathBuf) -> Self {
        Self { title, path, built: OnceLock::new() }
    }

    pub(crate) fn run(&self, spec: &Spec, input: &Path, arguments: &[OsString]) -> Result<Run> {
        let build =
            || match Program::build(&self.path, &spec.manifest.toolchains, Trust::Own, spec.manifest.limits.relaxed())?
            {
                Build::Ready(program) => Ok(program),
                Build::Failed(message) => {
                    Err(Error::spec(Diagnostic::error(format!("{} does not compile", self.title)).quoting(&message)))
                }
            };
        self.built.get_or_init(build).as_ref().map_err(Error::clone)?.run(Some(input), arguments)
    }

    /// "the solution `sum.py` exited with code 1", with what it said.
    pub(crate) fn failure(&self, spec: &Spec, run: &Run) -> Diagnostic {
        Diagnostic::error(format!("{} {}", self.title, run.ending.described(&spec.manifest.limits.relaxed())))
            .quoting(&run.stderr)
    }
}
