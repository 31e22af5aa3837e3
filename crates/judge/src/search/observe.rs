//! From inputs to what the corpus keeps of them.

use std::collections::HashSet;

use engine::testgen::generate::Generator;
use run::instrument::{Request, Response, Status};
use support::error::Result;

use super::corpus::Observation;
use super::feature::{Aspect, Feature};
use super::runner::Runner;
use super::shape::{self, Landmarks};
use super::{answer, feature};

/// A longer input is only ever run as it is, and has no shape.
pub(super) const MAX_SMALL_BYTES: usize = 4 << 10;

/// What every part of the search shares, and none changes.
pub(super) struct Subject<'a> {
    pub generator: &'a Generator<'a>,
    pub runner: Runner<'a>,
    pub landmarks: Landmarks,
}

impl Subject<'_> {
    /// On this thread, in order. Those after a few time-outs may be missing.
    pub(super) fn observe(
        &self,
        inputs: Vec<Vec<u8>>,
        step_limit: u64,
    ) -> Result<Vec<Observation>> {
        let requests: Vec<_> = inputs
            .iter()
            .map(|input| Request::new(input, step_limit))
            .collect();
        let responses = self.runner.run(&requests)?;
        let runs = inputs.into_iter().zip(responses);
        Ok(runs
            .map(|(input, response)| self.observation(input, response))
            .collect())
    }

    pub(super) fn observation(&self, input: Vec<u8>, response: Response) -> Observation {
        let mut observation = Observation {
            is_discarded: self.runner.is_discarded(&response),
            input,
            response,
            kind: 0,
            features: Vec::new(),
        };
        let Observation {
            input, response, ..
        } = &observation;
        let (kind, mut features) = match response.status {
            Status::Exit(0) => self.answered(input, response),
            Status::Unfinished => (0, self.unfinished(input)),
            _ => return observation,
        };
        let mut seen = HashSet::new();
        features.retain(|feature| seen.insert(feature.identity()));
        observation.kind = kind;
        observation.features = features;
        observation
    }

    /// The kind of the answer, and the features.
    fn answered(&self, input: &[u8], response: &Response) -> (u64, Vec<Feature>) {
        let answer::Answer { kind, mut features } =
            answer::describe(&response.output, &self.landmarks.dictionary);
        features.extend(feature::of_run(response, self.runner.probes(), kind));
        features.extend(self.shape(input, kind));
        (kind, features)
    }

    fn unfinished(&self, input: &[u8]) -> Vec<Feature> {
        let mut features = self.shape(input, 0);
        for feature in &mut features {
            feature.aspect = Aspect::Slow;
        }
        features
    }

    fn shape(&self, input: &[u8], kind: u64) -> Vec<Feature> {
        if input.len() > MAX_SMALL_BYTES {
            return Vec::new();
        }
        let tree = self.generator.tree(input);
        tree.map_or(Vec::new(), |tree| {
            shape::features(&tree, &self.landmarks, kind)
        })
    }
}
