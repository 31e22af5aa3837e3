//! An input format: a grammar and its keys, compiled to one tree.
//!
//! An author writes a grammar, and puts keys on its rules in `spec.toml`:
//!
//! ```text
//! file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }     [rules]
//! n    = { int }                                  n = { range = "1..=100" }
//! x    = { int }                                  x = { count = "n" }
//! ```
//!
//! They compile to a [`Format`], which the reader and the generator both walk:
//!
//! ```text
//! Sequence
//! ├─ Rule file
//! │  └─ Sequence
//! │     ├─ Rule n             range = 1..=100; stored, since `count` reads it
//! │     │  └─ Number
//! │     ├─ Literal "\n"
//! │     ├─ List               count = n
//! │     │  ├─ Literal " "     left out of the first step
//! │     │  └─ Rule x
//! │     │     └─ Number
//! │     └─ Literal "\n"
//! └─ EndOfInput
//! ```
//!
//! Every rule is expanded where it is called, unless it is being expanded already. Each place then
//! knows statically what encloses it and what may follow it. [`Format::compile`] runs these passes:
//!
//! 1. `syntax` parses the grammar;
//! 2. `keys` parses the `[rules]` table;
//! 3. `expand` builds the tree and finds its lists;
//! 4. `bind` attaches each key to its places, and resolves the names in it;
//! 5. `sets` works out which bytes may start and follow each node;
//! 6. `recursion` and `readable` refuse a grammar that the reader could not follow;
//! 7. `layout` works out how each list lies on lines;
//! 8. `fast_path` compiles each list, with its keys, to a flat series of instructions.
//!
//! The tree's types are in `model`. `navigate` finds the way around it, and `names` says what its
//! parts are called in messages.

mod bind;
mod class;
mod constraint;
mod expand;
pub(crate) mod fast_path;
mod ids;
mod keys;
mod layout;
mod model;
mod names;
mod navigate;
mod outline;
mod readable;
mod recursion;
mod sets;
mod syntax;

use std::sync::Arc;

use support::config::{Entry, Table};
use support::diagnostic::{Diagnostic, Source};

pub(crate) use class::ByteSet;
pub use class::{Class, END, Symbol};
pub use constraint::End;
pub(crate) use constraint::{Constraint, Demand, GraphDemand, Measure, Ordinal, PolygonDemand};
pub(crate) use fast_path::{FastPath, FlatItem};
pub use ids::{FILE, NodeId};
pub(crate) use ids::{ListId, MemoryId, NodeRange, PoolId, ROOT, RuleId, SeriesId, TotalId, UseId};
pub use keys::Turn;
pub(crate) use keys::{Degree, GraphShape, Order, PolygonShape, WordFiles, Written};
pub use model::{Check, Format, Kind, Layout, Limits, List, Node, Polygon, Start, Use};
pub(crate) use model::{Formula, Graph, Nodes, Recursive, Series, TotalOf, Variable};
pub(crate) use outline::{Atomicity, Member, Outline};
pub(crate) use recursion::MAX_NESTING;
pub use syntax::{Grammar, Shape};
pub(crate) use syntax::{NumberKind, Pattern};

/// The most items of a list that has no bound.
pub(crate) const UNBOUNDED: u64 = u64::MAX;

/// Marks that separate two values whether or not a space stands beside them.
pub const PUNCTUATION: &[u8] = b",:;/()=$";

type Result<T> = std::result::Result<T, Diagnostic>;

impl Format {
    /// Compiles `grammar` with `rules`, the `[rules]` table of `manifest`.
    pub fn compile(
        grammar: Source,
        manifest: &Source,
        rules: Option<Table<'_>>,
        word_files: WordFiles<'_>,
    ) -> Result<Self> {
        Self::compile_where(grammar, manifest, rules, None, word_files)
    }

    /// This format, which has these `rules`, for only those inputs of which `condition` holds.
    pub(crate) fn narrowed(&self, rules: Option<Table<'_>>, condition: Entry<'_>) -> Result<Self> {
        let grammar = self.grammar.clone();
        // It only ever reads, so it needs no words to draw from.
        let no_words = &mut |_: Entry<'_>| Ok(Vec::new());
        Self::compile_where(grammar, &self.manifest, rules, Some(condition), no_words)
    }

    fn compile_where(
        grammar: Source,
        manifest: &Source,
        rules: Option<Table<'_>>,
        condition: Option<Entry<'_>>,
        word_files: WordFiles<'_>,
    ) -> Result<Self> {
        let syntax = Arc::new(syntax::parse(&grammar)?);
        let keys = keys::parse(rules, condition, &syntax, manifest, word_files)?;
        let mut format = expand::expand(&syntax, &keys, grammar, manifest.clone())?;
        bind::bind(&mut format, &keys)?;
        sets::compute(&mut format);
        recursion::check(&mut format)?;
        recursion::plan(&mut format);
        readable::check(&format)?;
        layout::compute(&mut format);
        fast_path::plan(&mut format);
        Ok(format)
    }

    /// Whether the two were compiled from the same text, so that their ids agree.
    pub fn is_same_as(&self, other: &Self) -> bool {
        if std::ptr::eq(self, other) {
            return true;
        }
        self.grammar.text == other.grammar.text && self.manifest.text == other.manifest.text
    }
}
