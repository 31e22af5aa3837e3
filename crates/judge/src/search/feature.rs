//! What makes one run differ from another. The search goes after rare features, and the suite
//! covers as many as it can.

use std::collections::HashSet;
use std::hash::Hash;

use engine::testgen::mutate::Dictionary;
use run::instrument::{EQUAL, GREATER, LESS, Probe, ProbeId, ProbeKind, Response};
use support::digest::digest;

use super::shape::Landmarks;

/// The pairs of more ties than this in one run say little and cost much.
const MAX_PAIRED_TIES: usize = 10;
/// A statement that is passed less often has only its count for a feature.
const DEEP_HITS: u64 = 8;
/// How much of an output is looked at.
const MAX_LINES: usize = 100;
const MAX_WORDS: usize = 100;
/// A line with more masks than this is a list, in which their order means nothing.
const MAX_ORDERED: usize = 3;
/// Words that a language prints with no string in the source.
const SPELLED_VALUES: [&str; 7] = ["True", "False", "true", "false", "None", "inf", "nan"];
/// How much of the start of a line makes its layout.
const LAYOUT_BYTES: usize = 24;

/// What a feature is about. Each gets its own share of the search and of the suite, so that one
/// with thousands of features does not crowd out the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Answer,
    /// How the input's values lie, whatever the solution does with them.
    Shape,
    /// What no suite may lack: a statement that is reached, or the shortest input.
    Basic,
    /// One outcome of one probe, or two ties at once.
    Branch,
    /// All the outcomes of a run together.
    Path,
    /// How near the two sides of a comparison came.
    Closeness,
    /// How long the run, the input or the output was.
    Size,
    /// Lying right beside an input with another kind of answer, or at the end of an alphabet.
    Boundary,
    /// Being little more than one of the exercise's own numbers, or the number beside it.
    Constant,
    /// Being drawn at random, and not edited.
    Plain,
    /// Being drawn at random from so few values that ties and repeats are everywhere.
    Crowded,
    /// Going further than any other run, in some way that may be hard on a program.
    Record,
    /// Any feature of an input on which the solution took too long for the search.
    Slow,
    /// A kind of answer, at one size of the input and of the run.
    Reach,
    /// How often a statement was passed, on the way to a kind of answer.
    Depth,
    /// Having kept a rare kind of answer through many edits, and so being as plain as that kind can be.
    Wandered,
    /// Having lost a rare kind of answer by one small edit.
    NearMiss,
    /// Having one number just where the answer changes.
    Threshold,
    /// A value of a small category, such as a month, together with a branch.
    Category,
    /// Telling the solution from a mutant that goes wrong only after many steps.
    LateKill,
    /// Telling a mutant from the solution.
    Kill,
}

impl Aspect {
    pub(super) const COUNT: usize = Self::Kill as usize + 1;
}

/// One thing that is true of a run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Feature {
    pub aspect: Aspect,
    /// The comparison whose sides are worth bringing together.
    pub comparison: Option<ProbeId>,
    /// A feature with a score belongs only to the run that has the highest.
    pub score: Option<f64>,
    key: u64,
}

/// What two runs have in common if they share a feature.
pub(super) type FeatureKey = (Aspect, Option<ProbeId>, u64);

impl Feature {
    pub(super) fn new(aspect: Aspect, key: impl Hash) -> Self {
        Self {
            aspect,
            comparison: None,
            score: None,
            key: digest(key),
        }
    }

    fn branch(key: impl Hash) -> Self {
        Self::new(Aspect::Branch, key)
    }

    pub(super) fn record(key: impl Hash, score: f64) -> Self {
        Self {
            score: Some(score),
            ..Self::new(Aspect::Record, key)
        }
    }

    /// The feature of the shortest of all inputs, for one of so many `bytes`.
    pub(super) fn shortest(bytes: usize) -> Self {
        Self {
            aspect: Aspect::Basic,
            ..Self::record("shortest", -(bytes as f64))
        }
    }

    pub(super) fn identity(&self) -> FeatureKey {
        (self.aspect, self.comparison, self.key)
    }
}

