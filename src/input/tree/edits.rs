//! Changes to a tree, held beside it, and the tree as it looks with them made.
//!
//! Edits cost only as much as they change, so thousands can be tried on one large tree.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::{MatchId, Part};
use crate::spec::format::{Kind, NodeId};

/// Changes to some tree, each at one of its matches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edits<'t> {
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

    pub(crate) fn delete(&mut self, item: MatchId) {
        self.changes.insert(item, Change::Delete);
    }

    pub(crate) fn choose(&mut self, choice: MatchId, alternative: NodeId) {
        self.changes
            .insert(choice, Change::Alternative(alternative));
    }

    pub(super) fn splice(&mut self, id: MatchId, replacement: Part<'t>) {
        self.changes.insert(id, Change::Splice(replacement));
    }

    /// Puts `item` before the item of `list` that is at `index` in the unchanged tree.
    pub(super) fn insert(&mut self, list: MatchId, index: usize, item: Part<'t>) {
        self.insertions.entry(list).or_default().push((index, item));
    }

    pub(super) fn changes(&self, id: MatchId) -> bool {
        self.changes.contains_key(&id)
    }
}

/// A part of a draft, seen with its changes made.
#[derive(Clone, Copy)]
pub(crate) struct Edited<'d> {
    part: Part<'d>,
    /// `None` inside what was inserted or spliced in, which is copied as it was.
    edits: Option<&'d Edits<'d>>,
}

/// What a choice of a draft is to take, by the position among its alternatives.
pub(crate) enum Taken<'d> {
    Kept(usize, Edited<'d>),
    New(usize),
}

impl<'d> Edited<'d> {
    pub(super) fn new(part: Part<'d>, edits: Option<&'d Edits<'d>>) -> Self {
        let edited = Self { part, edits };
        match edited.change() {
            Some(&Change::Splice(part)) => Self { part, edits: None },
            _ => edited,
        }
    }

    fn change(self) -> Option<&'d Change<'d>> {
        self.edits?.changes.get(&self.part.id)
    }

    /// The match that it is in the draft's own tree, unless it was inserted or spliced in.
    pub(crate) fn original(self) -> Option<Part<'d>> {
        self.edits.and(Some(self.part))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.part
            .children()
            .map(move |child| Self::new(child, self.edits))
    }

    /// A list's items.
    pub(crate) fn items(self) -> Vec<Self> {
        let insertions = self
            .edits
            .and_then(|edits| edits.insertions.get(&self.part.id));
        let inserted_at = |index: usize| {
            let here = insertions
                .into_iter()
                .flatten()
                .filter(move |(at, _)| *at == index);
            here.map(|&(_, part)| Self { part, edits: None })
        };
        let mut items: Vec<Self> = inserted_at(0).collect();
        for (index, item) in self.part.items().enumerate() {
            let item = Self::new(item, self.edits);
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
        (separator.node() == node).then(|| Self::new(separator, self.edits))
    }

    /// What a choice takes.
    pub(crate) fn alternative(self) -> Option<Taken<'d>> {
        let Kind::Choice(alternatives) = self.part.kind() else {
            return None;
        };
        let position = |node: NodeId| alternatives.iter().position(|&other| other == node);
        if let Some(&Change::Alternative(node)) = self.change() {
            return position(node).map(Taken::New);
        }
        let child = self.part.children().next()?;
        Some(Taken::Kept(
            position(child.node())?,
            Self::new(child, self.edits),
        ))
    }

    /// Whether an edit gave this number or text its spelling.
    pub(crate) fn is_respelled(self) -> bool {
        matches!(self.change(), Some(Change::Text(_)))
    }

    /// The spelling of a number or a text.
    pub(crate) fn text(self) -> Cow<'d, [u8]> {
        if let Some(Change::Text(text)) = self.change() {
            return text.into();
        }
        let Some(edits) = self.edits.filter(|edits| {
            edits
                .changes
                .range(self.part.id..self.part.end())
                .next()
                .is_some()
        }) else {
            return self.part.bytes().into();
        };
        // Some of the rules inside the text have changed.
        let old = self.part.tree.bytes();
        let mut text = Vec::new();
        let mut copied_to = self.part.span().start;
        for child in self.part.children() {
            text.extend_from_slice(&old[copied_to..child.span().start]);
            text.extend_from_slice(&Self::new(child, Some(edits)).text());
            copied_to = child.span().end;
        }
        text.extend_from_slice(&old[copied_to..self.part.span().end]);
        text.into()
    }
}
