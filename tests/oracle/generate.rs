//! `generate`, and the proptest strategy.

use std::collections::BTreeSet;
use std::fs;

use gabarito::{Size, Spec};
use proptest::test_runner::{TestError, TestRunner};

use crate::formats::{GROUPS, specs};
use crate::support::{BUILT_INS, Folder, entries, exact, lock, repository, session, stem};

fn fixture(path: &str) -> Spec {
    Spec::load(repository("tests/fixtures").join(path)).unwrap()
}

fn generated(spec: &Spec, seed: u64, size: Size) -> String {
    let input = spec
        .generate(seed, size)
        .unwrap_or_else(|error| panic!("{}: {error}", spec.name()));
    String::from_utf8(input).unwrap()
}

fn is_valid(spec: &Spec, input: &str) -> bool {
    spec.validate(input.as_bytes()).unwrap().is_valid()
}

fn numbers(input: &str) -> Vec<i64> {
    let words = input.split_whitespace();
    words.map(|word| word.parse().unwrap()).collect()
}

/// The rules that every grammar here may use.
const INTEGERS: &str = "\nn = { int }\na = { int }\nb = { int }\nx = { int }";

fn custom(grammar: &str, rules: &str) -> Spec {
    let keys = format!("[rules]\n{rules}");
    Spec::from_str(&format!("{grammar}{INTEGERS}"), &keys).unwrap()
}

/// The files of [`custom`], for a test of the command or of a further file.
fn custom_folder(grammar: &str, rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("input.pest", format!("{grammar}{INTEGERS}"));
    folder.write("spec.toml", format!("[rules]\n{rules}"));
    folder
}

const ARRAY: &str = r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }"#;

#[test]
fn every_spec_gets_valid_inputs_of_every_size() {
    let mut all = Vec::new();
    for folder in GROUPS.into_iter().flat_map(specs) {
        all.push(Spec::load(folder).unwrap());
    }
    for name in BUILT_INS {
        all.push(Spec::built_in(name).unwrap());
    }
    for spec in all {
        let small_ones = if spec.name() == "tomosynthesis" {
            2
        } else {
            25
        };
        for (size, seeds) in [(Size::Min, 2), (Size::Small, small_ones), (Size::Max, 1)] {
            for seed in 0..seeds {
                let input = generated(&spec, seed, size);
                assert!(is_valid(&spec, &input), "{}: {input}", spec.name());
            }
        }
    }
}

#[test]
fn max_reaches_the_largest_counts() {
    let cases = [
        ("contest/boxarrowdiagram", "200000 200000\n"),
        ("contest/busplanning", "17 136 "),
        ("contest/climbing", "1000\n0\n1 1\n2 "),
        ("contest/hogwarts", "50 1225\n"),
        ("contest/joggers", "50000 "),
        ("contest/pitchperformance", "500\n"),
        ("contest/wolf", "52\n"),
        ("shapes/puzzle", "30\n"),
        ("shapes/binary-tree", "1000 "),
        ("shapes/bipartite", "300 1000\n"),
        ("shapes/bookings", "100\n"),
        ("shapes/bounded-degree", "300 450\n"),
        ("shapes/brackets", "3000\n"),
        ("shapes/distances", "40\n"),
        ("shapes/fence", "500\n"),
        ("shapes/hull", "500\n"),
        ("shapes/one-way", "300 1000\n"),
        ("shapes/palindromes", "20\n"),
        ("shapes/preorder", "500\n"),
        ("shapes/votes", "1000\n"),
    ];
    for (name, start) in cases {
        let input = generated(&fixture(name), 7, Size::Max);
        assert!(input.starts_with(start), "{name}");
    }
    let quiz = generated(&fixture("contest/flagquiz"), 7, Size::Max);
    assert_eq!(quiz.lines().nth(1), Some("100"));
    let optical_mark = Spec::built_in("optical-mark").unwrap();
    assert_eq!(generated(&optical_mark, 7, Size::Min), "0\n");
}

