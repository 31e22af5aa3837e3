//! Writes every call out, tells text from structure, and finds the lists.

use std::ops::Range;

use std::sync::Arc;

use index_vec::IndexVec;

use super::FILE;
use super::keys::RuleKeys;
use super::outline::{self, Atomicity, Outline};
use super::syntax::{Grammar, Pattern, Shape};
use super::{
    ByteSet, Class, Format, Kind, List, Node, NodeId, NumberKind, Result, RuleId, Start, Use,
};
use crate::support::diagnostic::Source;
use crate::support::text::quote;

pub(super) fn expand(
    grammar: &Arc<Grammar>,
    keys: &IndexVec<RuleId, RuleKeys>,
    source: Source,
    manifest: Source,
) -> Result<Format> {
    let format = Format {
        grammar: source,
        manifest,
        rules: grammar.rules.iter().map(|rule| rule.name.clone()).collect(),
        syntax: grammar.clone(),
        outline: Outline::new(grammar),
        nodes: IndexVec::new(),
        uses: IndexVec::new(),
        lists: IndexVec::new(),
        totals: IndexVec::new(),
        pools: IndexVec::new(),
        memories: IndexVec::new(),
        reads_carriage_return: grammar.names_carriage_return,
    };
    let mut expander = Expander {
        grammar,
        keys,
        format,
        parent: None,
        atomicity: Atomicity::NonAtomic,
    };
    let span = &grammar.rules[grammar.file].body.span;
    expander.node(span, |this| {
        Ok(Kind::Sequence(vec![
            this.call(grammar.file, span)?,
            this.node(span, |_| Ok(Kind::EndOfInput))?,
        ]))
    })?;
    // A tree needs a root, even if `file` is silent.
    expander.format.uses[FILE].makes_node = true;
    Ok(expander.format)
}

/// A list as the grammar writes it.
struct ListShape<'g> {
    /// What replaces `lead` before the first item, if that differs.
    open: Option<&'g [Pattern]>,
    lead: &'g [Pattern],
    item: Item<'g>,
    trail: &'g [Pattern],
    close: &'g [Pattern],
    min: u64,
    max: u64,
}

enum Item<'g> {
    Rule(RuleId, &'g Range<usize>),
    Unnamed(&'g Pattern),
}

struct Expander<'g> {
    grammar: &'g Grammar,
    keys: &'g IndexVec<RuleId, RuleKeys>,
    format: Format,
    parent: Option<NodeId>,
    atomicity: Atomicity,
}

impl<'g> Expander<'g> {
    /// Adds a node, then through `build` the nodes inside it.
    fn node(
        &mut self,
        span: &Range<usize>,
        build: impl FnOnce(&mut Self) -> Result<Kind>,
    ) -> Result<NodeId> {
        let id = self.format.nodes.next_idx();
        let parent = self.parent.replace(id);
        let (start, follow) = (Start::default(), ByteSet::default());
        self.format.nodes.push(Node {
            kind: Kind::EndOfInput,
            parent,
            end: id,
            span: span.clone(),
            start,
            follow,
            inner_rules: None,
        });
        self.format.nodes[id].kind = build(self)?;
        self.format.nodes[id].end = self.format.nodes.next_idx();
        self.parent = parent;
        Ok(id)
    }

