//! One walk over a format that writes an input: afresh, or by following a draft and repairing it.

use std::sync::Arc;

use support::number::Number;
use support::text::quote;

use super::analysis::Analysis;
use super::choices::{Choices, TRIES};
use super::context::Context;
use super::nest::Growth;
use super::plan::{Cap, LOOP_STEPS};
use super::spell::characters_in;
use super::window::{as_count, needed};
use crate::input::constraints::{Location, Occurrence, Slot};
use crate::input::read;
use crate::input::tree::{Edited, MatchId, Taken};
use crate::spec::expr::Value;
use crate::spec::format::{Constraint, End, FILE, Format, Kind, NodeId, UseId};

/// Retries may waste this much, and then so much for each byte that the input has reached.
const FREE_WASTE: u64 = 3000;
const WASTE_PER_BYTE: u64 = 40;
/// Nothing is tried again once the counters of asserts have taken so many steps.
const WASTED_STEPS: u64 = 2 * LOOP_STEPS;

/// How many numbers, and how many texts, are kept for later ones to repeat.
pub(super) const MAX_EARLIER: usize = 256;

/// What stands in the way, in the spec's own words.
pub(super) type Obstacle = String;
pub(super) type Built<T = ()> = Result<T, Obstacle>;

/// The part of a draft that is being followed, if there is one.
pub(super) type Model<'d> = Option<Edited<'d>>;

/// How much of a draft may be changed to make it valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fidelity {
    /// Anything.
    Loose,
    /// Anything but the length of a list that items were deleted from or added to.
    KeepsLengths,
    /// No value either. The others leave room for later values by estimate, and so may change one
    /// that was fine.
    Verbatim,
}

/// Leave to violate one constraint. Values that the draft respells are then written as they are.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Violating {
    pub excess: Option<Excess>,
    pub(super) has_violated: bool,
    /// The one that was violated.
    pub(super) constraint: Option<Constraint>,
}

impl Violating {
    pub(crate) fn new(excess: Option<Excess>) -> Self {
        Self {
            excess,
            ..Self::default()
        }
    }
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

pub(super) struct Builder<'b> {
    pub format: &'b Format,
    pub context: Context<'b>,
    pub choices: Choices,
    pub out: Vec<u8>,
    /// The number just written, on its way out through the rules that it is.
    pub number: Occurrence,
    /// What later values may repeat. Empty in an input that repeats none.
    pub earlier_numbers: Vec<Number>,
    pub earlier_texts: Vec<Vec<u8>>,
    pub violating: Option<Violating>,
    pub fidelity: Fidelity,
    pub cap: Option<Cap>,
    /// Set while a recursive part is made up.
    pub growth: Option<Growth<'b>>,
    waste: Waste,
}

/// What retries have thrown away.
#[derive(Default)]
struct Waste {
    amount: u64,
    longest_input: u64,
}

impl Waste {
    /// Notes that an input of `length` bytes is cut back to `kept`.
    fn add(&mut self, length: usize, kept: usize) {
        self.longest_input = self.longest_input.max(length as u64);
        self.amount += 1 + (length - kept) as u64 / 4;
    }

    fn is_too_much(&self) -> bool {
        self.amount > FREE_WASTE + WASTE_PER_BYTE * self.longest_input
    }
}

impl<'b> Builder<'b> {
    pub(super) fn new(
        analysis: &'b Analysis<'b>,
        choices: Choices,
        violating: Option<Violating>,
    ) -> Self {
        Self {
            format: analysis.format,
            context: Context::new(analysis, &choices),
            choices,
            out: Vec::new(),
            number: Occurrence::default(),
            earlier_numbers: Vec::new(),
            earlier_texts: Vec::new(),
            violating,
            fidelity: Fidelity::Loose,
            cap: None,
            growth: None,
            waste: Waste::default(),
        }
    }

    /// Writes a whole input.
    pub(super) fn build(&mut self, model: Model<'_>) -> Built {
        self.rule(FILE, model)
    }

    pub(super) fn location(&self) -> Location {
        Location {
            offset: self.out.len() as u64,
            line: 1,
            column: 1,
        }
    }

    pub(super) fn write(&mut self, node: NodeId, model: Model<'_>) -> Built {
        let format = self.format;
        if model.is_none() && self.is_gap_in_nest(node) {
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
            &Kind::Text(pattern) => self.text(node, pattern, model),
            _ => Ok(()),
        }
    }

