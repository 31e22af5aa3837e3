//! How judging tells of what happens before it is done.

use run::instrument::Obstacle;
use support::diagnostic::Diagnostic;

use super::strength::{Answers, SolutionFault};

pub trait Observer {
    fn warn(&mut self, warning: Warning);

    /// A stage is over once `done` reaches `total`.
    fn progress(&mut self, stage: Stage, done: usize, total: usize);
}

#[derive(Clone, Copy)]
pub enum Stage {
    Searching,
    /// The solution answers the chosen tests.
    Answering,
    Judging,
}

/// A reason to trust the verdicts less.
pub enum Warning {
    /// With no solution, no test is generated and no failure is shrunk.
    NoSolution,
    /// The same.
    NoGrammar,
    /// What the generator says that it cannot reach.
    Generator(Diagnostic),
    SolutionFault(SolutionFault),
    /// The solution's source has this call.
    ReadsClock {
        call: &'static str,
    },
    NotInstrumented(Obstacle),
    SearchCutShort,
    /// These lines of the solution.
    Unreached(Vec<usize>),
    /// Most tests have one answer.
    ConstantPasses(Answers),
    /// The solution takes so many seconds on one test, of the `limit`.
    SolutionNearTime {
        seconds: f64,
        limit: f64,
    },
    /// The same, in bytes.
    SolutionNearMemory {
        bytes: u64,
        limit: u64,
    },
    /// The answers are rounded to so few decimal places that an exact one is out of tolerance.
    ToleranceTooFine {
        places: i64,
    },
    /// So many tests are in no group of `[score]`.
    UnscoredTests(usize),
}
