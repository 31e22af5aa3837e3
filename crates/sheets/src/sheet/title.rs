//! A column's title, parsed into its parts.
//!
//! ```text
//! Assignment: HW1 (Real)          kind, name, display
//! HW1 [Total Pts: 20 Score] |481  name, maximum, display, the export's own number
//! ```
//!
//! A title is compared by its words, so that case, accents, spacing and punctuation don't matter.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use support::number::Number;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::header::PlatformProfile;
use super::pattern::NumberedName;

#[derive(Clone, Debug, Default)]
pub struct Title {
    /// The whole title.
    pub text: String,
    pub words: FoldedWords,
    /// The title less its kind and its decoration.
    pub name: String,
    pub name_words: FoldedWords,
    /// The parts of the name, if it has a number.
    pub numbered: Option<NumberedName>,
    /// The words of the kind and the name, if there is a kind.
    pub(super) with_kind: Option<FoldedWords>,
    pub(super) decoration: TitleDecoration,
    /// Whether it has the form that the sheet's platform gives to graded work.
    pub(super) is_platforms: bool,
}

impl Title {
    pub(super) fn new(text: &str, platform: Option<&PlatformProfile>) -> Self {
        let text = &text.split_whitespace().collect::<Vec<_>>().join(" ");
        let parts = platform.and_then(|platform| platform.item.captures(text));
        let part = |group: &str| Some(parts.as_ref()?.name(group)?.as_str());
        let mut decoration = TitleDecoration::default();
        if let Some(parts) = &parts {
            decoration.note(parts);
        }
        let name = decoration.take_endings(part("name").unwrap_or(text));
        let name_words = FoldedWords::new(name);
        Self {
            text: text.clone(),
            words: FoldedWords::new(text),
            name: name.to_owned(),
            numbered: NumberedName::of(&Vec::from_iter(name_words.each())),
            name_words,
            with_kind: part("kind").map(|kind| FoldedWords::new(&format!("{kind} {name}"))),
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
            words: FoldedWords::new(&text),
            with_kind: Some(FoldedWords::new(&format!("{} {}", heading.name, own.name))),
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
    pub(super) fn short_name(&self) -> Option<FoldedWords> {
        let short = match self.name.rsplit_once('(') {
            Some((before, inside)) if inside.contains(char::is_numeric) => before,
            _ => self.name.split_once(':')?.1,
        };
        Some(FoldedWords::new(short))
    }
}

/// What a teacher may write at the end of a title. The first that matches counts. A `max` is surely
/// the maximum, and a `bare` number only may be.
const ENDINGS: [&str; 14] = [
    r"[(\[](?:max\w*|máx\w*|out of|valor|vale|valendo|/|0 ?(?:-|–|a|to|até|\.\.))[.:]? ?(?<max>N) ?(?:POINTS)?[)\]]",
    r"[(\[](?<max>N) ?(?:POINTS|max)\.?[)\]]",
    r"[(\[](?<bare>N)[)\]]",
    r"[(\[](?:(?:peso|weight):? ?N ?%?|N ?%)[)\]]",
    r"[(\[](?<percent>%|percent\w*|porcent\w*)[)\]]",
    r" (?<percent>%)",
    r"(?:[-,] | )(?<max>N)(?:POINTS)",
    r"(?:[-,] |(?<kept>\d) )(?<max>N) (?:POINTS)",
    r"(?<kept>\pL)(?: /| out of )(?<max>N)",
    r"(?<kept>\pL\d+) /(?<max>N)",
    r"(?: /|(?<kept>\pL\d+) out of )(?<max>\d+0)",
    r" ?/ ?(?<max>\d+[.,]00?)",
    // `Week 1 / 12` may well be the first of twelve.
    r"(?<kept> \d+) / N",
    r"(?:(?<kept>\pL\d*)/|(?: / ?| out of ))(?<bare>N)",
];
const NUMBER: &str = r"[0-9]{1,4}(?:[.,][0-9]{1,3})?";
const POINTS: &str = "pts?|points?|pontos?|puntos?|punkte?|punti|marks|点";

static REGEXES: LazyLock<[Regex; ENDINGS.len()]> = LazyLock::new(|| {
    ENDINGS.map(|ending| {
        let ending = ending.replace("POINTS", POINTS).replace('N', NUMBER);
        Regex::new(&format!("(?i){ending}$")).expect("the endings are valid")
    })
});

#[derive(Clone, Debug, Default)]
pub(crate) struct TitleDecoration {
    pub maximum: Option<Number>,
    /// A number with no word beside it may be the maximum, or a weight, a year or a count.
    pub bare_number: Option<Number>,
    pub display: ScoreDisplay,
}

/// How a column shows its item, the most useful first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ScoreDisplay {
    #[default]
    Points,
    Percentage,
    /// It shows letters, feedback or weighted points.
    Other,
}

impl TitleDecoration {
    /// Notes the endings of `title`, and gives what comes before them.
    fn take_endings<'t>(&mut self, mut title: &'t str) -> &'t str {
        // No title has more, and a long one must not take long.
        const MOST_ENDINGS: usize = 3;
        for _ in 0..MOST_ENDINGS {
            // Most titles have none, and then no expression needs compiling.
            if !title.contains(['(', '[', '/', ' ']) {
                break;
            }
            let Some(found) = REGEXES.iter().find_map(|regex| regex.captures(title)) else {
                break;
            };
            let start = found.get_match().start();
            let before = &title[..found.name("kept").map_or(start, |kept| kept.end())];
            if !before.contains(char::is_alphabetic) {
                break;
            }
            self.note(&found);
            title = before.trim_end_matches([' ', '-', ',']);
        }
        title
    }

    /// Notes what the groups of an ending, or of a platform's title, have found.
    fn note(&mut self, found: &Captures<'_>) {
        let figure = |group: &str| number(found.name(group)?.as_str());
        self.maximum = self.maximum.take().or(figure("max"));
        self.bare_number = figure("bare").or(self.bare_number.take());
        if found.name("percent").is_some() {
            self.display = ScoreDisplay::Percentage;
        } else if found.name("other").is_some() {
            self.display = ScoreDisplay::Other;
        }
    }
}

