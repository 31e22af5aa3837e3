//! The work of those commands that write sets of files, and take several crates to do it.
//!
//! Nothing here reads an argument or prints. What there is to say is handed back to `cli`.

pub(crate) mod generate;
pub(crate) mod handouts;
