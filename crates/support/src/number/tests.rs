use std::hash::{BuildHasher, RandomState};

use num_traits::Zero;
use proptest::prelude::*;

use super::*;

fn number(text: &str) -> Number {
    Number::parse(text).unwrap()
}

/// Values on both sides of what a machine word holds, each with the fraction it stands for.
fn any_number() -> impl Strategy<Value = (Number, BigRational)> {
    let near = |edge: i128| (-3..=3i128).prop_map(move |offset| edge + offset);
    let units = prop_oneof![
        near(0),
        -2000..2000i128,
        near(i64::MAX.into()),
        near(i64::MIN.into()),
        any::<i128>()
    ];
    let scale = prop_oneof![Just(0), 0..22u32];
    let divisor = prop_oneof![Just(1), Just(1), -9..0i64, Just(i64::MAX)];
    (units, scale, divisor).prop_map(|(units, scale, divisor)| {
        let exact = BigRational::new(units.into(), BigInt::from(10).pow(scale) * divisor);
        let number = if divisor == 1 {
            Number::scaled(units, scale)
        } else {
            exact.clone().into()
        };
        (number, exact)
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(2000))]

    #[test]
    fn arithmetic_is_that_of_fractions((a, exact_a) in any_number(), (b, exact_b) in any_number()) {
        let exact = |number: Number| number.ratio().into_owned();
        prop_assert_eq!(exact(&a + &b), &exact_a + &exact_b);
        prop_assert_eq!(exact(&a - &b), &exact_a - &exact_b);
        prop_assert_eq!(exact(&a * &b), &exact_a * &exact_b);
        prop_assert_eq!(exact(-&a), -&exact_a);
        prop_assert_eq!(exact(a.floor(0)), exact_a.floor());
        prop_assert_eq!(exact(a.ceil(0)), exact_a.ceil());
        prop_assert_eq!(a.is_integer(), exact_a.is_integer());
        prop_assert_eq!(a.cmp(&b), exact_a.cmp(&exact_b));
        let quotient = (!exact_b.is_zero()).then(|| &exact_a / &exact_b);
        let floored = quotient.as_ref().map(BigRational::floor);
        prop_assert_eq!(a.floor_divide(&b).map(exact), floored);
        prop_assert_eq!(a.divide(&b).map(exact), quotient);
    }

    #[test]
    fn a_value_is_the_same_however_it_was_reached(
        (a, _) in any_number(),
        (b, _) in any_number(),
    ) {
        let hasher = RandomState::new();
        let mut equals = vec![&(&a + &b) - &b];
        if a.places().is_some() {
            equals.push(number(&a.to_string()));
        }
        for same in equals {
            prop_assert_eq!(hasher.hash_one(&same), hasher.hash_one(&a));
            prop_assert_eq!(same, a.clone());
        }
    }
}

#[test]
fn only_numbers_parse() {
    assert_eq!(number("1e-6").to_string(), "0.000001");
    assert_eq!(number("-.50").to_string(), "-0.50");
    for text in [
        "",
        ".",
        "-",
        "1_0",
        "nan",
        "inf",
        "1e",
        "1.2.3",
        "1e999999999",
        "--1",
    ] {
        assert_eq!(Number::parse(text), None, "{text}");
    }
}

#[test]
fn huge_powers_are_refused_at_once() {
    assert_eq!(Number::int(10).power(1000).unwrap().to_string().len(), 1001);
    assert_eq!(Number::int(10).power(10_000_000_000), None);
    assert_eq!(Number::ZERO.power(-1), None);
    assert_eq!(Number::int(-1).power(i64::MAX), Some(Number::int(-1)));
    assert_eq!(Number::int(2).power(-2), Some(number("0.25")));
}

#[test]
fn a_fraction_with_no_decimal_form_is_shown_as_one() {
    assert_eq!(
        Number::ONE.divide(&Number::int(3)).unwrap().to_string(),
        "1/3"
    );
}
