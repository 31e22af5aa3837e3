//! A program that has been built once and can be run many times.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use memchr::memmem;

use super::interpreters::Interpreters;
use super::job::{Ending, Job, Pipes, Run, Streams};
use super::sources;
use super::sys::{self, Confinement, Role};
use crate::spec::Limits;
use crate::support::cleanup::Scratch;
use crate::support::error::{Attempt, Result};
use crate::support::files;

/// What runtimes print when one request for memory is more than the machine, or Java's heap, will
/// give.
const OUT_OF_MEMORY: [&str; 4] = [
    "java.lang.OutOfMemoryError",
    "\nMemoryError",
    "std::bad_alloc",
    "memory allocation of ",
];

/// What Java takes for itself, on top of a program's limits: to start, and beside the heap.
const VIRTUAL_MACHINE_TIME: Duration = Duration::from_millis(500);
const VIRTUAL_MACHINE_MEMORY: u64 = 160 << 20;

pub(crate) fn with_virtual_machine(limits: Limits) -> Limits {
    Limits {
        cpu: limits.cpu + VIRTUAL_MACHINE_TIME,
        memory: limits.memory + VIRTUAL_MACHINE_MEMORY,
        ..limits
    }
}

/// Whose program it is.
#[derive(Clone, Copy)]
pub(super) enum Trust<'a> {
    /// One of the spec's own programs.
    Own,
    /// Confined, and kept away from these canonical paths even where they lie among system files.
    Student { secrets: &'a [PathBuf] },
}

impl Trust<'_> {
    pub(super) fn confinement(self, readable: &[PathBuf], role: Role) -> Option<Confinement> {
        match self {
            Self::Own => None,
            Self::Student { secrets } => Some(Confinement::new(readable, secrets, role)),
        }
    }
}

/// A command with its placeholders filled in and its tool found.
#[derive(Default)]
pub(super) struct Invocation {
    pub command: Vec<OsString>,
    /// The tool's folder, where it may look for other commands.
    pub search_path: Option<PathBuf>,
    /// The tool's own files.
    pub readable: Vec<PathBuf>,
    pub has_virtual_machine: bool,
}

#[derive(Debug)]
pub(crate) struct Program {
    build: Scratch,
    command: Vec<OsString>,
    search_path: Option<PathBuf>,
    confinement: Option<Confinement>,
    limits: Limits,
    interpreters: Option<Interpreters>,
    has_virtual_machine: bool,
    /// The compiler's.
    pub(super) warnings: Vec<u8>,
}

impl Program {
    pub(super) fn new(
        build: Scratch,
        invocation: Invocation,
        trust: Trust<'_>,
        limits: Limits,
    ) -> Self {
        let mut readable = invocation.readable;
        readable.push(build.path().to_owned());
        Self {
            build,
            command: invocation.command,
            search_path: invocation.search_path,
            confinement: trust.confinement(&readable, Role::Program),
            limits,
            interpreters: None,
            has_virtual_machine: invocation.has_virtual_machine,
            warnings: Vec::new(),
        }
    }

    /// For a Python program whose interpreter is known to serve.
    pub(super) fn with_interpreters(self) -> Self {
        Self {
            interpreters: Some(Interpreters::default()),
            ..self
        }
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits
    }

    /// Runs it in a new empty folder, with the file `input` as its standard input.
    pub(crate) fn run(&self, input: Option<&Path>, arguments: &[OsString]) -> Result<Run> {
        self.run_within(input, arguments, self.limits)
    }

    /// As one side of a dialogue. It is never forked, since a failed fork could not be repeated.
    pub(super) fn talk(
        &self,
        pipes: &Pipes<'_>,
        arguments: &[OsString],
        limits: Limits,
    ) -> Result<Run> {
        self.explained(self.start(Streams::Piped(pipes), arguments, limits)?)
    }

    pub(super) fn run_within(
        &self,
        input: Option<&Path>,
        arguments: &[OsString],
        limits: Limits,
    ) -> Result<Run> {
        self.explained(match self.fork(input, arguments, limits)? {
            Some(run) => run,
            None => self.start(Streams::Kept(input), arguments, limits)?,
        })
    }

    /// With what its standard error tells of how it ended.
    fn explained(&self, mut run: Run) -> Result<Run> {
        run.stderr = without_folder(&run.stderr, &self.build.path().join(sources::FOLDER));
        if run.ending != Ending::Exit(0) {
            require_disk_space(&run.stderr)?;
        }
        if ran_out_of_memory(&run) {
            run.ending = Ending::MemoryLimit;
        }
        Ok(run)
    }

    fn fork(
        &self,
        input: Option<&Path>,
        arguments: &[OsString],
        limits: Limits,
    ) -> Result<Option<Run>> {
        // The size of the stack follows the memory limit, and is fixed at the start.
        let has_own_stack = limits.memory == self.limits.memory;
        let Some(interpreters) = self.interpreters.as_ref().filter(|_| has_own_stack) else {
            return Ok(None);
        };
        let folder = Scratch::new()?;
        let job = self.job(Streams::Kept(input), &folder, limits);
        Ok(interpreters.run(&job, arguments, self.confinement.as_ref()))
    }

    fn start(&self, streams: Streams<'_>, arguments: &[OsString], limits: Limits) -> Result<Run> {
        let folder = Scratch::new()?;
        let job = Job {
            command: &[&self.command, arguments].concat(),
            ..self.job(streams, &folder, limits)
        };
        let name = files::name_of(Path::new(&self.command[0]));
        sys::run(&job, self.confinement.as_ref()).trying_to(format_args!("start {name}"))
    }

    /// Whether a run of it can be forked, and ends well.
    pub(super) fn forks(&self) -> Result<bool> {
        let run = self.fork(None, &[], self.limits)?;
        Ok(run.is_some_and(|run| run.ending == Ending::Exit(0)))
    }

    fn job<'a>(&'a self, streams: Streams<'a>, folder: &'a Scratch, mut limits: Limits) -> Job<'a> {
        if self.has_virtual_machine {
            limits = with_virtual_machine(limits);
        }
        Job {
            command: &self.command,
            streams,
            folder: folder.path(),
            search_path: self.search_path.as_deref(),
            limits,
        }
    }
}

/// A compiler or a program that failed and `said` that the disk is full is not to blame.
pub(super) fn require_disk_space(said: &[u8]) -> Result<()> {
    match memmem::find(said, b"No space left on device") {
        Some(_) => Err(io::ErrorKind::StorageFull.into()).trying_to("write a temporary file"),
        None => Ok(()),
    }
}

fn ran_out_of_memory(run: &Run) -> bool {
    let has_failed = matches!(run.ending, Ending::Exit(1..) | Ending::Signal(_));
    let says = |phrase: &&str| memmem::find(&run.stderr, phrase.as_bytes()).is_some();
    has_failed && OUT_OF_MEMORY.iter().any(says)
}

/// `text` with no mention of `folder` before the names of files. A temporary folder's name is
/// random, and means nothing to the program's author.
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
