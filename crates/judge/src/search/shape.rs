//! Features of an input by itself: ties, order, signs, bounds, and likeness to known words.
//!
//! A student's program may branch where the solution does not, so that no probe marks the place.
//! These are the places where people tend to.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::Hash;

use engine::input::tree::{Part, Tree};
use engine::spec::format::{Kind, NodeId};
use engine::testgen::mutate::{CLASSES, Dictionary, smooth_divisors};
use primal_check::miller_rabin as is_prime;
use support::digest::digest;
use support::number::Number;

use super::feature::{Aspect, Feature, magnitude};

/// So few numbers are described together too, and not only one by one.
const MAX_JOINT_NUMBERS: usize = 6;
const MAX_RELATED_RULES: usize = 8;
/// The widths at which a number, or the product of two, outgrows a common type.
const WIDTHS: [u32; 9] = [4, 7, 8, 15, 16, 24, 31, 32, 53];
/// An input of more numbers is seldom about their factors.
const MAX_FACTORED_NUMBERS: usize = 3;
/// In an input of so few numbers, one that is this large may be a cut-off of a student's program.
const MAX_LONE_NUMBERS: usize = 2;
const LEAST_CUT_OFF: f64 = 9.0;
/// A number with no more values than these is a category, as a month is. So is a text that is no longer.
const MAX_CATEGORY_VALUES: f64 = 32.0;
const MAX_CATEGORY_BYTES: usize = 1;
/// A place that has more values in one input does not say which one took a branch, so only its first counts.
const MAX_VALUES_AT_ONCE: usize = 2;
const MAX_CATEGORIES: usize = 6;
/// How many of the texts of one input are described.
const MAX_TEXTS: usize = 8;

/// What is known of a spec's inputs before the search starts.
pub(super) struct Landmarks {
    /// The least and the greatest [`measure`] seen at each place of the format.
    bounds: BTreeMap<NodeId, (f64, f64)>,
    constants: Vec<f64>,
    pub dictionary: Dictionary,
    /// Whether the answers are spelt out of the exercise's words, which then mark no kind of answer.
    pub words_are_values: bool,
}

impl Landmarks {
    pub(super) fn new(dictionary: Dictionary) -> Self {
        Self {
            bounds: BTreeMap::new(),
            constants: dictionary.numbers.iter().map(Number::to_f64).collect(),
            dictionary,
            words_are_values: false,
        }
    }

    pub(super) fn widen(&mut self, tree: &Tree) {
        for part in tree.parts() {
            if let Some(value) = measure(part) {
                let (least, greatest) = self.bounds.entry(part.node()).or_insert((value, value));
                *least = least.min(value);
                *greatest = greatest.max(value);
            }
        }
    }
}

/// A number's value, or the length of a text or a list.
fn measure(part: Part<'_>) -> Option<f64> {
    match part.kind() {
        Kind::Number(_) => str::from_utf8(part.bytes()).ok()?.parse().ok(),
        Kind::Text(_) => Some(part.bytes().len() as f64),
        Kind::List(_) => Some(part.items().count() as f64),
        _ => None,
    }
}

/// A digest of each value of an input that is one of a small category. The width of its largest number is
/// one too, since a program may overflow on one branch only.
pub(super) fn categories(tree: &Tree, landmarks: &Landmarks) -> Vec<u64> {
    let mut places: BTreeMap<NodeId, Vec<u64>> = BTreeMap::new();
    for part in tree.parts() {
        let (node, text) = (part.node(), part.bytes());
        let is_narrow = |&(least, most): &(f64, f64)| most - least <= MAX_CATEGORY_VALUES;
        let is_word = |text: &str| landmarks.dictionary.is_quoted(text);
        let value = match part.kind() {
            Kind::Number(_)
                if !text.contains(&b'.') && landmarks.bounds.get(&node).is_some_and(is_narrow) =>
            {
                digest(text)
            }
            Kind::Text(_)
                if text.len() <= MAX_CATEGORY_BYTES || str::from_utf8(text).is_ok_and(is_word) =>
            {
                digest(text)
            }
            Kind::Choice(_) => digest(part.children().next().map(Part::node)),
            _ => continue,
        };
        let (values, value) = (places.entry(node).or_default(), digest((node, value)));
        if values.len() <= MAX_VALUES_AT_ONCE && !values.contains(&value) {
            values.push(value);
        }
    }
    for values in places
        .values_mut()
        .filter(|own| own.len() > MAX_VALUES_AT_ONCE)
    {
        values.truncate(1);
    }
    let widest = tree
        .parts()
        .filter_map(measure)
        .map(f64::abs)
        .fold(0.0, f64::max);
    let wide = (widest > f64::from(u16::MAX)).then(|| digest(width(widest)));
    let values = places.into_values().flatten().take(MAX_CATEGORIES);
    values.chain(wide).collect()
}

