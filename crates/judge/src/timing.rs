//! How a spec's example programs do on each group of tests, and the time limit that they suggest.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use run::Builder;
use support::error::Result;

use crate::examination::Examination;
use crate::problem::Problem;
use crate::score::{Division, Scheme};
use crate::submissions::Submission;
use crate::suite::{Suite, TestName};
use crate::verdict::{TestResult, Verdict};

/// A limit is so many times what the slowest right program takes, rounded up to a multiple of the step.
const MARGIN: f64 = 2.0;
const STEP_SECONDS: f64 = 0.5;

/// The example programs that were run, against the groups.
pub struct Timings {
    /// The groups of `[score]`, or else the folders of golden cases and then the generated tests.
    pub groups: Vec<String>,
    pub rows: Vec<Timing>,
    /// The spec's `seconds`.
    pub limit: Duration,
    /// The positions in the suite of each group's tests.
    members: Vec<Vec<usize>>,
}

/// How one example program did.
pub struct Timing {
    /// Its path from `submissions/`.
    pub program: PathBuf,
    /// For each group, the verdict of its first failure. It is `None` if it failed no test that was run,
    /// but was not run on them all.
    pub verdicts: Vec<Option<Verdict>>,
    /// The most CPU time that it took for one test.
    pub longest: Duration,
    /// Whether it was stopped, and so would have taken longer.
    pub is_stopped: bool,
    must_pass: bool,
    /// Its language's `time_factor`.
    factor: f64,
}

impl Timings {
    pub(crate) fn new(problem: &Problem, suite: &Suite, scheme: Option<&Scheme>) -> Self {
        let (groups, members) = match scheme.map(|own| &own.division) {
            Some(Division::Groups(own)) => {
                let written = problem
                    .spec
                    .manifest()
                    .scoring
                    .iter()
                    .flat_map(|own| &own.groups);
                let names = written.map(|group| group.name.clone());
                names
                    .zip(own.groups.iter().map(|group| group.tests.clone()))
                    .unzip()
            }
            _ => by_folder(suite)
                .into_iter()
                .map(|((_, name), tests)| (name, tests))
                .unzip(),
        };
        Self {
            groups,
            members,
            rows: Vec::new(),
            limit: problem.spec.manifest().limits.cpu,
        }
    }

    /// Adds the row of a `submission`, if its `examination` has runs.
    pub(crate) fn add(
        &mut self,
        problem: &Problem,
        suite: &Suite,
        submission: &Submission,
        examination: &Examination,
    ) -> Result<()> {
        let results = &examination.results;
        if results.contains(&TestResult::NotBuilt) {
            return Ok(());
        }
        let verdict_in = |tests: &Vec<usize>| {
            let own = || tests.iter().map(|&test| results[test]);
            let failure = own().find_map(|result| match result {
                TestResult::Ran(verdict) if verdict != Verdict::Accepted => Some(verdict),
                _ => None,
            });
            failure.or(own()
                .all(|result| result.is_passed())
                .then_some(Verdict::Accepted))
        };
        let stop = TestResult::Ran(Verdict::TimeLimit);
        let folders = submission
            .program
            .ancestors()
            .nth(2)
            .unwrap_or(Path::new(""));
        let mut row = Timing {
            program: submission
                .program
                .strip_prefix(folders)
                .unwrap_or(folders)
                .to_owned(),
            verdicts: self.members.iter().map(verdict_in).collect(),
            longest: examination.longest,
            is_stopped: results.contains(&stop),
            must_pass: submission.expectation.demands_acceptance(),
            factor: (examination.code.language.as_ref()).map_or(1.0, |own| own.time_factor),
        };
        if row.is_stopped && row.must_pass && !problem.protocol.is_interactive() {
            row.time_in_full(problem, suite, &submission.program, results)?;
        }
        self.rows.push(row);
        Ok(())
    }

    /// The `seconds` that would leave the slowest right program room, with that program. There is none
    /// unless every right program was timed to its end.
    pub fn proposal(&self) -> Option<(Duration, &Timing)> {
        let right = || self.rows.iter().filter(|row| row.must_pass);
        let need = |row: &Timing| row.longest.as_secs_f64() / row.factor;
        let slowest = right().max_by(|one, other| need(one).total_cmp(&need(other)))?;
        let steps = (MARGIN * need(slowest) / STEP_SECONDS).ceil().max(1.0);
        let seconds = Duration::from_secs_f64(steps * STEP_SECONDS);
        right()
            .all(|row| !row.is_stopped)
            .then_some((seconds, slowest))
    }
}

impl Timing {
    /// Runs the `program` again, with far more time, on the tests that it did not finish.
    fn time_in_full(
        &mut self,
        problem: &Problem,
        suite: &Suite,
        program: &Path,
        results: &[TestResult],
    ) -> Result<()> {
        let limits = problem.spec.manifest().limits.relaxed();
        let builder = Builder::for_students(&problem.spec.toolchains, &[], limits);
        let Ok(program) = builder.build(program)? else {
            return Ok(());
        };
        for (test, result) in suite.tests.iter().zip(results) {
            if let TestResult::Ran(Verdict::TimeLimit) | TestResult::Skipped(_) = result {
                let run = program.run(Some(&test.input), &[])?;
                self.longest = self.longest.max(run.cpu);
                if Verdict::of_ending(run.ending) == Verdict::TimeLimit {
                    return Ok(());
                }
            }
        }
        self.is_stopped = false;
        Ok(())
    }
}

/// The tests of each folder of golden cases, and after those the generated ones.
fn by_folder(suite: &Suite) -> BTreeMap<(bool, String), Vec<usize>> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (position, test) in suite.tests.iter().enumerate() {
        let key = match &test.name {
            TestName::File(path) => {
                let folder = path.parent().unwrap_or(path);
                let inner = folder
                    .strip_prefix("data")
                    .ok()
                    .filter(|own| *own != Path::new(""));
                (false, inner.unwrap_or(folder).display().to_string())
            }
            _ => (true, "generated".to_owned()),
        };
        groups.entry(key).or_default().push(position);
    }
    groups
}
