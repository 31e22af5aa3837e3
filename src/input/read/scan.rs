//! Scanning rows of numbers in a buffer, eight bytes at a time. `None` means "not plainly right".

use crate::spec::format::{ByteSet, NumberKind, Separator};
use crate::support::number::POWERS_OF_TEN;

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
        self.kind == NumberKind::Int
            && self.min >= 0
            && self.max < 10_000_000
            && self.after.length == 1
    }
}

/// The length of up to `most` good rows at the start of `bytes`, and how many they are.
pub(super) fn scan_rows(
    bytes: &[u8],
    before: Separator,
    columns: &[Column],
    most: u64,
    mut keep: impl FnMut(i64),
) -> (usize, u64) {
    // A loop of its own for each common case keeps the others' branches out of it.
    match columns {
        _ if before.length == 0 && columns.iter().all(Column::is_short) => {
            repeat(most, |at| scan_short_row(bytes, at, columns, &mut keep))
        }
        &[only] if only.kind == NumberKind::Int => {
            let column = [Column {
                kind: NumberKind::Int,
                ..only
            }];
            repeat(most, |at| {
                scan_row(bytes, at, before, &column, &mut |number| keep(number.units))
            })
        }
        _ => repeat(most, |at| {
            scan_row(bytes, at, before, columns, &mut |number| keep(number.units))
        }),
    }
}

#[inline(always)]
fn repeat(most: u64, mut scan: impl FnMut(usize) -> Option<usize>) -> (usize, u64) {
    let (mut at, mut rows) = (0, 0);
    while rows < most
        && let Some(end) = scan(at)
    {
        (at, rows) = (end, rows + 1);
    }
    (at, rows)
}

#[inline(always)]
fn scan_short_row(
    bytes: &[u8],
    mut at: usize,
    columns: &[Column],
    keep: &mut impl FnMut(i64),
) -> Option<usize> {
    for column in columns {
        let word = word_at(bytes, at)?;
        let (units, length) = eight_digits(word);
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
        if units < LEAST[length]
            || units < column.min
            || units > column.max
            || (word >> (8 * length)) as u8 != column.after.word as u8
        {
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
    bytes
        .get(at..)?
        .first_chunk()
        .copied()
        .map(u64::from_le_bytes)
}

#[inline(always)]
fn skip_separator(bytes: &[u8], at: usize, separator: Separator) -> Option<usize> {
    (word_at(bytes, at)? & separator.mask == separator.word).then_some(at + separator.length)
}

#[inline(always)]
fn scan_number(bytes: &[u8], start: usize, column: &Column) -> Option<Scanned> {
    // A minus sign is read as a leading zero, so that no load has to wait for it.
    let word = word_at(bytes, start)?;
    let is_negative = word as u8 == b'-';
    let (mut units, mut end) = scan_digits(
        bytes,
        start,
        word ^ (u64::from(is_negative) * u64::from(b'-' ^ b'0')),
    )?;
    let (first, length) = (
        (word >> (8 * u32::from(is_negative))) as u8,
        end - start - usize::from(is_negative),
    );
    if length == 0 || ((first == b'0') & (length > 1) && column.kind != NumberKind::Digits) {
        return None;
    }
    let mut places = 0;
    if column.kind == NumberKind::Decimal {
        units = units.checked_mul(POWERS_OF_TEN[column.scale as usize])?;
        if *bytes.get(end)? == b'.' {
            let (fraction, fraction_end) = scan_digits(bytes, end + 1, word_at(bytes, end + 1)?)?;
            (places, end) = ((fraction_end - end - 1) as u32, fraction_end);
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
    (column.min <= units && units <= column.max).then_some(Scanned {
        start,
        end,
        units,
        places,
    })
}

/// The value and end of the digits at `at`, which begin with `first`, if there are any and they fit a word.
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
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let digits = word ^ (EACH_BYTE * u64::from(b'0'));
    // Adding 118 sets the top bit of a byte that is above 9.
    let others = (digits.wrapping_add(EACH_BYTE * 118) | digits) & (EACH_BYTE * 128);
    let length = others.trailing_zeros() / 8;
    // Shifted up, the number has leading zeros. Each step then joins neighbours: twos, fours, all eight.
    let ones = digits.unbounded_shl(64 - 8 * length);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (
        (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64,
        length as usize,
    )
}
