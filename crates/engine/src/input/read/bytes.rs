//! What stands at an offset of an input: white space and numbers, rightly written or not.
//!
//! People add, drop and mistype white space, and there are three words for it here. A *blank* is a
//! space, a tab or a no-break space. A *gap* is a blank or the end of a line. *Surplus* is white
//! space that could go without joining two words or lines.
//!
//! A number is *strict* if the prelude matches it. Its loose spellings include `+5`, `007` and
//! `3,5`.

use std::ops::Range;

use support::number::MAX_DIGITS;
use support::text::first_char;

use crate::spec::format::{ByteSet, CharClass, END, NumberKind, PUNCTUATION, Symbol};

/// A longer stretch of white space is no slip.
const MAX_SURPLUS: u64 = 64 << 10;

pub(super) const LINE_FEED: Symbol = b'\n' as Symbol;
pub(super) const SPACE: Symbol = b' ' as Symbol;
const TAB: Symbol = b'\t' as Symbol;
/// The two bytes of a no-break space.
const NO_BREAK_FIRST: Symbol = 0xC2;
const NO_BREAK_SECOND: Symbol = 0xA0;

/// Bytes that can be looked at by their offset. Looking may read more of them in.
pub(super) trait Bytes {
    /// The byte at `offset`, or [`END`].
    fn at(&mut self, offset: u64) -> Symbol;

    /// The bytes from `offset` on that are there without reading more.
    fn buffered(&self, offset: u64) -> &[u8];

    /// Whether everything is on one line, as when it is pasted from a web page.
    fn is_one_line(&self) -> bool;

    /// Up to `most` of the [`buffered`](Self::buffered) bytes.
    #[inline]
    fn buffered_at_most(&self, offset: u64, most: u64) -> &[u8] {
        let bytes = self.buffered(offset);
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        &bytes[..bytes.len().min(most)]
    }

    /// The character at `offset`, unless the input ends or is not UTF-8 there.
    #[inline]
    fn char_at(&mut self, offset: u64) -> Option<char> {
        let first = u8::try_from(self.at(offset)).ok()?;
        if first.is_ascii() {
            return Some(first.into());
        }
        // The first byte has a leading one for each byte of the character.
        self.at(offset + u64::from(first.leading_ones()) - 1);
        first_char(self.buffered_at_most(offset, 4))
    }

    /// The end of the character at `at`, if it is in `class`.
    fn member(&mut self, class: &CharClass, at: u64) -> Option<u64> {
        let character = self.char_at(at)?;
        let end = at + character.len_utf8() as u64;
        class.contains(character).then_some(end)
    }

    /// The end of the blank at `at`, if there is one.
    fn blank(&mut self, at: u64) -> Option<u64> {
        match self.at(at) {
            SPACE | TAB => Some(at + 1),
            NO_BREAK_FIRST if self.at(at + 1) == NO_BREAK_SECOND => Some(at + 2),
            _ => None,
        }
    }

    fn after_blanks(&mut self, start: u64) -> u64 {
        let mut at = start;
        while let Some(next) = self.blank(at)
            && next - start <= MAX_SURPLUS
        {
            at = next;
        }
        at
    }

    fn is_line_end(&mut self, at: u64) -> bool {
        matches!(self.at(at), LINE_FEED | END)
    }

    /// Whether a word ends at `at`.
    fn is_gap(&mut self, at: u64) -> bool {
        self.is_line_end(at) || self.blank(at).is_some()
    }

    fn is_rest_of_line_blank(&mut self, at: u64) -> bool {
        let end = self.after_blanks(at);
        self.is_line_end(end)
    }

    fn is_line_start(&mut self, at: u64) -> bool {
        at == 0 || self.at(at - 1) == LINE_FEED
    }

    fn is_after_punctuation(&mut self, at: u64) -> bool {
        at > 0 && u8::try_from(self.at(at - 1)).is_ok_and(|before| PUNCTUATION.contains(&before))
    }

    fn is_after_blank(&mut self, at: u64) -> bool {
        let mut has_blank = |width: u64| at >= width && self.blank(at - width) == Some(at);
        has_blank(1) || has_blank(2)
    }

