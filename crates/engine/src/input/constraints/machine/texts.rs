//! A text in a register: which string it is part of, where it starts in that, and its length.

use std::ops::Range;
use std::sync::Arc;

use support::text::is_continuation;

use crate::spec::expr::Loops;
use crate::spec::format::fast_path::TextFunction;

const LENGTH_BITS: u32 = 24;
const START_BITS: u32 = 32;
const MAX_STRINGS: usize = (1 << (63 - LENGTH_BITS - START_BITS)) - 1;

/// String 0 is the input. These are the others, from 1.
#[derive(Default)]
pub(super) struct Texts(Vec<Arc<[u8]>>);

#[inline(always)]
fn pack(string: usize, range: Range<usize>) -> Option<i64> {
    let [string, start, length] =
        [string, range.start, range.end - range.start].map(|part| part as i64);
    let fits = start >> START_BITS == 0 && length >> LENGTH_BITS == 0;
    fits.then_some((string << START_BITS | start) << LENGTH_BITS | length)
}

#[inline(always)]
fn unpack(text: i64) -> (usize, Range<usize>) {
    let length = (text & ((1 << LENGTH_BITS) - 1)) as usize;
    let start = (text >> LENGTH_BITS) as u32 as usize;
    (
        (text >> (LENGTH_BITS + START_BITS)) as usize,
        start..start + length,
    )
}

impl Texts {
    #[inline(always)]
    pub(super) fn in_input(range: Range<usize>) -> Option<i64> {
        pack(0, range)
    }

    pub(super) fn add(&mut self, text: &Arc<[u8]>) -> Option<i64> {
        if self.0.len() == MAX_STRINGS {
            return None;
        }
        self.0.push(text.clone());
        pack(self.0.len(), 0..text.len())
    }

    #[inline(always)]
    pub(super) fn bytes<'t>(&'t self, text: i64, input: &'t [u8]) -> &'t [u8] {
        match unpack(text) {
            (0, range) => &input[range],
            (string, range) => &self.0[string - 1][range],
        }
    }

    #[inline(always)]
    pub(super) fn apply(
        &self,
        function: TextFunction,
        [text, other]: [i64; 2],
        input: &[u8],
        loops: &Loops,
    ) -> Option<i64> {
        let bytes = self.bytes(text, input);
        let (string, Range { start, end }) = unpack(text);
        let is_ascii = || match string {
            0 => bytes.is_ascii(),
            _ => loops.is_ascii(&self.0[string - 1]),
        };
        let cut = || {
            let count = usize::try_from(other).ok()?;
            (count <= bytes.len() && is_ascii()).then_some(start + count)
        };
        match function {
            TextFunction::Compare => Some(bytes.cmp(self.bytes(other, input)) as i64),
            TextFunction::Length if is_ascii() => Some(bytes.len() as i64),
            TextFunction::Length => {
                Some(bytes.iter().filter(|&&byte| !is_continuation(byte)).count() as i64)
            }
            TextFunction::First => pack(string, start..cut()?),
            TextFunction::After => pack(string, cut()?..end),
            TextFunction::WithoutLineEnd => {
                pack(string, start..end - usize::from(bytes.ends_with(b"\n")))
            }
        }
    }
}
