//! Recognises the ways in which a grammar writes a list.
//!
//! ```text
//! (x ~ "\n")*                   item x, trail "\n"
//! (!end ~ x)*                   lead !end, item x
//! x ~ (" " ~ x)*                lead " " (but none before the first), item x
//! (x ~ (" " ~ x)* ~ "\n")?      the same, closed by "\n" unless empty; `x` needs a `count`
//! (a ~ " " ~ b)*                an unnamed item
//! ```

use std::ops::Range;

use super::classify::{Rules, Spaces};
use crate::spec::format::{Pattern, RuleId, Shape};

/// A list as the grammar writes it.
pub(super) struct ListShape<'g> {
    /// What replaces `lead` before the first item, if that differs.
    pub open: Option<&'g [Pattern]>,
    /// What comes before each item.
    pub lead: &'g [Pattern],
    pub item: Item<'g>,
    /// What comes after each item.
    pub trail: &'g [Pattern],
    /// What comes after the last item, if there is one.
    pub close: &'g [Pattern],
    pub min: u64,
    pub max: u64,
}

pub(super) enum Item<'g> {
    Rule {
        rule: RuleId,
        span: &'g Range<usize>,
    },
    Unnamed(&'g Pattern),
}

impl<'g> ListShape<'g> {
    /// The list that `body`, repeated from `min` to `max` times, is.
    pub(super) fn of_repetition(rules: Rules<'g>, body: &'g Pattern, min: u64, max: u64) -> Self {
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
            item: Item::Unnamed(body),
            trail: &[],
            close: &[],
            min,
            max,
        };
        if let [call, trail @ ..] = rest
            && let Shape::Call(rule) = call.shape
            && rules.are_filler(trail)
        {
            let span = &call.span;
            let item = Item::Rule { rule, span };
            return Self {
                lead,
                item,
                trail,
                ..unnamed
            };
        }
        unnamed
    }

    /// `x ~ (separator ~ x)*`, if the first two of `elements` are that.
    pub(super) fn separated(rules: Rules<'g>, elements: &'g [Pattern]) -> Option<Self> {
        let [head, repeat, ..] = elements else {
            return None;
        };
        let Shape::Call(first_item) = head.shape else {
            return None;
        };
        let Shape::Repeat { pattern, min, max } = &repeat.shape else {
            return None;
        };
        let tail = Self::of_repetition(rules, pattern, *min, *max);
        let continues_head =
            tail.item_rule() == Some(first_item) && tail.open.is_none() && tail.trail.is_empty();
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

    /// `(open ~ x ~ (separator ~ x)* ~ close)?` as one list that may be empty, if `rest`, which
    /// follows `open`, is that.
    fn optional_separated(
        rules: Rules<'g>,
        open: &'g [Pattern],
        rest: &'g [Pattern],
    ) -> Option<Self> {
        let list = Self::separated(rules, rest)?;
        let close = &rest[2..];
        if list.min != 1 || !rules.are_filler(close) {
            return None;
        }
        let is_counted = rules.keys(list.item_rule()?).count.is_some();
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
        let is_lookahead = |element: &Pattern| matches!(element.shape, Shape::Lookahead { .. });
        self.lead.iter().any(is_lookahead)
    }

    fn item_rule(&self) -> Option<RuleId> {
        match self.item {
            Item::Rule { rule, .. } => Some(rule),
            Item::Unnamed(_) => None,
        }
    }
}
