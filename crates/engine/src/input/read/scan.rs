//! Scanning numbers in a buffer, eight bytes at a time. `None` means "not plainly right".
//!
//! Eight bytes are loaded as one little-endian word. With the ASCII zero taken from each, one
//! addition finds the first byte that is no digit, and three multiplications give the value, with
//! no branch on the number's length.
//!
//! There are two loops over rows. [`scan_rows`] works out each value. [`check_rows`] serves when
//! nobody wants the values, and checks integers by their spelling alone: among integers of one
//! sign and one length, the order of the values is that of the bytes. So each length has a least
//! and a greatest spelling, and one comparison of words settles the rest.

use support::number::POWERS_OF_TEN;

use crate::spec::format::fast_path::{NumberSyntax, Separator};
use crate::spec::format::{ByteSet, NumberKind};

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
/// Eight ASCII zeros.
const ZEROS: u64 = EACH_BYTE * b'0' as u64;
/// A longer number cannot be checked by its spelling, and is scanned for its value.
const MAX_LENGTH: usize = 15;
/// This bit is set in every digit, and not in a minus sign.
const DIGIT_BIT: usize = 0x10;

/// One field of a row, with its bounds as machine integers.
#[derive(Clone, Copy)]
pub(super) struct RowColumn {
    pub notation: NumberSyntax,
    /// The least value, which like the greatest is in units of `10^-scale`.
    pub min: i64,
    pub max: i64,
    pub after: Separator,
    /// What may come next, where `after` is empty.
    pub follow: ByteSet,
}

