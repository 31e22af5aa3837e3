//! One walk over a format that writes an input: afresh, or by following an edited one and repairing it.

use std::collections::{BTreeMap, BTreeSet};

use super::analysis::Analysis;
use super::distribution::{Distribution, Span};
use super::rng::{Deck, Rng};
use super::{Pick, Plan};
use crate::input::constraints::{Broken, Constraints, Location, Occurrence, Slot};
use crate::input::read::{self, Match};
use crate::spec::expr::Value;
use crate::spec::format::{Format, Kind, NodeId, ROOT, UseId};
use crate::support::text::{is_continuation, quote};

/// How often a part is written again before the part around it is.
const TRIES: u64 = 24;
/// Retries may waste this much, and then so much for each byte that the input has reached.
const FREE_WASTE: u64 = 3000;
const WASTE_PER_BYTE: u64 = 40;

/// What stands in the way, in the spec's own words.
pub(crate) type Obstacle = String;
pub(super) type Written<T = ()> = Result<T, Obstacle>;

/// Changes to an input. Each names a match by its position in the input's tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edit {
    /// New spellings of numbers and texts.
    pub values: BTreeMap<usize, Vec<u8>>,
    /// Items to leave out.
    pub dropped: BTreeSet<usize>,
    /// A choice, and the alternative to take instead.
    pub branch: Option<(usize, NodeId)>,
    /// Whether `values` are written as they are, and may break one key.
    pub is_flaw: bool,
    /// A list that is to have one item more than it may, or else one fewer.
    pub miscount: Option<(usize, bool)>,
}

/// An input to follow.
#[derive(Clone, Copy)]
pub(crate) struct Guide<'g> {
    pub input: &'g [u8],
    pub tree: &'g [Match],
    pub edit: &'g Edit,
}

/// What the writer keeps for each list.
#[derive(Default)]
pub(super) struct ListState {
    /// How many items it is to have.
    pub target: u64,
    /// For a graph: the numbers of the nodes of each edge.
    pub edges: Vec<[u64; 2]>,
}

pub(super) struct Builder<'w> {
    pub analysis: &'w Analysis<'w>,
    pub format: &'w Format,
    pub constraints: Constraints<'w>,
    pub rng: Rng,
    pub plan: Plan,
    pub guide: Option<Guide<'w>>,
    pub out: Vec<u8>,
    pub lists: Vec<ListState>,
    /// By node.
    pub distributions: Vec<Distribution>,
    /// By `unique` memory: the values not dealt yet, and the ends of the span that they come from.
    pub decks: Vec<Option<(Deck, [i64; 2])>>,
    /// The number just written, on its way out through the rules that it is.
    pub number: Occurrence,
    /// How often the parts around this place have failed.
    pub failures: u64,
    waste: u64,
    furthest: u64,
    pub shares_evenly: bool,
    pub allows_accents: bool,
    /// The largest size chosen, and whether the plan's budget held one below its bound.
    pub largest: u64,
    pub was_capped: bool,
    /// The one key that a flaw broke.
    pub flaw: Option<(NodeId, Broken)>,
}

impl<'w> Builder<'w> {
    pub(super) fn new(
        analysis: &'w Analysis<'w>,
        plan: Plan,
        mut rng: Rng,
        guide: Option<Guide<'w>>,
    ) -> Self {
        let format = analysis.format;
        Self {
            analysis,
            format,
            constraints: Constraints::for_building(format),
            plan,
            guide,
            out: Vec::new(),
            lists: format.lists.iter().map(|_| ListState::default()).collect(),
            distributions: format
                .nodes
                .iter()
                .map(|_| Distribution::random(&mut rng))
                .collect(),
            decks: (0..format.memories).map(|_| None).collect(),
            number: Occurrence::default(),
            failures: 0,
            waste: 0,
            furthest: 0,
            shares_evenly: guide.is_none() && plan.pick != Pick::Greatest && !rng.one_in(3),
            allows_accents: rng.one_in(4),
            largest: 0,
            was_capped: false,
            flaw: None,
            rng,
        }
    }

    pub(super) fn write_all(&mut self) -> Written {
        self.write(ROOT, self.guide.map(|_| 0))
    }

    pub(super) fn location(&self) -> Location {
        Location {
            offset: self.out.len() as u64,
            line: 1,
            column: 1,
        }
    }

    /// The matches directly inside `followed`.
    pub(super) fn children(&self, followed: Option<usize>) -> Vec<usize> {
        self.guide
            .zip(followed)
            .map_or(Vec::new(), |(guide, position)| {
                Match::children(guide.tree, position).collect()
            })
    }

