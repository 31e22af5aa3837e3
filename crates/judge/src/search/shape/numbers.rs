//! Features of an input's numbers: each by itself, those of one rule, and those of two.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use engine::spec::format::NodeId;
use engine::testgen::mutate::smooth_divisors;
use primal_check::miller_rabin as is_prime;

use super::Shape;
use crate::search::feature::{Aspect, Feature, magnitude};

/// So few numbers are described together too, and not only one by one.
const MAX_JOINT_NUMBERS: usize = 6;
const MAX_RELATED_RULES: usize = 8;
/// The widths at which a number, or the product of two, outgrows a common type.
const WIDTHS: [u32; 9] = [4, 7, 8, 15, 16, 24, 31, 32, 53];

impl Shape<'_> {
    /// Its sign, whether it is tiny, and whether it is at a bound.
    fn class(&self, node: NodeId, value: f64) -> (i8, Ordering) {
        let rounded_away = value.abs().ceil().copysign(value);
        (rounded_away.clamp(-2.0, 2.0) as i8, self.bound(node, value))
    }

    pub(super) fn numbers(&mut self, node: NodeId, values: &[f64]) {
        let first = values[0];
        let last = values[values.len() - 1];
        let least = values.iter().copied().fold(first, f64::min);
        let greatest = values.iter().copied().fold(first, f64::max);
        for (place, value) in [first, last, least, greatest].into_iter().enumerate() {
            self.add((node, place, self.class(node, value)));
            if values.len() == 1 {
                break;
            }
        }
        for &value in values.iter().take(MAX_JOINT_NUMBERS) {
            self.number(node, value);
        }

        if values.len() == 1 {
            return;
        }

        let count = |wanted: f64| values.iter().filter(|&&value| value == wanted).count();
        for (name, extreme) in [("least", least), ("greatest", greatest)] {
            self.add((
                node,
                name,
                first == extreme,
                last == extreme,
                count(extreme).min(3),
            ));
        }
        let steps: BTreeSet<_> = values
            .windows(2)
            .map(|pair| pair[0].total_cmp(&pair[1]))
            .collect();
        let is_mirrored = values.iter().eq(values.iter().rev());
        self.add((node, "steps", steps, is_mirrored, values.len().min(4)));
        let total: f64 = values.iter().sum();
        self.add((
            node,
            "total",
            total.total_cmp(&0.0),
            width(total),
            count(0.0) > 0,
        ));
    }

    fn number(&mut self, node: NodeId, value: f64) {
        let is_square = value > 1.0 && value.sqrt().fract() == 0.0;
        let remainder = (value % 2.0 * 2.0) as i8;
        self.add((node, "width", value < 0.0, width(value)));
        self.add((node, "digits", remainder, value % 10.0 == 0.0, is_square));
        let constants = self.landmarks.constants.iter().enumerate();
        for (position, constant) in
            constants.filter(|(_, constant)| (value - *constant).abs() <= 1.0)
        {
            let key = (node, "constant", position, value.total_cmp(constant));
            self.features.push(Feature::new(Aspect::Shape, key));
        }
    }

    pub(super) fn factors(&mut self, node: NodeId, value: f64) {
        const EXACT: f64 = (1u64 << f64::MANTISSA_DIGITS) as f64;
        if !(2.0..EXACT).contains(&value) || value.fract() != 0.0 {
            return;
        }
        let whole = value as u64;
        let root = whole.isqrt();
        let divisors = smooth_divisors(whole);
        let sorts = [
            ("prime", is_prime(whole)),
            ("prime squared", root * root == whole && is_prime(root)),
            ("large factors", divisors == 1 && !is_prime(whole)),
            ("power of two", whole.is_power_of_two()),
        ];
        for (sort, _) in sorts.into_iter().filter(|&(_, is_so)| is_so) {
            self.add((node, sort));
            self.features.push(Feature::record((node, sort), value));
        }
        self.features
            .push(Feature::record((node, "divisors"), divisors as f64));
    }

    pub(super) fn relations(&mut self, numbers: &BTreeMap<NodeId, Vec<f64>>) {
        let rules: Vec<_> = numbers.iter().take(MAX_RELATED_RULES).collect();
        for (position, &(&one, ones)) in rules.iter().enumerate() {
            for &(&other, others) in &rules[..position] {
                let (left, right) = (ones[ones.len() - 1], others[others.len() - 1]);
                let gap = (left - right).clamp(-2.0, 2.0) as i8;
                let divides = left % right == 0.0 || right % left == 0.0;
                self.add((one, other, "gap", gap, divides, left == -right));
                self.add((one, other, self.class(one, left), self.class(other, right)));
            }
        }

        let all: Vec<f64> = numbers.values().flatten().copied().collect();
        if all.len() <= MAX_JOINT_NUMBERS {
            let rank = |value: &f64| all.iter().filter(|other| *other < value).count();
            let signs: Vec<_> = all.iter().map(|value| value.total_cmp(&0.0)).collect();
            self.add(("signs", signs));
            if all.len() <= 4 {
                self.add(("order", all.iter().map(rank).collect::<Vec<_>>()));
            }
        }
    }
}

fn width(value: f64) -> usize {
    let bits = magnitude(value.abs() as u64);
    WIDTHS.iter().filter(|&&width| bits > width).count()
}
