//! Has the real solution answer each chosen input. One on which it is at fault, or whose answer
//! hangs on rounding, is left out, and another takes its place.

use std::collections::HashSet;
use std::iter;

use run::ResourceUse;
use run::instrument::Status;
use support::error::Result;
use support::parallel;

use super::corpus::{Corpus, EntryId};
use super::fair::{RoundingEvidence, Sieve};
use super::runner::{MAX_SMALL_BYTES, SolutionRunner};
use super::select::Selector;
use crate::audit::{Audit, Cause, SolutionFault, Soundness};
use crate::compare::Expected;
use crate::problem::Problem;
use crate::rounding::Firmness;
use crate::session::Stage;

/// How many of the inputs on which the search saw a crash are looked into.
const MAX_SUSPECTS: usize = 6;
/// How often the gaps that faults leave are filled.
const MAX_REFILLS: usize = 6;
/// An overrun takes many seconds, so after so many no other slow input is tried.
const MAX_OVERRUNS: usize = 2;
/// No more inputs are tried once so many hang on rounding for each test that is wanted.
const MAX_LEFT_OUT_PER_TEST: usize = 10;
/// A suite is hardly one with fewer fair tests than this, if it could have had many more.
const LEAST_FAIR_TESTS: usize = 5;

/// How many of the answers that the solution itself gave in the search it is asked for again.
const REPEATED_ANSWERS: usize = 24;

struct Rejected {
    id: EntryId,
    cause: Cause,
    /// The solution's answer, if it gave one.
    answer: Option<Expected>,
}

/// The entries that become tests, and what their audit has found.
pub(super) struct Selection<'a> {
    problem: &'a Problem,
    audit: &'a Audit,
    corpus: &'a Corpus,
    /// Whether the outputs in the corpus are the solution's own, and not a copy's.
    has_real_answers: bool,
    rejected: Vec<Rejected>,
    sieve: &'a Sieve<'a>,
    /// The entries whose answer hangs on rounding, each with that answer.
    left_out: Vec<(EntryId, Expected)>,
    pub rounding: RoundingEvidence,
    pub tests: Vec<(EntryId, Expected)>,
    /// The most that the solution took to give an answer.
    pub usage: ResourceUse,
}

