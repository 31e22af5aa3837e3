//! What comes after an item's name in a title: its maximum, and how it is displayed.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use support::number::Number;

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
pub(crate) struct Decoration {
    pub maximum: Option<Number>,
    /// A number with no word beside it may be the maximum, or a weight, a year or a count.
    pub bare_number: Option<Number>,
    pub display: Display,
}

/// How a column shows its item, the most useful first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Display {
    #[default]
    Points,
    Percentage,
    /// It shows letters, feedback or weighted points.
    Other,
}

impl Decoration {
    /// Notes the endings of `title`, and gives what comes before them.
    pub(super) fn take_endings<'t>(&mut self, mut title: &'t str) -> &'t str {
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
    pub(super) fn note(&mut self, found: &Captures<'_>) {
        let figure = |group: &str| number(found.name(group)?.as_str());
        self.maximum = self.maximum.take().or(figure("max"));
        self.bare_number = figure("bare").or(self.bare_number.take());
        if found.name("percent").is_some() {
            self.display = Display::Percentage;
        } else if found.name("other").is_some() {
            self.display = Display::Other;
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
