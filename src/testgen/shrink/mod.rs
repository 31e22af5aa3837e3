//! Making a failing input small.
//!
//! Each step edits the input's tree and has the generator's writer repair the rest, so that counts,
//! serial numbers and bounds stay true. A candidate is kept if it is valid, simpler, and still fails.

mod cut;
mod values;

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::input::read::Match;
use crate::spec::format::{Format, Kind};
use crate::testgen::generate::{Edit, Generator, Guide, Plan, Rng, Size};

/// How many places of a long list a quick round tries to cut at, for each length of cut.
const QUICK_CUTS: usize = 8;
/// How many fresh inputs are drawn in the search for a shorter one, and how many of them are run.
const FRESH_DRAWS: u64 = 1500;
const FRESH_RUNS: usize = 120;

/// Says which inputs fail.
pub(crate) trait Oracle {
    fn fails(&mut self, input: &[u8]) -> bool;

    /// Whether there is no time for more.
    fn is_over(&self) -> bool;
}

struct Shrinker<'a> {
    generator: &'a Generator<'a>,
    format: &'a Format,
    oracle: &'a mut dyn Oracle,
    input: Vec<u8>,
    tree: Vec<Match>,
    tried: HashSet<u64>,
    runs: usize,
    improvements: u64,
    /// How many words the input had at the last search for a shorter one.
    searched_at: Option<usize>,
}

/// The simplest input that was found to fail as the valid `input` does.
pub(crate) fn shrink(
    generator: &Generator<'_>,
    input: Vec<u8>,
    oracle: &mut dyn Oracle,
) -> Vec<u8> {
    let Some(tree) = generator.tree(&input) else {
        return input;
    };
    let mut shrinker = Shrinker {
        generator,
        format: generator.format,
        oracle,
        input,
        tree,
        tried: HashSet::new(),
        runs: 0,
        improvements: 0,
        searched_at: None,
    };
    // Cheap rounds come first, in case time runs out.
    let rounds: [fn(&mut Shrinker<'_>); 4] = [
        |shrinker| {
            shrinker.cut_everywhere(QUICK_CUTS);
            shrinker.simplify_in_bulk();
        },
        |shrinker| shrinker.cut_everywhere(usize::MAX),
        |shrinker| {
            // These look for fewer words, and plainer values give them no new lead.
            if shrinker.searched_at.replace(words(&shrinker.input)) != Some(words(&shrinker.input))
            {
                shrinker.cut_and_stretch();
                shrinker.look_afresh();
            }
        },
        |shrinker| shrinker.simplify_one_by_one(),
    ];
    let mut next = 0;
    while next < rounds.len() && !shrinker.oracle.is_over() {
        let before = shrinker.improvements;
        rounds[next](&mut shrinker);
        next = if shrinker.improvements > before {
            0
        } else {
            next + 1
        };
    }
    shrinker.input
}

fn words(input: &[u8]) -> usize {
    input
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .count()
}

/// Fewer words; then fewer bytes; then plainer ones. There is no endless chain of simpler inputs.
pub(crate) fn is_simpler(a: &[u8], b: &[u8]) -> bool {
    let plainness = |&byte: &u8| match byte {
        b'.' | b'0'..=b'9' => (0, byte),
        b'a'..=b'z' => (1, byte),
        b'A'..=b'Z' => (2, byte),
        _ => (3, byte),
    };
    (words(a), a.len())
        .cmp(&(words(b), b.len()))
        .then_with(|| a.iter().map(plainness).cmp(b.iter().map(plainness)))
        .is_lt()
}

impl Shrinker<'_> {
    fn kind(&self, position: usize) -> &Kind {
        &self.format.nodes[self.tree[position].node].kind
    }

    fn text(&self, position: usize) -> &[u8] {
        &self.input[self.tree[position].start..self.tree[position].end]
    }

    /// Calls `visit` with each position of the tree, which may change on the way.
    fn at_each_position(&mut self, mut visit: impl FnMut(&mut Self, usize)) {
        let mut position = 0;
        while position < self.tree.len() && !self.oracle.is_over() {
            visit(self, position);
            position += 1;
        }
    }

    fn try_edit(&mut self, edit: &Edit) -> bool {
        !self.oracle.is_over()
            && self
                .generator
                .rewrite(Guide {
                    input: &self.input,
                    tree: &self.tree,
                    edit,
                })
                .is_some_and(|candidate| self.try_input(candidate))
    }

    fn try_input(&mut self, candidate: Vec<u8>) -> bool {
        let mut hasher = DefaultHasher::new();
        candidate.hash(&mut hasher);
        if !is_simpler(&candidate, &self.input)
            || !self.tried.insert(hasher.finish())
            || !matches!(self.generator.is_valid(&candidate), Ok(true))
        {
            return false;
        }
        self.runs += 1;
        let Some(tree) = self
            .oracle
            .fails(&candidate)
            .then(|| self.generator.tree(&candidate))
            .flatten()
        else {
            return false;
        };
        (self.input, self.tree) = (candidate, tree);
        self.improvements += 1;
        true
    }

    /// No edit leads from one cause of failure to a shorter one, but a new input may have it.
    fn look_afresh(&mut self) {
        let (most_runs, length) = (self.runs + FRESH_RUNS, words(&self.input));
        // A validator makes every draw cost a run.
        let draws = if self.generator.validator.is_some() {
            FRESH_RUNS as u64 / 4
        } else {
            FRESH_DRAWS
        };
        for draw in 0..draws {
            if self.runs >= most_runs || self.oracle.is_over() {
                return;
            }
            let plan = if draw % 4 == 0 {
                Size::Min.into()
            } else {
                Plan::within(draw % 4)
            };
            let Ok(fresh) = self.generator.generate(Rng::new(0, draw), plan) else {
                return;
            };
            if words(&fresh.input) < length && self.try_input(fresh.input) {
                return;
            }
        }
    }
}
