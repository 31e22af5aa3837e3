//! Keys against naive checks that share nothing with them, on random inputs.

use std::collections::BTreeSet;

use fastrand::Rng;
use gabarito::Spec;

use super::spec;

type Pair = [i64; 2];
type Naive = fn(i64, &[Pair]) -> bool;

const PAIRS: &str = r#"file = { n ~ "\n" ~ pair* } pair = { a ~ " " ~ b ~ "\n" }"#;

fn is_valid(spec: &Spec, input: &str) -> bool {
    spec.validate(input.as_bytes()).unwrap().is_valid()
}

/// On up to `most` pairs of values up to `n`. Both verdicts must come up.
#[track_caller]
fn compare(rules: &str, largest: i64, most: usize, naive: Naive) {
    let spec = spec(PAIRS, rules);
    let mut rng = Rng::with_seed(1);
    let mut verdicts = BTreeSet::new();
    for _ in 0..4000 {
        let n = rng.i64(1..=largest);
        let pairs: Vec<Pair> = (0..rng.usize(..=most))
            .map(|_| [rng.i64(1..=n), rng.i64(1..=n)])
            .collect();
        let lines: String = pairs.iter().map(|[a, b]| format!("{a} {b}\n")).collect();
        let expected = naive(n, &pairs);
        assert_eq!(
            is_valid(&spec, &format!("{n}\n{lines}")),
            expected,
            "{rules}\n{n}\n{lines}"
        );
        verdicts.insert(expected);
    }
    assert_eq!(verdicts.len(), 2, "{rules}");
}

fn reaches_all(n: i64, edges: &[Pair], start: i64) -> bool {
    let mut reached = BTreeSet::from([start]);
    for _ in 0..n {
        let next = edges.iter().filter(|[from, _]| reached.contains(from));
        reached.extend(Vec::from_iter(next.map(|[_, to]| *to)));
    }
    reached.len() as i64 == n
}

fn is_rooted_at(n: i64, edges: &[Pair], root: i64) -> bool {
    edges.len() as i64 == n - 1 && reaches_all(n, edges, root)
}

fn degrees(n: i64, ends: Vec<i64>) -> impl Iterator<Item = usize> {
    (1..=n).map(move |node| ends.iter().filter(|&&end| end == node).count())
}

#[test]
fn graphs() {
    let cases: [(&str, Naive); 6] = [
        (r#"is = ["rooted"]"#, |n, edges| {
            (1..=n).any(|root| is_rooted_at(n, edges, root))
        }),
        (r#"root = "n""#, |n, edges| is_rooted_at(n, edges, n)),
        (r#"is = ["strongly-connected"]"#, |n, edges| {
            (1..=n).all(|start| reaches_all(n, edges, start))
        }),
        (r#"is = ["bipartite"]"#, |n, edges| {
            (0..2 << n).any(|sides: i64| {
                edges
                    .iter()
                    .all(|[a, b]| (sides >> a ^ sides >> b) & 1 == 1)
            })
        }),
        (r#"degree = "1..=3""#, |n, edges| {
            degrees(n, edges.concat()).all(|degree| (1..=3).contains(&degree))
        }),
        (
            r#"directed = true, in_degree = 1, out_degree = "..=2""#,
            |n, edges| {
                let ends = |end: usize| degrees(n, edges.iter().map(|edge| edge[end]).collect());
                ends(0).all(|out| out <= 2) && ends(1).all(|into| into == 1)
            },
        ),
    ];
    for (shape, naive) in cases {
        compare(
            &format!(r#"pair.graph = {{ nodes = "1..=n", ends = ["a", "b"], {shape} }}"#),
            5,
            7,
            naive,
        );
    }
}

