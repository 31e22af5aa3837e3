//! The default score's bands, and which tests are left out, with closures for programs.

use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::SeqCst;

use engine::testgen::generate::Rng;
use run::{Ending, Pool, Run};

use crate::tests::{LIST, ONE_NUMBER, Setup, counter, ends, inputs, judge, prints};
use crate::{Expected, MAX_STOPS, MAX_STOPS_IN_A_ROW, Session, TestName, TestResult, Verdict};

type Program = fn(&[i64]) -> i64;
type Band = RangeInclusive<f64>;

const NEARLY_RIGHT: Band = 6.0..=9.9;
const WRONG_IDEA: Band = 0.0..=4.0;
const NOTHING: Band = 0.0..=0.0;

fn session(grammar: &str, keys: &str, [tests, seed]: [u64; 2], solution: Program) -> Session {
    let mut setup = Setup::new(grammar, keys, tests);
    setup.options.generation.seed = seed;
    setup.printing(move |numbers| format!("{}\n", solution(numbers)))
}

fn points(session: &Session, program: Program) -> f64 {
    let examination = judge(session, move |numbers| prints(program(numbers)));
    examination.score.points.to_f64()
}

/// Holds each program to its band under two seeds and numbers of tests, and to a move of one point.
#[track_caller]
fn assert_bands(grammar: &str, rules: &str, solution: Program, programs: &[(Program, Band)]) {
    let keys = format!("score.points = 10\n{rules}");
    let sessions = [[20, 1], [60, 2]].map(|tests| session(grammar, &keys, tests, solution));
    assert_eq!(points(&sessions[0], solution), 10.0);
    for (position, (program, band)) in programs.iter().enumerate() {
        let [one, other] = sessions.each_ref().map(|own| points(own, *program));
        assert!(
            band.contains(&one) && band.contains(&other) && (one - other).abs() <= 1.0,
            "program {position} got {one} and {other}"
        );
    }
}

fn coin(numbers: &[i64]) -> i64 {
    Rng::new(numbers[0] as u64, 7).up_to(1) as i64
}

#[test]
fn an_overflow_is_nearly_right_though_it_fails_most_random_inputs() {
    let rules = "rules.n.range = '0..=30'\nrules.x = { count = 'n', range = '-10^12..=10^12' }";
    fn sum(numbers: &[i64]) -> i64 {
        numbers[1..].iter().sum()
    }
    let programs: [(Program, Band); 4] = [
        (|x| (sum(x) as i32).into(), NEARLY_RIGHT),
        (|x| if x[0] == 0 { -1 } else { sum(x) }, NEARLY_RIGHT),
        (|x| x[1..].iter().take(4).sum(), WRONG_IDEA),
        (|x| x[x.len() - 1], NOTHING),
    ];
    assert_bands(LIST, rules, sum, &programs);

    // Here it is the answer that is large, for 8 inputs of 21.
    fn factorial(n: &[i64]) -> i64 {
        (1..=n[0]).product()
    }
    let programs: [(Program, Band); 2] = [
        (|n| (factorial(n) as i32).into(), NEARLY_RIGHT),
        (|n| n[0], NOTHING),
    ];
    assert_bands(ONE_NUMBER, "rules.n.range = '0..=20'", factorial, &programs);
}

#[test]
fn a_guess_gets_nothing_however_common_its_answer_is() {
    fn is_prime(n: &[i64]) -> i64 {
        (n[0] > 1 && (2..=n[0].isqrt()).all(|divisor| n[0] % divisor != 0)).into()
    }
    let programs: [(Program, Band); 5] = [
        (|_| 0, NOTHING),
        (|_| 1, NOTHING),
        (coin, NOTHING),
        (|n| (n[0] % 2 == 1).into(), WRONG_IDEA),
        (|n| is_prime(n) | i64::from(n[0] == 1), NEARLY_RIGHT),
    ];
    assert_bands(
        ONE_NUMBER,
        "rules.n.range = '1..=9999'",
        is_prime,
        &programs,
    );
}

