//! A spec compiled, and all that follows from it alone. Nothing here starts a process.
//!
//! - [`spec`] checks and compiles what an author wrote: a pest grammar and the keys of `spec.toml`.
//! - [`input`] goes from bytes to a tree and back, and says what is wrong with an invalid input.
//! - [`testgen`] generates, mutates and shrinks valid inputs.

pub mod input;
pub mod spec;
pub mod testgen;
