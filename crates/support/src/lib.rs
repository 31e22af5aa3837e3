//! What any program needs: errors, diagnostics, exact numbers, text, files and threads.
//!
//! Nothing here knows what a spec is.

pub mod archive;
pub mod backoff;
pub mod bundle;
pub mod cleanup;
pub mod config;
pub mod diagnostic;
pub mod digest;
pub mod error;
pub mod files;
pub mod lang;
pub mod number;
pub mod output;
pub mod parallel;
pub mod stack;
#[cfg(any(test, feature = "testing"))]
pub mod testing;
pub mod text;
