//! Moodle's Virtual Programming Lab, whose tests are one file of `tag=value` lines.
//!
//! An output is exact in quotes, a regular expression in slashes, and otherwise loose.

mod cases;
mod export;
mod import;
mod pattern;

pub(super) use export::{MOST_GENERATED_TESTS, export, has_own_checker};
pub(super) use import::import;

/// Of its loose comparison of real numbers.
const RELATIVE_TOLERANCE: &str = "0.0001";

pub(super) const FILE: &str = "vpl_evaluate.cases";
/// An export has the activity's description in this file.
pub(super) const STATEMENT: &str = "statement.html";
