//! Making a failing input small, so that a student can see what is wrong with it.
//!
//! # What simpler means
//!
//! One input is simpler than another if it has fewer words; then if it has fewer bytes; then if its
//! bytes are plainer, digits before small letters before capitals. Words come first because they
//! are what a reader has to follow: `1 1000000` is easier than `3 1 1 1`. The order has no endless
//! chain of ever simpler inputs, so shrinking ends, whatever the passes propose.
//!
//! # What a pass does
//!
//! A pass edits the tree of the simplest failing input so far, and hands the edit to `try_edits`.
//! The generator repairs the rest, so counts, serial numbers and bounds stay true, and a pass needs
//! to know nothing of the keys. To ask for `0` is to ask for the allowed value that is nearest to 0.
//!
//! The candidate is kept if it is simpler, untried, valid and still fails. Only that last test runs
//! a program, so a bad guess costs little, and no pass can make the result invalid or worse.
//!
//! # The order of the passes
//!
//! The [`Oracle`] may call a halt at any time, so the passes that take out most for each run come
//! first. They go in five rounds, and after a round that gained anything the first begins again:
//!
//! 1. Take levels out of recursions, cut each list and text at a few places, and make whole groups
//!    of values plain. This brings a huge input down to a small one.
//! 2. Cut at every place. What is left has no stretch that can simply go.
//! 3. Look for fewer words where no cut leads to them: by making the remaining values extreme, as
//!    an overflow needs, and among fresh small inputs, which may fail for a shorter reason.
//! 4. Make each value plain, one by one. This takes many runs for each value, so it waits until
//!    there are few.
//! 5. Cut one item and lower one number together, since a buffer that is smaller by one needs one
//!    item fewer to be full.
//!
//! A cut must keep what made the input fail, such as which node an edge points at. `removal` has
//! the edits that do.
//!
//! # What a new pass must promise
//!
//! - It proposes the same candidates in the same order each time, so that a verdict can be repeated.
//! - It stops soon once the oracle [is over](Oracle::is_over).
//! - It holds no [`Part`] across a try, since a kept candidate replaces the tree. A [`MatchId`] may
//!   then stand for another match or for none, so the pass looks again at what it finds there.

mod removal;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use removal::{Remover, integer};
use support::digest::digest;
use support::number::Number;

use super::generate::{Fidelity, Generator, Plan, Rng, Size};
use super::is_number;
use crate::input::tree::{Draft, Edits, MatchId, Part, Tree};
use crate::spec::format::{Kind, NodeId};

/// How many places of a long list a quick round tries to cut at, for each length of cut.
const QUICK_CUTS: usize = 8;
/// How many fresh inputs are drawn in the search for a shorter one, and how many of them are run.
const FRESH_DRAWS: u64 = 1500;
const FRESH_RUNS: u64 = 120;
/// How many of the sizes before a cut may be the one that counted it.
const NEAREST_SIZES: usize = 3;
/// The most words of an input in which cuts are paired with other edits. A larger one has too many ways.
const MAX_PAIRED_WORDS: usize = 60;

/// The values that a repair brings to a number's bounds.
const EXTREMES: [&str; 2] = ["1000000000000000000", "-1000000000000000000"];
/// Into how many groups a bulk round splits the values of a place, in turn.
const GROUP_COUNTS: [usize; 5] = [1, 2, 4, 8, 16];

/// How often a number is bisected, which is enough to settle any machine word.
const MAX_HALVINGS: u64 = 64;

const PLAIN_CHARACTERS: [char; 4] = ['.', '0', 'a', 'A'];

/// Says which inputs fail.
pub trait Oracle {
    fn fails(&mut self, input: &[u8]) -> bool;
    /// Whether the shrinker is to stop, and make do with what it has.
    fn is_over(&self) -> bool;
}

