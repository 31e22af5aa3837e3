//! The spellings that a language undoes before it parses, and that could hide a name from its tree.

use std::borrow::Cow;

use engine::spec::interface::Family;
use unicode_normalization::UnicodeNormalization;

use crate::syntax::{descendants, parse};

/// The encodings in which Python would find code inside what looks like a comment.
const ESCAPING_ENCODINGS: [&str; 3] = ["utf7", "u7", "unicodeescape"];

/// A `source` as its language reads it, with every line in its place. Gives `None` if that cannot be had.
pub(super) fn as_read(source: &str, family: Family) -> Option<Cow<'_, str>> {
    let is_disguised = match family {
        Family::Python => names_escaping_encoding(source),
        Family::Java => has_needless_escape(source),
        Family::C | Family::Cpp => has_spliced_word(source),
        Family::JavaScript => false,
    };
    match family {
        _ if is_disguised => None,
        Family::Python if !source.is_ascii() => with_plain_names(source).map(Cow::Owned),
        _ => Some(Cow::Borrowed(source)),
    }
}

fn names_escaping_encoding(source: &str) -> bool {
    let mut declared = source
        .lines()
        .take(2)
        .filter_map(|line| line.split_once("coding"));
    declared.any(|(_, name)| {
        let name = name.to_lowercase().replace(['-', '_'], "");
        ESCAPING_ENCODINGS.iter().any(|own| name.contains(own))
    })
}

/// Java reads `\u0073` as `s` anywhere, and an escaped line end closes a comment.
fn has_needless_escape(source: &str) -> bool {
    source.split("\\u").skip(1).any(|rest| {
        let digits = rest.trim_start_matches('u').get(..4).unwrap_or_default();
        u8::from_str_radix(digits, 16)
            .is_ok_and(|byte| byte.is_ascii_graphic() || b"\r\n".contains(&byte))
    })
}

/// C joins a line that ends in a backslash to the next, even within a name.
fn has_spliced_word(source: &str) -> bool {
    let is_in_word = |own: char| own.is_alphanumeric() || own == '_';
    source.match_indices("\\\n").any(|(at, splice)| {
        let after = &source[at + splice.len()..];
        source[..at].ends_with(is_in_word)
            && after.starts_with(|own| is_in_word(own) || own == '\\')
    })
}

/// To Python, `ｓorted` is `sorted`.
fn with_plain_names(source: &str) -> Option<String> {
    let tree = parse(source.as_bytes(), Family::Python)?;
    let (mut plain, mut end) = (String::new(), 0);
    for name in descendants(tree.root_node()).filter(|own| own.kind() == "identifier") {
        plain += source.get(end..name.start_byte())?;
        plain.extend(source.get(name.byte_range())?.nfkc());
        end = name.end_byte();
    }
    Some(plain + &source[end..])
}
