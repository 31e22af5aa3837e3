//! What a pattern amounts to once its calls are followed: text, filler, one character, a list, or a
//! mistake that pest accepts but that does not match what its author expects.
//!
//! These are the ways in which a grammar writes a list:
//!
//! ```text
//! (x ~ "\n")*                   item x, trail "\n"
//! (!end ~ x)*                   lead !end, item x
//! x ~ (" " ~ x)*                lead " " (but none before the first), item x
//! (x ~ (" " ~ x)* ~ "\n")?      the same, closed by "\n" unless empty; `x` needs a `count`
//! (a ~ " " ~ b)*                an unnamed item
//! ```

use support::diagnostic::Source;
use support::text::quote;

use crate::spec::format::keys::{Keys, RuleKeys};
use crate::spec::format::syntax::{Modifier, span_of_all};
use crate::spec::format::{CharClass, Grammar, NumberKind, Pattern, PatternKind, Result, RuleId};

/// A grammar's rules with their keys, which together decide what a pattern is.
#[derive(Clone, Copy)]
pub(super) struct KeyedGrammar<'g> {
    pub grammar: &'g Grammar,
    pub keys: &'g Keys,
    pub source: &'g Source,
}

/// What a literal space between the parts of a sequence does.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Spaces {
    /// The parts are separate values, so the sequence is not text.
    Separate,
    /// The space is one more character of the text.
    AreText,
}

