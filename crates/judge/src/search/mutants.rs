//! Runs the solution's mutants, to find inputs on which one small change decides the answer.
//!
//! A mutant is run only on inputs that infect it: those on which its probe had an outcome that it
//! changes. It is killed by an input on which its answer would be judged wrong, if that input is
//! firm enough to be a test.
//!
//! A *late* mutant begins to differ only once its probe has been passed many times. It stands for a
//! search that is cut short, or a table that fills up, and is killed by an input whose answer is decided
//! late. Only the search knows of those.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use engine::testgen::generate::Rng;
use run::instrument::{EQUAL, Mutant, ProbeId, Request, Response, Status};
use support::error::Result;

use super::Survivor;
use super::corpus::{Corpus, EntryId};
use super::fair::Sieve;
use super::feature::{Aspect, Feature};
use super::runner::{MAX_SMALL_BYTES, SolutionRunner, Subject, start_price};
use crate::problem::Problem;
use crate::rounding::Firmness;

/// A mutant that under one input in so many kills stands for a subtle fault. It gets more killers
/// as the search goes on, so that they are not all alike.
const RARITY: usize = 6;
const INPUTS_PER_KILLER: usize = 700;
const MAX_KILLERS: usize = 20;
/// Of those, so many may have one way through the solution.
const MAX_ALIKE_KILLERS: usize = 4;
/// How often a late mutant's probe is passed before it differs. It gets one run for so many of another's.
const DELAYS: [u64; 3] = [12, 100, 800];
const RUNS_PER_LATE_RUN: usize = 2;
const LEAST_LATE_RUNS: usize = 3;
/// How often one mutant is run in one pass.
const MAX_RUNS: usize = 24;
/// How many of the suite's tests a mutant is run on, whatever the budget.
const LEAST_FINAL_RUNS: usize = 8;
/// About how many runs it takes to learn whether a killer is firm.
const RUNS_FOR_FIRMNESS: u64 = 8;

/// The position of a mutant, and an entry to run it on.
type MutantTrial = (usize, EntryId);

/// What is known of one mutant.
struct MutantRuns {
    mutant: Mutant,
    /// The entries that infect it, in the order in which they were found.
    infecting: Vec<EntryId>,
    tried: HashSet<EntryId>,
    killers: Vec<EntryId>,
    /// The entries that kill it, but whose own answer is not firm.
    unsure_killers: Vec<EntryId>,
}

impl MutantRuns {
    fn is_late(&self) -> bool {
        self.mutant.delay > 0
    }

    /// Whether it needs more killers, once the search has run so many `inputs`.
    fn wants_runs(&self, inputs: usize) -> bool {
        // Few inputs are long enough to infect a late one, and that says nothing of its subtlety.
        let infecting = if self.is_late() {
            inputs
        } else {
            self.infecting.len()
        };
        let is_subtle = RARITY * self.killers.len() * infecting < self.tried.len() * inputs;
        let wanted = if is_subtle {
            2 + inputs / INPUTS_PER_KILLER
        } else {
            1
        };
        self.killers.len() < wanted.min(MAX_KILLERS) && self.tried.len() < self.infecting.len()
    }
}

pub(super) struct Mutants<'a> {
    subject: &'a Subject<'a>,
    problem: &'a Problem,
    runner: &'a SolutionRunner<'a>,
    records: Vec<MutantRuns>,
    /// The positions in `records` of each probe's mutants.
    by_probe: Vec<Range<usize>>,
    /// How many entries of the corpus have been looked through.
    indexed: usize,
    rng: Rng,
}

