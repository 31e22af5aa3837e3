//! Runs a program on many inputs for one start.
//!
//! A *harness* is a piece of code in the program's own language, which takes one request after another
//! on standard input. For each it runs the program as if that had just been started, and replies with
//! what came of it. In C and C++ it forks, in Java it loads the classes anew, and in Python and
//! JavaScript it runs the script in new variables. Its process is a `resident`, which is confined and
//! watched as any run is.
//!
//! Two things use a harness. `sharing` has it run a program as it stands, and sees to it that the
//! result is that of a new process. A solution's copy with probes is run in no other way.
//!
//! # Messages
//!
//! A harness first reads three lines. If the first is not empty, it is *guarded*: it must refuse a
//! program that could leave something behind for a later run. The others have the
//! [`harness_names`](io::harness_names) of the spec's `[io]`.
//!
//! A request is a line with the length of the input and any settings for the probes, and then the
//! input. A reply is a line `reply STATUS OUTPUT ERRORS REPORT`, whose last three numbers are the
//! lengths of what follows: standard output, standard error, and what the probes have to say. The
//! status is the exit code, or -1 after a signal, or -2 for a refusal.

mod desk;
mod install;
mod resident;
mod sharing;

use std::ffi::OsString;
use std::sync::{Arc, Mutex, PoisonError};

use engine::spec::Limits;
use support::error::Result;

pub(crate) use self::desk::Desk;
#[cfg(feature = "instrument")]
pub(crate) use self::install::harness_in_c;
pub(crate) use self::install::install;
pub(crate) use self::resident::{Reply, Resident};
pub(crate) use self::sharing::{MAX_SHARED_INPUT, Sharing};
use crate::context::RunContext;
use crate::program::Invocation;
use crate::sys::Launcher;
use crate::{Program, io};

/// The harness of one program, with those of its processes that wait for a request.
#[derive(Debug)]
pub(crate) struct Harness {
    launcher: Arc<Launcher>,
    command: Vec<OsString>,
    /// The limits of one process, for all of its requests together.
    limits: Limits,
    context: RunContext,
    /// The lines that come before any request.
    opening: String,
    idle: Mutex<Vec<Resident>>,
}

impl Harness {
    /// The `invocation` starts the harness, which is confined as the `program` is.
    pub(crate) fn new(
        program: &Program,
        invocation: Invocation,
        limits: Limits,
        is_guarded: bool,
    ) -> Self {
        let [input_name, answer_name] = io::harness_names(&program.io);
        let guard = if is_guarded { "guarded" } else { "" };
        let mut launch = program.launcher.launch().clone();
        (launch.command, launch.variables) = (invocation.command.clone(), invocation.variables);
        Self {
            launcher: Arc::new(Launcher::new(launch)),
            command: invocation.command,
            limits: program.with_runtime(limits),
            context: program.toolchains.context.clone(),
            opening: format!("{guard}\n{input_name}\n{answer_name}\n"),
            idle: Mutex::default(),
        }
    }

    /// Gives a process that has no other user, which may have ended while it waited.
    pub(crate) fn take(&self) -> Result<Resident> {
        self.take_idle().map_or_else(|| Resident::start(self), Ok)
    }

    fn take_idle(&self) -> Option<Resident> {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.pop()
    }

    pub(crate) fn give_back(&self, resident: Resident) {
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        idle.push(resident);
    }
}
