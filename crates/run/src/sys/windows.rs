//! Windows, where no program is run, since none could be kept within its limits.

use std::io;
use std::path::Path;

use crate::job::{Job, Launch, Run};

#[derive(Debug)]
pub(crate) struct Launcher(Launch);

impl Launcher {
    pub(crate) fn new(launch: Launch) -> Self {
        Self(launch)
    }

    pub(crate) fn launch(&self) -> &Launch {
        &self.0
    }

    pub(crate) fn run(&self, _job: &Job<'_>) -> io::Result<Run> {
        Err(io::Error::new(
            io::ErrorKind::Unsupported,
            "running programs needs Linux or another Unix; on Windows, use WSL",
        ))
    }

    pub(crate) fn fork_python(&self, _job: &Job<'_>) -> Option<Run> {
        None
    }
}

pub(crate) fn confinement_gap() -> Option<&'static str> {
    None
}

pub(crate) fn relay(
    _channels: [(io::PipeReader, io::PipeWriter); 2],
    _overhear: impl FnMut(usize, &[u8]) -> bool,
    _is_over: impl Fn(usize) -> bool,
) -> io::Result<()> {
    Ok(())
}

pub(crate) fn make_executable(_path: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn free_bytes(_folder: &Path) -> Option<u64> {
    None
}

pub(crate) fn signal_name(_signal: i32) -> Option<&'static str> {
    None
}

pub fn clean_up_on_signals(_hold: impl Fn(i32) -> bool + Send + 'static) {}

pub fn end_by_signal(_signal: i32) {}
