//! What an exercise's author wrote, checked and compiled.
//!
//! A [`Package`] is a spec's files. Its `spec.toml` becomes a [`Manifest`], and its grammar and
//! keys become a [`Format`](format::Format). Nothing here reads an input or runs a program.

mod built_in;
mod copy;
pub(crate) mod expr;
pub mod format;
mod icpc_flags;
pub mod language;
mod limits;
mod manifest;
mod package;

pub use built_in::{BuiltIn, Wanted};
pub use copy::{embedded_files, files_of};
pub use icpc_flags::IcpcFlags;
pub use limits::Limits;
pub use manifest::{
    Comparison, Convention, DEFAULT_GRAMMAR, Group, IcpcVerdict, Manifest, Output, ProgramFile,
    Solution, SubmissionRule,
};
pub use package::{Home, MANIFEST, Package, answer_extension, case_of_alternative};
