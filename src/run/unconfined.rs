//! Stands in for `confine` on a Unix that is not Linux.

use std::io;
use std::os::fd::OwnedFd;
use std::path::{Path, PathBuf};

#[derive(Debug)]
pub(crate) enum Confinement {}

impl Confinement {
    pub(crate) fn gap() -> Option<&'static str> {
        Some("programs are confined only on Linux, so here they can do whatever you can")
    }

    pub(super) fn new(
        _readable: &[PathBuf],
        _secrets: &[PathBuf],
        _may_change_modes: bool,
    ) -> Option<Self> {
        None
    }

    pub(super) fn rules(
        &self,
        _folder: &Path,
        _input: Option<&Path>,
    ) -> io::Result<Option<OwnedFd>> {
        match *self {}
    }
}

pub(super) fn filter(_confinement: Option<&Confinement>) -> Vec<super::system::Instruction> {
    Vec::new()
}
