//! Where the builder's choices come from.
//!
//! This is the only part of the generator that holds random numbers. It is offered ranges and
//! counts, and never sees the input that is being written or the keys that it must meet.

use std::rc::Rc;

use index_vec::{IndexVec, index_vec};
use num_bigint::BigInt;
use support::number::Number;

use super::distribution::{Deck, Distribution, Rng, ValueSpan};
use super::graph::{GraphKind, Labelling};
use super::{MAX_VALUES, Network, Pick, Plan, Spread, graph, polygon};
use crate::spec::format::{Format, MemoryId, NodeId, NodeRange, PolygonShape};

/// How often a part is written again before the part around it is.
pub(super) const TRIES: u64 = 24;
/// How many numbers, and how many texts, are kept for later ones to repeat.
const MAX_EARLIER: usize = 256;
/// About how many steps the loops of asserts may take for one input that is generated.
pub(super) const LOOP_STEPS: u64 = 1_000_000;
/// The gaits of a walk: about how many commands have the same weights, and what those may be. The
/// steeper ones fill an object far, and then empty it.
const GAITS: [(u64, &[u64]); 3] = [
    (16, &[1, 2, 3, 4, 8, 16]),
    (8, &[1, 1, 4, 16]),
    (24, &[1, 1, 4, 64]),
];

/// What held a size below its bound.
#[derive(Clone, Copy)]
pub(super) enum Cap {
    Values,
    LoopSteps,
}

impl Cap {
    pub(super) fn reason(self) -> String {
        match self {
            Self::Values => format!("an input is kept to about {MAX_VALUES} values"),
            Self::LoopSteps => {
                format!("an assert over every pair is kept to about {LOOP_STEPS} of them")
            }
        }
    }
}

pub(super) struct Choices {
    /// Whether the input is new. Otherwise these are the plainest choices, for the gaps of a draft:
    /// the first or least of everything, until that has failed.
    pub is_random: bool,
    rng: Rng,
    /// A stream of its own for the rare choices, so that adding one changes few inputs.
    rare: Rng,
    pub plan: Plan,
    distributions: IndexVec<NodeId, Distribution>,
    /// How likely each alternative of each choice is, in the present stretch of a walk.
    weights: Vec<(NodeId, Vec<u64>)>,
    gait: (u64, &'static [u64]),
    /// The deck of each `unique`: the values not dealt yet, and the ends of the span that they come
    /// from.
    decks: IndexVec<MemoryId, Option<(Deck, [i64; 2])>>,
    /// How often the parts around this place have failed. Choices then vary more.
    pub failures: u64,
    /// Whether the values that feed a total get about even shares of it.
    pub shares_evenly: bool,
    pub allows_accents: bool,
    /// Whether values keep to what is sure to leave room for the later ones. That seldom fails,
    /// but some valid inputs can be reached only without it.
    pub is_cautious: bool,
    /// Whether values and texts often repeat earlier ones, of any rule.
    repeats: bool,
    /// The numbers that later ones may repeat.
    earlier_numbers: Vec<Number>,
    /// The texts that later ones may repeat.
    earlier_texts: Vec<Rc<[u8]>>,
    /// What last held a size below its bound, if anything has.
    pub cap: Option<Cap>,
    /// How far above its least the largest size was.
    pub largest_size: u64,
    /// The path that positions make, if the plan asks for one.
    pub path: Option<PathOfPositions>,
}

impl Choices {
    pub(super) fn random(format: &Format, plan: Plan, rng: Rng) -> Self {
        Self::new(format, plan, rng, true)
    }

    pub(super) fn plainest(format: &Format, plan: Plan, rng: Rng) -> Self {
        Self::new(format, plan, rng, false)
    }

