//! Compiling and running other people's programs, within limits.

#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), path = "unconfined.rs")]
mod confine;
mod java;
mod own_program;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod process;
mod program;
mod sources;
#[cfg(unix)]
mod system;
mod toolchain;
#[cfg(unix)]
mod usage;

pub(crate) use own_program::{ICPC_ACCEPTED, ICPC_REJECTED, OwnProgram};
pub(crate) use process::{Confinement, clean_up_on_signals};
pub(crate) use program::{Build, Program, Trust};
pub(crate) use sources::files_of;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
pub(crate) use toolchain::Toolchains;

use crate::spec::Limits;

/// Wall time may be this many times the CPU limit.
const WALL_FACTOR: u32 = 3;

/// One process to start.
struct Job<'a> {
    command: &'a [OsString],
    /// Its standard input, if it has any.
    input: Option<&'a Path>,
    /// Where it starts, and the only place it may write if it is confined.
    folder: &'a Path,
    /// Searched for commands before the system's own.
    search_path: Option<&'a PathBuf>,
    limits: Limits,
    confinement: Option<&'a Confinement>,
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

#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub ending: Ending,
    pub stdout: Vec<u8>,
    /// Its beginning and its end, if it was long.
    pub stderr: Vec<u8>,
}

/// The most processes that a program may have at once.
const MAX_PROCESSES: usize = 64;

impl Ending {
    /// "exited with code 3", and the like.
    pub(crate) fn described(self, limits: &Limits) -> String {
        match self {
            Self::Exit(code) => format!("exited with code {code}"),
            Self::Signal(signal) => format!("was ended by {}", process::signal_name(signal)),
            Self::CpuLimit => format!("used more than {} s of CPU time", limits.cpu.as_secs_f64()),
            Self::WallLimit => {
                format!(
                    "was still running, or waiting, after {} s",
                    (limits.cpu * WALL_FACTOR).as_secs_f64()
                )
            }
            Self::MemoryLimit => format!("needed more than {} MiB of memory", limits.memory >> 20),
            Self::OutputLimit => format!("wrote more than {} MiB", limits.output >> 20),
            Self::ProcessLimit => format!("started more than {MAX_PROCESSES} processes"),
        }
    }
}
