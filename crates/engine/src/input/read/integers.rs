//! Checking rows of integers against their bounds by their spelling, with no value worked out.
//!
//! Among integers of one sign and one length, the order of their values is that of their bytes. So
//! each length has a least and a greatest spelling, and one comparison of words settles the rest.

use super::scan::{Column, ZEROS, non_digits, repeat, scan_number, skip_separator};
use crate::spec::format::NumberKind;
use crate::spec::format::fast_path::{Notation, Separator};

/// Longer numbers are scanned for their value.
const MAX_LENGTH: usize = 15;
/// This bit is set in every digit, and not in a minus sign.
const DIGIT_BIT: usize = 0x10;

/// Some big-endian words: so many from the first.
#[derive(Clone, Copy, Default)]
struct Words {
    first: u64,
    count: u64,
}

pub(super) struct IntegerColumn {
    column: Column,
    /// By length and sign: the first eight bytes that surely begin a number within the bounds.
    spellings: [Words; 2 * DIGIT_BIT],
}

/// The first eight bytes of `text`, filled up with `padding`; and whether the rest are all `digit`.
fn head(text: &str, padding: u8, digit: u8) -> (u64, bool) {
    let (head, tail) = text.as_bytes().split_at(text.len().min(8));
    let mut word = [padding; 8];
    word[..head.len()].copy_from_slice(head);
    (
        u64::from_be_bytes(word),
        tail.iter().all(|&own| own == digit),
    )
}

impl IntegerColumn {
    pub(super) fn new(column: &Column) -> Option<Self> {
        if column.notation.kind != NumberKind::Int {
            return None;
        }
        let [min, max] = [column.min, column.max].map(i128::from);
        let mut spellings = [Words::default(); _];
        for (sign, bit, low, high) in [
            ("", DIGIT_BIT, min.max(0), max),
            ("-", 0, (-max).max(1), -min),
        ] {
            for digits in 1..=(MAX_LENGTH - sign.len()) as u32 {
                let shortest = if digits == 1 {
                    0
                } else {
                    10i128.pow(digits - 1)
                };
                let [least, greatest] = [low.max(shortest), high.min(10i128.pow(digits) - 1)];
                if least > greatest {
                    continue;
                }
                let (first, has_all_of_first) = head(&format!("{sign}{least}"), 0, b'0');
                let (last, has_all_of_last) = head(&format!("{sign}{greatest}"), 0xFF, b'9');
                let first = first + u64::from(!has_all_of_first);
                let count = (last + u64::from(has_all_of_last)).saturating_sub(first);
                spellings[bit | (sign.len() + digits as usize)] = Words { first, count };
            }
        }
        Some(Self {
            column: *column,
            spellings,
        })
    }

    /// The end of the number at `at`, if it is within the bounds.
    #[inline(always)]
    fn end_of(&self, bytes: &[u8], at: usize) -> Option<usize> {
        let (first, second) = bytes.get(at..at + 16)?.split_at(8);
        let first = u64::from_le_bytes(first.try_into().ok()?);
        let second = u64::from_le_bytes(second.try_into().ok()?);
        // The first byte may be a sign, and is left to the comparison.
        let length = match non_digits(first ^ ZEROS) & !0xFF {
            0 => 8 + non_digits(second ^ ZEROS).trailing_zeros() / 8,
            others => others.trailing_zeros() / 8,
        } as usize;
        let words = self.spellings[(first as usize & DIGIT_BIT | length) % self.spellings.len()];
        if first.swap_bytes().wrapping_sub(words.first) < words.count {
            return Some(at + length);
        }
        self.end_by_value(bytes, at)
    }

    #[cold]
    fn end_by_value(&self, bytes: &[u8], at: usize) -> Option<usize> {
        let (value, end) = scan_number(bytes, at, Notation::INT)?;
        (self.column.min..=self.column.max)
            .contains(&value)
            .then_some(end)
    }
}

/// The length of up to `most` good rows at the start of `bytes`, and how many they are.
#[inline(never)]
pub(super) fn check_rows(
    bytes: &[u8],
    before: Separator,
    columns: &[IntegerColumn],
    most: u64,
) -> (usize, u64) {
    // A loop of its own for each common case keeps the others' branches out of it.
    if before.length == 0 && columns.iter().all(|own| own.column.after.length == 1) {
        return repeat(most, |start| {
            columns.iter().try_fold(start, |at, own| {
                let end = own.end_of(bytes, at)?;
                (*bytes.get(end)? == own.column.after.word as u8).then_some(end + 1)
            })
        });
    }
    if let ([only], 1) = (columns, before.length)
        && only.column.after.length == 0
    {
        let separator = before.word as u8;
        return repeat(most, |at| {
            let end = only.end_of(bytes, at + 1)?;
            let next = *bytes.get(end)?;
            (bytes[at] == separator && (next == separator || only.column.follow.contains(next)))
                .then_some(end)
        });
    }
    repeat(most, |start| {
        columns
            .iter()
            .try_fold(skip_separator(bytes, start, before)?, |at, own| {
                own.column.skip_after(bytes, own.end_of(bytes, at)?)
            })
    })
}
