//! Windows, where no program is run, since none could be kept within its limits.

use std::io;
use std::path::{Path, PathBuf};

use super::{ConfinementGap, Role};
use crate::run::job::{Job, Run};

#[derive(Debug)]
pub(crate) struct Confinement;

impl Confinement {
    pub(crate) fn new(_readable: &[PathBuf], _secrets: &[PathBuf], _role: Role) -> Self {
        Self
    }
}

pub(crate) fn confinement_gap() -> Option<ConfinementGap> {
    None
}

pub(crate) fn run(_job: &Job<'_>, _confinement: Option<&Confinement>) -> io::Result<Run> {
    Err(io::Error::new(
        io::ErrorKind::Unsupported,
        "running programs needs Linux or another Unix; on Windows, use WSL",
    ))
}

pub(crate) fn relay(
    _channels: [(io::PipeReader, io::PipeWriter); 2],
    _overhear: impl FnMut(usize, &[u8]) -> bool,
    _is_over: impl Fn(usize) -> bool,
) -> io::Result<()> {
    Ok(())
}

pub(crate) fn make_executable(_file: &Path) -> io::Result<()> {
    Ok(())
}

pub(crate) fn signal_name(_signal: i32) -> Option<&'static str> {
    None
}

pub(crate) fn clean_up_on_signals() {}

pub(crate) fn end_if_interrupted() {}
