//! From a grammar's text to its rules, within limits on its size.
//!
//! `row = { x ~ (" " ~ x)* }` becomes a [`GrammarRule`] whose body is this [`Pattern`]:
//!
//! ```text
//! Sequence[Call(x), Repeat { Sequence[Literal(" "), Call(x)], min: 0, max: UNBOUNDED }]
//! ```
//!
//! The text is checked first, so that pest's own parser is quick and stays within the stack. The
//! rules are checked afterwards, so that compiling them is quick and no walk over them overflows it.

mod convert;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use index_vec::IndexVec;
use support::diagnostic::{Diagnostic, Source};

use super::{CharClass, Result, RuleId};

/// How deep brackets may nest, and how many operators one term may have.
const MAX_NESTING: usize = 32;
/// How deep comments may nest, since pest backtracks exponentially over them.
const MAX_COMMENT_NESTING: usize = 4;
const MAX_STRING_BYTES: usize = 1000;
/// How deep rules and brackets may nest, with every call written out.
pub(super) const MAX_DEPTH: usize = 128;
/// How many patterns a grammar may have, with every call written out.
pub(super) const MAX_PATTERNS: usize = 10_000;

/// Parses a grammar, and refuses one that is too large.
pub(super) fn parse(source: &Source) -> Result<Grammar> {
    check_text(source)?;
    let mut grammar = convert::grammar(source)?;
    let mut check = SizeCheck {
        grammar: &grammar,
        source,
        open_rules: vec![grammar.file],
        patterns_seen: 0,
        with_recursion: BTreeSet::new(),
    };
    check.visit(&grammar.rules[grammar.file].body, 0)?;
    for rule in check.with_recursion {
        grammar.rules[rule].has_recursion = true;
    }
    Ok(grammar)
}

#[derive(Debug)]
pub(crate) struct Grammar {
    /// The rules, with those of the prelude first.
    pub rules: IndexVec<RuleId, GrammarRule>,
    pub file: RuleId,
    pub names_carriage_return: bool,
}

impl Grammar {
    /// The kind of number that `pattern` is, once its calls are followed.
    pub(super) fn as_number<'g>(&'g self, mut pattern: &'g Pattern) -> Option<NumberKind> {
        // A chain of calls that is any longer goes round in a circle.
        for _ in 0..=self.rules.len() {
            match pattern.shape {
                PatternKind::Number(kind) => return Some(kind),
                PatternKind::Call(rule) => pattern = &self.rules[rule].body,
                _ => break,
            }
        }
        None
    }
}

#[derive(Debug)]
pub(crate) struct GrammarRule {
    pub name: String,
    pub modifier: Modifier,
    pub body: Pattern,
    /// Whether the rule calls itself, or leads to a rule that does.
    pub has_recursion: bool,
}

/// What stands before a rule's braces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Modifier {
    None,
    /// The modifier `_`, which the prelude's rules have too.
    Silent,
    /// The modifier `@`.
    Atomic,
    /// The modifier `$` or `!`, which differ only in the white space that a spec cannot have.
    NonAtomic,
}

impl Modifier {
    pub(crate) fn makes_node(self, around: Atomicity) -> bool {
        match self {
            Self::Silent => false,
            Self::None | Self::Atomic => around == Atomicity::NonAtomic,
            Self::NonAtomic => true,
        }
    }

    pub(crate) fn inside(self, around: Atomicity) -> Atomicity {
        match self {
            Self::None | Self::Silent => around,
            Self::Atomic => Atomicity::Atomic,
            Self::NonAtomic => Atomicity::NonAtomic,
        }
    }
}

/// Whether an enclosing `@` rule hides the rules that are called here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Atomicity {
    Atomic,
    NonAtomic,
}

#[derive(Clone, Debug)]
pub(crate) struct Pattern {
    pub shape: PatternKind,
    pub span: Range<usize>,
}

/// Two patterns are equal wherever they stand.
impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum PatternKind {
    Literal(String),
    Class(Arc<CharClass>),
    Number(NumberKind),
    StartOfInput,
    EndOfInput,
    Call(RuleId),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    Lookahead {
        wanted: bool,
        pattern: Box<Pattern>,
    },
    Repeat {
        pattern: Box<Pattern>,
        min: u64,
        max: u64,
    },
}

/// The rules of `grammar/prelude.pest`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NumberKind {
    Int,
    Digits,
    Decimal,
    Scientific,
}

impl NumberKind {
    pub(crate) fn is_whole(self) -> bool {
        matches!(self, Self::Int | Self::Digits)
    }
}

impl Pattern {
    /// The patterns directly inside this one.
    pub(super) fn parts(&self) -> &[Self] {
        match &self.shape {
            PatternKind::Sequence(parts) | PatternKind::Choice(parts) => parts,
            PatternKind::Lookahead { pattern, .. } | PatternKind::Repeat { pattern, .. } => {
                std::slice::from_ref(pattern)
            }
            _ => &[],
        }
    }

    /// The elements of a sequence. Anything else is a sequence of one.
    pub(super) fn elements(&self) -> &[Self] {
        match &self.shape {
            PatternKind::Sequence(elements) => elements,
            _ => std::slice::from_ref(self),
        }
    }
}

/// The place in the grammar of one or more patterns that follow each other.
pub(super) fn span_of_all(patterns: &[Pattern]) -> Range<usize> {
    let first = &patterns[0];
    let last = &patterns[patterns.len() - 1];
    first.span.start..last.span.end
}

/// Refuses what would overwhelm pest's own parser.
fn check_text(source: &Source) -> Result<()> {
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

/// Refuses a grammar that is too large once every call is written out, but for those that are
/// recursive.
struct SizeCheck<'a> {
    grammar: &'a Grammar,
    source: &'a Source,
    /// The rules being written out, outermost first.
    open_rules: Vec<RuleId>,
    patterns_seen: usize,
    /// The rules that lead to a recursive call.
    with_recursion: BTreeSet<RuleId>,
}

impl SizeCheck<'_> {
    fn visit(&mut self, pattern: &Pattern, depth: usize) -> Result<()> {
        if depth > MAX_DEPTH {
            let message = format!("rules and brackets nest deeper than the limit of {MAX_DEPTH}");
            return Err(self.source.error(&pattern.span, message));
        }
        self.patterns_seen += 1;
        if self.patterns_seen > MAX_PATTERNS {
            return Err(self.too_large());
        }
        for part in pattern.parts() {
            self.visit(part, depth + 1)?;
        }
        if let PatternKind::Call(rule) = pattern.shape {
            if self.open_rules.contains(&rule) {
                self.with_recursion.extend(&self.open_rules);
                return Ok(());
            }
            self.open_rules.push(rule);
            self.visit(&self.grammar.rules[rule].body, depth + 1)?;
            self.open_rules.pop();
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
