//! Keeps started interpreters for one Python program, since a start costs more than most tests.

use std::ffi::OsString;
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::job::{Job, Run};
use super::sys::{Confinement, ForkServer};

/// Those that are idle. There are as many as there have been runs at once.
#[derive(Debug, Default)]
pub(super) struct Interpreters(Mutex<Vec<ForkServer>>);

impl Interpreters {
    /// Runs the `job` with these further `arguments`. `None` if an interpreter failed, which a plain
    /// start need not.
    pub(super) fn run(
        &self,
        job: &Job<'_>,
        arguments: &[OsString],
        confinement: Option<&Confinement>,
    ) -> Option<Run> {
        let idle = self.idle().pop();
        let mut server = idle.or_else(|| ForkServer::start(job, confinement).ok())?;
        let run = server.run(job, arguments, confinement).ok()?;
        self.idle().push(server);
        Some(run)
    }

    fn idle(&self) -> MutexGuard<'_, Vec<ForkServer>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
