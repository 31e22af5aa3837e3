//! Every text of a given shape.
//!
//! `line([any(1..=2), any(["a", "b"])])` is `1 a`, `1 b`, `2 a` and `2 b`, each with a line end.

use std::ops::RangeInclusive;

pub(super) type Texts = Vec<String>;

/// Any one of `choices`.
pub(super) fn any(choices: impl IntoIterator<Item = impl ToString>) -> Texts {
    let choices = choices.into_iter();
    choices.map(|choice| choice.to_string()).collect()
}

/// The parts, one after another.
pub(super) fn sequence<const N: usize>(parts: [Texts; N]) -> Texts {
    product(&parts, "")
}

/// Any of these numbers of items, one after another.
pub(super) fn repeat(counts: RangeInclusive<usize>, item: Texts) -> Texts {
    lists(counts, item, "")
}

/// A line of these words.
pub(super) fn line<const N: usize>(words: [Texts; N]) -> Texts {
    sequence([product(&words, " "), any(["\n"])])
}

/// A line of any of these numbers of words.
pub(super) fn line_of(counts: RangeInclusive<usize>, word: Texts) -> Texts {
    line([lists(counts, word, " ")])
}

fn lists(counts: RangeInclusive<usize>, item: Texts, separator: &str) -> Texts {
    let of_count = |count| product(&vec![item.clone(); count], separator);
    counts.flat_map(of_count).collect()
}

/// Every way to choose one text from each part.
fn product(parts: &[Texts], separator: &str) -> Texts {
    match parts {
        [] => vec![String::new()],
        [only] => only.clone(),
        [first, rest @ ..] => {
            let tails = product(rest, separator);
            let mut texts = Vec::new();
            for head in first {
                for tail in &tails {
                    texts.push(format!("{head}{separator}{tail}"));
                }
            }
            texts
        }
    }
}
