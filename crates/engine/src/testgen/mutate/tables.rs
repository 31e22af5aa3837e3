//! Edits of values that stand in rows of one length. Most keep the totals of the rows or columns.

use super::Editor;
use crate::input::tree::Part;

impl<'t> Editor<'_, 't> {
    /// Of the table that holds the value `cell`.
    pub(super) fn edit_table(&mut self, cell: Part<'t>) -> Option<()> {
        let cells: Vec<Part<'t>> = self.tree.parts_of(cell.node()).collect();
        let width = self.first_line_length(&cells);
        let height = cells.len() / width;
        if width < 2 || height < 2 || width * height != cells.len() {
            return None;
        }
        let (one, other) = (self.index(width)?, self.index(width)?);
        let shift = *self.rng.choose(&[0, 1, 1, width - 1, width - 1]);
        let way = self.rng.up_to(if width == height { 7 } else { 5 });
        for (position, cell) in cells.iter().enumerate() {
            let (row, column) = (position / width, position % width);
            let (from_row, from_column) = match way {
                0 if column == one => (row, other),
                0 if column == other => (row, one),
                1 => (row, width - 1 - column),
                2 => (row, (column + one) % width),
                3 | 4 => (one % height, (column + row * shift) % width),
                5 if column == one => (other % height, column),
                6 => (column, row),
                7 => (row.min(column), row.max(column)),
                _ => (row, column),
            };
            let source = cells[from_row * width + from_column];
            self.edits.set_text(cell.id, source.bytes());
        }
        Some(())
    }

    fn first_line_length(&self, cells: &[Part<'_>]) -> usize {
        let is_on_one_line = |pair: &&[Part<'_>]| {
            let between = pair[0].span().end..pair[1].span().start;
            !self.tree.bytes()[between].contains(&b'\n')
        };
        1 + cells.windows(2).take_while(is_on_one_line).count()
    }
}
