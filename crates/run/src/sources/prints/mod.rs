//! Lets what a function prints be kept apart from what its driver prints.
//!
//! One build serves both ways. If a run finds [`FILE`] in its folder, the function's prints go there.
//! Otherwise all goes to standard output, as if none of this were here. Python tells whose a print is
//! by its stack, in `driver.py`. C and C++ tell by macros, and in Java the driver keeps the real stream.

use engine::spec::languages::Language;

use super::SourceFacts;
use super::scan::tokens;

pub(crate) const FILE: &str = ".printed";
pub(super) const HEADER: &str = include_str!("prints.h");
/// No source that has none of these words prints anything.
#[rustfmt::skip]
const WORDS: [&str; 19] = [
    "print", "pprint", "println", "printf", "vprintf", "dprintf", "wprintf", "puts", "putchar",
    "putchar_unlocked", "putwchar", "write", "stdout", "__stdout__", "cout", "wcout", "System",
    "FileDescriptor", "input",
];

pub(crate) fn may_print(source: &str, language: &Language) -> bool {
    let facts = SourceFacts::of(source, Some(language));
    WORDS.iter().any(|word| facts.mentions(word))
}

/// Makes all that some `text` in C or C++ prints the driver's own.
pub(super) fn as_drivers(text: &[u8]) -> Vec<u8> {
    let opening = "#pragma push_macro(\"GABARITO_APART\")\n#undef GABARITO_APART\n\
                   #define GABARITO_APART 0\n#line 1\n";
    let closing = "\n\n#pragma pop_macro(\"GABARITO_APART\")\n";
    let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
    [opening.as_bytes(), text, closing.as_bytes()].concat()
}

/// Has a `driver` in Java keep the real standard output to itself. Every line keeps its number.
pub(super) fn in_java(driver: &str, language: &Language) -> String {
    let tokens = tokens(driver, &language.lexicon);
    let words = Vec::from_iter(tokens.iter().map(|token| token.written));
    // It has its own plans for the stream, or a name for it that cannot be replaced.
    if words.contains(&"setOut") || words.windows(2).any(|own| own == [".", "System"]) {
        return driver.to_owned();
    }
    let (mut text, mut copied_to, mut awaits_body) = (String::new(), 0, false);
    for (at, word) in words.iter().enumerate() {
        let replacement = match words[at..] {
            ["System", ".", "out", ..] => "GabaritoPrints",
            ["{", ..] if std::mem::take(&mut awaits_body) => "{ GabaritoPrints.out.flush();",
            _ => {
                awaits_body |= words[at..].starts_with(&["void", "main"]);
                continue;
            }
        };
        let start = word.as_ptr().addr() - driver.as_ptr().addr();
        text += &driver[copied_to..start];
        text += replacement;
        copied_to = start + word.len();
    }
    [
        &text,
        &driver[copied_to..],
        "\n",
        include_str!("prints.java"),
    ]
    .concat()
}
