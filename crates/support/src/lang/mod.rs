//! The languages that students read. Every phrase is a method of [`Lang`]. The common ones are in
//! its `table`, and a module adds those of its own subject with [`phrases!`](crate::phrases).
//!
//! `Lang::Pt.exited(3)` is "terminou com o código 3". What only a teacher reads, such as an error
//! in a spec, is in English and is worded where it is found.

mod table;

use std::fmt::Display;

use super::config::Entry;
use super::diagnostic::Diagnostic;
use super::text::{Cut, clipped_lines_with, listed};

/// Gives [`Lang`] more phrases, as the methods of a trait. The rows are like those of its `table`.
#[macro_export]
macro_rules! phrases {
    ($visibility:vis trait $subject:ident; $($name:ident($($argument:ident),*) => $en:literal, $pt:literal;)*) => {
        $visibility trait $subject {
            $(fn $name(self, $($argument: impl std::fmt::Display),*) -> String;)*
        }

        impl $subject for $crate::lang::Lang {
            $(fn $name(self, $($argument: impl std::fmt::Display),*) -> String {
                match self {
                    Self::En => format!($en, $($argument = $argument),*),
                    Self::Pt => format!($pt, $($argument = $argument),*),
                }
            })*
        }

        #[test]
        fn no_phrase_is_left_in_english() {
            $crate::lang::assert_translated(&[$([$en, $pt]),*]);
        }
    };
}

/// Fails a test if the Portuguese of any of these `phrases` is the English, or has a word of it.
#[doc(hidden)]
pub fn assert_translated(phrases: &[[&str; 2]]) {
    const ENGLISH: [&str; 10] = [
        "the", "of", "is", "and", "not", "with", "in", "it", "to", "was",
    ];
    for [en, pt] in phrases {
        assert!(!pt.is_empty() && pt != en, "{en}");
        assert!(!pt.split(' ').any(|word| ENGLISH.contains(&word)), "{pt}");
    }
}

/// A human language in which results are worded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lang {
    #[default]
    En,
    /// The Portuguese is that of Brazil.
    Pt,
}

impl Lang {
    /// The codes that `lang` and `--lang` take.
    pub const CODES: [(&str, Self); 2] = [("en", Self::En), ("pt", Self::Pt)];

    pub fn parse(entry: Entry<'_>) -> Result<Self, Diagnostic> {
        entry.one_of(&Self::CODES)
    }

    pub fn code(self) -> &'static str {
        let (code, _) = Self::CODES[self as usize];
        code
    }

    /// Writes a `number` with the language's decimal mark.
    pub fn decimal(self, number: impl Display) -> String {
        match self {
            Self::En => number.to_string(),
            Self::Pt => number.to_string().replace('.', ","),
        }
    }

    /// About `most` lines of `text`, escaped, from both ends.
    pub fn clipped_lines(self, text: &[u8], most: usize) -> Vec<String> {
        clipped_lines_with(text, most, |cut| match cut {
            Cut::Lines(count) => self.more(self.lines(count)),
            Cut::Bytes(count) => self.more(self.bytes(count)),
        })
    }

    /// Lists the `items` as "a, b and c".
    pub fn all_of(self, items: impl IntoIterator<Item = impl Display>) -> String {
        listed(items, &self.and())
    }

    /// Lists the `items` as "a, b or c".
    pub fn one_of(self, items: impl IntoIterator<Item = impl Display>) -> String {
        listed(items, &self.or())
    }
}
