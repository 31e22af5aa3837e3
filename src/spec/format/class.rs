//! Sets of bytes and sets of characters.

use std::ops::{BitOr, RangeInclusive};

/// A byte, or [`END`].
pub(crate) type Symbol = u16;
/// The end of the input.
pub(crate) const END: Symbol = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ByteSet([u64; 5]);

impl ByteSet {
    pub(crate) const NONE: Self = Self([0; 5]);

    #[inline]
    pub(crate) fn contains(&self, symbol: impl Into<Symbol>) -> bool {
        let symbol = usize::from(symbol.into());
        self.0[symbol / 64] >> (symbol % 64) & 1 == 1
    }
}

impl<S: Into<Symbol>> FromIterator<S> for ByteSet {
    fn from_iter<I: IntoIterator<Item = S>>(symbols: I) -> Self {
        let mut set = Self::default();
        for symbol in symbols.into_iter().map(|symbol| usize::from(symbol.into())) {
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

/// A set of characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Class {
    /// Sorted, and not touching.
    ranges: Vec<RangeInclusive<u32>>,
    /// The members that are one byte long.
    ascii: [bool; 256],
    /// Up to four of its ASCII ranges, each as its first byte and length, which vector code can test.
    widest: [(u8, u8); 4],
}

impl Class {
    pub(crate) fn new(ranges: impl IntoIterator<Item = RangeInclusive<char>>) -> Self {
        Self::of_codes(
            ranges
                .into_iter()
                .map(|range| u32::from(*range.start())..=u32::from(*range.end()))
                .collect(),
        )
    }

    fn of_codes(mut unsorted: Vec<RangeInclusive<u32>>) -> Self {
        unsorted.retain(|range| !range.is_empty());
        unsorted.sort_by_key(|range| *range.start());
        let mut ranges: Vec<RangeInclusive<u32>> = Vec::new();
        for range in unsorted {
            match ranges.last_mut() {
                Some(last) if *range.start() <= last.end() + 1 => {
                    *last = *last.start()..=*last.end().max(range.end())
                }
                _ => ranges.push(range),
            }
        }
        let mut ascii = [false; 256];
        for code in ranges
            .iter()
            .flat_map(|range| *range.start()..=(*range.end()).min(127))
        {
            ascii[code as usize] = true;
        }
        let in_ascii = ranges.iter().filter(|range| *range.start() < 128);
        let mut spans: Vec<(u8, u8)> = in_ascii
            .map(|range| {
                (
                    *range.start() as u8,
                    ((*range.end()).min(127) - range.start() + 1) as u8,
                )
            })
            .collect();
        spans.sort_by_key(|&(_, length)| std::cmp::Reverse(length));
        Self {
            ranges,
            ascii,
            widest: std::array::from_fn(|position| {
                spans.get(position).copied().unwrap_or_default()
            }),
        }
    }

    pub(crate) fn union(&self, other: &Self) -> Self {
        Self::of_codes([&self.ranges[..], &other.ranges[..]].concat())
    }

    pub(crate) fn without(&self, other: &Self) -> Self {
        self.complement().union(other).complement()
    }

    fn complement(&self) -> Self {
        let starts = std::iter::once(0).chain(self.ranges.iter().map(|range| range.end() + 1));
        let ends = self
            .ranges
            .iter()
            .map(|range| *range.start())
            .chain([u32::from(char::MAX) + 1]);
        Self::of_codes(
            starts
                .zip(ends)
                .filter(|(start, end)| start < end)
                .map(|(start, end)| start..=end - 1)
                .collect(),
        )
    }

    pub(crate) fn contains(&self, character: char) -> bool {
        let code = u32::from(character);
        let candidate = self.ranges.partition_point(|range| *range.end() < code);
        self.ranges
            .get(candidate)
            .is_some_and(|range| range.contains(&code))
    }

    /// Its members, in order.
    pub(crate) fn characters(&self) -> impl Iterator<Item = char> {
        self.ranges
            .iter()
            .cloned()
            .flatten()
            .filter_map(char::from_u32)
    }

    /// How many leading `bytes` are ASCII members.
    #[inline]
    pub(crate) fn ascii_run(&self, bytes: &[u8]) -> usize {
        const BLOCK: usize = 32;
        let is_member = |byte: &u8| self.ascii[usize::from(*byte)];
        let is_in_widest = |byte: &u8| {
            self.widest.iter().fold(false, |any, &(first, length)| {
                any | (byte.wrapping_sub(first) < length)
            })
        };
        let is_whole = |block: &&[u8; BLOCK]| {
            block
                .iter()
                .fold(true, |all, byte| all & is_in_widest(byte))
                || block.iter().all(is_member)
        };
        let whole = BLOCK * bytes.as_chunks().0.iter().take_while(is_whole).count();
        whole
            + bytes[whole..]
                .iter()
                .take_while(|byte| is_member(byte))
                .count()
    }

    /// The bytes that a member may begin with.
    pub(crate) fn first_bytes(&self) -> ByteSet {
        let has_wide = self.ranges.last().is_some_and(|range| *range.end() > 127);
        (0..=u8::MAX)
            .filter(|&byte| self.ascii[usize::from(byte)] || (has_wide && byte >= 0xC2))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn classes_combine_as_sets() {
        let class = Class::new(['a'..='f', 'd'..='h', 'é'..='é'])
            .without(&Class::new(['\0'..='a', 'c'..='g']));
        assert_eq!(
            class
                .union(&Class::new(['i'..='i']))
                .characters()
                .collect::<String>(),
            "bhié"
        );
        assert!(class.contains('é') && !class.contains('c') && !class.contains('ê'));
    }

    #[test]
    fn a_run_stops_at_the_first_stranger() {
        let class = Class::new([
            'a'..='z',
            '0'..='9',
            'A'..='F',
            '#'..='%',
            '_'..='_',
            'é'..='é',
        ]);
        for (member, stranger) in [("z", "{"), ("a", "`"), ("_", "^"), ("9", "é")] {
            for length in [0, 1, 31, 32, 33, 70] {
                assert_eq!(
                    class.ascii_run(
                        format!("{}{stranger}{}", member.repeat(length), "x".repeat(40)).as_bytes()
                    ),
                    length
                );
            }
        }
    }
}
