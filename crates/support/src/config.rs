//! Reading a TOML file so that every value knows its place and no key goes unread.

mod derived;

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

pub use self::derived::{Derived, DerivedTable};
use crate::diagnostic::{Diagnostic, Source};
use crate::number::Number;
use crate::text::{quote, suggest};

type Result<T> = std::result::Result<T, Diagnostic>;

/// A parsed TOML file.
pub struct Document<'a> {
    source: &'a Source,
    root: Spanned<DeTable<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        let root = DeTable::parse(&source.text).map_err(|error| {
            let span = error.span().unwrap_or(0..0);
            let reason = error.message().trim();
            source.error(&span, format!("this is not valid TOML: {reason}"))
        })?;
        Ok(Self { source, root })
    }

    /// The top-level table of a format whose newest version is `newest`.
    pub fn root(&'a self, newest: u64, known: &[&str]) -> Result<Table<'a>> {
        self.any_root(newest)?.only(known)
    }

    /// The top-level table, for a caller that looks for unknown keys itself.
    pub fn any_root(&'a self, newest: u64) -> Result<Table<'a>> {
        let table = Table {
            source: self.source,
            entries: self.root.get_ref(),
        };
        // Checked first, since a newer file is bound to have unknown keys.
        if let Some(version) = table.get("version") {
            let found = version.count(1)?;
            if found > newest {
                let message = format!(
                    "this file is version {found}, and this gabarito reads up to version {newest}"
                );
                return Err(version.error(message).note("upgrade gabarito to open it"));
            }
        }
        Ok(table)
    }
}

#[derive(Clone, Copy)]
pub struct Table<'a> {
    source: &'a Source,
    entries: &'a DeTable<'a>,
}

impl<'a> Table<'a> {
    pub fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.entries.iter().map(move |(key, value)| Entry {
            source: self.source,
            key,
            value,
        })
    }

    pub fn get(self, key: &str) -> Option<Entry<'a>> {
        self.entries().find(|entry| entry.key() == key)
    }

    /// The value of `key`, if there is one, through `convert`.
    pub fn read<T>(
        self,
        key: &str,
        convert: impl FnOnce(Entry<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(convert).transpose()
    }

    pub fn unknown_keys(self, known: &[&str]) -> impl Iterator<Item = Diagnostic> {
        let unknown = self.entries().filter(|entry| !known.contains(&entry.key()));
        unknown.map(|entry| {
            let fault = entry.key_error(format!("unknown key {}", quote(entry.key())));
            fault.note(suggest(entry.key(), known.iter().copied()))
        })
    }

    fn only(self, known: &[&str]) -> Result<Self> {
        match self.unknown_keys(known).next() {
            Some(fault) => Err(fault),
            None => Ok(self),
        }
    }
}

/// A key with its value, or with one element of its array.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    source: &'a Source,
    key: &'a Spanned<toml::de::DeString<'a>>,
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Entry<'a> {
    pub fn key(self) -> &'a str {
        self.key.get_ref()
    }

    pub fn key_span(self) -> Range<usize> {
        self.key.span()
    }

    pub fn span(self) -> Range<usize> {
        self.value.span()
    }

    pub fn error(self, message: impl AsRef<str>) -> Diagnostic {
        self.source.error(&self.span(), message)
    }

    /// An error at this `part` of a string value, or at all of it if escapes have moved that.
    pub fn error_in_text(self, part: Range<usize>, message: &str) -> Diagnostic {
        let within = |offset| offset + part.start..offset + part.end;
        (self.source).error(&self.text_offset().map_or(self.span(), within), message)
    }

    pub fn locate(self, diagnostic: Diagnostic) -> Diagnostic {
        self.source.locate(&self.span(), diagnostic)
    }

    pub fn key_error(self, message: impl AsRef<str>) -> Diagnostic {
        self.source.error(&self.key_span(), message)
    }

    pub fn must_be(self, expected: impl AsRef<str>) -> Diagnostic {
        let key = quote(self.key());
        self.error(format!("{key} must be {}", expected.as_ref()))
    }

    pub fn string(self) -> Result<&'a str> {
        let text = self.value.get_ref().as_str();
        text.ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn boolean(self) -> Result<bool> {
        let truth = self.value.get_ref().as_bool();
        truth.ok_or_else(|| self.must_be("`true` or `false`"))
    }

    /// The number exactly as it is written: 0.1 never passes through a float.
    pub fn number(self) -> Result<Number> {
        let number = match self.value.get_ref() {
            DeValue::Integer(integer) if integer.radix() == 10 => Number::parse(integer.as_str()),
            DeValue::Float(float) => Number::parse(float.as_str()),
            _ => None,
        };
        number.ok_or_else(|| self.must_be("a number"))
    }

    pub fn positive(self) -> Result<Number> {
        let number = self.number()?;
        if number <= Number::ZERO {
            return Err(self.must_be("above 0"));
        }
        Ok(number)
    }

    /// A whole number of at least `least`.
    pub fn count(self, least: u64) -> Result<u64> {
        if let Ok(number) = self.number()
            && let Some(whole) = number.to_i64()
            && let Ok(count) = u64::try_from(whole)
            && count >= least
        {
            return Ok(count);
        }
        Err(self.must_be(format!("a whole number, {least} or more")))
    }

    /// The meaning of the word that the value is.
    pub fn one_of<T: Copy>(self, words: &[(&str, T)]) -> Result<T> {
        let word = self.string()?;
        if let Some(&(_, meaning)) = words.iter().find(|(known, _)| *known == word) {
            return Ok(meaning);
        }
        let fault = self.error(format!("{} cannot be {}", quote(self.key()), quote(word)));
        Err(fault.note(suggest(word, words.iter().map(|(known, _)| *known))))
    }

    /// The elements of an array. A lone value stands for an array of one.
    pub fn elements(self) -> Vec<Self> {
        match self.value.get_ref().as_array() {
            Some(array) => array.iter().map(|value| Self { value, ..self }).collect(),
            None => vec![self],
        }
    }

    /// Passes each element through `convert`. An empty array is an error, since it would say nothing.
    pub fn list<T>(self, convert: impl FnMut(Self) -> Result<T>) -> Result<Vec<T>> {
        let elements = self.elements();
        if elements.is_empty() {
            return Err(self.error(format!("{} is an empty list", quote(self.key()))));
        }
        elements.into_iter().map(convert).collect()
    }

    /// A table whose keys are the user's own.
    pub fn any_table(self) -> Result<Table<'a>> {
        let Some(entries) = self.value.get_ref().as_table() else {
            return Err(self.must_be("a table, such as `{ key = value }`"));
        };
        Ok(Table {
            source: self.source,
            entries,
        })
    }

    pub fn table(self, known: &[&str]) -> Result<Table<'a>> {
        self.any_table()?.only(known)
    }

    /// Where the characters of a string value start in the file, unless escapes have moved them.
    pub fn text_offset(self) -> Option<usize> {
        let text = self.string().ok()?;
        let written = self.source.text.get(self.span())?;
        let between_quotes = written.get(1..written.len() - 1)?;
        (between_quotes == text).then_some(self.span().start + 1)
    }
}
