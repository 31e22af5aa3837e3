//! Making test inputs: valid, invalid, edited and smaller ones. Nothing here runs a program.

pub(crate) mod generate;
pub(crate) mod invalid;
pub(crate) mod mutate;
pub(crate) mod shrink;
#[cfg(feature = "proptest")]
pub(crate) mod strategy;
