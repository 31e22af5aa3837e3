//! Signs, in how a class did, that the solution or the bounds are wrong and the students are not.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use support::diagnostic::Diagnostic;
use support::error::Result;
use support::files;
use support::lang::Lang;
use support::text::{counted, listed, quote};

use super::{ClassResults, Student};
use crate::audit::with_text;
use crate::examination::Examination;
use crate::verdict::{TestResult, Verdict};

/// The least number of programs that makes a sign. Fewer may have copied from each other.
const MANY: usize = 3;

type Examined<'a> = (&'a Student, &'a Examination);

/// Gives at most one warning for each sign, on its smallest test.
pub(super) fn warnings(results: &ClassResults) -> Result<Vec<Diagnostic>> {
    let tests = &results.suite.tests;
    let mut class: Vec<Examined<'_>> = results.examined().collect();
    class.retain(|(_, examination)| !examination.passes_leniently);
    let signs = [
        (
            agreement(&class),
            "agree on an answer that the solution does not give",
        ),
        (
            stumble(&class, tests.len()),
            "that pass nearly every other test fail this one",
        ),
    ];
    let mut warnings = Vec::new();
    let mut named = Vec::new();
    for (found, sign) in signs {
        let Some((position, students)) = found else {
            continue;
        };
        let ids = Vec::from_iter(students.iter().map(|student| quote(&student.id)));
        if ids.iter().all(|id| named.contains(id)) {
            continue;
        }
        let (test, programs) = (&tests[position], counted(ids.len(), "program"));
        let message = format!("the solution or the bounds may be wrong: {programs} {sign}");
        let input = files::read(&test.input)?;
        let name = test.name.describe(Lang::En);
        let warning = with_text(Diagnostic::warning(message), &name, input);
        let warning = with_text(warning, "the solution prints", &test.expected.output);
        let passing = counted(passing(&class, position), "program");
        let who = listed(&ids, "and");
        warnings.push(warning.note(format!("they are {who}; the test is passed by {passing}")));
        named.extend(ids);
    }
    Ok(warnings)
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
        let students = strong.iter().filter(fails).map(|&(student, _)| student);
        (test, Vec::from_iter(students))
    };
    let worst = (0..tests)
        .map(failing)
        .min_by_key(|(_, students)| Reverse(students.len()));
    worst.filter(|(_, students)| students.len() >= MANY && 2 * students.len() > strong.len())
}
