//! Reads values and calls as Python writes them, and as people type them.

use support::number::Number;

use super::cursor::{Cursor, Parsed};
use super::{Real, Value};

impl Value {
    /// Reads the whole of a `text` such as `[1, 'a', None]`.
    pub fn parse(text: &str) -> Option<Self> {
        let mut cursor = Cursor::new(text);
        cursor.value().ok().filter(|_| cursor.end().is_ok())
    }
}

impl<'a> Cursor<'a> {
    /// Reads the name and the arguments of each call. The name of an object is passed over.
    pub(super) fn calls(&mut self) -> Parsed<Vec<(&'a str, Vec<Value>)>> {
        let mut calls = Vec::new();
        while !self.rest().is_empty() {
            let mut name = self.name("a call")?;
            while self.skips("=") || self.skips(".") {
                name = self.name("a call")?;
            }
            self.expect("(")?;
            calls.push((name, self.items(")", Self::value)?));
            self.skips(";");
        }
        Ok(calls)
    }

    pub(super) fn value(&mut self) -> Parsed<Value> {
        if self.skips("[") {
            return self.items("]", Self::value).map(Value::List);
        }
        if self.skips("(") {
            return self.items(")", Self::value).map(Value::Tuple);
        }
        if self.skips("{") {
            return self.braces();
        }
        if self.skips("set()") {
            return Ok(Value::Set(Vec::new()));
        }
        match self.rest().chars().next() {
            Some(quote @ ('"' | '\'')) => self.text(quote).map(Value::Str),
            Some('<') => self.text('>').map(Value::Other),
            _ => self.word(),
        }
    }

    /// Reads the rest of a set or a dictionary.
    fn braces(&mut self) -> Parsed<Value> {
        let (mut items, mut entries) = (Vec::new(), Vec::new());
        self.items("}", |cursor| {
            let key = cursor.value()?;
            match cursor.skips(":") {
                true => entries.push((key, cursor.value()?)),
                false => items.push(key),
            }
            Ok(())
        })?;
        match (items.is_empty(), entries.is_empty()) {
            (true, _) => Ok(Value::Dict(entries)),
            (false, true) => Ok(Value::Set(items)),
            (false, false) => Err(self.expected("a value for every key")),
        }
    }

    fn word(&mut self) -> Parsed<Value> {
        let word = self.take_while(|own| own.is_ascii_alphanumeric() || "+-.".contains(own));
        let is_whole =
            (word.trim_start_matches(['+', '-']).bytes()).all(|own| own.is_ascii_digit());
        let value = match word {
            "None" | "null" => Some(Value::None),
            "True" | "true" => Some(Value::Bool(true)),
            "False" | "false" => Some(Value::Bool(false)),
            _ if is_whole => Number::parse(word).map(Value::Int),
            _ => word.parse().ok().map(|real| Value::Float(Real(real))),
        };
        value.ok_or_else(|| self.expected("a value"))
    }

    /// Reads from an opening mark to the one that `closes` it.
    fn text(&mut self, closes: char) -> Parsed<String> {
        let (mut text, mut rest) = (String::new(), self.rest()[1..].chars());
        loop {
            let character = match rest.next() {
                Some(own) if own == closes => break,
                Some('\\') => unescaped(&mut rest),
                other => other,
            };
            text.push(character.ok_or_else(|| self.expected("a text with its closing quote"))?);
        }
        self.take(self.rest().len() - rest.as_str().len());
        Ok(text)
    }
}

/// Reads what follows a backslash.
fn unescaped(rest: &mut std::str::Chars<'_>) -> Option<char> {
    let digits = match rest.next()? {
        'n' => return Some('\n'),
        'r' => return Some('\r'),
        't' => return Some('\t'),
        'x' => 2,
        'u' => 4,
        other => return Some(other),
    };
    let code = String::from_iter(rest.take(digits));
    char::from_u32(u32::from_str_radix(&code, 16).ok()?)
}
