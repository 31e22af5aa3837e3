//! A value that a function is given or returns, in any language, and its text as Python writes it.

use std::cmp::Ordering;
use std::fmt::{self, Write};

use support::number::Number;

use super::Type;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Value {
    None,
    Bool(bool),
    Int(Number),
    Float(Real),
    Str(String),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    Set(Vec<Value>),
    Dict(Vec<(Value, Value)>),
    /// Anything that no signature can name, by the name of its type. It is written `<generator>`.
    Other(String),
}

/// A floating-point number that can be sorted.
#[derive(Clone, Copy, Debug)]
pub struct Real(pub f64);

impl Ord for Real {
    fn cmp(&self, other: &Self) -> Ordering {
        // Zero and NaN each have two signs, which mean nothing here.
        let plain = |Self(own): &Self| if own.is_nan() { f64::NAN } else { own + 0.0 };
        plain(self).total_cmp(&plain(other))
    }
}

impl PartialOrd for Real {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Real {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Real {}

impl Value {
    /// The name of its type in Python.
    pub fn type_name(&self) -> &str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) => "float",
            Self::Str(_) => "str",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
            Self::Other(name) => name,
        }
    }

    /// Gives each number the `kind` that is wanted of it, since 2 and 2.0 are one value. Whatever
    /// has another type stays as it is.
    pub fn strictly(self, kind: &Type) -> Self {
        self.converted(kind, false)
    }

    /// Does so too for a language that lacks Python's types, where an array may stand for a tuple.
    pub fn loosely(self, kind: &Type) -> Self {
        self.converted(kind, true)
    }

    fn converted(self, kind: &Type, is_loose: bool) -> Self {
        let kind = kind.present();
        let inner = |value: Self, kind: &Type| value.converted(kind, is_loose);
        let all = |items: Vec<Self>, kind: &Type| {
            Vec::from_iter(items.into_iter().map(|item| inner(item, kind)))
        };
        let value = if is_loose { self.recast(kind) } else { self };
        match (value, kind) {
            (Self::Int(whole), Type::Float) => Self::Float(Real(whole.to_f64())),
            (Self::Float(Real(real)), Type::Int) if real.fract() == 0.0 => {
                Number::parse(&format!("{real:.0}")).map_or(Self::Float(Real(real)), Self::Int)
            }
            (Self::List(items), Type::List(item)) => Self::List(all(items, item)),
            (Self::Set(items), Type::Set(item)) => Self::Set(all(items, item)),
            (Self::Tuple(items), Type::LongTuple(item)) => Self::Tuple(all(items, item)),
            (Self::Tuple(items), Type::Tuple(fields)) if items.len() == fields.len() => {
                let typed = items.into_iter().zip(fields);
                Self::Tuple(typed.map(|(item, field)| inner(item, field)).collect())
            }
            (Self::Dict(entries), Type::Dict(key_kind, value_kind)) => {
                // The keys of a JavaScript object are always text.
                let key = |key: Self| match (&key, &**key_kind) {
                    (Self::Str(text), Type::Int | Type::Float | Type::Bool) if is_loose => {
                        inner(Self::parse(text).unwrap_or(key), key_kind)
                    }
                    _ => inner(key, key_kind),
                };
                let entry = |(own, value)| (key(own), inner(value, value_kind));
                Self::Dict(entries.into_iter().map(entry).collect())
            }
            (value, _) => value,
        }
    }

    /// Puts its items into the container that this `kind` is, if another language's would do for that.
    fn recast(self, kind: &Type) -> Self {
        match (self, kind) {
            (Self::List(items) | Self::Tuple(items), Type::List(_)) => Self::List(items),
            (Self::List(items) | Self::Tuple(items), Type::Set(_)) => Self::Set(items),
            (Self::List(items), Type::Tuple(_) | Type::LongTuple(_)) => Self::Tuple(items),
            (Self::Dict(entries), Type::Set(_)) if entries.is_empty() => Self::Set(Vec::new()),
            (Self::Dict(fields), Type::Tuple(_)) => {
                Self::Tuple(fields.into_iter().map(|(_, field)| field).collect())
            }
            (Self::List(items), Type::Str(_)) => {
                let characters = items.iter().map(|item| match item {
                    Self::Str(text) if text.chars().count() == 1 => Some(text.as_str()),
                    _ => None,
                });
                Option::from_iter(characters).map_or(Self::List(items), Self::Str)
            }
            (value, _) => value,
        }
    }

    /// Whether it is of this `kind`, down to its last item.
    pub fn fits(&self, kind: &Type) -> bool {
        match (self, kind) {
            (Self::None, Type::None | Type::Optional(_)) => true,
            (_, Type::Optional(inner)) => self.fits(inner),
            (Self::Bool(_), Type::Bool) | (Self::Int(_), Type::Int) => true,
            (Self::Float(_), Type::Float) | (Self::Str(_), Type::Str(_)) => true,
            (Self::List(items), Type::List(kind))
            | (Self::Set(items), Type::Set(kind))
            | (Self::Tuple(items), Type::LongTuple(kind)) => items.iter().all(|own| own.fits(kind)),
            (Self::Tuple(items), Type::Tuple(fields)) => {
                let mut typed = items.iter().zip(fields);
                items.len() == fields.len() && typed.all(|(item, field)| item.fits(field))
            }
            (Self::Dict(entries), Type::Dict(key, value)) => {
                (entries.iter()).all(|entry| entry.0.fits(key) && entry.1.fits(value))
            }
            _ => false,
        }
    }

    /// Sorts every set and dictionary in it, so that equal values have one text.
    pub fn sorted(mut self) -> Self {
        self.sort();
        self
    }

    fn sort(&mut self) {
        match self {
            Self::List(items) | Self::Tuple(items) => items.iter_mut().for_each(Self::sort),
            Self::Set(items) => {
                items.iter_mut().for_each(Self::sort);
                items.sort();
            }
            Self::Dict(entries) => {
                entries.iter_mut().for_each(|(_, value)| value.sort());
                entries.sort();
            }
            _ => {}
        }
    }
}

