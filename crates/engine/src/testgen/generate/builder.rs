//! One walk over a format that writes an input: afresh, or by following a draft and repairing it.
//!
//! The builder owns the bytes, the [`Context`] and the [`Choices`], and lends them to whatever
//! writes a value. It alone retries, and it alone knows whether a violation is wanted.

use std::sync::Arc;

use support::backoff::Backoff;
use support::number::Number;
use support::stack;
use support::text::quote;

use super::analysis::{Analysis, has_unique};
use super::choices::{Choices, LOOP_STEPS, TRIES};
use super::context::{Context, ListPlan, location_at};
use super::fast_path::FastWriter;
use super::growth::{Growth, NestBounds, NestRoom};
use super::narrow::{Allowed, list_lengths};
use super::number::{DraftNumber, NumberWriter};
use super::text::{TextWriter, characters_in};
use super::window::Quantity;
use super::{DeadEnd, MAX_VALUES, budget, decisions};
use crate::input::constraints::{ItemBounds, Location, Occurrence, ValueSlot};
use crate::input::read;
use crate::input::tree::{Edited, MatchId, Taken};
use crate::spec::expr::Value;
use crate::spec::format::{
    Constraint, Demand, End, FILE, Format, Kind, ListId, Measure, NodeId, NumberKind, UNBOUNDED,
    UseId,
};

/// How much retries may waste, besides so much for each byte that the input has reached.
const FREE_WASTE: u64 = 3000;
const WASTE_PER_BYTE: u64 = 40;
/// The steps that the counters of asserts may take, after which nothing is tried again.
const WASTED_STEPS: u64 = 2 * LOOP_STEPS;
/// A hasty plan gives an input up after so many steps of loops.
const HASTY_STEPS: u64 = 5 * LOOP_STEPS;
/// The length of a long list. A shorter one is not worth the fast path, and mostly keeps the
/// distributions that it finds.
const LONG: u64 = 12;

/// The part of a draft that is being followed, if there is one.
type Model<'d> = Option<Edited<'d>>;

/// How much of a draft may be changed to make it valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    /// Anything may change.
    Loose,
    /// Anything may change but the length of a list that items were deleted from or added to.
    KeepsLengths,
    /// Neither a length nor a value may change. The other two leave room for later values by
    /// estimate, and so may change one that was fine.
    Verbatim,
}

/// The permission to violate one constraint. Values that the draft respells are then written as
/// they are.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Violating {
    pub excess: Option<Excess>,
    pub has_violated: bool,
    /// The constraint that was violated.
    pub constraint: Option<Constraint>,
}

/// A violation that no edit of a value can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    /// This list goes one item past an end of its count.
    Items(MatchId, End),
    /// This rule goes one level past its `depth`.
    Depth(UseId),
    /// This rule, which has a recursion inside, goes just past its `length`.
    Length(UseId),
}

pub(super) struct InputBuilder<'b> {
    format: &'b Format,
    context: Context<'b>,
    pub choices: Choices,
    pub out: Vec<u8>,
    /// The number just written, on its way out through the rules that it is.
    number: Occurrence,
    pub violating: Option<Violating>,
    pub fidelity: Fidelity,
    /// The growth of the recursive part that is being made up, if one is.
    growth: Option<Growth<'b>>,
    /// How much retries have thrown away.
    waste: u64,
    /// The most bytes that the input had when a try failed.
    longest_input: u64,
}

impl<'b> InputBuilder<'b> {
    pub(super) fn new(analysis: &'b Analysis<'b>, choices: Choices) -> Self {
        Self {
            format: analysis.format,
            context: Context::new(analysis, &choices),
            choices,
            out: Vec::new(),
            number: Occurrence::default(),
            violating: None,
            fidelity: Fidelity::Loose,
            growth: None,
            waste: 0,
            longest_input: 0,
        }
    }

    /// Writes a whole input.
    pub(super) fn build(&mut self, model: Model<'_>) -> Result<(), DeadEnd> {
        self.rule(FILE, model)
    }

    /// The steps that the asserts' loops have taken, and those that foresaw them.
    pub(super) fn loop_steps(&self) -> u64 {
        self.context.constraints.loop_steps() + self.context.constraints.steps_ahead()
    }

    /// About how many bytes its retries have thrown away.
    pub(super) fn wasted_bytes(&self) -> u64 {
        4 * self.waste
    }

