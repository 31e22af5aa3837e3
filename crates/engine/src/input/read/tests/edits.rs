//! Random damage to an input, a grammar or a manifest.

use std::ops::Range;

use proptest::prelude::*;
use proptest::sample::Index;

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
