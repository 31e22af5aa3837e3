//! One process to start, and what came of it.
#![cfg_attr(not(unix), allow(dead_code, reason = "no process is started there"))]

use std::cell::Cell;
use std::ffi::OsString;
use std::io::{PipeReader, PipeWriter};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crate::spec::Limits;

/// The most processes that a program may have at once.
pub(crate) const MAX_PROCESSES: usize = 64;

/// Where a program's commands are looked for.
pub(super) const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];

/// How long a program may take by the clock, less the time that it waits for a core.
pub(crate) fn wall_limit(limits: &Limits) -> Duration {
    limits.cpu * 3
}

pub(crate) struct Job<'a> {
    pub command: &'a [OsString],
    pub streams: Streams<'a>,
    /// Where it starts, and the only place it may write if it is confined.
    pub folder: &'a Path,
    /// Searched for commands before the system's own.
    pub search_path: Option<&'a Path>,
    pub limits: Limits,
}

/// Where standard input comes from, and where standard output goes.
#[derive(Clone, Copy)]
pub(crate) enum Streams<'a> {
    /// It reads this file, or nothing, and its output is kept.
    Kept(Option<&'a Path>),
    /// It talks with another program.
    Piped(&'a Pipes<'a>),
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
}

/// What the watcher of one side must know of the dialogue.
#[derive(Default)]
pub(crate) struct Turn {
    /// When the other side last spoke or worked. The time before that was not this side's to waste.
    heard: Mutex<Option<Instant>>,
    /// Set to end the run at once, in this way.
    pub cut: OnceLock<Ending>,
    /// Set once its ending has been noted.
    pub is_over: AtomicBool,
}

impl Turn {
    pub(crate) fn begin(&self) {
        *self.heard.lock().unwrap_or_else(PoisonError::into_inner) = Some(Instant::now());
    }

    pub(crate) fn start(&self) -> Option<Instant> {
        *self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<'a> Job<'a> {
    pub(crate) fn pipes(&self) -> Option<&'a Pipes<'a>> {
        match self.streams {
            Streams::Kept(_) => None,
            Streams::Piped(pipes) => Some(pipes),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Its beginning and its end, if it was long.
    pub stderr: Vec<u8>,
    pub cpu: Duration,
    /// In bytes, or 0 if it was too little to tell.
    pub peak_memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ending {
    Exit(i32),
    Signal(i32),
    CpuLimit,
    WallLimit,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
}
