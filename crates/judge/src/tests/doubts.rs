//! Small classes of each sort, with the doubts that they must raise and those that they must not.

use support::lang::Lang;

use super::*;
use crate::class::doubt;

const PAIR: &str = r#"file = { a ~ " " ~ b ~ "\n" }  a = { int }  b = { int }"#;
const SMALL_PAIR: &str = "rules.a.range = '3..=30'\nrules.b.range = '3..=30'";
const SHORT_LIST: &str = "rules.n.range = '1..=8'\nrules.x = { count = 'n', range = '3..=99' }";

type Answer = fn(&[i64]) -> String;

/// A program that prints its `answer`, or crashes where that is "crash".
fn examined(session: &Session, answer: Answer) -> Examination {
    judge(session, move |numbers| match &*answer(numbers) {
        "crash" => ends(Ending::Exit(1), ""),
        "slow" => ends(Ending::CpuLimit, ""),
        answer => ends(Ending::Exit(0), format!("{answer}\n")),
    })
}

fn solved(grammar: &str, keys: &str, solution: Answer) -> Session {
    Setup::new(grammar, keys, 40).printing(move |numbers| format!("{}\n", solution(numbers)))
}

fn doubts_of(session: &Session, class: &[&Examination]) -> Vec<Doubt> {
    let class = Vec::from_iter(class.iter().copied().map(Some));
    doubt::find(&session.problem, &session.prepare().unwrap().tests, &class).unwrap()
}

/// The doubts of a class with so many independent programs of each sort.
fn doubts(session: &Session, sorts: &[(usize, Answer)]) -> Vec<Doubt> {
    let each =
        |&(count, answer): &(usize, Answer)| (0..count).map(move |_| examined(session, answer));
    let class = Vec::from_iter(sorts.iter().flat_map(each));
    doubts_of(session, &Vec::from_iter(&class))
}

#[track_caller]
fn only(doubts: Vec<Doubt>, suspect: Suspect, words: &[&str]) -> Doubt {
    let [doubt] = <[Doubt; 1]>::try_from(doubts).unwrap();
    let said = format!("{} {}", doubt.describe(Lang::En), doubt.advice(Lang::En));
    assert!(
        doubt.suspect == suspect && words.iter().all(|word| said.contains(word)),
        "{said}"
    );
    doubt
}

#[track_caller]
fn none(doubts: Vec<Doubt>) {
    assert!(doubts.is_empty(), "{doubts:?}");
}

const TWICE: Answer = |n| (2 * n[0]).to_string();
const WRONG_FROM_900: Answer = |n| (if n[0] < 900 { 2 * n[0] } else { 7 }).to_string();

#[test]
fn a_wrong_solution_is_shown_beside_the_students_answer() {
    let session = solved(ONE_NUMBER, UP_TO_1000, WRONG_FROM_900);
    let doubt = only(
        doubts(&session, &[(3, TWICE)]),
        Suspect::Solution,
        &["3 programs agree"],
    );
    let texts = [doubt.input, doubt.expected, doubt.answer.unwrap()];
    assert_eq!(texts, [&b"900\n"[..], b"7\n", b"1800\n"]);
    only(
        doubts(&session, &[(5, TWICE), (1, WRONG_FROM_900)]),
        Suspect::Solution,
        &["only 1"],
    );
    only(
        doubts(&session, &[(5, TWICE), (2, WRONG_FROM_900)]),
        Suspect::Statement,
        &["`checker`"],
    );
    none(doubts(&session, &[(2, TWICE)]));
    none(doubts(&session, &[(4, TWICE), (3, WRONG_FROM_900)]));
}

#[test]
fn copies_crashes_and_constants_are_no_evidence() {
    let session = solved(ONE_NUMBER, UP_TO_1000, TWICE);
    let copied = examined(&session, WRONG_FROM_900);
    none(doubts_of(&session, &[&copied; 5]));
    none(doubts(&session, &[(4, |_| "crash".into())]));
    none(doubts(
        &session,
        &[(4, |n| if n[0] > 700 { "crash".into() } else { TWICE(n) })],
    ));
    none(doubts(&session, &[(4, |_| "0".into())]));
    none(doubts(
        &session,
        &[(6, |n| (3 * n[0]).to_string()), (1, TWICE)],
    ));
}

#[test]
fn a_common_bug_is_no_evidence() {
    let halving = solved(ONE_NUMBER, UP_TO_1000, |n| {
        format!("{:.1}", n[0] as f64 / 2.0)
    });
    none(doubts(&halving, &[(5, |n| format!("{}.0", n[0] / 2))]));
    const SQUARE: Answer = |n| (n[0] * n[0]).to_string();
    const WRAPPED: Answer = |n| ((n[0] * n[0]) as i32).to_string();
    let keys = "rules.n.range = '0..=100000'";
    none(doubts(&solved(ONE_NUMBER, keys, SQUARE), &[(5, WRAPPED)]));
    only(
        doubts(&solved(ONE_NUMBER, keys, WRAPPED), &[(5, SQUARE)]),
        Suspect::Solution,
        &[],
    );
    const TENS: Answer = |n| (n[0] / 10).to_string();
    let one_short: Answer = |n| ((n[0] - 1) / 10).to_string();
    none(doubts(
        &solved(ONE_NUMBER, UP_TO_1000, TENS),
        &[(5, one_short), (1, TENS)],
    ));
}

