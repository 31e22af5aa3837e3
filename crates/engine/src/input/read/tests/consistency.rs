//! The reader against itself: every way of reading an input must agree.

use std::sync::Arc;

use proptest::prelude::*;
use support::diagnostic::Diagnostic;

use super::fixtures::tree;
use crate::input::read::{Detail, Task, read};
use crate::input::tree::Tree;
use crate::spec::format::Format;

/// A fault without its snippet, which may have left a small buffer.
#[derive(Debug, PartialEq)]
pub(super) struct Fault {
    line: u64,
    column: u64,
    message: String,
    notes: Vec<String>,
}

impl Fault {
    fn of(diagnostic: &Diagnostic) -> Self {
        Self {
            line: diagnostic.line(),
            column: diagnostic.column(),
            message: diagnostic.message().to_owned(),
            notes: diagnostic.notes().to_vec(),
        }
    }
}

/// `None` if reading fails, as it does when the spec is to blame.
type Faults = Option<Vec<Fault>>;

fn faults(format: &Format, mut input: &[u8], task: Task<'_>) -> Faults {
    let outcome = read(format, &mut input, task).ok()?;
    Some(outcome.faults.iter().map(Fault::of).collect())
}

/// Whether the input is valid, if it could be read.
fn verdict(faults: &Faults) -> Option<bool> {
    faults.as_ref().map(Vec::is_empty)
}

/// The faults of one input, found in three ways.
pub(super) struct Readings {
    pub usual: Faults,
    pub without_fast_path: Faults,
    pub in_small_chunks: Faults,
}

impl Readings {
    pub(super) fn of(format: &Format, input: &[u8], chunk: usize) -> Self {
        // Coverage turns the fast path off.
        let without_fast_path = Task {
            wants_coverage: true,
            ..Task::default()
        };
        let in_small_chunks = Task {
            chunk: Some(chunk),
            ..Task::default()
        };
        Self {
            usual: faults(format, input, Task::default()),
            without_fast_path: faults(format, input, without_fast_path),
            in_small_chunks: faults(format, input, in_small_chunks),
        }
    }
}

/// The fast path and the size of the buffer change no verdict, and fixing changes no digit but
/// zeros.
pub(super) fn check_consistency(
    format: &Arc<Format>,
    input: &[u8],
    chunk: usize,
) -> Result<(), TestCaseError> {
    let shown = String::from_utf8_lossy(input);
    let readings = Readings::of(format, input, chunk);
    let usual = verdict(&readings.usual);
    prop_assert_eq!(verdict(&readings.without_fast_path), usual, "{:?}", shown);
    prop_assert_eq!(verdict(&readings.in_small_chunks), usual, "{:?}", shown);
    let is_valid = usual == Some(true);

    // Exactly the valid inputs have a tree.
    let whole = tree(format, input, Detail::EveryRule);
    let packed = tree(format, input, Detail::Packed);
    prop_assert_eq!(whole.is_some(), is_valid);
    prop_assert_eq!(packed.is_some(), is_valid);
    if let Some((whole, packed)) = whole.zip(packed) {
        check_trees(input, &whole, packed)?;
    }

    let mut fixed = Vec::new();
    let fixing = Task {
        fix_into: Some(&mut fixed),
        chunk: Some(chunk),
        ..Task::default()
    };
    let is_fixed = verdict(&faults(format, input, fixing)) == Some(true);
    if is_valid {
        prop_assert_eq!(String::from_utf8_lossy(&fixed), shown);
    } else if is_fixed && !input.contains(&0) {
        prop_assert_eq!(significant(&fixed), significant(input), "{:?}", shown);
    }
    Ok(())
}

/// The letters, and the digits but zero.
fn significant(bytes: &[u8]) -> Vec<u8> {
    let mut kept = bytes.to_vec();
    kept.retain(|&byte| byte.is_ascii_alphanumeric() && byte != b'0');
    kept
}

/// A tree prints back as the input was, and a packed one is the same once unpacked.
fn check_trees(input: &[u8], whole: &Tree, packed: Tree) -> Result<(), TestCaseError> {
    prop_assert_eq!(whole.to_string().into_bytes(), input);
    let parts = |tree: &Tree| -> Vec<_> {
        tree.parts()
            .map(|part| (part.node(), part.label(), part.span(), part.end()))
            .collect()
    };
    prop_assert_eq!(parts(&packed.unpacked()), parts(whole));
    Ok(())
}
