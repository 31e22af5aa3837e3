//! Making test inputs: valid ones, invalid ones, and smaller ones. Nothing here runs a program.

pub(crate) mod generate;
pub(crate) mod invalid;
pub(crate) mod shrink;
#[cfg(feature = "proptest")]
pub(crate) mod strategy;
