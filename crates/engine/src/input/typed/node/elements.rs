//! Several nodes as the elements of a `Vec`, an array or a tuple.

use serde::de::{DeserializeSeed, SeqAccess};

use super::NodeReader;
use crate::input::tree::Node;
use crate::input::typed::mismatch::{Mismatch, Result};
use crate::input::typed::packed::Rows;

pub(super) struct Elements<'t, 'c> {
    parent: NodeReader<'t, 'c>,
    nodes: std::vec::IntoIter<Node<'t>>,
    /// What is left of the last node, if that stood for packed rows.
    rows: Option<Rows<'t, 'c>>,
    length: usize,
}

impl<'t, 'c> Elements<'t, 'c> {
    pub(super) fn new(parent: NodeReader<'t, 'c>, nodes: Vec<Node<'t>>) -> Self {
        let count = |node: &Node<'t>| match node.part().packed_rows() {
            Some(rows) => rows.values.len() / rows.item.width(),
            None => 1,
        };
        let length = nodes.iter().map(count).sum();
        Self {
            parent,
            nodes: nodes.into_iter(),
            rows: None,
            length,
        }
    }

    /// How many are left.
    pub(super) fn len(&self) -> usize {
        self.length
    }

    /// The next node. If it stands for packed rows, they become the current ones instead.
    #[inline(never)]
    fn advance(&mut self) -> Option<Node<'t>> {
        let node = self.nodes.next()?;
        let Some(rows) = node.part().packed_rows() else {
            return Some(node);
        };
        self.rows = Some(Rows::new(rows, node.format(), self.parent.needs_unpacking));
        None
    }
}

impl<'t> SeqAccess<'t> for Elements<'t, '_> {
    type Error = Mismatch;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'t>>(&mut self, seed: S) -> Result<Option<S::Value>> {
        if self.length == 0 {
            return Ok(None);
        }
        self.length -= 1;
        loop {
            if let Some(rows) = &mut self.rows
                && !rows.is_empty()
            {
                return rows.read_next(seed).map(Some);
            }
            if let Some(node) = self.advance() {
                return self.parent.at(node).read(seed).map(Some);
            }
        }
    }

    fn size_hint(&self) -> Option<usize> {
        Some(self.length)
    }
}
