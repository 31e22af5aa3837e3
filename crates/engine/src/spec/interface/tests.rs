//! Any signature gives a grammar whose inputs are calls of it. `tests/oracle/signatures.rs` has the bounds.

use proptest::prelude::*;
use support::testing::seeded_cases;

use super::{Answer, Type, Value, is_spelling_of};
use crate::input::validate;
use crate::spec::Package;
use crate::testgen::generate::{Generator, Plan, Programs, Rng};

fn package(signature: &str) -> Package {
    let manifest = format!("function.signature = '''{signature}'''");
    Package::from_text("", &manifest, &[]).unwrap()
}

/// The text of any type.
fn any_type() -> impl Strategy<Value = String> {
    let plain = || proptest::sample::select(&["int", "float", "bool", "str"][..]);
    let key = move || {
        let pair = (plain(), plain()).prop_map(|(one, other)| format!("tuple[{one}, {other}]"));
        prop_oneof![plain().prop_map(String::from), pair]
    };
    key().prop_recursive(3, 6, 2, move |inner| {
        prop_oneof![
            inner.clone().prop_map(|item| format!("list[{item}]")),
            inner.clone().prop_map(|item| format!("tuple[{item}, ...]")),
            inner.clone().prop_map(|item| format!("tuple[{item}]")),
            inner.clone().prop_map(|item| format!("{item} | None")),
            key().prop_map(|item| format!("set[{item}]")),
            (key(), inner).prop_map(|(key, value)| format!("dict[{key}, {value}]")),
        ]
    })
}

fn has_repeats(value: &Value) -> bool {
    let repeats = |keys: Vec<&Value>| (1..keys.len()).any(|at| keys[..at].contains(&keys[at]));
    match value {
        Value::List(items) | Value::Tuple(items) => items.iter().any(has_repeats),
        Value::Set(items) => repeats(items.iter().collect()),
        Value::Dict(entries) => {
            repeats(entries.iter().map(|entry| &entry.0).collect())
                || entries.iter().any(|entry| has_repeats(&entry.1))
        }
        _ => false,
    }
}

proptest! {
    #![proptest_config(seeded_cases(150))]

    #[test]
    fn generated_calls_fit_any_signature(first in any_type(), second in any_type(), seed: u64) {
        let package = package(&format!("f(a: {first}, b: {second})"));
        let format = &package.manifest.format;
        let interface = package.manifest.interface.as_ref().unwrap();
        let generator = Generator::new(format, Programs::default());
        let input = generator.generate(Rng::new(seed, 0), Plan::within(4)).unwrap().input;

        let calls = interface.calls(&input).unwrap();
        prop_assert_eq!(calls.len(), 1);
        for (argument, parameter) in calls[0].arguments.iter().zip(&calls[0].signature.parameters) {
            prop_assert!(argument.fits(&parameter.kind), "{} is no {}", argument, parameter.kind);
            prop_assert!(!has_repeats(argument), "{} has a key twice", argument);
        }
        let respelt = interface.respelt(&input).unwrap();
        prop_assert!(validate::strictly(format, &mut respelt.as_bytes()).is_ok(), "{}", respelt);
    }

    #[test]
    fn any_text_and_number_is_read_back(text: String, real: f64, whole: u64) {
        let value = Value::Tuple(vec![
            Value::Str(text),
            Value::Float(super::Real(real)),
            Value::Int(whole.into()),
        ]);
        prop_assert_eq!(Value::parse(&value.to_string()), Some(value));
    }

    #[test]
    fn no_text_breaks_the_readers(text in r#"([\[\]{}(),:|'"\\<é 1.-]|int|list|None){0,12}"#) {
        if let Ok(kind) = Type::parse(&text) {
            prop_assert_eq!(Type::parse(&kind.to_string()).unwrap(), kind);
        }
        if let Some(value) = Value::parse(&text) {
            prop_assert_eq!(Value::parse(&value.to_string()), Some(value));
        }
    }
}

#[test]
fn a_line_of_python_is_a_signature() {
    for (written, plain) in [
        ("def f(self, n: int = 3) -> None:", "f(n: int)"),
        (
            "f()->typing.List[ Tuple[str,int] ]",
            "f() -> list[tuple[str, int]]",
        ),
        (
            "f(a: Optional[int], b: None | str,)",
            "f(a: int | None, b: str | None)",
        ),
        (
            "média(xs: Sequence[float]) -> Union[bool, None]",
            "média(xs: list[float]) -> bool | None",
        ),
    ] {
        let interface = package(written).manifest.interface.unwrap();
        assert_eq!(interface.signatures[0].to_string(), plain);
    }
}

#[test]
fn a_call_may_be_typed_as_people_do() {
    let package = package("f(x: float, names: set[str], pair: tuple[int, bool])");
    let interface = package.manifest.interface.unwrap();
    let right = "f(2.0, {\"a\"}, (1, True))\n";
    for typed in [
        "f(2,{'a'},(1,True))",
        "\u{feff} f( 2.0, ['a'], [1, true], );\r\n\r\n",
        "result = f(+2, {\"\\x61\"}, (1.0, True))",
    ] {
        assert_eq!(interface.respelt(typed.as_bytes()).unwrap(), right);
    }
    for typed in [
        "g(2, {'a'}, (1, True))",
        "f(2, {'a'})",
        "f(2, {'a}, (1, True))",
    ] {
        assert_eq!(interface.respelt(typed.as_bytes()), None, "{typed}");
    }
}

#[test]
fn an_answer_is_read_back() {
    let interface = package("f(xs: list[int]) -> str")
        .manifest
        .interface
        .unwrap();
    let calls = interface.calls(b"f([])").unwrap();
    let read = |line| Answer::parse(line, &calls[0], Value::strictly);
    for line in [
        r#""a; xs = []""#,
        r#"None; xs = [1, 2]; prints "*\n""#,
        "raises ValueError",
    ] {
        assert_eq!(read(line).unwrap().to_string(), line);
    }
    assert_eq!(read("None; ys = []"), None);
    assert_eq!(read("1 2"), None);
}

#[test]
fn brackets_without_end_are_refused() {
    assert_eq!(Value::parse(&"[".repeat(1_000_000)), None);
    assert!(Type::parse(&"list[".repeat(1_000_000)).is_err());
}

#[test]
fn a_name_may_be_in_either_case_style() {
    assert!(is_spelling_of("isPrime", "is_prime") && is_spelling_of("is_prime", "isPrime"));
    assert!(!is_spelling_of("Stack", "stack") && !is_spelling_of("isPrim", "is_prime"));
}
