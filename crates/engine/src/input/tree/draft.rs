//! Editing a tree by its nodes: set, delete, copy, insert and splice.

use std::fmt::Display;

use support::diagnostic::Diagnostic;
use support::error::Error;
use support::text::quote;

use super::{Edited, Edits, Label, Node, Part, Tree};
use crate::spec::format::{Kind, NumberKind};

/// A [`Tree`] with changes that may have left it invalid.
///
/// `Spec::repair` makes it valid again. Each method names nodes of the tree
/// as it was before any change, and no node can be changed twice. A new node may come from any tree of the same spec.
#[derive(Clone, Debug)]
pub struct Draft<'t> {
    pub(super) tree: &'t Tree,
    pub(super) edits: Edits<'t>,
}

impl<'t> Draft<'t> {
    /// Gives a new text to a node that is one number or one piece of text.
    pub fn set(&mut self, node: Node<'_>, text: impl Display) -> Result<(), Error> {
        let part = self.unchanged(node)?;
        let text = text.to_string();
        if is_in_text(part) {
            self.edits.set_text(part.id, text);
            return Ok(());
        }
        let is_whole = |inner: &Part<'_>| inner.is_value() && inner.span() == part.span();
        let Some(value) = part.subtree().find(is_whole) else {
            return Err(refusal(
                node,
                "is not one number or one piece of text, so it cannot be set",
            ));
        };
        let mantissa = match value.kind() {
            Kind::Number(NumberKind::Scientific) => text.split(['e', 'E']).next(),
            Kind::Number(_) => Some(text.as_str()),
            _ => None,
        };
        if mantissa.is_some_and(|mantissa| !is_plain_number(mantissa)) {
            return Err(refusal(
                node,
                &format!("is a number, and {} is not", quote(text)),
            ));
        }
        self.edits.set_text(value.id, text);
        Ok(())
    }

    /// Takes an item out of its list, or a piece out of its text.
    pub fn delete(&mut self, node: Node<'_>) -> Result<(), Error> {
        let part = self.unchanged(node)?;
        if is_in_text(part) {
            return self.set(node, "");
        }
        let (_, item) = list_and_item(part).ok_or_else(|| not_an_item(node))?;
        self.edits.delete(item.id);
        Ok(())
    }

    /// Repeats an item of a list, right after itself.
    pub fn copy(&mut self, node: Node<'_>) -> Result<(), Error> {
        let part = self.own(node)?;
        if is_in_text(part) {
            return self.set(node, node.text().repeat(2));
        }
        let (list, item) = list_and_item(part).ok_or_else(|| not_an_item(node))?;
        let index = list.items().take_while(|other| other.id != item.id).count();
        if self.edits.covers(list) {
            return Err(changed_already(node));
        }
        self.edits.insert(list.id, index + 1, item);
        Ok(())
    }

    /// Adds `item` to the first list of its rule in `parent`, before the item at `index` or last.
    pub fn insert(&mut self, parent: Node<'_>, index: usize, item: Node<'t>) -> Result<(), Error> {
        self.require_same_spec(item)?;
        if is_in_text(item.part()) {
            return Err(refusal(
                item,
                "is part of a text; `set` the rule around it instead",
            ));
        }
        let format = self.tree.format();
        let holds_such_items = |part: &Part<'_>| {
            let list = format.as_list(part.node()).map(|list| &format.lists[list]);
            list.is_some_and(|list| format.uses[list.item].rule == Some(item.rule_id()))
        };
        let Some(list) = self.own(parent)?.subtree().find(holds_such_items) else {
            return Err(refusal(
                parent,
                &format!("holds no list of {}", quote(item.rule())),
            ));
        };
        let length = list.items().count();
        if index > length {
            let reason = format!("has a list of {length}, so the index {index} is past its end");
            return Err(refusal(parent, &reason));
        }
        if self.edits.covers(list) {
            return Err(changed_already(parent));
        }
        self.edits.insert(list.id, index, item.part());
        Ok(())
    }

    /// Puts `replacement`, which is of the same rule, in the place of `node`.
    pub fn splice(&mut self, node: Node<'_>, replacement: Node<'t>) -> Result<(), Error> {
        let part = self.unchanged(node)?;
        self.require_same_spec(replacement)?;
        if node.rule_id() != replacement.rule_id() {
            return Err(refusal(
                node,
                &format!("cannot be replaced by {}", quote(replacement.rule())),
            ));
        }
        if is_in_text(part) || is_in_text(replacement.part()) {
            return self.set(node, replacement.text());
        }
        self.edits.splice(part.id, replacement.part());
        Ok(())
    }

    pub fn new(tree: &'t Tree, edits: Edits<'t>) -> Self {
        Self { tree, edits }
    }

    pub fn tree(&self) -> &'t Tree {
        self.tree
    }

    /// The whole input, as it is to be.
    pub fn root(&self) -> Edited<'_> {
        Edited::new(self.tree.root().part(), Some(&self.edits))
    }

    fn own(&self, node: Node<'_>) -> Result<Part<'t>, Error> {
        if !std::ptr::eq(node.part().tree, self.tree) {
            return Err(refusal(
                node,
                "is not a node of the tree that is being edited",
            ));
        }
        Ok(self.tree.part(node.part().id))
    }

    /// Two changes to one place could not both be made.
    fn unchanged(&self, node: Node<'_>) -> Result<Part<'t>, Error> {
        let part = self.own(node)?;
        if self.edits.covers(part) || self.edits.touches(part) {
            return Err(changed_already(node));
        }
        Ok(part)
    }

    fn require_same_spec(&self, node: Node<'_>) -> Result<(), Error> {
        if !self.tree.format().is_same_as(node.format()) {
            return Err(refusal(node, "is a node of another spec"));
        }
        Ok(())
    }
}

fn is_in_text(part: Part<'_>) -> bool {
    matches!(part.label(), Label::RuleInText(_))
}

/// Digits, with perhaps a minus sign before them and a point among them.
fn is_plain_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let are_digits =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    unsigned.splitn(2, '.').all(are_digits)
}

/// The list that `part` is an item of, and that item. A silent rule may stand between them.
fn list_and_item(part: Part<'_>) -> Option<(Part<'_>, Part<'_>)> {
    let mut item = part;
    for outer in part.earlier().filter(|outer| outer.end() > part.id) {
        if outer.items().any(|other| other.id == item.id) {
            return Some((outer, item));
        }
        if outer.label() != Label::None || outer.span() != part.span() {
            return None;
        }
        item = outer;
    }
    None
}

fn refusal(node: Node<'_>, reason: &str) -> Error {
    Error::usage(node.locate(Diagnostic::error(format!(
        "{} {reason}",
        quote(node.rule())
    ))))
}

fn not_an_item(node: Node<'_>) -> Error {
    refusal(node, "is not an item of a list").note("name the rule around it that repeats")
}

fn changed_already(node: Node<'_>) -> Error {
    refusal(node, "overlaps an earlier change of this draft")
        .note("repair the draft, and edit the result")
}