impl<'a> Mutants<'a> {
    pub(super) fn new(subject: &'a Subject<'a>, rng: Rng) -> Self {
        let (problem, runner) = (subject.problem, &subject.runner);
        let mut records = Vec::new();
        let mut by_probe = Vec::new();
        for (position, probe) in runner.probes().iter().enumerate() {
            let first = records.len();
            let mutants = probe.mutants(ProbeId::new(position));
            let tests = mutants
                .iter()
                .filter(|own| !probe.is_constant() && own.differs_on != EQUAL);
            let late = tests.flat_map(|&own| DELAYS.map(|delay| Mutant { delay, ..own }));
            for mutant in mutants.iter().copied().chain(late) {
                records.push(MutantRuns {
                    mutant,
                    infecting: Vec::new(),
                    tried: HashSet::new(),
                    killers: Vec::new(),
                    unsure_killers: Vec::new(),
                });
            }
            by_probe.push(first..records.len());
        }
        Self {
            subject,
            problem,
            runner,
            records,
            by_probe,
            indexed: 0,
            rng,
        }
    }

    pub(super) fn count(&self) -> usize {
        self.records.iter().filter(|own| !own.is_late()).count()
    }

    /// Picks an infecting input for each mutant that is still alive. The less else happens in a run,
    /// the less can hide the change.
    pub(super) fn leads(&mut self, corpus: &Corpus) -> Vec<EntryId> {
        let events = |&id: &EntryId| -> u32 {
            let readings = corpus.entries[id].response.readings.iter();
            readings.map(|reading| reading.outcomes.count_ones()).sum()
        };
        let mut leads = Vec::new();
        for record in &self.records {
            if record.killers.is_empty() && !record.infecting.is_empty() && !record.is_late() {
                let rivals = 0..1 << self.rng.up_to(6);
                let rivals = rivals.map(|_| *self.rng.choose(&record.infecting));
                leads.extend(rivals.min_by_key(events));
            }
        }
        leads
    }

    /// Makes about so many `runs`, first of the mutants that have had the fewest. Returns the price.
    pub(super) fn pass(
        &mut self,
        corpus: &mut Corpus,
        sieve: &Sieve<'_>,
        runs: usize,
    ) -> Result<u64> {
        self.index(corpus);
        let mut wanting: Vec<usize> = (0..self.records.len()).collect();
        wanting.retain(|&position| self.records[position].wants_runs(corpus.entries.len()));
        let weight = |own: &MutantRuns| if own.is_late() { RUNS_PER_LATE_RUN } else { 1 };
        wanting.sort_by_key(|&position| {
            self.records[position].tried.len() * weight(&self.records[position])
        });

        let mut trials = Vec::new();
        for position in wanting {
            if trials.len() >= runs {
                break;
            }
            let MutantRuns { tried, killers, .. } = &self.records[position];
            for _ in 0..(tried.len() / (1 + killers.len())).clamp(1, MAX_RUNS) {
                let entry = self.candidate(position, corpus);
                if self.records[position].tried.insert(entry) {
                    trials.push((position, entry));
                }
            }
        }
        self.attempt(&trials, corpus, sieve)
    }

    /// The comparisons for which no firm input yet tells `>` from `>=`.
    pub(super) fn open_cut_offs(&self) -> BTreeSet<ProbeId> {
        let is_open =
            |record: &&MutantRuns| record.mutant.differs_on == EQUAL && record.killers.is_empty();
        let open = self.records.iter().filter(is_open);
        open.map(|record| record.mutant.probe).collect()
    }

    /// Runs each mutant that is still alive on those of the new `entries` that infect it.
    pub(super) fn try_on(
        &mut self,
        entries: &[EntryId],
        corpus: &mut Corpus,
        sieve: &Sieve<'_>,
    ) -> Result<()> {
        self.index(corpus);
        let mut trials = Vec::new();
        for (position, record) in self.records.iter_mut().enumerate() {
            for &id in entries {
                if record.killers.is_empty()
                    && !record.is_late()
                    && record.infecting.binary_search(&id).is_ok()
                    && record.tried.insert(id)
                {
                    trials.push((position, id));
                }
            }
        }
        self.attempt(&trials, corpus, sieve).map(drop)
    }

