//! The `[rules]` table of `spec.toml`, parsed but not yet tied to places in the grammar.
//!
//! `x = { count = "n", unique = true }` becomes the [`RuleKeys`] of `x`. This pass checks that
//! `x` and `n` are rules. Whether `x` repeats, and `n` is read before it, is for `bind` to say.

mod parser;
mod shapes;
mod written;

use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use support::config::{Entry, Table};
use support::diagnostic::Source;

use super::{Grammar, Result, RuleId};
use crate::spec::expr::{Bounds, Comparison, Expr, Name};
use parser::Parser;

pub use shapes::Turn;
pub(crate) use shapes::{Degree, GraphShape, PolygonShape};
pub(super) use shapes::{GraphKey, PolygonKey};
pub(crate) use written::Written;

/// Gives the lines of the file that a `words` key names.
pub(crate) type WordFiles<'a> = &'a mut dyn FnMut(Entry<'_>) -> Result<Vec<String>>;

/// The keys of every rule of a grammar.
pub(super) type Keys = IndexVec<RuleId, RuleKeys>;

/// An expression whose names are not yet resolved.
pub(super) type WrittenExpr = Written<Expr<Name>>;
/// Bounds whose names are not yet resolved.
pub(super) type WrittenBounds = Written<Bounds<Name>>;

/// A `condition` is one more assert on the whole file.
pub(super) fn parse(
    table: Option<Table<'_>>,
    condition: Option<Entry<'_>>,
    grammar: &Grammar,
    source: &Source,
    word_files: WordFiles<'_>,
) -> Result<Keys> {
    let mut keys: Keys = grammar.rules.iter().map(|_| RuleKeys::default()).collect();
    let mut parser = Parser::new(grammar, source);
    for entry in table.into_iter().flat_map(Table::entries) {
        let rule = parser.rule(entry.key(), &entry.key_span())?;
        keys[rule] = parser.keys(entry, rule, word_files)?;
    }
    if let Some(condition) = condition {
        let file = parser.rule("file", &condition.key_span())?;
        keys[file].span.get_or_insert(condition.key_span());
        keys[file].asserts.push(parser.expression(condition)?);
    }
    for rule in parser.into_mentioned() {
        keys[rule].is_mentioned = true;
    }
    Ok(keys)
}

#[derive(Default)]
pub(super) struct RuleKeys {
    /// Where the rule is named in the table, if it is.
    pub span: Option<Range<usize>>,
    /// Whether it has keys, or another rule's keys name it.
    pub is_mentioned: bool,
    pub range: Option<WrittenBounds>,
    pub decimals: Option<WrittenBounds>,
    /// From `count`, or from `when`.
    pub count: Option<WrittenBounds>,
    pub length: Option<WrittenBounds>,
    pub asserts: Vec<WrittenExpr>,
    pub equals: Option<WrittenExpr>,
    pub same: Vec<WrittenExpr>,
    /// With no fields for `unique = true`.
    pub unique: Option<Written<Vec<WrittenExpr>>>,
    pub order: Option<Written<Order>>,
    pub among: Option<Written<Among>>,
    /// The item of the list that `unique` and `order` run along, if not the nearest.
    pub across: Option<Written<RuleId>>,
    pub graph: Option<Written<GraphKey>>,
    pub polygon: Option<Written<PolygonKey>>,
    pub depth: Option<Written<u64>>,
    /// For a number.
    pub interesting: Vec<WrittenExpr>,
    pub interesting_texts: Vec<Written<String>>,
    pub words: Arc<[Written<String>]>,
}

#[derive(Clone, Copy)]
pub(super) struct Among {
    pub rule: RuleId,
    /// Whether it is `earlier(rule)`: the values of the items before this one.
    pub is_earlier: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Order {
    pub name: &'static str,
    /// How each value compares with the one before it.
    pub step: Comparison,
}
