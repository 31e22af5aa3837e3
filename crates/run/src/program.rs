//! A program that has been built once and can be run many times.

use std::ffi::OsString;
use std::iter::zip;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use engine::spec::interface::Family;
use engine::spec::languages::{Hook, Language};
use engine::spec::{Io, Limits};
use memchr::memmem;
use support::cleanup::Scratch;
use support::error::{Attempt, Result};
use support::files;

use super::calls::Caller;
use super::harness::Sharing;
use super::io::{MAX_FILE_BYTES, RunMode};
use super::job::{Access, Device, Ending, Job, Launch, Run, Streams, Typing};
use super::sources::scan::tokens;
use super::sources::{self, source_text};
use super::sys::Launcher;
use super::toolchain::{Toolchain, Toolchains};

/// Whose program it is.
#[derive(Clone, Copy)]
pub(super) enum Trust<'a> {
    /// One of the spec's own programs.
    Own,
    /// A program under judgement. It is kept away from these canonical paths even where they lie
    /// among system files.
    Student { secrets: &'a [PathBuf] },
}

/// A command with its placeholders filled in and its tool found.
#[derive(Clone, Debug, Default)]
pub(super) struct Invocation {
    pub command: Vec<OsString>,
    /// The variables that its language adds to the environment.
    pub variables: Vec<(String, OsString)>,
    /// The tools' folders, where they may look for other commands.
    pub search_path: Vec<PathBuf>,
    /// The tools' own files.
    pub readable: Vec<PathBuf>,
    /// The language of the program that it runs, unless that came as an executable.
    pub language: Option<Arc<Language>>,
    /// Whether it is a Python whose runs are known to work when they are forked.
    pub forks: bool,
}

impl Invocation {
    /// Makes it ready to run in a new empty folder. It may read the folder `build`.
    pub(super) fn to_launch(
        &self,
        toolchains: &Toolchains,
        trust: Trust<'_>,
        build: &Path,
        limits: Limits,
    ) -> Result<Launch> {
        toolchains.require_confinement()?;
        let is_demoted = matches!(trust, Trust::Student { .. }) && toolchains.demotes_students();
        #[cfg(target_os = "linux")]
        if is_demoted {
            super::sys::give_to_nobody(build).trying_to("give a program its folder")?;
        }
        let access = match trust {
            Trust::Own => Access::Own {
                results: build.to_owned(),
            },
            Trust::Student { secrets } => Access::Student {
                readable: [&self.readable[..], &[build.to_owned()]].concat(),
                secrets: secrets.to_vec(),
            },
        };
        Ok(Launch {
            command: self.command.clone(),
            variables: self.variables.clone(),
            search_path: self.search_path.clone(),
            build: None,
            access,
            is_demoted,
            limits,
        })
    }
}

#[derive(Debug)]
pub struct Program {
    /// This comes first, so that its processes end before the build is removed.
    pub(super) sharing: Sharing,
    pub(super) launcher: Launcher,
    pub(super) build: Scratch,
    pub(super) invocation: Invocation,
    /// The toolchain that built it, and the word of its command that names what is started.
    pub(super) origin: Option<(Arc<Toolchain>, OsString)>,
    pub(super) toolchains: Arc<Toolchains>,
    pub(super) limits: Limits,
    /// The languages whose runtimes may speak on its standard error. An executable may have any.
    runtimes: Vec<Arc<Language>>,
    /// What its compiler warned of.
    pub(super) warnings: Vec<u8>,
    /// What speaks with its harness, if it is a function or a class.
    pub(super) caller: Option<Caller>,
    /// Where it finds its input and leaves its answer.
    pub(super) io: Io,
    /// Whether it is one of the spec's own programs.
    pub(super) is_own: bool,
    pub(super) may_print: bool,
}

impl Program {
    pub(super) fn new(
        build: Scratch,
        invocation: Invocation,
        toolchains: &Arc<Toolchains>,
        trust: Trust<'_>,
        limits: Limits,
    ) -> Result<Self> {
        let mut launch = invocation.to_launch(toolchains, trust, build.path(), limits)?;
        if toolchains.io.input_file().is_some() {
            // This only sizes its disk. Each run is held to its own limits.
            launch.limits.output += MAX_FILE_BYTES;
        }
        Ok(Self {
            sharing: Sharing::default(),
            launcher: Launcher::new(launch),
            build,
            origin: None,
            toolchains: toolchains.clone(),
            limits,
            runtimes: match &invocation.language {
                Some(language) => vec![language.clone()],
                None => toolchains.languages.iter().cloned().collect(),
            },
            invocation,
            warnings: Vec::new(),
            caller: None,
            io: Io::STANDARD,
            is_own: matches!(trust, Trust::Own),
            may_print: false,
        })
    }

