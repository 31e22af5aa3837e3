//! The tokens of a program, scanned from the reader's buffer.

use support::text::is_continuation;

use super::input::PADDING;
use super::scan::{scan_natural, scan_number, scan_scientific, word_at};
use super::trial::{self, Miss};
use crate::input::constraints::machine::{State, Tokens};
use crate::spec::format::fast_path::{
    Branches, Cells, Distance, Notation, Run, Separator, Test, Token,
};
use crate::spec::format::{ByteSet, Format, NodeId};

/// How far past an item a decision on it may have looked, without a trial.
const LOOKAHEAD: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Scanner<'s> {
    pub format: &'s Format,
    /// With [`PADDING`] at the end.
    pub bytes: &'s [u8],
    pub position: usize,
    pub line: u64,
}

/// Where the match of the text at `node` ends, and how many characters and line ends it has.
#[inline(never)]
fn measure_text(format: &Format, node: NodeId, bytes: &[u8], start: usize) -> Option<[usize; 3]> {
    let end = trial::fit(format, &[node], &bytes[..bytes.len() - PADDING], start).ok()?;
    let text = bytes[start..end].iter();
    let characters = text.clone().filter(|&&byte| !is_continuation(byte)).count();
    Some([end, characters, text.filter(|&&byte| byte == b'\n').count()])
}

impl Scanner<'_> {
    /// Whether the item that ends here is sure to, given what may `follow` it. That holds of any
    /// item that another has come after.
    pub(super) fn is_past_item(&self, follow: &ByteSet) -> bool {
        let is_clear_of_padding = self.position + LOOKAHEAD + PADDING <= self.bytes.len();
        is_clear_of_padding && follow.contains(self.bytes[self.position])
    }

    #[inline(always)]
    fn passes(&self, test: &Test) -> Option<bool> {
        let word = word_at(self.bytes, self.position)?;
        let has_start = || test.prefix.length > 0 || test.start.allows((word as u8).into());
        if !test.prefix.begins(word) || !has_start() {
            return Some(false);
        }
        if test.trial.is_empty() {
            return Some(true);
        }
        let bytes = &self.bytes[..self.bytes.len() - PADDING];
        match trial::fit(
            self.format,
            &test.trial,
            bytes,
            self.position.min(bytes.len()),
        ) {
            Ok(_) => Some(true),
            Err(Miss::No) => Some(false),
            Err(Miss::Unsure) => None,
        }
    }

    /// `None` unless the run is all ASCII.
    #[inline(always)]
    fn run_length(&self, run: &Run) -> Option<usize> {
        let rest = self.bytes.get(self.position..)?;
        let first = rest.first_chunk()?;
        let mut length = run.class.short_ascii_run(first);
        if run.class.has_ascii(*rest.get(length)?) && run.max > length as u64 {
            length = run
                .class
                .ascii_run(&rest[..(rest.len() as u64).min(run.max) as usize]);
        }
        let length = (length as u64).min(run.max);
        (length >= run.min && rest.get(length as usize)?.is_ascii()).then_some(length as usize)
    }
}

impl Tokens for Scanner<'_> {
    #[inline(always)]
    fn bytes(&self) -> &[u8] {
        self.bytes
    }

    #[inline(always)]
    fn position(&self) -> usize {
        self.position
    }

    #[inline(always)]
    fn line(&self) -> u64 {
        self.line
    }

    #[inline(always)]
    fn literal(&mut self, literal: &Separator) -> Option<()> {
        let is_there = literal.begins(word_at(self.bytes, self.position)?);
        self.position += usize::from(literal.length);
        self.line += u64::from(literal.lines);
        is_there.then_some(())
    }

    #[inline(always)]
    fn number(&mut self, token: &Token, notation: Notation, state: State<'_>) -> Option<i64> {
        let (units, end) = scan_number(self.bytes, self.position, notation)?;
        self.position = end;
        state.bounds(token).contains(&units).then_some(units)
    }

    #[inline(always)]
    fn natural(&mut self, token: &Token, state: State<'_>) -> Option<i64> {
        let (value, end) = scan_natural(self.bytes, self.position)?;
        self.position = end;
        state.bounds(token).contains(&value).then_some(value)
    }

    #[inline(always)]
    fn scientific(&mut self, _: &Token, [low, high]: [f64; 2]) -> Option<()> {
        let (value, end) = scan_scientific(self.bytes, self.position)?;
        self.position = end;
        (low..=high).contains(&value).then_some(())
    }

    #[inline(always)]
    fn text(&mut self, token: &Token, run: Option<&Run>, state: State<'_>) -> Option<()> {
        let [end, characters, lines] = match run.and_then(|run| self.run_length(run)) {
            Some(length) => [self.position + length, length, 0],
            None => measure_text(self.format, token.node, self.bytes, self.position)?,
        };
        self.position = end;
        self.line += lines as u64;
        state
            .bounds(token)
            .contains(&(characters as i64))
            .then_some(())
    }

    #[inline(always)]
    fn cells(&mut self, cells: &Cells, most: u64) -> usize {
        let rest = &self.bytes[self.position..];
        let length = cells
            .class
            .ascii_run(&rest[..(rest.len() as u64).min(most) as usize]);
        self.position += length;
        length
    }

    #[inline(always)]
    fn choose(&mut self, branches: &Branches) -> Option<Distance> {
        let first = branches.first[usize::from(*self.bytes.get(self.position)?)];
        for alternative in branches.alternatives.get(first.into()..)? {
            if self.passes(&alternative.test)? {
                self.position += usize::from(alternative.opening.length);
                self.line += u64::from(alternative.opening.lines);
                return Some(alternative.distance);
            }
        }
        None
    }

    #[inline(always)]
    fn guard(&mut self, test: &Test, wanted: bool) -> Option<()> {
        (self.passes(test)? == wanted).then_some(())
    }

    #[inline(always)]
    fn has_next(&mut self, test: &Test) -> Option<bool> {
        self.passes(test)
    }
}
