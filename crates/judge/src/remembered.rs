//! Tests with their answers, to and from the cache.
//!
//! The first blob is the evidence, as JSON. Each test is then its input, its output, the number of
//! its variants, and those.

use std::hash::Hash;

use run::Solver;
use support::cleanup::Scratch;
use support::parallel;

use super::answers::Judge;
use super::cache::Slot;
use super::compare::Expected;
use super::provenance;
use super::search::Found;
use super::strength::Evidence;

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
    let cached = slot.load().and_then(decode);
    if let Some(found) = cached.and_then(|found| confirmed(judge, found)) {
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

/// What was `found`, if each input is still valid and the solution still gives its answer. No digest
/// can tell, since a program may read any file, or the clock.
fn confirmed(judge: &Judge<'_>, mut found: Found) -> Option<Found> {
    let spec = judge.spec;
    if spec.validator.is_some() {
        let is_valid = |input: &[u8]| spec.faults_of(input).is_ok_and(|faults| faults.is_empty());
        parallel::map(&found.tests, |(input, _)| {
            is_valid(input).then_some(()).ok_or(())
        })
        .ok()?;
    }
    let Some(Solver::Program(solution)) = &spec.solver else {
        return Some(found);
    };
    let usage_if_same = |(input, expected): &(Vec<u8>, Expected)| {
        let folder = Scratch::new().ok()?;
        let input = folder.store("input", &input[..]).ok()?;
        let limits = spec.manifest().limits.relaxed();
        let run = spec.run_solution(solution, &input, limits).ok()?;
        let usage = (run.cpu.as_secs_f64(), run.peak_memory);
        let answer = judge.expecting(spec.output_of(solution, run).ok()?);
        (answer.output == expected.output).then_some(usage)
    };
    let usages = parallel::map(&found.tests, |test| usage_if_same(test).ok_or(())).ok()?;
    found.evidence.most_seconds = usages.iter().map(|usage| usage.0).fold(0.0, f64::max);
    found.evidence.most_memory = usages.iter().map(|usage| usage.1).max().unwrap_or(0);
    Some(found)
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
