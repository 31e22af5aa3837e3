//! Compiling and running other people's programs, within limits.
//!
//! [`build`] works out what a file or folder holds and compiles it once.
//! [`Program::run`] then runs it on one input, and says how it ended and what it printed.
//! Everything that depends on the operating system is in `sys`.

mod builder;
mod failure;
pub(crate) mod instrument;
mod interpreters;
mod java;
mod job;
mod own_program;
mod program;
mod sources;
mod sys;
mod toolchain;
pub(crate) mod wording;

pub(crate) use builder::build;
pub(crate) use failure::{BuildFailure, NotAProgram};
pub(crate) use job::{Ending, MAX_PROCESSES, Run, wall_limit};
pub(crate) use own_program::{ICPC_ACCEPTED, ICPC_REJECTED, OwnProgram};
pub(crate) use program::{Program, Trust};
pub(crate) use sources::{files_of, source_text};
pub(crate) use sys::{ConfinementGap, clean_up_on_signals, confinement_gap, signal_name};
pub(crate) use toolchain::Toolchains;
