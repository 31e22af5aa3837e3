//! Running one program on the tests of a suite, in the order that its `schedule` gives.

use std::collections::HashSet;
use std::time::Duration;

use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::number::Number;
use support::text::counted;

use super::schedule::{Schedule, run_batch};
use super::{Examinee, Grader};
use crate::examination::Examination;
use crate::protocol::{FailedRun, Process, Trial};
use crate::session::Stage;
use crate::suite::Test;
use crate::verdict::{Difference, Verdict};
use crate::why::Reply;

/// What confirming a program's failures in new processes may cost, in starts of its language.
const CONFIRMING_TIME: Duration = Duration::from_millis(100);
const LEAST_CONFIRMED: usize = 3;

/// What a program's runs have shown so far.
#[derive(Default)]
struct Findings<'a> {
    /// The failure to show, whose verdict is that of the first.
    shown: Option<(&'a Test, FailedRun)>,
    replies: Vec<Reply>,
    longest: Duration,
    /// A digest of each output that was accepted.
    right_outputs: HashSet<u64>,
}

impl Grader<'_> {
    /// Runs the tests, and also returns the failure to show.
    pub(super) fn run_tests(
        &self,
        examinee: &Examinee<'_>,
    ) -> Result<(Examination, Option<(&Test, FailedRun)>)> {
        let (problem, tests) = (self.problem, &self.suite.tests);
        let mut schedule = Schedule::new(tests, self.scheme);
        let (mut findings, mut done) = (Findings::default(), 0);
        let progress = |done| {
            if self.is_for_one {
                problem.progress(Stage::Judging, done, tests.len());
            }
        };
        let run = |position: usize| {
            let test = &tests[position];
            examinee.try_in(Process::Shared, problem, &test.input, &test.expected)
        };
        loop {
            let batch = schedule.next_batch()?;
            if batch.is_empty() {
                break;
            }
            examinee.program.sleep_ahead(problem, &schedule)?;
            let deliver = |position, trial| {
                progress(done);
                done += 1;
                schedule.record(
                    position,
                    self.note(examinee, position, trial, &mut findings)?,
                );
                Ok(())
            };
            run_batch(self.threads(), &batch, run, Trial::is_past_limit, deliver)?;
        }
        progress(tests.len());
        if let Some((_, failure)) = &findings.shown {
            problem.warn_of_change(&failure.difference);
        }
        findings.replies.sort_unstable_by_key(|reply| reply.test);
        let mut examination = Examination {
            replies: findings.replies,
            longest: findings.longest,
            ..self.scored(schedule.results())
        };
        if findings.right_outputs.len() == 1 {
            examination.score.put_down_to_luck();
        }
        Ok((examination, findings.shown))
    }

    /// Adds the `trial` of the test at this `position` to the `findings`, and gives its verdict.
    fn note<'a>(
        &'a self,
        examinee: &Examinee<'_>,
        position: usize,
        mut trial: Trial,
        findings: &mut Findings<'a>,
    ) -> Result<Verdict> {
        let (problem, test) = (self.problem, &self.suite.tests[position]);
        // Where no input can be shrunk, the shortest that fails must do.
        let may_be_shown = findings.shown.as_ref().is_none_or(|(earlier, failure)| {
            test.length < earlier.length && !examinee.can_shrink(problem, failure)
        });
        let affordable = CONFIRMING_TIME.div_duration_f64(examinee.program.start) as usize;
        if may_be_shown || findings.replies.len() < affordable.max(LEAST_CONFIRMED) {
            let (program, protocol) = (&examinee.program, &problem.protocol);
            trial = protocol.confirmed(trial, program, &test.input, &test.expected)?;
        }
        findings.longest = findings.longest.max(trial.cpu);
        let Some(failure) = trial.failure else {
            findings.right_outputs.insert(trial.printed);
            return Ok(Verdict::Accepted);
        };
        self.rule_out_excuse(&failure.difference)?;
        let verdict = failure.verdict();
        findings
            .replies
            .push(self.reply(examinee, position, &failure));
        let is_alike = |(_, own): &(_, FailedRun)| own.verdict() == verdict;
        if may_be_shown && findings.shown.as_ref().is_none_or(is_alike) {
            findings.shown = Some((test, failure));
        }
        Ok(verdict)
    }

    /// Fails if a right program could show this `difference`, for the spec's limits or tolerance.
    /// The program then gets no score, and the teacher is told which key would settle it.
    fn rule_out_excuse(&self, difference: &Difference) -> Result<()> {
        let spec = &self.problem.spec;
        let limits = || spec.limits_of_solution().unwrap_or(spec.manifest().limits);
        let evidence = self.suite.evidence.as_ref();
        let (seconds, bytes) = evidence.map_or((0.0, 0), |own| (own.most_seconds, own.most_memory));
        let (excuse, advice) = match (difference.verdict(), self.too_few_places) {
            (Verdict::TimeLimit, _) if seconds > limits().cpu.as_secs_f64() => (
                format!(
                    "it ran out of time, but so would the solution, which takes {seconds:.2} s"
                ),
                "raise `seconds`, or the `time_factor` of the solution's language",
            ),
            (Verdict::MemoryLimit, _) if bytes > limits().memory => (
                format!(
                    "it ran out of memory, but so would the solution, which takes {} MiB",
                    bytes >> 20
                ),
                "raise `memory_mib`",
            ),
            (_, Some(places)) if rounds_to_answer(difference, places) => (
                format!(
                    "it may be right, but an answer with {} is too coarse to tell",
                    counted(places.max(0) as usize, "decimal place")
                ),
                "print more places, set `last_digit = true` to accept it, or remove the tolerance to fail it",
            ),
            _ => return Ok(()),
        };
        Err(Error::spec(Diagnostic::error(excuse).note(advice)))
    }
}

/// Whether the number that was found gives the expected one when it is rounded to these `places`.
fn rounds_to_answer(difference: &Difference, places: i64) -> bool {
    let Difference::Token {
        character: None,
        expected: Some(expected),
        found: Some(found),
        ..
    } = difference
    else {
        return false;
    };
    let number = |token| Number::parse(str::from_utf8(token).ok()?);
    let unit = Number::int(10).power(-places);
    let (Some(answer), Some(found), Some(unit)) = (number(expected), number(found), unit) else {
        return false;
    };
    let gap = (&answer - &found).abs();
    expected.contains(&b'.') && &gap + &gap <= unit
}
