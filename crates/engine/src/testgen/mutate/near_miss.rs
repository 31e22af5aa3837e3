//! Edits that keep something of an input that a wrong program may take for the whole truth.
//!
//! A program that compares two sums where it should compare two lists is right on nearly every input.
//! It fails where the answer has changed and the sums have not.

use support::error::Result;
use support::number::Number;

use super::{number_in, repaired, spelled};
use crate::input::tree::{Edits, Part, Tree};
use crate::spec::format::Kind;
use crate::testgen::characters;
use crate::testgen::generate::{Generator, Rng};

/// How many edits are tried, of which many change nothing.
const TRIES: usize = 6;

/// What an edit keeps of the values at one place of the format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Invariant {
    Length,
    Sum,
    /// How often each value occurs.
    Counts,
    /// Which values occur.
    Values,
}

impl Invariant {
    /// Each of them, as often as it is worth trying.
    pub const ALL: [Self; 5] = [
        Self::Length,
        Self::Sum,
        Self::Counts,
        Self::Counts,
        Self::Values,
    ];
}

/// A valid input that differs little from the valid `input` and has the same `invariant`, if one is found.
pub fn near_miss(
    generator: &Generator<'_>,
    input: &[u8],
    invariant: Invariant,
    rng: &mut Rng,
) -> Result<Option<Vec<u8>>> {
    let Some(tree) = generator.tree(input) else {
        return Ok(None);
    };
    let is_free = |part: &Part<'_>| part.is_value() && !generator.analysis.is_size(part.node());
    let values = Vec::from_iter(tree.parts().filter(is_free));
    for _ in 0..if values.is_empty() { 0 } else { TRIES } {
        let (value, mut edits) = (*rng.choose(&values), Edits::default());
        if invariant == Invariant::Counts && rng.one_in(4) {
            move_item(&tree, rng, &mut edits);
        } else {
            edit_peers(value, invariant, rng, &mut edits);
        }
        if let Some(edited) = repaired(generator, &tree, edits)? {
            return Ok(Some(edited));
        }
    }
    Ok(None)
}

fn move_item<'t>(tree: &'t Tree, rng: &mut Rng, edits: &mut Edits<'t>) -> Option<()> {
    let lists = Vec::from_iter(tree.parts().filter(|own| own.items().nth(1).is_some()));
    let list = lists[rng.position(lists.len())?];
    let items = Vec::from_iter(list.items());
    let [from, to] = two_places(items.len(), rng)?;
    edits.delete(items[from].id);
    edits.insert(list.id, to + usize::from(to > from), items[from]);
    Some(())
}

/// Edits the numbers at the place of this `value`, or the characters of all the texts there.
fn edit_peers(
    value: Part<'_>,
    invariant: Invariant,
    rng: &mut Rng,
    edits: &mut Edits<'_>,
) -> Option<()> {
    let peers = Vec::from_iter(value.tree.parts_of(value.node()));
    if matches!(value.kind(), Kind::Number(_)) {
        let mut numbers =
            Option::<Vec<_>>::from_iter(peers.iter().map(|own| number_in(own.bytes())))?;
        for place in edit(&mut numbers, invariant, rng, |own, step| {
            own + &Number::int(step)
        })? {
            edits.set_text(peers[place].id, spelled(&numbers[place]));
        }
        return Some(());
    }
    let texts = Vec::from_iter(peers.iter().map(|own| characters(own.bytes())));
    let mut all = texts.concat();
    let moved = |own: &char, step: i64| {
        char::from_u32((i64::from(*own as u32) + step) as u32).unwrap_or(*own)
    };
    edit(&mut all, invariant, rng, moved)?;
    let mut rest = &all[..];
    for (peer, old) in peers.iter().zip(texts) {
        edits.set_text(peer.id, String::from_iter(rest.split_off(..old.len())?));
    }
    Some(())
}

/// Changes a few of the `values`, and gives their places.
fn edit<T: Clone>(
    values: &mut [T],
    invariant: Invariant,
    rng: &mut Rng,
    moved: impl Fn(&T, i64) -> T,
) -> Option<Vec<usize>> {
    let [here, there] = two_places(values.len(), rng)?;
    let step = *rng.choose(&[1, 1, 1, 2, -1, -1, -1, -2]);
    let mut steps = vec![(here, step)];
    match invariant {
        Invariant::Length => {}
        Invariant::Sum => {
            steps.push((there, -step));
            // The four corners of a rectangle keep the sums of a table's rows and of its columns too.
            let across = 1 + rng.up_to(2) as usize;
            if rng.one_in(3) && here.max(there) + across < values.len() {
                steps.extend([(here + across, -step), (there + across, step)]);
            }
        }
        Invariant::Counts | Invariant::Values => {
            match invariant {
                Invariant::Counts => values.swap(here, there),
                _ => values[here] = values[there].clone(),
            }
            return Some(vec![here, there]);
        }
    }
    for &(place, step) in &steps {
        values[place] = moved(&values[place], step);
    }
    Some(steps.into_iter().map(|(place, _)| place).collect())
}

/// Two of so many places, which are often neighbours.
fn two_places(count: usize, rng: &mut Rng) -> Option<[usize; 2]> {
    let here = rng.position(count)?;
    let there = match rng.one_in(3) {
        true => (here + 1) % count,
        false => rng.position(count)?,
    };
    Some([here, there])
}
