//! Scanning rows of numbers in a buffer, eight bytes at a time. `None` means "not plainly right".

use support::number::POWERS_OF_TEN;

use crate::spec::format::fast_path::{Notation, Separator};
use crate::spec::format::{ByteSet, NumberKind};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// Eight ASCII zeros.
pub(super) const ZEROS: u64 = EACH_BYTE * b'0' as u64;

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub notation: Notation,
    /// In units of `10^-scale`.
    pub min: i64,
    pub max: i64,
    pub after: Separator,
    /// What may come next, where `after` is empty.
    pub follow: ByteSet,
}

impl Column {
    /// Passes what must come after a number that ends at `end`.
    #[inline(always)]
    pub(super) fn skip_after(&self, bytes: &[u8], end: usize) -> Option<usize> {
        if self.after.length == 0 && !self.follow.contains(*bytes.get(end)?) {
            return None;
        }
        skip_separator(bytes, end, self.after)
    }

    /// Whether a number and the one byte after it always fit in a word.
    fn is_short(&self) -> bool {
        let is_small = self.min >= 0 && self.max < 10_000_000;
        self.notation.kind == NumberKind::Int && is_small && self.after.length == 1
    }
}

/// The length of up to `most` good rows at the start of `bytes`, and how many they are.
///
/// `keep` gets each value, and may get some of a row that then turns out not to be good.
#[inline(always)]
pub(super) fn scan_rows(
    bytes: &[u8],
    before: Separator,
    columns: &[Column],
    most: u64,
    mut keep: impl FnMut(i64),
) -> (usize, u64) {
    // A loop of its own for each common case keeps the others' branches out of it.
    if before.length == 0 && columns.iter().all(Column::is_short) {
        if columns.iter().all(|column| column.max < 10_000) {
            return scan_short_rows(bytes, columns, most, value_of_last_four, keep);
        }
        return scan_short_rows(bytes, columns, most, value_of, keep);
    }
    if let &[only] = columns
        && only.notation.kind == NumberKind::Int
    {
        let column = [Column {
            notation: Notation::INT,
            ..only
        }];
        return repeat(most, |at| scan_row(bytes, at, before, &column, &mut keep));
    }
    repeat(most, |at| scan_row(bytes, at, before, columns, &mut keep))
}

#[inline(always)]
pub(super) fn repeat(most: u64, mut scan: impl FnMut(usize) -> Option<usize>) -> (usize, u64) {
    let mut at = 0;
    let mut rows = 0;
    while rows < most
        && let Some(end) = scan(at)
    {
        at = end;
        rows += 1;
    }
    (at, rows)
}

/// A function of its own, so that its loop has the registers to itself.
#[inline(never)]
fn scan_short_rows(
    bytes: &[u8],
    columns: &[Column],
    most: u64,
    value_of: impl Fn(u64) -> i64,
    mut keep: impl FnMut(i64),
) -> (usize, u64) {
    repeat(most, |at| {
        scan_short_row(bytes, at, columns, &value_of, &mut keep)
    })
}

#[inline(always)]
fn scan_short_row(
    bytes: &[u8],
    mut at: usize,
    columns: &[Column],
    value_of: impl Fn(u64) -> i64,
    keep: &mut impl FnMut(i64),
) -> Option<usize> {
    // The least value of each length rules out a leading zero, no digits, and eight of them.
    const LEAST: [i64; 9] = [
        i64::MAX,
        0,
        10,
        100,
        1000,
        10_000,
        100_000,
        1_000_000,
        i64::MAX,
    ];
    for column in columns {
        let digits = word_at(bytes, at)? ^ ZEROS;
        let length = count_digits(digits);
        // With no digits this is nonsense, which `LEAST` then refuses.
        let units = value_of(digits.wrapping_shl(64 - 8 * length));
        let length = length as usize;
        if units < LEAST[length] || units < column.min || units > column.max {
            return None;
        }
        if *bytes.get(at + length)? != column.after.word as u8 {
            return None;
        }
        at += length + 1;
        keep(units);
    }
    Some(at)
}