/// The simplest input that was found to fail as the valid `input` does.
pub fn shrink(generator: &Generator<'_>, input: Vec<u8>, oracle: &mut dyn Oracle) -> Vec<u8> {
    if !generator.may_edit() {
        return input;
    }
    let Some(tree) = generator.tree(&input) else {
        return input;
    };
    drop(input);
    let mut shrinker = Shrinker {
        generator,
        remover: Remover {
            analysis: &generator.analysis,
        },
        oracle,
        tree,
        tried: HashSet::new(),
        runs: 0,
        improvements: 0,
        searched_at: None,
    };
    let rounds: [fn(&mut Shrinker<'_>); 5] = [
        |shrinker| {
            shrinker.hoist_everywhere();
            shrinker.cut_everywhere(QUICK_CUTS);
            shrinker.simplify_in_bulk();
        },
        |shrinker| shrinker.cut_everywhere(usize::MAX),
        |shrinker| shrinker.look_for_fewer_words(),
        |shrinker| shrinker.simplify_one_by_one(),
        |shrinker| shrinker.cut_and_lower(),
    ];
    let mut next = 0;
    while next < rounds.len() && !shrinker.oracle.is_over() {
        let before = shrinker.improvements;
        rounds[next](&mut shrinker);
        let has_gained = shrinker.improvements > before;
        next = if has_gained { 0 } else { next + 1 };
    }
    shrinker.tree.into_bytes()
}

fn words(input: &[u8]) -> usize {
    input
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .count()
}

/// Whether `a` has fewer words than `b`, or else fewer bytes, or else plainer ones.
fn is_simpler(a: &[u8], b: &[u8]) -> bool {
    let size = |input: &[u8]| (words(input), input.len());
    let plainness = |&byte: &u8| match byte {
        b'.' | b'0'..=b'9' => (0, byte),
        b'a'..=b'z' => (1, byte),
        b'A'..=b'Z' => (2, byte),
        _ => (3, byte),
    };
    let by_bytes = || a.iter().map(plainness).cmp(b.iter().map(plainness));
    size(a).cmp(&size(b)).then_with(by_bytes).is_lt()
}

struct Shrinker<'a> {
    generator: &'a Generator<'a>,
    remover: Remover<'a>,
    oracle: &'a mut dyn Oracle,
    /// The simplest failing input so far.
    tree: Tree,
    /// The hash of each candidate that has been tried.
    tried: HashSet<u64>,
    runs: u64,
    improvements: u64,
    /// How many words the input had at the last search for a shorter one.
    searched_at: Option<usize>,
}