    fn new(format: &Format, plan: Plan, mut rng: Rng, is_random: bool) -> Self {
        let is_walk = matches!(plan.spread, Spread::Walk(_));
        let seed = rng.clone().next();
        let distribution = |node| match format.rules_of(node).find_map(|place| place.rule) {
            Some(rule) if is_walk => {
                Distribution::random(&mut Rng::new(seed, rule.index() as u64), plan.spread)
            }
            _ => Distribution::random(&mut rng, plan.spread),
        };
        let distributions = format.nodes.indices().map(distribution).collect();
        let may_share = is_random && plan.pick != Pick::Greatest;
        let shares_evenly = may_share && !rng.one_in(3);
        let allows_accents = rng.one_in(4);
        let mut rare = Rng::new(rng.clone().next(), 1);
        let may_risk = is_random && plan.pick == Pick::Random && !plan.is_retry;
        let is_cautious = !(may_risk && rare.one_in(4));
        let may_repeat = is_random && matches!(plan.spread, Spread::Varied | Spread::Within(_));
        let repeats = (may_repeat && rare.one_in(4)) || (is_walk && rare.one_in(2));
        Self {
            repeats,
            earlier_numbers: Vec::new(),
            earlier_texts: Vec::new(),
            cap: None,
            is_random,
            rng,
            rare,
            is_cautious,
            plan,
            distributions,
            weights: Vec::new(),
            gait: GAITS[seed as usize % GAITS.len()],
            decks: index_vec![None; format.memories.len()],
            failures: 0,
            shares_evenly,
            allows_accents,
            largest_size: 0,
            path: match plan.spread {
                Spread::Network(network) => Some(PathOfPositions {
                    network,
                    sizes: Vec::new(),
                    places: Vec::new(),
                }),
                _ => None,
            },
        }
    }

    /// Whether the plainest choice is wanted, and has not failed here yet.
    pub(super) fn is_plain(&self) -> bool {
        !self.is_random && self.failures == 0
    }

    /// Whether an ordinary input is wanted, and has not failed here yet.
    fn is_ordinary(&self) -> bool {
        matches!(self.plan.spread, Spread::Ordinary(_)) && self.failures == 0
    }

    /// A number from 0 to `most`, each as likely as another.
    pub(super) fn up_to(&mut self, most: u64) -> u64 {
        self.rng.up_to(most)
    }

    /// One of `items`, each as likely as another.
    pub(super) fn choose<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        self.rng.choose(items)
    }

    /// A position among `count` things, unless there are none.
    pub(super) fn position(&mut self, count: usize) -> Option<usize> {
        self.rng.position(count)
    }

    /// Whether this is the one in so many `times`, which it never is among the plainest choices.
    pub(super) fn one_in(&mut self, times: u64) -> bool {
        self.is_random && self.rng.one_in(times)
    }

    /// Now and then a position among `count` things, in an input that repeats itself.
    pub(super) fn repeated(&mut self, count: usize) -> Option<usize> {
        let may_repeat = self.repeats && self.failures == 0 && count > 0;
        (may_repeat && self.rare.one_in(2)).then(|| self.rare.up_to(count as u64 - 1) as usize)
    }

    /// Now and then an earlier number, in an input that repeats them.
    pub(super) fn repeated_number(&mut self) -> Option<Number> {
        let position = self.repeated(self.earlier_numbers.len())?;
        Some(self.earlier_numbers[position].clone())
    }

    /// Now and then an earlier text, in an input that repeats them.
    pub(super) fn repeated_text(&mut self) -> Option<Rc<[u8]>> {
        let position = self.repeated(self.earlier_texts.len())?;
        Some(self.earlier_texts[position].clone())
    }

    pub(super) fn offer_number_to_repeat(&mut self, number: &Number) {
        if self.repeats && self.earlier_numbers.len() < MAX_EARLIER {
            self.earlier_numbers.push(number.clone());
        }
    }

    pub(super) fn offer_text_to_repeat(&mut self, text: &[u8]) {
        if self.repeats && self.earlier_texts.len() < MAX_EARLIER {
            self.earlier_texts.push(text.into());
        }
    }

    /// How many needless zeros a number gets, of the `most` that it may have. Usually `None`.
    pub(super) fn unusual_padding(&mut self, most: u64) -> Option<u64> {
        (self.is_random && most > 0 && self.rare.one_in(8)).then(|| self.rare.up_to(most))
    }

    /// How many there are to be of something, from `least` to `most`.
    pub(super) fn size(&mut self, least: u64, most: u64) -> u64 {
        let top = most.min(least.saturating_add(self.plan.reach)).max(least);
        let size = match self.plan.pick {
            Pick::Least if self.failures == 0 => least,
            Pick::Least => most.min(least + self.rng.up_to(self.failures)),
            Pick::Greatest if self.failures < 2 => top,
            Pick::Random if self.is_ordinary() => {
                top - self.rng.up_to(top - least - (top - least) / 3)
            }
            _ => match self.rng.up_to(7) {
                0 => top.min(least + self.rng.up_to(1)),
                1 | 2 => top,
                _ => {
                    let draws = [(); 2].map(|()| self.rng.up_to(top - least));
                    least + draws[0].max(draws[1])
                }
            },
        };
        self.largest_size = self.largest_size.max(size - least);
        size
    }

