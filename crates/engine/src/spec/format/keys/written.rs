//! A key's value, together with how and where the author wrote it.

use std::fmt;
use std::ops::Range;

use support::config::Entry;

/// A key's value, with what messages need to quote it and point at it.
#[derive(Clone, Debug)]
pub struct Written<T> {
    pub value: T,
    pub key: &'static str,
    pub text: String,
    pub span: Range<usize>,
    /// Where `text` starts in the file, if it stands there unescaped.
    offset: Option<usize>,
}

impl<T> Written<T> {
    pub(super) fn new(key: &'static str, entry: Entry<'_>, value: T) -> Self {
        Self {
            value,
            key,
            text: text_of(entry),
            span: entry.span(),
            offset: entry.text_offset(),
        }
    }

    /// The same key and place, with another value.
    pub fn with<U>(&self, value: U) -> Written<U> {
        Written {
            value,
            key: self.key,
            text: self.text.clone(),
            span: self.span.clone(),
            offset: self.offset,
        }
    }

    /// The place in the file of a part of `text`.
    pub(crate) fn place_of(&self, part: &Range<usize>) -> Range<usize> {
        match self.offset {
            Some(offset) => offset + part.start..offset + part.end,
            None => self.span.clone(),
        }
    }
}

impl<T> fmt::Display for Written<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{} = \"{}\"", self.key, self.text)
    }
}

/// Empty unless the value is a string or a number.
fn text_of(entry: Entry<'_>) -> String {
    if let Ok(text) = entry.string() {
        text.to_owned()
    } else if let Ok(number) = entry.number() {
        number.to_string()
    } else {
        String::new()
    }
}
