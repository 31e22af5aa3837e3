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
    /// A `*` begins or ends inside a word, as that of `P*` does in `Projeto`.
    InsideWord,
    /// Only what comes after a colon, or only with the kind or the decoration.
    Elsewhere,
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    text: String,
    /// What is around each `*`.
    parts: Vec<Part>,
}

#[derive(Clone, Debug)]
struct Part {
    key: String,
    /// Whether a space or a sign sets it apart from the `*` before it, and from the one after it.
    is_apart: [bool; 2],
}

/// Where a `*` may begin and end.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edges {
    BetweenWords,
    /// Inside a word too, unless the pattern has a space there.
    Anywhere,
}

impl Pattern {
    pub(crate) fn new(name: &str) -> Self {
        let is_separator = |character: char| !character.is_alphanumeric();
        let part = |text: &str| Part {
            key: Words::new(text).key().to_owned(),
            is_apart: [text.starts_with(is_separator), text.ends_with(is_separator)],
        };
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
        self.parts[0].key == key
    }

    pub(crate) fn fit(&self, title: &Title) -> Option<Fit> {
        if title.text.is_empty() {
            None
        } else if self.is_wild() {
            self.wild_fit(title)
        } else {
            self.plain_fit(title)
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

    fn plain_fit(&self, title: &Title) -> Option<Fit> {
        let is_it = |words: &Words| !words.key().is_empty() && words.key() == self.parts[0].key;
        if title.text == self.text {
            Some(Fit::Exact)
        } else if is_it(&title.words) {
            Some(Fit::Title)
        } else if is_it(title.with_kind.as_ref().unwrap_or(&title.name_words)) {
            Some(Fit::Name)
        } else if is_it(&title.name_words) {
            Some(Fit::NameWithoutKind)
        } else {
            is_it(&title.short_name()?).then_some(Fit::Elsewhere)
        }
    }

    fn wild_fit(&self, title: &Title) -> Option<Fit> {
        // A pattern that spells out a kind or a decoration asks for it.
        let mut asked_for = vec![&title.name_words];
        if self.text.contains(':') {
            asked_for.extend(&title.with_kind);
        }
        if self.text.contains(['(', '[']) {
            asked_for.push(&title.words);
        }
        let fits = |edges: Edges| asked_for.iter().any(|words| self.matches(words, edges));
        if fits(Edges::BetweenWords) {
            return Some(Fit::Name);
        }
        if fits(Edges::Anywhere) {
            return Some(Fit::InsideWord);
        }
        let short_name = title.short_name();
        let mut others = short_name.iter().chain(&title.with_kind);
        let fits = |words: &Words| self.matches(words, Edges::Anywhere);
        (others.any(fits) || fits(&title.words)).then_some(Fit::Elsewhere)
    }

    fn matches(&self, words: &Words, edges: Edges) -> bool {
        let key = words.key();
        let last = self.parts.len() - 1;
        let mut from = 0;
        for (position, part) in self.parts.iter().enumerate() {
            let fits_at = |&start: &usize| {
                let end = start + part.key.len();
                let may_be_cut = |offset: usize, is_apart: bool| {
                    words.breaks_at(offset) || (edges == Edges::Anywhere && !is_apart)
                };
                key.get(start..end) == Some(&part.key)
                    && (position > 0 || start == 0)
                    && (position < last || end == key.len())
                    && may_be_cut(start, part.is_apart[0])
                    && may_be_cut(end, part.is_apart[1])
            };
            match (from..=key.len()).find(fits_at) {
                Some(start) => from = start + part.key.len(),
                None => return false,
            }
        }
        true
    }
}