    /// Whether a number that bounds other values is picked as a size is.
    pub(super) fn treats_scale_as_size(&mut self) -> bool {
        self.plan.pick != Pick::Random || self.rng.one_in(2)
    }

    /// Whether one of the `needed` things goes here, when `later` places follow. They go to random
    /// places, not to the last ones.
    pub(super) fn feeds_here(&mut self, needed: u64, later: u64) -> bool {
        needed > later || (needed > 0 && self.is_random && self.up_to(later) < needed)
    }

    /// Whether a thing that is not needed may go here, when only so many are `spare`. Otherwise the
    /// first places would take them all.
    pub(super) fn may_feed(&mut self, spare: Option<u64>, later: u64) -> bool {
        match spare {
            Some(spare) if self.is_random && spare < later / 4 => self.up_to(later) < spare,
            _ => true,
        }
    }

    /// Whether a number that is in no list is to be at its greatest.
    pub(super) fn takes_bound(&self) -> bool {
        self.plan.takes_bounds && !self.plan.is_retry && self.failures == 0
    }

    /// Now and then, one of the `interesting` texts.
    pub(super) fn interesting_text<'a, T>(&mut self, interesting: &'a [T]) -> Option<&'a T> {
        let may_pick = self.is_random && !interesting.is_empty();
        (may_pick && self.rng.one_in(3)).then(|| self.rng.choose(interesting))
    }

    /// Now and then, one of the `interesting` sizes.
    pub(super) fn interesting_size<'a, T>(&mut self, interesting: &'a [T]) -> Option<&'a T> {
        let may_pick = self.plan.pick == Pick::Random && !self.is_ordinary();
        if interesting.is_empty() || !may_pick || !self.rng.one_in(3) {
            return None;
        }
        Some(self.rng.choose(interesting))
    }

    /// A value for `node` in its own distribution, when `later` more will follow in its list.
    #[inline(always)]
    pub(super) fn usual_value(&mut self, node: NodeId, span: &ValueSpan, later: u64) -> i64 {
        if let Some(path) = &mut self.path
            && let Some(position) = path.position(node, span, later)
        {
            return position;
        }
        self.distributions[node].pick(&mut self.rng, span, later)
    }

    /// The usual value for `node`, or after a failure one from a distribution that cannot get
    /// stuck.
    #[inline]
    pub(super) fn value(&mut self, node: NodeId, span: &ValueSpan, later: u64) -> i64 {
        if self.failures == 0 {
            return self.usual_value(node, span, later);
        }
        let is_mixed = self.failures.is_multiple_of(2) && self.failures < TRIES;
        let mut distribution = if is_mixed {
            Distribution::MIXED
        } else {
            Distribution::UNIFORM
        };
        distribution.pick(&mut self.rng, span, later)
    }

    /// A step from `from` towards `goal`, in a list that must be in order.
    pub(super) fn value_in_order(&mut self, node: NodeId, from: i64, goal: i64, later: u64) -> i64 {
        self.distributions[node].pick_in_order(&mut self.rng, from, goal, later)
    }

    /// A value from a span too wide for machine words.
    pub(super) fn big_value(
        &mut self,
        node: NodeId,
        low: &BigInt,
        high: &BigInt,
        interesting: &[BigInt],
    ) -> BigInt {
        self.distributions[node].pick_big(&mut self.rng, low, high, interesting)
    }

    /// The position of one of `count` alternatives.
    pub(super) fn alternative(&mut self, node: NodeId, count: usize, later: u64) -> usize {
        if !self.is_random || count == 0 {
            return 0;
        }
        if matches!(self.plan.spread, Spread::Walk(_)) && self.failures == 0 {
            return self.next_step(node, count);
        }
        self.value(node, &ValueSpan::positions(count), later) as usize
    }

    /// The position of one of `count` alternatives, by weights that change now and then.
    fn next_step(&mut self, node: NodeId, count: usize) -> usize {
        let known = self.weights.iter().position(|(own, _)| *own == node);
        let position = known.unwrap_or_else(|| {
            self.weights.push((node, Vec::new()));
            self.weights.len() - 1
        });
        let (rng, (_, weights)) = (&mut self.rng, &mut self.weights[position]);
        let (stretch, choices) = self.gait;
        if weights.len() != count || rng.one_in(stretch) {
            *weights = Vec::from_iter((0..count).map(|_| *rng.choose(choices)));
        }
        let mut left = rng.up_to(weights.iter().sum::<u64>() - 1);
        let is_drawn = |weight: &u64| left.checked_sub(*weight).map(|rest| left = rest).is_none();
        weights.iter().position(is_drawn).unwrap_or(0)
    }

    /// A position in the alphabet of the class at `node`.
    #[inline(always)]
    pub(super) fn character(&mut self, node: NodeId, alphabet: &ValueSpan, later: u64) -> usize {
        let position = if self.is_plain() {
            0
        } else if self.failures == 0 {
            self.usual_value(node, alphabet, later)
        } else {
            self.rng.between(alphabet.low, alphabet.high)
        };
        position as usize
    }

    /// A member of `span` that `is_new` accepts, of those not yet dealt for `memory`.
    pub(super) fn deal(
        &mut self,
        memory: MemoryId,
        span: &ValueSpan,
        is_new: impl Fn(i64) -> bool,
    ) -> Option<i64> {
        let ends = [span.low, span.high];
        let (deck, _) = match &mut self.decks[memory] {
            Some(known) if known.1 == ends => known,
            slot => slot.insert((Deck::new(span.size()), ends)),
        };
        while let Some(offset) = deck.deal(&mut self.rng) {
            let value = span.low.wrapping_add_unsigned(offset);
            if is_new(value) {
                return Some(value);
            }
        }
        None
    }

    /// Puts back every value that was dealt for `memory`.
    pub(super) fn reshuffle(&mut self, memory: MemoryId) {
        self.decks[memory] = None;
    }

    /// Once in so many `times`, gives each of `nodes` a new distribution.
    pub(super) fn vary_distributions(&mut self, nodes: NodeRange, times: u64) {
        if self.one_in(times) {
            for node in nodes {
                self.distributions[node] = Distribution::random(&mut self.rng, self.plan.spread);
            }
        }
    }

    /// The edges of a graph, unless no graph of this `kind` has that many.
    pub(super) fn edges(&mut self, kind: &GraphKind, count: u64) -> Option<Vec<[u64; 2]>> {
        if let Spread::Network(network) = self.plan.spread {
            return graph::network(&mut self.rng, kind, count, network);
        }
        // An assert such as `a < b` may be what failed the last try.
        let is_ascending = self.plan.is_retry && self.rng.one_in(2);
        let labels = if is_ascending {
            Labelling::Ascending
        } else if kind.shape.directed && self.rare.one_in(4) {
            Labelling::Unrooted
        } else {
            Labelling::Any
        };
        graph::edges(&mut self.rng, kind, count, labels)
    }

    /// The vertices of a polygon, unless none with that many was found.
    pub(super) fn vertices(
        &mut self,
        count: u64,
        shape: PolygonShape,
        spans: [&ValueSpan; 2],
    ) -> Option<Vec<[i64; 2]>> {
        polygon::vertices(&mut self.rng, count as usize, shape, spans)
    }

    /// Different positions below `size`, in random order.
    pub(super) fn positions(&mut self, size: u64) -> impl Iterator<Item = u64> {
        let mut deck = Deck::new(size);
        std::iter::from_fn(move || deck.deal(&mut self.rng))
    }
}

