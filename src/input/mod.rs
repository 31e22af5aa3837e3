//! From an input's bytes to its tree, and back.
//!
//! `read` walks a format over the bytes, and `constraints` checks the spec's keys on the way.
//! `validate` is that walk alone, and `fix` also rewrites slips. `parse` has it record a `tree`,
//! which `typed` turns into the caller's own types. Nothing here runs a program.

pub(crate) mod constraints;
pub(crate) mod fix;
pub(crate) mod parse;
pub(crate) mod read;
mod replay;
pub(crate) mod tree;
mod typed;
pub(crate) mod validate;

pub(crate) use replay::Replay;
pub(crate) use validate::require_none;
