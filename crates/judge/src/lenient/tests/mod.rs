//! `lenient` on programs that are closures. Each is right, wrong, or a question for the teacher.

mod dressed;

use std::sync::Arc;

use engine::spec::Output;

use self::Marking::{Asked, Right, Wrong};
use super::{Phrasing, Sample, Vocabulary};
use crate::compare::Expected;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Marking {
    Right,
    /// It passes, but with a wording that a person must confirm.
    Asked,
    /// It passes only so many of the tests.
    Wrong(usize),
}

/// Learns from every `stride`th of the `runs`, each an input, an answer and an output.
fn learnt(runs: &[[Vec<u8>; 3]], stride: usize) -> (Marking, Phrasing) {
    let cases = runs
        .iter()
        .map(|[input, answer, _]| [input.clone(), answer.clone()]);
    let vocabulary = Arc::new(Vocabulary::new(&Vec::from_iter(cases), &[], false));
    let sample = |[input, answer, output]: &[Vec<u8>; 3]| {
        Sample::new(input, &Expected::exactly(answer.clone()), output)
    };
    let lessons = Vec::from_iter(runs.iter().step_by(stride).map(sample));
    let phrasing = Phrasing::learn(&Output::default(), &vocabulary, &lessons);
    let passed = runs
        .iter()
        .filter(|run| phrasing.compare(&sample(run)).is_none());
    let marking = match passed.count() {
        passed if passed < runs.len() => Wrong(passed),
        _ if phrasing.unsettled.is_empty() => Right,
        _ => Asked,
    };
    (marking, phrasing)
}

/// An exercise whose input is made from a number from 0 to 19.
struct Exercise {
    input: fn(i32) -> String,
    answer: fn(i32) -> String,
}

impl Exercise {
    fn of_number(answer: fn(i32) -> String) -> Self {
        let input = |n: i32| n.to_string();
        Self { input, answer }
    }

    fn learn(&self, program: impl Fn(i32) -> String) -> (Marking, Phrasing) {
        let run = |n| [(self.input)(n), (self.answer)(n), program(n)].map(String::into_bytes);
        learnt(&Vec::from_iter((0..20).map(run)), 1)
    }

    fn mark(&self, program: impl Fn(i32) -> String) -> Marking {
        self.learn(program).0
    }
}

const PRIMES: [i32; 8] = [2, 3, 5, 7, 11, 13, 17, 19];

fn by_primality(n: i32, prime: &str, other: &str) -> String {
    let text = if PRIMES.contains(&n) { prime } else { other };
    text.replace("{n}", &n.to_string())
}

#[track_caller]
fn assert_markings(answer: fn(i32) -> String, programs: &[(&str, &str, Marking)]) {
    for &(prime, other, marking) in programs {
        let program = |n| by_primality(n, prime, other);
        assert_eq!(
            Exercise::of_number(answer).mark(program),
            marking,
            "{prime} / {other}"
        );
    }
}

#[test]
fn a_phrase_is_told_from_its_denial() {
    assert_markings(
        |n| by_primality(n, "primo", "não é primo"),
        &[
            ("{n} é primo", "{n} não é primo", Right),
            ("Eh primo!", "Nao eh um numero primo", Right),
            ("Primo? Sim", "Primo? Não", Right),
            ("Sim, {n} é primo. Parabéns!", "Não, {n} não é primo", Right),
            (
                "== TESTE DE PRIMOS ==\nSim",
                "== TESTE DE PRIMOS ==\nNão",
                Right,
            ),
            ("É primo no caso", "No caso não é primo", Right),
            ("Primo", "Composto", Asked),
            ("{n} não é primo", "{n} é primo", Wrong(0)),
            ("{n} é primo", "{n} é primo", Wrong(8)),
            ("primo", "não é primo\nprimo", Wrong(8)),
            ("primo", "não é primo\nnão é primo", Wrong(8)),
            ("primo", "", Wrong(8)),
            ("Fim", "Fim", Wrong(0)),
        ],
    );
}

#[test]
fn yes_and_no_may_be_sentences() {
    assert_markings(
        |n| by_primality(n, "YES", "NO"),
        &[
            ("{n} is prime", "{n} isn't prime", Right),
            ("True", "False", Right),
            ("Yes, it has no divisor", "No", Right),
            ("prime", "composite", Asked),
            ("{n} is not prime", "{n} is prime", Wrong(0)),
            ("False", "True", Wrong(0)),
            ("No", "Yes", Wrong(0)),
            ("Yes or no", "Yes or no", Wrong(0)),
        ],
    );
}

