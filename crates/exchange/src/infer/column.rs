//! The rule for the values that stand in one place, and guesses at their bounds.
//!
//! A guess is wider than the samples: it is the next round number, or a whole class of characters.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use support::number::{Number, Spelling};
use support::text::brief;

use super::layout::{PartLines, is_digits};

const MAX_SYMBOLS: usize = 6;
/// More digits than this, with a zero in front, are a string.
const MAX_DIGITS: usize = 18;

/// A word, with the run that it is in.
pub(super) type SampleWord<'a> = (&'a PartLines<'a>, &'a str);

pub(super) struct GuessedBound {
    pub key: &'static str,
    pub bounds: String,
    /// What the samples have.
    pub seen: String,
}

pub(super) struct ValueRule {
    pub pattern: String,
    pub guesses: Vec<GuessedBound>,
    /// What a person might call the rule. A number has no names here, since its name goes by its place.
    pub names: Option<&'static [&'static str]>,
}

impl ValueRule {
    pub(super) fn of(values: &[SampleWord<'_>]) -> Self {
        type Test = fn(Spelling<'_>) -> bool;
        let words = || values.iter().map(|&(_, word)| word);
        let all = |test: Test| words().all(|word| Spelling::of(word).is_some_and(test));
        let kinds: [(&str, Test); 4] = [
            ("int", |number| number.is_int()),
            ("digits", |number| {
                number.is_digits() && number.text.len() <= MAX_DIGITS
            }),
            ("decimal", |number| number.is_decimal()),
            ("scientific", |number| number.is_scientific()),
        ];
        let Some((kind, _)) = kinds.into_iter().find(|&(_, test)| all(test)) else {
            return Self::of_words(values);
        };
        let mut guesses = Vec::from_iter(range(words().filter_map(Number::parse)));
        if kind == "decimal" {
            let numbers = words().filter_map(Spelling::of);
            let places = numbers.map(|number| number.fraction.map_or(0, str::len));
            guesses.extend(as_seen("decimals", places));
        } else if kind == "digits" {
            guesses.extend(as_seen("length", words().map(str::len)));
        }
        Self {
            pattern: kind.to_owned(),
            guesses,
            names: None,
        }
    }

    fn of_words(values: &[SampleWord<'_>]) -> Self {
        let words = || values.iter().map(|&(_, word)| word);
        let keywords =
            closed_set(values.iter().copied()).filter(|set| !set.iter().any(|word| is_name(word)));
        let mut guesses = Vec::new();
        let pattern = match keywords.map(alternatives).or_else(|| template(values)) {
            Some(pattern) => pattern,
            None if words().all(|word| word.chars().count() == 1) => class(words()),
            None => {
                guesses.extend(amount("length", words().map(|word| word.chars().count())));
                format!("{}+", class(words()))
            }
        };
        Self {
            pattern,
            guesses,
            names: Some(names(values)),
        }
    }
}

fn names(values: &[SampleWord<'_>]) -> &'static [&'static str] {
    let all = |test: fn(&str) -> bool| values.iter().all(|(_, word)| test(word));
    if all(|word| !word.contains(char::is_alphanumeric)) {
        &["sign"]
    } else if all(|word| word.contains(':') && word.split(':').all(is_digits)) {
        &["time"]
    } else if all(is_date) {
        &["date"]
    } else if all(is_name) {
        &["name"]
    } else {
        &["word"]
    }
}

fn is_date(word: &str) -> bool {
    let parts = word.split(['/', '-']);
    parts.filter(|part| is_digits(part)).count() == 3
}

fn is_name(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && word.contains(char::is_lowercase)
}

/// The pattern for one character of these `rows` of a grid.
pub(super) fn cell(rows: &[SampleWord<'_>]) -> String {
    let symbols = characters_of(rows.iter().map(|&(_, row)| row));
    let cells: usize = rows.iter().map(|(_, row)| row.len()).sum();
    let has_sign = symbols
        .iter()
        .any(|symbol| !symbol.contains(char::is_alphanumeric));
    let is_closed = symbols.len() <= MAX_SYMBOLS && cells >= 4 * symbols.len();
    if is_closed || (has_sign && symbols.len() <= 2 * MAX_SYMBOLS) {
        return alternatives(symbols);
    }
    class(symbols.into_iter())
}

/// The different characters of the `texts`, each as a text of its own.
pub(super) fn characters_of<'a>(texts: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
    BTreeSet::from_iter(texts.flat_map(|text| text.split_inclusive(|_| true)))
}

/// The different `values`, if they repeat so much that there seem to be no others.
fn closed_set<'a>(values: impl Iterator<Item = SampleWord<'a>>) -> Option<BTreeSet<&'a str>> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for (_, word) in values {
        *counts.entry(word).or_default() += 1;
        if counts.len() > MAX_SYMBOLS {
            return None;
        }
    }
    let is_closed = counts.values().all(|&count| count > 1)
        && counts.values().sum::<usize>() >= 3 * counts.len();
    is_closed.then(|| counts.into_keys().collect())
}

/// The pattern for values such as `12:30` and `07/09/2026`, in which only the digits differ.
fn template(values: &[SampleWord<'_>]) -> Option<String> {
    let runs = |word: &str| {
        let runs = word
            .as_bytes()
            .chunk_by(|one, next| one.is_ascii_digit() == next.is_ascii_digit());
        runs.map(|run| String::from_utf8_lossy(run).into_owned())
            .collect::<Vec<_>>()
    };
    let first = runs(values.first()?.1);
    if first.iter().filter(|run| is_digits(run)).count() < 2 {
        return None;
    }
    let mut is_fixed = vec![true; first.len()];
    for own in values.iter().map(|(_, word)| runs(word)) {
        let is_alike =
            |(one, other): (&String, &String)| one == other || (is_digits(one) && is_digits(other));
        if own.len() != first.len() || !first.iter().zip(&own).all(is_alike) {
            return None;
        }
        (0..own.len()).for_each(|at| is_fixed[at] &= own[at].len() == first[at].len());
    }
    let pattern = |(run, is_fixed): (&String, bool)| match run.len() {
        _ if !is_digits(run) => literal(run),
        length @ 2.. if is_fixed => format!("ASCII_DIGIT{{{length}}}"),
        _ => "ASCII_DIGIT+".to_owned(),
    };
    Some(Vec::from_iter(first.iter().zip(is_fixed).map(pattern)).join(" ~ "))
}

/// The narrowest usual class that has every character of the `words`.
fn class<'a>(words: impl Iterator<Item = &'a str>) -> String {
    type Test = fn(&char) -> bool;
    const CLASSES: [(&str, Test); 7] = [
        ("ASCII_DIGIT", char::is_ascii_digit),
        ("ASCII_ALPHA_LOWER", char::is_ascii_lowercase),
        ("ASCII_ALPHA_UPPER", char::is_ascii_uppercase),
        ("ASCII_ALPHA", char::is_ascii_alphabetic),
        ("ASCII_ALPHANUMERIC", char::is_ascii_alphanumeric),
        ("('!'..'~')", char::is_ascii_graphic),
        ("ALPHABETIC", |character| character.is_alphabetic()),
    ];
    let characters: BTreeSet<char> = words.flat_map(str::chars).collect();
    let is_sign = |character: &char| character.is_ascii_punctuation();
    if characters.len() <= MAX_SYMBOLS && characters.iter().all(is_sign) {
        let signs = characters.iter().map(|sign| literal(&sign.to_string()));
        return format!("({})", Vec::from_iter(signs).join(" | "));
    }
    let class = CLASSES.iter().find(|(_, has)| characters.iter().all(has));
    class
        .map_or(r#"(!(" " | "\t" | "\n") ~ ANY)"#, |(name, _)| name)
        .to_owned()
}

pub(super) fn literal(text: &str) -> String {
    format!("{text:?}")
}

pub(super) fn alternatives(texts: BTreeSet<&str>) -> String {
    Vec::from_iter(in_order_of_trial(&texts).into_iter().map(literal)).join(" | ")
}

/// Orders `texts` so that the longer comes first, where one begins another.
pub(super) fn in_order_of_trial<'a>(texts: &BTreeSet<&'a str>) -> Vec<&'a str> {
    let beginnings = |text: &str| texts.iter().filter(|own| text.starts_with(*own)).count();
    let mut ordered = Vec::from_iter(texts.iter().copied());
    ordered.sort_by_key(|text| Reverse(beginnings(text)));
    ordered
}

fn extremes<T: Ord + Clone>(values: impl Iterator<Item = T>) -> Option<(T, T)> {
    values
        .map(|value| (value.clone(), value))
        .reduce(|(least, most), (low, high)| (least.min(low), most.max(high)))
}

fn seen<T: Display + PartialEq>(least: &T, most: &T) -> String {
    let [low, high] = [least, most].map(|end| brief(end.to_string()));
    if least == most {
        low
    } else {
        format!("{low} to {high}")
    }
}

fn range(numbers: impl Iterator<Item = Number>) -> Option<GuessedBound> {
    let (least, most) = extremes(numbers)?;
    let high = round_above(&least.abs().max(most.abs()));
    let low = match &least {
        least if least.is_negative() => format!("-{high}"),
        least if *least >= Number::ONE && least.places() == Some(0) && most.is_integer() => {
            "1".to_owned()
        }
        _ => "0".to_owned(),
    };
    Some(GuessedBound {
        key: "range",
        bounds: format!("{low}..={high}"),
        seen: seen(&least, &most),
    })
}

/// Guesses at the bounds of how many there are of something.
pub(super) fn amount(
    key: &'static str,
    amounts: impl Iterator<Item = usize>,
) -> Option<GuessedBound> {
    let guess = range(amounts.map(|amount| Number::int(amount as i64)))?;
    Some(GuessedBound { key, ..guess })
}

fn as_seen(key: &'static str, amounts: impl Iterator<Item = usize>) -> Option<GuessedBound> {
    let (least, most) = extremes(amounts)?;
    let bounds = if least == most {
        most.to_string()
    } else {
        format!("{}..={most}", least.min(usize::from(key == "length")))
    };
    Some(GuessedBound {
        key,
        bounds,
        seen: seen(&least, &most),
    })
}

/// The least power of ten, from 10 on, that is not below `number`.
fn round_above(number: &Number) -> String {
    let below = (&number.ceil(0) - &Number::ONE).abs();
    match below.with_places(0).len() {
        zeros @ ..=3 => format!("1{}", "0".repeat(zeros)),
        zeros => format!("10^{zeros}"),
    }
}
