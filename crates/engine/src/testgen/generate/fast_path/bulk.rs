//! Writing rows of numbers and cells of a grid, where no key relates one to another.

use super::push_separator;
use crate::spec::format::fast_path::{Cells, Field, Row};
use crate::spec::format::{ListId, NumberKind, TotalId};
use crate::testgen::generate::analysis::Role;
use crate::testgen::generate::builder::Builder;
use crate::testgen::generate::distribution::Span;
use crate::testgen::generate::units::push_units;
use crate::testgen::generate::window::{as_count, needed};

/// One number of a row that the fast path writes.
struct Column<'f> {
    field: &'f Field,
    span: Span,
    scale: u32,
    least_places: u32,
}

impl Builder<'_> {
    fn column<'f>(&self, field: &'f Field) -> Option<Column<'f>> {
        if self.context.analysis.role(field.node) != Role::Value
            || field.kind == NumberKind::Scientific
        {
            return None;
        }
        let window = self.context.free_window(field.node, field.kind).ok()?;
        Some(Column {
            field,
            span: self.context.span(field.node, &window)?,
            scale: window.scale,
            least_places: self.context.decimals(field.node).least as u32,
        })
    }

    pub(super) fn write_rows(&mut self, id: ListId, row: &Row, count: u64) -> Option<u64> {
        let columns = row.fields.iter().map(|field| self.column(field));
        let columns: Vec<Column<'_>> = columns.collect::<Option<_>>()?;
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
        self.context.constraints.skip_items(id, count);
        Some(count)
    }

    pub(super) fn write_cells(&mut self, id: ListId, cells: &Cells, count: u64) -> Option<u64> {
        let mut totals: Vec<TotalId> = cells.tallies.iter().map(|&(_, total)| total).collect();
        totals.sort_unstable();
        totals.dedup();
        let counted_by = |total: TotalId| -> Vec<u8> {
            let tallies = cells.tallies.iter().filter(|(_, own)| *own == total);
            tallies.map(|&(byte, _)| byte).collect()
        };
        let mut alphabet: Vec<u8> = (b' '..=b'~')
            .filter(|&byte| cells.class.contains(byte.into()))
            .collect();
        let mut rationed = Vec::new();
        for &total in &totals {
            if let Some(ration) = self.ration(id, total, count) {
                let bytes = counted_by(total);
                alphabet.retain(|byte| !bytes.contains(byte));
                rationed.extend(
                    (0..ration).map(|_| bytes[self.choices.up_to(bytes.len() as u64 - 1) as usize]),
                );
            }
        }
        if alphabet.is_empty() || rationed.len() as u64 > count {
            return None;
        }

        let node = self.format.lists[id].node;
        let span = Span::positions(alphabet.len());
        let start = self.out.len();
        let positions = (0..count)
            .rev()
            .map(|later| self.choices.usual_value(node, &span, later));
        self.out
            .extend(positions.map(|position| alphabet[position as usize]));
        let written = &mut self.out[start..];
        for (byte, position) in rationed.into_iter().zip(self.choices.positions(count)) {
            written[position as usize] = byte;
        }
        for &(byte, total) in &cells.tallies {
            let found = memchr::memchr_iter(byte, written).count();
            self.context.constraints.add_to_count(total, found as u64);
        }
        self.context.constraints.skip_items(id, count);
        Some(count)
    }

    /// How many of the next `count` cells are to add to `total`, unless any number may.
    fn ration(&mut self, id: ListId, total: TotalId, count: u64) -> Option<u64> {
        let list = self.format.lists[id].node;
        let goals = self.context.analysis.places[list].total_goals.iter();
        let goals = goals.filter(|(own, _)| *own == total).map(|(_, goal)| goal);
        let (room, places) = self
            .context
            .room_by_all(total, goals, self.format.item_node(id))?;
        let places = places.max(count);
        let needed = needed(&room);
        let allowed = room
            .greatest(0)
            .as_ref()
            .map_or(places, as_count)
            .min(places);
        if needed == 0 && allowed == places {
            return None;
        }
        let wanted = needed + self.choices.up_to(allowed.saturating_sub(needed));
        // Rounding at random gives each row its chance at a lone cell.
        let share = (u128::from(wanted) * u128::from(count)
            + u128::from(self.choices.up_to(places - 1)))
            / u128::from(places);
        Some((share as u64).max(needed.saturating_sub(places - count)))
    }
}
