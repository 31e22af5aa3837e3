//! Edits of text. They know nothing of the grammar, so the reader rejects some.

use std::ops::RangeInclusive;

use super::{Editor, mirror};
use crate::input::tree::Part;
use crate::spec::format::Kind;

/// A program tests for each by two comparisons, either of which may be off by one.
pub const CLASSES: [RangeInclusive<char>; 3] = ['a'..='z', 'A'..='Z', '0'..='9'];

impl<'t> Editor<'_, 't> {
    pub(super) fn edit_text(&mut self, part: Part<'t>) -> Option<()> {
        let mut text = characters(part.bytes());
        let is_replaced = self.rng.one_in(3);
        if is_replaced {
            text = self.known_text()?;
        }
        let alphabet = self.alphabet(part);
        if !is_replaced || self.rng.one_in(2) {
            self.edit_characters(&mut text, &alphabet)?;
        }
        if self.rng.one_in(4) {
            self.edit_characters(&mut text, &alphabet)?;
        }
        self.edits.set_text(part.id, String::from_iter(text));
        Some(())
    }

    /// A number as a string of digits, for palindromes, runs and zeros.
    pub(super) fn edit_digits(&mut self, part: Part<'t>) -> Option<()> {
        let mut text = characters(part.bytes());
        self.edit_characters(&mut text, &characters(b"00123456789"))?;
        self.edits.set_text(part.id, String::from_iter(text));
        Some(())
    }

    /// A word of the dictionary, or another text of the input.
    fn known_text(&mut self) -> Option<Vec<char>> {
        let dictionary = self.material.dictionary;
        let is_text = |part: &Part<'_>| matches!(part.kind(), Kind::Text(_));
        let own: Vec<Part<'t>> = self.tree.parts().filter(is_text).collect();
        if own.len() > 1 && self.rng.one_in(2) {
            return Some(characters(self.any(&own)?.bytes()));
        }
        let words = if self.rng.one_in(4) || dictionary.strings.is_empty() {
            &dictionary.words
        } else {
            &dictionary.strings
        };
        Some(self.any(words)?.chars().collect())
    }

    /// Characters that are likely to be allowed in `part`, the likeliest more than once.
    fn alphabet(&mut self, part: Part<'t>) -> Vec<char> {
        let mut alphabet = Vec::new();
        match self.rng.up_to(3) {
            0 => {}
            1 => alphabet.extend(&self.material.dictionary.characters),
            2 => alphabet.extend(self.generator.analysis.characters_in(part.node())),
            _ => alphabet.extend(
                self.donor
                    .parts_of(part.node())
                    .flat_map(|own| characters(own.bytes())),
            ),
        }
        if alphabet.is_empty() {
            alphabet = characters(part.bytes());
        }
        alphabet
    }

    fn edit_characters(&mut self, text: &mut Vec<char>, alphabet: &[char]) -> Option<()> {
        let character = self.any(alphabet)?;
        let Some(here) = self.index(text.len()) else {
            text.push(character);
            return Some(());
        };
        let there = self.index(text.len())?;
        let piece = here.min(there)..=here.max(there);
        let gap = *self.rng.choose(&[0, here, text.len()]);
        match self.rng.up_to(21) {
            0..=3 => text[here] = character,
            4 | 5 => text.insert(gap, character),
            6 => drop(text.remove(here)),
            7 => text.swap(here, there),
            8 => text[piece].reverse(),
            9 => mirror(text),
            10 => text.fill(character),
            11 => text[piece].fill(character),
            12 => drop(text.splice(gap..gap, text[piece].to_vec())),
            13 => *text = text[piece].to_vec(),
            14 => self.rng.shuffle(text),
            15 => text.rotate_left(here),
            16 => drop(text.splice(gap..gap, self.known_text()?)),
            17 => text.truncate(here + 1),
            18 => drop(text.drain(..here)),
            19 | 20 => {
                let class = CLASSES.iter().find(|class| class.contains(&text[here]))?;
                let end = **self.rng.choose(&[class.start(), class.end()]);
                text.iter_mut()
                    .filter(|own| class.contains(own))
                    .for_each(|own| *own = end);
            }
            _ if text[here].is_ascii_lowercase() => text[here].make_ascii_uppercase(),
            _ => text[here].make_ascii_lowercase(),
        }
        Some(())
    }
}

fn characters(text: &[u8]) -> Vec<char> {
    String::from_utf8_lossy(text).chars().collect()
}
