//! The streaming reader accepts just what pest and a plain check accept, however the bytes arrive.

use std::io::{self, Read};
use std::iter::Cycle;
use std::slice::Iter;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::edits::{Edit, edit};
use super::inputs::{Input, Sheet, any_input, sheet};
use super::{solve, spec};
use crate::reference::Exercise;

/// The size of the reader's buffer.
const BUFFER: usize = 64 * 1024;

/// Hands out its bytes a few at a time, as a pipe may.
struct Trickle<'a> {
    bytes: &'a [u8],
    sizes: Cycle<Iter<'a, usize>>,
}

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = buffer.len().min(*self.sizes.next().unwrap());
        self.bytes.read(&mut buffer[..size])
    }
}

/// The line, column and message of each fault.
fn faults(exercise: Exercise, input: impl Read) -> Vec<String> {
    let report = spec(exercise).validate(input).unwrap();
    assert_eq!(report.is_valid(), report.faults().is_empty());
    let faults = report.faults().iter();
    faults
        .map(|fault| format!("{}:{}: {}", fault.line(), fault.column(), fault.message()))
        .collect()
}

fn assert_agrees_with_the_reference(exercise: Exercise, input: &[u8]) {
    let faults = faults(exercise, input);
    // An invalid input may be mended or refused, but must not make `solve` panic.
    let solved = solve(exercise, input);
    if let Some(answer) = exercise.answer(input) {
        assert!(faults.is_empty(), "a valid input has faults: {faults:?}");
        let output = solved.unwrap();
        assert_eq!(output, answer.closest_to(&output));
    } else {
        assert!(!faults.is_empty(), "accepted {}", input.escape_ascii());
    }
}

fn assert_ignores_read_sizes(exercise: Exercise, bytes: &[u8], sizes: &[usize]) {
    let sizes = sizes.iter().cycle();
    let trickled = faults(exercise, Trickle { bytes, sizes });
    assert_eq!(trickled, faults(exercise, bytes));
}

fn edited_input() -> impl Strategy<Value = (Exercise, Vec<u8>)> {
    let edits = prop_oneof![3 => vec(edit(), 1), 1 => vec(edit(), 0..5)];
    (any_input(), edits).prop_map(|(input, edits)| {
        let apply = |bytes: Vec<u8>, edit: &Edit| edit.apply(&bytes);
        (input.exercise, edits.iter().fold(input.bytes(), apply))
    })
}

/// A valid optical-mark input of about `length` bytes.
fn repeat_to(length: usize, sheets: &[Sheet]) -> Vec<u8> {
    let once = Input::optical_mark(sheets).bytes();
    let (body, end) = once.split_at(once.len() - "0\n".len());
    [&body.repeat(length / body.len()), end].concat()
}

proptest! {
    #![proptest_config(crate::support::cases(2048))]

    #[test]
    fn edited_inputs_are_judged_as_by_the_reference((exercise, input) in edited_input()) {
        assert_agrees_with_the_reference(exercise, &input);
    }

    #[test]
    fn faults_do_not_depend_on_read_sizes(
        (exercise, input) in edited_input(),
        sizes in vec(1..12_usize, 1..6),
    ) {
        assert_ignores_read_sizes(exercise, &input, &sizes);
    }
}

proptest! {
    #![proptest_config(crate::support::cases(256))]

    #[test]
    fn noise_is_judged_as_by_the_reference(noise in vec(any::<u8>(), 0..40)) {
        for exercise in Exercise::ALL {
            assert_agrees_with_the_reference(exercise, &noise);
        }
    }

    #[test]
    fn the_first_fault_is_on_the_line_that_was_spoiled(mut input in any_input(), line: Index) {
        let line = line.index(input.lines.len());
        input.lines[line].push("x".into());
        let faults = faults(input.exercise, &input.bytes()[..]);
        prop_assert!(faults[0].starts_with(&format!("{}:", line + 1)), "{faults:?}");
    }
}

proptest! {
    #![proptest_config(crate::support::cases(8))]

    #[test]
    fn long_inputs_outlast_the_buffer(
        sheets in vec(sheet(), 1..8),
        length in 200_000..300_000_usize,
        sizes in vec(1..5000_usize, 1..6),
    ) {
        let input = repeat_to(length, &sheets);
        assert_agrees_with_the_reference(Exercise::OpticalMark, &input);
        assert_ignores_read_sizes(Exercise::OpticalMark, &input, &sizes);
    }

    #[test]
    fn edits_where_the_buffer_turns_over_are_found(
        sheets in vec(sheet(), 1..8),
        turn in 1..=3_usize,
        edit in edit(),
        sizes in vec(1..5000_usize, 1..6),
    ) {
        let mut input = repeat_to(200_000, &sheets);
        let seam = turn * BUFFER - 8..turn * BUFFER + 8;
        input.splice(seam.clone(), edit.apply(&input[seam]));
        assert_agrees_with_the_reference(Exercise::OpticalMark, &input);
        assert_ignores_read_sizes(Exercise::OpticalMark, &input, &sizes);
    }
}

/// Random edits rarely change a count and its rows together.
#[test]
fn counts_are_accepted_up_to_their_limits_and_no_further() {
    for n in [0, 1, 50, 51, 129, 130, 255, 256] {
        for input in [
            Input::final_grade(&vec![vec![700; 9]; n]),
            Input::resit(&vec![vec![900; 12]; n]),
            Input::optical_mark(&[vec![[0; 5]; n]]),
        ] {
            assert_agrees_with_the_reference(input.exercise, &input.bytes());
        }
    }
}