#[test]
fn max_takes_a_lone_number_to_its_bound() {
    let rules = "a.range = \"1..=10^18\"\nb = { range = \"0..=100\", assert = \"b % 7 == 0\" }";
    let spec = custom(r#"file = { a ~ " " ~ b }"#, rules);
    assert_eq!(generated(&spec, 1, Size::Max), "1000000000000000000 98");
}

#[test]
fn texts_come_from_their_words_and_hold_what_is_interesting() {
    let folder = custom_folder(
        "file = { w } w = { ASCII_ALPHA+ }",
        "w.words = \"cities.txt\"",
    );
    folder.write("cities.txt", "Natal\n\nRecife\n");
    let spec = Spec::load(folder.path("")).unwrap();
    let seen: BTreeSet<_> = (0..40)
        .map(|seed| generated(&spec, seed, Size::Small))
        .collect();
    assert_eq!(Vec::from_iter(seen), ["Natal", "Recife"]);

    for (length, is_whole) in [("1..=9", true), ("20", false)] {
        let rules = format!("w = {{ length = \"{length}\", interesting = [\"needle\"] }}");
        let texts = samples("file = { w } w = { ASCII_ALPHA+ }", &rules);
        assert!(
            texts
                .iter()
                .any(|text| text.contains("needle") && (text == "needle") == is_whole)
        );
    }
}

#[test]
fn a_recursion_reaches_its_depth_and_its_length() {
    let spec = fixture("shapes/expression");
    let depth = |input: &String| {
        let steps = input
            .chars()
            .map(|own| i32::from(own == '(') - i32::from(own == ')'));
        steps
            .scan(0, |depth, step| {
                Some(*depth + step).inspect(|now| *depth = *now)
            })
            .max()
    };
    let inputs: Vec<String> = (0..30)
        .map(|seed| generated(&spec, seed, Size::Max))
        .collect();
    assert!(inputs.iter().all(|input| input.len() > 1900));
    assert_eq!(inputs.iter().filter_map(depth).max(), Some(20));
    assert!(inputs.iter().filter_map(depth).min() < Some(5));
}

#[test]
fn asserts_of_the_plain_shapes_are_built_not_guessed() {
    let check = |grammar: &str, rules: &[&str]| {
        let rules = rules.join("\n");
        let spec = custom(grammar, &rules);
        for seed in 0..5 {
            let input = generated(&spec, seed, Size::Small);
            assert!(is_valid(&spec, &input), "{rules}");
        }
    };

    let n = r#"n = { range = "500..=500" }"#;
    let x = r#"x = { range = "0..=10^9", count = "n" }"#;
    check(ARRAY, &[n, x, r#"file = { assert = "sum(x) <= 777" }"#]);
    check(
        ARRAY,
        &[n, x, r#"file = { assert = "sum(x) == 123456789" }"#],
    );

    let marks = r#"file = { (mark | "."){500} } mark = { "x" }"#;
    check(marks, &[r#"file = { assert = "count(mark) >= 499" }"#]);

    let pairs = r#"file = { row{500} } row = { a ~ " " ~ b ~ "\n" }"#;
    check(
        pairs,
        &[
            r#"a = { range = "1..=10^9" }"#,
            r#"b = { range = "1..=10^9" }"#,
            r#"row = { assert = "a == b" }"#,
        ],
    );
    check(
        pairs,
        &[
            r#"a = { range = "1..=2" }"#,
            r#"b = { range = "1..=2" }"#,
            r#"row = { assert = "a != b" }"#,
        ],
    );
    check(
        pairs,
        &[
            r#"a = { range = "1..=10^9" }"#,
            r#"b = { range = "1..=10^18" }"#,
            r#"row = { assert = "a + 3 == b - a" }"#,
        ],
    );
}

/// What small inputs of a spec with this grammar and these keys look like.
fn samples(grammar: &str, rules: &str) -> Vec<String> {
    let spec = custom(grammar, rules);
    (0..400)
        .map(|seed| generated(&spec, seed, Size::Small))
        .collect()
}

#[test]
fn digits_take_any_length_and_may_start_with_zero() {
    let grammar = "file = { code ~ \"\\n\" }\ncode = { digits }";
    for (lengths, wanted) in [("17..=21", 17..=21), ("70000", 70_000..=70_000)] {
        let codes = samples(grammar, &format!("code.length = \"{lengths}\""));
        let seen: BTreeSet<usize> = codes.iter().map(|code| code.len() - 1).collect();
        assert_eq!(seen, wanted.collect());
        assert!(codes.iter().any(|code| code.starts_with('0')));
    }
}

#[test]
fn an_assert_on_a_product_hides_no_value() {
    let rules =
        "a.range = \"5..=5\"\nb = { range = \"-7..=7\", assert = \"(b + a) * b * (b - a) >= 0\" }";
    let inputs = samples(r#"file = { a ~ " " ~ b ~ "\n" }"#, rules);
    let seen: BTreeSet<i64> = inputs.iter().map(|input| numbers(input)[1]).collect();
    assert_eq!(Vec::from_iter(seen), [-5, -4, -3, -2, -1, 0, 5, 6, 7]);
}

#[test]
fn different_rules_tie_away_from_their_bounds() {
    let rules = ["a", "b", "x"].map(|rule| format!("{rule}.range = \"1..=10^9\"\n"));
    let inputs = samples(
        r#"file = { a ~ " " ~ b ~ " " ~ x ~ "\n" }"#,
        &rules.concat(),
    );
    let is_tied = |values: &Vec<i64>| {
        values.iter().all(|&value| value == values[0]) && (100..999_999_000).contains(&values[0])
    };
    assert!(
        inputs
            .iter()
            .map(|input| numbers(input))
            .any(|values| is_tied(&values))
    );
}

#[test]
fn values_aim_at_bugs() {
    let spec = custom(
        ARRAY,
        "n = { range = \"20..=30\" }\nx = { range = \"-10^9..=10^9\", count = \"n\", interesting = [123456] }",
    );
    let mut lists = Vec::new();
    for seed in 0..300 {
        let input = generated(&spec, seed, Size::Small);
        let (_count, list) = input.split_once('\n').unwrap();
        lists.push(numbers(list));
    }
    let distinct = |list: &Vec<i64>| list.iter().collect::<BTreeSet<_>>().len();
    for value in [
        -1_000_000_000,
        -999_999_999,
        0,
        123_455,
        123_456,
        999_999_999,
        1_000_000_000,
    ] {
        assert!(lists.concat().contains(&value), "{value}");
    }
    assert!(lists.iter().any(|list| distinct(list) == 1));
    assert!(lists.iter().any(|list| distinct(list) == 3));
    let is_sorted_and_varied = |list: &Vec<i64>| list.is_sorted() && distinct(list) > 10;
    assert!(lists.iter().any(is_sorted_and_varied));
}

#[test]
fn trees_include_paths_and_stars() {
    let spec = custom(
        r#"file = { edge{19} } edge = { a ~ " " ~ b ~ "\n" }"#,
        r#"edge = { graph = { nodes = "1..=20", ends = ["a", "b"], is = ["tree"] } }"#,
    );
    let mut degrees = BTreeSet::new();
    for seed in 0..40 {
        let ends = numbers(&generated(&spec, seed, Size::Small));
        let degree = |node| ends.iter().filter(|&&end| end == node).count();
        let top_degree = (1..=20).map(degree).max().unwrap();
        degrees.insert(top_degree);
    }
    assert!(
        degrees.contains(&2) && degrees.contains(&19),
        "no path or no star: {degrees:?}"
    );
}

#[test]
fn a_seed_gives_the_same_bytes_everywhere() {
    let names = [
        "contest/assassins",
        "contest/busplanning",
        "contest/joggers",
        "contest/peasoup",
        "first-year/clock",
        "shapes/orders",
    ];
    let mut listing = String::new();
    for name in names {
        let input = generated(&fixture(name), 42, Size::Small);
        listing += &format!("== {name}\n{}", exact(&input));
    }
    lock("seeded", &listing);

    let picked = Folder::new().run("generate resit");
    let seed = picked.stderr.strip_prefix("seed: ").unwrap();
    let repeated = Folder::new().run(&format!("generate resit --seed {seed}"));
    assert_eq!(repeated.success(), picked.stdout);
}

#[test]
fn out_writes_inputs_with_their_answers_and_overwrites_nothing() {
    let folder = Folder::new();
    let commands = [
        "generate final-grade --seed 1 --count 2 --out t",
        "generate final-grade --seed 2 --count 3 --out t",
        "generate final-grade --count 2",
    ];
    lock("generate-out", &session(&folder, &commands));
    assert_eq!(
        entries(&folder.path("t")),
        ["001.ans", "001.in", "002.ans", "002.in"].map(|name| folder.path("t").join(name))
    );
    assert_eq!(
        folder.run("solve final-grade t/002.in").success(),
        folder.read("t/002.ans")
    );
}

#[test]
fn what_cannot_be_done_is_said() {
    let cases = [
        "x = { count = \"n\" }",
        "n = { range = \"5..=9\" }\nx = { count = \"n\", range = \"1..=4\", unique = true }",
        "n = { range = \"1..=9\" }\nx = { count = \"n\", range = \"1..=9\", assert = \"x * x % 4 == 3\" }",
    ];
    let mut transcripts = String::new();
    for rules in cases {
        let run = custom_folder(ARRAY, rules).run("generate . --seed 1");
        transcripts += &run.transcript(&rules.replace('\n', "; "));
    }
    lock("generate-obstacles", &transcripts);
}

#[test]
fn each_invalid_input_breaks_the_constraint_it_is_named_for() {
    let mut listing = String::new();
    for spec in [
        "spec/final-grade",
        "tests/fixtures/contest/busplanning",
        "tests/fixtures/contest/cowcrane",
        "tests/fixtures/shapes/connected",
        "tests/fixtures/shapes/orders",
        "tests/fixtures/shapes/binary-tree",
        "tests/fixtures/shapes/expression",
        "tests/fixtures/shapes/hull",
        "tests/fixtures/shapes/votes",
    ] {
        let folder = Folder::new();
        let output = folder
            .command("generate --invalid --seed 1 --out bad")
            .arg(repository(spec))
            .output()
            .unwrap();
        listing += &format!("== {spec}\n{}", String::from_utf8(output.stderr).unwrap());
        let loaded = Spec::load(repository(spec)).unwrap();
        for path in entries(&folder.path("bad")) {
            let report = loaded.validate(fs::File::open(&path).unwrap()).unwrap();
            listing += &format!("{}: {}\n", stem(&path), report.faults()[0].message());
        }
    }
    lock("generate-invalid", &listing);
}

/// Shrinks an input whose numbers `fail`. The result must be `least`, up to the order of its words.
#[track_caller]
fn assert_shrinks_to(least: &str, name: &str, fail: fn(&[i64]) -> bool) {
    let mut runner = TestRunner::new(crate::support::cases(500));
    let outcome = runner.run(&fixture(name).inputs(Size::Small), |input| {
        proptest::prop_assert!(!fail(&numbers(&input)));
        Ok(())
    });
    let Err(TestError::Fail(_, found)) = outcome else {
        panic!("{name} never failed")
    };
    let found_words: BTreeSet<_> = found.split_whitespace().collect();
    let least_words: BTreeSet<_> = least.split_whitespace().collect();
    assert_eq!(found.len(), least.len(), "{found}");
    assert_eq!(found_words, least_words, "{found}");
}

#[test]
fn the_strategy_shrinks_to_the_least_failing_input() {
    assert_shrinks_to("1\n1 1001\n", "contest/pairingsocks", |numbers| {
        numbers[1..].iter().any(|&sock| sock > 1000)
    });
    assert_shrinks_to("1\n2\n2 1\n", "shapes/test-cases", |numbers| {
        numbers[0] == 1 && numbers.len() > 3 && !numbers[2..].is_sorted()
    });
    assert_shrinks_to("2 1\n1 2 51\n0\n\n", "contest/joggers", |numbers| {
        let roads = &numbers[2..3 * numbers[0] as usize - 1];
        roads.chunks(3).any(|road| road[2] > 50)
    });
    assert_shrinks_to("3\n0\n0\n0\n1\n1\n", "contest/climbing", |numbers| {
        numbers[0] >= 3
    });
}

#[test]
fn recursions_and_shapes_shrink() {
    let least = |name: &str, size: Size, fail: fn(&str) -> bool| {
        let mut runner = TestRunner::new(crate::support::cases(500));
        let outcome = runner.run(&fixture(name).inputs(size), |input| {
            proptest::prop_assert!(!fail(&input));
            Ok(())
        });
        let Err(TestError::Fail(_, found)) = outcome else {
            panic!("{name} never failed")
        };
        found
    };
    assert_eq!(
        least("shapes/expression", Size::Max, |input| input.contains("*(")),
        "0*(0)\n"
    );
    assert_eq!(
        least("shapes/brackets", Size::Max, |input| input.contains("[()]")),
        "2\n[()]\n"
    );
    assert_eq!(
        least("shapes/preorder", Size::Max, |input| input
            .matches(" 0")
            .count()
            > 1),
        "3\n1 2 1 0 1 0\n"
    );
    assert!(least("shapes/hull", Size::Max, |input| input.lines().count() > 5).starts_with("5\n"));
    assert!(least("shapes/one-way", Size::Max, |input| numbers(input)[0] > 3).starts_with("4 4\n"));
    assert!(
        least("shapes/distances", Size::Max, |input| numbers(input)[0] > 2)
            .starts_with("3\n0 0 0\n")
    );
}

#[test]
fn one_case_of_many_may_take_a_whole_shared_bound() {
    let spec = custom(
        r#"file = { t ~ "\n" ~ case* } case = { n ~ (" " ~ x)* ~ "\n" } t = { int }"#,
        r#"file.assert = "sum(n) <= 10^5"
           t.range = "1..=10^4"
           case.count = "t"
           n.range = "1..=10^5"
           x = { count = "n", range = "0..=9" }"#,
    );
    let tree = spec
        .parse(&spec.generate(1, Size::Max).unwrap()[..])
        .unwrap();
    let largest = tree
        .root()
        .find("n")
        .unwrap()
        .map(|n| n.int().unwrap())
        .max();
    assert_eq!(largest, Some(100_000 - 9_999));
}

#[test]
fn a_lone_cell_lands_anywhere() {
    let spec = custom(
        r#"file = { (row ~ "\n"){100} } row = { ("." | start){100} } start = { "A" }"#,
        r#"file.assert = "count(start) == 1""#,
    );
    let place = |seed| {
        spec.generate(seed, Size::Max)
            .unwrap()
            .iter()
            .position(|&byte| byte == b'A')
    };
    let late = (0..40).filter(|&seed| place(seed) > Some(5050)).count();
    assert!((10..=30).contains(&late), "{late}");
}