    /// Writes `nodes`, and then checks the lookaheads among them against what came after each.
    pub(super) fn in_turn<'d>(
        &mut self,
        nodes: &[NodeId],
        model: impl Fn(usize) -> Model<'d>,
    ) -> Built {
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
            self.write_before(node, &nodes[index + 1..], model(index))?;
        }
        for (guard, at) in lookaheads {
            // With nothing written after it yet, only the final check of the whole input can tell.
            let after = &self.out[at..];
            if !after.is_empty() && read::matched_length(format, guard, after).is_none() {
                return Err(format!(
                    "the grammar's {} does not hold",
                    quote(format.written(guard))
                ));
            }
        }
        Ok(())
    }

    /// Calls `attempt` until it succeeds, taking back what each failure wrote.
    pub(super) fn with_retries(
        &mut self,
        extra_tries: u64,
        mut attempt: impl FnMut(&mut Self) -> Built,
    ) -> Built {
        let checkpoint = self.context.constraints.checkpoint();
        let length = self.out.len();
        let earlier_failures = self.choices.failures;
        loop {
            let outcome = attempt(self);
            if outcome.is_err() {
                self.waste.add(self.out.len(), length);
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
        self.waste.is_too_much() || self.context.constraints.loop_steps() > WASTED_STEPS
    }

    /// Fails on any violation that the keys have found, except one that is wanted.
    #[inline]
    pub(super) fn check_violations(&mut self) -> Built {
        let constraints = &mut self.context.constraints;
        if !constraints.has_faults() {
            return Ok(());
        }
        if let Some(diagnostic) = constraints.broken_spec.take() {
            return Err(diagnostic.message().to_owned());
        }
        for violation in std::mem::take(&mut constraints.violations) {
            // A count that the wanted violation has made impossible is no second one.
            let is_of_count =
                violation.constraint.is_none() && self.format.as_list(violation.node).is_some();
            if !(is_of_count
                && self
                    .violating
                    .is_some_and(|violating| violating.has_violated))
            {
                self.violate(violation.constraint, violation.diagnostic.message())?;
            }
        }
        Ok(())
    }

    /// Uses up the leave to violate one constraint, or fails with `obstacle`.
    pub(super) fn violate(&mut self, constraint: Option<Constraint>, obstacle: &str) -> Built {
        match &mut self.violating {
            Some(violating) if !violating.has_violated => {
                violating.has_violated = true;
                violating.constraint = constraint;
                Ok(())
            }
            _ => Err(obstacle.to_owned()),
        }
    }

    /// Whether the spelling of `model` must be written as it is, right or wrong.
    pub(super) fn is_forced(&self, model: Edited<'_>) -> bool {
        self.fidelity == Fidelity::Verbatim || (self.violating.is_some() && model.is_respelled())
    }

    fn rule(&mut self, id: UseId, model: Model<'_>) -> Built {
        let rule = &self.format.uses[id];
        let location = self.location();
        self.context.constraints.enter(id);
        self.take_aims(rule, model.is_some());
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
                occurrence.value = Slot::Value(Value::Text(text.clone()));
                occurrence.text = Some(text);
            }
            self.context.constraints.leave(id, &mut occurrence);
        }
        self.check_violations()?;
        self.check_aims(rule)
    }

    fn choice(&mut self, node: NodeId, alternatives: &[NodeId], model: Model<'_>) -> Built {
        let allowed = self.allowed_alternatives(node, alternatives);
        let keeps_any = self.fidelity == Fidelity::Verbatim || self.violating.is_some();
        match model.and_then(Edited::alternative) {
            Some(Taken::New(index)) => self.write(alternatives[index], None),
            Some(Taken::Kept(index, model))
                if keeps_any || allowed.contains(&alternatives[index]) =>
            {
                self.write(alternatives[index], Some(model))
            }
            _ => {
                let index =
                    self.choices
                        .alternative(node, allowed.len(), self.context.later_items(node));
                self.write(allowed[index], None)
            }
        }
    }

    /// The alternatives that leave each goal on a `count(…)` within reach.
    fn allowed_alternatives(&mut self, node: NodeId, alternatives: &[NodeId]) -> Vec<NodeId> {
        let analysis = self.context.analysis;
        let mut allowed = self.alternatives_in_growth(alternatives);
        for (total, goal) in &analysis.places[node].total_goals {
            let Some((room, later)) = self.context.room_in_total(*total, goal, node, 0) else {
                continue;
            };
            let must_feed = self.choices.feeds_here(needed(&room), later);
            let spare = room
                .greatest(0)
                .map(|most| as_count(&most).saturating_sub(needed(&room)));
            if !must_feed && !room.is_below(&Number::ONE) && self.choices.may_feed(spare, later) {
                continue;
            }
            let fits = |&alternative: &NodeId| analysis.feeds(alternative, *total) == must_feed;
            if allowed.iter().any(fits) {
                allowed.retain(fits);
            }
        }
        allowed
    }
}
