//! Making the sizes of a draft agree with its lists and texts: after an item is deleted, `n` is
//! one less.

use support::number::Number;

use super::{Draft, Edited, MatchId, Part};
use crate::spec::expr::{Bounds, Expr, Failure, Value, Values};
use crate::spec::format::{Kind, Limits, NodeId, RuleId, Variable};

impl Draft<'_> {
    /// The same draft, with each size set that an edited list or text needs to be different.
    ///
    /// A size that was edited itself is left alone. One that counts several things follows the
    /// first of them that changed.
    pub fn recounted(&self) -> Self {
        let mut sizes = Vec::new();
        collect_sizes(self.root(), None, &mut sizes);
        let mut draft = self.clone();
        for (size, value) in sizes {
            if !draft.edits.changes(size) {
                draft.edits.set_text(size, value.to_string());
            }
        }
        draft
    }
}

/// `copy` is the outermost part around `edited` that was inserted or spliced in, if any is.
fn collect_sizes(edited: Edited<'_>, copy: Option<NodeId>, sizes: &mut Vec<(MatchId, Number)>) {
    let part = edited.part;
    let format = part.tree.format();
    let is_copied = edited.original().is_none();
    let copy = copy.or(is_copied.then_some(part.node()));
    let mut require = |limits: &Limits, old_length: usize, length: usize| {
        if is_copied || length != old_length {
            sizes.extend(size_for(edited.place, copy, limits, length));
        }
    };
    let inside = match *part.kind() {
        Kind::List(list) => {
            let items = edited.items();
            if let Some(count) = &format.lists[list].count {
                require(count, part.items().count(), items.len());
            }
            items
        }
        Kind::Text(_) => {
            let characters = |text: &[u8]| String::from_utf8_lossy(text).chars().count();
            let rules = format.number_rules(part.node());
            for length in rules.filter_map(|id| format.uses[id].length.as_ref()) {
                require(length, characters(part.bytes()), characters(&edited.text()));
            }
            return;
        }
        _ => edited.children().collect(),
    };
    for inner in inside {
        collect_sizes(inner, copy, sizes);
    }
}

/// A number before `place`, and the new value for it that makes an exact bound come to `wanted`.
fn size_for(
    place: Part<'_>,
    copy: Option<NodeId>,
    limits: &Limits,
    wanted: usize,
) -> Option<(MatchId, Number)> {
    let Bounds::Exactly(count) = &limits.value else {
        return None;
    };
    let format = place.tree.format();
    let mut rules = Vec::new();
    for variable in count.variables() {
        if let Variable::Latest(rule) = *variable {
            rules.push(rule);
        }
    }
    // A copy that holds its own size has brought it along.
    let copied = copy.into_iter().flat_map(|copy| format.uses_within(copy));
    if copied
        .filter_map(|id| format.uses[id].rule)
        .any(|rule| rules.contains(&rule))
    {
        return None;
    }
    rules
        .into_iter()
        .find_map(|rule| solve(place, count, rule, &Number::from(wanted as u64)))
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
    if old_count == *wanted {
        return None;
    }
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
