//! A command to start, one run of it, and what came of that.
#![cfg_attr(not(unix), allow(dead_code, reason = "no process is started there"))]

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use engine::spec::Limits;
use serde::{Deserialize, Serialize};

use crate::Cancel;
use crate::calls::CallRecord;
use crate::harness::Desk;
use crate::io::FileFault;

/// The most processes that a program may have at once.
pub(crate) const MAX_PROCESSES: usize = 64;
/// The most threads that its processes may have between them.
pub(crate) const MAX_THREADS: usize = 512;
/// The most files and folders that a student's program may have in its own folder.
pub(crate) const MAX_FILES: u64 = 1000;

/// The id of the user `nobody`, and of that user's group.
#[cfg(target_os = "linux")]
pub(crate) const NOBODY: u32 = 65534;

/// Where a program's commands are looked for.
pub(super) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// A program may take so many times its CPU time by the clock.
pub(crate) const WALL_FACTOR: u32 = 3;

/// How long a program may take by the clock, less the time that it waits for a core.
pub fn wall_limit(limits: &Limits) -> Duration {
    limits.cpu * WALL_FACTOR
}

/// A command, and all that is the same in each of its runs.
#[derive(Clone, Debug)]
#[cfg_attr(
    not(target_os = "linux"),
    allow(dead_code, reason = "nothing is confined there")
)]
pub(crate) struct Launch {
    pub command: Vec<OsString>,
    /// The variables that its language adds to the environment.
    pub variables: Vec<(String, OsString)>,
    /// These folders are searched for commands before the system's own.
    pub search_path: Vec<PathBuf>,
    /// The folder that it works in, if it is a compiler. Any other run gets a new empty folder. It
    /// may write nowhere else.
    pub build: Option<PathBuf>,
    pub access: Access,
    /// Whether it runs as the user `nobody`, because nothing better confines it here.
    pub is_demoted: bool,
    pub limits: Limits,
}

/// What a command may read.
#[derive(Clone, Debug)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) enum Access {
    /// A spec's own program may read whatever the teacher can. Any folder for a job's `results`
    /// must be inside this one.
    Own { results: PathBuf },
    /// A student's may read the system's files and those that are `readable`, but none of the
    /// `secrets` that lie inside them.
    Student {
        readable: Vec<PathBuf>,
        secrets: Vec<PathBuf>,
    },
}

impl Launch {
    pub(super) fn is_own(&self) -> bool {
        matches!(self.access, Access::Own { .. })
    }

    /// The whole environment of a run in `folder`.
    pub(super) fn environment(&self, folder: &Path) -> io::Result<Vec<(&str, OsString)>> {
        let own = self.search_path.iter().map(PathBuf::as_path);
        let search_path = env::join_paths(own.chain(SYSTEM_PATH.map(Path::new)));
        let usual = [
            ("PATH", search_path.map_err(io::Error::other)?),
            ("HOME", folder.into()),
            ("TMPDIR", folder.into()),
            ("LANG", "C.UTF-8".into()),
            ("ONLINE_JUDGE", "true".into()),
            // Any script may start Python, which then orders a set the same way in every run.
            ("PYTHONHASHSEED", "0".into()),
            ("PYTHONDONTWRITEBYTECODE", "1".into()),
            ("PYTHONUTF8", "1".into()),
        ];
        let added = self.variables.iter();
        let added = added.map(|(name, value)| (name.as_str(), value.clone()));
        let all = BTreeMap::from_iter(usual.into_iter().chain(added));
        Ok(all.into_iter().collect())
    }
}

/// One run of a command.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    /// The arguments that come after the command's own.
    pub arguments: &'a [OsString],
    pub streams: Streams<'a>,
    /// The files that its folder starts with: each name, and any file that it is a copy of.
    pub given: &'a [(&'a str, Option<&'a Path>)],
    /// The file in its folder that takes the place of its standard output.
    pub answer_file: Option<&'a str>,
    /// A further folder that a spec's own program may write in, as a checker does.
    #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
    pub results: Option<&'a Path>,
    pub limits: Limits,
    /// The switch that ends it early, which `RunContext::run` fills in.
    pub cancel: Option<&'a Cancel>,
}

/// Where standard input comes from, and where standard output goes.
#[derive(Clone, Copy)]
pub(crate) enum Streams<'a> {
    /// It reads this file, or nothing, and its output is kept.
    Kept(Option<&'a Path>),
    /// It talks with another program.
    Piped(&'a Pipes<'a>),
    /// It is given a word each time that it asks for one, and its output is kept.
    Typed(&'a Typing<'a>),
    /// It is a harness, which replies to requests.
    Served(&'a Service<'a>),
}

