//! What single tokens of a grammar mean: a modifier, a repetition sign, a quoted string.

use std::ops::{Range, RangeInclusive};

use pest_meta::parser::Rule as Token;
use support::diagnostic::Source;

use super::Modifier;
use crate::spec::format::{Result, UNBOUNDED};

/// A node of pest's parse tree.
pub(super) type Pair<'a> = pest::iterators::Pair<'a, Token>;

/// Its place in the grammar, without the spaces after it.
pub(super) fn span_of(pair: &Pair<'_>) -> Range<usize> {
    let start = pair.as_span().start();
    start..start + pair.as_str().trim_end().len()
}

pub(super) fn children<'a>(pair: &Pair<'a>) -> Vec<Pair<'a>> {
    pair.clone().into_inner().collect()
}

/// The modifier that `pair`, the token after a rule's `=`, stands for.
pub(super) fn modifier(pair: &Pair<'_>) -> Modifier {
    match pair.as_rule() {
        Token::silent_modifier => Modifier::Silent,
        Token::atomic_modifier => Modifier::Atomic,
        Token::compound_atomic_modifier | Token::non_atomic_modifier => Modifier::NonAtomic,
        _ => Modifier::None,
    }
}

/// Whether it is the `&` or `!` before a lookahead.
pub(super) fn is_prefix(pair: &Pair<'_>) -> bool {
    matches!(
        pair.as_rule(),
        Token::positive_predicate_operator | Token::negative_predicate_operator
    )
}

/// How many times a sign such as `*`, `?` or `{2, 5}` allows.
pub(super) fn repetitions(source: &Source, postfix: &Pair<'_>) -> Result<RangeInclusive<u64>> {
    let mut numbers = Vec::new();
    for part in children(postfix) {
        if part.as_rule() != Token::number {
            continue;
        }
        let Ok(number) = part.as_str().parse::<u32>() else {
            let message = format!("a repetition is limited to {} times", u32::MAX);
            return Err(source.error(&span_of(&part), message));
        };
        numbers.push(u64::from(number));
    }
    let times = match (postfix.as_rule(), &numbers[..]) {
        (Token::optional_operator, _) => 0..=1,
        (Token::repeat_once_operator, _) => 1..=UNBOUNDED,
        (Token::repeat_exact, &[count]) => count..=count,
        (Token::repeat_min, &[min]) => min..=UNBOUNDED,
        (Token::repeat_max, &[max]) => 0..=max,
        (Token::repeat_min_max, &[min, max]) => min..=max,
        _ => 0..=UNBOUNDED,
    };
    if times.is_empty() || *times.end() == 0 {
        let message = format!("nothing can repeat {} times", postfix.as_str());
        return Err(source.error(&span_of(postfix), message));
    }
    Ok(times)
}

/// The characters of a string or character literal.
pub(super) fn unquote(source: &Source, literal: &Pair<'_>) -> Result<String> {
    let quoted = literal.as_str();
    let mut rest = &quoted[1..quoted.len() - 1];
    let mut text = String::new();
    while let Some((plain, escaped)) = rest.split_once('\\') {
        let Some((character, after)) = split_escape(escaped) else {
            return Err(source.error(&span_of(literal), "this escape is not a character"));
        };
        text += plain;
        text.push(character);
        rest = after;
    }
    text += rest;
    Ok(text)
}

/// The character that the text after a backslash begins with, and the text after that.
fn split_escape(escaped: &str) -> Option<(char, &str)> {
    let from_hex = |hex: &str| char::from_u32(u32::from_str_radix(hex, 16).ok()?);
    let (letter, rest) = escaped.split_at(1);
    match letter {
        "n" => Some(('\n', rest)),
        "r" => Some(('\r', rest)),
        "t" => Some(('\t', rest)),
        "0" => Some(('\0', rest)),
        "x" => {
            let (hex, rest) = rest.split_at(2);
            Some((from_hex(hex)?, rest))
        }
        "u" => {
            let (hex, rest) = rest.strip_prefix('{')?.split_once('}')?;
            Some((from_hex(hex)?, rest))
        }
        _ => Some((letter.parse().ok()?, rest)),
    }
}
