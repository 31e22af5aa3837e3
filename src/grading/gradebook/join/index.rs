//! The rows of one sheet, by what one column calls them.

use std::collections::{HashMap, HashSet};

use crate::grading::sheet::{ColumnRole, Sheet};
use crate::support::text::PersonName;

/// The value is `None` where several rows share a key, which then tells nothing.
type Rows = HashMap<String, Option<usize>>;

pub(super) struct Index {
    pub column: usize,
    pub role: ColumnRole,
    /// Whether the column may only number the rows.
    pub is_serial: bool,
    has_addresses: bool,
    by_key: Rows,
    /// The keys here are numbers less their leading zeros, which a spreadsheet drops, and the user
    /// names in addresses that all have one domain.
    by_short_key: Rows,
}

/// A row of one sheet, and the row of another that has the same id.
pub(super) struct Pair {
    pub row: usize,
    pub other_row: usize,
}

impl Index {
    /// There is one for each column of `sheet` that tells students apart, and the ids' comes first.
    /// Unless the join `checks_names`, the teacher has vouched for the ids.
    pub(super) fn all_of(sheet: &Sheet, checks_names: bool) -> Vec<Self> {
        let mut columns = vec![sheet.id];
        columns.extend(sheet.with_role(ColumnRole::Identifier));
        columns.extend(sheet.name.first().filter(|&&name| name != sheet.id));
        let mut indexes: Vec<Self> = columns
            .into_iter()
            .map(|column| Self::new(sheet, column))
            .collect();
        indexes[0].is_serial &= checks_names && !sheet.has_named_id;
        indexes
    }

    fn new(sheet: &Sheet, column: usize) -> Self {
        let addresses = sheet
            .rows
            .iter()
            .filter_map(|row| row.text(column).split_once('@'));
        let domains: HashSet<String> = addresses.map(|(_, domain)| domain.to_lowercase()).collect();
        let mut index = Self {
            column,
            role: sheet.columns[column].role,
            is_serial: sheet.may_number_rows(column),
            has_addresses: !domains.is_empty(),
            by_key: HashMap::with_capacity(sheet.rows.len()),
            by_short_key: HashMap::new(),
        };
        for (position, row) in sheet.rows.iter().enumerate() {
            let key = match index.role {
                ColumnRole::Name => PersonName::new(&sheet.name(row)).key().to_owned(),
                _ => sheet.key(row, column),
            };
            if key.contains(char::is_alphanumeric) {
                let user = key.split_once('@').filter(|_| domains.len() == 1);
                let short = user.map_or(&*key, |(user, _)| user);
                add(
                    &mut index.by_short_key,
                    as_number(short).unwrap_or(short.to_owned()),
                    position,
                );
                add(&mut index.by_key, key, position);
            }
        }
        index
    }

    /// The rows that this column and `other` have in common, in this sheet's order.
    pub(super) fn pairs(&self, other: &Self) -> Vec<Pair> {
        let mut sides = vec![(&self.by_key, &other.by_key)];
        if !(self.has_addresses && other.has_addresses) {
            sides.push((&self.by_short_key, &other.by_short_key));
        }
        let mut pairs = Vec::new();
        for (own, others) in sides {
            pairs.extend(own.iter().filter_map(|(key, &row)| {
                let (row, other_row) = (row?, (*others.get(key)?)?);
                Some(Pair { row, other_row })
            }));
        }
        // The sort is stable, so a match by the whole key is the one that stays.
        pairs.sort_by_key(|pair| pair.row);
        pairs.dedup_by_key(|pair| pair.row);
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
