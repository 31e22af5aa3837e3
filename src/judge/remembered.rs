//! Tests with their answers, to and from the cache.
//!
//! The first blob is the evidence, as JSON. Each test is then its input, its output, the number of
//! its variants, and those.

use std::hash::Hash;

use super::answers::Judge;
use super::cache::Slot;
use super::compare::Expected;
use super::provenance;
use super::search::Found;
use super::strength::Evidence;
use crate::support::error::Result;
use crate::support::parallel;

/// What `work` found for this spec and `key` before, if that still holds, or else what it finds now.
pub(super) fn or_else<E>(
    judge: &Judge<'_>,
    key: impl Hash,
    work: impl FnOnce() -> Result<Found, E>,
) -> Result<Found, E> {
    let fingerprint = provenance::fingerprint(judge.spec);
    let slot = fingerprint.and_then(|fingerprint| Slot::new((fingerprint, key)));
    let Some(slot) = slot else {
        return work();
    };
    if let Some(found) = slot.load().and_then(decode)
        && still_holds(judge, &found)
    {
        return Ok(found);
    }
    let found = work()?;
    // The teacher may have saved a file meanwhile.
    let is_unchanged = provenance::fingerprint(judge.spec) == fingerprint;
    // A fault of the solution's is looked for again each time, since it may have been mended.
    if is_unchanged && found.evidence.faults.is_empty() {
        store(&slot, &found);
    }
    Ok(found)
}

/// Whether each input is still valid, and the solution still gives its answer. No digest can tell,
/// since a program may read any file, or the clock.
fn still_holds(judge: &Judge<'_>, found: &Found) -> bool {
    let spec = judge.spec;
    let holds = |input: &[u8], answer: &[u8]| -> Result<bool> {
        if spec.validator.is_some() && !spec.faults_of(input)?.is_valid() {
            return Ok(false);
        }
        if !judge.can_solve() || judge.has_built_in_solver() {
            return Ok(true);
        }
        let output = judge.solve(input)?.output;
        Ok(output == answer || (spec.checker.is_some() && judge.agrees(input, &output, answer)?))
    };
    let confirmed = parallel::map(&found.tests, |(input, expected)| {
        match holds(input, &expected.output) {
            Ok(true) => Ok(()),
            Ok(false) | Err(_) => Err(()),
        }
    });
    confirmed.is_ok()
}

fn store(slot: &Slot, found: &Found) {
    let Ok(evidence) = serde_json::to_vec(&found.evidence) else {
        return;
    };
    let counts: Vec<[u8; 1]> = found
        .tests
        .iter()
        .map(|(_, expected)| [expected.variants.len() as u8])
        .collect();
    let mut blobs = vec![&evidence[..]];
    for ((input, expected), count) in found.tests.iter().zip(&counts) {
        blobs.extend([&input[..], &expected.output, count]);
        blobs.extend(expected.variants.iter().map(Vec::as_slice));
    }
    slot.store(&blobs);
}

fn decode(blobs: Vec<Vec<u8>>) -> Option<Found> {
    let mut blobs = blobs.into_iter();
    let evidence: Evidence = serde_json::from_slice(&blobs.next()?).ok()?;
    let mut tests = Vec::new();
    while let Some(input) = blobs.next() {
        let output = blobs.next()?;
        let count = *blobs.next()?.first()?;
        let variants = blobs.by_ref().take(count.into()).collect();
        tests.push((
            input,
            Expected {
                variants,
                ..Expected::exactly(output)
            },
        ));
    }
    Some(Found { tests, evidence })
}