    /// The end of the surplus at `start`.
    fn after_surplus(&mut self, start: u64) -> u64 {
        let mut at = self.after_blanks(start);
        if self.is_line_start(start) {
            while self.at(at) == LINE_FEED && at - start < MAX_SURPLUS {
                at = self.after_blanks(at + 1);
            }
            return at;
        }
        if self.is_after_blank(start) || self.is_after_punctuation(start) || self.is_line_end(at) {
            return at;
        }
        start
    }

    /// The end of what stands at `at` for `literal[position]`, with slips forgiven.
    /// `has_more_after` tells whether the format goes on after that byte.
    fn find_loosely(
        &mut self,
        at: u64,
        literal: &[u8],
        position: usize,
        has_more_after: bool,
    ) -> Option<u64> {
        let byte = literal[position];
        let symbol = Symbol::from(byte);
        if self.at(at) == symbol {
            return Some(at + 1);
        }
        let after_blanks = self.after_blanks(at);
        if PUNCTUATION.contains(&byte) && self.at(after_blanks) == symbol {
            return Some(after_blanks + 1);
        }
        match byte {
            // Any blank will do for a space, or beside punctuation none.
            b' ' => self.blank(at).or_else(|| {
                let mut near = literal[position.saturating_sub(1)..].iter().take(3);
                let is_near_punctuation = near.any(|byte| PUNCTUATION.contains(byte));
                (is_near_punctuation && !self.is_line_end(at)).then_some(at)
            }),
            b'\t' => (after_blanks > at).then_some(after_blanks),
            b'\n' => self.find_line_end(at, after_blanks, has_more_after),
            _ => {
                let start = self.after_surplus(at);
                (self.at(start) == symbol).then_some(start + 1)
            }
        }
    }

    /// The end of what stands for a line end. It may follow blanks, and the last may be left out.
    /// If the input is all on one line, blanks may stand for any other.
    fn find_line_end(&mut self, at: u64, after_blanks: u64, has_more_after: bool) -> Option<u64> {
        let is_implied = match self.at(after_blanks) {
            LINE_FEED => return Some(after_blanks + 1),
            END => true,
            _ => self.is_one_line() && has_more_after && after_blanks > at,
        };
        // At the start of a line this would add a line, and so forgive a count.
        (is_implied && !self.is_line_start(at)).then_some(after_blanks)
    }

    /// The end of the number at `at`, as the prelude matches it.
    fn strict_number(&mut self, at: u64, kind: NumberKind) -> Option<u64> {
        Some(self.strict_spelling(at, kind)?.end())
    }

    /// The number at `at`, however it is spelled, if a gap or one of `follow` comes after it.
    fn spelling(&mut self, at: u64, kind: NumberKind, follow: &ByteSet) -> Option<WrittenNumber> {
        if let Some(strict) = self.strict_spelling(at, kind)
            && self.ends_number(strict.end(), follow)
        {
            return Some(strict);
        }
        let loose = self.loose_spelling(at, kind, follow);
        (loose.has_digits() && self.ends_number(loose.end(), follow)).then_some(loose)
    }

    #[inline]
    fn ends_number(&mut self, at: u64, follow: &ByteSet) -> bool {
        follow.contains(self.at(at)) || self.is_gap(at)
    }

    /// What `grammar/prelude.pest` matches at `at`.
    fn strict_spelling(&mut self, at: u64, kind: NumberKind) -> Option<WrittenNumber> {
        let sign = match kind {
            NumberKind::Digits => None,
            _ => self.one_of(at, b"-"),
        };
        let mut whole = self.digits(at + u64::from(sign.is_some()));
        if whole.is_empty() {
            return None;
        }
        if kind != NumberKind::Digits && self.one_of(whole.start, b"0").is_some() {
            // No digit follows a leading zero, and `-0` is no `int`.
            whole.end = whole.start + 1;
            if kind == NumberKind::Int && sign.is_some() {
                return None;
            }
        }
        let point = match self.one_of(whole.end, b".") {
            Some(point) if !kind.is_whole() && is_digit(self.at(whole.end + 1)) => Some(point),
            _ => None,
        };
        Some(self.with_fraction(kind, sign, whole, point))
    }

