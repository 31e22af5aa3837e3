//! Making a failing input small.
//!
//! Each step edits the input's tree and has the generator repair the rest, so that counts, serial
//! numbers and bounds stay true. A candidate is kept if it is valid, simpler, and still fails.

mod cut;
mod hoist;
mod labels;
mod removal;
mod values;

use std::collections::HashSet;

use support::digest::digest;

use super::generate::{Fidelity, Generator, Plan, Rng, Size};
use crate::input::tree::{Draft, Edits, MatchId, Tree};

/// How many places of a long list a quick round tries to cut at, for each length of cut.
const QUICK_CUTS: usize = 8;
/// How many fresh inputs are drawn in the search for a shorter one, and how many of them are run.
const FRESH_DRAWS: u64 = 1500;
const FRESH_RUNS: u64 = 120;

/// Says which inputs fail.
pub trait Oracle {
    fn fails(&mut self, input: &[u8]) -> bool;
    /// Whether there is no time for more.
    fn is_over(&self) -> bool;
}

struct Shrinker<'a> {
    generator: &'a Generator<'a>,
    oracle: &'a mut dyn Oracle,
    /// The simplest failing input so far.
    tree: Tree,
    /// The hash of each candidate that has been tried.
    tried: HashSet<u64>,
    runs: u64,
    improvements: u64,
    /// How many words the input had at the last search for a shorter one.
    searched_at: Option<usize>,
}

/// The simplest input that was found to fail as the valid `input` does.
pub fn shrink(generator: &Generator<'_>, input: Vec<u8>, oracle: &mut dyn Oracle) -> Vec<u8> {
    let Some(tree) = generator.tree(&input).filter(|_| generator.may_edit()) else {
        return input;
    };
    drop(input);
    let mut shrinker = Shrinker {
        generator,
        oracle,
        tree,
        tried: HashSet::new(),
        runs: 0,
        improvements: 0,
        searched_at: None,
    };
    // Cheap rounds come first, in case time runs out.
    let rounds: [fn(&mut Shrinker<'_>); 4] = [
        |shrinker| {
            shrinker.hoist_everywhere();
            shrinker.cut_everywhere(QUICK_CUTS);
            shrinker.simplify_in_bulk();
        },
        |shrinker| shrinker.cut_everywhere(usize::MAX),
        |shrinker| shrinker.look_for_fewer_words(),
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
    shrinker.tree.into_bytes()
}

fn words(input: &[u8]) -> usize {
    input
        .split(u8::is_ascii_whitespace)
        .filter(|word| !word.is_empty())
        .count()
}

/// Fewer words; then fewer bytes; then plainer ones. There is no endless chain of simpler inputs.
fn is_simpler(a: &[u8], b: &[u8]) -> bool {
    let size = |input: &[u8]| (words(input), input.len());
    let plainness = |&byte: &u8| match byte {
        b'.' | b'0'..=b'9' => (0, byte),
        b'a'..=b'z' => (1, byte),
        b'A'..=b'Z' => (2, byte),
        _ => (3, byte),
    };
    let by_bytes = || a.iter().map(plainness).cmp(b.iter().map(plainness));
    size(a).cmp(&size(b)).then_with(by_bytes).is_lt()
}

impl Shrinker<'_> {
    /// Calls `visit` with each match of the tree, which may change on the way.
    fn at_each_match(&mut self, mut visit: impl FnMut(&mut Self, MatchId)) {
        let mut id = MatchId::new(0);
        while self.tree.get(id).is_some() && !self.oracle.is_over() {
            visit(self, id);
            id += 1;
        }
    }

    fn try_edits(&mut self, edits: Edits<'_>) -> bool {
        if self.oracle.is_over() {
            return false;
        }
        let repaired = self
            .generator
            .repair(&Draft::new(&self.tree, edits), Fidelity::Loose);
        repaired.is_ok_and(|candidate| self.try_input(&candidate))
    }

    fn try_input(&mut self, candidate: &[u8]) -> bool {
        if !is_simpler(candidate, self.tree.bytes()) || !self.is_untried(candidate) {
            return false;
        }
        if !matches!(self.generator.is_valid(candidate), Ok(true)) {
            return false;
        }
        self.runs += 1;
        if !self.oracle.fails(candidate) {
            return false;
        }
        let Some(tree) = self.generator.tree(candidate) else {
            return false;
        };
        self.tree = tree;
        self.improvements += 1;
        true
    }

    fn is_untried(&mut self, candidate: &[u8]) -> bool {
        self.tried.insert(digest(candidate))
    }

    fn look_for_fewer_words(&mut self) {
        // Plainer values give these searches no new lead.
        let length = words(self.tree.bytes());
        if self.searched_at.replace(length) != Some(length) {
            self.cut_and_stretch();
            self.look_afresh();
        }
    }

    /// No edit leads from one cause of failure to a shorter one, but a new input may have it.
    fn look_afresh(&mut self) {
        let most_runs = self.runs + FRESH_RUNS;
        let length = words(self.tree.bytes());
        // A validator makes every draw cost a run.
        let draws = if self.generator.programs.are_run() {
            FRESH_RUNS / 4
        } else {
            FRESH_DRAWS
        };
        for draw in 0..draws {
            if self.runs >= most_runs || self.oracle.is_over() {
                return;
            }
            let plan = match draw % 4 {
                0 => Size::Min.into(),
                reach => Plan::within(reach),
            };
            let Ok(fresh) = self.generator.generate(Rng::new(0, draw), plan) else {
                return;
            };
            if words(&fresh.input) < length && self.try_input(&fresh.input) {
                return;
            }
        }
    }
}