    fn location(&self) -> Location {
        location_at(self.out.len())
    }

    fn write(&mut self, node: NodeId, model: Model<'_>) -> Result<(), DeadEnd> {
        let format = self.format;
        if model.is_none() && self.growth.is_none() && self.context.facts(node).is_in_nest {
            return self.write_least(node);
        }
        match &format.nodes[node].kind {
            Kind::Literal(bytes) => {
                self.out.extend_from_slice(bytes);
                Ok(())
            }
            Kind::Sequence(nodes) => {
                let children: Vec<_> = model.into_iter().flat_map(Edited::children).collect();
                let write =
                    |this: &mut Self| this.in_turn(nodes, |index| children.get(index).copied());
                if model.is_none() && nodes.iter().any(|&node| format.is_lookahead(node)) {
                    return self.with_retries(0, write);
                }
                write(self)
            }
            Kind::Choice(alternatives) => self.choice(node, alternatives, model),
            &Kind::Rule(id) => {
                // An item is retried by its list, and the whole file by the generator.
                let may_fail = !format.uses[id].checks.is_empty();
                let is_in_item =
                    format.lists_around(node).next().is_some() && self.growth.is_none();
                if model.is_none() && may_fail && !is_in_item {
                    return self.with_retries(0, |this| this.rule(id, None));
                }
                self.rule(id, model)
            }
            &Kind::List(id) => {
                self.perhaps_growing(node, model, |this, model| this.list(id, model))
            }
            &Kind::Recursion(target) => self.recursion(target, model),
            &Kind::Number(kind) => self.number(node, kind, model),
            Kind::Text(_) => self.text(node, model),
            _ => Ok(()),
        }
    }

