//! The crate's solvers agree with the reference.

use std::fs;

use proptest::collection::vec;
use proptest::prelude::*;

use super::inputs::{Input, activities, class, question, sheet};
use crate::reference::Exercise;
use crate::support::{files_under, repository};

#[track_caller]
fn assert_right(exercise: Exercise, input: &[u8], output: &str) {
    let answer = exercise.answer(input).expect("the input is valid");
    assert_eq!(output, answer.closest_to(output));
}

#[track_caller]
fn assert_solved(input: &Input) {
    assert_right(input.exercise, &input.bytes(), &input.output());
}

proptest! {
    #![proptest_config(crate::support::cases(256))]

    #[test]
    fn final_grade(class in class()) {
        assert_solved(&Input::final_grade(&class));
    }

    #[test]
    fn resit(cases in vec(activities(), 1..=20)) {
        assert_solved(&Input::resit(&cases));
    }

    #[test]
    fn optical_mark(sheets in vec(prop_oneof![20 => sheet(), 1 => vec(question(), 255)], 0..6)) {
        assert_solved(&Input::optical_mark(&sheets));
    }
}

#[test]
fn every_share_of_a_class_whose_percentages_can_tie() {
    for size in [16, 48, 80, 112] {
        for passed in 0..=size {
            let mut class = vec![vec![1000; 9]; passed];
            class.resize(size, vec![0; 9]);
            assert_solved(&Input::final_grade(&class));
        }
    }
}

#[test]
fn every_sum_of_activities_from_failing_to_perfect() {
    for sum in 7850..=9000 {
        let mut grades: Vec<_> = (0..9).map(|i| (sum + i) / 9).collect();
        grades.extend([0; 3]);
        assert_solved(&Input::resit(&[grades]));
    }
}

/// The golden answers were computed apart from the reference, so each checks the other.
#[test]
fn the_reference_agrees_with_the_golden_cases() {
    for exercise in Exercise::ALL {
        let spec = repository("spec").join(exercise.name());
        for group in ["data/sample", "data/secret"] {
            for path in files_under(&spec.join(group), ".in") {
                let golden = fs::read_to_string(path.with_extension("ans")).unwrap();
                assert_right(exercise, &fs::read(path).unwrap(), &golden);
            }
        }
    }
}
