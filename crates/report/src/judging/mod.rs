//! What `check`, `suite`, `judge` and `test` found, in words and tables.
//!
//! | Module | Words |
//! | --- | --- |
//! | `program` | One output or program, a student's feedback page, and the command that repeats a failure |
//! | `class` | A class as a table or as CSV, and what to know of it before reading its scores |
//! | `counterexample`, `score` | The failing input and the arithmetic on a student's page |
//! | `bugs`, `wordings` | The mistakes of a class, and how it words its answers |
//! | `page` | A class as one HTML page |
//! | `gradescope` | One program as Gradescope's `results.json` |
//! | `suite` | How strong a spec's tests are |
//! | `spec_test` | What `test` finds |
//! | `block` | An input or an output under a heading, for the others |

mod block;
mod bugs;
pub mod class;
mod counterexample;
pub mod gradescope;
pub mod page;
pub mod program;
mod score;
pub mod spec_test;
pub mod suite;
mod timing;
mod wordings;

use std::path::Path;

use support::text::escape;

/// Escapes a `path` for a report.
pub fn path(path: &Path) -> String {
    escape(path.display().to_string())
}