    /// Writes `nodes`, and then checks the lookaheads among them against what came after each.
    fn in_turn<'d>(
        &mut self,
        nodes: &[NodeId],
        model: impl Fn(usize) -> Model<'d>,
    ) -> Result<(), DeadEnd> {
        let format = self.format;
        let mut lookaheads = Vec::new();
        for (index, &node) in nodes.iter().enumerate() {
            // A sequence's own first part may be a guard. A list checks its own, item by item.
            if format.as_list(node).is_none() {
                let guards = format
                    .subtree(node)
                    .take(2)
                    .filter(|&inner| format.is_lookahead(inner));
                lookaheads.extend(guards.map(|guard| (guard, self.out.len())));
            }
            match self.room() {
                None => self.write(node, model(index))?,
                Some(room) => {
                    let share = room.share_of_part(&mut self.choices, node, &nodes[index + 1..]);
                    self.growing(share, |this| this.write(node, model(index)))?;
                }
            }
        }
        for (guard, at) in lookaheads {
            // With nothing written after it yet, only the final check of the whole input can tell.
            let after = &self.out[at..];
            if !after.is_empty() && read::matched_length(format, guard, after).is_none() {
                let guard = quote(format.written(guard));
                return Err(DeadEnd(format!("the grammar's {guard} does not hold")));
            }
        }
        Ok(())
    }

    fn rule(&mut self, id: UseId, model: Model<'_>) -> Result<(), DeadEnd> {
        let rule = &self.format.uses[id];
        let location = self.location();
        self.context.constraints.enter(id);
        if model.is_some() && self.keeps_wrong_values() {
            for &(total, _) in &rule.terms {
                self.context.aims[total] = None;
            }
        } else {
            decisions::take_aims(&mut self.context, &mut self.choices, rule);
        }
        self.perhaps_growing(rule.node, model, |this, model| {
            this.write(rule.body, model.and_then(|model| model.children().next()))
        })?;

        let written = &self.out[location.offset as usize..];
        let text: Option<Arc<[u8]>> = rule.keeps_text.then(|| written.into());
        if rule.number.is_some() {
            self.number.text = text;
            self.number.characters = written.len() as u64;
            self.context.constraints.leave(id, &mut self.number);
        } else if rule.is_watched() {
            let mut occurrence = Occurrence {
                location,
                ..Occurrence::default()
            };
            if rule.length.is_some() {
                occurrence.characters = characters_in(written);
            }
            if let Some(text) = text {
                occurrence.value = ValueSlot::Value(Value::Text(text.clone()));
                occurrence.text = Some(text);
            }
            self.context.constraints.leave(id, &mut occurrence);
        }
        self.check_violations()?;
        decisions::check_aims(&self.context, rule)
    }

    fn choice(
        &mut self,
        node: NodeId,
        alternatives: &[NodeId],
        model: Model<'_>,
    ) -> Result<(), DeadEnd> {
        let allowed = self.allowed_alternatives(node, alternatives);
        match model.and_then(Edited::alternative) {
            Some(Taken::New(index)) => self.write(alternatives[index], None),
            Some(Taken::Unchanged(index, model))
                if self.keeps_wrong_values() || allowed.contains(&alternatives[index]) =>
            {
                self.write(alternatives[index], Some(model))
            }
            _ => {
                let later = self.context.later_items(node);
                let index = self.choices.alternative(node, allowed.len(), later);
                self.write(allowed[index], None)
            }
        }
    }

    /// The alternatives that leave each goal on a `count(…)` within reach.
    fn allowed_alternatives(&mut self, node: NodeId, alternatives: &[NodeId]) -> Vec<NodeId> {
        let analysis = self.context.analysis;
        let mut allowed = match self.room() {
            Some(room) => room.alternatives(&self.context, alternatives),
            None => alternatives.to_vec(),
        };
        for (total, goal) in &analysis.facts[node].total_goals {
            let Some(room) = self.context.headroom(*total, goal, node, 0) else {
                continue;
            };
            let must_feed = self.choices.feeds_here(room.needed(), room.later);
            let spare = room
                .allowed()
                .map(|most| most.saturating_sub(room.needed()));
            let is_full = room.growth.is_below(&Number::ONE);
            if !must_feed && !is_full && self.choices.may_feed(spare, room.later) {
                continue;
            }
            let fits = |&alternative: &NodeId| analysis.feeds(alternative, *total) == must_feed;
            if allowed.iter().any(fits) {
                allowed.retain(fits);
            }
        }
        allowed
    }

    fn number(&mut self, node: NodeId, kind: NumberKind, model: Model<'_>) -> Result<(), DeadEnd> {
        let location = self.location();
        let text = model.map(Edited::text);
        let value = match text.as_deref().and_then(DraftNumber::parse) {
            Some(old) if self.is_verbatim(model) => self.write_verbatim(node, old)?,
            Some(old) => self.number_writer(node, kind).write_repaired(&old)?,
            None => self.number_writer(node, kind).write_new()?,
        };
        let value = ValueSlot::Value(Value::Number(value));
        self.number = Occurrence {
            location,
            value,
            ..Occurrence::default()
        };
        Ok(())
    }

    fn number_writer(&mut self, node: NodeId, kind: NumberKind) -> NumberWriter<'_> {
        NumberWriter {
            room: self.room(),
            allowed: Allowed::new(&self.context, node, kind),
            choices: &mut self.choices,
            out: &mut self.out,
            is_violating: self.violating.is_some(),
        }
    }

    fn write_verbatim(&mut self, node: NodeId, old: DraftNumber<'_>) -> Result<Number, DeadEnd> {
        self.out.extend_from_slice(old.text);
        // The keys see only the value, so its spelling is checked here.
        let decimals = self.context.decimals(node);
        let places = u64::from(old.places);
        if !decimals.allows(places) {
            let end = if places < decimals.least {
                End::Min
            } else {
                End::Max
            };
            let format = self.format;
            let rule = format
                .number_rules(node)
                .find(|&id| format.uses[id].decimals.is_some());
            let demand = Demand::Bound(Measure::Decimals, end);
            self.violate(rule.map(|id| format.constraint(id, demand)), "")?;
        }
        Ok(old.value)
    }

    fn text(&mut self, node: NodeId, model: Model<'_>) -> Result<(), DeadEnd> {
        let old = model.map(Edited::text);
        if self.is_verbatim(model) {
            self.out.extend_from_slice(&old.unwrap_or_default());
            return Ok(());
        }
        let mut writer = TextWriter {
            room: self.room(),
            context: &self.context,
            node,
            choices: &mut self.choices,
            out: &mut self.out,
        };
        writer.write(old.as_deref())
    }

    fn list(&mut self, id: ListId, model: Model<'_>) -> Result<(), DeadEnd> {
        let format = self.format;
        let list = &format.lists[id];
        let bounds = self.context.constraints.begin_list(id, self.location());
        self.check_violations()?;
        let length = if self.growth.is_some() && self.context.analysis.has_recursion(list.node) {
            self.grow_items(id, bounds)?
        } else {
            self.items(id, bounds, model)?
        };
        if let Some(close) = list.close
            && length > 0
        {
            let last = model.and_then(|model| model.children().last());
            let is_close =
                |last: &Edited<'_>| last.original().is_some_and(|last| last.node() == close);
            self.write(close, last.filter(is_close))?;
        }
        self.context.constraints.end_list(id, self.location());
        self.check_violations()
    }

    /// Writes the items, and says how many.
    fn items(&mut self, id: ListId, bounds: ItemBounds, model: Model<'_>) -> Result<u64, DeadEnd> {
        let format = self.format;
        let list = &format.lists[id];
        let items = model.map(Edited::items).unwrap_or_default();
        let length = self.length(id, bounds, model, items.len() as u64)?;
        self.plan_list(id, length, items.len() as u64)?;

        let item_node = format.item_node(id);
        let mut rules = format.uses_within(item_node);
        let is_unique = rules.any(|rule| has_unique(&format.uses[rule]));
        let may_fail = list
            .step(1)
            .iter()
            .any(|&node| self.context.facts(node).may_fail);
        let mut backoff = Backoff::default();
        let mut done = 0;
        let may_be_fast = length >= LONG && self.choices.is_random && self.growth.is_none();
        while done < length {
            if done > 0 && may_be_fast && backoff.is_due() {
                let writer = FastWriter {
                    context: &mut self.context,
                    choices: &mut self.choices,
                    out: &mut self.out,
                    list: id,
                };
                let written = writer.write(length - done);
                backoff.note(written > 0);
                done += written;
                if done == length {
                    break;
                }
            }
            if self.choices.plan.is_hasty && self.loop_steps() > HASTY_STEPS {
                return Err(DeadEnd("its asserts take too long".into()));
            }
            self.context.constraints.begin_item(id);
            let step = list.step(done);
            let item = items.get(done as usize).copied();
            let model_at = |index: usize| match step[index] {
                node if node == item_node => item,
                node if matches!(format.nodes[node].kind, Kind::Literal(_)) => None,
                node => item?.separator(node),
            };
            if may_fail && item.is_none() {
                // The last of n different items takes about n tries to find.
                let extra_tries = if is_unique { 12 * done } else { 0 };
                self.with_retries(extra_tries, |this| this.in_turn(step, model_at))?;
            } else {
                self.in_turn(step, model_at)?;
            }
            done += 1;
        }
        Ok(length)
    }

    /// How many items to write, where the model has `present`.
    fn length(
        &mut self,
        id: ListId,
        bounds: ItemBounds,
        model: Model<'_>,
        present: u64,
    ) -> Result<u64, DeadEnd> {
        let list = &self.format.lists[id];
        let wanted = if let Some(end) = self.end_to_pass(model) {
            let wanted = match end {
                End::Max => bounds.max.saturating_add(1),
                End::Min if bounds.min > 0 => bounds.min - 1,
                End::Min => return Err(DeadEnd("a list cannot have fewer than no items".into())),
            };
            let demand = Demand::Bound(Measure::Count, end);
            self.violate(Some(self.format.constraint(list.item, demand)), "")?;
            wanted
        } else if !bounds.is_known {
            0
        } else if self.fidelity == Fidelity::Verbatim && model.is_some() {
            present.clamp(bounds.min, bounds.max)
        } else if bounds.min == bounds.max {
            bounds.min
        } else {
            let Quantity { least, most } = list_lengths(&self.context, id, bounds)?;
            if model.is_some() {
                present.clamp(least, most)
            } else {
                let room = self.room().map_or(UNBOUNDED, |room| room.most_items(list));
                let most = most.min(room).max(least);
                let choices = &mut self.choices;
                let most =
                    budget::affordable_length(&self.context, choices, list.node, least, most);
                choices.size(least, most)
            }
        };

        if self.fidelity != Fidelity::Loose
            && wanted != present
            && model.is_some_and(Edited::is_resized)
        {
            let name = quote(self.format.name(list.item));
            return Err(DeadEnd(format!(
                "the keys allow no list of {present} {name} here"
            )));
        }
        let used = self.out.len() as u64 / 8;
        let affordable = match self.violating {
            Some(_) => self.choices.plan.values.saturating_sub(used),
            None => 2 * MAX_VALUES,
        };
        if wanted > affordable.max(present) {
            let name = quote(self.format.name(list.item));
            return Err(DeadEnd(format!(
                "the count of {name} comes to {wanted}, which is too many to write"
            )));
        }
        Ok(wanted)
    }

    /// The end of its count that the list which follows `model` is to go past, if any.
    fn end_to_pass(&self, model: Model<'_>) -> Option<End> {
        match self.violating?.excess? {
            Excess::Items(list, end) if model?.original()?.id == list => Some(end),
            _ => None,
        }
    }

    /// Makes the choices that hold for a whole list, where the model has `present` items.
    fn plan_list(&mut self, id: ListId, length: u64, present: u64) -> Result<(), DeadEnd> {
        let list = &self.format.lists[id];
        self.context.lists[id] = ListPlan {
            length,
            ..ListPlan::default()
        };
        for &memory in &list.memories {
            self.choices.reshuffle(memory);
        }
        let times = if length >= LONG { 2 } else { 4 };
        self.choices
            .vary_distributions(self.format.subtree(list.node), times);

        if self.choices.is_random {
            return decisions::plan_shape(&mut self.context, &mut self.choices, id);
        }
        // Items that are added one by one seldom make the shape, and so would be a second violation.
        let is_of_value =
            |violating: Violating| violating.has_violated && violating.excess.is_none();
        if length != present && self.violating.is_some_and(is_of_value) {
            let _ = decisions::plan_shape(&mut self.context, &mut self.choices, id);
        }
        Ok(())
    }

    fn recursion(&mut self, target: NodeId, model: Model<'_>) -> Result<(), DeadEnd> {
        let level = self.context.constraints.descend(target, self.location());
        let checked = self.check_violations();
        let Some(level) = level else {
            return checked;
        };
        let model = model.and_then(|model| model.children().next());
        let outcome = checked.and_then(|()| stack::deeper(|| self.write(target, model)));
        self.context.constraints.ascend(level);
        outcome
    }

    /// Calls `write` for the rule or list at `node`, with a growth if a new nest begins there.
    #[inline]
    fn perhaps_growing<'d>(
        &mut self,
        node: NodeId,
        model: Model<'d>,
        write: impl Fn(&mut Self, Model<'d>) -> Result<(), DeadEnd>,
    ) -> Result<(), DeadEnd> {
        let (Some(nest), None) = (&self.context.facts(node).nest, self.growth) else {
            return write(self, model);
        };
        let due = self.due_excess();
        let is_too_deep = matches!(due, Some(Excess::Depth(id)) if nest.recursive.contains(&id));
        let is_too_long =
            matches!(due, Some(Excess::Length(id)) if self.format.uses[id].node == node);
        if model.is_some() && !is_too_deep && !is_too_long {
            return write(self, model);
        }
        let mut bounds = NestBounds::new(&self.context, node, nest);
        if is_too_long {
            if bounds.sizes.most >= self.choices.plan.values {
                return Err(DeadEnd("the length is too great to go past".into()));
            }
            bounds.exceed();
        }
        let Quantity { least, most } = bounds.sizes;
        self.with_retries(0, |this| {
            let mut growth = bounds.growth(&this.context, &mut this.choices, this.out.len());
            if is_too_long {
                growth = growth.flat(most);
            } else if is_too_deep {
                growth = growth.deep(bounds.affordable(&this.context, &mut this.choices));
            }
            this.growing(growth, |this| write(this, None))?;
            let grown = growth.grown(&this.context, this.out.len());
            if bounds.sizes.allows(grown) {
                return Ok(());
            }
            let name = this.format.written(node);
            Err(DeadEnd(format!(
                "found no `{name}` of a size from {least} to {most}"
            )))
        })
    }

    /// Calls `write` for a part that is to have this `growth`.
    fn growing(
        &mut self,
        growth: Growth<'b>,
        write: impl FnOnce(&mut Self) -> Result<(), DeadEnd>,
    ) -> Result<(), DeadEnd> {
        let outer = self.growth.replace(growth);
        let outcome = write(self);
        self.growth = outer;
        outcome
    }

    /// The room that is left in the nest that is being made up, if one is.
    #[inline]
    fn room(&self) -> Option<NestRoom<'b>> {
        let growth = self.growth.as_ref()?;
        let too_deep = match self.due_excess() {
            Some(Excess::Depth(id)) => Some(id),
            _ => None,
        };
        Some(growth.room(&self.context, self.out.len(), too_deep))
    }

    /// Writes the items of a list that nests, for as long as there is room. Says how many.
    fn grow_items(&mut self, id: ListId, bounds: ItemBounds) -> Result<u64, DeadEnd> {
        let list = &self.format.lists[id];
        let mut done = 0;
        while let Some(room) = self.room()
            && let Some(share) =
                room.share_of_item(&self.context, &mut self.choices, list, bounds, done)
        {
            let step = list.step(done);
            done += 1;
            self.context.lists[id].length = done;
            self.context.constraints.begin_item(id);
            self.growing(share, |this| this.in_turn(step, |_| None))?;
        }
        Ok(done)
    }

    /// Fills a gap at `node`, inside a nest that a draft has, with as little as will do.
    fn write_least(&mut self, node: NodeId) -> Result<(), DeadEnd> {
        let mut around = self.format.ancestors(node);
        let nest = around.find_map(|outer| self.context.facts(outer).nest.as_ref());
        let nest = nest.ok_or_else(|| DeadEnd("a recursion is outside every nest".into()))?;
        self.growing(Growth::least(nest, self.out.len()), |this| {
            this.write(node, None)
        })
    }

    /// Calls `attempt` until it succeeds, taking back what each failure wrote.
    fn with_retries(
        &mut self,
        extra_tries: u64,
        mut attempt: impl FnMut(&mut Self) -> Result<(), DeadEnd>,
    ) -> Result<(), DeadEnd> {
        let checkpoint = self.context.constraints.checkpoint();
        let length = self.out.len();
        let earlier_failures = self.choices.failures;
        loop {
            let outcome = attempt(self);
            if outcome.is_err() {
                self.longest_input = self.longest_input.max(self.out.len() as u64);
                self.waste += 1 + (self.out.len() - length) as u64 / 4;
                self.choices.failures += 1;
            }
            let is_out_of_tries = self.choices.failures - earlier_failures >= TRIES + extra_tries;
            if outcome.is_ok() || is_out_of_tries || self.has_wasted_too_much() {
                self.choices.failures = earlier_failures;
                return outcome;
            }
            self.context.constraints.roll_back(&checkpoint);
            self.out.truncate(length);
        }
    }

    fn has_wasted_too_much(&self) -> bool {
        self.waste > FREE_WASTE + WASTE_PER_BYTE * self.longest_input
            || self.context.constraints.loop_steps() > WASTED_STEPS
    }

    /// Fails on any violation that the keys have found, except one that is wanted.
    #[inline]
    fn check_violations(&mut self) -> Result<(), DeadEnd> {
        let constraints = &mut self.context.constraints;
        if !constraints.has_faults() {
            return Ok(());
        }
        if let Some(diagnostic) = constraints.broken_spec.take() {
            return Err(DeadEnd(diagnostic.message().into()));
        }
        for violation in std::mem::take(&mut constraints.violations) {
            // A count that the wanted violation has made impossible is no second one.
            let is_of_count =
                violation.constraint.is_none() && self.format.as_list(violation.node).is_some();
            let has_violated = self.violating.is_some_and(|own| own.has_violated);
            if !(is_of_count && has_violated) {
                self.violate(violation.constraint, violation.diagnostic.message())?;
            }
        }
        Ok(())
    }

    /// Uses up the permission to violate one constraint, or fails for this `reason`.
    fn violate(&mut self, constraint: Option<Constraint>, reason: &str) -> Result<(), DeadEnd> {
        match &mut self.violating {
            Some(violating) if !violating.has_violated => {
                violating.has_violated = true;
                violating.constraint = constraint;
                Ok(())
            }
            _ => Err(DeadEnd(reason.into())),
        }
    }

    /// The excess that is wanted, unless a violation has been made already.
    fn due_excess(&self) -> Option<Excess> {
        self.violating.filter(|own| !own.has_violated)?.excess
    }

    /// Whether the model is followed even where that puts a goal out of reach.
    fn keeps_wrong_values(&self) -> bool {
        self.fidelity == Fidelity::Verbatim || self.violating.is_some()
    }

    /// Whether the spelling of `model` must be written as it is, right or wrong.
    fn is_verbatim(&self, model: Model<'_>) -> bool {
        model.is_some_and(|model| {
            self.fidelity == Fidelity::Verbatim
                || (self.violating.is_some() && model.is_respelled())
        })
    }
}
