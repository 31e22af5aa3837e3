//! Scanning rows of numbers in a buffer, eight bytes at a time. `None` means "not plainly right".

use crate::spec::format::{ByteSet, NumberKind, Separator};
use crate::support::number::POWERS_OF_TEN;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// Eight ASCII zeros.
const ZEROS: u64 = EACH_BYTE * b'0' as u64;

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub kind: NumberKind,
    /// In units of `10^-scale`.
    pub min: i64,
    pub max: i64,
    /// The most decimal places, and the fewest.
    pub scale: u32,
    pub least_places: u32,
    pub after: Separator,
    /// What may come next, where `after` is empty.
    pub follow: ByteSet,
}

/// Where a number lies in the buffer, and its value.
#[derive(Clone, Copy, Default)]
pub(super) struct Scanned {
    pub start: usize,
    pub end: usize,
    pub units: i64,
    pub places: u32,
}

impl Column {
    /// Whether a number and the one byte after it always fit in a word.
    fn is_short(&self) -> bool {
        let is_small = self.min >= 0 && self.max < 10_000_000;
        self.kind == NumberKind::Int && is_small && self.after.length == 1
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
    let mut keep = |number: Scanned| keep(number.units);
    if let &[only] = columns
        && only.kind == NumberKind::Int
    {
        let column = [Column {
            kind: NumberKind::Int,
            ..only
        }];
        return repeat(most, |at| scan_row(bytes, at, before, &column, &mut keep));
    }
    repeat(most, |at| scan_row(bytes, at, before, columns, &mut keep))
}

#[inline(always)]
fn repeat(most: u64, mut scan: impl FnMut(usize) -> Option<usize>) -> (usize, u64) {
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
pub(super) fn scan_row(
    bytes: &[u8],
    mut at: usize,
    before: Separator,
    columns: &[Column],
    keep: &mut impl FnMut(Scanned),
) -> Option<usize> {
    at = skip_separator(bytes, at, before)?;
    for column in columns {
        let number = scan_number(bytes, at, column)?;
        if column.after.length == 0 && !column.follow.contains(*bytes.get(number.end)?) {
            return None;
        }
        at = skip_separator(bytes, number.end, column.after)?;
        keep(number);
    }
    Some(at)
}

#[inline(always)]
fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    // The last place where a word fits is the same all through a loop, so this is one comparison.
    if at > bytes.len().checked_sub(8)? {
        return None;
    }
    bytes[at..].first_chunk().copied().map(u64::from_le_bytes)
}

#[inline(always)]
fn skip_separator(bytes: &[u8], at: usize, separator: Separator) -> Option<usize> {
    let is_there = word_at(bytes, at)? & separator.mask == separator.word;
    is_there.then_some(at + separator.length)
}

#[inline(always)]
fn scan_number(bytes: &[u8], start: usize, column: &Column) -> Option<Scanned> {
    // A minus sign is read as a leading zero, so that no load has to wait for it.
    let word = word_at(bytes, start)?;
    let is_negative = word as u8 == b'-';
    let unsigned = word ^ (u64::from(is_negative) * u64::from(b'-' ^ b'0'));
    let (mut units, mut end) = scan_digits(bytes, start, unsigned)?;
    let first = (word >> (8 * u32::from(is_negative))) as u8;
    let length = end - start - usize::from(is_negative);
    let has_leading_zero = (first == b'0') & (length > 1);
    if length == 0 || (has_leading_zero && column.kind != NumberKind::Digits) {
        return None;
    }

    let mut places = 0;
    if column.kind == NumberKind::Decimal {
        units = units.checked_mul(POWERS_OF_TEN[column.scale as usize])?;
        if *bytes.get(end)? == b'.' {
            let (fraction, fraction_end) = scan_digits(bytes, end + 1, word_at(bytes, end + 1)?)?;
            places = (fraction_end - end - 1) as u32;
            end = fraction_end;
            let padding = column.scale.checked_sub(places)?;
            units = units.checked_add(fraction * POWERS_OF_TEN[padding as usize])?;
        }
        if places < column.least_places {
            return None;
        }
    }
    if is_negative & (units == 0) {
        return None;
    }
    let units = if is_negative { -units } else { units };
    let is_in_range = column.min <= units && units <= column.max;
    is_in_range.then_some(Scanned {
        start,
        end,
        units,
        places,
    })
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
    // Adding 118 sets the top bit of a byte that is above 9.
    let others = (digits.wrapping_add(EACH_BYTE * 118) | digits) & (EACH_BYTE * 128);
    others.trailing_zeros() / 8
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
