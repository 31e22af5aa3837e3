//! The programs that a spec names: its solution, validator, generator, checker and interactor.

use std::ffi::OsString;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use engine::spec::languages::Language;
use engine::spec::{Limits, ProgramFile};
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, Result};
use support::files;
use support::lang::Lang;

use super::harness::MAX_SHARED_INPUT;
use super::sources::{driver, notebook};
use super::{Builder, Ending, Program, Run, Toolchains, files_of, scripted, source_text, wording};

/// The exit codes of an ICPC validator or checker.
pub const ICPC_ACCEPTED: i32 = 42;
pub(crate) const ICPC_REJECTED: i32 = 43;

/// One of a spec's own programs, which is built when it is first needed.
#[derive(Debug)]
pub struct OwnProgram {
    pub file: ProgramFile,
    pub(super) toolchains: Arc<Toolchains>,
    pub(super) limits: Limits,
    /// Whether it is a function or a class, and no whole program.
    pub(super) is_function: bool,
    /// Whether it is the solution, which alone keeps to the spec's `[io]`.
    is_solution: bool,
    /// The driver that calls it, if one does.
    pub(super) driver: Option<PathBuf>,
    /// The file of Python that was made of it, if it is a notebook, and that file's folder.
    script: OnceLock<Result<(PathBuf, Scratch)>>,
    built: OnceLock<Result<Program>>,
}

impl OwnProgram {
    /// The program in `file`, of a spec whose students get `limits`.
    pub fn new(file: &ProgramFile, toolchains: &Arc<Toolchains>, limits: Limits) -> Self {
        Self {
            file: file.clone(),
            toolchains: toolchains.clone(),
            limits: limits.relaxed(),
            is_function: false,
            is_solution: false,
            driver: None,
            script: OnceLock::new(),
            built: OnceLock::new(),
        }
    }

    /// Makes it the solution, which may be a function for a driver to call.
    pub(crate) fn into_solution(mut self) -> Self {
        if self.toolchains.calls_programs()
            && let Some(language) = self.language()
            && let Some(path) = self.toolchains.driver(language)
            && driver::calls(&source_text(path), &source_text(&self.file.path), language)
        {
            self.driver = Some(path.to_owned());
        }
        self.is_solution = true;
        self.is_function = self.driver.is_some() || self.toolchains.interface.is_some();
        self
    }

    /// A builder for it, or for a changed copy of it.
    pub(super) fn builder(&self, limits: Limits) -> Builder<'_> {
        let mut builder = Builder::for_own(&self.toolchains, limits, self.is_function);
        if self.is_solution {
            builder.io = &self.toolchains.io;
        }
        builder
    }

    /// Whether it is a function that one of the spec's drivers calls.
    pub fn has_driver(&self) -> bool {
        self.driver.is_some()
    }

    /// The path of what is built: its own, unless it is a notebook.
    pub fn source(&self) -> Result<&Path> {
        let path = &self.file.path;
        if !notebook::is_read_as_python(path, &self.toolchains.languages) {
            return Ok(path);
        }
        let script = self.script.get_or_init(|| {
            let python = notebook::python_of(&files::read(path)?).ok_or_else(|| {
                let file = wording::unrunnable_file(Lang::En, &files::name_of(path));
                Error::spec(Diagnostic::error(format!("the spec cannot run {file}")))
            })?;
            let (folder, name) = (Scratch::new()?, files::name_of(&path.with_extension("py")));
            Ok((folder.store(name, python.as_bytes())?, folder))
        });
        Ok(&script.as_ref().map_err(Error::clone)?.0)
    }

    /// The language of its first source, or `None` if it is an executable.
    pub fn language(&self) -> Option<&Arc<Language>> {
        let files = self.source().and_then(files_of).unwrap_or_default();
        let languages = &self.toolchains.languages;
        files.iter().find_map(|file| languages.of(file))
    }

    pub fn run(&self, input: &Path, arguments: &[OsString]) -> Result<Run> {
        self.built()?.run(Some(input), arguments)
    }

    /// Runs it on all that an `input` has, within these `limits`. It may share a process for that,
    /// but only a new one can show that it fails, or that it rejects the input.
    pub(crate) fn run_on(&self, input: &mut dyn Read, limits: Limits) -> Result<Run> {
        let is_sure = |run: &Run| matches!(run.ending, Ending::Exit(0 | ICPC_ACCEPTED));
        self.run_sharing_if(input, limits, is_sure)
    }

    /// Like [`run_on`](Self::run_on), but any shared run stands that `is_sure`.
    pub(crate) fn run_sharing_if(
        &self,
        input: &mut dyn Read,
        limits: Limits,
        is_sure: fn(&Run) -> bool,
    ) -> Result<Run> {
        let (program, mut head) = (self.built()?, Vec::new());
        let mut start = input.take(MAX_SHARED_INPUT as u64 + 1);
        start.read_to_end(&mut head).trying_to("read the input")?;
        if let Some(run) = program.try_sharing(&head)?.filter(is_sure) {
            return Ok(run);
        }
        let folder = Scratch::new()?;
        let input = folder.store("input", head.chain(input))?;
        program.run_within(Some(&input), &[], limits)
    }

    /// Whether its runs on small inputs are likely to share a process, and so to cost little.
    pub fn may_share(&self) -> bool {
        self.built().is_ok_and(Program::may_share)
    }

    pub fn built(&self) -> Result<&Program> {
        let built = self.built.get_or_init(|| self.build());
        built.as_ref().map_err(Error::clone)
    }

    fn build(&self) -> Result<Program> {
        let built = if scripted::is_scripted(&self.file.path) {
            scripted::build(&self.file.path, &self.toolchains, self.limits)?
        } else {
            self.builder(self.limits).build(self.source()?)?
        };
        built.map_err(|failure| {
            let message = format!("{} does not compile", self.file.title);
            let said = wording::build_failure(Lang::En, &failure);
            Error::spec(Diagnostic::error(message).quoting(&said))
        })
    }

    /// Says how a `run` of it failed, as in "the solution `sum.py` exited with code 1".
    pub fn failure(&self, run: &Run) -> Diagnostic {
        let ending = wording::ending(Lang::En, run.ending, &self.limits);
        Diagnostic::error(format!("{} {ending}", self.file.title)).quoting(&run.stderr)
    }
}
