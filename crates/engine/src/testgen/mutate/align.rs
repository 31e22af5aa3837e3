//! Making one list of an input hold the values of another.
//!
//! Two lists that are drawn apart have little in common. Yet an exercise is often about the case in
//! which they have much, as when every item of an order is in stock.

use std::iter::zip;
use std::mem::discriminant;

use support::error::Result;

use super::repaired;
use crate::input::tree::{Edits, Part};
use crate::spec::format::Kind;
use crate::testgen::generate::{Generator, Rng};

/// The valid `input` with the values of one list written over those of another, if it has two.
pub fn align(generator: &Generator<'_>, input: &[u8], rng: &mut Rng) -> Result<Option<Vec<u8>>> {
    let Some(tree) = generator.tree(input) else {
        return Ok(None);
    };
    let is_list = |part: &Part<'_>| matches!(part.kind(), Kind::List(_));
    let mut lists = Vec::from_iter(tree.parts().filter(is_list));
    rng.shuffle(&mut lists);
    let Some(source) = lists.pop() else {
        return Ok(None);
    };
    let is_apart = |other: &Part<'_>| other.end() <= source.id || source.end() <= other.id;
    let Some(target) = lists.into_iter().find(is_apart) else {
        return Ok(None);
    };
    let mut items = Vec::from_iter(source.items());
    if rng.one_in(2) {
        rng.shuffle(&mut items);
    }
    // The first value of an item is mostly its key.
    let values_copied = *rng.choose(&[1, 1, usize::MAX]);
    let mut edits = Edits::default();
    for (from, to) in zip(items, target.items()) {
        for (from, to) in like_values(from, to).take(values_copied) {
            edits.set_text(to.id, from.bytes());
        }
    }
    repaired(generator, &tree, edits)
}

/// Pairs off the values in two items, numbers with numbers and texts with texts.
fn like_values<'t>(from: Part<'t>, to: Part<'t>) -> impl Iterator<Item = (Part<'t>, Part<'t>)> {
    let values = |item: Part<'t>| item.subtree().filter(|part| part.is_value());
    let mut left = Vec::from_iter(values(from));
    values(to).filter_map(move |to| {
        let is_alike = |from: &Part<'_>| discriminant(from.kind()) == discriminant(to.kind());
        Some((left.remove(left.iter().position(is_alike)?), to))
    })
}
