//! What an export or a teacher puts after an item's name: its maximum, and how it is displayed.

use super::words::{Phrases, Words};
use crate::support::number::Number;

/// Words that say that the number beside them is a maximum.
const MAXIMUM_WORDS: Phrases = Phrases(
    "pts, pt, points, point, pontos, ponto, marks, max, maximum, maximo, maxima, valor, vale, \
     valendo, out, maxpoints",
);
const POINTS_WORDS: Phrases = Phrases("pts, points, pontos, marks");
const PERCENTAGE_WORDS: Phrases = Phrases("percentage, percent, porcentagem, percentual");
const LETTER_WORDS: Phrases = Phrases("letter, letra");
const WEIGHT_WORDS: Phrases = Phrases("weight, peso");
/// Blackboard gives a column that it works out by itself a maximum of `up to 50`.
const CALCULATED_WORDS: Phrases = Phrases("up, ate");
const OTHER_WORDS: Phrases =
    Phrases("real, total, score, pontuacao, nota, numeric, text, texto, of, to, de, a");

const MONTHS: Phrases = Phrases(
    "jan, feb, fev, mar, apr, abr, may, mai, jun, jul, aug, ago, sep, sept, set, oct, out, nov, \
     dec, dez, january, february, march, april, june, july, august, september, october, november, \
     december, janeiro, fevereiro, marco, abril, maio, junho, julho, agosto, setembro, outubro, \
     novembro, dezembro",
);

/// What Brightspace calls each way to display an item.
const BRIGHTSPACE_DISPLAYS: [(&str, Display); 4] = [
    ("Points Grade", Display::Points),
    ("Weighted Grade", Display::Weighted),
    ("Scheme Symbol", Display::Letter),
    ("Text Grade", Display::Letter),
];

#[derive(Clone, Debug, Default)]
pub(crate) struct Decoration {
    pub maximum: Option<Number>,
    /// A number with no word beside it. It may be the maximum, or an id, a year or a weight.
    pub bare_number: Option<Number>,
    /// Whether such a number of another title has turned out to be no maximum.
    pub is_bare_number_in_doubt: bool,
    /// Set if the title says.
    pub display: Option<Display>,
    pub is_calculated: bool,
}

/// The most useful first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Display {
    Points,
    Percentage,
    /// Points times the item's weight.
    Weighted,
    Letter,
}

impl Decoration {
    /// `title` without its decoration, and what that says.
    pub(super) fn split_off(title: &str) -> (&str, Self) {
        let mut decoration = Self::default();
        let mut rest = title.trim();
        // No export has more, and a long title must not take long.
        for _ in 0..4 {
            match decoration.take_last(rest) {
                Some(before) => rest = before.trim_end_matches([' ', '-', ',']),
                None => break,
            }
        }
        (rest, decoration)
    }