    /// Makes the `trials`, and notes the killers. Returns the price.
    fn attempt(
        &mut self,
        trials: &[MutantTrial],
        corpus: &mut Corpus,
        sieve: &Sieve<'_>,
    ) -> Result<u64> {
        let (kills, mut price) = self.run(trials, corpus)?;

        let killers = Vec::from_iter(kills.iter().map(|&(_, id)| id));
        if sieve.precision().is_some() {
            let distinct = HashSet::<&EntryId>::from_iter(&killers);
            price += distinct.len() as u64 * RUNS_FOR_FIRMNESS * self.runner.prices.run;
        }
        let firmness = sieve.firmness_of_answered(corpus, &killers)?;
        for ((position, id), firmness) in kills.into_iter().zip(firmness) {
            match firmness {
                Firmness::Firm => self.note_kill(position, id, corpus),
                _ => self.records[position].unsure_killers.push(id),
            }
        }
        Ok(price)
    }

    fn note_kill(&mut self, position: usize, id: EntryId, corpus: &mut Corpus) {
        let record = &mut self.records[position];
        let way = |id: EntryId| {
            corpus.entries[id]
                .response
                .readings
                .iter()
                .map(|own| (own.probe, own.outcomes))
        };
        let alike = record
            .killers
            .iter()
            .filter(|&&other| way(other).eq(way(id)));
        // Where no input goes another way, more that are alike still do some good.
        let is_welcome = alike.count() < MAX_ALIKE_KILLERS || self.rng.one_in(4);
        if record.killers.len() < MAX_KILLERS && is_welcome {
            record.killers.push(id);
            let aspect = if record.is_late() {
                Aspect::LateKill
            } else {
                Aspect::Kill
            };
            // Any long test kills a late mutant that dies at once.
            if !record.is_late() || record.tried.len() > LEAST_LATE_RUNS {
                corpus.add_feature(id, Feature::new(aspect, position));
            }
        }
    }

    /// The other killers of each mutant that has no firm one.
    pub(super) fn lacking_firm_killers(&self) -> Vec<Vec<EntryId>> {
        let alive = self
            .records
            .iter()
            .filter(|record| record.killers.is_empty() && !record.is_late());
        alive.map(|record| record.unsure_killers.clone()).collect()
    }

    fn index(&mut self, corpus: &Corpus) {
        for (id, entry) in corpus.entries.iter_enumerated().skip(self.indexed) {
            if !entry.is_answered() {
                continue;
            }
            for reading in &entry.response.readings {
                for record in &mut self.records[self.by_probe[reading.probe.index()].clone()] {
                    let is_reached = !record.is_late() || reading.hits > record.mutant.delay;
                    if reading.outcomes & record.mutant.differs_on != 0 && is_reached {
                        record.infecting.push(id);
                    }
                }
            }
        }
        self.indexed = corpus.entries.len();
    }

    /// Picks an input to run a mutant on. At first that is the earliest, which many mutants share, so
    /// that few tests kill all the easy ones. Later it is one with a rare feature.
    fn candidate(&mut self, position: usize, corpus: &mut Corpus) -> EntryId {
        // An input that kills one subtle mutant is likely to kill others.
        const ASPECTS: [Aspect; 9] = [
            Aspect::Branch,
            Aspect::Path,
            Aspect::Closeness,
            Aspect::Answer,
            Aspect::Threshold,
            Aspect::NearMiss,
            Aspect::Wandered,
            Aspect::Kill,
            Aspect::LateKill,
        ];
        let record = &self.records[position];
        if record.tried.len() < 2 && record.tried.len() < record.infecting.len() {
            return record.infecting[record.tried.len()];
        }
        const LATE_ASPECTS: [Aspect; 4] = [
            Aspect::Threshold,
            Aspect::Threshold,
            Aspect::NearMiss,
            Aspect::LateKill,
        ];
        let aspects: &[Aspect] = if record.is_late() {
            &LATE_ASPECTS
        } else {
            &ASPECTS
        };
        for _ in 0..self.rng.up_to(if record.is_late() { 30 } else { 8 }) {
            if let Some((entry, _)) = corpus.pick(*self.rng.choose(aspects))
                && record.infecting.binary_search(&entry).is_ok()
                && corpus.entries[entry].input.len() <= MAX_SMALL_BYTES
                && !record.tried.contains(&entry)
            {
                return entry;
            }
        }
        *self.rng.choose(&record.infecting)
    }