#[inline(always)]
fn scan_row(
    bytes: &[u8],
    mut at: usize,
    before: Separator,
    columns: &[Column],
    keep: &mut impl FnMut(i64),
) -> Option<usize> {
    at = skip_separator(bytes, at, before)?;
    for column in columns {
        let (units, end) = scan_number(bytes, at, column.notation)?;
        if units < column.min || units > column.max {
            return None;
        }
        at = column.skip_after(bytes, end)?;
        keep(units);
    }
    Some(at)
}

#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    // The last place where a word fits is the same all through a loop, so this is one comparison.
    if at > bytes.len().checked_sub(8)? {
        return None;
    }
    bytes[at..].first_chunk().copied().map(u64::from_le_bytes)
}

#[inline(always)]
pub(super) fn skip_separator(bytes: &[u8], at: usize, separator: Separator) -> Option<usize> {
    let is_there = separator.begins(word_at(bytes, at)?);
    is_there.then_some(at + usize::from(separator.length))
}

/// Its value times `10^scale`, and its end.
#[inline(always)]
pub(super) fn scan_number(bytes: &[u8], start: usize, notation: Notation) -> Option<(i64, usize)> {
    let (is_negative, mut units, mut end) = scan_whole_part(bytes, start, notation.kind)?;
    if notation.kind == NumberKind::Decimal {
        units = units.checked_mul(POWERS_OF_TEN[notation.scale as usize])?;
        let (fraction, places) = scan_fraction(bytes, &mut end)?;
        if places < notation.least_places || places > notation.most_places {
            return None;
        }
        units = units.checked_add(fraction * POWERS_OF_TEN[(notation.scale - places) as usize])?;
    }
    if is_negative & (units == 0) {
        return None;
    }
    Some((if is_negative { -units } else { units }, end))
}

/// The value and the end of an `int`, quickly if it has no sign and up to 15 digits.
#[inline(always)]
pub(super) fn scan_natural(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    let (first, second) = bytes.get(start..start + 16)?.split_at(8);
    let first = u64::from_le_bytes(first.try_into().ok()?) ^ ZEROS;
    let others = non_digits(first);
    if (first as u8).wrapping_sub(1) < 9 {
        if others != 0 {
            let length = others.trailing_zeros() / 8;
            return Some((
                value_of(first.wrapping_shl(64 - 8 * length)),
                start + length as usize,
            ));
        }
        let (more, length) = eight_digits(u64::from_le_bytes(second.try_into().ok()?));
        if length < 8 {
            return Some((
                value_of(first) * POWERS_OF_TEN[length] + more,
                start + 8 + length,
            ));
        }
    } else if first as u8 == 0 && others as u16 != 0 {
        return Some((0, start + 1));
    }
    scan_any_int(bytes, start)
}

#[inline(never)]
fn scan_any_int(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    scan_number(bytes, start, Notation::INT)
}

/// Its value to some 15 digits, and its end.
#[inline(never)]
pub(super) fn scan_scientific(bytes: &[u8], start: usize) -> Option<(f64, usize)> {
    // With this, no mantissa of 18 digits can overflow, or come to zero.
    const MAX_EXPONENT: i64 = 270;
    let (is_negative, whole, mut end) = scan_whole_part(bytes, start, NumberKind::Scientific)?;
    let (fraction, places) = scan_fraction(bytes, &mut end)?;
    let mut value = whole as f64 + fraction as f64 / *POWERS_OF_TEN.get(places as usize)? as f64;
    if bytes.get(end)?.eq_ignore_ascii_case(&b'e') {
        let sign = *bytes.get(end + 1)?;
        let digits = end + 1 + usize::from((sign == b'+') | (sign == b'-'));
        let exponent;
        (exponent, end) = scan_digits(bytes, digits, word_at(bytes, digits)?)?;
        let power = POWERS[(exponent <= MAX_EXPONENT).then_some(exponent as usize)?];
        value *= [power, 1.0 / power][usize::from(sign == b'-')];
    }
    static POWERS: [f64; MAX_EXPONENT as usize + 1] = {
        let mut powers = [1.0; _];
        let mut exponent = 1;
        while exponent < powers.len() {
            powers[exponent] = powers[exponent - 1] * 10.0;
            exponent += 1;
        }
        powers
    };
    Some((value * [1.0, -1.0][usize::from(is_negative)], end))
}

