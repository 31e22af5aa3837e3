//! What an exercise's author wrote, checked and compiled.
//!
//! A [`Package`] is a spec's files. Its `spec.toml` becomes a [`Manifest`], and its grammar and
//! keys become a [`Format`](format::Format). Nothing here reads an input or runs a program.

mod copy;
mod embedded;
pub(crate) mod expr;
pub(crate) mod format;
mod icpc_flags;
pub(crate) mod language;
mod limits;
mod manifest;
mod package;

pub(crate) use copy::{files_of, starter};
pub(crate) use embedded::{Embedded, embed};
pub(crate) use icpc_flags::IcpcFlags;
pub(crate) use limits::Limits;
pub(crate) use manifest::{
    Comparison, Convention, DEFAULT_GRAMMAR, Group, IcpcVerdict, Manifest, Output, ProgramFile,
    Solution, SubmissionRule,
};
pub(crate) use package::{Home, MANIFEST, Package, answer_extension, case_of_alternative};
