//! Builds a format's tree from its grammar, with every call written out. A call of a rule that is
//! being written out already becomes a [`Kind::Recursion`], which points back to it.
//!
//! Each pattern is expanded in one of two ways:
//!
//! - *Structure*, such as `n ~ " " ~ x*`, has values or line ends inside. Its calls become
//!   [`Use`]s and its repetitions become [`List`]s, so that keys can be attached to them.
//! - *Text*, such as `ASCII_ALPHA+`, is only ever matched as a whole. Its calls leave no trace.
//!
//! Nodes are numbered in the order in which they are added here. What a seed generates depends on
//! those numbers, so the order must not change.

mod patterns;

use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use patterns::{KeyedGrammar, ListShape, Spaces, check_reachable, check_separator_first};
use support::diagnostic::Source;

use super::keys::Keys;
use super::syntax::{MAX_DEPTH, MAX_PATTERNS, span_of_all};
use super::{
    Atomicity, ByteSet, FILE, FirstSet, Format, FormatNode, Grammar, Kind, List, NodeId, Outline,
    Pattern, PatternKind, Result, RuleId, Use, outline,
};

pub(super) fn expand(
    grammar: &Arc<Grammar>,
    keys: &Keys,
    source: &Source,
    manifest: &Source,
) -> Result<Format> {
    let format = Format {
        grammar: source.clone(),
        manifest: manifest.clone(),
        interface: None,
        rules: grammar.rules.iter().map(|rule| rule.name.clone()).collect(),
        syntax: grammar.clone(),
        outline: Outline::new(grammar),
        nodes: IndexVec::new(),
        uses: IndexVec::new(),
        lists: IndexVec::new(),
        totals: IndexVec::new(),
        pools: IndexVec::new(),
        memories: IndexVec::new(),
        series: IndexVec::new(),
        reads_carriage_return: grammar.names_carriage_return,
    };
    let mut expander = Expander {
        rules: KeyedGrammar {
            grammar,
            keys,
            source,
        },
        format,
        parent: None,
        atomicity: Atomicity::NonAtomic,
        open_calls: Vec::new(),
    };
    expander.root(grammar.file)?;
    Ok(expander.format)
}

struct Expander<'g> {
    rules: KeyedGrammar<'g>,
    format: Format,
    /// The node whose inside is being built.
    parent: Option<NodeId>,
    atomicity: Atomicity,
    /// The calls that are being written out, with their nodes.
    open_calls: Vec<(OpenCall, NodeId)>,
}

/// All that decides how a rule is written out.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OpenCall {
    Structure(RuleId, Atomicity),
    Lexical(RuleId),
}

impl<'g> Expander<'g> {
    fn root(&mut self, file: RuleId) -> Result<()> {
        let span = &self.rules.body(file).span;
        self.add_node(span, |this| {
            let file = this.call(file, span)?;
            let end = this.add_node(span, |_| Ok(Kind::EndOfInput))?;
            Ok(Kind::Sequence(vec![file, end]))
        })?;
        // An input's tree needs a root, even if `file` is silent.
        self.format.uses[FILE].makes_node = true;
        Ok(())
    }

    /// Adds a node, then through `build` the nodes inside it.
    fn add_node(
        &mut self,
        span: &Range<usize>,
        build: impl FnOnce(&mut Self) -> Result<Kind>,
    ) -> Result<NodeId> {
        let id = self.format.nodes.next_idx();
        let parent = self.parent;
        // Its kind and its end are known only once its inside is built.
        self.format.nodes.push(FormatNode {
            kind: Kind::EndOfInput,
            parent,
            end: id,
            span: span.clone(),
            start: FirstSet::default(),
            follow: ByteSet::NONE,
            shortest: 0,
            inner_rules: None,
        });
        self.parent = Some(id);
        self.format.nodes[id].kind = build(self)?;
        self.format.nodes[id].end = self.format.nodes.next_idx();
        self.parent = parent;
        Ok(id)
    }

    /// Adds a use of `rule` and its node, then through `build_body` the nodes inside that.
    fn add_use(
        &mut self,
        rule: Option<RuleId>,
        span: &Range<usize>,
        build_body: impl FnOnce(&mut Self) -> Result<NodeId>,
    ) -> Result<NodeId> {
        let node = self.format.nodes.next_idx();
        let id = self.format.uses.push(Use {
            rule,
            node,
            body: node + 1,
            ..Use::default()
        });
        self.add_node(span, |this| {
            let body = build_body(this)?;
            this.format.uses[id].number = match this.format.nodes[body].kind {
                Kind::Number(kind) => Some(kind),
                Kind::Rule(inner) => this.format.uses[inner].number,
                _ => None,
            };
            Ok(Kind::Rule(id))
        })
    }

