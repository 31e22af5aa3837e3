//! Which columns of a sheet say the same as a column of an earlier one.

use super::index::{Index, Pair};
use super::names;
use crate::grading::sheet::{ColumnRole, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::quote;

/// A column that has values in common with one of an earlier sheet.
pub(super) struct Link {
    pub column: usize,
    pub other_sheet: usize,
    pub pairs: Vec<Pair>,
    /// Whether it goes 1, 2, 3 in both sheets, so that it may only number their rows.
    pub is_serial: bool,
}

/// The links from the sheet at `position`. To each earlier sheet they are by ids and addresses, or
/// else by row numbers that the names bear out, or else by names.
pub(super) fn find(sheets: &[Sheet], indexes: &[Vec<Index>], position: usize) -> Vec<Link> {
    let mut by_id = Vec::new();
    let mut by_other_means = Vec::new();
    for other_sheet in 0..position {
        let sides = Sides {
            sheet: &sheets[position],
            indexes: &indexes[position],
            other: &sheets[other_sheet],
            other_indexes: &indexes[other_sheet],
            other_sheet,
        };
        let links = sides.by_id();
        if links.is_empty() {
            let by_number = sides
                .by(ColumnRole::RowNumber)
                .filter(|link| sides.names_agree(link));
            by_other_means.extend(by_number.or_else(|| sides.by(ColumnRole::Name)));
        }
        by_id.extend(links);
    }
    if by_id.is_empty() {
        by_other_means
    } else {
        by_id
    }
}

struct Sides<'a> {
    sheet: &'a Sheet,
    indexes: &'a [Index],
    other: &'a Sheet,
    other_indexes: &'a [Index],
    other_sheet: usize,
}

impl Sides<'_> {
    fn link(&self, index: &Index, other: &Index) -> Option<Link> {
        let pairs = index.pairs(other);
        (!pairs.is_empty()).then_some(Link {
            column: index.column,
            other_sheet: self.other_sheet,
            pairs,
            is_serial: is_serial(self.sheet, index) && is_serial(self.other, other),
        })
    }

    fn by(&self, role: ColumnRole) -> Option<Link> {
        let index = self.indexes.iter().find(|index| index.role == role)?;
        let other = self.other_indexes.iter().find(|index| index.role == role)?;
        self.link(index, other)
    }

    /// For each column of ids, the other sheet's that it has most in common with.
    fn by_id(&self) -> Vec<Link> {
        let holds_ids =
            |index: &&Index| matches!(index.role, ColumnRole::Id | ColumnRole::Identifier);
        let mut links = Vec::new();
        for index in self.indexes.iter().filter(holds_ids) {
            // Reversed, so that a tie goes to the ids' own column.
            let others = self.other_indexes.iter().filter(holds_ids).rev();
            let candidates = others.filter_map(|other| {
                self.link(index, other)
                    .filter(|link| self.is_no_chance(link, index, other))
            });
            links.extend(candidates.max_by_key(|link| link.pairs.len()));
        }
        let surer = links.iter().filter(|link| !link.is_serial);
        let most_pairs = surer.map(|link| link.pairs.len()).max();
        links.retain(|link| !link.is_serial || Some(link.pairs.len()) > most_pairs);
        links
    }

    /// Two systems of numbers may well have a few in common.
    fn is_no_chance(&self, link: &Link, index: &Index, other: &Index) -> bool {
        let title = &self.sheet.columns[index.column].title;
        let other_title = &self.other.columns[other.column].title;
        let first = self.sheet.rows[link.pairs[0].row].text(index.column);
        first.contains(char::is_alphabetic)
            || (index.role, other.role) == (ColumnRole::Id, ColumnRole::Id)
            || title.words.key() == other_title.words.key()
            || 2 * link.pairs.len() > self.sheet.rows.len().min(self.other.rows.len())
    }

    fn names_agree(&self, link: &Link) -> bool {
        link.pairs.iter().all(|pair| {
            let name = names::key(&self.sheet.name(&self.sheet.rows[pair.row]));
            let other = names::key(&self.other.name(&self.other.rows[pair.other_row]));
            !name.is_empty() && !other.is_empty() && names::agree(&name, &other)
        })
    }
}

fn is_serial(sheet: &Sheet, index: &Index) -> bool {
    let mut rows = sheet.rows.iter().zip(1..);
    sheet.rows.len() > 2 && rows.all(|(row, number)| row.text(index.column).parse() == Ok(number))
}

/// The fault of a sheet for which [`find`] finds nothing.
pub(super) fn missing(sheets: &[Sheet], position: usize) -> Diagnostic {
    let title = |sheet: &Sheet| sheet.columns[sheet.id].title.text.clone();
    let sheet = &sheets[position];
    let file = &sheet.file;
    let first_file = &sheets[0].file;
    let has_row_numbers = |sheet: &&Sheet| sheet.columns[sheet.id].role == ColumnRole::RowNumber;
    if let Some(numbered) = sheets[..=position].iter().find(has_row_numbers).map(title) {
        let numbers = quote(&numbered);
        let message =
            format!("{file} cannot be joined to {first_file}: {numbers} only numbers the rows");
        let advice =
            format!("if a student has the same number in each sheet, set `id = {numbered:?}`");
        return Diagnostic::error(message).note(advice);
    }
    let fault = Diagnostic::error(format!(
        "{file} has no student in common with {first_file}: one has {} for its ids, and the other {}",
        quote(title(sheet)),
        quote(title(&sheets[0]))
    ));
    fault.note("give both a column of the same ids, e-mail addresses or names")
}
