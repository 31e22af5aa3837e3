//! From an input's bytes to its tree, and back. Nothing here runs a program.
//!
//! [`read`] walks a format over the bytes, and [`constraints`] checks the spec's keys on the way.
//! There are three ways in: [`validate`] is that walk alone, [`fix`] also rewrites slips, and
//! [`parse`] has the walk record a [`tree`], which `typed` turns into the caller's own types.

pub mod constraints;
pub mod fix;
pub mod parse;
pub mod read;
pub mod tree;
mod typed;
pub mod validate;

pub use fix::Replay;
pub use validate::require_none;
