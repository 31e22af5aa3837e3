//! Elsewhere than on Linux, Python starts afresh for each run.

use std::ffi::OsString;
use std::io;

use super::Confinement;
use crate::run::job::{Job, Run};

#[derive(Debug)]
pub(crate) enum ForkServer {}

impl ForkServer {
    pub(crate) fn start(_job: &Job<'_>, _confinement: Option<&Confinement>) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(crate) fn run(
        &mut self,
        _job: &Job<'_>,
        _arguments: &[OsString],
        _confinement: Option<&Confinement>,
    ) -> io::Result<Run> {
        match *self {}
    }
}