impl<'a> Selection<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        corpus: &'a Corpus,
        runner: &SolutionRunner<'_>,
        sieve: &'a Sieve<'a>,
    ) -> Result<Self> {
        Ok(Self {
            problem,
            audit: problem.audit()?,
            corpus,
            has_real_answers: runner.is_plain(),
            rejected: Vec::new(),
            sieve,
            left_out: Vec::new(),
            rounding: RoundingEvidence::default(),
            tests: Vec::new(),
            usage: ResourceUse::default(),
        })
    }

    /// Takes up to so many `tests`: the `reserved` entries, and then the selector's. It leaves them
    /// sorted by size, and returns one fault of the solution for each sort of cause.
    pub(super) fn fill(
        &mut self,
        selector: &mut Selector,
        reserved: &[EntryId],
        tests: usize,
    ) -> Result<Vec<SolutionFault>> {
        let corpus = self.corpus;
        let mut first = reserved.to_vec();
        first.extend(self.suspects());
        first.retain(|&id| selector.take(corpus, id));
        let first = self.sifted(first, selector)?;
        let (slow, quick): (Vec<_>, Vec<_>) = first
            .iter()
            .partition(|&&id| corpus.entries[id].response.status == Status::Unfinished);
        for pair in slow.chunks(2) {
            let overruns = self
                .rejected
                .iter()
                .filter(|rejected| matches!(rejected.cause, Cause::Overran { .. }));
            if overruns.count() < MAX_OVERRUNS {
                self.audit(pair, tests)?;
            }
        }
        self.audit(&quick, tests)?;
        self.sift_unwatched(selector)?;
        self.keep_tests_for_double()?;
        self.tests.truncate(tests);

        for _ in 0..MAX_REFILLS {
            let chosen = self.choose(selector, tests)?;
            let (first, rest) = chosen.split_at(chosen.len().min(REPEATED_ANSWERS));
            self.audit(first, tests)?;
            self.audit(rest, tests)?;
            // If nearly all are rejected, so would the next be.
            if self.tests.len() < self.rejected.len() / 10 {
                break;
            }
        }
        self.settle_rounding(tests)?;
        self.problem.progress(Stage::Answering, tests, tests);
        self.finish(tests)
    }

    /// Chooses the fair entries that are missing from so many `tests`, as far as there are any.
    fn choose(&mut self, selector: &mut Selector, tests: usize) -> Result<Vec<EntryId>> {
        let mut chosen = Vec::new();
        while self.left_out.len() < MAX_LEFT_OUT_PER_TEST * tests {
            let missing = tests - self.tests.len() - chosen.len();
            let next = Vec::from_iter(iter::from_fn(|| selector.next(self.corpus)).take(missing));
            if next.is_empty() {
                break;
            }
            chosen.extend(self.sifted(next, selector)?);
        }
        Ok(chosen)
    }

    /// Leaves out those of the `ids` that the search has had answered, and that are not firm.
    fn sifted(&mut self, mut ids: Vec<EntryId>, selector: &mut Selector) -> Result<Vec<EntryId>> {
        let entries = &self.corpus.entries;
        let answered = Vec::from_iter(ids.iter().copied().filter(|&id| entries[id].is_answered()));
        let firmness = self.sieve.firmness_of_answered(self.corpus, &answered)?;
        for (id, firmness) in answered.into_iter().zip(firmness) {
            if firmness != Firmness::Firm {
                ids.retain(|&own| own != id);
                selector.give_up(self.corpus, id);
                let answer = Expected::exactly(entries[id].response.output.clone());
                self.left_out.push((id, answer));
            }
        }
        Ok(ids)
    }

    /// Leaves out the tests that had no answer before their audit, and are not firm.
    fn sift_unwatched(&mut self, selector: &mut Selector) -> Result<()> {
        let is_unwatched = |(id, _): &mut (EntryId, _)| !self.corpus.entries[*id].is_answered();
        let unwatched = Vec::from_iter(self.tests.extract_if(.., is_unwatched));
        let answers = unwatched
            .iter()
            .map(|(id, answer)| (*id, &answer.output[..]));
        let firmness = self.sieve.firmness(self.corpus, &Vec::from_iter(answers))?;
        for (test, firmness) in unwatched.into_iter().zip(firmness) {
            if firmness == Firmness::Firm {
                self.tests.push(test);
            } else {
                selector.give_up(self.corpus, test.0);
                self.left_out.push(test);
            }
        }
        Ok(())
    }

    /// No `float` survives a long sum, but long tests catch what no others do. So those stay that are
    /// firm in `double`. They are marked as needing it, as are the tests that the sieve let in for it.
    fn keep_tests_for_double(&mut self) -> Result<()> {
        let corpus = self.corpus;
        let long = self
            .left_out
            .iter()
            .map(|(id, answer)| (*id, &answer.output[..]));
        let long = Vec::from_iter(
            long.filter(|&(id, _)| corpus.entries[id].input.len() > MAX_SMALL_BYTES),
        );
        let firmness = self.sieve.firmness_in_double(corpus, &long)?;
        let kept = long
            .iter()
            .zip(firmness)
            .filter(|&(_, own)| own == Firmness::Firm);
        let kept = Vec::from_iter(kept.map(|(&(id, _), _)| id));
        self.take_back(&kept)?;
        for (id, answer) in &mut self.tests {
            answer.needs_double = kept.contains(id) || self.sieve.needs_double(*id);
        }
        Ok(())
    }

    /// With nearly every input left out, a doubtful suite is better than none.
    fn settle_rounding(&mut self, tests: usize) -> Result<()> {
        if self.tests.len() < LEAST_FAIR_TESTS.min(tests)
            && self.left_out.len() > MAX_LEFT_OUT_PER_TEST * self.tests.len()
        {
            let kept = self.left_out.iter().take(tests - self.tests.len());
            self.take_back(&Vec::from_iter(kept.map(|&(id, _)| id)))?;
            self.rounding.keeps_unfair = true;
        }
        self.rounding.left_out = self.left_out.len();
        self.rounding.precision = self.sieve.precision().unwrap_or_default();
        Ok(())
    }

    /// Makes tests of entries that were left out.
    fn take_back(&mut self, ids: &[EntryId]) -> Result<()> {
        self.left_out.retain(|(id, _)| !ids.contains(id));
        self.audit(ids, self.tests.len() + ids.len())
    }

    /// The shortest input for each place at which the solution crashed in the search.
    fn suspects(&self) -> Vec<EntryId> {
        let entries = &self.corpus.entries;
        let mut crashed: Vec<EntryId> = entries.indices().collect();
        crashed.retain(|&id| {
            !entries[id].is_answered() && entries[id].response.status != Status::Unfinished
        });
        crashed.sort_by_key(|&id| entries[id].input.len());
        let mut places = HashSet::new();
        crashed.retain(|&id| places.insert(entries[id].response.readings.len()));
        crashed.truncate(MAX_SUSPECTS);
        crashed
    }

    fn audit(&mut self, chosen: &[EntryId], total: usize) -> Result<()> {
        let is_erratic = |rejected: &Rejected| matches!(rejected.cause, Cause::Erratic { .. });
        let is_trusted = self.has_real_answers
            && self.tests.len() >= REPEATED_ANSWERS
            && !self.rejected.iter().any(is_erratic);
        let audit = |&id: &EntryId| {
            let entry = &self.corpus.entries[id];
            let earlier = entry.is_answered().then_some(&entry.response.output[..]);
            match earlier {
                Some(answer) if is_trusted => {
                    self.audit.check_output(self.problem, &entry.input, answer)
                }
                _ => self.audit.check(self.problem, &entry.input, earlier),
            }
        };
        parallel::in_order_on(self.problem.threads(), chosen, audit, |&id, audit| {
            match audit? {
                Soundness::Sound(mut answer, usage) => {
                    self.sieve.add_variants(self.corpus, id, &mut answer);
                    self.tests.push((id, answer));
                    self.usage = self.usage.most(usage);
                }
                Soundness::Discarded => {}
                Soundness::Faulty(cause, answer) => {
                    self.rejected.push(Rejected { id, cause, answer })
                }
            }
            self.problem
                .progress(Stage::Answering, self.tests.len().min(total - 1), total);
            Ok(())
        })
    }

    fn finish(&mut self, tests: usize) -> Result<Vec<SolutionFault>> {
        let entries = &self.corpus.entries;
        let size = |id: EntryId| (entries[id].input.len(), &entries[id].input);
        // With a flaw on nearly every input, a doubtful suite is better than none.
        let keeps_doubtful = self.tests.len() < self.rejected.len() / 10;
        let mut faults: Vec<SolutionFault> = Vec::new();
        self.rejected.sort_by_key(|rejected| size(rejected.id));
        for Rejected { id, cause, answer } in self.rejected.drain(..) {
            let is_kept = answer.is_some() && keeps_doubtful && self.tests.len() < tests;
            if is_kept {
                self.tests.extend(answer.map(|answer| (id, answer)));
            }
            if !faults.iter().any(|fault| fault.cause.is_like(&cause)) {
                let mut fault = self.audit.shrunk(self.problem, &entries[id].input, cause)?;
                fault.is_left_out = !is_kept;
                faults.push(fault);
            }
        }
        self.tests.sort_by_key(|&(id, _)| size(id));
        Ok(faults)
    }
}
