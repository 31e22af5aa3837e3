//! How a number is written: as the prelude has it, or misspelled, such as `+5`, `007` or `3,5`.

use std::ops::Range;

use support::number::MAX_DIGITS;

use super::input::Input;
use crate::spec::format::{ByteSet, NumberKind, Symbol};

/// A number as it is written, rightly or not.
pub(super) struct Spelling {
    pub sign: Option<u8>,
    pub whole: Range<u64>,
    pub point: Option<u8>,
    /// With no point, the empty range at the end of `whole`.
    pub fraction: Range<u64>,
    /// From its `e` on. With none, the empty range at the end of `fraction`.
    pub exponent: Range<u64>,
}

impl Spelling {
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

impl Input<'_> {
    /// The end of the number at `at`, as the prelude matches it.
    pub(super) fn strict_number(&mut self, at: u64, kind: NumberKind) -> Option<u64> {
        Some(self.strict_spelling(at, kind)?.end())
    }

    /// The number at `at`, however it is spelled, if a gap or one of `follow` comes after it.
    pub(super) fn spelling(
        &mut self,
        at: u64,
        kind: NumberKind,
        follow: &ByteSet,
    ) -> Option<Spelling> {
        if let Some(strict) = self.strict_spelling(at, kind)
            && self.ends_number(strict.end(), follow)
        {
            return Some(strict);
        }
        let loose = self.loose_spelling(at, kind, follow);
        if loose.has_digits() && self.ends_number(loose.end(), follow) {
            return Some(loose);
        }
        None
    }

    #[inline]
    fn ends_number(&mut self, at: u64, follow: &ByteSet) -> bool {
        follow.contains(self.at(at)) || self.is_gap(at)
    }

    /// What `grammar/prelude.pest` matches at `at`.
    fn strict_spelling(&mut self, at: u64, kind: NumberKind) -> Option<Spelling> {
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
    fn loose_spelling(&mut self, at: u64, kind: NumberKind, follow: &ByteSet) -> Spelling {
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
    ) -> Spelling {
        let fraction = match point {
            Some(_) => self.digits(whole.end + 1),
            None => whole.end..whole.end,
        };
        let exponent_end = match kind {
            NumberKind::Scientific => self.exponent_end(fraction.end),
            _ => None,
        };
        Spelling {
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

    /// Stops just past the limit on a number's length.
    fn digits(&mut self, start: u64) -> Range<u64> {
        let mut end = start;
        while is_digit(self.at(end)) && end - start <= MAX_DIGITS as u64 {
            end += 1;
        }
        start..end
    }
}
