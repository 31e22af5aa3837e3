//! Makes a [`Program`] of a source, an executable or a folder.

use std::ffi::OsString;
use std::path::Path;

use super::failure::BuildFailure;
use super::job::{Ending, Job};
use super::program::{Invocation, Program, Trust, without_folder};
use super::sources::{self, Code, Sources};
use super::sys::{self, Role};
use super::toolchain::Toolchains;
use super::{java, wording};
use crate::spec::Limits;
use crate::spec::language::Language;
use crate::support::cleanup::Scratch;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, Result};

/// A failure here is the program's own fault, unlike an [`Error`].
type Built = Result<Program, BuildFailure>;

/// Builds the source, executable or folder at `path`, to be run within `limits`.
pub(crate) fn build(
    path: &Path,
    toolchains: &Toolchains,
    trust: Trust<'_>,
    limits: Limits,
) -> Result<Built> {
    let builder = Builder {
        toolchains,
        trust,
        limits,
        flags: &[],
    };
    let folder = Scratch::new()?;
    if matches!(trust, Trust::Own)
        && let Some(code) = Code::in_place(path)
    {
        return builder.build_code(folder, &code);
    }
    match Sources::gather(path, &folder)? {
        Err(why) => Ok(Err(BuildFailure::NotAProgram(why))),
        Ok(Sources::Executable(file)) => builder.take_executable(folder, &file).map(Ok),
        Ok(Sources::Code(code)) => {
            if matches!(trust, Trust::Student { .. }) {
                builder.require_working_toolchain(code.language)?;
            }
            builder.build_code(folder, &code)
        }
    }
}

/// Builds a changed copy of one of the spec's own programs in `folder`, with more compiler `flags`.
pub(super) fn build_copy(
    folder: Scratch,
    code: &Code,
    flags: &[OsString],
    toolchains: &Toolchains,
    limits: Limits,
) -> Result<Built> {
    let builder = Builder {
        toolchains,
        trust: Trust::Own,
        limits,
        flags,
    };
    builder.build_code(folder, code)
}

struct Builder<'a> {
    /// For the compiler, after those of its command.
    flags: &'a [OsString],
    toolchains: &'a Toolchains,
    trust: Trust<'a>,
    limits: Limits,
}

impl Builder<'_> {
    fn take_executable(&self, folder: Scratch, file: &Path) -> Result<Program> {
        let file = folder.path().join(file);
        sys::make_executable(&file).trying_to("copy the program")?;
        let invocation = Invocation {
            command: vec![file.into()],
            ..Invocation::default()
        };
        Ok(Program::new(folder, invocation, self.trust, self.limits))
    }

    /// A toolchain that cannot work here must not pass for a student's mistake.
    fn require_working_toolchain(&self, language: Language) -> Result<()> {
        self.toolchains
            .try_once(language, || self.try_empty_program(language))
    }

    fn try_empty_program(&self, language: Language) -> Result<()> {
        let folder = Scratch::new()?;
        let code = Code::empty(language, &folder)?;
        let said = match self.build_code(folder, &code)? {
            Err(failure) => wording::build_failure(&failure),
            Ok(program) => {
                let run = program.run(None, &[])?;
                if run.ending == Ending::Exit(0) {
                    return Ok(());
                }
                let first_line = format!("it {}\n", wording::ending(run.ending, &self.limits));
                [first_line.into_bytes(), run.stderr].concat()
            }
        };
        let (_, title) = language.names();
        let message = format!("not even an empty {title} program builds and runs here");
        Err(Error::usage(Diagnostic::error(message).quoting(&said)))
    }

    fn build_code(&self, folder: Scratch, code: &Code) -> Result<Built> {
        if let Some(failure) = self.compile(folder.path(), code)? {
            return Ok(Err(failure));
        }
        let class = match code.language {
            Language::Java => match java::main_class(folder.path(), &code.files) {
                Ok(class) => class,
                Err(failure) => return Ok(Err(failure)),
            },
            _ => String::new(),
        };
        let program = self.program(folder, code, &class)?;
        let forks = code.language == Language::Python
            && self
                .toolchains
                .python_forks(|| self.empty_python_forks().unwrap_or(false));
        Ok(Ok(if forks {
            program.with_interpreters()
        } else {
            program
        }))
    }

    fn program(&self, folder: Scratch, code: &Code, class: &str) -> Result<Program> {
        let words = &self.toolchains.commands(code.language).run;
        let invocation = self.invocation(words, folder.path(), code, class)?;
        Ok(Program::new(folder, invocation, self.trust, self.limits))
    }

    fn empty_python_forks(&self) -> Result<bool> {
        let folder = Scratch::new()?;
        let code = Code::empty(Language::Python, &folder)?;
        self.program(folder, &code, "")?.with_interpreters().forks()
    }

    /// Runs the language's compiler, if it has one, and says what went wrong, if anything did.
    fn compile(&self, folder: &Path, code: &Code) -> Result<Option<BuildFailure>> {
        let words = &self.toolchains.commands(code.language).compile;
        let Some(compiler) = words.first() else {
            return Ok(None);
        };
        let mut invocation = self.invocation(words, folder, code, "")?;
        invocation.command.extend_from_slice(self.flags);
        let confinement = self.trust.confinement(&invocation.readable, Role::Compiler);
        let job = Job {
            command: &invocation.command,
            input: None,
            folder,
            search_path: invocation.search_path.as_deref(),
            limits: Limits::GENEROUS,
        };
        let run =
            sys::run(&job, confinement.as_ref()).trying_to(format_args!("start {compiler}"))?;

        let said = [run.stdout, run.stderr].concat();
        let said = without_folder(&said, &folder.join(sources::FOLDER));
        Ok(match run.ending {
            Ending::Exit(0) => None,
            Ending::Exit(_) if !said.is_empty() => Some(BuildFailure::Rejected {
                said: without_folder(&said, folder),
            }),
            ending => Some(BuildFailure::CompilerFailed {
                said,
                ending,
                limits: job.limits,
            }),
        })
    }

    /// Fills in the placeholders of a command's `words`, and finds its tool.
    fn invocation(
        &self,
        words: &[String],
        folder: &Path,
        code: &Code,
        class: &str,
    ) -> Result<Invocation> {
        let main = folder.join(&code.main);
        let program = folder.join("program");
        let memory_mib = (self.limits.memory >> 20).to_string();
        let fill_in = |word: &str| {
            word.replace("{memory_mib}", &memory_mib)
                .replace("{class}", class)
                .replace("{main}", &main.to_string_lossy())
                .replace("{program}", &program.to_string_lossy())
                .replace("{build}", &folder.to_string_lossy())
        };

        let mut invocation = Invocation::default();
        for word in words {
            match word.as_str() {
                "{sources}" => {
                    for file in &code.files {
                        invocation.command.push(folder.join(file).into());
                    }
                }
                "{main}" => invocation.command.push(main.clone().into()),
                _ => invocation.command.push(fill_in(word).into()),
            }
        }

        let names_a_tool = !words[0].contains('{');
        if names_a_tool {
            let tool = self.toolchains.tool(&words[0], code.language)?;
            invocation.search_path = tool.path.parent().map(Path::to_owned);
            invocation.readable = tool.prefixes;
            invocation.readable.push(tool.path.clone());
            invocation.command[0] = tool.path.into();
        }
        Ok(invocation)
    }
}
