//! Has the real solution answer each chosen input. One on which it is at fault is left out, and
//! another takes its place.

use std::collections::HashSet;

use run::instrument::Status;
use support::error::Result;
use support::parallel;

use super::corpus::{Corpus, EntryId};
use super::runner::Runner;
use super::select::Selector;
use crate::audit::{Audit, Auditor};
use crate::compare::Expected;
use crate::observer::{Observer, Stage};
use crate::strength::{Cause, SolutionFault};

/// How many of the inputs on which the search saw a crash are looked into.
const MAX_SUSPECTS: usize = 6;
/// How often the gaps that faults leave are filled.
const MAX_REFILLS: usize = 6;
/// Each takes many seconds, so after these no other slow input is tried.
const MAX_OVERRUNS: usize = 2;

/// Of the answers that the solution itself gave in the search, how many it is asked for again.
const REPEATED_ANSWERS: usize = 24;

pub(super) struct Confirmed {
    /// The smallest first.
    pub tests: Vec<(EntryId, Expected)>,
    /// One for each sort of cause.
    pub faults: Vec<SolutionFault>,
}

struct Rejected {
    id: EntryId,
    cause: Cause,
    /// The solution's answer, if it gave one.
    answer: Option<Expected>,
}

pub(super) struct Confirmer<'a> {
    auditor: &'a Auditor<'a>,
    corpus: &'a Corpus,
    has_real_answers: bool,
    tests: Vec<(EntryId, Expected)>,
    rejected: Vec<Rejected>,
}

impl<'a> Confirmer<'a> {
    pub(super) fn new(auditor: &'a Auditor<'a>, corpus: &'a Corpus, runner: &Runner<'_>) -> Self {
        Self {
            has_real_answers: runner.is_plain(),
            auditor,
            corpus,
            tests: Vec::new(),
            rejected: Vec::new(),
        }
    }

    /// Up to so many `tests`: the `reserved` entries, and then the selector's.
    pub(super) fn fill(
        mut self,
        selector: &mut Selector,
        reserved: &[EntryId],
        tests: usize,
        observer: &mut impl Observer,
    ) -> Result<Confirmed> {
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
                self.audit(pair, tests, observer)?;
            }
        }
        self.audit(&quick, tests, observer)?;
        self.tests.truncate(tests);

        for _ in 0..MAX_REFILLS {
            let missing = tests - self.tests.len();
            let chosen: Vec<EntryId> = std::iter::from_fn(|| selector.next(corpus))
                .take(missing)
                .collect();
            let (first, rest) = chosen.split_at(chosen.len().min(REPEATED_ANSWERS));
            self.audit(first, tests, observer)?;
            self.audit(rest, tests, observer)?;
            // If nearly all are rejected, so would the next be.
            if self.tests.len() < self.rejected.len() / 10 {
                break;
            }
        }
        observer.progress(Stage::Answering, tests, tests);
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

    fn audit(
        &mut self,
        chosen: &[EntryId],
        total: usize,
        observer: &mut impl Observer,
    ) -> Result<()> {
        let is_erratic = |rejected: &Rejected| matches!(rejected.cause, Cause::Erratic { .. });
        let is_trusted = self.has_real_answers
            && self.tests.len() >= REPEATED_ANSWERS
            && !self.rejected.iter().any(is_erratic);
        let audit = |&id: &EntryId| {
            let entry = &self.corpus.entries[id];
            let earlier = entry.is_answered().then_some(&entry.response.output[..]);
            match earlier {
                Some(answer) if is_trusted => self.auditor.audit_answer(&entry.input, answer),
                _ => self.auditor.audit(&entry.input, earlier),
            }
        };
        parallel::in_order(chosen, audit, |&id, audit| {
            match audit? {
                Audit::Sound(answer) => self.tests.push((id, answer)),
                Audit::Discarded => {}
                Audit::Faulty { cause, answer } => {
                    self.rejected.push(Rejected { id, cause, answer })
                }
            }
            observer.progress(Stage::Answering, self.tests.len().min(total - 1), total);
            Ok(())
        })
    }

    fn finish(mut self, tests: usize) -> Result<Confirmed> {
        let entries = &self.corpus.entries;
        let size = |id: EntryId| (entries[id].input.len(), &entries[id].input);
        // With a flaw on nearly every input, a doubtful suite is better than none.
        let keeps_doubtful = self.tests.len() < self.rejected.len() / 10;
        let mut faults: Vec<SolutionFault> = Vec::new();
        self.rejected.sort_by_key(|rejected| size(rejected.id));
        for Rejected { id, cause, answer } in self.rejected {
            let kept = answer.filter(|_| keeps_doubtful && self.tests.len() < tests);
            let is_kept = kept.is_some();
            self.tests.extend(kept.map(|answer| (id, answer)));
            if !faults.iter().any(|fault| fault.cause.is_like(&cause)) {
                let mut fault = self.auditor.shrunk(&entries[id].input, cause)?;
                fault.is_left_out = !is_kept;
                faults.push(fault);
            }
        }
        self.tests.sort_by_key(|&(id, _)| size(id));
        Ok(Confirmed {
            tests: self.tests,
            faults,
        })
    }
}