/// Reads `20`, `2.5`, `2,5` or, with three digits after a comma, a thousand as in `1,000`.
fn number(text: &str) -> Option<Number> {
    match text.split_once(',') {
        Some((_, units)) if units.len() == 3 => Number::parse(&text.replace(',', "")),
        _ => Number::parse(&text.replace(',', ".")),
    }
}

/// The words of a text, with no case or accents. Letters and digits are words apart, so `EP1` has
/// two.
#[derive(Clone, Debug, Default)]
pub struct FoldedWords {
    /// The words run together. Two numbers have a `.` between them, so that `1.2` is not `12`.
    key: String,
    /// Where each word begins and ends in `key`.
    spans: Vec<(usize, usize)>,
}

impl FoldedWords {
    pub fn new(text: &str) -> Self {
        // Every row's label is folded, and most have no accent to take off.
        if text.is_ascii() {
            return Self::of_unaccented(text.chars());
        }
        Self::of_unaccented(text.nfkd().filter(|&next| !is_combining_mark(next)))
    }

    fn of_unaccented(characters: impl Iterator<Item = char>) -> Self {
        let mut words = Self::default();
        let mut is_in_word = false;
        for character in characters {
            if !character.is_alphanumeric() {
                is_in_word = false;
                continue;
            }
            let follows_digit = words.key.ends_with(char::is_numeric);
            if !is_in_word || follows_digit != character.is_numeric() {
                if follows_digit && character.is_numeric() {
                    words.key.push('.');
                }
                words.spans.push((words.key.len(), 0));
            }
            words.key.extend(character.to_lowercase());
            words.spans.last_mut().expect("a word has begun").1 = words.key.len();
            is_in_word = true;
        }
        words
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn each(&self) -> impl DoubleEndedIterator<Item = &str> + Clone {
        self.spans.iter().map(|&(start, end)| &self.key[start..end])
    }

    /// The key of the first word, of the first two, and so on, short of them all.
    pub fn beginnings(&self) -> impl Iterator<Item = &str> {
        let all_but_last = self.spans.iter().rev().skip(1);
        all_but_last.map(|&(_, end)| &self.key[..end])
    }

    /// The key of all but the first word, of all but the first two, and so on.
    pub(crate) fn endings(&self) -> impl Iterator<Item = &str> {
        let all_but_first = self.spans.iter().skip(1);
        all_but_first.map(|&(start, _)| &self.key[start..])
    }

    /// Whether a word begins or ends at this offset of the key.
    pub(super) fn breaks_at(&self, offset: usize) -> bool {
        let next = self.spans.partition_point(|&(_, end)| end < offset);
        let span = self.spans.get(next);
        span.is_none_or(|&(start, end)| offset == start || offset == end)
    }

    pub fn has_number(&self) -> bool {
        self.key.contains(char::is_numeric)
    }
}

/// The key of the words of `text`.
pub(super) fn words_key(text: &str) -> String {
    FoldedWords::new(text).key
}

/// Folded phrases with commas between them. They are matched by whole words.
#[derive(Clone, Copy)]
pub struct Phrases(pub &'static str);

impl Phrases {
    /// The position of the phrase that has this key.
    pub fn rank(self, key: &str) -> Option<usize> {
        let is_it = |phrase: &str| phrase.bytes().filter(|&byte| byte != b' ').eq(key.bytes());
        self.0.split(',').position(is_it)
    }

    pub fn has(self, key: &str) -> bool {
        self.rank(key).is_some()
    }
}