/// The features of an input whose answer is of this `kind`.
pub(super) fn features(tree: &Tree, landmarks: &Landmarks, kind: u64) -> Vec<Feature> {
    let mut shape = ShapeFeatures {
        landmarks,
        kind,
        features: Vec::new(),
    };
    let mut numbers: BTreeMap<NodeId, Vec<f64>> = BTreeMap::new();
    let mut texts = Vec::new();
    let mut last_choice = None;
    for part in tree.parts() {
        let node = part.node();
        match (part.kind(), measure(part)) {
            (Kind::Number(_), Some(value)) => numbers.entry(node).or_default().push(value),
            (Kind::Choice(_), _) => {
                let letters = part
                    .bytes()
                    .iter()
                    .take_while(|byte| !b" \n".contains(byte));
                let keyword: Vec<u8> = letters
                    .filter(|byte| !byte.is_ascii_digit())
                    .take(3)
                    .copied()
                    .collect();
                shape.add((node, &last_choice, &keyword));
                last_choice = Some(keyword);
            }
            (other, Some(length)) => {
                shape.length(node, length);
                if matches!(other, Kind::Text(_)) && texts.len() < MAX_TEXTS {
                    texts.push(part);
                }
            }
            _ => {}
        }
    }
    let count = numbers.values().map(Vec::len).sum::<usize>();
    for (&node, values) in &numbers {
        shape.numbers(node, values);
        for &value in values.iter().take(MAX_JOINT_NUMBERS) {
            shape.constants(
                node,
                value,
                count <= MAX_LONE_NUMBERS && value.abs() >= LEAST_CUT_OFF,
            );
        }
        if count <= MAX_FACTORED_NUMBERS {
            shape.factors(node, values[values.len() - 1]);
        }
    }
    shape.relations(&numbers);
    for (position, &text) in texts.iter().enumerate() {
        shape.text(text);
        for earlier in &texts[..position] {
            let likeness = likeness(text.bytes(), earlier.bytes());
            shape.add((text.node(), earlier.node(), likeness));
        }
    }
    shape.features
}

/// The features of one input, as they are gathered.
struct ShapeFeatures<'a> {
    landmarks: &'a Landmarks,
    kind: u64,
    features: Vec<Feature>,
}

