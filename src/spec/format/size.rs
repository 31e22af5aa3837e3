//! Limits on a grammar, so that compiling it is quick and no walk over it overflows the stack.

use super::syntax::{Grammar, Pattern, Shape};
use super::{Result, RuleId};
use crate::support::diagnostic::Source;
use crate::support::text::quote;

/// Of rules and brackets, with every call written out.
const MAX_DEPTH: usize = 128;
/// Of patterns, with every call written out.
const MAX_PATTERNS: usize = 10_000;

/// Refuses recursion, and a grammar that is too large once every call is written out.
pub(super) fn check(grammar: &Grammar, source: &Source) -> Result<()> {
    let mut measure = Measure {
        grammar,
        source,
        open: vec![grammar.file],
        patterns: 0,
    };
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
            return Err(self.source.error(
                &pattern.span,
                format!("rules and brackets nest deeper than the limit of {MAX_DEPTH}"),
            ));
        }
        if self.patterns > MAX_PATTERNS {
            let message = format!(
                "with every call written out, the grammar is past the limit of {MAX_PATTERNS} parts"
            );
            let advice = "rules that each call the next twice backtrack exponentially: write `b ~ (\"x\" | \"y\")`, not `b ~ \"x\" | b ~ \"y\"`";
            return Err(self
                .source
                .error(&self.grammar.rules[self.grammar.file].body.span, message)
                .note(advice));
        }
        match &pattern.shape {
            Shape::Sequence(parts) | Shape::Choice(parts) => parts
                .iter()
                .try_for_each(|part| self.visit(part, depth + 1)),
            Shape::Lookahead { pattern, .. } | Shape::Repeat { pattern, .. } => {
                self.visit(pattern, depth + 1)
            }
            &Shape::Call(id) => {
                let rule = &self.grammar.rules[id];
                if self.open.contains(&id) {
                    let message = format!(
                        "a spec cannot use recursion: {} calls itself",
                        quote(&rule.name)
                    );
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