#[test]
fn a_rare_case_is_nearly_right_though_it_is_much_of_the_rarer_answer() {
    fn is_adult(n: &[i64]) -> i64 {
        (n[0] >= 18).into()
    }
    let programs: [(Program, Band); 5] = [
        (|n| (n[0] > 18).into(), NEARLY_RIGHT),
        (|n| is_adult(n) | i64::from(n[0] <= 4), NEARLY_RIGHT),
        (|n| (n[0] > 2).into(), WRONG_IDEA),
        (|_| 1, NOTHING),
        (coin, NOTHING),
    ];
    assert_bands(ONE_NUMBER, "rules.n.range = '0..=100'", is_adult, &programs);
}

#[test]
fn giving_the_rarer_answer_too_often_is_a_wrong_idea() {
    fn is_leap(n: &[i64]) -> i64 {
        (n[0] % 4 == 0 && (n[0] % 100 != 0 || n[0] % 400 == 0)).into()
    }
    let programs: [(Program, Band); 3] = [
        (|n| (n[0] % 4 == 0).into(), NEARLY_RIGHT),
        (|n| (n[0] % 2 == 0).into(), WRONG_IDEA),
        (|_| 0, NOTHING),
    ];
    assert_bands(ONE_NUMBER, "rules.n.range = '1..=3000'", is_leap, &programs);
}

#[test]
fn an_answer_that_chance_seldom_gives_is_searched_for() {
    fn is_sorted(x: &[i64]) -> i64 {
        x[1..].is_sorted().into()
    }
    let rules = "rules.n.range = '1..=20'\nrules.x = { count = 'n', range = '0..=99' }";
    let programs: [(Program, Band); 3] = [
        (|_| 0, NOTHING),
        (|_| 1, NOTHING),
        (|x| is_sorted(x) * i64::from(x[1..] != [0]), NEARLY_RIGHT),
    ];
    assert_bands(LIST, rules, is_sorted, &programs);
}

/// A session with only these golden `cases`, each a number and its answer.
fn golden(keys: &str, cases: &[[i64; 2]]) -> Session {
    let case = |&[n, answer]: &[i64; 2]| {
        let name = TestName::File(format!("data/{n}.in").into());
        let expected = Expected::exactly(format!("{answer}\n").into_bytes());
        (name, format!("{n}\n").into_bytes(), expected)
    };
    let keys = format!("rules.n.range = '0..=10^9'\n{keys}");
    let session = Setup::new(ONE_NUMBER, &keys, 0).doubling();
    (session.with_tests(cases.iter().map(case), Vec::new(), Vec::new())).unwrap()
}

#[test]
fn golden_cases_alone_are_scored_too() {
    let scored = |cases: &[[i64; 2]], program| points(&golden("score.points = 10", cases), program);
    let doubles = [1, 2, 3, 4, 50_000].map(|n| [n, 2 * n]);
    assert_eq!(scored(&doubles, |n| 2 * n[0] % 1000), 9.0);
    // Two of the three beyond luck, of 9 points and of 1, each rounded down.
    assert_eq!(scored(&doubles, |n| (2 * n[0]).max(3)), 6.66);
    assert_eq!(scored(&doubles, |_| 2), 0.0);
    assert_eq!(scored(&doubles[..1], |_| 2), 10.0);
    assert_eq!(scored(&doubles[..1], |_| 3), 0.0);
    // The small cases have one answer, so they cannot be all that is ordinary.
    assert_eq!(scored(&[[1, 0], [2, 0], [50_000, 1]], |_| 0), 0.0);
    // Nor can one small case among large ones.
    let large = [1, 50_000, 60_000, 70_000].map(|n| [n, 2 * n]);
    assert_eq!(scored(&large, |_| 2), 0.0);

    let many = Vec::from_iter((1..=200).map(|n| [n, 2 * n]));
    assert_eq!(scored(&many, |n| (2 * n[0]).max(3)), 9.9);
}

