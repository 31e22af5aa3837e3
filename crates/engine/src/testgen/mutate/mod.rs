//! Making a valid input into another one that is nearly the same.
//!
//! An edit changes a few of the tree's `numbers`, `texts`, `lists` or `tables`. The generator then repairs
//! what depends on them, such as a count, and the result is validated like any other input.

mod between;
mod dictionary;
mod lists;
mod numbers;
mod special;
mod tables;
mod texts;

pub use between::between;
pub use dictionary::Dictionary;
pub use special::smooth_divisors;
pub use texts::CLASSES;

use support::error::Result;
use support::number::Number;

use super::generate::{Fidelity, Generator, Rng, Role};
use crate::input::tree::{Draft, Edits, Part, Tree};
use crate::spec::format::Kind;

/// How many edits are tried, of which most may change nothing or be beyond repair.
const TRIES: usize = 6;
/// Of a value that an edit has worked out. The repair cuts it to those that the spec allows.
const MAX_PLACES: u32 = 12;

/// What an edit may draw on.
pub struct Material<'a> {
    pub dictionary: &'a Dictionary,
    /// Another valid input, to take parts from.
    pub donor: &'a [u8],
    /// The two sides of a comparison that the solution made on this input, to be brought together.
    pub sides: Option<[Number; 2]>,
}

/// A valid input that differs from the valid `input` by one edit, if one is found.
pub fn mutate(
    generator: &Generator<'_>,
    input: &[u8],
    material: &Material<'_>,
    rng: &mut Rng,
) -> Result<Option<Vec<u8>>> {
    let (Some(tree), Some(donor)) = (generator.tree(input), generator.tree(material.donor)) else {
        return Ok(None);
    };
    for _ in 0..TRIES {
        let mut editor = Editor {
            generator,
            tree: &tree,
            donor: &donor,
            material,
            rng,
            edits: Edits::default(),
        };
        if editor.edit().is_some()
            && let Some(edited) = repaired(generator, &tree, editor.edits)?
        {
            return Ok(Some(edited));
        }
    }
    Ok(None)
}

/// The valid input that `edits` make of `tree`, unless that is the same one.
fn repaired(generator: &Generator<'_>, tree: &Tree, edits: Edits<'_>) -> Result<Option<Vec<u8>>> {
    if !generator.may_edit() {
        return Ok(None);
    }
    let draft = Draft::new(tree, edits).recounted();
    let Ok(input) = generator.repair(&draft, Fidelity::Loose) else {
        return Ok(None);
    };
    let is_usable = input != tree.bytes() && generator.is_valid(&input)?;
    Ok(is_usable.then_some(input))
}

/// One edit in the making. Its methods give `None` where the input has nothing for them to change.
struct Editor<'a, 't> {
    generator: &'a Generator<'a>,
    tree: &'t Tree,
    donor: &'t Tree,
    material: &'a Material<'a>,
    rng: &'a mut Rng,
    edits: Edits<'t>,
}

impl<'t> Editor<'_, 't> {
    fn edit(&mut self) -> Option<()> {
        if let Some(sides) = &self.material.sides
            && !self.rng.one_in(4)
            && self.close_gap(sides).is_some()
        {
            return Some(());
        }
        let part = self.any_editable()?;
        match part.kind() {
            Kind::Choice(alternatives) => {
                self.edits.choose(part.id, *self.rng.choose(alternatives));
                Some(())
            }
            Kind::List(_) => self.edit_list(part),
            _ if self.rng.one_in(4) && self.edit_table(part).is_some() => Some(()),
            _ if self.rng.one_in(3) => self.edit_with_peers(part),
            Kind::Number(_) => self.edit_number(part),
            _ => self.edit_text(part),
        }
    }

    /// Each place of the format is as likely as another, however many values it has.
    fn any_editable(&mut self) -> Option<Part<'t>> {
        let is_editable = |part: &Part<'_>| {
            self.is_free(*part) || matches!(part.kind(), Kind::List(_) | Kind::Choice(_))
        };
        let parts: Vec<Part<'t>> = self.tree.parts().filter(is_editable).collect();
        if self.rng.one_in(2) {
            return self.any(&parts);
        }
        let mut nodes: Vec<_> = parts.iter().map(|part| part.node()).collect();
        nodes.sort();
        nodes.dedup();
        let node = self.any(&nodes)?;
        self.any(&self.tree.parts_of(node).collect::<Vec<_>>())
    }

    /// Whether it is a value that can change with no list to follow it.
    fn is_free(&self, part: Part<'_>) -> bool {
        part.is_value() && self.generator.analysis.role(part.node()) != Role::Size
    }

    /// Moves whole values among the places of `value`'s own rule, or brings them in from the donor.
    fn edit_with_peers(&mut self, value: Part<'t>) -> Option<()> {
        let peers: Vec<Part<'t>> = self.tree.parts_of(value.node()).collect();
        let mut texts: Vec<&[u8]> = peers.iter().map(|peer| peer.bytes()).collect();
        let donated: Vec<Part<'t>> = self.donor.parts_of(value.node()).collect();
        let here = peers.iter().position(|peer| peer.id == value.id)?;
        let there = self.index(peers.len())?;

        match self.rng.up_to(if peers.len() == 1 { 0 } else { 9 }) {
            0 => texts[here] = self.any(&donated)?.bytes(),
            1 | 2 => texts[here] = texts[there],
            3 => texts.swap(here, there),
            4 => texts.fill(value.bytes()),
            5 => texts[here.min(there)..=here.max(there)].fill(value.bytes()),
            6 => texts.sort_by_cached_key(|&text| (number(text), text)),
            7 => self.rng.shuffle(&mut texts),
            8 => texts[here.min(there)..=here.max(there)].reverse(),

            _ => mirror(&mut texts),
        }
        for (peer, text) in peers.iter().zip(texts) {
            self.edits.set_text(peer.id, text);
        }
        Some(())
    }

    fn index(&mut self, length: usize) -> Option<usize> {
        Some(self.rng.up_to(length.checked_sub(1)? as u64) as usize)
    }

    fn any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        Some(items[self.index(items.len())?].clone())
    }
}

/// Makes the second half the first one backwards.
fn mirror<T: Copy>(items: &mut [T]) {
    for at in 0..items.len() / 2 {
        items[items.len() - 1 - at] = items[at];
    }
}

pub fn number(text: &[u8]) -> Option<Number> {
    Number::parse(str::from_utf8(text).ok()?)
}

fn spelled(value: &Number) -> String {
    let value = value.floor(MAX_PLACES);
    value.with_places(value.places().unwrap_or(MAX_PLACES))
}