impl Shrinker<'_> {
    /// Calls `visit` with each match of the tree, which may change on the way.
    fn at_each_match(&mut self, mut visit: impl FnMut(&mut Self, MatchId)) {
        let mut id = MatchId::new(0);
        while self.tree.get(id).is_some() && !self.oracle.is_over() {
            visit(self, id);
            id += 1;
        }
    }

    fn try_edits(&mut self, edits: Edits<'_>) -> bool {
        if self.oracle.is_over() {
            return false;
        }
        let draft = Draft::new(&self.tree, edits);
        let repaired = self.generator.repair(&draft, Fidelity::Loose);
        repaired.is_ok_and(|candidate| self.try_input(&candidate))
    }

    fn try_input(&mut self, candidate: &[u8]) -> bool {
        if !is_simpler(candidate, self.tree.bytes()) || !self.tried.insert(digest(candidate)) {
            return false;
        }
        if !matches!(self.generator.is_valid(candidate), Ok(true)) {
            return false;
        }
        self.runs += 1;
        if !self.oracle.fails(candidate) {
            return false;
        }
        let Some(tree) = self.generator.tree(candidate) else {
            return false;
        };
        self.tree = tree;
        self.improvements += 1;
        true
    }

    /// Takes levels out of each recursion: `(1+(2*3))` becomes `(2*3)`.
    ///
    /// These cuts are made in the text, since the repair of a draft cannot tell what a nest's size
    /// should become. A number before the nest is then lowered by what was taken out.
    fn hoist_everywhere(&mut self) {
        if self.generator.format.recursions().next().is_none() {
            return;
        }
        self.at_each_match(|this, id| while this.hoist(id) {});
    }

    fn hoist(&mut self, id: MatchId) -> bool {
        let nests = |part: &Part<'_>| self.generator.analysis.has_recursion(part.node());
        let Some(part) = self.tree.get(id).filter(nests) else {
            return false;
        };
        let cuts = match part.kind() {
            Kind::Rule(_) | Kind::Choice(_) => around_inner_matches(part),
            Kind::List(_) => at_ends_of_list(part),
            _ => Vec::new(),
        };
        cuts.iter().any(|cut| {
            let candidates = self.with_recounts(id, cut);
            !self.oracle.is_over() && candidates.iter().any(|candidate| self.try_input(candidate))
        })
    }

    /// The input without `cut`: as it is, and with each earlier size lowered by each thing cut.
    fn with_recounts(&self, id: MatchId, cut: &Stretches) -> Vec<Vec<u8>> {
        let analysis = &self.generator.analysis;
        let part = self.tree.part(id);
        let mut input = self.tree.bytes().to_vec();
        for stretch in cut.iter().rev() {
            input.drain(stretch.clone());
        }
        let is_cut = |inner: &Part<'_>| {
            cut.iter().any(|stretch| {
                stretch.contains(&inner.span().start) && inner.span().end <= stretch.end
            })
        };
        let mut losses = vec![self.tree.bytes().len() - input.len()];
        losses.extend(analysis.format.totals.indices().map(|total| {
            let is_counted = |inner: &Part<'_>| analysis.is_feeder(inner.node(), total);
            part.subtree().filter(is_counted).filter(is_cut).count()
        }));
        losses.push(part.items().filter(is_cut).count());

        let is_size = |earlier: &Part<'_>| analysis.is_size(earlier.node());
        let mut candidates = vec![input.clone()];
        for size in part.earlier().filter(is_size).take(NEAREST_SIZES) {
            for &loss in losses.iter().filter(|&&loss| loss > 0) {
                let lowered = integer(size)
                    .unwrap_or(0)
                    .saturating_sub_unsigned(loss as u64);
                let mut recounted = input.clone();
                recounted.splice(size.span(), lowered.to_string().bytes());
                candidates.push(recounted);
            }
        }
        candidates
    }

    fn extent(&self, id: MatchId) -> Option<usize> {
        self.remover.extent(self.tree.get(id)?)
    }

    fn cuts(&self, id: MatchId, stretch: &Range<usize>) -> Vec<Edits<'static>> {
        self.remover.cuts(self.tree.part(id), stretch)
    }

    /// Tries ever shorter cuts at each match, at up to `places` places for each length.
    fn cut_everywhere(&mut self, places: usize) {
        self.at_each_match(|this, id| {
            let mut length = this.extent(id).unwrap_or(0).next_power_of_two();
            while length > 0 && !this.oracle.is_over() {
                this.cut_along(id, length, places);
                length /= 2;
            }
        });
    }

    /// Tries cuts of `length`. The end comes first, since cutting there moves nothing.
    fn cut_along(&mut self, id: MatchId, length: usize, places: usize) {
        let mut misses = 0;
        while let Some(extent) = self.extent(id) {
            let kept_at_end = misses * length;
            // A size may be far larger than anything that it counts.
            let most_misses = places.min(self.tree.parts().len() + 4);
            if kept_at_end >= extent || misses >= most_misses || self.oracle.is_over() {
                return;
            }
            let end = extent - kept_at_end;
            let cuts = self.cuts(id, &(end.saturating_sub(length)..end));
            if !cuts.into_iter().any(|edits| self.try_edits(edits)) {
                misses += 1;
            }
        }
    }

    fn look_for_fewer_words(&mut self) {
        // Plainer values give these searches no new lead.
        let length = words(self.tree.bytes());
        if self.searched_at.replace(length) != Some(length) {
            self.cut_and_stretch();
            self.look_afresh();
        }
    }

    /// Tries cuts with the numbers at their bounds. Fewer values may fail only if they are larger,
    /// as in an overflow.
    fn cut_and_stretch(&mut self) {
        let numbers = self.tree.parts().filter(is_number);
        let mut nodes: BTreeSet<NodeId> = numbers.map(|number| number.node()).collect();
        nodes.retain(|&node| !self.counts_numbers(node));
        self.at_each_match(|this, id| {
            let is_text = matches!(this.tree.part(id).kind(), Kind::Text(_));
            if let Some(extent @ 1..) = this.extent(id)
                && !is_text
                && words(this.tree.bytes()) <= MAX_PAIRED_WORDS
            {
                this.cut_and_stretch_at(id, extent, &nodes);
            }
        });
    }

    fn cut_and_stretch_at(&mut self, id: MatchId, extent: usize, nodes: &BTreeSet<NodeId>) {
        let stretches = [extent / 2..extent, extent - 1..extent, 0..1];
        let cuts: Vec<_> = stretches
            .iter()
            .flat_map(|stretch| self.cuts(id, stretch))
            .collect();
        for cut in &cuts {
            for &node in nodes {
                for extreme in EXTREMES {
                    let mut edits = cut.clone();
                    for number in self.tree.parts_of(node).filter(|number| number.id != id) {
                        edits.set_text(number.id, extreme);
                    }
                    if self.try_edits(edits) {
                        return;
                    }
                }
            }
        }
    }

    /// Tries each cut of one item together with a number made less by one, where that number stands
    /// alone and is small enough to be a count of items.
    fn cut_and_lower(&mut self) {
        let length = words(self.tree.bytes());
        if length > MAX_PAIRED_WORDS {
            return;
        }
        let lowered = |number: Part<'_>| {
            let is_alone = self.tree.parts_of(number.node()).count() == 1;
            let value = integer(number).filter(|own| (2..=length as i64).contains(own))?;
            (is_alone && self.plainest(number.node()).is_some()).then_some((number.id, value - 1))
        };
        let numbers = Vec::from_iter(self.tree.parts().filter(is_number).filter_map(lowered));
        if numbers.is_empty() {
            return;
        }
        let mut cuts = Vec::new();
        for part in self.tree.parts() {
            let extent = self.extent(part.id).unwrap_or(0).min(length);
            cuts.extend((0..extent).flat_map(|at| self.cuts(part.id, &(at..at + 1))));
        }
        for (number, value) in numbers {
            for mut edits in cuts.iter().cloned() {
                edits.set_text(number, value.to_string());
                if self.try_edits(edits) {
                    return;
                }
            }
        }
    }

    /// Whether the number at `node` is a size whose growth would add words.
    fn counts_numbers(&self, node: NodeId) -> bool {
        let format = self.generator.format;
        let governed = self.generator.analysis.governed(node);
        let mut inside = governed.iter().flat_map(|&list| format.subtree(list));
        inside.any(|inner| matches!(format.nodes[inner].kind, Kind::Number(_)))
    }

    /// Tries fresh small inputs. No edit leads from one cause of failure to a shorter one, but a
    /// new input may have it.
    fn look_afresh(&mut self) {
        let most_runs = self.runs + FRESH_RUNS;
        let length = words(self.tree.bytes());
        // A validator makes every draw cost a run.
        let draws = if self.generator.programs.are_run() {
            FRESH_RUNS / 4
        } else {
            FRESH_DRAWS
        };
        for draw in 0..draws {
            if self.runs >= most_runs || self.oracle.is_over() {
                return;
            }
            let plan = match draw % 4 {
                0 => Size::Min.into(),
                reach => Plan::within(reach),
            };
            let Ok(fresh) = self.generator.generate(Rng::new(0, draw), plan) else {
                return;
            };
            if words(&fresh.input) < length && self.try_input(&fresh.input) {
                return;
            }
        }
    }

    /// Tries `text` for every value of `group`.
    fn try_text(&mut self, group: &[MatchId], text: &str) -> bool {
        let mut edits = Edits::default();
        for &value in group {
            edits.set_text(value, text);
        }
        self.try_edits(edits)
    }

    /// What a repair turns into the plainest value of `node`, unless that is a size.
    fn plainest(&self, node: NodeId) -> Option<&'static str> {
        match self.generator.format.nodes[node].kind {
            Kind::Number(_) if !self.generator.analysis.is_size(node) => Some("0"),
            Kind::Text(_) => Some(""),
            _ => None,
        }
    }

    fn simplify_in_bulk(&mut self) {
        let nodes: BTreeSet<NodeId> = self.tree.parts().map(Part::node).collect();
        for node in nodes {
            let Some(plainest) = self.plainest(node) else {
                continue;
            };
            for groups in GROUP_COUNTS {
                let values: Vec<MatchId> = self.tree.parts_of(node).map(|part| part.id).collect();
                for group in values.chunks(values.len().div_ceil(groups).max(1)) {
                    self.try_text(group, plainest);
                }
            }
        }
    }

    fn simplify_one_by_one(&mut self) {
        self.at_each_match(|this, id| {
            let node = this.tree.part(id).node();
            match &this.generator.format.nodes[node].kind {
                Kind::Choice(alternatives) => this.simplify_choice(id, alternatives),
                _ => this.simplify_value(id, node),
            }
        });
    }

    fn simplify_choice(&mut self, choice: MatchId, alternatives: &[NodeId]) {
        for &alternative in alternatives {
            let mut edits = Edits::default();
            edits.choose(choice, alternative);
            if self.try_edits(edits) {
                return;
            }
        }
    }

    fn simplify_value(&mut self, id: MatchId, node: NodeId) {
        let Some(plainest) = self.plainest(node) else {
            return;
        };
        let text = self.tree.part(id).bytes();
        if text == plainest.as_bytes() {
            return;
        }
        // Values that fail by being equal can only change together.
        let is_twin = |other: &Part<'_>| {
            self.plainest(other.node()) == Some(plainest) && other.bytes() == text
        };
        let twins = self.tree.parts().filter(is_twin);
        let twins: Vec<MatchId> = twins.map(|twin| twin.id).collect();
        if twins.len() > 1 && twins[0] == id {
            self.simplify_group(&twins, node, plainest);
        }
        self.simplify_group(&[id], node, plainest);
    }

    /// Simplifies equal values together, if the first is still a match of `node`.
    fn simplify_group(&mut self, group: &[MatchId], node: NodeId, plainest: &str) {
        let is_still_there = self.tree.get(group[0]).map(Part::node) == Some(node);
        if !is_still_there || self.try_text(group, plainest) {
            return;
        }
        let first = self.tree.part(group[0]);
        let text = String::from_utf8_lossy(first.bytes()).into_owned();
        match (first.kind(), Number::parse(&text)) {
            (Kind::Number(_), Some(number)) => Lowering {
                shrinker: self,
                group,
                number,
            }
            .run(),
            _ => self.flatten(group, text.chars().collect()),
        }
    }

    /// Turns ever shorter stretches of a text into a plain character.
    fn flatten(&mut self, group: &[MatchId], mut characters: Vec<char>) {
        let mut length = characters.len().next_power_of_two();
        while length > 0 && !self.oracle.is_over() {
            for start in (0..characters.len()).step_by(length) {
                let stretch = start..characters.len().min(start + length);
                for plain in PLAIN_CHARACTERS {
                    let mut candidate = characters.clone();
                    candidate[stretch.clone()].fill(plain);
                    if candidate == characters || self.oracle.is_over() {
                        break;
                    }
                    if self.try_text(group, &String::from_iter(&candidate)) {
                        characters = candidate;
                        break;
                    }
                }
            }
            length /= 2;
        }
    }
}

