//! The public view of a tree: the matches of named rules.

use std::fmt;

use serde::Deserialize;
use support::diagnostic::{Diagnostic, Snippet};
use support::error::Error;
use support::stack;
use support::text::{quote, suggest};

use super::{MatchLabel, Part};
use crate::input::typed;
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

    /// The number of bytes before it in the tree's text.
    #[doc(hidden)]
    pub fn offset(self) -> usize {
        self.part.span().start
    }

    /// The nodes directly inside it, in order.
    pub fn children(self) -> impl Iterator<Item = Node<'t>> {
        let Part { tree, id } = self.part;
        let end = self.part.end();
        let mut next = id + 1;
        std::iter::from_fn(move || {
            while next < end {
                let part = tree.part(next);
                if part.label() != MatchLabel::None {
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
            let (name, own) = (quote(rule), quote(self.rule()));
            let diagnostic = Diagnostic::error(format!("{name} names no rule inside {own}"));
            return Err(Error::usage(diagnostic.note(self.advice_on(rule))));
        };
        let inside = self.descendants();
        Ok(inside.filter(move |node| node.rule_id() == member.rule))
    }

    /// Reads this node as a `T`, by the rules of `Spec::parse_as`.
    pub fn parse_as<T: Deserialize<'t>>(self) -> Result<T, Error> {
        typed::from_node(self)
    }

    /// Its text as a whole number. It is an error if the text is none, or does not fit.
    pub fn int(self) -> Result<i64, Error> {
        self.parse_as()
    }

    pub(super) fn new(part: Part<'t>) -> Self {
        Self { part }
    }

    pub(crate) fn part(self) -> Part<'t> {
        self.part
    }

    pub(crate) fn format(self) -> &'t Format {
        self.part.tree.format()
    }

    pub(crate) fn rule_id(self) -> RuleId {
        match self.part.label() {
            MatchLabel::Rule(rule) | MatchLabel::RuleInText(rule) | MatchLabel::Packed(rule, _) => {
                rule
            }
            MatchLabel::None => unreachable!("only a labelled match is made a node"),
        }
    }

    pub(crate) fn descendants(self) -> impl Iterator<Item = Node<'t>> {
        let inside = self.part.subtree().skip(1);
        inside
            .filter(|part| part.label() != MatchLabel::None)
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
        let mut members = members.iter().copied();
        members.find(|member| rules[member.rule] == name)
    }

    /// What to tell someone who looked for the rule `name` here in vain.
    pub(crate) fn advice_on(self, name: &str) -> String {
        let format = self.format();
        let rule = format.rule_named(name);
        if rule.is_some_and(|rule| !format.outline.makes_nodes(rule)) {
            return format!(
                "{} makes no node: it is the prelude's, silent, unused or inside an atomic rule",
                quote(name)
            );
        }
        let members = format.outline.descendants(self.rule_id()).iter();
        suggest(name, members.map(|own| format.rules[own.rule].as_str()))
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
