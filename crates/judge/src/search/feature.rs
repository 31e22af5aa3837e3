//! What makes one run differ from another. The search goes after rare features, and the suite
//! covers as many as it can.

use std::hash::Hash;

use run::instrument::{EQUAL, GREATER, LESS, Probe, ProbeId, ProbeKind, Response};
use support::digest::digest;

/// With more ties than this in one run, their pairs say little and cost much.
const MAX_PAIRED_TIES: usize = 10;

/// What a feature is about. Each gets its own share of the search and of the suite, so that one
/// with thousands of features does not crowd out the rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Aspect {
    Answer,
    /// How the input's values lie, whatever the solution does with them.
    Shape,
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
    /// Being drawn at random, and not edited.
    Plain,
    /// Going further than any other run, in some way that may be hard on a program.
    Record,
    /// Any feature of an input on which the solution took too long for the search.
    Slow,
    /// Telling a mutant from the solution.
    Kill,
}

impl Aspect {
    pub(super) const COUNT: usize = Self::Kill as usize + 1;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Feature {
    pub aspect: Aspect,
    /// The comparison whose sides are worth bringing together.
    pub comparison: Option<ProbeId>,
    /// With one, the feature belongs only to the run that has the highest.
    pub score: Option<f64>,
    key: u64,
}

/// What two runs have in common if they share a feature.
pub(super) type Identity = (Aspect, Option<ProbeId>, u64);

impl Feature {
    pub(super) fn new(aspect: Aspect, key: impl Hash) -> Self {
        Self {
            aspect,
            comparison: None,
            score: None,
            key: digest(key),
        }
    }

    pub(super) fn record(key: impl Hash, score: f64) -> Self {
        Self {
            score: Some(score),
            ..Self::new(Aspect::Record, key)
        }
    }

    pub(super) fn identity(&self) -> Identity {
        (self.aspect, self.comparison, self.key)
    }
}

/// Those of the way through the solution, to an answer of this `kind`.
pub(super) fn of_run(response: &Response, probes: &[Probe], kind: u64) -> Vec<Feature> {
    let mut features = vec![
        Feature::new(Aspect::Size, ("steps", magnitude(response.steps))),
        Feature::new(
            Aspect::Size,
            ("output", magnitude(response.output.len() as u64)),
        ),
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
            features.push(Feature::new(
                Aspect::Branch,
                (id, "hits", reading.hits.min(4)),
            ));
            continue;
        }
        features.push(Feature::new(Aspect::Branch, (id, "only", reading.outcomes)));
        for outcome in [LESS, EQUAL, GREATER] {
            if reading.outcomes & outcome != 0 {
                features.push(Feature::new(Aspect::Branch, (id, outcome, kind)));
            }
        }
        if probe.kind == ProbeKind::Comparison && reading.outcomes & EQUAL != 0 {
            ties.push(id);
        }

        let [left, right] = reading.sides;
        let gap = (left - right).abs();
        if gap > 0.0 && gap <= 1.0 {
            features.push(Feature::new(
                Aspect::Branch,
                (id, "near", left < right, kind),
            ));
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
                features.push(Feature::new(Aspect::Branch, (first, second)));
            }
        }
    }
    features.push(Feature::new(Aspect::Path, path));
    features
}

/// How many bits it takes.
pub(super) fn magnitude(count: u64) -> u32 {
    u64::BITS - count.leading_zeros()
}