    /// Runs each mutant on its entry. Returns the `trials` that killed, and the price.
    fn run(&self, trials: &[MutantTrial], corpus: &Corpus) -> Result<(Vec<MutantTrial>, u64)> {
        let request = |&(position, entry): &MutantTrial| {
            let entry = &corpus.entries[entry];
            // Far past the solution's own steps, it is taken to be in an endless loop.
            let step_limit = 3 * entry.response.steps + self.runner.step_limit(10);
            Request {
                mutant: Some(self.records[position].mutant),
                ..Request::new(&entry.input, step_limit)
            }
        };
        let run = |trial| match self.subject.is_very_late() {
            true => Ok(None),
            false => self
                .runner
                .run(&[request(trial)])
                .map(|mut only| only.pop()),
        };
        let responses = self.problem.map(trials, run)?;

        let (mut kills, mut price) = (Vec::new(), 0);
        for (&(position, id), response) in trials.iter().zip(responses) {
            let Some(response) = response else { continue };
            let entry = &corpus.entries[id];
            price += self.runner.price(&entry.input, &response);
            if self.records[position].killers.len() < MAX_KILLERS
                && self.is_wrong(corpus, id, &response, &mut price)
            {
                kills.push((position, id));
            }
        }
        Ok((kills, price))
    }

    fn is_wrong(&self, corpus: &Corpus, id: EntryId, mutant: &Response, price: &mut u64) -> bool {
        let entry = &corpus.entries[id];
        if mutant.status != Status::Exit(0) {
            return true;
        }
        let (protocol, answer) = (&self.problem.protocol, &entry.response.output);
        if let Some(checker) = &self.problem.spec.checker
            && mutant.output != *answer
        {
            *price += start_price(&checker.program);
        }
        // An output that upsets the checker is not accepted either.
        let agrees = protocol.agrees(&entry.input, answer, &mutant.output);
        !agrees.unwrap_or(false)
    }

    /// The mutants that no test of the `suite` is seen to kill, within the `budget`.
    pub(super) fn survivors(
        &mut self,
        corpus: &mut Corpus,
        suite: &[EntryId],
        budget: u64,
    ) -> Result<Vec<Survivor>> {
        self.index(corpus);
        let members: HashSet<EntryId> = suite.iter().copied().collect();
        let mut queues: Vec<(usize, Vec<EntryId>)> = Vec::new();
        for (position, record) in self.records.iter_mut().enumerate() {
            // From here on, a mutant with any killer is killed by the suite.
            record.killers.append(&mut record.unsure_killers);
            record.killers.retain(|killer| members.contains(killer));
            let mut untried = suite.to_vec();
            untried.retain(|entry| {
                !record.tried.contains(entry) && record.infecting.binary_search(entry).is_ok()
            });
            self.rng.shuffle(&mut untried);
            queues.extend((!record.is_late()).then_some((position, untried)));
        }

        let mut spent = 0;
        let mut runs_each = 1;
        loop {
            queues.retain(|(position, queue)| {
                !queue.is_empty() && self.records[*position].killers.is_empty()
            });
            if queues.is_empty() || (spent > budget && runs_each > LEAST_FINAL_RUNS) {
                break;
            }
            let mut trials = Vec::new();
            for (position, queue) in &mut queues {
                let kept = queue.len().saturating_sub(runs_each);
                trials.extend(queue.drain(kept..).map(|entry| (*position, entry)));
            }
            let (kills, price) = self.run(&trials, corpus)?;
            for (position, id) in kills {
                self.note_kill(position, id, corpus);
            }
            spent += price;
            runs_each = (runs_each * 3).min(MAX_RUNS);
        }

        let records = self.records.iter();
        let alive = records.filter(|record| record.killers.is_empty() && !record.is_late());
        Ok(alive.map(|record| self.survivor(record.mutant)).collect())
    }

    fn survivor(&self, mutant: Mutant) -> Survivor {
        let probe = &self.runner.probes()[mutant.probe.index()];
        Survivor {
            line: probe.line,
            column: probe.column,
            code: probe.text.clone(),
            change: probe.change(mutant),
        }
    }
}
