//! Making a valid input into another one that is nearly the same.
//!
//! An edit changes a few of the tree's numbers, texts, lists or tables. It knows nothing of the
//! keys or the grammar. The generator then repairs what depends on the change, such as a count, and
//! turns a value that is out of range into its bound. The result is validated like any other input.

mod align;
mod gentle;
mod grow;
mod magnify;
mod near_miss;
mod rename;
mod values;

use std::ops::RangeInclusive;

pub use align::align;
pub use grow::grow;
pub use magnify::magnify;
pub use near_miss::{Invariant, near_miss};
use support::error::Result;
use support::number::Number;
use values::special_up_to;
pub use values::{Dictionary, smooth_divisors};

use super::generate::{Fidelity, Generator, Rng};
use super::{characters, is_number, number_in, places_in};
use crate::input::tree::{Draft, Edits, Part, Tree};
use crate::spec::format::Kind;

/// How many edits are tried, of which most may change nothing or be beyond repair.
const TRIES: usize = 6;
/// The most decimal places of a value that an edit has worked out. The repair cuts it to those that
/// the spec allows.
const MAX_PLACES: u32 = 12;
/// Where the common types of integer end, and the square roots of the first two.
const WIDTHS: [i64; 8] = [128, 256, 32_768, 46_341, 65_536, 1 << 24, 1 << 31, 1 << 32];

/// A number beyond any range that fits a machine word.
const HUGE: i64 = i64::MAX;
/// The usual classes of characters. A program tests for each by two comparisons, either of which
/// may be off by one.
pub const CLASSES: [RangeInclusive<char>; 3] = ['a'..='z', 'A'..='Z', '0'..='9'];

/// What an edit may draw on.
pub struct Material<'a> {
    pub dictionary: &'a Dictionary,
    /// Another valid input, to take parts from.
    pub donor: &'a [u8],
    /// The two sides of a comparison that the solution made on this input, to be brought together.
    pub sides: Option<[Number; 2]>,
    pub focus: Focus,
}

/// The part of an input that an edit is to change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Focus {
    Anywhere,
    /// Anywhere, but by little, and so that the input gets no plainer.
    Gentle,
    /// One value or choice near its end, so that all before it is as it was.
    Late,
    /// One number, by much. Each place of the format is as likely as another.
    OneNumber,
}

/// A valid input that differs from the valid `input` by one edit, if one is found.
pub fn mutate(
    generator: &Generator<'_>,
    input: &[u8],
    material: &Material<'_>,
    rng: &mut Rng,
) -> Result<Option<Vec<u8>>> {
    let (Some(tree), Some(donor)) = (generator.tree(input), generator.tree(material.donor)) else {
        return Ok(None);
    };
    for _ in 0..TRIES {
        let mut mutator = Mutator {
            generator,
            tree: &tree,
            donor: &donor,
            material,
            rng,
            edits: Edits::default(),
        };
        if mutator.edit().is_some()
            && let Some(edited) = repaired(generator, &tree, mutator.edits)?
        {
            return Ok(Some(edited));
        }
    }
    Ok(None)
}

/// A valid input about halfway from `from` to `to`. `None` if they are neighbours, or unlike in
/// shape.
pub fn between(generator: &Generator<'_>, from: &[u8], to: &[u8]) -> Result<Option<Vec<u8>>> {
    let (Some(start), Some(end)) = (generator.tree(from), generator.tree(to)) else {
        return Ok(None);
    };
    let [own, others] = [&start, &end].map(|tree| tree.parts().map(Part::node));
    if !own.eq(others) {
        return Ok(None);
    }
    let differs =
        |(one, other): &(Part<'_>, Part<'_>)| one.is_value() && one.bytes() != other.bytes();
    let different: Vec<_> = start.parts().zip(end.parts()).filter(differs).collect();

    let mut edits = Edits::default();
    if let [(one, other)] = different[..] {
        let Some(middle) = middle(one, other) else {
            return Ok(None);
        };
        edits.set_text(one.id, spelled(&middle));
    }
    for (one, other) in &different[..different.len() / 2] {
        edits.set_text(one.id, other.bytes());
    }
    Ok(repaired(generator, &start, edits)?.filter(|input| input != to))
}