    /// Anything at `at` that looks like a number, even with no digit.
    fn loose_spelling(&mut self, at: u64, kind: NumberKind, follow: &ByteSet) -> WrittenNumber {
        let sign = match kind {
            NumberKind::Digits => self.one_of(at, b"+"),
            _ => self.one_of(at, b"+-"),
        };
        let whole = self.digits(at + u64::from(sign.is_some()));
        let point = match self.one_of(whole.end, b".,") {
            _ if kind.is_whole() => None,
            // The grammar has a use of its own for this comma.
            Some(b',') if follow.contains(b',') => None,
            point => point,
        };
        self.with_fraction(kind, sign, whole, point)
    }

    /// Completes a spelling with the digits after its point, if it has one.
    #[inline]
    fn with_fraction(
        &mut self,
        kind: NumberKind,
        sign: Option<u8>,
        whole: Range<u64>,
        point: Option<u8>,
    ) -> WrittenNumber {
        let fraction = match point {
            Some(_) => self.digits(whole.end + 1),
            None => whole.end..whole.end,
        };
        let exponent_end = match kind {
            NumberKind::Scientific => self.exponent_end(fraction.end),
            _ => None,
        };
        WrittenNumber {
            sign,
            whole,
            point,
            exponent: fraction.end..exponent_end.unwrap_or(fraction.end),
            fraction,
        }
    }

    fn exponent_end(&mut self, at: u64) -> Option<u64> {
        self.one_of(at, b"eE")?;
        let has_sign = self.one_of(at + 1, b"+-").is_some();
        let digits = self.digits(at + 1 + u64::from(has_sign));
        (!digits.is_empty()).then_some(digits.end)
    }

    /// The byte at `at`, if it is one of `bytes`.
    fn one_of(&mut self, at: u64, bytes: &[u8]) -> Option<u8> {
        let byte = u8::try_from(self.at(at)).ok()?;
        bytes.contains(&byte).then_some(byte)
    }

    /// The digits from `start` on. They stop just past the limit on a number's length.
    fn digits(&mut self, start: u64) -> Range<u64> {
        let mut end = start;
        while is_digit(self.at(end)) && end - start <= MAX_DIGITS as u64 {
            end += 1;
        }
        start..end
    }
}

/// A number as it is written, rightly or not.
pub(super) struct WrittenNumber {
    pub sign: Option<u8>,
    pub whole: Range<u64>,
    pub point: Option<u8>,
    /// The digits after the point. With no point, this is the empty range at the end of `whole`.
    pub fraction: Range<u64>,
    /// The exponent from its `e` on. With none, this is the empty range at the end of `fraction`.
    pub exponent: Range<u64>,
}

impl WrittenNumber {
    /// The offset just past it.
    #[inline]
    pub(super) fn end(&self) -> u64 {
        self.exponent.end
    }

    /// How many digits follow the point.
    #[inline]
    pub(super) fn places(&self) -> u64 {
        self.fraction.end - self.fraction.start
    }

    /// How it departs from the prelude, if it does. `whole` has the digits before the point.
    pub(super) fn slip(&self, kind: NumberKind, whole: &[u8]) -> Option<&'static str> {
        if self.point == Some(b',') {
            return Some("a decimal comma");
        }
        if self.sign == Some(b'+') {
            return Some("a plus sign");
        }
        let has_bare_point = self.point.is_some() && self.fraction.is_empty();
        match whole {
            [b'0', _, ..] if kind != NumberKind::Digits => Some("a leading zero"),
            b"0" if kind == NumberKind::Int && self.sign.is_some() => Some("a minus sign on zero"),
            [] => Some("no digit before its point"),
            _ if has_bare_point => Some("no digit after its point"),
            _ => None,
        }
    }

    fn has_digits(&self) -> bool {
        // `7,` and `,5` are more likely a list with commas than decimals.
        if self.point == Some(b',') {
            return !self.whole.is_empty() && !self.fraction.is_empty();
        }
        !self.whole.is_empty() || !self.fraction.is_empty()
    }
}

pub(super) fn is_digit(symbol: Symbol) -> bool {
    u8::try_from(symbol).is_ok_and(|byte| byte.is_ascii_digit())
}
