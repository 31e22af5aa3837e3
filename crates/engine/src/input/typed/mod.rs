//! From a tree to the caller's own types, through serde.
//!
//! A struct's field takes the nodes of the rule that has its name. `node` reads one node, and
//! `packed` is the short cut for rows of whole numbers. `docs/library.md` has the rules as a user
//! sees them.

mod mismatch;
mod node;
mod packed;

use std::cell::Cell;

use serde::de::{Deserialize, DeserializeOwned};
use support::error::{Error, Result};

use super::tree::{Node, Tree};
use node::NodeReader;

impl<'t> Node<'t> {
    /// This node as a `T`, by the rules of `Spec::parse_as`.
    pub fn parse_as<T: Deserialize<'t>>(self) -> Result<T, Error> {
        let reader = NodeReader::new(self, &Cell::new(false)).read(std::marker::PhantomData);
        reader.map_err(mismatch::Mismatch::into_error)
    }

    /// Its text as a whole number. It is an error if that is none, or does not fit.
    pub fn int(self) -> Result<i64, Error> {
        self.parse_as()
    }
}

/// The root of a tree that may be packed, as a `T`.
pub(super) fn from_tree<T: DeserializeOwned>(tree: &Tree) -> Result<T> {
    if !tree.is_packed() {
        return tree.root().parse_as();
    }
    // A flag, not just an error, since a `Deserialize` may swallow errors.
    let needs_unpacking = Cell::new(false);
    match T::deserialize(NodeReader::new(tree.root(), &needs_unpacking)) {
        Ok(value) if !needs_unpacking.get() => Ok(value),
        _ => tree.unpacked().root().parse_as(),
    }
}
