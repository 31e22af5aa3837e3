//! Whether the titles that a `*` finds are alike, as `HW1` and `HW2` are and `HW1 Late` is not.

use std::collections::HashMap;

use super::{Pattern, Title};

/// A numbered name in its parts: `Lab 2b (loops)` is `lab`, `2.b` and `loops`.
#[derive(Clone, Debug)]
pub struct Numbered {
    pub stem: String,
    number: String,
    /// The letters after the number leave out any digits.
    tail: String,
}

impl Numbered {
    /// The number is the first run of figures with any single letter, or else a last word such as
    /// the `B` of `Lab B` or the `II` of `Prova II`.
    pub(super) fn of(words: &[&str]) -> Option<Self> {
        let is_figure = |word: &str| word.starts_with(char::is_numeric);
        let is_roman =
            |word: &str| word.len() < 5 && word.bytes().all(|sign| b"ivx".contains(&sign));
        let last = words.len().checked_sub(1)?;
        let is_lettered = last > 0 && (words[last].len() == 1 || is_roman(words[last]));
        let start = words.iter().position(|word| is_figure(word));
        let start = start.or(is_lettered.then_some(last))?;
        let figures = words[start..].iter().take_while(|word| is_figure(word));
        let mut end = start + figures.count();
        if end == last && is_lettered {
            end += 1;
        }
        let tail = words[end..].iter().copied().filter(|word| !is_figure(word));
        Some(Self {
            stem: words[..start].concat(),
            number: words[start..end].join("."),
            tail: tail.collect(),
        })
    }
}

/// For each of the `titles` that `pattern` has found, why it is unlike the others, if it is.
pub(crate) fn unlike_ones(pattern: &Pattern, titles: &[&Title]) -> Vec<Option<&'static str>> {
    let all: Vec<&Numbered> = titles.iter().flat_map(|title| &title.numbered).collect();
    let names = tally(titles.iter().map(|title| title.name_words.key()));
    let stems = tally(all.iter().map(|name| &*name.stem));
    let numbers = tally(all.iter().map(|name| (&*name.stem, &*name.number)));
    let tails = tally(all.iter().map(|name| (&*name.stem, &*name.tail)));
    // By stem, the tail that no other may differ from: none at all, or one that most have.
    let mut usual_tails = HashMap::new();
    for (&(stem, tail), &count) in &tails {
        let is_shared = count > 1 && 2 * count > stems[stem] && !tails.contains_key(&(stem, ""));
        if tail.is_empty() || is_shared {
            usual_tails.insert(stem, tail);
        }
    }
    let is_series = |&count: &usize| count > 1 || !pattern.takes_anything();
    let has_series = stems.values().any(is_series);

    let doubt = |title: &&Title| {
        let words = &title.name_words;
        let extends_another = words.beginnings().chain(words.endings()).any(|key| {
            let is_series = stems.contains_key(key) && title.numbered.is_some();
            names.contains_key(key) && !is_series
        });
        if names[words.key()] > 1 && title.text != title.name {
            return Some("another column has the same name");
        }
        if extends_another && (title.numbered.is_some() || !has_series) {
            return Some("its title only adds to another's");
        }
        let Some(name) = &title.numbered else {
            return has_series.then_some("it has no number, and others have");
        };
        let usual_tail = usual_tails.get(&*name.stem);
        let shares_number = numbers[&(&*name.stem, &*name.number)] > 1;
        if stems.len() > 1 && !pattern.takes_anything() && !pattern.spells(&name.stem) {
            Some("the titles begin with different words")
        } else if usual_tail.is_some_and(|&usual| usual != name.tail) {
            Some("its title ends unlike the others")
        } else if shares_number && usual_tail.is_none() {
            Some("another title has the same number")
        } else {
            None
        }
    };
    titles.iter().map(doubt).collect()
}

fn tally<T: std::hash::Hash + Eq>(things: impl Iterator<Item = T>) -> HashMap<T, usize> {
    let mut counts = HashMap::new();
    for thing in things {
        *counts.entry(thing).or_default() += 1;
    }
    counts
}
