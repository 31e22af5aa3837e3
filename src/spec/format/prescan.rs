//! Limits on a grammar's text, so that pest's own parser is quick and stays within the stack.

use super::Result;
use crate::support::diagnostic::Source;

/// Of brackets, and of operators on one term.
pub(super) const MAX_NESTING: usize = 32;
/// pest backtracks exponentially over nested comments.
const MAX_COMMENT_NESTING: usize = 4;
const MAX_STRING_BYTES: usize = 1000;

/// Refuses what would overwhelm pest's own parser.
pub(super) fn check_text(source: &Source) -> Result<()> {
    let bytes = source.text.as_bytes();
    let refuse = |at: usize, message: String| Err(source.error(&(at..at + 1), message));
    let (mut at, mut brackets, mut comments) = (0, 0usize, Vec::new());
    while at < bytes.len() {
        let start = at;
        match &bytes[at..] {
            [b'/', b'*', ..] => {
                comments.push(at);
                at += 1;
            }
            [b'*', b'/', ..] if comments.pop().is_some() => at += 1,
            _ if !comments.is_empty() => {}
            [b'/', b'/', ..] => {
                at += bytes[at..]
                    .iter()
                    .take_while(|&&byte| byte != b'\n')
                    .count()
            }
            &[quote @ (b'"' | b'\''), ..] => {
                at += 1;
                while at < bytes.len() && bytes[at] != quote {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                if at >= bytes.len() {
                    return refuse(start, "this quote is never closed".to_owned());
                }
                if at - start > MAX_STRING_BYTES {
                    return refuse(
                        start,
                        format!("this string is longer than the limit of {MAX_STRING_BYTES} bytes"),
                    );
                }
            }
            [b'(', ..] => brackets += 1,
            [b')', ..] => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        if brackets > MAX_NESTING {
            return refuse(
                start,
                format!("brackets nest deeper than the limit of {MAX_NESTING}"),
            );
        }
        if comments.len() > MAX_COMMENT_NESTING {
            return refuse(
                start,
                format!("comments nest deeper than the limit of {MAX_COMMENT_NESTING}"),
            );
        }
        at += 1;
    }
    comments.first().map_or(Ok(()), |&start| {
        refuse(start, "this comment is never closed".to_owned())
    })
}
