//! The rows of one sheet, by what one column calls them.

use std::collections::HashMap;

use super::names;
use crate::grading::sheet::{ColumnRole, Sheet};

/// `None` where several rows share a key, which then tells nothing.
type Rows = HashMap<String, Option<usize>>;

pub(super) struct Index {
    pub column: usize,
    pub role: ColumnRole,
    by_key: Rows,
    /// A spreadsheet drops the leading zeros of an id that it takes for a number.
    by_number: Rows,
}

/// A row of one sheet, and the row of another that has the same id.
pub(super) struct Pair {
    pub row: usize,
    pub other_row: usize,
    pub is_exact: bool,
}

impl Index {
    /// One for each column of `sheet` that tells students apart. The ids' comes first.
    pub(super) fn all_of(sheet: &Sheet) -> Vec<Self> {
        let others = sheet
            .columns
            .iter()
            .filter(|column| column.role == ColumnRole::Identifier);
        let mut columns = vec![sheet.id];
        columns.extend(others.map(|column| column.index));
        columns.extend(sheet.name.first().filter(|&&name| name != sheet.id));
        columns
            .into_iter()
            .map(|column| Self::new(sheet, column))
            .collect()
    }

    fn new(sheet: &Sheet, column: usize) -> Self {
        let mut index = Self {
            column,
            role: sheet.columns[column].role,
            by_key: HashMap::with_capacity(sheet.rows.len()),
            by_number: HashMap::new(),
        };
        for (position, row) in sheet.rows.iter().enumerate() {
            let key = match index.role {
                ColumnRole::Name => names::key(&sheet.name(row)),
                _ => sheet.key(row, column),
            };
            if let Some(number) = as_number(&key) {
                add(&mut index.by_number, number, position);
            }
            if key.contains(char::is_alphanumeric) {
                add(&mut index.by_key, key, position);
            }
        }
        index
    }

    pub(super) fn row_with(&self, key: &str) -> Option<usize> {
        *self.by_key.get(key)?
    }

    /// The rows that this column and `other` have in common, in this sheet's order.
    pub(super) fn pairs(&self, other: &Self) -> Vec<Pair> {
        let by_number = |key: &str| {
            let number = as_number(key)?;
            self.by_number[&number].and(*other.by_number.get(&number)?)
        };
        let mut pairs = Vec::new();
        for (key, &row) in &self.by_key {
            let exact = other.row_with(key);
            if let (Some(row), Some(other_row)) = (row, exact.or_else(|| by_number(key))) {
                pairs.push(Pair {
                    row,
                    other_row,
                    is_exact: exact.is_some(),
                });
            }
        }
        pairs.sort_unstable_by_key(|pair| pair.row);
        pairs
    }
}

fn add(rows: &mut Rows, key: String, row: usize) {
    let entry = rows.entry(key);
    entry.and_modify(|known| *known = None).or_insert(Some(row));
}

/// An id of digits, less its leading zeros and its punctuation: `007`, `0.07` and `7.0` are `7`.
pub(super) fn as_number(id: &str) -> Option<String> {
    let id = id.strip_suffix(".0").unwrap_or(id);
    let is_numeric = id
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b".-".contains(&byte));
    let digits = id.chars().filter(char::is_ascii_digit);
    (is_numeric && !id.is_empty()).then(|| digits.skip_while(|&digit| digit == '0').collect())
}
