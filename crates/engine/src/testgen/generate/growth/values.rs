//! Keeping the numbers, texts and plain lists inside a growth to the room that it has.

use support::number::Number;

use super::LITTLE;
use crate::spec::expr::Comparison;
use crate::spec::format::{ListId, NodeId, UNBOUNDED};
use crate::testgen::generate::analysis::Role;
use crate::testgen::generate::builder::Builder;
use crate::testgen::generate::nest::{Form, Growth};
use crate::testgen::generate::window::Window;

impl Builder<'_> {
    /// The most items that a list with no recursion inside has room for.
    pub(in crate::testgen::generate) fn room_for_items(&self, id: ListId) -> u64 {
        let Some(growth) = self.growth else {
            return UNBOUNDED;
        };
        let each = self.least(growth, self.format.lists[id].step(1));
        LITTLE.min(self.room(growth) / each.max(1))
    }

    /// The most characters that the text at `node` has room for, if that is below `most`.
    pub(in crate::testgen::generate) fn room_for_text(
        &self,
        node: NodeId,
        most: u64,
    ) -> Option<u64> {
        let growth = self.growth?;
        let own = self.context.analysis.places[node].lengths;
        let mut room = own.least.saturating_add(2 * LITTLE);
        if growth.count.is_none() {
            room = room.min(growth.limit.saturating_sub(self.grown()));
        }
        (room < most.min(own.most)).then_some(room)
    }

    /// Keeps a number short enough, and the lists that it counts within the room that there is.
    pub(in crate::testgen::generate) fn narrow_by_growth(&self, node: NodeId, window: &mut Window) {
        let Some(growth) = self.growth else {
            return;
        };
        let mut prefer = |comparison: Comparison, bound: Number| {
            let mut narrower = window.clone();
            narrower.keep(comparison, &bound);
            if !narrower.is_empty() {
                *window = narrower;
            }
        };
        let characters = growth.limit.saturating_sub(self.grown());
        if growth.count.is_none() && characters < 20 {
            let past = |digits: u64| Number::from(10u64.pow(digits as u32));
            prefer(Comparison::Less, past(characters.max(1)));
            prefer(Comparison::Greater, -&past(characters.saturating_sub(1)));
        }
        if self.context.analysis.role(node) != Role::Size {
            return;
        }
        let governed = self.context.analysis.governed(node).iter();
        for id in governed.filter_map(|&list| self.format.as_list(list)) {
            let [least, most] = self.items_wanted(growth, id);
            prefer(Comparison::AtMost, most.into());
            prefer(Comparison::AtLeast, least.into());
        }
    }

    /// The fewest and most items for a list whose count is about to be written.
    fn items_wanted(&self, growth: Growth<'_>, id: ListId) -> [u64; 2] {
        let list = &self.format.lists[id];
        if !self.context.analysis.places[list.node].has_recursion {
            return [0, self.room_for_items(id)];
        }
        let step = list.step(1);
        if !self.is_shallow_enough(growth, step) {
            return [0, 0];
        }
        let own_digit = u64::from(growth.count.is_none());
        let affordable =
            self.room(growth).saturating_sub(own_digit) / self.least(growth, step).max(1);
        let liked = match growth.form {
            Form::Deep => 1,
            Form::Comb | Form::Balanced => 2,
            Form::Random => 4,
            Form::Flat => affordable,
        };
        [affordable.min(1), affordable.min(liked)]
    }
}
