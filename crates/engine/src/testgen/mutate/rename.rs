//! Edits that give things other names, and keep how they relate.
//!
//! A tree is the same tree with its nodes numbered anew, but a program may treat node 1 apart. And with
//! two letters made one, a match is still a match, but there are now many ways to find it.

use std::collections::BTreeMap;

use super::Mutator;
use crate::input::tree::Part;
use crate::spec::format::Kind;
use crate::testgen::characters;

impl<'t> Mutator<'_, 't> {
    /// Renames the values that are of the same sort as this `value`.
    pub(super) fn rename(&mut self, value: Part<'t>) -> Option<()> {
        let analysis = &self.generator.analysis;
        if matches!(value.kind(), Kind::Text(_)) {
            let is_text = |own: &Part<'_>| own.is_value() && matches!(own.kind(), Kind::Text(_));
            let texts = Vec::from_iter(self.tree.parts().filter(is_text));
            let names = self.new_names(texts.iter().flat_map(|own| characters(own.bytes())))?;
            for text in texts {
                let renamed = characters(text.bytes()).into_iter().map(|own| names[&own]);
                self.edits.set_text(text.id, String::from_iter(renamed));
            }
            return Some(());
        }
        // It may be one of two graphs that gets new numbers.
        let is_around = |own: &Part<'_>| own.items().next().is_some() && own.end() > value.id;
        let list = value
            .earlier()
            .filter(is_around)
            .last()
            .filter(|_| self.rng.one_in(2));
        let is_alike = |own: &Part<'_>| {
            self.is_free(*own) && analysis.have_one_range(own.node(), value.node())
        };
        let numbers = Vec::from_iter(
            list.unwrap_or(self.tree.root().part())
                .subtree()
                .filter(is_alike),
        );
        let names = self.new_names(numbers.iter().map(|own| own.bytes()))?;
        for number in numbers {
            self.edits.set_text(number.id, names[number.bytes()]);
        }
        Some(())
    }

    /// Shuffles the `names`, swaps two of them, or leaves fewer.
    fn new_names<T: Copy + Ord>(
        &mut self,
        names: impl Iterator<Item = T>,
    ) -> Option<BTreeMap<T, T>> {
        let mut old = Vec::from_iter(names);
        old.sort();
        old.dedup();
        let (one, other) = (self.rng.position(old.len())?, self.rng.position(old.len())?);
        let mut new = old.clone();
        match self.rng.up_to(4) {
            0 | 1 => self.rng.shuffle(&mut new),
            2 => new.swap(one, other),
            3 => new[one] = old[other],
            _ => new.fill_with(|| old[*self.rng.choose(&[one, other])]),
        }
        Some(old.into_iter().zip(new).collect())
    }
}
