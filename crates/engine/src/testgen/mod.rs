//! Making test inputs from a spec alone. Nothing here runs a program.
//!
//! [`generate`] makes valid inputs, and repairs edited ones. The rest edit an input's tree and have
//! it repaired: [`mutate`] to find a near input, [`shrink`] a simpler one, and [`invalid`] one that
//! violates just one constraint.

pub mod generate;
pub mod invalid;
pub mod mutate;
pub mod shrink;
#[cfg(feature = "proptest")]
pub mod strategy;

use support::number::Number;

use crate::input::tree::Part;
use crate::spec::format::Kind;

fn is_number(part: &Part<'_>) -> bool {
    matches!(part.kind(), Kind::Number(_))
}

fn characters(text: &[u8]) -> Vec<char> {
    String::from_utf8_lossy(text).chars().collect()
}

/// The number that `text` spells, if it spells one.
fn number_in(text: &[u8]) -> Option<Number> {
    Number::parse(str::from_utf8(text).ok()?)
}

/// How many characters come after the point of the number `text`.
fn places_in(text: &[u8]) -> u32 {
    text.iter()
        .rev()
        .position(|&byte| byte == b'.')
        .unwrap_or(0) as u32
}
