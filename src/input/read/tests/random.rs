//! Random grammars, each with a few inputs that were written to match it.

use proptest::prelude::*;

const SAMPLES: usize = 3;

/// A pattern, and texts that would match it if pest tried every way.
type Piece = (String, [String; SAMPLES]);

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
    prop::sample::select(atoms)
        .prop_map(|(pattern, texts)| (pattern.to_owned(), texts.map(str::to_owned)))
}

fn piece() -> impl Strategy<Value = Piece> {
    atom().prop_recursive(4, 16, 2, |inner| {
        let suffixes = prop::sample::select(&[("*", [0, 1, 4]), ("+", [1, 5, 2]), ("?", [1, 0, 1]), ("{2}", [2; 3]), ("{1,3}", [3, 1, 2])][..]);
        let each = |text: &dyn Fn(usize) -> String| std::array::from_fn(text);
        prop_oneof![
            4 => (inner.clone(), inner.clone()).prop_map(move |(a, b)| (format!("{} ~ {}", a.0, b.0), each(&|at| format!("{}{}", a.1[at], b.1[at])))),
            2 => (inner.clone(), inner.clone()).prop_map(move |(a, b)| (format!("({} | {})", a.0, b.0), each(&|at| [&a, &b][at % 2].1[at].clone()))),
            3 => (inner.clone(), suffixes).prop_map(move |(a, (suffix, counts))| {
                (format!("({}){suffix}", a.0), each(&|at| (0..counts[at]).map(|step| a.1[(at + step) % SAMPLES].as_str()).collect()))
            }),
            1 => (atom(), inner, prop::sample::select(&["!", "!", "&"][..])).prop_map(|(guard, a, sign)| (format!("{sign}{} ~ {}", guard.0, a.0), a.1)),
        ]
    })
}

pub(super) fn grammar_and_inputs() -> impl Strategy<Value = (String, [String; SAMPLES])> {
    piece().prop_map(|(pattern, inputs)| {
        (format!("file = {{ SOI ~ {pattern} ~ EOI }}{RULES}"), inputs)
    })
}
