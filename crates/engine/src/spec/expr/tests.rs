use super::*;

/// `x` is 7, and no other name has a value.
struct Seven;

impl Values<Name> for Seven {
    fn value(&self, name: &Name) -> Result<Value, Failure<Name>> {
        if name.rule == "x" {
            Ok(Value::Number(Number::int(7)))
        } else {
            Err(Failure::Unset(name.clone()))
        }
    }
}

/// The value of `text`, or why it has none.
fn outcome(text: &str) -> String {
    let expr = match parse_expression(text) {
        Ok(expr) => expr,
        Err(error) => return error.message,
    };
    match expr.value(&Seven) {
        Ok(value) => value.to_string(),
        Err(failure) => format!("{failure:?}"),
    }
}

#[test]
fn expressions_mean_what_they_do_on_paper() {
    let cases = [
        ("1 + 2 * 3 - 4", "3"),
        ("10 - 3 - 2", "5"),
        ("-10^8", "-100000000"),
        ("2^3^2", "512"),
        ("2^-1 * 4", "2.0"),
        ("7 / 2", "3.5"),
        ("1 / 3 * 3 == 1", "true"),
        ("0.1 + 0.2 == 0.3", "true"),
        ("-x // 2", "-4"),
        ("-x % 3", "2"),
        ("x % -3", "-2"),
        ("2^63 + 2^63", "18446744073709551616"),
        ("1_000 * 1e3", "1000000"),
        ("1 <= x < 8", "true"),
        ("1 <= x < 7", "false"),
        ("9 <= x < 10", "false"),
        ("(1 < 2) == (3 > 4)", "false"),
        ("x >= 7 && x != 8", "true"),
        ("x > 7 || !(x == 7)", "false"),
        ("x == 7 || unset > 0 && unset > 1", "true"),
        ("if(x > 9, unset, abs(-2))", "2"),
        ("min(3, x, 2) + max(3, x, 2)", "9"),
        ("gcd(12, -18)", "6"),
        ("len('ação')", "4"),
        ("'abc' < \"abd\"", "true"),
    ];
    for (text, expected) in cases {
        assert_eq!(outcome(text), expected, "{text}");
    }
}

#[test]
fn undefined_arithmetic_is_named() {
    for text in ["1 / 0", "1 // 0", "1 % 0", "0^-1"] {
        assert_eq!(outcome(text), "Undefined(\"it divides by zero\")", "{text}");
    }
    assert!(outcome("2^0.5").contains("an exponent must be a whole number"));
    assert!(outcome("gcd(1.5, 2)").contains("needs whole numbers"));
    for text in ["10^10^10", "10^99999 * 10^99999", "2^10^30", "1e9999999"] {
        assert!(outcome(text).contains("past the limit"), "{text}");
    }
}

#[test]
fn a_range_may_leave_out_an_end() {
    let shown = ["1..=x", "0..x", "1..", "..=2.5", "x"].map(|text| {
        let bounds = parse_bounds(text).unwrap();
        bounds.interval(&Seven).unwrap().to_string()
    });
    assert_eq!(shown, ["1..=7", "0..7", "1..", "..=2.5", "7..=7"]);
}
