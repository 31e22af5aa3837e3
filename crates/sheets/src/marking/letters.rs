//! The letters that a student marked, or that a key accepts, and how a cell writes them.

/// The letters of a question's five boxes.
pub(super) const BOXES: [u8; 5] = *b"ABCDE";

/// A set of the letters A to Z.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Letters(u32);

impl Letters {
    pub(super) const NONE: Self = Self(0);
    /// The question was marked, but there is no telling how.
    const VOID: Self = Self(u32::MAX);

    /// Bit 0 is A, bit 1 is B, and so on.
    pub(super) fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    pub(super) fn of(letter: u8) -> Self {
        Self(1 << (letter.to_ascii_uppercase() - b'A'))
    }

    pub(super) fn add(&mut self, letter: u8) {
        self.0 |= Self::of(letter).0;
    }

    pub(super) fn count(self) -> u32 {
        self.0.count_ones()
    }

    pub(super) fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The letter, if there is exactly one.
    pub(super) fn only(self) -> Option<char> {
        (self.count() == 1).then(|| char::from(b'A' + self.0.ilog2() as u8))
    }

    pub fn each(self) -> impl Iterator<Item = char> {
        (b'A'..=b'Z')
            .filter(move |&letter| self.overlaps(Self::of(letter)))
            .map(char::from)
    }

    /// Reads `B`, `b`, `BD`, `B;D`, `B) the option's text` or a blank. `*` is optical-mark's word
    /// for no single answer.
    pub(super) fn parse(text: &str) -> Option<Self> {
        match text.as_bytes() {
            b"" | b"-" => Some(Self::NONE),
            b"*" => Some(Self::VOID),
            _ => Self::parse_options(text).or_else(|| Self::parse_words(text)),
        }
    }

    /// Reads `B) one; D) another`. A comma or a semicolon is part of an option's text, unless a
    /// letter follows that has the first one's case and sign.
    fn parse_options(text: &str) -> Option<Self> {
        let (first, sign) = option(text)?;
        let mut marked = Self::of(first);
        let parts = text.split([';', ',', '\n']).skip(1);
        for (letter, own_sign) in parts.filter_map(|part| option(part.trim_start())) {
            if own_sign == sign && letter.is_ascii_uppercase() == first.is_ascii_uppercase() {
                marked.add(letter);
            }
        }
        Some(marked)
    }

    /// Reads `BD` or `B, D`.
    fn parse_words(text: &str) -> Option<Self> {
        let mut marked = Self::NONE;
        for word in text.split([' ', ',', ';', '/', '+', '|']) {
            let word = word.to_ascii_uppercase().into_bytes();
            if !is_letters(&word) {
                return None;
            }
            for letter in word {
                marked.add(letter);
            }
        }
        Some(marked)
    }
}

/// The letter and the sign of `B) text`, `(B) text`, `B. text` or `B - text`.
fn option(text: &str) -> Option<(u8, u8)> {
    let (letter, sign) = match *text.as_bytes() {
        [b'(', letter, b')', ..] => (letter, b'('),
        [letter, sign @ (b')' | b'.' | b':'), ..] => (letter, sign),
        [letter, b' ', b'-', b' ', _, _, ..] => (letter, b'-'),
        _ => return None,
    };
    letter.is_ascii_alphabetic().then_some((letter, sign))
}

/// Whether `word` is one letter, or different ones among the first five. Anything else is text.
fn is_letters(word: &[u8]) -> bool {
    if let [only] = word {
        return only.is_ascii_uppercase();
    }
    let mut letters = word.iter().enumerate();
    letters.all(|(at, letter)| BOXES.contains(letter) && !word[..at].contains(letter))
}
