//! Finding columns by a name that the teacher wrote, in which `*` stands for any text.
//!
//! The titles that a `*` finds must also be alike, as `HW1` and `HW2` are and `HW1 Late` is not.

use std::collections::HashMap;

use super::title::{FoldedWords, Title, words_key};

/// How well a name fits a title, the best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TitleFit {
    /// The name is the title, character for character.
    Exact,
    /// The name has the words of the whole title.
    Title,
    /// The name has the words of the title less its decoration.
    Name,
    /// The name has the words of the title less its decoration and its kind.
    NameWithoutKind,
    /// The name fits only a part of the title, or only with its kind or its decoration.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub(crate) struct TitlePattern {
    text: String,
    /// The keys of the text around each `*`, and whether a word must end after each.
    parts: Vec<(String, bool)>,
}

impl TitlePattern {
    pub(crate) fn new(name: &str) -> Self {
        let is_separator = |character: char| !character.is_alphanumeric();
        let part = |text: &str| (words_key(text), text.ends_with(is_separator));
        Self {
            text: name.to_owned(),
            parts: name.split('*').map(part).collect(),
        }
    }

    pub(crate) fn is_wild(&self) -> bool {
        self.parts.len() > 1
    }

    /// Whether it leaves the whole name to `*`, as `*` and `Quiz: *` do.
    pub(crate) fn takes_anything(&self) -> bool {
        let name = self.text.rsplit(':').next().unwrap_or_default();
        let name = name.split(['(', '[']).next().unwrap_or_default();
        !name.contains(char::is_alphanumeric)
    }

    /// Whether it spells out these folded words, before its first `*`.
    pub(super) fn spells(&self, key: &str) -> bool {
        self.parts[0].0 == key
    }

    pub(crate) fn fit(&self, title: &Title) -> Option<TitleFit> {
        // A `*` takes a kind or a decoration only if the pattern spells one out.
        let if_asked = |signs: &[char], fit| match self.is_wild() {
            false => fit,
            true if self.text.contains(signs) => TitleFit::Name,
            true => TitleFit::Elsewhere,
        };
        let by_name = match title.has_kind() && !self.is_wild() {
            true => TitleFit::NameWithoutKind,
            false => TitleFit::Name,
        };
        let short_name = title.short_name();
        let forms = [
            (Some(&title.words), if_asked(&['(', '['], TitleFit::Title)),
            (title.with_kind.as_ref(), if_asked(&[':'], TitleFit::Name)),
            (Some(&title.name_words), by_name),
            (short_name.as_ref(), TitleFit::Elsewhere),
        ];
        let fit = |(words, fit): (Option<_>, _)| self.matches(words?).then_some(fit);
        match &*title.text {
            "" => None,
            text if text == self.text && !self.is_wild() => Some(TitleFit::Exact),
            _ => forms.into_iter().filter_map(fit).min(),
        }
    }

    /// Those of `candidates` whose titles fit best.
    pub(crate) fn best<'t, T>(
        &self,
        candidates: impl IntoIterator<Item = (T, &'t Title)>,
    ) -> Option<(TitleFit, Vec<T>)> {
        let fits = candidates.into_iter();
        let fits = fits.filter_map(|(candidate, title)| Some((self.fit(title)?, candidate)));
        let fits: Vec<(TitleFit, T)> = fits.collect();
        let best = fits.iter().map(|(fit, _)| *fit).min()?;
        let fits = fits.into_iter().filter(|(fit, _)| *fit == best);
        Some((best, fits.map(|(_, candidate)| candidate).collect()))
    }

    /// Whether the pattern matches all of `words`. A number is never cut, so `HW1*` does not fit
    /// `HW10`.
    fn matches(&self, words: &FoldedWords) -> bool {
        let key = words.key();
        let mut from = 0;
        for (position, (part, ends_word)) in self.parts.iter().enumerate() {
            let fits_at = |&start: &usize| {
                let end = start + part.len();
                key.get(start..end) == Some(part)
                    && (position > 0 || start == 0)
                    && (position < self.parts.len() - 1 || end == key.len())
                    && (words.breaks_at(end) || !ends_word && !part.ends_with(char::is_numeric))
            };
            match (from..=key.len()).find(fits_at) {
                Some(start) => from = start + part.len(),
                None => return false,
            }
        }
        self.is_wild() || !key.is_empty()
    }
}

/// A numbered name in its parts: `Lab 2b (loops)` is `lab`, `2.b` and `loops`.
#[derive(Clone, Debug)]
pub struct NumberedName {
    pub stem: String,
    number: String,
    /// The letters after the number, less any digits.
    tail: String,
}

impl NumberedName {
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

/// Says of each of the `titles` that `pattern` has found why it is unlike the others, if it is.
pub(crate) fn unlike_ones(pattern: &TitlePattern, titles: &[&Title]) -> Vec<Option<&'static str>> {
    let all: Vec<&NumberedName> = titles.iter().flat_map(|title| &title.numbered).collect();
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
