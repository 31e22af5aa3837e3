//! Signs, in how a class did, that the solution or the bounds are wrong and the students are not.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use support::error::Result;
use support::files;

use super::{ClassResults, Student};
use crate::examination::Examination;
use crate::suite::Suite;
use crate::test::TestName;
use crate::verdict::{TestResult, Verdict};

/// Fewer may have copied from each other.
const MANY: usize = 3;

pub struct Doubt<'a> {
    pub test: TestName,
    pub input: Vec<u8>,
    pub expected: &'a [u8],
    pub sign: Sign,
    /// Those who show it.
    pub students: Vec<&'a Student>,
    /// How many programs give the solution's answer.
    pub passing: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// They agree on another answer.
    Agreement,
    /// They are most of those who pass nearly every other test.
    StrongOnesFail,
}

type Examined<'a> = (&'a Student, &'a Examination);

impl ClassResults {
    /// At most one for each sign, on its smallest test.
    pub fn doubts<'a>(&'a self, suite: &'a Suite) -> Result<Vec<Doubt<'a>>> {
        let mut class: Vec<Examined<'_>> = self.examined().collect();
        class.retain(|(_, examination)| !examination.passes_leniently);
        let agreement = agreement(&class).map(|found| (Sign::Agreement, found));
        let stumble = stumble(&class, suite.tests.len()).map(|found| (Sign::StrongOnesFail, found));

        let mut doubts: Vec<Doubt<'_>> = Vec::new();
        for (sign, (position, students)) in agreement.into_iter().chain(stumble) {
            let is_told = |student: &&Student| {
                doubts
                    .iter()
                    .flat_map(|doubt| &doubt.students)
                    .any(|own| own.id == student.id)
            };
            if students.iter().all(is_told) {
                continue;
            }
            let test = &suite.tests[position];
            doubts.push(Doubt {
                test: test.name.clone(),
                input: files::read(&test.input)?,
                expected: &test.expected.output,
                sign,
                students,
                passing: passing(&class, position),
            });
        }
        Ok(doubts)
    }
}

fn passing(class: &[Examined<'_>], test: usize) -> usize {
    class
        .iter()
        .filter(|(_, examination)| examination.results[test].is_passed())
        .count()
}

/// A test on which more agree on one other answer than with the solution.
fn agreement<'a>(class: &[Examined<'a>]) -> Option<(usize, Vec<&'a Student>)> {
    let mut alike: BTreeMap<(usize, u64), Vec<&Student>> = BTreeMap::new();
    for &(student, examination) in class {
        for &answer in &examination.wrong_answers {
            alike.entry(answer).or_default().push(student);
        }
    }
    alike.retain(|&(test, _), students| {
        students.len() >= MANY && students.len() >= passing(class, test)
    });
    let ((test, _), students) = alike
        .into_iter()
        .min_by_key(|(_, students)| Reverse(students.len()))?;
    Some((test, students))
}

/// A test that most of those fail who pass three quarters of all.
fn stumble<'a>(class: &[Examined<'a>], tests: usize) -> Option<(usize, Vec<&'a Student>)> {
    let mut strong = class.to_vec();
    strong.retain(|(_, examination)| 4 * examination.passed() >= 3 * tests);
    let failing = |test: usize| {
        // Being too slow is what a large test is there to find.
        let fails = |(_, examination): &&Examined<'a>| {
            matches!(
                examination.results[test],
                TestResult::Ran(Verdict::WrongAnswer | Verdict::RuntimeError)
            )
        };
        (
            test,
            Vec::from_iter(strong.iter().filter(fails).map(|&(student, _)| student)),
        )
    };
    let worst = (0..tests)
        .map(failing)
        .min_by_key(|(_, students)| Reverse(students.len()));
    worst.filter(|(_, students)| students.len() >= MANY && 2 * students.len() > strong.len())
}
