//! Whether an output is right, as the spec's `[output]` says.

use super::Verdict;
use crate::spec::Output;
use crate::support::number::Number;
use crate::support::text::{brief, quote};

/// The right output for one input.
#[derive(Clone, Debug, Default)]
pub(crate) struct Expected {
    pub output: Vec<u8>,
    /// Outputs with as many tokens, any token of which is also right in its place.
    pub variants: Vec<Vec<u8>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mismatch {
    pub verdict: Verdict,
    /// The first difference, or what else went wrong.
    pub reason: String,
    /// The line of the output where it is, from 1.
    pub line: usize,
}

/// A word, and the white space before it. The last has an empty word.
#[derive(Clone, Copy)]
struct Token<'a> {
    gap: &'a [u8],
    word: &'a [u8],
    /// Where the gap starts.
    offset: usize,
}

fn is_space(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || *byte == 0x0B
}

fn tokens(text: &[u8]) -> impl Iterator<Item = Token<'_>> {
    let at = move |offset: usize| {
        let gap = &text[offset..][..text[offset..]
            .iter()
            .take_while(|byte| is_space(byte))
            .count()];
        let rest = &text[offset + gap.len()..];
        Token {
            gap,
            word: &rest[..rest.iter().take_while(|byte| !is_space(byte)).count()],
            offset,
        }
    };
    std::iter::successors(Some(at(0)), move |last| {
        (!last.word.is_empty()).then(|| at(last.offset + last.gap.len() + last.word.len()))
    })
}

pub(super) fn compare(rules: &Output, expected: &Expected, actual: &[u8]) -> Option<Mismatch> {
    if expected.output == actual {
        return None;
    }
    let mut variants: Vec<_> = expected
        .variants
        .iter()
        .map(|variant| tokens(variant))
        .collect();
    let line_at = |offset: usize| memchr::memchr_iter(b'\n', &actual[..offset]).count() + 1;
    let mut first_gap = None;
    for (wanted, found) in tokens(&expected.output).zip(tokens(actual)) {
        let others: Vec<Token<'_>> = variants.iter_mut().filter_map(Iterator::next).collect();
        if wanted.gap != found.gap {
            first_gap.get_or_insert((wanted, found));
        }
        if [wanted]
            .iter()
            .chain(&others)
            .any(|wanted| accepts(rules, wanted.word, found.word))
        {
            continue;
        }
        let solid = |text: &'_ [u8]| {
            text.iter()
                .copied()
                .filter(|byte| !is_space(byte))
                .collect::<Vec<u8>>()
        };
        let is_only_spacing = !rules.by_tokens && solid(&expected.output) == solid(actual);
        let line = line_at(found.offset + found.gap.len());
        let word = |word: &[u8]| {
            if word.is_empty() {
                "the end of the output".to_owned()
            } else {
                quote(word)
            }
        };
        return Some(match is_only_spacing {
            true => spacing(
                &expected.output,
                wanted.offset,
                actual,
                found.offset,
                line_at(found.offset),
            ),
            false => Mismatch {
                verdict: Verdict::WrongAnswer,
                reason: format!(
                    "line {line}: expected {}, found {}",
                    word(wanted.word),
                    word(found.word)
                ),
                line,
            },
        });
    }
    let (wanted, found) = first_gap.filter(|_| !rules.by_tokens)?;
    Some(spacing(
        &expected.output,
        wanted.offset,
        actual,
        found.offset,
        line_at(found.offset),
    ))
}

/// Shows the two lines on which the outputs part, with their white space made visible.
fn spacing(
    expected: &[u8],
    wanted_at: usize,
    actual: &[u8],
    found_at: usize,
    line: usize,
) -> Mismatch {
    let common = expected[wanted_at..]
        .iter()
        .zip(&actual[found_at..])
        .take_while(|(a, b)| a == b)
        .count();
    let line = line + memchr::memchr_iter(b'\n', &actual[found_at..found_at + common]).count();
    let visible = |text: &[u8], at: usize| {
        let start = memchr::memrchr(b'\n', &text[..at])
            .map_or(0, |before| before + 1)
            .max(at.saturating_sub(16));
        let end = memchr::memchr(b'\n', &text[at..])
            .map_or(text.len(), |after| at + after + 1)
            .min(at + 16);
        if start == end {
            "the end of the output".to_owned()
        } else {
            format!("`{}`", brief(&text[start..end]).replace(' ', "·"))
        }
    };
    let reason = format!(
        "line {line}: expected {}, found {}; only the white space differs",
        visible(expected, wanted_at + common),
        visible(actual, found_at + common)
    );
    Mismatch {
        verdict: Verdict::PresentationError,
        reason,
        line,
    }
}

fn accepts(rules: &Output, wanted: &[u8], found: &[u8]) -> bool {
    wanted == found
        || (rules.by_tokens && wanted.eq_ignore_ascii_case(found))
        || is_close(rules, wanted, found).unwrap_or(false)
}

/// `None` unless both are numbers, and the wanted one is not a plain integer.
fn is_close(rules: &Output, wanted: &[u8], found: &[u8]) -> Option<bool> {
    let wanted_text = str::from_utf8(wanted)
        .ok()
        .filter(|text| text.contains(['.', 'e', 'E']))?;
    let (wanted, found) = (
        Number::parse(wanted_text)?,
        Number::parse(str::from_utf8(found).ok()?)?,
    );
    let (mantissa, exponent) = wanted_text
        .split_once(['e', 'E'])
        .unwrap_or((wanted_text, "0"));
    let places = mantissa
        .split_once('.')
        .map_or(0, |(_, fraction)| fraction.len() as i64)
        - exponent.parse::<i64>().ok()?;
    let last_digit = rules
        .last_digit
        .then(|| Number::int(10).power(-places))
        .flatten();
    let relative = rules
        .relative
        .as_ref()
        .map(|relative| relative * &wanted.abs());
    Some(
        [rules.absolute.clone(), relative, last_digit]
            .into_iter()
            .flatten()
            .any(|tolerance| (&found - &wanted).abs() <= tolerance),
    )
}
