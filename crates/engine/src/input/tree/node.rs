//! The public view of a tree: the matches of named rules.

use std::fmt;

use support::diagnostic::{Diagnostic, Snippet};
use support::error::Error;
use support::stack;
use support::text::{quote, suggest};

use super::{Label, Part};
use crate::spec::format::{Format, Member, RuleId};

/// One match of a rule in a [`Tree`](super::Tree).
///
/// The nodes are those that pest would make. The prelude's rules, silent rules and the rules
/// inside an atomic one make none.
#[derive(Clone, Copy)]
pub struct Node<'t> {
    part: Part<'t>,
}

impl<'t> Node<'t> {
    /// The name of its rule.
    pub fn rule(self) -> &'t str {
        &self.format().rules[self.rule_id()]
    }

    /// All that it matched, with any line end.
    pub fn text(self) -> &'t str {
        str::from_utf8(self.part.bytes()).expect("a grammar matches whole characters only")
    }

    /// The line where it starts, from 1.
    pub fn line(self) -> u64 {
        self.part.tree.locate(self.part.span().start).0
    }

    /// The column where it starts, in characters from 1.
    pub fn column(self) -> u64 {
        self.part.tree.locate(self.part.span().start).1
    }

    /// The nodes directly inside it, in order.
    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let Part { tree, id } = self.part;
        let end = self.part.end();
        let mut next = id + 1;
        std::iter::from_fn(move || {
            while next < end {
                let part = tree.part(next);
                if part.label() != Label::None {
                    next = part.end();
                    return Some(Self::new(part));
                }
                next += 1;
            }
            None
        })
    }

    /// The nodes of `rule` inside it, at any depth, in order.
    ///
    /// It is an error if the grammar never has such a node here, so a misspelt name cannot pass
    /// for an empty list.
    pub fn find(self, rule: &str) -> Result<impl Iterator<Item = Node<'t>> + use<'t>, Error> {
        let Some(member) = self.member_at_any_depth(rule) else {
            let message = format!(
                "{} names no rule inside {}",
                quote(rule),
                quote(self.rule())
            );
            return Err(Error::usage(
                Diagnostic::error(message).note(self.advice_on(rule)),
            ));
        };
        Ok(self
            .descendants()
            .filter(move |node| node.rule_id() == member.rule))
    }

    pub(super) fn new(part: Part<'t>) -> Self {
        Self { part }
    }

    pub fn part(self) -> Part<'t> {
        self.part
    }

    pub fn format(self) -> &'t Format {
        self.part.tree.format()
    }

    pub(crate) fn rule_id(self) -> RuleId {
        match self.part.label() {
            Label::Rule(rule) | Label::RuleInText(rule) | Label::Packed(rule, _) => rule,
            Label::None => unreachable!("only a labelled match is made a node"),
        }
    }

    pub(crate) fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        let inside = self.part.subtree().skip(1);
        inside
            .filter(|part| part.label() != Label::None)
            .map(Self::new)
    }

    /// The rule called `name`, if its nodes can be children of this one.
    pub(crate) fn child_member(self, name: &str) -> Option<Member> {
        self.member_among(self.format().outline.children(self.rule_id()), name)
    }

    /// The rule called `name`, if its nodes can be inside this one.
    pub(crate) fn member_at_any_depth(self, name: &str) -> Option<Member> {
        self.member_among(self.format().outline.descendants(self.rule_id()), name)
    }

    fn member_among(self, members: &[Member], name: &str) -> Option<Member> {
        let rules = &self.format().rules;
        members
            .iter()
            .copied()
            .find(|member| rules[member.rule] == name)
    }

    /// What to tell someone who looked for the rule `name` here in vain.
    pub(crate) fn advice_on(self, name: &str) -> String {
        let format = self.format();
        if format
            .rule_named(name)
            .is_some_and(|rule| !format.outline.makes_nodes(rule))
        {
            return format!(
                "{} makes no node: it is the prelude's, silent, unused or inside an atomic rule",
                quote(name)
            );
        }
        let members = format.outline.descendants(self.rule_id());
        suggest(
            name,
            members
                .iter()
                .map(|member| format.rules[member.rule].as_str()),
        )
    }

    /// Ties `diagnostic` to this node's place in the input.
    pub(crate) fn locate(self, diagnostic: Diagnostic) -> Diagnostic {
        let snippet = Snippet::new(self.part.tree.bytes(), self.part.span());
        diagnostic.at(self.line(), self.column(), Some(snippet))
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut tuple = out.debug_tuple(self.rule());
        if self.children().next().is_none() {
            tuple.field(&self.text());
        }
        for child in self.children() {
            stack::deeper(|| tuple.field(&child));
        }
        tuple.finish()
    }
}
