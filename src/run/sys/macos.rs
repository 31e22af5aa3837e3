//! macOS, and any other Unix but Linux. Programs run within limits, but are not confined.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::process::Command;

use super::{ConfinementGap, Role};
use crate::run::job::Job;

#[derive(Debug)]
pub(crate) struct Confinement;

impl Confinement {
    pub(crate) fn new(_readable: &[PathBuf], _secrets: &[PathBuf], _role: Role) -> Self {
        Self
    }
}

pub(crate) fn confinement_gap() -> Option<ConfinementGap> {
    Some(ConfinementGap::NotLinux)
}

pub(super) fn restrict(
    _command: &mut Command,
    _job: &Job<'_>,
    _confinement: Option<&Confinement>,
) -> io::Result<()> {
    Ok(())
}

/// No descriptor tells of a process's end here, so the watcher keeps asking.
pub(super) fn exit_notice(_process: i32) -> Option<OwnedFd> {
    None
}

pub(super) fn adopt_orphans() {}
