//! Inputs whose values are right, and whose spacing or spelling is not.

use super::InvalidInput;
use crate::input::tree::Tree;
use crate::spec::format::Kind;

/// Copies of the valid `input`, each with one fault that most formats refuse.
pub(super) fn faults(input: &[u8], tree: Option<&Tree>) -> Vec<InvalidInput> {
    let line_end = memchr::memchr(b'\n', input);
    let space = memchr::memchr(b' ', input);
    let number = tree.and_then(first_unsigned_number);
    let end = Some(input.len());
    let inserted = |at: Option<usize>, text: &str| {
        let (before, after) = input.split_at(at?);
        Some([before, text.as_bytes(), after].concat())
    };
    let crlf = line_end.map(|_| {
        String::from_utf8_lossy(input)
            .replace('\n', "\r\n")
            .into_bytes()
    });
    let faults = [
        ("trailing-space", inserted(line_end, " ")),
        ("two-spaces", inserted(space, " ")),
        ("leading-zero", inserted(number, "0")),
        ("plus-sign", inserted(number, "+")),
        ("crlf", crlf),
        ("no-last-line-end", input.strip_suffix(b"\n").map(Vec::from)),
        ("empty-last-line", inserted(end, "\n")),
        ("data-after-end", inserted(end, "x\n")),
        ("empty-file", Some(Vec::new())),
    ];
    let named = |(name, bytes): (&str, Option<Vec<u8>>)| {
        Some(InvalidInput {
            name: format!("layout-{name}"),
            bytes: bytes?,
        })
    };
    faults.into_iter().filter_map(named).collect()
}

fn first_unsigned_number(tree: &Tree) -> Option<usize> {
    let mut numbers = tree
        .parts()
        .filter(|part| matches!(part.kind(), Kind::Number(_)));
    let number = numbers.find(|number| !number.bytes().starts_with(b"-"))?;
    Some(number.span().start)
}
