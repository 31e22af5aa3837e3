//! Writing a list: how many items, and each of them.

use support::backoff::Backoff;
use support::text::quote;

use super::builder::{Builder, Built, Excess, Fidelity, Model};
use super::plan::MAX_VALUES;
use crate::input::constraints::ItemBounds;
use crate::input::tree::Edited;
use crate::spec::format::{Check, Demand, End, Kind, ListId, Measure};

/// A shorter list is not worth the fast path, and mostly keeps the distributions that it finds.
pub(super) const LONG: u64 = 12;

impl Builder<'_> {
    pub(super) fn list(&mut self, id: ListId, model: Model<'_>) -> Built {
        let format = self.format;
        let list = &format.lists[id];
        let bounds = self.context.constraints.begin_list(id, self.location());
        self.check_violations()?;
        let length = match self.growth {
            Some(growth) if self.context.analysis.places[list.node].has_recursion => {
                self.grow_items(growth, id, bounds)?
            }
            _ => self.items(id, bounds, model)?,
        };
        if let Some(close) = list.close
            && length > 0
        {
            let last = model.and_then(|model| model.children().last());
            let is_close =
                |last: &Edited<'_>| last.original().is_some_and(|last| last.node() == close);
            self.write(close, last.filter(is_close))?;
        }
        self.context.constraints.end_list(id, self.location());
        self.check_violations()
    }

    /// Writes the items, and says how many.
    fn items(&mut self, id: ListId, bounds: ItemBounds, model: Model<'_>) -> Built<u64> {
        let format = self.format;
        let list = &format.lists[id];
        let items = model.map(Edited::items).unwrap_or_default();
        let length = self.length(id, bounds, model, items.len() as u64)?;
        self.begin(id, length);
        self.plan_shape(id, length, length != items.len() as u64)?;

        let item_node = format.item_node(id);
        let mut checks = format
            .uses_within(item_node)
            .flat_map(|rule| &format.uses[rule].checks);
        let has_unique = checks.any(|check| matches!(check, Check::Unique { .. }));
        let may_fail = list
            .step(1)
            .iter()
            .any(|&node| self.context.analysis.places[node].may_fail);
        let mut backoff = Backoff::default();
        let mut done = 0;
        while done < length {
            if done > 0 && length >= LONG && self.choices.is_random() && backoff.is_due() {
                let written = self.write_fast(id, length - done);
                backoff.note(written > 0);
                done += written;
                if done == length {
                    break;
                }
            }
            self.context.constraints.begin_item(id);
            let step = list.step(done);
            let item = items.get(done as usize).copied();
            let model_at = |index: usize| match step[index] {
                node if node == item_node => item,
                node if matches!(format.nodes[node].kind, Kind::Literal(_)) => None,
                node => item?.separator(node),
            };
            if may_fail && item.is_none() {
                // The last of n different items takes about n tries to find.
                let extra_tries = if has_unique { 12 * done } else { 0 };
                self.with_retries(extra_tries, |this| this.in_turn(step, model_at))?;
            } else {
                self.in_turn(step, model_at)?;
            }
            done += 1;
        }
        Ok(length)
    }

    /// How many items to write, where the model has `present`.
    fn length(
        &mut self,
        id: ListId,
        bounds: ItemBounds,
        model: Model<'_>,
        present: u64,
    ) -> Built<u64> {
        let list = &self.format.lists[id];
        let wanted = if let Some(end) = self.end_to_pass(model) {
            let wanted = match end {
                End::Max => bounds.max.saturating_add(1),
                End::Min => bounds
                    .min
                    .checked_sub(1)
                    .ok_or("a list cannot have fewer than no items")?,
            };
            self.violate(
                Some(
                    self.format
                        .constraint(list.item, Demand::Bound(Measure::Count, end)),
                ),
                "",
            )?;
            wanted
        } else if self.fidelity == Fidelity::Verbatim && model.is_some() && bounds.is_known {
            present.clamp(bounds.min, bounds.max)
        } else if !bounds.is_known {
            0
        } else if bounds.min == bounds.max {
            bounds.min
        } else {
            let (least, most) = self.context.list_lengths(id, bounds)?.into_inner();
            match model {
                Some(_) => present.clamp(least, most),
                None => {
                    let most = most.min(self.room_for_items(id)).max(least);
                    let most = self.within_budget(list.node, least, most);
                    self.choices.size(least, most)
                }
            }
        };

        if self.fidelity != Fidelity::Loose
            && wanted != present
            && model.is_some_and(Edited::is_resized)
        {
            let name = quote(self.format.name(list.item));
            return Err(format!("the keys allow no list of {present} {name} here"));
        }
        let affordable = match self.violating {
            Some(_) => self
                .choices
                .plan
                .values
                .saturating_sub(self.out.len() as u64 / 8),
            None => 2 * MAX_VALUES,
        };
        if wanted > affordable.max(present) {
            let name = quote(self.format.name(list.item));
            return Err(format!(
                "the count of {name} comes to {wanted}, which is too many to write"
            ));
        }
        Ok(wanted)
    }

    /// The end of its count that the list which follows `model` is to go past, if any.
    fn end_to_pass(&self, model: Model<'_>) -> Option<End> {
        match self.violating?.excess? {
            Excess::Items(list, end) if model?.original()?.id == list => Some(end),
            _ => None,
        }
    }

    /// Makes the choices that hold for a whole list.
    fn begin(&mut self, id: ListId, length: u64) {
        let list = &self.format.lists[id];
        self.context.lists[id].length = length;
        for &memory in &list.memories {
            self.choices.reshuffle(memory);
        }
        let times = if length >= LONG { 2 } else { 4 };
        self.choices
            .vary_distributions(self.format.subtree(list.node), times);
    }
}
