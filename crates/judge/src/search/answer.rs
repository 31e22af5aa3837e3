//! Kinds of answer: the words that the exercise knows, with numbers and other text masked.
//!
//! `YES 12` and `YES 7` are of one kind, and `NO`, `YES 0` and `YES -3` each of another. This needs
//! only the output, so it steers the search in every language.

use engine::testgen::mutate::Dictionary;
use support::digest::digest;

use super::feature::{Aspect, Feature, magnitude};

/// How much of an output is looked at.
const MAX_LINES: usize = 100;
const MAX_WORDS: usize = 100;
/// A line with more masks than this is a list, in which their order means nothing.
const MAX_ORDERED: usize = 3;
/// Words that a language prints with no string in the source.
const SPELLED_VALUES: [&str; 7] = ["True", "False", "true", "false", "None", "inf", "nan"];
/// Of the start of a line, for its layout.
const LAYOUT_BYTES: usize = 24;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Mask<'a> {
    Word(&'a str),
    Text,
    Zero,
    MinusOne,
    Negative,
    Positive,
}

pub(super) struct Answer {
    pub kind: u64,
    pub features: Vec<Feature>,
}

pub(super) fn describe(output: &[u8], dictionary: &Dictionary) -> Answer {
    let output = String::from_utf8_lossy(output);
    let mut kinds = Vec::new();
    let mut features = Vec::new();
    let mut add = |key| features.push(Feature::new(Aspect::Answer, key));
    for line in output.lines().take(MAX_LINES) {
        let kind = line_kind(line, dictionary);
        // One line's result may leak into the next.
        add(digest(("after", kinds.last(), kind)));
        add(digest(("layout", layout(line))));
        kinds.push(kind);
        for value in words(line).filter_map(number) {
            let whole = value.abs() as u64;
            add(digest((
                "size",
                value < 0.0,
                whole.min(4),
                magnitude(whole) / 4,
            )));
            if value.abs() >= f64::from(i32::MAX) {
                add(digest(("width", value < 0.0, magnitude(whole))));
            }
        }
    }
    add(digest(("lines", kinds.len().min(4), kinds.last())));
    kinds.sort_unstable();
    kinds.dedup();
    // Many cases in one input would otherwise make a kind of every mixture.
    if kinds.len() > MAX_ORDERED {
        kinds = vec![0];
    }
    let kind = digest(kinds);
    add(kind);

    let first_lines = || output.lines().take(MAX_LINES);
    let values = || first_lines().flat_map(words).filter_map(number);
    let greatest = values().reduce(f64::max);
    let least = values().reduce(f64::min);
    features.extend(greatest.map(|value| Feature::record(("greatest", kind), value)));
    features.extend(least.map(|value| Feature::record("least", -value)));
    features.push(Feature::record("output", output.len() as f64));
    Answer { kind, features }
}

fn line_kind(line: &str, dictionary: &Dictionary) -> u64 {
    let mut masks: Vec<Mask<'_>> = words(line).map(|word| mask(word, dictionary)).collect();
    let is_masked = |mask: &&Mask<'_>| !matches!(mask, Mask::Word(_));
    if masks.iter().filter(is_masked).count() > MAX_ORDERED {
        masks.sort_unstable();
        masks.dedup();
    }
    let is_one_symbol = line.len() == 1 && number(line).is_none();
    digest((masks, is_one_symbol.then_some(line)))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |character: char| character.is_alphanumeric() || ".-".contains(character);
    let pieces = line.split(move |character| !is_in_word(character));
    let words = pieces.map(|piece| piece.trim_end_matches('.'));
    words.filter(|word| !word.is_empty()).take(MAX_WORDS)
}

fn mask<'a>(word: &'a str, dictionary: &Dictionary) -> Mask<'a> {
    match number(word) {
        Some(0.0) => Mask::Zero,
        Some(-1.0) => Mask::MinusOne,
        Some(..0.0) => Mask::Negative,
        Some(_) => Mask::Positive,
        None if dictionary.is_quoted(word) || SPELLED_VALUES.contains(&word) => Mask::Word(word),
        None => Mask::Text,
    }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Punctuation, and where numbers start or end with a zero: `09:50` and `-0.00` are easily
/// misprinted.
fn layout(line: &str) -> Vec<u8> {
    let mut layout: Vec<u8> = Vec::new();
    let bytes = line.as_bytes();
    let is_digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    for (at, &byte) in bytes.iter().enumerate().take(LAYOUT_BYTES) {
        let is_at_edge = !is_digit_at(at.wrapping_sub(1)) || !is_digit_at(at + 1);
        let class = match byte {
            b'0' if is_at_edge => b'0',
            b'0'..=b'9' => b'9',
            _ if byte.is_ascii_alphabetic() || !byte.is_ascii() => b'a',
            _ => byte,
        };
        if layout.last() != Some(&class) {
            layout.push(class);
        }
    }
    // The rest of a list is more of the same.
    let fields = layout.split_inclusive(|&byte| byte == b' ');
    fields.take(2).flatten().copied().collect()
}
