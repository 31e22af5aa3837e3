//! Whether an output is right, as the spec's `[output]` says.
//!
//! The two outputs are walked token by token. A wrong token outranks wrong white space, wherever
//! each is: `1  2 4` for `1 2 3` is a wrong answer, and `1  2 3` only a presentation error.

use std::borrow::Cow;
use std::collections::HashSet;
use std::iter::zip;

use engine::spec::{CompareMode, Output};
use memchr::{memchr, memchr_iter, memrchr};
use support::error::Result;
use support::number::{Number, Spelling};
use support::text::is_continuation;

use super::prompts::{Prompts, without};
use super::verdict::Difference;

/// How much is kept on each side of a difference in white space.
const CONTEXT_BYTES: usize = 16;
/// Of a longer token, only the part around the difference is kept.
const TOKEN_BYTES: usize = 32;

/// The right output for one input.
#[derive(Clone, Debug, Hash)]
pub struct Expected {
    pub output: Vec<u8>,
    /// Outputs with as many tokens, any token of which is also right in its place.
    pub variants: Vec<Vec<u8>>,
    /// The other right answers of a golden case, each of which is right only as a whole.
    pub alternatives: Vec<Expected>,
    /// Whether a right program may give another answer, if it computes in `float`.
    pub needs_double: bool,
}

impl Expected {
    /// Makes it of the one right `output`.
    pub fn exactly(output: Vec<u8>) -> Self {
        Self {
            output,
            variants: Vec::new(),
            alternatives: Vec::new(),
            needs_double: false,
        }
    }

    /// Takes the solution's `prompts` out. The output as it stands stays right too.
    pub(super) fn without(&self, prompts: &Prompts) -> Cow<'_, Self> {
        let spans = prompts.find(&self.output);
        if spans.is_empty() {
            return Cow::Borrowed(self);
        }
        let whole = self.answers().map(|answer| answer.output.clone());
        Cow::Owned(Self {
            alternatives: whole.map(Self::exactly).collect(),
            needs_double: self.needs_double,
            ..Self::exactly(without(&self.output, &spans))
        })
    }

    /// The right answer that an `output` lacks the fewest words of.
    pub(super) fn nearest(&self, output: &[u8]) -> &Self {
        let said = HashSet::<&[u8]>::from_iter(tokens(output).map(|token| token.word));
        let lacking = |answer: &&Self| {
            tokens(&answer.output)
                .filter(|token| !said.contains(token.word))
                .count()
        };
        self.answers().min_by_key(lacking).unwrap_or(self)
    }

    /// Gives each right answer, the first one first.
    pub fn answers(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.alternatives)
    }

    /// Finds no difference if `compare` finds none with some right answer. Otherwise it is the
    /// difference from the first answer, unless another differs only in white space.
    pub(super) fn difference(
        &self,
        mut compare: impl FnMut(&Self) -> Result<Option<Difference>>,
    ) -> Result<Option<Difference>> {
        let is_spacing = |difference: &Difference| matches!(difference, Difference::Spacing { .. });
        let mut nearest = None;
        for answer in self.answers() {
            let Some(difference) = compare(answer)? else {
                return Ok(None);
            };
            if nearest
                .as_ref()
                .is_none_or(|nearest| is_spacing(&difference) && !is_spacing(nearest))
            {
                nearest = Some(difference);
            }
        }
        Ok(nearest)
    }
}

pub(super) fn compare(rules: &Output, expected: &Expected, actual: &[u8]) -> Option<Difference> {
    if expected.output == actual {
        return None;
    }
    let spacing_counts = matches!(rules.comparison, CompareMode::Exact | CompareMode::Lines);
    let mut variants: Vec<_> = expected.variants.iter().map(|text| tokens(text)).collect();
    let mut first_spacing = None;
    for (wanted, found) in tokens(&expected.output).zip(tokens(actual)) {
        let mut is_right = accepts(rules, wanted.word, found.word);
        // Every variant moves on, to stay in step.
        for also_right in variants.iter_mut().filter_map(Iterator::next) {
            is_right = is_right || accepts(rules, also_right.word, found.word);
        }
        if !is_right {
            // As in `1Yes` for `1 Yes`.
            if spacing_counts && without_spaces(&expected.output).eq(without_spaces(actual)) {
                return Some(wrong_spacing(wanted, found));
            }
            return Some(wrong_token(wanted, found));
        }
        if spacing_counts
            && first_spacing.is_none()
            && counted_gap(rules, wanted) != counted_gap(rules, found)
        {
            first_spacing = Some(wrong_spacing(wanted, found));
        }
    }
    first_spacing
}

