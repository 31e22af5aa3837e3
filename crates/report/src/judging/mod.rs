//! What `check`, `suite`, `judge` and `test` found, in words and tables.
//!
//! | Module | Words |
//! | --- | --- |
//! | `words` | Verdicts, differences and the names of tests, for all the others |
//! | `program` | One program's report, and a student's feedback page |
//! | `class` | The table of a class, and the inputs that it fails on |
//! | `page` | The class as one HTML page |
//! | `notices` | What to know of a class before reading its scores |
//! | `records` | JSON and CSV |
//! | `suite` | How strong a spec's tests are |
//! | `solution` | The faults of the teacher's solution |
//! | `spec_test` | What `test` finds |
//! | `diagnostics` | Warnings and errors |

mod block;
pub mod class;
pub mod diagnostics;
pub mod notices;
pub mod page;
pub mod program;
pub mod records;
mod repeat;
pub mod solution;
pub mod spec_test;
pub mod suite;
pub mod words;

pub use repeat::JudgeCommand;
