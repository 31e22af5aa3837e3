//! A test is fair only if every right program passes it.
//!
//! The programs are this file's own: each formula is written in two ways, and worked out in `f32`, in
//! `f64` and in exact fractions on every test of a saved suite.

use std::fs;
use std::ops::{Add, Div, Mul, Sub};

use num_rational::Ratio;

use super::{assert_verdicts, reports};
use crate::support::{Folder, files_under, has_tool};

type Exact = Ratio<i128>;

trait Real:
    Copy
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
{
    fn of(text: &str) -> Self;
    fn with_places(self, places: usize) -> String;
}

macro_rules! floating {
    ($float:ty) => {
        impl Real for $float {
            fn of(text: &str) -> Self {
                text.parse().unwrap()
            }

            /// It takes a tie to the even side, as C and Python do.
            fn with_places(self, places: usize) -> String {
                format!("{self:.places$}")
            }
        }
    };
}
floating!(f32);
floating!(f64);

impl Real for Exact {
    fn of(text: &str) -> Self {
        let places = text
            .split_once('.')
            .map_or(0, |(_, fraction)| fraction.len());
        Self::new(
            text.replace('.', "").parse().unwrap(),
            10i128.pow(places as u32),
        )
    }

    /// It takes a tie up, as Java and schools do.
    fn with_places(self, places: usize) -> String {
        let unit = 10i128.pow(places as u32);
        let units = (self * unit).round().to_integer();
        format!("{}.{:0places$}", units / unit, units % unit)
    }
}

#[derive(Clone, Copy, Debug)]
enum Formula {
    Triangle,
    WeightedPass,
    BodyMass,
    Fever,
    WeightedMean,
    Percentage,
    Raise,
}

impl Formula {
    const ALL: [Self; 7] = [
        Self::Triangle,
        Self::WeightedPass,
        Self::BodyMass,
        Self::Fever,
        Self::WeightedMean,
        Self::Percentage,
        Self::Raise,
    ];

