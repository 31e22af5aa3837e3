//! Failures that may be the spec's fault. A program that has one gets no score, and the teacher is
//! told which key would settle it.

use run::LoadedSpec;
use support::diagnostic::Diagnostic;
use support::error::{Error, Result};
use support::number::Number;
use support::text::counted;

use crate::soundness::too_few_places;
use crate::suite::Suite;
use crate::verdict::{Difference, Verdict};

/// What is known to be wrong with a spec's limits or its tolerance.
pub(super) struct Excuses {
    /// The seconds that the solution takes on one test, if it would get `time-limit` itself.
    seconds: Option<f64>,
    /// The bytes that it takes, if it would get `memory-limit`.
    bytes: Option<u64>,
    /// The answers' decimal places, if they are too few for the tolerance.
    places: Option<i64>,
}

impl Excuses {
    pub(super) fn of(spec: &LoadedSpec, suite: &Suite) -> Self {
        let limits = spec.limits_of_solution().unwrap_or(spec.manifest().limits);
        let evidence = suite.evidence.as_ref();
        let seconds = evidence.map(|evidence| evidence.most_seconds);
        let bytes = evidence.map(|evidence| evidence.most_memory);
        Self {
            seconds: seconds.filter(|&seconds| seconds > limits.cpu.as_secs_f64()),
            bytes: bytes.filter(|&bytes| bytes > limits.memory),
            places: too_few_places(&spec.manifest().output, &suite.tests),
        }
    }

    /// Fails if a right program could show this `difference`.
    pub(super) fn rule_out(&self, difference: &Difference) -> Result<()> {
        let (excuse, advice) = match (difference.verdict(), self.seconds, self.bytes, self.places) {
            (Verdict::TimeLimit, Some(seconds), ..) => (
                format!(
                    "it ran out of time, but so would the solution, which takes {seconds:.2} s"
                ),
                "raise `seconds`, or the `time_factor` of the solution's language",
            ),
            (Verdict::MemoryLimit, _, Some(bytes), _) => (
                format!(
                    "it ran out of memory, but so would the solution, which takes {} MiB",
                    bytes >> 20
                ),
                "raise `memory_mib`",
            ),
            (.., Some(places)) if rounds_to_answer(difference, places).is_some() => (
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

/// `Some` if the number that was found gives the expected one when it is rounded to these `places`.
fn rounds_to_answer(difference: &Difference, places: i64) -> Option<()> {
    let Difference::Token {
        character: None,
        expected: Some(expected),
        found: Some(found),
        ..
    } = difference
    else {
        return None;
    };
    let number = |token| Number::parse(str::from_utf8(token).ok()?);
    let gap = (&number(expected)? - &number(found)?).abs();
    let unit = Number::int(10).power(-places)?;
    (expected.contains(&b'.') && &gap + &gap <= unit).then_some(())
}
