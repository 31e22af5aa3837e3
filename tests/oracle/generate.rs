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
    String::from_utf8(
        spec.generate(seed, size)
            .unwrap_or_else(|error| panic!("{}: {error}", spec.name())),
    )
    .unwrap()
}

fn custom(grammar: &str, rules: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write(
            "input.pest",
            format!("{grammar}\nn = {{ int }}\na = {{ int }}\nb = {{ int }}\nx = {{ int }}"),
        )
        .write("spec.toml", format!("[rules]\n{rules}"));
    folder
}

const ARRAY: &str = r#"file = { n ~ "\n" ~ x ~ (" " ~ x)* ~ "\n" }"#;

#[test]
fn every_spec_gets_valid_inputs_of_every_size() {
    let built_ins = BUILT_INS.map(|name| Spec::built_in(name).unwrap());
    for spec in GROUPS
        .into_iter()
        .flat_map(specs)
        .map(|folder| Spec::load(folder).unwrap())
        .chain(built_ins)
    {
        let small_ones = if spec.name() == "tomosynthesis" {
            2
        } else {
            25
        };
        for (size, seeds) in [(Size::Min, 2), (Size::Small, small_ones), (Size::Max, 1)] {
            for seed in 0..seeds {
                let input = generated(&spec, seed, size);
                assert!(
                    spec.validate(input.as_bytes()).unwrap().is_valid(),
                    "{}: {input}",
                    spec.name()
                );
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
    ];
    for (name, start) in cases {
        assert!(
            generated(&fixture(name), 7, Size::Max).starts_with(start),
            "{name}"
        );
    }
    assert_eq!(
        generated(&fixture("contest/flagquiz"), 7, Size::Max)
            .lines()
            .nth(1),
        Some("100")
    );
    assert_eq!(
        generated(&Spec::built_in("optical-mark").unwrap(), 7, Size::Min),
        "0\n"
    );
}

#[test]
fn asserts_of_the_plain_shapes_are_built_not_guessed() {
    let long = "n = { range = \"500..=500\" }\nx = { range = \"0..=10^9\", count = \"n\" }";
    let pairs = r#"file = { row{500} } row = { a ~ " " ~ b ~ "\n" }"#;
    let cases = [
        (ARRAY, format!("{long}\nfile = {{ assert = \"sum(x) <= 777\" }}")),
        (ARRAY, format!("{long}\nfile = {{ assert = \"sum(x) == 123456789\" }}")),
        (r#"file = { (mark | "."){500} } mark = { "x" }"#, "file = { assert = \"count(mark) >= 499\" }".to_owned()),
        (pairs, "a = { range = \"1..=10^9\" }\nb = { range = \"1..=10^9\" }\nrow = { assert = \"a == b\" }".to_owned()),
        (pairs, "a = { range = \"1..=2\" }\nb = { range = \"1..=2\" }\nrow = { assert = \"a != b\" }".to_owned()),
        (
            pairs,
            "a = { range = \"1..=10^9\" }\nb = { range = \"1..=10^18\" }\nrow = { assert = \"a + 3 == b - a\" }"
                .to_owned(),
        ),
    ];
    for (grammar, rules) in cases {
        let spec = Spec::load(custom(grammar, &rules).path("")).unwrap();
        assert!(
            (0..5).all(|seed| spec
                .validate(generated(&spec, seed, Size::Small).as_bytes())
                .unwrap()
                .is_valid()),
            "{rules}"
        );
    }
}

#[test]
fn values_aim_at_bugs() {
    let folder = custom(
        ARRAY,
        "n = { range = \"20..=30\" }\nx = { range = \"-10^9..=10^9\", count = \"n\", interesting = [123456] }",
    );
    let spec = Spec::load(folder.path("")).unwrap();
    let numbers = |input: String| {
        input
            .split_whitespace()
            .skip(1)
            .map(|word| word.parse().unwrap())
            .collect::<Vec<i64>>()
    };
    let lists: Vec<Vec<i64>> = (0..300)
        .map(|seed| numbers(generated(&spec, seed, Size::Small)))
        .collect();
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
    assert!(
        lists.iter().any(|list| distinct(list) == 1)
            && lists.iter().any(|list| distinct(list) == 3)
    );
    assert!(
        lists
            .iter()
            .any(|list| list.is_sorted() && distinct(list) > 10)
    );

    let folder = custom(
        r#"file = { edge{19} } edge = { a ~ " " ~ b ~ "\n" }"#,
        r#"edge = { graph = { nodes = "1..=20", ends = ["a", "b"], is = ["tree"] } }"#,
    );
    let spec = Spec::load(folder.path("")).unwrap();
    let top_degree = |input: String| {
        (1..=20)
            .map(|node| {
                input
                    .split_whitespace()
                    .filter(|end| *end == node.to_string())
                    .count()
            })
            .max()
            .unwrap()
    };
    let degrees: BTreeSet<usize> = (0..40)
        .map(|seed| top_degree(generated(&spec, seed, Size::Small)))
        .collect();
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
    lock(
        "seeded",
        &names
            .map(|name| {
                format!(
                    "== {name}\n{}",
                    exact(&generated(&fixture(name), 42, Size::Small))
                )
            })
            .concat(),
    );

    let picked = Folder::new().run("generate resit");
    let seed = picked.stderr.strip_prefix("seed: ").unwrap();
    assert_eq!(
        Folder::new()
            .run(&format!("generate resit --seed {seed}"))
            .success(),
        picked.stdout
    );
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
    lock(
        "generate-obstacles",
        &cases
            .map(|rules| {
                custom(ARRAY, rules)
                    .run("generate . --seed 1")
                    .transcript(&rules.replace('\n', "; "))
            })
            .concat(),
    );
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
    ] {
        let folder = Folder::new();
        let output = folder
            .command("generate --invalid --seed 1 --out bad")
            .arg(repository(spec))
            .output()
            .unwrap();
        listing += &format!("== {spec}\n{}", String::from_utf8(output.stderr).unwrap());
        for path in entries(&folder.path("bad")) {
            let report = Spec::load(repository(spec))
                .unwrap()
                .validate(fs::File::open(&path).unwrap())
                .unwrap();
            listing += &format!("{}: {}\n", stem(&path), report.faults()[0].message());
        }
    }
    lock("generate-invalid", &listing);
}

#[test]
#[cfg(feature = "proptest")]
fn the_strategy_shrinks_to_the_least_failing_input() {
    type Fails = fn(&[i64]) -> bool;
    let cases: [(&str, Fails, &str); 4] = [
        (
            "contest/pairingsocks",
            |numbers| numbers[1..].iter().any(|&sock| sock > 1000),
            "1\n1 1001\n",
        ),
        (
            "shapes/test-cases",
            |numbers| numbers[0] == 1 && numbers.len() > 3 && !numbers[2..].is_sorted(),
            "1\n2\n2 1\n",
        ),
        (
            "contest/joggers",
            |numbers| {
                numbers[2..3 * numbers[0] as usize - 1]
                    .chunks(3)
                    .any(|road| road[2] > 50)
            },
            "2 1\n1 2 51\n0\n\n",
        ),
        (
            "contest/climbing",
            |numbers| numbers[0] >= 3,
            "3\n0\n0\n0\n1\n1\n",
        ),
    ];
    for (name, fails, least) in cases {
        let outcome = TestRunner::new(crate::support::cases(500)).run(
            &fixture(name).inputs(Size::Small),
            |input| {
                proptest::prop_assert!(!fails(
                    &input
                        .split_whitespace()
                        .map(|word| word.parse().unwrap())
                        .collect::<Vec<_>>()
                ));
                Ok(())
            },
        );
        let Err(TestError::Fail(_, found)) = outcome else {
            panic!("{name} never failed")
        };
        let sorted = |input: &str| {
            input
                .split_whitespace()
                .map(str::to_owned)
                .collect::<BTreeSet<_>>()
        };
        assert_eq!(
            (found.len(), sorted(&found)),
            (least.len(), sorted(least)),
            "{found}"
        );
    }
}
