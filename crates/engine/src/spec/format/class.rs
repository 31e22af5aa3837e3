//! Sets of bytes and sets of characters.

use std::cmp::Reverse;
use std::ops::{BitOr, Range, RangeInclusive};

use wide::i8x16;

/// A byte, or [`END`].
pub(crate) type Symbol = u16;

/// The end of the input.
pub(crate) const END: Symbol = 256;
const LAST_ASCII: u32 = 127;
/// The least byte that a character of several bytes begins with in UTF-8.
const LEAST_LEADING_BYTE: u8 = 0xC2;
/// How many bytes [`CharClass::ascii_run`] tests at once.
const BLOCK: usize = 4 * LANES;
/// The bytes of a vector register.
const LANES: usize = 16;

/// A set of [`Symbol`]s, with one bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByteSet([u64; 5]);

impl ByteSet {
    pub(crate) const NONE: Self = Self([0; 5]);

    #[inline]
    pub(crate) fn contains(&self, symbol: impl Into<Symbol>) -> bool {
        let symbol = usize::from(symbol.into());
        let word = self.0[symbol / 64];
        (word >> (symbol % 64)) & 1 == 1
    }

    pub(super) fn meets(&self, other: &Self) -> bool {
        self.0
            .iter()
            .zip(other.0)
            .any(|(own, other)| own & other != 0)
    }
}

impl<S: Into<Symbol>> FromIterator<S> for ByteSet {
    fn from_iter<I: IntoIterator<Item = S>>(symbols: I) -> Self {
        let mut set = Self::NONE;
        for symbol in symbols {
            let symbol = usize::from(symbol.into());
            set.0[symbol / 64] |= 1 << (symbol % 64);
        }
        set
    }
}

impl BitOr for ByteSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

/// A range of code points.
type Codes = RangeInclusive<u32>;

/// A set of characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CharClass {
    /// The members, in ranges that are sorted and do not touch.
    ranges: Vec<Codes>,
    /// The members that are one byte long.
    ascii: [bool; 256],
    /// Up to four of the class's ASCII ranges, which vector code can test.
    widest: Box<[Lanes; 4]>,
}

/// A range for vector code: what moves its first byte to the least `i8`, and where it then ends.
type Lanes = [i8x16; 2];

fn lanes(ascii: Range<usize>) -> Lanes {
    let shift = i8::MIN.wrapping_sub_unsigned(ascii.start as u8);
    let end = i8::MIN.wrapping_add_unsigned(ascii.len() as u8);
    [shift, end].map(i8x16::splat)
}

/// The part of `codes` that is ASCII, if any is.
fn ascii_part(codes: &Codes) -> Option<Range<usize>> {
    let (first, last) = (*codes.start(), LAST_ASCII.min(*codes.end()));
    (first <= last).then_some(first as usize..last as usize + 1)
}

impl CharClass {
    pub fn new(ranges: impl IntoIterator<Item = RangeInclusive<char>>) -> Self {
        let codes =
            |range: RangeInclusive<char>| u32::from(*range.start())..=u32::from(*range.end());
        Self::of_codes(ranges.into_iter().map(codes).collect())
    }

    pub(super) fn empty() -> Self {
        Self::new([])
    }

    pub(super) fn of(members: impl IntoIterator<Item = char>) -> Self {
        Self::new(members.into_iter().map(|member| member..=member))
    }

    /// The class of `text` alone, or `None` unless that is exactly one character.
    pub(super) fn of_only_character(text: &str) -> Option<Self> {
        let only: char = text.parse().ok()?;
        Some(Self::of([only]))
    }

