//! Which columns of a sheet say the same as a column of an earlier one.

use super::index::{Index, Pair};
use crate::grading::sheet::{ColumnRole, Setting, Sheet};
use crate::support::diagnostic::Diagnostic;
use crate::support::text::{Likeness, PersonName, quote};

type Answer = (Setting, Vec<String>);

/// A column that has values in common with one of an earlier sheet.
pub(super) struct Link {
    pub column: usize,
    pub other_sheet: usize,
    pub pairs: Vec<Pair>,
    /// Whether it may only number the rows of each sheet.
    is_serial: bool,
}

/// The links from the sheet at `position`. To each earlier sheet they are by ids and addresses, or
/// else by serial numbers that the names bear out, or else by names. Another section has none. For
/// any other sheet with none, it gives the fault and perhaps the setting that would settle it.
pub(super) fn find(
    sheets: &[Sheet],
    indexes: &[Vec<Index>],
    position: usize,
) -> Result<Vec<Link>, (Diagnostic, Option<Answer>)> {
    let sheet = &sheets[position];
    let mut by_id = Vec::new();
    let mut by_other_means = Vec::new();
    let mut unchecked = None;
    let mut is_section = false;
    for (other_sheet, other) in sheets[..position].iter().enumerate() {
        let sides = Sides {
            sheet,
            indexes: &indexes[position],
            other,
            other_indexes: &indexes[other_sheet],
            other_sheet,
        };
        let (serial, sure): (Vec<Link>, Vec<Link>) = sides.by_id().partition(|link| link.is_serial);
        let serial = serial.into_iter().next();
        by_id.extend(sure);
        if sides.have_names() {
            by_other_means.extend(
                serial
                    .filter(|link| sides.names_agree(link))
                    .or_else(|| sides.by_name()),
            );
        } else {
            let shared = sides.has_numbers_title().then_some(sheet.id);
            let column = serial.map(|link| link.column).or(shared);
            unchecked = unchecked.or(column.map(|column| (column, other_sheet)));
        }
        is_section |= sheet.is_like(other) && (sides.have_names() || sides.have_one_id_title());
    }

    let title = |sheet: &Sheet, column: usize| sheet.columns[column].title.text.clone();
    let file = &sheet.file;
    if !by_id.is_empty() {
        Ok(by_id)
    } else if let Some((column, other_sheet)) = unchecked.filter(|_| by_other_means.is_empty()) {
        let (numbers, other_file) = (title(sheet, column), &sheets[other_sheet].file);
        let message = format!(
            "{file} cannot be joined to {other_file}: {} may only number the rows",
            quote(&numbers)
        );
        let answer = (Setting::Id, vec![numbers]);
        let name_it = sheet.options.advise(answer.0, &answer.1);
        let advice = format!("if a student has the same number in each sheet, {name_it}");
        Err((Diagnostic::error(message).note(advice), Some(answer)))
    } else if !by_other_means.is_empty() || is_section {
        Ok(by_other_means)
    } else {
        let fault = Diagnostic::error(format!(
            "{file} has no student in common with {}: one has {} for its ids, and the other {}",
            sheets[0].file,
            quote(title(sheet, sheet.id)),
            quote(title(&sheets[0], sheets[0].id))
        ));
        Err((
            fault.note("give both a column of ids, addresses or names, with one title"),
            None,
        ))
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
            is_serial: index.is_serial && other.is_serial
                || [index.role, other.role].contains(&ColumnRole::RowNumber),
        })
    }

    fn have_names(&self) -> bool {
        let has_names = |sheet: &Sheet| sheet.rows.iter().any(|row| !sheet.name(row).is_empty());
        has_names(self.sheet) && has_names(self.other)
    }

    fn have_one_title(&self, column: usize, other_column: usize) -> bool {
        let title = &self.sheet.columns[column].title;
        title.words.key() == self.other.columns[other_column].title.words.key()
    }

    fn have_one_id_title(&self) -> bool {
        self.have_one_title(self.sheet.id, self.other.id)
    }

    /// Whether this sheet has only row numbers for ids, and the other numbers its rows likewise.
    fn has_numbers_title(&self) -> bool {
        let mut numbers = self.other.with_role(ColumnRole::RowNumber);
        self.indexes[0].role == ColumnRole::RowNumber
            && numbers.any(|column| self.have_one_title(self.sheet.id, column))
    }

    fn covers_most(&self, link: &Link) -> bool {
        2 * link.pairs.len() > self.sheet.rows.len().min(self.other.rows.len())
    }

    /// Where both sheets have ids of one kind, a few names in common are only namesakes.
    fn by_name(&self) -> Option<Link> {
        let is_name = |index: &&Index| index.role == ColumnRole::Name;
        let link = self.link(
            self.indexes.iter().find(is_name)?,
            self.other_indexes.iter().find(is_name)?,
        )?;
        let ids = &self.indexes[0];
        let has_own_ids = ids.role == ColumnRole::Id && !ids.is_serial && self.have_one_id_title();
        (!has_own_ids || self.covers_most(&link)).then_some(link)
    }

    /// For each column of ids, the link to the other sheet's that it has most in common with.
    fn by_id(&self) -> impl Iterator<Item = Link> {
        let holds_ids = |index: &&Index| index.role != ColumnRole::Name;
        self.indexes
            .iter()
            .filter(holds_ids)
            .filter_map(move |index| {
                // They are reversed, so that a tie goes to the ids' own column.
                let others = self.other_indexes.iter().filter(holds_ids).rev();
                let candidates = others.filter_map(|other| {
                    self.link(index, other)
                        .filter(|link| self.is_no_chance(link, index, other))
                });
                candidates.max_by_key(|link| link.pairs.len())
            })
    }

    /// Two systems of numbers may well have a few in common.
    fn is_no_chance(&self, link: &Link, index: &Index, other: &Index) -> bool {
        let first = self.sheet.rows[link.pairs[0].row].text(index.column);
        first.contains(char::is_alphabetic)
            || (index.role, other.role) == (ColumnRole::Id, ColumnRole::Id)
            || self.have_one_title(index.column, other.column)
            || self.covers_most(link)
    }

    fn names_agree(&self, link: &Link) -> bool {
        let name = |sheet: &Sheet, row: usize| PersonName::new(&sheet.name(&sheet.rows[row]));
        link.pairs.iter().all(|pair| {
            let (own, other) = (name(self.sheet, pair.row), name(self.other, pair.other_row));
            let are_named = !own.is_empty() && !other.is_empty();
            are_named && own.likeness(&other) >= Likeness::Close
        })
    }
}
