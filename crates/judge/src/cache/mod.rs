//! Keeps what is slow to find for later sessions: `suites`, and the `results` of a class's programs.
//!
//! An entry is filed under its `keys`, in a `store` on disk. The cache can only save time: a file that
//! is missing, damaged or cannot be written is passed over.

mod keys;
mod results;
mod self_contained;
mod store;
mod suites;

pub(crate) use self::results::ResultCache;
pub(crate) use self::suites::SuiteCache;
