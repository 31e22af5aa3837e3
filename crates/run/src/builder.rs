//! Makes a [`Program`] of a source, an executable or a folder.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use engine::spec::Limits;
use engine::spec::language::Language;
use support::cleanup::Scratch;
use support::diagnostic::Diagnostic;
use support::error::{Attempt, Error, Result};
use support::lang::Lang;

use super::compiler::Compiler;
use super::failure::{BuildFailure, NotAProgram};
use super::job::Ending;
use super::program::{Invocation, Program, Trust};
use super::sources::{Candidate, Code, Form, Needs, Shape, Sources, Upload, driver, java};
use super::toolchain::Toolchains;
use super::{dialect, precompiled, sys, wording};

/// A failure here is the program's own fault, unlike an [`Error`].
pub(crate) type Built = Result<Program, BuildFailure>;

/// How many programs may be judged at once, so that none can fill the temporary disk while another
/// needs it. It is at least one.
pub fn builds_that_fit() -> usize {
    let free = sys::free_bytes(&env::temp_dir()).unwrap_or(u64::MAX);
    usize::try_from(free / Limits::GENEROUS.output).map_or(usize::MAX, |builds| builds.max(1))
}

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub(super) toolchains: &'a Toolchains,
    pub(super) trust: Trust<'a>,
    pub(super) limits: Limits,
    pub(super) shape: Shape,
    /// For the compiler, after all others.
    pub(super) flags: &'a [OsString],
}

impl<'a> Builder<'a> {
    /// For programs under judgement, which may not read these canonical paths.
    pub fn for_students(
        toolchains: &'a Toolchains,
        secrets: &'a [PathBuf],
        limits: Limits,
    ) -> Self {
        let has_drivers = toolchains.driver_languages().next().is_some();
        Self {
            toolchains,
            trust: Trust::Student { secrets },
            limits,
            shape: if has_drivers {
                Shape::Function
            } else {
                Shape::Program
            },
            flags: &[],
        }
    }

    pub fn gather(&self, uploads: &[Upload]) -> Result<Result<Sources, BuildFailure>> {
        let needs = Needs {
            shape: self.shape,
            is_c_in_utf8: self.toolchains.is_solution_in_utf8(),
            is_adapted: true,
        };
        let sources = Sources::gather(uploads, needs)?;
        Ok(sources.map_err(BuildFailure::NotAProgram))
    }

    /// Builds the likeliest program at `path`.
    pub fn build(&self, path: &Path) -> Result<Built> {
        if matches!(self.trust, Trust::Own)
            && let Some(code) = Code::in_place(path)
        {
            return self.build_code(Scratch::new()?, &[code]);
        }
        match self.gather(&[Upload::of(path)])? {
            Ok(sources) => self.build_candidate(&sources, &sources.candidates[0]),
            Err(failure) => Ok(Err(failure)),
        }
    }

    pub fn build_candidate(&self, sources: &Sources, candidate: &Candidate) -> Result<Built> {
        let folder = Scratch::new()?;
        sources.write(&folder)?;
        match &candidate.form {
            Form::Executable(_) if self.shape == Shape::Function => Ok(Err(self.lacks_driver())),
            Form::Executable(file) => self.take_executable(folder, file).map(Ok),
            Form::Code(ways) => {
                if matches!(self.trust, Trust::Student { .. }) {
                    self.require_working_toolchain(ways[0].language)?;
                }
                self.build_code(folder, ways)
            }
        }
    }

    fn take_executable(&self, folder: Scratch, file: &Path) -> Result<Program> {
        let file = folder.path().join(file);
        sys::make_executable(&file).trying_to("copy the program")?;
        let invocation = Invocation {
            command: super::script::command(&file)?,
            ..Invocation::default()
        };
        Program::new(folder, invocation, self.toolchains, self.trust, self.limits)
    }

    fn lacks_driver(&self) -> BuildFailure {
        let wanted = self.toolchains.driver_languages().collect();
        BuildFailure::NotAProgram(NotAProgram::NoDriver { wanted })
    }

    /// For a program of our own making.
    fn plain(&self) -> Self {
        Self {
            shape: Shape::Program,
            flags: &[],
            ..*self
        }
    }

    /// A toolchain that cannot work here must not pass for a student's mistake.
    fn require_working_toolchain(&self, language: Language) -> Result<()> {
        self.toolchains
            .try_once(language, || self.plain().try_empty_program(language))
    }

    /// Fails if the toolchain of a `candidate` has stopped working, as it may during an upgrade.
    pub fn confirm_toolchain(&self, candidate: &Candidate) -> Result<()> {
        match &candidate.form {
            Form::Code(ways) => self.plain().try_empty_program(ways[0].language),
            Form::Executable(_) => Ok(()),
        }
    }

