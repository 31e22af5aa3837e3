//! What any program needs: errors, diagnostics, exact numbers, text, files and threads.
//!
//! Nothing here knows what a spec is.

pub(crate) mod archive;
pub(crate) mod backoff;
pub(crate) mod bundle;
pub(crate) mod cleanup;
pub(crate) mod config;
pub(crate) mod diagnostic;
pub(crate) mod digest;
pub(crate) mod error;
pub(crate) mod files;
pub(crate) mod interner;
pub(crate) mod interrupt;
pub(crate) mod kept;
pub(crate) mod lang;
pub(crate) mod number;
pub(crate) mod output;
pub(crate) mod parallel;
pub(crate) mod stack;
pub(crate) mod text;
pub(crate) mod word_set;