/// The stretches of the input that go, in order.
type Stretches = Vec<Range<usize>>;

/// The cuts that each keep only one match of the same place inside `outer`: the first few, and ever
/// later ones.
fn around_inner_matches(outer: Part<'_>) -> Vec<Stretches> {
    let inner = outer
        .subtree()
        .skip(1)
        .filter(|inner| inner.node() == outer.node());
    let inner: Vec<Part<'_>> = inner.collect();
    let is_tried = |position: &usize| {
        *position < 4 || position.is_power_of_two() || position + 1 == inner.len()
    };
    let cut = |position: usize| {
        let [whole, kept] = [outer.span(), inner[position].span()];
        vec![whole.start..kept.start, kept.end..whole.end]
    };
    (0..inner.len()).rev().filter(is_tried).map(cut).collect()
}

/// The cuts that each take out a run of items at one end, with what stands between them.
fn at_ends_of_list(list: Part<'_>) -> Vec<Stretches> {
    let items: Vec<Range<usize>> = list.items().map(Part::span).collect();
    let count = items.len();
    let mut stretches = vec![list.span()];
    let lengths = std::iter::successors(Some(count / 2), |length| Some(length / 2));
    for length in lengths.take_while(|&length| length > 0) {
        stretches.push(items[count - length - 1].end..items[count - 1].end);
        stretches.push(items[0].start..items[length].start);
    }
    stretches
        .into_iter()
        .filter(|stretch| !stretch.is_empty())
        .map(|stretch| Vec::from([stretch]))
        .collect()
}

