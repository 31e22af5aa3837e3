//! What an exercise's author wrote, checked and compiled.
//!
//! A [`Package`] is a spec's files. Its `spec.toml` becomes a [`Manifest`], and its grammar and
//! keys become a [`Format`](format::Format). Nothing here reads an input or runs a program.

pub mod code;
pub(crate) mod expr;
pub mod format;
pub mod interface;
pub mod languages;
mod manifest;
mod package;

pub use manifest::{
    CompareMode, Convention, DEFAULT_GRAMMAR, Group, IcpcFlags, IcpcVerdict, InputPlace, Io,
    Limits, Manifest, Output, ProgramFile, Solution, SubmissionRule,
};
pub use package::{
    BuiltIn, Home, MANIFEST, Package, Wanted, answer_extension, case_of_alternative,
    embedded_files, files_of,
};
