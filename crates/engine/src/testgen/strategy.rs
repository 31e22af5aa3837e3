//! A spec's inputs as proptest strategies, shrunk as `judge` shrinks them.

use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde::de::DeserializeOwned;
use support::error::Result;

use super::generate::{Generator, Programs, Rng, Size};
use super::shrink::{Oracle, shrink};
use crate::input::parse;
use crate::spec::format::Format;

/// The strategy that `Spec::inputs` returns.
#[derive(Clone, Debug)]
pub struct Inputs {
    format: Arc<Format>,
    programs: Programs,
    size: Size,
}

impl Inputs {
    #[doc(hidden)]
    pub fn new(format: Arc<Format>, programs: Programs, size: Size) -> Self {
        Self {
            format,
            programs,
            size,
        }
    }

    fn generator(&self) -> Generator<'_> {
        Generator::new(&self.format, self.programs.clone())
    }
}

impl Strategy for Inputs {
    type Tree = InputTree;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let seed = any::<u64>().new_tree(runner)?.current();
        let generated = self
            .generator()
            .generate(Rng::new(seed, 0), self.size.into());
        let failing = generated.map_err(|error| error.to_string())?.input;
        Ok(InputTree {
            inputs: self.clone(),
            failing,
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
    shrinker: Option<ShrinkerThread>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum TestOutcome {
    Failed,
    Passed,
}

impl InputTree {
    fn bytes(&self) -> &[u8] {
        self.candidate.as_ref().unwrap_or(&self.failing)
    }

    /// Tells the shrinker how its candidate did, and waits for the next.
    fn advance(&mut self, outcome: TestOutcome) -> bool {
        let start = || ShrinkerThread::start(self.inputs.clone(), self.failing.clone());
        let shrinker = self.shrinker.get_or_insert_with(start);
        if let Some(candidate) = self.candidate.take() {
            // A shrinker that has ended needs no answer.
            let _ = shrinker.outcomes.send(outcome);
            if outcome == TestOutcome::Failed {
                self.failing = candidate;
            }
        }
        self.candidate = shrinker.candidates.recv().ok();
        self.candidate.is_some()
    }
}

impl ValueTree for InputTree {
    type Value = String;

    fn current(&self) -> String {
        String::from_utf8_lossy(self.bytes()).into_owned()
    }

    fn simplify(&mut self) -> bool {
        self.advance(TestOutcome::Failed)
    }

    fn complicate(&mut self) -> bool {
        if self.candidate.is_none() {
            return false;
        }
        // With no candidate left, going back to the failing input is still a change.
        self.advance(TestOutcome::Passed);
        true
    }
}

/// A shrinker on a thread of its own, since both it and proptest want to ask the questions.
#[derive(Debug)]
struct ShrinkerThread {
    candidates: Receiver<Vec<u8>>,
    outcomes: Sender<TestOutcome>,
}

impl ShrinkerThread {
    fn start(inputs: Inputs, failing: Vec<u8>) -> Self {
        let (offers, candidates) = channel();
        let (outcomes, answers) = channel();
        let mut oracle = ProptestOracle {
            offers,
            answers,
            has_stopped: false,
        };
        thread::spawn(move || shrink(&inputs.generator(), failing, &mut oracle));
        Self {
            candidates,
            outcomes,
        }
    }
}

/// The shrinker's ends of the two channels.
struct ProptestOracle {
    offers: Sender<Vec<u8>>,
    answers: Receiver<TestOutcome>,
    has_stopped: bool,
}

impl Oracle for ProptestOracle {
    fn fails(&mut self, input: &[u8]) -> bool {
        let offered = self.offers.send(input.to_vec()).ok();
        let outcome = offered.and_then(|()| self.answers.recv().ok());
        self.has_stopped = outcome.is_none();
        outcome == Some(TestOutcome::Failed)
    }

    fn is_over(&self) -> bool {
        self.has_stopped
    }
}

/// The strategy of [`Inputs`] that are each read as a `T`.
#[derive(Debug)]
pub struct TypedInputs<T> {
    inputs: Inputs,
    target: PhantomData<fn() -> T>,
}

impl<T> TypedInputs<T> {
    pub fn new(inputs: Inputs) -> Self {
        Self {
            inputs,
            target: PhantomData,
        }
    }
}

impl<T> Clone for TypedInputs<T> {
    fn clone(&self) -> Self {
        Self::new(self.inputs.clone())
    }
}

impl<T: DeserializeOwned + Debug> Strategy for TypedInputs<T> {
    type Tree = TypedInputTree<T>;
    type Value = T;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let tree = TypedInputTree {
            input: self.inputs.new_tree(runner)?,
            target: PhantomData,
        };
        // A type that does not fit ends the run with the reason, rather than skipping the input.
        tree.read().map_err(|error| error.to_string())?;
        Ok(tree)
    }
}

pub struct TypedInputTree<T> {
    input: InputTree,
    target: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> TypedInputTree<T> {
    fn read(&self) -> Result<T> {
        parse::whole(&self.input.inputs.format, &mut self.input.bytes())
    }

    /// Passes over each candidate that does not fit the type, since it cannot show the failure.
    fn skip_misfits(&mut self) {
        while self.input.candidate.is_some() && self.read().is_err() {
            self.input.advance(TestOutcome::Passed);
        }
    }
}

impl<T: DeserializeOwned + Debug> ValueTree for TypedInputTree<T> {
    type Value = T;

    fn current(&self) -> T {
        self.read()
            .expect("only an input that fits the type becomes current")
    }

    fn simplify(&mut self) -> bool {
        self.input.simplify();
        self.skip_misfits();
        self.input.candidate.is_some()
    }

    fn complicate(&mut self) -> bool {
        let has_changed = self.input.complicate();
        self.skip_misfits();
        has_changed
    }
}