/// Brings equal numbers towards zero.
struct Lowering<'l, 's> {
    shrinker: &'l mut Shrinker<'s>,
    group: &'l [MatchId],
    /// The simplest value that is known to fail.
    number: Number,
}

impl Lowering<'_, '_> {
    fn attempt(&mut self, candidate: Number) -> bool {
        let fails =
            candidate != self.number && self.shrinker.try_text(self.group, &candidate.to_string());
        if fails {
            self.number = candidate;
        }
        fails
    }

    /// Simplifies first the number's sign, then its places, then its size.
    fn run(&mut self) {
        self.attempt(self.number.abs());
        let sign = Number::int(if self.number.is_negative() { -1 } else { 1 });
        for places in 0..self.number.places().unwrap_or(0).min(20) {
            if self.attempt(self.number.floor(places)) || self.attempt(self.number.ceil(places)) {
                break;
            }
        }
        let scale = self.number.places().unwrap_or(0);
        // Most bugs that need a nonzero value are content with 1.
        for small in [1, 2, 10].map(Number::int) {
            if small < self.number.abs() && self.attempt(&small * &sign) {
                break;
            }
        }
        self.halve_digits();
        self.bisect(&sign, scale);
    }

    /// Has a number of many digits lose half of them at a time.
    fn halve_digits(&mut self) {
        while self.number.abs().floor_units(0).bits() > MAX_HALVINGS {
            let whole = self.number.floor_units(0);
            if !self.attempt(Number::scaled(&whole >> (whole.bits() / 2), 0)) {
                return;
            }
        }
    }

    fn bisect(&mut self, sign: &Number, scale: u32) {
        let step = Number::scaled(1, scale);
        let half = Number::scaled(5, 1);
        let mut passes = Number::ZERO;
        for _ in 0..MAX_HALVINGS {
            let fails = self.number.abs();
            if &fails - &passes <= step {
                return;
            }
            let middle = (&(&passes + &fails) * &half).floor(scale);
            if !self.attempt(&middle * sign) {
                passes = middle;
            }
        }
    }
}
