//! Wording shared by every message, and the escaping that keeps users' text from acting on a terminal.

mod table;

use std::fmt::{Display, Write};
use std::path::Path;

pub(crate) use table::aligned;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// How many characters of a value a message repeats.
const QUOTED_CHARS: usize = 40;

/// `bytes` with control characters, invisible characters and broken UTF-8 written as escapes.
pub(crate) fn escape(bytes: impl AsRef<[u8]>) -> String {
    let mut shown = String::new();
    for chunk in bytes.as_ref().utf8_chunks() {
        for character in chunk.valid().chars() {
            match character {
                '\n' | '\r' | '\t' | '\0' => shown.extend(character.escape_debug()),
                _ if is_invisible(character) => shown.extend(character.escape_unicode()),
                _ => shown.push(character),
            }
        }
        for byte in chunk.invalid() {
            let _ = write!(shown, "\\x{byte:02X}");
        }
    }
    shown
}

/// Like [`escape`], for text whose line ends should stay line ends.
pub(crate) fn escape_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines: Vec<String> = bytes
        .as_ref()
        .split(|&byte| byte == b'\n')
        .map(escape)
        .collect();
    lines.join("\n")
}

/// Controls, spaces that pass for a plain one, and marks that reorder or hide text.
pub(crate) fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}' | '\u{feff}')
}

/// Escaped, and cut in the middle if it is long.
pub(crate) fn brief(bytes: impl AsRef<[u8]>) -> String {
    let shown: Vec<char> = escape(bytes).chars().collect();
    if shown.len() <= QUOTED_CHARS {
        return shown.into_iter().collect();
    }
    let (head, tail) = (&shown[..QUOTED_CHARS - 12], &shown[shown.len() - 8..]);
    head.iter().chain(&['…']).chain(tail).collect()
}

/// [`brief`], between backticks.
pub(crate) fn quote(bytes: impl AsRef<[u8]>) -> String {
    format!("`{}`", brief(bytes))
}

/// The lines of `text`, escaped and cut to a readable size: about `most` of them, from both ends.
pub(crate) fn clipped_lines(text: &[u8], most: usize) -> Vec<String> {
    const WIDTH: usize = 200;
    let lines: Vec<&[u8]> = text
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
        .collect();
    let clip = |line: &&[u8]| match (WIDTH..line.len())
        .find(|&at| !is_continuation(line[at]) || at > WIDTH + 3)
    {
        Some(cut) => format!(
            "{}… ({} more)",
            escape(&line[..cut]),
            counted(line.len() - cut, "byte")
        ),
        None => escape(line),
    };
    if lines.len() <= most + 1 {
        return lines.iter().map(clip).collect();
    }
    let (head, tail) = (&lines[..most - most / 4], &lines[lines.len() - most / 4..]);
    head.iter()
        .map(clip)
        .chain([format!("… ({} more)", counted(lines.len() - most, "line"))])
        .chain(tail.iter().map(clip))
        .collect()
}

/// `path` as one word of a shell command, which does nothing but name it.
pub(crate) fn shell_word(path: &Path) -> String {
    let text = path.to_string_lossy();
    let text = if text.starts_with('-') {
        format!("./{text}")
    } else {
        text.into_owned()
    };
    if !text.is_empty()
        && text
            .chars()
            .all(|character| character.is_alphanumeric() || "_-./,:@+".contains(character))
    {
        return text;
    }
    if !text.chars().any(is_invisible) {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    let byte = |&byte: &u8| {
        if byte.is_ascii_alphanumeric() || b" ./-_".contains(&byte) {
            char::from(byte).to_string()
        } else {
            format!("\\x{byte:02x}")
        }
    };
    format!(
        "$'{}'",
        text.as_bytes().iter().map(byte).collect::<String>()
    )
}

/// "1 row", "2 rows", "2 queries".
pub(crate) fn counted(count: impl Display, noun: &str) -> String {
    let count = count.to_string();
    if count == "1" {
        format!("1 {noun}")
    } else {
        format!("{count} {}", plural(noun))
    }
}

pub(crate) fn plural(noun: &str) -> String {
    match noun.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o', 'u']) => format!("{stem}ies"),
        _ if ["s", "x", "ch", "sh"].iter().any(|end| noun.ends_with(end)) => format!("{noun}es"),
        _ => format!("{noun}s"),
    }
}

/// "a", "a or b", "a, b or c".
pub(crate) fn listed(items: impl IntoIterator<Item = impl Display>, conjunction: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        None => String::new(),
        Some((only, [])) => only.clone(),
        Some((last, others)) => format!("{} {conjunction} {last}", others.join(", ")),
    }
}

