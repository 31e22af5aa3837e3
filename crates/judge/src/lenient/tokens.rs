//! An output as a human marker reads it: words, numbers and symbols, however they are spelt,
//! and which of them say something.

use std::collections::{BTreeMap, BTreeSet};

use support::files;
use support::number::{Notation, Spelling};
use support::text::folded;
use unicode_normalization::char::is_combining_mark;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Meaning {
    /// A word, in lower case and with no accents.
    Word(String),
    /// A number, with no needless sign or zero.
    Number(String),
    Symbol(char),
}

#[derive(Debug)]
pub(super) struct ProseToken<'a> {
    pub value: Meaning,
    pub text: &'a str,
    /// Its line, counted from 1.
    pub line: usize,
    /// Whether white space or the end comes next.
    pub is_followed_by_space: bool,
}

impl ProseToken<'_> {
    pub(super) fn word(&self) -> Option<&str> {
        match &self.value {
            Meaning::Word(word) => Some(word),
            _ => None,
        }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.value, Meaning::Number(_))
    }

    pub(super) fn is_symbol(&self) -> bool {
        matches!(self.value, Meaning::Symbol(_))
    }

    pub(super) fn is_one_of(&self, symbols: &str) -> bool {
        matches!(self.value, Meaning::Symbol(symbol) if symbols.contains(symbol))
    }
}

/// How `text` writes numbers: `1,5` is one number, unless it has something like `1,5,2` or `1.5,2`.
pub(super) fn likeliest_notation(text: &str) -> Notation {
    let runs =
        text.split(|character: char| !character.is_ascii_digit() && !".,".contains(character));
    let is_list = |run: &str| run.contains(',') && run.matches(['.', ',']).count() > 1;
    if runs.map(|run| run.trim_matches(['.', ','])).any(is_list) {
        Notation::Prose
    } else {
        Notation::ProseWithComma
    }
}

pub(super) fn tokens(text: &str, notation: Notation) -> Vec<ProseToken<'_>> {
    let mut tokens = Vec::new();
    for (line, whole) in (1..).zip(text.lines()) {
        let mut rest = whole.trim_start();
        while let Some(first) = rest.chars().next() {
            let before = &whole[..whole.len() - rest.len()];
            let may_be_signed =
                !before.ends_with(|last: char| last.is_ascii_digit() || last == '-');
            let (value, length) = match Spelling::scan(rest, notation) {
                Some(number) if first.is_ascii_digit() || may_be_signed => {
                    (Meaning::Number(plain(number)), number.text.len())
                }
                _ if is_in_word(first) => {
                    let length = rest
                        .find(|character| !is_in_word(character))
                        .unwrap_or(rest.len());
                    (Meaning::Word(folded(&rest[..length])), length)
                }
                _ => (Meaning::Symbol(first), first.len_utf8()),
            };
            let (text, after) = rest.split_at(length);
            rest = after.trim_start();
            tokens.push(ProseToken {
                value,
                text,
                line,
                is_followed_by_space: rest.is_empty() || rest.len() < after.len(),
            });
        }
    }
    tokens
}

fn is_in_word(character: char) -> bool {
    character.is_alphabetic() || is_combining_mark(character)
}

/// One spelling for each value: `7.5` for `07,50` and for `0.75e+1`.
fn plain(number: Spelling<'_>) -> String {
    const MAX_EXPONENT: i64 = 400;
    const MIN_EXPONENT: i64 = -MAX_EXPONENT;
    let Some(exponent @ MIN_EXPONENT..=MAX_EXPONENT) = number.power() else {
        return number.text.to_owned();
    };
    let sign = if number.is_negative() { "-" } else { "" };
    let (whole, fraction) = (number.whole, number.fraction.unwrap_or_default());
    let padding = "0".repeat(exponent.unsigned_abs() as usize);
    let padded = format!("{padding}{whole}{fraction}{padding}");
    let point = (padding.len() + whole.len()).saturating_add_signed(exponent as isize);
    let (whole, fraction) = padded.split_at(point);
    match (
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0'),
    ) {
        ("", "") => "0".to_owned(),
        (whole, "") => format!("{sign}{whole}"),
        ("", fraction) => format!("{sign}0.{fraction}"),
        (whole, fraction) => format!("{sign}{whole}.{fraction}"),
    }
}