/// Doubles its number, unless it `hangs` on it.
fn doubles_unless(hangs: fn(i64) -> bool, n: i64) -> Run {
    match hangs(n) {
        true => ends(Ending::CpuLimit, ""),
        false => prints(2 * n),
    }
}

fn stops(results: &[TestResult]) -> usize {
    let is_stop = |result: &&TestResult| **result == TestResult::Ran(Verdict::TimeLimit);
    results.iter().filter(is_stop).count()
}

#[test]
fn a_program_that_hangs_on_one_kind_of_input_passes_the_others() {
    let mut setup = Setup::new(ONE_NUMBER, "rules.n.range = '-10^6..=10^6'", 120);
    let session = setup.doubling();
    setup.options.pool = Pool::new(3);
    let threaded = setup.doubling();
    let inputs = inputs(session.suite().unwrap());
    let kinds: [fn(i64) -> bool; 6] = [
        |n| n == 0,
        |n| n < 0,
        |n| n >= 0,
        |n| n.abs() < 100,
        |n| n.abs() >= 10_000,
        |n| n % 2 == 0,
    ];
    for (kind, hangs) in kinds.into_iter().enumerate() {
        let found = judge(&session, move |n| doubles_unless(hangs, n[0]));
        let right = inputs.iter().filter(|n| !hangs(n[0])).count();
        let cost = stops(&found.results);
        assert!(
            found.passed() == right && cost <= 15,
            "kind {kind}: {} of {right}, {cost}",
            found.passed()
        );
        let again = judge(&threaded, move |n| doubles_unless(hangs, n[0]));
        assert_eq!(again.results, found.results);
    }
}

#[test]
fn a_program_that_keeps_hanging_is_given_up_on() {
    let session = Setup::new(ONE_NUMBER, "rules.n.range = '0..=10^6'", 200).doubling();
    let (runs, own) = counter();
    let found = judge(&session, move |_| {
        own.fetch_add(1, SeqCst);
        ends(Ending::CpuLimit, "")
    });
    assert_eq!(stops(&found.results), MAX_STOPS_IN_A_ROW);
    assert!(runs.load(SeqCst) < 20, "{runs:?}");

    let at_random = |n| Rng::new(n as u64, 0).one_in(4);
    let found = judge(&session, move |n| doubles_unless(at_random, n[0]));
    assert_eq!(stops(&found.results), MAX_STOPS);
}

#[test]
fn a_program_that_is_only_slow_keeps_most_of_its_points() {
    let keys = "score.points = 10\nrules.n.range = '1..=10^12'";
    let session = Setup::new(ONE_NUMBER, keys, 60).doubling();
    let found = judge(&session, |n| doubles_unless(|n| n > 100_000, n[0]));
    assert!(
        (9.0..=9.9).contains(&found.score.points.to_f64()),
        "{:?}",
        found.score
    );
}

#[test]
fn a_group_that_may_yet_be_won_is_run_to_its_end() {
    // The cases are alike but for their remainders, and nine groups of the ten hang.
    let cases = Vec::from_iter((1000..1040).map(|n| [n, 2 * n]));
    let group = |rest| format!("[[score.group]]\nwhere = 'n % 10 == {rest}'\n");
    let keys = format!(
        "[score]\npoints = 10\n{}",
        String::from_iter((0..10).map(group))
    );
    for right in 0..10 {
        let found = judge(&golden(&keys, &cases), move |n| match n[0] % 10 == right {
            true => prints(2 * n[0]),
            false => ends(Ending::CpuLimit, ""),
        });
        assert_eq!(found.score.points.to_f64(), 1.0, "{right}");
        assert!(stops(&found.results) < 30, "{right}");
    }
}