#[test]
fn a_split_at_a_corner_names_the_key_of_its_rule() {
    const SPREAD: Answer =
        |n| (n[1..].iter().max().unwrap() - n[1..].iter().min().unwrap()).to_string();
    let session = solved(LIST, SHORT_LIST, SPREAD);
    let sorts: [(usize, Answer); 3] = [
        (2, |n| {
            if n[0] == 1 {
                n[1].to_string()
            } else {
                SPREAD(n)
            }
        }),
        (1, |n| if n[0] == 1 { "crash".into() } else { SPREAD(n) }),
        (6, SPREAD),
    ];
    let doubt = only(
        doubts(&session, &sorts),
        Suspect::Statement,
        &["`range` of `n` at 2"],
    );
    assert_eq!(doubt.answer.as_deref(), Some(&b"3\n"[..]));
    assert!(
        doubt
            .advice(Lang::Pt)
            .contains("o `range` de `n` começar em 2")
    );
    // A few among many have only made a mistake.
    none(doubts(&session, &[sorts[0], sorts[1], (13, SPREAD)]));

    let line = r#"file = { line ~ "\n" }  line = @{ ('1'..'9')* }"#;
    const DIGITS: Answer = |n| n.first().map_or(0, |n| n.ilog10() + 1).to_string();
    let session = solved(line, "rules.line.length = '0..=9'", DIGITS);
    let crashing: Answer = |n| {
        if n.is_empty() {
            "crash".into()
        } else {
            DIGITS(n)
        }
    };
    let words = ["`line` is empty", "`length` of `line` at 1"];
    only(
        doubts(&session, &[(3, crashing), (3, DIGITS)]),
        Suspect::Statement,
        &words,
    );
}

#[test]
fn a_split_on_equal_numbers_names_the_assert_or_unique() {
    const FIRST: Answer = |n| (if n[0] >= n[1] { "A" } else { "B" }).into();
    let second: Answer = |n| (if n[0] > n[1] { "A" } else { "B" }).into();
    let session = solved(PAIR, SMALL_PAIR, FIRST);
    only(
        doubts(&session, &[(3, second), (4, FIRST)]),
        Suspect::Statement,
        &["\"a != b\"", "`checker`"],
    );

    fn places(n: &[i64]) -> impl DoubleEndedIterator<Item = usize> {
        (1..n.len()).filter(|&at| Some(&n[at]) == n[1..].iter().max())
    }
    const EARLIEST: Answer = |n| places(n).next().unwrap().to_string();
    let latest: Answer = |n| places(n).next_back().unwrap().to_string();
    let session = solved(LIST, SHORT_LIST, EARLIEST);
    only(
        doubts(&session, &[(3, latest), (3, EARLIEST)]),
        Suspect::Statement,
        &["`unique = true` for `x`"],
    );
}

#[test]
fn a_matter_of_form_names_the_key_that_forgives_it() {
    const THIRD: Answer = |n| format!("{:.2}", n[0] as f64 / 3.0);
    let session = solved(ONE_NUMBER, UP_TO_1000, THIRD);
    let cut: Answer = |n| format!("{:.2}", (100 * n[0] / 3) as f64 / 100.0);
    only(
        doubts(&session, &[(3, cut), (3, THIRD)]),
        Suspect::Statement,
        &["`last_digit = true`"],
    );

    const PARITY: Answer = |n| ["Even", "Odd"][n[0] as usize % 2].into();
    let session = solved(ONE_NUMBER, UP_TO_1000, PARITY);
    only(
        doubts(&session, &[(3, |n| PARITY(n).to_uppercase())]),
        Suspect::Statement,
        &["`ignore_case = true`"],
    );

    let session = solved(PAIR, SMALL_PAIR, |n| {
        format!("{} {}", n[0] * n[1], n[0] + n[1])
    });
    let swapped: Answer = |n| format!("{} {}", n[0] + n[1], n[0] * n[1]);
    only(
        doubts(&session, &[(3, swapped)]),
        Suspect::Statement,
        &["order", "`checker`"],
    );
}

#[test]
fn a_language_in_which_nobody_is_fast_enough_may_need_more_time() {
    let session = solved(LIST, SHORT_LIST, |n| n[1].to_string());
    let in_python = |answer: Answer| {
        let mut examination = examined(&session, answer);
        examination.code.language = engine::spec::languages::Languages::shipped()
            .get("python")
            .cloned();
        examination
    };
    let slow = [(); 3].map(|()| {
        in_python(|n| {
            if n[0] == 8 {
                "slow".into()
            } else {
                n[1].to_string()
            }
        })
    });
    let mut class = Vec::from_iter(&slow);
    only(
        doubts_of(&session, &class),
        Suspect::Statement,
        &["`time_factor` under `[languages.python]`"],
    );
    let fast = in_python(|n| n[1].to_string());
    class.push(&fast);
    assert!(
        doubts_of(&session, &class)
            .iter()
            .all(|own| !own.advice(Lang::En).contains("time_factor"))
    );
}
