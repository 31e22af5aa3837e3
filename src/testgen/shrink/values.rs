//! Making the values of an input plain: numbers near zero, texts of the first letter, first alternatives.

use std::collections::BTreeSet;

use super::Shrinker;
use crate::spec::format::{Kind, NodeId};
use crate::support::number::Number;
use crate::testgen::generate::{Edit, Role};

/// A bulk round splits the values of a place into up to this many groups.
const MAX_GROUPS: usize = 16;
/// Enough to settle any machine word.
const MAX_HALVINGS: usize = 64;
const PLAIN_CHARACTERS: [char; 4] = ['.', '0', 'a', 'A'];

impl Shrinker<'_> {
    fn try_values(&mut self, positions: &[usize], text: &str) -> bool {
        self.try_edit(&Edit {
            values: positions
                .iter()
                .map(|&position| (position, text.into()))
                .collect(),
            ..Edit::default()
        })
    }

    /// What a repair turns into the plainest value of `node`, unless that is a size.
    fn plainest(&self, node: NodeId) -> Option<&'static str> {
        match self.format.nodes[node].kind {
            Kind::Number(_) if self.generator.analysis.role(node) != Role::Size => Some("0"),
            Kind::Text(_) => Some(""),
            _ => None,
        }
    }

    fn positions_of(&self, node: NodeId) -> Vec<usize> {
        (0..self.tree.len())
            .filter(|&position| self.tree[position].node == node)
            .collect()
    }

    pub(super) fn simplify_in_bulk(&mut self) {
        for node in self
            .tree
            .iter()
            .map(|found| found.node)
            .collect::<BTreeSet<_>>()
        {
            let Some(plainest) = self.plainest(node) else {
                continue;
            };
            for groups in (0..=MAX_GROUPS.ilog2()).map(|power| 1 << power) {
                let positions = self.positions_of(node);
                for group in positions.chunks(positions.len().div_ceil(groups).max(1)) {
                    self.try_values(group, plainest);
                }
            }
        }
    }

    pub(super) fn simplify_one_by_one(&mut self) {
        self.at_each_position(|this, position| {
            let node = this.tree[position].node;
            if let Kind::Choice(alternatives) = &this.format.nodes[node].kind {
                alternatives.iter().any(|&alternative| {
                    this.try_edit(&Edit {
                        branch: Some((position, alternative)),
                        ..Edit::default()
                    })
                });
            }
            let Some(plainest) = this
                .plainest(node)
                .filter(|plainest| this.text(position) != plainest.as_bytes())
            else {
                return;
            };
            // Values that fail by being equal can only change together.
            let is_twin = |other: &usize| {
                this.plainest(this.tree[*other].node) == Some(plainest)
                    && this.text(*other) == this.text(position)
            };
            let twins: Vec<usize> = (0..this.tree.len()).filter(is_twin).collect();
            let groups = if twins.len() > 1 && twins[0] == position {
                vec![twins, vec![position]]
            } else {
                vec![vec![position]]
            };
            for group in groups {
                if position < this.tree.len()
                    && this.tree[position].node == node
                    && !this.try_values(&group, plainest)
                {
                    let text = String::from_utf8_lossy(this.text(position)).into_owned();
                    match Number::parse(&text).filter(|_| !plainest.is_empty()) {
                        Some(number) => this.lower(&group, number),
                        None => this.flatten(&group, text.chars().collect()),
                    }
                }
            }
        });
    }

    /// Brings a number towards zero: first its sign, then its places, then by halving the gap.
    fn lower(&mut self, group: &[usize], mut number: Number) {
        let mut try_number = |candidate: Number, number: &mut Number| {
            let is_better = candidate != *number && self.try_values(group, &candidate.to_string());
            if is_better {
                *number = candidate;
            }
            is_better
        };
        try_number(number.abs(), &mut number);
        let sign = Number::int(if number.is_negative() { -1 } else { 1 });
        for places in 0..number.places().unwrap_or(0).min(20) {
            if try_number(number.floor(places), &mut number)
                || try_number(number.ceil(places), &mut number)
            {
                break;
            }
        }
        let scale = number.places().unwrap_or(0);
        let (mut passes, step, half) =
            (Number::ZERO, Number::scaled(1, scale), Number::scaled(5, 1));
        // Most bugs that need a nonzero value are content with 1.
        for small in [1, 2, 10].map(Number::int) {
            if small < number.abs() && try_number(&small * &sign, &mut number) {
                break;
            }
        }
        // A number of many digits loses half of them at a time.
        while number.abs().floor_units(0).bits() > MAX_HALVINGS as u64 {
            let shorter = Number::scaled(
                number.floor_units(0) >> (number.floor_units(0).bits() / 2),
                0,
            );
            if !try_number(shorter, &mut number) {
                break;
            }
        }
        for _ in 0..MAX_HALVINGS {
            if &number.abs() - &passes <= step {
                break;
            }
            let middle = (&(&passes + &number.abs()) * &half).floor(scale);
            if !try_number(&middle * &sign, &mut number) {
                passes = middle;
            }
        }
    }

    /// Turns ever shorter stretches of a text into a plain character.
    fn flatten(&mut self, group: &[usize], mut characters: Vec<char>) {
        let mut length = characters.len().next_power_of_two();
        while length > 0 && !self.oracle.is_over() {
            for start in (0..characters.len()).step_by(length) {
                for plain in PLAIN_CHARACTERS {
                    let mut candidate = characters.clone();
                    candidate
                        .iter_mut()
                        .skip(start)
                        .take(length)
                        .for_each(|character| *character = plain);
                    if candidate == characters || self.oracle.is_over() {
                        break;
                    }
                    if self.try_values(group, &String::from_iter(&candidate)) {
                        characters = candidate;
                        break;
                    }
                }
            }
            length /= 2;
        }
    }
}
