//! Lets a Java program have any class, package and file name.

use std::fs;
use std::path::Path;

use crate::support::files;

/// The name that javac requires of the file, which is that of its public class, if it has one.
pub(super) fn required_name(source: &str) -> Option<String> {
    let (mut depth, mut is_public) = (0usize, false);
    let tokens = tokens(source);
    for (token, next) in tokens.iter().zip(tokens.iter().skip(1)) {
        match *token {
            "{" => depth += 1,
            "}" => depth = depth.saturating_sub(1),
            _ if depth > 0 => is_public = false,
            "public" => is_public = true,
            "class" | "interface" | "enum" | "record" if is_public => {
                return Some(format!("{next}.java"));
            }
            _ => {}
        }
    }
    None
}

/// Words and braces, without comments and literals.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || matches!(character, '_' | '$');
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let through = |from: usize, close: &str| {
            rest[from..]
                .find(close)
                .map_or(rest.len(), |at| from + at + close.len())
        };
        let length = match first {
            '/' if rest.starts_with("//") => through(2, "\n"),
            '/' if rest.starts_with("/*") => through(2, "*/"),
            '"' if rest.starts_with("\"\"\"") => through(3, "\"\"\""),
            '"' | '\'' => {
                let mut is_escaped = false;
                let closes = |character: char| {
                    !std::mem::replace(&mut is_escaped, false)
                        && (character == first || {
                            is_escaped = character == '\\';
                            false
                        })
                };
                rest[1..].find(closes).map_or(rest.len(), |at| at + 2)
            }
            _ if is_word(first) => rest
                .find(|character| !is_word(character))
                .unwrap_or(rest.len()),
            _ => first.len_utf8(),
        };
        if is_word(first) || matches!(first, '{' | '}') {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    tokens
}

/// The full names of the compiled classes under `build` that have a `main`.
pub(super) fn main_classes(build: &Path) -> Vec<String> {
    // In a class file, a name is a 1, its length in two bytes, and its text.
    const MAIN: &[u8] = b"\x01\x00\x04main";
    let has_main = |path: &Path| {
        fs::read(path).is_ok_and(|class| memchr::memmem::find(&class, MAIN).is_some())
    };
    let classes = files::files_under(build)
        .unwrap_or_default()
        .into_iter()
        .filter(|path| files::has_extension(path, "class") && has_main(path));
    classes
        .filter_map(|path| {
            Some(
                path.strip_prefix(build)
                    .ok()?
                    .with_extension("")
                    .to_str()?
                    .replace('/', "."),
            )
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::required_name;

    #[test]
    fn only_a_public_top_level_type_names_the_file() {
        let cases = [
            (
                "package a.b; public final class Média {}",
                Some("Média.java"),
            ),
            (
                "// public class No\n/* public class No */ class A { public class Inner {} } public enum Yes {}",
                Some("Yes.java"),
            ),
            (
                r#"class A { String s = "\"} public class No"; char c = '}'; } public record R() {}"#,
                Some("R.java"),
            ),
            (
                "class Main { public static void main(String[] a) {} }",
                None,
            ),
        ];
        for (source, name) in cases {
            assert_eq!(required_name(source).as_deref(), name, "{source}");
        }
    }
}
