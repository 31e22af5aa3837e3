//! Edits of a list's items: fewer, more, or in another order.

use super::{Editor, mirror};
use crate::input::tree::Part;

impl<'t> Editor<'_, 't> {
    pub(super) fn edit_list(&mut self, list: Part<'t>) -> Option<()> {
        let old: Vec<Part<'t>> = list.items().collect();
        let lists = self.donor.parts_of(list.node());
        let donated: Vec<Part<'t>> = lists.flat_map(Part::items).collect();
        let mut items = old.clone();
        let Some(here) = self.index(items.len()) else {
            let item = self.any(&donated)?;
            self.edits.insert(list.id, 0, item);
            return Some(());
        };
        let there = self.index(items.len())?;
        let piece = here.min(there)..=here.max(there);
        let gap = *self.rng.choose(&[0, here, items.len()]);
        match self.rng.up_to(13) {
            0 | 1 => drop(items.remove(here)),
            2 => drop(items.drain(piece)),
            3 => items.insert(gap, old[there]),
            4 | 5 => items.insert(gap, self.any(&donated)?),
            6 => drop(items.splice(gap..gap, old[piece].to_vec())),
            7 => items[here] = self.any(&donated)?,
            8 => items[here] = old[there],
            9 => items.swap(here, there),
            10 => items.reverse(),
            11 => items.rotate_left(here),
            12 => items.fill(old[here]),
            _ => mirror(&mut items),
        }
        for item in &old {
            self.edits.delete(item.id);
        }
        for item in items {
            self.edits.insert(list.id, 0, item);
        }
        Some(())
    }
}