    /// The range and the decimal places of each number of the input.
    fn numbers(self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::Triangle => vec![("0.1..=20", "1"); 3],
            Self::WeightedPass => vec![("0..=10", "1"); 3],
            Self::BodyMass => vec![("30..=150", "1"), ("1.4..=2.1", "2")],
            Self::Fever => vec![("34..=43", "0..=9")],
            Self::WeightedMean => vec![("0..=10", "1"); 2],
            Self::Percentage => vec![("0..=40", "0"), ("1..=32", "0")],
            Self::Raise => vec![("0..=50000", "2")],
        }
    }

    /// The solution's expression, and the places that it prints unless it is a condition.
    fn source(self) -> (&'static str, Option<usize>) {
        match self {
            Self::Triangle => ("a + b > c", None),
            Self::WeightedPass => ("(2 * a + 3 * b + 5 * c) / 10 >= 6", None),
            Self::BodyMass => ("a / (b * b) >= 18.5", None),
            Self::Fever => ("a >= 37.5", None),
            Self::WeightedMean => ("(3 * a + 7 * b) / 10", Some(1)),
            Self::Percentage => ("100 * a / b", Some(2)),
            Self::Raise => ("a * 1.15", Some(2)),
        }
    }

    /// The outputs of the formula as it stands, of it reordered, and of it with the boundary on the wrong side.
    fn outputs<R: Real>(self, input: &str) -> [String; 3] {
        let n = R::of;
        let mut numbers = input.split_whitespace().map(n);
        let [a, b, c] = [(); 3].map(|()| numbers.next().unwrap_or(n("0")));
        let said = |answers: [bool; 3]| answers.map(|it| if it { "yes" } else { "no" }.to_owned());
        let at_least =
            |one: R, other: R, limit| said([one >= n(limit), other >= n(limit), one > n(limit)]);
        let printed = |one: R, other: R, places| [one, other, one].map(|it| it.with_places(places));
        match self {
            Self::Triangle => said([a + b > c, a > c - b, a + b >= c]),
            Self::WeightedPass => at_least(
                (n("2") * a + n("3") * b + n("5") * c) / n("10"),
                a * n("0.2") + b * n("0.3") + c * n("0.5"),
                "6",
            ),
            Self::BodyMass => at_least(a / (b * b), a / b / b, "18.5"),
            Self::Fever => at_least(a, a, "37.5"),
            Self::WeightedMean => printed(
                (n("3") * a + n("7") * b) / n("10"),
                n("0.3") * a + n("0.7") * b,
                1,
            ),
            Self::Percentage => printed(n("100") * a / b, a / b * n("100"), 2),
            Self::Raise => printed(a * n("1.15"), a + a * n("15") / n("100"), 2),
        }
    }

    /// The source of a solution with this file `name`, whose stem says what it computes in.
    fn solution(self, name: &str) -> String {
        let names = &["a", "b", "c"][..self.numbers().len()];
        let each = |form: &str| String::from_iter(names.iter().map(|it| form.replace('@', it)));
        let (value, places) = self.source();
        let (form, printed) = match places {
            Some(places) => (format!("%.{places}f"), value.to_owned()),
            None => ("%s".to_owned(), format!("{value} ? \"yes\" : \"no\"")),
        };
        let in_python = |real: &str| {
            let printed = match (places, real) {
                (Some(places), "float") => format!("f'{{{value}:.{places}f}}'"),
                (Some(places), _) => {
                    format!("({value}).quantize(Decimal('1e-{places}'), ROUND_HALF_UP)")
                }
                (None, _) => format!("'yes' if {value} else 'no'"),
            };
            format!(
                "{} = map({real}, input().split())\nprint({printed})\n",
                each("@, ")
            )
        };
        match name {
            "double.py" => in_python("float"),
            "exact.py" => {
                let body = in_python("Decimal").replace("1.15", "Decimal('1.15')");
                format!("from decimal import *\n{body}")
            }
            "float.c" => format!(
                "#include <stdio.h>\nint main(void) {{\n{}printf(\"{form}\\n\", {printed});\n}}\n",
                each("float @; scanf(\"%f\", &@);\n")
            ),
            "double.cpp" => format!(
                "#include <iostream>\nint main() {{\n{}std::cout.precision({});\nstd::cout << std::fixed << ({printed}) << std::endl;\n}}\n",
                each("double @; std::cin >> @;\n"),
                places.unwrap_or(0)
            ),
            _ => format!(
                "public class Main {{ public static void main(String[] x) {{\njava.util.Scanner in = new java.util.Scanner(System.in);\n{}System.out.printf(\"{form}%n\", {printed});\n}} }}\n",
                each("double @ = Double.parseDouble(in.next());\n")
            ),
        }
    }

    fn assert_fair(self, solution: &str, flags: &str) {
        let folder = exercise(&self.numbers(), solution, &self.solution(solution));
        let tests = saved_tests(&folder, flags);
        // Of the 100 that are chosen, a few may accept both roundings of a tie, and are not saved.
        assert!(tests.len() >= 95, "{self:?} by {solution}");
        let mut catches_boundary = [false; 3];
        for (input, answer) in &tests {
            let outputs = [
                self.outputs::<f32>(input),
                self.outputs::<f64>(input),
                self.outputs::<Exact>(input),
            ];
            for ([plain, reordered, wrong], is_caught) in outputs.iter().zip(&mut catches_boundary)
            {
                assert_eq!(
                    [plain, reordered],
                    [answer; 2],
                    "{self:?} by {solution} on {input}"
                );
                *is_caught |= wrong != answer;
            }
        }
        // With no probes, nothing leads the search to the few inputs whose quotient is exactly 18.5.
        if matches!((self, solution), (Self::BodyMass, "Main.java")) {
            return;
        }
        let has_boundary = self.source().1.is_none();
        assert_eq!(
            catches_boundary, [has_boundary; 3],
            "{self:?} by {solution}"
        );
    }
}