fn cross([a, b, c]: [Pair; 3]) -> i64 {
    (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
}

fn sides(points: &[Pair]) -> Vec<[Pair; 2]> {
    (0..points.len())
        .map(|at| [points[at], points[(at + 1) % points.len()]])
        .collect()
}

/// Each vertex lies on its own two sides alone, and no two sides cross.
fn is_simple(points: &[Pair]) -> bool {
    let lies_on =
        |p: Pair, [a, b]: [Pair; 2]| cross([a, b, p]) == 0 && a.min(b) <= p && p <= a.max(b);
    let parts = |[a, b]: [Pair; 2], [c, d]: [Pair; 2]| cross([a, b, c]) * cross([a, b, d]) < 0;
    let sides = sides(points);
    ![1, 2].contains(&points.len())
        && points
            .iter()
            .all(|&point| sides.iter().filter(|&&side| lies_on(point, side)).count() == 2)
        && sides.iter().all(|&one| {
            sides
                .iter()
                .all(|&other| !(parts(one, other) && parts(other, one)))
        })
}

#[test]
fn polygons() {
    let cases: [(&str, Naive); 4] = [
        ("", |_, points| is_simple(points)),
        (r#""clockwise""#, |_, points| {
            is_simple(points)
                && sides(points)
                    .iter()
                    .map(|&[a, b]| cross([[0, 0], a, b]))
                    .sum::<i64>()
                    <= 0
        }),
        (r#""convex", "counterclockwise""#, |_, points| {
            is_simple(points)
                && sides(points)
                    .iter()
                    .all(|&[a, b]| points.iter().all(|&c| cross([a, b, c]) >= 0))
        }),
        (r#""no-collinear""#, |_, points| {
            is_simple(points)
                && points
                    .repeat(2)
                    .windows(3)
                    .all(|run| cross([run[0], run[1], run[2]]) != 0)
        }),
    ];
    for (words, naive) in cases {
        compare(
            &format!(r#"pair.polygon = {{ vertex = ["a", "b"], is = [{words}] }}"#)
                .replace(", is = []", ""),
            7,
            8,
            naive,
        );
    }
}

#[test]
fn asserts_on_lists() {
    let cases: [(&str, Naive); 7] = [
        ("all(a <= b)", |_, pairs| pairs.iter().all(|[a, b]| a <= b)),
        ("!any(a + b == n)", |n, pairs| {
            pairs.iter().all(|[a, b]| a + b != n)
        }),
        ("count(a > b) == 2", |_, pairs| {
            pairs.iter().filter(|[a, b]| a > b).count() == 2
        }),
        ("sum(a * b) <= 9 * n", |n, pairs| {
            pairs.iter().map(|[a, b]| a * b).sum::<i64>() <= 9 * n
        }),
        ("distinct(a - b) <= 3", |_, pairs| {
            BTreeSet::from_iter(pairs.iter().map(|[a, b]| a - b)).len() <= 3
        }),
        (
            "all(i in 1..=count(pair), j in 1..i, b[i] < a[j] || b[j] < a[i])",
            |_, pairs| {
                (0..pairs.len())
                    .all(|i| (0..i).all(|j| pairs[i][1] < pairs[j][0] || pairs[j][1] < pairs[i][0]))
            },
        ),
        ("sum(i in 2..=count(a), a[i] - b[i - 1]) > 0", |_, pairs| {
            pairs
                .windows(2)
                .map(|two| two[1][0] - two[0][1])
                .sum::<i64>()
                > 0
        }),
    ];
    for (assert, naive) in cases {
        compare(&format!(r#"file.assert = "{assert}""#), 8, 12, naive);
    }
}

/// Near a power of ten, or anywhere below one.
fn any_integer(rng: &mut Rng) -> i128 {
    let power = 10i128.pow(rng.u32(0..20));
    let size = if rng.bool() {
        power + rng.i128(-1..=1)
    } else {
        rng.i128(0..=power)
    };
    if rng.u8(..3) == 0 { -size } else { size }
}

#[test]
fn bounds_hold_in_the_middle_of_a_long_list() {
    let layouts = [
        (r#"file = { x ~ (" " ~ x)* ~ "\n" }"#, " ", ""),
        (r#"file = { (x ~ "\n")* }"#, "\n", ""),
        (r#"file = { x ~ (", " ~ x)* ~ "\n" }"#, ", ", ""),
        // A key that relates values takes the list's program instead.
        (r#"file = { (x ~ "\n")* }"#, "\n", r#", assert = "x >= x""#),
    ];
    let mut rng = Rng::with_seed(2);
    for (grammar, separator, more) in layouts.repeat(40) {
        let ends = [any_integer(&mut rng), any_integer(&mut rng)];
        let [low, high] = [ends[0].min(ends[1]), ends[0].max(ends[1])];
        let spec = spec(
            grammar,
            &format!(r#"x = {{ range = "{low}..={high}"{more} }}"#),
        );
        let mut values = vec![low - 1, low, low + 1, high - 1, high, high + 1];
        values.extend((0..30).map(|_| any_integer(&mut rng)));
        let spelled = values
            .iter()
            .map(|value| (value.to_string(), (low..=high).contains(value)));
        let misspelled = [
            "-0",
            "-",
            "00",
            "07",
            "-07",
            "+7",
            "7x",
            "1-1",
            "012345678901",
        ];
        for (word, is_right) in spelled.chain(misspelled.map(|word| (word.to_owned(), false))) {
            let mut words = vec![low.to_string(); 25];
            words[5] = word;
            let input = words.join(separator) + "\n";
            assert_eq!(
                is_valid(&spec, &input),
                is_right,
                "{} in {low}..={high}",
                words[5]
            );
        }
    }
}