#[test]
fn a_phrase_needs_only_the_words_that_tell_it_apart() {
    assert_markings(
        |n| by_primality(n, "Student passed", "Student failed"),
        &[
            (
                "Ana has passed the course",
                "Ana has failed the course",
                Right,
            ),
            ("PASS", "FAIL", Right),
            ("You passed", "You did not pass", Right),
            (
                "Passed",
                "Failed. To have passed you needed a prime.",
                Right,
            ),
            ("Well done", "See you next term", Asked),
            (
                "Ana has failed the course",
                "Ana has passed the course",
                Wrong(0),
            ),
            ("You have not passed", "You have not failed", Wrong(0)),
            ("Passed Failed", "Failed", Wrong(12)),
        ],
    );
}

#[test]
fn one_kind_of_answer_in_the_wrong_words_is_wrong() {
    fn size(n: i32) -> String {
        ["small", "large", "very large"][n as usize / 7].to_owned()
    }
    let exercise = Exercise::of_number(size);
    let with = |kind: i32, text: &'static str| {
        move |n: i32| {
            if n / 7 == kind {
                text.to_owned()
            } else {
                size(n)
            }
        }
    };
    assert_eq!(exercise.mark(with(2, "It is very, very large!")), Right);
    assert_eq!(exercise.mark(with(2, "huge")), Asked);
    assert_eq!(exercise.mark(with(2, "large")), Wrong(14));
    assert_eq!(exercise.mark(with(1, "very large")), Wrong(13));
    assert_eq!(
        exercise.mark(with(0, "That one is large. Try again!")),
        Wrong(13)
    );
    assert_eq!(
        exercise.mark(|n| if n == 0 { "Invalid".into() } else { size(n) }),
        Wrong(19)
    );
}

#[test]
fn an_article_is_no_grade() {
    fn grade(n: i32) -> String {
        ["E", "C", "B", "A"][n as usize / 5].to_owned()
    }
    let exercise = Exercise::of_number(grade);
    assert_eq!(exercise.mark(|n| format!("You got a {}", grade(n))), Right);
    assert_eq!(exercise.mark(|n| format!("A nota é {}", grade(n))), Right);
    assert_eq!(
        exercise.mark(|n| format!("You got a {}", grade(n / 2))),
        Wrong(5)
    );
}

#[test]
fn working_and_remarks_may_stand_around_a_value() {
    let exercise = Exercise::of_number(|n| format!("{}.50", n * 300));
    let marking = |program: fn(i32) -> String| exercise.mark(program);
    assert_eq!(
        marking(|n| format!("Base: {}\nFee: 0.5\nTotal: {}.5", n * 300, n * 300)),
        Right
    );
    assert_eq!(
        marking(|n| format!("{n} x 300 + 0.5 = {}.5", n * 300)),
        Right
    );
    assert_eq!(
        marking(|n| format!(
            "{}.5{}",
            n * 300,
            if n > 9 { "\nOver 3000, wow!" } else { "" }
        )),
        Right
    );
    assert_eq!(marking(|n| format!("Day\tPay\n{n}\t{}.5", n * 300)), Right);
    assert_eq!(
        marking(|n| format!("O preco de {n} e {}.5", n * 300)),
        Right
    );
    assert_eq!(marking(|n| format!("{}.5 or {n}", n * 300)), Wrong(0));
    assert_eq!(marking(|n| format!("Total: {}.5\n77", n * 300)), Wrong(0));
    assert_eq!(marking(|n| format!("It is not {}.5", n * 300)), Wrong(0));
    // The right value is now in one place and now in the other.
    assert_eq!(
        marking(|n| format!("Low: {}.5 High: {}.5", n.min(5) * 300, n.max(5) * 300)),
        Wrong(15)
    );
}

#[test]
fn thousands_may_be_grouped_in_either_way() {
    let exercise = Exercise::of_number(|n| format!("{}.50", n * 300));
    let grouped = |group, point| {
        move |n: i32| match n * 300 {
            small @ ..1000 => format!("R$ {small}{point}50"),
            large => format!("R$ {}{group}{:03}{point}50", large / 1000, large % 1000),
        }
    };
    assert_eq!(exercise.mark(grouped('.', ',')), Right);
    assert_eq!(exercise.mark(grouped(',', '.')), Right);
    let list = Exercise::of_number(|n| format!("{n} {}", 100 + n));
    assert_eq!(list.mark(|n| format!("{n},{}", 100 + n)), Right);
}

