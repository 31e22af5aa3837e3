//! Stands in for `process` on systems where programs cannot be run within limits.

use std::io;
use std::path::PathBuf;

use super::{Job, Run};

#[derive(Debug)]
pub(crate) enum Confinement {}

impl Confinement {
    pub(crate) fn gap() -> Option<&'static str> {
        None
    }

    pub(super) fn new(
        _readable: &[PathBuf],
        _secrets: &[PathBuf],
        _may_change_modes: bool,
    ) -> Option<Self> {
        None
    }
}

pub(super) fn run(_job: &Job<'_>) -> io::Result<Run> {
    Err(io::Error::new(
        io::ErrorKind::Unsupported,
        "running programs needs Linux or another Unix; on Windows, use WSL",
    ))
}

pub(super) fn signal_name(signal: i32) -> String {
    format!("signal {signal}")
}

pub(crate) fn clean_up_on_signals() {}