impl RowColumn {
    /// Passes what must come after a number that ends at `end`.
    #[inline(always)]
    fn skip_after(&self, bytes: &[u8], end: usize) -> Option<usize> {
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
    columns: &[RowColumn],
    most: u64,
    mut keep: impl FnMut(i64),
) -> (usize, u64) {
    // A loop of its own for each common case keeps the others' branches out of it.
    if before.length == 0 && columns.iter().all(RowColumn::is_short) {
        if columns.iter().all(|column| column.max < 10_000) {
            return scan_short_rows(bytes, columns, most, value_of_last_four, keep);
        }
        return scan_short_rows(bytes, columns, most, value_of, keep);
    }
    if let &[only] = columns
        && only.notation.kind == NumberKind::Int
    {
        let column = [RowColumn {
            notation: NumberSyntax::INT,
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

/// Scans rows of small numbers. It is never inlined, so that its loop has the registers to itself.
#[inline(never)]
fn scan_short_rows(
    bytes: &[u8],
    columns: &[RowColumn],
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
    columns: &[RowColumn],
    value_of: impl Fn(u64) -> i64,
    keep: &mut impl FnMut(i64),
) -> Option<usize> {
    // The least value of each length rules out a leading zero, no digits, and eight of them.
    const NONE: i64 = i64::MAX;
    const LEAST: [i64; 9] = [NONE, 0, 10, 100, 1000, 10_000, 100_000, 1_000_000, NONE];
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
    columns: &[RowColumn],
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

/// A column of integers, prepared for checking by their spelling.
pub(super) struct IntegerColumn {
    column: RowColumn,
    /// The first eight bytes that surely begin a number within the bounds, by sign and length.
    spellings: [SpellingRange; 2 * DIGIT_BIT],
}

/// A range of big-endian words.
#[derive(Clone, Copy, Default)]
struct SpellingRange {
    first: u64,
    count: u64,
}

impl IntegerColumn {
    pub(super) fn new(column: &RowColumn) -> Option<Self> {
        if column.notation.kind != NumberKind::Int {
            return None;
        }
        let [min, max] = [column.min, column.max].map(i128::from);
        let mut spellings = [SpellingRange::default(); _];
        for (sign, bit, low, high) in [
            ("", DIGIT_BIT, min.max(0), max),
            ("-", 0, (-max).max(1), -min),
        ] {
            for digits in 1..=(MAX_LENGTH - sign.len()) as u32 {
                let shortest = i128::from(digits > 1) * 10i128.pow(digits - 1);
                let [least, greatest] = [low.max(shortest), high.min(10i128.pow(digits) - 1)];
                if least > greatest {
                    continue;
                }
                let (first, has_all_of_first) = head(&format!("{sign}{least}"), 0, b'0');
                let (last, has_all_of_last) = head(&format!("{sign}{greatest}"), 0xFF, b'9');
                let first = first + u64::from(!has_all_of_first);
                let count = (last + u64::from(has_all_of_last)).saturating_sub(first);
                spellings[bit | (sign.len() + digits as usize)] = SpellingRange { first, count };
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
        let (value, end) = scan_number(bytes, at, NumberSyntax::INT)?;
        (self.column.min..=self.column.max)
            .contains(&value)
            .then_some(end)
    }
}

/// The first eight bytes of `text`, filled up with `padding`; and whether the rest are all `digit`.
fn head(text: &str, padding: u8, digit: u8) -> (u64, bool) {
    let (head, tail) = text.as_bytes().split_at(text.len().min(8));
    let mut word = [padding; 8];
    word[..head.len()].copy_from_slice(head);
    let is_all_digit = tail.iter().all(|&own| own == digit);
    (u64::from_be_bytes(word), is_all_digit)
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

#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    // The last place where a word fits is the same all through a loop, so this is one comparison.
    if at > bytes.len().checked_sub(8)? {
        return None;
    }
    bytes[at..].first_chunk().copied().map(u64::from_le_bytes)
}

#[inline(always)]
fn skip_separator(bytes: &[u8], at: usize, separator: Separator) -> Option<usize> {
    let is_there = separator.begins(word_at(bytes, at)?);
    is_there.then_some(at + usize::from(separator.length))
}

/// The value of the number at `start` times `10^scale`, and its end.
#[inline(always)]
pub(super) fn scan_number(
    bytes: &[u8],
    start: usize,
    notation: NumberSyntax,
) -> Option<(i64, usize)> {
    let (is_negative, mut units, mut end) = scan_whole_part(bytes, start, notation.kind)?;
    if notation.kind == NumberKind::Decimal {
        units = units.checked_mul(POWERS_OF_TEN[notation.scale as usize])?;
        let (fraction, places) = scan_fraction(bytes, &mut end)?;
        if places < notation.least_places || places > notation.most_places.min(notation.scale) {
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
            let value = value_of(first.wrapping_shl(64 - 8 * length));
            return Some((value, start + length as usize));
        }
        let (more, length) = eight_digits(u64::from_le_bytes(second.try_into().ok()?));
        if length < 8 {
            let value = value_of(first) * POWERS_OF_TEN[length] + more;
            return Some((value, start + 8 + length));
        }
    } else if first as u8 == 0 && others as u16 != 0 {
        return Some((0, start + 1));
    }
    scan_any_int(bytes, start)
}

#[inline(never)]
fn scan_any_int(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    scan_number(bytes, start, NumberSyntax::INT)
}

/// The value of the `scientific` at `start` to some 15 digits, and its end.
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

/// Moves `at` over a point and its digits, if there is one. Gives their value and number.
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

/// The value and end of the digits at `at`, which begin with `first`, if there are some that fit.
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
fn non_digits(digits: u64) -> u64 {
    (digits.wrapping_add(EACH_BYTE * 118) | digits) & (EACH_BYTE * 128)
}

/// The value of up to four digits, in one step less than [`value_of`] takes. A longer number comes
/// out below the least of its length.
#[inline(always)]
fn value_of_last_four(digits: u64) -> i64 {
    let twos = (((digits >> 32) as u32).wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF;
    i64::from(twos.wrapping_mul(100 << 16 | 1) >> 16)
}

/// The value of eight digits, a byte each. The steps join neighbours into twos, fours and one.
#[inline(always)]
fn value_of(digits: u64) -> i64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64
}
