use std::hash::{BuildHasher, RandomState};

use num_traits::Zero;
use proptest::prelude::*;
use regex::Regex;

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

/// What a notation takes for a number at the start of a text, as a regular expression.
fn pattern(notation: Notation) -> Regex {
    let prose = |point: &str| {
        format!("^[-−]?[0-9]+({point}[0-9]+(e[-+][0-9]+|E[-+]?[0-9]+)?|e[-+][0-9]+)?")
    };
    let pattern = match notation {
        Notation::Program => r"^[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?".to_owned(),
        Notation::Prose => prose("[.]"),
        Notation::ProseWithComma => prose("[.,]"),
    };
    Regex::new(&pattern).unwrap()
}

/// Every text of up to five characters that matter to a number.
fn short_texts() -> Vec<String> {
    let mut texts = vec![String::new()];
    for start in 0.. {
        if texts[start].chars().count() == 5 {
            break;
        }
        let longer = "01.,eE+-−"
            .chars()
            .map(|last| format!("{}{last}", texts[start]));
        texts.extend(Vec::from_iter(longer));
    }
    texts
}

#[test]
fn each_notation_takes_the_longest_number_that_its_pattern_matches() {
    let texts = short_texts();
    for notation in [Notation::Program, Notation::Prose, Notation::ProseWithComma] {
        let pattern = pattern(notation);
        for text in &texts {
            let found = Spelling::scan(text, notation).map(|number| number.text);
            assert_eq!(found, pattern.find(text).map(|it| it.as_str()), "{text}");
        }
    }
}

#[test]
fn a_word_has_the_value_that_std_reads_and_the_kinds_that_the_prelude_matches() {
    let int = Regex::new("^(0|-?[1-9][0-9]*)$").unwrap();
    let decimal = Regex::new(r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?$").unwrap();
    let scientific = Regex::new(r"^-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?$").unwrap();
    for word in short_texts() {
        let number = Spelling::of(&word);
        let value = number.map(|number| number.value().unwrap().to_f64());
        assert_eq!(value, word.parse().ok(), "{word}");
        let kinds = number.map(|it| [it.is_int(), it.is_decimal(), it.is_scientific()]);
        let matched = [&int, &decimal, &scientific].map(|kind| kind.is_match(&word));
        assert_eq!(kinds.unwrap_or_default(), matched, "{word}");
    }
    let places = ["2.50", "2.5e3", "7", "1e-2"].map(|word| Spelling::of(word).unwrap().places());
    assert_eq!(places, [Some(2), Some(-2), Some(0), Some(2)]);
}