    /// Expands a pattern that stands in structure, and may itself be structure or text.
    fn structure(&mut self, pattern: &'g Pattern) -> Result<NodeId> {
        let rules = self.rules;
        match &pattern.shape {
            &PatternKind::Call(rule) if rules.is_silent(rule) && rules.is_filler(pattern) => {
                self.structure(rules.body(rule))
            }
            &PatternKind::Call(rule) => self.call(rule, &pattern.span),
            PatternKind::Literal(_)
            | PatternKind::Number(_)
            | PatternKind::StartOfInput
            | PatternKind::EndOfInput
            | PatternKind::Lookahead { .. } => self.lexical(pattern),
            PatternKind::Class(_) => self.text(pattern),
            _ if rules.is_text(pattern, Spaces::Separate) => self.text(pattern),
            PatternKind::Choice(alternatives) => self.choice(&pattern.span, alternatives),
            PatternKind::Sequence(elements) => self.sequence(elements),
            PatternKind::Repeat {
                pattern: body,
                min,
                max,
            } => {
                let shape = ListShape::of_repetition(rules, body, *min, *max);
                self.list(&pattern.span, &shape)
            }
        }
    }

    fn call(&mut self, rule: RuleId, span: &Range<usize>) -> Result<NodeId> {
        let call = OpenCall::Structure(rule, self.atomicity);
        let Some(target) = self.open_call(call) else {
            return self.write_out(call, span, |this| this.new_call(rule, span));
        };
        // A use of its own lets it be a list's item.
        let id = self.format.uses.next_idx();
        let node = self.add_use(None, span, |this| this.recursion(target, span))?;
        self.format.uses[id].calls_again = Some(rule);
        Ok(node)
    }

    fn open_call(&self, call: OpenCall) -> Option<NodeId> {
        let (_, node) = self.open_calls.iter().find(|(open, _)| *open == call)?;
        Some(*node)
    }

    fn recursion(&mut self, target: NodeId, span: &Range<usize>) -> Result<NodeId> {
        self.add_node(span, |_| Ok(Kind::Recursion(target)))
    }

    fn write_out(
        &mut self,
        call: OpenCall,
        span: &Range<usize>,
        build: impl FnOnce(&mut Self) -> Result<NodeId>,
    ) -> Result<NodeId> {
        // `syntax` has counted a recursive rule once, and here it may be written in several ways.
        if self.format.nodes.len() > 4 * MAX_PATTERNS || self.open_calls.len() > MAX_DEPTH {
            let message = "with every call written out, the grammar is past the limit on its size";
            return Err(self.format.grammar.error(span, message));
        }
        self.open_calls.push((call, self.format.nodes.next_idx()));
        let node = build(self)?;
        self.open_calls.pop();
        Ok(node)
    }

    fn new_call(&mut self, rule: RuleId, span: &Range<usize>) -> Result<NodeId> {
        let body = self.body_to_expand(rule);
        // These keys take the rule's text as one value, spaces and all.
        let keys = self.rules.keys(rule);
        let wants_text = keys.length.is_some()
            || keys.among.is_some()
            || !keys.words.is_empty()
            || !keys.interesting_texts.is_empty();
        let is_one_value = wants_text && self.rules.is_text(body, Spaces::AreText);

        let id = self.format.uses.next_idx();
        let modifier = self.rules.grammar.rules[rule].modifier;
        let around = self.atomicity;
        self.atomicity = modifier.inside(around);
        let node = self.add_use(Some(rule), span, |this| {
            if is_one_value {
                this.text(body)
            } else {
                this.structure(body)
            }
        })?;
        self.atomicity = around;
        self.format.uses[id].makes_node = modifier.makes_node(around);
        Ok(node)
    }

