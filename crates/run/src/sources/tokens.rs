//! A rough reading of C, C++ and Java: enough to see what a file defines and mentions.

/// Words, braces, parentheses and semicolons, without comments and literals.
pub(super) fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let length = match first {
            '/' if rest.starts_with("//") => enclosed_length(rest, "//", "\n"),
            '/' if rest.starts_with("/*") => enclosed_length(rest, "/*", "*/"),
            '"' if rest.starts_with("\"\"\"") => enclosed_length(rest, "\"\"\"", "\"\"\""),
            '"' | '\'' => literal_length(rest, first),
            _ if is_in_word(first) => word_length(rest),
            _ => first.len_utf8(),
        };
        if is_in_word(first) || matches!(first, '{' | '}' | '(' | ')' | ';') {
            tokens.push(&rest[..length]);
        }
        rest = &rest[length..];
    }
    tokens
}

pub(super) fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

fn word_length(text: &str) -> usize {
    text.find(|character| !is_in_word(character))
        .unwrap_or(text.len())
}

/// From the `open` that `text` starts with, through the next `close`.
fn enclosed_length(text: &str, open: &str, close: &str) -> usize {
    match text[open.len()..].find(close) {
        Some(inside) => open.len() + inside + close.len(),
        None => text.len(),
    }
}

/// From the `quote` that `text` starts with, through the next one that is not escaped, or the line.
fn literal_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        if character == quote || character == '\n' {
            return at + 1;
        }
        if character == '\\' {
            characters.next();
        }
    }
    text.len()
}

/// The word before the `main` that these `tokens` define, which is empty if there is none before it.
pub(super) fn type_of_main<'a>(tokens: &[&'a str]) -> Option<&'a str> {
    let is_definition = |&at: &usize| {
        let mut after_parameters = tokens[at..]
            .iter()
            .skip_while(|&&token| token != ")")
            .skip(1);
        tokens[at..].starts_with(&["main", "("])
            && matches!(after_parameters.next(), Some(&("{" | "throws")))
    };
    let at = (0..tokens.len())
        .filter(|&at| tokens[at] == "main")
        .find(is_definition)?;
    Some(at.checked_sub(1).map_or("", |before| tokens[before]))
}
