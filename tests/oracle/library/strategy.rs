//! `inputs_as`.

use std::num::NonZeroU16;

use gabarito::{Size, Spec};
use proptest::prop_assert;
use proptest::test_runner::{TestError, TestRunner};

use super::spec;
use crate::support::cases;

fn list(range: &str) -> Spec {
    spec(
        r#"file = { x ~ (" " ~ x)* ~ "\n" }"#,
        &format!(r#"x = {{ range = "{range}" }}"#),
    )
}

#[test]
fn a_typed_failure_shrinks_to_the_least() {
    let strategy = list("0..=1000").inputs_as::<Vec<u16>>(Size::Small);
    let outcome = TestRunner::new(cases(500)).run(&strategy, |numbers| {
        prop_assert!(numbers.is_sorted());
        Ok(())
    });
    assert!(
        matches!(&outcome, Err(TestError::Fail(_, least)) if *least == [1, 0]),
        "{outcome:?}"
    );
}

#[test]
fn shrinking_passes_over_what_the_type_refuses() {
    let strategy = list("0..=60000").inputs_as::<Vec<NonZeroU16>>(Size::Min);
    let outcome = TestRunner::new(cases(1)).run(&strategy, |_| {
        prop_assert!(false);
        Ok(())
    });
    let least = [NonZeroU16::MIN];
    assert!(
        matches!(&outcome, Err(TestError::Fail(_, found)) if *found == least),
        "{outcome:?}"
    );
}

#[test]
fn a_type_that_is_too_narrow_ends_the_run_with_the_reason() {
    let strategy = list("0..=1000").inputs_as::<Vec<u8>>(Size::Small);
    let outcome = TestRunner::new(cases(500)).run(&strategy, |_| Ok(()));
    let Err(TestError::Abort(reason)) = outcome else {
        panic!("{outcome:?}")
    };
    assert!(
        reason.message().contains("out of range for `u8`"),
        "{reason}"
    );
}
