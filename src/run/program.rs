//! A program that has been built once and can be run many times.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::sources::Sources;
use super::{Confinement, Ending, Job, Limits, Run, Toolchains, java, process};
use crate::spec::language::Language;
use crate::support::cleanup::Scratch;
use crate::support::diagnostic::Diagnostic;
use crate::support::error::{Attempt, Error, Result};
use crate::support::files;
use crate::support::text::listed;

/// What runtimes print when one request for memory is more than the machine, or Java's heap, will give.
const OUT_OF_MEMORY: [&str; 4] = [
    "java.lang.OutOfMemoryError",
    "\nMemoryError",
    "std::bad_alloc",
    "memory allocation of ",
];

#[derive(Clone, Copy)]
pub(crate) enum Trust<'a> {
    /// One of the spec's own programs.
    Own,
    /// Confined, and kept away from these canonical paths even where they lie among system files.
    Student { secrets: &'a [PathBuf] },
}

pub(crate) enum Build {
    Ready(Program),
    /// With what the compiler said.
    Failed(Vec<u8>),
}

#[derive(Debug)]
pub(crate) struct Program {
    build: Scratch,
    command: Vec<OsString>,
    search_path: Option<PathBuf>,
    confinement: Option<Confinement>,
    limits: Limits,
}

/// A command with its placeholders filled in and its tool found.
#[derive(Default)]
struct Invocation {
    command: Vec<OsString>,
    search_path: Option<PathBuf>,
    readable: Vec<PathBuf>,
}

impl Program {
    /// Builds the source, executable or folder at `path`.
    pub(crate) fn build(
        path: &Path,
        toolchains: &Toolchains,
        trust: Trust<'_>,
        limits: Limits,
    ) -> Result<Build> {
        let build = Scratch::new()?;
        let sources = match Sources::in_place(path).filter(|_| matches!(trust, Trust::Own)) {
            Some(sources) => Ok(sources),
            None => Sources::gather(path, &build)?,
        };
        match sources {
            Err(reason) => Ok(Build::Failed(
                format!("This is not a program: {reason}.\n").into_bytes(),
            )),
            Ok(Sources::Executable(file)) => {
                let file = build.path().join(file);
                #[cfg(unix)]
                std::fs::set_permissions(
                    &file,
                    std::os::unix::fs::PermissionsExt::from_mode(0o700),
                )
                .trying_to("copy the program")?;
                Ok(Build::Ready(Self::new(
                    build,
                    Invocation {
                        command: vec![file.into()],
                        ..Invocation::default()
                    },
                    trust,
                    limits,
                )))
            }
            Ok(Sources::Code {
                language,
                files,
                main,
            }) => Builder {
                toolchains,
                trust,
                limits,
                language,
            }
            .build(build, &files, &main),
        }
    }

    fn new(build: Scratch, invocation: Invocation, trust: Trust<'_>, limits: Limits) -> Self {
        let confinement = confine(
            trust,
            &[&invocation.readable[..], &[build.path().to_owned()]].concat(),
            false,
        );
        Self {
            build,
            command: invocation.command,
            search_path: invocation.search_path,
            confinement,
            limits,
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        &self.limits
    }

    /// Runs it in a new empty folder, with the file `input` as its standard input.
    pub(crate) fn run(&self, input: Option<&Path>, arguments: &[OsString]) -> Result<Run> {
        let (folder, command) = (Scratch::new()?, [&self.command[..], arguments].concat());
        let Self {
            search_path,
            confinement,
            limits,
            ..
        } = self;
        let job = Job {
            command: &command,
            input,
            folder: folder.path(),
            search_path: search_path.as_ref(),
            limits: *limits,
            confinement: confinement.as_ref(),
        };
        let mut run = process::run(&job).trying_to(format_args!(
            "start {}",
            files::name_of(Path::new(&command[0]))
        ))?;
        // The folders' names are random, and mean nothing to the program's author.
        run.stderr = without(&run.stderr, &self.build.path().join("source"));
        let says = |phrase: &&str| memchr::memmem::find(&run.stderr, phrase.as_bytes()).is_some();
        if matches!(run.ending, Ending::Exit(1..) | Ending::Signal(_))
            && OUT_OF_MEMORY.iter().any(says)
        {
            run.ending = Ending::MemoryLimit;
        }
        Ok(run)
    }
}

fn confine(trust: Trust<'_>, readable: &[PathBuf], is_compiler: bool) -> Option<Confinement> {
    match trust {
        Trust::Own => None,
        Trust::Student { secrets } => Confinement::new(readable, secrets, is_compiler),
    }
}

/// `text` with no mention of `folder` before the names of files.
fn without(text: &[u8], folder: &Path) -> Vec<u8> {
    let prefix = format!("{}/", folder.display());
    let (mut kept, mut rest) = (Vec::new(), text);
    while let Some(at) = memchr::memmem::find(rest, prefix.as_bytes()) {
        kept.extend(&rest[..at]);
        rest = &rest[at + prefix.len()..];
    }
    [&kept, rest].concat()
}

struct Builder<'a> {
    toolchains: &'a Toolchains,
    trust: Trust<'a>,
    limits: Limits,
    language: Language,
}