#[test]
fn zero_may_be_said_in_words() {
    let exercise = Exercise::of_number(|n| (n / 4).to_string());
    let with_zero = |text: &'static str| {
        move |n: i32| match n / 4 {
            0 => text.to_owned(),
            1 => "You won 1 star".to_owned(),
            stars => format!("You won {stars} stars"),
        }
    };
    assert_eq!(exercise.mark(with_zero("You won no stars")), Right);
    assert_eq!(exercise.mark(with_zero("None this time")), Right);
    assert_eq!(exercise.mark(with_zero("Better luck next time")), Asked);
    assert_eq!(exercise.mark(with_zero("")), Wrong(16));
}

#[test]
fn another_order_is_a_question_unless_the_labels_settle_it() {
    let bare = Exercise::of_number(|n| format!("{} {}", n + 50, n + 20));
    assert_eq!(
        bare.mark(|n| format!("Low: {}\nHigh: {}", n + 20, n + 50)),
        Asked
    );
    assert_eq!(bare.mark(|n| format!("{} {}", n + 20, n + 50)), Wrong(0));
    let labelled = Exercise::of_number(|n| format!("High: {}\nLow: {}", n + 50, n + 20));
    assert_eq!(
        labelled.mark(|n| format!("{} is high, {} is low", n + 50, n + 20)),
        Right
    );
    assert_eq!(
        labelled.mark(|n| format!("Low: {}\nHigh: {}", n + 20, n + 50)),
        Right
    );
    assert_eq!(
        labelled.mark(|n| format!("Top: {}\nBottom: {}", n + 50, n + 20)),
        Asked
    );
    assert_eq!(
        labelled.mark(|n| format!("High: {}\nLow: {}", n + 20, n + 50)),
        Wrong(0)
    );
    assert_eq!(
        labelled.mark(|n| format!("Low: {}\nHigh: {}", n + 50, n + 20)),
        Wrong(0)
    );
    assert_eq!(labelled.mark(|n| format!("{} {}", n + 50, n + 20)), Asked);
}

#[test]
fn a_list_is_right_or_wrong_as_a_whole() {
    fn upto(first: i32, last: i32, joint: &str) -> String {
        Vec::from_iter((first..=last).map(|item| (item * item).to_string())).join(joint)
    }
    let exercise = Exercise::of_number(|n| upto(1, n + 3, " "));
    for joint in [", ", " -> ", "\n", " and "] {
        let program = |first, more| {
            move |n| {
                format!(
                    "The first {n} squares:\n{}\nDone",
                    upto(first, n + 3 + more, joint)
                )
            }
        };
        assert_eq!(exercise.mark(program(1, 0)), Right, "{joint}");
        assert_eq!(exercise.mark(program(0, 0)), Wrong(0), "{joint}");
        assert_eq!(exercise.mark(program(1, 1)), Wrong(0), "{joint}");
    }
}

#[test]
fn a_phrase_among_values_keeps_its_place() {
    fn fizz(n: i32) -> Vec<String> {
        let item = |item: i32| {
            if item % 3 == 0 {
                "Fizz".to_owned()
            } else {
                item.to_string()
            }
        };
        (1..=n + 4).map(item).collect()
    }
    let exercise = Exercise::of_number(|n| fizz(n).join("\n"));
    assert_eq!(exercise.mark(|n| fizz(n).join(", ")), Right);
    let words_last = |n| {
        let mut items = fizz(n);
        items.sort_by_key(|item| item == "Fizz");
        items.join(" ")
    };
    assert_eq!(exercise.mark(words_last), Wrong(0));
}

#[test]
fn text_from_the_input_is_told_from_its_echo() {
    fn words(n: i32) -> Vec<String> {
        let word =
            |at: i32| String::from_iter([b'b' + n as u8, b'a' + at as u8, b'z'].map(char::from));
        let mut words = Vec::from_iter((0..2 + n % 3).map(word));
        words.extend((n % 5 == 0).then(|| "the".to_owned()));
        words
    }
    fn reversed(n: i32) -> String {
        Vec::from_iter(words(n).into_iter().rev()).join(" ")
    }
    let exercise = Exercise {
        input: |n| words(n).join(" "),
        answer: reversed,
    };
    let talking = |answer: fn(i32) -> String| {
        move |n| {
            format!(
                "The words were {}.\nThe other way: {}",
                words(n).join(" "),
                answer(n)
            )
        }
    };
    assert_eq!(exercise.mark(talking(reversed)), Right);
    assert_eq!(exercise.mark(talking(|n| words(n).join(" "))), Wrong(0));
    assert_eq!(
        exercise.mark(talking(|n| format!("{} {}", reversed(n), words(n)[0]))),
        Wrong(0)
    );
}

