//! Who a row is: its id, its name, and the keys by which it is compared with other rows.

use std::borrow::Cow;

use super::account::ColumnRole;
use super::header::LOGINS;
use super::row::{Row, is_figure};
use super::title::Words;
use super::write::unguarded;
use super::{Sheet, require_none, score};
use crate::support::error::Result;

/// A student on a roster.
pub(crate) struct Person {
    pub id: String,
    pub name: String,
    pub logins: Vec<String>,
    pub participant: String,
}

impl Sheet {
    pub(crate) fn has_names_for_ids(&self) -> bool {
        self.columns[self.id].role == ColumnRole::Name
    }

    pub(crate) fn id<'r>(&self, row: &'r Row) -> Cow<'r, str> {
        if self.has_names_for_ids() && self.name.len() > 1 {
            return Cow::Owned(self.name(row));
        }
        Cow::Borrowed(identifier(row.text(self.id)))
    }

    pub(crate) fn name(&self, row: &Row) -> String {
        let parts: Vec<&str> = self
            .name
            .iter()
            .flat_map(|&column| unguarded(row.text(column)).split_whitespace())
            .collect();
        parts.join(" ")
    }

    /// What a column that tells students apart has in `row`, in a form that ignores case.
    pub(crate) fn key(&self, row: &Row, column: usize) -> String {
        if self.name.contains(&column) {
            return Words::new(&self.name(row)).key().to_owned();
        }
        id_key(row.text(column))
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

    /// The words that say who the row is, or else its first cell.
    pub(super) fn label<'r>(&'r self, row: &'r Row) -> &'r str {
        let words = self.personal_cells(row).find(|text| !is_figure(text));
        let first = || row.filled().next().map(|(_, text)| text);
        words.or_else(first).unwrap_or_default()
    }

    /// Whether `name` is the row's label, id or name, or is like `row 14`.
    pub(super) fn is_called(&self, row: &Row, name: &str) -> bool {
        if let Some(number) = name.strip_prefix("row ")
            && let Ok(number) = number.parse::<u64>()
        {
            return number == row.number;
        }
        let wanted = Words::new(name);
        let is_it = |text: &str| !wanted.key().is_empty() && Words::new(text).key() == wanted.key();
        is_it(self.label(row)) || is_it(&self.id(row)) || is_it(&self.name(row))
    }

    /// The students, for a sheet that serves as a roster.
    pub(crate) fn people(self) -> Result<Vec<Person>> {
        let mut people = Vec::new();
        for row in &self.rows {
            let mut logins = Vec::new();
            for (column, text) in row.filled() {
                let column = &self.columns[column];
                if column.is_personal() && (column.title.is(LOGINS) || text.contains('@')) {
                    let login = identifier(text);
                    let user = login.split_once('@').map_or(login, |(user, _)| user);
                    logins.extend([login.to_owned(), user.to_owned()]);
                }
            }
            people.push(Person {
                id: self.id(row).into_owned(),
                name: self.name(row),
                logins,
                participant: participant(row).unwrap_or_default().to_owned(),
            });
        }
        require_none(self.faults)?;
        Ok(people)
    }
}

/// An id in the form in which it is compared.
pub(crate) fn id_key(id: &str) -> String {
    identifier(id).to_lowercase()
}

/// An id less the `="007"`, `'007` or Brightspace's `#007` that makes a spreadsheet keep it as text.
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

/// The number in a cell such as `Participant 123`, or `Participante123`, of a Moodle worksheet.
fn participant(row: &Row) -> Option<&str> {
    row.filled().find_map(|(_, text)| {
        let digits = text
            .strip_prefix("Participant")?
            .trim_start_matches(['e', ' ']);
        digits.parse::<u64>().is_ok().then_some(digits)
    })
}
