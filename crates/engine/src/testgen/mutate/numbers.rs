//! Edits of numbers. Each may ask for a value out of range, which the repair turns into the bound.

use support::number::Number;

use super::special::special_up_to;
use super::{Editor, number, spelled};
use crate::input::tree::Part;
use crate::spec::format::Kind;

/// Where the common types of integer end, and the square roots of the first two.
const WIDTHS: [i64; 8] = [128, 256, 32_768, 46_341, 65_536, 1 << 24, 1 << 31, 1 << 32];
/// Beyond any range that fits a machine word.
const HUGE: i64 = i64::MAX;

#[derive(Clone)]
struct Place<'t> {
    part: Part<'t>,
    value: Number,
}

impl<'t> Editor<'_, 't> {
    pub(super) fn edit_number(&mut self, part: Part<'t>) -> Option<()> {
        let place = place(part)?;
        match self.rng.up_to(11) {
            0 => return self.edit_all_numbers(&place),
            1 => return self.move_together(&place),
            2 => return self.edit_digits(part),
            _ => {}
        }
        let mut value = self.new_value(&place)?;
        if self.rng.one_in(4) {
            value = &value + &self.step(part, 1);
        }
        self.set(part, &value);
        // Many faults need two rare things at once.
        if self.rng.one_in(4) {
            let other = self.any_number()?;
            let value = if self.rng.one_in(2) {
                value
            } else {
                self.new_value(&other)?
            };
            self.set(other.part, &value);
        }
        Some(())
    }

    fn new_value(&mut self, place: &Place<'t>) -> Option<Number> {
        let old = &place.value;
        let other = self.any_number()?.value;
        Some(match self.rng.up_to(17) {
            0 | 1 => old + &self.step(place.part, 1),
            2 => old + &self.step(place.part, 12),
            3 => {
                let reach = 1 << self.rng.up_to(30);
                old + &self.step(place.part, reach)
            }
            4 | 5 => self.constant()?,
            6 => {
                let unit = self.constant()?;
                &old.floor_divide(&unit)? * &unit
            }
            7 | 8 => other,
            9 | 10 => {
                let second = self.any_number()?.value;
                self.combined(&other, &second)?
            }
            11 => {
                let factor = Number::int(self.rng.between(-1, 10));
                self.combined(old, &factor)?
            }
            12 => self.total_near(place.part),
            13 => Number::int(self.rng.between(-2, 4)),
            14 => Number::int(*self.rng.choose(&[HUGE, -HUGE])),
            15 => self.landmark(),
            _ => {
                let limit = old.abs().to_i64()?.unsigned_abs();
                Number::scaled(special_up_to(limit, self.rng)?, 0)
            }
        })
    }

    fn combined(&mut self, left: &Number, right: &Number) -> Option<Number> {
        Some(match self.rng.up_to(4) {
            0 => left + right,
            1 => left - right,
            2 => left * right,
            3 => left.floor_divide(right)?,
            _ => (left + right).divide(&Number::int(2))?,
        })
    }

    /// The sum of some neighbouring values of one rule.
    fn total_near(&mut self, part: Part<'t>) -> Number {
        let mut places = self.numbers();
        places.retain(|place| place.part.id != part.id);
        if let Some(chosen) = self.any(&places) {
            places.retain(|place| place.part.node() == chosen.part.node());
        }
        let count = 1 + self.index(places.len()).unwrap_or(0);
        let first = places.iter().take(count);
        first.map(|place| &place.value).sum::<Number>()
    }

    /// A power, a square, a product of small primes, or the end of a type.
    fn landmark(&mut self) -> Number {
        let power = |base: i64, exponent: u64| Number::int(base.saturating_pow(exponent as u32));
        match self.rng.up_to(5) {
            0 => power(2, self.rng.up_to(62)),
            1 => power(10, self.rng.up_to(18)),
            2 => power(self.rng.between(2, 9), self.rng.up_to(14)),
            3 => {
                let most = 1 << self.rng.up_to(30);
                power(self.rng.between(1, most), 2)
            }
            4 => {
                let factors = 0..=self.rng.up_to(12);
                Number::int(
                    factors
                        .map(|_| self.rng.choose(&[2, 2, 3, 3, 5, 7, 11]))
                        .product(),
                )
            }
            _ => Number::int(*self.rng.choose(&WIDTHS)),
        }
    }

    /// One change for every number, or for those of one rule. It keeps most of how they relate.
    fn edit_all_numbers(&mut self, chosen: &Place<'t>) -> Option<()> {
        let mut places = self.numbers();
        if self.rng.one_in(2) {
            places.retain(|place| place.part.node() == chosen.part.node());
        }
        let largest = places.iter().map(|place| place.value.abs()).max()?;
        let modulus = Number::int(self.rng.between(2, 12));
        let target = self.new_value(chosen)?;
        let factor = match self.rng.up_to(3) {
            0 => Number::int(-1),
            1 => Number::int(self.rng.between(2, 5)),
            _ => self.landmark().floor_divide(&largest)?,
        };
        let way = self.rng.up_to(3);
        for Place { part, value } in places {
            let value = match way {
                0 => &value + &(&target - &chosen.value),
                1 => &value - &(&value.floor_divide(&modulus)? * &modulus),
                _ => &value * &factor,
            };
            self.set(part, &value);
        }
        Some(())
    }

    /// Changes two numbers, and keeps their sum or their difference.
    fn move_together(&mut self, place: &Place<'t>) -> Option<()> {
        let other = self.any_number()?;
        let step = self.step(place.part, 3);
        let (first, second) = match self.rng.up_to(3) {
            0 => (other.value.clone(), place.value.clone()),
            1 => (&place.value + &step, &other.value + &step),
            _ => (&place.value + &step, &other.value - &step),
        };
        self.set(place.part, &first);
        self.set(other.part, &second);
        Some(())
    }

    /// Changes a number by about as much as two compared sides are apart.
    pub(super) fn close_gap(&mut self, [left, right]: &[Number; 2]) -> Option<()> {
        let places = self.numbers();
        let is_side = |place: &&Place<'t>| place.value == *left || place.value == *right;
        let sides: Vec<Place<'t>> = places.iter().filter(is_side).cloned().collect();
        let is_direct = !sides.is_empty() && self.rng.one_in(2);
        let place = self.any(if is_direct { &sides } else { &places })?;

        let other = self.any(&places)?.value;
        let small = Number::int(self.rng.between(2, 10));
        let gap = if place.value == *right {
            left - right
        } else {
            right - left
        };
        // The number may have been multiplied or divided on its way to the comparison.
        let mut step = match self.rng.up_to(if is_direct { 0 } else { 7 }) {
            0..=2 => gap,
            3 => &gap * &small,
            4 => gap.divide(&small)?,
            5 => &gap * &other,
            6 => gap.divide(&other)?,
            _ => gap.divide(&(&other * &small))?,
        };
        if !is_direct && self.rng.one_in(2) {
            step = -&step;
        }
        if self.rng.one_in(3) {
            step = &step + &self.step(place.part, 1);
        }
        self.set(place.part, &(&place.value + &step));
        Some(())
    }

    /// Up to `most` either way, in whole numbers or in one of a decimal's places.
    fn step(&mut self, part: Part<'_>, most: i64) -> Number {
        let units = self.rng.between(1, most) * self.rng.choose(&[1, -1]);
        if !matches!(part.kind(), Kind::Number(kind) if !kind.is_whole()) {
            return Number::int(units);
        }
        let written = part.bytes().iter().rev().position(|&byte| byte == b'.');
        let places = self.rng.up_to(written.unwrap_or(0).clamp(2, 9) as u64);
        Number::scaled(units, places as u32)
    }

    fn constant(&mut self) -> Option<Number> {
        let dictionary = self.material.dictionary;
        self.any(&dictionary.numbers)
    }

    fn numbers(&self) -> Vec<Place<'t>> {
        let free = self.tree.parts().filter(|&part| self.is_free(part));
        free.filter_map(place).collect()
    }

    fn any_number(&mut self) -> Option<Place<'t>> {
        let is_free_number =
            |part: &Part<'_>| matches!(part.kind(), Kind::Number(_)) && self.is_free(*part);
        let parts: Vec<Part<'t>> = self.tree.parts().filter(is_free_number).collect();
        place(self.any(&parts)?)
    }

    fn set(&mut self, part: Part<'_>, value: &Number) {
        self.edits.set_text(part.id, spelled(value));
    }
}

fn place(part: Part<'_>) -> Option<Place<'_>> {
    if !matches!(part.kind(), Kind::Number(_)) {
        return None;
    }
    let value = number(part.bytes())?;
    Some(Place { part, value })
}
