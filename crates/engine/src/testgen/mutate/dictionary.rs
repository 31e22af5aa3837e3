//! The numbers and words that an exercise itself mentions. An input that matters often holds one.

use support::number::Number;

/// Of each sort.
const MAX_ENTRIES: usize = 400;
const MAX_WORD_BYTES: usize = 40;

#[derive(Default)]
pub struct Dictionary {
    pub numbers: Vec<Number>,
    /// What stands in quotes, and each word of it.
    pub strings: Vec<String>,
    /// Of prose.
    pub words: Vec<String>,
    /// Of the strings.
    pub characters: Vec<char>,
}

impl Dictionary {
    /// Takes the numbers and the quoted strings of a program in any language, or of a grammar.
    pub fn add_code(&mut self, code: &str) {
        for word in code.split(|character: char| !character.is_alphanumeric() && character != '.') {
            let digits = word.trim_end_matches(['.', 'f', 'l', 'L', 'u', 'U']);
            if let Some(number) = literal(digits) {
                add(&mut self.numbers, number);
            }
        }
        for string in code.lines().flat_map(quoted) {
            for character in string.chars() {
                add(&mut self.characters, character);
            }
            let plain = string.replace("\\n", " ");
            for word in words(&plain).chain([plain.trim()]) {
                if (1..=MAX_WORD_BYTES).contains(&word.len()) {
                    add(&mut self.strings, word.to_owned());
                }
            }
        }
    }

    /// Takes the words too, of a statement or a sample.
    pub fn add_prose(&mut self, prose: &str) {
        for word in words(prose).filter(|word| word.len() <= MAX_WORD_BYTES) {
            match literal(word) {
                Some(number) => add(&mut self.numbers, number),
                None => add(&mut self.words, word.to_owned()),
            }
        }
    }

    pub fn is_quoted(&self, word: &str) -> bool {
        self.strings.iter().any(|own| own == word)
    }
}

fn add<T: PartialEq>(entries: &mut Vec<T>, entry: T) {
    if entries.len() < MAX_ENTRIES && !entries.contains(&entry) {
        entries.push(entry);
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|character: char| !character.is_alphanumeric());
    pieces.filter(|word| !word.is_empty())
}

/// `12`, `0.5` or `1e9`.
fn literal(word: &str) -> Option<Number> {
    let (digits, exponent) = word.split_once('e').unwrap_or((word, "0"));
    if digits.len() > MAX_WORD_BYTES {
        return None;
    }
    let exponent: u8 = exponent.parse().ok()?;
    Some(&Number::parse(digits)? * &Number::int(10).power(exponent.into())?)
}

fn quoted(mut line: &str) -> Vec<&str> {
    let mut strings = Vec::new();
    while let Some(start) = line.find(['"', '\'', '`']) {
        let (mark, rest) = line[start..].split_at(1);
        let Some((string, after)) = rest.split_once(mark) else {
            break;
        };
        strings.push(string);
        line = after;
    }
    strings
}
