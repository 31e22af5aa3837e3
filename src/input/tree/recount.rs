//! Making the sizes of a draft agree with its lists and texts: after an item is deleted, `n` is
//! one less.

use super::{Draft, Edited, MatchId, Part};
use crate::spec::expr::{Bounds, Expr, Failure, Value, Values};
use crate::spec::format::{Kind, RuleId, Variable};
use crate::support::number::Number;
use crate::support::text::is_continuation;

impl Draft<'_> {
    /// The same draft, with each size set that an edited list or text needs to be different.
    ///
    /// A size that was edited itself is left alone. One that counts several things follows the
    /// first of them that changed.
    pub(crate) fn recounted(&self) -> Self {
        let mut sizes = Vec::new();
        collect_sizes(self.root(), &mut sizes);
        let mut draft = self.clone();
        for (size, value) in sizes {
            if !draft.edits.changes(size) {
                draft.edits.set_text(size, value.to_string());
            }
        }
        draft
    }
}

fn collect_sizes(edited: Edited<'_>, sizes: &mut Vec<(MatchId, Number)>) {
    // What was inserted brings its own sizes along.
    let Some(part) = edited.original() else {
        return;
    };
    let format = part.tree.format();
    match *part.kind() {
        Kind::List(list) => {
            let items = edited.items();
            if let Some(count) = &format.lists[list].count {
                sizes.extend(size_for(part, &count.value, items.len()));
            }
            for item in items {
                collect_sizes(item, sizes);
            }
        }
        Kind::Text(_) => {
            let characters = edited
                .text()
                .iter()
                .filter(|&&byte| !is_continuation(byte))
                .count();
            let rules = format.number_rules(part.node());
            for length in rules.filter_map(|id| format.uses[id].length.as_ref()) {
                sizes.extend(size_for(part, &length.value, characters));
            }
        }
        _ => {
            for child in edited.children() {
                collect_sizes(child, sizes);
            }
        }
    }
}

/// A number before `part`, and the value for it that makes the exact `bounds` come to `wanted`.
fn size_for(part: Part<'_>, bounds: &Bounds<Variable>, wanted: usize) -> Option<(MatchId, Number)> {
    let Bounds::Exactly(count) = bounds else {
        return None;
    };
    let old_length = match part.kind() {
        Kind::List(_) => part.items().count(),
        _ => String::from_utf8_lossy(part.bytes()).chars().count(),
    };
    if old_length == wanted {
        return None;
    }
    count
        .variables()
        .into_iter()
        .find_map(|variable| match *variable {
            Variable::Latest(rule) => solve(part, count, rule, &Number::from(wanted as u64)),
            _ => None,
        })
}

/// Solves `count = wanted` for `rule`, if `count` is linear in it and the solution is whole.
fn solve(
    part: Part<'_>,
    count: &Expr<Variable>,
    rule: RuleId,
    wanted: &Number,
) -> Option<(MatchId, Number)> {
    let count_at = |value: &Number| count.number(&Trial { part, rule, value }).ok();
    let (size, old) = number_before(part, rule)?;
    let old_count = count_at(&old)?;
    let slope = &count_at(&(&old + &Number::ONE))? - &old_count;
    let value = (&old + &(wanted - &old_count).divide(&slope)?).floor(0);
    (count_at(&value)? == *wanted).then_some((size, value))
}

/// The last number of `rule` before `part`.
fn number_before(part: Part<'_>, rule: RuleId) -> Option<(MatchId, Number)> {
    let format = part.tree.format();
    let number = part.earlier().find(|earlier| {
        let mut rules = format.number_rules(earlier.node());
        matches!(earlier.kind(), Kind::Number(_))
            && rules.any(|id| format.uses[id].rule == Some(rule))
    })?;
    Some((
        number.id,
        Number::parse(str::from_utf8(number.bytes()).ok()?)?,
    ))
}

/// The numbers as they are just before `part`, but with `value` for `rule`.
struct Trial<'a> {
    part: Part<'a>,
    rule: RuleId,
    value: &'a Number,
}

impl Values<Variable> for Trial<'_> {
    fn value(&self, variable: &Variable) -> Result<Value, Failure<Variable>> {
        let number = match *variable {
            Variable::Latest(rule) if rule == self.rule => Some(self.value.clone()),
            Variable::Latest(rule) => number_before(self.part, rule).map(|(_, number)| number),
            _ => None,
        };
        number.map(Value::Number).ok_or(Failure::Unset(*variable))
    }
}
