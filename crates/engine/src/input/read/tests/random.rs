//! Random grammars, each with a few inputs that were written to match it.

use std::array;

use proptest::prelude::*;
use proptest::sample::select;

const SAMPLES: usize = 3;

/// A pattern, and texts that would match it if pest tried every way.
#[derive(Clone, Debug)]
struct Piece {
    pattern: String,
    texts: [String; SAMPLES],
}

/// The suffix of a repetition, and how many times each sample repeats.
type Repetition = (&'static str, [usize; SAMPLES]);

const REPETITIONS: &[Repetition] = &[
    ("*", [0, 1, 4]),
    ("+", [1, 5, 2]),
    ("?", [1, 0, 1]),
    ("{2}", [2; 3]),
    ("{1,3}", [3, 1, 2]),
];

const GUARD_SIGNS: &[&str] = &["!", "!", "&"];

const RULES: &str = r#"
x    = { int }
y    = { decimal }
z    = { digits }
word = { ('a'..'c')+ }
pair = { x ~ " " ~ y ~ "\n" }
stop = { "0\n" }
cell = { wall | 'a'..'b' }
wall = { "|" }
tag  = @{ wall ~ cell+ ~ note? }
note = ${ ":" ~ cell }
mute = _{ cell ~ "=" ~ x }
s    = { scientific }
nest = { "(" ~ nest* ~ ")" }
sum  = { term ~ ("+" ~ term)* }
term = { x | "(" ~ sum ~ ")" | "-" ~ term }
fork = { "[" ~ fork ~ "," ~ fork ~ "]" | "[" ~ fork ~ "]" | word }
"#;

fn atom() -> impl Strategy<Value = Piece> {
    let atoms: &[(&str, [&str; SAMPLES])] = &[
        ("x", ["0", "-7", "12345678901"]),
        ("y", ["1.5", "-0.00", "3"]),
        ("z", ["08", "0", "123"]),
        ("word", ["a", "cab", "b"]),
        ("pair", ["1 2\n", "0 0.5\n", "10 -1\n"]),
        ("stop", ["0\n"; SAMPLES]),
        ("cell", ["|", "a", "b"]),
        ("tag", ["||", "|ab:a", "|a:|"]),
        ("mute", ["a=1", "|=0", "b=-2"]),
        ("s", ["1e5", "-2.50E-3", "7"]),
        ("nest", ["()", "(()(()))", "((()))"]),
        ("sum", ["1", "(1+-(2))+3", "((0))"]),
        ("fork", ["[a,[b]]", "c", "[[[a]],[b,c]]"]),
        (r#"" ""#, [" "; SAMPLES]),
        (r#""\n""#, ["\n"; SAMPLES]),
        (r#"", ""#, [", "; SAMPLES]),
        (r#""ab""#, ["ab"; SAMPLES]),
        (r#"^"a""#, ["a", "A", "a"]),
        (r#"(!"\n" ~ ANY)"#, ["é", " ", "1"]),
        (r#"(x ~ (" " ~ x)*)"#, ["1", "1 2 3 4 5 6 7", "0 0"]),
        (
            r#"(y ~ (" " ~ y){2} ~ "\n")"#,
            ["1 2 3\n", "0.5 0.25 -1\n", "0 0 0\n"],
        ),
    ];
    select(atoms).prop_map(|(pattern, texts)| Piece {
        pattern: pattern.to_owned(),
        texts: texts.map(str::to_owned),
    })
}

fn sequence((first, second): (Piece, Piece)) -> Piece {
    Piece {
        pattern: format!("{} ~ {}", first.pattern, second.pattern),
        texts: array::from_fn(|at| format!("{}{}", first.texts[at], second.texts[at])),
    }
}

/// The samples take the two alternatives in turn.
fn choice((first, second): (Piece, Piece)) -> Piece {
    let alternatives = [&first, &second];
    Piece {
        pattern: format!("({} | {})", first.pattern, second.pattern),
        texts: array::from_fn(|at| alternatives[at % 2].texts[at].clone()),
    }
}

fn repetition((item, (suffix, counts)): (Piece, Repetition)) -> Piece {
    let text = |at: usize| {
        let items = item.texts.iter().cycle().skip(at);
        items.take(counts[at]).map(String::as_str).collect()
    };
    Piece {
        pattern: format!("({}){suffix}", item.pattern),
        texts: array::from_fn(text),
    }
}

fn guarded((guard, body, sign): (Piece, Piece, &str)) -> Piece {
    Piece {
        pattern: format!("{sign}{} ~ {}", guard.pattern, body.pattern),
        texts: body.texts,
    }
}

fn piece() -> impl Strategy<Value = Piece> {
    atom().prop_recursive(4, 16, 2, |inner| {
        prop_oneof![
            4 => (inner.clone(), inner.clone()).prop_map(sequence),
            2 => (inner.clone(), inner.clone()).prop_map(choice),
            3 => (inner.clone(), select(REPETITIONS)).prop_map(repetition),
            1 => (atom(), inner, select(GUARD_SIGNS)).prop_map(guarded),
        ]
    })
}

pub(super) fn grammar_and_inputs() -> impl Strategy<Value = (String, [String; SAMPLES])> {
    piece().prop_map(|Piece { pattern, texts }| {
        let grammar = format!("file = {{ SOI ~ {pattern} ~ EOI }}{RULES}");
        (grammar, texts)
    })
}
