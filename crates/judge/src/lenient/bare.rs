//! Compares an output that has no text of its own with the answer, token by token and in flat memory.

use std::iter;

use engine::spec::Output;

use super::tokens::{NumberStyle, ProseToken, RowTokens, TokenKind, rows_of};
use super::vocabulary::parts_or_ends;
use super::{Sample, is_same};
use crate::compare::token_difference;
use crate::verdict::Difference;

/// Says what is wrong with an output that is to have no text of its own, if anything is.
pub(crate) fn compare_alone(rules: &Output, sample: &Sample) -> Option<Difference> {
    let styles = [
        NumberStyle::Point,
        NumberStyle::Comma,
        NumberStyle::of_answers(&[&sample.answers[0]]),
    ];
    let [first, others @ ..] = styles;
    let difference = compare_bare(rules, sample, first)?;
    let mut others = others.into_iter().filter(|&style| style != first);
    others
        .all(|style| compare_bare(rules, sample, style).is_some())
        .then_some(difference)
}

/// The output must have the answer's tokens and no others, with its numbers in this `style`.
pub(super) fn compare_bare(
    rules: &Output,
    sample: &Sample,
    style: NumberStyle,
) -> Option<Difference> {
    let own_style = NumberStyle::of_answers(&[&sample.answers[0]]);
    let mut answers = Vec::from_iter(sample.answers.iter().map(|own| telling(own, own_style)));
    let (answer, variants) = answers.split_first_mut()?;
    let (mut output, mut line) = (telling(&sample.output, style), 1);
    loop {
        let (wanted, found) = (answer.next(), output.next());
        line = found.as_ref().map_or(line, |token| token.line);
        let fits = |wanted: &Option<ProseToken<'_>>| {
            let mut pair = wanted.iter().zip(&found);
            pair.any(|(one, other)| {
                is_same(rules, [one.text, &one.plain], [other.text, &other.plain])
            })
        };
        // Every variant moves on, whichever fits.
        let fitting = variants.iter_mut().map(Iterator::next).filter(fits).count();
        if fitting == 0 && !fits(&wanted) {
            let texts = [wanted, found].map(|token| token.map_or("", |own| own.text).as_bytes());
            return (texts != [b""; 2]).then(|| token_difference(line, texts[0], texts[1]));
        }
    }
}

/// Whether the answer and the output are only numbers, and the output has none to spare.
pub(super) fn has_only_due_numbers(sample: &Sample, style: NumberStyle) -> bool {
    let count = |text, style| {
        let mut tokens = rows_of(text, style).flatten();
        tokens.try_fold(0, |count, token| {
            (token.kind == TokenKind::Number).then_some(count + 1)
        })
    };
    let answer = &sample.answers[0];
    let counts =
        count(&sample.output, style).zip(count(answer, NumberStyle::of_answers(&[answer])));
    counts.is_some_and(|(found, wanted): (usize, _)| found <= wanted)
}

/// The tokens of a `text`, without its prompts and its punctuation.
fn telling(text: &str, style: NumberStyle) -> impl Iterator<Item = ProseToken<'_>> {
    rows_of(text, style)
        .filter(|row| !row.is_prompt)
        .flat_map(telling_in)
}

fn telling_in(row: RowTokens<'_>) -> impl Iterator<Item = ProseToken<'_>> {
    let is_drawing = row.clone().all(|token| token.kind == TokenKind::Symbol);
    let (mut tokens, mut before) = (row.peekable(), None);
    iter::from_fn(move || {
        loop {
            let token = tokens.next()?;
            let (before, is_last) = (before.replace(token.kind), tokens.peek().is_none());
            let may_go =
                token.kind == TokenKind::Symbol && !is_drawing && !(is_last && token.is_in("="));
            if !may_go || !parts_or_ends(&token, before, is_last) {
                return Some(token);
            }
        }
    })
}
