//! Which rules become nodes of an input's tree, and which can lie inside which.
//!
//! The tree is the one that pest would make: a silent rule is no node, and neither is a rule
//! inside an atomic one.

use index_vec::{IndexVec, index_vec};

use super::syntax::{Grammar, Modifier, Pattern, Shape};
use super::{Format, RuleId};

/// Whether an enclosing `@` rule hides the rules that are called here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomicity {
    Atomic,
    NonAtomic,
}

impl Modifier {
    pub(crate) fn makes_node(self, around: Atomicity) -> bool {
        match self {
            Self::Silent => false,
            Self::None | Self::Atomic => around == Atomicity::NonAtomic,
            Self::NonAtomic => true,
        }
    }

    pub(crate) fn inside(self, around: Atomicity) -> Atomicity {
        match self {
            Self::None | Self::Silent => around,
            Self::Atomic => Atomicity::Atomic,
            Self::NonAtomic => Atomicity::NonAtomic,
        }
    }
}

/// A rule that can be a node inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub rule: RuleId,
    /// Whether the grammar allows more than one.
    pub repeats: bool,
}

/// By rule: what its nodes can hold. `None` for a rule that makes no node.
#[derive(Debug)]
pub(crate) struct Outline(IndexVec<RuleId, Option<Content>>);

#[derive(Clone, Debug)]
struct Content {
    children: Vec<Member>,
    descendants: Vec<Member>,
}

impl Outline {
    pub(super) fn new(grammar: &Grammar) -> Self {
        let mut outline = Self(index_vec![None; grammar.rules.len()]);
        // Only what `file` reaches is known to be free of recursion.
        outline.visit(grammar, grammar.file);
        outline
    }

    fn visit(&mut self, grammar: &Grammar, id: RuleId) {
        if self.makes_nodes(id) {
            return;
        }
        let rule = &grammar.rules[id];
        let children = members(
            grammar,
            &rule.body,
            rule.modifier.inside(Atomicity::NonAtomic),
        );
        let mut descendants = children.clone();
        for child in &children {
            self.visit(grammar, child.rule);
            for &inner in self.descendants(child.rule) {
                let repeats = inner.repeats || child.repeats;
                add(&mut descendants, Member { repeats, ..inner }, Meeting::Both);
            }
        }
        self.0[id] = Some(Content {
            children,
            descendants,
        });
    }

    pub(crate) fn makes_nodes(&self, rule: RuleId) -> bool {
        self.0[rule].is_some()
    }

    pub(crate) fn children(&self, rule: RuleId) -> &[Member] {
        self.0[rule]
            .as_ref()
            .map_or(&[], |content| &content.children)
    }

    /// The rules at any depth inside `rule`.
    pub(crate) fn descendants(&self, rule: RuleId) -> &[Member] {
        self.0[rule]
            .as_ref()
            .map_or(&[], |content| &content.descendants)
    }
}

/// The rules that make nodes directly inside a match of `pattern`.
pub(super) fn members(grammar: &Grammar, pattern: &Pattern, around: Atomicity) -> Vec<Member> {
    let of_all = |parts: &[Pattern], meeting: Meeting| {
        let mut all = Vec::new();
        for member in parts.iter().flat_map(|part| members(grammar, part, around)) {
            add(&mut all, member, meeting);
        }
        all
    };
    match &pattern.shape {
        &Shape::Call(id) => {
            let rule = &grammar.rules[id];
            if rule.modifier.makes_node(around) {
                return vec![Member {
                    rule: id,
                    repeats: false,
                }];
            }
            members(grammar, &rule.body, rule.modifier.inside(around))
        }
        Shape::Sequence(parts) => of_all(parts, Meeting::Both),
        Shape::Choice(parts) => of_all(parts, Meeting::Either),
        Shape::Repeat { pattern, max, .. } => {
            let mut all = members(grammar, pattern, around);
            for member in &mut all {
                member.repeats |= *max > 1;
            }
            all
        }
        _ => Vec::new(),
    }
}

/// How two places of one rule go together.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Meeting {
    Both,
    Either,
}

fn add(all: &mut Vec<Member>, member: Member, meeting: Meeting) {
    match all.iter_mut().find(|known| known.rule == member.rule) {
        Some(known) => known.repeats |= member.repeats || meeting == Meeting::Both,
        None => all.push(member),
    }
}

impl Format {
    /// Whether some nodes of `rule` lie inside text, where the format has no use of it.
    pub(crate) fn is_ever_in_text(&self, rule: RuleId) -> bool {
        let texts = self
            .nodes
            .iter()
            .filter_map(|node| node.inner_rules.as_deref());
        let outermost = texts.flat_map(|(pattern, around)| members(&self.syntax, pattern, *around));
        outermost.into_iter().any(|outer| {
            let mut inner = self.outline.descendants(outer.rule).iter();
            outer.rule == rule || inner.any(|inner| inner.rule == rule)
        })
    }
}
