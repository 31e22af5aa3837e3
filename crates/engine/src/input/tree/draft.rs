//! Changing a tree.
//!
//! [`Edits`] are held beside the tree, by the match that each one changes. They cost only as much
//! as they change, so thousands can be tried on one large tree. [`Edited`] shows the tree as it
//! looks with them made, which is what the builder follows to repair it. [`Draft`] is the public
//! way to make edits: it names nodes, and refuses what could not be carried out.
//!
//! Before a repair, a draft is *recounted*, so that its sizes agree with its lists and texts: after
//! an item is deleted, `n` is one less.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Display;

use support::diagnostic::Diagnostic;
use support::error::Error;
use support::number::Number;
use support::text::quote;

use super::{MatchId, MatchLabel, Node, Part, Tree};
use crate::spec::expr::{Bounds, EvalFailure, Expr, Value, Values};
use crate::spec::format::{KeyBounds, Kind, NodeId, NumberKind, RuleId, Variable};

/// A [`Tree`] with changes that may have left it invalid.
///
/// `Spec::repair` makes it valid again. Each method names nodes of the tree as it was before any
/// change, and no node can be changed twice. A new node may come from any tree of the same spec.
#[derive(Clone, Debug)]
pub struct Draft<'t> {
    tree: &'t Tree,
    edits: Edits<'t>,
}

impl<'t> Draft<'t> {
    /// Gives a new text to a node that is one number or one piece of text.
    pub fn set(&mut self, node: Node<'_>, text: impl Display) -> Result<(), Error> {
        let part = self.unchanged(node)?;
        let text = text.to_string();
        if is_in_text(part) {
            self.edits.set_text(part.id, text);
            return Ok(());
        }
        let is_whole = |inner: &Part<'_>| inner.is_value() && inner.span() == part.span();
        let Some(value) = part.subtree().find(is_whole) else {
            let reason = "is not one number or one piece of text, so it cannot be set";
            return Err(refusal(node, reason));
        };
        let mantissa = match value.kind() {
            Kind::Number(NumberKind::Scientific) => text.split(['e', 'E']).next(),
            Kind::Number(_) => Some(text.as_str()),
            _ => None,
        };
        if mantissa.is_some_and(|mantissa| !is_plain_number(mantissa)) {
            let reason = format!("is a number, and {} is not", quote(text));
            return Err(refusal(node, &reason));
        }
        self.edits.set_text(value.id, text);
        Ok(())
    }

    /// Takes an item out of its list, or a piece out of its text.
    pub fn delete(&mut self, node: Node<'_>) -> Result<(), Error> {
        let part = self.unchanged(node)?;
        if is_in_text(part) {
            return self.set(node, "");
        }
        let (_, item) = list_and_item(part).ok_or_else(|| not_an_item(node))?;
        self.edits.delete(item.id);
        Ok(())
    }

    /// Repeats an item of a list, right after itself.
    pub fn copy(&mut self, node: Node<'_>) -> Result<(), Error> {
        let part = self.own(node)?;
        if is_in_text(part) {
            return self.set(node, node.text().repeat(2));
        }
        let (list, item) = list_and_item(part).ok_or_else(|| not_an_item(node))?;
        let index = list.items().take_while(|other| other.id != item.id).count();
        if self.edits.covers(list) {
            return Err(changed_already(node));
        }
        self.edits.insert(list.id, index + 1, item);
        Ok(())
    }

