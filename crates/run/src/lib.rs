//! Compiling and running other people's programs, within limits.
//!
//! A [`Builder`] works out what a file or folder holds and compiles it once.
//! [`Program::run`] then runs it on one input, and says how it ended and what it printed.
//! What it knows of each language comes from that language's row in the table of `engine`.
//! Everything that depends on the operating system is in `sys`.

mod builder;
pub mod calls;
mod compiler;
#[cfg(feature = "instrument")]
pub mod constructs;
mod context;
mod dialogue;
mod failure;
mod harness;
mod installation;
#[cfg(feature = "instrument")]
pub mod instrument;
mod io;
mod job;
mod jury;
mod loaded_spec;
#[cfg(feature = "instrument")]
pub mod luck;
mod own_program;
mod precompiled;
mod program;
mod scripted;
mod sources;
#[cfg(feature = "instrument")]
pub mod syntax;
mod sys;
mod toolchain;
pub mod wording;

pub use builder::{Builder, builds_that_fit};
pub use context::{Cancel, Log, Pool, RunContext};
pub use failure::{BuildFailure, NotAProgram};
pub use io::{FileFault, RunMode};
pub use job::{Ending, Run, wall_limit};
pub use jury::{Interaction, Jury};
pub use loaded_spec::{Finding, Inspection, LoadedSpec, ResourceUse, Solved, Solver};
pub use own_program::{ICPC_ACCEPTED, OwnProgram};
pub use program::Program;
pub use scripted::is_scripted;
pub use sources::java::required_name as java_file_name;
pub use sources::{
    Candidate, EntryPoint, OwnCode, SourceFacts, SourceLine, Sources, Upload, entry_of, files_of,
    is_written_work, listing, may_be_program, source_text, with_neighbours,
};
pub use sys::{clean_up_on_signals, end_by_signal};
pub(crate) use toolchain::Toolchains;
