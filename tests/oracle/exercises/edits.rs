//! Small changes to an input, of a byte, a value or a line. Most make it invalid, but not all.

use proptest::prelude::*;
use proptest::sample::{Index, select};

/// The formats' own bytes, their near misses, and some that are not UTF-8.
const BYTES: &[u8] = b"0159 \n.-+,e\t\r\0\x80\xC3\xFF";

/// Each bound and its neighbour, odd spellings, and numbers that wrap to a small one.
const VALUES: &str = "0 1 2 10 11 50 51 129 130 255 256 -1 -0 +1 00 07 1e1 1. .5 7,5 1.2.3 - \
    0.0 -0.00 -0.01 7.5 7.50 7.500 10.00 10.01 10.000 0.001 nan é ７ \u{feff}1 \
    65537 4294967297 18446744073709551617 184467440737095516.17 \
    340282366920938463463374607431768211457 1.0000000000000000000000000000000000000000";

#[derive(Clone, Debug)]
pub struct Edit {
    unit: Unit,
    at: Index,
    change: Change,
}

#[derive(Clone, Copy, Debug)]
enum Unit {
    Byte,
    /// A value with the space or line end that follows it.
    Value,
    Line,
}

#[derive(Clone, Debug)]
enum Change {
    Delete,
    Repeat,
    SwapWithNext,
    CutFromHere,
    Insert(u8),
    Overwrite(u8),
    /// Replaces all but the separator.
    Retype(&'static str),
}

pub fn edit() -> impl Strategy<Value = Edit> {
    let byte = || prop_oneof![4 => select(BYTES), 1 => any::<u8>()];
    let value = select(VALUES.split(' ').collect::<Vec<_>>());
    let any_unit = select(&[Unit::Byte, Unit::Value, Unit::Line]);
    let any_change = prop_oneof![
        2 => Just(Change::Delete),
        2 => Just(Change::Repeat),
        2 => Just(Change::SwapWithNext),
        1 => Just(Change::CutFromHere),
        2 => byte().prop_map(Change::Insert),
        2 => byte().prop_map(Change::Overwrite),
    ];
    let retyped_value = (Just(Unit::Value), value.prop_map(Change::Retype));
    let kind = prop_oneof![(any_unit, any_change), retyped_value];
    (kind, any::<Index>()).prop_map(|((unit, change), at)| Edit { unit, at, change })
}

impl Edit {
    pub fn apply(&self, input: &[u8]) -> Vec<u8> {
        let mut pieces: Vec<_> = input
            .split_inclusive(|&byte| self.unit.ends_with(byte))
            .map(<[u8]>::to_vec)
            .collect();
        // An empty last piece lets an edit land after the final newline.
        pieces.push(Vec::new());
        let at = self.at.index(pieces.len());
        let next = (at + 1).min(pieces.len() - 1);
        let piece = &mut pieces[at];
        match self.change {
            Change::Delete => piece.clear(),
            Change::Repeat => piece.extend_from_within(..),
            Change::SwapWithNext => pieces.swap(at, next),
            Change::CutFromHere => pieces.truncate(at),
            Change::Insert(byte) => piece.insert(0, byte),
            Change::Overwrite(byte) => {
                piece.pop();
                piece.push(byte);
            }
            Change::Retype(value) => {
                let separator = piece.pop();
                *piece = value.bytes().chain(separator).collect();
            }
        }
        pieces.concat()
    }
}

impl Unit {
    fn ends_with(self, byte: u8) -> bool {
        match self {
            Self::Byte => true,
            Self::Value => matches!(byte, b' ' | b'\n'),
            Self::Line => byte == b'\n',
        }
    }
}
