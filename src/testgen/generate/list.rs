//! Writing a list: how many items, and each of them.

use super::analysis::Role;
use super::builder::{Builder, Written};
use super::distribution::{Distribution, Span};
use super::narrow::Window;
use super::number::push_units;
use super::{MAX_VALUES, OPEN_VALUES, graph};
use crate::input::constraints::{Broken, ItemBounds};
use crate::spec::format::{
    Cells, Check, FastPath, Kind, ListId, NodeId, Row, Separator, UNBOUNDED,
};
use crate::support::number::Number;
use crate::support::text::quote;

/// A shorter list is not worth setting a lane up for, and mostly keeps the moods it finds.
const LONG: u64 = 12;

impl Builder<'_> {
    pub(super) fn list(&mut self, id: ListId, followed: Option<usize>) -> Written {
        let list = &self.format.lists[id];
        let item_bounds = self.constraints.begin_list(id, self.location());
        self.settle()?;
        let item = self.format.uses[list.item].node;
        let mut items = self.children(followed);
        items.retain(|position| {
            self.guide.is_some_and(|guide| {
                guide.tree[*position].node == item && !guide.edit.dropped.contains(position)
            })
        });
        let target = self.target(id, item_bounds, followed, items.len() as u64)?;
        self.prepare(id, target)?;

        let needs_luck = self
            .format
            .uses_within(item)
            .flat_map(|rule| &self.format.uses[rule].checks)
            .any(|check| matches!(check, Check::Unique { .. }));
        let may_fail = list.steps[1]
            .iter()
            .any(|&node| self.analysis.places[node].may_fail);
        while self.constraints.items(id) < target {
            let done = self.constraints.items(id);
            if done == 1
                && target >= LONG
                && self.guide.is_none()
                && self.write_fast_path(id, target - 1)
            {
                break;
            }
            self.constraints.begin_item(id);
            let (step, followed) = (list.step(done), items.get(done as usize).copied());
            // The last of n different items takes about n tries to find.
            let extra_tries = if needs_luck { 12 * done } else { 0 };
            self.with_retries(may_fail && followed.is_none(), extra_tries, |this| {
                this.in_turn(step, |position| followed.filter(|_| step[position] == item))
            })?;
        }
        if let Some(close) = list.close.filter(|_| target > 0) {
            self.write(close, None)?;
        }
        self.constraints.end_list(id, self.location());
        self.settle()
    }

    fn target(
        &mut self,
        id: ListId,
        item_bounds: ItemBounds,
        followed: Option<usize>,
        present: u64,
    ) -> Written<u64> {
        let list = &self.format.lists[id];
        let miscount = self
            .guide
            .and_then(|guide| guide.edit.miscount)
            .filter(|&(position, _)| Some(position) == followed);
        let wanted = match miscount {
            Some((_, true)) => item_bounds.max.saturating_add(1),
            Some((_, false)) => item_bounds
                .min
                .checked_sub(1)
                .ok_or("a list cannot have fewer than no items")?,
            None if !item_bounds.is_known => 0,
            None if item_bounds.min == item_bounds.max => item_bounds.min,
            None => self.free_target(id, item_bounds, followed.map(|_| present))?,
        };
        if let Some((_, is_above)) = miscount {
            self.admit(
                self.format.uses[list.item].node,
                if is_above {
                    Broken::Above("count")
                } else {
                    Broken::Below("count")
                },
                "",
            )?;
        }
        let most = if self.is_flawed() {
            self.plan.values.saturating_sub(self.out.len() as u64 / 8)
        } else {
            2 * MAX_VALUES
        };
        if wanted > most.max(present) {
            return Err(format!(
                "the count of {} comes to {wanted}, which is too many to write",
                quote(self.format.name(list.item))
            ));
        }
        Ok(wanted)
    }

    /// The length of a list that has a choice of them.
    fn free_target(
        &mut self,
        id: ListId,
        item_bounds: ItemBounds,
        present: Option<u64>,
    ) -> Written<u64> {
        let list = &self.format.lists[id];
        let (least, most) = self.capacity_here(id);
        let (least, most) = (least.max(item_bounds.min), most.min(item_bounds.max));
        let mut window = Window {
            low: least.into(),
            high: most.into(),
            scale: 0,
        };
        let item = self.format.uses[list.item].node;
        // Only where each item counts once is the list's length what a `count(…)` gains.
        if !self
            .format
            .subtree(item)
            .any(|inner| matches!(self.format.nodes[inner].kind, Kind::List(_)))
        {
            self.narrow_by_totals(list.node, &mut window);
            if self.format.subtree(item).any(|inner| {
                !self.analysis.places[inner].total_goals.is_empty()
                    && matches!(self.format.nodes[inner].kind, Kind::Choice(_))
            }) {
                window.high = most.into();
            }
        }
        self.narrow_by_length(list.node, &mut window);
        let count = |end: &Number| end.to_i64().map_or(UNBOUNDED, i64::unsigned_abs);
        if window.is_empty() {
            return Err(format!(
                "no number of {} items meets every key",
                quote(self.format.name(list.item))
            ));
        }
        let (least, most) = (count(&window.low), count(&window.high));
        Ok(present.map_or_else(
            || self.pick_within_budget(list.node, least, most),
            |present| present.clamp(least, most),
        ))
    }

    /// A length for the list or text at `node` that keeps the whole input within the plan's budget.
    pub(super) fn pick_within_budget(&mut self, node: NodeId, least: u64, most: u64) -> u64 {
        let is_open = most > UNBOUNDED / 4;
        let affordable = (if is_open {
            OPEN_VALUES.min(self.plan.values)
        } else {
            self.plan.values
        } / self.weight_of_one(node, is_open))
        .max(2);
        self.was_capped |= !is_open && affordable < most;
        self.pick_size(least, most.min(affordable).max(least))
    }

    fn prepare(&mut self, id: ListId, target: u64) -> Written {
        let list = &self.format.lists[id];
        self.lists[id].target = target;
        self.lists[id].edges.clear();
        list.memories
            .iter()
            .for_each(|&memory| self.decks[memory] = None);
        if self.guide.is_some() {
            return Ok(());
        }
        if self.rng.one_in(if target >= LONG { 2 } else { 4 }) {
            self.format
                .subtree(list.node)
                .for_each(|node| self.distributions[node] = Distribution::random(&mut self.rng));
        }
        if let Some(graph) = list
            .graph
            .as_ref()
            .filter(|graph| graph.ends.iter().all(|end| end.value.variable().is_some()))
        {
            let nodes = self.constraints.node_count(id);
            let is_tidy = self.plan.is_retry && self.rng.one_in(2);
            self.lists[id].edges =
                graph::edges(&mut self.rng, nodes, target, graph.shape, is_tidy).ok_or_else(|| {
                    format!(
                        "no graph of the kind that {} asks for has {nodes} nodes and {target} edges",
                        quote(self.format.name(list.item))
                    )
                })?;
        }
        Ok(())
    }

    /// Writes `count` later steps in one loop, if nothing watches their values.
    fn write_fast_path(&mut self, id: ListId, count: u64) -> bool {
        let is_written = match &self.format.lists[id].fast_path {
            Some(FastPath::Row(row)) if row.watched_item.is_none() => {
                self.write_rows(row, count).is_some()
            }
            Some(FastPath::Cells(cells)) if cells.tallies.is_empty() => {
                self.write_cells(id, cells, count)
            }
            _ => false,
        };
        self.constraints
            .skip_items(id, if is_written { count } else { 0 });
        is_written
    }

    fn write_rows(&mut self, row: &Row, count: u64) -> Option<()> {
        let mut columns = Vec::new();
        for field in row.fields.iter() {
            if field.is_watched || self.analysis.role(field.node) != Role::Value {
                return None;
            }
            let (window, places) = self.free_window(field.node, field.kind).ok()?;
            columns.push((field, self.span(field.node, &window)?, window.scale, places));
        }
        let push_separator = |out: &mut Vec<u8>, separator: Separator| {
            // A copy of a fixed length needs no call.
            out.extend_from_slice(&separator.word.to_le_bytes());
            out.truncate(out.len() - 8 + separator.length);
        };
        for later in (0..count).rev() {
            push_separator(&mut self.out, row.before);
            for (field, span, scale, least_places) in &columns {
                let units = self.distributions[field.node].pick(&mut self.rng, span, later);
                push_units(&mut self.out, units, *scale, *least_places);
                push_separator(&mut self.out, field.after);
            }
        }
        Some(())
    }

    fn write_cells(&mut self, id: ListId, cells: &Cells, count: u64) -> bool {
        let alphabet: Vec<u8> = (b' '..=b'~')
            .filter(|&byte| cells.class.contains(byte.into()))
            .collect();
        if !alphabet.is_empty() {
            let (span, distribution) = (
                Span::positions(alphabet.len()),
                &mut self.distributions[self.format.lists[id].node],
            );
            self.out.extend(
                (0..count)
                    .rev()
                    .map(|later| alphabet[distribution.pick(&mut self.rng, &span, later) as usize]),
            );
        }
        !alphabet.is_empty()
    }
}
