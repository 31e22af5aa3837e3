//! Aims inputs at a cut-off that lies behind a formula, where chance seldom lands.
//!
//! All of an input's decimals but one lose their last place, so that the formula may come out even.
//! Two runs show how the comparison moves with the one that is left, and a straight line through them
//! says where its sides meet. For a body mass index of 25, `79.3 1.78` leads to `81.0 1.80`.

use std::collections::HashSet;

use run::instrument::{ProbeId, Response};
use support::error::Result;

use super::corpus::{Corpus, EntryId};
use super::runner::Subject;
use crate::problem::Problem;
use crate::rounding::{InputDecimal, decimals, respelt};

/// An input with more decimals than this is a list, and no formula's arguments.
const MAX_DECIMALS: usize = 4;
/// How many of the inputs nearest to the cut-off are looked at, and how many lines are followed for
/// each of their decimals.
const MAX_STARTS: usize = 200;
const MAX_LINES: usize = 12;

/// Adds to the `corpus` inputs on which the sides of this `comparison` may be equal.
pub(super) fn at(
    comparison: ProbeId,
    subject: &Subject<'_>,
    corpus: &mut Corpus,
) -> Result<Vec<EntryId>> {
    let (problem, step_limit) = (subject.problem, subject.runner.step_limit(100));
    let gap = |response: &Response| {
        let mut readings = response.readings.iter();
        let [left, right] = readings.find(|own| own.probe == comparison)?.sides;
        Some(left - right)
    };
    let entries = corpus.entries.iter();
    let mut starts =
        Vec::from_iter(entries.filter_map(|own| Some((gap(&own.response)?.abs(), &own.input[..]))));
    starts.sort_by(|one, other| one.0.total_cmp(&other.0));
    let lines = lines(problem, starts.iter().take(MAX_STARTS).map(|start| start.1));

    let points = lines.iter().flat_map(|line| [line.at(0.0), line.at(1.0)]);
    let seen = subject.observe(points.collect(), step_limit)?;
    let mut aimed = Vec::new();
    for (line, pair) in lines.iter().zip(seen.chunks(2)) {
        let Some((first, second)) = gap(&pair[0].response).zip(gap(&pair[1].response)) else {
            continue;
        };
        let input = line.at((first / (first - second)).round());
        let is_readable = problem.spec.generator().tree(&input).is_some();
        if is_readable && !corpus.has(&input) && problem.spec.faults_of(&input[..])?.is_empty() {
            aimed.push(input);
        }
    }
    let found = subject.observe(aimed, step_limit)?.into_iter();
    Ok(found.filter_map(|one| corpus.add(one)).collect())
}

/// The inputs that differ only in one decimal.
struct Line<'a> {
    input: &'a [u8],
    decimals: Vec<InputDecimal>,
    /// The position of that one.
    free: usize,
}

impl Line<'_> {
    /// The input with its free decimal moved by so many `steps` of its last place.
    fn at(&self, steps: f64) -> Vec<u8> {
        self.with(|value, unit| value + steps * unit)
    }

    fn with(&self, moved: impl Fn(f64, f64) -> f64) -> Vec<u8> {
        let mut positions = 0..;
        respelt(self.input, &self.decimals, |decimal| {
            let (places, unit) = (decimal.places, 1.0 / 10f64.powi(decimal.places as i32));
            let value = match positions.next() == Some(self.free) {
                true => moved(decimal.value, unit),
                false => (decimal.value / (10.0 * unit)).round() * 10.0 * unit,
            };
            Some(format!("{value:.places$}"))
        })
    }
}

/// Different lines that pass near the `starts`, the earliest first.
fn lines<'a>(problem: &Problem, starts: impl Iterator<Item = &'a [u8]>) -> Vec<Line<'a>> {
    let (mut lines, mut known) = (Vec::new(), vec![HashSet::new(); MAX_DECIMALS]);
    for input in starts {
        let decimals = decimals(problem, input);
        if decimals.len() > MAX_DECIMALS {
            continue;
        }
        for (free, known) in known.iter_mut().enumerate().take(decimals.len()) {
            let line = Line {
                input,
                decimals: decimals.clone(),
                free,
            };
            if known.len() < MAX_LINES && known.insert(line.with(|_, _| 0.0)) {
                lines.push(line);
            }
        }
    }
    lines
}
