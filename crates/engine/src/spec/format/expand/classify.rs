//! What a pattern amounts to once its calls are followed: text, filler, a literal, one character.

use crate::spec::format::keys::{Keys, RuleKeys};
use crate::spec::format::{Class, Grammar, NumberKind, Pattern, RuleId, Shape};

/// A grammar's rules with their keys, which together decide what a pattern is.
#[derive(Clone, Copy)]
pub(super) struct Rules<'g> {
    pub grammar: &'g Grammar,
    pub keys: &'g Keys,
}

/// What a literal space between the parts of a sequence does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spaces {
    /// The parts are separate values, so the sequence is not text.
    Separate,
    /// It is one more character of the text.
    AreText,
}

impl<'g> Rules<'g> {
    pub(super) fn body(self, rule: RuleId) -> &'g Pattern {
        &self.grammar.rules[rule].body
    }

    pub(super) fn keys(self, rule: RuleId) -> &'g RuleKeys {
        &self.keys[rule]
    }

    pub(super) fn is_silent(self, rule: RuleId) -> bool {
        self.grammar.rules[rule].is_silent()
    }

    fn has_recursion(self, pattern: &Pattern) -> bool {
        match &pattern.shape {
            &Shape::Call(rule) => self.grammar.rules[rule].has_recursion,
            Shape::Sequence(parts) | Shape::Choice(parts) => {
                parts.iter().any(|part| self.has_recursion(part))
            }
            Shape::Lookahead { pattern, .. } | Shape::Repeat { pattern, .. } => {
                self.has_recursion(pattern)
            }
            _ => false,
        }
    }

    /// Whether `pattern` is matched as a whole: it has no value or line end inside.
    pub(super) fn is_text(self, pattern: &'g Pattern, spaces: Spaces) -> bool {
        let is_text = |part| self.is_text(part, spaces);
        match &pattern.shape {
            Shape::Literal(text) => !text.contains('\n'),
            Shape::Call(_) | Shape::Lookahead { .. } if self.has_recursion(pattern) => false,
            Shape::Class(_) | Shape::Lookahead { .. } => true,
            Shape::Number(_) | Shape::StartOfInput | Shape::EndOfInput => false,
            &Shape::Call(rule) => !self.keys(rule).is_mentioned && is_text(self.body(rule)),
            Shape::Sequence(parts) if spaces == Spaces::Separate && self.has_space(parts) => false,
            Shape::Sequence(parts) | Shape::Choice(parts) => parts.iter().all(is_text),
            Shape::Repeat { pattern, .. } => is_text(pattern),
        }
    }

    fn has_space(self, parts: &'g [Pattern]) -> bool {
        let mut literals = parts.iter().filter_map(|part| self.as_literal(part));
        literals.any(|text| text.contains(' '))
    }

    /// Whether `pattern` can stand beside a list's item without being an item itself.
    pub(super) fn is_filler(self, pattern: &'g Pattern) -> bool {
        match &pattern.shape {
            Shape::Number(_) => false,
            Shape::Call(_) if self.has_recursion(pattern) => false,
            &Shape::Call(rule) if self.keys(rule).is_mentioned => false,
            &Shape::Call(rule) if self.is_silent(rule) => self.is_filler(self.body(rule)),
            &Shape::Call(rule) => {
                self.as_literal(pattern).is_some() && self.is_filler(self.body(rule))
            }
            Shape::Sequence(parts) | Shape::Choice(parts) => self.are_filler(parts),
            Shape::Repeat { pattern, .. } => self.is_filler(pattern),
            _ => true,
        }
    }

    pub(super) fn are_filler(self, patterns: &'g [Pattern]) -> bool {
        patterns.iter().all(|pattern| self.is_filler(pattern))
    }

    pub(super) fn as_literal(self, pattern: &'g Pattern) -> Option<&'g str> {
        match &pattern.shape {
            Shape::Literal(text) => Some(text),
            &Shape::Call(rule) if !self.has_recursion(pattern) => self.as_literal(self.body(rule)),
            _ => None,
        }
    }

    pub(super) fn as_number(self, pattern: &Pattern) -> Option<NumberKind> {
        match pattern.shape {
            Shape::Number(kind) => Some(kind),
            Shape::Call(rule) if !self.has_recursion(pattern) => self.as_number(self.body(rule)),
            _ => None,
        }
    }

    /// The characters that `pattern` matches, if it always matches exactly one.
    pub(super) fn as_class(self, pattern: &Pattern) -> Option<Class> {
        match &pattern.shape {
            Shape::Class(class) => Some(Class::clone(class)),
            Shape::Literal(text) => Class::of_only_character(text),
            &Shape::Call(rule) if !self.has_recursion(pattern) => self.as_class(self.body(rule)),
            Shape::Choice(alternatives) => {
                let mut class = Class::empty();
                for alternative in alternatives {
                    class = class.union(&self.as_class(alternative)?);
                }
                Some(class)
            }
            // Such as `!"\n" ~ ANY`.
            Shape::Sequence(parts) => {
                let (last, guards) = parts.split_last()?;
                let mut class = self.as_class(last)?;
                for guard in guards {
                    class = class.without(&self.excluded_by(guard)?);
                }
                Some(class)
            }
            _ => None,
        }
    }

    /// The characters that `guard` rules out, if it is `!` before a class.
    fn excluded_by(self, guard: &Pattern) -> Option<Class> {
        match &guard.shape {
            Shape::Lookahead {
                wanted: false,
                pattern,
            } => self.as_class(pattern),
            _ => None,
        }
    }
}