    fn body(&self, rule: RuleId) -> &'g Pattern {
        &self.grammar.rules[rule].body
    }

    fn structure(&mut self, pattern: &'g Pattern) -> Result<NodeId> {
        match &pattern.shape {
            &Shape::Call(rule)
                if self.grammar.rules[rule].is_silent() && self.is_filler(pattern) =>
            {
                self.structure(self.body(rule))
            }
            &Shape::Call(rule) => self.call(rule, &pattern.span),
            Shape::Literal(_)
            | Shape::Number(_)
            | Shape::StartOfInput
            | Shape::EndOfInput
            | Shape::Lookahead { .. } => self.lexical(pattern),
            Shape::Choice(alternatives) if !self.is_text(pattern, false) => {
                self.check_reachable(alternatives)?;
                self.node(&pattern.span, |this| {
                    alternatives
                        .iter()
                        .map(|part| this.structure(part))
                        .collect::<Result<_>>()
                        .map(Kind::Choice)
                })
            }
            Shape::Sequence(elements) if !self.is_text(pattern, false) => self.sequence(elements),
            Shape::Repeat {
                pattern: body,
                min,
                max,
            } if !self.is_text(pattern, false) => {
                self.list(&pattern.span, &self.repetition(body, *min, *max))
            }
            _ => self.text(pattern),
        }
    }

    fn text(&mut self, pattern: &'g Pattern) -> Result<NodeId> {
        let node = self.node(&pattern.span, |this| this.lexical(pattern).map(Kind::Text))?;
        if !outline::members(self.grammar, pattern, self.atomicity).is_empty() {
            self.format.nodes[node].inner_rules = Some(Box::new((pattern.clone(), self.atomicity)));
        }
        Ok(node)
    }

    /// A pattern that is only ever matched, with no value taken from it.
    fn lexical(&mut self, pattern: &'g Pattern) -> Result<NodeId> {
        if let &Shape::Call(rule) = &pattern.shape {
            return self.lexical(self.body(rule));
        }
        let class = self
            .as_class(pattern)
            .filter(|_| !matches!(pattern.shape, Shape::Literal(_)));
        self.node(&pattern.span, |this| {
            let mut all = |parts: &'g [Pattern]| {
                parts
                    .iter()
                    .map(|part| this.lexical(part))
                    .collect::<Result<Vec<_>>>()
            };
            Ok(match (&pattern.shape, class) {
                (_, Some(class)) => Kind::Class(Box::new(class)),
                (Shape::Literal(text), _) => Kind::Literal(text.as_bytes().into()),
                (Shape::Number(kind), _) => Kind::Number(*kind),
                (Shape::StartOfInput, _) => Kind::StartOfInput,
                (Shape::Sequence(elements), _) => {
                    let nodes = all(elements)?;
                    (0..elements.len())
                        .try_for_each(|at| this.check_separator_first(&elements[at..]))?;
                    Kind::Sequence(nodes)
                }
                (Shape::Choice(alternatives), _) => {
                    let nodes = all(alternatives)?;
                    this.check_reachable(alternatives)?;
                    Kind::Choice(nodes)
                }
                (Shape::Lookahead { wanted, pattern }, _) => Kind::Lookahead {
                    wanted: *wanted,
                    pattern: this.lexical(pattern)?,
                },
                (Shape::Repeat { pattern, min, max }, _) => Kind::Repeat {
                    pattern: this.lexical(pattern)?,
                    min: *min,
                    max: *max,
                },
                (Shape::EndOfInput | Shape::Class(_) | Shape::Call(_), _) => Kind::EndOfInput,
            })
        })
    }

    fn call(&mut self, rule: RuleId, span: &Range<usize>) -> Result<NodeId> {
        let mut body = self.body(rule);
        // In `n = { int }`, `int` needs no place of its own unless it has keys.
        if let Shape::Call(inner) = body.shape
            && matches!(self.body(inner).shape, Shape::Number(_))
            && !self.keys[inner].is_mentioned
        {
            body = self.body(inner);
        }
        let is_one_value = (self.keys[rule].length.is_some() || self.keys[rule].among.is_some())
            && self.is_text(body, true);
        let id = self.format.uses.next_idx();
        let around = self.atomicity;
        let modifier = self.grammar.rules[rule].modifier;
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

    fn add_use(
        &mut self,
        rule: Option<RuleId>,
        span: &Range<usize>,
        body: impl FnOnce(&mut Self) -> Result<NodeId>,
    ) -> Result<NodeId> {
        let id = self.format.uses.next_idx();
        let node = self.format.nodes.next_idx();
        self.format.uses.push(Use {
            rule,
            node,
            body: node + 1,
            ..Use::default()
        });
        self.node(span, |this| {
            let body = body(this)?;
            this.format.uses[id].number = match this.format.nodes[body].kind {
                Kind::Number(kind) => Some(kind),
                Kind::Rule(inner) => this.format.uses[inner].number,
                _ => None,
            };
            Ok(Kind::Rule(id))
        })
    }

    fn sequence(&mut self, elements: &'g [Pattern]) -> Result<NodeId> {
        if let [only] = elements {
            return self.structure(only);
        }
        self.node(&span_of(elements), |this| {
            let (mut nodes, mut rest) = (Vec::new(), elements);
            while let Some(first) = rest.first() {
                this.check_separator_first(rest)?;
                let (node, used) = match this.headed_list(rest) {
                    Some(shape) => (this.list(&span_of(&rest[..2]), &shape)?, 2),
                    None => (this.structure(first)?, 1),
                };
                nodes.push(node);
                rest = &rest[used..];
            }
            Ok(Kind::Sequence(nodes))
        })
    }

    /// `x ~ (sep ~ x)*`, if `elements` begin with that.
    fn headed_list(&self, elements: &'g [Pattern]) -> Option<ListShape<'g>> {
        let [
            Pattern {
                shape: Shape::Call(head),
                ..
            },
            repeat @ Pattern {
                shape: Shape::Repeat { pattern, min, max },
                ..
            },
            ..,
        ] = elements
        else {
            return None;
        };
        let tail = self.repetition(pattern, *min, *max);
        let is_same_item = matches!(tail.item, Item::Rule(item, _) if item == *head);
        (is_same_item
            && tail.open.is_none()
            && tail.trail.is_empty()
            && !self.is_text(repeat, false))
        .then(|| ListShape {
            open: Some(&[]),
            min: min + 1,
            max: max.saturating_add(1),
            ..tail
        })
    }

    fn repetition(&self, body: &'g Pattern, min: u64, max: u64) -> ListShape<'g> {
        let elements = body.elements();
        let unnamed = ListShape {
            open: None,
            lead: &[],
            item: Item::Unnamed(body),
            trail: &[],
            close: &[],
            min,
            max,
        };
        let Some(first) = elements.iter().position(|element| !self.is_filler(element)) else {
            return unnamed;
        };
        let only_filler_from = |from: usize| {
            elements[from..]
                .iter()
                .all(|element| self.is_filler(element))
        };

        // `(x ~ (sep ~ x)*)?` is one list that may be empty.
        if let Some(list) = self.headed_list(&elements[first..])
            && let Item::Rule(rule, _) = list.item
            && (min, max, list.min) == (0, 1, 1)
            && only_filler_from(first + 2)
            && (elements.len() == first + 2 || self.keys[rule].count.is_some())
        {
            return ListShape {
                open: Some(&elements[..first]),
                close: &elements[first + 2..],
                min: 0,
                ..list
            };
        }
        match elements[first].shape {
            Shape::Call(rule) if only_filler_from(first + 1) => ListShape {
                lead: &elements[..first],
                item: Item::Rule(rule, &elements[first].span),
                trail: &elements[first + 1..],
                ..unnamed
            },
            _ => unnamed,
        }
    }

    fn list(&mut self, span: &Range<usize>, shape: &ListShape<'g>) -> Result<NodeId> {
        let id = self.format.lists.next_idx();
        let node = self.format.nodes.next_idx();
        self.format.lists.push(List::default());
        self.node(span, |this| {
            let piece = |this: &mut Self, elements: &'g [Pattern]| {
                (!elements.is_empty())
                    .then(|| this.sequence(elements))
                    .transpose()
            };
            let open = shape.open.map(|open| piece(this, open)).transpose()?;
            let lead = piece(this, shape.lead)?;
            let item = this.format.uses.next_idx();
            let item_node = Some(match shape.item {
                Item::Rule(rule, span) => this.call(rule, span)?,
                Item::Unnamed(body) => {
                    this.add_use(None, &body.span, |this| this.structure(body))?
                }
            });
            let (trail, close) = (piece(this, shape.trail)?, piece(this, shape.close)?);
            let steps = [open.unwrap_or(lead), lead]
                .map(|lead| [lead, item_node, trail].into_iter().flatten().collect());
            let is_guarded = shape
                .lead
                .iter()
                .any(|element| matches!(element.shape, Shape::Lookahead { .. }));
            this.format.lists[id] = List {
                node,
                item,
                steps,
                close,
                min: shape.min,
                max: shape.max,
                is_guarded,
                ..List::default()
            };
            Ok(Kind::List(id))
        })
    }

    /// Whether `pattern` has no value, line end or (unless `may_have_spaces`) spaced parts inside.
    fn is_text(&self, pattern: &Pattern, may_have_spaces: bool) -> bool {
        let is_text = |part: &Pattern| self.is_text(part, may_have_spaces);
        let is_space =
            |part: &Pattern| self.as_literal(part).is_some_and(|text| text.contains(' '));
        match &pattern.shape {
            Shape::Literal(text) => !text.contains('\n'),
            Shape::Class(_) | Shape::Lookahead { .. } => true,
            Shape::Number(_) | Shape::StartOfInput | Shape::EndOfInput => false,
            &Shape::Call(rule) => !self.keys[rule].is_mentioned && is_text(self.body(rule)),
            Shape::Sequence(parts) => {
                parts.iter().all(is_text) && (may_have_spaces || !parts.iter().any(is_space))
            }
            Shape::Choice(parts) => parts.iter().all(is_text),
            Shape::Repeat { pattern, .. } => is_text(pattern),
        }
    }

    /// Whether `pattern` can stand beside a list's item without being an item itself.
    fn is_filler(&self, pattern: &Pattern) -> bool {
        match &pattern.shape {
            Shape::Number(_) => false,
            &Shape::Call(id) => {
                let rule = &self.grammar.rules[id];
                !self.keys[id].is_mentioned
                    && (rule.is_silent() || self.as_literal(pattern).is_some())
                    && self.is_filler(&rule.body)
            }
            Shape::Sequence(parts) | Shape::Choice(parts) => {
                parts.iter().all(|part| self.is_filler(part))
            }
            Shape::Repeat { pattern, .. } => self.is_filler(pattern),
            _ => true,
        }
    }

    fn as_literal<'p>(&'p self, pattern: &'p Pattern) -> Option<&'p str> {
        match &pattern.shape {
            Shape::Literal(text) => Some(text),
            &Shape::Call(rule) => self.as_literal(self.body(rule)),
            _ => None,
        }
    }

    fn as_number(&self, pattern: &Pattern) -> Option<NumberKind> {
        match pattern.shape {
            Shape::Number(kind) => Some(kind),
            Shape::Call(rule) => self.as_number(self.body(rule)),
            _ => None,
        }
    }

    /// The characters that `pattern` matches, if it always matches exactly one.
    fn as_class(&self, pattern: &Pattern) -> Option<Class> {
        match &pattern.shape {
            Shape::Class(class) => Some(Class::clone(class)),
            Shape::Literal(text) => text
                .parse()
                .ok()
                .map(|only: char| Class::new([only..=only])),
            &Shape::Call(rule) => self.as_class(self.body(rule)),
            Shape::Choice(parts) => parts.iter().try_fold(Class::new([]), |all, part| {
                Some(all.union(&self.as_class(part)?))
            }),
            Shape::Sequence(parts) => {
                let (last, guards) = parts.split_last()?;
                guards
                    .iter()
                    .try_fold(self.as_class(last)?, |class, guard| match &guard.shape {
                        Shape::Lookahead {
                            wanted: false,
                            pattern,
                        } => Some(class.without(&self.as_class(pattern)?)),
                        _ => None,
                    })
            }
            _ => None,
        }
    }

    /// Refuses `(x ~ sep)* ~ x`, which pest reads one way as written and another once optimised.
    fn check_separator_first(&self, elements: &[Pattern]) -> Result<()> {
        let [
            Pattern {
                shape: Shape::Repeat { pattern, min, max },
                ..
            },
            next,
            ..,
        ] = elements
        else {
            return Ok(());
        };
        let [item, separator @ ..] = pattern.elements() else {
            return Ok(());
        };
        let is_counted = matches!(item.shape, Shape::Call(rule) if self.keys[rule].count.is_some());
        if item != next
            || separator.is_empty()
            || !separator.iter().all(|part| self.is_filler(part))
            || (min == max && !is_counted)
        {
            return Ok(());
        }
        let text = |span: Range<usize>| &self.format.grammar.text[span];
        let advice = format!(
            "write `{0} ~ ({1} ~ {0})*`",
            text(item.span.clone()),
            text(span_of(separator))
        );
        Err(self
            .format
            .grammar
            .error(
                &span_of(&elements[..2]),
                "a list cannot have its last item after the repetition",
            )
            .note(advice))
    }

    /// Refuses `"1" | "10"`: pest takes the first alternative that matches, and never comes back.
    fn check_reachable(&self, alternatives: &[Pattern]) -> Result<()> {
        let mut words: Vec<&str> = Vec::new();
        for alternative in alternatives {
            let opening = self.as_literal(&alternative.elements()[0]);
            if let Some(word) =
                opening.and_then(|opening| words.iter().find(|word| opening.starts_with(**word)))
            {
                let message = format!(
                    "this alternative is never reached: {} matches first",
                    quote(word)
                );
                return Err(self
                    .format
                    .grammar
                    .error(&alternative.span, message)
                    .note("put the longer one first"));
            }
            words.extend(self.as_literal(alternative));
        }
        let position = |kind: NumberKind| {
            alternatives
                .iter()
                .position(|alternative| self.as_number(alternative) == Some(kind))
        };
        if let Some((_, decimal)) = position(NumberKind::Int)
            .zip(position(NumberKind::Decimal))
            .filter(|(int, decimal)| int < decimal)
        {
            let message =
                "this alternative is never reached: an `int` matches the start of a decimal";
            return Err(self
                .format
                .grammar
                .error(&alternatives[decimal].span, message)
                .note("`decimal` alone reads whole numbers too"));
        }
        Ok(())
    }
}

fn span_of(elements: &[Pattern]) -> Range<usize> {
    elements[0].span.start..elements[elements.len() - 1].span.end
}
