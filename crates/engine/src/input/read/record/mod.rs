//! Making a tree of each match of one rule, as the reader passes over it.
//!
//! Only one tree is held at a time, so an input of many records is read in flat memory. The tree
//! of a whole input is the one record of the rule `file`.

mod rules_in_text;

use std::sync::Arc;

use support::error::{Error, Result};

use super::{Flow, Reader, Stop};
use crate::input::tree::{Label, Tree};
use crate::spec::format::{Format, ListId, NodeId, RuleId};

/// Which trees to make, and who gets them.
pub struct Records<'a> {
    pub format: Arc<Format>,
    pub rule: RuleId,
    pub detail: Detail,
    /// Gets each tree for as long as the input has no fault. An error ends the reading.
    pub deliver: &'a mut dyn FnMut(&mut Tree) -> Result<()>,
}

/// How much a tree tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// Everything but the rules inside text, which no edit of a value needs.
    Values,
    EveryRule,
    /// Every rule, but rows of whole numbers may be packed.
    Packed,
}

pub(super) struct Recorder<'a> {
    rule: RuleId,
    detail: Detail,
    deliver: &'a mut dyn FnMut(&mut Tree) -> Result<()>,
    /// Empty between records.
    pub tree: Tree,
    /// The offset in the input where the tree starts.
    start: u64,
    /// What `deliver` refused a tree with.
    pub error: Option<Error>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new<'r: 'a>(records: Records<'r>) -> Self {
        let Records {
            format,
            rule,
            detail,
            deliver,
        } = records;
        Self {
            rule,
            detail,
            deliver,
            tree: Tree::empty(format),
            start: 0,
            error: None,
        }
    }

    pub(super) fn is_recording(&self) -> bool {
        !self.tree.is_empty()
    }

    /// An offset in the input as one in the tree.
    pub(super) fn offset_of(&self, offset: u64) -> usize {
        (offset - self.start) as usize
    }

    /// Whether nothing is lost if the fast path reads `list`, which reports no match.
    pub(super) fn allows_fast_path(&self, format: &Format, list: ListId) -> bool {
        let list = &format.lists[list];
        if self.is_recording() {
            return self.detail == Detail::Packed && list.flat_item().is_some();
        }
        format
            .uses_within(list.node)
            .all(|id| format.uses[id].node_rule() != Some(self.rule))
    }
}

impl<'a> Reader<'a> {
    fn recorder(&mut self) -> &mut Recorder<'a> {
        self.recorder
            .as_mut()
            .expect("only a reader with a recorder records")
    }

    /// Reads `node`, and records its match if that is a record or lies inside one.
    #[inline(never)]
    pub(super) fn record(&mut self, node: NodeId) -> Flow {
        let label = Label::of(self.format, node);
        let recorder = self.recorder();
        if recorder.is_recording() {
            self.record_match(node, label)
        } else if label == Label::Rule(recorder.rule) {
            self.record_tree(node, label)
        } else {
            self.consume(node)
        }
    }

    fn record_tree(&mut self, node: NodeId, label: Label) -> Flow {
        let origin = self.input.location();
        self.recorder().start = origin.offset;
        let hold = self.input.hold;
        self.input.hold.get_or_insert(origin.offset);
        let mut flow = self.record_match(node, label);
        self.input.hold = hold;

        let is_sound = flow.is_ok() && self.faults.is_empty() && self.input.is_sound();
        let text = self.input.slice(origin.offset, self.input.offset());
        let Some(recorder) = &mut self.recorder else {
            return flow;
        };
        if is_sound {
            recorder.tree.set_text(text, origin);
            if let Err(error) = (recorder.deliver)(&mut recorder.tree) {
                recorder.error = Some(error);
                flow = Err(Stop::File);
            }
        }
        recorder.tree.clear();
        flow
    }

    fn record_match(&mut self, node: NodeId, label: Label) -> Flow {
        let start = self.input.offset();
        let recorder = self.recorder();
        let id = recorder
            .tree
            .start_match(node, label, recorder.offset_of(start));
        self.consume(node)?;

        let end = self.input.offset();
        let Some(recorder) = &mut self.recorder else {
            return Ok(());
        };
        if recorder.detail != Detail::Values && self.faults.is_empty() {
            rules_in_text::record(self.format, node, start, &mut self.input, recorder);
        }
        recorder.tree.end_match(id, recorder.offset_of(end));
        Ok(())
    }
}