/// With `{:#}`, an empty set is `{}`, as it is in an input.
impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::None => out.write_str("None"),
            Self::Bool(true) => out.write_str("True"),
            Self::Bool(false) => out.write_str("False"),
            Self::Int(whole) => write!(out, "{whole}"),
            Self::Float(Real(real)) if real.is_nan() => out.write_str("nan"),
            Self::Float(Real(real)) => write!(out, "{:?}", real + 0.0),
            Self::Str(text) => write!(out, "\"{}\"", escaped(text)),
            Self::List(items) => write_all(out, ["[", "]"], items, Self::fmt),
            Self::Tuple(items) if items.len() == 1 => write_all(out, ["(", ",)"], items, Self::fmt),
            Self::Tuple(items) => write_all(out, ["(", ")"], items, Self::fmt),
            Self::Set(items) if items.is_empty() && !out.alternate() => out.write_str("set()"),
            Self::Set(items) => write_all(out, ["{", "}"], items, Self::fmt),
            Self::Dict(entries) => write_all(out, ["{", "}"], entries, |(key, value), out| {
                key.fmt(out)?;
                out.write_str(": ")?;
                value.fmt(out)
            }),
            Self::Other(name) => write!(out, "<{}>", escaped(&name.replace('>', ""))),
        }
    }
}

fn write_all<T>(
    out: &mut fmt::Formatter<'_>,
    [open, close]: [&str; 2],
    items: &[T],
    write: impl Fn(&T, &mut fmt::Formatter<'_>) -> fmt::Result,
) -> fmt::Result {
    out.write_str(open)?;
    for (position, item) in items.iter().enumerate() {
        out.write_str(if position == 0 { "" } else { ", " })?;
        write(item, out)?;
    }
    out.write_str(close)
}

/// A `text` as it stands between double quotes.
pub(super) fn escaped(text: &str) -> String {
    let mut written = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\r' | '\t' => written.extend(character.escape_default()),
            _ if character.is_control() => {
                let _ = write!(written, "\\x{:02x}", u32::from(character));
            }
            _ => written.push(character),
        }
    }
    written
}
