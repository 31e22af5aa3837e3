//! Finding the rules inside text, such as each `cell` of `row = { cell+ }`.
//!
//! The format matches text as a whole, which is quick but forgets its rules. For a tree, the text
//! is matched once more, against the pattern as the grammar wrote it.

use super::Recorder;
use crate::input::read::input::Input;
use crate::input::tree::Label;
use crate::spec::format::{Atomicity, END, Format, Grammar, NodeId, Pattern, Shape};

/// Adds the rules inside the match of `node` at `start` to the tree, if it is text and has any.
pub(super) fn record(
    format: &Format,
    node: NodeId,
    start: u64,
    input: &mut Input<'_>,
    recorder: &mut Recorder<'_>,
) {
    let Some((pattern, atomicity)) = format.nodes[node].inner_rules.as_deref() else {
        return;
    };
    let mut matcher = TextMatcher {
        grammar: &format.syntax,
        node,
        input,
        recorder,
    };
    matcher.attempt(pattern, *atomicity, start);
}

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
        if end.is_none() || matches!(pattern.shape, Shape::Lookahead { .. }) {
            self.recorder.tree.backtrack(first);
        }
        end
    }

    fn matches(&mut self, pattern: &Pattern, atomicity: Atomicity, mut at: u64) -> Option<u64> {
        match &pattern.shape {
            Shape::Literal(text) => {
                let is_there = self.input.peek(at, text.len()) == text.as_bytes();
                is_there.then_some(at + text.len() as u64)
            }
            Shape::Class(class) => self.input.member(class, at),
            &Shape::Number(kind) => self.input.strict_number(at, kind),
            Shape::StartOfInput => Some(at),
            Shape::EndOfInput => (self.input.at(at) == END).then_some(at),
            &Shape::Call(id) => {
                let rule = &self.grammar.rules[id];
                let inside = rule.modifier.inside(atomicity);
                if !rule.modifier.makes_node(atomicity) {
                    return self.attempt(&rule.body, inside, at);
                }
                let start = self.recorder.offset_of(at);
                let found = self
                    .recorder
                    .tree
                    .start_match(self.node, Label::RuleInText(id), start);
                let end = self.attempt(&rule.body, inside, at)?;
                self.recorder
                    .tree
                    .end_match(found, self.recorder.offset_of(end));
                Some(end)
            }
            Shape::Sequence(parts) => parts
                .iter()
                .try_fold(at, |at, part| self.attempt(part, atomicity, at)),
            Shape::Choice(parts) => parts
                .iter()
                .find_map(|part| self.attempt(part, atomicity, at)),
            Shape::Lookahead { wanted, pattern } => {
                (self.attempt(pattern, atomicity, at).is_some() == *wanted).then_some(at)
            }
            Shape::Repeat { pattern, min, max } => {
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
