//! An input or an output under a heading: indented, escaped, and cut to a readable size.
//!
//! ```text
//!   expected:
//!     42
//!   actual: nothing
//! ```

use support::lang::Lang;

/// How many lines are shown.
const LINES: usize = 24;
/// How many are shown before the one that matters, when the start is left out.
const LINES_BEFORE: usize = 2;

pub(super) fn block(lang: Lang, heading: &str, text: &[u8]) -> String {
    block_near(lang, heading, text, 1)
}

/// The lines to show, starting late enough for `line` to be seen.
pub(super) fn excerpt(lang: Lang, text: &[u8], line: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut shown = text;
    if line > LINES / 2 {
        let first = line - LINES_BEFORE;
        lines.push(lang.starting_at_line(first));
        shown = from_line(text, first);
    }
    lines.extend(lang.clipped_lines(shown, LINES));
    lines
}

pub(super) fn block_near(lang: Lang, heading: &str, text: &[u8], line: usize) -> String {
    let lines = excerpt(lang, text, line);
    if lines.is_empty() {
        return format!("  {heading}: {}\n", lang.nothing());
    }

    let mut block = format!("  {heading}:\n");
    for line in lines {
        if !line.is_empty() {
            block += "    ";
            block += &line;
        }
        block += "\n";
    }
    block
}

fn from_line(text: &[u8], line: usize) -> &[u8] {
    let mut parts = text.splitn(line, |&byte| byte == b'\n');
    parts.nth(line - 1).unwrap_or_default()
}