/// "a, b and c", or the first ten "and 5 more".
pub(crate) fn first_few(items: &[&str]) -> String {
    const MOST_NAMED: usize = 10;
    if items.len() <= MOST_NAMED {
        return listed(items, "and");
    }
    let named = items[..MOST_NAMED].join(", ");
    format!("{named} and {} more", items.len() - MOST_NAMED)
}

/// Only the letters and digits of `text`, in lower case and with no accents.
pub(crate) fn folded(text: &str) -> String {
    text.nfkd()
        .filter(|&character| character.is_alphanumeric() && !is_combining_mark(character))
        .flat_map(char::to_lowercase)
        .collect()
}

/// The known name that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing is quadratic, and nobody mistypes a name into something this long.
    let word: String = word.to_lowercase().chars().take(200).collect();
    let distance = |name: &str| strsim::damerau_levenshtein(&word, &name.to_lowercase());
    let (distance, name) = known
        .into_iter()
        .map(|name| (distance(name), name))
        .min_by_key(|pair| pair.0)?;
    (distance <= word.chars().count().div_ceil(3).min(3) && distance < word.chars().count())
        .then_some(name)
}

/// "did you mean …?" if a known name is near `word`, or else the names there are.
pub(crate) fn suggest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 16;
    let known: Vec<&str> = known.into_iter().collect();
    if let Some(name) = nearest(word, known.iter().copied()) {
        return format!("did you mean {}?", quote(name));
    }
    let mut names: Vec<String> = known.iter().take(MOST_LISTED).map(quote).collect();
    if known.len() > MOST_LISTED {
        names.push(format!("{} more", known.len() - MOST_LISTED));
    }
    if names.is_empty() {
        "there is none to choose from".to_owned()
    } else {
        format!("expected {}", listed(names, "or"))
    }
}

/// Whether `byte` continues a UTF-8 character that an earlier byte began.
pub(crate) fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The character that `bytes` begins with, if that is valid UTF-8.
pub(crate) fn first_char(bytes: &[u8]) -> Option<char> {
    bytes[..bytes.len().min(4)]
        .utf8_chunks()
        .next()?
        .valid()
        .chars()
        .next()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_that_acts_on_a_terminal_survives() {
        assert_eq!(escape(b"a\x1b[2J\t\xff\xc3\xa9"), "a\\u{1b}[2J\\t\\xFFé");
        assert_eq!(escape("\u{202e}x\u{a0}\u{9b}"), "\\u{202e}x\\u{a0}\\u{9b}");
        assert_eq!(escape_lines("a\r\nb\n"), "a\\r\nb\n");
    }

    #[test]
    fn a_long_value_keeps_both_ends() {
        assert_eq!(brief("1".repeat(40)), "1".repeat(40));
        assert_eq!(
            brief(format!("{}9", "1".repeat(40))),
            format!("{}…11111119", "1".repeat(28))
        );
    }

    #[test]
    fn a_path_is_one_harmless_shell_word() {
        let words =
            ["a/b.c", "João d'Ávila $(x).c", "-rf", "a\n'"].map(|path| shell_word(Path::new(path)));
        assert_eq!(
            words,
            [
                "a/b.c",
                r"'João d'\''Ávila $(x).c'",
                "./-rf",
                r"$'a\x0a\x27'"
            ]
        );
    }

    #[test]
    fn long_text_keeps_both_ends() {
        assert_eq!(
            clipped_lines(b"1\n2\n3\n4\n5\n6\n", 4),
            ["1", "2", "3", "… (2 lines more)", "6"]
        );
        assert_eq!(
            clipped_lines("x".repeat(203).as_bytes(), 4),
            [format!("{}… (3 bytes more)", "x".repeat(200))]
        );
    }

    #[test]
    fn nouns_agree_with_their_count() {
        let phrases = [(1, "row"), (0, "row"), (2, "query"), (2, "day"), (3, "box")]
            .map(|(n, noun)| counted(n, noun));
        assert_eq!(
            phrases,
            ["1 row", "0 rows", "2 queries", "2 days", "3 boxes"]
        );
    }

    #[test]
    fn only_a_near_name_is_suggested() {
        assert_eq!(
            suggest("rnage", ["count", "range"]),
            "did you mean `range`?"
        );
        assert_eq!(
            suggest("colour", ["length", "range"]),
            "expected `length` or `range`"
        );
    }
}