    pub fn limits(&self) -> Limits {
        self.limits
    }

    /// Whether it is a function with a driver, and has anything in its source that could print.
    pub fn may_print(&self) -> bool {
        self.may_print
    }

    /// Whether its source names a type of single precision. With no source, it may well have one.
    pub fn may_use_float(&self) -> bool {
        const NAMES: [&str; 6] = ["float", "float32", "f32", "single", "nextfloat", "tofloat"];
        let Some(language) = &self.invocation.language else {
            return true;
        };
        let source = source_text(&self.build.path().join(sources::FOLDER));
        let is_named = |word: &str| NAMES.iter().any(|name| name.eq_ignore_ascii_case(word));
        // Python's `float` is a double.
        language.hook != Some(Hook::Python)
            && tokens(&source, &language.lexicon)
                .iter()
                .any(|token| is_named(token.written))
    }

    /// Makes a folder that a job of a spec's own program can have for its `results`.
    pub(super) fn folder_for_results(&self) -> Result<Scratch> {
        Scratch::inside(self.build.path())
    }

    /// Runs it in a new empty folder, on the file `input`.
    pub fn run(&self, input: Option<&Path>, arguments: &[OsString]) -> Result<Run> {
        self.run_within(input, arguments, self.limits)
    }

    /// Like [`run`](Self::run), but in this `mode`.
    pub fn run_as(&self, mode: RunMode, input: &Path) -> Result<Run> {
        match mode {
            RunMode::Plain => self.run(Some(input), &[]),
            _ => self.run_placed(input, &[], self.limits, mode),
        }
    }

    /// Like [`run`](Self::run), but within other `limits` than its own.
    pub(super) fn run_within(
        &self,
        input: Option<&Path>,
        arguments: &[OsString],
        limits: Limits,
    ) -> Result<Run> {
        let Some(input) = input else {
            let job = Job::reading(None, limits);
            return self.run_job(Job { arguments, ..job });
        };
        let Some(caller) = &self.caller else {
            return self.run_placed(input, arguments, limits, RunMode::Plain);
        };
        let tests = [caller.calls(&files::read(input)?)?];
        let run = self.run_on(&caller.request(&tests), arguments, limits)?;
        let mut run = caller.finish(&tests[0], run);
        self.read_last_words(&mut run);
        Ok(run)
    }

    /// Whether it is a function in a language that has no exceptions.
    pub fn cannot_raise(&self) -> bool {
        self.caller
            .as_ref()
            .is_some_and(|own| own.family == Family::C)
    }

    /// Runs it with these very `bytes` as its standard input.
    pub(super) fn run_on(
        &self,
        bytes: &[u8],
        arguments: &[OsString],
        limits: Limits,
    ) -> Result<Run> {
        let folder = Scratch::new()?;
        let input = folder.store("input", bytes)?;
        let job = Job::reading(Some(&input), limits);
        self.run_job(Job { arguments, ..job })
    }

    /// Says how much of its `output` for this `input` it prints before each time that it reads.
    ///
    /// Over pipes, C holds its output back. At a terminal, Python and Node print other things than
    /// they do elsewhere. So both are tried, and only a run that prints the same `output` counts.
    pub fn reads(&self, input: &[u8], output: &[u8]) -> Result<Vec<usize>> {
        // Either nothing is typed, or no prompt reaches the answer.
        if self.io != Io::STANDARD {
            return Ok(Vec::new());
        }
        for device in [Device::Pipes, Device::Terminal] {
            let reads = Vec::new().into();
            let typing = Typing {
                input,
                device,
                reads,
            };
            let run = self.run_job(Job {
                streams: Streams::Typed(&typing),
                ..Job::reading(None, self.limits)
            })?;
            let mut reads = typing.reads.into_inner();
            let same = zip(&run.stdout, output).take_while(|(one, other)| one == other);
            let same = same.count();
            reads.retain(|&printed| printed <= same);
            if reads.last() > Some(&0) {
                return Ok(reads);
            }
        }
        Ok(Vec::new())
    }

