//! Inputs that each violate one named constraint, to test someone else's validator.
//!
//! Small valid inputs get `edits`. The builder repairs everything else, and an edit is kept if
//! exactly one constraint is left violated.

mod edits;
mod layout;

use std::collections::BTreeMap;

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};

use super::generate::{Generator, Plan, Rng, Size, Violating};
use crate::input::tree::{Draft, Tree};
use crate::spec::format::Constraint;

/// How many valid inputs are edited, at most.
const ROUNDS: u64 = 60;
/// The first rounds always run, and the longest of their inputs gets the faults of layout.
const FIRST_ROUNDS: u64 = 4;
/// A bound is left alone if going past it would take a larger input.
const MAX_VALUES: u64 = 2_000_000;
const FEW_VALUES: u64 = 300;

pub struct InvalidInputs {
    pub inputs: Vec<InvalidInput>,
    /// The constraints that no edit violated alone.
    pub unviolated: Vec<Constraint>,
}

pub struct InvalidInput {
    /// What is wrong with it, such as `n-range-max` or `layout-crlf`.
    pub name: String,
    pub bytes: Vec<u8>,
}

impl Generator<'_> {
    /// One input for each constraint; or `count` in all, with further seeds if that takes more.
    pub fn invalid_inputs(&self, seed: u64, count: Option<u64>) -> Result<InvalidInputs> {
        let mut invalid = self.one_of_each(seed)?;
        if invalid.inputs.is_empty() {
            return Err(Error::spec(Diagnostic::error(
                "found no input that this spec rejects",
            )));
        }
        let Some(count) = count else {
            return Ok(invalid);
        };
        let mut seed = seed;
        while (invalid.inputs.len() as u64) < count {
            seed = seed.wrapping_add(1);
            invalid.inputs.extend(self.one_of_each(seed)?.inputs);
        }
        invalid.inputs.truncate(count as usize);
        Ok(invalid)
    }

    fn one_of_each(&self, seed: u64) -> Result<InvalidInputs> {
        let constraints = self.format.constraints();
        let mut found = BTreeMap::new();
        let mut rng = Rng::new(seed, u64::MAX);
        let mut sample = Vec::new();
        // A validator makes every input cost a run.
        let rounds = if self.programs.are_run() {
            ROUNDS / 10
        } else {
            ROUNDS
        };
        for round in 0..rounds {
            let input = self
                .generate(Rng::new(seed, round), Plan::within(2 + round / 10))?
                .input;
            if let Some(tree) = self.tree(&input) {
                let large = if round < 2 { MAX_VALUES } else { FEW_VALUES };
                self.try_edits(&tree, edits::past_bounds(&tree), large, seed, &mut found)?;
                self.try_edits(
                    &tree,
                    edits::random(&tree, &mut rng),
                    FEW_VALUES,
                    seed,
                    &mut found,
                )?;
            }
            if round < FIRST_ROUNDS && input.len() > sample.len() {
                sample = input;
            }
            let has_all = constraints
                .iter()
                .all(|constraint| found.contains_key(constraint));
            if has_all && round + 1 >= FIRST_ROUNDS {
                break;
            }
        }

        let mut invalid = InvalidInputs {
            inputs: Vec::new(),
            unviolated: Vec::new(),
        };
        for constraint in constraints {
            match found.remove(&constraint) {
                Some(bytes) => invalid.inputs.push(InvalidInput {
                    name: constraint.name(self.format),
                    bytes,
                }),
                None => invalid.unviolated.push(constraint),
            }
        }
        for input in layout::faults(&sample, self.tree(&sample).as_ref()) {
            if self.objection(&input.bytes)?.is_some() {
                invalid.inputs.push(input);
            }
        }
        Ok(invalid)
    }

    /// Adds to `found` each edit that violates a new constraint within about so many `values`.
    fn try_edits(
        &self,
        tree: &Tree,
        edits: Vec<edits::Edit>,
        values: u64,
        seed: u64,
        found: &mut BTreeMap<Constraint, Vec<u8>>,
    ) -> Result<()> {
        let plan = Plan::from(Size::Min).with_budget(values);
        for edit in edits {
            let draft = Draft::new(tree, edit.values);
            let violating = Violating::new(edit.excess);
            if let Some((input, constraint)) =
                self.repair_all_but_one(&draft, violating, plan, Rng::new(seed, 0))
                && !found.contains_key(&constraint)
                && self.objection(&input)?.is_some()
            {
                found.insert(constraint, input);
            }
        }
        Ok(())
    }
}
