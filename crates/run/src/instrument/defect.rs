//! What a sanitizer or a compiler found wrong with a program.

use support::lang::Lang;

type Phrase = fn(Lang) -> String;

/// What the tools' words mean. They speak only English.
const MEANINGS: [(&str, Phrase); 12] = [
    ("stack overflow", Lang::stack_overflow),
    ("out of bounds", Lang::bad_index),
    ("insufficient space", Lang::bad_index),
    ("cannot be represented", Lang::overflow),
    ("too large for", Lang::overflow),
    ("division by zero", Lang::division_by_zero),
    ("uninitialized", Lang::no_value),
    ("return", Lang::no_return),
    ("format", Lang::bad_format),
    ("memory access", Lang::bad_access),
    ("null pointer", Lang::bad_access),
    ("use-after", Lang::bad_access),
];

#[derive(Debug)]
pub struct Defect {
    /// Such as `main.c:4: `, or empty.
    pub(super) place: String,
    pub(super) said: String,
}

impl Defect {
    pub fn describe(&self, lang: Lang) -> String {
        let Self { place, said } = self;
        if lang == Lang::En {
            return format!("{place}{said}");
        }
        let known = MEANINGS.iter().find(|(words, _)| said.contains(words));
        let meaning = known.map_or(Lang::undefined_behaviour as Phrase, |&(_, meaning)| meaning);
        match place.trim_end_matches([':', ' ']) {
            "" => meaning(lang),
            place => lang.in_place(meaning(lang), place),
        }
    }
}
