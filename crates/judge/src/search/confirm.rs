//! Has the real solution answer each chosen input. One on which it is at fault is left out, and
//! another takes its place.

use std::collections::HashSet;

use run::ResourceUse;
use run::instrument::Status;
use support::error::Result;
use support::parallel;

use super::corpus::{Corpus, EntryId};
use super::runner::SolutionRunner;
use super::select::Selector;
use crate::audit::{Audit, Cause, SolutionFault, Soundness};
use crate::compare::Expected;
use crate::problem::Problem;
use crate::session::Stage;

/// How many of the inputs on which the search saw a crash are looked into.
const MAX_SUSPECTS: usize = 6;
/// How often the gaps that faults leave are filled.
const MAX_REFILLS: usize = 6;
/// An overrun takes many seconds, so after so many no other slow input is tried.
const MAX_OVERRUNS: usize = 2;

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
    pub tests: Vec<(EntryId, Expected)>,
    /// The most that the solution took to give an answer.
    pub usage: ResourceUse,
}

impl<'a> Selection<'a> {
    pub(super) fn new(
        problem: &'a Problem,
        corpus: &'a Corpus,
        runner: &SolutionRunner<'_>,
    ) -> Result<Self> {
        Ok(Self {
            problem,
            audit: problem.audit()?,
            corpus,
            has_real_answers: runner.is_plain(),
            rejected: Vec::new(),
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
        self.tests.truncate(tests);

        for _ in 0..MAX_REFILLS {
            let missing = tests - self.tests.len();
            let chosen: Vec<EntryId> = std::iter::from_fn(|| selector.next(corpus))
                .take(missing)
                .collect();
            let (first, rest) = chosen.split_at(chosen.len().min(REPEATED_ANSWERS));
            self.audit(first, tests)?;
            self.audit(rest, tests)?;
            // If nearly all are rejected, so would the next be.
            if self.tests.len() < self.rejected.len() / 10 {
                break;
            }
        }
        self.problem.progress(Stage::Answering, tests, tests);
        self.finish(tests)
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
                Soundness::Sound(answer, usage) => {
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
