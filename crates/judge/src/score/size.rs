//! How large a test is, by its own bytes alone, so that it is the same in any suite and any export.
//!
//! A test is large if it is long or has large numbers. Below these sizes, the product of two inputs
//! fits a 32-bit integer, an answer fits a `float`, and a slow method is quick enough.

use std::io::Read;

use support::error::{Attempt, Result};
use support::files;

use crate::suite::Test;

/// The most digits of a test that is not large: in a number of its input, in a number of its answer,
/// and in the length of either.
const INPUT_DIGITS: usize = 4;
const ANSWER_DIGITS: usize = 6;
const LENGTH_DIGITS: usize = 3;
/// How much of a text is looked at for its numbers. A longer one makes a test large anyway.
const OPENING_BYTES: usize = 1000;

/// Reads the start of a test's input, which is all of it unless the test is large.
pub(crate) fn opening(test: &Test) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut file = files::open(&test.input)?.take(OPENING_BYTES as u64);
    file.read_to_end(&mut bytes).trying_to("read a test")?;
    Ok(bytes)
}

/// By how many digits a test is large, which is 0 if it is not. Its input starts with `opening`, and
/// has this `length`.
pub(crate) fn excess(opening: &[u8], length: usize, answer: &[u8]) -> usize {
    let longer = length.max(answer.len()).to_string().len();
    let excesses = [
        most_digits(opening).saturating_sub(INPUT_DIGITS),
        most_digits(answer).saturating_sub(ANSWER_DIGITS),
        longer.saturating_sub(LENGTH_DIGITS),
    ];
    excesses.into_iter().fold(0, usize::max)
}

/// The most digits before the point of any number near the start of a `text`.
fn most_digits(text: &[u8]) -> usize {
    let start = &text[..text.len().min(OPENING_BYTES)];
    let numbers = start.split(|&byte| !byte.is_ascii_digit() && byte != b'.');
    let digits = |number: &[u8]| {
        let significant = number.iter().skip_while(|&&byte| byte == b'0');
        significant.take_while(|&&byte| byte != b'.').count()
    };
    numbers.map(digits).fold(0, usize::max)
}
