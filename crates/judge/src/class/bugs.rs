//! The programs of a class that fail alike.

use std::cmp::Reverse;

use super::{ClassResults, Student};
use crate::examination::Counterexample;

/// The students whose programs fail the same tests in the same way, and so share a mistake.
#[derive(Debug)]
pub struct FailureGroup<'a> {
    /// The smallest of their counterexamples.
    pub counterexample: &'a Counterexample,
    /// The number of tests that each fails.
    pub failed: usize,
    /// The students, in the order of the class.
    pub members: Vec<&'a Student>,
    behaviour: Option<&'a crate::BugId>,
}

impl ClassResults {
    /// Groups the programs that fail alike, with the largest group first.
    pub fn failure_groups(&self) -> Vec<FailureGroup<'_>> {
        let mut groups: Vec<FailureGroup<'_>> = Vec::new();
        for (student, examination) in self.examined() {
            let Some(found) = examination.counterexample() else {
                continue;
            };
            let behaviour = examination.bug_id();
            match groups.iter_mut().find(|group| group.behaviour == behaviour) {
                Some(group) => {
                    group.members.push(student);
                    if found.input.length < group.counterexample.input.length {
                        group.counterexample = found;
                    }
                }
                None => groups.push(FailureGroup {
                    counterexample: found,
                    failed: examination.tests() - examination.passed(),
                    members: vec![student],
                    behaviour,
                }),
            }
        }
        groups.sort_by_key(|group| Reverse(group.members.len()));
        groups
    }
}
