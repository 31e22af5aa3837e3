//! Features of an input's texts: their characters, and their likeness to other words.

use std::collections::BTreeSet;

use engine::input::tree::Part;
use engine::testgen::mutate::CLASSES;

use super::Shape;
use crate::search::feature::{Aspect, Feature};

impl Shape<'_> {
    pub(super) fn text(&mut self, part: Part<'_>) {
        let node = part.node();
        let text = part.bytes();
        let classes: BTreeSet<u8> = text.iter().map(character_class).collect();
        let distinct: BTreeSet<&u8> = text.iter().collect();
        let is_mirrored = text.iter().eq(text.iter().rev());
        self.add((
            node,
            "ends",
            text.first().map(character_class),
            text.last().map(character_class),
        ));
        self.add((
            node,
            "variety",
            distinct.len().min(3),
            is_mirrored,
            text.len().min(4),
        ));
        self.add((node, "classes", classes));
        for pair in text.windows(2).take(64) {
            self.add((
                node,
                character_class(&pair[0]),
                character_class(&pair[1]),
                pair[0] == pair[1],
            ));
        }
        for class in CLASSES {
            let members = distinct.iter().map(|&&byte| char::from(byte));
            if let [only] = Vec::from_iter(members.filter(|member| class.contains(member)))[..]
                && (only == *class.start() || only == *class.end())
            {
                self.features
                    .push(Feature::new(Aspect::Boundary, (node, only, self.kind)));
            }
        }
        for byte in distinct {
            self.features
                .push(Feature::new(Aspect::Shape, (node, byte)));
        }
        for known in &self.landmarks.dictionary.strings {
            let likeness = likeness(text, known.as_bytes());
            if known.len() > 1 && likeness != Likeness::None {
                self.features
                    .push(Feature::new(Aspect::Shape, (node, known, likeness)));
            }
        }
    }
}

/// The ends of the alphabet and of the digits are classes of their own.
fn character_class(byte: &u8) -> u8 {
    match byte {
        b'b'..=b'y' => b'm',
        b'B'..=b'Y' => b'M',
        b'1'..=b'8' => b'5',
        _ => *byte,
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(super) enum Likeness {
    None,
    Same,
    OtherCase,
    Anagram,
    OneChanged,
    SameLetters,
    /// Each says whether the first is the longer.
    Prefix(bool),
    Suffix(bool),
    Inside(bool),
}

pub(super) fn likeness(one: &[u8], other: &[u8]) -> Likeness {
    let is_longer = one.len() > other.len();
    let (long, short) = if is_longer {
        (one, other)
    } else {
        (other, one)
    };
    if one.len() != other.len() {
        return match memchr::memmem::find(long, short) {
            Some(0) => Likeness::Prefix(is_longer),
            Some(_) if long.ends_with(short) => Likeness::Suffix(is_longer),
            Some(_) => Likeness::Inside(is_longer),
            None => Likeness::None,
        };
    }
    let mut letters = [one.to_vec(), other.to_vec()];
    letters
        .iter_mut()
        .for_each(|letters| letters.sort_unstable());
    let is_anagram = letters[0] == letters[1];
    letters.iter_mut().for_each(Vec::dedup);
    match one
        .iter()
        .zip(other)
        .filter(|(left, right)| left != right)
        .count()
    {
        0 => Likeness::Same,
        _ if one.eq_ignore_ascii_case(other) => Likeness::OtherCase,
        _ if is_anagram => Likeness::Anagram,
        _ if letters[0] == letters[1] => Likeness::SameLetters,
        1 => Likeness::OneChanged,
        _ => Likeness::None,
    }
}
