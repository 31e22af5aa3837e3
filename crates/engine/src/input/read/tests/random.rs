//! Random grammars, each with a few inputs that were written to match it, and random damage to an
//! input, a grammar or a manifest.

use std::array;
use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::{Index, select};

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

#[derive(Clone, Copy, Debug)]
enum Kind {
    InsertWord,
    ReplaceByte,
    DeleteByte,
    DeleteLine,
    RepeatLine,
}

/// Insertions are twice as likely as the others.
const KINDS: [Kind; 6] = [
    Kind::InsertWord,
    Kind::InsertWord,
    Kind::ReplaceByte,
    Kind::DeleteByte,
    Kind::DeleteLine,
    Kind::RepeatLine,
];

#[derive(Clone, Debug)]
pub(super) struct Edit {
    kind: Kind,
    byte: Index,
    line: Index,
    word: &'static str,
}

impl Edit {
    fn apply(&self, bytes: &mut Vec<u8>) {
        let at = self.byte.index(bytes.len() + 1);
        let next = (at + 1).min(bytes.len());
        let line = self.line_in(bytes);
        let word = self.word.as_bytes().to_vec();
        let (removed, inserted) = match self.kind {
            Kind::InsertWord => (at..at, word),
            Kind::ReplaceByte => (at..next, word),
            Kind::DeleteByte => (at..next, Vec::new()),
            Kind::DeleteLine => (line, Vec::new()),
            Kind::RepeatLine => (line.end..line.end, bytes[line].to_vec()),
        };
        bytes.splice(removed, inserted);
    }

    fn line_in(&self, bytes: &[u8]) -> Range<usize> {
        let lines: Vec<&[u8]> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
        if lines.is_empty() {
            return 0..0;
        }
        let line = self.line.index(lines.len());
        let start = lines[..line].concat().len();
        start..start + lines[line].len()
    }
}

/// Up to three edits, which insert some of `words`.
pub(super) fn edits(words: &'static [&'static str]) -> impl Strategy<Value = Vec<Edit>> {
    let kinds = 0..KINDS.len() as u8;
    let words = prop::sample::select(words);
    let parts = (any::<Index>(), any::<Index>(), kinds, words);
    let edit = parts.prop_map(|(byte, line, kind, word)| Edit {
        kind: KINDS[usize::from(kind)],
        byte,
        line,
        word,
    });
    prop::collection::vec(edit, 0..4)
}

pub(super) fn edited(original: &[u8], edits: &[Edit]) -> Vec<u8> {
    let mut bytes = original.to_vec();
    for edit in edits {
        edit.apply(&mut bytes);
    }
    bytes
}

pub(super) fn edited_text(original: &str, edits: &[Edit]) -> String {
    String::from_utf8_lossy(&edited(original.as_bytes(), edits)).into_owned()
}

pub(super) const INPUT_WORDS: &[&str] = &[
    " ",
    " ",
    "\n",
    "\n",
    "0",
    "1",
    "2",
    "9",
    "-",
    "+",
    ".",
    ",",
    "\t",
    "\r",
    "\r\n",
    "\u{a0}",
    "é",
    "a",
    "#",
    ":",
    "00",
    ".5",
    "0\n",
    "1 ",
    " 1",
    "1000000000000000000",
    "9223372036854775808",
];

pub(super) const SPEC_WORDS: &[&str] = &[
    "*",
    "+",
    "?",
    "{2}",
    "{0}",
    " ~ ",
    " | ",
    "(",
    ")",
    "!",
    "&",
    "\"",
    "\"\"",
    "\"\\n\"",
    "\" \"",
    "'",
    "\\",
    "ANY",
    "EOI",
    "SOI",
    "int",
    "n",
    "x",
    "_",
    "..",
    "=",
    "-",
    "^",
    "/",
    "/*",
    "0",
    "10^30",
    "é",
    "sum(n)",
    "index(n)",
    "prev(n)",
    ", unique = true",
    ", count = \"n\"",
    ", length = 2",
    ", order = \"increasing\"",
    ", among = \"n\"",
    ", same = \"n\"",
    "[",
    "]",
    "\n",
];