/// The features of the way through the solution, to an answer of this `kind`.
pub(super) fn of_run(response: &Response, probes: &[Probe], kind: u64) -> Vec<Feature> {
    let size = |name: &str, count| Feature::new(Aspect::Size, (name, magnitude(count)));
    let mut features = vec![
        size("steps", response.steps),
        size("output", response.output.len() as u64),
        Feature::record("steps", response.steps as f64),
    ];
    let mut path = Vec::new();
    let mut ties = Vec::new();
    for reading in &response.readings {
        let id = reading.probe;
        let probe = &probes[id.index()];
        if probe.is_constant() {
            continue;
        }
        path.push((id, reading.outcomes));
        if probe.is_statement() {
            features.push(Feature::new(Aspect::Basic, id));
            features.push(Feature::branch((id, "hits", reading.hits.min(4))));
            if reading.hits >= DEEP_HITS {
                features.push(Feature::new(
                    Aspect::Depth,
                    (id, magnitude(reading.hits), kind),
                ));
            }
            continue;
        }
        features.push(Feature::branch((id, "only", reading.outcomes)));
        for outcome in [LESS, EQUAL, GREATER] {
            if reading.outcomes & outcome != 0 {
                features.push(Feature::branch((id, outcome, kind)));
            }
        }
        if probe.kind == ProbeKind::Comparison && reading.outcomes & EQUAL != 0 {
            ties.push(id);
        }

        let [left, right] = reading.sides;
        let gap = (left - right).abs();
        if gap > 0.0 && gap <= 1.0 {
            features.push(Feature::branch((id, "near", left < right, kind)));
        }
        if gap > 0.0 {
            // Beyond this, one gap is as hopeless as another.
            let bits = (gap.log2().ceil() as i32).clamp(-24, 24);
            features.push(Feature {
                comparison: Some(id),
                ..Feature::new(Aspect::Closeness, (left < right, bits))
            });
            // A program that rounds goes wrong where large sides are nearly equal.
            let nearness = left.abs().min(right.abs()) / gap;
            features.push(Feature {
                comparison: Some(id),
                ..Feature::record(left < right, nearness)
            });
        }
    }
    if ties.len() <= MAX_PAIRED_TIES {
        for (position, first) in ties.iter().enumerate() {
            for second in &ties[..position] {
                features.push(Feature::branch((first, second)));
            }
        }
    }
    features.push(Feature::new(Aspect::Path, path));
    features
}

/// The features of each of an input's `categories` with each statement of its run, and with the `kind`
/// of its answer.
pub(super) fn of_categories(
    categories: &[u64],
    response: &Response,
    probes: &[Probe],
    kind: u64,
) -> Vec<Feature> {
    let reached = response.readings.iter().map(|reading| reading.probe);
    let statements = reached.filter(|id| probes[id.index()].is_statement());
    let places = statements.map(|id| id.index() as u64).chain([kind]);
    let with_each = |place| {
        categories
            .iter()
            .map(move |own| Feature::new(Aspect::Category, (own, place)))
    };
    places.flat_map(with_each).collect()
}

/// How many words an input has, and how many different ones. A word that is no number counts by its
/// pairs of characters.
#[derive(Clone, Copy)]
pub(super) struct Variety {
    pub words: u64,
    pub distinct: u64,
}

impl Variety {
    pub(super) fn of(input: &[u8]) -> Self {
        const LOOKED_AT: usize = 2 << 10;
        let mut words: Vec<&[u8]> = vec![&[]];
        for word in input[..input.len().min(LOOKED_AT)].split(u8::is_ascii_whitespace) {
            match word.last().is_some_and(u8::is_ascii_digit) || word.len() == 1 {
                true => words.push(word),
                false => words.extend(word.chunks(2)),
            }
        }
        let distinct = HashSet::<&&[u8]>::from_iter(&words).len() as u64;
        Self {
            words: words.len() as u64,
            distinct,
        }
    }

    pub(super) fn share(self) -> f64 {
        self.distinct as f64 / self.words as f64
    }
}