impl<'g> KeyedGrammar<'g> {
    pub(super) fn body(self, rule: RuleId) -> &'g Pattern {
        &self.grammar.rules[rule].body
    }

    pub(super) fn keys(self, rule: RuleId) -> &'g RuleKeys {
        &self.keys[rule]
    }

    pub(super) fn is_silent(self, rule: RuleId) -> bool {
        self.grammar.rules[rule].modifier == Modifier::Silent
    }

    fn has_recursion(self, pattern: &Pattern) -> bool {
        match &pattern.shape {
            &PatternKind::Call(rule) => self.grammar.rules[rule].has_recursion,
            _ => pattern.parts().iter().any(|part| self.has_recursion(part)),
        }
    }

    /// Whether `pattern` is matched as a whole: it has no value or line end inside.
    pub(super) fn is_text(self, pattern: &'g Pattern, spaces: Spaces) -> bool {
        let is_text = |part| self.is_text(part, spaces);
        match &pattern.shape {
            PatternKind::Literal(text) => !text.contains('\n'),
            PatternKind::Call(_) | PatternKind::Lookahead { .. } if self.has_recursion(pattern) => {
                false
            }
            PatternKind::Class(_) | PatternKind::Lookahead { .. } => true,
            PatternKind::Number(_) | PatternKind::StartOfInput | PatternKind::EndOfInput => false,
            &PatternKind::Call(rule) => !self.keys(rule).is_mentioned && is_text(self.body(rule)),
            PatternKind::Sequence(parts) if spaces == Spaces::Separate && self.has_space(parts) => {
                false
            }
            PatternKind::Sequence(parts) | PatternKind::Choice(parts) => parts.iter().all(is_text),
            PatternKind::Repeat { pattern, .. } => is_text(pattern),
        }
    }

    fn has_space(self, parts: &'g [Pattern]) -> bool {
        let mut literals = parts.iter().filter_map(|part| self.as_literal(part));
        literals.any(|text| text.contains(' '))
    }

    /// Whether `pattern` can stand beside a list's item without being an item itself.
    pub(super) fn is_filler(self, pattern: &'g Pattern) -> bool {
        match &pattern.shape {
            PatternKind::Number(_) => false,
            PatternKind::Call(_) if self.has_recursion(pattern) => false,
            &PatternKind::Call(rule) if self.keys(rule).is_mentioned => false,
            &PatternKind::Call(rule) if self.is_silent(rule) => self.is_filler(self.body(rule)),
            &PatternKind::Call(rule) => {
                self.as_literal(pattern).is_some() && self.is_filler(self.body(rule))
            }
            PatternKind::Sequence(parts) | PatternKind::Choice(parts) => self.are_filler(parts),
            PatternKind::Repeat { pattern, .. } => self.is_filler(pattern),
            _ => true,
        }
    }

    fn are_filler(self, patterns: &'g [Pattern]) -> bool {
        patterns.iter().all(|pattern| self.is_filler(pattern))
    }

    fn as_literal(self, pattern: &'g Pattern) -> Option<&'g str> {
        match &pattern.shape {
            PatternKind::Literal(text) => Some(text),
            &PatternKind::Call(rule) if !self.has_recursion(pattern) => {
                self.as_literal(self.body(rule))
            }
            _ => None,
        }
    }

    /// The characters that `pattern` matches, if it always matches exactly one.
    pub(super) fn as_class(self, pattern: &Pattern) -> Option<CharClass> {
        match &pattern.shape {
            PatternKind::Class(class) => Some(CharClass::clone(class)),
            PatternKind::Literal(text) => CharClass::of_only_character(text),
            &PatternKind::Call(rule) if !self.has_recursion(pattern) => {
                self.as_class(self.body(rule))
            }
            PatternKind::Choice(alternatives) => {
                let mut class = CharClass::empty();
                for alternative in alternatives {
                    class = class.union(&self.as_class(alternative)?);
                }
                Some(class)
            }
            // Such as `!"\n" ~ ANY`.
            PatternKind::Sequence(parts) => {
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
    fn excluded_by(self, guard: &Pattern) -> Option<CharClass> {
        match &guard.shape {
            PatternKind::Lookahead {
                wanted: false,
                pattern,
            } => self.as_class(pattern),
            _ => None,
        }
    }
}

/// A list as the grammar writes it.
pub(super) struct ListShape<'g> {
    /// What replaces `lead` before the first item, if that differs.
    pub open: Option<&'g [Pattern]>,
    /// What comes before each item.
    pub lead: &'g [Pattern],
    pub item: &'g Pattern,
    /// The rule that `item` calls, or `None` for an unnamed item.
    pub item_rule: Option<RuleId>,
    /// What comes after each item.
    pub trail: &'g [Pattern],
    /// What comes after the last item, if there is one.
    pub close: &'g [Pattern],
    pub min: u64,
    pub max: u64,
}

impl<'g> ListShape<'g> {
    /// The list that `body`, repeated from `min` to `max` times, is.
    pub(super) fn of_repetition(
        rules: KeyedGrammar<'g>,
        body: &'g Pattern,
        min: u64,
        max: u64,
    ) -> Self {
        let elements = body.elements();
        let fillers = elements
            .iter()
            .take_while(|element| rules.is_filler(element));
        let (lead, rest) = elements.split_at(fillers.count());

        let is_optional = min == 0 && max == 1;
        if is_optional && let Some(list) = Self::optional_separated(rules, lead, rest) {
            return list;
        }
        let unnamed = Self {
            open: None,
            lead: &[],
            item: body,
            item_rule: None,
            trail: &[],
            close: &[],
            min,
            max,
        };
        if let [item, trail @ ..] = rest
            && let PatternKind::Call(rule) = item.shape
            && rules.are_filler(trail)
        {
            return Self {
                lead,
                item,
                item_rule: Some(rule),
                trail,
                ..unnamed
            };
        }
        unnamed
    }

    /// The list `x ~ (separator ~ x)*`, if the first two of `elements` are that.
    pub(super) fn separated(rules: KeyedGrammar<'g>, elements: &'g [Pattern]) -> Option<Self> {
        let [head, repeat, ..] = elements else {
            return None;
        };
        let PatternKind::Call(first_item) = head.shape else {
            return None;
        };
        let PatternKind::Repeat { pattern, min, max } = &repeat.shape else {
            return None;
        };
        let tail = Self::of_repetition(rules, pattern, *min, *max);
        let continues_head =
            tail.item_rule == Some(first_item) && tail.open.is_none() && tail.trail.is_empty();
        if !continues_head || rules.is_text(repeat, Spaces::Separate) {
            return None;
        }
        Some(Self {
            open: Some(&[]),
            min: min + 1,
            max: max.saturating_add(1),
            ..tail
        })
    }

    /// The pattern `(open ~ x ~ (separator ~ x)* ~ close)?` as one list that may be empty, if
    /// `rest`, which follows `open`, is that.
    fn optional_separated(
        rules: KeyedGrammar<'g>,
        open: &'g [Pattern],
        rest: &'g [Pattern],
    ) -> Option<Self> {
        let list = Self::separated(rules, rest)?;
        let close = &rest[2..];
        if list.min != 1 || !rules.are_filler(close) {
            return None;
        }
        let is_counted = rules.keys(list.item_rule?).count.is_some();
        if !close.is_empty() && !is_counted {
            return None;
        }
        Some(Self {
            open: Some(open),
            close,
            min: 0,
            ..list
        })
    }

    /// Whether a lookahead comes before each item.
    pub(super) fn is_guarded(&self) -> bool {
        let is_lookahead =
            |element: &Pattern| matches!(element.shape, PatternKind::Lookahead { .. });
        self.lead.iter().any(is_lookahead)
    }
}

/// Refuses `elements` that begin with `(x ~ separator)* ~ x`, which pest reads one way as written
/// and another once optimised.
pub(super) fn check_separator_first(rules: KeyedGrammar<'_>, elements: &[Pattern]) -> Result<()> {
    let [repeat, next, ..] = elements else {
        return Ok(());
    };
    let PatternKind::Repeat { pattern, min, max } = &repeat.shape else {
        return Ok(());
    };
    let [item, separator @ ..] = pattern.elements() else {
        return Ok(());
    };
    if item != next || separator.is_empty() || !rules.are_filler(separator) {
        return Ok(());
    }
    // `(x ~ " "){3} ~ x` has only one reading, though a `count` would miss its last item.
    let is_counted =
        matches!(item.shape, PatternKind::Call(rule) if rules.keys(rule).count.is_some());
    if min == max && !is_counted {
        return Ok(());
    }
    let item = &rules.source.text[item.span.clone()];
    let separator = &rules.source.text[span_of_all(separator)];
    let message = "a list cannot have its last item after the repetition";
    let advice = format!("write `{item} ~ ({separator} ~ {item})*`");
    let span = span_of_all(&elements[..2]);
    Err(rules.source.error(&span, message).note(advice))
}

/// Refuses an alternative that is never reached: pest takes the first that matches, and never
/// comes back.
pub(super) fn check_reachable(rules: KeyedGrammar<'_>, alternatives: &[Pattern]) -> Result<()> {
    check_longer_first(rules, alternatives)?;
    check_decimal_first(rules, alternatives)
}

/// Refuses `"1" | "10"`.
fn check_longer_first(rules: KeyedGrammar<'_>, alternatives: &[Pattern]) -> Result<()> {
    let mut earlier_words: Vec<&str> = Vec::new();
    for alternative in alternatives {
        if let Some(opening) = rules.as_literal(&alternative.elements()[0])
            && let Some(word) = earlier_words.iter().find(|&word| opening.starts_with(word))
        {
            let word = quote(word);
            let message = format!("this alternative is never reached: {word} matches first");
            let advice = "put the longer one first";
            return Err(rules.source.error(&alternative.span, message).note(advice));
        }
        if let Some(word) = rules.as_literal(alternative) {
            earlier_words.push(word);
        }
    }
    Ok(())
}

/// Refuses `int | decimal`.
fn check_decimal_first(rules: KeyedGrammar<'_>, alternatives: &[Pattern]) -> Result<()> {
    let position = |kind: NumberKind| {
        let is_of_kind = |alternative| rules.grammar.as_number(alternative) == Some(kind);
        alternatives.iter().position(is_of_kind)
    };
    let with_point = position(NumberKind::Decimal).or(position(NumberKind::Scientific));
    if let Some(int) = position(NumberKind::Int)
        && let Some(decimal) = with_point
        && int < decimal
    {
        let message = "this alternative is never reached: an `int` matches the start of a decimal";
        let advice = "`decimal` alone reads whole numbers too";
        let span = &alternatives[decimal].span;
        return Err(rules.source.error(span, message).note(advice));
    }
    Ok(())
}