    fn of_codes(ranges: Vec<Codes>) -> Self {
        let ranges = merged(ranges);
        let mut ascii_ranges: Vec<_> = ranges.iter().filter_map(ascii_part).collect();
        let mut ascii = [false; 256];
        for range in &ascii_ranges {
            ascii[range.clone()].fill(true);
        }
        ascii_ranges.sort_by_key(|range| Reverse(range.len()));
        let lanes_at = |at: usize| lanes(ascii_ranges.get(at).cloned().unwrap_or_default());
        let widest = Box::new(std::array::from_fn(lanes_at));
        Self {
            ranges,
            ascii,
            widest,
        }
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::of_codes([&self.ranges[..], &other.ranges[..]].concat())
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    fn complement(&self) -> Self {
        let mut gaps = Vec::new();
        let mut gap_start = 0;
        for range in &self.ranges {
            if gap_start < *range.start() {
                gaps.push(gap_start..=range.start() - 1);
            }
            gap_start = range.end() + 1;
        }
        gaps.push(gap_start..=u32::from(char::MAX));
        Self::of_codes(gaps)
    }

    pub fn contains(&self, character: char) -> bool {
        let code = u32::from(character);
        let at = self.ranges.partition_point(|range| *range.end() < code);
        let candidate = self.ranges.get(at);
        candidate.is_some_and(|range| range.contains(&code))
    }

    /// The class's members, in order.
    pub(crate) fn characters(&self) -> impl Iterator<Item = char> {
        let codes = self.ranges.iter().cloned().flatten();
        codes.filter_map(char::from_u32)
    }

    /// How many leading `bytes` are ASCII members.
    #[inline]
    pub(crate) fn ascii_run(&self, bytes: &[u8]) -> usize {
        if let Some(first) = bytes.first_chunk()
            && let short @ ..LANES = self.short_ascii_run(first)
            && !self.has_ascii(first[short])
        {
            return short;
        }
        let (blocks, _) = bytes.as_chunks::<BLOCK>();
        let whole_blocks = blocks.iter().take_while(|block| self.has_all(block));
        let mut in_blocks = BLOCK * whole_blocks.count();
        while let Some(chunk) = bytes[in_blocks..].first_chunk()
            && self.short_ascii_run(chunk) == LANES
        {
            in_blocks += LANES;
        }
        let rest = bytes[in_blocks..].iter();
        in_blocks + rest.take_while(|&&byte| self.has_ascii(byte)).count()
    }

    /// How many of sixteen bytes begin a run, with no branch: a word's length cannot be predicted.
    /// It may stop early at a rare member.
    #[inline(always)]
    pub(crate) fn short_ascii_run(&self, bytes: &[u8; LANES]) -> usize {
        self.widest_members(bytes).to_bitmask().trailing_ones() as usize
    }

    /// A mask that is all ones for each byte that is in one of the widest ranges.
    #[inline(always)]
    fn widest_members(&self, bytes: &[u8; LANES]) -> i8x16 {
        let bytes = i8x16::from_array(bytes.map(u8::cast_signed));
        let within = |[shift, end]: Lanes| (bytes + shift).simd_lt(end);
        let [first, second, third, fourth] = *self.widest;
        match self.ranges.len() {
            ..=2 => within(first) | within(second),
            _ => within(first) | within(second) | within(third) | within(fourth),
        }
    }

    #[inline]
    pub(crate) fn has_ascii(&self, byte: u8) -> bool {
        self.ascii[usize::from(byte)]
    }

    #[inline]
    fn has_all(&self, block: &[u8; BLOCK]) -> bool {
        let mut in_all = i8x16::splat(-1);
        for chunk in block.as_chunks().0 {
            in_all &= self.widest_members(chunk);
        }
        in_all.all() || block.iter().all(|&byte| self.has_ascii(byte))
    }

    /// The bytes that a member may begin with.
    pub(crate) fn first_bytes(&self) -> ByteSet {
        let last = self.ranges.last();
        let has_wide = last.is_some_and(|range| *range.end() > LAST_ASCII);
        let may_begin =
            |&byte: &u8| self.has_ascii(byte) || (has_wide && byte >= LEAST_LEADING_BYTE);
        (0..=u8::MAX).filter(may_begin).collect()
    }
}

/// The code points of `ranges`, in ranges that are sorted and do not touch.
fn merged(mut ranges: Vec<Codes>) -> Vec<Codes> {
    ranges.retain(|range| !range.is_empty());
    ranges.sort_by_key(|range| *range.start());
    let mut merged: Vec<Codes> = Vec::new();
    for range in ranges {
        if let Some(last) = merged.last_mut()
            && *range.start() <= last.end() + 1
        {
            let end = *last.end().max(range.end());
            *last = *last.start()..=end;
        } else {
            merged.push(range);
        }
    }
    merged
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_combine_as_sets() {
        let letters = CharClass::new(['a'..='f', 'd'..='h', 'é'..='é']);
        let class = letters.without(&CharClass::new(['\0'..='a', 'c'..='g']));
        let with_i = class.union(&CharClass::of(['i']));
        assert_eq!(with_i.characters().collect::<String>(), "bhié");
        assert!(class.contains('é'));
        assert!(!class.contains('c'));
        assert!(!class.contains('ê'));
    }

    #[test]
    fn a_run_stops_at_the_first_byte_that_is_no_ascii_member() {
        let class = CharClass::new([
            'a'..='z',
            '0'..='9',
            'A'..='F',
            '#'..='%',
            '_'..='_',
            'é'..='é',
        ]);
        for (member, other) in [("z", "{"), ("a", "`"), ("_", "^"), ("9", "é")] {
            for length in [0, 1, 31, 32, 33, 70] {
                let text = member.repeat(length) + other + &"x".repeat(40);
                assert_eq!(class.ascii_run(text.as_bytes()), length);
            }
        }
    }
}