/// A folder with the spec `exercise`, whose input is one line of `numbers`.
fn exercise(numbers: &[(&str, &str)], solution: &str, source: &str) -> Folder {
    let names = &["a", "b", "c"][..numbers.len()];
    let mut grammar = format!("file = {{ {} ~ \"\\n\" }}\n", names.join(" ~ \" \" ~ "));
    let mut manifest = format!("solution = '{solution}'\n[rules]\n");
    for (name, &(range, places)) in names.iter().zip(numbers) {
        manifest += &format!("{name}.range = '{range}'\n");
        if places == "0" {
            grammar += &format!("{name} = {{ int }}\n");
        } else {
            grammar += &format!("{name} = {{ decimal }}\n");
            manifest += &format!("{name}.decimals = '{places}'\n");
        }
    }
    let folder = Folder::new();
    folder
        .write("exercise/input.pest", grammar)
        .write("exercise/spec.toml", manifest)
        .write(&format!("exercise/{solution}"), source);
    folder
}

/// Each input of the suite, and its answer.
fn saved_tests(folder: &Folder, flags: &str) -> Vec<(String, String)> {
    let report = folder.run(&format!("suite exercise --save {flags}"));
    let report = report.success();
    assert!(
        !flags.contains("--tests 100") || report.starts_with("100 tests"),
        "{report}"
    );
    let read = |path| fs::read_to_string(path).unwrap().trim().to_owned();
    let inputs = files_under(&folder.path("exercise/data"), ".in").into_iter();
    Vec::from_iter(inputs.map(|input| (read(input.clone()), read(input.with_extension("ans")))))
}

#[test]
fn a_formula_passes_in_any_order_and_arithmetic_and_a_wrong_boundary_fails() {
    if has_tool("python3") {
        for formula in [Formula::Triangle, Formula::Percentage] {
            formula.assert_fair("double.py", "--tests 100 --effort 0.05");
        }
    }
}

