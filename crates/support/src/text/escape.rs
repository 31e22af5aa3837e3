//! Repeating users' bytes in a message, so that they neither act on a terminal nor flood it.

use std::fmt::Write;
use std::path::Path;

use super::counted;

/// How many characters of a value a message repeats.
const QUOTED_CHARS: usize = 40;

/// Writes the control characters, invisible characters and broken UTF-8 of `bytes` as escapes.
pub fn escape(bytes: impl AsRef<[u8]>) -> String {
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

/// Escapes each line of `bytes`, and keeps the line ends.
pub fn escape_lines(bytes: impl AsRef<[u8]>) -> String {
    let lines: Vec<String> = bytes
        .as_ref()
        .split(|&byte| byte == b'\n')
        .map(escape)
        .collect();
    lines.join("\n")
}

/// Whether it is a control, a space that passes for a plain one, or a mark that reorders or hides
/// text.
pub fn is_invisible(character: char) -> bool {
    character.is_control()
        || (character.is_whitespace() && character != ' ')
        || matches!(character, '\u{ad}' | '\u{61c}' | '\u{feff}')
        || matches!(character, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}')
        || matches!(character, '\u{2060}'..='\u{2069}')
}

/// Escapes `bytes`, and cuts out the middle if they are long.
pub fn brief(bytes: impl AsRef<[u8]>) -> String {
    let shown: Vec<char> = escape(bytes).chars().collect();
    if shown.len() <= QUOTED_CHARS {
        return shown.into_iter().collect();
    }
    let head = &shown[..QUOTED_CHARS - 12];
    let tail = &shown[shown.len() - 8..];
    head.iter().chain(&['…']).chain(tail).collect()
}

/// Puts the [`brief`] form of `bytes` between backticks.
pub fn quote(bytes: impl AsRef<[u8]>) -> String {
    format!("`{}`", brief(bytes))
}

/// The lines of `text`, escaped and cut to a readable size: about `most` of them, from both ends.
pub fn clipped_lines(text: &[u8], most: usize) -> Vec<String> {
    clipped_lines_with(text, most, |cut| match cut {
        Cut::Lines(count) => format!("… ({} more)", counted(count, "line")),
        Cut::Bytes(count) => format!("… ({} more)", counted(count, "byte")),
    })
}

/// What is left out of a text.
pub enum Cut {
    Lines(usize),
    Bytes(usize),
}

/// The [`clipped_lines`] of `text`, where `mark` words each cut.
pub(crate) fn clipped_lines_with(
    text: &[u8],
    most: usize,
    mark: impl Fn(Cut) -> String,
) -> Vec<String> {
    let clipped = |line: &[u8]| clipped(line, &mark);
    let lines: Vec<&[u8]> = text
        .split_inclusive(|&byte| byte == b'\n')
        .map(|line| line.strip_suffix(b"\n").unwrap_or(line))
        .collect();
    if lines.len() <= most + 1 {
        return lines.into_iter().map(clipped).collect();
    }
    let from_end = most / 4;
    let head = &lines[..most - from_end];
    let tail = &lines[lines.len() - from_end..];

    let mut shown: Vec<String> = head.iter().copied().map(clipped).collect();
    shown.push(mark(Cut::Lines(lines.len() - most)));
    shown.extend(tail.iter().copied().map(clipped));
    shown
}

/// One line, escaped and cut between two characters if it is long.
fn clipped(line: &[u8], mark: impl Fn(Cut) -> String) -> String {
    const WIDTH: usize = 200;
    // No character has more than three continuation bytes.
    let may_cut = |&at: &usize| !is_continuation(line[at]) || at > WIDTH + 3;
    let Some(cut) = (WIDTH..line.len()).find(may_cut) else {
        return escape(line);
    };
    escape(&line[..cut]) + &mark(Cut::Bytes(line.len() - cut))
}

/// Writes `path` as one word of a shell command, which does nothing but name it.
pub fn shell_word(path: &Path) -> String {
    let mut text = path.to_string_lossy().into_owned();
    if text.starts_with('-') {
        text.insert_str(0, "./");
    }
    let is_plain = |character: char| character.is_alphanumeric() || "_-./,:@+".contains(character);
    if !text.is_empty() && text.chars().all(is_plain) {
        return text;
    }
    if !text.chars().any(is_invisible) {
        return format!("'{}'", text.replace('\'', r"'\''"));
    }
    let mut escaped = String::new();
    for byte in text.bytes() {
        if byte.is_ascii_alphanumeric() || b" ./-_".contains(&byte) {
            escaped.push(char::from(byte));
        } else {
            let _ = write!(escaped, "\\x{byte:02x}");
        }
    }
    format!("$'{escaped}'")
}

/// Whether `byte` continues a UTF-8 character that an earlier byte began.
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// The character that `bytes` begins with, if that is valid UTF-8.
pub fn first_char(bytes: &[u8]) -> Option<char> {
    let head = &bytes[..bytes.len().min(4)];
    let chunk = head.utf8_chunks().next()?;
    chunk.valid().chars().next()
}

/// Writes `text` as the content of an HTML or XML element, or of an attribute in double quotes.
pub fn escape_markup(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

/// Writes `text` as a TOML string, with its quotes.
pub fn toml_string(text: &str) -> String {
    // JSON's escapes are TOML's too, but for the one character that JSON leaves alone.
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{7f}', "\\u007f")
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
}
