//! Which rules become nodes of an input's tree, and which can lie inside which.
//!
//! The tree is the one that pest would make: a silent rule is no node, and neither is a rule
//! inside an atomic one.

use index_vec::{IndexVec, index_vec};

use super::{Atomicity, Grammar, Pattern, PatternKind, RuleId};

/// A rule that can be a node inside another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Member {
    pub rule: RuleId,
    /// Whether the grammar allows more than one node of the rule there.
    pub repeats: bool,
}

/// What the nodes of each rule can hold.
#[derive(Debug)]
pub(crate) struct Outline(IndexVec<RuleId, RuleContents>);

#[derive(Clone, Debug, Default)]
struct RuleContents {
    makes_nodes: bool,
    children: Vec<Member>,
    descendants: Vec<Member>,
}

impl Outline {
    pub(super) fn new(grammar: &Grammar) -> Self {
        let mut outline = Self(index_vec![RuleContents::default(); grammar.rules.len()]);
        outline.visit(grammar, grammar.file);
        // With recursion, a rule's descendants were not all known when they were first asked for.
        let mut recursive: Vec<RuleId> = grammar.rules.indices().collect();
        recursive.retain(|&id| grammar.rules[id].has_recursion && outline.makes_nodes(id));
        loop {
            let changed = recursive.iter().filter(|&&id| outline.find_descendants(id));
            if changed.count() == 0 {
                return outline;
            }
        }
    }

    fn visit(&mut self, grammar: &Grammar, id: RuleId) {
        if self.makes_nodes(id) {
            return;
        }
        let rule = &grammar.rules[id];
        let inside = rule.modifier.inside(Atomicity::NonAtomic);
        let children = members(grammar, &rule.body, inside);
        self.0[id].makes_nodes = true;
        self.0[id].children = children.clone();
        for child in children {
            self.visit(grammar, child.rule);
        }
        self.find_descendants(id);
    }

    /// Finds a rule's descendants from those of its children. Says whether more is known than
    /// before.
    fn find_descendants(&mut self, id: RuleId) -> bool {
        let mut descendants = self.children(id).to_vec();
        for child in self.children(id) {
            for &inner in self.descendants(child.rule) {
                let repeats = inner.repeats || child.repeats;
                add(&mut descendants, Member { repeats, ..inner }, Meeting::Both);
            }
        }
        let known = self.descendants(id);
        let is_new = descendants.iter().any(|member| !known.contains(member));
        self.0[id].descendants = descendants;
        is_new
    }

    pub(crate) fn makes_nodes(&self, rule: RuleId) -> bool {
        self.0[rule].makes_nodes
    }

    pub(crate) fn children(&self, rule: RuleId) -> &[Member] {
        &self.0[rule].children
    }

    /// The rules at any depth inside `rule`.
    pub(crate) fn descendants(&self, rule: RuleId) -> &[Member] {
        &self.0[rule].descendants
    }
}

/// The rules that make nodes directly inside a match of `pattern`.
pub(super) fn members(grammar: &Grammar, pattern: &Pattern, around: Atomicity) -> Vec<Member> {
    let mut search = MemberSearch {
        grammar,
        open: Vec::new(),
        has_recursed: false,
    };
    let mut all = search.members(pattern, around);
    for member in &mut all {
        member.repeats |= search.has_recursed;
    }
    all
}

struct MemberSearch<'g> {
    grammar: &'g Grammar,
    /// The rules that make no node, and are being looked through.
    open: Vec<(RuleId, Atomicity)>,
    has_recursed: bool,
}

impl MemberSearch<'_> {
    fn members(&mut self, pattern: &Pattern, around: Atomicity) -> Vec<Member> {
        match &pattern.shape {
            &PatternKind::Call(rule) => self.of_call(rule, around),
            PatternKind::Sequence(parts) => self.of_all(parts, around, Meeting::Both),
            PatternKind::Choice(parts) => self.of_all(parts, around, Meeting::Either),
            PatternKind::Repeat { pattern, max, .. } => {
                let mut all = self.members(pattern, around);
                for member in &mut all {
                    member.repeats |= *max > 1;
                }
                all
            }
            _ => Vec::new(),
        }
    }

    fn of_call(&mut self, rule: RuleId, around: Atomicity) -> Vec<Member> {
        let called = &self.grammar.rules[rule];
        if called.modifier.makes_node(around) {
            let repeats = false;
            return vec![Member { rule, repeats }];
        }
        let inside = called.modifier.inside(around);
        if self.open.contains(&(rule, inside)) {
            self.has_recursed = true;
            return Vec::new();
        }
        self.open.push((rule, inside));
        let all = self.members(&called.body, inside);
        self.open.pop();
        all
    }

    fn of_all(&mut self, parts: &[Pattern], around: Atomicity, meeting: Meeting) -> Vec<Member> {
        let mut all = Vec::new();
        for member in parts.iter().flat_map(|part| self.members(part, around)) {
            add(&mut all, member, meeting);
        }
        all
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
