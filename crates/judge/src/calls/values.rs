//! The first place at which two values differ.

use std::cmp::Ordering;

use engine::spec::Output;
use engine::spec::interface::{Real, Value};
use serde::{Deserialize, Serialize};
use support::number::Number;

/// Two floats are equal by default if they differ by this much, or by this share.
const DEFAULT_TOLERANCE: f64 = 1e-6;
/// The most items that are paired off one by one, which takes quadratic time.
const MAX_PAIRED: usize = 1000;

/// Where two values differ, and how.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Gap {
    /// The way to the place, as in `[2]["name"]`. It is empty for the values themselves.
    pub path: String,
    pub kind: GapKind,
}

/// Each value here is its text.
#[derive(Debug, Hash, Serialize, Deserialize)]
pub(crate) enum GapKind {
    Value {
        expected: String,
        found: String,
    },
    /// The value that was `found` has this type, and not the one that is `wanted`.
    Type {
        expected: String,
        found: String,
        wanted: String,
        given: String,
    },
    Length {
        expected: usize,
        found: usize,
    },
    /// A set or a dictionary lacks this item or key.
    Lacks(String),
    /// It has this one too many.
    Extra(String),
}

#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    absolute: f64,
    relative: f64,
}

impl Tolerance {
    pub(super) fn of(rules: &Output) -> Self {
        let is_set = rules.absolute.is_some() || rules.relative.is_some();
        let default = if is_set { 0.0 } else { DEFAULT_TOLERANCE };
        let [absolute, relative] = [&rules.absolute, &rules.relative]
            .map(|own| own.as_ref().map_or(default, Number::to_f64));
        Self { absolute, relative }
    }

    /// Compares two values whose sets and dictionaries are sorted.
    pub(super) fn gap(self, expected: &Value, found: &Value) -> Option<Gap> {
        let texts = || (expected.to_string(), found.to_string());
        let kind = match (expected, found) {
            (Value::Float(Real(right)), Value::Float(Real(own))) if self.allows(*right, *own) => {
                return None;
            }
            (Value::List(right), Value::List(own)) | (Value::Tuple(right), Value::Tuple(own)) => {
                let mut pairs = right.iter().zip(own).enumerate();
                let inner =
                    pairs.find_map(|(at, (right, own))| Some(self.gap(right, own)?.inside(at)));
                if inner.is_some() || right.len() == own.len() {
                    return inner;
                }
                let (expected, found) = (right.len(), own.len());
                GapKind::Length { expected, found }
            }
            (Value::Set(right), Value::Set(own)) => {
                let kind = self.unmatched(right.iter(), own.iter());
                kind.filter(|_| !self.has_same_items(expected, found))?
            }
            (Value::Dict(right), Value::Dict(own)) => {
                let keys = [right, own].map(|entries| entries.iter().map(|(key, _)| key));
                let [right_keys, own_keys] = keys;
                let Some(kind) = self.unmatched(right_keys, own_keys) else {
                    let mut pairs = right.iter().zip(own);
                    return pairs.find_map(|((key, right), (_, own))| {
                        Some(self.gap(right, own)?.inside(key))
                    });
                };
                kind
            }
            _ if expected == found => return None,
            _ if expected.type_name() == found.type_name()
                || [expected, found].contains(&&Value::None)
                || matches!(found, Value::Other(_)) =>
            {
                let (expected, found) = texts();
                GapKind::Value { expected, found }
            }
            _ => {
                let (wanted, given) = (
                    expected.type_name().to_owned(),
                    found.type_name().to_owned(),
                );
                let (expected, found) = texts();
                GapKind::Type {
                    expected,
                    found,
                    wanted,
                    given,
                }
            }
        };
        let path = String::new();
        Some(Gap { path, kind })
    }

    /// Whether two short lists or sets are equal in some order. Sorting does not show that where two
    /// floats are within the tolerance of each other.
    pub(super) fn has_same_items(self, expected: &Value, found: &Value) -> bool {
        let ((Value::List(right), Value::List(own)) | (Value::Set(right), Value::Set(own))) =
            (expected, found)
        else {
            return false;
        };
        let mut left = Vec::from_iter(own);
        let take_match = |item| {
            let position = left.iter().position(|own| self.gap(item, own).is_none());
            position.map(|at| left.remove(at)).is_some()
        };
        right.len() == own.len() && right.len() <= MAX_PAIRED && right.iter().all(take_match)
    }

    fn allows(self, right: f64, own: f64) -> bool {
        // A hair is added, so that a difference of exactly the tolerance is within it.
        let most = self.absolute.max(self.relative * right.abs()) * (1.0 + 1e-9);
        right.is_finite() && (right - own).abs() <= most
    }

    /// The first of two sorted rows of values that the other row lacks.
    fn unmatched<'a>(
        self,
        mut right: impl Iterator<Item = &'a Value>,
        mut own: impl Iterator<Item = &'a Value>,
    ) -> Option<GapKind> {
        loop {
            return Some(match (right.next(), own.next()) {
                (None, None) => return None,
                (Some(right), Some(own)) if self.gap(right, own).is_none() => continue,
                (Some(right), Some(own)) if right.cmp(own) == Ordering::Less => {
                    GapKind::Lacks(right.to_string())
                }
                (_, Some(own)) => GapKind::Extra(own.to_string()),
                (Some(right), None) => GapKind::Lacks(right.to_string()),
            });
        }
    }
}

impl Gap {
    /// Makes it the gap of the values that hold these at this `index`.
    fn inside(self, index: impl std::fmt::Display) -> Self {
        let path = format!("[{index}]{}", self.path);
        Self { path, ..self }
    }
}
