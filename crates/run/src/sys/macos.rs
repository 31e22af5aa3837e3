//! macOS, and any other Unix but Linux. Programs run within limits, but are not confined.

use std::os::unix::process::CommandExt;
use std::process::Command;
use std::time::Duration;
use std::{io, thread};

use rustix::process::{setrlimit, setsid};
use support::cleanup::{Leftover, Scratch, Tracked};

use super::unix::disk::Folder;
use super::unix::watch::{OutputPipes, Started, supervise};
use super::unix::{end_group, resource_limits, run_files};
use crate::job::{Job, Launch, Run};

/// Runs one command, as often as it is asked to.
#[derive(Debug)]
pub(crate) struct Launcher(Launch);

impl Launcher {
    pub(crate) fn new(launch: Launch) -> Self {
        Self(launch)
    }

    pub(crate) fn launch(&self) -> &Launch {
        &self.0
    }

    pub(crate) fn run(&self, job: &Job<'_>) -> io::Result<Run> {
        let Self(launch) = self;
        let scratch = Scratch::new().map_err(io::Error::other)?;
        let folder = launch.build.as_deref().unwrap_or(scratch.path());
        run_files::lay(folder, job)?;
        let (outputs, [stdin, stdout, stderr]) = OutputPipes::connect(job.streams)?;
        let mut command = Command::new(&launch.command[0]);
        command
            .args(&launch.command[1..])
            .args(job.arguments)
            .current_dir(folder)
            .env_clear()
            .envs(launch.environment(folder)?)
            .stdin(stdin)
            .stdout(stdout)
            .stderr(stderr);
        let limits = resource_limits(&job.limits);
        let isolate = move || {
            setsid()?;
            for (resource, limit) in limits {
                // macOS refuses a large stack.
                let _ = setrlimit(resource, limit);
            }
            Ok(())
        };
        // SAFETY: between fork and exec, `isolate` only makes system calls: it neither allocates
        // nor locks.
        unsafe { command.pre_exec(isolate) };
        let (group, _tracked) = Tracked::new(|| {
            let group = spawn_when_free(command)?;
            Ok((group, Leftover::ProcessGroup(group)))
        })?;
        let started = Started {
            group,
            exit_notice: None,
            outputs,
            folder: Folder::shared(folder, launch),
        };
        supervise(started, job, || Ok(end_group(group)))
    }

    /// Here Python starts afresh for each run.
    pub(crate) fn fork_python(&self, _job: &Job<'_>) -> Option<Run> {
        None
    }
}

/// Another thread's child may hold a new executable open for writing, until its own exec.
fn spawn_when_free(mut command: Command) -> io::Result<i32> {
    for _ in 0..100 {
        match command.spawn() {
            Err(cause) if cause.kind() == io::ErrorKind::ExecutableFileBusy => {
                thread::sleep(Duration::from_millis(10));
            }
            outcome => return Ok(outcome?.id() as i32),
        }
    }
    Err(io::ErrorKind::ExecutableFileBusy.into())
}

pub(crate) fn confinement_gap() -> Option<&'static str> {
    Some("this system is not Linux")
}