impl ShapeFeatures<'_> {
    /// Adds a shape that counts anew with each kind of answer.
    fn add(&mut self, key: impl Hash) {
        self.push(Aspect::Shape, (key, self.kind));
    }

    fn push(&mut self, aspect: Aspect, key: impl Hash) {
        self.features.push(Feature::new(aspect, key));
    }

    fn length(&mut self, node: NodeId, length: f64) {
        let count = length as u64;
        let bound = self.bound(node, length);
        self.add((node, "length", count.min(4), count % 2, bound));
        self.push(Aspect::Size, (node, magnitude(count)));
    }

    fn bound(&self, node: NodeId, value: f64) -> Ordering {
        match self.landmarks.bounds.get(&node) {
            Some(&(least, _)) if value <= least => Ordering::Less,
            Some(&(_, greatest)) if value >= greatest => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }

    /// A value's sign, whether it is tiny, and whether it is at a bound.
    fn class(&self, node: NodeId, value: f64) -> (i8, Ordering) {
        let rounded_away = value.abs().ceil().copysign(value);
        (rounded_away.clamp(-2.0, 2.0) as i8, self.bound(node, value))
    }

    fn numbers(&mut self, node: NodeId, values: &[f64]) {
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
            let ties = count(extreme).min(3);
            self.add((node, name, first == extreme, last == extreme, ties));
        }
        let steps: BTreeSet<_> = values
            .windows(2)
            .map(|pair| pair[0].total_cmp(&pair[1]))
            .collect();
        let is_mirrored = values.iter().eq(values.iter().rev());
        self.add((node, "steps", steps, is_mirrored, values.len().min(4)));
        let total: f64 = values.iter().sum();
        let has_zero = count(0.0) > 0;
        self.add((node, "total", total.total_cmp(&0.0), width(total), has_zero));
    }

    fn number(&mut self, node: NodeId, value: f64) {
        let is_square = value > 1.0 && value.sqrt().fract() == 0.0;
        let remainder = (value % 2.0 * 2.0) as i8;
        self.add((node, "width", value < 0.0, width(value)));
        self.add((node, "digits", remainder, value % 10.0 == 0.0, is_square));
    }

    /// Notes the exercise's own numbers that a `value` is at or beside. A cut-off is sure to get its test.
    fn constants(&mut self, node: NodeId, value: f64, may_be_cut_off: bool) {
        let aspect = if may_be_cut_off {
            Aspect::Constant
        } else {
            Aspect::Shape
        };
        let constants = self.landmarks.constants.iter().enumerate();
        for (position, constant) in
            constants.filter(|(_, constant)| (value - *constant).abs() <= 1.0)
        {
            self.push(
                aspect,
                (node, "constant", position, value.total_cmp(constant)),
            );
        }
    }

    fn factors(&mut self, node: NodeId, value: f64) {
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

    fn relations(&mut self, numbers: &BTreeMap<NodeId, Vec<f64>>) {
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

    fn text(&mut self, part: Part<'_>) {
        let node = part.node();
        let text = part.bytes();
        let classes: Vec<u8> = text.iter().map(character_class).collect();
        let distinct: BTreeSet<&u8> = text.iter().collect();
        let is_mirrored = text.iter().eq(text.iter().rev());
        self.add((node, "ends", classes.first(), classes.last()));
        let variety = distinct.len().min(3);
        self.add((node, "variety", variety, is_mirrored, text.len().min(4)));
        self.add((node, "classes", BTreeSet::from_iter(&classes)));
        for pair in text.windows(2).take(64) {
            let (one, next) = (character_class(&pair[0]), character_class(&pair[1]));
            self.add((node, one, next, pair[0] == pair[1]));
        }
        for class in CLASSES {
            let members = distinct.iter().map(|&&byte| char::from(byte));
            if let [only] = Vec::from_iter(members.filter(|member| class.contains(member)))[..]
                && (only == *class.start() || only == *class.end())
            {
                self.push(Aspect::Boundary, (node, only, self.kind));
            }
        }
        for byte in distinct {
            self.push(Aspect::Shape, (node, byte));
        }
        for known in &self.landmarks.dictionary.strings {
            let likeness = likeness(text, known.as_bytes());
            if known.len() > 1 && likeness != Likeness::None {
                self.push(Aspect::Shape, (node, known, likeness));
            }
        }
    }
}

fn width(value: f64) -> usize {
    let bits = magnitude(value.abs() as u64);
    WIDTHS.iter().filter(|&&width| bits > width).count()
}

/// The ends of the alphabet and of the digits are classes of their own.
fn character_class(byte: &u8) -> u8 {
    match byte {
        b'b'..=b'y' => b'm',
        b'B'..=b'Y' => b'M',
        b'1'..=b'8' => b'5',
        _ => *byte,
    }
}

#[derive(PartialEq, Eq, Hash)]
enum Likeness {
    None,
    Same,
    OtherCase,
    Anagram,
    OneChanged,
    SameLetters,
    /// This and the next two say whether the first text is the longer.
    Prefix(bool),
    Suffix(bool),
    Inside(bool),
}

fn likeness(one: &[u8], other: &[u8]) -> Likeness {
    let is_longer = one.len() > other.len();
    let (long, short) = if is_longer {
        (one, other)
    } else {
        (other, one)
    };
    if one.len() != other.len() {
        return match memchr::memmem::find(long, short) {
            Some(0) => Likeness::Prefix(is_longer),
            Some(_) if long.ends_with(short) => Likeness::Suffix(is_longer),
            Some(_) => Likeness::Inside(is_longer),
            None => Likeness::None,
        };
    }
    let mut letters = [one.to_vec(), other.to_vec()];
    letters
        .iter_mut()
        .for_each(|letters| letters.sort_unstable());
    let is_anagram = letters[0] == letters[1];
    letters.iter_mut().for_each(Vec::dedup);
    let pairs = one.iter().zip(other);
    match pairs.filter(|(left, right)| left != right).count() {
        0 => Likeness::Same,
        _ if one.eq_ignore_ascii_case(other) => Likeness::OtherCase,
        _ if is_anagram => Likeness::Anagram,
        _ if letters[0] == letters[1] => Likeness::SameLetters,
        1 => Likeness::OneChanged,
        _ => Likeness::None,
    }
}
