//! Making test inputs: valid, invalid, edited and smaller ones. Nothing here runs a program.

pub mod generate;
pub(crate) mod invalid;
pub mod mutate;
pub mod shrink;
#[cfg(feature = "proptest")]
pub mod strategy;