fn middle(one: Part<'_>, other: Part<'_>) -> Option<Number> {
    let Kind::Number(kind) = *one.kind() else {
        return None;
    };
    let sum = &number_in(one.bytes())? + &number_in(other.bytes())?;
    let middle = sum.divide(&Number::int(2))?;
    Some(if kind.is_whole() {
        middle.floor(0)
    } else {
        middle
    })
}

/// The valid input that `edits` make of `tree`, unless that is the tree's own.
fn repaired(generator: &Generator<'_>, tree: &Tree, edits: Edits<'_>) -> Result<Option<Vec<u8>>> {
    if !generator.may_edit() {
        return Ok(None);
    }
    let draft = Draft::new(tree, edits).recounted();
    let Ok(input) = generator.repair(&draft, Fidelity::Loose) else {
        return Ok(None);
    };
    let is_usable = input != tree.bytes() && generator.is_valid(&input)?;
    Ok(is_usable.then_some(input))
}

/// One edit in the making. Its methods give `None` where the input has nothing for them to change.
struct Mutator<'a, 't> {
    generator: &'a Generator<'a>,
    tree: &'t Tree,
    donor: &'t Tree,
    material: &'a Material<'a>,
    rng: &'a mut Rng,
    edits: Edits<'t>,
}

impl<'t> Mutator<'_, 't> {
    fn edit(&mut self) -> Option<()> {
        match self.material.focus {
            Focus::Anywhere => {}
            Focus::Gentle => return self.edit_gently(),
            Focus::Late => return self.edit_late(),
            Focus::OneNumber => return self.edit_one_number(),
        }
        if let Some(sides) = &self.material.sides
            && !self.rng.one_in(4)
            && self.close_gap(sides).is_some()
        {
            return Some(());
        }
        let part = self.any_editable()?;
        match part.kind() {
            Kind::Choice(alternatives) => {
                self.edits.choose(part.id, *self.rng.choose(alternatives));
                Some(())
            }
            Kind::List(_) => self.edit_list(part),
            _ if self.rng.one_in(14) && self.rename(part).is_some() => Some(()),
            _ if self.rng.one_in(4) && self.edit_table(part).is_some() => Some(()),
            _ if self.rng.one_in(3) => self.edit_with_peers(part),
            Kind::Number(_) => self.edit_number(part),
            _ => self.edit_text(part),
        }
    }

    fn edit_late(&mut self) -> Option<()> {
        let is_editable =
            |part: &Part<'_>| self.is_free(*part) || matches!(part.kind(), Kind::Choice(_));
        let parts = Vec::from_iter(self.tree.parts().filter(is_editable));
        let late = parts.len().div_ceil(1 << self.rng.between(2, 7));
        let part = self.any(&parts[parts.len() - late..])?;
        match part.kind() {
            Kind::Choice(alternatives) => {
                self.edits.choose(part.id, *self.rng.choose(alternatives))
            }
            _ if self.rng.one_in(2) => {
                let peer = self.any(&Vec::from_iter(self.tree.parts_of(part.node())))?;
                self.edits.set_text(part.id, peer.bytes());
            }
            Kind::Number(_) => {
                let value = self.new_value(&number_at(part)?)?;
                self.set(part, &value);
            }
            _ => {
                let (mut text, alphabet) = (characters(part.bytes()), self.alphabet(part));
                let last = text
                    .len()
                    .checked_sub(1 + self.rng.position(text.len().div_ceil(8))?)?;
                text[last] = self.any(&alphabet)?;
                self.edits.set_text(part.id, String::from_iter(text));
            }
        }
        Some(())
    }

    fn edit_one_number(&mut self) -> Option<()> {
        let mut places = self.numbers();
        let mut nodes = Vec::from_iter(places.iter().map(|own| own.part.node()));
        nodes.sort();
        nodes.dedup();
        let node = self.any(&nodes)?;
        places.retain(|own| own.part.node() == node);
        let place = self.any(&places)?;
        let factor = Number::int(1 << (1 + self.rng.up_to(3) * self.rng.up_to(4)));
        let peers = places.iter().map(|own| own.value.clone());
        let value = match self.rng.up_to(if places.len() > 1 { 8 } else { 4 }) {
            0 | 1 => &(&place.value + &Number::ONE) * &factor,
            2 | 3 => place.value.floor_divide(&factor)?,
            4 => self.new_value(&place)?,
            5 | 6 => peers.min()?,
            7 => peers.max()?,
            _ => self.any(&places)?.value,
        };
        self.set(place.part, &value);
        Some(())
    }

    /// A part to edit. Half the time each place of the format is as likely as another, however many
    /// values it has.
    fn any_editable(&mut self) -> Option<Part<'t>> {
        let is_editable = |part: &Part<'_>| {
            self.is_free(*part) || matches!(part.kind(), Kind::List(_) | Kind::Choice(_))
        };
        let parts: Vec<Part<'t>> = self.tree.parts().filter(is_editable).collect();
        if self.rng.one_in(2) {
            return self.any(&parts);
        }
        let mut nodes: Vec<_> = parts.iter().map(|part| part.node()).collect();
        nodes.sort();
        nodes.dedup();
        let node = self.any(&nodes)?;
        self.any(&self.tree.parts_of(node).collect::<Vec<_>>())
    }

    /// Whether `part` is a value that can change with no list to follow it.
    fn is_free(&self, part: Part<'_>) -> bool {
        part.is_value() && !self.generator.analysis.is_size(part.node())
    }

    /// Moves whole values among the places of `value`'s own rule, or brings them in from the donor.
    fn edit_with_peers(&mut self, value: Part<'t>) -> Option<()> {
        let peers: Vec<Part<'t>> = self.tree.parts_of(value.node()).collect();
        let mut texts: Vec<&[u8]> = peers.iter().map(|peer| peer.bytes()).collect();
        let donated: Vec<Part<'t>> = self.donor.parts_of(value.node()).collect();
        let here = peers.iter().position(|peer| peer.id == value.id)?;
        let there = self.rng.position(peers.len())?;

        match self.rng.up_to(if peers.len() == 1 { 0 } else { 9 }) {
            0 => texts[here] = self.any(&donated)?.bytes(),
            1 | 2 => texts[here] = texts[there],
            3 => texts.swap(here, there),
            4 => texts.fill(value.bytes()),
            5 => texts[here.min(there)..=here.max(there)].fill(value.bytes()),
            6 => texts.sort_by_cached_key(|&text| (number_in(text), text)),
            7 => self.rng.shuffle(&mut texts),
            8 => texts[here.min(there)..=here.max(there)].reverse(),
            _ => mirror(&mut texts),
        }
        for (peer, text) in peers.iter().zip(texts) {
            self.edits.set_text(peer.id, text);
        }
        Some(())
    }

    /// Makes a list's items fewer or more, or puts them in another order.
    fn edit_list(&mut self, list: Part<'t>) -> Option<()> {
        let old: Vec<Part<'t>> = list.items().collect();
        let lists = self.donor.parts_of(list.node());
        let donated: Vec<Part<'t>> = lists.flat_map(Part::items).collect();
        let mut items = old.clone();
        let Some(here) = self.rng.position(items.len()) else {
            let item = self.any(&donated)?;
            self.edits.insert(list.id, 0, item);
            return Some(());
        };
        let there = self.rng.position(items.len())?;
        let piece = here.min(there)..=here.max(there);
        let gap = *self.rng.choose(&[0, here, items.len()]);
        match self.rng.up_to(14) {
            0 | 1 => drop(items.remove(here)),
            2 => drop(items.drain(piece)),
            3 => items.insert(gap, old[there]),
            4 | 5 => items.insert(gap, self.any(&donated)?),
            6 => drop(items.splice(gap..gap, old[piece].to_vec())),
            7 => items[here] = self.any(&donated)?,
            8 => items[here] = old[there],
            9 => items.swap(here, there),
            10 => items.reverse(),
            11 => items.rotate_left(here),
            12 => items.fill(old[here]),
            13 => self.rng.shuffle(&mut items),
            _ => mirror(&mut items),
        }
        for item in &old {
            self.edits.delete(item.id);
        }
        for item in items {
            self.edits.insert(list.id, 0, item);
        }
        Some(())
    }

    /// Moves the values of the table that holds `cell`, if they stand in rows of one length. Most
    /// ways keep the totals of the rows or of the columns.
    fn edit_table(&mut self, cell: Part<'t>) -> Option<()> {
        let cells: Vec<Part<'t>> = self.tree.parts_of(cell.node()).collect();
        let width = self.first_line_length(&cells);
        let height = cells.len() / width;
        if width < 2 || height < 2 || width * height != cells.len() {
            return None;
        }
        let (one, other) = (self.rng.position(width)?, self.rng.position(width)?);
        let shift = *self.rng.choose(&[0, 1, 1, width - 1, width - 1]);
        let way = self.rng.up_to(if width == height { 7 } else { 5 });
        for (position, cell) in cells.iter().enumerate() {
            let (row, column) = (position / width, position % width);
            let (from_row, from_column) = match way {
                0 if column == one => (row, other),
                0 if column == other => (row, one),
                1 => (row, width - 1 - column),
                2 => (row, (column + one) % width),
                3 | 4 => (one % height, (column + row * shift) % width),
                5 if column == one => (other % height, column),
                6 => (column, row),
                7 => (row.min(column), row.max(column)),
                _ => (row, column),
            };
            let source = cells[from_row * width + from_column];
            self.edits.set_text(cell.id, source.bytes());
        }
        Some(())
    }

    fn first_line_length(&self, cells: &[Part<'_>]) -> usize {
        let is_on_one_line = |pair: &&[Part<'_>]| {
            let between = pair[0].span().end..pair[1].span().start;
            !self.tree.bytes()[between].contains(&b'\n')
        };
        1 + cells.windows(2).take_while(is_on_one_line).count()
    }

    fn edit_number(&mut self, part: Part<'t>) -> Option<()> {
        let place = number_at(part)?;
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

    fn new_value(&mut self, place: &NumberAt<'t>) -> Option<Number> {
        let old = &place.value;
        let constants = &self.material.dictionary.numbers;
        let other = self.any_number()?.value;
        Some(match self.rng.up_to(17) {
            0 | 1 => old + &self.step(place.part, 1),
            2 => old + &self.step(place.part, 12),
            3 => {
                let reach = 1 << self.rng.up_to(30);
                old + &self.step(place.part, reach)
            }
            4 | 5 => self.any(constants)?,
            6 => {
                let unit = self.any(constants)?;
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
        let count = 1 + self.rng.position(places.len()).unwrap_or(0);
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
                let count = self.rng.up_to(12);
                let factors = (0..=count).map(|_| self.rng.choose(&[2, 2, 3, 3, 5, 7, 11]));
                Number::int(factors.product())
            }
            _ => Number::int(*self.rng.choose(&WIDTHS)),
        }
    }

    /// Makes one change to every number, or to those of one rule, which keeps most of how they
    /// relate.
    fn edit_all_numbers(&mut self, chosen: &NumberAt<'t>) -> Option<()> {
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
        for NumberAt { part, value } in places {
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
    fn move_together(&mut self, place: &NumberAt<'t>) -> Option<()> {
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
    fn close_gap(&mut self, [left, right]: &[Number; 2]) -> Option<()> {
        let places = self.numbers();
        let is_side = |place: &&NumberAt<'t>| place.value == *left || place.value == *right;
        let sides: Vec<NumberAt<'t>> = places.iter().filter(is_side).cloned().collect();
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
            // The side that is no constant may be in proportion to a lone number.
            2 if places.len() == 1 => {
                let is_constant = self.material.dictionary.numbers.contains(left);
                (&gap * &place.value).divide(if is_constant { right } else { left })?
            }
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

    /// A step of up to `most` either way, in whole numbers or in one of a decimal's places.
    fn step(&mut self, part: Part<'_>, most: i64) -> Number {
        let units = self.rng.between(1, most) * self.rng.choose(&[1, -1]);
        if !matches!(part.kind(), Kind::Number(kind) if !kind.is_whole()) {
            return Number::int(units);
        }
        let places = self.rng.up_to(places_in(part.bytes()).clamp(2, 9).into());
        Number::scaled(units, places as u32)
    }

    fn numbers(&self) -> Vec<NumberAt<'t>> {
        let free = self.tree.parts().filter(|&part| self.is_free(part));
        free.filter_map(number_at).collect()
    }

    fn any_number(&mut self) -> Option<NumberAt<'t>> {
        let is_free_number = |part: &Part<'_>| is_number(part) && self.is_free(*part);
        let parts: Vec<Part<'t>> = self.tree.parts().filter(is_free_number).collect();
        number_at(self.any(&parts)?)
    }

    fn set(&mut self, part: Part<'_>, value: &Number) {
        self.edits.set_text(part.id, spelled(value));
    }

    fn edit_text(&mut self, part: Part<'t>) -> Option<()> {
        let mut text = characters(part.bytes());
        let is_replaced = self.rng.one_in(3);
        if is_replaced {
            text = self.known_text()?;
        }
        let alphabet = self.alphabet(part);
        if !is_replaced || self.rng.one_in(2) {
            self.edit_characters(&mut text, &alphabet)?;
        }
        if self.rng.one_in(4) {
            self.edit_characters(&mut text, &alphabet)?;
        }
        self.edits.set_text(part.id, String::from_iter(text));
        Some(())
    }

    /// Edits a number as a string of digits, for palindromes, runs and zeros.
    fn edit_digits(&mut self, part: Part<'t>) -> Option<()> {
        let mut text = characters(part.bytes());
        self.edit_characters(&mut text, &characters(b"00123456789"))?;
        self.edits.set_text(part.id, String::from_iter(text));
        Some(())
    }

    /// A word of the dictionary, or another text of the input.
    fn known_text(&mut self) -> Option<Vec<char>> {
        let dictionary = self.material.dictionary;
        let is_text = |part: &Part<'_>| matches!(part.kind(), Kind::Text(_));
        let own: Vec<Part<'t>> = self.tree.parts().filter(is_text).collect();
        if own.len() > 1 && self.rng.one_in(2) {
            return Some(characters(self.any(&own)?.bytes()));
        }
        let words = if self.rng.one_in(4) || dictionary.strings.is_empty() {
            &dictionary.words
        } else {
            &dictionary.strings
        };
        Some(self.any(words)?.chars().collect())
    }

    /// Characters that are likely to be allowed in `part`, the likeliest more than once.
    fn alphabet(&mut self, part: Part<'t>) -> Vec<char> {
        let donated = self.donor.parts_of(part.node());
        let mut alphabet = Vec::new();
        match self.rng.up_to(3) {
            0 => {}
            1 => alphabet.extend(&self.material.dictionary.characters),
            2 => alphabet.extend(self.generator.analysis.characters_in(part.node())),
            _ => alphabet.extend(donated.flat_map(|own| characters(own.bytes()))),
        }
        if alphabet.is_empty() {
            alphabet = characters(part.bytes());
        }
        alphabet
    }

    fn edit_characters(&mut self, text: &mut Vec<char>, alphabet: &[char]) -> Option<()> {
        let character = self.any(alphabet)?;
        let Some(here) = self.rng.position(text.len()) else {
            text.push(character);
            return Some(());
        };
        let there = self.rng.position(text.len())?;
        let piece = here.min(there)..=here.max(there);
        let gap = *self.rng.choose(&[0, here, text.len()]);
        match self.rng.up_to(21) {
            0..=3 => text[here] = character,
            4 | 5 => text.insert(gap, character),
            6 => drop(text.remove(here)),
            7 => text.swap(here, there),
            8 => text[piece].reverse(),
            9 => mirror(text),
            10 => text.fill(character),
            11 => text[piece].fill(character),
            12 => drop(text.splice(gap..gap, text[piece].to_vec())),
            13 => *text = text[piece].to_vec(),
            14 => self.rng.shuffle(text),
            15 => text.rotate_left(here),
            16 => drop(text.splice(gap..gap, self.known_text()?)),
            17 => text.truncate(here + 1),
            18 => drop(text.drain(..here)),
            19 | 20 => {
                let class = CLASSES.iter().find(|class| class.contains(&text[here]))?;
                let end = **self.rng.choose(&[class.start(), class.end()]);
                text.iter_mut()
                    .filter(|own| class.contains(own))
                    .for_each(|own| *own = end);
            }
            _ if text[here].is_ascii_lowercase() => text[here].make_ascii_uppercase(),
            _ => text[here].make_ascii_lowercase(),
        }
        Some(())
    }

    fn any<T: Clone>(&mut self, items: &[T]) -> Option<T> {
        Some(items[self.rng.position(items.len())?].clone())
    }
}

/// A number of the input, with its value.
#[derive(Clone)]
struct NumberAt<'t> {
    part: Part<'t>,
    value: Number,
}

fn number_at(part: Part<'_>) -> Option<NumberAt<'_>> {
    if !is_number(&part) {
        return None;
    }
    let value = number_in(part.bytes())?;
    Some(NumberAt { part, value })
}

/// Makes the second half the first one backwards.
fn mirror<T: Copy>(items: &mut [T]) {
    for at in 0..items.len() / 2 {
        items[items.len() - 1 - at] = items[at];
    }
}

fn spelled(value: &Number) -> String {
    let value = value.floor(MAX_PLACES);
    value.with_places(value.places().unwrap_or(MAX_PLACES))
}
