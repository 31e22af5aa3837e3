//! Compiling and running other people's programs, within limits.

#[cfg(unix)]
#[cfg_attr(not(target_os = "linux"), path = "unconfined.rs")]
mod confine;
mod java;
mod language;
#[cfg_attr(not(unix), path = "unsupported.rs")]
mod process;
mod program;
mod sources;
#[cfg(unix)]
mod system;
mod toolchain;
#[cfg(unix)]
mod usage;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::Duration;

pub(crate) use language::Languages;
pub(crate) use process::{Confinement, clean_up_on_signals};
pub(crate) use program::{Build, Program, Trust};
pub(crate) use sources::files_of;
pub(crate) use toolchain::Toolchains;

/// Wall time may be this many times the CPU limit.
const WALL_FACTOR: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub cpu: Duration,
    /// Resident, in bytes.
    pub memory: u64,
    /// Of standard output, and of any one file, in bytes.
    pub output: u64,
}

impl Limits {
    pub(crate) const DEFAULT: Self = Self { cpu: Duration::from_secs(1), memory: 256 << 20, output: 64 << 20 };
    /// For compilers, and the least that a spec's own programs get.
    const GENEROUS: Self = Self { cpu: Duration::from_secs(60), memory: 4 << 30, output: 1 << 30 };

    /// The limits of a spec's own programs, which need not be fast.
    pub(crate) fn relaxed(self) -> Self {
        let generous = Self::GENEROUS;
        Self {
            cpu: self.cpu.max(generous.cpu),
            memory: self.memory.max(generous.memory),
            output: self.output.max(generous.output),
        }
    }
}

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
                format!("was still running, or waiting, after {} s", (limits.cpu * WALL_FACTOR).as_secs_f64())
            }
            Self::MemoryLimit => format!("needed more than {} MiB of memory", limits.memory >> 20),
            Self::OutputLimit => format!("wrote more than {} MiB", limits.output >> 20),
            Self::ProcessLimit => format!("started more than {MAX_PROCESSES} processes"),
        }
    }
}
