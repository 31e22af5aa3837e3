//! Keeps out of the suite each input whose answer hangs on rounding.
//!
//! A test must be firm. But some boundaries, such as a weighted mean of exactly 7, may have no firm
//! input that the search can find. Each of those gets one lucky input, so that `>` for `>=` still fails.

use std::collections::BTreeSet;

use run::instrument::Precision;
use serde::{Deserialize, Serialize};
use support::error::Result;

use super::corpus::{Corpus, EntryId};
use crate::problem::Problem;
use crate::rounding::{Firmness, RoundingCheck, SolvedInput, decimals};

/// What rounding did to a suite.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct RoundingEvidence {
    /// The number of inputs that would have been tests.
    pub left_out: usize,
    /// What a program needs for the tests, and for the long ones among them.
    pub precision: Precision,
    pub of_long_tests: Precision,
    /// Whether so few inputs were fair that others had to stay.
    pub keeps_unfair: bool,
}

/// Tells which entries may be tests, and remembers those that may not.
pub(super) struct Sieve<'a> {
    problem: &'a Problem,
    check: Option<&'a RoundingCheck>,
    /// The entries that are tests however firm they are.
    admitted: BTreeSet<EntryId>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(problem: &'a Problem, check: Option<&'a RoundingCheck>) -> Self {
        Self {
            problem,
            check,
            admitted: BTreeSet::new(),
        }
    }

    /// The precision that the exercise takes, unless it has no real numbers.
    pub(super) fn precision(&self) -> Option<Precision> {
        self.check.map(|check| check.precision)
    }

    pub(super) fn admit(&mut self, ids: &[EntryId]) {
        self.admitted.extend(ids);
    }

    /// The firmness of each entry with its answer. One that was admitted counts as firm.
    pub(super) fn firmness(
        &self,
        corpus: &Corpus,
        answers: &[(EntryId, &[u8])],
    ) -> Result<Vec<Firmness>> {
        let Some(check) = self.check else {
            return Ok(vec![Firmness::Firm; answers.len()]);
        };
        let found = check.firmness(self.problem, &with_inputs(corpus, answers))?;
        let own = |((id, _), found): (&(EntryId, _), _)| match self.admitted.contains(id) {
            true => Firmness::Firm,
            false => found,
        };
        Ok(answers.iter().zip(found).map(own).collect())
    }

    /// The firmness of entries that the search has had answered.
    pub(super) fn firmness_of_answered(
        &self,
        corpus: &Corpus,
        ids: &[EntryId],
    ) -> Result<Vec<Firmness>> {
        let answer = |&id: &EntryId| (id, &corpus.entries[id].response.output[..]);
        self.firmness(corpus, &Vec::from_iter(ids.iter().map(answer)))
    }

    /// Whether an entry's `answer` is firm for a program that computes in `double`.
    pub(super) fn is_firm_in_double(
        &self,
        corpus: &Corpus,
        id: EntryId,
        answer: &[u8],
    ) -> Result<bool> {
        let Some(check) = self.check else {
            return Ok(true);
        };
        let solved = with_inputs(corpus, &[(id, answer)]);
        let precision = check.precision.max(Precision::Double);
        Ok(check.firmness_at(precision, self.problem, &solved)? == [Firmness::Firm])
    }

    /// Admits one lucky entry for each need, which is a list of the entries that would meet it. The
    /// fewer of its numbers a `float` rounds, the fewer orders of the operations can go wrong on it.
    pub(super) fn admit_lucky(
        &mut self,
        corpus: &Corpus,
        needs: Vec<Vec<EntryId>>,
    ) -> Result<Vec<EntryId>> {
        let mut chosen = Vec::new();
        for need in needs {
            if need.iter().any(|id| self.admitted.contains(id)) {
                continue;
            }
            let firmness = self.firmness_of_answered(corpus, &need)?;
            let lucky = need.into_iter().zip(firmness);
            let lucky = lucky.filter(|&(_, firmness)| firmness == Firmness::Lucky);
            let best = lucky.map(|(id, _)| id).min_by_key(|&id| {
                let input = &corpus.entries[id].input;
                let decimals = decimals(self.problem, input);
                (
                    decimals.iter().filter(|it| it.is_inexact()).count(),
                    input.len(),
                )
            });
            self.admitted.extend(best);
            chosen.extend(best);
        }
        Ok(chosen)
    }
}

fn with_inputs<'a>(corpus: &'a Corpus, answers: &[(EntryId, &'a [u8])]) -> Vec<SolvedInput<'a>> {
    let solved = |&(id, answer): &(EntryId, &'a [u8])| (&corpus.entries[id].input[..], answer);
    answers.iter().map(solved).collect()
}
