//! How tests' code is read. `tests/oracle/exchange/calls.rs` runs the programs.

use engine::spec::Output;
use engine::spec::interface::Family::{self, C, Cpp, Java, JavaScript, Python};
use support::number::Number;

use super::calls::readings;
use super::reading::{QuestionTest, Reading};

fn first_reading(family: Family, sample: &str, tests: &[(&str, &str)]) -> Result<Reading, String> {
    let test = |(&(code, expected), number): (&(&str, &str), usize)| QuestionTest {
        name: format!("test {number}"),
        code: code.to_owned(),
        input: String::new(),
        expected: expected.to_owned(),
        is_sample: false,
        mark: Number::ONE,
    };
    let tests = Vec::from_iter(tests.iter().zip(1..).map(test));
    Ok(readings(&tests, family, sample, &Output::default())?.remove(0))
}

#[test]
fn each_way_to_call_and_print_gives_its_case() {
    // The language, the sample answer, a test's code and output, and the input and the answer that they give.
    #[rustfmt::skip]
    let rows = [
        (Python, "", "print(f(-3))", "9", "f(-3)", "9"),
        (Python, "", "# one\nx = ['a', \"b\"]\nprint('n =', f(x,\n (1,), (2)))", "n = True", r#"f(["a", "b"], (1,), 2)"#, "True"),
        (Python, "", "print(f({1: None, 2: 0.5}))", "{2, 1}", "f({1: None, 2: 0.5})", "{1, 2}"),
        (Python, "", "print(f(7))", "007", "f(7)", r#""007""#),
        (Python, "def f(n) -> str: pass", "print(f(5))", "101", "f(5)", r#""101""#),
        (Python, "def f(r: float): pass", "print(f'{f(2):.2f} m')", "3.14 m", "f(2.0)", "3.14"),
        (Python, "", "print('%d and' % f(1))", "2 and", "f(1)", "2"),
        (Python, "", "f(2)", "**\n\n *", "f(2)", r#"None; prints "**\n\n *\n""#),
        (Python, "def f(xs): pass", "a = [2, 1]\nf(a)\nprint(a)", "[1, 2]", "f([2, 1])", "None; xs = [1, 2]"),
        (Python, "", "s = Box(2)\ns.put(1)\nprint(s.take())", "1", "Box(2)\nput(1)\ntake()", "None\nNone\n1"),
        (C, "", r#"int a[] = {4, 5}, k = 9; printf("%ld\n", f(a, 2, k))"#, "-1", "f([4, 5], 9)", "-1"),
        (C, "", r#"puts(f((int[]){7}, 1, 'x'));"#, "no way", r#"f([7], "x")"#, r#""no way""#),
        (Cpp, "bool f(vector<int> &v) {}", "std::vector<int> v{1}; cout << f(v) << endl;", "1", "f([1])", "True"),
        (Cpp, "", "Box b(1); b.put(2); cout << b.take();", "2", "Box(1)\nput(2)\ntake()", "None\nNone\n2"),
        (Java, "", "System.out.println(Arrays.toString(A.f(new int[] {1}, List.of(2L))));", "[3]", "f([1], [2])", "[3]"),
        (Java, "int age() {}", r#"Pet p = new Pet(); System.out.print(p.name() + " " + p.age());"#, "a b 3", "Pet()\nname()\nage()", "None\n\"a b\"\n3"),
        (JavaScript, "", "const o = {a: 1}\nconsole.log(f(o))", "{ b: [ 2 ] }", r#"f({"a": 1})"#, r#"{"b": [2]}"#),
    ];
    for (family, sample, code, output, input, answer) in rows {
        let cases = first_reading(family, sample, &[(code, output)]).map(|own| own.cases);
        let case = (format!("{input}\n"), format!("{answer}\n"));
        assert_eq!(cases, Ok(vec![case]), "{code}");
    }
}

#[test]
fn other_code_is_named_by_its_test() {
    let deep = format!("print(f({}{}))", "[".repeat(100_000), "]".repeat(100_000));
    let doubling = format!("a = [1]\n{}print(f(a))", "a = [a, a]\n".repeat(60));
    #[rustfmt::skip]
    let codes = [
        "for n in [1]: print(f(n))", "print(f(f(1)))", "print(f(1) + 1)", "print(f(n=1))", "print(f(1) == 1)",
        "print(sorted(f(1)))", "a = [1]\na[0] = 2\nprint(f(a))", "print(f(1), end='')", "print(f(1)", &deep, &doubling,
    ];
    for code in codes {
        let reading = first_reading(Python, "", &[("print(f(1))", "1"), (code, "1")]);
        assert_eq!(
            reading,
            Err("test 2 is more than calls with plain values".to_owned())
        );
    }
}

#[test]
fn the_spec_asks_for_no_more_than_the_tests_do() {
    let tests = [
        ("print(round(f([3, 40], 'ab', 0), 1))", "0.3"),
        ("print(round(f([7], '-', -2), 1))", "2.0"),
    ];
    let tables = first_reading(Python, "def f(xs, word, k): pass", &tests)
        .unwrap()
        .tables;
    for line in [
        r#"signature = "f(xs: list[int], word: str, k: int) -> float""#,
        r#"may_change = ["xs"]"#,
        r#"xs.count = "1..=10""#,
        r#"xs.range = "1..=100""#,
        r#"word.chars = "a-z-""#,
        r#"k.range = "-10..=10""#,
        "absolute = 0.05",
    ] {
        assert!(tables.lines().any(|own| own == line), "{line}\n{tables}");
    }
}

#[test]
fn a_list_that_a_test_prints_is_watched_even_if_its_namesake_is_not() {
    let tests = [
        ("print(top([1]))", "1"),
        ("a = [2, 1]\ntidy(a)\nprint(a)", "[1, 2]"),
    ];
    let reading = first_reading(Python, "def top(xs): pass\ndef tidy(xs): pass", &tests).unwrap();
    assert!(
        reading.tables.contains("may_change = [\"xs\"]"),
        "{reading:?}"
    );
    assert_eq!(reading.cases[1].1, "None; tidy_xs = [1, 2]\n");
}
