//! Limits on a grammar, so that compiling it is quick and no walk over it overflows the stack.

use super::syntax::{Grammar, Pattern, Shape};
use super::{Result, RuleId};
use crate::diagnostic::Source;
use crate::text::quote;

/// Of brackets, and of operators on one term.
pub(super) const MAX_NESTING: usize = 32;
/// pest backtracks exponentially over nested comments.
const MAX_COMMENT_NESTING: usize = 4;
const MAX_STRING_BYTES: usize = 1000;
/// Of rules and brackets, with every call written out.
const MAX_DEPTH: usize = 128;
/// Of patterns, with every call written out.
const MAX_PATTERNS: usize = 10_000;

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
            [b'/', b'/', ..] => at += bytes[at..].iter().take_while(|&&byte| byte != b'\n').count(),
            &[quote @ (b'"' | b'\''), ..] => {
                at += 1;
                while at < bytes.len() && bytes[at] != quote {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                if at >= bytes.len() {
                    return refuse(start, "this quote is never closed".to_owned());
                }
                if at - start > MAX_STRING_BYTES {
                    return refuse(start, format!("this string is longer than the limit of {MAX_STRING_BYTES} bytes"));
                }
            }
            [b'(', ..] => brackets += 1,
            [b')', ..] => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        if brackets > MAX_NESTING {
            return refuse(start, format!("brackets nest deeper than the limit of {MAX_NESTING}"));
        }
        if comments.len() > MAX_COMMENT_NESTING {
            return refuse(start, format!("comments nest deeper than the limit of {MAX_COMMENT_NESTING}"));
        }
        at += 1;
    }
    comments.first().map_or(Ok(()), |&start| refuse(start, "this comment is never closed".to_owned()))
}

/// Refuses recursion, and a grammar that is too large once every call is written out.
pub(super) fn check(grammar: &Grammar, source: &Source) -> Result<()> {
    let mut measure = Measure { grammar, source, open: vec![grammar.file], patterns: 0 };
    measure.visit(&grammar.rules[grammar.file].body, 0)
}

struct Measure<'a> {
    grammar: &'a Grammar,
    source: &'a Source,
    /// The rules being written out, outermost first.
    open: Vec<RuleId>,
    patterns: usize,
}

impl Measure<'_> {
    fn visit(&mut self, pattern: &Pattern, depth: usize) -> Result<()> {
        self.patterns += 1;
        if depth > MAX_DEPTH {
            return Err(self
                .source
                .error(&pattern.span, format!("rules and brackets nest deeper than the limit of {MAX_DEPTH}")));
        }
        if self.patterns > MAX_PATTERNS {
            let message = format!("with every call written out, the grammar is past the limit of {MAX_PATTERNS} parts");
            let advice = "rules that each call the next twice backtrack exponentially: write `b ~ (\"x\" | \"y\")`, not `b ~ \"x\" | b ~ \"y\"`";
            return Err(self.source.error(&self.grammar.rules[self.grammar.file].body.span, message).note(advice));
        }
        match &pattern.shape {
            Shape::Sequence(parts) | Shape::Choice(parts) => {
                parts.iter().try_for_each(|part| self.visit(part, depth + 1))
            }
            Shape::Lookahead { pattern, .. } | Shape::Repeat { pattern, .. } => self.visit(pattern, depth + 1),
            &Shape::Call(id) => {
                let rule = &self.grammar.rules[id];
                if self.open.contains(&id) {
                    let message = format!("a spec cannot use recursion: {} calls itself", quote(&rule.name));
                    let advice = "write a repetition such as `x ~ (\" \" ~ x)*`; check nesting with a `validator`";
                    return Err(self.source.error(&pattern.span, message).note(advice));
                }
                self.open.push(id);
                self.visit(&rule.body, depth + 1)?;
                self.open.pop();
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