#[test]
fn a_word_of_a_rare_answer_may_be_in_any_sentence() {
    fn day(n: i32) -> String {
        ["Monday", "Friday", "Sunday", "Invalid day"][n as usize / 5].to_owned()
    }
    let exercise = Exercise::of_number(day);
    let program = |last: &'static str| {
        move |n| {
            if n < 15 {
                format!("The day is {}", day(n))
            } else {
                last.to_owned()
            }
        }
    };
    assert_eq!(exercise.mark(program("Invalid day!")), Right);
    assert_eq!(exercise.mark(program("Error")), Right);
    assert_eq!(exercise.mark(program("The day is Sunday")), Wrong(15));
    // An `if` in place of an `elif` complains of all but the last day.
    let complaining = |text: &'static str| {
        move |n| {
            if n < 10 {
                format!("{}\n{text}", day(n))
            } else {
                day(n)
            }
        }
    };
    assert_eq!(exercise.mark(complaining("Invalid day")), Wrong(10));
    assert_eq!(exercise.mark(complaining("Error")), Asked);
}

#[test]
fn what_the_solution_only_echoes_or_counts_may_be_left_out() {
    let echoing = Exercise::of_number(|n| by_primality(n, "{n} is prime", "{n} is not prime"));
    assert_eq!(
        echoing.mark(|n| by_primality(n, "Prime", "Not prime")),
        Right
    );
    assert_eq!(
        echoing.mark(|n| by_primality(n, "100 is prime", "100 is not prime")),
        Asked
    );
    fn notes(n: i32, line: fn(i32, i32) -> String) -> String {
        [line(n / 5, 50), line(n % 5, 10)].join("\n")
    }
    let counting =
        Exercise::of_number(|n| notes(n, |count, note| format!("{count} note(s) of ${note}.00")));
    assert_eq!(
        counting.mark(|n| notes(n, |count, note| format!("Notes of {note}: {count}"))),
        Right
    );
    assert_eq!(
        counting.mark(|n| notes(n, |count, note| format!("Notes of {note}: {}", count + 1))),
        Wrong(0)
    );
}

#[test]
fn an_echo_completes_no_answer_unasked() {
    let swap = Exercise {
        input: |n| format!("{n} {}", n + 50),
        answer: |n| format!("{} {n}", n + 50),
    };
    let program = |after: fn(i32) -> [i32; 2]| {
        move |n| {
            format!(
                "Before: a = {n} b = {}\nAfter: a = {} b = {}",
                n + 50,
                after(n)[0],
                after(n)[1]
            )
        }
    };
    assert_eq!(swap.mark(program(|n| [n + 50, n])), Right);
    assert_eq!(swap.mark(program(|n| [n, n + 50])), Asked);
    fn upto(last: i32) -> String {
        String::from_iter((0..=last).map(|item| format!("{item} ")))
    }
    let count = Exercise::of_number(upto);
    assert_eq!(
        count.mark(|n| format!("{}\nI counted to {n}", upto(n))),
        Right
    );
    assert_eq!(
        count.mark(|n| format!("{}\nI counted to {n}", upto(n - 1))),
        Asked
    );
}

#[test]
fn a_missing_answer_is_not_found_in_an_echo_or_an_excuse() {
    let exercise = Exercise::of_number(|n| (n * n).to_string());
    for (zero, usual, marking) in [
        ("0 squared is", "{n} squared is {s}", Wrong(19)),
        ("0 =", "{n} = {s}", Wrong(19)),
        ("It must be more than 0", "Square: {s}", Asked),
        ("Error: 0 is too small", "Square: {s}", Asked),
        ("Square: 0 None", "Square: {s} None", Asked),
    ] {
        let program = |n: i32| match n {
            0 => zero.to_owned(),
            _ => usual
                .replace("{n}", &n.to_string())
                .replace("{s}", &(n * n).to_string()),
        };
        assert_eq!(exercise.mark(program), marking, "{zero}");
    }
}

#[test]
fn each_wording_is_listed_once() {
    let exercise =
        Exercise::of_number(|n| format!("{} {}", 2 * n, by_primality(n, "prime", "not prime")));
    let program = |n| {
        format!(
            "Hello\nHalf of {n} is {}\n{}",
            2 * n,
            by_primality(n, "It is prime", "It is not prime")
        )
    };
    let wordings = exercise.learn(program).1.wordings;
    assert_eq!(
        Vec::from_iter(
            wordings
                .iter()
                .map(|own| [own.expected.as_str(), &own.said])
        ),
        [
            ["[1]", "Half of … is [1]"],
            ["not prime", "It is not prime"],
            ["prime", "It is prime"]
        ]
    );
}