fn assert_all_fair(tool: &str, solution: &str) {
    if has_tool(tool) {
        for formula in Formula::ALL {
            formula.assert_fair(solution, "--tests 100 --effort 0.3");
        }
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn so_does_every_formula_with_a_solution_in_python() {
    assert_all_fair("python3", "double.py");
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn so_does_every_formula_with_a_solution_in_decimals() {
    assert_all_fair("python3", "exact.py");
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn so_does_every_formula_with_a_solution_in_c_and_float() {
    assert_all_fair("gcc", "float.c");
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn so_does_every_formula_with_a_solution_in_cpp() {
    assert_all_fair("g++", "double.cpp");
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn so_does_every_formula_with_a_solution_in_java() {
    assert_all_fair("javac", "Main.java");
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn a_solution_that_counts_in_tenths_or_has_no_hooks_gets_fair_tests_too() {
    let tenths = "a, b, c = (round(float(side) * 10) for side in input().split())";
    let digits = "a, b, c = map(int, input().replace('.', '').split())";
    let [tenths, digits] =
        [tenths, digits].map(|read| format!("{read}\nprint('yes' if a + b > c else 'no')\n"));
    let awk = super::script("exec awk '{ print ($1 + $2 > $3 ? \"yes\" : \"no\") }'");
    for (tool, name, source) in [
        ("python3", "a.py", tenths),
        ("python3", "a.py", digits),
        ("awk", "a.sh", awk),
    ] {
        if !has_tool(tool) {
            continue;
        }
        let folder = exercise(&Formula::Triangle.numbers(), name, &source);
        let mut catches_boundary = false;
        for (input, answer) in saved_tests(&folder, "--effort 0.3") {
            let [in_float, ..] = Formula::Triangle.outputs::<f32>(&input);
            let [in_double, _, wrong] = Formula::Triangle.outputs::<f64>(&input);
            assert_eq!([&in_float, &in_double], [&answer; 2], "{source} on {input}");
            catches_boundary |= wrong != answer;
        }
        assert!(catches_boundary, "{source}");
    }
}

#[test]
fn an_exercise_that_no_float_can_do_keeps_its_large_numbers_and_says_so() {
    if !has_tool("python3") {
        return;
    }
    let folder = exercise(
        &[("0..=10^7", "2")],
        "a.py",
        &Formula::Raise.solution("double.py"),
    );
    let flags = "--tests 30 --effort 0.01";
    let report = folder.run(&format!("suite exercise {flags}")).success();
    assert!(report.contains("needs `double`"), "{report}");
    let tests = saved_tests(&folder, flags);
    assert!(tests.iter().any(|(input, _)| f64::of(input) > 1e6));
    for (input, answer) in &tests {
        let [_, in_double, _] = Formula::Raise.outputs::<f64>(input);
        let [exact, ..] = Formula::Raise.outputs::<Exact>(input);
        assert_eq!([&in_double, &exact], [answer; 2], "{input}");
    }
}

#[test]
fn a_golden_tie_stays_and_is_pointed_out_but_nothing_shrinks_to_one() {
    if !has_tool("python3") {
        return;
    }
    let formula = Formula::WeightedMean;
    let folder = exercise(&formula.numbers(), "a.py", &formula.solution("double.py"));
    // The simplest input that it gets wrong is `0.5 0.0`, whose mean is a tie.
    let wrong = "read a b; case $a in *.[5-9]) a=99;; esac\n\
        echo $a $b | awk '{ printf \"%.1f\\n\", (3 * $1 + 7 * $2) / 10 }'";
    folder
        .write("wrong", super::script(wrong))
        .write("exercise/data/plain.in", "9.6 0.0\n")
        .write("exercise/data/plain.ans", "2.9\n")
        .write("exercise/data/tie.in", "9.5 0.0\n")
        .write("exercise/data/tie.ans", "2.9\n");
    let report = folder.run("test exercise --tests 0").success();
    let remarks = Vec::from_iter(
        report
            .lines()
            .filter(|line| line.contains("hangs on rounding")),
    );
    assert!(
        matches!(remarks[..], [only] if only.contains("tie.in")),
        "{report}"
    );

    let judged = reports(&folder.run("judge exercise wrong --tests 0 --format json"));
    let input = judged[0]["input"].as_str().unwrap();
    let [first, second] = [0, 1].map(|at| Exact::of(input.split_whitespace().nth(at).unwrap()));
    assert!(first < Exact::of("9"), "{input}");
    assert_ne!(
        (first * 3 + second * 7).fract(),
        Exact::of("0.5"),
        "{input}"
    );
}

#[test]
fn a_cut_off_that_no_float_holds_excuses_only_programs_that_are_right_in_double() {
    if !has_tool("python3") || !has_tool("gcc") {
        return;
    }
    let at_fever = |name| Formula::Fever.solution(name).replace("37.5", "37.8");
    let folder = exercise(&[("37..=39", "1")], "a.py", &at_fever("double.py"));
    // Its build in `double` misreads the input, and so proves nothing.
    let in_macro = at_fever("float.c").replace("\"%f\"", "FORM");
    let in_macro = format!("#define FORM \"%f\"\n{in_macro}");
    folder
        .write("right.c", at_fever("float.c"))
        .write("strict.py", at_fever("double.py").replace(">=", ">"))
        .write("late.c", at_fever("float.c").replace("37.8", "37.9"))
        .write("later.c", at_fever("float.c").replace(">= 37.8", "> 37.9"))
        .write("macro.c", in_macro);
    let programs = "right.c strict.py late.c later.c macro.c";
    let run = folder.run(&format!(
        "judge exercise {programs} --effort 0.02 --format json"
    ));
    assert_verdicts(
        &reports(&run),
        &[
            "accepted",
            "wrong-answer",
            "wrong-answer",
            "wrong-answer",
            "accepted",
        ],
    );
    let saved = saved_tests(&folder, "--effort 0.02");
    assert_eq!(saved.len(), 20);
    assert!(saved.iter().all(|(input, _)| input != "37.8"));
}

/// Judges programs in Python, each of which is the `solution` with one text put for another.
fn assert_edits(numbers: &[(&str, &str)], solution: &str, edits: &[(&str, &str, &str)]) -> Folder {
    let folder = exercise(numbers, "a.py", solution);
    let mut command = "judge exercise --tests 20 --effort 0.05 --format json".to_owned();
    for (number, (old, new, _)) in edits.iter().enumerate() {
        assert!(solution.contains(old));
        folder.write(&format!("{number}.py"), solution.replace(old, new));
        command += &format!(" {number}.py");
    }
    let verdicts = Vec::from_iter(edits.iter().map(|&(.., verdict)| verdict));
    assert_verdicts(&reports(&folder.run(&command)), &verdicts);
    folder
}

#[test]
fn a_zero_may_have_either_sign_where_answers_can_be_negative() {
    if !has_tool("python3") {
        return;
    }
    let solution = "a, b = map(int, input().split())\nprint(f'{-a / b:.2f}')\n";
    let edits = [
        ("int,", "float,", "accepted"),
        ("-a / b", "(-a or 1) / b", "wrong-answer"),
    ];
    let folder = assert_edits(&[("-3..=3", "0"), ("1..=2", "0")], solution, &edits);
    let saved = saved_tests(&folder, "--tests 20 --effort 0.05");
    assert_eq!(saved.len(), 12);
    assert!(saved.iter().all(|(_, answer)| answer != "0.00"));

    let edits = [("a / b", "a / b or -0.0", "wrong-answer")];
    let unsigned = solution.replace("-a", "a");
    assert_edits(&[("0..=3", "0"), ("1..=2", "0")], &unsigned, &edits);
}

#[test]
fn a_cut_off_behind_a_division_gets_its_one_fair_input() {
    if has_tool("python3") {
        let solution = "a, b = map(float, input().split())\nprint(a / b**2 < 25)\n";
        let edits = [("<", "<=", "wrong-answer"), ("b**2", "b / b", "accepted")];
        assert_edits(&[("40..=150", "1"), ("1.4..=1.99", "2")], solution, &edits);
    }
}

#[test]
fn a_cut_off_that_always_ends_in_a_tie_is_tested_with_both_roundings() {
    if has_tool("python3") {
        let solution = "a = float(input())\nif a >= 199.9: a *= 0.85\nprint(f'{a:.2f}')\n";
        let edits = [
            (">=", ">", "wrong-answer"),
            ("{a:", "{a + 1e-9:", "accepted"),
            ("{a:", "{a - 1e-9:", "accepted"),
        ];
        assert_edits(&[("0.01..=500", "2")], solution, &edits);
    }
}

#[test]
#[ignore = "takes minutes; .ci/run runs it"]
fn long_lists_stay_among_the_tests_though_their_sums_are_beyond_a_float() {
    if !has_tool("python3") || !has_tool("gcc") {
        return;
    }
    let in_c = |real: &str, form: &str, most: &str| {
        format!(
            "#include <stdio.h>\nint main(void) {{ int n; {real} x, sum = 0; scanf(\"%d\", &n);\n\
             for (int i = 0; i < {most}; i++) {{ scanf(\"{form}\", &x); if (x != (int) x) sum += x; }}\n\
             printf(\"%.2f\\n\", sum); }}\n"
        )
    };
    // Whole numbers do not count, so the long lists that a `float` adds exactly show nothing.
    let solution = "input()\nprint(f'{sum(x for x in map(float, input().split()) if 0.001 < x % 1 < 0.999):.2f}')\n";
    let grammar = r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }  n = { int }  x = { decimal }"#;
    let keys = "solution = 'a.py'\nrules.n.range = '1..=20000'\n\
        rules.x = { count = 'n', range = '0..=100', decimals = '2' }\n";
    let folder = Folder::new();
    folder
        .write("exercise/input.pest", grammar)
        .write("exercise/spec.toml", keys)
        .write("exercise/a.py", solution)
        .write("float.c", in_c("float", "%f", "n"))
        .write("double.c", in_c("double", "%lf", "n"))
        .write("short.c", in_c("double", "%lf", "n && i < 10000"));
    let run = folder.run("judge exercise float.c double.c short.c --effort 0.1 --format json");
    assert_verdicts(&reports(&run), &["accepted", "accepted", "wrong-answer"]);
}
