//! Which columns of a sheet say the same as a column of an earlier one.

use std::collections::{HashMap, HashSet};

use support::text::{Likeness, PersonName};

use crate::sheet::{ColumnRole, Sheet};

/// A column that has values in common with one of an earlier sheet.
pub(super) struct Link {
    pub column: usize,
    pub other_sheet: usize,
    /// Each pair is a row of this sheet, and the row of the other that has the same value.
    pub pairs: Vec<(usize, usize)>,
    pub basis: Basis,
}

/// What a link rests on, the surest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    Ids,
    /// It rests on names, or on serial numbers that the names bear out.
    Names,
    /// It rests on numbers that may only count the rows, with no names to check them.
    Serials,
}

/// The rows of one sheet, by what one column calls them.
pub(super) struct Index<'a> {
    sheet: &'a Sheet,
    position: usize,
    column: usize,
    role: ColumnRole,
    /// Whether the column may only number the rows.
    is_serial: bool,
    /// Each row has a whole key and a short one. The short one has no leading zeros, which a
    /// spreadsheet drops, and no domain if all the addresses have the same.
    keys: Vec<[String; 2]>,
    /// The value is `None` where several rows share a key, which then tells nothing.
    rows: HashMap<String, Option<usize>>,
}

impl<'a> Index<'a> {
    /// There is one for each column of `sheet` that tells students apart, and the ids' comes first.
    /// Unless the join `checks_names`, the teacher has vouched for the ids.
    pub(super) fn all_of(sheet: &'a Sheet, position: usize, checks_names: bool) -> Vec<Self> {
        let mut columns = vec![sheet.id];
        columns.extend(sheet.with_role(ColumnRole::Identifier));
        columns.extend(sheet.name.first().filter(|&&name| name != sheet.id));
        let mut all = Vec::from_iter(columns.iter().map(|&at| Self::new(sheet, position, at)));
        all[0].is_serial &= checks_names && !sheet.has_named_id;
        all
    }

    fn new(sheet: &'a Sheet, position: usize, column: usize) -> Self {
        let role = sheet.columns[column].role;
        let whole = Vec::from_iter(sheet.rows.iter().map(|row| match role {
            ColumnRole::Name => PersonName::new(&sheet.name(row)).key().to_owned(),
            _ => sheet.key(row, column),
        }));
        let domains = whole.iter().filter_map(|key| Some(key.split_once('@')?.1));
        let has_one_domain = domains.collect::<HashSet<_>>().len() == 1;
        let (mut keys, mut rows) = (Vec::new(), HashMap::new());
        for (row, key) in whole.into_iter().enumerate() {
            let user = key.split_once('@').filter(|_| has_one_domain);
            let short = without_zeros(user.map_or(&key, |(user, _)| user));
            for key in [&key, &short] {
                let known = rows.entry(key.clone()).or_insert(Some(row));
                *known = known.filter(|&known| known == row && key.contains(char::is_alphanumeric));
            }
            keys.push([key, short]);
        }
        Self {
            sheet,
            position,
            column,
            role,
            is_serial: sheet.may_number_rows(column),
            keys,
            rows,
        }
    }

    /// The rows that this column and `other` have in common, unless that may be by chance.
    fn link(&self, other: &Self) -> Option<Link> {
        let pair = |(row, keys): (usize, &[String; 2])| {
            let key = keys.iter().find(|&key| other.rows.contains_key(key))?;
            let other_row = self.rows[key].and(other.rows[key])?;
            let [own, others] = [&keys[0], &other.keys[other_row][0]];
            let are_two_addresses = own != others && own.contains('@') && others.contains('@');
            (!are_two_addresses).then_some((row, other_row))
        };
        let pairs = Vec::from_iter(self.keys.iter().enumerate().filter_map(pair));
        let is_word = self.keys[pairs.first()?.0][0].contains(char::is_alphabetic);
        let covers_most = 2 * pairs.len() > self.keys.len().min(other.keys.len());
        let is_serial = self.is_serial && other.is_serial
            || [self.role, other.role].contains(&ColumnRole::RowNumber);
        let basis = match (self.role, other.role) {
            (ColumnRole::Name, ColumnRole::Name) => Basis::Names,
            (ColumnRole::Name, _) | (_, ColumnRole::Name) => return None,
            _ if is_serial && self.names_agree(other, &pairs) => Basis::Names,
            _ if is_serial => Basis::Serials,
            (ColumnRole::Id, ColumnRole::Id) => Basis::Ids,
            // Two systems of numbers may well have a few in common.
            _ if is_word || covers_most || self.has_title_of(other) => Basis::Ids,
            _ => return None,
        };
        Some(Link {
            column: self.column,
            other_sheet: other.position,
            pairs,
            basis,
        })
    }

    pub(super) fn has_title_of(&self, other: &Self) -> bool {
        let title = |index: &Self| &index.sheet.columns[index.column].title.words;
        title(self).key() == title(other).key()
    }

    fn names_agree(&self, other: &Self, pairs: &[(usize, usize)]) -> bool {
        let name = |sheet: &Sheet, row: usize| PersonName::new(&sheet.name(&sheet.rows[row]));
        pairs.iter().all(|&(row, other_row)| {
            let (own, others) = (name(self.sheet, row), name(other.sheet, other_row));
            !own.is_empty() && !others.is_empty() && own.likeness(&others) >= Likeness::Close
        })
    }
}

/// The links between two sheets, given their indexes. There is one for each column of ids that they
/// share, and at most one that rests on less.
pub(super) fn between(own: &[Index<'_>], others: &[Index<'_>]) -> Vec<Link> {
    let best = |index: &Index<'_>| {
        // They are reversed, so that a tie goes to the ids' own column.
        let links = others.iter().rev().filter_map(|other| index.link(other));
        links.max_by_key(|link| link.pairs.len())
    };
    let (mut links, mut weaker): (Vec<_>, Vec<_>) = own
        .iter()
        .filter_map(best)
        .partition(|link| link.basis == Basis::Ids);
    let (ids, sheet, other) = (&own[0], own[0].sheet, others[0].sheet);
    // Where both sheets have ids of one kind, a few names in common are only namesakes.
    let has_own_ids = ids.role == ColumnRole::Id && !ids.is_serial && ids.has_title_of(&others[0]);
    let covers_most = |link: &Link| 2 * link.pairs.len() > sheet.rows.len().min(other.rows.len());
    weaker.retain(|link| match link.basis {
        Basis::Serials => !(sheet.has_names() && other.has_names()),
        _ => !has_own_ids || covers_most(link),
    });
    links.extend(weaker.into_iter().min_by_key(|link| link.basis));
    links
}

/// An id of digits, less its leading zeros and its punctuation: `007`, `0.07` and `7.0` are `7`.
/// Any other id stays as it is.
pub(super) fn without_zeros(id: &str) -> String {
    if !id.chars().all(|sign| "0123456789.-".contains(sign)) {
        return id.to_owned();
    }
    let digits = id.strip_suffix(".0").unwrap_or(id).replace(['.', '-'], "");
    digits.trim_start_matches('0').to_owned()
}
