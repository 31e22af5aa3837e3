//! Making values plain: numbers near zero, texts of the first letter, and first alternatives.

use std::collections::BTreeSet;

use support::number::Number;

use super::Shrinker;
use crate::input::tree::{Edits, MatchId, Part};
use crate::spec::format::{Kind, NodeId};
use crate::testgen::generate::Role;

/// Into how many groups a bulk round splits the values of a place, in turn.
const GROUP_COUNTS: [usize; 5] = [1, 2, 4, 8, 16];
/// Enough to settle any machine word.
const MAX_HALVINGS: u64 = 64;
const PLAIN_CHARACTERS: [char; 4] = ['.', '0', 'a', 'A'];

impl Shrinker<'_> {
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
            Kind::Number(_) if self.generator.analysis.role(node) != Role::Size => Some("0"),
            Kind::Text(_) => Some(""),
            _ => None,
        }
    }

    pub(super) fn simplify_in_bulk(&mut self) {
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

    pub(super) fn simplify_one_by_one(&mut self) {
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
        let twins: Vec<MatchId> = self
            .tree
            .parts()
            .filter(is_twin)
            .map(|twin| twin.id)
            .collect();
        if twins.len() > 1 && twins[0] == id {
            self.simplify_group(&twins, node, plainest);
        }
        self.simplify_group(&[id], node, plainest);
    }

    /// Simplifies equal values together, if the first is still a match of `node`.
    fn simplify_group(&mut self, group: &[MatchId], node: NodeId, plainest: &str) {
        let is_still_there = self
            .tree
            .get(group[0])
            .is_some_and(|first| first.node() == node);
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

    /// First its sign, then its places, then its size.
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

    /// A number of many digits loses half of them at a time.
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