    /// The text that `followed` is to have, and whether it must stay as it is.
    pub(super) fn followed_text(&self, followed: Option<usize>) -> Option<(&'w [u8], bool)> {
        let (guide, position) = self.guide.zip(followed)?;
        let Match { start, end, .. } = guide.tree[position];
        Some(
            guide
                .edit
                .values
                .get(&position)
                .map_or((&guide.input[start..end], false), |text| {
                    (text, guide.edit.is_flaw)
                }),
        )
    }

    /// Writes `node`, following the match at `followed` if there is one.
    pub(super) fn write(&mut self, node: NodeId, followed: Option<usize>) -> Written {
        match &self.format.nodes[node].kind {
            Kind::Literal(bytes) => {
                self.out.extend_from_slice(bytes);
                Ok(())
            }
            Kind::Sequence(nodes) => {
                let children = self.children(followed);
                let is_guarded = nodes
                    .iter()
                    .any(|&node| matches!(self.format.nodes[node].kind, Kind::Lookahead { .. }));
                self.with_retries(is_guarded && followed.is_none(), 0, |this| {
                    this.in_turn(nodes, |position| children.get(position).copied())
                })
            }
            Kind::Choice(alternatives) => self.choice(node, alternatives, followed),
            &Kind::Rule(id) => {
                // An item is retried by its list, and the whole file by the generator.
                let retries = followed.is_none()
                    && id > 0
                    && !self.format.uses[id].checks.is_empty()
                    && self.format.lists_around(node).next().is_none();
                self.with_retries(retries, 0, |this| this.rule(id, followed))
            }
            &Kind::List(id) => self.list(id, followed),
            &Kind::Number(kind) => self.number(node, kind, followed),
            &Kind::Text(pattern) => self.text(node, pattern, followed),
            _ => Ok(()),
        }
    }

    /// Writes `nodes`, and then checks the lookaheads among them against what came after each.
    pub(super) fn in_turn(
        &mut self,
        nodes: &[NodeId],
        followed: impl Fn(usize) -> Option<usize>,
    ) -> Written {
        let mut lookaheads = Vec::new();
        for (position, &node) in nodes.iter().enumerate() {
            // A sequence's own first part may be a guard. A list checks its own, item by item.
            let reach = if self.format.as_list(node).is_some() {
                0
            } else {
                2
            };
            let guards =
                self.format.subtree(node).take(reach).filter(|&inner| {
                    matches!(self.format.nodes[inner].kind, Kind::Lookahead { .. })
                });
            lookaheads.extend(guards.map(|guard| (guard, self.out.len())));
            self.write(node, followed(position))?;
        }
        // With nothing written after it yet, only the final check of the whole input can tell.
        match lookaheads.into_iter().find(|&(guard, at)| {
            at < self.out.len()
                && read::matched_length(self.format, guard, &self.out[at..]).is_none()
        }) {
            Some((guard, _)) => Err(format!(
                "the grammar's {} does not hold",
                quote(self.format.written(guard))
            )),
            None => Ok(()),
        }
    }

    /// Calls `attempt` until it succeeds, taking back what each failure wrote.
    #[inline]
    pub(super) fn with_retries(
        &mut self,
        retries: bool,
        extra_tries: u64,
        mut attempt: impl FnMut(&mut Self) -> Written,
    ) -> Written {
        if !retries {
            return attempt(self);
        }
        let (checkpoint, length, failures) =
            (self.constraints.checkpoint(), self.out.len(), self.failures);
        loop {
            let outcome = attempt(self);
            if outcome.is_err() {
                self.furthest = self.furthest.max(self.out.len() as u64);
                self.waste += 1 + (self.out.len() - length) as u64 / 4;
                self.failures += 1;
            }
            if outcome.is_ok()
                || self.failures - failures >= TRIES + extra_tries
                || self.waste > FREE_WASTE + WASTE_PER_BYTE * self.furthest
            {
                self.failures = failures;
                return outcome;
            }
            self.constraints.roll_back(&checkpoint);
            self.out.truncate(length);
        }
    }

    /// Fails on any breach, except the one that a flaw is meant to cause.
    #[inline]
    pub(super) fn settle(&mut self) -> Written {
        if !self.constraints.has_faults() {
            return Ok(());
        }
        if let Some(diagnostic) = self.constraints.broken_spec.take() {
            return Err(diagnostic.message().to_owned());
        }
        std::mem::take(&mut self.constraints.violations)
            .into_iter()
            .try_for_each(|violation| {
                self.admit(
                    violation.node,
                    violation.broken,
                    violation.diagnostic.message(),
                )
            })
    }

    pub(super) fn admit(&mut self, node: NodeId, broken: Broken, message: &str) -> Written {
        match self.flaw {
            None if self.is_flawed() => self.flaw = Some((node, broken)),
            // A count that the flaw has made impossible is the same flaw.
            Some(_) if broken == Broken::Arithmetic && self.format.as_list(node).is_some() => {}
            _ => return Err(message.to_owned()),
        }
        Ok(())
    }

