//! Refuses patterns that pest accepts, but that do not match what their author expects.

use support::diagnostic::Source;
use support::text::quote;

use super::classify::Rules;
use crate::spec::format::syntax::span_of_all;
use crate::spec::format::{NumberKind, Pattern, Result, Shape};

/// Refuses `elements` that begin with `(x ~ separator)* ~ x`, which pest reads one way as written
/// and another once optimised.
pub(super) fn check_separator_first(
    rules: Rules<'_>,
    source: &Source,
    elements: &[Pattern],
) -> Result<()> {
    let [repeat, next, ..] = elements else {
        return Ok(());
    };
    let Shape::Repeat { pattern, min, max } = &repeat.shape else {
        return Ok(());
    };
    let [item, separator @ ..] = pattern.elements() else {
        return Ok(());
    };
    if item != next || separator.is_empty() || !rules.are_filler(separator) {
        return Ok(());
    }
    // `(x ~ " "){3} ~ x` has only one reading, though a `count` would miss its last item.
    let is_counted = matches!(item.shape, Shape::Call(rule) if rules.keys(rule).count.is_some());
    if min == max && !is_counted {
        return Ok(());
    }
    let item = &source.text[item.span.clone()];
    let separator = &source.text[span_of_all(separator)];
    let message = "a list cannot have its last item after the repetition";
    let advice = format!("write `{item} ~ ({separator} ~ {item})*`");
    Err(source
        .error(&span_of_all(&elements[..2]), message)
        .note(advice))
}

/// Refuses an alternative that is never reached: pest takes the first that matches, and never
/// comes back.
pub(super) fn check_reachable(
    rules: Rules<'_>,
    source: &Source,
    alternatives: &[Pattern],
) -> Result<()> {
    check_longer_first(rules, source, alternatives)?;
    check_decimal_first(rules, source, alternatives)
}

/// Refuses `"1" | "10"`.
fn check_longer_first(rules: Rules<'_>, source: &Source, alternatives: &[Pattern]) -> Result<()> {
    let mut earlier_words: Vec<&str> = Vec::new();
    for alternative in alternatives {
        if let Some(opening) = rules.as_literal(&alternative.elements()[0])
            && let Some(word) = earlier_words.iter().find(|&word| opening.starts_with(word))
        {
            let word = quote(word);
            let message = format!("this alternative is never reached: {word} matches first");
            let advice = "put the longer one first";
            return Err(source.error(&alternative.span, message).note(advice));
        }
        if let Some(word) = rules.as_literal(alternative) {
            earlier_words.push(word);
        }
    }
    Ok(())
}

/// Refuses `int | decimal`.
fn check_decimal_first(rules: Rules<'_>, source: &Source, alternatives: &[Pattern]) -> Result<()> {
    let position = |kind: NumberKind| {
        let is_of_kind = |alternative| rules.as_number(alternative) == Some(kind);
        alternatives.iter().position(is_of_kind)
    };
    let with_point = position(NumberKind::Decimal).or(position(NumberKind::Scientific));
    if let Some(int) = position(NumberKind::Int)
        && let Some(decimal) = with_point
        && int < decimal
    {
        let message = "this alternative is never reached: an `int` matches the start of a decimal";
        let advice = "`decimal` alone reads whole numbers too";
        return Err(source
            .error(&alternatives[decimal].span, message)
            .note(advice));
    }
    Ok(())
}
