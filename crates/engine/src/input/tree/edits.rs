//! Changes to a tree, held beside it, and the tree as it looks with them made.
//!
//! Edits cost only as much as they change, so thousands can be tried on one large tree.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{MatchId, Part};
use crate::spec::format::{Kind, NodeId};

/// Changes to some tree, each at one of its matches.
#[derive(Clone, Debug, Default)]
pub struct Edits<'t> {
    changes: BTreeMap<MatchId, Change<'t>>,
    /// By list: the new items, each with the index of the old one that it goes before.
    insertions: BTreeMap<MatchId, Vec<(usize, Part<'t>)>>,
}

#[derive(Clone, Debug)]
enum Change<'t> {
    /// A number or a text is spelled so.
    Text(Vec<u8>),
    /// An item is left out of its list.
    Delete,
    /// A rule's match is that one instead.
    Splice(Part<'t>),
    /// A choice takes this alternative.
    Alternative(NodeId),
}

impl<'t> Edits<'t> {
    pub(crate) fn set_text(&mut self, value: MatchId, text: impl Into<Vec<u8>>) {
        self.changes.insert(value, Change::Text(text.into()));
    }

    pub fn delete(&mut self, item: MatchId) {
        self.changes.insert(item, Change::Delete);
    }

    pub fn choose(&mut self, choice: MatchId, alternative: NodeId) {
        self.changes
            .insert(choice, Change::Alternative(alternative));
    }

    pub(super) fn splice(&mut self, id: MatchId, replacement: Part<'t>) {
        self.changes.insert(id, Change::Splice(replacement));
    }

    /// Puts `item` before the item of `list` that is at `index` in the unchanged tree.
    pub fn insert(&mut self, list: MatchId, index: usize, item: Part<'t>) {
        self.insertions.entry(list).or_default().push((index, item));
    }

    /// Whether `part` is changed already, or lies inside something that is.
    pub(super) fn covers(&self, part: Part<'_>) -> bool {
        // A draft's changes never nest, so only the nearest can reach this far.
        let nearest = self.changes.range(..=part.id).next_back();
        nearest.is_some_and(|(&id, _)| part.tree.part(id).end() > part.id)
    }

    /// Whether `part`, or anything inside it, is changed.
    pub(super) fn touches(&self, part: Part<'_>) -> bool {
        let inside = part.id..part.end();
        self.changes.range(inside.clone()).next().is_some()
            || self.insertions.range(inside).next().is_some()
    }

    pub(super) fn changes(&self, id: MatchId) -> bool {
        self.changes.contains_key(&id)
    }
}

/// A part of a draft, seen with its changes made.
#[derive(Clone, Copy)]
pub struct Edited<'d> {
    pub(super) part: Part<'d>,
    /// The match of the draft's own tree that it is, replaces or was inserted into.
    pub(super) place: Part<'d>,
    /// `None` inside what was inserted or spliced in, which is copied as it was.
    edits: Option<&'d Edits<'d>>,
}

/// What a choice of a draft is to take, by the position among its alternatives.
pub enum Taken<'d> {
    Kept(usize, Edited<'d>),
    New(usize),
}

impl<'d> Edited<'d> {
    pub(super) fn new(part: Part<'d>, edits: Option<&'d Edits<'d>>) -> Self {
        let edited = Self {
            part,
            place: part,
            edits,
        };
        match edited.change() {
            Some(&Change::Splice(part)) => edited.copy_of(part),
            _ => edited,
        }
    }

    fn copy_of(self, part: Part<'d>) -> Self {
        Self {
            part,
            place: self.place,
            edits: None,
        }
    }

    /// Another part of the same tree.
    fn at(self, part: Part<'d>) -> Self {
        match self.edits {
            Some(_) => Self::new(part, self.edits),
            None => self.copy_of(part),
        }
    }

    fn change(self) -> Option<&'d Change<'d>> {
        self.edits?.changes.get(&self.part.id)
    }

    /// The match that it is in the draft's own tree, unless it was inserted or spliced in.
    pub fn original(self) -> Option<Part<'d>> {
        self.edits.and(Some(self.part))
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.part.children().map(move |child| self.at(child))
    }

    /// Whether items were deleted from this list, or added to it.
    pub(crate) fn is_resized(self) -> bool {
        self.items().len() != self.part.items().count()
    }

    /// A list's items.
    pub fn items(self) -> Vec<Self> {
        let insertions = self
            .edits
            .and_then(|edits| edits.insertions.get(&self.part.id));
        let inserted_at = |index: usize| {
            let here = insertions
                .into_iter()
                .flatten()
                .filter(move |(at, _)| *at == index);
            here.map(|&(_, part)| self.copy_of(part))
        };
        let mut items: Vec<Self> = inserted_at(0).collect();
        for (index, item) in self.part.items().enumerate() {
            let item = self.at(item);
            if !matches!(item.change(), Some(Change::Delete)) {
                items.push(item);
            }
            items.extend(inserted_at(index + 1));
        }
        items
    }

    /// The match of the separator `node` that stands right before or after this item.
    pub(crate) fn separator(self, node: NodeId) -> Option<Self> {
        let item = self.original()?;
        let separator = if node < item.node() {
            let is_in_lead = |earlier: &Part<'_>| (node..item.node()).contains(&earlier.node());
            item.earlier().take_while(is_in_lead).last()
        } else {
            item.tree.get(item.end())
        }?;
        (separator.node() == node).then(|| self.at(separator))
    }

    /// What a choice takes.
    pub fn alternative(self) -> Option<Taken<'d>> {
        let Kind::Choice(alternatives) = self.part.kind() else {
            return None;
        };
        let position = |node: NodeId| alternatives.iter().position(|&other| other == node);
        if let Some(&Change::Alternative(node)) = self.change() {
            return position(node).map(Taken::New);
        }
        let child = self.part.children().next()?;
        Some(Taken::Kept(position(child.node())?, self.at(child)))
    }

    /// Whether an edit gave this number or text its spelling.
    pub(crate) fn is_respelled(self) -> bool {
        matches!(self.change(), Some(Change::Text(_)))
    }

    /// The spelling of a number or a text.
    pub fn text(self) -> Cow<'d, [u8]> {
        if let Some(Change::Text(text)) = self.change() {
            return text.into();
        }
        if !self.edits.is_some_and(|edits| edits.touches(self.part)) {
            return self.part.bytes().into();
        }
        // Some of the rules inside the text have changed.
        let old = self.part.tree.bytes();
        let mut text = Vec::new();
        let mut copied_to = self.part.span().start;
        for child in self.part.children() {
            text.extend_from_slice(&old[copied_to..child.span().start]);
            text.extend_from_slice(&self.at(child).text());
            copied_to = child.span().end;
        }
        text.extend_from_slice(&old[copied_to..self.part.span().end]);
        text.into()
    }
}