    /// Adds what its runtime takes for itself to these `limits`.
    pub(super) fn with_runtime(&self, limits: Limits) -> Limits {
        let language = self.invocation.language.as_ref();
        language.map_or(limits, |language| language.with_runtime(limits))
    }

    /// The CPU time that its runtime takes for itself.
    pub(super) fn runtime_time(&self) -> Duration {
        let language = self.invocation.language.as_ref();
        language.map_or(Duration::ZERO, |language| language.extra_time)
    }

    pub(super) fn run_job(&self, mut job: Job<'_>) -> Result<Run> {
        job.limits = self.with_runtime(job.limits);
        let may_fork = match job.streams {
            Streams::Kept(_) => self.invocation.forks,
            // A failed fork could not be repeated.
            Streams::Piped(_) | Streams::Served(_) => false,
            // Python looks for a terminal as it starts.
            Streams::Typed(typing) => self.invocation.forks && typing.device == Device::Pipes,
        };
        let command = &self.invocation.command;
        let run = self.toolchains.context.run(command, job, |job| {
            let forked = may_fork.then(|| self.launcher.fork_python(job)).flatten();
            forked.map_or_else(|| self.launcher.run(job), Ok)
        });
        let name = files::name_of(Path::new(&command[0]));
        let mut run = run.trying_to(format_args!("run {name}"))?;
        self.read_last_words(&mut run);
        Ok(run)
    }

    /// Takes our folder out of what a `run` said of its errors, and sees whether it ran out of memory.
    pub(super) fn read_last_words(&self, run: &mut Run) {
        let folder = self.build.path().join(sources::FOLDER);
        run.stderr = without_folder(&run.stderr, &folder);
        for aside in run.calls.iter_mut().flat_map(|record| &mut record.asides) {
            aside.trace = without_folder(&aside.trace, &folder);
        }
        // One request may be more than the machine, or a runtime's heap, will give.
        if self.has_failed_saying(run, |language| &language.out_of_memory) {
            run.ending = Ending::MemoryLimit;
        }
    }

    /// Whether a `run` failed only because it read past the end of its input, as after "Press Enter
    /// to exit".
    pub fn has_asked_for_more(&self, run: &Run) -> bool {
        matches!(run.ending, Ending::Exit(_))
            && self.has_failed_saying(run, |language| &language.end_of_input)
    }

    fn has_failed_saying(&self, run: &Run, phrases: fn(&Language) -> &Vec<String>) -> bool {
        let has_failed = matches!(run.ending, Ending::Exit(1..) | Ending::Signal(_));
        let mut phrases = self.runtimes.iter().flat_map(|language| phrases(language));
        has_failed && phrases.any(|phrase| memmem::find(&run.stderr, phrase.as_bytes()).is_some())
    }

    /// What a run with no input says, if it fails and says anything. Its folder is not named.
    pub(super) fn complaint(&self) -> Result<Option<Vec<u8>>> {
        let run = self.run(None, &[])?;
        let said = [run.stderr, run.stdout].concat();
        let said = without_folder(&said, &self.build.path().join(sources::FOLDER));
        let is_complaint = run.ending != Ending::Exit(0) && !said.is_empty();
        Ok(is_complaint.then(|| without_folder(&said, self.build.path())))
    }

    /// How a forked run of it ends, if it can be forked.
    pub(super) fn forked_ending(&self) -> Option<Ending> {
        let run = self
            .launcher
            .fork_python(&Job::reading(None, self.limits))?;
        Some(run.ending)
    }
}

/// Takes `folder` off the names of files in `text`. A temporary folder's name is random, and means
/// nothing to the program's author.
pub(super) fn without_folder(text: &[u8], folder: &Path) -> Vec<u8> {
    let prefix = format!("{}/", folder.display());
    let mut kept = Vec::new();
    let mut rest = text;
    while let Some(at) = memmem::find(rest, prefix.as_bytes()) {
        kept.extend(&rest[..at]);
        rest = &rest[at + prefix.len()..];
    }
    kept.extend(rest);
    kept
}
