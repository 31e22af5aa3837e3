//! Sharing out a growth among the parts of a sequence, a choice or a list.

use super::LITTLE;
use crate::input::constraints::ItemBounds;
use crate::spec::format::{ListId, NodeId};
use crate::testgen::generate::builder::{Builder, Built, Model};
use crate::testgen::generate::nest::{Form, Growth};

impl<'b> Builder<'b> {
    /// What one of several parts takes of the `spare` size.
    fn share(&mut self, form: Form, spare: u64, parts: u64) -> u64 {
        match form {
            _ if parts <= 1 => spare,
            Form::Deep => spare,
            Form::Comb => spare * self.choices.up_to(1),
            Form::Balanced => spare / parts,
            Form::Random => self.choices.up_to(spare.min(2 * spare / parts)),
            Form::Flat => self.choices.up_to(spare.min(LITTLE)),
        }
    }

    /// Calls `write` for what is to take so much, and is to leave at least `later` for the rest.
    fn with_share(
        &mut self,
        growth: Growth<'b>,
        takes: u64,
        later: u64,
        write: impl FnOnce(&mut Self) -> Built,
    ) -> Built {
        let wanted = self.grown().saturating_add(takes);
        let limit = growth.limit.saturating_sub(later);
        self.growth = Some(Growth {
            wanted,
            limit,
            ..growth
        });
        let outcome = write(self);
        self.growth = Some(growth);
        outcome
    }

    /// Writes `node`, which the `rest` of its sequence follows.
    #[inline]
    pub(in crate::testgen::generate) fn write_before(
        &mut self,
        node: NodeId,
        rest: &[NodeId],
        model: Model<'_>,
    ) -> Built {
        let Some(growth) = self.growth else {
            return self.write(node, model);
        };
        let places = &self.context.analysis.places;
        let later = self.least(growth, rest);
        let mut takes = self.room(growth).saturating_sub(later);
        if places[node].has_recursion {
            let own = self.least(growth, &[node]);
            let others = rest
                .iter()
                .filter(|&&other| places[other].has_recursion)
                .count();
            takes = own + self.share(growth.form, takes.saturating_sub(own), 1 + others as u64);
        }
        self.with_share(growth, takes, later, |this| this.write(node, model))
    }

    /// Those that suit the room that there is. All of them, outside a growth.
    pub(in crate::testgen::generate) fn alternatives_in_growth(
        &self,
        alternatives: &[NodeId],
    ) -> Vec<NodeId> {
        let mut suited = alternatives.to_vec();
        let Some(growth) = self.growth else {
            return suited;
        };
        let places = &self.context.analysis.places;
        let least = |node: NodeId| self.least(growth, &[node]);
        let nests = |node: NodeId| places[node].has_recursion;
        let room = self.room(growth);
        let most = growth.limit.saturating_sub(self.grown());
        let has_spare = alternatives.iter().any(|&node| least(node) < room);
        let shortest = alternatives
            .iter()
            .map(|&node| self.format.nodes[node].shortest)
            .min();
        let preferences: [&dyn Fn(NodeId) -> bool; 5] = [
            &|node| self.is_shallow_enough(growth, &[node]),
            &|node| least(node) <= most,
            &|node| !nests(node) || (has_spare && least(node) <= room),
            &|node| nests(node) == has_spare,
            // With no room, only the shortest way is sure to end.
            &|node| {
                !nests(node)
                    || has_spare && least(node) <= room
                    || Some(self.format.nodes[node].shortest) == shortest
            },
        ];
        for is_preferred in preferences {
            if suited.iter().any(|&node| is_preferred(node)) {
                suited.retain(|&node| is_preferred(node));
            }
        }
        suited
    }

    /// Writes the items of a list that nests, for as long as there is room. Says how many.
    pub(in crate::testgen::generate) fn grow_items(
        &mut self,
        growth: Growth<'b>,
        id: ListId,
        bounds: ItemBounds,
    ) -> Built<u64> {
        let list = &self.format.lists[id];
        let each = self.least(growth, list.step(1));
        let close = self.least(growth, list.close.as_slice());
        let mut done = 0;
        while done < bounds.max {
            let step = list.step(done);
            let due = bounds.min.saturating_sub(done + 1);
            let later = each.saturating_mul(due).saturating_add(close);
            let own = self.least(growth, step);
            let room = self.room(growth).saturating_sub(later);
            if done >= bounds.min && (room < own.max(1) || !self.is_shallow_enough(growth, step)) {
                break;
            }
            let expected = if done == 0 || growth.form != Form::Balanced {
                2
            } else {
                1
            };
            let parts = (due + 1).max(expected).min(bounds.max - done);
            let takes = own + self.share(growth.form, room.saturating_sub(own), parts);
            done += 1;
            self.context.lists[id].length = done;
            self.context.constraints.begin_item(id);
            self.with_share(growth, takes, later, |this| this.in_turn(step, |_| None))?;
        }
        Ok(done)
    }
}