/// How many lines the gap before `token` ends, and what else of it counts.
fn counted_gap<'a>(rules: &Output, token: SpacedWord<'a>) -> (usize, &'a [u8]) {
    if rules.ignores_final_newline && token.word.is_empty() {
        return (0, token.gap.strip_suffix(b"\n").unwrap_or(token.gap));
    }
    if rules.comparison != CompareMode::Lines {
        return (0, token.gap);
    }
    if token.word.is_empty() {
        return (0, b"");
    }
    let indent = memrchr(b'\n', token.gap).map_or(0, |end| end + 1);
    (memchr_iter(b'\n', token.gap).count(), &token.gap[indent..])
}

/// A word, and the white space before it. The last of a text has an empty word.
#[derive(Clone, Copy)]
struct SpacedWord<'a> {
    /// The whole output.
    text: &'a [u8],
    /// Where the gap starts.
    start: usize,
    gap: &'a [u8],
    word: &'a [u8],
}

impl<'a> SpacedWord<'a> {
    fn at(text: &'a [u8], start: usize) -> Self {
        let rest = &text[start..];
        let gap_length = rest.iter().take_while(|&&byte| is_space(byte)).count();
        let (gap, rest) = rest.split_at(gap_length);
        let word_length = rest.iter().take_while(|&&byte| !is_space(byte)).count();
        Self {
            text,
            start,
            gap,
            word: &rest[..word_length],
        }
    }

