//! Which words and symbols say something in an exercise's answers.

use std::collections::{BTreeMap, BTreeSet};

use support::files;

use super::tokens::{Comma, Token, Value, tokens};

/// Beside a word or a number, these are only punctuation.
const PUNCTUATION: &str = ",;.!?";
const ALWAYS_PUNCTUATION: &str = ":=\"'";
const NEGATIONS: [&str; 9] = [
    "nao", "nem", "nunca", "not", "never", "non", "no", "isn", "doesn",
];
/// Only so much of each answer is read.
const MAX_BYTES: usize = 4 << 10;

#[derive(Clone, Default)]
pub(crate) struct Vocabulary {
    /// What differs between answers.
    telling: BTreeSet<Value>,
    /// What every answer has equally often.
    labels: BTreeSet<Value>,
    /// Punctuation that some answer uses as a value, as a grid does its dots.
    symbols: BTreeSet<Value>,
}

impl Vocabulary {
    /// With what one more `answer` has that no earlier one had.
    pub(crate) fn with(mut self, answer: &[u8]) -> Self {
        let own = Self::new(&[answer], &[]);
        self.telling.extend(&own.telling - &self.labels);
        self.symbols.extend(own.symbols);
        self
    }

    /// From some `answers`, and the `quoted` words of the solution, which may be of rarer ones.
    pub(crate) fn new(answers: &[&[u8]], quoted: &[String]) -> Self {
        let distinct: BTreeSet<&[u8]> = answers
            .iter()
            .map(|answer| &answer[..answer.len().min(MAX_BYTES)])
            .collect();
        let texts: Vec<String> = distinct.into_iter().map(files::decode).collect();
        let mut vocabulary = Self::default();
        let mut counts: BTreeMap<Value, Vec<usize>> = BTreeMap::new();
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

        let has_words = counts.keys().any(|value| matches!(value, Value::Word(_)));
        for word in quoted.iter().filter(|word| has_words && word.len() > 2) {
            if let [token] = &tokens(word, Comma::Separator)[..] {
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
    pub(super) fn required<'a>(&self, answer: &'a str) -> Vec<Token<'a>> {
        let mut all = tokens(answer, Comma::likeliest(answer));
        let mut is_kept = Vec::new();
        for line in all.chunk_by(|one, other| one.line == other.line) {
            let is_drawing = line.iter().all(Token::is_symbol);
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

    pub(super) fn is_label(&self, value: &Value) -> bool {
        self.labels.contains(value)
    }

    /// Whether one more or one less of this could change what an output says.
    pub(super) fn tells(&self, token: &Token<'_>) -> bool {
        token.is_number() || self.telling.contains(&token.value) || is_negation(token)
    }
}

pub(super) fn is_negation(token: &Token<'_>) -> bool {
    token.word().is_some_and(|word| NEGATIONS.contains(&word))
}
