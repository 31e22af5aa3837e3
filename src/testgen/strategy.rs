//! A spec's inputs as a proptest strategy, shrunk as `judge` shrinks them.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::input::validate::Validator;
use crate::spec::format::Format;
use crate::testgen::generate::{Generator, Rng, Size};
use crate::testgen::shrink::{Oracle, shrink};

/// The strategy that [`Spec::inputs`](crate::Spec::inputs) returns.
#[derive(Clone, Debug)]
pub struct Inputs {
    format: Arc<Format>,
    validator: Option<Arc<dyn Validator>>,
    size: Size,
}

impl Inputs {
    pub(crate) fn new(
        format: Arc<Format>,
        validator: Option<Arc<dyn Validator>>,
        size: Size,
    ) -> Self {
        Self {
            format,
            validator,
            size,
        }
    }

    fn generator(&self) -> Generator<'_> {
        Generator::new(&self.format, self.validator.as_deref())
    }
}

impl Strategy for Inputs {
    type Tree = InputTree;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let seed = any::<u64>().new_tree(runner)?.current();
        let input = self
            .generator()
            .generate(Rng::new(seed, 0), self.size.into())
            .map_err(|error| error.to_string())?
            .input;
        Ok(InputTree {
            inputs: self.clone(),
            failing: input,
            candidate: None,
            shrinker: None,
        })
    }
}

/// One input of [`Inputs`], on its way to being shrunk.
#[derive(Debug)]
pub struct InputTree {
    inputs: Inputs,
    failing: Vec<u8>,
    candidate: Option<Vec<u8>>,
    /// The shrinker asks questions and proptest wants to ask too, so the shrinker gets a thread.
    shrinker: Option<(Sender<bool>, Receiver<Vec<u8>>)>,
}

impl InputTree {
    /// Tells the shrinker whether its candidate failed, and waits for the next.
    fn advance(&mut self, has_failed: bool) -> bool {
        let (verdicts, candidates) = self.shrinker.get_or_insert_with(|| {
            let ((tell, verdicts), (offer, candidates)) = (channel(), channel());
            let (inputs, input) = (self.inputs.clone(), self.failing.clone());
            thread::spawn(move || {
                shrink(
                    &inputs.generator(),
                    input,
                    &mut Remote {
                        offer,
                        verdicts,
                        is_gone: false,
                    },
                )
            });
            (tell, candidates)
        });
        if let Some(candidate) = self.candidate.take() {
            let _ = verdicts.send(has_failed);
            if has_failed {
                self.failing = candidate;
            }
        }
        self.candidate = candidates.recv().ok();
        self.candidate.is_some()
    }
}

impl ValueTree for InputTree {
    type Value = String;

    fn current(&self) -> String {
        String::from_utf8_lossy(self.candidate.as_ref().unwrap_or(&self.failing)).into_owned()
    }

    fn simplify(&mut self) -> bool {
        self.advance(true)
    }

    fn complicate(&mut self) -> bool {
        // With no candidate left, going back to the failing input is still a change.
        let has_candidate = self.candidate.is_some();
        if has_candidate {
            self.advance(false);
        }
        has_candidate
    }
}

struct Remote {
    offer: Sender<Vec<u8>>,
    verdicts: Receiver<bool>,
    is_gone: bool,
}

impl Oracle for Remote {
    fn fails(&mut self, input: &[u8]) -> bool {
        let verdict = self
            .offer
            .send(input.to_vec())
            .ok()
            .and_then(|()| self.verdicts.recv().ok());
        self.is_gone = verdict.is_none();
        verdict.unwrap_or(false)
    }

    fn is_over(&self) -> bool {
        self.is_gone
    }
}
