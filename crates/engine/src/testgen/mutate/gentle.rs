//! Small edits that often keep the kind of an input's answer, and that add variety and take none away.
//!
//! A long chain of them leads from one legal log, or one solvable puzzle, to others that have nothing in
//! common with it but that.

use support::number::Number;

use super::{Mutator, number_at};
use crate::input::tree::{Part, Shift};
use crate::spec::format::Kind;
use crate::testgen::{characters, is_number, number_in};

impl<'t> Mutator<'_, 't> {
    pub(super) fn edit_gently(&mut self) -> Option<()> {
        let is_list = |part: &Part<'_>| matches!(part.kind(), Kind::List(_));
        let lists = Vec::from_iter(self.tree.parts().filter(is_list));
        let part = match self.any(&lists).filter(|_| self.rng.one_in(3)) {
            Some(list) => list,
            None => self.any_editable()?,
        };
        match part.kind() {
            Kind::List(_) => self.edit_items(part),
            Kind::Choice(alternatives) => {
                self.edits.choose(part.id, *self.rng.choose(alternatives));
                Some(())
            }
            _ if self.rng.one_in(10) => self.rename(part),
            Kind::Number(_) => {
                let value = self.related_value(part, usize::MAX)?;
                self.set(part, &value);
                Some(())
            }
            _ => self.edit_texts_alike(part),
        }
    }

    fn edit_items(&mut self, list: Part<'t>) -> Option<()> {
        let mut items = Vec::from_iter(list.items());
        match self.rng.up_to(11) {
            0 => self
                .edits
                .delete(self.rng.position(items.len()).map(|at| items[at])?.id),
            1 => {
                items.iter().for_each(|item| self.edits.delete(item.id));
                self.rng.shuffle(&mut items);
                items
                    .iter()
                    .for_each(|&item| self.edits.insert(list.id, 0, item));
            }
            _ => return self.add_related_item(list, &items),
        }
        Some(())
    }

    /// Adds an item that speaks of what the `items` just before it do.
    fn add_related_item(&mut self, list: Part<'t>, items: &[Part<'t>]) -> Option<()> {
        let place = match self.rng.one_in(2) {
            true => items.len(),
            false => self.rng.position(items.len() + 1)?,
        };
        let mut models = items.to_vec();
        if models.is_empty() || self.rng.one_in(2) {
            models = self
                .donor
                .parts_of(list.node())
                .flat_map(Part::items)
                .collect();
        }
        let model = self.any(&models)?;
        let before = items
            .get(place)
            .map_or(list.span().end, |next| next.span().start);
        for number in model.subtree().filter(is_number) {
            if self.is_free(number)
                && let Some(value) = self.related_value(number, before)
            {
                self.edits.shifts.push(Shift {
                    node: number.node(),
                    step: &value - &number_in(number.bytes())?,
                    fixed: None,
                });
            }
        }
        self.edits.insert_copy(list.id, place, model, 1);
        Some(())
    }

    /// A value for the number `part`: one that its sort has `before` some offset, or one near to those.
    fn related_value(&mut self, part: Part<'t>, before: usize) -> Option<Number> {
        let analysis = &self.generator.analysis;
        let is_alike =
            |own: &Part<'_>| is_number(own) && analysis.have_one_range(own.node(), part.node());
        let earlier = self.tree.parts().filter(|own| own.span().end <= before);
        let alike = Vec::from_iter(earlier.filter(is_alike));
        let recent = alike.len().min(1 << self.rng.up_to(6));
        let peer = number_at(self.any(&alike[alike.len() - recent..])?)?;
        let reach = peer.value.abs().floor(0).to_i64()?.max(3);
        Some(match self.rng.up_to(7) {
            0..=3 => peer.value,
            4 | 5 => &peer.value + &self.step(part, 2),
            _ => &peer.value + &self.step(part, reach),
        })
    }

    /// Swaps two neighbouring characters of a `text`, or adds one character to it and perhaps to others.
    fn edit_texts_alike(&mut self, text: Part<'t>) -> Option<()> {
        let mut own = characters(text.bytes());
        if self.rng.one_in(2) {
            let at = self.rng.position(own.len().checked_sub(1)?)?;
            own.swap(at, at + 1);
            self.edits.set_text(text.id, String::from_iter(own));
            return Some(());
        }
        let is_text = |own: &Part<'_>| own.is_value() && matches!(own.kind(), Kind::Text(_));
        let texts = Vec::from_iter(self.tree.parts().filter(is_text));
        let mut alphabet = Vec::from_iter(texts.iter().flat_map(|own| characters(own.bytes())));
        alphabet.sort_unstable();
        alphabet.dedup();
        if alphabet.len() < 2 || self.rng.one_in(8) {
            alphabet = self.alphabet(text);
        }
        let (character, is_change) = (self.any(&alphabet)?, self.rng.one_in(4));
        let random = self.rng.up_to(100) as usize;
        let percent = *self.rng.choose(&[0, 100, random]);
        for part in [text, self.any(&texts)?] {
            let mut own = characters(part.bytes());
            let at = own.len() * percent / 100;
            match own.last_mut().filter(|_| is_change) {
                Some(last) if percent == 100 => *last = character,
                Some(_) => own[at] = character,
                None => own.insert(at, character),
            }
            self.edits.set_text(part.id, String::from_iter(own));
        }
        Some(())
    }
}
