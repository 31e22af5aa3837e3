//! A title or a label as its words, so that case, accents, spacing and punctuation don't matter.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Folded words. Letters and digits are words apart, so `EP1` has two.
#[derive(Clone, Debug, Default)]
pub struct Words {
    /// The words run together. Two numbers have a `.` between them, so that `1.2` is not `12`.
    key: String,
    /// Where each word begins and ends in `key`.
    spans: Vec<(usize, usize)>,
}

impl Words {
    pub fn new(text: &str) -> Self {
        let mut words = Self::default();
        let mut is_in_word = false;
        for character in text.nfkd().filter(|&next| !is_combining_mark(next)) {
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