    /// Notes the last decoration of `title`, and gives what comes before it.
    fn take_last<'t>(&mut self, title: &'t str) -> Option<&'t str> {
        let opening = match title.chars().next_back()? {
            '>' => return self.take_brightspace(title),
            '%' if !title.trim_end_matches(['%', ' ']).is_empty() => return self.take_sign(title),
            ')' => '(',
            ']' => '[',
            _ => return self.take_unbracketed(title),
        };
        let (before, inside) = title[..title.len() - 1].rsplit_once(opening)?;
        let has_name = before.contains(char::is_alphanumeric);
        (has_name && self.take_note(inside)).then_some(before)
    }

    /// `HW1 %`, but not the weight in `HW1 30%`.
    fn take_sign<'t>(&mut self, title: &'t str) -> Option<&'t str> {
        let before = title.strip_suffix(" %")?;
        self.display = Some(Display::Percentage);
        Some(before)
    }

    /// `HW1 Points Grade <Numeric MaxPoints:10 Weight:25>`
    fn take_brightspace<'t>(&mut self, title: &'t str) -> Option<&'t str> {
        let (before, inside) = title.strip_suffix('>')?.rsplit_once(" <")?;
        if let Some((_, after)) = inside.split_once("MaxPoints:") {
            self.maximum = after.split(' ').next().and_then(number);
        }
        for (ending, display) in BRIGHTSPACE_DISPLAYS {
            if let Some(name) = before.strip_suffix(ending) {
                self.display = Some(display);
                return Some(name);
            }
        }
        self.maximum.is_some().then_some(before)
    }

    /// `HW1 |48101`, `HW1 /20`, `HW1 - 20 points`, `HW1 20pts` or `HW1 out of 20`.
    fn take_unbracketed<'t>(&mut self, title: &'t str) -> Option<&'t str> {
        if let Some((before, id)) = title.rsplit_once('|')
            && id.parse::<u64>().is_ok()
            && before.trim_end().ends_with(']')
        {
            return Some(before);
        }
        for separator in ["/", " out of "] {
            if let Some((before, after)) = title.rsplit_once(separator)
                && let Some(maximum) = number(after.trim())
                && before.contains(char::is_alphabetic)
            {
                let last_word = before.rsplit(' ').next().unwrap_or_default();
                match number(last_word) {
                    // A date, or the `2026/1` of a term.
                    Some(_) if separator == "/" => return None,
                    None if MONTHS.has(Words::new(last_word).key()) => return None,
                    None if separator == "/" && before.ends_with(char::is_numeric) => {
                        self.bare_number = Some(maximum);
                    }
                    _ if maximum > Number::int(1000) => return None,
                    _ => self.maximum = Some(maximum),
                }
                return Some(before);
            }
        }
        let (before, unit) = title.rsplit_once(' ')?;
        let glued_unit = unit.trim_start_matches(|next: char| !next.is_alphabetic());
        if glued_unit != unit && POINTS_WORDS.has(&glued_unit.to_lowercase()) {
            self.maximum = Some(number(unit.strip_suffix(glued_unit)?)?);
            return Some(before);
        }
        let (name, amount) = before.rsplit_once(' ')?;
        // In `Lista 1 pontos`, the number is part of the name.
        let is_apart = name.ends_with(['-', ',']) || name.ends_with(char::is_numeric);
        if !is_apart || !POINTS_WORDS.has(&unit.to_lowercase()) {
            return None;
        }
        self.maximum = Some(number(amount)?);
        Some(name)
    }

    /// Notes what is in brackets, unless some word of it may be part of the name.
    fn take_note(&mut self, inside: &str) -> bool {
        let words = Words::new(inside);
        let says = |phrases: Phrases| words.each().any(|word| phrases.has(word));
        let known = [
            MAXIMUM_WORDS,
            PERCENTAGE_WORDS,
            LETTER_WORDS,
            WEIGHT_WORDS,
            CALCULATED_WORDS,
            OTHER_WORDS,
        ];
        let is_known = |word: &str| {
            word.starts_with(char::is_numeric) || known.iter().any(|phrases| phrases.has(word))
        };
        if !words.each().all(is_known) || words.key() == "a" {
            return false;
        }
        let numbers: Vec<Number> = inside
            .split(|character: char| !character.is_ascii_digit() && !".,".contains(character))
            .filter_map(|figure| number(figure.trim_matches(['.', ','])))
            .collect();
        let has_sign = inside.contains('%');
        match numbers.as_slice() {
            _ if says(WEIGHT_WORDS) => {}
            [_] if has_sign => {}
            [maximum] if says(MAXIMUM_WORDS) || inside.trim().starts_with('/') => {
                self.maximum = Some(maximum.clone());
            }
            [least, maximum] if *least == Number::ZERO && !inside.contains('/') => {
                self.maximum = Some(maximum.clone());
            }
            [bare] => self.bare_number = Some(bare.clone()),
            _ => {}
        }
        if says(PERCENTAGE_WORDS) || (has_sign && numbers.is_empty()) {
            self.display = Some(Display::Percentage);
        } else if says(LETTER_WORDS) {
            self.display = Some(Display::Letter);
        } else if words.key() == "real" {
            self.display = Some(Display::Points);
        }
        self.is_calculated |= says(CALCULATED_WORDS) && says(Phrases("total"));
        true
    }
}

/// `20`, `2.5`, `2,5` or, with three digits after a comma, a thousand as in `1,000`.
fn number(text: &str) -> Option<Number> {
    let is_plain = |byte: u8| byte.is_ascii_digit() || b".,".contains(&byte);
    if text.len() > 12 || !text.bytes().all(is_plain) {
        return None;
    }
    match text.split_once(',') {
        Some((thousands, units)) if units.len() == 3 => {
            Number::parse(&format!("{thousands}{units}"))
        }
        _ => Number::parse(&text.replace(',', ".")),
    }
}