/// A harness's own ends of its pipes.
pub(crate) struct Service<'a> {
    pub input: PipeReader,
    /// The process is given the only one, so that its end is seen.
    pub output: Cell<Option<PipeWriter>>,
    pub desk: &'a Desk,
}

/// An input to type, and what was seen of the program's reading.
pub(crate) struct Typing<'a> {
    pub input: &'a [u8],
    pub device: Device,
    /// How many bytes the program had printed before each of its reads.
    pub reads: RefCell<Vec<usize>>,
}

/// What a program's standard input and output are while its input is typed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Device {
    Pipes,
    Terminal,
}

/// One side of a dialogue.
pub(crate) struct Pipes<'a> {
    pub input: PipeReader,
    /// The process is given the only one, so that it can close it.
    pub output: Cell<Option<PipeWriter>>,
    pub turn: &'a Turn,
    pub other_turn: &'a Turn,
    /// How long it may wait while neither side does anything.
    pub patience: Duration,
    /// Whether the time that it sleeps is given back to the other side.
    pub is_interactor: bool,
}

/// What the watcher of one side must know of the dialogue.
#[derive(Default)]
pub(crate) struct Turn {
    /// The moment when the other side last spoke or worked. The time before that was not this
    /// side's to waste.
    heard: Mutex<Option<Instant>>,
    /// How long the other side has kept this one waiting without waiting for it in turn.
    excused: Mutex<Duration>,
    /// The ending to give the run at once, if it has been cut short.
    pub cut: OnceLock<Ending>,
    /// Whether its ending has been noted.
    pub is_over: AtomicBool,
}

impl Turn {
    pub(crate) fn begin(&self) {
        *self.heard.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    /// Notes that the other side was not listening for this much `time`, which has just ended.
    pub(crate) fn excuse(&self, time: Duration) {
        *self.excused.lock().unwrap_or_else(PoisonError::into_inner) += time;
        self.begin();
    }

    pub(crate) fn excused(&self) -> Duration {
        *self.excused.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn start(&self) -> Option<Instant> {
        *self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Job<'a> {
    /// A run that reads the file `input`, or nothing, and whose output is kept.
    pub(super) fn reading(input: Option<&'a Path>, limits: Limits) -> Self {
        Self {
            arguments: &[],
            streams: Streams::Kept(input),
            given: &[],
            answer_file: None,
            results: None,
            limits,
            cancel: None,
        }
    }

    pub(crate) fn is_cancelled(&self) -> bool {
        self.cancel.is_some_and(Cancel::is_cancelled)
    }

    pub(crate) fn pipes(&self) -> Option<&'a Pipes<'a>> {
        match self.streams {
            Streams::Kept(_) | Streams::Typed(_) | Streams::Served(_) => None,
            Streams::Piped(pipes) => Some(pipes),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Run {
    pub ending: Ending,
    /// Its answer, which is what it printed unless that is in `printed`.
    pub stdout: Vec<u8>,
    /// What it printed that is no part of its answer.
    pub printed: Vec<u8>,
    /// Why its answer is empty, if that was to be a file and there is none.
    pub file_fault: Option<FileFault>,
    /// Its standard error, of which only the beginning and the end are kept if it was long.
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    /// The most bytes that it had resident, or 0 if that was too little to tell.
    pub peak_memory: u64,
    /// What else is known of its calls, if it is a function or a class.
    pub calls: Option<Box<CallRecord>>,
    /// Whether its process had other runs too.
    pub is_shared: bool,
    /// Whether it was stopped by the clock while it slept, which no other program can be the cause of.
    pub is_asleep: bool,
}

impl Run {
    /// Its output and then its errors, with no white space around them.
    pub fn all_said(&self) -> Vec<u8> {
        let said = [self.stdout.trim_ascii(), b"\n", self.stderr.trim_ascii()].concat();
        said.trim_ascii().to_vec()
    }

    /// Makes a run with this `ending`, which printed nothing and took nothing.
    pub fn ended(ending: Ending) -> Self {
        Self {
            ending,
            stdout: Vec::new(),
            printed: Vec::new(),
            file_fault: None,
            stderr: Vec::new(),
            cpu: Duration::ZERO,
            peak_memory: 0,
            calls: None,
            is_shared: false,
            is_asleep: false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exit(i32),
    Signal(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    FileLimit,
    ProcessLimit,
    ThreadLimit,
}
