//! Limits on a grammar, so that compiling it is quick and no walk over it overflows the stack.

use std::collections::BTreeSet;

use support::diagnostic::{Diagnostic, Source};

use super::{Grammar, Pattern, Shape};
use crate::spec::format::{Result, RuleId};

/// Of rules and brackets, with every call written out.
pub(crate) const MAX_DEPTH: usize = 128;
/// Of patterns, with every call written out.
pub(crate) const MAX_PATTERNS: usize = 10_000;

/// Refuses a grammar that is too large once every call is written out, but for those that are
/// recursive. Gives the rules that lead to such a call.
pub(super) fn check(grammar: &Grammar, source: &Source) -> Result<BTreeSet<RuleId>> {
    let mut walk = Walk {
        grammar,
        source,
        open_rules: vec![grammar.file],
        patterns_seen: 0,
        with_recursion: BTreeSet::new(),
    };
    walk.visit(&grammar.rules[grammar.file].body, 0)?;
    Ok(walk.with_recursion)
}

struct Walk<'a> {
    grammar: &'a Grammar,
    source: &'a Source,
    /// The rules being written out, outermost first.
    open_rules: Vec<RuleId>,
    patterns_seen: usize,
    with_recursion: BTreeSet<RuleId>,
}

impl Walk<'_> {
    fn visit(&mut self, pattern: &Pattern, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            let message = format!("rules and brackets nest deeper than the limit of {MAX_DEPTH}");
            return Err(self.source.error(&pattern.span, message));
        }
        self.patterns_seen += 1;
        if self.patterns_seen > MAX_PATTERNS {
            return Err(self.too_large());
        }
        match &pattern.shape {
            Shape::Sequence(parts) | Shape::Choice(parts) => {
                for part in parts {
                    self.visit(part, depth + 1)?;
                }
            }
            Shape::Lookahead { pattern, .. } | Shape::Repeat { pattern, .. } => {
                self.visit(pattern, depth + 1)?;
            }
            &Shape::Call(rule) => {
                if self.open_rules.contains(&rule) {
                    self.with_recursion.extend(&self.open_rules);
                    return Ok(());
                }
                self.open_rules.push(rule);
                self.visit(&self.grammar.rules[rule].body, depth + 1)?;
                self.open_rules.pop();
            }
            _ => {}
        }
        Ok(())
    }

    fn too_large(&self) -> Diagnostic {
        let file = &self.grammar.rules[self.grammar.file];
        let message = format!(
            "with every call written out, the grammar is past the limit of {MAX_PATTERNS} parts"
        );
        let advice = "rules that each call the next twice backtrack exponentially: \
                      write `b ~ (\"x\" | \"y\")`, not `b ~ \"x\" | b ~ \"y\"`";
        self.source.error(&file.body.span, message).note(advice)
    }
}