    /// Adds `item` to the first list of its rule in `parent`, before the item at `index` or last.
    pub fn insert(&mut self, parent: Node<'_>, index: usize, item: Node<'t>) -> Result<(), Error> {
        self.require_same_spec(item)?;
        if is_in_text(item.part()) {
            let reason = "is part of a text; `set` the rule around it instead";
            return Err(refusal(item, reason));
        }
        let format = self.tree.format();
        let holds_such_items = |part: &Part<'_>| {
            let list = format.as_list(part.node()).map(|list| &format.lists[list]);
            list.is_some_and(|list| format.uses[list.item].rule == Some(item.rule_id()))
        };
        let Some(list) = self.own(parent)?.subtree().find(holds_such_items) else {
            let reason = format!("holds no list of {}", quote(item.rule()));
            return Err(refusal(parent, &reason));
        };
        let length = list.items().count();
        if index > length {
            let reason = format!("has a list of {length}, so the index {index} is past its end");
            return Err(refusal(parent, &reason));
        }
        if self.edits.covers(list) {
            return Err(changed_already(parent));
        }
        self.edits.insert(list.id, index, item.part());
        Ok(())
    }

    /// Puts `replacement`, which is of the same rule, in the place of `node`.
    pub fn splice(&mut self, node: Node<'_>, replacement: Node<'t>) -> Result<(), Error> {
        let part = self.unchanged(node)?;
        self.require_same_spec(replacement)?;
        if node.rule_id() != replacement.rule_id() {
            let reason = format!("cannot be replaced by {}", quote(replacement.rule()));
            return Err(refusal(node, &reason));
        }
        if is_in_text(part) || is_in_text(replacement.part()) {
            return self.set(node, replacement.text());
        }
        let splice = MatchEdit::Splice(replacement.part());
        self.edits.changes.insert(part.id, splice);
        Ok(())
    }

    pub(crate) fn new(tree: &'t Tree, edits: Edits<'t>) -> Self {
        Self { tree, edits }
    }

    #[doc(hidden)]
    pub fn tree(&self) -> &'t Tree {
        self.tree
    }

    /// The whole input, as it is to be.
    pub(crate) fn root(&self) -> Edited<'_> {
        Edited::new(self.tree.root().part(), Some(&self.edits))
    }

    fn own(&self, node: Node<'_>) -> Result<Part<'t>, Error> {
        if !std::ptr::eq(node.part().tree, self.tree) {
            let reason = "is not a node of the tree that is being edited";
            return Err(refusal(node, reason));
        }
        Ok(self.tree.part(node.part().id))
    }

    /// The match of `node`, unless it overlaps an earlier change, since both could not be made.
    fn unchanged(&self, node: Node<'_>) -> Result<Part<'t>, Error> {
        let part = self.own(node)?;
        if self.edits.covers(part) || self.edits.touches(part) {
            return Err(changed_already(node));
        }
        Ok(part)
    }

    fn require_same_spec(&self, node: Node<'_>) -> Result<(), Error> {
        if !self.tree.format().is_same_as(node.format()) {
            return Err(refusal(node, "is a node of another spec"));
        }
        Ok(())
    }

    /// A copy of the draft in which each size follows the edited list or text that it counts.
    ///
    /// A size that was edited itself is left alone. One that counts several things follows the
    /// first of them that changed.
    #[doc(hidden)]
    pub fn recounted(&self) -> Self {
        let mut sizes = Vec::new();
        collect_sizes(self.root(), None, &mut sizes);
        let mut draft = self.clone();
        for (size, value) in sizes {
            if !draft.edits.changes.contains_key(&size) {
                draft.edits.set_text(size, value.to_string());
            }
        }
        draft
    }
}

fn is_in_text(part: Part<'_>) -> bool {
    matches!(part.label(), MatchLabel::RuleInText(_))
}

/// Whether `text` is digits, with perhaps a minus sign before them and a point among them.
fn is_plain_number(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text);
    let are_digits =
        |digits: &str| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    unsigned.splitn(2, '.').all(are_digits)
}

/// The list that `part` is an item of, and that item. A silent rule may stand between them.
fn list_and_item(part: Part<'_>) -> Option<(Part<'_>, Part<'_>)> {
    let mut item = part;
    for outer in part.earlier().filter(|outer| outer.end() > part.id) {
        if outer.items().any(|other| other.id == item.id) {
            return Some((outer, item));
        }
        if outer.label() != MatchLabel::None || outer.span() != part.span() {
            return None;
        }
        item = outer;
    }
    None
}

fn refusal(node: Node<'_>, reason: &str) -> Error {
    let message = format!("{} {reason}", quote(node.rule()));
    Error::usage(node.locate(Diagnostic::error(message)))
}

fn not_an_item(node: Node<'_>) -> Error {
    refusal(node, "is not an item of a list").note("name the rule around it that repeats")
}

fn changed_already(node: Node<'_>) -> Error {
    refusal(node, "overlaps an earlier change of this draft")
        .note("repair the draft, and edit the result")
}

/// Changes to some tree, each at one of its matches.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edits<'t> {
    changes: BTreeMap<MatchId, MatchEdit<'t>>,
    /// The new items of a list that go before the old one at an index, each with the number of its copy.
    insertions: BTreeMap<(MatchId, usize), Vec<(Part<'t>, u64)>>,
    pub shifts: Vec<Shift>,
}

/// What is added to the numbers at one node of the format, once for each copy that an item is.
#[derive(Clone, Debug)]
pub(crate) struct Shift {
    pub node: NodeId,
    pub step: Number,
    /// A value that stays as it is.
    pub fixed: Option<Number>,
}