/// Makes pairs of positions into one long path, where no `graph` key says that they are edges.
pub(super) struct PathOfPositions {
    network: Network,
    /// The sizes so far. A value that goes up to one of them is taken for a position.
    pub sizes: Vec<i64>,
    /// The places of positions, in the order met, and whether each is in a list.
    places: Vec<(NodeId, bool)>,
}

impl PathOfPositions {
    /// The value of `node` if it holds a position, when `later` more will follow in its list.
    /// Places take turns at being where an edge starts and where it ends.
    fn position(&mut self, node: NodeId, span: &ValueSpan, later: u64) -> Option<i64> {
        let is_up_to = |&size: &i64| span.high == size || span.high == size - 1;
        if span.size() < 3 || !self.sizes.iter().any(is_up_to) {
            return None;
        }
        let known = self.places.iter().position(|&(own, _)| own == node);
        let turn = known.unwrap_or(self.places.len());
        if known.is_none() {
            self.places.push((node, later > 0));
        }
        let is_end = turn % 2 == 1;
        if !self.places[turn].1 {
            return Some(if is_end { span.high } else { span.low });
        }
        let step = (later % (span.size() - 1)) as i64;
        let start = match self.network {
            Network::BackwardPath => span.low + step,
            Network::Path | Network::Diamonds => span.high - 1 - step,
        };
        Some(start + i64::from(is_end))
    }
}