/// The number of bits that a `count` takes.
pub(super) fn magnitude(count: u64) -> u32 {
    u64::BITS - count.leading_zeros()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Mask<'a> {
    Word(&'a str),
    Text,
    Zero,
    MinusOne,
    Negative,
    Positive,
}

/// The kind of an answer, and its features.
///
/// A kind is the words that the exercise knows, with numbers and other text masked. `YES 12` and
/// `YES 7` are of one kind, and `NO`, `YES 0` and `YES -3` each of another. This needs only the output,
/// so it steers the search in every language.
pub(super) struct AnswerFeatures {
    pub kind: u64,
    pub features: Vec<Feature>,
}

pub(super) fn of_answer(output: &[u8], landmarks: &Landmarks) -> AnswerFeatures {
    let output = String::from_utf8_lossy(output);
    let mut kinds = Vec::new();
    let mut features = Vec::new();
    let mut add = |key| features.push(Feature::new(Aspect::Answer, key));
    for line in output.lines().take(MAX_LINES) {
        let kind = line_kind(line, landmarks);
        // One line's result may leak into the next.
        add(digest(("after", kinds.last(), kind)));
        add(digest(("layout", layout(line))));
        kinds.push(kind);
        for value in words(line).filter_map(number) {
            let whole = value.abs() as u64;
            let bits = magnitude(whole);
            add(digest(("size", value < 0.0, whole.min(4), bits / 4)));
            if value.abs() >= f64::from(i32::MAX) {
                add(digest(("width", value < 0.0, bits)));
            }
        }
    }
    add(digest(("lines", kinds.len().min(4), kinds.last())));
    kinds.sort_unstable();
    kinds.dedup();
    // Many cases in one input would otherwise make a kind of every mixture.
    if kinds.len() > MAX_ORDERED {
        kinds = vec![0];
    }
    let kind = digest(kinds);
    add(kind);

    let first_lines = || output.lines().take(MAX_LINES);
    let values = || first_lines().flat_map(words).filter_map(number);
    let greatest = values().reduce(f64::max);
    let least = values().reduce(f64::min);
    features.extend(greatest.map(|value| Feature::record(("greatest", kind), value)));
    features.extend(least.map(|value| Feature::record("least", -value)));
    features.push(Feature::record("output", output.len() as f64));
    AnswerFeatures { kind, features }
}

fn line_kind(line: &str, landmarks: &Landmarks) -> u64 {
    let mut masks = Vec::from_iter(words(line).map(|word| mask(word, &landmarks.dictionary)));
    if landmarks.words_are_values && masks.len() > 1 {
        masks = vec![Mask::Text];
    }
    let is_masked = |mask: &&Mask<'_>| !matches!(mask, Mask::Word(_));
    if masks.iter().filter(is_masked).count() > MAX_ORDERED {
        masks.sort_unstable();
        masks.dedup();
    }
    let is_one_symbol = line.len() == 1 && number(line).is_none();
    digest((masks, is_one_symbol.then_some(line)))
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |character: char| character.is_alphanumeric() || ".-".contains(character);
    let pieces = line.split(move |character| !is_in_word(character));
    let words = pieces.map(|piece| piece.trim_end_matches('.'));
    words.filter(|word| !word.is_empty()).take(MAX_WORDS)
}

fn mask<'a>(word: &'a str, dictionary: &Dictionary) -> Mask<'a> {
    match number(word) {
        Some(0.0) => Mask::Zero,
        Some(-1.0) => Mask::MinusOne,
        Some(..0.0) => Mask::Negative,
        Some(_) => Mask::Positive,
        None if dictionary.is_quoted(word) || SPELLED_VALUES.contains(&word) => Mask::Word(word),
        None => Mask::Text,
    }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|value: &f64| value.is_finite())
}

/// Punctuation, and where numbers start or end with a zero: `09:50` and `-0.00` are easily
/// misprinted.
fn layout(line: &str) -> Vec<u8> {
    let mut layout: Vec<u8> = Vec::new();
    let bytes = line.as_bytes();
    let is_digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
    for (at, &byte) in bytes.iter().enumerate().take(LAYOUT_BYTES) {
        let is_at_edge = !is_digit_at(at.wrapping_sub(1)) || !is_digit_at(at + 1);
        let class = match byte {
            b'0' if is_at_edge => b'0',
            b'0'..=b'9' => b'9',
            _ if byte.is_ascii_alphabetic() || !byte.is_ascii() => b'a',
            _ => byte,
        };
        if layout.last() != Some(&class) {
            layout.push(class);
        }
    }
    // The rest of a list is more of the same.
    let fields = layout.split_inclusive(|&byte| byte == b' ');
    fields.take(2).flatten().copied().collect()
}
