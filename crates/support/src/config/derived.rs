//! A table that a program makes out of what a user wrote. Each value keeps the place that it came
//! from, so that a message about it points into the user's own file.

use std::borrow::Cow;
use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Entry, Table};
use crate::diagnostic::Source;

/// A value for a [`DerivedTable`].
pub struct Derived<'a> {
    key_span: Range<usize>,
    value: Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    /// Makes a value that is this `text`, at the place of this entry.
    pub fn saying(self, text: &str) -> Derived<'a> {
        self.derived(DeValue::String(text.to_owned().into()))
    }

    /// Makes a copy of its value, with each text in it passed through `reword`.
    pub fn reworded(self, reword: &dyn Fn(&str) -> String) -> Derived<'a> {
        self.derived(match self.value.get_ref() {
            DeValue::String(text) => DeValue::String(reword(text).into()),
            DeValue::Array(_) => {
                let elements = self.elements().into_iter();
                DeValue::Array(elements.map(|own| own.reworded(reword).value).collect())
            }
            other => other.clone(),
        })
    }

    fn derived(self, value: DeValue<'a>) -> Derived<'a> {
        Derived {
            key_span: self.key_span(),
            value: Spanned::new(self.span(), value),
        }
    }
}

/// A table of tables, such as `[rules]`.
pub struct DerivedTable<'a> {
    source: &'a Source,
    rows: DeTable<'a>,
}

impl<'a> DerivedTable<'a> {
    /// Makes an empty one, for values from the file that has this `table`.
    pub fn new(table: Table<'a>) -> Self {
        Self {
            source: table.source,
            rows: DeTable::new(),
        }
    }

    pub fn table(&self) -> Table<'_> {
        Table {
            source: self.source,
            entries: &self.rows,
        }
    }

    fn get(&self, row: &str, key: &str) -> Option<Entry<'_>> {
        self.table().get(row)?.any_table().ok()?.get(key)
    }

    /// The value of a `key` in a `row`, as text, if it has one.
    pub fn text(&self, row: &str, key: &str) -> Option<String> {
        let entry = self.get(row, key)?;
        let written = || self.source.text[entry.span()].to_owned();
        Some(entry.string().map_or_else(|_| written(), str::to_owned))
    }

    pub fn set(&mut self, row: &str, key: &str, derived: Derived<'a>) {
        let name = |name: &str| Spanned::new(derived.key_span.clone(), Cow::from(name.to_owned()));
        let empty = Spanned::new(derived.value.span(), DeValue::Table(DeTable::new()));
        if let DeValue::Table(keys) = self.rows.entry(name(row)).or_insert(empty).get_mut() {
            keys.insert(name(key), derived.value);
        }
    }

    /// Like [`set`](Self::set), but a value that is replaced lends its place.
    pub fn reword(&mut self, row: &str, key: &str, mut derived: Derived<'a>) {
        if let Some(old) = self.get(row, key) {
            derived.value = Spanned::new(old.span(), derived.value.into_inner());
        }
        self.set(row, key, derived);
    }

    /// Like [`set`](Self::set), but it makes an array of any earlier values and this one.
    pub fn add(&mut self, row: &str, key: &str, mut derived: Derived<'a>) {
        if let Some(old) = self.remove(row, key) {
            let mut all = match old.get_ref() {
                DeValue::Array(earlier) => earlier.clone(),
                _ => [old].into_iter().collect(),
            };
            let span = derived.value.span();
            all.push(derived.value);
            derived.value = Spanned::new(span, DeValue::Array(all));
        }
        self.set(row, key, derived);
    }

    fn remove(&mut self, row: &str, key: &str) -> Option<Spanned<DeValue<'a>>> {
        match self.rows.get_mut(row)?.get_mut() {
            DeValue::Table(keys) => keys.remove(key),
            _ => None,
        }
    }

    /// Lists the keys of a `row` on one line, as in `count = "0..=20", unique = true`.
    pub fn describe(&self, row: &str) -> Option<String> {
        let value = |entry: Entry<'_>| match entry.string() {
            Ok(text) => format!("{text:?}"),
            Err(_) => self.source.text[entry.span()].replace('\n', " "),
        };
        let pair =
            |entry: Entry<'_>| match &Vec::from_iter(entry.elements().into_iter().map(value))[..] {
                [only] => format!("{} = {only}", entry.key()),
                all => format!("{} = [{}]", entry.key(), all.join(", ")),
            };
        let keys = self.table().get(row)?.any_table().ok()?;
        Some(Vec::from_iter(keys.entries().map(pair)).join(", "))
    }
}
