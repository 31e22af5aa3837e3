//! Keeps out of the suite each input whose answer hangs on rounding.
//!
//! A test must be firm. But some boundaries, such as a weighted mean of exactly 7, may have no firm
//! input that the search can find. Each of those gets one lucky input, so that `>` for `>=` still fails.
//! Where not even that is fair to a `float`, as at a cut-off of 37.8, the test is marked as needing
//! `double`, and a program that has a `float` is excused a wrong answer that `double` puts right. Where
//! every input on the boundary ends in a tie, one is kept, and both roundings are right.

use std::collections::{BTreeMap, BTreeSet};

use run::instrument::Precision;
use serde::{Deserialize, Serialize};
use support::error::Result;

use super::corpus::{Corpus, EntryId};
use crate::compare::Expected;
use crate::problem::Problem;
use crate::rounding::{Firmness, RoundingCheck, SolvedInput, decimals};

/// How many of the entries that hang in `float` are tried in `double`, for one boundary.
const MAX_TRIED_IN_DOUBLE: usize = 24;

/// What rounding did to a suite.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct RoundingEvidence {
    /// The number of inputs that would have been tests.
    pub left_out: usize,
    /// What a program needs for the tests.
    pub precision: Precision,
    /// Whether so few inputs were fair that others had to stay.
    pub keeps_unfair: bool,
}

/// Tells which entries may be tests.
pub(super) struct Sieve<'a> {
    problem: &'a Problem,
    check: Option<&'a RoundingCheck>,
    /// The entries that are tests however firm they are.
    admitted: BTreeSet<EntryId>,
    /// Those of them that are fair only to programs in `double`.
    in_double: BTreeSet<EntryId>,
    /// Those whose answer has a tie, each with its roundings.
    ties: BTreeMap<EntryId, Vec<Vec<u8>>>,
}

impl<'a> Sieve<'a> {
    pub(super) fn new(problem: &'a Problem, check: Option<&'a RoundingCheck>) -> Self {
        Self {
            problem,
            check,
            admitted: BTreeSet::new(),
            in_double: BTreeSet::new(),
            ties: BTreeMap::new(),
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
        self.firmness(corpus, &with_answers(corpus, ids))
    }

    /// The firmness of each entry with its answer, for programs in `double`.
    pub(super) fn firmness_in_double(
        &self,
        corpus: &Corpus,
        answers: &[(EntryId, &[u8])],
    ) -> Result<Vec<Firmness>> {
        match self.check {
            Some(check) if check.precision == Precision::Float => check.firmness_at(
                Precision::Double,
                self.problem,
                &with_inputs(corpus, answers),
            ),
            _ => self.firmness(corpus, answers),
        }
    }

    pub(super) fn needs_double(&self, id: EntryId) -> bool {
        self.in_double.contains(&id)
    }

    /// Adds to an entry's `answer` what else rounding may make of it.
    pub(super) fn add_variants(&self, corpus: &Corpus, id: EntryId, answer: &mut Expected) {
        let roundings = self.ties.get(&id).into_iter().flatten();
        let others = roundings.filter(|&other| *other != answer.output);
        answer.variants.extend(others.cloned());
        let (protocol, input) = (&self.problem.protocol, &corpus.entries[id].input);
        let negated = (self.check).and_then(|check| check.with_zeros_negated(&answer.output));
        let differs = |other: &Vec<u8>| {
            self.problem.spec.checker.is_none()
                && !(protocol.agrees(input, &answer.output, other)).unwrap_or(false)
        };
        answer.variants.extend(negated.filter(differs));
    }

    /// Picks one of the `hanging` entries that is fair once both sides of its tie are right.
    fn pick_tie(&mut self, corpus: &Corpus, hanging: &[EntryId]) -> Result<Option<EntryId>> {
        let Some(check) = self.check else {
            return Ok(None);
        };
        let solved = with_inputs(corpus, &with_answers(corpus, hanging));
        for (&id, solved) in hanging.iter().zip(solved) {
            if let Some(expected) = check.with_both_roundings(self.problem, solved)? {
                self.in_double.extend(expected.needs_double.then_some(id));
                self.ties.insert(id, expected.variants);
                return Ok(Some(id));
            }
        }
        Ok(None)
    }

    /// Admits one entry that is not firm for each need, which is a list of the entries that would meet
    /// it. The fewer of its numbers a `float` rounds, the fewer orders of the operations can go wrong.
    pub(super) fn admit_for(
        &mut self,
        corpus: &Corpus,
        needs: Vec<Vec<EntryId>>,
    ) -> Result<Vec<EntryId>> {
        let mut chosen = Vec::new();
        for mut need in needs {
            let is_met = |id| self.admitted.contains(id) && !self.needs_double(*id);
            if self.check.is_none() || need.iter().any(is_met) {
                continue;
            }
            need.sort_by_cached_key(|&id| {
                let input = &corpus.entries[id].input;
                let decimals = decimals(self.problem, input);
                let inexact = decimals.iter().filter(|decimal| decimal.is_inexact());
                (inexact.count(), input.len())
            });
            let firmness = self.firmness_of_answered(corpus, &need)?;
            let with = |wanted| {
                let found = need.iter().zip(&firmness);
                found
                    .filter(move |&(_, &own)| own == wanted)
                    .map(|(&id, _)| id)
            };
            let mut best = with(Firmness::Lucky).next();
            if best.is_none() && !need.iter().any(|&id| self.needs_double(id)) {
                let hanging = Vec::from_iter(with(Firmness::Hanging).take(MAX_TRIED_IN_DOUBLE));
                let firmness = self.firmness_in_double(corpus, &with_answers(corpus, &hanging))?;
                let fit = hanging.iter().copied().zip(firmness);
                let fit = fit.filter(|&(_, firmness)| firmness != Firmness::Hanging);
                best = fit.min_by_key(|&(_, firmness)| firmness).map(|(id, _)| id);
                self.in_double.extend(best);
                if best.is_none() {
                    best = self.pick_tie(corpus, &hanging)?;
                }
            }
            self.admitted.extend(best);
            chosen.extend(best);
        }
        Ok(chosen)
    }
}

fn with_answers<'a>(corpus: &'a Corpus, ids: &[EntryId]) -> Vec<(EntryId, &'a [u8])> {
    let answer = |&id: &EntryId| (id, &corpus.entries[id].response.output[..]);
    ids.iter().map(answer).collect()
}

fn with_inputs<'a>(corpus: &'a Corpus, answers: &[(EntryId, &'a [u8])]) -> Vec<SolvedInput<'a>> {
    let solved = |&(id, answer): &(EntryId, &'a [u8])| (&corpus.entries[id].input[..], answer);
    answers.iter().map(solved).collect()
}