    /// The body of `rule`. In `n = { int }`, `int` needs no place of its own unless it has keys.
    fn body_to_expand(&self, rule: RuleId) -> &'g Pattern {
        let body = self.rules.body(rule);
        if let PatternKind::Call(inner) = body.shape
            && matches!(self.rules.body(inner).shape, PatternKind::Number(_))
            && !self.rules.keys(inner).is_mentioned
        {
            return self.rules.body(inner);
        }
        body
    }

    fn choice(&mut self, span: &Range<usize>, alternatives: &'g [Pattern]) -> Result<NodeId> {
        check_reachable(self.rules, alternatives)?;
        self.add_node(span, |this| {
            let nodes = alternatives.iter().map(|own| this.structure(own));
            nodes.collect::<Result<_>>().map(Kind::Choice)
        })
    }

    fn sequence(&mut self, elements: &'g [Pattern]) -> Result<NodeId> {
        if let [only] = elements {
            return self.structure(only);
        }
        self.add_node(&span_of_all(elements), |this| {
            let mut nodes = Vec::new();
            let mut rest = elements;
            while let Some(first) = rest.first() {
                check_separator_first(this.rules, rest)?;
                if let Some(shape) = ListShape::separated(this.rules, rest) {
                    nodes.push(this.list(&span_of_all(&rest[..2]), &shape)?);
                    rest = &rest[2..];
                } else {
                    nodes.push(this.structure(first)?);
                    rest = &rest[1..];
                }
            }
            Ok(Kind::Sequence(nodes))
        })
    }

    fn list(&mut self, span: &Range<usize>, shape: &ListShape<'g>) -> Result<NodeId> {
        let node = self.format.nodes.next_idx();
        // A list is numbered before those inside it.
        let id = self.format.lists.push(List::default());
        self.add_node(span, |this| {
            let open = this.filler(shape.open.unwrap_or_default())?;
            let lead = this.filler(shape.lead)?;
            let item = this.format.uses.next_idx();
            let item_node = match shape.item_rule {
                Some(rule) => this.call(rule, &shape.item.span)?,
                None => this.add_use(None, &shape.item.span, |this| this.structure(shape.item))?,
            };
            let trail = this.filler(shape.trail)?;
            let close = this.filler(shape.close)?;

            let first_lead = if shape.open.is_some() { open } else { lead };
            let step = |lead: Option<_>| lead.into_iter().chain([item_node]).chain(trail).collect();
            this.format.lists[id] = List {
                node,
                item,
                steps: [step(first_lead), step(lead)],
                close,
                min: shape.min,
                max: shape.max,
                is_guarded: shape.is_guarded(),
                ..List::default()
            };
            Ok(Kind::List(id))
        })
    }

    /// What stands on one side of a list's item, if anything does.
    fn filler(&mut self, elements: &'g [Pattern]) -> Result<Option<NodeId>> {
        if elements.is_empty() {
            return Ok(None);
        }
        self.sequence(elements).map(Some)
    }

    fn text(&mut self, pattern: &'g Pattern) -> Result<NodeId> {
        let node = self.add_node(&pattern.span, |this| this.lexical(pattern).map(Kind::Text))?;
        let members = outline::members(self.rules.grammar, pattern, self.atomicity);
        if !members.is_empty() {
            self.format.nodes[node].inner_rules = Some(Box::new((pattern.clone(), self.atomicity)));
        }
        Ok(node)
    }

    /// Expands a pattern with no uses or lists inside: a terminal, a lookahead, or a part of text.
    fn lexical(&mut self, pattern: &'g Pattern) -> Result<NodeId> {
        if let PatternKind::Call(rule) = pattern.shape {
            let call = OpenCall::Lexical(rule);
            let body = self.rules.body(rule);
            return match self.open_call(call) {
                Some(target) => self.recursion(target, &pattern.span),
                None => self.write_out(call, &pattern.span, |this| this.lexical(body)),
            };
        }
        self.add_node(&pattern.span, |this| this.lexical_kind(pattern))
    }

    fn lexical_kind(&mut self, pattern: &'g Pattern) -> Result<Kind> {
        let is_literal = matches!(pattern.shape, PatternKind::Literal(_));
        if !is_literal && let Some(class) = self.rules.as_class(pattern) {
            return Ok(Kind::Class(Box::new(class)));
        }
        Ok(match &pattern.shape {
            PatternKind::Literal(text) => Kind::Literal(text.as_bytes().into()),
            PatternKind::Number(kind) => Kind::Number(*kind),
            PatternKind::StartOfInput => Kind::StartOfInput,
            PatternKind::EndOfInput => Kind::EndOfInput,
            PatternKind::Sequence(elements) => {
                let nodes = self.all_lexical(elements)?;
                for at in 0..elements.len() {
                    check_separator_first(self.rules, &elements[at..])?;
                }
                Kind::Sequence(nodes)
            }
            PatternKind::Choice(alternatives) => {
                let nodes = self.all_lexical(alternatives)?;
                check_reachable(self.rules, alternatives)?;
                Kind::Choice(nodes)
            }
            PatternKind::Lookahead { wanted, pattern } => Kind::Lookahead {
                wanted: *wanted,
                pattern: self.lexical(pattern)?,
            },
            PatternKind::Repeat { pattern, min, max } => Kind::Repeat {
                pattern: self.lexical(pattern)?,
                min: *min,
                max: *max,
            },
            PatternKind::Class(_) | PatternKind::Call(_) => {
                unreachable!("both are dealt with above")
            }
        })
    }

    fn all_lexical(&mut self, parts: &'g [Pattern]) -> Result<Vec<NodeId>> {
        parts.iter().map(|part| self.lexical(part)).collect()
    }
}
