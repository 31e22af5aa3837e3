//! Saying in plain Rust whether an input is valid.

use std::ops::RangeBounds;

/// A test of an input's lines. No input passes unless each line ends in `\n` and has one space
/// between its words and none around them.
pub(super) enum Predicate {
    Words(fn(&[&[&str]]) -> bool),
    /// Every word must also be an `int`.
    Integers(fn(&[&[i64]]) -> bool),
}

impl Predicate {
    pub(super) fn holds(&self, input: &str) -> bool {
        let Some(lines) = split(input) else {
            return false;
        };
        match self {
            Self::Words(test) => test(&slices(&lines)),
            Self::Integers(test) => {
                let lines: Option<Vec<_>> = lines.iter().map(|line| integers(line)).collect();
                lines.is_some_and(|lines| test(&slices(&lines)))
            }
        }
    }
}

/// The words of each line, if the spacing is right.
fn split(input: &str) -> Option<Vec<Vec<&str>>> {
    let mut lines = Vec::new();
    for line in input.split_inclusive('\n') {
        let words: Vec<_> = line.split_whitespace().collect();
        if words.join(" ") + "\n" != line {
            return None;
        }
        lines.push(words);
    }
    Some(lines)
}

fn slices<T>(lines: &[Vec<T>]) -> Vec<&[T]> {
    lines.iter().map(Vec::as_slice).collect()
}

/// The value of an `int`, which has only one spelling.
pub(super) fn integer(word: &str) -> Option<i64> {
    let value: i64 = word.parse().ok()?;
    (value.to_string() == word).then_some(value)
}

pub(super) fn integers(words: &[&str]) -> Option<Vec<i64>> {
    words.iter().map(|word| integer(word)).collect()
}

pub(super) fn is_digits(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

pub(super) struct Decimal {
    pub(super) thousandths: i64,
    pub(super) places: usize,
}

/// A `decimal` of up to three places, which is more than any case allows.
pub(super) fn decimal(word: &str) -> Option<Decimal> {
    let (sign, unsigned) = match word.strip_prefix('-') {
        Some(rest) => (-1, rest),
        None => (1, word),
    };
    let (whole, fraction) = match unsigned.split_once('.') {
        Some((whole, fraction)) if is_digits(fraction) => (whole, fraction),
        Some(_) => return None,
        None => (unsigned, ""),
    };
    if !is_digits(whole) || fraction.len() > 3 {
        return None;
    }
    let padded: i64 = format!("{fraction:0<3}").parse().ok()?;
    Some(Decimal {
        thousandths: sign * (1000 * integer(whole)? + padded),
        places: fraction.len(),
    })
}

pub(super) fn all_within(values: &[i64], range: impl RangeBounds<i64>) -> bool {
    values.iter().all(|value| range.contains(value))
}

pub(super) fn all_distinct<T: PartialEq>(items: &[T]) -> bool {
    (0..items.len()).all(|at| !items[..at].contains(&items[at]))
}

/// The number of items, to compare with a value of the input.
pub(super) fn count<T>(items: &[T]) -> i64 {
    items.len() as i64
}

pub(super) fn sum(values: &[i64]) -> i64 {
    values.iter().sum()
}
