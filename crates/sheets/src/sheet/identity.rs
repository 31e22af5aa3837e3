//! Who a row is: its id, its name, and the keys by which it is compared with other rows.

use std::borrow::Cow;
use std::collections::HashSet;
use std::path::Path;

use super::account::ColumnRole;
use super::header::IDS;
use super::row::{Row, is_figure};
use super::title::{Phrases, Words};
use super::write::unguarded;
use super::{Setting, Sheet, score};

impl Sheet {
    pub(crate) fn has_names_for_ids(&self) -> bool {
        self.columns[self.id].role == ColumnRole::Name
    }

    pub(crate) fn has_names(&self) -> bool {
        self.rows.iter().any(|row| !self.name(row).is_empty())
    }

    pub fn id<'r>(&self, row: &'r Row) -> Cow<'r, str> {
        if self.has_names_for_ids() {
            return Cow::Owned(self.name(row));
        }
        Cow::Borrowed(identifier(row.text(self.id)))
    }

    pub fn name(&self, row: &Row) -> String {
        let words = |&column: &usize| unguarded(row.text(column)).split_whitespace();
        Vec::from_iter(self.name.iter().flat_map(words)).join(" ")
    }

    /// What a column that tells students apart has in `row`, in a form that ignores case.
    pub fn key(&self, row: &Row, column: usize) -> String {
        if self.name.contains(&column) {
            return Words::new(&self.name(row)).key().to_owned();
        }
        id_key(row.text(column))
    }

    /// Whether `column` may only number the rows. It has small numbers, and two of these: a title
    /// that says no more than `ID`, numbers that count up by one, and no zeros in front.
    pub(crate) fn may_number_rows(&self, column: usize) -> bool {
        let texts = || self.rows.iter().map(|row| row.text(column));
        let is_small = |&number: &usize| number <= 2 * self.rows.len() + 10;
        let small = texts().map_while(|text| text.parse().ok().filter(is_small));
        let small: Vec<usize> = small.collect();
        let title = &self.columns[column].title;
        let is_plain = !title.is(IDS) || title.is(Phrases("id, numero, codigo, registro"));
        let counts = small.windows(2).all(|pair| pair[1] == pair[0] + 1);
        let is_padded = texts().any(|text| text.len() > 1 && text.starts_with('0'));
        small.len() == self.rows.len()
            && u8::from(is_plain) + u8::from(counts) > u8::from(is_padded)
    }

    /// The row's ids, logins and names.
    pub(super) fn personal_cells<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = &'r str> {
        let is_personal = |column: usize| {
            let column = &self.columns[column];
            column.is_personal()
                && (column.role != ColumnRole::RowNumber || column.index == self.id)
        };
        let cells = row.filled().filter(move |&(column, _)| is_personal(column));
        cells.map(|(_, text)| text)
    }

    /// The cells that don't say who the row is.
    pub(super) fn values<'r>(&'r self, row: &'r Row) -> impl Iterator<Item = (usize, &'r str)> {
        let is_value = |&(column, _): &(usize, &str)| !self.columns[column].is_personal();
        row.filled().filter(is_value)
    }

    /// What the row calls itself: its id unless that is a number, its name, or its first cell.
    pub(super) fn label(&self, row: &Row) -> String {
        let first = row.filled().next().map_or("", |(_, text)| text);
        let texts = [self.id(row).into_owned(), self.name(row)];
        let own = texts.into_iter().find(|text| !is_figure(text));
        own.unwrap_or_else(|| first.to_owned())
    }

    pub(crate) fn number_for(&self, row: &Row) -> String {
        if self.options.is_one_of_several {
            format!("{} row {}", self.file, row.number)
        } else {
            format!("row {}", row.number)
        }
    }

    /// The keys of the row's label, id and name, by which a teacher may call it.
    pub(super) fn callings(&self, row: &Row) -> [String; 3] {
        let texts = [self.label(row), self.id(row).into(), self.name(row)];
        texts.map(|text| Words::new(&text).key().to_owned())
    }

    /// A test for the rows that `setting` lists.
    pub(crate) fn called(&self, setting: Setting) -> impl Fn(&Row) -> bool {
        let names = self.options.get(setting);
        let number = |name: &String| {
            let (file, number) = name.rsplit_once("row ")?;
            let is_this_file = Path::new(&self.file).ends_with(file.trim_end());
            number.parse().ok().filter(|_| is_this_file)
        };
        let numbers: HashSet<u64> = names.iter().filter_map(number).collect();
        let keys = names.iter().map(|name| Words::new(name).key().to_owned());
        let keys: HashSet<String> = keys.filter(|key| !key.is_empty()).collect();
        move |row| {
            numbers.contains(&row.number)
                || !keys.is_empty() && self.callings(row).iter().any(|key| keys.contains(key))
        }
    }
}

/// An id in the form in which it is compared.
pub(crate) fn id_key(id: &str) -> String {
    identifier(id).to_lowercase()
}

/// An id less the `="007"`, `'007` or Brightspace's `#007` that makes a spreadsheet keep it as
/// text.
fn identifier(text: &str) -> &str {
    if let Some(rest) = text.strip_prefix("=\"")
        && let Some(id) = rest.strip_suffix('"')
    {
        return id;
    }
    if let Some(id) = text.strip_prefix('\'')
        && id.starts_with(|first: char| first.is_ascii_digit())
    {
        return id;
    }
    match text.strip_prefix('#') {
        Some(id) if !score::is_error(text) && !id.starts_with('#') => id,
        _ => unguarded(text),
    }
}
