//! Limits on a grammar's text, so that pest's own parser is quick and stays within the stack.

use support::diagnostic::{Diagnostic, Source};

use crate::spec::format::Result;

/// Of brackets, and of operators on one term.
pub(super) const MAX_NESTING: usize = 32;
/// pest backtracks exponentially over nested comments.
const MAX_COMMENT_NESTING: usize = 4;
const MAX_STRING_BYTES: usize = 1000;

/// Refuses what would overwhelm pest's own parser.
pub(super) fn check(source: &Source) -> Result<()> {
    let bytes = source.text.as_bytes();
    let mut open_brackets: usize = 0;
    let mut at = 0;
    while at < bytes.len() {
        at = match &bytes[at..] {
            [b'/', b'*', ..] => skip_block_comment(source, at)?,
            [b'/', b'/', ..] => skip_line(bytes, at),
            [b'"' | b'\'', ..] => skip_string(source, at)?,
            [b'(', ..] if open_brackets == MAX_NESTING => {
                let message = format!("brackets nest deeper than the limit of {MAX_NESTING}");
                return Err(error_at(source, at, message));
            }
            [b'(', ..] => {
                open_brackets += 1;
                at + 1
            }
            [b')', ..] => {
                open_brackets = open_brackets.saturating_sub(1);
                at + 1
            }
            _ => at + 1,
        };
    }
    Ok(())
}

/// Where the comment that opens at `start` ends, with those nested in it.
fn skip_block_comment(source: &Source, start: usize) -> Result<usize> {
    let bytes = source.text.as_bytes();
    let mut depth = 1;
    let mut at = start + 2;
    while depth > 0 {
        match &bytes[at..] {
            [] => return Err(error_at(source, start, "this comment is never closed")),
            [b'/', b'*', ..] if depth == MAX_COMMENT_NESTING => {
                let message =
                    format!("comments nest deeper than the limit of {MAX_COMMENT_NESTING}");
                return Err(error_at(source, at, message));
            }
            [b'/', b'*', ..] => {
                depth += 1;
                at += 2;
            }
            [b'*', b'/', ..] => {
                depth -= 1;
                at += 2;
            }
            _ => at += 1,
        }
    }
    Ok(at)
}

/// Where the line that holds `start` ends.
fn skip_line(bytes: &[u8], start: usize) -> usize {
    let rest_of_line = bytes[start..].iter().take_while(|&&byte| byte != b'\n');
    start + rest_of_line.count()
}

/// Where the string that opens at `start` ends.
fn skip_string(source: &Source, start: usize) -> Result<usize> {
    let bytes = source.text.as_bytes();
    let quote = bytes[start];
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != quote {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    if at >= bytes.len() {
        return Err(error_at(source, start, "this quote is never closed"));
    }
    if at - start > MAX_STRING_BYTES {
        let message = format!("this string is longer than the limit of {MAX_STRING_BYTES} bytes");
        return Err(error_at(source, start, message));
    }
    Ok(at + 1)
}

fn error_at(source: &Source, at: usize, message: impl AsRef<str>) -> Diagnostic {
    source.error(&(at..at + 1), message)
}