#[derive(Clone, Debug)]
enum MatchEdit<'t> {
    /// A number or a text is spelled so.
    Text(Vec<u8>),
    /// An item is left out of its list.
    Delete,
    /// A rule's match is that one instead.
    Splice(Part<'t>),
    /// A choice takes this alternative.
    Alternative(NodeId),
}

impl<'t> Edits<'t> {
    pub(crate) fn set_text(&mut self, value: MatchId, text: impl Into<Vec<u8>>) {
        self.changes.insert(value, MatchEdit::Text(text.into()));
    }

    pub(crate) fn delete(&mut self, item: MatchId) {
        self.changes.insert(item, MatchEdit::Delete);
    }

    pub(crate) fn choose(&mut self, choice: MatchId, alternative: NodeId) {
        self.changes
            .insert(choice, MatchEdit::Alternative(alternative));
    }

    /// Puts `item` before the item of `list` that is at `index` in the unchanged tree.
    pub(crate) fn insert(&mut self, list: MatchId, index: usize, item: Part<'t>) {
        self.insert_copy(list, index, item, 0);
    }

    /// Like [`insert`](Self::insert), but the item's numbers are shifted as those of this `copy` are.
    pub(crate) fn insert_copy(&mut self, list: MatchId, index: usize, item: Part<'t>, copy: u64) {
        self.insertions
            .entry((list, index))
            .or_default()
            .push((item, copy));
    }

    /// Whether `part` is changed already, or lies inside something that is.
    fn covers(&self, part: Part<'_>) -> bool {
        // A draft's changes never nest, so only the nearest can reach this far.
        let nearest = self.changes.range(..=part.id).next_back();
        nearest.is_some_and(|(&id, _)| part.tree.part(id).end() > part.id)
    }

    /// Whether `part`, or anything inside it, is changed.
    fn touches(&self, part: Part<'_>) -> bool {
        let inside = part.id..part.end();
        self.changes.range(inside.clone()).next().is_some()
            || self
                .insertions
                .range((inside.start, 0)..(inside.end, 0))
                .next()
                .is_some()
    }
}

/// A part of a draft, seen with its changes made.
#[derive(Clone, Copy)]
pub(crate) struct Edited<'d> {
    part: Part<'d>,
    /// The match of the draft's own tree that it is, replaces or was inserted into.
    place: Part<'d>,
    /// The edits, or `None` inside what was inserted or spliced in, which is copied as it was.
    edits: Option<&'d Edits<'d>>,
    /// The shifts of the numbers in an inserted item, and how often each applies.
    shifts: (&'d [Shift], u64),
}

/// What a choice of a draft is to take, by the position among its alternatives.
pub(crate) enum Taken<'d> {
    Unchanged(usize, Edited<'d>),
    New(usize),
}

impl<'d> Edited<'d> {
    fn new(part: Part<'d>, edits: Option<&'d Edits<'d>>) -> Self {
        let edited = Self {
            part,
            place: part,
            edits,
            shifts: (&[], 0),
        };
        match edited.change() {
            Some(&MatchEdit::Splice(part)) => edited.copy_of(part),
            _ => edited,
        }
    }

    fn copy_of(self, part: Part<'d>) -> Self {
        Self {
            part,
            edits: None,
            ..self
        }
    }

    /// The view of another part of the same tree.
    fn at(self, part: Part<'d>) -> Self {
        match self.edits {
            Some(_) => Self::new(part, self.edits),
            None => self.copy_of(part),
        }
    }

    fn change(self) -> Option<&'d MatchEdit<'d>> {
        self.edits?.changes.get(&self.part.id)
    }

    /// The match that it is in the draft's own tree, unless it was inserted or spliced in.
    pub(crate) fn original(self) -> Option<Part<'d>> {
        self.edits.and(Some(self.part))
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Self> {
        self.part.children().map(move |child| self.at(child))
    }

    /// Whether items were deleted from this list, or added to it.
    pub(crate) fn is_resized(self) -> bool {
        self.items().len() != self.part.items().count()
    }

    /// The items of a list, as they are to be.
    pub(crate) fn items(self) -> Vec<Self> {
        let inserted_at = |index: usize| {
            self.edits.into_iter().flat_map(move |edits| {
                let here = edits.insertions.get(&(self.part.id, index));
                here.into_iter().flatten().map(move |&(part, copy)| Self {
                    shifts: (&edits.shifts, copy),
                    ..self.copy_of(part)
                })
            })
        };
        let mut items: Vec<Self> = inserted_at(0).collect();
        for (index, item) in self.part.items().enumerate() {
            let item = self.at(item);
            if !matches!(item.change(), Some(MatchEdit::Delete)) {
                items.push(item);
            }
            items.extend(inserted_at(index + 1));
        }
        items
    }

