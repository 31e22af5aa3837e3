//! One process to start, and what came of it.
#![cfg_attr(not(unix), allow(dead_code, reason = "no process is started there"))]

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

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
    /// Its standard input, if it has any.
    pub input: Option<&'a Path>,
    /// Where it starts, and the only place it may write if it is confined.
    pub folder: &'a Path,
    /// Searched for commands before the system's own.
    pub search_path: Option<&'a Path>,
    pub limits: Limits,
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