/// Beside a word or a number, these are only punctuation.
const PUNCTUATION: &str = ",;.!?";
const ALWAYS_PUNCTUATION: &str = ":=\"'";
const NEGATIONS: [&str; 9] = [
    "nao", "nem", "nunca", "not", "never", "non", "no", "isn", "doesn",
];
/// The vocabulary is learnt from this many bytes of each answer.
const MAX_BYTES: usize = 4 << 10;

/// Which words and symbols say something in an exercise's answers.
#[derive(Clone, Default)]
pub(crate) struct Vocabulary {
    /// What differs between answers.
    telling: BTreeSet<Meaning>,
    /// What every answer has equally often.
    labels: BTreeSet<Meaning>,
    /// Punctuation that some answer uses as a value, as a grid does its dots.
    symbols: BTreeSet<Meaning>,
}

impl Vocabulary {
    /// Adds what one more `answer` has that no earlier one had.
    pub(crate) fn with(mut self, answer: &[u8]) -> Self {
        let own = Self::new(&[answer], &[]);
        self.telling.extend(&own.telling - &self.labels);
        self.symbols.extend(own.symbols);
        self
    }

    /// Learns from some `answers`, and from the `quoted` words of the solution, which may be of rarer ones.
    pub(crate) fn new(answers: &[&[u8]], quoted: &[String]) -> Self {
        let distinct: BTreeSet<&[u8]> = answers
            .iter()
            .map(|answer| &answer[..answer.len().min(MAX_BYTES)])
            .collect();
        let texts: Vec<String> = distinct.into_iter().map(files::decode).collect();
        let mut vocabulary = Self::default();
        let mut counts: BTreeMap<Meaning, Vec<usize>> = BTreeMap::new();
        for (position, text) in texts.iter().enumerate() {
            for token in Self::default().required(text) {
                if token.is_symbol() {
                    vocabulary.symbols.insert(token.value.clone());
                }
                if !token.is_number() {
                    counts
                        .entry(token.value)
                        .or_insert_with(|| vec![0; texts.len()])[position] += 1;
                }
            }
        }

        let has_words = counts.keys().any(|value| matches!(value, Meaning::Word(_)));
        for word in quoted.iter().filter(|word| has_words && word.len() > 2) {
            if let [token] = &tokens(word, Notation::Prose)[..] {
                counts.entry(token.value.clone()).or_default();
            }
        }
        let is_label =
            |counts: &[usize]| counts.len() > 1 && counts.iter().all(|&count| count == counts[0]);
        for (value, counts) in counts {
            if is_label(&counts) {
                &mut vocabulary.labels
            } else {
                &mut vocabulary.telling
            }
            .insert(value);
        }
        vocabulary
    }

    /// What an output must have, of the right `answer`.
    pub(super) fn required<'a>(&self, answer: &'a str) -> Vec<ProseToken<'a>> {
        let mut all = tokens(answer, likeliest_notation(answer));
        let mut is_kept = Vec::new();
        for line in all.chunk_by(|one, other| one.line == other.line) {
            let is_drawing = line.iter().all(ProseToken::is_symbol);
            for (position, token) in line.iter().enumerate() {
                let is_in_list =
                    token.is_one_of(",;") && position > 0 && !line[position - 1].is_symbol();
                let is_punctuation = token.is_one_of(ALWAYS_PUNCTUATION)
                    || is_in_list
                    || (token.is_one_of(PUNCTUATION) && token.is_followed_by_space);
                is_kept.push(is_drawing || !is_punctuation || self.symbols.contains(&token.value));
            }
        }
        let mut is_kept = is_kept.into_iter();
        all.retain(|_| is_kept.next() == Some(true));
        all
    }

    pub(super) fn is_label(&self, value: &Meaning) -> bool {
        self.labels.contains(value)
    }

    /// Whether one more or one less of this could change what an output says.
    pub(super) fn tells(&self, token: &ProseToken<'_>) -> bool {
        token.is_number() || self.telling.contains(&token.value) || is_negation(token)
    }
}

pub(super) fn is_negation(token: &ProseToken<'_>) -> bool {
    token.word().is_some_and(|word| NEGATIONS.contains(&word))
}
