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
use super::strength::{Cause, Evidence};

/// What `work` found for this spec and `key` before, or else what it finds now.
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
    if let Some(found) = slot.load().and_then(decode) {
        return Ok(found);
    }
    let found = work()?;
    // The teacher may have saved a file meanwhile.
    let is_unchanged = provenance::fingerprint(judge.spec) == fingerprint;
    let is_erratic = found
        .evidence
        .faults
        .iter()
        .any(|fault| matches!(fault.cause, Cause::Erratic { .. }));
    if is_unchanged && !is_erratic {
        store(&slot, &found);
    }
    Ok(found)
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