    pub(super) fn is_flawed(&self) -> bool {
        self.guide.is_some_and(|guide| guide.edit.is_flaw)
    }

    fn rule(&mut self, id: UseId, followed: Option<usize>) -> Written {
        let (rule, location) = (&self.format.uses[id], self.location());
        self.constraints.enter(id);
        self.write(rule.body, followed.map(|position| position + 1))?;
        let written = &self.out[location.offset as usize..];
        let text = rule.keeps_text.then(|| written.into());
        if rule.number.is_some() {
            (self.number.text, self.number.characters) = (text, written.len() as u64);
            self.constraints.leave(id, &mut self.number);
        } else if rule.is_watched() {
            let characters = rule.length.as_ref().map_or(0, |_| {
                written
                    .iter()
                    .filter(|&&byte| !is_continuation(byte))
                    .count() as u64
            });
            let value = text
                .clone()
                .map_or(Slot::Nothing, |text| Slot::Value(Value::Text(text)));
            self.constraints.leave(
                id,
                &mut Occurrence {
                    location,
                    characters,
                    value,
                    text,
                    ..Occurrence::default()
                },
            );
        }
        self.settle()
    }

    fn choice(
        &mut self,
        node: NodeId,
        alternatives: &[NodeId],
        followed: Option<usize>,
    ) -> Written {
        let allowed = self.allowed_alternatives(node, alternatives);
        let Some((guide, position)) = self.guide.zip(followed) else {
            let chosen = if self.guide.is_some() {
                0
            } else {
                self.pick(node, &Span::positions(allowed.len()))
            };
            return self.write(allowed[chosen as usize], None);
        };
        match guide.edit.branch.filter(|&(choice, _)| choice == position) {
            Some((_, alternative)) => self.write(alternative, None),
            None if allowed.contains(&guide.tree[position + 1].node) || guide.edit.is_flaw => {
                self.write(guide.tree[position + 1].node, Some(position + 1))
            }
            None => self.write(allowed[0], None),
        }
    }

    /// The alternatives that leave each goal on a `count(…)` within reach.
    fn allowed_alternatives(&mut self, node: NodeId, alternatives: &[NodeId]) -> Vec<NodeId> {
        let mut allowed = alternatives.to_vec();
        for (total, goal) in &self.analysis.places[node].total_goals {
            let Some((room, later)) = self.room_in_total(*total, goal, node, 0) else {
                continue;
            };
            let needed = room
                .least(0)
                .and_then(|needed| u64::try_from(needed.to_i64()?).ok())
                .unwrap_or(0);
            // What is still needed goes to random places, not to the last ones.
            let must_feed = needed > later
                || (needed > 0 && self.guide.is_none() && self.rng.up_to(later) < needed);
            if must_feed || room.is_below(&crate::support::number::Number::ONE) {
                let narrowed: Vec<NodeId> = allowed
                    .iter()
                    .copied()
                    .filter(|&alternative| self.analysis.feeds(alternative, *total) == must_feed)
                    .collect();
                allowed = if narrowed.is_empty() {
                    allowed
                } else {
                    narrowed
                };
            }
        }
        allowed
    }

    /// A value in the mood of `node`; after a failure, in one that cannot get stuck.
    #[inline]
    pub(super) fn pick(&mut self, node: NodeId, span: &Span) -> i64 {
        let later = self.format.lists_around(node).next().map_or(0, |list| {
            self.lists[list]
                .target
                .saturating_sub(self.constraints.items(list))
        });
        match self.failures {
            0 => self.distributions[node].pick(&mut self.rng, span, later),
            failures => if failures % 2 == 0 && failures < TRIES {
                Distribution::MIXED
            } else {
                Distribution::UNIFORM
            }
            .pick(&mut self.rng, span, later),
        }
    }

    /// How many there are to be of something, from `least` to `most`.
    pub(super) fn pick_size(&mut self, least: u64, most: u64) -> u64 {
        let top = most.min(least.saturating_add(self.plan.reach)).max(least);
        let size = match self.plan.pick {
            Pick::Least if self.failures == 0 => least,
            Pick::Least => most.min(least + self.rng.up_to(self.failures)),
            Pick::Greatest if self.failures < 2 => top,
            _ => match self.rng.up_to(7) {
                0 => top.min(least + self.rng.up_to(1)),
                1 | 2 => top,
                _ => least + self.rng.up_to(top - least).max(self.rng.up_to(top - least)),
            },
        };
        self.largest = self.largest.max(size - least);
        size
    }
}
