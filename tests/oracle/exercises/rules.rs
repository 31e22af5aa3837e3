//! What the statements imply, checked with no reference to compare against.

use proptest::collection::vec;
use proptest::prelude::*;

use super::inputs::{Grades, Input, activities, class, question, sheet, student};

/// A printed number in units of its last digit.
fn units(number: &str) -> usize {
    number.replace('.', "").parse().unwrap()
}

fn mean_and_letter(grades: Grades) -> (usize, String) {
    let output = Input::final_grade(&[grades]).output();
    let words: Vec<_> = output.split_whitespace().collect();
    (units(words[1]), words[2].into())
}

/// The score needed, with failing outright ranked above any score.
fn needed(grades: Grades) -> usize {
    match Input::resit(&[grades]).output().trim_end() {
        "REPROVADO" => usize::MAX,
        score => units(score),
    }
}

/// Some grades, and the same with one of them raised, often by the least step.
fn and_raised(grades: impl Strategy<Value = Grades>) -> impl Strategy<Value = (Grades, Grades)> {
    let rise = prop_oneof![Just(1), 1..=1000];
    (grades, any::<prop::sample::Index>(), rise).prop_map(|(before, which, rise)| {
        let mut after = before.clone();
        let grade = which.get_mut(&mut after);
        *grade = (*grade + rise).min(1000);
        (before, after)
    })
}

/// Some grades, and the same in another order.
fn and_shuffled(grades: impl Strategy<Value = Grades>) -> impl Strategy<Value = (Grades, Grades)> {
    grades.prop_flat_map(|grades| (Just(grades.clone()), Just(grades).prop_shuffle()))
}

proptest! {
    #![proptest_config(crate::support::cases(256))]

    #[test]
    fn a_higher_grade_never_lowers_mean_or_letter((before, after) in and_raised(student())) {
        let (old_mean, old_letter) = mean_and_letter(before);
        let (new_mean, new_letter) = mean_and_letter(after);
        prop_assert!(new_mean >= old_mean);
        prop_assert!(new_letter <= old_letter, "{old_letter} fell to {new_letter}");
    }

    #[test]
    fn a_higher_grade_never_raises_the_score_needed((before, after) in and_raised(activities())) {
        prop_assert!(needed(after) <= needed(before));
    }

    #[test]
    fn the_order_of_assignments_does_not_matter((grades, shuffled) in and_shuffled(student())) {
        prop_assert_eq!(mean_and_letter(grades), mean_and_letter(shuffled));
    }

    #[test]
    fn the_order_of_activities_does_not_matter((grades, shuffled) in and_shuffled(activities())) {
        prop_assert_eq!(needed(grades), needed(shuffled));
    }

    #[test]
    fn the_totals_count_each_student_once(class in class()) {
        let output = Input::final_grade(&class).output();
        let (students, totals) = output.split_once("\n\n").unwrap();
        let mut counted = 0;
        let mut permille = 0;
        for total in totals.lines() {
            let words: Vec<_> = total.split(' ').collect();
            prop_assert_eq!(units(words[1]), students.matches(words[0]).count());
            counted += units(words[1]);
            permille += units(words[2]);
        }
        prop_assert_eq!(counted, class.len());
        // Each of the five is off by at most half a unit.
        prop_assert!(permille.abs_diff(1000) <= 2);
    }

    #[test]
    fn resit_cases_are_independent(cases in vec(activities(), 1..6)) {
        let apart: String = cases.chunks(1).map(|one| Input::resit(one).output()).collect();
        prop_assert_eq!(Input::resit(&cases).output(), apart);
    }

    #[test]
    fn sheets_are_independent(sheets in vec(sheet(), 0..6)) {
        let apart: String = sheets.chunks(1).map(|one| Input::optical_mark(one).output()).collect();
        prop_assert_eq!(Input::optical_mark(&sheets).output(), apart);
    }

    #[test]
    fn only_the_side_of_the_threshold_matters(row in question()) {
        let clean = row.map(|gray| if gray <= 127 { 0 } else { 255 });
        let output = |row| Input::optical_mark(&[vec![row]]).output();
        prop_assert_eq!(output(row), output(clean));
    }
}
