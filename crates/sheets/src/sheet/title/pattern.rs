//! How well a name that the teacher wrote, in which `*` stands for any text, fits a title.

use super::Title;
use super::words::Words;

/// The best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    /// Character for character.
    Exact,
    /// The words of the whole title.
    Title,
    /// The words of the name, with no decoration.
    Name,
    /// The words of the name, with no kind either.
    NameWithoutKind,
    /// Only a part of the name, or only with the kind or the decoration.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    text: String,
    /// These are the keys of what is around each `*`, and whether a word must end after each.
    parts: Vec<(String, bool)>,
}

impl Pattern {
    pub(crate) fn new(name: &str) -> Self {
        let is_separator = |character: char| !character.is_alphanumeric();
        let key = |text: &str| Words::new(text).key().to_owned();
        let part = |text: &str| (key(text), text.ends_with(is_separator));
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

    pub(crate) fn fit(&self, title: &Title) -> Option<Fit> {
        // A `*` takes a kind or a decoration only if the pattern spells one out.
        let if_asked = |signs: &[char], fit| match self.is_wild() {
            false => fit,
            true if self.text.contains(signs) => Fit::Name,
            true => Fit::Elsewhere,
        };
        let by_name = match title.has_kind() && !self.is_wild() {
            true => Fit::NameWithoutKind,
            false => Fit::Name,
        };
        let short_name = title.short_name();
        let forms = [
            (Some(&title.words), if_asked(&['(', '['], Fit::Title)),
            (title.with_kind.as_ref(), if_asked(&[':'], Fit::Name)),
            (Some(&title.name_words), by_name),
            (short_name.as_ref(), Fit::Elsewhere),
        ];
        let fit = |(words, fit): (Option<_>, _)| self.matches(words?).then_some(fit);
        match &*title.text {
            "" => None,
            text if text == self.text && !self.is_wild() => Some(Fit::Exact),
            _ => forms.into_iter().filter_map(fit).min(),
        }
    }

    /// Those of `candidates` whose titles fit best.
    pub(crate) fn best<'t, T>(
        &self,
        candidates: impl IntoIterator<Item = (T, &'t Title)>,
    ) -> Option<(Fit, Vec<T>)> {
        let fits = candidates.into_iter();
        let fits = fits.filter_map(|(candidate, title)| Some((self.fit(title)?, candidate)));
        let fits: Vec<(Fit, T)> = fits.collect();
        let best = fits.iter().map(|(fit, _)| *fit).min()?;
        let fits = fits.into_iter().filter(|(fit, _)| *fit == best);
        Some((best, fits.map(|(_, candidate)| candidate).collect()))
    }

    /// A number is never cut, so `HW1*` does not fit `HW10`.
    fn matches(&self, words: &Words) -> bool {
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