    fn next(&self) -> Option<Self> {
        if self.word.is_empty() {
            return None;
        }
        let end = self.start + self.gap.len() + self.word.len();
        Some(Self::at(self.text, end))
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = SpacedWord<'_>> {
    std::iter::successors(Some(SpacedWord::at(text, 0)), SpacedWord::next)
}

fn is_space(byte: u8) -> bool {
    const VERTICAL_TAB: u8 = 0x0B;
    byte.is_ascii_whitespace() || byte == VERTICAL_TAB
}

fn without_spaces(text: &[u8]) -> impl Iterator<Item = &u8> {
    text.iter().filter(|&&byte| !is_space(byte))
}

fn line_at(text: &[u8], offset: usize) -> usize {
    memchr_iter(b'\n', &text[..offset]).count() + 1
}

/// The number of bytes with which two texts both start.
pub(super) fn common_length(one: &[u8], other: &[u8]) -> usize {
    zip(one, other)
        .take_while(|(one, other)| one == other)
        .count()
}

fn wrong_token(wanted: SpacedWord<'_>, found: SpacedWord<'_>) -> Difference {
    let line = line_at(found.text, found.start + found.gap.len());
    token_difference(line, wanted.word, found.word)
}

/// The difference between two tokens, of which an empty one stands for the end of its output.
pub(super) fn token_difference(line: usize, wanted: &[u8], found: &[u8]) -> Difference {
    let common = common_length(wanted, found);
    let is_long = wanted.len().max(found.len()) > TOKEN_BYTES;
    let start = if is_long {
        common.saturating_sub(TOKEN_BYTES / 3)
    } else {
        0
    };
    let characters = wanted[..common]
        .iter()
        .filter(|&&byte| !is_continuation(byte))
        .count();
    Difference::Token {
        line,
        expected: part_of(wanted, start),
        found: part_of(found, start),
        character: (start > 0).then_some(characters + 1),
    }
}

/// Whole characters from about `start`, with a mark where any are left out.
fn part_of(word: &[u8], start: usize) -> Option<Vec<u8>> {
    let boundary = |from: usize| {
        (from..word.len())
            .take(4)
            .find(|&at| !is_continuation(word[at]))
    };
    let start = boundary(start).unwrap_or(start);
    let end = boundary(start + TOKEN_BYTES).unwrap_or(word.len().min(start + TOKEN_BYTES + 4));
    let mark = |is_cut: bool| if is_cut { "…".as_bytes() } else { &[] };
    (!word.is_empty())
        .then(|| [mark(start > 0), &word[start..end], mark(end < word.len())].concat())
}

/// The first byte at which the outputs part, from these two tokens on.
fn wrong_spacing(wanted: SpacedWord<'_>, found: SpacedWord<'_>) -> Difference {
    let common = common_length(&wanted.text[wanted.start..], &found.text[found.start..]);
    Difference::Spacing {
        line: line_at(found.text, found.start + common),
        expected: around(wanted.text, wanted.start + common),
        found: around(found.text, found.start + common),
    }
}

/// What is near `offset` on its line, the line's end included.
fn around(text: &[u8], offset: usize) -> Option<Vec<u8>> {
    let line_start = memrchr(b'\n', &text[..offset]).map_or(0, |before| before + 1);
    let line_end = memchr(b'\n', &text[offset..]).map_or(text.len(), |after| offset + after + 1);
    let start = line_start.max(offset.saturating_sub(CONTEXT_BYTES));
    let end = line_end.min(offset + CONTEXT_BYTES);
    (start != end).then(|| text[start..end].to_vec())
}

fn accepts(rules: &Output, wanted: &[u8], found: &[u8]) -> bool {
    wanted == found
        || (rules.ignores_case && wanted.eq_ignore_ascii_case(found))
        || is_close(rules, wanted, found).unwrap_or(false)
}

/// Whether `found` is within a tolerance of `wanted`. It is `None` unless both are numbers, and the
/// wanted one is of a kind that tolerances apply to.
pub(super) fn is_close(rules: &Output, wanted: &[u8], found: &[u8]) -> Option<bool> {
    let spelling = Spelling::of(str::from_utf8(wanted).ok()?)?;
    if !rules.tolerates_integers && spelling.is_plain_integer() {
        return None;
    }
    let (wanted, places) = (spelling.value()?, spelling.places()?);
    let found = Number::parse(str::from_utf8(found).ok()?)?;

    let mut tolerances = Vec::from_iter(rules.absolute.clone());
    if let Some(relative) = &rules.relative {
        tolerances.push(relative * &wanted.abs());
    }
    if rules.last_digit
        && let Some(unit) = Number::int(10).power(-places)
    {
        tolerances.push(unit);
    }
    let is_within = |tolerance: &Number| (&found - &wanted).abs() <= *tolerance;
    Some(tolerances.iter().any(is_within))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use support::testing::seeded_cases;

    use super::*;
    use crate::Verdict;

    fn verdict(rules: &Output, expected: &str, actual: &str) -> Verdict {
        let difference = compare(
            rules,
            &Expected::exactly(expected.into()),
            actual.as_bytes(),
        );
        difference.map_or(Verdict::Accepted, |difference| difference.verdict())
    }

    /// The manual's rules, with whole strings and no walk.
    fn naive_verdict(rules: &Output, expected: &str, actual: &str) -> Verdict {
        let fold = |text: &str| match rules.ignores_case {
            true => text.to_lowercase(),
            false => text.to_owned(),
        };
        let words = |text: &str| Vec::from_iter(fold(text).split_whitespace().map(str::to_owned));
        let plain = |text: &str| match rules.comparison {
            CompareMode::Tokens => words(text).join(" "),
            CompareMode::Lines => {
                Vec::from_iter(fold(text).trim_end().lines().map(str::trim_end)).join("\n")
            }
            _ if rules.ignores_final_newline => fold(text.strip_suffix('\n').unwrap_or(text)),
            _ => fold(text),
        };
        let glued = |text: &str| String::from_iter(text.split_whitespace());
        if plain(expected) == plain(actual) {
            Verdict::Accepted
        } else if rules.comparison != CompareMode::Tokens
            && (words(expected) == words(actual) || glued(expected) == glued(actual))
        {
            Verdict::PresentationError
        } else {
            Verdict::WrongAnswer
        }
    }

    proptest! {
        #![proptest_config(seeded_cases(10_000))]

        #[test]
        fn an_edited_output_gets_the_verdict_of_a_naive_comparison(
            expected in "[aA1 \n]{0,8}",
            (at, removed, inserted) in (0..9usize, 0..2usize, "[aA1 \t\r\n]{0,2}"),
            comparison in prop::sample::select(&[CompareMode::Exact, CompareMode::Lines, CompareMode::Tokens][..]),
            (ignores_case, ignores_final_newline) in any::<(bool, bool)>(),
        ) {
            let mut actual = expected.clone();
            actual.replace_range(at.min(expected.len())..(at + removed).min(expected.len()), &inserted);
            let rules = Output {
                comparison,
                ignores_case,
                ignores_final_newline: ignores_final_newline && comparison == CompareMode::Exact,
                ..Output::default()
            };
            prop_assert_eq!(verdict(&rules, &expected, &actual), naive_verdict(&rules, &expected, &actual));
        }

        /// Every figure is a whole number of thousandths, so integers give the right result.
        #[test]
        fn a_tolerance_holds_exactly_to_its_edge(
            wanted in -300..300i64,
            error in -25..=25i64,
            absolute in prop::option::of(0..20i64),
            relative in prop::option::of(0..20i64),
            last_digit: bool,
        ) {
            let thousandths = |units: i64| Number::scaled(units, 3);
            let rules = Output {
                absolute: absolute.map(thousandths),
                relative: relative.map(thousandths),
                last_digit,
                ..Output::default()
            };
            let expected = format!("{:.2}", wanted as f64 / 100.0);
            let actual = format!("{}e-3", 10 * wanted + error);
            let is_near = absolute.is_some_and(|most| error.abs() <= most)
                || relative.is_some_and(|most| 100 * error.abs() <= most * wanted.abs())
                || (last_digit && error.abs() <= 10);
            prop_assert_eq!(verdict(&rules, &expected, &actual) == Verdict::Accepted, is_near);
        }
    }
}
