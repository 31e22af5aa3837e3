//! A spec's inputs as a proptest strategy, shrunk as `judge` shrinks them.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread;

use proptest::prelude::any;
use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use crate::generate::{Generator, Size};
use crate::shrink::{Oracle, shrink};
use crate::spec::Spec;

impl Spec {
    /// Valid inputs, as a proptest [`Strategy`].
    ///
    /// ```
    /// use gabarito::{Size, Spec};
    /// use proptest::test_runner::{TestError, TestRunner};
    ///
    /// let spec = Spec::built_in("optical-mark")?;
    /// let outcome = TestRunner::deterministic().run(&spec.inputs(Size::Small), |input| {
    ///     proptest::prop_assert!(!spec.solve(input.as_bytes())?.contains(&b'B'));
    ///     Ok(())
    /// });
    /// assert!(matches!(outcome, Err(TestError::Fail(_, input)) if input == "1\n128 0 128 128 128\n0\n"));
    /// # Ok::<(), gabarito::Error>(())
    /// ```
    pub fn inputs(&self, size: Size) -> Inputs {
        Inputs { spec: self.clone(), size }
    }
}

/// The strategy that [`Spec::inputs`] returns.
#[derive(Clone, Debug)]
pub struct Inputs {
    spec: Spec,
    size: Size,
}

impl Strategy for Inputs {
    type Tree = InputTree;
    type Value = String;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        let seed = any::<u64>().new_tree(runner)?.current();
        let input = self.spec.generate(seed, self.size).map_err(|error| error.to_string())?;
        Ok(InputTree { spec: self.spec.clone(), failing: input, candidate: None, shrinker: None })
    }
}

/// One input of [`Inputs`], on its way to being shrunk.
#[derive(Debug)]
pub struct InputTree {
    spec: Spec,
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
            let (spec, input) = (self.spec.clone(), self.failing.clone());
            thread::spawn(move || {
                shrink(&Generator::new(&spec), input, &mut Remote { offer, verdicts, is_gone: false })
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
        let verdict = self.offer.send(input.to_vec()).ok().and_then(|()| self.verdicts.recv().ok());
        self.is_gone = verdict.is_none();
        verdict.unwrap_or(false)
    }

    fn is_over(&self) -> bool {
        self.is_gone
    }
}
