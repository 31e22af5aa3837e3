//! Writing a list: how many items, and each of them.

use super::analysis::Role;
use super::builder::{Builder, Built, Fidelity, Model};
use super::context::Unread;
use super::distribution::Span;
use super::plan::{MAX_VALUES, OPEN_VALUES};
use super::units::push_units;
use crate::input::constraints::ItemBounds;
use crate::input::tree::Edited;
use crate::spec::format::fast_path::{Cells, Field, Row, Separator};
use crate::spec::format::{Check, Demand, End, FastPath, Kind, ListId, Measure, NodeId, UNBOUNDED};
use crate::support::text::quote;

/// A shorter list is not worth the fast path, and mostly keeps the distributions that it finds.
const LONG: u64 = 12;

/// One number of a row that the fast path writes.
struct Column<'f> {
    field: &'f Field,
    span: Span,
    scale: u32,
    least_places: u32,
}

impl Builder<'_> {
    pub(super) fn list(&mut self, id: ListId, model: Model<'_>) -> Built {
        let format = self.format;
        let list = &format.lists[id];
        let bounds = self.context.constraints.begin_list(id, self.location());
        self.check_violations()?;
        let items = model.map(Edited::items).unwrap_or_default();
        let length = self.length(id, bounds, model, items.len() as u64)?;
        self.begin(id, length)?;

        let item_node = format.item_node(id);
        let mut checks = format
            .uses_within(item_node)
            .flat_map(|rule| &format.uses[rule].checks);
        let has_unique = checks.any(|check| matches!(check, Check::Unique { .. }));
        let may_fail = list
            .step(1)
            .iter()
            .any(|&node| self.context.analysis.places[node].may_fail);
        for done in 0..length {
            if done == 1
                && length >= LONG
                && self.choices.is_random()
                && self.write_fast(id, length - 1)
            {
                break;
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
        }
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
                None => self.size_within_budget(list.node, least, most),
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
        let miscount = self.violating?.miscount?;
        (model?.original()?.id == miscount.list).then_some(miscount.end)
    }

    /// A length for the list or text at `node` that keeps the whole input within the plan's budget.
    pub(super) fn size_within_budget(&mut self, node: NodeId, least: u64, most: u64) -> u64 {
        let budget = self.choices.plan.values;
        let is_open = most > UNBOUNDED / 4;
        let affordable = if is_open {
            budget.min(OPEN_VALUES) / self.context.weight_of_one(node, Unread::Greatest)
        } else {
            budget / self.context.weight_of_one(node, Unread::Unknown)
        };
        let affordable = affordable.max(2);
        self.was_capped |= !is_open && affordable < most;
        self.choices.size(least, most.min(affordable).max(least))
    }

    /// Makes the choices that hold for a whole list.
    fn begin(&mut self, id: ListId, length: u64) -> Built {
        let list = &self.format.lists[id];
        let state = &mut self.context.lists[id];
        state.length = length;
        state.edges.clear();
        for &memory in &list.memories {
            self.choices.reshuffle(memory);
        }
        let times = if length >= LONG { 2 } else { 4 };
        self.choices
            .vary_distributions(self.format.subtree(list.node), times);

        if let Some(graph) = &list.graph
            && self.choices.is_random()
            && graph.ends.iter().all(|end| end.value.variable().is_some())
        {
            let nodes = self.context.constraints.node_count(id);
            state.edges = self.choices.edges(nodes, length, graph.shape).ok_or_else(|| {
                let name = quote(self.format.name(list.item));
                format!("no graph of the kind that {name} asks for has {nodes} nodes and {length} edges")
            })?;
        }
        Ok(())
    }

    /// Writes `count` later steps in one loop, if nothing watches their values.
    fn write_fast(&mut self, id: ListId, count: u64) -> bool {
        let is_written = match &self.format.lists[id].fast_path {
            Some(FastPath::Row(row)) => self.write_rows(row, count),
            Some(FastPath::Cells(cells)) if cells.tallies.is_empty() => {
                self.write_cells(id, cells, count)
            }
            _ => false,
        };
        if is_written {
            self.context.constraints.skip_items(id, count);
        }
        is_written
    }

    fn column<'f>(&self, field: &'f Field) -> Option<Column<'f>> {
        if self.context.analysis.role(field.node) != Role::Value {
            return None;
        }
        let window = self.context.free_window(field.node, field.kind).ok()?;
        Some(Column {
            field,
            span: self.span(field.node, &window)?,
            scale: window.scale,
            least_places: self.context.decimals(field.node).least as u32,
        })
    }

    fn write_rows(&mut self, row: &Row, count: u64) -> bool {
        let columns: Option<Vec<Column<'_>>> =
            row.fields.iter().map(|field| self.column(field)).collect();
        let Some(columns) = columns else {
            return false;
        };
        for later in (0..count).rev() {
            push_separator(&mut self.out, row.before);
            for column in &columns {
                let units = self
                    .choices
                    .usual_value(column.field.node, &column.span, later);
                push_units(&mut self.out, units, column.scale, column.least_places);
                push_separator(&mut self.out, column.field.after);
            }
        }
        true
    }

    fn write_cells(&mut self, id: ListId, cells: &Cells, count: u64) -> bool {
        let alphabet: Vec<u8> = (b' '..=b'~')
            .filter(|&byte| cells.class.contains(byte.into()))
            .collect();
        if alphabet.is_empty() {
            return false;
        }
        let node = self.format.lists[id].node;
        let span = Span::positions(alphabet.len());
        let positions = (0..count)
            .rev()
            .map(|later| self.choices.usual_value(node, &span, later));
        self.out
            .extend(positions.map(|position| alphabet[position as usize]));
        true
    }
}

#[inline]
fn push_separator(out: &mut Vec<u8>, separator: Separator) {
    // A copy of a fixed length needs no call.
    out.extend_from_slice(&separator.word.to_le_bytes());
    out.truncate(out.len() - 8 + usize::from(separator.length));
}
