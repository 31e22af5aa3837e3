//! The names that a grammar may use without defining them.

use std::ops::RangeInclusive;

use super::NumberKind;
use crate::spec::format::Class;

pub(super) const PRELUDE: [(&str, NumberKind); 4] = [
    ("int", NumberKind::Int),
    ("digits", NumberKind::Digits),
    ("decimal", NumberKind::Decimal),
    ("scientific", NumberKind::Scientific),
];

/// pest's character classes.
const CLASSES: [(&str, &[RangeInclusive<char>]); 11] = [
    ("ANY", &['\0'..=char::MAX]),
    ("ASCII", &['\0'..='\x7F']),
    ("ASCII_DIGIT", &['0'..='9']),
    ("ASCII_NONZERO_DIGIT", &['1'..='9']),
    ("ASCII_BIN_DIGIT", &['0'..='1']),
    ("ASCII_OCT_DIGIT", &['0'..='7']),
    ("ASCII_HEX_DIGIT", &['0'..='9', 'a'..='f', 'A'..='F']),
    ("ASCII_ALPHA_LOWER", &['a'..='z']),
    ("ASCII_ALPHA_UPPER", &['A'..='Z']),
    ("ASCII_ALPHA", &['a'..='z', 'A'..='Z']),
    ("ASCII_ALPHANUMERIC", &['a'..='z', 'A'..='Z', '0'..='9']),
];

/// Whether a grammar is barred from defining a rule of this name.
///
/// `scientific` is free, since grammars that define it are older than the prelude's.
pub(super) fn is_reserved(name: &str) -> bool {
    matches!(name, "int" | "digits" | "decimal" | "ANY" | "SOI" | "EOI")
}

/// The names of pest's that are worth suggesting to an author.
pub(super) fn pest_names<'a>() -> impl Iterator<Item = &'a str> {
    let classes = CLASSES.map(|(name, _)| name);
    ["SOI", "EOI"].into_iter().chain(classes)
}

/// One of pest's character classes, or a Unicode property such as `LETTER`.
pub(super) fn class(name: &str) -> Option<Class> {
    for (known, ranges) in CLASSES {
        if known == name {
            return Some(Class::new(ranges.iter().cloned()));
        }
    }
    let has_property = pest::unicode::by_name(name)?;
    let members = ('\0'..=char::MAX).filter(|&character| has_property(character));
    Some(Class::of(members))
}
