//! Words for what the grammar expects at a node, and for what the input has at an offset.

use support::diagnostic::EXCERPT_BYTES;
use support::text::{listed, quote};

use super::Reader;
use crate::spec::format::{FILE, Kind, NodeId};

/// How many alternatives a message spells out.
const MOST_LISTED: usize = 8;

impl Reader<'_> {
    /// The rule that `node` is the whole of, in backticks; or else `node` as the grammar writes it.
    pub(super) fn name_of(&self, node: NodeId) -> String {
        let format = self.format;
        let own = format.as_use(node);
        for id in own.into_iter().chain(format.number_rules(node)) {
            if id != FILE && format.uses[id].rule.is_some() {
                return quote(format.field_name(id));
            }
        }
        quote(format.written(node))
    }

    /// What must come at `node`.
    pub(super) fn expected(&self, node: NodeId) -> String {
        match &self.format.nodes[node].kind {
            Kind::Literal(bytes) => describe_literal(bytes),
            Kind::EndOfInput => "the end of the file".to_owned(),
            Kind::Choice(alternatives) => self.expected_one_of(node, alternatives),
            Kind::Class(class) => {
                let members = class.characters().map(|member| quote(member.to_string()));
                listed(members, "or")
            }
            &Kind::Text(pattern) if self.is_keyword(pattern) => self.expected(pattern),
            Kind::Sequence(_) | Kind::Rule(_) | Kind::List(_) => self.expected_first(node),
            &Kind::Recursion(target) => self.expected(target),
            _ => self.name_of(node),
        }
    }

    fn expected_one_of(&self, node: NodeId, alternatives: &[NodeId]) -> String {
        let mut names = Vec::new();
        for &alternative in alternatives {
            names.push(self.expected(alternative));
        }
        names.dedup();
        if names.len() > MOST_LISTED {
            return self.name_of(node);
        }
        listed(names, "or")
    }

    /// The first part of `node` that takes up input.
    fn expected_first(&self, node: NodeId) -> String {
        for part in self.format.parts(node) {
            let kind = &self.format.nodes[part].kind;
            if !matches!(kind, Kind::Lookahead { .. } | Kind::StartOfInput) {
                return self.expected(part);
            }
        }
        self.name_of(node)
    }

    /// Whether a pattern has few enough matches to list them.
    pub(super) fn is_keyword(&self, pattern: NodeId) -> bool {
        match &self.format.nodes[pattern].kind {
            Kind::Literal(_) => true,
            Kind::Class(class) => class.characters().nth(MOST_LISTED).is_none(),
            Kind::Choice(parts) => {
                parts.len() <= MOST_LISTED && parts.iter().all(|&part| self.is_keyword(part))
            }
            _ => false,
        }
    }

    pub(super) fn is_one_character(&self, node: NodeId) -> bool {
        match &self.format.nodes[node].kind {
            Kind::Class(_) => true,
            Kind::Literal(bytes) => bytes.len() == 1,
            Kind::Choice(_) | Kind::Rule(_) | Kind::Text(_) => {
                let mut parts = self.format.parts(node);
                parts.all(|part| self.is_one_character(part))
            }
            _ => false,
        }
    }

    /// What stands at `at`.
    pub(super) fn found(&mut self, at: u64) -> String {
        let bytes = self.input.peek(at, EXCERPT_BYTES);
        match bytes {
            [] => "the end of the file".to_owned(),
            [b'\n', ..] => "the end of the line".to_owned(),
            [b' ', ..] => "a space".to_owned(),
            [_, rest @ ..] => {
                let gap = rest.iter().position(u8::is_ascii_whitespace);
                quote(&bytes[..1 + gap.unwrap_or(rest.len())])
            }
        }
    }
}

fn describe_literal(bytes: &[u8]) -> String {
    let word = bytes.trim_ascii();
    if !word.is_empty() {
        return quote(word);
    }
    match bytes {
        [b'\n', ..] => "the end of the line".to_owned(),
        [b' ', ..] => "a space".to_owned(),
        _ => quote(bytes),
    }
}
