//! Results as text, JSON and CSV.
//!
//! Judging and grading yield data, and this is the only place that words it. Nothing here decides
//! a verdict or a grade, reads a file or prints.

pub mod grading;
pub mod judging;
pub mod tree;
pub mod validation;
