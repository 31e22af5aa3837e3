//! What a search learned of its suite and of the solution.

use std::collections::HashMap;
use std::mem::discriminant;
use std::path::PathBuf;

use run::instrument::{Change, Obstacle};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// How many the search ran.
    pub inputs: usize,
    /// Why it had only the answers of a program to go by.
    pub obstacle: Option<Obstacle>,
    /// Whether the clock ended it, so that another search may choose other tests.
    pub is_cut_short: bool,
    pub mutants: usize,
    pub survivors: Vec<Survivor>,
    /// Lines of the solution.
    pub unreached: Vec<usize>,
    /// How many tests are too large or too slow to run the mutants on.
    pub unwatched: usize,
    pub faults: Vec<SolutionFault>,
    /// The most that the solution took for one test: seconds of CPU time, and bytes.
    pub most_seconds: f64,
    pub most_memory: u64,
}

/// A change to the solution that no test notices.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Survivor {
    pub line: usize,
    pub column: usize,
    /// What is changed.
    pub code: String,
    pub change: Change,
}

/// A valid input on which the solution cannot be trusted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SolutionFault {
    /// The smallest found.
    pub input: String,
    pub cause: Cause,
    /// Whether such inputs are kept out of the suite. They are not if nearly all are such.
    pub is_left_out: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    /// The error that solving gives, and its notes.
    Failed {
        message: String,
        notes: Vec<String>,
    },
    Overran {
        seconds: u64,
    },
    /// A sanitizer said this.
    Undefined {
        said: String,
    },
    /// Two runs gave these two outputs.
    Erratic {
        outputs: [String; 2],
    },
    /// An accepted submission gives an `output` that is wrong for the solution's `answer`.
    Disputed {
        program: PathBuf,
        answer: String,
        output: String,
    },
}

impl Cause {
    pub(super) fn is_like(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other)
    }
}

/// How the answers of a suite are spread.
pub struct Answers {
    pub tests: usize,
    pub distinct: usize,
    pub commonest: Vec<u8>,
    /// How many tests have it.
    pub commonest_count: usize,
}

impl Answers {
    pub(super) fn of(outputs: &[&[u8]]) -> Self {
        let mut counts: HashMap<&[u8], usize> = HashMap::new();
        for &output in outputs {
            *counts.entry(output).or_default() += 1;
        }
        let commonest = counts.iter().map(|(&output, &count)| (count, output)).max();
        let (commonest_count, commonest) = commonest.unwrap_or_default();
        Self {
            tests: outputs.len(),
            distinct: counts.len(),
            commonest: commonest.to_vec(),
            commonest_count,
        }
    }

    /// Whether a program that ignores its input could pass most tests. With two answers, one has
    /// half of them at best, so that cannot be the mark.
    pub fn is_lopsided(&self) -> bool {
        const FEW_TESTS: usize = 10;
        self.tests >= FEW_TESTS && 3 * self.commonest_count > 2 * self.tests
    }
}
