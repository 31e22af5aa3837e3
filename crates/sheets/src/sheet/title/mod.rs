//! A column's title, parsed into its parts, and how a name finds it.
//!
//! ```text
//! Assignment: HW1 (Real)          kind, name, display
//! HW1 [Total Pts: 20 Score] |481  name, maximum, display, the export's own number
//! ```

mod decoration;
mod pattern;
mod series;
mod words;

pub(super) use decoration::{Decoration, Display};
pub(crate) use pattern::{Fit, Pattern};
use series::Numbered;
pub(crate) use series::unlike_ones;
pub(crate) use words::{Phrases, Words};

use super::platform::Platform;
use support::number::Number;

#[derive(Clone, Debug, Default)]
pub struct Title {
    /// This is all of the title.
    pub text: String,
    pub words: Words,
    /// The name has no kind and no decoration.
    pub name: String,
    pub name_words: Words,
    /// This is set if the name has a number.
    pub numbered: Option<Numbered>,
    /// These are the kind and the name, if there is a kind.
    with_kind: Option<Words>,
    pub(super) decoration: Decoration,
    /// Whether it has the form that the sheet's platform gives to graded work.
    pub(super) is_platforms: bool,
}

impl Title {
    pub(super) fn new(text: &str, platform: Option<&Platform>) -> Self {
        let text = &text.split_whitespace().collect::<Vec<_>>().join(" ");
        let parts = platform.and_then(|platform| platform.item.captures(text));
        let part = |group: &str| Some(parts.as_ref()?.name(group)?.as_str());
        let mut decoration = Decoration::default();
        if let Some(parts) = &parts {
            decoration.note(parts);
        }
        let name = decoration.take_endings(part("name").unwrap_or(text));
        let name_words = Words::new(name);
        Self {
            text: text.clone(),
            words: Words::new(text),
            name: name.to_owned(),
            numbered: Numbered::of(&Vec::from_iter(name_words.each())),
            name_words,
            with_kind: part("kind").map(|kind| Words::new(&format!("{kind} {name}"))),
            decoration,
            is_platforms: parts.is_some(),
        }
    }

    /// The columns of one item have the same key, in one sheet or in several.
    pub fn key(&self) -> &str {
        self.with_kind.as_ref().unwrap_or(&self.name_words).key()
    }

    /// The title of a column under a heading that spans several, which is its kind.
    pub(super) fn under(heading: &Self, subtitle: &str) -> Self {
        let own = Self::new(subtitle, None);
        let text = format!("{} {subtitle}", heading.text);
        Self {
            words: Words::new(&text),
            with_kind: Some(Words::new(&format!("{} {}", heading.name, own.name))),
            text,
            ..own
        }
    }

    /// This title, with a second line that only says more about it.
    pub(super) fn with_subtitle(&self, subtitle: &str) -> Self {
        let text = format!("{} {subtitle}", self.text);
        let decorated = Self::new(&text, None);
        if decorated.name == self.name {
            return decorated;
        }
        Self {
            words: decorated.words,
            text,
            ..self.clone()
        }
    }

    /// Whether it is one of `phrases`, decoration and all.
    pub fn is(&self, phrases: Phrases) -> bool {
        phrases.has(self.words.key())
    }

    /// The number that it ends in, if that may be its maximum and may be something else.
    pub(crate) fn bare_number(&self) -> Option<&Number> {
        self.decoration.bare_number.as_ref()
    }

    pub(super) fn has_kind(&self) -> bool {
        self.with_kind.is_some()
    }

    /// Whether it ends in a word in brackets, as Moodle's titles do.
    pub(super) fn has_display_word(&self) -> bool {
        let last = self.text.rsplit('(').next().unwrap_or_default();
        self.is_platforms && last.ends_with(')') && !last.contains(char::is_numeric)
    }

    /// A part of the name that may stand for it: what follows a colon, as in `Draft: Essay`, or
    /// what comes before brackets with a number, as in `Klausur (20 P.)`.
    fn short_name(&self) -> Option<Words> {
        let short = match self.name.rsplit_once('(') {
            Some((before, inside)) if inside.contains(char::is_numeric) => before,
            _ => self.name.split_once(':')?.1,
        };
        Some(Words::new(short))
    }
}
