//! From an input's bytes to its tree, and back.
//!
//! `read` walks a format over the bytes, and `constraints` checks the spec's keys on the way.
//! `validate` is that walk alone, and `fix` also rewrites slips. `parse` has it record a `tree`,
//! which `typed` turns into the caller's own types. Nothing here runs a program.

pub mod constraints;
pub mod fix;
pub mod parse;
pub mod read;
mod replay;
pub mod tree;
mod typed;
pub mod validate;

pub use replay::Replay;
pub use validate::require_none;