    fn try_empty_program(&self, language: Language) -> Result<()> {
        let folder = Scratch::new()?;
        let code = Code::empty(language, &folder)?;
        let said = match self.build_code(folder, &[code])? {
            Err(failure) => wording::build_failure(Lang::En, &failure),
            Ok(program) => {
                let run = program.run(None, &[])?;
                if run.ending == Ending::Exit(0) {
                    return Ok(());
                }
                let first_line = format!(
                    "it {}\n",
                    wording::ending(Lang::En, run.ending, &self.limits)
                );
                [first_line.into_bytes(), run.stderr].concat()
            }
        };
        let (_, title) = language.names();
        let message = format!("not even an empty {title} program builds and runs here");
        Err(Error::usage(Diagnostic::error(message).quoting(&said)))
    }

    /// In the first of these `ways` that compiles.
    pub(super) fn build_code(&self, folder: Scratch, ways: &[Code]) -> Result<Built> {
        let mut first_failure = None;
        for mut code in self.with_driver(ways, &folder)? {
            code.flags
                .extend(dialect::flags(self.toolchains, code.language, &folder)?);
            let compiler = self.compiler(folder.path());
            // A header that was compiled with other flags is of no use.
            let headers = if self.flags.is_empty() {
                precompiled::cpp_header(&compiler, &code)
            } else {
                None
            };
            match compiler.compile(&code, self.flags, headers)? {
                Ok(warnings) => return self.finish(folder, &code, warnings),
                Err(failure) => {
                    first_failure = Some(BuildFailure::more_telling(first_failure, failure))
                }
            }
        }
        Ok(Err(first_failure.unwrap_or_else(|| self.lacks_driver())))
    }

    /// None, if their language has no driver though one is needed.
    fn with_driver(&self, ways: &[Code], folder: &Scratch) -> Result<Vec<Code>> {
        if self.shape == Shape::Program {
            return Ok(ways.to_vec());
        }
        let mut joined = Vec::new();
        for code in ways {
            if let Some(path) = self.toolchains.driver(code.language) {
                joined.extend(driver::joined(
                    code,
                    path,
                    &self.toolchains.solution_stem(),
                    folder,
                )?);
            }
        }
        Ok(joined)
    }

    fn compiler(&self, folder: &'a Path) -> Compiler<'a> {
        Compiler {
            toolchains: self.toolchains,
            trust: self.trust,
            memory: self.limits.memory,
            folder,
        }
    }

    fn finish(&self, folder: Scratch, code: &Code, warnings: Vec<u8>) -> Result<Built> {
        let class = match code.language {
            Language::Java => {
                match java::main_class(folder.path(), std::slice::from_ref(&code.main)) {
                    Ok(class) => class,
                    Err(failure) => return Ok(Err(failure)),
                }
            }
            _ => String::new(),
        };
        let forks = code.language == Language::Python
            && self
                .toolchains
                .python_forks(|| self.python_forks().unwrap_or(false));
        let mut program = self.program(folder, code, &class, forks)?;
        program.warnings = warnings;
        Ok(Ok(program))
    }

    fn program(&self, folder: Scratch, code: &Code, class: &str, forks: bool) -> Result<Program> {
        let commands = self.toolchains.commands(code.language);
        let started = Code {
            main: code.launcher.clone().unwrap_or(code.main.clone()),
            ..code.clone()
        };
        let mut invocation =
            self.compiler(folder.path())
                .invocation(&commands.run, &started, class)?;
        invocation.forks = forks;
        let mut limits = self.limits;
        if matches!(self.trust, Trust::Student { .. }) {
            limits.cpu = limits.cpu.mul_f64(commands.time_factor);
        }
        if code.language == Language::Java {
            invocation.has_virtual_machine = true;
            // Java pays no heed to `TMPDIR`.
            if Path::new(&invocation.command[0]).ends_with("java") {
                invocation.command.insert(1, "-Djava.io.tmpdir=.".into());
            }
            precompiled::share_java_classes(self.toolchains, &mut invocation);
        }
        Program::new(folder, invocation, self.toolchains, self.trust, limits)
    }

    /// Whether this Python can be forked, and then still tells how a script ended.
    fn python_forks(&self) -> Result<bool> {
        let folder = Scratch::new()?;
        let script = folder.store("main.py", &b"raise SystemExit(7)"[..])?;
        let program = self.program(folder, &Code::single(Language::Python, script), "", true)?;
        Ok(program.forked_ending() == Some(Ending::Exit(7)))
    }
}
