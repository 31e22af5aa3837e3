//! Making a tree of each match of one rule, as the reader passes over it.
//!
//! Only one tree is held at a time, so an input of many records is read in flat memory. The tree
//! of a whole input is the one record of the rule `file`.
//!
//! The format matches text as a whole, which is quick but forgets its rules, such as each `cell`
//! of `row = { cell+ }`. For a tree, the text is matched once more, against the pattern as the
//! grammar wrote it.

use std::sync::Arc;

use support::error::{Error, Result};

use super::bytes::Bytes;
use super::input::Input;
use crate::input::constraints::Location;
use crate::input::tree::{MatchId, MatchLabel, Tree};
use crate::spec::format::{
    Atomicity, END, FastPath, Format, Grammar, ListId, NodeId, Pattern, PatternKind, RuleId,
};

/// Which trees to make, and who gets them.
pub(crate) struct Records<'a> {
    pub format: Arc<Format>,
    pub rule: RuleId,
    pub detail: Detail,
    /// This gets each tree for as long as the input has no fault. An error ends the reading.
    pub deliver: &'a mut dyn FnMut(&mut Tree) -> Result<()>,
}

/// How much a tree tells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// The tree has everything but the rules inside text, which no edit of a value needs.
    Values,
    EveryRule,
    /// The tree has every rule, but rows of whole numbers may be packed.
    Packed,
}

pub(super) struct Recorder<'a> {
    pub rule: RuleId,
    detail: Detail,
    deliver: &'a mut dyn FnMut(&mut Tree) -> Result<()>,
    /// The tree of the current record, which is empty between records.
    pub tree: Tree,
    /// The offset in the input where the tree starts.
    pub start: u64,
    /// What `deliver` refused a tree with.
    pub error: Option<Error>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new<'r: 'a>(records: Records<'r>) -> Self {
        Self {
            rule: records.rule,
            detail: records.detail,
            deliver: records.deliver,
            tree: Tree::empty(records.format),
            start: 0,
            error: None,
        }
    }

    pub(super) fn is_recording(&self) -> bool {
        !self.tree.is_empty()
    }

    /// Turns an offset in the input into one in the tree.
    pub(super) fn offset_of(&self, offset: u64) -> usize {
        (offset - self.start) as usize
    }

    /// Whether nothing is lost if the fast path reads `list`, which reports no match.
    pub(super) fn allows_fast_path(&self, format: &Format, list: ListId) -> bool {
        let list = &format.lists[list];
        if self.is_recording() {
            return self.detail == Detail::Packed && list.flat_item().is_some();
        }
        let called = match &list.fast_path {
            Some(FastPath::Program(program)) => program.subroutine.as_ref(),
            _ => None,
        };
        let nodes = called
            .map(|own| format.uses[own.rule].node)
            .into_iter()
            .chain([list.node]);
        let mut rules = nodes.flat_map(|node| format.uses_within(node));
        rules.all(|id| format.uses[id].node_rule() != Some(self.rule))
    }

    pub(super) fn start_match(&mut self, node: NodeId, label: MatchLabel, start: u64) -> MatchId {
        self.tree.start_match(node, label, self.offset_of(start))
    }

    pub(super) fn end_match(&mut self, id: MatchId, end: u64) {
        self.tree.end_match(id, self.offset_of(end));
    }

    /// Adds the rules inside the match of `node` at `start`, if it is text and they are wanted.
    pub(super) fn record_rules_in_text(
        &mut self,
        format: &Format,
        node: NodeId,
        start: u64,
        input: &mut Input<'_>,
    ) {
        if self.detail != Detail::Values
            && let Some((pattern, atomicity)) = format.nodes[node].inner_rules.as_deref()
        {
            let mut matcher = TextMatcher {
                grammar: &format.syntax,
                node,
                input,
                recorder: self,
            };
            matcher.attempt(pattern, *atomicity, start);
        }
    }

    /// Hands over the tree of a record that has this `text`, and says whether it was accepted.
    pub(super) fn deliver(&mut self, text: &[u8], origin: Location) -> bool {
        self.tree.set_text(text, origin);
        self.error = (self.deliver)(&mut self.tree).err();
        self.error.is_none()
    }
}

/// Matches one text against its pattern, and records the rules inside it.
struct TextMatcher<'m, 'i, 'r> {
    grammar: &'m Grammar,
    /// The text's own node.
    node: NodeId,
    input: &'m mut Input<'i>,
    recorder: &'m mut Recorder<'r>,
}

impl TextMatcher<'_, '_, '_> {
    /// The end of the match at `at`. If there is none, the tree is left as it was.
    fn attempt(&mut self, pattern: &Pattern, atomicity: Atomicity, at: u64) -> Option<u64> {
        let first = self.recorder.tree.next_match();
        let end = self.matches(pattern, atomicity, at);
        if end.is_none() || matches!(pattern.shape, PatternKind::Lookahead { .. }) {
            self.recorder.tree.backtrack(first);
        }
        end
    }

    fn matches(&mut self, pattern: &Pattern, atomicity: Atomicity, mut at: u64) -> Option<u64> {
        match &pattern.shape {
            PatternKind::Literal(text) => {
                let is_there = self.input.peek(at, text.len()) == text.as_bytes();
                is_there.then_some(at + text.len() as u64)
            }
            PatternKind::Class(class) => self.input.member(class, at),
            &PatternKind::Number(kind) => self.input.strict_number(at, kind),
            PatternKind::StartOfInput => Some(at),
            PatternKind::EndOfInput => (self.input.at(at) == END).then_some(at),
            &PatternKind::Call(id) => {
                let rule = &self.grammar.rules[id];
                let inside = rule.modifier.inside(atomicity);
                if !rule.modifier.makes_node(atomicity) {
                    return self.attempt(&rule.body, inside, at);
                }
                let label = MatchLabel::RuleInText(id);
                let found = self.recorder.start_match(self.node, label, at);
                let end = self.attempt(&rule.body, inside, at)?;
                self.recorder.end_match(found, end);
                Some(end)
            }
            PatternKind::Sequence(parts) => parts
                .iter()
                .try_fold(at, |at, part| self.attempt(part, atomicity, at)),
            PatternKind::Choice(parts) => parts
                .iter()
                .find_map(|part| self.attempt(part, atomicity, at)),
            PatternKind::Lookahead { wanted, pattern } => {
                (self.attempt(pattern, atomicity, at).is_some() == *wanted).then_some(at)
            }
            PatternKind::Repeat { pattern, min, max } => {
                let mut done = 0;
                while done < *max
                    && let Some(end) = self.attempt(pattern, atomicity, at)
                {
                    at = end;
                    done += 1;
                }
                (done >= *min).then_some(at)
            }
        }
    }
}