/// Whether there is a minus sign, the value of the digits after it, and their end.
#[inline(always)]
fn scan_whole_part(bytes: &[u8], start: usize, kind: NumberKind) -> Option<(bool, i64, usize)> {
    // A minus sign is read as a leading zero, so that no load has to wait for it.
    let word = word_at(bytes, start)?;
    let is_negative = word as u8 == b'-';
    let unsigned = word ^ (u64::from(is_negative) * u64::from(b'-' ^ b'0'));
    let (units, end) = scan_digits(bytes, start, unsigned)?;
    let first = (word >> (8 * u32::from(is_negative))) as u8;
    let length = end - start - usize::from(is_negative);
    let is_misspelled = match kind {
        NumberKind::Digits => is_negative,
        _ => (length == 0) | ((first == b'0') & (length > 1)),
    };
    (!is_misspelled).then_some((is_negative, units, end))
}

/// Moves `at` over a point and its digits, if there is one. Gives their value, and how many they are.
#[inline(always)]
fn scan_fraction(bytes: &[u8], at: &mut usize) -> Option<(i64, u32)> {
    if *bytes.get(*at)? != b'.' {
        return Some((0, 0));
    }
    let start = *at + 1;
    let (fraction, end) = scan_digits(bytes, start, word_at(bytes, start)?)?;
    *at = end;
    Some((fraction, (end - start) as u32))
}

/// The value and end of the digits at `at`, which begin with `first`, if there are any and they fit.
#[inline(always)]
fn scan_digits(bytes: &[u8], at: usize, first: u64) -> Option<(i64, usize)> {
    let (mut value, mut length) = eight_digits(first);
    if length == 0 {
        return None;
    }
    for start in [at, at + 8] {
        if length < 8 {
            return Some((value, start + length));
        }
        let more;
        (more, length) = eight_digits(word_at(bytes, start + 8)?);
        value = value
            .checked_mul(POWERS_OF_TEN[length])?
            .checked_add(more)?;
    }
    (length < 8).then_some((value, at + 16 + length))
}

/// The value of the ASCII digits that `word` begins with, and how many they are, with no branch.
#[inline(always)]
fn eight_digits(word: u64) -> (i64, usize) {
    let digits = word ^ ZEROS;
    let length = count_digits(digits);
    // Shifted up, the number has leading zeros.
    let value = value_of(digits.unbounded_shl(64 - 8 * length));
    (value, length as usize)
}

/// How many of the first bytes are from 0 to 9.
#[inline(always)]
fn count_digits(digits: u64) -> u32 {
    non_digits(digits).trailing_zeros() / 8
}

/// The top bit of each byte that is above 9, and perhaps of some after that.
#[inline(always)]
pub(super) fn non_digits(digits: u64) -> u64 {
    (digits.wrapping_add(EACH_BYTE * 118) | digits) & (EACH_BYTE * 128)
}

/// A step less than `value_of`. A longer number comes out below the least of its length.
#[inline(always)]
fn value_of_last_four(digits: u64) -> i64 {
    let twos = (((digits >> 32) as u32).wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF;
    i64::from(twos.wrapping_mul(100 << 16 | 1) >> 16)
}

/// Of eight digits, a byte each. Each step joins neighbours: into twos, into fours, into one.
#[inline(always)]
fn value_of(digits: u64) -> i64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}
