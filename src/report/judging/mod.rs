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
pub(crate) mod class;
pub(crate) mod diagnostics;
pub(crate) mod notices;
pub(crate) mod page;
pub(crate) mod program;
pub(crate) mod records;
mod repeat;
pub(crate) mod solution;
pub(crate) mod spec_test;
pub(crate) mod suite;
pub(crate) mod words;

pub(crate) use repeat::JudgeCommand;