impl Builder<'_> {
    fn build(&self, build: Scratch, files: &[PathBuf], main: &Path) -> Result<Build> {
        // A toolchain that cannot work here must not pass for a student's mistake.
        if matches!(self.trust, Trust::Student { .. }) {
            self.toolchains.trials[self.language as usize]
                .get_or_init(|| self.try_empty_program())
                .clone()?;
        }
        self.compile(build, files, main)
    }

    fn try_empty_program(&self) -> Result<()> {
        let (build, (name, text)) = (Scratch::new()?, self.language.empty_program());
        let source = build.store(name, text.as_bytes())?;
        let message = match self.compile(build, std::slice::from_ref(&source), &source)? {
            Build::Failed(message) => message,
            Build::Ready(program) => match program.run(None, &[])? {
                Run {
                    ending: Ending::Exit(0),
                    ..
                } => return Ok(()),
                run => [
                    format!("it {}\n", run.ending.described(&self.limits)).into_bytes(),
                    run.stderr,
                ]
                .concat(),
            },
        };
        let diagnostic = Diagnostic::error(format!(
            "not even an empty {} program builds and runs here",
            self.language.names().1
        ));
        Err(Error::usage(diagnostic.quoting(&message)))
    }

    fn compile(&self, build: Scratch, files: &[PathBuf], main: &Path) -> Result<Build> {
        let commands = self.toolchains.languages.commands(self.language);
        let invoke = |words: &[String], class: &str| {
            self.invocation(words, build.path(), files, main, class)
        };
        if !commands.compile.is_empty() {
            let Invocation {
                command,
                search_path,
                readable,
            } = invoke(&commands.compile, "")?;
            let (confinement, limits) = (confine(self.trust, &readable, true), Limits::GENEROUS);
            let job = Job {
                command: &command,
                input: None,
                folder: build.path(),
                search_path: search_path.as_ref(),
                limits,
                confinement: confinement.as_ref(),
            };
            let run =
                process::run(&job).trying_to(format_args!("start {}", commands.compile[0]))?;
            let said = without(
                &[run.stdout, run.stderr].concat(),
                &build.path().join("source"),
            );
            match run.ending {
                Ending::Exit(0) => {}
                Ending::Exit(_) if !said.is_empty() => {
                    return Ok(Build::Failed(without(&said, build.path())));
                }
                ending => {
                    return Ok(Build::Failed(
                        [
                            said,
                            format!("The compiler {}.\n", ending.described(&limits)).into_bytes(),
                        ]
                        .concat(),
                    ));
                }
            }
        }
        let class = match self.language {
            Language::Java => match main_class(build.path(), files) {
                Ok(class) => class,
                Err(reason) => return Ok(Build::Failed(reason.into_bytes())),
            },
            _ => String::new(),
        };
        let invocation = invoke(&commands.run, &class)?;
        Ok(Build::Ready(Program::new(
            build,
            invocation,
            self.trust,
            self.limits,
        )))
    }

    fn invocation(
        &self,
        words: &[String],
        build: &Path,
        files: &[PathBuf],
        main: &Path,
        class: &str,
    ) -> Result<Invocation> {
        let (program, memory) = (
            build.join("program"),
            (self.limits.memory >> 20).to_string(),
        );
        let mut invocation = Invocation::default();
        for word in words {
            match word.as_str() {
                "{sources}" => invocation
                    .command
                    .extend(files.iter().map(|file| build.join(file).into())),
                "{main}" => invocation.command.push(build.join(main).into()),
                _ => {
                    let word = word
                        .replace("{memory_mib}", &memory)
                        .replace("{class}", class)
                        .replace("{main}", &build.join(main).to_string_lossy());
                    invocation.command.push(
                        word.replace("{program}", &program.to_string_lossy())
                            .replace("{build}", &build.to_string_lossy())
                            .into(),
                    );
                }
            }
        }
        if !words[0].contains('{') {
            let tool = self.toolchains.tool(&words[0], self.language)?;
            invocation.search_path = tool.path.parent().map(Path::to_owned);
            invocation.readable = [tool.prefixes, vec![tool.path.clone()]].concat();
            invocation.command[0] = tool.path.into();
        }
        Ok(invocation)
    }
}

/// The only class with a `main`, or of several the one named `Main` or after a file.
fn main_class(build: &Path, files: &[PathBuf]) -> Result<String, String> {
    let classes = java::main_classes(build);
    let simple = |class: &String| class.rsplit('.').next().unwrap_or_default().to_owned();
    let named_after_file: Vec<&String> = classes
        .iter()
        .filter(|class| {
            files
                .iter()
                .any(|file| file.ends_with(simple(class) + ".java"))
        })
        .collect();
    match (
        &classes[..],
        &named_after_file[..],
        classes.iter().find(|class| simple(class) == "Main"),
    ) {
        ([], ..) => Err("No class has a `main` method.\n".to_owned()),
        ([only], ..) | (_, &[only], _) | (.., Some(only)) => Ok(only.clone()),
        _ => Err(format!(
            "Nothing says which of {} to start; name it `Main`.\n",
            listed(&classes, "and")
        )),
    }
}
