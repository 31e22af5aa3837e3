//! Compiling and running other people's programs, within limits.
//!
//! A [`Builder`] works out what a file or folder holds and compiles it once.
//! [`Program::run`] then runs it on one input, and says how it ended and what it printed.
//! Everything that depends on the operating system is in `sys`.

mod builder;
mod compiler;
mod dialect;
mod dialogue;
mod failure;
mod installation;
pub(crate) mod instrument;
mod job;
mod jury;
mod own_program;
mod precompiled;
mod program;
mod script;
mod scripted;
mod shared_work;
mod sources;
mod sys;
mod toolchain;
pub(crate) mod wording;

pub(crate) use builder::{Builder, builds_that_fit};
pub(crate) use failure::{BuildFailure, NotAProgram};
pub(crate) use job::{Ending, Run, wall_limit};
pub(crate) use jury::{Interaction, Jury};
pub(crate) use own_program::{ICPC_ACCEPTED, OwnProgram};
pub(crate) use program::{Program, with_virtual_machine};
pub(crate) use scripted::is_scripted;
pub(crate) use sources::java::required_name as java_file_name;
pub(crate) use sources::{
    Candidate, Sources, Upload, files_of, listing, may_be_program, source_text,
};
pub(crate) use sys::{clean_up_on_signals, end_if_interrupted, signal_name};
pub(crate) use toolchain::Toolchains;