    /// The match of the separator `node` that stands right before or after this item.
    pub(crate) fn separator(self, node: NodeId) -> Option<Self> {
        let item = self.original()?;
        let separator = if node < item.node() {
            let is_in_lead = |earlier: &Part<'_>| (node..item.node()).contains(&earlier.node());
            item.earlier().take_while(is_in_lead).last()
        } else {
            item.tree.get(item.end())
        }?;
        (separator.node() == node).then(|| self.at(separator))
    }

    /// What a choice takes.
    pub(crate) fn alternative(self) -> Option<Taken<'d>> {
        let Kind::Choice(alternatives) = self.part.kind() else {
            return None;
        };
        let position = |node: NodeId| alternatives.iter().position(|&other| other == node);
        if let Some(&MatchEdit::Alternative(node)) = self.change() {
            return position(node).map(Taken::New);
        }
        let child = self.part.children().next()?;
        Some(Taken::Unchanged(position(child.node())?, self.at(child)))
    }

    /// Whether an edit gave this number or text its spelling.
    pub(crate) fn is_respelled(self) -> bool {
        matches!(self.change(), Some(MatchEdit::Text(_)))
    }

    fn shifted(self) -> Option<Vec<u8>> {
        let (shifts, copy) = self.shifts;
        let shift = shifts.iter().find(|own| own.node == self.part.node())?;
        let value = Number::parse(str::from_utf8(self.part.bytes()).ok()?)?;
        let value = (shift.fixed.as_ref() != Some(&value)).then_some(value)?;
        Some(
            (&value + &(&shift.step * &copy.into()))
                .to_string()
                .into_bytes(),
        )
    }

    /// The spelling of a number or a text.
    pub(crate) fn text(self) -> Cow<'d, [u8]> {
        if let Some(MatchEdit::Text(text)) = self.change() {
            return text.into();
        }
        if !self.edits.is_some_and(|edits| edits.touches(self.part)) {
            return self.shifted().map_or(self.part.bytes().into(), Cow::Owned);
        }
        // Some of the rules inside the text have changed.
        let old = self.part.tree.bytes();
        let mut text = Vec::new();
        let mut copied_to = self.part.span().start;
        for child in self.part.children() {
            text.extend_from_slice(&old[copied_to..child.span().start]);
            text.extend_from_slice(&self.at(child).text());
            copied_to = child.span().end;
        }
        text.extend_from_slice(&old[copied_to..self.part.span().end]);
        text.into()
    }
}

/// Adds to `sizes` the new value of each size that `edited` needs.
///
/// `copy` is the outermost part around `edited` that was inserted or spliced in, if any is.
fn collect_sizes(edited: Edited<'_>, copy: Option<NodeId>, sizes: &mut Vec<(MatchId, Number)>) {
    let part = edited.part;
    let format = part.tree.format();
    let is_copied = edited.original().is_none();
    let copy = copy.or(is_copied.then_some(part.node()));
    let mut require = |limits: &KeyBounds, old_length: usize, length: usize| {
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
            let rules = format.rules_of(part.node());
            for length in rules.filter_map(|rule| rule.length.as_ref()) {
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
    limits: &KeyBounds,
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
    let mut copied = copied.filter_map(|id| format.uses[id].rule);
    if copied.any(|rule| rules.contains(&rule)) {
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
    let count_at = |value: &Number| count.number(&NumbersBefore { part, rule, value }).ok();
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
        let mut rules = format.rules_of(earlier.node());
        matches!(earlier.kind(), Kind::Number(_)) && rules.any(|own| own.rule == Some(rule))
    })?;
    let value = Number::parse(str::from_utf8(number.bytes()).ok()?)?;
    Some((number.id, value))
}

/// The numbers as they are just before `part`, but with `value` for `rule`.
struct NumbersBefore<'a> {
    part: Part<'a>,
    rule: RuleId,
    value: &'a Number,
}

impl Values<Variable> for NumbersBefore<'_> {
    fn value(&self, variable: &Variable) -> Result<Value, EvalFailure<Variable>> {
        let number = match *variable {
            Variable::Latest(rule) if rule == self.rule => Some(self.value.clone()),
            Variable::Latest(rule) => number_before(self.part, rule).map(|(_, number)| number),
            _ => None,
        };
        number
            .map(Value::Number)
            .ok_or(EvalFailure::Unset(*variable))
    }
}
